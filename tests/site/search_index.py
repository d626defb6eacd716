"""Read the records of the site's Pagefind index."""

import gzip
import json
from functools import cache

from course_tools.book.outputs.search import INDEX_DIRECTORY
from tests.site.pages import SITE


@cache
def read_index():
    paths = (SITE / INDEX_DIRECTORY / "fragment").iterdir()
    fragments = (gzip.decompress(path.read_bytes()) for path in paths)
    return [json.loads(fragment.removeprefix(b"pagefind_dcd")) for fragment in fragments]
