# %% [markdown]
# # 28. Control by inverse models
#
# The model of lesson 27 answers the question "which output will this input bring?" A controller faces the
# opposite question: "which input will bring the output that I want?" Can we train a network to answer that
# one, and let it run the plant?
#
# **After this lesson you will be able to**
#
# - derive the inverse of a linear plant, and say when it is unstable,
# - train an inverse from an experiment, through a model, or by imitating an operator,
# - use it in direct, adaptive and internal model control, and explain how each deals with a load.
#
# **You need first:** poles, zeros, loads and the PID controller (lesson 48), plant models (lesson 27), and
# backpropagation (lessons 10 and 25).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import control, plots
from neurolab_ro.plots.diagrams.inverse_control import direct_inverse_loop, three_cures, three_trainings

nl.course.begin()

# %% [markdown]
# ## The idea: undo the plant
#
# The simulated water heater of lesson 48 obeys $y(t+1) = a\,y(t) + b\,u(t)$, with $a = 0.8$ and $b = 0.4$.
# Write $y^*$ for the output that we want the plant to have at the next step. In this lesson we call it the
# *target*. It is a target for the plant, and not for a network's output. We put it in place of $y(t+1)$, and
# solve for the input:
#
# $$u(t) = \frac{y^*(t+1) - a\,y(t)}{b} = 2.5\,y^*(t+1) - 2\,y(t).$$
#
# In words, we subtract from the target what the plant will do by itself, and divide the rest by the effect of
# one unit of input. This formula is the plant's *inverse model*, or simply its *inverse*. To take the heater
# from 0 to 4 degrees, it gives $u = 10$ for one step, and then $u = 2$ to stay there.
#
# The equation of a nonlinear plant can seldom be solved for $u$, and often we do not even know it. So we let
# a network $G$ learn the inverse. It sees the target, and the same past as the model $F$ of lesson 27:
#
# $$u(t) = G\big(y^*(t+1),\ y(t), y(t-1), \dots,\ u(t-1), \dots\big).$$
#
# To use this network as the controller is called *direct inverse control*.

# %%
plots.show(direct_inverse_loop(), "28_direct_inverse")

# %% [markdown]
# The inverse and the plant undo each other, so the output equals the target. The diagram leaves out the
# delays that keep the past values. It has one more box, because a jump of the reference $r$ in a single step
# would need a huge input. The *reference model* turns that jump into a gentle path:
#
# $$y^*(t+1) = p\,y^*(t) + (1 - p)\,r(t+1).$$
#
# This is a little plant with the gain 1 and the pole $p$, which we choose. With $p = 0$ the target is the
# reference itself. With the library's default of $p = 0.7$, it covers 30% of the remaining way at each step.
#
# ## Three ways to train an inverse
#
# To train a network we need to know its right output, and the right $u$ is just what we are looking for.
# There are three ways round this difficulty. In each diagram, the dashed arrow is the error that trains $G$.

# %%
plots.show(three_trainings(), "28_three_trainings")

# %% [markdown]
# ### Generalised training: read an experiment backward
#
# We make an experiment with random inputs, as in lesson 27. The input $u(t)$ brought the output $y(t+1)$. So
# *if* we had wanted that output, $u(t)$ would have been the right answer. We feed the output that came into
# the network in place of $y^*$. The network's answer $\hat u$ should then equal $u$, so we minimise
#
# $$E = \frac12 \sum_t \big(u(t) - \hat u(t)\big)^2 .$$
#
# This is ordinary learning with a teacher. It has two weaknesses. It spends its effort wherever the
# experiment happened to go, and not where the controller will work. And if two different inputs bring the
# same output, it learns their mean, which may bring something quite different.
#
# ### Specialised training: send the error back through a model
#
# Here the network controls the plant while it learns, and the loss is the one that we really care about:
#
# $$E = \frac12 e^2, \qquad e = y^*(t+1) - y(t+1).$$
#
# A weight $w$ of the network changes the input $u$, the input changes the output $y$, and the output changes
# the loss. The chain rule multiplies these three effects, and $\partial E / \partial y = -e$, so
#
# $$\Delta w = -\eta\,\frac{\partial E}{\partial w}
# = \eta\; e\; \frac{\partial y}{\partial u}\; \frac{\partial u}{\partial w}.$$
#
# Backpropagation in $G$ gives the last factor. The factor $\partial y / \partial u$ belongs to the plant, and
# we cannot backpropagate through a tank of water. So we take that slope from the model $F$. In effect, the
# model is a last layer whose weights stay fixed, and it turns the error of the output into the delta
# $\delta = e\,\partial y/\partial u$ for the network's output $u$.
#
# ### Imitation: copy an operator
#
# If a person or an older controller already runs the plant, we record what this *operator* sees and does. The
# network gets the reference and the past, and learns the operator's input, with the same loss as in
# generalised training. No model is needed, and the operator's random slips average out. But the network must
# see all that the operator sees, and it learns the operator's bad habits too. Strictly, the result is a copy
# of a controller and not an inverse, but we use it in the same place.
#
# ## A worked example
#
# We take one step of specialised training on the heater. The inverse is a linear neuron,
# $u = w_1\,y^* + w_2\,y$, so $\partial u / \partial w_1 = y^*$ and $\partial u / \partial w_2 = y$. The model
# says that $\partial y / \partial u = b = 0.4$. Let the weights be $w = (2, -1)$ and the learning rate
# $\eta = 0.5$. The temperature is $y = 2$, and the target is $y^* = 3$.
#
# | step | calculation |
# |---|---|
# | the inverse acts | $u = 2 \cdot 3 - 1 \cdot 2 = 4$ |
# | the plant answers | $y(t+1) = 0.8 \cdot 2 + 0.4 \cdot 4 = 3.2$ |
# | the error of the output | $e = 3 - 3.2 = -0.2$ |
# | back through the model | $\delta = e\,b = -0.2 \cdot 0.4 = -0.08$ |
# | the first weight | $w_1 = 2 + 0.5 \cdot (-0.08) \cdot 3 = 1.88$ |
# | the second weight | $w_2 = -1 + 0.5 \cdot (-0.08) \cdot 2 = -1.08$ |
#
# In the same situation, the new weights would give $u = 3.48$, and the output would be 2.99. They are still
# far from the true $(2.5, -2)$, since one situation cannot fix two weights. That needs many different
# targets.
#
# ## From scratch
#
# Here are both trainings for the heater, whose input has no limits for now. The generalised one is a problem
# of least squares (lesson 31), and the specialised one is the table above in a loop.

# %%
HEATER_A = 0.8
HEATER_B = 0.4


def train_generalised(u, y):
    """Return the weights that best give u(t) from y(t + 1) and y(t)."""
    x = np.column_stack([y[1:], y[:-1]])
    return np.linalg.lstsq(x, u[:-1], rcond=None)[0]


def train_specialised(w, y, targets, rate, model_slope):
    """Control the heater from the output y through these targets, and return the weights that result."""
    for target in targets:
        x = np.array([target, y])
        u = w @ x
        y = HEATER_A * y + HEATER_B * u  # The plant answers.
        e = target - y
        delta = e * model_slope
        w = w + rate * delta * x
    return w


example_w = train_specialised(np.array([2.0, -1.0]), y=2, targets=[3], rate=0.5, model_slope=HEATER_B)
print(f"The worked example gives the weights {example_w.round(2)}.")

heater = control.LinearPlant([HEATER_A], [HEATER_B])
heater_u = control.random_steps(200, (0, 10))
generalised_w = train_generalised(heater_u, heater.respond(heater_u))
print(f"Generalised training gives {generalised_w.round(3)}.")

random_targets = np.random.default_rng(0).uniform(0, 5, size=500)
specialised_w = train_specialised(np.zeros(2), y=0, targets=random_targets, rate=0.1, model_slope=HEATER_B)
print(f"Specialised training gives {specialised_w.round(3)}.")

# %% [markdown]
# Both find the inverse that we derived. Now we put it in the loop, behind a reference model, and compare with
# the library. There, `PlantModel.linear` makes a model from known coefficients, `generalised_inverse` makes
# an experiment on a model and reads it backward, and `DirectInverse` is the controller. The settings
# `integral=0` and `drift=0` switch off an integrator and a filter for noise, which we will meet below.


# %%
def run_direct_inverse(w, r, pole, steps):
    """Control the heater from rest toward the constant r. Return its outputs."""
    y = 0.0
    target = 0.0
    outputs = []
    for _ in range(steps):
        outputs.append(y)
        target = pole * target + (1 - pole) * r
        u = w[0] * target + w[1] * y
        y = HEATER_A * y + HEATER_B * u
    return np.array(outputs)


our_y = run_direct_inverse(generalised_w, r=4, pole=0.7, steps=20)
print(f"\nThe first outputs are {our_y[:5].round(2)}.")

heater_model = control.PlantModel.linear([HEATER_A], [HEATER_B])
heater_inverse = control.generalised_inverse(heater_model)
heater_controller = control.DirectInverse(heater_inverse, pole=0.7, integral=0, drift=0)
library_y = control.simulate(heater, heater_controller, reference=np.full(20, 4.0)).y
largest_difference = np.abs(our_y - library_y).max()
print(f"They differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# ## A plant with no stable inverse
#
# Before we go on to a nonlinear plant, we must know of a trap. Take the plant $y(t+1) = u(t) + 2\,u(t-1)$, in
# which the larger part of an input's effect comes a step late. Its inverse is $u(t) = y^* - 2\,u(t-1)$. To
# hold the output at 1, it gives
#
# $$u = 1, -1,\ 3, -5,\ 11, -21, \dots$$
#
# The output is perfect while the input explodes, since each input must cancel twice the one before it. The
# polynomials of lesson 48 show the general rule. A plant $A\,y = B\,u$ has the inverse $B\,u = A\,y^*$, in
# which $A$ and $B$ have changed places. So **the zeros of a plant are the poles of its inverse**. Our plant
# has its zero at $-b_2/b_1 = -2$, outside the unit circle, as the fourth example of lesson 48 had at $+2$.
# Such a plant is called *non-minimum-phase*, and no training can give it an inverse that is both exact and
# stable.
#
# The cure is to ask for less. We aim two steps ahead, and choose the input as if we would hold it until then.
# With $u$ held, $y(t+2) = u + 2u$, so $u = y^*/3$, and nothing explodes. The library calls the number of
# steps the *lookahead*. It chooses the shortest one with which the loop soon comes to rest, and trains the
# inverse for it.

# %%
late_plant = control.LinearPlant(a=[0], b=[1, 2])
late_model = control.PlantModel.linear(a=[0], b=[1, 2])
late_controller = control.DirectInverse(control.generalised_inverse(late_model), pole=0, integral=0, drift=0)
late_run = control.simulate(late_plant, late_controller, reference=np.ones(5))
print(f"\nWith a lookahead of {late_model.lookahead}, the inputs are {late_run.u.round(2)},")
print(f"and the outputs are {late_run.y.round(2)}.")

# %% [markdown]
# The output arrives one step later than before, and the input is calm.
#
# ## An experiment: three inverses for the spring
#
# The plant is again the simulated mass on a spring, $y'' + y' + y + y^3 = u$, with noise in its measurements.
# We identify a model as in lesson 27, and train an inverse in each of the three ways.
#
# - `generalised_inverse` trains a network with 8 hidden neurons. The spring's model has a zero near $-0.95$.
#   As a pole of the inverse, it would make the input change its sign at every step, and shrink by only 5%
#   each time. So the lookahead is 2.
# - `specialised_inverse` lets its network control the model, which is safer than practising on the plant,
#   with random references from a range that we give. An input also affects all the later outputs, so the
#   errors go back through whole runs, by backpropagation through time (lesson 25). A small price on the moves
#   of the input, $0.01\,(u(t) - u(t-1))^2$ in standardised units, is added to each $e^2$ to keep it calm.
# - `imitate` needs an operator. Ours is simulated by a PID (lesson 48) with a shaky hand, which adds noise to
#   each input. We write its loop ourselves. A plant's `reset` puts it at rest and returns the first
#   measurement, and its `step` applies an input and returns the next one. A controller's `step` takes
#   $r(t+1)$ and $y(t)$, and returns $u(t)$. The network does not see the PID's sum of errors, but it sees the
#   last two inputs, from which it can estimate that sum.

# %%
NOISE = 0.01
SPAN = (-1.3, 1.3)  # These are the lowest and the highest reference that we train for.
ROWS = 1000
SHAKE = 1.0  # This is the standard deviation of the operator's slips.
SEEDS = range(3)


def watch_operator(spring, references, rng):
    """Let a shaky PID follow the references. Return what it measured, and the inputs that it gave."""
    operator = control.PID(kp=4, ki=0.6, kd=10, limits=spring.limits)
    low, high = spring.limits
    y = spring.reset()
    measurements = []
    inputs = []
    for next_reference in references[1:]:
        u = operator.step(next_reference, y) + rng.normal(0, SHAKE)
        u = np.clip(u, low, high)
        measurements.append(y)
        inputs.append(u)
        y = spring.step(u)
    return measurements, inputs


def learn_spring(seed):
    """Return a model of the spring, and its three inverses by name."""
    spring = control.Spring(noise=NOISE, random_state=seed)
    u = control.random_steps(ROWS, spring.limits, random_state=seed)
    model = control.identify(u=u, y=spring.respond(u), order=2, delay=1, random_state=seed)

    practice = control.random_steps(2 * ROWS, SPAN, hold=30, random_state=seed)  # Each level lasts 30 steps.
    seen, done = watch_operator(spring, practice, np.random.default_rng(seed))
    inverses = {
        "generalised": control.generalised_inverse(model),
        "specialised": control.specialised_inverse(model, SPAN, epochs=20, random_state=seed),
        "imitated": control.imitate(reference=practice[:-1], y=seen, u=done),
    }
    return model, inverses


learned = [learn_spring(seed) for seed in SEEDS]

# %% [markdown]
# The test has a new reference and new noise. The imitated controller gets no reference model, because the
# operator had none. We measure the IAE and the effort of lesson 48.
#
# One thing could make the comparison unfair. An inverse with a lookahead of 2 would read $r(t+2)$, and so
# learn of each change one step before the others. Such knowledge of the coming reference is called *preview*.
# With `preview=False`, every controller is told only $r(t+1)$.

# %%
POLE = 0.7
TEST_SEED = 100
test_spring = control.Spring(noise=NOISE, random_state=TEST_SEED)
test_reference = np.repeat([0, 1.2, -0.4, 0.6], 35)  # Each level is held for 35 steps.


def follow(inverse, pole):
    """Return the run of plain direct inverse control on the test reference."""
    controller = control.DirectInverse(inverse, pole=pole, integral=0, drift=0)
    return control.simulate(test_spring, controller, test_reference, preview=False)


def draw_pole(pole):
    """Return a figure of the first generalised inverse at work, behind a reference model with this pole."""
    _, inverses = learned[0]
    return plots.closed_loop(follow(inverses["generalised"], pole))


print(f"\nThese are medians of {len(SEEDS)} trainings.")
first_runs = {}
iae = {}
effort = {}
for name, pole in [("generalised", POLE), ("specialised", POLE), ("imitated", 0)]:
    runs = [follow(inverses[name], pole) for _, inverses in learned]
    first_runs[name] = runs[0]
    iae[name] = np.median([run.iae for run in runs])
    effort[name] = np.median([run.effort for run in runs])
    print(f"{name}: the IAE is {iae[name]:.1f}, and the effort is {effort[name]:.0f}.")


def draw_inverses(pole):
    """Return a figure of the three inverses, in which the generalised one has this pole."""
    shown_runs = first_runs.copy()
    if pole != POLE:
        _, first_inverses = learned[0]
        shown_runs["generalised"] = follow(first_inverses["generalised"], pole)
    return plots.closed_loop(shown_runs)


plots.slider(draw_inverses, "28_inverses", pole=[0, 0.2, 0.5, 0.7, 0.8, 0.9, 0.95], start=POLE)

# %% [markdown]
# In the upper panel, the generalised and the specialised inverse follow the gentle path of the reference
# model, in the same way for every step, although the spring's stiffness differs from level to level. That is
# what the fixed PID of lesson 48 could not do. The specialised inverse has the lowest IAE, although it stays
# a little below the highest level. The generalised one aims two steps ahead, and so follows the path one step
# late. The imitated controller overshoots and swings, a habit that it has copied from its PID.
#
# The lower panel shows a price. A force has little effect within a step or two, so the inverse uses large
# forces for small errors, even for those that are only noise. The generalised inverse trembles most. The
# specialised one was trained with noise and with a price on its moves, and needs less effort. By default, the
# library also filters the noise, by mixing each measurement with the model's prediction of it. That is the
# filter which `drift=0` switches off, and lesson 50 explains it.
#
# The slider sets the pole of the generalised inverse's reference model, and leaves the other two runs as they
# are. Move it both ways, and compare the speed of the output with the size of the input's first jump.
#
# ## A failure: a load that nobody modelled
#
# An inverse knows only the plant from which it learned. If a load $\ell$ is added to the heater's input, it
# brings $b\,\ell$ more than the inverse expects, so $y(t+1) = y^*(t+1) + b\,\ell$. The output misses the
# target by the same amount at every step, and nothing in the controller remembers the miss. The result is an
# offset. Here are three cures.

# %%
plots.show(three_cures(), "28_three_cures")

# %% [markdown]
# **An integrator.** As in the PID, we add up the errors, and we ask the inverse for a corrected target:
#
# $$c(t) = c(t-1) + k_i\,\big(y^*(t) - y(t)\big), \qquad u(t) = G\big(y^*(t+1) + c(t),\ y(t), \dots\big).$$
#
# The correction $c$ changes until the error is gone. `DirectInverse` does this unless we pass `integral=0`.
# It chooses a small $k_i$, and pauses the sum while the target is still far from the reference.
#
# **Adaptive inverse control.** We never stop the specialised training. After each step, we divide the error
# by the model's slope, which gives the extra input $\Delta u$ that would have removed it. The inverse learns
# the share $\eta$ of that:
#
# $$\Delta u = \frac{y^* - y}{\partial y / \partial u}, \qquad
# \Delta w = \eta\,\Delta u\; \frac{\partial u / \partial w}{\lVert \partial u / \partial w \rVert^2}.$$
#
# Here $\partial u / \partial w$ is the vector of the slopes for all the weights. The step has the same
# direction as that of specialised training, and only its length is new. A small step changes the inverse's
# answer by the dot product of $\partial u / \partial w$ with $\Delta w$ (lesson 31). In that product the
# squared length cancels, and $\eta\,\Delta u$ is left, whatever the size of the signals. Step by step, the
# load becomes part of what $G$ knows.
#
# **Internal model control.** The model runs beside the plant, on the same inputs, as a simulation with the
# output $\hat y$. The *mismatch* $m$ between the two holds all that the model does not know, and only this is
# fed back. The inverse controls the model, and aims it lower by the mismatch:
#
# $$\begin{aligned}
# m(t) &= y(t) - \hat y(t), \\
# y^*(t+1) &= p\,y^*(t) + (1 - p)\,\big(r(t+1) - m(t)\big), \\
# u(t) &= G\big(y^*(t+1),\ \hat y(t), \hat y(t-1), \dots,\ u(t-1), \dots\big).
# \end{aligned}$$
#
# Why does this remove the offset? In the steady state, the inverse has brought the model to $\hat y = r - m$.
# The plant is $m$ above the model, so $y = r$. With $r = 5$, for example, a plant that stays 1 below its
# model makes the inverse hold the model at 6.
#
# The model may be wrong, but $G$ must be an exact inverse of it. The library therefore tries the answer of
# $G$ on the model, corrects it by the $\Delta u$ above, with $\hat y$ in place of $y$, and repeats this a few
# times. Also, the plant must be stable. With a perfect model and no load, $m$ is 0, so the loop is open, and
# an open loop cannot move a pole (lesson 48).
#
# We hold the spring at 1, and add a load of 2 after 10 seconds.

# %%
LOAD_STEPS = 200
LAST_STEPS = 30  # The offset is the mean error of these last steps.
load = np.zeros(LOAD_STEPS)
load[50:] = 2


def run_with_load(model, inverse):
    """Return the runs of the plain inverse and of the three cures, by name."""
    controllers = {
        "plain": control.DirectInverse(inverse, integral=0, drift=0),
        "integrator": control.DirectInverse(inverse, drift=0),
        "adaptive": control.AdaptiveInverse(model, inverse, drift=0),
        "internal model": control.InternalModel(model, inverse),
    }
    runs = {}
    for name, controller in controllers.items():
        runs[name] = control.simulate(test_spring, controller, np.ones(LOAD_STEPS), load=load)
    return runs


load_runs = [run_with_load(model, inverses["generalised"]) for model, inverses in learned]
print(f"\nThese are medians of {len(SEEDS)} trainings, under a load.")
offset = {}
load_effort = {}
for name in load_runs[0]:
    offset[name] = np.median([abs(runs[name].y[-LAST_STEPS:].mean() - 1) for runs in load_runs])
    load_effort[name] = np.median([runs[name].effort for runs in load_runs])
    print(f"{name}: the offset is {offset[name]:.3f}, and the effort is {load_effort[name]:.0f}.")
plots.show(plots.closed_loop(load_runs[0]), "28_load")

# %% [markdown]
# When the load comes, the plain inverse goes almost 0.2 too high, and stays there. All three cures return to
# the reference. The curves of the integrator and of the adaptive inverse nearly coincide, since both add up
# the errors, one in $c$ and the other in the weights. Internal model control is pushed twice as far at first,
# because its inverse watches the model and does not brake the real mass. For the same reason its input is by
# far the calmest: the noise reaches the inverse only through the reference model.
#
# A fourth cure lets a PID work beside the inverse. That is the subject of lesson 49.
#
# ## Summary
#
# - An inverse model gives the input that brings a target. A reference model makes the targets gentle.
# - Generalised training reads an experiment backward. Specialised training sends the output's error back
#   through a forward model. Imitation copies an operator, faults included.
# - The zeros of a plant are the poles of its inverse. If one is outside the unit circle, or close to $-1$,
#   the controller must aim further ahead.
# - An inverse alone leaves an offset under a load. An integrator, continued learning or an internal model
#   removes it.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **28.1**, by hand. For the plant $y(t+1) = 0.8\,y(t) + 0.5\,u(t)$, give the input that takes the output
#   from 1 to 2 in one step.
# - **28.2**, in code. `inverse_input(r, y, before, a, b)` should return the input $u(t)$ that makes the next
#   output equal to `r`, for the plant $y(t+1) = a\,y(t) + b_1\,u(t) + b_2\,u(t-1)$. The array `b` holds $b_1$
#   and $b_2$, and `before` is $u(t-1)$.
# - **28.3**, by hand. The inverse $u = w_1\,y^* + w_2\,y$ has the weights $(1, -0.5)$. It controls the plant
#   $y(t+1) = 0.6\,y(t) + 0.5\,u(t)$, whose model is exact. The output is 2, and the target is 4. Give both
#   weights after one step of specialised training with $\eta = 0.2$.
# - **28.4**, in code. `train_inverse(w, targets, a, b, load, rate)` should train an inverse that has a bias,
#   $u = w_1\,y^* + w_2\,y + w_3$, with which it can learn a load. The plant is
#   $y(t+1) = a\,y(t) + b\,(u(t) + \ell)$, and starts at $y = 0$. Make one step of specialised training for
#   each of the `targets`, with $b$ as the model's slope, and return the three weights.


# %%
def inverse_input(r, y, before, a, b):
    raise NotImplementedError


def train_inverse(w, targets, a, b, load, rate):
    raise NotImplementedError


print()
nl.course.check("28.1", ...)
nl.course.check("28.2", inverse_input)
nl.course.check("28.3", ...)
nl.course.check("28.4", train_inverse)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **28.5**. Call `draw_pole` with 0.9 and with 0.2. What happens to the output, and to the input, whose
#   limits are $-10$ and 10?
# - **28.6**. How good must the model be for specialised training? Repeat the lesson's call of
#   `train_specialised` with the wrong slopes 0.2 and 0.8. Then try the slope $-0.4$, on the first 5 targets
#   only.
# - **28.7**. Program internal model control for the heater, from the three formulas, with $p = 0.7$, $r = 4$
#   and a load of $-1$. Use the wrong model $\hat y(t+1) = 0.7\,\hat y(t) + 0.5\,u(t)$, and its exact inverse.
#   Where is the output after 60 steps? Compare your run with that of
#   `control.InternalModel(model, pole=0.7)`, which finds the inverse by itself. Make its `model` with
#   `control.PlantModel.linear`.
#
# ## Sources
#
# - Psaltis, Sideris and Yamamura (1988), *A multilayered neural network controller*.
# - Jordan and Rumelhart (1992), *Forward models: supervised learning with a distal teacher*.
# - Hunt and Sbarbaro (1991), *Neural networks for nonlinear internal model control*.
# - Nørgaard, Ravn, Poulsen and Hansen (2000), *Neural Networks for Modelling and Control of Dynamic Systems*.
