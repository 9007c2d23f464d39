"""What every endpoint of the HTTP API stands on. The endpoints are in `web/endpoints`."""
