# %% [markdown]
# # 38. Automatic differentiation
#
# In lesson 10, we derived the gradient of one kind of network with pencil and paper. If we change a single
# equation of that network, we must derive it again. Yet in lesson 3 you gave `@nl.layer` nothing but the
# equations of a forward pass, and that is all that the library needs in order to train a layer. How can a
# program find the derivatives of another program?
#
# **After this lesson you will be able to**
#
# - draw a calculation as a graph, and find all its derivatives by hand in one walk through that graph,
# - write a small program that does this for any formula, and fit a model with it,
# - read the library's record of a layer, and say where an automatic derivative can mislead you.
#
# **You need first:** the chain rule and finite differences (lesson 31), `@nl.neuron` and `@nl.layer` (lessons
# 2 and 3), gradient descent (lesson 34), and backpropagation (lesson 10).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.automatic_differentiation import computation_graph

nl.course.begin()

# %% [markdown]
# ## The idea: a calculation is a graph
#
# You already know two ways to find a derivative. The first is to write down its formula, by the rules of
# calculus. That is exact, but it is slow work, and it is easy to lose a factor. The second is a finite
# difference: change one parameter a little, and see how much the loss changes. That needs no thought, but it
# is only approximate, and it runs the whole model again for every parameter.
#
# *Automatic differentiation* is a third way. However long a calculation is, the computer carries it out as a
# list of small operations, such as one addition, one multiplication or one tanh. We know the derivative of
# each small operation, and the chain rule tells us how to combine them. So a program can write down the
# operations while it performs them, and apply the chain rule to that list afterwards.
#
# Our example is a neuron with an unusual activation function, $f(v) = v \tanh v$. It has the input $x$, the
# weight $w$, the bias $b$ and the target $d$. We write its loss $E$ with one operation in each equation, and
# give every result a name:
#
# $$\begin{aligned}
# p &= w\,x, & v &= p + b, & h &= \tanh v, \\
# y &= v\,h, & e &= d - y, & E &= \tfrac12 e^2 .
# \end{aligned}$$
#
# The diagram shows these six equations as a *computation graph*. Each number is a *node*, drawn as a circle.
# An arrow leads to each result from the numbers that it was computed from, which are called its *operands*.

# %%
plots.show(computation_graph(), "38_computation_graph")

# %% [markdown]
# In the upper half, the values flow from left to right. The grey nodes are given, and the blue ones are
# computed. Notice that two arrows leave $v$, because it is used twice: once for $h$, and once for $y$. In the
# lower half, derivatives flow from right to left along the same arrows. Each arrow carries a factor, and we
# will now derive what these factors are and what to do with them.
#
# ## The derivation
#
# ### Step 1: what we want to know about each node
#
# We want $\partial E / \partial w$ and $\partial E / \partial b$. It turns out to be easier to ask the same
# question about every node. The *adjoint* of a node $u$ is the derivative of the loss with respect to it. We
# write it with a bar:
#
# $$\bar u = \frac{\partial E}{\partial u}.$$
#
# In words, if we made $u$ larger by a tiny amount, and computed everything after it again, the loss would
# grow by $\bar u$ times that amount. (In this lesson, a bar never stands for a mean.) The adjoints of the
# parameters are the gradient that we are looking for. One adjoint is known from the start: the loss grows
# exactly as fast as itself, so $\bar E = 1$.
#
# ### Step 2: the derivative of one operation
#
# Suppose that an operation computes the result $c$ from the operand $a$, and perhaps from a second operand
# $z$. The derivative $\partial c / \partial a$ of this one operation is called a *local derivative*, because
# it needs no knowledge of the rest of the graph. A first course of calculus gives all that we need.
#
# | operation | $\partial c / \partial a$ | $\partial c / \partial z$ |
# |---|---|---|
# | $c = a + z$ | $1$ | $1$ |
# | $c = a - z$ | $1$ | $-1$ |
# | $c = a\,z$ | $z$ | $a$ |
# | $c = \tanh a$ | $1 - c^2$ | |
# | $c = \sin a$ | $\cos a$ | |
# | $c = \tfrac12 a^2$ | $a$ | |
#
# These are the factors on the arrows of the diagram. Look at the product: the local derivative for one
# operand is the value of the *other* operand. So we must know the values before we can find the derivatives.
#
# ### Step 3: from the results to their operand
#
# A node $u$ can change the loss only through the results that use it as an operand. If there is one such
# result $c$, the chain rule gives
#
# $$\bar u = \frac{\partial E}{\partial c} \cdot \frac{\partial c}{\partial u} =
# \bar c\, \frac{\partial c}{\partial u}.$$
#
# If several results use $u$, then a change of $u$ reaches the loss along several paths, and we must add up
# their effects, as in lesson 31:
#
# $$\bar u = \sum_{c \text{ that use } u} \bar c\, \frac{\partial c}{\partial u}.$$
#
# In words, every result hands its own adjoint back to each of its operands, multiplied by the local
# derivative, and every node adds up what it receives.
#
# ### Step 4: the right order
#
# A node must not hand its adjoint back before that adjoint is complete, that is, before all the results that
# use it have had their turn. There is a simple way to make sure of this. During the forward pass, we put each
# node at the end of a list at the moment when it is computed. This list is called the *tape*. A result is
# always computed after its operands, so it stands later on the tape. If we read the tape backward, we meet
# all the users of a node before we meet the node itself. The whole algorithm is therefore:
#
# - Compute the loss. Record each node on the tape, with its operands and its local derivatives.
# - Set the adjoint of the loss to 1, and all the other adjoints to 0.
# - Go through the tape from its end to its start. For each node $c$, and each of its operands $u$, add
#   $\bar c \cdot \partial c / \partial u$ to $\bar u$.
#
# This is called the *reverse mode* of automatic differentiation. Backpropagation is the reverse mode applied
# to a network of neurons: the delta of lesson 10 is $\delta = -\bar v$.
#
# What does it cost? The backward pass makes one multiplication and one addition for each arrow, and no node
# has more than two operands. So the whole gradient costs a few times as much as the loss alone, whether the
# model has two parameters or a million. Finite differences would need a million further runs. We pay with
# memory instead, since the tape must be kept until the backward pass has read it.
#
# ## A worked example
#
# Take $x = 3$, $w = 0.4$, $b = -0.3$ and $d = 2$.
#
# **Forward.** The six equations give $p = 1.2$, $v = 0.9$, $h = 0.716$, $y = 0.645$, $e = 1.355$ and
# $E = 0.918$. The local derivative of the tanh is $1 - 0.716^2 = 0.487$.
#
# **Backward.** We start with $\bar E = 1$, and give the six results their turns in the opposite order.
#
# | turn of | it hands back | so that now |
# |---|---|---|
# | $E = \tfrac12 e^2$ | $1 \cdot 1.355$ to $e$ | $\bar e = 1.355$ |
# | $e = d - y$ | $1.355 \cdot (-1)$ to $y$ | $\bar y = -1.355$ |
# | $y = v\,h$ | $-1.355 \cdot 0.9$ to $h$ | $\bar h = -1.220$ |
# | | $-1.355 \cdot 0.716$ to $v$ | $\bar v = -0.971$, so far |
# | $h = \tanh v$ | $-1.220 \cdot 0.487$ to $v$ | $\bar v = -0.971 - 0.594 = -1.565$ |
# | $v = p + b$ | $-1.565 \cdot 1$ to each | $\bar p = \bar b = -1.565$ |
# | $p = w\,x$ | $-1.565 \cdot 3$ to $w$ | $\bar w = -4.694$ |
#
# The numbers were computed with more decimals than are shown, so your last digit may differ. The nodes $d$
# and $x$ receive adjoints too, but we have left them out, because we cannot change the data.
#
# Look at the two rows for $\bar v$. It receives $-0.971$ directly from $y$, and $-0.594$ by way of $h$. Their
# sum is what the product rule of calculus would give for $v \tanh v$, although we never wrote down the slope
# of this function. Both $\bar w$ and $\bar b$ are negative, so gradient descent will increase $w$ and $b$.
# That is sensible, as the output 0.645 is below its target.
#
# ## From scratch
#
# A node has to keep several things together, so we describe it by a *class*. Like the layer of lesson 10, it
# defines a new kind of object. The call `Node(tape, 0.4)` makes an object and runs the function `__init__`,
# in which `self` is the new object. Whatever we store as `self.value` can be read later as `node.value`. The
# list `links` holds a pair for each arrow that leads to the node: the operand, and the local derivative. A
# node such as $w$ has no operands, so its `links` stay empty, which is written `()`.
#
# We would like to write `w * x + b` for nodes, just as for numbers. Python allows this. When it meets
# `a + z`, it calls the function `__add__` of the class, with `a` as `self` and `z` as `other`. In the same
# way, `-` calls `__sub__` and `*` calls `__mul__`. This is called *operator overloading*. Each of our
# operations computes its value, and returns a new node with the links from one row of the table in step 2.


# %%
class Node:
    """A number that remembers what it was computed from."""

    def __init__(self, tape, value, links=()):
        self.tape = tape
        self.value = value
        self.links = links
        self.adjoint = 0.0
        tape.append(self)

    def __add__(self, other):
        return Node(self.tape, self.value + other.value, [(self, 1.0), (other, 1.0)])

    def __sub__(self, other):
        return Node(self.tape, self.value - other.value, [(self, 1.0), (other, -1.0)])

    def __mul__(self, other):
        return Node(self.tape, self.value * other.value, [(self, other.value), (other, self.value)])


def tanh(a):
    """Return the node for tanh a."""
    value = np.tanh(a.value)
    return Node(a.tape, value, [(a, 1 - value**2)])


def sin(a):
    """Return the node for sin a."""
    return Node(a.tape, np.sin(a.value), [(a, np.cos(a.value))])


def half_square(a):
    """Return the node for ½a²."""
    return Node(a.tape, 0.5 * a.value**2, [(a, a.value)])


def backward(loss):
    """Find the adjoint of every node on the tape of this loss. Call it only once for a tape."""
    loss.adjoint = 1.0
    for node in reversed(loss.tape):
        for operand, local_derivative in node.links:
            operand.adjoint += node.adjoint * local_derivative


# %% [markdown]
# That is the whole program. In `backward`, the `+=` is the sum of step 3, and `reversed`, which goes through
# a list from its end, is the order of step 4. Both operands of an operation must be nodes, so even a fixed
# number has to be wrapped, as in `Node(tape, 2.0)`. Let us repeat the worked example. We write only the
# forward pass.


# %%
def record_example():
    """Run the forward pass of the worked example on a new tape, and return its nodes by their names."""
    tape = []
    x = Node(tape, 3.0)
    w = Node(tape, 0.4)
    b = Node(tape, -0.3)
    d = Node(tape, 2.0)

    p = w * x
    v = p + b
    h = tanh(v)
    y = v * h
    e = d - y
    E = half_square(e)
    return {"w": w, "b": b, "p": p, "v": v, "h": h, "y": y, "e": e, "E": E}


nodes = record_example()
backward(nodes["E"])
print("node   value  adjoint")
for name, node in nodes.items():
    print(f"{name:4} {node.value:7.3f} {node.adjoint:8.3f}")

# %% [markdown]
# These are the numbers that we found by hand.
#
# ## The library's tape
#
# The library does the same with a function that you mark with `@nl.layer`. Here is our neuron as a layer,
# whose parameters `w` and `b` each have the shape `(1,)`, that is, one number. The call
# `nl.trace_layer(net, x, d)` runs the first layer of a network forward and backward on one sample, with the
# loss $\frac12 e^2$, and returns a table of the nodes. We can print the table, or look up a node by its name:
# `table["w"].gradient` is an array that holds the adjoint of $w$. We have given the layer's result no name,
# so the library calls it `y`. `plots.layer_graph` takes the same arguments, and draws the graph.


# %%
@nl.layer(w=(1,), b=(1,))
def bent_neuron(x, w, b):
    """One neuron with the activation function v·tanh v."""
    p = w * x
    v = p + b
    h = np.tanh(v)
    return v * h


net = nl.Network(1, [bent_neuron()])
net.parameters = [0.4, -0.3]
table = nl.trace_layer(net, [3.0], [2.0])
print(f"\n{table}")

differences = [abs(table[name].gradient[0] - nodes[name].adjoint) for name in ["w", "b", "p", "v", "h", "y"]]
print(f"\nOur adjoints differ from the library's by at most {max(differences):.1g}.")
plots.show(plots.layer_graph(net, [3.0], [2.0]), "38_layer_graph")

# %% [markdown]
# The last column of the table holds the adjoints, and the sign ⊙ is the product element by element. In the
# figure, each box is a node, with its value in black and its adjoint in red. Follow the black numbers from
# left to right, and the red ones back again, and you have the worked example once more. The library treats
# our last two operations as one, so it has no box for $e$. A shape of `()` means a single number that is not
# in an array.
#
# The library's tape differs from ours in two ways. First, a node is a whole array, which keeps the tape
# short. The product $v = Wx$ of a matrix and a vector is a single operation. Since $v_j = \sum_i w_{ji} x_i$,
# the weight $w_{ji}$ is used by $v_j$ alone, while the input $x_i$ is used by every $v_j$. So step 3 gives
#
# $$\bar w_{ji} = \bar v_j\, x_i, \qquad \bar x_i = \sum_j \bar v_j\, w_{ji}.$$
#
# These are the two formulas that we wrote into a layer's `backward` by hand in lesson 10. The library knows
# such a rule for each of the usual operations of NumPy.
#
# Second, we record a new tape for every sample, whereas the library records it once, on *symbols* that have a
# shape but no numbers yet, and then replays it with fast compiled code. This has a price. A line such as
# `if v > 0:` cannot be decided without numbers, so the library refuses it in a layer. Write
# `np.where(v > 0, a, z)` instead, which takes `a` where the condition holds, and `z` elsewhere.
#
# An automatic gradient should pass the same property test as one that was written by hand.
# `testing.check_layer` compares it with finite differences for many weights and inputs.

# %%
testing.check_layer(bent_neuron(), inputs=1)
print("\nThe automatic gradient of our layer agrees with finite differences.")

# %% [markdown]
# ## An experiment: a model that is not a network
#
# Nothing in our program knows about neurons, so it can fit any formula that is made of its operations. The
# concentration of carbon dioxide in the air has been measured on the mountain Mauna Loa, in Hawaii, since
# 1958. It rises from year to year. It also swings within each year, because plants take up the gas in
# summer. We describe it by a straight line plus a wave:
#
# $$y = c + s\,t + A \sin(2\pi t + \varphi).$$
#
# Here $t$ is the time in years, so the wave repeats once a year. The four parameters are the level $c$, the
# slope $s$, the height $A$ of the wave, called its *amplitude*, and its shift $\varphi$ (the Greek letter
# phi), called its *phase*.
#
# `nl.datasets.co2()` gives the weekly measurements in parts per million (ppm). They come as a pandas
# *Series*, which is like one column of the DataFrame of lesson 37. Its rows are labelled by their dates,
# which are called its `index`, so `co2["1990":"1995"]` selects the rows of six years.
#
# We fit the years 1990 to 1995, and keep 1996 and 1997 as the test set. As lesson 34 advised, we keep the
# numbers small: we count the time from the middle of the training years, and subtract their mean from the
# targets. Every fourth week is enough for training.

# %%
MIDDLE_YEAR = 1993
DAYS_IN_YEAR = 365.25
WEEKS_APART = 4

co2 = nl.datasets.co2().dropna()  # Leave out the weeks that have no measurement.


def measurements(first_year, last_year):
    """Return the times, in years since the start of MIDDLE_YEAR, and the concentrations of these years."""
    chosen = co2[str(first_year) : str(last_year)]  # A slice of dates includes its last year.
    dates = chosen.index
    times = dates.year - MIDDLE_YEAR + dates.day_of_year / DAYS_IN_YEAR
    return np.array(times), np.array(chosen)


weekly_t, weekly_ppm = measurements(1990, 1995)
train_t = weekly_t[::WEEKS_APART]
train_ppm = weekly_ppm[::WEEKS_APART]
test_t, test_ppm = measurements(1996, 1997)
mean_ppm = train_ppm.mean()
train_d = train_ppm - mean_ppm

# %% [markdown]
# The function `fit` is batch gradient descent. In each epoch, it starts a new tape, adds up the losses of all
# the samples, and calls `backward` once. Every sample uses the same four parameter nodes, so each of these
# receives an adjoint from every sample, and step 3 adds them up. We divide by the number of samples to get
# the gradient of the mean loss. You will not find a derivative anywhere in this cell.

# %%
START = [0.0, 0.0, 1.0, 0.0]  # The level, the slope, the amplitude and the phase
RATE = 0.1
EPOCHS = 100


def line_and_wave(parameters, t):
    """Return the node of the model's output at the time t. The parameters are nodes, and t is a number."""
    level, slope, amplitude, phase = parameters
    tape = level.tape
    line = level + slope * Node(tape, t)
    wave = amplitude * sin(Node(tape, 2 * np.pi * t) + phase)
    return line + wave


def fit(model, start, epochs):
    """Return the values of a model's parameters after gradient descent on the training set."""
    values = np.array(start)
    for _ in range(epochs):
        tape = []
        parameters = [Node(tape, value) for value in values]
        loss = Node(tape, 0.0)
        for t, d in zip(train_t, train_d, strict=True):
            e = Node(tape, d) - model(parameters, t)
            loss = loss + half_square(e)
        backward(loss)
        adjoints = np.array([parameter.adjoint for parameter in parameters])
        values = values - RATE * adjoints / len(train_t)
    return values


def predict(model, values, times):
    """Return the model's concentrations at these times, in ppm."""
    tape = []
    parameters = [Node(tape, value) for value in values]
    outputs = [model(parameters, t).value for t in times]
    return mean_ppm + np.array(outputs)


def error_on_test_set(model, values):
    """Return the mean of |e| over the test years, in ppm."""
    return np.mean(np.abs(test_ppm - predict(model, values, test_t)))


def draw_fit(epochs):
    """Return a figure of the measurements, and of the model after this many epochs."""
    values = fit(line_and_wave, START, epochs)
    all_t = np.concatenate([weekly_t, test_t])
    figure, ax = plots.panels()
    ax.plot(MIDDLE_YEAR + train_t, train_ppm, ".", label="training set")
    ax.plot(MIDDLE_YEAR + test_t, test_ppm, ".", label="test set")
    ax.plot(MIDDLE_YEAR + all_t, predict(line_and_wave, values, all_t), label=f"model after {epochs} epochs")
    ax.set(xlabel="year", ylabel="carbon dioxide (ppm)")
    ax.legend()
    return figure


fitted = fit(line_and_wave, START, EPOCHS)
fitted_error = error_on_test_set(line_and_wave, fitted)
print(f"\nThe line rises by {fitted[1]:.2f} ppm a year, and the wave has the amplitude {fitted[2]:.2f} ppm.")
print(f"On the test years, the model is wrong by {fitted_error:.2f} ppm on average.")
plots.slider(draw_fit, "38_carbon_dioxide", epochs=[0, 3, 10, 30, 100, 300], start=EPOCHS)

# %% [markdown]
# The horizontal axis is the year, the dots are the measurements, and the curve is our model. Gradient descent
# has found a rise of about 1.3 ppm a year, and a wave of about 3 ppm whose peaks fall in spring, where the
# measured ones do. In the two test years, the curve keeps the rhythm, but it mostly runs too low, because the
# concentration rose faster than the straight line expects. That is a limit of our formula, and no gradient
# can mend it.
#
# Move the slider up from 0 epochs to watch the descent. The line has found most of its slope after 10 epochs,
# while the wave needs longer to grow and to move into place.
#
# If we give the same formula to the library as a layer, its tape should lead to the same four parameters.
# With `batch_size=None`, each step uses all the samples. The network takes a table with a row for each
# sample, so `reshape(-1, 1)` turns our arrays into tables of one column.


# %%
@nl.layer(level=(1,), slope=(1,), amplitude=(1,), phase=(1,))
def line_and_wave_layer(x, level, slope, amplitude, phase):
    """A straight line plus a yearly wave, at the time x."""
    return level + slope * x + amplitude * np.sin(2 * np.pi * x + phase)


wave_net = nl.Network(1, [line_and_wave_layer()])
wave_net.parameters = START
batch_descent = rules.Backprop(RATE, batch_size=None)
nl.train(wave_net, batch_descent, train_t.reshape(-1, 1), train_d.reshape(-1, 1), epochs=EPOCHS)
largest_difference = np.abs(wave_net.parameters - fitted).max()
print(f"\nAfter {EPOCHS} epochs, the library's parameters differ from ours by {largest_difference:.1g}.")

# %% [markdown]
# ## A failure: the derivative at a corner
#
# Automatic differentiation follows the operations that we wrote, and knows nothing about the function that
# we meant. This matters where an operation has no derivative. The ReLU of lesson 2, $\max(v, 0)$, has the
# slope 0 on the left and 1 on the right. At its corner $v = 0$ it has no slope, but a program must return
# some number, and the library returns 0.
#
# Now consider $f(v) = \operatorname{relu}(v) - \operatorname{relu}(-v)$. For a positive $v$, this is $v - 0$,
# and for a negative $v$, it is $0 - (-v)$. So it is simply $f(v) = v$, whose slope is 1 everywhere. We ask
# the library for its slope at three points. Given a neuron and a net input, `nl.trace_layer` starts the
# backward pass from $\bar y = 1$, so the adjoint of $v$ is the slope.


# %%
@nl.neuron
def two_halves(v):
    """The function f(v) = v, written in a roundabout way."""
    return neurons.relu(v) - neurons.relu(-v)


print()
slopes = {}
for v in [-0.001, 0.0, 0.001]:
    slopes[v] = nl.trace_layer(two_halves, [v])["v"].gradient[0]
    print(f"At v = {v}, the automatic slope is {slopes[v]:g}.")

# %% [markdown]
# At $v = 0$, both ReLUs stand on their corners, both paths hand back 0, and the answer is wrong. One point
# among infinitely many may seem harmless, and it usually is. But 0 is a point that programs do reach: if all
# the weights and biases start at zero, every net input is exactly 0. This neuron would then get the gradient
# 0, and would never learn, though a linear neuron learns well from that start.
#
# There are two cures. Start from random weights, so that a net input hardly ever falls exactly on a corner.
# Or, if you know the slope better than the tape does, give it yourself with `@nl.neuron(derivative=...)`, as
# in lesson 2. Remember also that a correct derivative need not be a useful one. The step function has the
# slope 0 on both sides of its jump, so no tape can train the weights that lie before it.
#
# ## Summary
#
# - A computation graph has a node for each number, and an arrow from each operand to its result.
# - The adjoint of a node is $\bar u = \partial E / \partial u$. The parameters' adjoints are the gradient.
# - The reverse mode records the nodes on a tape, sets $\bar E = 1$, and reads the tape backward. Each node
#   adds its adjoint, times the local derivative, to the adjoint of each operand.
# - The whole gradient costs a few times as much as the loss, however many parameters there are.
# - `nl.trace_layer` and `plots.layer_graph` show the library's tape, with every value and every adjoint.
# - The result is exact up to rounding, except where an operation stands on a corner or a jump.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **38.1**, by hand. Draw the graph of $p = a\,b$, $q = p + a$ and $E = p\,q$. For $a = 2$ and $b = -3$,
#   give the adjoints $\bar p$, $\bar a$ and $\bar b$.
# - **38.2**, in code. A tape can also be stored as a square matrix `local`. The nodes are numbered in the
#   order in which they were computed, and the last one is the loss. `local[k, i]` is the local derivative of
#   node `k` with respect to node `i`, or 0 if `i` is not an operand of `k`. `all_adjoints(local)` should
#   return an array with the adjoint of every node.
# - **38.3**, by hand. We add a division $c = a / z$ to our operations. Find its two local derivatives. During
#   a backward pass, the turn comes to such a node, with $a = 3$, $z = 2$ and $\bar c = -4$. From other nodes,
#   the operands have already received $\bar a = 0.5$ and $\bar z = 1$. Give $\bar a$ and $\bar z$ after this
#   turn.
# - **38.4**, in code. `fit_tanh(a, w, x, d, rate, epochs)` should fit the model $y = a \tanh(w\,x)$ with
#   `Node` and `backward`. It is given the first values of $a$ and $w$ as numbers, and arrays of inputs and
#   targets. In each epoch, it takes the samples in order, and makes one step of gradient descent on
#   $\frac12 (d - y)^2$ for each. It returns the new `a` and `w`, as numbers. Remember to wrap every number in
#   a `Node`, and to start a new tape for each step.


# %%
def all_adjoints(local):
    raise NotImplementedError


def fit_tanh(a, w, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("38.1", ...)
nl.course.check("38.2", all_adjoints)
nl.course.check("38.3", ...)
nl.course.check("38.4", fit_tanh)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **38.5**. Copy `backward`, and replace its `+=` by `=`. Run it on a new tape from `record_example()`.
#   Which adjoints are now wrong, and why are the others still right?
# - **38.6**. In the figure, the concentration rises slowly and falls quickly, which one sine cannot do. Write
#   a model that adds a second wave, $A_2 \sin(4\pi t + \varphi_2)$, and fit its six parameters with `fit`,
#   from the start `[0.0, 0.0, 1.0, 0.0, 1.0, 0.0]`. Compare the mean of $\lvert e \rvert$ of the two models,
#   on the training set (`train_t` and `train_ppm`) and on the test set.
# - **38.7**. There is also a *forward mode*. Choose one parameter, and give every node $u$ the derivative
#   $\dot u$ of that node with respect to the parameter. The parameter itself has $\dot u = 1$, and the other
#   given nodes have 0. For a result, the chain rule gives
#   $\dot c = \sum_u \dot u \cdot \partial c / \partial u$, summed over its operands. Program this as a walk
#   through the tape from its start, and find $\partial E / \partial w$ and $\partial E / \partial b$ of the
#   worked example. (A dictionary can have nodes as its keys.) Why do we not train networks in this way?
#
# ## Sources
#
# - Linnainmaa (1976), *Taylor expansion of the accumulated rounding error*, an early account of the reverse
#   mode.
# - Baydin, Pearlmutter, Radul and Siskind (2018), *Automatic differentiation in machine learning: a survey*.
# - Karpathy (2020), *micrograd*, a small program for teaching that overloads operators as we did.
# - The measurements are those of Keeling and Whorf, from the Mauna Loa Observatory.
