"""Read a column of cells as text, numbers or times. Conventions hold for a whole column."""
