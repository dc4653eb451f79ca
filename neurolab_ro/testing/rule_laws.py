"""The laws of a learning rule. Each is a function of one `Trial`, and raises AssertionError if it is broken.

Every rule must keep the first three. The others hold only for some rules, and are checked on request.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule
from neurolab_ro.core.training import prepare_task, train
from neurolab_ro.testing.counterexamples import format_numbers, require
from neurolab_ro.utils.types import Array

RELATIVE_TOLERANCE = 1e-6
"""Weights that should be equal may differ by this share, because of rounding."""
ABSOLUTE_TOLERANCE = 1e-9
"""Near zero, they may differ by this much."""
NEGLIGIBLE = 1e-3
"""An error or a signal up to this size leaves too little to learn for `reduces_error` to demand progress."""
LONG_RUN_EPOCHS = 100
"""`keeps_weights_bounded` repeats the samples to fill so many epochs. Shorter ones would be slower."""


@dataclass(frozen=True)
class Trial:
    """What a law is given: a rule, a network, and a few samples. `d` is None for a rule without a teacher."""

    rule: Rule
    network: Network
    x: Array
    d: Array | None

    def after(self, epochs: int = 1, random_state: int | np.random.Generator = 0) -> "Trial":
        """Return the same trial with a copy of the network that has been trained for so many epochs."""
        network = deepcopy(self.network)
        train(network, self.rule, self.x, self.d, epochs=epochs, random_state=random_state, progress=False)
        return replace(self, network=network)

    def rows(self, rows: Sequence[int] | np.ndarray) -> "Trial":
        """Return the same trial with only the samples in these rows."""
        d = None if self.d is None else self.d[rows]
        return replace(self, x=self.x[rows], d=d)

    @property
    def weights(self) -> Array:
        """All the network's weights and biases, in one vector."""
        return self.network.parameters

    @property
    def error(self) -> float:
        """The loss that the rule reports. Without a teacher it is the error of rebuilding x as Wᵀy."""
        task = prepare_task(self.network, self.rule, self.x, self.d, random_state=0)
        measure_loss = self.rule.measure(task, task.data)
        return measure_loss()

    def __str__(self) -> str:
        text = f"{self.network} has the parameters {format_numbers(self.weights)}"
        text += f", and sees x = {format_numbers(self.x)}"
        if self.d is not None:
            text += f" with the targets d = {format_numbers(self.d)}"
        return text


def leaves_the_data_alone(trial: Trial) -> None:
    """Require that training changes neither the user's inputs nor the user's targets."""
    original = deepcopy(trial)
    trial.after()
    for name in ("x", "d"):
        values = getattr(trial, name)
        if values is not None and not np.array_equal(values, getattr(original, name)):
            raise AssertionError(f"Training changed {name} to {format_numbers(values)}. Work on a copy.")


def repeats(trial: Trial) -> None:
    """Require that two runs with the same seed end on the same weights."""
    first_run = trial.after().weights
    second_run = trial.after().weights
    require(
        np.array_equal(first_run, second_run),
        f"One run ends at {format_numbers(first_run)} and another, with the same random_state, at "
        f"{format_numbers(second_run)}. Take random numbers from the argument `noise`, or from task.rng.",
    )


def resumes(trial: Trial) -> None:
    """Require that two runs of one epoch end where one run of two epochs does."""
    in_one_run = trial.after(2).weights
    rng = np.random.default_rng(0)
    in_two_runs = trial.after(1, rng).after(1, rng).weights
    require(
        np.allclose(in_one_run, in_two_runs, rtol=RELATIVE_TOLERANCE, atol=ABSOLUTE_TOLERANCE),
        f"Two epochs end at {format_numbers(in_one_run)}, but one and then another at "
        f"{format_numbers(in_two_runs)}. Keep what the rule remembers in its `state`, or with task.keep.",
    )


def reduces_error(trial: Trial, epochs: int = 50) -> None:
    """Require that `epochs` of practice on one sample lower its error, if there is something to learn."""
    one_sample = trial.rows([0])
    error_before = one_sample.error
    y = one_sample.network(one_sample.x)
    learning_signal = y if one_sample.d is None else one_sample.d - y
    has_signal = one_sample.x.any() and np.abs(learning_signal).max() > NEGLIGIBLE
    if error_before > NEGLIGIBLE and has_signal:
        error_after = one_sample.after(epochs).error
        require(
            error_after < error_before,
            f"{epochs} epochs on the first sample take its error from {format_numbers(error_before)} to "
            f"{format_numbers(error_after)}.",
        )


def keeps_weights_bounded(trial: Trial, limit: float = 100.0, samples: int = 20_000) -> None:
    """Require that no weight is beyond ±`limit` after the rule has been shown `samples` samples in all."""
    rows_per_epoch = max(samples // LONG_RUN_EPOCHS, len(trial.x))
    repeated_rows = np.arange(rows_per_epoch) % len(trial.x)
    weights = trial.rows(repeated_rows).after(LONG_RUN_EPOCHS).weights
    require(
        np.abs(weights).max() <= limit,
        f"After {samples:,} samples the parameters are {format_numbers(weights)}.",
    )


def rests_when_right(trial: Trial) -> None:
    """Require that no weight changes when every output already equals its target."""
    already_right = replace(trial, d=trial.network(trial.x))
    weights = already_right.after().weights
    require(
        np.allclose(weights, trial.weights, rtol=0, atol=ABSOLUTE_TOLERANCE),
        f"With its own outputs as the targets, the parameters still change to {format_numbers(weights)}.",
    )
