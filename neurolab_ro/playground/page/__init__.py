"""Puts a view into a browser's tab or a notebook's cell. No view needs to know which."""
