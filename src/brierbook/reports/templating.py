"""HTML templates, which escape every value."""

from functools import cache

import jinja2

from brierbook.reports.escaping import printable


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("brierbook.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Markup, which is a subclass of str, must pass through as it is.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
