"""The desk: the pages on which public claims are taken in, coded and resolved."""

from brierbook.web.pages.desk import coding, intake, registry, releases, resolving

routes = [
    route for each in (intake, coding, registry, resolving, releases) for route in each.routes
]
