"""Hashes, signatures and stamps. Nothing here touches a database, file, clock or network."""
