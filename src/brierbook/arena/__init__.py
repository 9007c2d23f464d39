"""Questions, forecasts and outcomes: their entries, their tables, and the rules for adding them."""
