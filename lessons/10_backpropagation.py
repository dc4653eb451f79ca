# %% [markdown]
# # 10. Backpropagation
#
# The delta rule of lesson 5 trains a neuron from its error, the difference between its target and its output.
# But in a network with several layers, only the output neurons have targets. Nobody tells a hidden neuron
# what it should have answered. How can it learn?
#
# **After this lesson you will be able to**
#
# - derive the gradient of the loss for every weight of a network with hidden layers,
# - carry out one step of backpropagation by hand, and program it in NumPy,
# - train a network to read handwritten digits, and say why very deep sigmoid networks learn badly.
#
# **You need first:** the chain rule (lesson 31), the variance (lesson 32), hidden layers (lesson 3), gradient
# descent (lesson 34), and one-hot targets (lesson 35).

# %%
import numpy as np
from sklearn.datasets import load_digits

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.backpropagation import backward_flow

nl.course.begin()

# %% [markdown]
# ## The idea: send the errors back
#
# There is a way to train hidden neurons that needs no mathematics. Choose one weight, for example one of the
# weakest, those nearest to zero, since a small change there is unlikely to destroy what the network already
# knows. Change it a little, run the network, and keep the change only if the loss has fallen. This is called
# *weight perturbation*. It works, but each run of the network tells us about one weight only, and a network
# has thousands. We will see later in this lesson how slow that makes it.
#
# Backpropagation finds out about all the weights at once. Its idea is that a hidden neuron is responsible for
# a part of the error of every neuron that it feeds, and that this part is large where the weight between them
# is large. So the errors can travel backward, through the same weights that carried the signals forward.

# %%
plots.show(backward_flow(), "10_backward_flow")

# %% [markdown]
# The upper half of the diagram is the *forward pass*, which you know from lesson 3. The hidden neuron $j$
# receives the inputs $x_i$, and sends its output $y_j$ to each output neuron $k$. The lower half is the
# *backward pass*. Each output neuron sends a number $\delta_k$ (the Greek letter delta) back along the same
# connections, and neuron $j$ gathers these into its own $\delta_j$. We will now derive what these numbers
# must be.
#
# ## The derivation
#
# We use the index $i$ for an input, $j$ for a hidden neuron and $k$ for an output neuron. The weight $w_{ji}$
# leads to neuron $j$ from input $i$, so the receiver comes first. Every neuron forms its net input $v$, and
# passes it through its activation function $f$:
#
# $$\begin{aligned}
# v_j &= \sum_i w_{ji}\, x_i + b_j, & y_j &= f(v_j), \\
# v_k &= \sum_j w_{kj}\, y_j + b_k, & y_k &= f(v_k).
# \end{aligned}$$
#
# Output neuron $k$ has the target $d_k$ and the error $e_k = d_k - y_k$. The loss of one sample is
#
# $$E = \frac12 \sum_k e_k^2 .$$
#
# Gradient descent changes each weight by $\Delta w = -\eta\, \partial E / \partial w$, where $\eta$ is the
# learning rate. Our whole task is to find $\partial E / \partial w$ for every weight. We do it in three
# steps.
#
# ### Step 1: from a weight to its neuron
#
# A weight $w_{ji}$ can change the loss in one way only: it changes the net input $v_j$ of its own neuron. The
# chain rule therefore gives
#
# $$\frac{\partial E}{\partial w_{ji}} = \frac{\partial E}{\partial v_j} \cdot
# \frac{\partial v_j}{\partial w_{ji}} = \frac{\partial E}{\partial v_j} \cdot x_i ,$$
#
# because in the sum for $v_j$, the weight $w_{ji}$ is multiplied by $x_i$. The first factor is the same for
# all the weights of one neuron, so it deserves a name. The *error signal* of a neuron, or its *delta*, is
#
# $$\delta = -\frac{\partial E}{\partial v}.$$
#
# With this minus sign, a positive $\delta$ says that the loss would fall if the net input were larger. The
# step of gradient descent becomes
#
# $$\Delta w_{ji} = \eta\, \delta_j\, x_i, \qquad \Delta b_j = \eta\, \delta_j .$$
#
# In words, a weight changes by the learning rate, times the delta of its neuron, times the signal that comes
# in through that weight. A bias is a weight whose incoming signal is always 1. The same holds for an output
# neuron, whose incoming signals are the hidden outputs: $\Delta w_{kj} = \eta\, \delta_k\, y_j$. It remains
# to find the deltas.
#
# ### Step 2: the delta of an output neuron
#
# The net input $v_k$ changes the output $y_k$, and that changes the loss. Only one term of the loss contains
# $y_k$, namely $\frac12 (d_k - y_k)^2$, and its derivative with respect to $y_k$ is $-(d_k - y_k) = -e_k$.
# The derivative of $y_k$ with respect to $v_k$ is the slope $f'(v_k)$ of the activation function. Hence
#
# $$\delta_k = -\frac{\partial E}{\partial y_k} \cdot \frac{\partial y_k}{\partial v_k} = e_k\, f'(v_k).$$
#
# An output neuron's delta is its error times its slope. This is the only step that depends on the loss. With
# the softmax and the cross-entropy of lesson 35, it would give $\delta_k = d_k - y_k$, and the other two
# steps would stay as they are.
#
# ### Step 3: the delta of a hidden neuron
#
# A hidden neuron $j$ does not touch the loss directly. Its net input changes its output $y_j$. That output
# changes the net input $v_k$ of *every* output neuron, and each of those changes the loss. So there is one
# path through each $k$. The chain rule tells us to multiply the effects along each path, and to add up the
# paths:
#
# $$\frac{\partial E}{\partial v_j} = \sum_k \frac{\partial E}{\partial v_k} \cdot
# \frac{\partial v_k}{\partial y_j} \cdot \frac{\partial y_j}{\partial v_j}.$$
#
# Take the three factors one at a time. The first is $-\delta_k$, which we found in step 2. The second is
# $w_{kj}$, because in the sum for $v_k$, the output $y_j$ is multiplied by that weight. The third is the
# slope $f'(v_j)$. It is the same on every path, so we can take it out of the sum. We change the sign of both
# sides, and have
#
# $$\delta_j = f'(v_j) \sum_k w_{kj}\, \delta_k .$$
#
# In words, a hidden neuron gathers the deltas of the neurons that it feeds, each multiplied by the weight
# between them, and multiplies the sum by its own slope. This is the lower half of the diagram.
#
# Nothing in step 3 needed the neurons $k$ to be outputs. We only needed to know their deltas. So in a network
# with many hidden layers, we use the same formula again and again, from the last layer to the first.
#
# ### A whole layer at once
#
# For a program, we collect the weights of the hidden layer in a matrix $W_1$ and those of the output layer in
# $W_2$, with a row for each neuron. From here on, the indices 1 and 2 count *layers*, and not neurons as they
# did in the diagram. The vectors $b_1$, $v_1$, $y_1$ and $\delta_1$ belong to the hidden layer, and $b_2$,
# $v_2$, $y_2$ and $\delta_2$ to the output layer. The sum $\sum_k w_{kj} \delta_k$ runs down *column* $j$ of
# $W_2$, so it is a product with the transposed matrix:
#
# $$\begin{aligned}
# \delta_2 &= f'(v_2) \odot e, &
# \Delta W_2 &= \eta\, \delta_2\, y_1^\top, & \Delta b_2 &= \eta\, \delta_2, \\
# \delta_1 &= f'(v_1) \odot (W_2^\top \delta_2), &
# \Delta W_1 &= \eta\, \delta_1\, x^\top, & \Delta b_1 &= \eta\, \delta_1 .
# \end{aligned}$$
#
# The sign $\odot$ multiplies two vectors element by element, as `*` does in NumPy. The product
# $\delta_1 x^\top$ is an outer product: the matrix that has $\delta_j x_i$ in row $j$ and column $i$.
#
# ## A worked example
#
# Take a network with one input, two hidden neurons and two output neurons. All four use $f = \tanh$, whose
# slope can be found from the output alone: $f'(v) = 1 - y^2$. The parameters are
#
# $$W_1 = \begin{pmatrix} 0.4 \\ -0.6 \end{pmatrix}, \quad b_1 = \begin{pmatrix} -0.3 \\ 0.4 \end{pmatrix},
# \quad W_2 = \begin{pmatrix} 0.8 & -0.5 \\ 0.3 & 0.9 \end{pmatrix}, \quad
# b_2 = \begin{pmatrix} 0.1 \\ -0.2 \end{pmatrix}.$$
#
# The sample is $x = 2$, with the targets $d = (0.2,\ 0.5)$, and the learning rate is $\eta = 0.5$.
#
# **Forward.** We go from the input to the outputs, and write down each slope for later.
#
# | neuron | net input $v$ | $y = \tanh v$ | slope $1 - y^2$ |
# |---|---|---|---|
# | first hidden | $0.4 \cdot 2 - 0.3 = 0.5$ | $0.462$ | $0.786$ |
# | second hidden | $-0.6 \cdot 2 + 0.4 = -0.8$ | $-0.664$ | $0.559$ |
# | first output | $0.8 \cdot 0.462 - 0.5 \cdot (-0.664) + 0.1 = 0.802$ | $0.665$ | $0.558$ |
# | second output | $0.3 \cdot 0.462 + 0.9 \cdot (-0.664) - 0.2 = -0.659$ | $-0.578$ | $0.666$ |
#
# **Backward.** The errors are $0.2 - 0.665 = -0.465$ and $0.5 + 0.578 = 1.078$. Step 2 gives the deltas of
# the outputs, and step 3 then gives those of the hidden neurons.
#
# | neuron | slope times what arrives | $\delta$ |
# |---|---|---|
# | first output | $0.558 \cdot (-0.465)$ | $-0.259$ |
# | second output | $0.666 \cdot 1.078$ | $0.718$ |
# | first hidden | $0.786 \cdot (0.8 \cdot (-0.259) + 0.3 \cdot 0.718)$ | $0.006$ |
# | second hidden | $0.559 \cdot (-0.5 \cdot (-0.259) + 0.9 \cdot 0.718)$ | $0.434$ |
#
# Look at the first hidden neuron. One output wants it to be smaller and the other wants it to be larger, so
# the two paths nearly cancel, and it will hardly change. About the second hidden neuron, the outputs agree.
#
# **Update.** The weight of the second hidden neuron changes by $\eta\,\delta\,x = 0.5 \cdot 0.434 \cdot 2 =
# 0.434$, from $-0.6$ to $-0.166$. The weight from the first hidden neuron to the second output changes by
# $0.5 \cdot 0.718 \cdot 0.462 = 0.166$, from $0.3$ to $0.466$. The others follow in the same way. Notice that
# we found all the deltas *before* we changed any weight. The gradient belongs to the weights that made the
# error.
#
# ## From scratch
#
# Here are the formulas as a function. Each line is one of the equations above.


# %%
def backprop_step(W1, b1, W2, b2, x, d, rate):
    """Return the parameters of a network with two tanh layers, after it has learned from one sample."""
    # The forward pass
    y1 = np.tanh(W1 @ x + b1)
    y2 = np.tanh(W2 @ y1 + b2)

    # The backward pass
    e = d - y2
    delta2 = (1 - y2**2) * e
    delta1 = (1 - y1**2) * (W2.T @ delta2)

    # The update
    new_W1 = W1 + rate * np.outer(delta1, x)
    new_b1 = b1 + rate * delta1
    new_W2 = W2 + rate * np.outer(delta2, y1)
    new_b2 = b2 + rate * delta2
    return new_W1, new_b1, new_W2, new_b2


W1 = np.array([[0.4], [-0.6]])
b1 = np.array([-0.3, 0.4])
W2 = np.array([[0.8, -0.5], [0.3, 0.9]])
b2 = np.array([0.1, -0.2])
x = np.array([2.0])
d = np.array([0.2, 0.5])

new_W1, new_b1, new_W2, new_b2 = backprop_step(W1, b1, W2, b2, x, d, rate=0.5)
print("After one step, the weights of the hidden layer are")
print(new_W1.round(3))
print("and those of the output layer are")
print(new_W2.round(3))

# %% [markdown]
# You can find the $-0.166$ and the $0.466$ of the worked example among these numbers.
#
# In the library, the same algorithm is `rules.Backprop`. We build the same network, copy our parameters into
# it, and train it on the same sample. `nl.train` takes a table with one sample in each row, so we make
# tables of one row.

# %%
small_net = nl.Network(1, [layers.Dense(2, neurons.tanh), layers.Dense(2, neurons.tanh)])
small_net.layers[0].weights[:] = W1
small_net.layers[0].bias[:] = b1
small_net.layers[1].weights[:] = W2
small_net.layers[1].bias[:] = b2
nl.train(small_net, rules.Backprop(rate=0.5), np.array([x]), np.array([d]), epochs=1)

# The library keeps all the parameters in one flat vector, layer by layer, with the weights before the biases.
our_parameters = np.concatenate([new_W1.ravel(), new_b1, new_W2.ravel(), new_b2])
largest_difference = np.abs(small_net.parameters - our_parameters).max()
print(f"\nOur parameters differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# The two agree up to the rounding errors of the computer, which are about $10^{-16}$.
#
# ## The backward pass as a part of your own
#
# Our function knows exactly two layers. A library must handle any number, so it lets each layer do its own
# share of the work. A layer is told how the loss depends on its outputs, $\partial E / \partial y_j$. From
# this it finds $\partial E / \partial v_j = \partial E / \partial y_j \cdot f'(v_j)$, which is $-\delta_j$,
# and then two more things:
#
# $$\frac{\partial E}{\partial w_{ji}} = \frac{\partial E}{\partial v_j}\, x_i, \qquad
# \frac{\partial E}{\partial x_i} = \sum_j \frac{\partial E}{\partial v_j}\, w_{ji}.$$
#
# The first is step 1, and goes to the learning rule. The second is the sum of step 3. It goes to the layer
# before, since this layer's inputs are that layer's outputs.
#
# With the `@nl.layer` of lesson 3, the library works out these derivatives for us. To write them ourselves,
# we need a *class*, which is Python's way to bundle several functions under one name. The `nl.Layer` in its
# first line says that it takes over, or *inherits*, everything else that a layer needs. We supply four
# functions, and the library calls them. `layout` gives the number of outputs, and the name and the shape of
# each parameter. `initial` draws the first values of the parameters. Their argument `self` is the layer
# itself, which we do not need here.
#
# `forward` and `backward` return nothing, but write their results into arrays that they are given. `forward`
# fills `y`. In `backward`, a name such as `d_y` stands for $\partial E / \partial y$, and has nothing to do
# with the target $d$. The function adds its results to `d_w` and `d_x`, which start at zero. The line
# `@staticmethod` marks a function that has no `self`. The library can then *compile* it, which means
# translating it into the processor's own instructions, so that plain loops run fast.


# %%
class ThreeTanhNeurons(nl.Layer):
    """Three tanh neurons without biases, whose backward pass is written by hand."""

    def layout(self, inputs):
        return nl.Layout(outputs=3, parameters={"w": (3, inputs)})

    def initial(self, inputs, rng):
        return {"w": rng.uniform(-1, 1, size=(3, inputs))}

    @staticmethod
    def forward(w, x, y):
        for j in range(len(y)):
            v = 0.0
            for i in range(len(x)):
                v += w[j, i] * x[i]
            y[j] = np.tanh(v)

    @staticmethod
    def backward(w, x, y, d_y, d_w, d_x):
        for j in range(len(y)):
            d_v = d_y[j] * (1 - y[j] ** 2)
            for i in range(len(x)):
                d_w[j, i] += d_v * x[i]
                d_x[i] += d_v * w[j, i]


# %% [markdown]
# A mistake in a backward pass is hard to notice, because a network often learns a little even with a wrong
# gradient. So we test a property that every right layer has: its gradient must agree with the finite
# differences of lesson 31, whatever the weights and the inputs are. `testing.check_layer` tries this on many
# random cases. It stops the program with an error that shows a failing case, if it finds one.

# %%
testing.check_layer(ThreeTanhNeurons())
print("\nThe backward pass of our layer agrees with finite differences.")

# %% [markdown]
# ## An experiment: reading handwritten digits
#
# scikit-learn comes with 1,797 digits that people wrote by hand. Each is a picture of 8 by 8 pixels, and so a
# row of 64 numbers. We train on the first 1,200 pictures. The others form the *test set*, which the network
# never learns from, so that they show how well it reads new digits. The network has 10 outputs and one-hot
# targets, and its answer is the output with the largest value. Lesson 35 advised a softmax and the
# cross-entropy for such a task, and lesson 36 will use them. Here we keep tanh and the squared loss, so that
# the network runs exactly the formulas that we have derived.
#
# The weights cannot all start at zero, as they did for a single neuron. Step 3 would then send nothing back,
# because it multiplies by the weights. The option `start="small_random"` draws them at random near zero, and
# exercise 10.5 shows why they must differ from each other.

# %%
PIXELS = 64
CLASSES = 10
FULL_INK = 16  # A pixel of this data set runs from 0 to 16.
TRAINING_ROWS = 1200

digits = load_digits()
pictures = digits.data / FULL_INK
train_x = pictures[:TRAINING_ROWS]
train_labels = digits.target[:TRAINING_ROWS]
test_x = pictures[TRAINING_ROWS:]
test_labels = digits.target[TRAINING_ROWS:]
train_d = np.eye(CLASSES)[train_labels]  # Row k of the identity matrix is the one-hot target of class k.


def new_reader(hidden, seed):
    """Return an untrained network with this many hidden neurons. The seed chooses its random weights."""
    hidden_layer = layers.Dense(hidden, neurons.tanh, start="small_random")
    output_layer = layers.Dense(CLASSES, neurons.tanh, start="small_random")
    return nl.Network(PIXELS, [hidden_layer, output_layer], random_state=seed)


def accuracy_on_test_set(net):
    """Return the share of the test pictures that the network reads correctly."""
    answers = net(test_x).argmax(axis=1)
    return np.mean(answers == test_labels)


# %% [markdown]
# We let backpropagation compete with the perturbation of the weakest weights. To make the race fair, we count
# multiplications. For each picture, the forward pass needs one for every weight, the backward pass at most
# one more, and the update a third. One epoch of online backpropagation therefore costs at most about three
# forward passes of the training set. One trial of perturbation costs one such pass, if we remember the loss
# from before the trial. So we give perturbation three trials for each epoch.
#
# In the code, `np.argsort` gives the positions of the values, in order from the smallest value to the
# largest, and `rng.choice` picks one element at random.

# %%
HIDDEN = 20
RATE = 0.02
EPOCHS = 30
TRIALS_PER_EPOCH = 3
NUDGE = 0.1  # A trial changes a weight by this much, up or down.
SEEDS = range(5)


def training_loss(net):
    """Return the mean of the loss E over the training pictures."""
    e = train_d - net(train_x)
    return 0.5 * np.sum(e**2) / len(train_x)


def perturb_weak_weight(net, old_loss, rng):
    """Nudge one of the weaker half of the parameters, keep the change if it helps, and return the loss."""
    weakest_first = np.argsort(np.abs(net.parameters))
    weaker_half = weakest_first[: len(weakest_first) // 2]
    chosen = rng.choice(weaker_half)
    old_value = net.parameters[chosen]
    net.parameters[chosen] = old_value + rng.choice([-NUDGE, NUDGE])
    new_loss = training_loss(net)
    if new_loss < old_loss:
        return new_loss
    net.parameters[chosen] = old_value
    return old_loss


def race(hidden, rate):
    """Train by both methods, and return the median test accuracy of each after every epoch."""
    by_backprop = np.zeros((len(SEEDS), EPOCHS))
    by_perturbation = np.zeros((len(SEEDS), EPOCHS))
    for row, seed in enumerate(SEEDS):
        rng = np.random.default_rng(seed)
        backprop_net = new_reader(hidden, seed)
        perturbed_net = new_reader(hidden, seed)
        loss = training_loss(perturbed_net)
        for epoch in range(EPOCHS):
            nl.train(backprop_net, rules.Backprop(rate), train_x, train_d, epochs=1)
            by_backprop[row, epoch] = accuracy_on_test_set(backprop_net)
            for _ in range(TRIALS_PER_EPOCH):
                loss = perturb_weak_weight(perturbed_net, loss, rng)
            by_perturbation[row, epoch] = accuracy_on_test_set(perturbed_net)
    return np.median(by_backprop, axis=0), np.median(by_perturbation, axis=0)


def draw_race(backprop_accuracy, perturbation_accuracy):
    """Return a figure of the two test accuracies against the epoch."""
    epochs = np.arange(1, len(backprop_accuracy) + 1)
    figure, ax = plots.panels()
    ax.plot(epochs, backprop_accuracy, label="backpropagation")
    ax.plot(epochs, perturbation_accuracy, label="perturbing the weakest weights")
    ax.set(xlabel=f"epochs, or groups of {TRIALS_PER_EPOCH} trials", ylabel="test accuracy", ylim=(0, 1))
    ax.legend()
    return figure


backprop_accuracy, perturbation_accuracy = race(HIDDEN, RATE)
print(f"\nThese are the median test accuracies of {len(SEEDS)} networks after {EPOCHS} epochs.")
print(f"Backpropagation: {backprop_accuracy[-1]:.0%}")
print(f"Perturbation:    {perturbation_accuracy[-1]:.0%}")


def draw_rate(rate):
    """Return the figure of the race in which backpropagation has this learning rate."""
    if rate == RATE:  # We have just run this race.
        return draw_race(backprop_accuracy, perturbation_accuracy)
    by_backprop, by_perturbation = race(HIDDEN, rate)
    return draw_race(by_backprop, by_perturbation)


plots.slider(draw_rate, "10_race", rate=[0.0001, 0.001, 0.005, 0.02, 0.1, 0.2, 0.5], start=RATE)

# %% [markdown]
# The horizontal axis is the work done, and the vertical axis is the share of the test pictures that are read
# correctly. Guessing would give 10%. The upper curve shows that backpropagation reads most digits after a
# single epoch, and about nine in ten at the end. The lower curve stays near the level of guessing. The
# network has 1,510 parameters, and in its 90 trials, perturbation has touched at most 90 of them. It does
# learn, but even after a thousand trials it reads only about six digits in ten. For the work of those 90
# trials, backpropagation has made $30 \cdot 1200 = 36{,}000$ updates, each with the gradient of all the
# parameters.
#
# Move the slider to change the learning rate of backpropagation. Every rate from 0.001 to 0.1 ends near nine
# digits in ten. At 0.0001 the curve is still climbing at the end, and at 0.5 it is little better than
# guessing.
#
# ## A failure: the vanishing gradient
#
# If one hidden layer is good, are eight better? Look again at step 3. On its way back through each layer, a
# delta is multiplied by the weights and by a slope. Let us estimate by how much this changes its size.
#
# Let every layer have $n$ neurons, and let the weights be drawn independently, with the mean 0 and the
# standard deviation $\sigma$. The sum in step 3 then has $n$ terms, each of about $\sigma$ times the size of
# a delta. Their signs are random, so they partly cancel. The variances of independent terms add up (lesson
# 32), so the sum has $n$ times the variance of one term. Its typical size, the standard deviation, is
# therefore only $\sqrt{n}$ times that of one term. So each layer multiplies the size of the deltas by about
#
# $$\text{factor} = \text{slope} \cdot \sigma \sqrt{n}.$$
#
# The same argument holds for a net input in the forward pass, which is a sum over $n$ inputs. That is why we
# choose $\sigma = 1/\sqrt{n}$ for a neuron with $n$ inputs, and then the sums keep the size of the signals.
# That leaves the slope, and the slope of the sigmoid is at most 0.25. Eight such layers multiply the deltas
# by at most about $0.25^8$, or one part in 65,000, and the first layers hardly learn. This is called the
# *vanishing gradient*.
#
# We can watch it happen. We take one step of gradient descent in a network with eight hidden layers, and
# measure how far the weights of each layer have moved. Then we train on. We do this with sigmoid neurons, and
# again with tanh neurons, whose slope near zero is 1. In `rng.normal`, the argument `scale` is the standard
# deviation.

# %%
DEPTH = 8
WIDTH = 20


def new_deep_reader(neuron, seed):
    """Return a network with DEPTH hidden layers of this neuron, and weights of the size 1/√inputs."""
    stack = [layers.Dense(WIDTH, neuron, start="zeros") for _ in range(DEPTH)]
    stack.append(layers.Dense(CLASSES, neurons.tanh, start="zeros"))
    net = nl.Network(PIXELS, stack)
    rng = np.random.default_rng(seed)
    for layer in net.layers:
        inputs = layer.weights.shape[1]
        layer.weights[:] = rng.normal(scale=1 / np.sqrt(inputs), size=layer.weights.shape)
    return net


def first_step_sizes(net):
    """Take one step on all the training pictures, and return the mean |Δw| of each layer."""
    weights_before = [layer.weights.copy() for layer in net.layers]
    nl.train(net, rules.Backprop(rate=0.1, batch_size=None), train_x, train_d, epochs=1)
    sizes = []
    for layer, before in zip(net.layers, weights_before, strict=True):
        sizes.append(np.mean(np.abs(layer.weights - before)))
    return sizes


print(f"\nThese are medians of {len(SEEDS)} networks with {DEPTH} hidden layers.")
step_sizes = {}
deep_accuracy = {}
figure, ax = plots.panels()
for name, neuron in [("sigmoid", neurons.sigmoid), ("tanh", neurons.tanh)]:
    sizes_by_seed = []
    accuracies = []
    for seed in SEEDS:
        net = new_deep_reader(neuron, seed)
        sizes_by_seed.append(first_step_sizes(net))
        nl.train(net, rules.Backprop(rate=0.1, batch_size=10), train_x, train_d, epochs=EPOCHS)
        accuracies.append(accuracy_on_test_set(net))
    step_sizes[name] = np.median(sizes_by_seed, axis=0)
    deep_accuracy[name] = np.median(accuracies)
    ratio = step_sizes[name][-1] / step_sizes[name][0]
    print(f"With {name} neurons, the last layer moves {ratio:,.1f} times as far as the first,")
    print(f"and the test accuracy after training is {deep_accuracy[name]:.0%}.")
    ax.semilogy(range(1, DEPTH + 2), step_sizes[name], "o-", label=name)
ax.set(xlabel="layer, counted from the input", ylabel="mean size of the first Δw")
ax.legend(loc="lower right")
plots.show(figure, "10_vanishing_gradient")

# %% [markdown]
# Read the figure from right to left, as the deltas travel. Layer 9 is the output layer. The vertical axis is
# logarithmic, so a straight line means that the steps shrink by the same factor in every layer. With sigmoid
# neurons, they become nearly five times smaller in each layer, since most slopes are a little below 0.25, and
# the last layer moves over a hundred thousand times as far as the first. That network does no better than
# guessing. With tanh neurons, the steps have about the same size in all layers, and the network learns.
#
# So the cure is to keep the factor of each layer near 1. That takes both the right neuron and the right
# starting weights. For tanh, $\sigma = 1/\sqrt{n}$ is right, because it keeps the net inputs small enough for
# slopes near 1. With weights of a third of that size, even our tanh network learns nothing. The ReLU of
# lesson 2 has the slope 1 for about half of the neurons and 0 for the others. This halves the variance, so a
# factor of 1 needs $\sigma = \sqrt{2/n}$. If the factor is well above 1, the deltas grow in every layer
# instead, which is called the *exploding gradient*. Lessons 44 and 47 show two further cures, which let the
# deltas bypass a layer.
#
# ## Summary
#
# - The delta of a neuron, $\delta = -\partial E / \partial v$, says how the loss responds to its net input.
# - An output neuron has $\delta_k = e_k f'(v_k)$, and a hidden one has
#   $\delta_j = f'(v_j) \sum_k w_{kj} \delta_k$.
# - Every weight changes by the learning rate, times its neuron's delta, times its own incoming signal.
# - One backward pass gives the gradient of all the weights. Trying them one by one needs a run for each.
# - Every layer multiplies the deltas by its weights and slopes. If these are small, the gradient vanishes.
#   Tanh neurons with starting weights of the size $1/\sqrt{n}$ keep the factor near 1.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **10.1**, by hand. Two linear neurons with no biases form a chain. The first has the weight 1, and the
#   second has the weight 2. Give both weights after one step of backpropagation on $x = 1$ and $d = 4$, with
#   $\eta = 0.1$.
# - **10.2**, in code. `hidden_deltas(v, w, e)` should return the deltas of tanh neurons that have the net
#   inputs `v`. They feed linear output neurons, which have the errors `e`. The matrix `w` has a row of
#   weights for each output neuron.
# - **10.3**, by hand. A hidden tanh neuron has the input $x = 3$ and the output $y = 0.6$. It feeds two
#   neurons through the weights 2 and $-0.5$, and their deltas are 0.5 and 0.4. Give its delta, and the change
#   of its weight for $\eta = 0.25$.
# - **10.4**, in code. `train_network(W1, W2, x, d, rate, epochs)` should train a network that has a hidden
#   layer of tanh neurons, a layer of *linear* output neurons, and no biases. In each epoch it takes the rows
#   of `x` and `d` in order, and makes one step for each. It returns the new `W1` and `W2`, and does not
#   change the arrays that it is given.


# %%
def hidden_deltas(v, w, e):
    raise NotImplementedError


def train_network(W1, W2, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("10.1", ...)
nl.course.check("10.2", hidden_deltas)
nl.course.check("10.3", ...)
nl.course.check("10.4", train_network)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **10.5**. Make a reader with `new_reader(hidden=20, seed=0)`, and give all its parameters the same value
#   with `net.parameters[:] = 0.01`. Train it for 30 epochs at the rate 0.02. Compare the rows of
#   `net.layers[0].weights` with each other, and measure the test accuracy. Use step 3 to explain why we start
#   from random weights.
# - **10.6**. Run `race` at the rate 0.02 with 1, 2, 5 and 40 hidden neurons, and compare the last accuracies
#   of backpropagation. About how many does this task need?
# - **10.7**. Copy the class `ThreeTanhNeurons`, and leave the slope out of its `backward`. What does
#   `testing.check_layer` report? Would you have noticed this mistake on a worked example in which the
#   neuron's net input is 0?
#
# ## Sources
#
# - Werbos (1974), *Beyond regression*, a doctoral thesis that proposed this way to find the gradient.
# - Rumelhart, Hinton and Williams (1986), *Learning representations by back-propagating errors*.
# - Glorot and Bengio (2010), *Understanding the difficulty of training deep feedforward neural networks*.
# - He, Zhang, Ren and Sun (2015), *Delving deep into rectifiers*, on the starting weights for ReLU.
# - The digits are from Alpaydin and Kaynak (1998), *Optical recognition of handwritten digits*.
