"""These modules choose the rows and columns of a table, and read the values in them."""
