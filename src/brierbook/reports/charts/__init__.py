"""Charts as Altair definitions, and their rendering as inline SVG."""
