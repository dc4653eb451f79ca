"""The losses that a gradient rule can lower. The decorator `@loss` makes one from a function of your own.

A rule takes one as `rules.Adam(loss=losses.huber(delta=2))`, or by its name as `loss="huber"`. Their
equations are in `core/losses.py`.
"""

from neurolab_ro.core.loss import Loss, loss
from neurolab_ro.core.losses import absolute, binary_cross_entropy, cross_entropy, huber, quantile, squared

__all__ = [
    "Loss",
    "absolute",
    "binary_cross_entropy",
    "cross_entropy",
    "huber",
    "loss",
    "quantile",
    "squared",
]
