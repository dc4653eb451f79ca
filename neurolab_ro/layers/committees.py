"""Layers without weights that make one answer out of many: a vote, a contest, and a gated mixture."""

from dataclasses import dataclass

from neurolab_ro.core.layer import Layer, Layout
from neurolab_ro.engine.exponential import exp_or_zero
from neurolab_ro.engine.layer_blocks import MaxnetBlocks
from neurolab_ro.layers.softmax import softmax
from neurolab_ro.utils.errors import InputError
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_choice, check_integer


@dataclass(frozen=True)
class Vote(Layer):
    """A fixed vote among the inputs, as in the output unit of Widrow's Madaline.

        y = +1 if at least m inputs are positive, else −1

    `kind` chooses m, the number of votes that are needed: a "majority", all of them ("and"), or any one
    ("or"). With several `groups`, the inputs are cut into that many equal committees, and each has an output.
    The output moves in jumps, so the layer has no `backward`.

    >>> from neurolab_ro import Network
    >>> Network(3, [Vote()])([[1, -1, 1], [1, -1, -1]]).ravel()
    array([ 1., -1.])
    """

    kind: str = "majority"
    groups: int = 1

    @staticmethod
    def forward(voters: int, needed: int, x: Array, y: Array) -> None:
        """Count the positive inputs in each group of `voters`, and compare that with what is `needed`."""
        for group in range(len(y)):
            votes = 0
            for i in range(group * voters, (group + 1) * voters):
                if x[i] > 0:
                    votes += 1
            y[group] = 1.0 if votes >= needed else -1.0

    def layout(self, inputs: int) -> Layout:
        """Work out how many voters each group has, and how many votes it needs."""
        check_choice("vote", self.kind, ["majority", "and", "or"])
        voters, left_over = divmod(inputs, check_integer("groups", self.groups))
        if left_over:
            raise InputError(f"{inputs} inputs do not make {self.groups} equal groups.")
        votes_needed = {"majority": voters // 2 + 1, "and": voters, "or": 1}
        return Layout(outputs=self.groups, constants={"voters": voters, "needed": votes_needed[self.kind]})


@dataclass(frozen=True)
class Maxnet(Layer, MaxnetBlocks):
    """Neurons that inhibit each other until only the one with the largest input is left (Lippmann, 1987).

        yⱼ ← max(0, yⱼ − ε·Σₖ yₖ)      for k ≠ j

    Each yⱼ starts at its input, or at zero if that is negative. The inhibition ε is one over the number of
    neurons that are still active, which is too weak to silence the leader. The contest also ends when all the
    active neurons are tied, or after `sweeps` rounds. The layer has no `backward`.

    >>> from neurolab_ro import Network
    >>> Network(3, [Maxnet()])([3, 6, 0])
    array([[0. , 4.5, 0. ]])
    """

    sweeps: int = 100

    @staticmethod
    def forward(sweeps: int, x: Array, y: Array) -> None:
        """Run the contest for one sample. The neuron with the largest input leads it throughout."""
        leader = 0
        for j in range(len(y)):
            y[j] = max(x[j], 0.0)
            if x[j] > x[leader]:
                leader = j
        for _ in range(sweeps):
            highest = y[leader]
            total = 0.0
            active = 0
            tied_for_lead = 0
            for j in range(len(y)):
                total += y[j]
                active += 1 if y[j] > 0 else 0
                tied_for_lead += 1 if y[j] == highest else 0
            if tied_for_lead >= active:
                break
            inhibition = 1 / active
            for j in range(len(y)):
                sum_of_others = total - y[j]
                y[j] = max(y[j] - inhibition * sum_of_others, 0.0)

    def layout(self, inputs: int) -> Layout:
        check_integer("sweeps", self.sweeps, 0)
        return Layout(outputs=check_integer("The number of Maxnet's inputs", inputs))


@dataclass(frozen=True)
class Mixture(Layer):
    """The outputs of several `experts`, mixed by a gate (Jacobs, Jordan, Nowlan and Hinton, 1991).

        yⱼ = Σₖ gₖ·oₖⱼ      gₖ = exp(sₖ) / Σᵢ exp(sᵢ)

    oₖⱼ is output j of expert k. The `gate` gives that expert the weight gₖ, which is the softmax of its score
    sₖ. The layer's inputs are all the scores, followed by the outputs of each expert in turn.

    >>> from neurolab_ro import Network
    >>> Network(4, [Mixture(2)])([0, 0, 10, 20])
    array([[15.]])
    """

    experts: int

    def equations(self, x: Array) -> dict[str, Array]:
        """Give the gate's weights and y for one sample."""
        gate = softmax(x[: self.experts])
        expert_outputs = x[self.experts :].reshape(self.experts, -1)
        return {"gate": gate, "y": gate @ expert_outputs}

    @staticmethod
    def forward(x: Array, gate: Array, y: Array) -> None:
        """Turn one sample's scores into the gate's weights, and mix the experts' outputs with them."""
        experts = len(gate)
        highest_score = x[0]
        for k in range(experts):
            highest_score = max(highest_score, x[k])
        total = 0.0
        for k in range(experts):
            gate[k] = exp_or_zero(x[k] - highest_score)  # The shift changes no ratio, and prevents overflow.
            total += gate[k]
        for k in range(experts):
            gate[k] /= total
        for j in range(len(y)):
            y[j] = 0.0
            for k in range(experts):
                i = experts + k * len(y) + j  # x[i] is output j of expert k.
                y[j] += gate[k] * x[i]

    @staticmethod
    def backward(x: Array, gate: Array, y: Array, d_y: Array, d_x: Array) -> None:
        """Apply the chain rule, for one sample.

            ∂E/∂oₖⱼ = gₖ · ∂E/∂yⱼ      ∂E/∂sₖ = Σⱼ gₖ · ∂E/∂yⱼ · (oₖⱼ − yⱼ)

        An expert thus learns in proportion to its weight. Its score rises if moving the mixture toward its
        output would lower the loss.
        """
        experts = len(gate)
        for k in range(experts):
            for j in range(len(y)):
                i = experts + k * len(y) + j  # x[i] is output j of expert k.
                d_output = gate[k] * d_y[j]
                d_x[i] += d_output
                d_x[k] += d_output * (x[i] - y[j])

    def layout(self, inputs: int) -> Layout:
        """Work out the number of outputs. Each expert gives that many inputs, and one more is its score."""
        inputs_per_expert, left_over = divmod(inputs, check_integer("experts", self.experts))
        if left_over or inputs_per_expert < 2:
            raise InputError(
                f"{self.experts} experts need {self.experts}·(1 + outputs) inputs, not {inputs}."
            )
        return Layout(outputs=inputs_per_expert - 1, work={"gate": self.experts})
