"""The panel's record, the history of a forecast, and storylines, as results."""
