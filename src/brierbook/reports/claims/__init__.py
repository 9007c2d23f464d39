"""The scores of public claims, as text, JSON, CSV and charts."""
