"""The report: one HTML file with its styles and charts inside."""
