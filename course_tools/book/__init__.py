"""The Sphinx extension that turns the lessons into the website, the notebooks and the PDF."""

from importlib import import_module

from sphinx.application import Sphinx

_MODULE_NAMES = (
    "build",
    "data",
    "cache",
    "patches",
    "directives.code_exercise",
    "directives.course_map",
    "directives.downloads",
    "directives.evaluation",
    "directives.formula_sheet",
    "directives.question",
    "directives.source",
    "transforms.glossary",
    "transforms.numbering",
    "transforms.omitted_pages",
    "transforms.proofs",
    "transforms.solutions",
    "transforms.unique_ids",
    "outputs.html",
    "outputs.slides",
    "outputs.mathematics",
    "outputs.runtime",
    "outputs.search",
    "outputs.notebook",
    "outputs.archives",
    "outputs.latex",
)


def setup(app: Sphinx) -> dict[str, int]:
    """Register the extension's directives, transforms and event handlers.

    Parameters
    ----------
    app : Sphinx
        The application that is loading the extension.

    Returns
    -------
    dict of str to int
        The extension metadata. Raising ``env_version`` discards the cached doctrees, which is
        necessary when a directive's output changes.
    """
    for module_name in _MODULE_NAMES:
        import_module(f"{__name__}.{module_name}").register(app)
    return {"env_version": 2, "parallel_read_safe": True, "parallel_write_safe": True}
