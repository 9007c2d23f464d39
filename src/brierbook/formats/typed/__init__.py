"""What a person types: a time, a chance or a whole prediction.

A ledger's entries are never edited, so doubtful input is refused. Nothing here loads numpy or
polars, so that recording a prediction starts quickly.
"""
