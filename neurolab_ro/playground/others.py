"""Four smaller views: an error surface, a map, a Hopfield memory and a NARX forecast."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from neurolab_ro import datasets, layers, models, neurons, rules
from neurolab_ro.core.network import Network
from neurolab_ro.core.training import train
from neurolab_ro.forecast.presets.narx import NARX
from neurolab_ro.playground.classes import RATES, at_rate
from neurolab_ro.playground.toy import Toy
from neurolab_ro.plots.display import BLUE, GREEN, GREY, INK, RED

WHOLE = (0.28, 0.13, 0.68, 0.76)


class Surface(Toy):
    """One tanh neuron has two weights, so its whole error surface can be seen."""

    help = "Click to choose where all the rules start."

    def build(self) -> None:
        self.slider("rate", RATES, 0.3)
        self.slider("momentum", [0, 0.5, 0.8, 0.9, 0.95], 0)
        self.x = np.linspace(-1, 3, 25)
        self.d, self.start = np.tanh(1.5 * self.x - 1), (-2.0, 2.5)
        self.plane = self.axes(
            WHOLE, "the mean squared error of one tanh neuron", xlabel="weight", ylabel="bias"
        )
        w, b = np.meshgrid(*[np.linspace(-4, 4, 100)] * 2)
        error = np.mean((np.tanh(w[..., None] * self.x + b[..., None]) - self.d) ** 2, axis=-1)
        self.plane.contourf(w, b, np.sqrt(error), 18, cmap="Greys", alpha=0.6)
        self.plane.autoscale(False)
        names = {"gradient descent": BLUE, "Levenberg–Marquardt": RED} | (
            {"your rule": GREEN} if self.rule else {}
        )
        self.trails = [
            self.moving(self.plane.plot([], [], ".-", color=c, label=name)[0]) for name, c in names.items()
        ]
        self.plane.legend(loc="upper right")

    def reset(self) -> None:
        self.networks = [Network(1, [layers.Dense(1, neurons.tanh)]) for _ in self.trails]
        for network in self.networks:
            network.parameters = self.start
        self.paths = [[np.array(self.start)] for _ in self.trails]

    def touch(self, ax: Axes, point: tuple[float, float], left: bool, dragged: bool) -> None:
        self.start = point
        self.reset()

    def step(self) -> None:
        racers = [rules.Backprop(self["rate"], self["momentum"], None), rules.LevenbergMarquardt(mu=1)]
        racers += [at_rate(self.rule, self["rate"])] if self.rule else []
        for network, rule, path in zip(self.networks, racers, self.paths, strict=True):
            train(network, rule, self.x, self.d, epochs=1)
            path.append(network.parameters.copy())

    def show(self) -> str:
        for trail, path in zip(self.trails, self.paths, strict=True):
            trail.set_data(*np.transpose(path[:500] + path[500 :: len(path) // 100 + 1]))
        errors = (np.mean((network(self.x)[:, 0] - self.d) ** 2) for network in self.networks)
        return f"epoch {len(self.paths[0]) - 1}   errors " + ", ".join(f"{error:.2g}" for error in errors)


class Map(Toy):
    help = "The radius shrinks as the map learns. Start with too small a one, and the map stays twisted."

    def build(self) -> None:
        self.choice("data", ["square", "rings", "moons"], self.reset)
        self.choice("map", ["sheet", "line"], self.reset)
        self.slider("rate", RATES[:-1], 0.1)
        self.slider("radius", [0.5, 1, 2, 3, 5, 8], 5)
        self.slider("side", range(3, 16), 10, self.reset)
        plane = self.axes(WHOLE, xlim=(-1.8, 1.8), ylim=(-1.3, 1.3), aspect="equal")
        self.samples = self.moving(plane.plot([], [], ".", color=GREY, markersize=2)[0])
        self.mesh = self.moving(plane.add_collection(LineCollection([], colors=BLUE)))

    def reset(self) -> None:
        shapes = [self.rng.uniform(-1, 1, (1000, 2)), datasets.rings(1000)[0], datasets.moons(1000)[0]]
        layer = layers.Competitive(self["side"] ** 2 if self["map"] else (self["side"],) * 2)
        self.x, self.pairs, self.seen = shapes[self["data"]], layer.neighbours, 0
        self.network = Network(2, [layer], random_state=self.rng)

    def step(self) -> None:
        radius = 0.5 + (self["radius"] - 0.5) * np.exp(-self.seen / 2000)
        rule = at_rate(self.rule or rules.Kohonen(radius=radius), self["rate"])
        train(self.network, rule, self.rng.choice(self.x, 30), epochs=1)
        self.seen += 30

    def show(self) -> str:
        self.samples.set_data(*self.x.T)
        self.mesh.set_segments(self.network.layers[0].weights[self.pairs])
        return f"{self.seen:,} samples"


class Hopfield(Toy):
    help = "Draw with the left button and erase with the right. Each step gives one unit its turn."
    letters = "TXLOHZCV"

    def build(self) -> None:
        self.choice("storage", ["Hebbian", "pseudo-inverse"], self.reset)
        self.slider("letters", range(1, 9), 3, self.reset)
        self.slider("noise", [0, 0.1, 0.2, 0.3, 0.4, 0.5], 0.2, self.reset)
        bare: dict[str, Any] = {"xticks": [], "yticks": []}
        self.board = self.axes((0.27, 0.12, 0.33, 0.76), "the state", **bare)
        self.picture = self.moving(self.board.imshow(np.zeros((7, 5)), "Greys", vmin=-1, vmax=1))
        shelf = self.axes((0.65, 0.25, 0.32, 0.5), "the stored patterns", frame_on=False, **bare)
        self.shelf = self.moving(shelf.imshow(np.zeros((18, 28)), "Greys", vmin=-1, vmax=1))

    def reset(self) -> None:
        self.stored = 2 * datasets.characters(self.letters[: self["letters"]], 1)[0] - 1
        rule = rules.PseudoInverseStorage() if self["storage"] else rules.HebbianStorage()
        rule = at_rate(self.rule, 0.1) if self.rule else rule
        self.memory, self.turns = models.Hopfield(rule).store(self.stored), 0
        self.state = self.rng.choice(self.stored) * np.where(self.rng.random(35) < self["noise"], -1, 1)

    def touch(self, ax: Axes, point: tuple[float, float], left: bool, dragged: bool) -> None:
        if ax is self.board:
            column, row = np.clip(np.round(point), 0, [4, 6]).astype(int)
            self.state[5 * row + column] = 1 if left else -1

    def step(self) -> None:
        unit, self.turns = 11 * self.turns % 35, self.turns + 1
        self.state = self.memory.recall(self.state, known=np.arange(35) != unit)

    def show(self) -> str:
        tiles = np.full((8, 9, 7), np.nan)
        tiles[: len(self.stored), 1:-1, 1:-1] = self.stored.reshape(-1, 7, 5)
        self.shelf.set_data(np.block([list(tiles[:4]), list(tiles[4:])]))
        self.picture.set_data(self.state.reshape(7, 5))
        return f"energy {self.memory.energy(self.state):.2f}" + "   at rest" * bool(
            self.memory.is_stable(self.state)
        )


class Forecasts(Toy):
    help = (
        "The network learns from the grey rows. Click to the right of them, or press run, to move the origin."
    )
    known = 200

    def build(self) -> None:
        self.choice("series", ["sunspots", "laser", "oxygen"], self.reset)
        self.slider("lags", range(1, 16), 4, self.reset)
        self.slider("neurons", range(13), 3, self.reset)
        self.slider("horizon", [1, 2, 5, 10, 20, 30, 50], 20)
        plane = self.axes(WHOLE, xlim=(100, 300), ylim=(-3, 5), xlabel="row", ylabel="standard deviations")
        plane.axvspan(0, self.known, color=GREY, alpha=0.15)
        styles: dict[str, Any] = {
            "series": {"color": INK, "lw": 1},
            "closed-loop forecast": {"color": RED, "marker": "."},
        }
        self.lines = [
            self.moving(plane.plot([], [], label=name, **style)[0]) for name, style in styles.items()
        ]
        plane.legend(loc="upper left", ncols=2)

    def reset(self) -> None:
        y = [datasets.sunspots, datasets.laser, datasets.oxygen][self["series"]]().to_numpy()[:300]
        self.y, self.origin = (y - y[: self.known].mean()) / y[: self.known].std(), self.known
        plain: dict[str, Any] = {
            "trend": "level",
            "period": 1,
            "clean": False,
            "closed_loop": False,
            "members": 1,
        }
        rule = at_rate(self.rule, getattr(self.rule, "rate", 0.01)) if self.rule and self["neurons"] else None
        self.model = NARX(self["lags"], hidden=self["neurons"], rule=rule, **plain).fit(self.y[: self.known])

    def touch(self, ax: Axes, point: tuple[float, float], left: bool, dragged: bool) -> None:
        self.origin = int(np.clip(point[0], self.known, 299))

    def step(self) -> None:
        self.origin = self.origin + 1 if self.origin < 299 else self.known

    def show(self) -> str:
        rows = np.arange(self.origin, min(self.origin + self["horizon"], 300))
        ahead = self.model.simulate(None, self.y[self.origin - 20 : self.origin], 20 + len(rows))[20:]
        self.lines[0].set_data(range(300), self.y)
        self.lines[1].set_data(rows, ahead)
        return f"origin {self.origin}   RMS error {np.sqrt(np.mean((ahead - self.y[rows]) ** 2)):.2f}"
