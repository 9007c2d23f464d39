"""Files and frames in, a book out, with an account of every row."""
