"""This reads the vectors and matrices in a MATLAB file as the columns of a table."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from neurolab_ro.io.reader.files.checks import check_size
from neurolab_ro.io.reader.files.grids import Sheet
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array


def matlab_sheet(path: Path) -> Sheet:
    """Return a column for each vector, and for each column of a matrix. Time runs along the longer side."""
    from scipy.io import loadmat, whosmat

    try:
        count = sum(np.prod(shape, dtype=float) for _, shape, _ in whosmat(path))
        check_size(count * np.dtype(float).itemsize)
        variables = loadmat(path, simplify_cells=True)
    except InputError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the parser.
        raise InputError(f"it cannot be read ({error}). In MATLAB, save it again with -v7.") from None
    vectors = _collect_vectors(variables)
    if not vectors:
        raise InputError("it holds no vector or matrix of real numbers. Save the series as one.")
    cells = pd.DataFrame({position: pd.Series(vector) for position, vector in enumerate(vectors.values())})
    cells.index += 1  # Messages count the rows from 1, as MATLAB does.
    return Sheet(cells, [[name] for name in vectors], is_padded=True)


def _collect_vectors(variables: dict[str, Any], prefix: str = "") -> dict[str, Array]:
    """Return the series by name. A struct's field is called "run.y", and a matrix's columns "u1" and "u2"."""
    vectors: dict[str, Array] = {}
    for name, value in variables.items():
        if isinstance(value, dict):
            vectors |= _collect_vectors(value, f"{prefix}{name}.")
            continue
        array = _as_real_array(value)
        is_metadata = re.fullmatch("__.*__", name) is not None
        if is_metadata or array.size <= 1 or array.ndim > 2:
            continue
        if array.shape[0] >= array.shape[-1]:
            array = array.T
        rows = np.atleast_2d(array)
        for number, row in enumerate(rows, 1):
            suffix = str(number) if len(rows) > 1 else ""
            vectors[prefix + name + suffix] = row
    return vectors


def _as_real_array(value: Any) -> Array:
    """Return a variable as real numbers, or an empty array if it holds anything else.

    A cell array is read too, with each empty cell as a gap.
    """
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O":  # SciPy gives a cell array as an array of objects.
            items = [item if np.size(item) else np.nan for item in array.flat]
            array = np.array(items).reshape(array.shape + np.shape(items[0]))
    except (ValueError, IndexError):
        return np.empty(0)
    is_real = array.dtype.kind in "fiub"  # These are floats, signed and unsigned integers, and booleans.
    return array.astype(float) if is_real else np.empty(0)
