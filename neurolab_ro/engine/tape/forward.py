"""Writing the statements that compute a graph's values."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.graph import LEAVES, Node, Strides, constant
from neurolab_ro.engine.tape import instructions as codes
from neurolab_ro.engine.tape.encoding import Statement
from neurolab_ro.engine.tape.loops import OUT, A
from neurolab_ro.engine.tape.memory import Allocator, Buffer, Geometry, View
from neurolab_ro.engine.tape.schedule import schedule
from neurolab_ro.engine.tape.script import BEFORE, INSIDE, Script

WITHOUT_MEMORY = (*LEAVES, "view", "remember")
"""These nodes cannot be told where to put their values."""
SAME_VALUE = {"without_gradient": 0, "neuron": 1}
"""Each of these nodes has the value of its operand at this position. Only its gradient differs."""
ADDING_THEMSELVES = ("einsum", "add", "multiply")
"""As a term of a sum, such a node is added straight to it, since the backward pass never needs its value."""


class ForwardWriter:
    """Lays out a graph's values, and writes the stages that compute its `results`.

    All the `inputs` get a place, whether the results need them or not. The tape's memory also has a copy of
    the weights, and the state at each time step and after the last. `Allocator` explains `reuses_memory`.
    """

    def __init__(
        self,
        geometry: Geometry,
        inputs: Iterable[Node],
        results: list[Node],
        weight_count: int,
        state_size: int,
        reuses_memory: bool = False,
    ) -> None:
        self.geometry = geometry
        self.allocator = Allocator(geometry, reuses_memory)
        self.script = Script(self.allocator)
        self.weights = self.allocator.buffer(weight_count, varies=False, is_temporary=False)
        self.states = self.allocator.states(state_size)
        self.stages = schedule(results)
        self.nodes = [node for stage in self.stages for node in stage.nodes]
        self.sums = _terms_of_sums(self.nodes, results)
        self._buffers = places_in_states(self.nodes, self.states, for_values=True)
        self._done: set[Node] = set()
        for node in self.nodes:
            if not node.varies and node.operation != "input":
                self.compute(node)
        self.fixed_stages = self.script.end_stage()
        """So many stages compute what is the same for all samples.

        They need run only when the weights change.
        """
        self.entrances = {node: self._add_input(node) for node in inputs}
        """For each input, where to put its numbers, one sample after another."""

        for stage in self.stages:
            for node in stage.nodes:
                self.compute(node, INSIDE if stage.is_circle else BEFORE)
            self.script.end_stage(direction=1)

    def _add_input(self, node: Node) -> int:
        buffer = self.allocator.buffer(node.size, node.varies, is_temporary=False)
        self._buffers[node] = buffer
        if buffer.lanes == 1 or node.size == 1:
            return buffer.offset
        buffer.by_rows = self.allocator.take(self.allocator.numbers_in(buffer))
        self.write(BEFORE, codes.COPY, True, self.value(node), self.value(node), by_rows=A)
        return buffer.by_rows

    def add_output(self, view: View) -> int:
        """Return where the tape will leave an array's numbers, one sample after another."""
        rows = self.allocator.buffer(math.prod(view.shape), varies=True, is_temporary=False)
        rows.by_rows = rows.offset
        self.write(BEFORE, codes.COPY, True, rows.view(view.shape), view, by_rows=OUT)
        return rows.offset

    def buffer(self, node: Node) -> Buffer:
        """Return the memory of a node's value. A view has that of the node which it is a view of."""
        if node not in self._buffers:
            self._buffers[node] = self._new_buffer(node)
        return self._buffers[node]

    def _new_buffer(self, node: Node) -> Buffer:
        if node.operation == "parameter":
            return self.weights.part(node.detail, node.size)
        if node.operation == "constant":
            return self.allocator.constant(node.detail).buffer
        if node.operation == "view":
            return self.buffer(node.operands[0])
        if node.operation in SAME_VALUE:
            return self.buffer(node.operands[SAME_VALUE[node.operation]])
        if self._adds_itself(node):
            return self.buffer(self.sums[node])
        return self.allocator.buffer(node.size, node.varies, is_temporary=node.varies)

    def _adds_itself(self, node: Node) -> bool:
        return node in self.sums and node.operation in ADDING_THEMSELVES

    def value(self, node: Node) -> View:
        """Return the view of a node's value."""
        return view_of(node, self.buffer(node))

    def write(
        self, part: int, operation: int, varies: bool, out: View, *operands: View, **details: int
    ) -> None:
        """Write out = operation(a, b), which overwrites `out`. The operands are broadcast to its shape."""
        a, b, *_ = (*operands, self.allocator.zero, self.allocator.zero)
        statement = Statement(operation, varies, out, a.broadcast_to(out.shape), b.broadcast_to(out.shape))
        self.script.add(statement._replace(**details), part)  # type: ignore[arg-type]

    def add_to(
        self, part: int, operation: int, varies: bool, out: View, *operands: View, **details: int
    ) -> None:
        """Write out += operation(a, b), where `out` counts as zero if nothing has been written to it yet."""
        run = None if operation == codes.SCATTER else out.run()
        is_first = run is not None and any(
            gap.start <= run.start and run.stop <= gap.stop for gap in out.buffer.gaps()
        )
        if run is not None and is_first:
            out.buffer.written.append(run)
        else:
            self.clear_gaps(part, out.buffer)
        self.write(part, operation, varies, out, *operands, accumulates=not is_first, **details)

    def clear_gaps(self, part: int, buffer: Buffer) -> None:
        """Write zeros wherever nothing has been written to a buffer yet."""
        for gap in buffer.gaps():
            self.write(part, codes.COPY, buffer.varies, View(buffer, (len(gap),), Strides(gap.start, (1,))))
        buffer.written = [range(buffer.size)]

    def compute(self, node: Node, part: int = BEFORE) -> View:
        """Write the statements for a node, and for any operand that has none yet. Return its value."""
        if node not in self._done:
            self._done.add(node)
            part = part if node.varies else BEFORE
            operands = [self.compute(operand, part) for operand in node.operands]
            if node.operation not in (*LEAVES, "view", *SAME_VALUE):
                self._write_statements(part, node, self.value(node), operands)
        return self.value(node)

    def _write_statements(self, part: int, node: Node, out: View, operands: list[View]) -> None:
        match node.operation:
            case "remember" | "concatenate":
                for piece, operand in zip(pieces(node, out), operands, strict=True):
                    if not piece.is_same_as(operand):
                        self.write(part, codes.COPY, node.varies, piece, operand)
            case "add":
                missing = [self.value(term) for term in node.operands if not self._adds_itself(term)]
                if missing:
                    self.add_to(
                        part, codes.ADD if len(missing) == 2 else codes.COPY, node.varies, out, *missing
                    )
            case "einsum" | "max":
                self._write_reduction(part, node, out, operands)
            case "where":
                self._write_choice(part, node, out)
            case "lookup":
                table, index = operands
                first_row, index, details = lookup_views(table, index, node)
                self.write(part, codes.LOOKUP, node.varies, out, index, first_row, **details)
            case _:
                self.add_to(part, getattr(codes, node.operation.upper()), node.varies, out, *operands)

    def _write_reduction(self, part: int, node: Node, out: View, operands: list[View]) -> None:
        lengths = operations.axis_lengths(node.detail, node.operands)
        spread = out.along(node.detail.result, lengths)
        pairs = zip(operands, node.detail.operands, strict=True)
        factors = [view.along(letters, lengths) for view, letters in pairs]
        if node.operation == "max":
            self.write(part, codes.COPY, node.varies, out, self.allocator.number(-math.inf))
            self.write(part, codes.MAXIMUM, node.varies, spread, spread, factors[0])
        else:
            self.add_to(
                part, codes.PRODUCT if len(factors) == 2 else codes.COPY, node.varies, spread, *factors
            )

    def _write_choice(self, part: int, node: Node, out: View) -> None:
        """Write where(c, a, b) as c·a + (1 − c)·b, in which a product with a factor 0 is 0 even for NaN."""
        condition, chosen, otherwise = node.operands
        if otherwise.is_number(0) or not chosen.is_number(0):
            self.add_to(part, codes.CHAIN, node.varies, out, self.value(condition), self.value(chosen))
        if not otherwise.is_number(0):
            opposite = self.compute(operations.elementwise("equal", condition, constant(0)), part)
            self.add_to(part, codes.CHAIN, node.varies, out, opposite, self.value(otherwise))


def _terms_of_sums(nodes: list[Node], results: list[Node]) -> dict[Node, Node]:
    """Return, for each node that is used only as a term of one sum, that sum. The two can share memory."""
    uses = Counter([*results, *(operand for node in nodes for operand in node.operands)])
    sums = {}
    for node in nodes:
        for term in node.operands if node.operation == "add" else ():
            is_alike = term.shape == node.shape and term.varies == node.varies
            if is_alike and uses[term] == 1 and term.operation not in WITHOUT_MEMORY:
                sums[term] = node
    return sums


def places_in_states(nodes: list[Node], states: Buffer, for_values: bool) -> dict[Node, Buffer]:
    """Return the buffers of the nodes whose values, or whose gradients, lie among those of the states.

    What is remembered at one time step is the state of the next, so it can be computed right in that place.
    """
    next_states = replace(states, offset=states.offset + states.step_stride)
    buffers = {}

    def place(node: Node, buffer: Buffer) -> None:
        while for_values and node.operation in SAME_VALUE:
            node = node.operands[SAME_VALUE[node.operation]]
        if node.varies and node.operation not in WITHOUT_MEMORY and node not in buffers:
            buffers[node] = buffer
            if node.operation == "concatenate" and node.detail == 0:
                start = 0
                for operand in node.operands:
                    place(operand, buffer.part(start, operand.size))
                    start += operand.size

    for node in nodes:
        if node.operation == "state":
            buffers[node] = states.part(node.detail, node.size)
        elif node.operation == "remember":
            buffers[node] = next_states.part(node.detail, node.size)
            place(node.operands[0], buffers[node])
    return buffers


def view_of(node: Node, buffer: Buffer) -> View:
    """Return a node's numbers within the buffer that holds its value or its gradient."""
    return View(buffer, node.shape, node.detail) if node.operation == "view" else buffer.view(node.shape)


def pieces(node: Node, whole: View) -> list[View]:
    """Return the part of a node's value, or of its gradient, that is a copy of each operand."""
    if node.operation != "concatenate":
        return [whole]
    views = []
    start = 0
    for operand in node.operands:
        views.append(whole.part(node.detail, start, operand.shape))
        start += operand.shape[node.detail]
    return views


class LookupViews(NamedTuple):
    """A table's first row and an index, both in the shape of the result, and the instruction's fields."""

    first_row: View
    spread_index: View
    details: dict[str, int]


def lookup_views(table: View, index: View, node: Node) -> LookupViews:
    """Return what a statement needs in order to look up rows of a table, or to add to them."""
    row_axes = len(table.shape) - 1
    first_row = Strides(table.strides.offset, (0,) * len(index.shape) + table.strides.steps[1:])
    spread_index = Strides(index.strides.offset, index.strides.steps + (0,) * row_axes)
    details = {"limit": table.shape[0], "jump": table.strides.steps[0] * table.buffer.lanes}
    return LookupViews(
        View(table.buffer, node.shape, first_row), View(index.buffer, node.shape, spread_index), details
    )
