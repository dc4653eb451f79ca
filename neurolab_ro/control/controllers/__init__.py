"""The controllers, one family in each file. `base.py` has what they all share, so read it first."""
