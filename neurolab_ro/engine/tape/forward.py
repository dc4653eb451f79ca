"""Writing the statements that compute a graph's values."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.graph import LEAVES, Node, Strides, constant
from neurolab_ro.engine.tape import instructions as codes
from neurolab_ro.engine.tape.encoding import BEFORE, INSIDE, Encoder, Statement
from neurolab_ro.engine.tape.loops import OUT, A
from neurolab_ro.engine.tape.memory import Allocator, Buffer, Geometry, View
from neurolab_ro.engine.tape.schedule import schedule

WITHOUT_MEMORY = (*LEAVES, "view", "remember")
"""These nodes cannot be told where to put their values."""
SAME_VALUE = {"without_gradient": 0, "neuron": 1}
"""Each of these nodes has the value of its operand at this position. Only its gradient differs."""


class ForwardWriter:
    """Lays out a graph's values, and encodes the stages that compute its `results`.

    All the `inputs` get a place, whether the results need them or not. The tape's memory also has a copy of
    the weights, and the state at each time step and after the last.
    """

    def __init__(
        self,
        geometry: Geometry,
        inputs: Iterable[Node],
        results: list[Node],
        weight_count: int,
        state_size: int,
    ) -> None:
        self.allocator = Allocator(geometry)
        self.encoder = Encoder(self.allocator)
        self.geometry = geometry
        self.weight_count = weight_count
        self.state_size = state_size
        self.weights = self.allocator.take(weight_count)
        self.states = self.allocator.take((geometry.steps + 1) * state_size * geometry.lanes)
        self.stages = schedule(results)
        self.nodes = [node for stage in self.stages for node in stage.nodes]
        self.uses = Counter([*results, *(operand for node in self.nodes for operand in node.operands)])
        self.sums = self._terms_of_sums()
        self.buffers: dict[Node, Buffer] = {}
        self._done: set[Node] = set()
        self.entrances = {node: self._add_input(node) for node in inputs}
        """For each input, where to put its numbers, one sample after another."""

        for node in self.nodes:
            if node.operation == "remember":
                self._compute_in_place(node)
        for stage in self.stages:
            for node in stage.nodes:
                self.compute(node, INSIDE if stage.is_circle else BEFORE)
            self.encoder.end_stage(direction=1)

    def _terms_of_sums(self) -> dict[Node, Node]:
        """Return, for each node that is used only as a term of one sum, that sum. They can share memory."""
        sums = {}
        for node in self.nodes:
            for term in node.operands if node.operation == "add" else ():
                is_alike = term.shape == node.shape and term.varies == node.varies
                if is_alike and self.uses[term] == 1 and term.operation not in WITHOUT_MEMORY:
                    sums[term] = node
        return sums

    def _adds_itself(self, node: Node) -> bool:
        """Tell whether a term's own statement adds it to its sum, as a product's can."""
        return node in self.sums and node.operation in ("einsum", "add")

    def state_buffer(self, states: int, node: Node) -> Buffer:
        """Return the slots of a "state", or those that "remember" fills a step later, among these states."""
        lanes = self.geometry.lanes
        step_stride = self.state_size * lanes
        later = step_stride if node.operation == "remember" else 0
        return Buffer(states + later + node.detail * lanes, node.size, step_stride, lanes)

    def _compute_in_place(self, remembering: Node) -> None:
        """Let a remembered value be computed right in the state, if it has no other place yet."""
        node = remembering.operands[0]
        while node.operation in SAME_VALUE:
            node = node.operands[SAME_VALUE[node.operation]]
        if node.varies and node.operation not in WITHOUT_MEMORY and node not in self.buffers:
            self.buffers[node] = self.buffer(remembering)

    def _add_input(self, node: Node) -> int:
        buffer = self.buffer(node)
        if buffer.lanes == 1 or node.size == 1:
            return buffer.offset
        buffer.by_rows = self.allocator.buffer(node.size, varies=True).offset
        view = buffer.view(node.shape)
        self.encoder.add(
            Statement(codes.COPY, True, view, view, self.allocator.number(0).broadcast_to(node.shape)),
            BEFORE,
            A,
        )
        return buffer.by_rows

    def add_output(self, view: View) -> int:
        """Return where the tape will leave an array's numbers, one sample after another."""
        rows = self.allocator.buffer(int(np.prod(view.shape)), varies=True)
        rows.by_rows = rows.offset
        unused = self.allocator.number(0).broadcast_to(view.shape)
        self.encoder.add(Statement(codes.COPY, True, rows.view(view.shape), view, unused), BEFORE, OUT)
        return rows.offset

    def buffer(self, node: Node) -> Buffer:
        """Return the memory of a node's value. A view has that of the node which it is a view of."""
        if node not in self.buffers:
            self.buffers[node] = self._new_buffer(node)
        return self.buffers[node]

    def _new_buffer(self, node: Node) -> Buffer:
        if node.operation == "parameter":
            return Buffer(self.weights + node.detail, node.size, step_stride=0, lanes=1)
        if node.operation == "constant":
            return self.allocator.constant(node.detail).buffer
        if node.operation in ("state", "remember"):
            return self.state_buffer(self.states, node)
        if node.operation == "view":
            return self.buffer(node.operands[0])
        if node.operation in SAME_VALUE:
            return self.buffer(node.operands[SAME_VALUE[node.operation]])
        if self._adds_itself(node):
            return self.buffer(self.sums[node])
        return self.allocator.buffer(node.size, node.varies)

    def value(self, node: Node) -> View:
        """Return the view of a node's value."""
        return view_of(node, self.buffer(node))

    def write(
        self,
        part: int,
        operation: int,
        varies: bool,
        out: View,
        a: View,
        b: View | None = None,
        **details: int,
    ) -> None:
        """Encode out = operation(a, b), which overwrites `out`. The operands are broadcast to its shape."""
        b = self.allocator.number(0) if b is None else b
        statement = Statement(operation, varies, out, a.broadcast_to(out.shape), b.broadcast_to(out.shape))
        self.encoder.add(statement._replace(**details), part)  # type: ignore[arg-type]

    def add_to(
        self,
        part: int,
        operation: int,
        varies: bool,
        out: View,
        a: View,
        b: View | None = None,
        **details: int,
    ) -> None:
        """Encode out += operation(a, b), where `out` counts as zero if nothing has been written to it yet."""
        buffer = out.buffer
        is_first = not buffer.is_written
        overwrites = (
            is_first and out.covers_its_buffer() and operation != codes.SCATTER and 0 not in out.shape
        )
        if is_first and not overwrites:
            is_for_each_sample = buffer.step_stride != 0
            self.write(
                BEFORE, codes.COPY, is_for_each_sample, buffer.view((buffer.size,)), self.allocator.number(0)
            )
        buffer.is_written = True
        self.write(part, operation, varies, out, a, b, accumulates=not overwrites, **details)

    def compute(self, node: Node, part: int = BEFORE) -> View:
        """Encode the statements for a node, and for any operand that has none yet. Return its value."""
        if node not in self._done:
            self._done.add(node)
            operands = [self.compute(operand, part) for operand in node.operands]
            if node.operation not in (*LEAVES, "view", *SAME_VALUE):
                self._write_statements(part, node, self.value(node), operands)
        return self.value(node)

    def _write_statements(self, part: int, node: Node, out: View, operands: list[View]) -> None:
        match node.operation:
            case "remember":
                if operands[0].buffer is not out.buffer:
                    self.write(part, codes.COPY, True, out, operands[0])
            case "add":
                self._write_sum(part, node, out)
            case "einsum" | "max":
                self._write_reduction(part, node, out, operands)
            case "where":
                self._write_choice(part, node, out)
            case "concatenate":
                for piece, operand in zip(pieces(node, out), operands, strict=True):
                    self.write(part, codes.COPY, node.varies, piece, operand)
            case "lookup":
                table, index = operands
                first_row, index, limit, jump = lookup_views(table, index, node)
                self.write(part, codes.LOOKUP, node.varies, out, index, first_row, limit=limit, jump=jump)
            case "noise":
                self.write(part, codes.NOISE, True, out, self.allocator.number(0))
            case _:
                self.write(part, getattr(codes, node.operation.upper()), node.varies, out, *operands)

    def _write_sum(self, part: int, node: Node, out: View) -> None:
        missing = [self.value(term) for term in node.operands if not self._adds_itself(term)]
        if missing:
            self.add_to(part, codes.ADD if len(missing) == 2 else codes.COPY, node.varies, out, *missing)

    def _write_reduction(self, part: int, node: Node, out: View, operands: list[View]) -> None:
        lengths = operations.axis_lengths(node.detail, node.operands)
        spread = out.along(node.detail.result, lengths)
        factors = [
            view.along(letters, lengths) for view, letters in zip(operands, node.detail.operands, strict=True)
        ]
        if node.operation == "max":
            self.write(part, codes.COPY, node.varies, out, self.allocator.number(-np.inf))
            self.write(part, codes.MAXIMUM, node.varies, spread, spread, factors[0])
        else:
            self.add_to(
                part, codes.PRODUCT if len(factors) == 2 else codes.COPY, node.varies, spread, *factors
            )

    def _write_choice(self, part: int, node: Node, out: View) -> None:
        """Write where(c, a, b) as c·a + (1 − c)·b, in which a product with c = 0 is 0 even for NaN."""
        condition, chosen, otherwise = node.operands
        if otherwise.is_number(0) or not chosen.is_number(0):
            self.add_to(part, codes.CHAIN, node.varies, out, self.value(condition), self.value(chosen))
        if not otherwise.is_number(0):
            opposite = self.compute(
                operations.elementwise("equal", condition, constant(0)), part if condition.varies else BEFORE
            )
            self.add_to(part, codes.CHAIN, node.varies, out, opposite, self.value(otherwise))


def view_of(node: Node, buffer: Buffer) -> View:
    """Return a node's numbers within the buffer that holds its value or its gradient."""
    return View(buffer, node.shape, node.detail) if node.operation == "view" else buffer.view(node.shape)


def pieces(concatenation: Node, whole: View) -> list[View]:
    """Return the part of a concatenation's value, or of its gradient, that belongs to each operand."""
    axis = concatenation.detail
    views = []
    start = 0
    for operand in concatenation.operands:
        views.append(whole.part(axis, start, operand.shape))
        start += operand.shape[axis]
    return views


def lookup_views(table: View, index: View, node: Node) -> tuple[View, View, int, int]:
    """Return the first row and the index in a lookup's shape, the number of rows, and the distance between them."""
    row_axes = len(table.shape) - 1
    first_row = Strides(table.strides.offset, (0,) * len(index.shape) + table.strides.steps[1:])
    spread_index = Strides(index.strides.offset, index.strides.steps + (0,) * row_axes)
    jump = table.strides.steps[0] * table.buffer.lanes
    return (
        View(table.buffer, node.shape, first_row),
        View(index.buffer, node.shape, spread_index),
        table.shape[0],
        jump,
    )
