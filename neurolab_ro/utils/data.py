"""Samples as the compiled loops take them: the rows of all sequences end to end."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices
from neurolab_ro.utils.validation import check_table


def is_several(values: Any) -> bool:
    """A list of arrays or pandas objects is several sequences; nested plain lists are one array."""
    return isinstance(values, list | tuple) and bool(values) and all(getattr(v, "ndim", 0) for v in values)


def split_rows(count: int, size: int) -> list[slice]:
    """`count` rows, cut into runs of at most `size`."""
    size = max(size, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


@dataclass(frozen=True)
class Data:
    """Inputs `x` and targets `d`, which have no columns when there is no teacher.

    Sequence k has `lengths[k]` rows and starts from `states[k]`. A NaN target, which only a network
    with memory can be given, is left out of the error.
    """

    x: Array
    d: Array
    lengths: Indices
    states: Array

    @classmethod
    def checked(cls, x: Any, d: Any, inputs: int, outputs: int | None, state: int, prefix: str = "") -> Self:
        """Check a user's inputs and targets against a network's sizes. Every sequence starts from zero."""
        x, lengths = _joined(prefix + "x", x, inputs)
        if not len(x):
            raise InputError(f"{prefix}x has no rows. Give at least one sample.")
        if d is None:
            return cls(x, np.empty((len(x), 0)), lengths, np.zeros((len(lengths), state)))
        _refuse_labels(prefix + "d", d, len(x), outputs)
        d, d_lengths = _joined(prefix + "d", d, outputs)
        if len(x) != len(d) or (len(d_lengths) > 1 and state and not np.array_equal(lengths, d_lengths)):
            raise InputError(
                f"{prefix}x has {' + '.join(map(str, lengths))} rows, but {prefix}d has "
                f"{' + '.join(map(str, d_lengths))}. Give one row of targets for each row of inputs."
            )
        return cls(x, d, lengths, np.zeros((len(lengths), state)))

    @classmethod
    def plain(cls, x: Array, d: Array) -> Self:
        """Arrays that are already checked, for a network without memory."""
        return cls(x, d, np.array([len(x)]), np.empty((1, 0)))

    def check_sizes(self, inputs: int, outputs: int, state: int) -> None:
        """Refuse arrays that a network of these sizes would overrun, wherever they came from."""
        rows = len(self.x)
        fits = (
            self.x.shape == (rows, inputs)
            and self.d.shape in ((rows, outputs), (rows, 0))
            and self.states.shape == (len(self.lengths), state)
        )
        if not fits:
            raise InputError(
                f"The network has {inputs} inputs, {outputs} outputs and a state of {state} numbers, but its "
                f"inputs have shape {self.x.shape}, its targets {self.d.shape} and its first states "
                f"{self.states.shape}. If it belongs to a model that was altered, fit that again."
            )
        lengths = self.lengths.tolist()
        if sum(lengths) != rows or min(lengths, default=0) < 0:
            raise InputError(f"The lengths of the sequences do not add up to the {rows} rows of inputs.")

    def require_targets(self) -> None:
        """Refuse to compute an error where there is no teacher."""
        if not self.d.shape[1]:
            raise InputError("An error needs targets, and there are none. Pass the targets d after x.")

    def sequence_at(self) -> Indices:
        """For each row up to the last such one, the sequence that begins there, or −1."""
        filled = np.flatnonzero(self.lengths)
        starts = (self.lengths.cumsum() - self.lengths)[filled]
        marks = np.full(starts.max(initial=0) + 1, -1, dtype=np.intp)
        marks[starts] = filled
        return marks

    def order(self, rng: np.random.Generator | None = None) -> Indices:
        """The rows in order or, given `rng`, shuffled. A network with memory keeps its sequences whole."""
        rows = np.arange(len(self.x))
        if rng is None:
            return rows
        if not self.states.size:
            return rng.permutation(rows)
        sequences = self.split(rows)
        return np.concatenate([sequences[k] for k in rng.permutation(len(sequences))])

    def batches(self, size: int, rng: np.random.Generator | None = None) -> Iterator[Indices]:
        """`order`, some rows at a time. One long sequence needs no list of all its rows."""
        rows = len(self.x)
        order = None if rng is None or (self.states.size and len(self.lengths) == 1) else self.order(rng)
        for start in range(0, rows, size := max(size, 1)):
            yield np.arange(start, min(start + size, rows)) if order is None else order[start : start + size]

    def only(self, where: Any) -> Self:
        """The same, with only those targets counted that `where` flags."""
        flags = _joined("where", where, None)[0]
        if not self.states.size or flags.shape not in (self.d.shape, (len(self.d), 1)) or not flags.any():
            raise InputError(
                "where needs a network with memory, and a flag for each target or each row, some of them "
                "true."
            )
        return replace(self, d=np.where(flags != 0, self.d, np.nan))

    def sample(self, rows: int) -> Self:
        """A copy of at most so many rows: evenly spaced ones or, for a network with memory, the first."""
        if not self.states.size:
            step = -(-len(self.x) // rows)
            return self.plain(self.x[::step].copy(), self.d[::step].copy())
        ends = np.minimum(self.lengths.cumsum()[:rows], rows)
        kept = slice(ends[-1])
        lengths = np.diff(ends, prepend=0)
        return type(self)(self.x[kept].copy(), self.d[kept].copy(), lengths, self.states[:rows].copy())

    def split(self, rows: Any) -> list[Any]:
        """Cut an array that has a row for each of these rows into one array for each sequence."""
        return np.split(rows, self.lengths.cumsum()[:-1])

    def count(self) -> int:
        """How many target values there are."""
        return self.d.size - int(np.count_nonzero(np.isnan(self.d))) if self.states.size else self.d.size


def _refuse_labels(name: str, targets: Any, rows: int, outputs: int | None) -> None:
    """Explain one class label a row, given to a network that has one output a class."""
    if outputs is None or outputs < 2 or is_several(targets):
        return
    try:
        labels = np.asarray(targets)
    except ValueError:  # the rows differ in length, which `table` explains
        return
    if labels.shape not in ((rows,), (rows, 1)):
        return
    if labels.dtype.kind == "f" and not np.array_equal(labels, labels.round()):
        return
    if len(set(labels.ravel().astype(str))) > 2 * outputs:  # counts or measurements, rather than classes
        return
    raise InputError(
        f"{name} holds one class label a row, but the network has {outputs} outputs, one for each class. "
        "Give one-hot targets, with a 1 in the column of the class: np.c_[labels] == np.unique(labels)."
    )


def _joined(name: str, values: Any, columns: int | None) -> tuple[Array, Indices]:
    if not is_several(values):
        array = check_table(name, values, columns)
        return array, np.array([len(array)])
    first = check_table(f"{name}[0]", values[0], columns)
    pieces = [first] + [check_table(f"{name}[{k}]", v, first.shape[1]) for k, v in enumerate(values[1:], 1)]
    return np.concatenate(pieces), np.array([len(piece) for piece in pieces])
