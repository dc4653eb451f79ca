"""Writing the statements of the backward pass: the chain rule, for each node from the last to the first.

Every node has a gradient ∂E/∂node of its own shape. A node adds its share to the gradient of each operand.
The gradient of a view is the same view of its array's gradient, so slices and transpositions need no
statement. Nor does broadcasting: adding to a broadcast view sums over the repeats.
"""

from collections.abc import Iterable, Mapping

from neurolab_ro.engine.equations import operations
from neurolab_ro.engine.equations.derivatives import differentiable_operands, partial_derivative
from neurolab_ro.engine.equations.graph import Node, Subscripts, constant
from neurolab_ro.engine.tape import instructions as codes
from neurolab_ro.engine.tape.forward import ForwardWriter, lookup_views, pieces, places_in_states, view_of
from neurolab_ro.engine.tape.memory import Buffer, View
from neurolab_ro.engine.tape.schedule import Stage, sources
from neurolab_ro.engine.tape.script import AFTER, BEFORE, INSIDE
from neurolab_ro.utils.errors import PartError


class BackwardWriter:
    """Writes the stages that find the gradient for the weights, and for the `wanted` inputs.

    `seeds` gives, for some of the graph's results, the node that holds their gradient. The weights' gradient
    is added to what the memory holds, unless each sample has a gradient of its own. The states' gradients
    must be cleared before each pass, except for what comes back from later time steps.
    """

    def __init__(
        self,
        forward: ForwardWriter,
        seeds: Mapping[Node, Node],
        wanted: Iterable[Node] = (),
        per_sample: bool = False,
    ) -> None:
        self.forward = forward
        allocator = forward.allocator
        # With a gradient for each sample, one more row is left for the errors of a Jacobian.
        self.weights = allocator.buffer(forward.weights.size + per_sample, per_sample, is_temporary=False)
        self.weights.written = [] if per_sample else [range(self.weights.size)]
        self.states = allocator.states(forward.states.size)
        self.states.written = [range(self.states.size)]
        self._buffers = places_in_states(forward.nodes, self.states, for_values=False)
        self._needed = _on_the_way(forward.nodes, set(wanted))

        for result, seed in seeds.items():
            if result in self._needed:
                forward.add_to(BEFORE, codes.COPY, True, self.gradient(result), forward.compute(seed))
        forward.script.end_stage()
        for stage in reversed(forward.stages):
            self._write_stage(stage)

    def gradient(self, node: Node) -> View:
        """Return the view of a node's gradient."""
        return view_of(node, self._buffer(node))

    def _buffer(self, node: Node) -> Buffer:
        if node not in self._buffers:
            self._buffers[node] = self._new_buffer(node)
        return self._buffers[node]

    def _new_buffer(self, node: Node) -> Buffer:
        if node.operation == "parameter":
            return self.weights.part(node.detail, node.size)
        if node.operation == "view":
            return self._buffer(node.operands[0])
        if node in self.forward.sums:  # A term has the same gradient as its sum.
            return self._buffer(self.forward.sums[node])
        return self.forward.allocator.buffer(node.size, node.varies)

    def _write_stage(self, stage: Stage) -> None:
        """Only what goes round the circle waits for the next time step. The rest follows for all steps."""
        circle = set(stage.nodes) if stage.is_circle else set()
        for node in reversed(stage.nodes):
            if node not in self._needed or node.operation == "view" or not self._buffer(node).written:
                continue
            self.forward.clear_gaps(INSIDE if circle else BEFORE, self._buffer(node))
            for position in differentiable_operands(node):
                operand = node.operands[position]
                if operand in self._needed and self._buffer(operand) is not self._buffer(node):
                    part_of_circle = INSIDE if operand in circle else AFTER
                    self._hand_on(part_of_circle if circle else BEFORE, node, position)
        self.forward.script.end_stage(direction=-1)

    def _hand_on(self, part: int, node: Node, position: int) -> None:
        """Add a node's share to the gradient of its operand at this position."""
        forward = self.forward
        gradient = self.gradient(node)
        target = self.gradient(node.operands[position])
        match node.operation:
            case "remember" | "concatenate":
                piece = pieces(node, gradient)[position]
                if not piece.is_same_as(target):
                    forward.add_to(part, codes.COPY, node.varies, target, piece)
            case "einsum":
                self._hand_on_product(part, node, position)
            case "max":
                self._hand_on_maximum(part, node)
            case "lookup":
                first_row, index, details = lookup_views(target, forward.value(node.operands[1]), node)
                forward.add_to(part, codes.SCATTER, node.varies, first_row, index, gradient, **details)
            case _:
                operation, factors = _times_slope(_slope(node, position))
                values = [forward.compute(factor) for factor in factors]
                forward.add_to(
                    part, operation, node.varies, target.broadcast_to(node.shape), gradient, *values
                )

    def _hand_on_product(self, part: int, node: Node, position: int) -> None:
        """For c = Σ a·b, the gradient of a is Σ (∂E/∂c)·b: the same loops, with two arrays changing roles."""
        subscripts = node.detail
        lengths = operations.axis_lengths(subscripts, node.operands)
        target = self.gradient(node.operands[position]).along(subscripts.operands[position], lengths)
        gradient = self.gradient(node).along(subscripts.result, lengths)
        if len(node.operands) == 1:
            self.forward.add_to(part, codes.COPY, node.varies, target, gradient)
        else:
            other = self.forward.value(node.operands[1 - position]).along(
                subscripts.operands[1 - position], lengths
            )
            self.forward.add_to(part, codes.PRODUCT, node.varies, target, gradient, other)

    def _hand_on_maximum(self, part: int, node: Node) -> None:
        """The gradient goes to the largest number. Several that tie share it equally."""
        forward = self.forward
        subscripts: Subscripts = node.detail
        [operand] = node.operands
        lengths = operations.axis_lengths(subscripts, node.operands)
        kept_shape = tuple(length if letter in subscripts.result else 1 for letter, length in lengths.items())
        is_largest = operations.elementwise("equal", operand, operations.reshape(node, kept_shape))
        share = operations.elementwise("divide", constant(1), operations.einsum(subscripts, is_largest))
        shared = forward.allocator.buffer(node.size, node.varies).view(node.shape)
        forward.write(part, codes.CHAIN, node.varies, shared, self.gradient(node), forward.compute(share))
        spread = shared.along(subscripts.result, lengths)
        forward.add_to(
            part, codes.CHAIN, node.varies, self.gradient(operand), forward.value(is_largest), spread
        )


def _slope(node: Node, position: int) -> Node:
    """Return the derivative of an elementwise node, or explain why a neuron has none."""
    if node.operation != "neuron":
        return partial_derivative(node, position)
    slope: Node | None = node.detail.node
    if slope is None:
        raise PartError(node.detail.refusal)
    return slope


def _times_slope(slope: Node) -> tuple[int, list[Node]]:
    """Return the operation that multiplies a gradient by this slope, and what else that needs.

    The slopes of the commonest neurons have operations of their own, so that they need not be stored.
    """
    if slope.is_number(1):
        return codes.COPY, []
    match slope:
        case Node("less", (zero, v)) if zero.is_number(0):
            return codes.RELU_CHAIN, [v]
        case Node("subtract", (one, Node("multiply", (y, also_y)))) if one.is_number(1) and y is also_y:
            return codes.TANH_CHAIN, [y]
        case Node("multiply", (y, Node("subtract", (one, also_y)))) if one.is_number(1) and y is also_y:
            return codes.EXPIT_CHAIN, [y]
    return codes.CHAIN, [slope]


def _on_the_way(nodes: list[Node], wanted: set[Node]) -> set[Node]:
    """Return the nodes through which a gradient can reach a weight, or a wanted input."""
    direct = sources(nodes)
    needed = wanted | {node for node in nodes if node.operation == "parameter"}
    while True:
        count = len(needed)
        for node in nodes:
            positions = [0] if node.operation == "state" else differentiable_operands(node)
            if any(direct[node][position] in needed for position in positions):
                needed.add(node)
        if len(needed) == count:
            return needed
