"""The Jinja settings of every HTML file that the tools write."""

import jinja2


def create_template_environment(package_name: str) -> jinja2.Environment:
    """Load a package's ``templates`` directory. Values are escaped, and a missing one raises."""
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package_name),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
