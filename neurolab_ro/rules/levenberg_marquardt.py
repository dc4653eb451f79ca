"""Levenberg–Marquardt training, plain and with Bayesian regularisation.

The step itself is `Solver.step`, in `core/least_squares.py`. `core/loops/levenberg_marquardt.py` takes one
such step in each epoch.
"""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.least_squares import Damping, Solver
from neurolab_ro.core.loops.levenberg_marquardt import levenberg_marquardt_epochs
from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Epochs, Report, Rule, Task
from neurolab_ro.utils.types import Indices
from neurolab_ro.utils.validation import check_number

SETTLED_GRADIENT = 1e-6
"""A fit has settled, and needs no more warm-up, when its squared gradient is below this share of its loss."""


@dataclass(frozen=True)
class LevenbergMarquardt(Damping, Rule):
    """This rule takes Gauss–Newton steps, and damps them toward steepest descent whenever they fail.

        (JᵀJ + μI)·Δw = Jᵀe

    The Jacobian J holds the derivative of every output, for every sample, with respect to every weight. e
    holds the errors d − y, and I is the identity matrix. An epoch is one accepted step (Hagan and Menhaj,
    1994).

    The damping μ starts at `mu`. A step that lowers the error is accepted, and μ is multiplied by
    `mu_decrease`. Otherwise μ is multiplied by `mu_increase`, and the step is tried again. Training stops
    when μ passes `mu_max`. The defaults are those of MATLAB's trainlm.

    `weight_decay` adds that multiple of Σw² to the mean over samples of Σe².
    """

    weight_decay: float = 0.0

    takes_sample_weights = True

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("weight_decay", self.weight_decay, "[0, inf)")

    def epochs(self, task: Task) -> Epochs:
        """Run the solver. The rule serves as its `Damping`, whose four settings it inherits."""
        return levenberg_marquardt_epochs(task, self, self.weight_decay, self.adapt)

    def adapt(self, solver: Solver, task: Task) -> Report:
        """Let a subclass change the penalty between steps, and add figures to the history."""
        return {}


@dataclass(frozen=True)
class BayesianRegularisation(LevenbergMarquardt):
    """This is Levenberg–Marquardt on Σe² + λ·Σw². The data chooses λ, so no validation set is needed.

        γ = N − λ·tr (JᵀJ + λI)⁻¹      λ ← (γ / Σw²) · Σe² / (n − γ)

    N is the number of weights, and n the number of targets. γ is the effective number of parameters: those
    that the targets determine, and not the penalty λ (MacKay, 1992; Foresee and Hagan, 1997). The history
    records it as `effective_parameters`. `Solver.weigh_evidence` computes both equations.

    For the first `warm_up` epochs the penalty is the fixed `weight_decay`, since the errors of an untrained
    network would be taken for noise. With `per_layer`, each layer's weights, each layer's biases and each
    bypass have a λ of their own. The other settings are those of `LevenbergMarquardt`.
    """

    weight_decay: float = 1e-6
    warm_up: int = 5
    per_layer: bool = False

    def adapt(self, solver: Solver, task: Task) -> Report:
        """Estimate γ and λ at the solver's weights, and give it the new λ once the warm-up is over."""
        steps = task.keep("steps", 0)
        penalty = task.keep("penalty", solver.penalty)
        estimated_at = task.keep("weighed_at", np.full(len(solver.w), np.nan))
        gamma = task.keep("gamma", 0.0)
        if "groups" not in task.state:
            task.keep("groups", self._groups(task))

        # A second `train` starts at the weights of the first one's last estimate, and must not repeat that.
        if not np.array_equal(estimated_at, solver.w):
            solver.penalty = penalty
            if _has_settled(solver):
                steps[...] = max(steps, self.warm_up)
            gamma[...] = solver.weigh_evidence(task.state["groups"])  # This also sets solver.penalty.
            if steps >= self.warm_up:
                penalty[:] = solver.penalty
            estimated_at[:] = solver.w
            steps += 1
        solver.penalty = penalty
        return {"effective_parameters": float(gamma)}

    def _groups(self, task: Task) -> Indices:
        """Return the number of each free weight's group. The weights of one group share a λ."""
        groups = np.zeros(len(task.network.parameters), dtype=np.intp)
        if self.per_layer:
            for place in task.network.wiring.places:
                for name in place.parameters:
                    place.view(name, groups)[...] = groups.max() + 1
            _group_bypasses(task.network, groups, first_position=0)
        return groups[task.free()]


def _has_settled(solver: Solver) -> bool:
    """Tell whether the gradient is already tiny beside the mean squared error."""
    loss = solver.squared_error / solver.problem.count
    return solver.gradient_norm() ** 2 < SETTLED_GRADIENT * loss


def _group_bypasses(network: Network, groups: Indices, first_position: int) -> None:
    """Give a new group to the weights of the network's bypass, and to those of each bypass in its parts.

    The network may itself be a part, whose weights begin at `first_position` in `groups`.
    """
    wiring = network.wiring
    if wiring.bypass is not None:
        new_group = groups.max() + 1
        width = wiring.places[wiring.bypass.source].inputs
        joined_inputs = wiring.places[wiring.bypass.target].signals["x"]
        for place in wiring.places:  # In a Parallel, the first layer of every branch reads those inputs.
            if place.signals["x"] == joined_inputs and "weights" in place.parameters:
                weight_groups = place.view("weights", groups[first_position:])
                weight_groups[:, -width:] = new_group
    for part, wired_part in zip(network.parts, wiring.parts, strict=True):
        _group_bypasses(part, groups, first_position + wired_part.parameters.start)
