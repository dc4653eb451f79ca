"""The order in which a graph's nodes run, and which of them must wait for the time step before.

In h(t) = tanh(W·x(t) + U·h(t − 1)), only U·h, the sum and tanh lie on the circle that goes through the state.
W·x does not, and nor does any layer after this one. Those are computed for all time steps at once, as large
matrix products, which is much faster than a step at a time.
"""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from neurolab_ro.engine.equations.graph import Node, in_order


class Stage(NamedTuple):
    """Some nodes in the order in which they run. If they form a circle, they run one time step at a time."""

    nodes: list[Node]
    is_circle: bool


def remember(state: Node, value: Node) -> Node:
    """Return the node which says that this value is what the state holds at the next time step."""
    return Node("remember", (value,), value.shape, True, state.detail)


def sources(nodes: list[Node]) -> dict[Node, tuple[Node, ...]]:
    """Return the nodes on which each one depends. A state depends on the node that remembers its value."""
    remembering = {node.detail: node for node in nodes if node.operation == "remember"}
    return {
        node: (remembering[node.detail],) if node.operation == "state" else node.operands for node in nodes
    }


def schedule(results: Iterable[Node]) -> list[Stage]:
    """Return the stages that compute the results."""
    nodes = in_order(results)
    if not any(node.operation == "state" for node in nodes):
        return [Stage(nodes, is_circle=False)]
    bits = {node: 1 << k for k, node in enumerate(nodes)}
    ancestors = _ancestors(nodes, bits)
    # The nodes of one circle all have the same ancestors, and a later node has more of them.
    lineage = {node: ancestors[node] | bits[node] for node in nodes}
    ordered = sorted(nodes, key=lambda node: (lineage[node].bit_count(), lineage[node]))
    stages = []
    for circle, members in groupby(
        ordered, key=lambda node: lineage[node] if ancestors[node] & bits[node] else 0
    ):
        stages.append(Stage(list(members), is_circle=circle != 0))
    return stages


def _ancestors(nodes: list[Node], bits: dict[Node, int]) -> dict[Node, int]:
    """Return all the nodes on which each one depends at any time, as a whole number with a bit for each."""
    direct = sources(nodes)
    ancestors = dict.fromkeys(nodes, 0)
    while True:
        before = dict(ancestors)
        for node in nodes:
            for source in direct[node]:
                ancestors[node] |= ancestors[source] | bits[source]
        if ancestors == before:
            return ancestors
