"""Run axe on a page."""

from axe_playwright_python.sync_playwright import Axe


def find_serious_violations(page, include="html", **options):
    # A formula has thousands of elements, all of which inherit the text colour.
    context = {"include": [include], "exclude": ["mjx-container"]}
    options = {"resultTypes": ["violations"], "preload": False, **options}
    return [
        (violation["id"], node["html"][:120], node["failureSummary"][:200])
        for violation in Axe().run(page, context=context, options=options).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
