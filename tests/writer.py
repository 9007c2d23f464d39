"""Make forecasts, and print each one's position and label once it is acknowledged.

Usage: python writer.py LEDGER NAME NUMBER
"""

import sys

from brierbook import BrierbookError, Ledger

if __name__ == "__main__":
    location, name, number = sys.argv[1:]
    with Ledger(location, patience=60) as ledger:
        try:
            ledger.ask("Will it hold?", closes="2999-01-01", slug="hold")
        except BrierbookError as error:
            if error.code != "conflict":
                raise
        for turn in range(int(number)):
            event = ledger.forecast("hold", 0.5, forecaster=name, reasoning=f"{name}-{turn}")
            print(event.position, event.texts["reasoning"], flush=True)
