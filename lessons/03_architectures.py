# %% [markdown]
# # 3. Architectures, and what they can represent
#
# The lamp on a staircase often has two switches, one at the bottom and one at the top. It is lit when exactly
# one of them is pressed. This function of two inputs is called *exclusive or*, or XOR. It looks no harder
# than AND and OR, and yet the neuron of lesson 1 could not learn it. Why not? And what more can neurons do
# when we connect several of them?
#
# **After this lesson you will be able to**
#
# - compute the output of a network with a hidden layer, and count its parameters,
# - say what one neuron can represent, and how a hidden layer overcomes that limit,
# - write a layer of your own, and fit a network to a measured curve,
# - recognise receptive fields, feedback and lateral connections.
#
# **You need first:** matrix products (lesson 30), least squares (lesson 31), the threshold neuron (lesson 1),
# and activation functions and decorators (lesson 2).

# %%
from math import comb

import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, testing
from neurolab_ro.plots.diagrams.architectures import layered_network, staircase, three_kinds_of_connection

nl.course.begin()

# %% [markdown]
# ## What one neuron cannot do
#
# A step neuron with two inputs forms the net input $v = w_1 x_1 + w_2 x_2 + b$. It *fires*, with the output
# 1, if $v \ge 0$, and otherwise its output is 0. The points at which $v = 0$ form a straight line in the
# plane of the inputs, the *decision boundary*. The neuron fires on one side of this line and is silent on the
# other. Two classes of points are called *linearly separable* if some straight line has one class on each
# side.
#
# Suppose that a neuron did compute XOR. Its four cases would then give us four inequalities:
#
# | $x_1$ | $x_2$ | XOR | so we need |
# |---|---|---|---|
# | 0 | 0 | 0 | $b < 0$ |
# | 0 | 1 | 1 | $w_2 + b \ge 0$ |
# | 1 | 0 | 1 | $w_1 + b \ge 0$ |
# | 1 | 1 | 0 | $w_1 + w_2 + b < 0$ |
#
# The two middle rows add up to $w_1 + w_2 + 2b \ge 0$. The first and the last row add up to
# $w_1 + w_2 + 2b < 0$. No number is both, so there are no such weights. XOR is not linearly separable.
#
# ## The idea: neurons in layers
#
# The way out is to let some neurons prepare better inputs for another. A *layer* is a group of neurons that
# work side by side. The *architecture* of a network says which layers it has, how large they are, and how
# they are connected.

# %%
plots.show(layered_network(), "03_layered_network")

# %% [markdown]
# In this diagram the signals travel only from left to right, so it is a *feedforward* network. The last layer
# is the *output layer*. Any layer before it is a *hidden layer*, because its outputs are not seen from
# outside. The inputs compute nothing, so we do not count them as a layer. A layer in which every neuron
# receives every signal of the layer before is called *dense*, or *fully connected*.
#
# ### The forward pass
#
# We write $w_{ji}$ for the weight that leads to neuron $j$ from input $i$. Hidden neuron $j$ has the bias
# $b_j$, and with the activation function $f$ it computes
#
# $$v_j = \sum_i w_{ji}\, x_i + b_j, \qquad y_j = f(v_j).$$
#
# Now put the weights into a matrix $W_1$, with a row for each neuron and a column for each input. The sum
# above is row $j$ of this matrix times the vector $x$, so the product $W_1 x$ gives the sums of all the
# neurons at once. The output layer does the same with its own matrix $W_2$. In the next formulas, the index
# counts layers, and $b_1$, $y_1$, $b_2$ and $y_2$ are vectors with one element for each neuron:
#
# $$y_1 = f(W_1 x + b_1), \qquad y_2 = W_2\, y_1 + b_2 .$$
#
# In words, a layer multiplies its inputs by its matrix, adds its biases, and applies $f$ to each element. Its
# outputs are the inputs of the next layer. This calculation is the *forward pass*. We have given the output
# layer linear neurons, which can produce any number. For an answer of yes or no, we would give it step
# neurons.
#
# The hidden neurons must not be linear. Without $f$, we would have $y_2 = (W_2 W_1)\, x + (W_2 b_1 + b_2)$,
# which a single layer with the matrix $W_2 W_1$ could compute as well.
#
# ### Counting the parameters
#
# The weights and the biases together are the *parameters* of a network. A neuron with $n$ inputs has $n$
# weights and one bias, so a dense layer of $m$ such neurons has $m\,(n + 1)$ parameters. The network in the
# diagram has $3 \cdot (2 + 1) = 9$ in its hidden layer and $1 \cdot (3 + 1) = 4$ in its output layer, which
# makes 13.
#
# ## A worked example
#
# Give that network the activation function $f = \tanh$ and the parameters
#
# $$\begin{aligned}
# W_1 &= \begin{pmatrix} 0.5 & -0.4 \\ -0.3 & 0.8 \\ 0.9 & 0.2 \end{pmatrix}, &
# b_1 &= \begin{pmatrix} 0.1 \\ -0.5 \\ -0.2 \end{pmatrix}, \\
# W_2 &= \begin{pmatrix} 2 & -1.5 & 0.5 \end{pmatrix}, & b_2 &= 0.3 .
# \end{aligned}$$
#
# For the input $x = (1,\ 2)$, each hidden neuron uses its own row of $W_1$:
#
# | hidden neuron | net input $v$ | output $\tanh v$ |
# |---|---|---|
# | first | $0.5 \cdot 1 - 0.4 \cdot 2 + 0.1 = -0.2$ | $-0.197$ |
# | second | $-0.3 \cdot 1 + 0.8 \cdot 2 - 0.5 = 0.8$ | $0.664$ |
# | third | $0.9 \cdot 1 + 0.2 \cdot 2 - 0.2 = 1.1$ | $0.800$ |
#
# The output neuron sees only these three numbers, and gives
# $2 \cdot (-0.197) - 1.5 \cdot 0.664 + 0.5 \cdot 0.800 + 0.3 = -0.69$.
#
# ## From scratch
#
# In NumPy, the forward pass is the two formulas above. We try it on the worked example.


# %%
def forward_pass(x, W1, b1, W2, b2):
    """Return the outputs of a network with a hidden tanh layer and a linear output layer, for one sample."""
    v1 = W1 @ x + b1
    y1 = np.tanh(v1)
    return W2 @ y1 + b2


W1 = np.array([[0.5, -0.4], [-0.3, 0.8], [0.9, 0.2]])
b1 = np.array([0.1, -0.5, -0.2])
W2 = np.array([[2.0, -1.5, 0.5]])
b2 = np.array([0.3])
x = np.array([1.0, 2.0])

our_output = forward_pass(x, W1, b1, W2, b2)
print(f"Our forward pass gives {our_output.round(4)}.")

# %% [markdown]
# In the library, `nl.Network` takes the number of inputs and a list of layers. `net.layers[0]` is the first
# layer, and `net.parameters` holds all the parameters in one vector. A network takes a table with one sample
# in each row, and returns a table with a row of outputs for each sample.

# %%
net = nl.Network(2, [layers.Dense(3, neurons.tanh), layers.Dense(1, neurons.linear)])
net.layers[0].weights = W1
net.layers[0].bias = b1
net.layers[1].weights = W2
net.layers[1].bias = b2

samples = np.array([x])  # This table has one row.
library_output = net(samples)[0]
print(f"The library gives {library_output.round(4)}, from {len(net.parameters)} parameters.")

# %% [markdown]
# ### A layer of your own
#
# The decorator `@nl.layer` turns the equations of a layer into a part that any network can use. The argument
# `x` of the function is the layer's input for one sample. The decorator names the other arguments, which are
# the parameters, and gives the shape of each. In a shape, `"inputs"` stands for the number of inputs, which
# the network fills in. Any other word, such as `"size"`, is a setting that we choose when we use the layer.
# So with two inputs, `tanh_layer(size=3)` has a matrix `W` of the shape `(3, 2)`, and a vector `b` of the
# shape `(3,)`.
#
# `testing.check_layer` is a property test like that of lesson 2. We have written no derivatives this time,
# because the library works them out from our equations, in a way that lesson 38 explains. For many random
# weights and inputs, the test checks that the layer's outputs are finite, and that these derivatives agree
# with finite differences. If a case fails, it stops the program and shows that case.


# %%
@nl.layer(W=("size", "inputs"), b=("size",))
def tanh_layer(x, W, b):
    """A dense layer of tanh neurons."""
    v = W @ x + b
    return np.tanh(v)


testing.check_layer(tanh_layer(size=3))

own_net = nl.Network(2, [tanh_layer(size=3), layers.Dense(1, neurons.linear)])
own_net.layers[0].W = W1
own_net.layers[0].b = b1
own_net.layers[1].weights = W2
own_net.layers[1].bias = b2
own_output = own_net(samples)[0]
print(f"Our own layer passes the check, and its network gives {own_output.round(4)}.")

# %% [markdown]
# ## XOR with a hidden layer
#
# XOR means "OR, but not AND", and a single neuron can compute each of those two. So let one hidden step
# neuron fire when $x_1 + x_2 - 0.5 \ge 0$, which is OR, and another when $x_1 + x_2 - 1.5 \ge 0$, which is
# AND. Call their outputs $h_1$ and $h_2$. The output neuron fires when $h_1 - h_2 - 0.5 \ge 0$, that is, when
# the first is on and the second is off.
#
# Below, `nl.datasets.logic_gate` gives the four inputs of a gate and their *targets* $d$, the outputs that we
# want. To see inside the network, we cut it in two. Its hidden layer has the number 0, and its output layer
# has the number 1. The method `before(1)` makes a new network from the layers before layer 1, and `after(0)`
# makes one from the layers after layer 0. `plots.decision_boundary` colours each point of the plane by a
# network's answer.

# %%
corners, xor_targets = nl.datasets.logic_gate("xor")
xor_net = nl.Network(2, [layers.Dense(2, neurons.step), layers.Dense(1, neurons.step)])
xor_net.layers[0].weights = [[1, 1], [1, 1]]
xor_net.layers[0].bias = [-0.5, -1.5]
xor_net.layers[1].weights = [[1, -1]]
xor_net.layers[1].bias = [-0.5]

hidden_part = xor_net.before(1)
output_part = xor_net.after(0)
hidden_outputs = hidden_part(corners)
xor_outputs = output_part(hidden_outputs)
print()
for corner, h, y in zip(corners, hidden_outputs, xor_outputs, strict=True):
    print(f"The input {corner} gives the hidden outputs {h} and the output {y}.")

figure, (left, right) = plots.panels(1, 2)
plots.decision_boundary(xor_net, corners, xor_targets, left)
left.set(title="The plane of the inputs")
plots.decision_boundary(output_part, hidden_outputs, xor_targets, right)
right.set(title="The plane of the hidden outputs", xlabel="$h_1$", ylabel="$h_2$")
plots.show(figure, "03_xor")

# %% [markdown]
# On the left, each hidden neuron draws one line, and the network fires in the strip between the two. On the
# right is what the output neuron sees. There are only three points, because the hidden layer has moved
# $(0, 1)$ and $(1, 0)$ to the same place, $(1, 0)$. One line now separates the classes. This is what a hidden
# layer is for: it describes each sample by new numbers, called *features*, in which the problem is easier.
#
# ## The capacity of one neuron
#
# Is XOR a rare exception? Take $P$ points, and give each of them the class 0 or 1. There are $2^P$ ways to do
# so, and we call each a *labelling*. How many of them can one neuron produce?
#
# We can count them for $P$ points on a circle. A line cuts the circle in at most two places, so the points on
# which the neuron fires must be neighbours along one arc. That group can begin at any of the $P$ points, and
# can hold from 1 to $P - 1$ of them. The neuron can also fire on all the points or on none, which makes
# $P\,(P - 1) + 2$ labellings. For four points, that is 14 of 16, and the two that are missing are XOR and its
# opposite. For ten points, it is only 92 of 1,024.
#
# Thomas Cover found the count for a neuron with any number $N$ of parameters, the bias included. We state it
# without proof:
#
# $$C(P, N) = 2 \sum_{k=0}^{N-1} \binom{P-1}{k}.$$
#
# The *binomial coefficient* $\binom{n}{k}$, which is `comb(n, k)` in Python, is the number of ways to choose
# $k$ things from $n$. From three things, we can choose none in 1 way, one in 3 ways, and two in 3 ways. A
# neuron in the plane has two weights and a bias, so $N = 3$, and $C(4, 3) = 2\,(1 + 3 + 3) = 14$ agrees with
# our count. The formula holds for points in *general position*. In the plane this means that no three lie on
# one line, and with three inputs, that no four lie in one plane. Other sets of points allow fewer labellings.


# %%
def separable_share(points, parameters):
    """Return the share of all the labellings of the points that one neuron can produce."""
    labellings = 0
    for k in range(parameters):
        labellings += 2 * comb(points - 1, k)
    return labellings / 2**points


figure, ax = plots.panels()
for parameters in [3, 10, 100]:
    point_counts = range(1, 4 * parameters + 1)
    shares = [separable_share(points, parameters) for points in point_counts]
    ax.plot(np.array(point_counts) / parameters, shares, label=f"N = {parameters}")
ax.set(xlabel="points for each parameter, P / N", ylabel="share of labellings that are separable")
ax.legend()
plots.show(figure, "03_capacity")

# %% [markdown]
# Each curve gives the probability that a labelling chosen by tossing coins is linearly separable. Up to
# $P = N$, every labelling is. All the curves pass one half at $P = 2N$, and the more parameters the neuron
# has, the more suddenly its curve falls there. We therefore say that the *capacity* of a neuron is two random
# samples for each parameter. Well beyond that number, one neuron is enough only if the classes happen to have
# a simple shape.
#
# ## Universal approximation
#
# A network with a hidden layer has no such limit, because we can always add neurons. The *universal
# approximation theorem* says that one hidden layer of sigmoid neurons, followed by a linear neuron, can come
# as close as we like to any continuous function on a closed and bounded region, if the layer is large enough.
# The same is true of tanh and ReLU neurons.
#
# With one input, we can see why. Write $\sigma$ for the sigmoid, which rises from 0 to 1. A hidden neuron
# with the weight $a$ and the bias $-a\,m_j$ has the output $\sigma(a\,(x - m_j))$. This is a smooth step at
# the place $x = m_j$, and a larger $a$ makes it steeper, like the slope parameter of lesson 2. The output
# neuron multiplies it by a weight $c_j$, which sets the height of the step, and adds all the steps to its
# bias $b$:
#
# $$y = b + \sum_j c_j\, \sigma\big(a\,(x - m_j)\big).$$

# %%
plots.show(staircase(), "03_staircase")

# %% [markdown]
# Cut the region into equal pieces, and put one steep step in the middle of each, as in the diagram, whose
# grey lines mark the ends of three pieces. Let $b$ be the value of the function at the left end, and let
# $c_j$ be the amount by which it rises over piece $j$. Where the function falls, $c_j$ is negative. The sum
# is then a staircase that meets the function at the end of every piece. Inside a piece, its error is no
# larger than the difference between the highest and the lowest value of the function in that piece. A
# continuous function changes little over a short piece, so more neurons make the error as small as we like.
#
# ## An experiment: fifty years of sunspots
#
# In lesson 2, we fitted the sunspot numbers, which rise and fall about every eleven years, to compare
# activation functions. We now ask how many neurons such a curve needs. Let us build a network whose input is
# a year from 1900 to 1949, and whose output is the sunspot number of that year.
#
# We place the hidden neurons by hand, as above. But we can find better heights than those of the staircase.
# Once the hidden layer is fixed, its outputs are known numbers, and $y$ is a linear function of the unknown
# $c_j$ and $b$. That is the least squares problem of lesson 31. We make a table $H$ with a row for each year,
# a column for each hidden neuron, and a last column of ones for the bias. With the targets in a vector $d$,
# we need the vector $c$ of the heights and the bias that makes
#
# $$\lVert d - H c \rVert^2$$
#
# smallest. This is the sum of the squared errors, and `np.linalg.lstsq` finds its minimum. We will report the
# *mean absolute error*, which is the mean of $\lvert d - y \rvert$ over the years. A network with only one
# input accepts a plain vector, and takes each of its numbers as a sample.

# %%
FIRST_YEAR = 1900
LAST_YEAR = 1949
STEEPNESS = 4  # Over its own piece, a neuron's net input runs from -2 to 2, and its output from 0.12 to 0.88.

record = nl.datasets.sunspots()  # It has a number for each year from 1700 to 2008.
all_years = record.index.to_numpy()  # These two lines take the years and the numbers out, as NumPy arrays.
all_spots = record.to_numpy()
is_fitted = (all_years >= FIRST_YEAR) & (all_years <= LAST_YEAR)
years = all_years[is_fitted]
spots = all_spots[is_fitted]


def fit_sunspots(hidden):
    """Return a network with evenly spaced sigmoid steps, whose output neuron is found by least squares."""
    width = (LAST_YEAR - FIRST_YEAR) / hidden
    places = FIRST_YEAR + width * (np.arange(hidden) + 0.5)
    a = STEEPNESS / width
    net = nl.Network(1, [layers.Dense(hidden, neurons.sigmoid), layers.Dense(1, neurons.linear)])
    net.layers[0].weights = a  # Every neuron gets the same weight.
    net.layers[0].bias = -a * places

    hidden_part = net.before(1)
    H = np.column_stack([hidden_part(years), np.ones(len(years))])
    c = np.linalg.lstsq(H, spots)[0]
    net.layers[1].weights = c[:-1]
    net.layers[1].bias = c[-1]
    return net


def mean_error(net, years, spots):
    """Return the mean absolute error of the network on these years."""
    errors = spots - net(years)[:, 0]
    return np.mean(np.abs(errors))


def draw_fit(hidden, until=LAST_YEAR):
    """Return a figure of the sunspots up to a year, and of a network with this many hidden neurons."""
    net = fit_sunspots(hidden)
    is_shown = (all_years >= FIRST_YEAR) & (all_years <= until)
    fine_years = np.linspace(FIRST_YEAR, until, 500)
    figure, ax = plots.panels(size=(7, 3))
    ax.axvspan(FIRST_YEAR, LAST_YEAR, color="whitesmoke", label="fitted years")  # This shades a band.
    ax.plot(all_years[is_shown], all_spots[is_shown], ".", color="black", label="measured")
    ax.plot(fine_years, net(fine_years), label=f"{hidden} hidden neurons")
    ax.set(xlabel="year", ylabel="sunspot number")
    ax.legend(loc="upper left")
    return figure


error_by_size = {}
print()
for hidden in [5, 10, 20, 30]:
    error_by_size[hidden] = mean_error(fit_sunspots(hidden), years, spots)
    print(f"With a hidden layer of {hidden}, the mean absolute error is {error_by_size[hidden]:.1f}.")
plots.show(draw_fit(hidden=5), "03_five_neurons")
plots.slider(draw_fit, "03_twenty_neurons", hidden=[2, 5, 8, 10, 15, 20, 30, 40], start=20)

# %% [markdown]
# The dots are the measurements, and the curve is the network's output. The dots rise five times and fall four
# times in between. Each neuron can make only one rise or one fall, so five neurons are too few, and the first
# curve misses the cycles. Twenty neurons follow every cycle, and the error on these fitted years drops from
# about 28 to about 5.
#
# Move the slider to find out how many neurons the five cycles need. With 8, the curve has only four peaks.
# With 10, all five appear, although most of them are still too low.
#
# ## A failure: outside the region
#
# Has the network understood that sunspots come in cycles? Let us ask it about the next thirty years.

# %%
LAST_ASKED_YEAR = LAST_YEAR + 30

is_later = (all_years > LAST_YEAR) & (all_years <= LAST_ASKED_YEAR)
later_error = mean_error(fit_sunspots(hidden=20), all_years[is_later], all_spots[is_later])
print(f"\nFrom {LAST_YEAR + 1} to {LAST_ASKED_YEAR}, the mean absolute error is {later_error:.1f}.")
plots.show(draw_fit(hidden=20, until=LAST_ASKED_YEAR), "03_outside")

# %% [markdown]
# To the right of the shaded years, the curve is flat while the cycles go on, and the error is more than ten
# times as large. Every hidden neuron has made its step and is saturated, so nothing can change any more.
# Answering outside the region of the data is called *extrapolation*, and the theorem promises nothing about
# it. More neurons would not help. The cure is a better input: lesson 15 gives a forecaster the latest values
# of the series in place of the date.
#
# The theorem has two more limits. It does not say how many neurons are needed, and it does not say how to
# find their weights. We could space our neurons evenly because there was one input, but a grid with 20 places
# along each of 10 inputs would have $20^{10}$ points. Lesson 10 shows how hidden neurons can find their own
# weights.
#
# ## Other ways to connect neurons

# %%
plots.show(three_kinds_of_connection(), "03_connections")

# %% [markdown]
# On the left is a *partly connected* layer. Each neuron sees only a few inputs, which form its *receptive
# field*. This layer has 6 weights where a dense one would have 18. It suits inputs such as the pixels of a
# picture, in which neighbours belong together. Lesson 45 builds on this idea.
#
# In the middle, a neuron receives its own output again, one step of time later. This is *feedback*, and a
# network that has it is called *recurrent*. On the right, the neurons of one layer receive each other's
# outputs, also one step later, through *lateral connections*. One equation covers both cases, if we count
# time in steps $t = 0, 1, 2, \dots$ and add a second matrix of weights, $U$:
#
# $$y(t) = f\big(W x(t) + U\, y(t - 1)\big).$$
#
# In words, the layer responds to its present input and to its own previous output. The diagonal of $U$ holds
# each neuron's feedback to itself, and the other elements are the lateral weights. In `@nl.layer`, an
# argument named `h` is the previous output, which starts at zero. The rows of the input table are then steps
# of time.
#
# We try this with three ReLU neurons, each of which has an input of its own. The inputs are 0.6, 1.0 and 0.8
# at the first step, and zero from then on. Each neuron receives its own previous output with the weight 1,
# and those of the other two with the weight $-0.3$. Such negative weights are called *lateral inhibition*.


# %%
@nl.layer(W=("size", "inputs"), U=("size", "size"))
def recurrent_layer(x, h, W, U):
    """A layer of ReLU neurons that also receives its own previous output h."""
    v = W @ x + U @ h
    return neurons.relu(v)


STEPS = 7

rivals = nl.Network(3, [recurrent_layer(size=3)])
rivals.layers[0].W = np.eye(3)  # With the identity matrix, neuron j receives input j alone.
rivals.layers[0].U = [[1, -0.3, -0.3], [-0.3, 1, -0.3], [-0.3, -0.3, 1]]
pulse = np.zeros((STEPS, 3))
pulse[0] = [0.6, 1.0, 0.8]
activity = rivals(pulse)
print("\nThe outputs of the three neurons, with a row for each step of time:")
print(activity.round(2))

# %% [markdown]
# In the second row, the first neuron has $0.6 - 0.3 \cdot (1.0 + 0.8) = 0.06$. Soon only the neuron with the
# largest input is still active, so the lateral connections have chosen a winner. Lesson 7 uses such a
# competition. The winner also stays active although the input has long been zero. Feedback has given the
# network a memory, as it did in lesson 1, while a feedforward network answers each sample afresh. Lessons 8
# and 25 study such networks.
#
# ## Summary
#
# - One step neuron can separate two classes only by a straight line, so it cannot compute XOR. Its capacity
#   is about two random samples for each parameter.
# - A dense layer computes $f(Wx + b)$. With $n$ inputs and $m$ neurons, it has $m\,(n + 1)$ parameters.
# - A hidden layer turns the inputs into features in which the problem is easier.
# - One large hidden layer can approximate any continuous function, but only inside a bounded region.
# - Receptive fields save weights, feedback gives memory, and lateral inhibition makes neurons compete.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **03.1**, by hand. A network of dense layers has 3 inputs, 4 hidden neurons and 2 outputs. How many
#   weights and biases does it have in all?
# - **03.2**, in code. `forward(x, w, b, c)` should return the output of a network for one sample `x`. Its
#   hidden layer has ReLU neurons with the weights `w`, a row for each neuron, and the biases `b`. They feed
#   one linear neuron that has the weights `c` and no bias. Python's own `max` does not work element by
#   element, so use `neurons.relu(v)` or `np.maximum(v, 0)`.
# - **03.3**, by hand. Three hidden ReLU neurons have the weights $(1,\ 2)$, $(-2,\ 1)$ and $(0.5, -1)$, and
#   the biases $0.5$, $1$ and $-1.5$. They feed a linear neuron with the weights $(2,\ 3, -4)$ and the bias
#   $0.5$. Give the network's output for $x = (3, -1)$.
# - **03.4**, in code. `fit_output_layer(x, d, W, b)` gets a table `x` with one sample in each row, their
#   targets `d`, and the weights `W` and biases `b` of a hidden tanh layer. It should fit a linear output
#   neuron by least squares, and return two results: that neuron's weights and its bias. For a whole table,
#   the net inputs of the hidden layer are `x @ W.T + b`.


# %%
def forward(x, w, b, c):
    raise NotImplementedError


def fit_output_layer(x, d, W, b):
    raise NotImplementedError


print()
nl.course.check("03.1", ...)
nl.course.check("03.2", forward)
nl.course.check("03.3", ...)
nl.course.check("03.4", fit_output_layer)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **03.5**. Design a network of step neurons that fires only inside the triangle with the corners $(0, 0)$,
#   $(1, 0)$ and $(0, 1)$, or on its edges. Build it, and try it on a few points.
# - **03.6**. `x, d = nl.datasets.rings(200)` simulates two classes, 0 and 1, of which one surrounds the
#   other. Choose the weights and biases of a hidden tanh layer at random, with `rng.normal(size=...)`, and
#   find the output neuron with your `fit_output_layer`. Count an output above 0.5 as class 1. What share of
#   the points is right with 1, 2, 5 and 20 hidden neurons? Take the median over several seeds. Put the
#   weights into an `nl.Network`, and draw its boundary with `plots.decision_boundary`.
# - **03.7**. A logic gate with three inputs has 8 cases, so there are $2^8 = 256$ such gates. Try every step
#   neuron whose three weights and bias are whole numbers from $-4$ to 4, and count the different gates that
#   you get, for example by putting the tuple of each neuron's 8 outputs into a Python `set`. Larger numbers
#   give no new ones. Why are there fewer than $C(8, 4)$?
#
# ## Sources
#
# - Cover (1965), *Geometrical and statistical properties of systems of linear inequalities with applications
#   in pattern recognition*.
# - Minsky and Papert (1969), *Perceptrons*, on the limits of a single layer.
# - Cybenko (1989), *Approximation by superpositions of a sigmoidal function*.
# - Hornik, Stinchcombe and White (1989), *Multilayer feedforward networks are universal approximators*.
# - The yearly sunspot numbers are from the National Geophysical Data Center of the United States.
