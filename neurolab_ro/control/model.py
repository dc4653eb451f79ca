"""What a controller knows of its plant: the next output as a function of the past."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.horizons import shortest_horizon
from neurolab_ro.control.limits import UNLIMITED, Limits, check_limits
from neurolab_ro.control.linear import Linearised
from neurolab_ro.control.rollout import HeldRollout, roll_out
from neurolab_ro.control.signals import random_steps
from neurolab_ro.core.network import Network
from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.layers.dense import Dense
from neurolab_ro.series.correlation import autocorrelation
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.errors import DivergenceError, InputError
from neurolab_ro.utils.saving import Saveable
from neurolab_ro.utils.types import Array
from neurolab_ro.utils.validation import check_array, check_integer, check_number, check_table

LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)
"""The steady inputs at which designs are checked, as shares of the range. Its very ends are known poorly."""
SETTLING_STEPS = 2000
"""How long each of those inputs is held: enough for a time constant of some hundred steps."""
CHANCE = 3.3
"""A correlation of unrelated signals exceeds this many standard errors one time in a thousand."""
WHITENESS_LAGS = 10
"""Measurement noise shows in the errors' first `order` lags, and an error of the model in all of them."""


class Rest(NamedTuple):
    """A steady output, and the input that holds it."""

    y: float
    u: float


@dataclass(eq=False, repr=False)
class PlantModel(Saveable):
    """y(t + 1) = f(y(t), …, y(t − order + 1), u(t), u(t − 1), …). An input first shows `delay` steps later.

    `limits` is the range of inputs that it knows, and `noise` its RMS error one step ahead. `reach` is how
    many inputs f sees, the present one included. Lists of past values have the newest first.
    """

    function: Approximator
    order: int
    delay: int
    limits: Limits
    noise: float = 0.0
    narx: NARX | None = None
    reach: int = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if not isinstance(self.function, Approximator):
            raise InputError(f"function must be a control.Approximator, not {self.function!r}.")
        self.order = check_integer("order", self.order)
        if self.reach is None:
            self.reach = self.function.network.inputs - self.order
        self._check_sizes()
        check_integer("delay", self.delay, most=check_integer("reach", self.reach))
        check_number("noise", self.noise, "[0, inf)")
        self.limits = check_limits(self.limits)

    def _check_sizes(self) -> None:
        """Compiled code trusts `order`, so this is checked at every use, and not only at the start."""
        size = len(self.function.x)
        if not 0 < self.order < size or self.order + self.reach != size:
            raise InputError(
                f"This model's order is {self.order} and its reach {self.reach}, but its network has {size} "
                "inputs to share between them. For another order, call control.identify(order=…) again."
            )

    @classmethod
    def linear(cls, a: Sequence[float], b: Sequence[float], delay: int = 1) -> Self:
        """The exact model of `LinearPlant(a, b, delay)`."""
        own, inputs = (
            check_array("a", a).ravel(),
            np.r_[np.zeros(check_integer("delay", delay) - 1), check_array("b", b)],
        )
        if not len(own) or len(inputs) < delay or not inputs[delay - 1]:
            raise InputError("Give at least one of a and of b. Write leading zeros of b as a longer delay.")
        network = Network(len(own) + len(inputs), [Dense(1)], random_state=0)
        network.parameters = np.r_[own, inputs, 0]
        scalings = (Scaling.none(np.empty((0, size))) for size in (network.inputs, 1))
        return cls(Approximator(network, *scalings), len(own), delay, UNLIMITED)

    @classmethod
    def of(cls, narx: NARX) -> Self:
        """From a fitted NARX. Its members' hidden neurons are set side by side in one network."""
        if not isinstance(narx, NARX):
            raise InputError(f"A plant model comes from control.identify or a fitted NARX, not {narx!r}.")
        members, treatment, record = narx.members_, narx.target_transform_, narx.record_
        plain = treatment.period == 1 and treatment.kind == "none"
        if (
            not plain
            or (record.outputs.count, record.inputs.count) != (1, 1)
            or any(0 in m.u_lags for m in members)
        ):
            raise InputError(
                "For control, a NARX needs one input, one output, no season, no transform, and u_lags from 1 "
                "up, since an input cannot act at once. control.identify makes such a one."
            )
        if np.isinf(treatment.inputs.spread).any():
            raise InputError(
                "This NARX's input never moved in its training rows, so it knows nothing of that input's "
                "effect. Fit it to an experiment whose input moves throughout, as control.random_steps does."
            )
        order, reach = max(m.y_lags[-1] for m in members), max(m.u_lags[-1] for m in members)
        network = _merged(narx, order, reach)
        y, u = treatment.outputs, treatment.inputs
        inputs = Scaling(
            np.repeat([y.centre[0], u.centre[0]], [order, reach]),
            np.repeat([y.spread[0], u.spread[0]], [order, reach]),
        )
        seen = np.concatenate([each.u for each in record.experiments])
        limits, noise = (
            (float(np.nanmin(seen)), float(np.nanmax(seen))),
            float(narx.verdict_.one_step["network"][0]),
        )
        return cls(
            Approximator(network, inputs, y), order, min(m.u_lags[0] for m in members), limits, noise, narx
        )

    @property
    def centre(self) -> tuple[float, float]:
        """A usual output and a usual input."""
        return float(self.function.inputs.centre[0]), float(self.function.inputs.centre[-1])

    def place(self, ys: Any, us: Any) -> None:
        """Set the point at which `function` works."""
        self._check_sizes()
        if len(ys) < self.order or len(us) < self.reach:
            raise InputError(f"This model needs the last {self.order} outputs and {self.reach} inputs.")
        self.function.x[: self.order] = ys[: self.order]
        self.function.x[self.order :] = us[: self.reach]

    def _past(self, name: str, values: Any, count: int) -> Array:
        if len(past := check_array(name, values).ravel()) not in (1, count):
            raise InputError(f"{name} must be one steady value, or the last {count}, newest first.")
        return np.resize(past, count)

    def __call__(self, ys: Any, us: Any) -> float:
        """The next output. One number stands for a steady past."""
        self.place(self._past("ys", ys, self.order), self._past("us", us, self.reach))
        return self.function.value()

    def linearise(self, ys: Any, us: Any) -> Linearised:
        """The linear model that touches f at this past."""
        self.place(self._past("ys", ys, self.order), self._past("us", us, self.reach))
        value, slopes = self.function.linearised()
        return Linearised(slopes[: self.order], slopes[self.order :], value - float(slopes @ self.function.x))

    def predict(
        self, ys: Sequence[float], us: Sequence[float], plan: Array, offset: float = 0.0, moves: int = 0
    ) -> tuple[Array, Array]:
        """The outputs after each input of `plan`, given the outputs up to now and the inputs before now.

        Second come their derivatives for the first `moves` inputs, of which the last is held from then on.
        `offset` is added at every step.
        """
        self.place(ys, [0.0, *us])
        plan = np.ascontiguousarray(plan, dtype=float)
        if plan.ndim != 1:
            raise InputError(f"plan must be a flat list of inputs, but it has the shape {plan.shape}.")
        return roll_out(self.function, self.order, plan, float(offset), check_integer("moves", moves, 0))

    def hold(
        self,
        ys: Sequence[float],
        us: Sequence[float],
        inputs: Sequence[float],
        steps: int,
        offset: float = 0.0,
    ) -> list[list[float]]:
        """The output after each of `inputs` has been held for `steps` steps. Second come the slopes."""
        self.place(ys, [0.0, *us])
        key = (self.function, self.order, steps, len(inputs))
        if key not in self._held_rollouts:
            self._held_rollouts[key] = HeldRollout(
                self.function, self.order, check_integer("steps", steps), len(inputs)
            )
        return self._held_rollouts[key](inputs, offset)

    @cached_property
    def _held_rollouts(self) -> dict[tuple[Approximator, int, int, int], HeldRollout]:
        return {}

    def one_step_errors(self, u: Array, y: Array) -> Array:
        """The errors one step ahead on an experiment, at each row that has a whole past with no gap."""
        self._check_sizes()
        rows = np.arange(max(self.order, self.reach), len(y))
        before = rows[:, None] - 1
        x = np.hstack([y[before - np.arange(self.order)], u[before - np.arange(self.reach)]])
        complete = np.isfinite(x).all(axis=1) & np.isfinite(y[rows])
        if not complete.any():
            return np.empty(0)
        function = self.function
        predicted = function.output.undo(function.network(function.inputs.apply(x[complete])))
        return y[rows[complete]] - predicted[:, 0]

    @cached_property
    def has_white_errors(self) -> bool:
        """Whether the model is exact, or errs only by noise inside the plant, and not by a sensor's."""
        if not self.noise or not self.narx:
            return not self.noise
        experiments = self.narx.record_.experiments
        errors = np.concatenate([self.one_step_errors(each.u[:, 0], each.y[:, 0]) for each in experiments])
        if len(errors) <= WHITENESS_LAGS:
            return False
        correlations = autocorrelation(errors, WHITENESS_LAGS)[1:]
        return bool(np.abs(correlations).max() < CHANCE / np.sqrt(len(errors)))

    def simulate(self, u: Any, y_start: float | None = None) -> Array:
        """The answer to `u`, aligned as in a plant's `respond`, from a steady past at `y_start`."""
        u, first = (
            check_table("u", u, 1)[:, 0],
            self.centre[0] if y_start is None else check_number("y_start", y_start),
        )
        y = np.r_[
            first, self.predict([first] * self.order, [self.steady_input(first)] * self.reach, u[:-1])[0]
        ]
        if not np.isfinite(y).all():
            raise DivergenceError(f"The model ran away at step {np.isfinite(y).argmin()}: it is unstable.")
        return y

    def steady_input(self, y: float) -> float:
        """The input within the limits that comes nearest to holding the output at y, by Newton's method."""
        u = self.centre[1]
        for _ in range(12):
            error, gain = y - self(y, u), self.linearise(y, u).b.sum()
            u = float(np.clip(u + (error / gain if gain else 0), *self.limits))
        return u

    @property
    def is_linear(self) -> bool:
        return self.function.is_one_layer

    @property
    def is_stable(self) -> bool:
        """Near its usual output and input."""
        return self.linearise(*self.centre).is_stable

    def experiment(self, rows: int = 1500) -> tuple[Array, Array]:
        """`rows` of quick steps, then the inputs that the model learned from; and its answer, free of noise.

        An unstable model is put back to rest every 20 rows, and those are NaN.
        """
        u = random_steps(rows, self.limits if np.isfinite(self.limits).all() else (-1, 1), (1, 8))
        if self.narx:
            recorded = np.concatenate([each.u[:, 0] for each in self.narx.record_.experiments])
            u = np.r_[u, recorded[~np.isnan(recorded)][: 2 * rows]]
        if self.narx or self.is_stable:
            return u, self.simulate(u)
        parts = np.split(u, range(20, rows, 20))
        return u, np.concatenate([np.r_[np.nan, self.simulate(part)[1:]] for part in parts])

    @cached_property
    def rests(self) -> tuple[Rest, ...]:
        """Where the model comes to rest, at inputs across its range. One point serves a linear model."""
        centre = Rest(*self.centre)
        rests = []
        if not self.is_linear and np.isfinite(self.limits).all():
            for u in np.interp(LEVELS, [0, 1], self.limits):
                plan = np.full(SETTLING_STEPS, u)
                y = self.predict([centre.y] * self.order, [centre.u] * self.reach, plan)[0][-1]
                if np.isfinite(y) and self.linearise(y, u).is_stable:
                    rests.append(Rest(float(y), float(u)))
        return tuple(rests) or (centre,)

    @cached_property
    def operating_points(self) -> tuple[Linearised, ...]:
        """The model linearised at each of its `rests`."""
        return tuple(self.linearise(*rest) for rest in self.rests)

    @cached_property
    def _horizon(self) -> int | None:
        return shortest_horizon(self.operating_points, self.delay, is_exact=not self.noise)

    @property
    def lookahead(self) -> int:
        """How far ahead an inverse aims, with the input held: the delay, or further if that is not safe."""
        return self._horizon or self.delay

    def check_invertible(self) -> None:
        """Refuse a model whose inverse would not come to rest, however far ahead it aimed."""
        if self._horizon is None:
            raise InputError(
                "This model has no stable inverse: it is unstable and not minimum-phase, or a steady input "
                "has no effect on it. For an unstable plant, use PolePlacement."
            )

    def __getstate__(self) -> dict[str, Any]:
        return self.to_saved()

    def __repr__(self) -> str:
        return f"PlantModel: order {self.order}, delay {self.delay}, one-step error {self.noise:.3g}"


def _merged(narx: NARX, order: int, reach: int) -> Network:
    outputs: list[float] = []
    hidden, direct, bias = [np.empty((0, order + reach + 1))], np.zeros(order + reach), 0.0
    for member in narx.members_:
        columns = np.r_[order + np.array(member.u_lags), member.y_lags] - 1
        first, last = member.network.layers[2], member.network.layers[-1]
        if member.hidden:
            hidden.append(np.zeros((member.hidden, order + reach + 1)))
            hidden[-1][:, columns], hidden[-1][:, -1] = first.weights, first.bias
        own, linear = np.split(member.weight * last.weights[0], [member.hidden])
        direct[columns[: len(linear)]] += linear
        outputs, bias = [*outputs, *own], bias + member.weight * last.bias[0]
    rows = np.vstack(hidden)
    stack = [Dense(len(rows), narx.neuron), Dense(1)] if len(rows) else [Dense(1)]
    network = Network(order + reach, stack, bypass=len(rows) > 0, random_state=0)
    network.parameters = np.r_[rows[:, :-1].ravel(), rows[:, -1], outputs, direct, bias]
    return network
