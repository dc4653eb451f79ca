# %% [markdown]
# # 5. ADALINE, LMS and adaptive filters
#
# An electrocardiogram, or ECG, records the tiny voltages of a beating heart. Its wires also pick up a *hum*
# from the mains, the electricity supply of the building, and that hum can be as large as the heartbeat. We do
# not know its size in advance, and it changes when the patient moves. Can a neuron learn to remove it,
# although nobody can show it what the clean signal looks like?
#
# **After this lesson you will be able to**
#
# - describe learning as a descent on an error surface, and derive the LMS rule and the delta rule,
# - find a safe learning rate from the inputs,
# - build an adaptive filter that removes the hum from an ECG.
#
# **You need first:** outer products and eigenvectors (lesson 30), gradients, contour plots and least squares
# (lesson 31), the slope of an activation function (lesson 2), and the perceptron (lesson 4).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.adaline import linear_learning_loop, noise_canceller

nl.course.begin()

# %% [markdown]
# ## The idea: ask how large the error is
#
# The perceptron learns only whether it was wrong. It cannot tell a near miss from a wild one, and it cannot
# learn to produce a quantity such as a voltage. In 1960, Bernard Widrow and Ted Hoff changed one
# connection, and called the result the *ADALINE*, the adaptive linear neuron.

# %%
plots.show(linear_learning_loop(), "05_learning_loop")

# %% [markdown]
# Compare this diagram with that of lesson 4. The error is now taken *before* the step. So the neuron that
# learns is linear, and its target $d$ and its error $e$ can be any numbers:
#
# $$y = w \cdot x, \qquad e = d - y .$$
#
# We have written no bias, since a bias is only one more weight, whose input is always 1. If we want a class,
# we train with the targets $-1$ and $+1$, and afterwards answer with the sign of $y$.
#
# ## The error surface
#
# We need one number that says how bad the weights are on all $P$ samples. The mean of the errors will not do,
# because positive and negative errors cancel. So we square them first, and get the *mean squared error*. Half
# of it is our *loss* $E$, the number that learning should make small. The half will cancel a 2 when we
# differentiate. With $x(n)$, $d(n)$ and $e(n)$ for the input vector, the target and the error of sample $n$,
#
# $$E(w) = \frac{1}{2P} \sum_{n=1}^{P} e(n)^2 =
# \frac{1}{2P} \sum_{n=1}^{P} \big(d(n) - w \cdot x(n)\big)^2 .$$
#
# With two weights, imagine $E$ as a height above the plane of $w_1$ and $w_2$. This landscape is the *error
# surface*. Since $E$ is a sum of squares of linear functions of the weights, the surface is a bowl. It has no
# second valley in which learning could get stuck.
#
# To find the bottom, we need the gradient $g$, the vector of the partial derivatives of $E$. Take one sample
# first. The output has the derivative $x_i$ with respect to the weight $w_i$, so the error $e = d - y$ has
# the derivative $-x_i$. By the chain rule,
#
# $$\frac{\partial}{\partial w_i} \left( \frac12 e^2 \right) = e\, \frac{\partial e}{\partial w_i} =
# -e\, x_i .$$
#
# So the gradient for one sample is the vector $-e\,x$, and $g$ is the mean of these vectors. We put in
# $e(n) = d(n) - x(n)^\top w$, and multiply out the bracket. The second product is
# $x\,(x^\top w) = (x\,x^\top)\,w$, which is an outer product times $w$. Since $w$ is the same for every
# sample, we can take it out of the sum:
#
# $$\begin{aligned}
# g &= -\frac1P \sum_n x(n)\, \big(d(n) - x(n)^\top w\big) = R\,w - p, \\
# \text{where} \quad R &= \frac1P \sum_n x(n)\, x(n)^\top
# \quad \text{and} \quad p = \frac1P \sum_n d(n)\, x(n) .
# \end{aligned}$$
#
# The matrix $R$ is called the *correlation matrix* of the inputs. Its element in row $i$ and column $j$ is
# the mean product of inputs $i$ and $j$. Unlike in lesson 32, nothing is centred or standardised first. The
# vector $p$ holds the mean product of each input with the target. At the bottom of the bowl the gradient is
# zero, so the best weights $w^*$ satisfy
#
# $$R\,w^* = p .$$
#
# These are the normal equations of lesson 31, divided by $P$. For a table $X$ with a sample in each row,
# $R = X^\top X / P$ and $p = X^\top d / P$. (In that lesson, the letter $p$ stood for the parameters.) In
# signal processing, $w^*$ is called the *Wiener solution*.
#
# ## The LMS rule
#
# Why not simply solve those equations? We would have to collect all the samples first, and begin again
# whenever the hum changes. We want a neuron that improves while the samples arrive.
#
# The gradient points uphill, so a small step against it lowers the loss. Repeating the step
# $\Delta w = -\eta\, g$, with a learning rate $\eta$, is called *steepest descent*, or *gradient descent*.
# But $g$ is still a mean over all the samples. Widrow and Hoff replaced that mean by the gradient of the
# *present sample alone*, which is $-e\,x$. This gives the *least mean squares* rule, or LMS:
#
# $$\Delta w = \eta\, e\, x .$$
#
# In words, each weight changes by the learning rate, times the error, times its own input. One such step may
# go in a poor direction, but on average the steps go downhill. The formula looks like the perceptron rule.
# The difference lies in $e$, which now has a size, so that a large error causes a large correction and a
# small error a small one.
#
# ## A worked example
#
# We take two inputs, and a third that is always 1, so the third weight is the bias. We start from
# $w = (0.5, -0.3,\ 0.2)$, with $\eta = 0.1$.
#
# | $x$ | $d$ | $y = w \cdot x$ | $e$ | new $w$ |
# |---|---|---|---|---|
# | $(1,\ 2,\ 1)$ | $2$ | $0.5 - 0.6 + 0.2 = 0.1$ | $1.9$ | $(0.69,\ 0.08,\ 0.39)$ |
# | $(2, -1,\ 1)$ | $-1$ | $1.38 - 0.08 + 0.39 = 1.69$ | $-2.69$ | $(0.152,\ 0.349,\ 0.121)$ |
#
# The first step adds $0.1 \cdot 1.9 \cdot (1,\ 2,\ 1) = (0.19,\ 0.38,\ 0.19)$. If we showed the first sample
# again right after that step, the output would be $0.69 + 0.16 + 0.39 = 1.24$. Its error has fallen from 1.9
# to 0.76.
#
# ## From scratch
#
# Our function makes one epoch. It keeps the weights and the error of every step, since we will want to look
# at both. We compare it with the library's `rules.LMS`. The option `bias=False` makes a layer without a bias
# of its own, since our third weight already plays that part.


# %%
def train_lms(w, x, d, rate):
    """Return the path of the weights, with a row for the start and for each step, and each step's error."""
    path = [w]
    errors = []
    for sample, target in zip(x, d, strict=True):
        y = w @ sample
        e = target - y
        w = w + rate * e * sample
        path.append(w)
        errors.append(e)
    return np.array(path), np.array(errors)


def linear_neuron(inputs):
    """Return a linear neuron that has zero weights and no separate bias."""
    return nl.Network(inputs, [layers.Dense(1, neurons.linear, bias=False, start="zeros")])


start_w = np.array([0.5, -0.3, 0.2])
x = np.array([[1.0, 2.0, 1.0], [2.0, -1.0, 1.0]])
d = np.array([2.0, -1.0])
path, errors = train_lms(start_w, x, d, rate=0.1)
print(f"Our errors are {errors.round(3)}, and our last weights are {path[-1].round(3)}.")

net = linear_neuron(inputs=3)
net.layers[0].weights = start_w
nl.train(net, rules.LMS(rate=0.1), x, d, epochs=1)
print(f"The library's rules.LMS ends at {net.parameters.round(3)}.")

# %% [markdown]
# ### The delta rule, as a part of your own
#
# The same reasoning works for a neuron with a smooth activation function, $y = f(v)$ with $v = w \cdot x$. A
# weight now changes $v$, which changes $y$, which changes the error. So the chain rule has one more factor,
# the slope $f'(v)$:
#
# $$\frac{\partial}{\partial w_i} \left( \frac12 e^2 \right) = -e\, f'(v)\, x_i, \qquad \text{so} \qquad
# \Delta w = \eta\, e\, f'(v)\, x .$$
#
# This is the *delta rule*, which you met in lesson 2. It is the step of LMS, multiplied by how strongly the
# output responds to the net input. A linear neuron has the slope 1, so LMS is a special case of it. A local
# rule, as in lesson 4, gets $f'(v)$ by naming an argument `slope`. We test our rule on a tanh neuron, and
# then repeat the worked example with it.


# %%
@nl.local_rule
def delta_rule(x, e, slope, rate):
    """Return the change of one weight by the delta rule."""
    return rate * e * slope * x


laws = [testing.rests_when_right, testing.reduces_error]
testing.check_rule(delta_rule(rate=0.1), laws, layers=[layers.Dense(1, neurons.tanh)])

own_net = linear_neuron(inputs=3)
own_net.layers[0].weights = start_w
nl.train(own_net, delta_rule(rate=0.1), x, d, epochs=1)
print(f"Our delta rule passes the check. On the linear neuron, it ends at {own_net.parameters.round(3)}.")

# %% [markdown]
# ## Watching the descent
#
# We simulate 400 samples with two correlated inputs. Each target is $2 x_1 - x_2$ plus random noise, so no
# weights can fit all the samples exactly. `np.linalg.solve` gives the Wiener solution, and
# `plots.error_surface` draws the contours of the mean squared error, which is $2E$, with any paths that we
# give it.

# %%
SAMPLES = 400
TRUE_WEIGHTS = np.array([2.0, -1.0])
NOISE_SIZE = 0.5

rng = np.random.default_rng(0)
first_input = rng.normal(size=SAMPLES)
second_input = 0.5 * first_input + 0.7 * rng.normal(size=SAMPLES)  # It partly follows the first.
cloud_x = np.column_stack([first_input, second_input])
cloud_d = cloud_x @ TRUE_WEIGHTS + NOISE_SIZE * rng.normal(size=SAMPLES)

R = cloud_x.T @ cloud_x / SAMPLES  # This matrix product adds up the outer products of all the rows.
p = cloud_x.T @ cloud_d / SAMPLES
wiener = np.linalg.solve(R, p)
print(f"\nThe Wiener solution is {wiener.round(2)}.")


def steepest_descent(rate, steps):
    """Return the path of the weights from zero, when every step uses the gradient of all the samples."""
    w = np.zeros(2)
    path = [w]
    for _ in range(steps):
        g = R @ w - p
        w = w - rate * g
        path.append(w)
    return np.array(path)


def draw_descent(rate):
    """Return the error surface, with the paths of LMS and of steepest descent at this rate."""
    lms_path, _ = train_lms(np.zeros(2), cloud_x, cloud_d, rate)
    paths = {f"LMS, η = {rate}": lms_path, "steepest descent": steepest_descent(rate, SAMPLES)}
    figure, ax = plots.panels(size=(6.2, 4.6))
    plots.error_surface(linear_neuron(inputs=2), cloud_x, cloud_d, paths, ax=ax)
    ax.set(xlabel="$w_1$", ylabel="$w_2$")
    return figure


plots.show(draw_descent(rate=0.04), "05_low_rate")
plots.slider(draw_descent, "05_high_rate", rate=[0.005, 0.01, 0.04, 0.1, 0.25, 0.5, 0.7], start=0.25)

# %% [markdown]
# The axes are the two weights, and each ellipse joins weights that have the same loss. Both paths start at
# the ring, at zero. Steepest descent crosses the contours at right angles, and comes to rest at the Wiener
# solution. LMS takes roughly the same way, but it shakes. It never comes to rest, because even the best
# weights leave each sample some error, and every error causes a step. In the second figure, the higher rate
# makes longer steps. LMS reaches the bottom sooner, and then wanders much further around it. Choosing a rate
# always means trading speed against precision.
#
# Move the slider to see both ends of this trade. At the rate 0.005, the samples run out before either path
# reaches the bottom. At 0.7, single samples throw LMS far up the walls.
#
# ## How high may the rate be?
#
# A step that is too long jumps across the bowl and lands higher than it began. The next step is then longer
# still, and the weights grow without limit. We say that the training *diverges*. If they approach the
# solution, it *converges*.
#
# We can find the exact limit for steepest descent. Let $z = w - w^*$ be the vector from the best weights to
# ours. Since $p = R\,w^*$, the gradient is $g = R\,w - R\,w^* = R\,z$, and one step gives
#
# $$z_\text{new} = z - \eta\, R\, z .$$
#
# Suppose that $z$ is an eigenvector of $R$, which means that $R\,z = \lambda z$ for a number $\lambda$, its
# eigenvalue. Then the step only multiplies $z$ by a number:
#
# $$z_\text{new} = (1 - \eta \lambda)\, z .$$
#
# The matrix $R$ is symmetric, so every $z$ is a sum of eigenvectors, and each of these parts is multiplied by
# its own factor. The eigenvectors are the axes of the ellipses in our figures. The gradient is $R\,w - p$, so
# $R$ is the Hessian of the loss (lesson 31), and an eigenvalue is the curvature along its axis. A bowl never
# curves downward, so none is negative. A part shrinks if its factor lies between $-1$ and 1, that is, if
# $0 < \eta \lambda < 2$. This must hold even for the largest eigenvalue, so we need
#
# $$\eta < \frac{2}{\lambda_\text{max}} .$$
#
# In words, the direction in which the bowl curves most sharply sets the limit. Along a flat direction, where
# $\lambda$ is small, the factor is then close to 1 and learning is slow. That is why our paths bend: they
# first drop into the valley, and then creep along it. Let us try rates just below and just above the limit.
# `np.linalg.eigvalsh` gives the eigenvalues of a symmetric matrix.

# %%
DESCENT_STEPS = 100

eigenvalues = np.linalg.eigvalsh(R)
rate_limit = 2 / eigenvalues.max()
print(f"\nThe eigenvalues are {eigenvalues.round(2)}, so the limit on the rate is {rate_limit:.2f}.")
distance_by_share = {}
for share in [0.95, 1.05]:
    last_w = steepest_descent(share * rate_limit, DESCENT_STEPS)[-1]
    distance_by_share[share] = np.linalg.norm(last_w - wiener)
    print(f"At {share:.0%} of the limit, the weights end {distance_by_share[share]:.5f} from the solution.")

# %% [markdown]
# LMS needs a lower rate than this, because it follows the gradient only on average. Look at what one step
# does to the error of its own sample:
#
# $$e_\text{new} = d - (w + \eta\, e\, x) \cdot x = \big(1 - \eta\, \lVert x \rVert^2\big)\, e .$$
#
# In the worked example, the factor was $1 - 0.1 \cdot 6 = 0.4$. If $\eta\, \lVert x \rVert^2$ is above 2, the
# step makes the error larger. Now $\lVert x \rVert^2$ is the sum of the squared inputs, and the diagonal of
# $R$ holds the mean square of each input. So the mean of $\lVert x \rVert^2$ is the sum of that diagonal,
# which is called the *trace*, $\operatorname{tr} R$. The trace is also the sum of all the eigenvalues, so it
# can be much larger than $\lambda_\text{max}$. And since some samples are longer than the mean, we need a
# reserve. A longer analysis, for independent samples from a normal distribution, shows that a factor of 3 is
# enough:
#
# $$\eta < \frac{2}{3 \operatorname{tr} R} .$$
#
# `rules.rate_bounds(x, bias=False)` computes both limits for a table of inputs. It calls the first
# `textbook`, and this one `safe`. For inputs that are not independent and normal, the safe limit is a good
# guide, but not a promise. A signal such as speech has loud stretches in which $\lVert x \rVert^2$ stays far
# above its mean, and LMS can diverge there. We will find a cure at the end of the lesson.
#
# ## An experiment: removing the hum from an ECG
#
# A *signal* is a quantity that is measured at equal steps of time, $t = 0, 1, 2, \dots$ A *delay line* keeps
# the latest $L$ values of a signal, which are called its *taps*. If these are the inputs of a linear neuron,
# its output is
#
# $$y(t) = w_0\, x(t) + w_1\, x(t - 1) + \dots + w_{L-1}\, x(t - L + 1).$$
#
# Such a weighted sum of recent values is a *filter*. If LMS keeps changing its weights while it works, it is
# an *adaptive filter*.

# %%
plots.show(noise_canceller(), "05_noise_canceller")

# %% [markdown]
# Here is how it removes the hum. The input $x$ is a *reference*, a measurement of the mains voltage itself.
# That is a sine wave whose *frequency* is 50 cycles a second. We write it as $\sin a$, where the angle $a$
# grows by $2\pi$ in each cycle. The hum is a sine wave of the same frequency, but it has an unknown size and
# an unknown *phase*, which is its shift in time. With the size $A$ and the phase $\varphi$, the hum is
# $A \sin(a + \varphi)$. The formula for the sine of a sum turns this into a mixture of $\sin a$ and $\cos a$:
#
# $$A \sin(a + \varphi) = (A \cos\varphi)\, \sin a + (A \sin\varphi)\, \cos a .$$
#
# A delay only changes the phase, so each tap is such a mixture too, and so is the filter's output. To imitate
# the hum, the filter must get two numbers right: the amount of $\sin a$ and the amount of $\cos a$. These are
# two linear equations for the weights, so two taps are enough. The diagram shows three, and our program will
# use four.
#
# The target $d$ is the spoiled recording, which is the heart's signal $s$ plus the hum $h$. The error is then
# $e = s + (h - y)$. We square this, and write a bar for the mean over time:
#
# $$\overline{e^2} = \overline{s^2} + 2\, \overline{s\,(h - y)} + \overline{(h - y)^2} .$$
#
# The weights have no effect on the first term. The middle term is close to zero, because the heart does not
# beat in step with the mains, so the product is as often negative as positive. LMS can therefore lower only
# the last term, and it does so by making $y$ equal to the hum. What remains in the error is the heart. *The
# error is the signal that we want*, and we never needed a clean example of it.
#
# We use a real ECG with 360 values a second, and add a simulated hum. We then know the clean signal, and can
# measure the result. The filter never sees it. The *power* of a signal is its mean square, and engineers
# compare two powers in *decibels*, as $10 \log_{10}$ of their ratio. So 10 dB is a factor of 10, 20 dB is
# 100, and 30 dB is 1,000.

# %%
MAINS_FREQUENCY = 50  # This is in cycles a second.
HUM_SIZE = 0.8  # This is in millivolts, as the ECG is.
HUM_PHASE = 1.0
TAPS = 4
SETTLING_TIME = 3  # We measure the result after this many seconds of learning.
SHOWN_TIME = 4

ecg = nl.datasets.ecg()
seconds = ecg.index.to_numpy()  # The index holds the time of each value.
heart = ecg.to_numpy()
angle = 2 * np.pi * MAINS_FREQUENCY * seconds
mains = np.sin(angle)
hum = HUM_SIZE * np.sin(angle + HUM_PHASE)
recorded = heart + hum


def delay_line(signal, taps):
    """Return a table whose row t holds x(t), x(t − 1), and so on. Before its start, the signal is zero."""
    table = np.zeros((len(signal), taps))
    for k in range(taps):
        table[k:, k] = signal[: len(signal) - k]  # Column k is the signal, moved down by k rows.
    return table


def decibels(before, after):
    """Return by how many decibels the signal `after` is weaker than the signal `before`."""
    return 10 * np.log10(np.mean(before**2) / np.mean(after**2))


def improvement(cleaned):
    """Return by how many decibels the cleaned ECG is nearer to the heart's signal than the recording is."""
    is_late = seconds > SETTLING_TIME
    remaining = cleaned - heart
    return decibels(hum[is_late], remaining[is_late])


def remove_hum(rate):
    """Return the errors of an LMS filter, which are the cleaned ECG."""
    _, errors = train_lms(np.zeros(TAPS), delay_line(mains, TAPS), recorded, rate)
    return errors


def draw_cleaning(rate):
    """Return a figure of the first seconds of the recording, and of the filter's error at this rate."""
    is_shown = seconds < SHOWN_TIME
    figure, (top, bottom) = plots.panels(2, 1, size=(7, 4.5), sharex=True, sharey=True)
    top.plot(seconds[is_shown], recorded[is_shown], linewidth=0.7)
    top.set(title="The target d: the recording with its hum", ylabel="millivolts")
    bottom.plot(seconds[is_shown], remove_hum(rate)[is_shown], linewidth=0.7)
    bottom.set(title="The error e: the cleaned ECG", xlabel="seconds", ylabel="millivolts")
    return figure


HUM_RATE = 0.01

cleaned = remove_hum(HUM_RATE)
print(f"\nAfter {SETTLING_TIME} seconds, the filter gains {improvement(cleaned):.0f} dB over the recording.")
plots.slider(draw_cleaning, "05_hum", rate=[0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3], start=HUM_RATE)

# %% [markdown]
# In the upper panel, the hum is so fast that it looks like a thick band, and only the tall spikes of the
# heartbeats stand out. The lower panel begins in the same way, since the weights start at zero. Within about
# a second the band melts away, and the small waves between the spikes appear, which a doctor needs to see.
# The printed gain of about 35 dB means that what still spoils the ECG has some 3,000 times less power than
# the hum had. LMS never stops learning, so it can also follow a hum that changes, as you will see in exercise
# 05.5.
#
# Move the slider, and watch how long the band of hum lasts. At the rate 0.001, some of it is still there
# after four seconds. At 0.3 it goes at once, but the line between the heartbeats becomes rough.
#
# The library's `models.AdaptiveFilter` holds the delay line and the neuron together. Its method `adapt` takes
# the input and the target, learns from them, and returns the outputs and the errors. A further call goes on
# where the last one stopped.

# %%
hum_filter = models.AdaptiveFilter(taps=TAPS, rule=rules.LMS(HUM_RATE))
_, library_cleaned = hum_filter.adapt(mains, recorded)
largest_difference = np.abs(library_cleaned - cleaned).max()
print(f"The library's filter differs from ours by at most {largest_difference:.1g} millivolts.")

# %% [markdown]
# ## A failure: the same rate in other units
#
# Our reference ran from $-1$ to 1. Suppose that we give it in volts, so that its peaks are at 325, and change
# nothing else. Every element of $R$ is a product of two inputs, so the eigenvalues grow $325^2$ times, and
# the limits on the rate shrink as much. When training diverges, the library stops with a `DivergenceError`.
# We catch it with `try` and `except`, so that the lesson can go on.

# %%
PEAK_VOLTS = 325

mains_in_volts = PEAK_VOLTS * mains
bounds_before = rules.rate_bounds(delay_line(mains, TAPS), bias=False)
bounds_in_volts = rules.rate_bounds(delay_line(mains_in_volts, TAPS), bias=False)
print(
    f"\nThe safe limit on the rate was {bounds_before.safe:.2f}. In volts, it is {bounds_in_volts.safe:.7f}."
)

outcome = "The filter did not diverge."
try:
    volts_filter = models.AdaptiveFilter(taps=TAPS, rule=rules.LMS(HUM_RATE))
    volts_filter.adapt(mains_in_volts, recorded)
except nl.DivergenceError as error:
    outcome = str(error)
print(outcome)

# %% [markdown]
# A rate that was safe is now thousands of times too high. One cure is to scale the inputs, but some signals,
# such as speech, are loud at one moment and quiet at the next. A better cure for those is to divide each step
# by the squared length of its own input. This is *normalised LMS*:
#
# $$\Delta w = \frac{\eta}{\lVert x \rVert^2}\, e\, x .$$
#
# Put this rate into the formula for $e_\text{new}$, and the length cancels: $e_\text{new} = (1 - \eta)\, e$.
# Every step removes the share $\eta$ of its sample's error, and any $\eta$ between 0 and 2 makes that error
# smaller, whatever the units are. The library's version also keeps the divisor away from zero when the input
# falls silent. The square of a sine has the mean $\frac12$, so with four taps of our first reference,
# $\lVert x \rVert^2$ was about 2. Hence $\eta = 0.02$ gives steps of the same size as before.

# %%
normalised_improvement = {}
for name, reference in [("from −1 to 1", mains), ("in volts", mains_in_volts)]:
    normalised_filter = models.AdaptiveFilter(taps=TAPS, rule=rules.NormalisedLMS(rate=0.02))
    _, normalised_cleaned = normalised_filter.adapt(reference, recorded)
    normalised_improvement[name] = improvement(normalised_cleaned)
    print(f"With the reference {name}, normalised LMS gains {normalised_improvement[name]:.0f} dB.")

# %% [markdown]
# ## Summary
#
# - The ADALINE takes its error before the step. Its mean squared error is a bowl, whose bottom is at
#   $R\,w^* = p$.
# - LMS goes down that bowl one sample at a time, by $\Delta w = \eta\, e\, x$. For a smooth neuron, the delta
#   rule multiplies this by the slope $f'(v)$.
# - A higher rate learns sooner and wanders more. Steepest descent needs $\eta < 2 / \lambda_\text{max}$. For
#   LMS, stay below $2 / (3 \operatorname{tr} R)$, and normalise the step if the size of the inputs varies
#   much.
# - An adaptive filter learns the part of its target that its input can explain, and leaves the rest in its
#   error.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **05.1**, by hand. An ADALINE with no bias starts at $w = (0,\ 0)$, with $\eta = 0.5$. It sees
#   $x = (1,\ 0)$ with the target 2, and then $x = (1,\ 1)$ with the target 0. Give its weights after these
#   two steps of LMS.
# - **05.2**, in code. `lms_step(w, x, d, rate)` should return the weights of a neuron with no bias after one
#   step of LMS. It must leave the array `w` that it was given unchanged.
# - **05.3**, by hand. An ADALINE with no bias has the two samples $(0.6,\ 0.2)$ and $(0.2,\ 0.6)$. Find $R$.
#   Its eigenvectors are $(1,\ 1)$ and $(1, -1)$. Give $\lambda_\text{max}$, the limit on the rate of
#   steepest descent, and the safe limit for LMS.
# - **05.4**, in code. `train_normalised(w, x, d, rate, epochs)` should train a neuron with no bias by
#   normalised LMS, starting from `w`, and return its last weights. In each epoch it takes the rows of `x` in
#   order. No row is zero. It must leave the array `w` that it was given unchanged.


# %%
def lms_step(w, x, d, rate):
    raise NotImplementedError


def train_normalised(w, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("05.1", ...)
nl.course.check("05.2", lms_step)
nl.course.check("05.3", ...)
nl.course.check("05.4", train_normalised)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **05.5**. Measure `improvement(remove_hum(rate))` for the rates 0.0003, 0.001, 0.003, 0.01, 0.03 and 0.3.
#   All are below the safe limit. Why are the lowest and the highest both poor? Look at them with
#   `draw_cleaning`. Then let the patient move, so that the hum changes its sign after 10 seconds: it becomes
#   `np.where(seconds < 10, hum, -hum)`. Clean this recording with `train_lms` at the rates 0.001 and 0.01,
#   and plot the error minus `heart`. How long does each filter need to recover?
# - **05.6**. In a telephone call, a voice from the loudspeaker can reach the microphone, so that the caller
#   hears an echo of their own words. Take `voice = nl.datasets.speech().to_numpy()`, which has 16,000 values
#   a second. Simulate its echo as `delay_line(voice, 6) @ room`, where `room` is the array of the weights 0,
#   0.5, −0.4, 0.3, −0.2 and 0.1. Cancel it with a filter of 8 taps and `rules.NormalisedLMS(rate=0.5)`. What
#   are $x$ and $d$? How many decibels weaker is the echo after the first second, and what do the filter's
#   `weights` show?
# - **05.7**. A long cable smears each bit into the following ones. Make 4,000 random `bits` with
#   `rng.choice([-1, 1], size=4000)`, and simulate what arrives as `delay_line(bits, 4) @ cable`, where
#   `cable` is the array of 0.4, 1, 0.7 and −0.2. How often does the sign (`np.sign`) of what arrives differ
#   from the bit that was sent one step earlier? Column $k$ of `delay_line(bits, 8)` holds the bits of $k$
#   steps earlier. Now train an *equaliser*, a filter that undoes the cable. Use `train_lms` with 21 taps of
#   what arrives and the rate 0.01, on the first 1,000 steps. Its target is the bit that was sent 7 steps
#   earlier. Keep its last weights fixed. How many of the later bits does the sign of its output get wrong?
#
# ## Sources
#
# - Widrow and Hoff (1960), *Adaptive switching circuits*.
# - Widrow and others (1975), *Adaptive noise cancelling: principles and applications*, which removes the hum
#   from an ECG.
# - Widrow and Stearns (1985), *Adaptive signal processing*.
# - Feuer and Weinstein (1985), *Convergence analysis of LMS filters with uncorrelated Gaussian data*, for the
#   safe limit.
# - The ECG is from record 208 of the MIT-BIH Arrhythmia Database, on PhysioNet.
