"""Files: the saved model, and the reader for users' tables and series."""
