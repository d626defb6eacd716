"""Render Markdown and TeX as HTML that runs no script and fetches nothing."""

import functools
import html
import re
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from course_tools.homework.submissions.notebook import DATA_URI_PATTERN, convert_to_data_uri

PICTURE_PATTERN = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=\s]+")
IMG_TAG_PATTERN = re.compile(r"<img\s[^<>]*>")
IMG_SOURCE_PATTERN = re.compile(r"""\ssrc\s*=\s*["']([^"']+)""")
ENVIRONMENT_PATTERN = re.compile(r"\\begin\{([a-zA-Z]+\*?)\}.*?\\end\{\1\}", re.DOTALL)
MAX_FORMULA_LENGTH = 5000


def render_markdown(text: str, attachments: dict[str, Any] | None = None) -> str:
    pictures = {
        unquote(name): convert_to_data_uri(bundle) for name, bundle in (attachments or {}).items()
    }

    def extract_picture(match: re.Match[str]) -> str:
        pictures[name := f"embedded-picture-{match.start()}"] = match[0]
        return name

    # The parser is slow on a link of several megabytes.
    text = DATA_URI_PATTERN.sub(extract_picture, text)
    return _create_parser().render(text, {"pictures": pictures})


@functools.cache
def _create_parser() -> MarkdownIt:
    markdown = MarkdownIt("js-default")  # which shows raw HTML as text
    markdown.use(
        dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_render_formula
    )
    markdown.use(amsmath_plugin, renderer=lambda tex: _render_formula(tex, {"display_mode": True}))
    markdown.inline.ruler.before("escape", "environment", _parse_environment)
    markdown.inline.ruler.push("img_tag", _parse_img_tag)
    markdown.add_render_rule("image", _render_picture)
    return markdown


def _parse_environment(state: StateInline, silent: bool) -> bool:
    """Jupyter typesets any TeX environment without dollars, even in the middle of a line."""
    match = ENVIRONMENT_PATTERN.match(
        state.src, state.pos, min(state.posMax, state.pos + MAX_FORMULA_LENGTH)
    )
    if not match:
        return False
    if not silent:
        state.push("math_inline_double", "math", 0).content = match[0]
    state.pos = match.end()
    return True


def _parse_img_tag(state: StateInline, silent: bool) -> bool:
    """Read `<img src=...>` as a picture: in Jupyter it is the only way to set one's size."""
    tag = IMG_TAG_PATTERN.match(state.src, state.pos, state.posMax)
    if not (tag and (source := IMG_SOURCE_PATTERN.search(tag[0]))):
        return False
    if not silent:
        state.push("image", "img", 0).attrs = {"src": source[1]}
    state.pos = tag.end()
    return True


def _render_picture(
    _renderer: Any, tokens: Any, index: int, _options: Any, env: dict[str, Any]
) -> str:
    """Show a picture that is inside the notebook, such as a photograph of a derivation."""
    url = tokens[index].attrs["src"]
    url = env["pictures"].get(unquote(url.removeprefix("attachment:"))) or url
    if PICTURE_PATTERN.fullmatch(url):
        return f'<img alt="A picture in the answer" src="{url}">'
    return f"<em>[A picture that is not in the notebook: {html.escape(url[:200])}]</em>"


def _render_formula(tex: str, options: dict[str, Any]) -> str:
    source_html = f"<code>{html.escape(tex)}</code>"
    if len(tex) > MAX_FORMULA_LENGTH or re.search(
        r"\\(def|(re)?new\w+|DeclareMathOperator)\b", tex
    ):
        return source_html  # macros can expand without limit
    try:
        # latex2mathml breaks these into lines only under the name align*.
        tex = re.sub(r"\{(aligned|eqnarray|gather(ed)?|multline)\*?\}", "{align*}", tex)
        root = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
        for element in root.iter():
            element.text = html.unescape(element.text or "")
            for attribute in ("href", "style", "class"):
                element.attrib.pop(attribute, None)
            if element.tag == "mi" and len(element.text) > 1:
                element.set("class", "function")  # such as log, which needs space around it
        return ElementTree.tostring(root, encoding="unicode", method="html")
    except Exception:  # it raises many types on TeX that it does not know
        return source_html
