"""Home-made sheets that hold several forecasts on a row, turned into a row for each."""
