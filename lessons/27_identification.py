# %% [markdown]
# # 27. Identification
#
# **Goals.** Plan an experiment; choose an order; estimate a model; validate it; linearise it. This builds on
# lessons 11 and 16.
#
# We can push a machine and watch it move. How do we get a model that is good enough to control it?
#
# ## The cycle
#
# *Experiment*, choose a *structure*, *estimate*, *validate*, and go back if the model fails. The structure is
# a NARX of order $n$:
#
# $$y(t+1) = f\big(y(t), \dots, y(t-n+1), u(t), \dots, u(t-n+1)\big)$$
#
# Levenberg–Marquardt estimates $f$ from all rows at once, and the recursive prediction-error method one row
# at a time. If the model has learned all that it can, its errors are unrelated to the inputs.
#
# ## By hand
#
# For $y(t+1) = a\,y(t) + b\,u(t)$, start at rest and hold $u = 1$. Suppose that we measure 0, 2 and 3. The
# first step gives $b = 2$. The second gives $2a + 2 = 3$, so $a = 0.5$. The output will settle at
# $b/(1 - a) = 4$.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import control, plots

nl.course.begin()

plant = control.LinearPlant(a=[0.5], b=[2])
u = control.prbs(100)  # a pseudo-random binary sequence
y = plant.respond(u)
model = control.identify(u=u, y=y, hidden=0)
linear = model.linearise(0, 0)
print(f"From a binary experiment: a = {linear.a.round(3)}, b = {linear.b.round(3)}")
assert plant.respond([1, 1, 1]).tolist() == [0, 2, 3]
assert np.allclose([*linear.a, *linear.b], [0.5, 2], atol=1e-3)

# %% [markdown]
# ## A spring that stiffens
#
# The plant is $y'' + y' + y + y^3 = u$, measured with a noise of 0.01. Random steps visit all levels, quickly
# and slowly. We validate on another experiment.

# %%
plant = control.Spring(noise=0.01)
u = control.random_steps(1500, plant.limits, random_state=1500)
y = plant.respond(u)

test_plant = control.Spring(noise=0.01, random_state=1)  # the same spring, with other noise
test_u = control.random_steps(500, plant.limits, random_state=500)
test_y = test_plant.respond(test_u)

model = control.identify(u=u, y=y)
validation = control.validate(model, u=test_u, y=test_y)
print()
print(model)
print(validation)
plots.show(validation.plot(), "27_validation")
assert model.order == 2 and validation.simulation_error < 0.03 and not validation.is_white

# %% [markdown]
# The simulation is about as near as the noise allows. Yet the one-step errors are not *white*, which would
# mean uncorrelated with the earlier ones. That is no fault here: each noisy measurement enters them again as
# a lag.
#
# Linearising the model shows what it has learned. Stretched, the spring is stiffer, so it swings faster and
# moves less for the same force.

# %%
print()
gains = []
for position in (0, 1.5):
    force = model.steady_input(position)  # the input that holds the spring there
    linear = model.linearise(position, force)
    gain = linear.b.sum() / (1 - linear.a.sum())
    gains.append(gain)
    true_gain = 1 / (1 + 3 * position**2)  # at rest u = y + y³, and the gain is dy/du
    radians_per_step = np.angle(linear.poles).max()
    frequency = radians_per_step / plant.dt
    print(f"At y = {position}: {frequency:.1f} rad/s, a gain of {gain:.2f} (truly {true_gain:.2f})")
assert gains[0] > 4 * gains[1]

# %% [markdown]
# ## Three ways to fail
#
# A model can be too simple in its order, or in its form. Or the experiment can be too timid: a network knows
# nothing of forces that it never felt.

# %%
timid_u = u / 10
timid_y = plant.respond(timid_u)
failures = {
    "order 1": control.identify(u=u, y=y, order=1),
    "linear": control.identify(u=u, y=y, order=2, hidden=0),
    "timid": control.identify(u=timid_u, y=timid_y, order=2),
}
shown_steps = 150
figure, ax = plots.panels()
ax.plot(test_y[:shown_steps], "k.", markersize=3, label="measured")
print("\nThe error in simulation")
for name, poor_model in failures.items():
    error = control.validate(poor_model, u=test_u, y=test_y).simulation_error
    simulated = poor_model.simulate(test_u[:shown_steps], y_start=0)
    ax.plot(simulated, linewidth=1, label=name)
    print(f"  {name}: {error:.2f}")
    assert error > 3 * validation.simulation_error
ax.set(xlabel="step", ylabel="y")
ax.legend(ncols=4, loc="lower left", bbox_to_anchor=(0, 1))
plots.show(figure, "27_failures")

# %% [markdown]
# ## Summary
#
# - The experiment must cover the levels and the speeds at which the model will be used.
# - Take the lowest order that validation cannot fault.
# - Judge by simulation on new data, and by the errors' correlation with the input.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **27.1**, by hand. Give the level at which $y(t+1) = 0.8\,y(t) + 0.1\,u(t)$ settles when $u = 1$.
# - **27.2**, in code. `estimate(u, y)` should return the $a$ and $b$ of $y(t+1) = a\,y(t) + b\,u(t)$, from an
#   experiment with no noise.


# %%
def estimate(u, y):
    raise NotImplementedError


nl.course.check("27.1", ...)
nl.course.check("27.2", estimate)

# %% [markdown]
# To go further:
#
# 1. Identify the spring from `control.prbs(1500, plant.limits, hold=40)`. Where is the model weakest?
# 2. Compare `method="recursive"` with the default.
#
# ## Sources
#
# - M. Nørgaard, O. Ravn, N. Poulsen and L. Hansen (2000), *Neural Networks for Modelling and Control of
#   Dynamic Systems*.
