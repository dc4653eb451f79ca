"""The machinery that makes the textbook fast: the compiler, the layout of memory and the matrix kernels.

Nothing here decides how a weight changes. That is all in `core`, `layers` and `rules`.
"""
