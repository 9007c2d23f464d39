"""Turn a file or a frame into tables of named columns, without judging their cells."""
