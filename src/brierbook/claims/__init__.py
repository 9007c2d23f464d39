"""From a public figure's words to a coding. Nothing here reads or writes a ledger."""
