# %% [markdown]
# # 28. Control by inverse models
#
# **Goals.** Learn an inverse in three ways; use it directly, beside a PID and with an internal model; know
# what to do when no exact inverse is stable. This builds on lesson 27.
#
# A model tells which output an input will bring. Why not ask the opposite question?
#
# ## The inverse
#
# $$u(t) = g\big(r(t+1), y(t), y(t-1), \dots, u(t-1), \dots\big)$$
#
# Here $r$ is the wanted output. *Generalised* training reads an experiment backward, with the output that
# came in place of $r$. *Specialised* training runs the loop, and sends the tracking error back through the
# plant's model, so it learns what matters for control. Or the network can imitate an *operator*.
#
# ## By hand
#
# The plant $y(t+1) = 0.5\,y(t) + 2u(t)$ has the inverse $u = (r - 0.5\,y)/2$. To go from 0 to 4 it gives
# $u = 2$, and then $u = 1$ to stay there.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import control, plots

nl.course.begin()

plant = control.LinearPlant(a=[0.5], b=[2])
exact_model = control.PlantModel.linear(a=[0.5], b=[2])
controller = control.InternalModel(exact_model, pole=0)
run = control.simulate(plant, controller, reference=[0, 4, 4, 4])
print("The inputs are", run.u.round(3))
assert np.allclose(run.u, [2, 1, 1, 1])

# %% [markdown]
# ## On the spring
#
# One step is too short for a real plant, so the reference first passes through a *reference model*, a filter
# with one pole. A *pole* $p$ is a motion that goes as $p^t$, and so fades if $|p| < 1$. The operator here is
# a PID with a shaky hand. A *PID* adds multiples of the error, of its sum (the *integrator*) and of its
# change.

# %%
plant = control.Spring(noise=0.01)
span = (-1.3, 1.3)  # the lowest and the highest reference that we train for
u = control.random_steps(1500, plant.limits)
y = plant.respond(u)
model = control.identify(u=u, y=y, order=2)
rng = np.random.default_rng(0)


class Operator(control.PID):
    """A PID controller with a shaky hand."""

    def correct(self, e, change, base):
        """Return the input that the PID would give, plus noise."""
        u = super().correct(e, change, base)
        return u + rng.normal(0, 1)


operator = Operator(kp=4, ki=0.6, kd=10)
practice = control.random_steps(2000, span, hold=30)
demonstration = control.simulate(plant, operator, practice)
imitation = control.imitate(reference=demonstration.reference, y=demonstration.measured, u=demonstration.u)
inverse = control.generalised_inverse(model)
specialised = control.specialised_inverse(model, span)
controllers = {
    "generalised": control.DirectInverse(inverse),
    "specialised": control.DirectInverse(specialised),
    "imitated": control.DirectInverse(imitation, pole=0),
}
reference = np.repeat([0, 1.2, -0.4, 0.6], 35)  # each level is held for 35 steps
print()
runs = {}
for name, controller in controllers.items():
    runs[name] = control.simulate(plant, controller, reference)
    print(f"{name}: {runs[name]}")
plots.show(plots.closed_loop(runs), "28_inverses")
assert all(np.abs(run.y - reference).mean() < 0.15 for run in runs.values())

# %% [markdown]
# ## A load that nobody modelled
#
# An inverse alone has no integrator, so a steady load leaves a steady error. `DirectInverse` adds one, unless
# we pass `integral=0`. There are three other cures. Let the inverse *go on learning*. Let a *PID* mend what
# the inverse leaves. Or run an *internal model* beside the plant, and take their difference from the
# reference.

# %%
controllers = {
    "direct": control.DirectInverse(inverse, integral=0),
    "adaptive": control.AdaptiveInverse(model, inverse),
    "feedforward": control.Feedforward(model, control.PID(kp=4, ki=0.6, kd=10)),
    "internal model": control.InternalModel(model, inverse),
}
reference = np.ones(150)
load = np.zeros(len(reference))
load[40:] = 2.0
print("\nThe offset")
runs = {}
offsets = {}
for name, controller in controllers.items():
    runs[name] = control.simulate(plant, controller, reference, load=load)
    final_level = runs[name].y[-30:].mean()
    offsets[name] = abs(final_level - reference[-1])
    print(f"  {name}: {offsets[name]:.3f}")
plots.show(plots.closed_loop(runs), "28_load")
assert all(offsets[name] < offsets["direct"] / 3 for name in offsets if name != "direct")

# %% [markdown]
# ## A plant with no stable inverse
#
# Let $y(t+1) = u(t) + 2u(t-1)$. To hold $y$ at 1, the inverse must give $u = 1, -1, 3, -5, 11, \dots$ The
# output is perfect while the input explodes. The plant's *zero*, the root of $z + 2$, is its inverse's pole,
# and it lies at −2.
#
# The cure is to ask for less: aim two steps ahead, with the input held. Then $u = 1/3$, and $y$ is 1 from the
# second step on. The library finds the shortest such *lookahead* that is safe.

# %%
plant = control.LinearPlant(a=[0], b=[1, 2])
exact_model = control.PlantModel.linear(a=[0], b=[1, 2])
inverse = control.generalised_inverse(exact_model)
controller = control.DirectInverse(inverse, pole=0, integral=0)
run = control.simulate(plant, controller, reference=np.ones(5))
print(f"\nWith a lookahead of {exact_model.lookahead}, u is {run.u.round(2)} and y is {run.y.round(2)}.")
assert exact_model.lookahead == 2 and np.allclose(run.u, 1 / 3, atol=1e-3)

# %% [markdown]
# ## Summary
#
# - An inverse is learned from an experiment, through a model, or from an operator.
# - On its own it leaves an offset; feedback or learning removes that.
# - A plant with a zero outside the unit circle has no stable inverse, so its controller must aim further
#   ahead.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **28.1**, by hand. For $y(t+1) = 0.8\,y(t) + 0.5\,u(t)$, give the input that takes $y$ from 1 to 2 in one
#   step.
# - **28.2**, in code. `inverse_input(r, y, before, a, b)` should return the input that brings $r$, for
#   $y(t+1) = a\,y(t) + b_0\,u(t) + b_1\,u(t-1)$. `before` is $u(t-1)$.


# %%
def inverse_input(r, y, before, a, b):
    raise NotImplementedError


nl.course.check("28.1", ...)
nl.course.check("28.2", inverse_input)

# %% [markdown]
# To go further:
#
# 1. Give `feedforward_inverse` a `models.CMAC()`, and use it in `control.Hierarchical`.
# 2. Lower the `pole` to 0.2. What happens to the effort, and to the limits?
#
# ## Sources
#
# - D. Psaltis, A. Sideris and A. Yamamura (1988), A multilayered neural network controller, *IEEE Control
#   Systems Magazine* 8.
# - K. Hunt and D. Sbarbaro (1991), Neural networks for nonlinear internal model control, *IEE Proceedings D*
#   138.
