"""These modules find the columns that tell the time, and read the time of each row."""
