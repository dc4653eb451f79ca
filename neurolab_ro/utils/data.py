"""Holds samples as the compiled loops take them, with the rows of all sequences end to end in one array."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array, Indices, Shape
from neurolab_ro.utils.validation import check_array, check_table


def is_several(values: Any) -> bool:
    """Tell whether these are several sequences, which is a list of arrays or of pandas objects.

    A list of plain lists, or of numbers, is one array.
    """
    if not isinstance(values, list | tuple) or len(values) == 0:
        return False
    return all(getattr(item, "ndim", 0) > 0 for item in values)


def split_rows(count: int, size: int) -> list[slice]:
    """Cut `count` rows into consecutive slices of `size` rows. The last one may be shorter."""
    size = max(size, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


@dataclass(frozen=True)
class Data:
    """Inputs `x` and targets `d`, with a row for each sample. Without a teacher, `d` has no columns.

    The rows form one or more sequences. Sequence k has `lengths[k]` rows, and the network's state is set to
    `states[k]` where it begins. For a network without memory, `states` has no columns.

    A target that is NaN is left out of the error. Only a network with memory can be given such targets.
    `sample_weights` says how much each row counts in the loss. It is empty if all count alike.
    """

    x: Array
    d: Array
    lengths: Indices
    states: Array
    sample_weights: Array = field(default_factory=lambda: np.empty(0))
    repeats: float = 1.0
    """How many samples a row stands for, on average. Bayesian regularisation trusts more samples more."""
    rows_per_target: float = 1.0
    """If each sequence has one row of targets, this is their mean length.

    A batch's mean is then over those.
    """

    @classmethod
    def checked(
        cls,
        x: Any,
        d: Any,
        inputs: Shape,
        outputs: Shape,
        state: int,
        prefix: str = "",
        dtype: Any = np.float64,
    ) -> Self:
        """Check a user's inputs and targets against a network's shapes and the size of its state.

        Every sequence starts from a state of zeros. `prefix` goes before the names x and d in messages.
        """
        x, lengths = _join_sequences(prefix + "x", x, inputs, dtype, has_memory=state > 0)
        if len(x) == 0:
            raise InputError(f"{prefix}x has no rows. Give at least one sample.")
        zero_states = np.zeros((len(lengths), state))
        if d is None:
            return cls(x, np.empty((len(x), 0)), lengths, zero_states)

        _refuse_class_labels(prefix + "d", d, len(x), math.prod(outputs))
        d, target_lengths = _join_sequences(prefix + "d", d, outputs, dtype, has_memory=state > 0)
        if state > 0 and 1 < len(lengths) == len(d) < len(x) and lengths.all():
            # There is one row of targets for each sequence, which is due at its end.
            at_the_ends = np.full((len(x), d.shape[1]), np.nan, dtype)
            at_the_ends[lengths.cumsum() - 1] = d
            return cls(x, at_the_ends, lengths, zero_states, rows_per_target=len(x) / len(d))
        sequences_must_match = state > 0 and len(target_lengths) > 1
        if len(x) != len(d) or (sequences_must_match and not np.array_equal(lengths, target_lengths)):
            raise InputError(
                f"{prefix}x has {_as_sum(lengths)} rows, but {prefix}d has {_as_sum(target_lengths)}. "
                "Give one row of targets for each row of inputs."
            )
        return cls(x, d, lengths, zero_states)

    @classmethod
    def plain(cls, x: Array, d: Array) -> Self:
        """Return the data for a network without memory, from arrays that are already checked."""
        return cls(x, d, lengths=np.array([len(x)]), states=np.empty((1, 0)))

    @property
    def _has_memory(self) -> bool:
        """Whether the data is for a network with memory, for which the order of the rows matters."""
        return self.states.size > 0

    def check_sizes(self, inputs: int, outputs: int, state: int) -> None:
        """Refuse arrays that do not fit a network of these sizes. Compiled loops would overrun them."""
        rows = len(self.x)
        fits = (
            self.x.shape == (rows, inputs)
            and self.d.shape in ((rows, outputs), (rows, 0))
            and self.states.shape == (len(self.lengths), state)
            and self.sample_weights.shape in ((rows,), (0,))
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
        if self.d.shape[1] == 0:
            raise InputError("An error needs targets, and there are none. Pass the targets d after x.")

    def sequence_at(self) -> Indices:
        """Return, for each row, the number of the sequence that begins there, or −1 if none does.

        The array ends at the row where the last sequence begins, so for one long sequence it is tiny.
        """
        if len(self.lengths) == 1:
            return np.zeros(1, dtype=np.intp)
        first_rows = self.lengths.cumsum() - self.lengths
        non_empty_sequences = np.flatnonzero(self.lengths)
        first_rows = first_rows[non_empty_sequences]
        sequence_by_row = np.full(first_rows.max(initial=0) + 1, -1, dtype=np.intp)
        sequence_by_row[first_rows] = non_empty_sequences
        return sequence_by_row

    def order(self, rng: np.random.Generator | None = None) -> Indices:
        """Return the rows' numbers in order, or shuffled if `rng` is given.

        For a network with memory, whole sequences are shuffled, and the rows within each stay in order.
        """
        if rng is None:
            return np.arange(len(self.x))
        if not self._has_memory:
            return rng.permutation(len(self.x))
        return self.rows_of(rng.permutation(len(self.lengths)))

    def rows_of(self, sequences: Indices) -> Indices:
        """Return the numbers of the rows of these sequences, one sequence after another."""
        lengths = self.lengths[sequences]
        shifts = self.lengths.cumsum()[sequences] - lengths.cumsum()
        return np.arange(lengths.sum()) + np.repeat(shifts, lengths)

    def batches(self, size: int, rng: np.random.Generator | None = None) -> Iterator[Indices]:
        """Yield the rows' numbers as `order` gives them, `size` at a time."""
        size = max(size, 1)
        row_count = len(self.x)
        is_one_sequence = self._has_memory and len(self.lengths) == 1
        if rng is None or is_one_sequence:
            # The rows stay in order, so no array of all their numbers is needed.
            for start in range(0, row_count, size):
                yield np.arange(start, min(start + size, row_count))
        else:
            shuffled_rows = self.order(rng)
            for start in range(0, row_count, size):
                yield shuffled_rows[start : start + size]

    def only(self, where: Any) -> Self:
        """Return the same data, in which only the targets that `where` flags count. The others become NaN."""
        if isinstance(where, np.ndarray) and where.ndim > 1 and len(self.lengths) == len(where) < len(self.x):
            where = list(where)  # It has an entry for each sequence.
        flags = _join_sequences("where", where, None).rows
        has_valid_shape = flags.shape in (self.d.shape, (len(self.d), 1))
        if not (self._has_memory and has_valid_shape and flags.any()):
            raise InputError(
                "where needs a network with memory, and a flag for each target or each row, some of them "
                "true."
            )
        return replace(self, d=np.where(flags != 0, self.d, np.nan))

    def with_weights(self, sample_weight: Any) -> Self:
        """Return the same data with a weight for each row, or for each sequence. Only their ratios matter."""
        weights = _join_sequences("sample_weight", sample_weight, (1,)).rows.ravel()
        if len(weights) != len(self.x) and len(weights) == len(self.lengths) > 1:
            weights = np.repeat(weights, self.lengths)
        if len(weights) != len(self.x):
            raise InputError(
                f"sample_weight has {len(weights)} numbers, but x has {len(self.x)} rows. Give one a row."
            )
        targets_in_each_row = np.count_nonzero(~np.isnan(self.d), axis=1)
        if weights.min() < 0 or not (weights * targets_in_each_row).any():
            raise InputError(
                "sample_weight must hold no negative number, and must not be zero for every target."
            )
        weights = weights / weights.max()  # Otherwise the sum of huge weights could overflow.
        return replace(self, sample_weights=weights / np.average(weights, weights=targets_in_each_row))

    def weighted(self, jacobian: Array, rows: Indices) -> Array:
        """Scale the rows of [J | e] for these samples, so that their squares have the samples' weights."""
        if len(self.sample_weights):
            jacobian *= np.sqrt(self.sample_weights[rows])[:, None]
        return jacobian

    def sample(self, rows: int) -> Self:
        """Return a copy of at most so many rows. They are evenly spaced or, with memory, the first ones."""
        if not self._has_memory:
            step = math.ceil(len(self.x) / rows)
            sampled = self.plain(self.x[::step].copy(), self.d[::step].copy())
            return (
                replace(sampled, sample_weights=self.sample_weights[::step].copy())
                if len(self.sample_weights)
                else sampled
            )
        # At most `rows` sequences are needed. Those that lie past the last row are cut to no rows at all.
        sequence_ends = np.minimum(self.lengths.cumsum()[:rows], rows)
        row_count = sequence_ends[-1]
        return type(self)(
            x=self.x[:row_count].copy(),
            d=self.d[:row_count].copy(),
            lengths=np.diff(sequence_ends, prepend=0),
            states=self.states[:rows].copy(),
            sample_weights=self.sample_weights[:row_count].copy(),
        )

    def split(self, rows: Any) -> list[Any]:
        """Cut an array that has a row for each of these rows into one array for each sequence."""
        sequence_ends = self.lengths.cumsum()
        return np.split(rows, sequence_ends[:-1])

    def count(self) -> int:
        """Return the number of target values that count, which are those that are not NaN."""
        if not self._has_memory:
            return self.d.size
        return self.d.size - int(np.count_nonzero(np.isnan(self.d)))


class _Sequences(NamedTuple):
    """The rows of some sequences, end to end, and the number of rows in each."""

    rows: Array
    lengths: Indices


def is_stack_of_sequences(values: Any, shape: Shape) -> bool:
    """Tell whether this is one array of the shape (sequences, time steps, *the shape of a sample)."""
    return isinstance(values, np.ndarray) and values.ndim == len(shape) + 2 and values.shape[2:] == shape


def _join_sequences(
    name: str, values: Any, shape: Shape | None, dtype: Any = np.float64, has_memory: bool = False
) -> _Sequences:
    """Check one table, or several of equal width, and put their rows end to end."""
    if has_memory and shape is not None and is_stack_of_sequences(values, shape):
        sequences, steps = values.shape[:2]
        table = _check_samples(name, values.reshape(sequences * steps, *shape), shape, dtype)
        return _Sequences(table, np.full(sequences, steps))
    if not is_several(values):
        table = _check_samples(name, values, shape, dtype)
        return _Sequences(table, np.array([len(table)]))
    tables = []
    for k, sequence in enumerate(values):
        tables.append(_check_samples(f"{name}[{k}]", sequence, shape, dtype))
        if shape is None:  # The first sequence sets the width.
            shape = tables[0].shape[1:]
    lengths = np.array([len(table) for table in tables])
    return _Sequences(np.concatenate(tables), lengths)


def _check_samples(name: str, values: Any, shape: Shape | None, dtype: Any) -> Array:
    """Return a table with a flat row for each sample.

    Samples such as images may come flat, or in their shape.
    """
    if shape is None or len(shape) == 1:
        return check_table(name, values, None if shape is None else shape[0], dtype=dtype)
    array = check_array(name, values, dtype=dtype)
    size = math.prod(shape)
    forms = [shape, (size,), shape[1:]] if shape[0] == 1 else [shape, (size,)]
    if array.shape not in forms and array.shape[1:] not in forms:
        listed = ", ".join(map(str, shape))
        hint = (
            " Move its axes into that order with np.moveaxis."
            if sorted(array.shape[1:]) == sorted(shape)
            else ""
        )
        raise InputError(f"{name} has shape {array.shape}, but (samples, {listed}) is needed.{hint}")
    return array.reshape(-1, size)


def _as_sum(lengths: Indices) -> str:
    """Return the lengths as text, such as "10 + 20"."""
    return " + ".join(str(length) for length in lengths)


def _refuse_class_labels(name: str, targets: Any, rows: int, outputs: int) -> None:
    """Refuse a single column of class labels, given to a network that has an output for each class."""
    if outputs < 2 or is_several(targets):
        return
    try:
        labels = np.asarray(targets)
    except ValueError:  # The rows differ in length, which `check_table` will explain.
        return
    if labels.shape not in ((rows,), (rows, 1)):
        return
    has_fractions = labels.dtype.kind == "f" and not np.array_equal(labels, labels.round())
    if has_fractions:
        return
    distinct_labels = set(labels.ravel().astype(str))
    if len(distinct_labels) > 2 * outputs:  # So many values are counts or measurements, and not classes.
        return
    raise InputError(
        f"{name} holds one class label a row, but the network has {outputs} outputs, one for each class. "
        "Give one-hot targets, with a 1 in the column of the class: np.c_[labels] == np.unique(labels). "
        'A rule with loss="cross_entropy" also takes the classes\' numbers, from 0.'
    )
