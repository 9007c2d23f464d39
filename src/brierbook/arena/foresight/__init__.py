"""What the ledger keeps of foresight: predicted pairs, what registries showed, and lockboxes."""
