"""Public claims on the ledger: who said what, how it was coded, and what happened."""
