"""Running a plant model ahead on its own outputs, under a plan of inputs.

The model is put in a loop, which is a network like any other:

    u(t), t ──► Plan ──► Regressors ──► frozen model ──► Unscale ──┬──► y(t + 1)
                             ▲                                     │
                             └───────────── past outputs ──────────┘

A controller also needs to know how each predicted output changes with each planned move. The moves are the
weights of the first layer, so those slopes are this network's Jacobian dy/dw. They come from the same forward
sensitivities that train a recurrent network.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurolab_ro.control.approximator import Approximator
from neurolab_ro.core.layer import Layer, Layout, Memory
from neurolab_ro.core.loops.forward_pass import forward_loop
from neurolab_ro.core.loops.runner import StepwiseRunner
from neurolab_ro.core.loops.sensitivities import Sensitivities, jacobian_loop
from neurolab_ro.core.network import Network
from neurolab_ro.engine.compilation import bind
from neurolab_ro.series.scaling import Scaling
from neurolab_ro.utils.data import Data
from neurolab_ro.utils.types import Array, Function
from neurolab_ro.utils.validation import check_integer

INPUT_COLUMN = 0
TIME_COLUMN = 1
"""A row of the loop's inputs holds the planned input u(t), and then the number t of the step, from 0."""


@dataclass(frozen=True)
class Plan(Layer):
    """A delay line that gives the latest `taps` inputs, each with the change of the move that it belongs to.

        yₖ = u(t − k) + Δₘ,    where m = min(t − k, moves − 1)

    Each of the first steps is one move, and the last move lasts until the end. The inputs before step 0 have
    been applied already, and belong to no move. The weights Δ stay at zero, since only their slopes are used.
    """

    taps: int
    moves: int

    def layout(self, inputs: int) -> Layout:
        return Layout(self.taps, {"changes": (self.moves,)}, memory=Memory("x", depth=self.taps - 1))

    def initial(self, inputs: int, rng: np.random.Generator) -> dict[str, Array]:
        return {"changes": np.zeros(self.moves)}

    @staticmethod
    def forward(changes: Array, state: Array, x: Array, y: Array) -> None:
        """Read the delay line, in which `state[k − 1]` is the row of k steps ago, and add the changes."""
        t = int(x[TIME_COLUMN])
        for k in range(len(y)):
            y[k] = state[k - 1, INPUT_COLUMN] if k else x[INPUT_COLUMN]
            move = min(t - k, len(changes) - 1)
            if move >= 0:
                y[k] += changes[move]

    @staticmethod
    def backward(x: Array, d_y: Array, d_changes: Array) -> None:
        """Add the gradient of the changes. This layer comes first in its network, so no other is needed."""
        t = int(x[TIME_COLUMN])
        for k in range(len(d_y)):
            move = min(t - k, len(d_changes) - 1)
            if move >= 0:
                d_changes[move] += d_y[k]


@dataclass(frozen=True)
class Regressors(Layer):
    """Closes the loop. It gives the loop's latest `order` outputs and then its own inputs, all scaled.

    `Feedback`, `Select` and `Scale` in series would do the same, but every layer adds to a controller's step.
    """

    order: int
    scaling: Scaling

    def layout(self, inputs: int) -> Layout:
        """Ask the network to remember its own output."""
        constants = {
            "centre": np.array(self.scaling.centre, dtype=float),
            "spread": np.array(self.scaling.spread, dtype=float),
        }
        memory = Memory("output", depth=self.order, width=1)
        return Layout(self.order + inputs, memory=memory, constants=constants)

    @staticmethod
    def forward(order: int, centre: Array, spread: Array, state: Array, x: Array, y: Array) -> None:
        for i in range(len(y)):
            value = state[i, 0] if i < order else x[i - order]
            y[i] = (value - centre[i]) / spread[i]

    @staticmethod
    def backward(order: int, spread: Array, d_y: Array, d_state: Array, d_x: Array) -> None:
        for i in range(order):
            d_state[i, 0] += d_y[i] / spread[i]
        for i in range(order, len(d_y)):
            d_x[i - order] += d_y[i] / spread[i]


@dataclass(frozen=True)
class Unscale(Layer):
    """Brings the model's output back to the plant's units, and adds a constant disturbance.

        y = centre + spread·x + offset

    The offset is a weight, so that it can be set before each run. It is never learned.
    """

    centre: float
    spread: float

    def layout(self, inputs: int) -> Layout:
        return Layout(1, {"offset": (1,)})

    @staticmethod
    def forward(centre: float, spread: float, offset: Array, x: Array, y: Array) -> None:
        y[0] = centre + spread * x[0] + offset[0]

    @staticmethod
    def backward(spread: float, d_y: Array, d_x: Array) -> None:
        d_x[0] += spread * d_y[0]


def prediction_loop(function: Approximator, order: int, moves: int) -> Network:
    """Return the loop in this module's diagram, for a model that sees `order` past outputs."""
    taps = function.network.inputs - order
    unscale = Unscale(float(function.output.centre[0]), float(function.output.spread[0]), frozen=True)
    return Network(
        2, [Plan(taps, moves), Regressors(order, function.inputs), function.network.frozen(), unscale]
    )


class Rollout:
    """A model's loop, ready to run `steps` steps ahead, and to find the slopes for `moves` moves, if any.

    Call `start_from`, and then `run` for each plan. A controller does that at every time step, so all arrays
    are made once and bound to a compiled loop.
    """

    def __init__(self, function: Approximator, order: int, steps: int, moves: int) -> None:
        steps = check_integer("steps", steps)
        moves = check_integer("moves", moves, 0)
        loop = prediction_loop(function, order, moves)
        x = np.zeros((steps, loop.inputs))
        x[:, TIME_COLUMN] = np.arange(steps)
        d = np.zeros((steps, 1))
        first_state = np.zeros(loop.state_size)
        data = Data(x, d, lengths=np.array([steps]), states=first_state[np.newaxis])
        runner = StepwiseRunner(loop.wiring, loop.parameters, data)

        self._moves = moves
        self._y = np.empty((steps, 1))
        self._jacobian = np.empty((steps, moves + 1))  # Each row is [dy/dw | d − y], where d is zero.
        self._run_loop = self._bind_jacobian_loop(runner) if moves else self._bind_forward_loop(runner)

        # The state holds the rows that `Plan` remembers, and then the outputs that `Regressors` remembers.
        past_rows = first_state[:-order].reshape(-1, loop.inputs)
        self._past_inputs = past_rows[:, INPUT_COLUMN]
        self._past_outputs = first_state[-order:]
        self._plan = x[:, INPUT_COLUMN]
        self._offset = loop.layers[-1].offset
        self._latest_output = runner.signals.output
        self._frozen_weights = loop.parts[0].parameters
        self._model_weights = function.network.parameters

    def _bind_forward_loop(self, runner: StepwiseRunner) -> Function:
        """Return the loop that fills `_y`. It needs no backward pass."""
        rows = runner.data.order()
        no_states = np.empty((len(rows), 0))
        run = forward_loop(runner.forward)
        return bind(run, rows, runner.samples, runner.signals, runner.forward_arrays, self._y, no_states)

    def _bind_jacobian_loop(self, runner: StepwiseRunner) -> Function:
        """Return the loop that fills `_jacobian`. It follows only the first weights, which are the moves."""
        rows = runner.data.order()
        sensitivities = Sensitivities.of(runner, weights=slice(self._moves))
        run = jacobian_loop(runner.forward, runner.backward)
        return bind(run, rows, runner.samples, runner.workspace, sensitivities, self._jacobian)

    def start_from(self, ys: Sequence[float], us: Sequence[float], offset: float) -> None:
        """Set the outputs up to now and the inputs before now, newest first, and the constant disturbance."""
        self._past_outputs[...] = ys[: len(self._past_outputs)]
        self._past_inputs[...] = us[: len(self._past_inputs)]
        self._offset[0] = offset
        self._frozen_weights[...] = self._model_weights  # The model may have learned since the last run.

    def run(self, plan: Array | float) -> float:
        """Apply the planned inputs, or hold one input throughout, and return the last output."""
        self._plan[...] = plan
        self._run_loop()
        return self._latest_output.item()

    def outputs(self) -> Array:
        """Return the output after each step of the latest run."""
        if self._moves:
            return -self._jacobian[:, -1]
        return self._y[:, 0].copy()

    def slopes(self) -> Array:
        """Return the slopes of the latest run, with a row for each step and a column for each move."""
        return self._jacobian[:, :-1].copy()

    def gain(self) -> float:
        """Return the slope of the last output for the last move. With one move, that is the held input."""
        return self._jacobian.item(-1, -2)
