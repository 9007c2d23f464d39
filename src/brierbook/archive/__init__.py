"""What leaves a ledger and is checked without it: exports, receipts and stamps."""
