"""Networks with memory: the laser competition, speech, and speed beside PyTorch and pyrenn.

python tests/benchmarks/temporal.py [laser] [speech] [speed]
"""

import contextlib
import io
import sys
from itertools import product
from time import perf_counter

import numpy as np
from scipy.interpolate import CubicSpline
from timing import report, side_by_side

import neurolab_ro as nl
from neurolab_ro import forecast, layers, models, neurons, rules


def winner(y, seed):
    """Wan's 1-12-12-1 network with filters of 25, 5 and 5, by temporal backpropagation."""
    stack = [layers.FIR(12, 25, neurons.tanh), layers.FIR(12, 5, neurons.tanh), layers.FIR(1, 5)]
    net, z = nl.Network(1, stack, random_state=seed), (y - y.mean()) / y.std()
    rule = rules.TemporalBackprop(rules.Exponential(0.005, 0.0005, 3000 * len(y)))
    nl.train(net, rule, z[:-1], z[1:], where=np.arange(len(y) - 1) >= 33, epochs=3000, progress=False)
    path, state = net.run(z)
    ahead = [path[-1]]
    while len(ahead) < 100:
        path, state = net.run(ahead[-1], state)
        ahead.append(path[-1])
    return np.ravel(ahead) * y.std() + y.mean()


def chosen(y, seed):
    """The best of 20 settings at refilling four gaps of 100 points cut into the known rows.

    A pulse has only about seven samples, so it also learns from three copies, shifted by quarters of a
    sample.
    """
    t = np.arange(len(y))
    copies = [np.exp(CubicSpline(t, np.log(y + 5))(t[:-1] + shift)) - 5 for shift in (0.25, 0.5, 0.75)]
    data = {"trend": "level", "period": 1, "clean": False, "transform": "sqrt", "split": (0.9, 0.07, 0.03)}
    model = forecast.TDNN(25, hidden=(8, 4), bypass=False, members=10, epochs=150, random_state=seed, **data)
    return model.fit([*copies, y]).forecast(100).mean


def laser():
    known, truth = np.split(nl.datasets.laser().to_numpy()[:1100], [1000])
    for method in winner, chosen:
        ratios = [np.mean((method(known, seed) - truth) ** 2) / truth.var() for seed in range(5)]
        print(f"{method.__name__}: {np.round(ratios, 3)}, median {np.median(ratios):.3f}", flush=True)


def speech():
    """Settings are chosen on the first second, and the gain is that of the other two."""
    signal = nl.datasets.speech().to_numpy()

    def gain(expected, rows=slice(16_000, None)):
        return 10 * np.log10(signal[rows].var() / (signal - expected)[rows].var())

    filters = [
        models.AdaptiveFilter(taps, rules.NormalisedLMS(rate), delay=1).adapt(signal, signal)[0]
        for taps, rate in product((2, 4, 8, 12, 16, 24), (0.03, 0.1, 0.2, 0.3, 0.5))
    ]
    models.PipelinedPredictor().adapt(signal[:9])
    began, expected = perf_counter(), models.PipelinedPredictor().adapt(signal)
    speed = len(signal) / 16_000 / (perf_counter() - began)
    tuned = max(filters, key=lambda each: gain(each, slice(16_000)))
    print(f"pipelined {gain(expected):.2f} dB at {speed:.0f} times real time; tuned LMS {gain(tuned):.2f} dB")


def with_torch(size, x, d):
    import torch

    torch.set_num_threads(1)
    rnn, head = torch.nn.RNN(1, size), torch.nn.Linear(size, 1)
    optimiser = torch.optim.SGD([*rnn.parameters(), *head.parameters()], 0.01)
    x, d = torch.tensor(x[:, None], dtype=torch.float32), torch.tensor(d[:, None], dtype=torch.float32)

    def epoch():
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(head(rnn(x)[0]), d).backward()
        optimiser.step()
        return len(x)

    return epoch


def with_pyrenn(size, x, d):
    import pyrenn

    with contextlib.redirect_stdout(io.StringIO()):
        net = pyrenn.train_LM(x, d, pyrenn.CreateNN([1, size, 1], dIntern=[1]), k_max=2, E_stop=0)
    return np.count_nonzero(net["ErrorHistory"])


def speed():
    x = np.random.default_rng(0).normal(size=1000)
    d = np.tanh(np.convolve(x, [0.5, 0.5, -0.3])[:1000])

    def ours(size, rule, rows):
        net = nl.Network(1, [layers.Recurrent(size), layers.Dense(1)], random_state=0)
        return nl.train(net, rule, x[:rows], d[:rows], epochs=10, min_grad=0).epochs

    for size in 8, 16, 32:
        contestants = {"ours": lambda size=size: 1000 * ours(size, rules.BPTT(), 1000)}
        report(
            f"BPTT, {size} neurons, a step",
            side_by_side(contestants | {"PyTorch": with_torch(size, x, d)}, 1),
        )
    for size in 4, 8:
        contestants = {"ours": lambda size=size: ours(size, rules.LevenbergMarquardt(), 300)}
        contestants["pyrenn"] = lambda size=size: with_pyrenn(size, x[:300], d[:300])
        report(f"Recurrent LM, {size} neurons, 300 rows, an epoch", side_by_side(contestants, 1))


if __name__ == "__main__":
    for part in sys.argv[1:] or ["laser", "speech", "speed"]:
        globals()[part]()
