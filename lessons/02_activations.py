# %% [markdown]
# # 2. Activation functions
#
# A threshold neuron says yes or no. When it is wrong, its output does not show whether it was nearly right,
# and a small change of a weight usually changes nothing at all. What do we gain from a neuron that can also
# say "nearly"? And why should it not simply pass on its weighted sum?
#
# **After this lesson you will be able to**
#
# - draw the usual activation functions, derive their slopes, and choose one for a task,
# - explain why a network needs a function that bends, and why a saturated neuron hardly learns,
# - write an activation function of your own, and test it with a property test.
#
# **You need first:** the threshold neuron (lesson 1), the firing rate (lesson 33), the chain rule, finite
# differences and least squares (lesson 31), and standardising (lesson 32).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.activations import two_stages

nl.course.begin()

# %% [markdown]
# ## The idea: a neuron has two stages
#
# A neuron first forms its net input $v$ from its inputs $x_i$, its weights $w_i$ and its bias $b$. Then it
# passes this one number through its *activation function* $f$, which some books call the *transfer function*:
#
# $$v = \sum_i w_i\, x_i + b, \qquad y = f(v).$$
#
# In lesson 33, $f$ was the firing rate of a cell. In an artificial network, we are free to choose it.

# %%
plots.show(two_stages(), "02_two_stages")

# %% [markdown]
# The upper row of the diagram shows the two stages. The lower row asks the question on which learning
# depends: what happens to the output if we change one weight a little? The weight $w_i$ is multiplied by
# $x_i$, so the net input changes by $x_i$ times as much. The output then changes by the slope $f'(v)$ times
# the change of the net input. This is the chain rule:
#
# $$\frac{\partial y}{\partial w_i} = \frac{dy}{dv} \cdot \frac{\partial v}{\partial w_i} = f'(v)\, x_i .$$
#
# In words, the effect of a weight is the slope of the activation function, times the weight's input. Where
# the slope is zero, no small change has any effect, and the output cannot show which way is better. So we
# will ask two things about each function: which outputs can it give, and what is its slope?
#
# ## The usual functions
#
# The library keeps its activation functions in `neurons`, since the function is all that distinguishes one
# kind of neuron from another. `plots.activations` draws each as a solid line, and its slope as a dashed one.

# %%
figure = plots.activations(
    neurons.step,
    neurons.signum,
    neurons.linear,
    neurons.relu,
    neurons.saturating_linear,
    neurons.symmetric_saturating_linear,
    neurons.sigmoid,
    neurons.tanh,
)
plots.show(figure, "02_activations")

# %% [markdown]
# We go through the panels in order.
#
# ### Functions that jump
#
# The *step* function of lesson 1 is 1 for $v \ge 0$, and 0 otherwise. The *signum* function is the same with
# the outputs $+1$ and $-1$. Both are flat everywhere except at the jump, where they have no derivative. That
# is why their panels have no dashed line. They are good for stating a decision, but useless to any method
# that learns from slopes.
#
# ### Functions made of straight pieces
#
# The *linear* function, $f(v) = v$, has the slope 1 everywhere. We use it for an output that may be any
# number, such as tomorrow's temperature.
#
# The *rectified linear unit*, or *ReLU*, is $f(v) = \max(0, v)$. Like a nerve cell, it is silent up to a
# threshold, and then responds more and more. Its slope is 0 for a negative $v$, and 1 for a positive $v$. At
# the corner there is no derivative, and we agree to use 0.
#
# The *saturating linear* function follows $v$ between 0 and 1, and stays at the nearer of these limits
# outside them. Its symmetric form has the limits $-1$ and 1. The slope is 1 between the limits, and 0 beyond
# them. A valve behaves in this way, since it cannot be more than fully open.
#
# ### The sigmoid
#
# The *sigmoid*, or *logistic function*, is a step with rounded corners. We write it with the Greek letter
# sigma, and write $\exp(v)$ for the exponential function:
#
# $$\sigma(v) = \frac{1}{1 + \exp(-v)}.$$
#
# For a large positive $v$, the exponential is almost 0, and the output is almost 1. For a large negative $v$,
# the exponential is huge, and the output is almost 0. At $v = 0$, the output is one half. Since it lies
# between 0 and 1, the output can stand for a probability.
#
# To find the slope, write $y = (1 + \exp(-v))^{-1}$. The outer function, the power $-1$, has the derivative
# $-(1 + \exp(-v))^{-2}$. The inner function has the derivative $-\exp(-v)$. We multiply them, and split the
# result into two factors:
#
# $$\sigma'(v) = \frac{\exp(-v)}{(1 + \exp(-v))^2}
# = \frac{1}{1 + \exp(-v)} \cdot \frac{\exp(-v)}{1 + \exp(-v)}.$$
#
# The first factor is $y$. The two factors add up to 1, so the second is $1 - y$. Hence
#
# $$\sigma'(v) = y\,(1 - y).$$
#
# In words, the slope is the output times its distance from 1. This is convenient, because a neuron has
# already computed its output. The slope is largest at $y = 0.5$, where it is 0.25. Far from $v = 0$, it is
# almost zero, and we say that the neuron is *saturated*.
#
# We can make the curve steeper by multiplying $v$ by a number $a$, the *slope parameter*. The chain rule then
# brings one more factor:
#
# $$y = \sigma(a\,v), \qquad f'(v) = a\, y\,(1 - y).$$
#
# In the library, `neurons.sigmoid(slope=4)` is the sigmoid with $a = 4$. Take care: this option sets $a$, and
# not the slope $f'(v)$, which changes along the curve.


# %%
def draw_sigmoids(slopes):
    """Return a figure of the sigmoids with these slope parameters, and of the step function."""
    figure, ax = plots.panels()
    for a in slopes:
        plots.activations(neurons.sigmoid(slope=a), ax=ax)
    plots.activations(neurons.step, ax=ax)
    return figure


plots.show(draw_sigmoids([0.5, 1, 4]), "02_slopes")

# %% [markdown]
# As $a$ grows, the solid curve approaches the step. Its dashed slope grows taller, but also narrower. So a
# steep sigmoid decides more sharply, and in return it responds to its weights only in a narrow range of $v$.
#
# ### The hyperbolic tangent
#
# The *hyperbolic tangent*, or *tanh*, has the same shape, but runs from $-1$ to 1. To see the connection,
# divide the top and the bottom of its definition by $\exp(v)$:
#
# $$\tanh v = \frac{\exp(v) - \exp(-v)}{\exp(v) + \exp(-v)} = \frac{1 - \exp(-2v)}{1 + \exp(-2v)}
# = 2\,\sigma(2v) - 1 .$$
#
# For the last step, write the top as $2 - (1 + \exp(-2v))$. So tanh is a sigmoid with $a = 2$, doubled and
# moved down by 1. Call that sigmoid's output $s$, so that $y = 2s - 1$. The slope of $s$ is $2\,s\,(1 - s)$,
# and that of $y$ is twice as large. We put in $s = (1 + y)/2$ and $1 - s = (1 - y)/2$, and get
#
# $$f'(v) = 2 \cdot 2\, s\,(1 - s) = (1 + y)(1 - y) = 1 - y^2 .$$
#
# The slope of tanh is one minus the square of its output. It is 1 at $v = 0$, and saturates on both sides.
#
# A *hidden* neuron is one whose output goes to other neurons, and is not an answer of the network. The last
# column of this table gives the usual choices.
#
# | function | outputs | slope $f'(v)$ | used for |
# |---|---|---|---|
# | step, signum | 0 or 1, $-1$ or 1 | 0, except at the jump | decisions |
# | linear | any number | 1 | outputs that are quantities |
# | ReLU | 0 and above | 0 or 1 | hidden neurons of deep networks |
# | saturating linear | between two limits | 0 or 1 | signals with physical limits |
# | sigmoid | between 0 and 1 | $a\,y\,(1 - y)$ | outputs that are probabilities |
# | tanh | between $-1$ and 1 | $1 - y^2$ | hidden neurons of small networks |
#
# ## A worked example
#
# Take a sigmoid neuron with $a = 2$, the weights $w = (0.5, -0.4)$ and the bias $b = -0.2$. Its input is
# $x = (3,\ 2)$.
#
# | quantity | calculation | result |
# |---|---|---|
# | net input $v$ | $0.5 \cdot 3 - 0.4 \cdot 2 - 0.2$ | $0.5$ |
# | output $y$ | $1 / (1 + \exp(-2 \cdot 0.5))$ | $0.731$ |
# | slope $f'(v)$ | $2 \cdot 0.731 \cdot 0.269$ | $0.393$ |
# | effect $\partial y / \partial w_1$ | $0.393 \cdot 3$ | $1.18$ |
#
# So if we raise $w_1$ by 0.01, the output should rise by about $1.18 \cdot 0.01 = 0.0118$.
#
# ## From scratch
#
# We program these steps, and then raise the weight to see whether the prediction holds. After that we ask the
# library, in which the method `derivative` of an activation function gives $f'(v)$.


# %%
def sigmoid_neuron(w, b, x, a):
    """Return the output of a sigmoid neuron for one sample, and the slope f′(v) at that point."""
    v = w @ x + b
    y = 1 / (1 + np.exp(-a * v))
    slope = a * y * (1 - y)
    return y, slope


NUDGE = 0.01
w = np.array([0.5, -0.4])
b = -0.2
x = np.array([3.0, 2.0])
a = 2

our_y, our_slope = sigmoid_neuron(w, b, x, a)
predicted_rise = our_slope * x[0] * NUDGE
nudged_y, _ = sigmoid_neuron(w + np.array([NUDGE, 0]), b, x, a)
true_rise = nudged_y - our_y
print(f"Our neuron has the output {our_y:.6f} and the slope {our_slope:.6f}.")
print(f"The slope predicts a rise of {predicted_rise:.4f}, and the true rise is {true_rise:.4f}.")

library_sigmoid = neurons.sigmoid(slope=a)
net = nl.Network(2, [layers.Dense(1, library_sigmoid)])
net.parameters = np.append(w, b)
library_y = net(np.array([x])).item()  # item takes the one number out of an array.
library_slope = library_sigmoid.derivative(w @ x + b)
print(f"The library gives the output {library_y:.6f} and the slope {library_slope:.6f}.")

# %% [markdown]
# The library agrees with our function. The true rise is a little smaller than the predicted one, because the
# curve is already flattening as we move along it.
#
# ## A neuron of your own
#
# Suppose that we want a function that the library does not have. The *softsign* is
# $y = v / (1 + \lvert v \rvert)$. It runs from $-1$ to 1 like tanh, but nears these limits more slowly. For a
# positive $v$, the quotient rule gives the slope $(1 + v - v) / (1 + v)^2$. The curve is as steep at $-v$ as
# at $v$, so for either sign
#
# $$f'(v) = \frac{1}{(1 + \lvert v \rvert)^2}.$$
#
# We write both as plain Python functions of one number. The library gives a derivative both `v` and `y`, so
# that it can use whichever is handier.
#
# The line that starts with `@` is a *decorator*. In Python, a function can be passed to another function like
# any other value. Writing `@something` above `def softsign` is short for defining the function, and then
# running `softsign = something(softsign)`. Here, `nl.neuron(derivative=...)` takes the place of `something`.
# It wraps our function into an object that knows its derivative, works on whole arrays, and can be put into
# a layer like `neurons.tanh`.


# %%
def softsign_slope(v, y):
    """Return the slope of the softsign."""
    return 1 / (1 + abs(v)) ** 2


@nl.neuron(derivative=softsign_slope)
def softsign(v):
    """Return an output between −1 and 1."""
    return v / (1 + abs(v))


some_v = np.array([-3, 0, 1])
print(f"\nAt {some_v}, the softsign gives {softsign(some_v)}, with the slopes {softsign.derivative(some_v)}.")

# %% [markdown]
# Is our derivative right? An ordinary test would compare it with one value that we worked out by hand. A
# *property test* states a law that must hold for *every* input, and lets the computer search for an input
# that breaks it. `testing.check_neuron` tries two laws on up to 200 net inputs between $-1000$ and 1000. The
# output and the slope must be finite numbers. And the derivative must agree with the finite difference of
# lesson 31, $(f(v + h) - f(v - h)) / (2h)$ for a small $h$.
#
# If the laws hold, it returns their names. Otherwise it raises an `AssertionError` that shows a simple
# failing input, called a *counter-example*. To see one, we also test a derivative in which `abs` has been
# forgotten. The lines `try` and `except` catch the error, so that the lesson can go on.


# %%
def careless_slope(v, y):
    """Return the slope of the softsign, but rightly only for v ≥ 0."""
    return 1 / (1 + v) ** 2


@nl.neuron(derivative=careless_slope)
def careless_softsign(v):
    """Return the same output as the softsign."""
    return v / (1 + abs(v))


def report_on(neuron):
    """Run the property test on a neuron, and return its result as text."""
    try:
        laws = testing.check_neuron(neuron)
    except AssertionError as error:
        return str(error)
    return f"{neuron.name} passes: it " + " and ".join(laws) + "."


good_report = report_on(softsign)
careless_report = report_on(careless_softsign)
print(f"\n{good_report}\n\n{careless_report}")

# %% [markdown]
# The careless derivative is right for every positive $v$, so a check by hand at $v = 1$ would have passed.
# The property test finds $v = -1$, where the careless formula divides by zero. The result is `inf`, the
# computer's sign for infinity, and this breaks the first law. At other negative values, the formula would
# break the second. A passed test is not a proof, but it tries far more cases than we would. Lesson 40
# explains how the search works.
#
# ## An experiment: why the bend matters
#
# The linear function never saturates, since its slope is 1 everywhere. Why not use it for every neuron?
# Consider a network with one input $x$, several hidden neurons $j$, and one linear output neuron. Hidden
# neuron $j$ has the weight $w_j$ and the bias $b_j$. We call the output neuron's weights $c_j$, and its bias
# $c_0$:
#
# $$y = \sum_j c_j\, f(w_j\, x + b_j) + c_0 .$$
#
# If $f$ is linear, we can multiply out the brackets, and collect the terms with $x$:
#
# $$y = \Bigl(\sum_j c_j\, w_j\Bigr)\, x + \Bigl(\sum_j c_j\, b_j + c_0\Bigr).$$
#
# Each bracket is just a number. So the whole network is one straight line, however many neurons it has. The
# same happens with more inputs and more layers, since a weighted sum of weighted sums is again a weighted
# sum. To do more than one neuron can, a network needs a *nonlinear* function, one that bends.
#
# We try this on real data. Astronomers count the dark spots on the sun, and their number rises and falls
# about every eleven years. Our input is the year, and our target is its sunspot number. We place the hidden
# neurons by hand, at evenly spaced years $m_j$, and give each the net input $v_j = (x - m_j) / s$, where $s$
# is the spacing. That is the weight $1/s$ and the bias $-m_j/s$. Each function then has its step or its bend
# at its own year. Only the $c_j$ remain to be found.
#
# To find them, we make a table with a row for each year. Its first column is all ones, for the bias $c_0$,
# and each further column holds the outputs of one hidden neuron. The network's outputs are this table times
# the vector $c$. That is the problem of lesson 31, so least squares gives the best $c$. We judge the fit by
# the variance of its errors $e$, compared with that of the targets $d$:
#
# $$\text{share explained} = 1 - \frac{\operatorname{Var}(e)}{\operatorname{Var}(d)}.$$
#
# In words, this is the part of the targets' variance that is no longer there in the errors.

# %%
FIRST_YEAR = 1954
LAST_YEAR = 1986

record = nl.datasets.sunspots()  # It has a number for each year from 1700 to 2008.
chosen = record.loc[FIRST_YEAR:LAST_YEAR]  # loc picks a range of years, with both its ends.
years = chosen.index.to_numpy()  # The index holds the years, and to_numpy makes an array.
sunspots = chosen.to_numpy()


def hidden_outputs(neuron, count, x):
    """Return a table with a column of ones for the bias, and a column for each of `count` hidden neurons."""
    spacing = (LAST_YEAR - FIRST_YEAR) / count
    columns = [np.ones(len(x))]
    for j in range(count):
        centre = FIRST_YEAR + (j + 0.5) * spacing
        columns.append(neuron((x - centre) / spacing))
    return np.column_stack(columns)


def fit_sunspots(neuron, count):
    """Return the best output weights, and the share of the data's variance that the fit explains."""
    table = hidden_outputs(neuron, count, years)
    c = np.linalg.lstsq(table, sunspots)[0]
    errors = sunspots - table @ c
    return c, 1 - errors.var() / sunspots.var()


def draw_fits(count):
    """Return a figure of the fits by four kinds of hidden neuron, with this many neurons each."""
    fine_years = np.linspace(FIRST_YEAR, LAST_YEAR, 600)
    figure, axes = plots.panels(2, 2, sharex=True, sharey=True)  # All four panels have the same scales.
    kinds = [neurons.linear, neurons.step, neurons.relu, neurons.tanh]
    for ax, neuron in zip(axes.ravel(), kinds, strict=True):
        c, explained = fit_sunspots(neuron, count)
        ax.plot(years, sunspots, ".", color="black")
        ax.plot(fine_years, hidden_outputs(neuron, count, fine_years) @ c)
        ax.set_title(f"{neuron.name}: {explained:.0%} explained")
    figure.supxlabel("year")  # This is one label for all the panels.
    figure.supylabel("sunspot number")
    return figure


plots.slider(draw_fits, "02_bend", count=[1, 2, 4, 6, 8, 12, 16, 24], start=16)

# %% [markdown]
# The dots are the measurements, and each curve is a network with 16 hidden neurons. A title gives the share
# of the variance that the curve explains: 0% is no better than the mean, and 100% passes through every dot.
# The linear neurons give a straight line, as we derived, and miss the cycles completely. The step neurons
# build a staircase, with one stair each. The ReLU neurons give straight pieces, with one corner each. The
# tanh neurons give a smooth curve. All three nonlinear functions follow the cycles, so having a bend matters
# much more than its exact shape. These curves only describe the years that they were fitted to. They are not
# forecasts.
#
# Move the slider to change the number of hidden neurons. With 4 or fewer, no network follows the cycles. The
# linear one stays the same line, however many neurons it has.
#
# ## A failure: the saturated neuron
#
# Let us use the slope for learning. A neuron has the target $d$ and the error $e = d - y$, and we want to
# make $E = \frac12 e^2$ small. By the chain rule and our first formula,
#
# $$\frac{\partial E}{\partial w_i} = -e\, \frac{\partial y}{\partial w_i} = -e\, f'(v)\, x_i .$$
#
# The gradient points uphill (lesson 31), so we take a small step against it, with the learning rate $\eta$:
#
# $$\Delta w_i = \eta\, e\, f'(v)\, x_i, \qquad \Delta b = \eta\, e\, f'(v).$$
#
# This is the *delta rule*. It is the perceptron rule of lesson 1 with one more factor, the slope. The bias is
# treated as a weight whose input is 1. We give a sigmoid neuron the easiest possible task: to answer 0 to the
# input 1. It starts once from the weight 1, and once from the weight 10, each time with the bias 0. At the
# end, we compare our loop with the library's `rules.Delta`.

# %%
EPOCHS = 300
RATE = 1.0


def outputs_while_learning(first_weight):
    """Train a sigmoid neuron to answer 0 to the input 1. Return its output after 0, 1, 2, ... epochs."""
    x = np.array([1.0])
    d = 0
    w = np.array([first_weight])
    b = 0.0
    outputs = []
    for _ in range(EPOCHS + 1):
        y, slope = sigmoid_neuron(w, b, x, a=1)
        outputs.append(y)
        e = d - y
        w = w + RATE * e * slope * x
        b = b + RATE * e * slope
    return outputs


def draw_learning(first_weights):
    """Return a figure of the output during learning, from each of these weights."""
    figure, ax = plots.panels()
    for first_weight in first_weights:
        ax.plot(outputs_while_learning(first_weight), label=f"from w = {first_weight}")
    ax.set(xlabel="epoch", ylabel="output y, whose target is 0")
    ax.legend()
    return figure


def draw_start(first_weight):
    """Return a figure of the learning from w = 1, and from this first weight."""
    return draw_learning([1, first_weight])


plots.slider(draw_start, "02_saturation", first_weight=[2, 4, 5, 6, 7, 8, 10], start=10)

learner = nl.Network(1, [layers.Dense(1, neurons.sigmoid)])
learner.parameters = [1, 0]
nl.train(learner, rules.Delta(rate=RATE), np.array([[1]]), np.array([0]), epochs=EPOCHS)
library_final_y = learner(np.array([[1]])).item()
our_final_y = outputs_while_learning(1)[-1]
print(
    f"\nFrom w = 1, we end at y = {our_final_y:.6f}, and the library's rules.Delta at {library_final_y:.6f}."
)

# %% [markdown]
# The lower curve falls quickly toward the target. The upper one stays at 1 for all 300 epochs, although its
# error is as large as an error can be. At $v = 10$, the slope of the sigmoid is only 0.000045, and every
# change is multiplied by it. The neuron that is most wrong learns least.
#
# Move the slider down from 10. From the first weight 6, the neuron escapes after about 200 epochs, and from 5
# after about 80.
#
# A large net input can come from large weights or from large inputs. So there are two cures: start from small
# weights, and standardise the inputs, as you will do in exercise 02.7. ReLU does not saturate for a positive
# $v$, which is one reason why deep networks use it. But a ReLU neuron whose net input is negative for every
# sample has no slope at all, and is called *dead*. Lesson 35 shows a third cure for sigmoid outputs, which is
# to measure the error differently.
#
# ## Summary
#
# - A neuron computes $y = f(v)$, and a weight's effect on the output is $f'(v)\, x_i$.
# - The sigmoid has the slope $a\,y\,(1 - y)$, tanh has $1 - y^2$, and ReLU has 0 or 1. The step has no useful
#   slope.
# - Without a nonlinear activation function, a whole network can do no more than one layer of linear neurons.
# - A saturated neuron hardly learns. Start from small weights, and standardise the inputs.
# - `@nl.neuron` makes a neuron from a function, and `testing.check_neuron` searches for mistakes in it.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **02.1**, by hand. Give the derivative at $v = 0$ of a sigmoid with the slope parameter $a = 3$.
# - **02.2**, in code. `tanh_slope(v)` should return the derivative of tanh at each net input in the array
#   `v`. NumPy has the function `np.tanh`.
# - **02.3**, by hand. A tanh neuron receives $x = (2, -3)$, and answers $y = 0.6$. Its target is $d = 0.1$.
#   Give the changes $\Delta w_1$ and $\Delta w_2$ that the delta rule makes with $\eta = 0.25$.
# - **02.4**, in code. `train_tanh_neuron(w, b, x, d, rate, epochs)` should train one tanh neuron with the
#   delta rule. In each epoch it takes the rows of `x` and their targets `d` in order, and makes one step for
#   each. It returns the new `w` and `b`, and must leave the array `w` that it was given unchanged.


# %%
def tanh_slope(v):
    raise NotImplementedError


def train_tanh_neuron(w, b, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("02.1", ...)
nl.course.check("02.2", tanh_slope)
nl.course.check("02.3", ...)
nl.course.check("02.4", train_tanh_neuron)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **02.5**. Build $\lvert v \rvert$ from two ReLU neurons, by adding or subtracting their outputs. Build the
#   saturating linear function from another two.
# - **02.6**. The *softplus*, $\ln(1 + \exp(v))$, is a ReLU with a rounded corner. Show that its derivative is
#   the sigmoid. Make it a neuron, with `np.log` for $\ln$, and give it to `report_on`. What goes wrong, given
#   that the computer's numbers end near $\exp(709)$? Mend it with an `if` that uses the identity
#   $\ln(1 + \exp(v)) = v + \ln(1 + \exp(-v))$ for a positive $v$ only.
# - **02.7**. `load_breast_cancer()` from `sklearn.datasets` gives 30 measurements of each of 569 tumours in
#   `.data`, and targets of 0 or 1 in `.target`. Train `layers.Dense(1, neurons.sigmoid, start="zeros")` on
#   the first 400 rows, with `rules.Delta(rate=0.1)` for 20 epochs. On the other rows, count an output of at
#   least 0.5 as the answer 1, and measure the accuracy and the median of the slopes $y\,(1 - y)$. Then do it
#   again with inputs that are standardised by the means and standard deviations of the training rows.
#
# ## Sources
#
# - Haykin (2009), *Neural Networks and Learning Machines*.
# - LeCun, Bottou, Orr and Müller (1998), *Efficient BackProp*.
# - Glorot, Bordes and Bengio (2011), *Deep sparse rectifier neural networks*.
# - The yearly sunspot numbers are from NOAA's National Geophysical Data Center.
