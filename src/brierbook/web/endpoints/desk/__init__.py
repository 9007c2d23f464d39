"""The desk, where public claims are taken in, coded and resolved."""

from brierbook.web.endpoints.desk import coding, intake, releases, resolving

api = [endpoint for each in (intake, coding, resolving, releases) for endpoint in each.api]
