"""Who can sign in. None of this is in the log or in an export, and a backup has all of it."""
