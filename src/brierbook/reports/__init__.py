"""Results, and their renderings as text, JSON, CSV, HTML and charts."""
