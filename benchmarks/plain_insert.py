"""Insert a ledger's rows into a new SQLite file with one `executemany`, and print the seconds.

Usage: python plain_insert.py LEDGER NEW_FILE TABLE…

The tables have the ledger's indexes, journal and cache, and no triggers. Fetching is not timed.
"""

import sqlite3
import sys
import time

if __name__ == "__main__":
    source, target = (sqlite3.connect(path, isolation_level=None) for path in sys.argv[1:3])
    for setting in ("journal_mode = WAL", "synchronous = FULL", "cache_size = -262144"):
        target.execute(f"PRAGMA {setting}")
    rows = {}
    for table in sys.argv[3:]:
        wanted = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND type != 'trigger'"
        for (statement,) in source.execute(f"{wanted} ORDER BY type DESC", [table]):
            target.execute(statement)
        rows[table] = source.execute(f"SELECT * FROM {table}").fetchall()

    started = time.perf_counter()
    target.execute("BEGIN")
    for table, own in rows.items():
        target.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(own[0]))})", own)
    target.execute("COMMIT")
    target.close()
    print(time.perf_counter() - started)
