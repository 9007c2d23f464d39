"""Work out outcomes from public data. It cannot reach the ledger, and so never sees a forecast."""
