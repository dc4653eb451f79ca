"""What a controller knows of its plant: the next output as a function of the past."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from neurolab_ro.control.approximator import Approximator
from neurolab_ro.control.from_narx import check_suits_control, ensemble_function, recorded_input_range
from neurolab_ro.control.horizons import shortest_horizon
from neurolab_ro.control.limits import UNLIMITED, Limits, check_limits
from neurolab_ro.control.linear import Linearised
from neurolab_ro.control.rollout import Rollout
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

OPERATING_LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)
"""Designs are checked at steady inputs that lie these shares up the range, whose ends are known poorly."""

SETTLING_STEPS = 2000
"""Each of those inputs is held this long, which is enough for a time constant of some hundred steps."""

CORRELATION_THRESHOLD = 3.3
"""The correlation of two unrelated signals exceeds this many standard errors one time in a thousand."""

WHITENESS_LAGS = 10
"""Measurement noise shows in the errors' first `order` lags, and an error of the model shows in all these."""

STEADY_INPUT_ITERATIONS = 12
"""The search for a steady input takes this many Newton steps. One is exact on a linear model."""

EXPERIMENT_ROWS = 1500
"""An experiment on the model has this many rows by default. More give an inverse more examples."""

EXPERIMENT_HOLD = (1, 8)
"""Each step of that experiment lasts from 1 to 8 rows, so that most rows show the plant in motion."""

UNSTABLE_RUN_ROWS = 20
"""In that experiment, an unstable model is put back to rest after this many rows, before it runs far away."""

CACHED_ROLLOUTS = 8
"""A model keeps the rollouts of this many sizes ready. One controller uses two or three."""


class Equilibrium(NamedTuple):
    """A steady output, and the input that holds it."""

    y: float
    u: float


class Prediction(NamedTuple):
    """Predicted outputs, and their slopes with respect to the inputs that bring them."""

    outputs: Array
    slopes: Array


class InputOutput(NamedTuple):
    """An input signal, and the output that answers it."""

    u: Array
    y: Array


@dataclass(eq=False, repr=False)
class PlantModel(Saveable):
    """A model of a plant, which gives the next output from the latest outputs and inputs.

        y(t + 1) = f(y(t), …, y(t − order + 1), u(t), …, u(t − reach + 1))

    - `function` is f. It sees `order` outputs and `reach` inputs, the present ones included.
    - `delay` is the number of steps after which an input first shows in the output.
    - `limits` is the range of inputs that the model knows.
    - `noise` is its RMS error one step ahead.
    - `narx` is the fitted NARX that it came from, if any.

    In every method, `ys` and `us` are lists of past outputs and inputs, with the newest first.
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
        check_integer("reach", self.reach)
        check_integer("delay", self.delay, most=self.reach)
        check_number("noise", self.noise, "[0, inf)")
        self.limits = check_limits(self.limits)

    def _check_sizes(self) -> None:
        """Refuse sizes that do not fit the network. Compiled code trusts them, so every use checks them."""
        size = len(self.function.x)
        if not 0 < self.order < size or self.order + self.reach != size:
            raise InputError(
                f"This model's order is {self.order} and its reach {self.reach}, but its network has {size} "
                "inputs to share between them. For another order, call control.identify(order=…) again."
            )

    @classmethod
    def linear(cls, a: Sequence[float], b: Sequence[float], delay: int = 1) -> Self:
        """Return the exact model of `LinearPlant(a, b, delay)`."""
        output_weights = check_array("a", a).ravel()
        dead_time = np.zeros(check_integer("delay", delay) - 1)
        input_weights = np.append(dead_time, check_array("b", b))
        if not len(output_weights) or len(input_weights) < delay or input_weights[delay - 1] == 0:
            raise InputError("Give at least one of a and of b. Write leading zeros of b as a longer delay.")
        weights = np.concatenate([output_weights, input_weights])
        network = Network(len(weights), [Dense(1, start="zeros")])
        network.layers[0].weights = weights
        input_scaling = Scaling.none(np.empty((0, len(weights))))
        output_scaling = Scaling.none(np.empty((0, 1)))
        function = Approximator(network, input_scaling, output_scaling)
        return cls(function, len(output_weights), delay, UNLIMITED)

    @classmethod
    def of(cls, narx: NARX) -> Self:
        """Return the model whose next output is the weighted mean of those of a fitted NARX's members."""
        check_suits_control(narx)
        order = max(member.y_lags[-1] for member in narx.members_)
        reach = max(member.u_lags[-1] for member in narx.members_)
        delay = min(member.u_lags[0] for member in narx.members_)
        noise = float(narx.verdict_.one_step["network"][0])
        function = ensemble_function(narx, order, reach)
        return cls(function, order, delay, recorded_input_range(narx), noise, narx)

    @property
    def centre(self) -> tuple[float, float]:
        """This pair holds a usual output and a usual input."""
        centres = self.function.inputs.centre
        return float(centres[0]), float(centres[-1])

    @property
    def is_linear(self) -> bool:
        """The model is linear if every layer of its network is."""
        return self.function.is_linear

    @property
    def is_stable(self) -> bool:
        """This says whether the model is stable near its usual output and input."""
        return self.linearise(*self.centre).is_stable

    def place(self, ys: Any, us: Any) -> None:
        """Set the point at which `function` works."""
        self._check_past(len(ys), len(us))
        self.function.x[: self.order] = ys[: self.order]
        self.function.x[self.order :] = us[: self.reach]

    def _check_past(self, outputs: int, inputs: int) -> None:
        """Refuse a past that has too few outputs or inputs."""
        self._check_sizes()
        if outputs < self.order or inputs < self.reach:
            raise InputError(f"This model needs the last {self.order} outputs and {self.reach} inputs.")

    def __call__(self, ys: Any, us: Any) -> float:
        """Return the next output. One number in place of a list stands for a steady past."""
        self.place(_full_past("ys", ys, self.order), _full_past("us", us, self.reach))
        return self.function.value()

    def linearise(self, ys: Any, us: Any) -> Linearised:
        """Return the linear model that has the same value and the same slopes as f at this past."""
        self.place(_full_past("ys", ys, self.order), _full_past("us", us, self.reach))
        value, slopes = self.function.linearised()
        bias = value - float(slopes @ self.function.x)
        return Linearised(slopes[: self.order], slopes[self.order :], bias)

    def predict(
        self, ys: Sequence[float], us: Sequence[float], plan: Array, offset: float = 0.0, moves: int = 0
    ) -> Prediction:
        """Return the output after each input of `plan`, from the outputs up to now and the earlier inputs.

        `offset` is added to the output at every step. The slopes have a row for each output, and a column for
        each of the first `moves` inputs. The last of those stands for all the later inputs too.
        """
        plan = np.asarray(plan, dtype=float)
        if plan.ndim != 1:
            raise InputError(f"plan must be a flat list of inputs, but it has the shape {plan.shape}.")
        if not len(plan):
            return Prediction(np.empty(0), np.empty((0, moves)))
        rollout = self.rollout(ys, us, len(plan), offset, moves)
        rollout.run(plan)
        return Prediction(rollout.outputs(), rollout.slopes())

    def rollout(
        self, ys: Sequence[float], us: Sequence[float], steps: int, offset: float = 0.0, moves: int = 0
    ) -> Rollout:
        """Return a `Rollout` that can try many plans of `steps` steps from one past, as `predict` tries one.

        Use it at once, since the next call for the same sizes moves this very rollout to another past.
        """
        self._check_past(len(ys), len(us) + 1)  # The present input comes from the plan.
        rollout = self._cached_rollout(self.function, self.order, steps, moves)
        rollout.start_from(ys, us, offset)
        return rollout

    @cached_property
    def _cached_rollout(self) -> Callable[..., Rollout]:
        return lru_cache(CACHED_ROLLOUTS, typed=True)(Rollout)

    def simulate(self, u: Any, y_start: float | None = None) -> Array:
        """Return the answer to `u` from a steady past at `y_start`, aligned as in a plant's `respond`."""
        u = check_table("u", u, 1)[:, 0]
        usual_y, _ = self.centre
        first_y = usual_y if y_start is None else check_number("y_start", y_start)
        later_y = self._run_from(Equilibrium(first_y, self.steady_input(first_y)), u[:-1])
        y = np.append(first_y, later_y)
        if not np.isfinite(y).all():
            raise DivergenceError(f"The model ran away at step {np.isfinite(y).argmin()}: it is unstable.")
        return y

    def _run_from(self, start: Equilibrium, plan: Array) -> Array:
        """Return the output after each input of `plan`, from a past that has stayed at `start`."""
        return self.predict([start.y] * self.order, [start.u] * self.reach, plan).outputs

    def steady_input(self, y: float) -> float:
        """Find, by Newton's method, the input within the limits that best holds the output at y."""
        _, u = self.centre
        for _ in range(STEADY_INPUT_ITERATIONS):
            error = y - self(y, u)
            gain = self.linearise(y, u).b.sum()
            if gain != 0:
                u += error / gain
            u = float(np.clip(u, *self.limits))
        return u

    def experiment(self, rows: int = EXPERIMENT_ROWS) -> InputOutput:
        """Return an input and the model's answer to it, which has no noise.

        The input has `rows` rows of quick steps, and then some of the inputs that the model learned from. An
        unstable linear model is put back to rest every 20 rows, and the output is NaN in those rows.
        """
        span = self.limits if np.isfinite(self.limits).all() else (-1, 1)
        u = random_steps(rows, span, EXPERIMENT_HOLD)
        if self.narx:
            recorded = np.concatenate([experiment.u[:, 0] for experiment in self.narx.record_.experiments])
            without_gaps = recorded[~np.isnan(recorded)]
            u = np.concatenate([u, without_gaps[: 2 * rows]])
        if self.narx or self.is_stable:
            return InputOutput(u, self.simulate(u))
        y = np.empty(rows)
        for start in range(0, rows, UNSTABLE_RUN_ROWS):
            run = slice(start, start + UNSTABLE_RUN_ROWS)
            y[run] = self.simulate(u[run])
            y[start] = np.nan
        return InputOutput(u, y)

    def one_step_errors(self, u: Array, y: Array) -> Array:
        """Return the errors one step ahead on an experiment, at each row whose past is complete."""
        self._check_sizes()
        rows = np.arange(max(self.order, self.reach), len(y))
        previous_rows = rows[:, None] - 1
        past_outputs = y[previous_rows - np.arange(self.order)]
        past_inputs = u[previous_rows - np.arange(self.reach)]
        x = np.hstack([past_outputs, past_inputs])
        is_complete = np.isfinite(x).all(axis=1) & np.isfinite(y[rows])
        if not is_complete.any():
            return np.empty(0)
        scaled_x = self.function.inputs.apply(x[is_complete])
        predicted = self.function.output.undo(self.function.network(scaled_x))
        return y[rows[is_complete]] - predicted[:, 0]

    @cached_property
    def has_white_errors(self) -> bool:
        """The errors are white if the model is exact, or errs only by noise in the plant, not a sensor's."""
        if self.noise == 0:
            return True
        if not self.narx:
            return False
        experiments = self.narx.record_.experiments
        errors = np.concatenate([self.one_step_errors(run.u[:, 0], run.y[:, 0]) for run in experiments])
        if len(errors) <= WHITENESS_LAGS:
            return False
        correlations = autocorrelation(errors, WHITENESS_LAGS)[1:]
        return could_be_chance(correlations, len(errors))

    @cached_property
    def equilibria(self) -> tuple[Equilibrium, ...]:
        """These are stable steady states across the range of inputs. A linear model needs only one."""
        centre = Equilibrium(*self.centre)
        if self.is_linear or not np.isfinite(self.limits).all():
            return (centre,)
        equilibria = []
        for u in np.interp(OPERATING_LEVELS, [0, 1], self.limits):
            y = self._run_from(centre, np.full(SETTLING_STEPS, u))[-1]
            if np.isfinite(y) and self.linearise(y, u).is_stable:
                equilibria.append(Equilibrium(float(y), float(u)))
        return tuple(equilibria) if equilibria else (centre,)

    @cached_property
    def operating_points(self) -> tuple[Linearised, ...]:
        """These are the linearised models at each of the `equilibria`."""
        return tuple(self.linearise(point.y, point.u) for point in self.equilibria)

    @cached_property
    def _shortest_horizon(self) -> int | None:
        return shortest_horizon(self.operating_points, self.delay, is_exact=self.noise == 0)

    @property
    def lookahead(self) -> int:
        """An inverse aims this many steps ahead, with the input held. It is the delay, if that is safe."""
        return self.delay if self._shortest_horizon is None else self._shortest_horizon

    def check_invertible(self) -> None:
        """Refuse a model whose inverse would not come to rest, however far ahead it aimed."""
        if self._shortest_horizon is None:
            raise InputError(
                "This model has no stable inverse: it is unstable and not minimum-phase, or a steady input "
                "has no effect on it. For an unstable plant, use PolePlacement."
            )

    def __getstate__(self) -> dict[str, Any]:
        """Leave everything that is cached out of a copy."""
        return self.to_saved()

    def __repr__(self) -> str:
        return f"PlantModel: order {self.order}, delay {self.delay}, one-step error {self.noise:.3g}"


def _full_past(name: str, values: Any, count: int) -> Array:
    """Return `count` past values, from a list of that length or from one steady value."""
    past = check_array(name, values).ravel()
    if len(past) not in (1, count):
        raise InputError(f"{name} must be one steady value, or the last {count}, newest first.")
    return np.resize(past, count)


def could_be_chance(correlations: Array, rows: int) -> bool:
    """Tell whether all these correlations are as small as those of unrelated signals of so many rows."""
    return bool(np.abs(correlations).max() < CORRELATION_THRESHOLD / np.sqrt(rows))
