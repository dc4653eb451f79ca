# %% [markdown]
# # 29. Model-based and predictive control
#
# **Goals.** Design a controller from a forward model at every step; plan within limits; compare all the
# controllers on one plant. This builds on lessons 27 and 28.
#
# Must the network be the controller? It could be just the model, and leave the design to linear theory.
#
# ## Four designs
#
# *Feedback linearisation* learns $y(t+1) = f + g\,u(t)$ with two networks, and sets $u = (y^* - f)/g$, where
# $y^*$ follows poles of our choice. The others linearise the model wherever the plant now is. *Pole
# placement* solves for a controller with the wanted poles. *Minimum variance* aims straight at the reference.
# *Predictive control* plans $N_u$ inputs, to minimise
#
# $$\sum_{k=N_1}^{N_2} \big(r(t+k) - \hat y(t+k)\big)^2 + \rho \sum_{k=0}^{N_u - 1} \Delta u(t+k)^2$$
#
# Steps $N_1$ to $N_2$ are judged, $\Delta u$ is the input's change, and $\rho$ is its price. The controller
# applies the first of the inputs, and plans again at the next step.
#
# ## By hand
#
# The plant $y(t+1) = 0.5\,y(t) + 2u(t)$ is at rest, and we want 4. One move $\Delta u$ brings $2\Delta u$ and
# then $3\Delta u$. With $N_2 = 2$ and $\rho = 7$, the least of
# $(4 - 2\Delta u)^2 + (4 - 3\Delta u)^2 + 7\Delta u^2$ is at $\Delta u = (8 + 12)/(4 + 9 + 7) = 1$.

# %%
import numpy as np
import pandas as pd

import neurolab_ro as nl
from neurolab_ro import control, plots

nl.course.begin()

model = control.PlantModel.linear(a=[0.5], b=[2])
planner = control.Predictive(model, n2=2, nu=1, move_penalty=7)
first_input = planner.step(reference=4, y=0)
print(f"The first input is {first_input:.3f}.")
assert np.isclose(first_input, 1)

# %% [markdown]
# ## All on one plant
#
# A stirred tank's concentration is set by the flow of coolant. Toward the top of the range its gain rises and
# it rings, so no fixed gains suit it everywhere. All controllers get the same noise, limits and reference,
# and all neural ones the same model. The PID is tuned by an optimiser, on the true plant.
#
# Two of them are new. The *optimal* one is an inverse that was trained with a price on its input. The
# *hierarchical* one adds to the PID a forward model and an inverse, which both learn while it runs.

# %%
plant = control.StirredTank(noise=0.0002)
span = (0.075, 0.12)  # the lowest and the highest reference that we train for
u = control.random_steps(2000, plant.limits)
y = plant.respond(u)
model = control.identify(u=u, y=y, order=2)
practice = control.random_steps(400, span, hold=40, random_state=1)
pid = control.tune_pid(plant, practice, lead=0, jitter=0.1, generations=15)  # a restless input is allowed
inverse = control.generalised_inverse(model)
optimal_inverse = control.specialised_inverse(model, span, penalty=0.01)

controllers = {
    "PID": pid,
    "direct inverse": control.DirectInverse(inverse),
    "optimal": control.DirectInverse(optimal_inverse),
    "internal model": control.InternalModel(model),
    "feedforward": control.Feedforward(model, pid),
    "hierarchical": control.Hierarchical(model, pid),
    "feedback linearisation": control.FeedbackLinearisation(model),
    "pole placement": control.PolePlacement(model),
    "minimum variance": control.MinimumVariance(model),
    "predictive": control.Predictive(model),
}
reference = np.repeat([0.1, 0.118, 0.09, 0.078, 0.105, 0.085], 30)  # each level is held for 30 steps
runs = {}
measures = {}
for name, controller in controllers.items():
    runs[name] = control.simulate(plant, controller, reference)
    measures[name] = runs[name].measures()
table = pd.DataFrame(measures).T  # a row for each controller
print()
print(table.sort_values("IAE").round(3))

shown_runs = {name: runs[name] for name in ("PID", "internal model", "predictive")}
plots.show(plots.closed_loop(shown_runs), "29_tank")
assert table["IAE"].idxmin() == "predictive"
assert table["effort"]["internal model"] < table["effort"]["predictive"]

# %% [markdown]
# IAE is the integral of the absolute error, and effort the input's total movement. The predictive controller
# has the least error, and pays for it in effort. Those with a reference model or slow poles are gentler by
# design.
#
# Much of its lead comes from moving *before* the reference does. Hide the future, and it shrinks.

# %%
blind_run = control.simulate(plant, controllers["predictive"], reference, preview=False)
pid_iae = runs["PID"].iae
predictive_iae = runs["predictive"].iae
print(f"\nIts IAE is {predictive_iae / pid_iae:.2f} of the PID's,", end=" ")
print(f"or {blind_run.iae / pid_iae:.2f} if it cannot see ahead.")
assert blind_run.iae > 1.2 * predictive_iae

# %% [markdown]
# ## Too short a view
#
# Some plants first move the wrong way. A controller that looks only one step ahead then chases that first
# move, and the input runs away. A longer horizon sees past it.

# %%
a = [0.7]
b = [-0.1, 0.4]  # an input first pushes the output down, and only then up
largest_input = {}
for n2 in (1, 10):
    backward_plant = control.LinearPlant(a, b)
    exact_model = control.PlantModel.linear(a, b)
    planner = control.Predictive(exact_model, n2=n2, nu=1, limits=(-50, 50))
    run = control.simulate(backward_plant, planner, reference=np.ones(40))
    largest_input[n2] = np.abs(run.u).max()
print(f"\nThe largest input is {largest_input[1]:.0f} with a horizon of 1,", end=" ")
print(f"and {largest_input[10]:.1f} with one of 10.")
assert largest_input[1] == 50 and largest_input[10] < 3

# %% [markdown]
# ## Summary
#
# - A neural model can be linearised at each step, and any linear design applied to it.
# - Predictive control uses the limits and the coming reference in its plan.
# - Compare controllers on effort as well as on error, and with the same knowledge.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **29.1**, by hand. The plant $y(t+1) = 0.5\,y(t) + u(t)$ is at rest, and we want 4. Give the first input
#   for $N_2 = 2$, $N_u = 1$ and $\rho = 0.75$.
# - **29.2**, in code. `best_move(response, gap, penalty)` should return the one $\Delta u$ that minimises
#   $\sum (\text{gap} - \text{response}\cdot\Delta u)^2 + \rho\,\Delta u^2$.


# %%
def best_move(response, gap, penalty):
    raise NotImplementedError


nl.course.check("29.1", ...)
nl.course.check("29.2", best_move)

# %% [markdown]
# To go further:
#
# 1. Let the PID look ahead too, with `tune_pid(..., lead=9)`. How much of the gap does it close?
# 2. Raise the predictive controller's `move_penalty` until its effort equals the PID's. Which has lower IAE
#    then?
#
# ## Sources
#
# - D. Clarke, C. Mohtadi and P. Tuffs (1987), Generalized predictive control, *Automatica* 23.
