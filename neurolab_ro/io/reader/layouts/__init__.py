"""These modules find the table in a file's rows, whether its series run down or across."""
