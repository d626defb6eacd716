"""Split a page into the records that search ranks, and find the records that teach each term."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag
from docutils.utils.math import tex2unichar

from course_tools.book.lessons import OPTIONAL_PREFIX, get_lesson_number

# search.js has a similar list, of the elements in which it highlights nothing.
_EXCLUDED_SELECTOR = """.headerlink, .downloads, .concept-question, .code-exercise, .solution,
    .predict details, details.hide, .cell_output, summary, .formula-sheet, .jump-links"""
_RECORD_SELECTOR = "section[id], div.exercise[id], dt[id]"
_SCRIPT_PATTERN = re.compile(r"<script\b.*?</script>", re.DOTALL)
_BLOCK_END_PATTERN = re.compile(r"</(?:p|div|dt|dd|li|td|th)>")
_ALIAS_PATTERN = re.compile(r"also called ([^.;:]+)", re.IGNORECASE)
_MAX_TEACHING_RECORDS = 3
# The score of a bold term. A section below it is listed first only if no section scores higher.
_MIN_DEFINITION_SCORE = 3.0

_TEX_SYMBOLS = {
    **tex2unichar.mathalpha,
    **tex2unichar.mathbin,
    **tex2unichar.mathop,
    **tex2unichar.mathord,
    **tex2unichar.mathrel,
    **{name: f" {name} " for name in ("log", "exp", "min", "max", "det", "Pr")},
    **{"top": "T", "dots": "…", "|": "‖", "lVert": "‖", "rVert": "‖", "lvert": "|", "rvert": "|"},
    **{"sqrt": "√", ",": " ", ";": " ", " ": " ", "%": "%"},
}
_TEX_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_TEX_SCRIPTS = {
    "^": dict(zip("0123456789-+()Tnt*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁽⁾ᵀⁿᵗ*", strict=True)),
    "_": dict(zip("0123456789-+()ijknpx*", "₀₁₂₃₄₅₆₇₈₉₋₊₍₎ᵢⱼₖₙₚₓ*", strict=True)),
}


@dataclass
class Record:
    """A section, an exercise, a glossary entry or a library object.

    Attributes
    ----------
    url : str
        Relative to the root of the site.
    kind : str
        ``"section"``, ``"exercise"``, ``"glossary"`` or ``"object"``.
    title, page_title, prose, code : str
        Plain text.
    defined_names : list of str
        The bold terms, and the numbers and titles of the theorems.
    linked_pages : list of str
        The URLs of the links, without their fragments.
    """

    url: str
    kind: str
    title: str
    page_title: str
    prose: str
    code: str
    defined_names: list[str]
    linked_pages: list[str]

    @property
    def page(self) -> str:
        """The URL without its fragment."""
        return self.url.partition("#")[0]

    @property
    def is_lesson_section(self) -> bool:
        """Whether the record can teach a term."""
        return self.kind == "section" and get_lesson_number(self.page) is not None


class Term(TypedDict):
    """Synonyms, and the URLs of the records that a search for any of them lists first."""

    names: list[str]
    urls: list[str]


def convert_tex(tex: str) -> str:
    r"""Convert a formula to plain text.

    Parameters
    ----------
    tex : str
        The formula, without delimiters.

    Returns
    -------
    str
        An ellipsis if plain text cannot represent the formula.

    Examples
    --------
    >>> convert_tex(r"\operatorname{Var}(y_i) = \sigma^2"), convert_tex(r"\frac{a}{b}")
    ('Var(yᵢ) = σ²', '…')
    """

    def convert_script(match: re.Match[str]) -> str:
        characters, table = match[2] or match[3], _TEX_SCRIPTS[match[1]]
        return "".join(table.get(character, "\\") for character in characters)

    text = re.sub(r"\\(?:operatorname|text|math[a-z]+)\{([^{}]*)\}", r"\1", tex)
    text = re.sub(r"\\([a-zA-Z]+|.)", lambda match: _TEX_SYMBOLS.get(match[1], match[0]), text)
    text = re.sub(r"\\(hat|bar|tilde) *(\w)", lambda match: match[2] + _TEX_ACCENTS[match[1]], text)
    text = re.sub(r"([_^])(?:\{([^{}]+)\}|(.))", convert_script, text)
    # The tables have mathematical italics for some Greek letters, which many fonts lack.
    text = re.sub("[\U0001d400-\U0001d7ff]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    return "…" if re.search(r"[\\{}]", text) else text


def _get_text(*elements: Tag) -> str:
    return " ".join(" ".join(element.get_text() for element in elements).split())


def _extract_record(element: Tag, page_url: str, page_title: str) -> Record:
    """Create the record that `element` starts, and remove its content from the page."""
    if element.name == "dt":
        kind = "object" if "sig" in element.get_attribute_list("class") else "glossary"
        heading, body = element, element.find_next_siblings("dd", limit=1)[0]
    else:
        kind = "section" if element.name == "section" else "exercise"
        heading, body = element.select("h1, h2, h3, h4, h5, h6, .admonition-title")[0], element
    url = f"{page_url}#{element['id']}"
    title = _get_text(heading.extract())
    if kind == "object":
        title = str(element["id"]).replace("lectures_lib.", "ll.")
    code = _get_text(*(block.extract() for block in body.find_all("pre")))
    # A bold phrase that ends in punctuation is a lead-in, and not a term.
    names = [name for name in map(_get_text, body("strong")) if name[-1:] not in ".:?,"]
    for theorem_title in body.select(".proof > .admonition-title"):
        names += re.split(r" \(", _get_text(theorem_title).removesuffix(")"), maxsplit=1)
    links = [
        urljoin(page_url, str(link["href"])).partition("#")[0] for link in body("a", href=True)
    ]
    return Record(url, kind, title, page_title, _get_text(body.extract()), code, names, links)


def extract_records(html: str, page_url: str) -> list[Record]:
    """Split a page into records, none of which contains another's text.

    Parameters
    ----------
    html : str
        The body of the page, with its formulas still in TeX.
    page_url : str
        Relative to the root of the site.

    Returns
    -------
    list of Record
        In document order.
    """
    html = _BLOCK_END_PATTERN.sub(r"\g<0> ", _SCRIPT_PATTERN.sub("", html))
    page = BeautifulSoup(html, "html.parser")
    for element in page.select(_EXCLUDED_SELECTOR):
        element.extract()
    for formula in page.find_all(class_="math"):
        tex = formula.get_text().strip()[2:-2]
        formula.replace_with(convert_tex(tex) if formula.name == "span" else "…")
    page_title = _get_text(*page.find_all("h1", limit=1))
    # Innermost first, so that a section has lost its subsections by the time it is read.
    elements = reversed(page.select(_RECORD_SELECTOR))
    records = [_extract_record(element, page_url, page_title) for element in elements]
    return [record for record in reversed(records) if record.prose or len(record.title) > 1]


def _normalise_text(text: str) -> str:
    """Return the lower-case singular words between spaces, so that ``in`` matches whole words."""
    words = (word.removesuffix("s") for word in re.findall(r"\w+", text.lower()))
    return f" {' '.join(word for word in words if word not in ('', 'the'))} "


def _split_names(text: str) -> list[str]:
    """Split "Area under the curve (AUC)" or "Log-odds, or logit" into its names."""
    variants = [re.sub(r" \(.*?\)", "", text), *re.findall(r"\((.*?)\)", text)]
    names = (name for variant in variants for name in re.split(r",? or |, ", variant))
    return [re.sub(r"^(?:the|an?) ", "", name.strip()) for name in names]


def _iter_synonym_groups(entry: Record) -> Iterator[list[str]]:
    """Commas with no "or" separate distinct terms, as in "Test error, training error"."""
    names = _split_names(entry.title)
    if ", " in entry.title and " or " not in entry.title and "(" not in entry.title:
        yield from ([name] for name in names)
    else:
        # In an alias, only an abbreviation in parentheses is a name of its own.
        aliases = _ALIAS_PATTERN.findall(re.sub(r" \([a-z][^)]*\)", "", entry.prose))
        aliases += re.findall(r"\(([A-Z]{3,})\)", entry.prose)
        yield names + [name for alias in aliases for name in _split_names(alias)]


@dataclass
class _Candidate:
    """A lesson's section, with its text normalised once for all terms."""

    record: Record

    def __post_init__(self) -> None:
        self.title = _normalise_text(self.record.title.removeprefix(OPTIONAL_PREFIX))
        self.prose = _normalise_text(self.record.prose)
        names = (name for text in self.record.defined_names for name in _split_names(text))
        self.defined_names = set(map(_normalise_text, names))

    def compute_score(self, keys: list[str], linked_pages: list[str]) -> float:
        """Score the evidence that the section teaches the term whose names are `keys`."""
        mention_count = sum(map(self.prose.count, keys))
        score = _MIN_DEFINITION_SCORE * any(key in self.defined_names for key in keys)
        score += 2 * any(key in self.title for key in keys) + 1.5 * (self.title in keys)
        if self.record.page in linked_pages and score:
            score += 4 if self.record.page == linked_pages[0] else 3
        elif self.record.page in linked_pages and mention_count:
            score = 1
        elif score < _MIN_DEFINITION_SCORE:
            return 0
        is_optional = self.record.title.startswith(OPTIONAL_PREFIX)
        return score - is_optional / 2 + min(mention_count, 9) / 10


def collect_terms(records: list[Record]) -> list[Term]:
    """List the names that a reader may search for, each with the records that should come first.

    Parameters
    ----------
    records : list of Record
        The records of the whole site.

    Returns
    -------
    list of Term
        The glossary's terms, then the lessons' headings and theorems, then the library's objects.
    """
    candidates = [_Candidate(record) for record in records if record.is_lesson_section]
    terms: list[Term] = []
    for entry in (record for record in records if record.kind == "glossary"):
        for names in _iter_synonym_groups(entry):
            keys = list(map(_normalise_text, names))
            scores = {c.record.url: c.compute_score(keys, entry.linked_pages) for c in candidates}
            urls = sorted(filter(scores.__getitem__, scores), key=lambda url: -scores[url])
            urls[1:] = [url for url in urls[1:] if scores[url] >= _MIN_DEFINITION_SCORE]
            terms.append({"names": names, "urls": [*urls[:_MAX_TEACHING_RECORDS], entry.url]})
    for record in (candidate.record for candidate in candidates):
        names = [record.title.removeprefix(OPTIONAL_PREFIX), *record.defined_names]
        terms += [{"names": [name.strip()], "urls": [record.url]} for name in names]
    for record in records:
        if record.kind == "object":
            names = [record.title, record.title.rpartition(".")[2]]
            terms.append({"names": names, "urls": [record.url]})
    return terms
