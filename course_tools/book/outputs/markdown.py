"""Convert a built page's HTML to the plain Markdown that Jupyter reads.

Starting from HTML means that every number, link and evaluated expression is already resolved.
"""

import re
from collections.abc import Callable
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

# VS Code does not typeset inline mathematics that touches a letter or a digit, as in $i$th.
_WORD_JOINER = "&NoBreak;"
_OMITTED_SELECTOR = (
    ".headerlink, .cell > *, .site-only, .concept-question :is(.controls, input, script)"
)


def _extract_tex(element: Tag) -> str:
    """Return the TeX without delimiters, on one line so that a block quote cannot split it."""
    return " ".join(element.get_text().strip()[2:-2].split())


def _render_anchor(element: Tag) -> str:
    return f'<a id="{element["id"]}"></a>' if element.get("id") else ""


def _render_inline_math(element: Tag) -> str:
    previous_text = element.find_previous(string=True) or ""
    next_text = element.find_all(string=True)[-1].find_next(string=True) or ""
    prefix, suffix = (
        _WORD_JOINER if re.match(r"\w", character, re.ASCII) else ""
        for character in (str(previous_text)[-1:], str(next_text)[:1])
    )
    return f"{prefix}${_extract_tex(element)}${suffix}"


class _NotebookConverter(MarkdownConverter):
    def __init__(self, resolve_link: Callable[[str], str | None]) -> None:
        super().__init__(heading_style="ATX", bullets="-", wrap=True, wrap_width=None)
        self.resolve_link = resolve_link

    def escape(self, text: str, parent_tags: Any) -> str:
        escaped = super().escape(text, parent_tags)  # type: ignore[misc]
        return escaped.replace("$", r"\\$").replace("<", "&lt;")

    def convert_a(self, element: Tag, text: str, parent_tags: Any) -> str:
        url = self.resolve_link(str(element.get("href", "")))
        return f"[{text}]({url})" if url else text

    def convert_span(self, element: Tag, text: str, parent_tags: Any) -> str:
        if "math" in element.get_attribute_list("class"):
            return _render_inline_math(element)
        return text or _render_anchor(element)

    def convert_section(self, element: Tag, text: str, parent_tags: Any) -> str:
        if not text.lstrip().startswith("#"):
            return text
        heading, _, body = text.strip().partition("\n")
        return f"\n\n{heading}\n\n{_render_anchor(element)}\n\n{body.strip()}\n\n"

    def convert_pre(self, element: Tag, text: str, parent_tags: Any) -> str:
        code = element.get_text().strip("\n").rstrip()
        return f"\n\n```{element.get('lang', 'python')}\n{code}\n```\n\n"

    def convert_img(self, element: Tag, text: str, parent_tags: Any) -> str:
        alt = re.sub(r"[][\\]", r"\\\g<0>", " ".join(str(element.get("alt", "")).split()))
        return f"![{self.escape(alt, parent_tags)}]({element.get('src', '')})"

    def convert_dt(self, element: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{_render_anchor(element)}**{element.get_text().strip()}**\n\n"

    def convert_dd(self, element: Tag, text: str, parent_tags: Any) -> str:
        return f"\n\n{text.strip()}\n\n"

    def convert_summary(self, element: Tag, text: str, parent_tags: Any) -> str:
        return ""

    def convert_details(self, element: Tag, text: str, parent_tags: Any) -> str:
        if "section-body" in element.get_attribute_list("class"):
            return f"\n\n{text.strip()}\n\n"
        return f"\n\n<details>{element.summary}\n\n{text.strip()}\n\n</details>\n\n"

    def convert_div(self, element: Tag, text: str, parent_tags: Any) -> str:
        classes = element.get_attribute_list("class")
        text = text.strip()
        if "math" in classes:
            number = element.find(class_="eqno")
            tag = rf" \tag{{{number.extract().get_text().strip('()')}}}" if number else ""
            text = f"{_render_anchor(element)}\n\n$${_extract_tex(element)}{tag}$$"
        elif "admonition" in classes:
            title, _, body = text.partition("\n")
            title, body = " ".join(title.split()), body.strip()
            if "exercise" in classes:
                text = f"### {title}\n\n{_render_anchor(element)}\n\n{body}"
            elif "proof-body" in classes:
                text = f"**{title}.** {body}\n\n∎"
            else:
                text = f"{_render_anchor(element)}**{title}**\n\n{body}"
                text = re.sub(r"(?m)^", "> ", text)
        return f"\n\n{text.strip()}\n\n"


def parse_page(html: str) -> BeautifulSoup:
    """Parse the body of a page, without the elements that only work on the site.

    Parameters
    ----------
    html : str
        The body, as Sphinx rendered it.

    Returns
    -------
    BeautifulSoup
        The page, in which each code cell is an empty ``div.cell``.
    """
    page = BeautifulSoup(html, "html.parser")
    for element in page.select(_OMITTED_SELECTOR):
        element.extract()
    # Move a section's labels after its heading, or they would appear in Jupyter's outline.
    for heading in page.select("section > span[id] + :is(h1, h2, h3, h4)"):
        heading.insert_after(*heading.find_previous_siblings("span"))
    return page


def convert_element(element: Tag, resolve_link: Callable[[str], str | None]) -> str:
    """Convert a page, or a part of one, to Markdown.

    Parameters
    ----------
    element : Tag
        The result of `parse_page`, or one of its descendants.
    resolve_link : callable
        Maps an ``href`` to the link's new URL, or to None to keep only its text.

    Returns
    -------
    str
    """
    markdown = _NotebookConverter(resolve_link).convert_soup(element)
    # Blank lines inside a fenced block belong to the code.
    return re.sub(r"(?ms)(^```.*?^```$)|\n{3,}", lambda match: match[1] or "\n\n", markdown).strip()
