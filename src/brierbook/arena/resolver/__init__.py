"""What the ledger keeps for the resolver: its terms, its attempts, and leave to approve them."""
