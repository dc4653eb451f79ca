# %% [markdown]
# # 50. Model-based control
#
# In lessons 28 and 49, a network was the controller, or a part of it. If we wanted the optimal controller to
# behave differently, we had to train it again. But engineers have long known how to *calculate* a controller
# from a linear model, in a moment. Can we let the network be only the model, and calculate the controller
# from it, anew at every step?
#
# **After this lesson you will be able to**
#
# - cancel a plant's nonlinearity by feedback,
# - find the poles of any linear loop, and calculate a controller that puts them where you want them,
# - derive the controller with the least variance of the error, and filter the measurements that it uses.
#
# **You need first:** polynomials, poles and zeros (lesson 48), linearising a model (lesson 27), the lookahead
# (lesson 28), the stirred tank (lesson 49), and variance and covariance (lesson 32).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import control, plots
from neurolab_ro.plots.diagrams.model_based_control import (
    feedback_linearisation_loop,
    minimum_variance_loop,
    observer_loop,
    pole_placement_loop,
)

nl.course.begin()

# %% [markdown]
# ## Feedback linearisation: cancel what is nonlinear
#
# We need a nonlinear plant that is small enough for pencil and paper. Take the water heater of lesson 48, and
# warm it with hot water in place of electricity. As before, $y$ is the temperature above that of the cold
# water. The hot water has the temperature 50, and it replaces $u$ per cent of the tank's contents each
# minute. This simulated *mixer* obeys
#
# $$y(t+1) = 0.8\,y(t) + 0.01\,\big(50 - y(t)\big)\,u(t).$$
#
# The warmer the tank is, the less the hot water achieves. The equation is nonlinear, since it multiplies $y$
# by $u$. But it has a convenient form:
#
# $$y(t+1) = f + g\,u(t),$$
#
# where $f$ and $g$ depend only on the past. (These letters are the custom here, and do not mean an activation
# function or a gradient.) The number $f$ is where the plant would go with no input, and $g$ is the effect of
# one unit of input. The mixer has $f = 0.8\,y$ and $g = 0.01\,(50 - y)$. For an unknown plant, $f$ and $g$
# are two networks, which we train together so that $f + g\,u$ predicts the next output.
#
# However complicated $f$ and $g$ are, we can solve this form for the input that brings a target $y^*$:
#
# $$u(t) = \frac{y^*(t+1) - f}{g}.$$
#
# With this input, $y(t+1) = y^*(t+1)$, and the nonlinearity is gone. We are now free to choose how the output
# shall move, or, as one says, its *dynamics*. Say that we want it to behave like a linear plant with the
# poles $p_1$ and $p_2$. By lesson 48, the poles are the roots of the plant's polynomial, so we need one that
# is 0 at $z = p_1$ and at $z = p_2$:
#
# $$P = (1 - p_1 z^{-1})(1 - p_2 z^{-1}) = 1 - (p_1 + p_2)\,z^{-1} + p_1 p_2\,z^{-2},$$
#
# where $z^{-1}$ delays a signal by one step. So we compute the target by that plant's difference equation:
#
# $$y^*(t+1) = (p_1 + p_2)\,y(t) - p_1 p_2\,y(t-1) + (1 - p_1)(1 - p_2)\,r .$$
#
# Here and below, $r$ is the reference for the next step. The three coefficients add up to 1, so that the
# output settles at $r$. This is *feedback linearisation*.

# %%
plots.show(feedback_linearisation_loop(), "50_feedback_linearisation")

# %% [markdown]
# The measured output goes to three places: to both networks, and to the wanted dynamics. So the targets
# depend on the measured output, unlike those of the reference model of lesson 28. The method needs a plant of
# the form $f + g\,u$, and a $g$ that stays away from 0.
#
# ## Linearising the model at each step
#
# The next two methods work with any model $F$. Lesson 27 showed that near one point, a network is almost a
# linear model, whose coefficients are its slopes. We now take that point to be the *present* one: the latest
# outputs, and the last input. Write $\Delta y(t) = y(t) - y(t-1)$ for the change of a signal. For a model of
# order 1, $y(t+1) = F(y(t), u(t))$, and one step earlier $y(t) = F(y(t-1), u(t-1))$. We subtract the second
# equation from the first. By Taylor's approximation, $F$ changes by each slope times the change of that
# argument:
#
# $$\Delta y(t+1) \approx a\,\Delta y(t) + b\,\Delta u(t), \qquad
# a = \frac{\partial F}{\partial y}, \quad b = \frac{\partial F}{\partial u}.$$
#
# So the changes obey a linear difference equation, like the heater's. The mixer has $a = 0.8 - 0.01\,u$ and
# $b = 0.01\,(50 - y)$. At every step we find $a$ and $b$, design a controller for this linear plant, use it
# for one step, and throw it away. The controller thus follows the plant from one operating point to the next.
# This is also called *instantaneous linearisation*.
#
# ## Pole placement
#
# ### The poles of any linear loop
#
# In lesson 48 we found the pole of one particular loop. Now we do it for all. The plant is
# $A\,y = B\,(u + \ell)$, with the load $\ell$. The change of a signal is $u(t) - u(t-1) = (1 - z^{-1})\,u$,
# so we can treat $\Delta$ as the polynomial $1 - z^{-1}$. A linear controller computes its move $\Delta u$
# from past moves, references and outputs, so we can write it with three more polynomials:
#
# $$R\,\Delta u = T\,r - S\,y .$$
#
# It is called an *RST controller* after them. (These are not the $R$ and the $S$ of lessons 27 and 48.) For
# example, $R = 1$, $T = 2$ and $S = 3 - z^{-1}$ mean $\Delta u(t) = 2\,r - 3\,y(t) + y(t-1)$. Since the
# controller adds each move to the last input, it contains an integrator.

# %%
plots.show(pole_placement_loop(), "50_pole_placement")

# %% [markdown]
# The lower half of the diagram is the loop. Its box $1/(R\,\Delta)$ solves the controller's equation for $u$.
# The upper half designs the blue boxes at every step. To find the loop's equation, we multiply the plant's by
# $R\,\Delta$, and replace $R\,\Delta u$ by the controller's law:
#
# $$A\,R\,\Delta\,y = B\,(T\,r - S\,y) + B\,R\,\Delta\,\ell .$$
#
# We collect the terms with $y$ on the left:
#
# $$(A\,R\,\Delta + B\,S)\,y = B\,T\,r + B\,R\,\Delta\,\ell .$$
#
# This is a difference equation from $r$ to $y$. The bracket is the *closed-loop polynomial*, or
# *characteristic polynomial*, and **its roots are the poles of the loop**. Look also at the last term. A
# constant load has $\Delta \ell = 0$, so it leaves no offset.
#
# ### Solving for the controller
#
# *Pole placement* turns this round. We choose the polynomial $P$ that we want, and seek $R$ and $S$ such that
#
# $$A\,R\,\Delta + B\,S = P .$$
#
# This is known as a *Diophantine equation*. For a plant of order 1, $A = 1 - a z^{-1}$ and $B = b z^{-1}$.
# Two poles need two free numbers, so we try $R = 1$ and $S = s_0 + s_1 z^{-1}$. The left side becomes
#
# $$\begin{aligned}
# &(1 - a z^{-1})(1 - z^{-1}) + b z^{-1}(s_0 + s_1 z^{-1}) \\
# &\qquad = 1 - (1 + a - b\,s_0)\,z^{-1} + (a + b\,s_1)\,z^{-2}.
# \end{aligned}$$
#
# Two polynomials are equal if their coefficients are. So $1 + a - b\,s_0$ must be $p_1 + p_2$, and
# $a + b\,s_1$ must be $p_1 p_2$:
#
# $$s_0 = \frac{1 + a - p_1 - p_2}{b}, \qquad s_1 = \frac{p_1 p_2 - a}{b}.$$
#
# It remains to choose $T$. In the steady state the move is 0, so $T\,r = (s_0 + s_1)\,y$. We want $y = r$
# there, so $T = s_0 + s_1$. The whole law is
#
# $$u(t) = u(t-1) + (s_0 + s_1)\,r - s_0\,y(t) - s_1\,y(t-1).$$
#
# ### A plant of order 2
#
# For a plant of order 2, $R$ and $S$ each get one more coefficient, so there are four free numbers. The
# product $A\,R\,\Delta$ now reaches $z^{-4}$, so the loop has four poles, and we must choose them all. We
# keep our two in $P$. We put the other two at a value $o$, and collect them in the polynomial
# $O = (1 - o\,z^{-1})^2$. The equation to solve is then $A\,R\,\Delta + B\,S = P\,O$. Comparing the
# coefficients of $z^{-1}$ to $z^{-4}$ gives four linear equations, which the library solves.
#
# We do not want the two extra poles to slow down the answer to the reference. So we choose $T = t_0\,O$, with
# a number $t_0$. The loop's equation becomes $P\,O\,y = t_0\,B\,O\,r + B\,R\,\Delta\,\ell$, and we divide it
# by $P\,O$:
#
# $$y = \frac{t_0\,B}{P}\; r + \frac{B\,R\,\Delta}{P\,O}\; \ell .$$
#
# In the first term $O$ has cancelled, and we choose $t_0$ so that the gain of this term is 1. In the second
# term $O$ remains. So **$P$ decides how the loop follows the reference, and $O$ changes only how it answers
# loads and noise**. With $o$ near 0, the loop removes a load quickly, but it also reacts sharply to the noise
# of the sensor. With $o$ near 1 it is calm and slow. The roots of $O$ are called *observer poles*, because
# they do the same job as the observer, a filter that we will meet below.
#
# ## Minimum variance
#
# Why choose poles at all? We could aim straight at the reference. Suppose that the plant is shaken by white
# noise $\varepsilon$ (epsilon), with the mean 0 and the variance $\sigma^2$, so that
# $y(t+1) = \hat y + \varepsilon$, where $\hat y$ is the model's prediction. The expected squared error is
#
# $$\mathbb{E}\big[(r - \hat y - \varepsilon)^2\big]
# = (r - \hat y)^2 - 2\,(r - \hat y)\,\mathbb{E}[\varepsilon] + \mathbb{E}[\varepsilon^2]
# = (r - \hat y)^2 + \sigma^2 .$$
#
# No input can change $\sigma^2$, since that noise has not happened yet. The best that we can do is to make
# $\hat y = r$. The error is then only one step's noise, and this is *minimum-variance control*.
#
# Let $\hat y_0$ be the prediction if the input does not move. The linearised model says that
# $\hat y = \hat y_0 + b\,\Delta u$. As in lesson 49, we may also put a price $\rho$ on the move, and minimise
# $(r - \hat y_0 - b\,\Delta u)^2 + \rho\,\Delta u^2$. We set the derivative
# $-2b\,(r - \hat y_0 - b\,\Delta u) + 2\rho\,\Delta u$ to zero, and have
#
# $$\Delta u = \frac{b\,(r - \hat y_0)}{b^2 + \rho}, \qquad \text{which for } \rho = 0 \text{ is} \qquad
# \Delta u = \frac{r - \hat y_0}{b}.$$

# %%
plots.show(minimum_variance_loop(), "50_minimum_variance")

# %% [markdown]
# The diagram shows the law for $\rho = 0$: the model predicts, and the move is the predicted error divided by
# the model's slope. On a curved model this is not exact, so the library repeats the calculation up to three
# times from the improved input. Its setting `move_penalty` is $\rho/b^2$, and is 0 by default.
#
# ## A worked example
#
# The mixer had $y(t-1) = 18$ and $u(t-1) = 17.5$, and is now at $y(t) = 20$. We want $r = 26$, with both
# poles at 0.6. Here $f = 16$, $g = b = 0.3$, and $a = 0.8 - 0.175 = 0.625$. The poles have the sum 1.2 and
# the product 0.36, and $(1 - 0.6)^2 = 0.16$.
#
# | method | step | calculation |
# |---|---|---|
# | feedback linearisation | target | $y^* = 1.2 \cdot 20 - 0.36 \cdot 18 + 0.16 \cdot 26 = 21.68$ |
# | | input | $u = (21.68 - 16)/0.3 = 18.93$ |
# | pole placement | $s_0$ | $(1 + 0.625 - 1.2)/0.3 = 1.4167$ |
# | | $s_1$ | $(0.36 - 0.625)/0.3 = -0.8833$ |
# | | input | $u = 17.5 + 0.5333 \cdot 26 - 1.4167 \cdot 20 + 0.8833 \cdot 18 = 18.93$ |
# | minimum variance | prediction | $\hat y_0 = 16 + 0.3 \cdot 17.5 = 21.25$ |
# | | input | $u = 17.5 + (26 - 21.25)/0.3 = 33.33$ |
#
# The first two methods were asked for the same poles, and they reach the same input, because for the mixer
# the equation of the changes happens to be exact. On most plants they differ. Minimum variance wants to
# arrive in one step, and its move is eleven times as large.
#
# ## From scratch
#
# Each law is a short function of the reference, the last two outputs and the last input.

# %%
HOT = 50
POLE = 0.6  # Both wanted poles lie here.


def mixer(y, u):
    """Return the mixer's next temperature."""
    return 0.8 * y + 0.01 * (HOT - y) * u


def slopes_at(y, u):
    """Return the a and the b of the mixer, linearised at this output and this input."""
    a = 0.8 - 0.01 * u
    b = 0.01 * (HOT - y)
    return a, b


def feedback_linearisation(r, y, previous_y, previous_u):
    """Return the input that makes the mixer follow the wanted dynamics."""
    f = mixer(y, 0)
    g = mixer(y, 1) - f
    target = 2 * POLE * y - POLE**2 * previous_y + (1 - POLE) ** 2 * r
    return (target - f) / g


def pole_placement(r, y, previous_y, previous_u):
    """Design a controller for the present operating point, and return its input."""
    a, b = slopes_at(y, previous_u)
    s0 = (1 + a - 2 * POLE) / b
    s1 = (POLE**2 - a) / b
    return previous_u + (s0 + s1) * r - s0 * y - s1 * previous_y


def minimum_variance(r, y, previous_y, previous_u):
    """Return the input for which the prediction equals the reference."""
    _, b = slopes_at(y, previous_u)
    unmoved_y = mixer(y, previous_u)
    return previous_u + (r - unmoved_y) / b


LAWS = {
    "feedback linearisation": feedback_linearisation,
    "pole placement": pole_placement,
    "minimum variance": minimum_variance,
}
for name, law in LAWS.items():
    print(f"From the start of the worked example, {name} gives u = {law(26, 20, 18, 17.5):.2f}.")

# %% [markdown]
# Now we close the loop. The mixer rests at 10 degrees, and is sent to 26. After 30 minutes the valve starts
# to let through 5 less than the $u$ that we ask for, which is a load of $-5$.
#
# We compare our three laws with the library's. Ours know the true equation. The library's get only a network,
# which we identify from an experiment, so they can agree with ours only as far as that network is exact.
# `control.Plant` makes a plant of our function, from a first output and the input that holds it at `rest`. In
# the experiment, `hold=(1, 10)` keeps each random input for 1 to 10 steps.

# %%
VALVE_LIMITS = (0, 50)
FIRST_Y = 10.0
FIRST_U = 0.2 * FIRST_Y / (0.01 * (HOT - FIRST_Y))  # This input holds the mixer at FIRST_Y.
mixer_reference = np.repeat([FIRST_Y, 26], [5, 55])  # The first level lasts 5 steps, and the second 55.
mixer_loads = np.repeat([0, -5], 30)


def run_mixer(law, reference, loads):
    """Control the mixer by this law, from rest. Return its outputs."""
    outputs = [FIRST_Y]
    previous_y = FIRST_Y
    u = FIRST_U
    for t in range(len(reference) - 1):
        y = outputs[t]
        u = law(reference[t + 1], y, previous_y, u)
        u = np.clip(u, *VALVE_LIMITS)  # The star passes the two limits as two arguments.
        outputs.append(mixer(y, u + loads[t]))
        previous_y = y
    return np.array(outputs)


mixer_plant = control.Plant(mixer, FIRST_Y, rest=FIRST_U, limits=VALVE_LIMITS)
mixer_u = control.random_steps(600, VALVE_LIMITS, hold=(1, 10))
mixer_model = control.identify(u=mixer_u, y=mixer_plant.respond(mixer_u), order=1, delay=1)
library_laws = {
    "feedback linearisation": control.FeedbackLinearisation(mixer_model, poles=(POLE, POLE), drift=0),
    "pole placement": control.PolePlacement(mixer_model, poles=(POLE, POLE)),
    "minimum variance": control.MinimumVariance(mixer_model, drift=0),
}

print()
our_y = {}
difference = {}
figure, ax = plots.panels()
ax.plot(mixer_reference, "--", color="black", linewidth=1, drawstyle="steps-post", label="reference")
for name, law in LAWS.items():
    our_y[name] = run_mixer(law, mixer_reference, mixer_loads)
    library_run = control.simulate(mixer_plant, library_laws[name], mixer_reference, load=mixer_loads)
    difference[name] = np.abs(our_y[name] - library_run.y).max()
    print(f"With {name}, our run ends at {our_y[name][-1]:.1f},", end=" ")
    print(f"and stays within {difference[name]:.2f} of the library's.")
    ax.plot(our_y[name], label=name)
ax.set(xlabel="minutes", ylabel="temperature y")
ax.legend()
plots.show(figure, "50_mixer")

# %% [markdown]
# Minimum variance jumps to the reference in one step. The other two rise along the same curve, so that one
# hides the other, until the load comes. Then pole placement returns to the reference, as its equation
# promised. The other two keep an offset, because their predictions are wrong at every step, and nothing in
# them remembers it. Feedback linearisation suffers most, since it starts each new target from the output that
# is already too low.
#
# ## The observer: a filter for loads and noise
#
# Feedback linearisation and minimum variance have a second weakness. They divide by a small slope, and so
# they turn the noise of the sensor into large moves. One device cures both faults. An *observer* keeps an
# estimate $\bar y$ of the true output, and an estimate $m$ of the *mismatch*. Here this word means the amount
# by which the model misses in a single step, and not over a whole simulation as in lesson 28. The observer
# predicts, compares with the measurement $y$, and corrects both estimates by shares $L_1$ and $L_2$ of the
# error:
#
# $$\begin{aligned}
# \hat y(t) &= F\big(\bar y(t-1),\ u(t-1)\big) + m(t-1), & e &= y(t) - \hat y(t), \\
# \bar y(t) &= \hat y(t) + L_1\,e, & m(t) &= m(t-1) + L_2\,e .
# \end{aligned}$$

# %%
plots.show(observer_loop(), "50_observer")

# %% [markdown]
# In the diagram, the measurement no longer reaches the control law directly. The law uses $\bar y$ in place
# of $y$, and adds $m$ to its predictions. With $L_1 < 1$, only a part of the noise gets through. And $m$ is
# an integrator, which goes on changing until the predictions are right on average, so that the offset
# disappears. (A model of order 2 needs an estimate of the previous output too, which is corrected in the same
# way.) This is the filter that `drift=0` has been switching off.
#
# ### The best shares: the Kalman filter
#
# How large should the shares be? The *Kalman filter* chooses those that make the errors of the estimates
# least. Call these errors $\xi_1$ and $\xi_2$ (the Greek letter xi). Before the correction, $\xi_1$ is the
# true output minus $\hat y$, and $\xi_2$ is the true mismatch minus $m$. We never know them, but we can
# calculate how large they tend to be. We assume that their means are 0, so their covariance matrix
# (lesson 32) has the elements $V_{ij} = \mathbb{E}[\xi_i\,\xi_j]$. Thus $V_{11}$ and $V_{22}$ are their
# variances, and $V_{12} = V_{21}$ is their covariance.
#
# **The share for the output.** The measurement is the true output plus a noise $\nu$, so $e = \xi_1 + \nu$.
# We measure the output in such units that the noise has the variance 1. The noise is independent of both
# errors, and so
#
# $$\mathbb{E}[e^2] = V_{11} + 1, \qquad \mathbb{E}[\xi_1\,e] = V_{11}, \qquad
# \mathbb{E}[\xi_2\,e] = V_{21}.$$
#
# The correction adds $L_1 e$ to the estimate, and leaves the error $\xi_1 - L_1 e$. We square this, and take
# the expectation of each term. The new variance is $V_{11} - 2 L_1 V_{11} + L_1^2\,(V_{11} + 1)$. Its
# derivative with respect to $L_1$ is zero at
#
# $$L_1 = \frac{V_{11}}{V_{11} + 1}.$$
#
# So the less sure the prediction is, the more we believe the sensor. If both are equally sure, $L_1$ is a
# half.
#
# **The share for the mismatch.** In the same way, the error $\xi_2 - L_2 e$ has the variance
# $V_{22} - 2 L_2 V_{21} + L_2^2\,(V_{11} + 1)$, which is least at
#
# $$L_2 = \frac{V_{21}}{V_{11} + 1}.$$
#
# No sensor measures the mismatch. But if $m$ is too low, the prediction tends to be too low as well, and the
# covariance $V_{21}$ says how strongly the two go together.
#
# **The errors that remain.** We multiply out the product of two corrected errors, where $i$ and $j$ are 1 or
# 2:
#
# $$\begin{aligned}
# &\mathbb{E}\big[(\xi_i - L_i e)(\xi_j - L_j e)\big] \\
# &\qquad = V_{ij} - L_i V_{1j} - L_j V_{i1} + L_i L_j\,(V_{11} + 1).
# \end{aligned}$$
#
# The last two terms cancel, since $L_i\,(V_{11} + 1) = V_{i1}$. So the correction replaces each $V_{ij}$ by
# $V_{ij} - L_i V_{1j}$. A measurement makes us surer.
#
# **One step forward.** Then time passes, which makes us less sure. A load may come or go, so we assume that
# the true mismatch takes a random step, whose standard deviation is $q$ times that of the noise. This adds
# $q^2$ to $V_{22}$. The next prediction is $F(\bar y, u) + m$, and $F$ has the slope $a$, so it is wrong by
# $a\,\xi_1 + \xi_2$. The error of $m$ stays $\xi_2$. As a vector, the new errors are $\Phi\,\xi$, with the
# matrix $\Phi$ (phi) below. The matrix $V$ is the expectation of the outer product $\xi\,\xi^\top$, and
# $(\Phi\,\xi)(\Phi\,\xi)^\top = \Phi\,\xi\,\xi^\top \Phi^\top$. Hence
#
# $$V \leftarrow \Phi\,(V + Q)\,\Phi^\top, \qquad
# \Phi = \begin{pmatrix} a & 1 \\ 0 & 1 \end{pmatrix}, \quad
# Q = \begin{pmatrix} 0 & 0 \\ 0 & q^2 \end{pmatrix}.$$
#
# The number $q$ is the library's `drift`. A large one finds a load quickly, and passes more noise. By default
# the library takes the largest with which the loop is robust (lesson 49), and the input stays calm.
#
# ### One step of the filter
#
# Let the model be $F = 0.75\,y + 0.5\,u$, and let $q = 0.5$. The last step left $\bar y = 10$ and $m = 0.5$,
# with $V_{11} = 0.8$, $V_{12} = 0.3$ and $V_{22} = 0.35$. We then gave $u = 5$, and now measure 12.5. The
# first three rows are $\Phi\,(V + Q)\,\Phi^\top$, multiplied out.
#
# | step | calculation |
# |---|---|
# | forward | $V_{22} = 0.35 + 0.5^2 = 0.6$ |
# | | $V_{11} = 0.75^2 \cdot 0.8 + 2 \cdot 0.75 \cdot 0.3 + 0.6 = 1.5$ |
# | | $V_{12} = 0.75 \cdot 0.3 + 0.6 = 0.825$ |
# | shares | $L_1 = 1.5/2.5 = 0.6$, $L_2 = 0.825/2.5 = 0.33$ |
# | prediction | $\hat y = 7.5 + 2.5 + 0.5 = 10.5$, so $e = 2$ |
# | correction | $\bar y = 10.5 + 0.6 \cdot 2 = 11.7$, $m = 0.5 + 0.33 \cdot 2 = 1.16$ |
# | what remains | $V_{11} = 1.5 - 0.6 \cdot 1.5 = 0.6$, $V_{12} = 0.825 - 0.6 \cdot 0.825 = 0.33$ |
# | | $V_{22} = 0.6 - 0.33 \cdot 0.825 = 0.328$ |
#
# The function below is this table. A model can be called like a function, so `model(y, u)` is $F(y, u)$.


# %%
def observe(model, estimates, V, u, y, drift):
    """Return the estimates (ȳ, m) and their covariance, after the input u has brought the measurement y."""
    estimated_y, mismatch = estimates
    a = model.linearise(estimated_y, u).a[0]
    Phi = np.array([[a, 1], [0, 1]])
    Q = np.array([[0, 0], [0, drift**2]])
    V = Phi @ (V + Q) @ Phi.T
    L = V[:, 0] / (V[0, 0] + 1)

    predicted_y = model(estimated_y, u) + mismatch
    new_estimates = np.array([predicted_y, mismatch]) + L * (y - predicted_y)
    new_V = V - np.outer(L, V[0])
    return new_estimates, new_V


example_model = control.PlantModel.linear([0.75], [0.5])
example_V = np.array([[0.8, 0.3], [0.3, 0.35]])
example_estimates, example_V = observe(example_model, [10, 0.5], example_V, u=5, y=12.5, drift=0.5)
print(f"\nOne step of the filter gives the estimates {example_estimates.round(2)}, and V is")
print(example_V.round(3))

# %% [markdown]
# Now we run the filter for an hour on a noisy mixer, with a constant input and a load. We know how the mixer
# starts, so $V$ starts at 0. The library's `control.Observer` runs beside ours, and keeps its two estimates
# as `state`. A simulated plant also tells us its true `output`, without the noise.

# %%
DRIFT = 0.05
noisy_mixer = control.Plant(mixer, FIRST_Y, noise=0.2)
estimates = np.array([FIRST_Y, 0])
V = np.zeros((2, 2))
library_observer = control.Observer(estimates.copy(), V.copy(), DRIFT)
for _ in range(60):
    measurement = noisy_mixer.step(FIRST_U, load=3)
    estimates, V = observe(mixer_model, estimates, V, FIRST_U, measurement, DRIFT)
    library_observer.update(mixer_model, [FIRST_U], measurement)

# The mixer has settled, so its next output equals its present one.
true_mismatch = noisy_mixer.output - mixer(noisy_mixer.output, FIRST_U)
print(f"\nUnder a load, the true output and mismatch are {noisy_mixer.output:.2f} and {true_mismatch:.2f}.")
print(f"Our observer finds {estimates.round(2)}, and the library's finds {library_observer.state.round(2)}.")

# %% [markdown]
# The two agree, and both have found the mismatch, although no sensor measures it.
#
# ## An experiment: the stirred tank
#
# We return to the simulated reactor of lesson 49. The flow of coolant $u$ sets the concentration $y$, by way
# of the temperature $\theta$:
#
# $$\begin{aligned}
# \frac{dy}{dt} &= 1 - y - k\,y, & k &= 7.2 \cdot 10^{10}\,\exp(-10000/\theta), \\
# \frac{d\theta}{dt} &= (1 + c)\,(350 - \theta) + 200\,k\,y, & c &= 0.01\,u\,\big(1 - \exp(-700/u)\big).
# \end{aligned}$$
#
# The tank does not have exactly the form $f + g\,u$, so the library trains the two networks to come as close
# to the model as they can. The model has order 2, so pole placement needs two observer poles, which we put at
# 0.7. The reference goes up to where the tank rings, and then far down. After 10 minutes a load takes away 2
# litres of coolant a minute. There is no preview. We run feedback linearisation and minimum variance both
# with their observers and without.

# %%
NOISE = 0.0002
ROWS = 1000
SEEDS = range(3)
TEST_SEED = 100
OBSERVER_POLE = 0.7
LAST_STEPS = 20  # The offset is the mean error of these last steps.


def identify_tank(seed):
    """Make an experiment on the tank, and return the model that is estimated from it."""
    tank = control.StirredTank(noise=NOISE, random_state=seed)
    u = control.random_steps(ROWS, tank.limits, random_state=seed)
    return control.identify(u=u, y=tank.respond(u), order=2, delay=1, random_state=seed)


models = [identify_tank(seed) for seed in SEEDS]
test_tank = control.StirredTank(noise=NOISE, random_state=TEST_SEED)
test_reference = np.repeat([0.1, 0.118, 0.085], [20, 40, 100])
test_loads = np.repeat([0, -2], [100, 60])


def follow(controller):
    """Return the run of this controller on the test reference, under the load."""
    return control.simulate(test_tank, controller, test_reference, load=test_loads, preview=False)


def draw_drift(drift):
    """Return a figure of minimum-variance control, whose observer has this drift."""
    return plots.closed_loop(follow(control.MinimumVariance(models[0], drift=drift)))


def run_all(model, pole=POLE):
    """Return the runs of the five controllers that use this model, by name."""
    poles = (pole, pole)
    controllers = {
        "feedback linearisation": control.FeedbackLinearisation(model, poles),
        "pole placement": control.PolePlacement(model, poles, observer=OBSERVER_POLE),
        "minimum variance": control.MinimumVariance(model),
        "feedback linearisation, no observer": control.FeedbackLinearisation(model, poles, drift=0),
        "minimum variance, no observer": control.MinimumVariance(model, drift=0),
    }
    return {name: follow(controller) for name, controller in controllers.items()}


all_runs = [run_all(model) for model in models]
print(f"\nThese are medians of {len(SEEDS)} models.")
iae = {}
effort = {}
offset = {}
for name in all_runs[0]:
    runs = [runs_by_name[name] for runs_by_name in all_runs]
    iae[name] = np.median([run.iae for run in runs])
    effort[name] = np.median([run.effort for run in runs])
    offset[name] = np.median([abs(run.y[-LAST_STEPS:].mean() - test_reference[-1]) for run in runs])
    print(f"{name}: IAE {iae[name]:.3f}, effort {effort[name]:.0f}, offset {offset[name]:.4f}")


def draw_pole(pole):
    """Return a figure of the three laws with the first model, when both wanted poles lie here."""
    runs_by_name = all_runs[0] if pole == POLE else run_all(models[0], pole)
    return plots.closed_loop({name: runs_by_name[name] for name in LAWS})


plots.slider(draw_pole, "50_tank", pole=[0, 0.2, 0.4, 0.6, 0.8, 0.9], start=POLE)

# %% [markdown]
# In the upper panel, feedback linearisation and pole placement approach each level smoothly. The tank no
# longer rings, since its own poles have been replaced by ours. Pole placement is slower on the way up,
# because on this plant the linearised model is only an approximation. Minimum variance is the quickest, and
# has the lowest IAE. The lower panel shows how it does that: at each change of the reference, it drives the
# input to a limit, and then brakes hard. After the load, all three return to the reference.
#
# The last two printed lines show what the observer is worth. Without it, both controllers keep an offset, and
# minimum variance spends more than twice the effort.
#
# The slider sets both wanted poles, which minimum variance does not use. At 0.9, the other two are too slow
# to reach the level before it changes. Toward 0, feedback linearisation becomes as quick as minimum variance.
# Pole placement does not, and its input trembles.
#
# ## A failure: aiming only one step ahead
#
# Our formulas aimed at $y(t+1)$. On the tank, the library quietly did something else: feedback linearisation
# and minimum variance aimed at $y(t+2)$, with the input held for both steps. This is the lookahead of
# lesson 28, and the setting `horizon=1` takes it away.

# %%
tank_zero = models[0].linearise(0.118, models[0].steady_input(0.118)).zeros[0]
hasty_runs = []
for model in models:
    usual_drift = control.MinimumVariance(model).drift  # We keep the observer as it was.
    hasty_runs.append(follow(control.MinimumVariance(model, horizon=1, drift=usual_drift)))
hasty_iae = np.median([run.iae for run in hasty_runs])
hasty_effort = np.median([run.effort for run in hasty_runs])
print(f"\nAt the highest level, the first model has a zero at {tank_zero:.2f}.")
print(f"Aiming one step ahead, the median IAE is {hasty_iae:.3f}, and the effort is {hasty_effort:.0f}.")
compared_runs = {"one step ahead": hasty_runs[0], "two steps ahead": all_runs[0]["minimum variance"]}
plots.show(plots.closed_loop(compared_runs), "50_one_step")

# %% [markdown]
# Aiming one step ahead, the IAE is no better, and the effort is about five times as large. The input jumps up
# and down from step to step, and the output overshoots the lower level. There are two causes. First, a law
# that makes $\hat y(t+1)$ equal to a target is an inverse, and the zeros of a plant are the poles of its
# inverse. The tank's zero is close to $-1$, so each move of the input undoes the last one, and it hardly
# calms down. Pole placement escapes this, since it leaves $B$ in the loop and cancels nothing.
#
# Second, the controller pushes as hard as it can until the output is one step from the reference. By then the
# tank is moving fast, and an input that has limits cannot stop it in time. A better controller would plan
# many steps ahead, and would know of the limits while it plans. That is the subject of lesson 29.
#
# ## Summary
#
# - Feedback linearisation writes the plant as $f + g\,u$, and cancels both parts by $u = (y^* - f)/g$.
# - The slopes of a network give a linear model at every step, to which any linear design can be applied.
# - The loop of a plant $B/A$ and an RST controller has the polynomial $A\,R\,\Delta + B\,S$. Pole placement
#   makes it equal to a chosen one, by comparing coefficients.
# - Minimum variance makes the prediction equal to the reference. It is quick, and needs large moves.
# - An observer mixes prediction and measurement. It filters the noise, and estimates the model's mismatch.
#   The Kalman filter calculates the best shares from the variances and the covariance of its errors.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **50.1**, by hand. A plant obeys $y(t+1) = 0.1\,y(t)^2 + (1 + 0.5\,y(t))\,u(t)$. Its outputs were
#   $y(t-1) = 2$ and $y(t) = 3$, and the reference is 8. Give the target and the input of feedback
#   linearisation, for the poles 0.5 and 0.2.
# - **50.2**, in code. `run_observer(u, y, a, b, L1, L2)` should run the observer with fixed shares, for the
#   model $F = a\,y + b\,u$. Both estimates start at 0. The input `u[k]` was followed by the measurement
#   `y[k]`. Return the last $\bar y$ and the last $m$.
# - **50.3**, by hand. For the plant $y(t+1) = 0.7\,y(t) + 0.5\,u(t)$, give the $s_0$, $s_1$ and $T$ that put
#   the poles of the loop at 0.5 and 0.4.
# - **50.4**, in code. `design_from_experiment(u, y, p1, p2)` should fit $y(t+1) = a\,y(t) + b\,u(t)$ to an
#   experiment by least squares, as in lesson 27. It returns the $s_0$, $s_1$ and $T$ that give this model the
#   poles `p1` and `p2`. The arrays `u` and `y` are equally long, and `y[t]` is $y(t)$.


# %%
def run_observer(u, y, a, b, L1, L2):
    raise NotImplementedError


def design_from_experiment(u, y, p1, p2):
    raise NotImplementedError


print()
nl.course.check("50.1", ...)
nl.course.check("50.2", run_observer)
nl.course.check("50.3", ...)
nl.course.check("50.4", design_from_experiment)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **50.5**. Does minimum variance deserve its name? The plant
#   `control.LinearPlant([0.8], [0.4], process_noise=0.1)` is the heater, shaken by a noise $\varepsilon$ with
#   $\sigma = 0.1$. Hold it at 0 for 3,000 steps, with P controllers that have $k_p = 0$, 1 and 4, and with
#   `MinimumVariance` on the exact model, with `drift=0`. Compare the standard deviations of the output.
# - **50.6**. Is it worth linearising at every step? Copy `pole_placement`, and let it always use
#   `slopes_at(FIRST_Y, FIRST_U)`. With `run_mixer` and no load, send the mixer from 10 to 30 by both laws,
#   and compare the outputs after 10 steps. Then find the poles of the fixed law's loop at $y = 30$ and
#   $u = 30$, with `np.roots`.
# - **50.7**. Call `draw_drift` with 0.002, 0.03 and 1. What happens after the load, and what happens to the
#   input? Then give pole placement the observer poles 0.3 and 0.7, run it with `follow`, and answer the same
#   two questions.
#
# ## Sources
#
# - Kalman (1960), *A new approach to linear filtering and prediction problems*.
# - Åström (1970), *Introduction to Stochastic Control Theory*, for minimum variance.
# - Åström and Wittenmark (1997), *Computer-Controlled Systems: Theory and Design*, third edition.
# - Nørgaard, Ravn, Poulsen and Hansen (2000), *Neural Networks for Modelling and Control of Dynamic Systems*.
