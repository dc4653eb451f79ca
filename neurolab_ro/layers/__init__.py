"""The layers, which a `Network` joins and gives weights to. To write your own, subclass `Layer`.

Read `dense.py` first. A layer has a `forward` function, which computes its output y from its input x for one
sample. If a gradient can pass through it, it also has a `backward` function, which applies the chain rule.
There, E is the loss, and a name that begins with `d_` holds a derivative of the loss: `d_y` is ∂E/∂y.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)  # the names are in __init__.pyi
