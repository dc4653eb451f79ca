# %% [markdown]
# # 27. Identification
#
# In lesson 48 we knew the equation of every plant. A real machine comes with no equation. All that we can do
# is to push it, and to watch how it moves. How do we get from such measurements to a model that is good
# enough to control the machine? This task is called *system identification*.
#
# **After this lesson you will be able to**
#
# - plan an experiment that shows what a plant can do,
# - estimate a linear model by hand and in NumPy, and a neural model with the library,
# - test a model on a new experiment, and read a gain and poles from a trained network.
#
# **You need first:** plants, gain and poles (lesson 48), least squares and Taylor's approximation
# (lesson 31), Levenberg–Marquardt (lesson 11), autocorrelation (lesson 14), and the NARX network (lesson 16).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import control, plots
from neurolab_ro.plots.diagrams.identification import identification_cycle, model_beside_plant

nl.course.begin()

# %% [markdown]
# ## The idea: a model beside the plant
#
# We give the plant an input $u$, and record its output $y$. A model receives the same input and the outputs
# so far, and predicts the next output, $\hat y$. The plant then shows what the right answer was. So the plant
# is the teacher, and identification is learning with a teacher, in which the targets cost us nothing but the
# time of the experiment.

# %%
plots.show(model_beside_plant(), "27_model_beside_plant")

# %% [markdown]
# The boxes marked "delays" keep the latest values of a signal. The dashed arrow says that the error of the
# prediction, $e = y - \hat y$, changes the model's weights. A model that leads from the input to the output,
# as the plant does, is called a *forward model*.
#
# The work has four stages, and it seldom succeeds at the first attempt.

# %%
plots.show(identification_cycle(), "27_cycle")

# %% [markdown]
# If the model fails its test, we go back. Training may have stopped in a poor local minimum, the model may be
# too simple, or the experiment may have shown too little. We now take the stages in turn.
#
# ## Stage 1: the experiment
#
# Recall the simulated water heater of lesson 48, $y(t+1) = a\,y(t) + b\,u(t)$, and suppose that we do not
# know its $a = 0.8$ and $b = 0.4$. We find it running steadily at $u = 1$ and $y = 2$, and record it for a
# day. Every row of the record says the same thing, that $2 = 2a + b$. The values $a = 0$ and $b = 2$ fit that
# just as well as the true ones. A plant shows how it moves only if we make it move, or, as one says, if the
# input *excites* it.
#
# A good input has quick changes, which show the plant's first reaction, and long pauses, which show where it
# settles. For a linear plant it is enough to jump between two levels at irregular times. That is a
# *pseudo-random binary sequence*, or PRBS. A nonlinear plant behaves differently at each level, so the levels
# must be random too. `control.prbs` and `control.random_steps` make these two signals, from a number of rows
# and the lowest and the highest input.

# %%
figure, (binary_ax, steps_ax) = plots.panels(2, size=(7, 3.5), sharex=True)
binary_ax.plot(control.prbs(200, (-10, 10), hold=5), drawstyle="steps-post")  # A jump may come every 5 steps.
binary_ax.set(title="a pseudo-random binary sequence", ylabel="u")
steps_ax.plot(control.random_steps(200, (-10, 10)), drawstyle="steps-post")
steps_ax.set(title="random steps", xlabel="step", ylabel="u")
plots.show(figure, "27_signals")

# %% [markdown]
# The upper signal visits only the two ends of the range. The lower one visits levels in between, and holds
# each for 1 to 20 steps. We will use the lower one.
#
# ## Stage 2: the structure
#
# Next we decide what the model may see. A model of *order* $n$ sees the last $n$ outputs and the last $n$
# inputs. We collect them in one vector, whose elements are called the *regressors*:
#
# $$x(t) = \big(y(t), \dots, y(t-n+1),\ u(t), \dots, u(t-n+1)\big).$$
#
# Physics often suggests the order. The heater's future depends on one number, its temperature, so order 1 is
# enough. The future of a moving mass depends on its position and on its speed. One position does not tell the
# speed, but two successive positions do, so a mass needs order 2.
#
# Then we decide on the form of the model. It may be linear, or it may be a network $F$ with a hidden layer:
#
# $$\hat y(t+1) = w^\top x(t) \qquad \text{or} \qquad \hat y(t+1) = F\big(x(t)\big).$$
#
# The first is the difference equation of lesson 48, with the weights
# $w = (a_1, \dots, a_n, b_1, \dots, b_n)$. It is called an *ARX* model, for "autoregressive with an exogenous
# input", which means an input from outside. The second is the nonlinear ARX, or NARX, of lesson 16. Always
# try the simplest model first.
#
# ## Stage 3: the estimate
#
# To *estimate* a model is to train it. Each moment of the experiment gives one sample, with the inputs $x(t)$
# and the target $d(t) = y(t+1)$. For the linear model, the loss and its gradient are
#
# $$E = \frac12 \sum_t \big(d(t) - w^\top x(t)\big)^2, \qquad
# \frac{\partial E}{\partial w} = -\sum_t x(t)\,\big(d(t) - x(t)^\top w\big).$$
#
# At the minimum the gradient is zero. We move the terms with $w$ to one side, and have
#
# $$R\,w = c, \qquad R = \sum_t x(t)\,x(t)^\top, \qquad c = \sum_t x(t)\,d(t).$$
#
# These are the normal equations of lesson 31. The matrix $R$ adds up the products of the regressors with each
# other, and the vector $c$ adds up their products with the target. If all the samples are alike, as in our
# steady record, $R$ has no inverse, and the equations have many solutions. For a network there is no such
# formula, and we minimise the same loss by Levenberg–Marquardt.
#
# ### A worked example
#
# We give the heater the powers 3, 1 and 4. Our thermometer shows only whole degrees, and reads 1, 2, 2 and 3.
# This makes three samples.
#
# | $t$ | $y(t)$ | $u(t)$ | target $y(t+1)$ |
# |---|---|---|---|
# | 0 | 1 | 3 | 2 |
# | 1 | 2 | 1 | 2 |
# | 2 | 2 | 4 | 3 |
#
# The sums for $R$ are $\sum y^2 = 1 + 4 + 4 = 9$, $\sum y\,u = 3 + 2 + 8 = 13$ and
# $\sum u^2 = 9 + 1 + 16 = 26$. Those for $c$ are $\sum y\,d = 2 + 4 + 6 = 12$ and
# $\sum u\,d = 6 + 2 + 12 = 20$. The normal equations are therefore
#
# $$9a + 13b = 12, \qquad 13a + 26b = 20 .$$
#
# Twice the first minus the second gives $5a = 4$, so $a = 0.8$, and then $b = 4.8/13 = 0.369$. The true $b$
# is 0.4. We missed it because the last temperature was really 3.2. In a longer experiment, such errors matter
# less.
#
# ### From scratch
#
# One function turns an experiment into a table of samples, and another solves the normal equations.


# %%
def make_samples(u, y, order):
    """Return a table with the regressors x(t) in each row, and the targets y(t + 1)."""
    rows = []
    targets = []
    for t in range(order - 1, len(y) - 1):
        latest_outputs = [y[t - lag] for lag in range(order)]
        latest_inputs = [u[t - lag] for lag in range(order)]
        rows.append(latest_outputs + latest_inputs)  # The + joins the two lists.
        targets.append(y[t + 1])
    return np.array(rows), np.array(targets)


def fit_arx(u, y, order):
    """Return the weights a₁, a₂, …, b₁, b₂, … of the linear model with the least squared error."""
    x, d = make_samples(u, y, order)
    R = x.T @ x  # This product adds up x(t)·x(t)ᵀ over all the rows.
    c = x.T @ d
    return np.linalg.solve(R, c)


example_weights = fit_arx(u=[3, 1, 4], y=[1, 2, 2, 3], order=1)
print(f"The worked example gives a and b as {example_weights.round(3)}.")

# %% [markdown]
# The library's `control.identify` does stages 2 and 3. With `hidden=0` its model is linear, and `delay=1`
# tells it that an input shows after one step, with no dead time. We try both on a longer experiment without
# noise. The model's method `linearise`, which we will explain below, hands us its coefficients near a given
# output and input. A linear model has the same ones everywhere, so we ask at 0 and 0.

# %%
heater = control.LinearPlant(a=[0.8], b=[0.4])
heater_u = control.random_steps(200, (0, 10))
heater_y = heater.respond(heater_u)

our_weights = fit_arx(heater_u, heater_y, order=1)
heater_model = control.identify(u=heater_u, y=heater_y, order=1, delay=1, hidden=0)
coefficients = heater_model.linearise(0, 0)
library_weights = np.concatenate([coefficients.a, coefficients.b])
print(f"From 200 rows we find {our_weights.round(6)}, and the library finds {library_weights.round(6)}.")

# %% [markdown]
# ### One sample at a time
#
# A plant that is running delivers one new sample $x$, $d$ at every step, and we may want to improve the
# estimate at once. The new sample adds one term to each sum: $R_\text{new} = R + x\,x^\top$, and
# $c_\text{new} = c + x\,d$. The new weights must obey $R_\text{new}\,w_\text{new} = c_\text{new}$. On the
# right we put in $c = R\,w$, which the old weights obey, and then $R = R_\text{new} - x\,x^\top$:
#
# $$R_\text{new}\,w_\text{new} = R\,w + x\,d = R_\text{new}\,w + x\,(d - x^\top w).$$
#
# The last bracket is the error $e$ that the old weights make on the new sample. We multiply both sides by
# $R_\text{new}^{-1}$, and have
#
# $$w_\text{new} = w + R_\text{new}^{-1}\,x\,e .$$
#
# This is *recursive least squares*. It is the LMS rule of lesson 5, with the matrix $R^{-1}$ in place of the
# learning rate. As samples gather, $R$ grows, and the steps become smaller. We start with $w = 0$, and with
# $R$ as a small multiple of the identity matrix, so that it has an inverse. You will program this in exercise
# 27.4. For a network, $x$ is replaced by the gradient of $\hat y$ with respect to the weights. That is the
# *recursive prediction-error method*, which `identify` uses if you pass `method="recursive"`.
#
# ## Stage 4: the validation
#
# To *validate* a model is to test it on a second experiment, from which it has not learned. There are three
# tests.
#
# **Prediction one step ahead.** The regressors hold measured outputs, as in training. Even a poor model can
# look good in this test, since a plant moves little in one step.
#
# **Simulation.** The model gets only the inputs, and its own earlier predictions take the place of the
# measured outputs. For order 1 this is $\hat y(t+1) = F(\hat y(t), u(t))$. Errors can now pile up, so this
# test is much harder for a poor model. Lesson 16 called these two ways of running a NARX open loop and closed
# loop. Here we keep those words for loops with a controller. In both tests we report the root of the mean
# squared error, the RMSE of lesson 42, which the library calls the RMS error.
#
# **Correlation.** If the model has learned all that the input does, its one-step errors must be unrelated to
# the input. So we find the correlation of $e(t)$ with $u(t-k)$, for several lags $k$. This is called the
# *cross-correlation*, and it should be near 0. We also look at the autocorrelation of the errors. If that is
# near 0, the errors are *white*, and earlier errors could not help to predict the next one.
#
# ## An experiment: the spring that stiffens
#
# We identify the simulated mass on a spring of lesson 48, whose position $y$ answers the force $u$ by
#
# $$y'' + y' + y + y^3 = u .$$
#
# It is measured every 0.2 seconds, with noise of standard deviation 0.01. The model never sees this equation.
#
# By default, `identify` trains a few networks with 5 hidden tanh neurons, and averages them. As in lesson 16,
# each has a linear part beside its hidden layer. It trains them first to predict one step ahead, and then to
# simulate, and it sets some rows aside to decide when to stop. `control.validate` makes our three tests. A
# result depends on the random steps, the noise and the first weights, so we repeat everything with three
# seeds.

# %%
NOISE = 0.01
TRAINING_ROWS = 1000
VALIDATION_ROWS = 500
FULL_FORCE = 10
SEEDS = range(3)
VALIDATION_SEED = 100  # This differs from all the seeds for training.


def spring_experiment(rows, force, seed):
    """Push the spring with random steps between −force and force. Return the inputs and the measurements."""
    u = control.random_steps(rows, (-force, force), random_state=seed)
    spring = control.Spring(noise=NOISE, random_state=seed)
    return u, spring.respond(u)


def identify_spring(order=2, hidden=5, force=FULL_FORCE, seed=0):
    """Make an experiment on the spring, and return the model that is estimated from it."""
    u, y = spring_experiment(TRAINING_ROWS, force, seed)
    return control.identify(u=u, y=y, order=order, delay=1, hidden=hidden, random_state=seed)


new_u, new_y = spring_experiment(VALIDATION_ROWS, FULL_FORCE, VALIDATION_SEED)


def median_errors(models):
    """Return the median RMS errors of these models on the new experiment: one step ahead, and simulated."""
    validations = [control.validate(model, u=new_u, y=new_y) for model in models]
    one_step = np.median([validation.one_step_error for validation in validations])
    simulation = np.median([validation.simulation_error for validation in validations])
    return one_step, simulation


good_models = [identify_spring(seed=seed) for seed in SEEDS]
good_one_step, good_simulation = median_errors(good_models)
print(
    f"\nThe median RMS error is {good_one_step:.3f} one step ahead, and {good_simulation:.3f} in simulation."
)

model = good_models[0]
validation = control.validate(model, u=new_u, y=new_y)
plots.show(validation.plot(), "27_validation")

# %% [markdown]
# The figure shows the first of the three models. In the upper panel, the dots are the measurements, and the
# line is the simulation, which knows only the forces and how the run began. It follows every swing for 500
# steps. Its error is about 0.01, and no model could do better, since that is the noise of the measurements.
#
# In the lower panels, each bar is the correlation at one lag. Correlations that arise by chance stay mostly
# within the grey band. On the right, the errors are unrelated to the input, as they should be.
#
# But there are two surprises. On the left, the errors are not white. And the error one step ahead is *larger*
# than that of the simulation. Both come from the noise $\nu$ (the Greek letter nu) of the sensor. Take the
# heater, whose true output is $y$, and a perfect model of it. The model is given the measurement
# $y(t) + \nu(t)$, so it predicts $a\,(y(t) + \nu(t)) + b\,u(t) = y(t+1) + a\,\nu(t)$. This is compared with
# the next measurement, $y(t+1) + \nu(t+1)$, and the error is
#
# $$e(t+1) = \nu(t+1) - a\,\nu(t).$$
#
# Each error holds two values of the noise, which makes it larger than one. And each value of the noise enters
# two successive errors, with opposite signs, which gives them a negative correlation at lag 1. The spring's
# model reads two measurements, so each value enters three errors, and there is a bar at lag 2 as well. A
# simulation reads no measurements, and escapes all this. So with a noisy sensor, bars at the first lags on
# the left are no fault.
#
# ### What has the network learned?
#
# A network has no poles and no gain, since those belong to linear plants. But near one steady state, which is
# called an *operating point*, any smooth function is almost linear. Let $\tilde y$ and $\tilde u$ be the
# small deviations of the output and the input from that point. Taylor's approximation gives, for order 2,
#
# $$\tilde y(t+1) \approx a_1\,\tilde y(t) + a_2\,\tilde y(t-1) + b_1\,\tilde u(t) + b_2\,\tilde u(t-1),$$
#
# $$a_1 = \frac{\partial F}{\partial y(t)}, \quad a_2 = \frac{\partial F}{\partial y(t-1)}, \quad
# b_1 = \frac{\partial F}{\partial u(t)}, \quad b_2 = \frac{\partial F}{\partial u(t-1)} .$$
#
# In words, the coefficients are the slopes of the network with respect to its own inputs, and one backward
# pass finds them all. This is called *linearising* the model. The linear model has the gain
# $K = (b_1 + b_2)/(1 - a_1 - a_2)$, as in lesson 48. It also has poles. Recall that the powers of a complex
# pole turn by its angle $\theta$ at every step. In radians a whole turn is $2\pi$, so one swing lasts
# $2\pi/\theta$ steps, which is its *period*.
#
# We can check the gain against the physics. In a steady state $y'$ and $y''$ are 0, and the spring obeys
# $u = y + y^3$. So $du/dy = 1 + 3y^2$, and the true gain is $dy/du = 1/(1 + 3y^2)$. Below, `steady_input`
# asks the model for the force that holds a position, and `linearise` takes that position and that force. We
# look at the pole of the largest size, whose motion lasts longest. `np.angle` gives its angle in radians.

# %%
SECONDS_PER_STEP = 0.2

print()
gain_at = {}
period_at = {}
for position in [0.0, 0.75, 1.5]:
    linear = model.linearise(position, model.steady_input(position))
    gain_at[position] = linear.gain
    true_gain = 1 / (1 + 3 * position**2)
    print(f"At y = {position}, the model's gain is {linear.gain:.2f}, and the true gain is {true_gain:.2f}.")

    pole = linear.poles[np.abs(linear.poles).argmax()]
    angle = abs(np.angle(pole))
    print(f"  Its largest pole is {pole:.2f}, with the angle {angle:.2f}.")
    if angle > 0:  # A positive real pole does not swing.
        period_at[position] = 2 * np.pi / angle * SECONDS_PER_STEP
        print(f"  One swing takes {period_at[position]:.1f} seconds.")

# %% [markdown]
# The network has learned that the stretched spring is stiffer: it gives way less to a little more force, and
# it swings faster. The gain falls by a factor of almost 8, which is why no single PID suited all positions in
# lesson 48.
#
# ## Three ways to fail
#
# A model can have too low an order. It can have too simple a form, here a linear one. Or the experiment can
# be too timid, here with a tenth of the force. We make each mistake in turn, and validate as before. For the
# figure, `model.simulate` gives the simulation from the steady position `y_start`.

# %%
SHOWN_STEPS = 150
TIMID_FORCE = FULL_FORCE / 10


def draw_simulations(models_by_name):
    """Return a figure with a panel for each model, which shows its simulation of the new experiment."""
    count = len(models_by_name)
    size = (7, 0.8 + 1.6 * count)
    # With squeeze=False, axes is an array even if there is only one panel.
    figure, axes = plots.panels(count, size=size, sharex=True, sharey=True, squeeze=False)
    for ax, (name, model) in zip(axes.ravel(), models_by_name.items(), strict=True):
        ax.plot(new_y[:SHOWN_STEPS], ".", color="black", markersize=3)
        ax.plot(model.simulate(new_u[:SHOWN_STEPS], y_start=0))
        ax.set(title=name, ylabel="y")
    ax.set(xlabel="step")
    return figure


poor_models = {
    "order 1": [identify_spring(order=1, seed=seed) for seed in SEEDS],
    "linear": [identify_spring(hidden=0, seed=seed) for seed in SEEDS],
    "timid experiment": [identify_spring(force=TIMID_FORCE, seed=seed) for seed in SEEDS],
}
print("\nThese are the median RMS errors.")
first_models = {}
for name, models in poor_models.items():
    one_step, simulation = median_errors(models)
    print(f"{name}: {one_step:.2f} one step ahead, and {simulation:.2f} in simulation")
    first_models[name] = models[0]


def draw_experiment_size(force):
    """Return a figure of the three failures, in which the timid experiment has forces up to this one."""
    shown_models = first_models.copy()
    if force != TIMID_FORCE:
        shown_models["timid experiment"] = identify_spring(force=force)
    return draw_simulations(shown_models)


plots.slider(draw_experiment_size, "27_failures", force=[0.3, 1, 2, 3, 5, 10], start=TIMID_FORCE)

# %% [markdown]
# Again the dots are measured, and the lines are simulated. The model of order 1 cannot know the speed of the
# mass, so it misses the swings. The linear model swings, but it has one gain and one period for all
# positions. The timid model never saw the mass beyond the positions $-1$ and 1, so it does not know how stiff
# the spring becomes there. It swings too far at the large peaks, and comes back too late. All three are over
# twenty times worse in simulation than the good model. Notice how much milder the last two look one step
# ahead.
#
# The slider sets the largest force of the experiment in the lowest panel. Raise it, and watch the line close
# in on the dots. The swing after the deepest dip is the last part to come right.
#
# Each failure has its cure in the cycle. Raise the order until the validation stops improving clearly, which
# `identify` does by itself if you give no `order`. Add hidden neurons if a linear model fails. And make the
# experiment cover all the levels and speeds at which the controller will work. Once we have chosen among many
# models with the second experiment, an honest final figure needs a third, as lesson 12 explained.
#
# ## Summary
#
# - Identification is a cycle: make an experiment, choose a structure, estimate the model, and validate it.
# - The input must excite the plant, at all the levels at which the model will be used.
# - The model predicts $y(t+1)$ from the latest outputs and inputs. A linear one is estimated by least
#   squares, from all the rows at once or recursively, and a network by Levenberg–Marquardt.
# - Judge a model by its simulation of a new experiment, and by the correlation of its errors with the input.
# - The slopes of a network at an operating point are the coefficients of a linear model, which has a gain and
#   poles.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **27.1**, by hand. An experiment has given the model $y(t+1) = 0.8\,y(t) + 0.1\,u(t)$. At which level does
#   its output settle when the input stays at $u = 1$?
# - **27.2**, in code. `estimate(u, y)` should return the $a$ and the $b$ of $y(t+1) = a\,y(t) + b\,u(t)$,
#   from an experiment without noise. The arrays `u` and `y` are equally long. Do not call the lesson's
#   functions.
# - **27.3**, by hand. A model is $y(t+1) = 0.9\,y(t) - 0.05\,y(t)^3 + 0.4\,u(t)$. Give the input that holds
#   its output at $y = 2$. Then linearise it there, and give the pole and the gain.
# - **27.4**, in code. `estimate_recursively(u, y, start)` should estimate the same $a$ and $b$ as 27.2 by
#   recursive least squares, and return them. Begin with $w = (0, 0)$, and with $R$ equal to `start` times the
#   identity matrix. Take each sample once, in the order of time.


# %%
def estimate(u, y):
    raise NotImplementedError


def estimate_recursively(u, y, start):
    raise NotImplementedError


print()
nl.course.check("27.1", ...)
nl.course.check("27.2", estimate)
nl.course.check("27.3", ...)
nl.course.check("27.4", estimate_recursively)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **27.5**. Give `control.Spring(noise=NOISE)` the input `control.prbs(1000, (-10, 10), hold=40)`, and
#   identify it with order 2 and delay 1. Validate the model on `new_u` and `new_y`. Compare its
#   `steady_input` at the positions 0.5, 1 and 2 with the true force $y + y^3$. Where is the model weakest,
#   and why?
# - **27.6**. Take experiments from `spring_experiment`, and identify the spring with `method="recursive"`,
#   which trains only to predict one step ahead. Do this for each of the `SEEDS`, and compare the
#   `median_errors` of your list of models with those of `good_models`.
# - **27.7**. Give the heater a poor thermometer, with `control.LinearPlant([0.8], [0.4], noise=2)`. Apply
#   `fit_arx` to 1,000 and to 20,000 rows of random steps between 0 and 10. Do more rows bring it to the true
#   $a$? Try `identify` with `hidden=0` on the 1,000 rows. Use the formula for $e(t+1)$ to explain the
#   results.
#
# ## Sources
#
# - Ljung (1999), *System Identification: Theory for the User*, second edition.
# - Narendra and Parthasarathy (1990), *Identification and control of dynamical systems using neural
#   networks*.
# - Nørgaard, Ravn, Poulsen and Hansen (2000), *Neural Networks for Modelling and Control of Dynamic Systems*,
#   which also uses this spring as an example.
