"""Training in slow motion: a table of every update, and a recording of every epoch."""
