"""What the layers' hand-written functions gain over their equations, which is why they are kept."""

from unittest.mock import patch

import numpy as np
from timing import compare

import neurolab_ro as nl
from neurolab_ro import layers, neurons, rules
from neurolab_ro.core.loops import gradient_epochs, levenberg_marquardt, runner

rng = np.random.default_rng(0)


def training(inputs, stack, rule, rows, epochs):
    x = rng.normal(size=(rows, inputs))
    d = np.sin(x[:, :1]).repeat(nl.Network(inputs, stack).outputs, axis=1)
    return lambda: nl.train(nl.Network(inputs, stack), rule, x, d, epochs=epochs, progress=False)


def patched(module, name, replacement, work):
    def run():
        with patch.object(module, name, replacement):
            work()

    return run


for inputs, stack in [
    (2, [layers.Dense(4, neurons.tanh), layers.Dense(1)]),
    (16, [layers.Dense(32, neurons.tanh), layers.Dense(1)]),
    (200, [layers.Dense(100, neurons.tanh), layers.Dense(1)]),
    (4, [layers.Dense(3), layers.Softmax()]),
    (4, [layers.Radial(10), layers.Dense(1)]),
    (4, [layers.Dense(6), layers.Mixture(3)]),
    (2, [layers.Recurrent(8), layers.Dense(1)]),
]:
    work = training(inputs, stack, rules.Backprop(0.001), rows=4000, epochs=5)
    on_a_tape = patched(gradient_epochs, "_is_faster_online", lambda *arguments: False, work)
    compare(f"Online, {inputs} inputs, {stack}", ours=work, equations=on_a_tape)

for inputs, hidden, rows in [(4, 10, 200), (4, 10, 2000), (10, 20, 5000)]:
    stack = [layers.Dense(hidden, neurons.tanh), layers.Dense(1)]
    work = training(inputs, stack, rules.LevenbergMarquardt(), rows, epochs=20)
    on_a_tape = patched(levenberg_marquardt, "make_runner", runner.TapeRunner, work)
    compare(f"Levenberg–Marquardt, {rows} × {inputs} × {hidden}", ours=work, equations=on_a_tape)
