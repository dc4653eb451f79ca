"""Layers without weights that make one answer out of many: a vote, a contest, and a gated mixture."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.layers.radial import bump
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer


@dataclass(frozen=True)
class Vote(Layer):
    """+1 if enough inputs are positive, and otherwise −1: a "majority", all ("and"), or any ("or").

    With several `groups`, the inputs are cut into that many committees, each with an output.

    >>> from neurolab_ro import Network
    >>> Network(3, [Vote()])([[1, -1, 1], [1, -1, -1]]).ravel()
    array([ 1., -1.])
    """

    kind: str = "majority"
    groups: int = 1

    def layout(self, inputs: int) -> Layout:
        check_choice("vote", self.kind, ["majority", "and", "or"])
        voters, left = divmod(inputs, check_integer("groups", self.groups))
        if left:
            raise InputError(f"{inputs} inputs do not make {self.groups} equal groups.")
        needed = {"majority": voters // 2 + 1, "and": voters, "or": 1}[self.kind]
        return Layout(self.groups, constants={"voters": voters, "needed": needed})

    @staticmethod
    def forward(voters: int, needed: int, x: Array, y: Array) -> None:
        for k in range(len(y)):
            ayes = 0
            for i in range(k * voters, (k + 1) * voters):
                ayes += x[i] > 0
            y[k] = 1.0 if ayes >= needed else -1.0


@dataclass(frozen=True)
class Maxnet(Layer):
    """Neurons that inhibit each other until only the one with the largest input is left (Lippmann, 1987).

        yⱼ ← max(0, yⱼ − ε·Σ others)

    ε is one over the number still active, which never silences the leader. The contest also ends when all
    that are left are tied, or after `sweeps` rounds.

    >>> from neurolab_ro import Network
    >>> Network(3, [Maxnet()])([3, 6, 0])
    array([[0. , 4.5, 0. ]])
    """

    sweeps: int = 100

    def layout(self, inputs: int) -> Layout:
        check_integer("sweeps", self.sweeps, 0)
        return Layout(check_integer("The number of Maxnet's inputs", inputs))

    @staticmethod
    def forward(sweeps: int, x: Array, y: Array) -> None:
        leader = 0
        for j in range(len(y)):
            y[j] = max(x[j], 0.0)
            leader = j if x[j] > x[leader] else leader
        for _ in range(sweeps):
            total, active, tied, top = 0.0, 0, 0, y[leader]
            for j in range(len(y)):
                total, active, tied = total + y[j], active + (y[j] > 0), tied + (y[j] == top)
            if tied >= active:
                break
            inhibition = 1 / active
            for j in range(len(y)):
                y[j] = max(y[j] - inhibition * (total - y[j]), 0.0)

    def forward_block(self, sweeps: int, x: Array, y: Array) -> None:
        _contests(sweeps, x, np.empty(len(y)), y)


_contest = Maxnet.forward


@kernel
def _contests(sweeps: int, x: Array, column: Array, y: Array) -> None:
    for t in range(x.shape[1]):
        _contest(sweeps, x[:, t], column)
        for j in range(len(y)):
            y[j, t] = column[j]


@dataclass(frozen=True)
class Mixture(Layer):
    """The answers of `experts`, weighted by a gate (Jacobs, Jordan, Nowlan and Hinton, 1991).

        y = Σ gₖ·yₖ      gₖ = exp sₖ / Σ exp sⱼ

    The inputs are the gate's scores s, one for each expert, and then each expert's outputs in turn.

    >>> from neurolab_ro import Network
    >>> Network(4, [Mixture(2)])([0, 0, 10, 20])
    array([[15.]])
    """

    experts: int

    def layout(self, inputs: int) -> Layout:
        each, left = divmod(inputs, check_integer("experts", self.experts))
        if left or each < 2:
            raise InputError(
                f"{self.experts} experts need {self.experts}·(1 + outputs) inputs, not {inputs}."
            )
        return Layout(each - 1, work={"gate": self.experts})

    @staticmethod
    def forward(x: Array, gate: Array, y: Array) -> None:
        top, total = x[0], 0.0
        for k in range(len(gate)):
            top = max(top, x[k])
        for k in range(len(gate)):
            gate[k] = bump(x[k] - top)
            total += gate[k]
        for k in range(len(gate)):
            gate[k] /= total
        for j in range(len(y)):
            y[j] = 0.0
            for k in range(len(gate)):
                y[j] += gate[k] * x[len(gate) + k * len(y) + j]

    @staticmethod
    def backward(x: Array, gate: Array, y: Array, d_y: Array, d_x: Array) -> None:
        for k in range(len(gate)):
            for j in range(len(y)):
                own = len(gate) + k * len(y) + j
                d_x[own] += gate[k] * d_y[j]
                d_x[k] += gate[k] * d_y[j] * (x[own] - y[j])

    def forward_block(self, x: Array, gate: Array, y: Array) -> None:
        scores, answers = x[: self.experts], x[self.experts :].reshape(self.experts, *y.shape)
        np.exp(np.maximum(scores - scores.max(axis=0), -200), out=gate)
        gate /= gate.sum(axis=0)
        np.einsum("kt,kjt->jt", gate, answers, out=y)

    def backward_block(self, x: Array, gate: Array, y: Array, d_y: Array, d_x: Array) -> None:
        pulls = gate[:, None] * d_y
        d_x[self.experts :] += pulls.reshape(-1, x.shape[1])
        d_x[: self.experts] += (pulls * (x[self.experts :].reshape(pulls.shape) - y)).sum(axis=1)
