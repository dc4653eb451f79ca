"""The vectors and matrices in a MATLAB file, as the columns of a table."""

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
    """A column for each vector, and for each column of a matrix. Time runs along the longer side."""
    from scipy.io import loadmat, whosmat

    try:
        count = sum(np.prod(shape, dtype=float) for _, shape, _ in whosmat(path))
        check_size(count * np.dtype(float).itemsize)
        variables = loadmat(path, simplify_cells=True)
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in the parser
        raise InputError(f"it cannot be read ({error}). In MATLAB, save it again with -v7.") from None
    vectors = _vectors(variables)
    if not vectors:
        raise InputError("it holds no vector or matrix of real numbers. Save the series as one.")
    cells = pd.DataFrame(dict(enumerate(map(pd.Series, vectors.values()))))
    cells.index += 1
    return Sheet(cells, [[name] for name in vectors], is_padded=True)


def _vectors(variables: dict[str, Any], prefix: str = "") -> dict[str, Array]:
    vectors: dict[str, Array] = {}
    for name, value in variables.items():
        if isinstance(value, dict):
            vectors |= _vectors(value, f"{prefix}{name}.")
            continue
        array = _real(value)
        if re.fullmatch("__.*__", name) or array.size <= 1 or array.ndim > 2:
            continue
        rows = np.atleast_2d(array.T if array.shape[0] >= array.shape[-1] else array)
        for number, row in enumerate(rows, 1):
            vectors[f"{prefix}{name}{number if len(rows) > 1 else ''}"] = row
    return vectors


def _real(value: Any) -> Array:
    """A variable or a cell array as real numbers, with an empty cell as a gap; nothing if it is not."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O":
            items = [item if np.size(item) else np.nan for item in array.flat]
            array = np.array(items).reshape(array.shape + np.shape(items[0]))
    except (ValueError, IndexError):
        return np.empty(0)
    return array.astype(float) if array.dtype.kind in "fiub" else np.empty(0)
