"""HTML templates, which escape every value."""

from functools import cache

import jinja2

from brierbook.reports.escaping import printable


def render(template: str, **values: object) -> str:
    return _reports().get_template(template).render(values)


@cache
def _reports() -> jinja2.Environment:
    return environment()


def environment(*packages: str) -> jinja2.Environment:
    """Find templates in some packages, and then among those of the report."""
    loaders = [jinja2.PackageLoader(name) for name in (*packages, "brierbook.reports")]
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        auto_reload=False,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Markup, which is a subclass of str, must pass through as it is.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
