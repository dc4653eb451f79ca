"""Levenberg–Marquardt training, plain and with Bayesian regularisation."""

from dataclasses import dataclass

import numpy as np

from neurolab_ro.core.least_squares import Damping, Solver
from neurolab_ro.core.loops.levenberg_marquardt import levenberg_marquardt_epochs
from neurolab_ro.core.rule import Epochs, Report, Rule, Task
from neurolab_ro.utils.types import Indices
from neurolab_ro.utils.validation import check_number


@dataclass(frozen=True)
class LevenbergMarquardt(Damping, Rule):
    """Gauss–Newton steps, damped toward steepest descent whenever they fail.

        (JᵀJ + μI)·Δw = Jᵀe

    J holds the derivative of every output, for every sample, with respect to every weight. A step that
    lowers the error is taken and μ falls; otherwise μ rises and the step is tried again. An epoch is one
    accepted step (Hagan and Menhaj, 1994). The defaults are those of MATLAB's trainlm.

    `weight_decay` adds that multiple of Σw² to the mean over samples of Σe².
    """

    weight_decay: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("weight_decay", self.weight_decay, "[0, inf)")

    def epochs(self, task: Task) -> Epochs:
        return levenberg_marquardt_epochs(task, self, self.weight_decay, self.adapt)

    def adapt(self, solver: Solver, task: Task) -> Report:
        """Change the objective between steps, and say what else to record. Here it stays as it is."""
        return {}


@dataclass(frozen=True)
class BayesianRegularisation(LevenbergMarquardt):
    """Levenberg–Marquardt on Σe² + λ·Σw², with λ chosen by the data, so that no validation set is needed.

        γ = N − λ·tr (JᵀJ + λI)⁻¹      λ ← (γ / Σw²) · Σe² / (n − γ)

    Of the N weights, γ are effective: determined by the n targets and not by the penalty. The history has
    it as `effective_parameters` (MacKay, 1992; Foresee and Hagan, 1997).

    `weight_decay` holds for the first `warm_up` epochs, since the errors of an untrained network would be
    taken for noise. With `per_layer`, each layer's weights, each layer's biases and the bypass have a λ of
    their own.
    """

    weight_decay: float = 1e-6
    warm_up: int = 5
    per_layer: bool = False

    def adapt(self, solver: Solver, task: Task) -> Report:
        seen, penalty = task.keep("steps", 0), task.keep("penalty", solver.penalty)
        at = task.keep("weighed_at", np.full(len(solver.w), np.nan))
        gamma = task.keep("gamma", 0.0)
        if "groups" not in task.state:
            task.keep("groups", self._groups(task))
        if not np.array_equal(at, solver.w):  # a second `train` starts where the first has already weighed
            solver.penalty = penalty
            if solver.gradient_norm() ** 2 < 1e-6 * solver.squared_error / solver.problem.count:
                seen[...] = max(seen, self.warm_up)  # the fit has already settled
            gamma[...] = solver.weigh_evidence(task.state["groups"])
            if seen >= self.warm_up:
                penalty[:] = solver.penalty
            at[:], seen[...] = solver.w, seen + 1
        solver.penalty = penalty
        return {"effective_parameters": float(gamma)}

    def _groups(self, task: Task) -> Indices:
        """For each free weight, which λ it has."""
        wiring = task.network.wiring
        groups = np.zeros(wiring.parameter_count, dtype=np.intp)
        if self.per_layer:
            spans = [span for place in wiring.places for span, _ in place.parameters.values()]
            for group, span in enumerate(spans, 1):
                groups[span] = group
            if wiring.bypass and "weights" in (joined := wiring.places[wiring.bypass[1]]).parameters:
                joined.view("weights", groups)[:, -wiring.places[wiring.bypass[0]].inputs :] = 0
        return groups[task.free()]
