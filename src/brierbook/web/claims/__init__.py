"""The public pages about claims, which the site serves and `publish` writes as files."""
