"""The site that `make book` built, and the pages that it should have."""

import yaml

from tests.lessons.pages import ROOT

SITE = ROOT / "_build" / "html"
TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
PAGES = [TOC["root"]] + [chapter["file"] for part in TOC["parts"] for chapter in part["chapters"]]
PUBLISHED_LESSONS = [page for page in PAGES if page.rpartition("/")[2][0].isdigit()]
MOBILE_OPTIONS = {"viewport": {"width": 375, "height": 740}, "has_touch": True}
