"""The Model Context Protocol. Its tools call the HTTP API, and so pass the same checks."""
