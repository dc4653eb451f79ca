"""The main view: a network of any shape learns a problem in the plane. `view.py` joins its pieces."""
