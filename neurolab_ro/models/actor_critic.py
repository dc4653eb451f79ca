"""An actor with an adaptive critic, for rewards that come long after the actions that earned them."""

import math
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike

from neurolab_ro.core.network import Network
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.engine.exponential import fast_logistic
from neurolab_ro.engine.generated import tuple_of
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.checks import check_weights
from neurolab_ro.models.online import Online, dot
from neurolab_ro.neurons import sigmoid
from neurolab_ro.utils.errors import DivergenceError, InputError, PartError
from neurolab_ro.utils.types import Array, Indices, Seed
from neurolab_ro.utils.validation import (
    check_array,
    check_choice,
    check_integer,
    check_number,
    check_random_state,
)

_UNBOUNDED = 1e50
_five = tuple_of(5)
_LIMITS = {
    "actor_rate": "[0, inf)",
    "critic_rate": "[0, inf)",
    "discount": "[0, 1]",
    "actor_trace": "[0, 1)",
    "critic_trace": "[0, 1)",
}
"""The settings in the order in which `_step` takes them, each with its range."""


class Trials(NamedTuple):
    """How long each trial lasted, and the sum of its rewards."""

    steps: Indices
    rewards: Array


class Environment(Protocol):
    """What an actor learns in, such as `datasets.CartPole`."""

    def reset(self) -> ArrayLike:
        """Begin a trial, and return what the actor sees."""

    def step(self, action: int) -> tuple[ArrayLike, float, bool]:
        """Take action 0 or 1. Return what is seen next, the reward, and whether the trial is over."""


class ActorCritic(Online):
    """One neuron acts, and another learns to foresee the reward (Barto, Sutton and Anderson, 1983).

        δ = r + γ·p(x′) − p(x)                                      the critic's surprise
        actor:   e ← λₐ·e + (1 − λₐ)·(a − ½)·x      Δw = α·δ·e
        critic:  x̄ ← λ꜀·x̄ + (1 − λ꜀)·x              Δu = β·δ·x̄

    The sigmoid `actor` gives the probability that the action a is 1 rather than 0. The linear `critic` gives
    p, the discounted reward to come, which is 0 once a trial is over. The traces e and x̄ remember what was
    done lately, so that a late reward reaches the steps that earned it. The defaults are the paper's, for
    inputs that are a single 1 among zeros. So that they suit inputs of any size, with `scale` the weights
    change as if each input were divided by its largest size so far, and the critic's rate is divided by the
    largest |x|² of those inputs.

    >>> from neurolab_ro.datasets import CartPole
    >>> agent = ActorCritic(162, random_state=0)
    >>> steps = agent.learn(CartPole(), trials=80, max_steps=500).steps
    >>> bool(steps[-10:].mean() > 5 * steps[:5].mean())
    True
    """

    def __init__(
        self,
        inputs: int,
        *,
        actor_rate: float = 1000.0,
        critic_rate: float = 0.5,
        discount: float = 0.95,
        actor_trace: float = 0.9,
        critic_trace: float = 0.8,
        scale: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.actor = Network(check_integer("inputs", inputs), [Dense(1, sigmoid, bias=False, start="zeros")])
        self.critic = Network(inputs, [Dense(1, bias=False, start="zeros")])
        self.actor_rate = actor_rate
        self.critic_rate = critic_rate
        self.discount = discount
        self.actor_trace = actor_trace
        self.critic_trace = critic_trace
        self.scale = scale
        self.peaks = np.zeros(inputs)
        self.peak_power = np.zeros(1)
        self.rng = check_random_state(random_state)
        self._settings()

    def _settings(self) -> Array:
        """The settings, checked, since they may have been changed."""
        check_choice("scale", self.scale, [True, False])
        return np.array([check_number(name, getattr(self, name), limits) for name, limits in _LIMITS.items()])

    @classmethod
    def from_saved(cls, saved: dict[str, Any]) -> Self:
        """A file without `scale` holds an agent whose rates are used as they are."""
        unscaled = {"scale": False, "peaks": np.zeros(saved["actor"].inputs), "peak_power": np.zeros(1)}
        return super().from_saved(unscaled | saved)

    def act(self, x: ArrayLike) -> int:
        """An action, 0 or 1, for one input. Nothing is learned."""
        return int(self.rng.random() < self.actor(_checked(x, self.actor.inputs)).item())

    def learn(self, environment: Environment, trials: int = 100, max_steps: int = 10_000) -> Trials:
        """Run trials, each until the environment ends it or `max_steps` have passed."""
        if isinstance(environment, type) or not all(hasattr(environment, n) for n in ("reset", "step")):
            raise PartError(
                f"{environment!r} is not an environment: an object with reset() and step(action)."
            )
        max_steps = check_integer("max_steps", max_steps)
        results = [
            self._trial(environment, max_steps)
            for _ in self._counted(check_integer("trials", trials), "trial")
        ]
        return Trials(*map(np.array, zip(*results, strict=True)))

    def _trial(self, environment: Environment, max_steps: int) -> tuple[int, float]:
        if not len(self.actor.parameters) == len(self.critic.parameters) == self.actor.inputs:
            raise PartError("The actor and the critic must each stay one neuron without a bias.")
        w = check_weights(self.actor).parameters
        u = check_weights(self.critic).parameters
        settings = self._settings()
        critic_rate = settings[1]
        peaks = self.peaks = check_array("peaks", self.peaks)
        peak_power = self.peak_power = check_array("peak_power", self.peak_power)
        if peaks.shape != w.shape or peak_power.shape != (1,):
            raise PartError("peaks must hold a number for each input, and peak_power one. Make a new agent.")
        shares = np.ones(len(w))
        memory, steps, total, over = np.zeros((3, len(w))), 0, 0.0, False
        memory[0] = _checked(environment.reset(), len(w))
        chance = self.actor(memory[0]).item()
        while not over and steps < max_steps:
            action = int(self.rng.random() < chance)
            seen, reward, over = _outcome(environment.step(action))
            seen = memory[0] if over else _checked(seen, len(w))
            if self.scale:
                _share_rates(memory[0], seen, peaks, peak_power, shares)
                settings[1] = critic_rate / peak_power[0]
            chance = _step(w, u, memory, seen, action, reward, over, settings, shares)
            if math.isnan(chance):
                check_array("What the environment shows", seen)
                raise DivergenceError(
                    f"The critic diverged: critic_rate {self.critic_rate:g} is too high for these inputs. "
                    "Lower it."
                )
            steps, total = steps + 1, total + reward
        return steps, total


def _checked(seen: Any, inputs: int) -> Array:
    if not (type(seen) is np.ndarray and seen.dtype == float and seen.ndim == 1 and seen.flags.carray):
        seen = check_array("What the environment shows", seen).ravel()
    if len(seen) != inputs:
        raise InputError(
            f"The environment shows {len(seen)} numbers, but the actor has {inputs} inputs. "
            f"Use ActorCritic({len(seen)})."
        )
    return seen


def _outcome(answer: Any) -> tuple[Any, float, bool]:
    try:
        seen, reward, over = answer
        if math.isfinite(reward):
            return seen, float(reward), bool(over)
    except (TypeError, ValueError):
        pass
    raise InputError("step must return three things: what is seen, a finite reward, and whether it is over.")


def _faded(trace: float) -> float:
    """A trace, or 0 once it is negligible: processors are many times slower on the very smallest numbers."""
    return trace if abs(trace) > 1e-100 else 0.0


@kernel
def _share_rates(x: Array, after: Array, peaks: Array, peak_power: Array, shares: Array) -> None:
    """Bring the peaks up to date, and find each weight's share of the rates. For a single 1 it is 1."""
    power = 0.0
    for i in range(len(x)):
        peaks[i] = max(peaks[i], abs(x[i]), abs(after[i]))
        power += (x[i] / peaks[i]) ** 2 if peaks[i] > 0 else 0.0
    peak_power[0] = max(peak_power[0], power, 1.0)
    for i in range(len(x)):
        shares[i] = 1 / peaks[i] ** 2 if peaks[i] > 0 else 0.0


@kernel
def _step(
    w: Array,
    u: Array,
    memory: Array,
    after: Array,
    action: int,
    reward: float,
    over: bool,
    settings: Array,
    shares: Array,
) -> float:
    """Learn from one step. Returns the chance of action 1 at the next, or NaN if the critic diverged."""
    actor_rate, critic_rate, discount, actor_trace, critic_trace = _five(settings)
    x, eligibility, recent = memory[0], memory[1], memory[2]
    surprise = reward + (0.0 if over else discount * dot(u, after)) - dot(u, x)
    if not abs(surprise) < _UNBOUNDED:
        return math.nan
    for i in range(len(x)):
        eligibility[i] = _faded(actor_trace * eligibility[i] + (1 - actor_trace) * (action - 0.5) * x[i])
        recent[i] = _faded(critic_trace * recent[i] + (1 - critic_trace) * x[i])
        w[i] += actor_rate * shares[i] * surprise * eligibility[i]
        u[i] += critic_rate * shares[i] * surprise * recent[i]
        x[i] = after[i]
    return fast_logistic(dot(w, x))
