"""What the ledger keeps of the panel's work, and of anyone's updates and storylines."""
