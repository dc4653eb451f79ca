"""Two classes in the plane, and a network that learns to part them."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from neurolab_ro import datasets, layers, neurons, rules
from neurolab_ro.core.loops.local_rules import LocalRule
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.playground.toy import Toy
from neurolab_ro.plots.display import BLUE, INK, ORANGE, RED

SHADES = LinearSegmentedColormap.from_list("classes", [BLUE, "white", ORANGE])
REACH, SIDE, MOST_NEURONS = 2.0, 60, 8
EPOCHS = 3
"""In each step."""
RATES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
DATA = ["moons", "rings", "clouds", "xor", "your own"]


def at_rate(rule: Any, rate: float) -> Any:
    """The rule, or a rule made from this class, with the slider's rate if it has one."""
    if "rate" not in rule.__dataclass_fields__:
        return rule() if isinstance(rule, type) else rule
    return rule(rate=rate) if isinstance(rule, type) else replace(rule, rate=rate)


class Classes(Toy):
    help = "Left click adds an orange point, and right click a blue one. Hollow points are the test set."

    def build(self) -> None:
        self.rules: dict[str, Any] = {"backpropagation": rules.Backprop, "Adam": rules.Adam}
        self.rules |= {"Levenberg–Marquardt": rules.LevenbergMarquardt, "delta, output only": rules.Delta}
        self.rules = {"your rule": self.rule, **self.rules} if self.rule else self.rules
        self.choice("data", DATA, self.new_data)
        self.choice("rule", list(self.rules), self.reset)
        self.slider("rate", RATES, 0.03)
        self.slider("neurons", range(MOST_NEURONS + 1), 4, self.reset)
        self.slider("noise", [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5], 0.15, self.new_data)
        line, self.plane = (
            np.linspace(-REACH, REACH, SIDE),
            self.axes((0.26, 0.12, 0.42, 0.76), "the network's answer"),
        )
        self.grid = np.reshape(np.meshgrid(line, line), (2, -1)).T.copy()
        looks: dict[str, Any] = {
            "cmap": SHADES,
            "vmin": -1,
            "vmax": 1,
            "origin": "lower",
            "interpolation": "none",
        }
        self.answer = self.moving(self.plane.imshow([[0]], extent=(-REACH, REACH) * 2, **looks))
        self.plane.autoscale(False)
        self.dots = [
            self.moving(
                self.plane.plot(
                    [],
                    [],
                    "o",
                    ms=5,
                    mfc="none" if test else colour,
                    mec=INK if not test else colour,
                    mew=0.7,
                )[0]
            )
            for colour in (BLUE, ORANGE)
            for test in (False, True)
        ]
        strip = self.axes((0.73, 0.6, 0.25, 0.28), "the hidden neurons", xticks=[], yticks=[], frame_on=False)
        self.hidden = self.moving(strip.imshow([[0]], extent=(0, 2, 0, 1), **looks))
        losses = self.axes(
            (0.75, 0.12, 0.23, 0.38), "loss", xlim=(0, 1), ylim=(1e-3, 3), yscale="log", xticks=[]
        )
        losses.set_xlabel("the epochs so far")
        self.curves = [
            self.moving(losses.plot([], [], color=c, label=name)[0])
            for c, name in ((INK, "training"), (RED, "test"))
        ]
        losses.legend(frameon=False, loc="lower left")
        self._draw_data()

    def _draw_data(self) -> None:
        name, noise = DATA[self["data"]], self["noise"]
        if name == "xor":
            x, d = (np.tile(values.T, 40).T for values in datasets.logic_gate("xor", bipolar=True))
            rows = self.rng.permutation(len(x))
            self.x, self.d = self.rng.normal(0.8 * x, 0.1 + noise)[rows], d[rows]
        elif name == "your own":
            self.x, self.d = np.empty((0, 2)), np.empty(0)
        else:
            self.x, classes = getattr(datasets, name)(160, noise, self.rng)
            self.d = 2 * classes - 1
        self.test = np.arange(len(self.x)) % 3 == 0

    def new_data(self) -> None:
        self._draw_data()
        self.reset()

    def reset(self) -> None:
        hidden = [layers.Dense(self["neurons"], neurons.tanh)] if self["neurons"] else []
        self.network = Network(2, [*hidden, layers.Dense(1, neurons.tanh)], random_state=self.rng)
        self.losses: list[list[float]] = []

    def touch(self, ax: Axes, point: tuple[float, float], left: bool, dragged: bool) -> None:
        if ax is self.plane and not dragged:
            self.x, self.d = np.vstack([self.x, point]), np.append(self.d, 1 if left else -1)
            self.test = np.append(self.test, False)

    def step(self) -> None:
        if self.test.all():
            return
        rule = at_rate(list(self.rules.values())[self["rule"]], self["rate"])
        options: dict[str, Any] = {
            "epochs": EPOCHS,
            "shuffle": True,
            "random_state": self.rng,
            "progress": False,
        }
        train(
            self.network,
            rule,
            self.x[~self.test],
            self.d[~self.test],
            layer=-1 if isinstance(rule, LocalRule) else None,
            **options,
        )
        squares = (self.network(self.x)[:, 0] - self.d) ** 2
        self.losses.append(
            [squares[rows].mean() if rows.any() else np.nan for rows in (~self.test, self.test)]
        )

    def show(self) -> str:
        self.answer.set_data(0.45 * self.network(self.grid).reshape(SIDE, SIDE))
        tiles = np.full((MOST_NEURONS, SIDE + 6, SIDE + 6), np.nan)
        if len(self.network.layers) > 1:
            responses = self.network.before(1)(self.grid).T.reshape(-1, SIDE, SIDE)
            tiles[: len(responses), 3:-3, 3:-3] = responses
        self.hidden.set_data(np.block([list(tiles[4:]), list(tiles[:4])]))
        for dots, (sign, test) in zip(
            self.dots, [(s, t) for s in (-1, 1) for t in (False, True)], strict=True
        ):
            dots.set_data(*self.x[(self.d == sign) & (self.test == test)].T)
        losses = np.reshape(self.losses[:: len(self.losses) // 300 + 1], (-1, 2)).clip(1e-3)
        for curve, values in zip(self.curves, losses.T, strict=True):
            curve.set_data(np.linspace(0, 1, len(values)), values)
        if not self.losses:
            return "Press run." if len(self.x) else "Click to add some points."
        return "epoch {}   training loss {:.3f}   test loss {:.3f}".format(
            EPOCHS * len(self.losses), *self.losses[-1]
        )
