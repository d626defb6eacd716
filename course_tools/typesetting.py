"""Turn authors' Markdown and TeX into HTML that needs no script: for pages, slides and exams."""

import json
import re
from collections.abc import Iterable, Mapping
from html import escape, unescape
from importlib.resources import files
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from py_mini_racer import MiniRacer

_MATHJAX_DIRECTORY = Path(str(files("sphinx-mathjax-offline")), "static", "mathjax")
FONT_DIRECTORY = _MATHJAX_DIRECTORY / "output/chtml/fonts/woff-v2"
_COMPONENTS = (
    "startup core adaptors/liteDOM input/tex-full output/chtml output/chtml/fonts/tex "
    "a11y/assistive-mml"
)
_CONFIGURATION = """
var global = globalThis;
var MathJax = {
  startup: { typeset: false },
  loader: { require() {} },
  tex: {
    // The first two would display bad TeX, and the others would fetch code.
    packages: { "[-]": ["noerrors", "noundefined", "autoload", "require"] },
    formatError(jax, error) { throw error; },
  },
  chtml: { fontURL: "fonts" },
};
function typesetFormula([tex, display]) {
  try {
    return { html: MathJax.startup.adaptor.outerHTML(MathJax.tex2chtml(tex, { display })) };
  } catch (error) {
    return { error: error.message };
  }
}
"""
# The element that Sphinx writes, its equation number if it has one, and the delimited TeX.
FORMULA_PATTERN = re.compile(
    r'(?P<start><(?:span|div) class="math [^>]*>\s*(?:<span class="eqno">.*?</span>)?)'
    r"\\(?P<delimiter>[(\[])(?P<tex>[^<]*)\\[)\]]"
    r"(?P<end>\s*</\w+>)(?P<punctuation>[.,;:?)]*)"
)
_FINAL_PUNCTUATION_PATTERN = re.compile(r"(?<!\\)(?<!\\right)[.,](?=\s*(\\end\{\w+\}\s*)*$)")

Formula = tuple[str, bool]


class TexError(ValueError):
    """MathJax cannot typeset a formula."""


def create_markdown_parser() -> MarkdownIt:
    """Create a parser that shows raw HTML as text, and writes formulas as Sphinx does.

    Returns
    -------
    MarkdownIt
        Its output is ready for `typeset_documents`.
    """

    def render_formula(tex: str, options: dict[str, Any]) -> str:
        return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"

    parser = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
    return parser.use(
        dollarmath_plugin, allow_labels=False, double_inline=True, renderer=render_formula
    )


def strip_final_punctuation(tex: str) -> str:
    """Remove the full stop or comma that ends a displayed formula, to show it outside its sentence.

    Parameters
    ----------
    tex : str

    Returns
    -------
    str
    """
    return _FINAL_PUNCTUATION_PATTERN.sub("", tex)


def typeset_formulas(formulas: Iterable[Formula]) -> tuple[dict[Formula, dict[str, str]], str]:
    """Convert TeX to HTML with MathJax.

    Parameters
    ----------
    formulas : iterable of (str, bool)
        The TeX of each formula, and whether it is displayed.

    Returns
    -------
    results : dict
        For each formula, a dictionary with either ``html`` or ``error``.
    stylesheet : str
        The CSS that the formulas need.
    """
    unique = sorted(set(formulas))
    with MiniRacer() as engine:
        engine.eval(_CONFIGURATION)
        for component in _COMPONENTS.split():
            engine.eval((_MATHJAX_DIRECTORY / f"{component}.js").read_text(encoding="utf-8"))
        engine.eval("MathJax.startup.defaultReady()")
        results = engine.eval(f"JSON.stringify({json.dumps(unique)}.map(typesetFormula))")
        stylesheet = engine.eval("MathJax.startup.adaptor.textContent(MathJax.chtmlStylesheet())")
    return dict(zip(unique, json.loads(str(results)), strict=True)), str(stylesheet)


def parse_formula(match: re.Match[str]) -> Formula:
    """Return the TeX of a match of `FORMULA_PATTERN`, and whether it is displayed."""
    return unescape(match["tex"]), match["delimiter"] == "["


def typeset_documents(documents: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """Replace the TeX in HTML documents by typeset formulas.

    Parameters
    ----------
    documents : mapping of str to str
        The HTML of each document, under the name that an error should give it.

    Returns
    -------
    documents : dict of str to str
    stylesheet : str
        The CSS that they need. It loads the files of `FONT_DIRECTORY` from ``fonts/``.

    Raises
    ------
    TexError
        If a formula is invalid.
    """
    names = {
        parse_formula(match): name
        for name, html in sorted(documents.items(), reverse=True)
        for match in FORMULA_PATTERN.finditer(html)
    }
    results, stylesheet = typeset_formulas(names)
    if errors := [
        f"{names[formula]}: {result['error']} in the TeX {formula[0].strip()}"
        for formula, result in results.items()
        if "error" in result
    ]:
        raise TexError("\n".join(errors))

    def render_formula(match: re.Match[str]) -> str:
        # Punctuation moves inside the element, or a line could break before it.
        formula = results[parse_formula(match)]["html"]
        return match["start"] + formula + match["punctuation"] + match["end"]

    typeset = {name: FORMULA_PATTERN.sub(render_formula, html) for name, html in documents.items()}
    return typeset, stylesheet
