"""The table that `trace_layer` returns, and how the nodes of a graph become its rows."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, count, zip_longest
from typing import NamedTuple

import numpy as np

from neurolab_ro.engine.equations.graph import Node
from neurolab_ro.tracing.formulas import Formula, formula_of, number_text, shown_operands
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array

MAX_LISTED_ROWS = 8
MAX_LISTED_COLUMNS = 4
MAX_LISTED_NUMBERS = 16
"""An array is written out within these limits, which the weights of an LSTM with two cells just meet."""

MAX_STEPS_IN_FULL = 30
"""A graph with more steps than this is abridged by default. An LSTM has 25 with its loss."""
MAX_INLINED_LENGTH = 40
"""In an abridged graph, a formula with more characters than this keeps a row of its own."""


class Step(NamedTuple):
    """One array of a computation, with its value and its gradient for one sample."""

    name: str
    kind: str
    """This is "input", "state", "parameter", "constant", "target", "computed" or "result"."""
    formula: str
    """How the array comes from the `operands`, which are the names of earlier steps. It may be empty."""
    operands: tuple[str, ...]
    value: Array
    gradient: Array | None
    """This is ∂E/∂(the array), or None if no gradient reaches it."""

    @property
    def equation(self) -> str:
        return f"{self.name} = {self.formula}" if self.formula else self.name


@dataclass(repr=False, eq=False)
class LayerTrace:
    """The steps of a layer's equations, in order. `table["v"].value` and `table["v"].gradient` are arrays."""

    title: str
    steps: list[Step]

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, name: str) -> Step:
        for step in self.steps:
            if step.name == name:
                return step
        raise InputError(f"There is no {name!r}. The names are {', '.join(step.name for step in self)}.")

    def __repr__(self) -> str:
        rows = [("array", "kind", "shape", "value", "∂E/∂array")]
        for step in self.steps:
            labels = ([step.equation], [step.kind], [str(step.value.shape)])
            rows.extend(zip_longest(*labels, as_lines(step.value), as_lines(step.gradient), fillvalue=""))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)) for row in rows]
        lines.insert(1, "─" * len(lines[0]))
        return "\n".join(line.rstrip() for line in [self.title, *lines])


def as_matrix(array: Array) -> Array:
    """Return an array with its last axis as the columns, and all the others as the rows."""
    return array.reshape(-1, array.shape[-1] if array.ndim else 1)


def is_small(array: Array) -> bool:
    """Tell whether an array is small enough to be written out."""
    rows, columns = as_matrix(array).shape
    return rows <= MAX_LISTED_ROWS and columns <= MAX_LISTED_COLUMNS and array.size <= MAX_LISTED_NUMBERS


def as_lines(array: Array | None) -> list[str]:
    """Return a small array as lines of aligned numbers, and a large one as its range."""
    if array is None:
        return []
    if not is_small(array) and array.min() == array.max():
        return [f"all {number_text(array.min())}"]
    if not is_small(array):
        return [f"{number_text(array.min(), 2)} to {number_text(array.max(), 2)}"]
    cells = [[number_text(number) for number in row] for row in as_matrix(array)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.rjust, row, widths)) for row in cells]


class Label(NamedTuple):
    """What is known of a node beforehand. One that has a `formula` is a single step from its `operands`."""

    name: str
    kind: str
    formula: str = ""
    operands: tuple[Node, ...] = ()


@dataclass
class Outline:
    """The nodes of a graph that are to be shown. `labels` has those that are given, and the results."""

    labels: dict[Node, Label] = field(default_factory=dict)
    variables: dict[Node, str] = field(default_factory=dict)
    """The names that the equations give to their own variables."""

    def names(self) -> set[str]:
        return {label.name for label in self.labels.values()}

    def operands(self, node: Node) -> tuple[Node, ...]:
        """Return the nodes from which this one is shown to come."""
        label = self.labels.get(node)
        if label is not None and (label.kind != "result" or label.formula):
            return label.operands
        return shown_operands(node)

    def shown(self, ordered: list[Node]) -> list[Node]:
        """Return those of a graph's nodes that lead to a result, in the same order."""
        needed = {node for node, label in self.labels.items() if label.kind == "result"}
        for node in reversed(ordered):
            if node in needed:
                needed.update(self.operands(node))
        return [node for node in ordered if node in needed]

    def describe(self, nodes: list[Node], abridged: bool | None) -> dict[Node, Label]:
        """Return a label for each node that gets a row. A node with no name is called t1, t2 and so on."""
        is_abridged = len(nodes) > MAX_STEPS_IN_FULL if abridged is None else abridged
        uses = Counter(operand for node in nodes for operand in set(self.operands(node)))
        taken = self.names()
        written: dict[Node, Formula] = {}
        rows_used: dict[Node, tuple[Node, ...]] = {}
        rows = {}
        for node in nodes:
            formula = self._formula(node, written)
            operands = tuple(dict.fromkeys(row for item in self.operands(node) for row in rows_used[item]))
            has_name = node in self.labels or node in self.variables
            is_brief = 0 < len(formula.text) <= MAX_INLINED_LENGTH
            changes_nothing = [formula] == [written[operand] for operand in self.operands(node)]
            if not has_name and (changes_nothing or (is_abridged and is_brief and uses[node] == 1)):
                written[node] = formula
                rows_used[node] = operands
                continue
            label = self.labels.get(node) or self._new_label(node, taken)
            taken.add(label.name)
            rows[node] = label._replace(formula=formula.text, operands=operands)
            written[node] = formula if _is_plain_number(node) else Formula(label.name)
            rows_used[node] = (node,)
        return rows

    def _formula(self, node: Node, written: Mapping[Node, Formula]) -> Formula:
        if node in self.labels and self.labels[node].formula:
            return Formula(self.labels[node].formula)
        if _is_plain_number(node):
            return Formula(number_text(float(node.detail)))
        return formula_of(node, written) if self.operands(node) else Formula("")

    def _new_label(self, node: Node, taken: set[str]) -> Label:
        """Name a node after its variable, or else by its number among the constants or the other steps."""
        is_constant = node.operation == "constant"
        kind = "constant" if is_constant else "computed"
        variable = self.variables.get(node)
        if variable is not None:
            return Label(unused_name(variable, taken), kind)
        names = (f"{'k' if is_constant else 't'}{number}" for number in count(1))
        return Label(next(name for name in names if name not in taken), kind)


def unused_name(name: str, taken: set[str]) -> str:
    """Return the name or, if that is taken, the name with a number."""
    numbered = (f"{name}_{number}" for number in count(2))
    return next(choice for choice in chain([name], numbered) if choice not in taken)


def _is_plain_number(node: Node) -> bool:
    return node.operation == "constant" and np.ndim(node.detail) == 0
