"""Whole jobs that have no peer to stand beside: forecasters, identification, and a step of each controller.

python tests/benchmarks/applications.py
"""

from functools import partial

import numpy as np
from timing import compare

import neurolab_ro as nl
from neurolab_ro import control, datasets, forecast

plant = control.StirredTank(noise=2e-4)
span = (0.075, 0.12)
u = control.random_steps(2000, plant.limits)
y = plant.respond(u)

airline = datasets.airline()
compare("NARX, fit 144 months", ours=lambda: nl.NARX().fit(airline))
compare("NARX, fit a plant", ours=lambda: nl.NARX().fit(y[:1000], u[:1000]))
for kind in nl.NARX, forecast.TDNN, forecast.FIR, forecast.Jordan, forecast.Elman:
    fitted = kind().fit(datasets.sunspots())
    compare(f"{kind.__name__}, fit sunspots", ours=lambda kind=kind: kind().fit(datasets.sunspots()))
    compare(f"{kind.__name__}, forecast", ours=partial(fitted.forecast, 24))
    compare(f"{kind.__name__}, one_step", ours=partial(fitted.one_step, datasets.sunspots()))

compare("identify", ours=lambda: control.identify(u=u[:600], y=y[:600], order=2))
model = control.identify(u=u, y=y)
compare("specialised_inverse", ours=partial(control.specialised_inverse, model, span))
pid = control.robust_pid(model)
controllers = [
    pid,
    control.DirectInverse(control.generalised_inverse(model)),
    control.Feedforward(model, pid),
    control.Hierarchical(model, pid),
    control.AdaptiveInverse(model),
    control.InternalModel(model),
    control.FeedbackLinearisation(model),
    control.PolePlacement(model),
    control.MinimumVariance(model),
    control.Predictive(model),
]
references = {
    "steps": control.random_steps(1000, span, 40, random_state=1),
    "a multisine": control.multisine(1000, span, (0, 0.03), random_state=1),
}
for controller in controllers:
    for name, reference in references.items():
        run = partial(control.simulate, plant, controller, np.asarray(reference))
        compare(f"{type(controller).__name__}, 1,000 rows of {name}", ours=run)
