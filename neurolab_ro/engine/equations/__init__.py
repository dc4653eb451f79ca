"""Reading a part's equations: the function is run once on symbols, which record what is done to them.

- `symbol.py` has the stand-in for an array, and `graph.py` the nodes that it leaves behind.
- `operations.py` has the few operations of which every graph is made.
- `numpy_functions.py` writes NumPy's functions in terms of those, with `elementwise.py` and `products.py`.
- `derivatives.py` has the derivative of each elementwise operation.
- `tracing.py` calls a user's function, and explains its errors. `neurons.py` does so for a neuron.
- `randomness.py` finds random numbers in a user's function, which would be drawn only once.
"""
