"""Applying a function of single numbers to whole arrays, in compiled code."""

from functools import cache

import numpy as np

from neurolab_ro.engine.compilation import jitable, kernel
from neurolab_ro.utils.types import Array, Function, Settings


def activations(function: Function, v: Array, settings: Settings) -> Array:
    """Return f(v) for each net input."""
    return _apply(_activation_loop(jitable(function)), v, settings)


def derivatives(function: Function, derivative: Function, v: Array, settings: Settings) -> Array:
    """Return f′(v) for each net input."""
    return _apply(_derivative_loop(jitable(function), jitable(derivative)), v, settings)


def _apply(loop: Function, v: Array, settings: Settings) -> Array:
    results = np.empty(v.shape)
    loop(v.reshape(-1), settings, results.reshape(-1))
    return results[()]  # An array with no axes becomes a plain number.


@cache
def _activation_loop(function: Function) -> Function:
    def apply(v: Array, settings: Settings, results: Array) -> None:
        for i in range(len(v)):
            results[i] = function(v[i], *settings)

    return kernel(apply)


@cache
def _derivative_loop(function: Function, derivative: Function) -> Function:
    def apply(v: Array, settings: Settings, results: Array) -> None:
        for i in range(len(v)):
            y = function(v[i], *settings)
            results[i] = derivative(v[i], y, *settings)

    return kernel(apply)
