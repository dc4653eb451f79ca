# %% [markdown]
# # 44. LSTM and GRU
#
# "The *keys* that I left on the table in the kitchen of my sister's flat *are* gone." To choose "are" and not
# "is", you must keep one fact from the second word, and ignore a dozen words after it. The Elman network of
# lesson 25 finds this very hard to learn, because its gradient vanishes on the way back. Can we build a
# memory through which the gradient passes without shrinking?
#
# **After this lesson you will be able to**
#
# - explain the cell and the three gates of the long short-term memory (LSTM),
# - derive its backward pass, and show why its gradient can survive many steps,
# - program an LSTM in NumPy, and a gated recurrent unit (GRU) as a layer of your own,
# - train both on long sequences, and choose their first biases so that they can learn.
#
# **You need first:** cross-entropy and softmax (lesson 35), Adam (lesson 36), adjoints (lesson 38), gates and
# layers of your own (lesson 39), and backpropagation through time (lesson 25).

# %%
import numpy as np
from sklearn.datasets import load_digits

import neurolab_ro as nl
from neurolab_ro import layers, plots, rules, testing
from neurolab_ro.neurons import sigmoid
from neurolab_ro.plots.diagrams.lstm_and_gru import gru_cell, lstm_cell

nl.course.begin()

# %% [markdown]
# ## The idea: add to the memory, and do not rewrite it
#
# Elman's network computes its whole state afresh at every step, through a matrix and a tanh. Going backward,
# a delta is multiplied by that matrix and by a slope at every step, and that is why it vanishes. Consider a
# different memory $c$, called a *cell*, to which we only add:
#
# $$c(t) = c(t-1) + \text{something new}.$$
#
# Along this path, the derivative of $c(t)$ with respect to $c(t-1)$ is exactly 1. A gradient can go back a
# thousand steps, and arrive unchanged. But this memory is too simple. It adds up everything, whether it
# matters or not, and it can never forget.
#
# So we let the network control it with *gates*. As in lesson 39, a gate is a sigmoid neuron whose output,
# between 0 and 1, multiplies another signal. At 0 the gate is closed, and at 1 it is open. The *long
# short-term memory* has three:
#
# - the *forget gate* $f$ says what share of the cell is **kept**, so in spite of its name, 1 means
#   "remember",
# - the *input gate* $i$ says how much of a new value, the *candidate* $g$, is written into the cell,
# - the *output gate* $o$ says how much of the cell is shown to the rest of the network.
#
# These letters are standard, so in this lesson $f$ is not an activation function, $g$ is not a gradient, and
# $c$ is not a bias.

# %%
plots.show(lstm_cell(), "44_lstm_cell")

# %% [markdown]
# Follow the thick line along the top. The cell meets one multiplication and one addition, and no weight or
# activation function. The four boxes below it are ordinary layers of neurons. Each sees the input $x(t)$ and
# the previous output $h(t-1)$, just as Elman's layer does, and each has its own $W$, $U$ and $b$. With
# $\sigma$ for the sigmoid, they compute
#
# $$\begin{aligned}
# i &= \sigma(v_i), & v_i &= W_i\, x(t) + U_i\, h(t-1) + b_i, \\
# f &= \sigma(v_f), & v_f &= W_f\, x(t) + U_f\, h(t-1) + b_f, \\
# g &= \tanh(v_g), & v_g &= W_g\, x(t) + U_g\, h(t-1) + b_g, \\
# o &= \sigma(v_o), & v_o &= W_o\, x(t) + U_o\, h(t-1) + b_o .
# \end{aligned}$$
#
# A layer has many cells, so all of these are vectors, with one element for each cell. They then make the new
# cell and the new output:
#
# $$c(t) = f \odot c(t-1) + i \odot g, \qquad h(t) = o \odot \tanh c(t).$$
#
# In words, the cell keeps a share of what it held, and adds a share of the candidate. The output is a share
# of the cell, after tanh has brought that between $-1$ and 1. The state is the pair of $h$ and $c$, and both
# start at 0. To remember the keys, a cell would open its input gate at that word, and afterwards keep $i$
# near 0 and $f$ near 1. Nobody sets the gates by hand. Their weights are learned, like all others.
#
# ## The derivation of the backward pass
#
# We train by backpropagation through time. As in lesson 38, a bar marks an *adjoint*, the derivative of the
# loss with respect to a value, so $\bar c = \partial E / \partial c$. We need only two rules from there. A
# product hands back its adjoint times the other factor. A value that is used in several places adds up what
# comes back from all of them. We go from the last step to the first. After the last step, all adjoints are 0.
#
# ### Step 1: the output
#
# The output $h(t)$ goes to the layer above, which sends back an adjoint that we call $a(t)$. If $h$ is itself
# the network's output, with the loss $\frac12 \lVert d - h \rVert^2$, then $a = h - d$. The output also goes
# to all four net inputs of the next step, through the four matrices $U$. So
#
# $$\bar h(t) = a(t) + \sum_{q \in \{i, f, g, o\}} U_q^\top\, \bar v_q(t+1).$$
#
# The sum runs over the four letters. This is what a hidden neuron gathered in lesson 25, with four paths into
# the future in place of one. Only the sign differs, since a delta is minus the adjoint of a net input.
#
# ### Step 2: the cell
#
# The cell $c(t)$ is used twice. It makes $h(t) = o \odot \tanh c(t)$, where the slope of tanh is
# $1 - \tanh^2 c$. And it is multiplied by the next step's forget gate, to make $c(t+1)$. We add the two
# paths:
#
# $$\bar c(t) = \bar h(t) \odot o \odot \big(1 - \tanh^2 c(t)\big) + f(t+1) \odot \bar c(t+1).$$
#
# The second term is the reason for the whole design. *Along the cell, a gradient is multiplied only by the
# forget gates.* The share of $\bar c(t)$ that arrives $n$ steps earlier by this path is
#
# $$f(t)\, f(t-1) \cdots f(t-n+1).$$
#
# If a cell keeps its gate at 0.99, then $0.99^{100} = 0.37$ of the gradient survives 100 steps. In lesson 25,
# the factor was about 0.8, and $0.8^{100}$ is $2 \cdot 10^{-10}$. A gate is never above 1, so this path
# cannot explode either, although the paths through the matrices $U$ still can.
#
# ### Step 3: the gates and the weights
#
# Each gate appears in one product, so it receives the adjoint of that product, times the other factor. To
# reach its net input, we multiply by its slope. That is $s(1-s)$ for a sigmoid with the output $s$, and
# $1 - g^2$ for the candidate. All products here are element by element:
#
# $$\begin{aligned}
# \bar v_i &= \bar c(t) \cdot g \cdot i\,(1 - i), &
# \bar v_f &= \bar c(t) \cdot c(t-1) \cdot f\,(1 - f), \\
# \bar v_g &= \bar c(t) \cdot i \cdot (1 - g^2), &
# \bar v_o &= \bar h(t) \cdot \tanh c(t) \cdot o\,(1 - o).
# \end{aligned}$$
#
# Read the one for $\bar v_f$ in words. If the loss would fall with a larger cell, and the old content was
# positive, then the forget gate learns to keep more. Finally, the gradient of a weight is the adjoint of its
# net input times its incoming signal, summed over the steps. For each of the four letters $q$,
#
# $$\frac{\partial E}{\partial W_q} = \sum_t \bar v_q(t)\, x(t)^\top, \quad
# \frac{\partial E}{\partial U_q} = \sum_t \bar v_q(t)\, h(t-1)^\top, \quad
# \frac{\partial E}{\partial b_q} = \sum_t \bar v_q(t).$$
#
# ## A worked example
#
# Take the last step of a sequence, in a layer of one cell. The input is $x = 1$, the state is $h(t-1) = 0.5$
# and $c(t-1) = 0.8$, and the target is $d = 1$. First we go **forward**.
#
# | | $W$ | $U$ | $b$ | net input | value |
# |---|---|---|---|---|---|
# | input gate | $0.6$ | $-0.4$ | $0.1$ | $0.6 - 0.2 + 0.1 = 0.5$ | $i = 0.622$ |
# | forget gate | $0.5$ | $1$ | $0.5$ | $0.5 + 0.5 + 0.5 = 1.5$ | $f = 0.818$ |
# | candidate | $-1$ | $0.6$ | $0.1$ | $-1 + 0.3 + 0.1 = -0.6$ | $g = -0.537$ |
# | output gate | $0.8$ | $0.6$ | $-0.1$ | $0.8 + 0.3 - 0.1 = 1$ | $o = 0.731$ |
#
# The new cell is $c = 0.818 \cdot 0.8 + 0.622 \cdot (-0.537) = 0.320$. Its tanh is $0.309$, so the output is
# $h = 0.731 \cdot 0.309 = 0.226$.
#
# Now we go **backward**. Nothing comes from the future, so $\bar h = 0.226 - 1 = -0.774$, and
# $\bar c = -0.774 \cdot 0.731 \cdot (1 - 0.309^2) = -0.512$.
#
# | | adjoint of the net input |
# |---|---|
# | input gate | $-0.512 \cdot (-0.537) \cdot 0.622 \cdot 0.378 = 0.065$ |
# | forget gate | $-0.512 \cdot 0.8 \cdot 0.818 \cdot 0.182 = -0.061$ |
# | candidate | $-0.512 \cdot 0.622 \cdot (1 - 0.537^2) = -0.227$ |
# | output gate | $-0.774 \cdot 0.309 \cdot 0.731 \cdot 0.269 = -0.047$ |
#
# Gradient descent moves against these signs, and each move makes sense. The output was too small, so the
# cell will write less of its negative candidate, keep more of its positive content, raise the candidate, and
# show more. Along the cell, $0.818 \cdot (-0.512) = -0.42$ goes back to the step before.
#
# ## From scratch
#
# We stack the four matrices $W_q$ into one array `W` of the shape (4, cells, inputs), in the order $i$, $f$,
# $g$, $o$, and do the same for `U` and `b`. Then `W @ x` multiplies each of the four by `x`, and gives a
# table with four rows, which we unpack into four names. One function makes a step forward, and one makes a
# step backward.


# %%
def lstm_step(W, U, b, x, h, c):
    """Return the new output, the new cell, and a table whose rows are i, f, g and o."""
    v_i, v_f, v_g, v_o = W @ x + U @ h + b
    i = sigmoid(v_i)
    f = sigmoid(v_f)
    g = np.tanh(v_g)
    o = sigmoid(v_o)
    new_c = f * c + i * g
    new_h = o * np.tanh(new_c)
    return new_h, new_c, np.array([i, f, g, o])


def lstm_step_back(U, gates, old_c, c, h_bar, c_bar_from_future):
    """Return the adjoints of the four net inputs, and what goes back to the previous h and c."""
    i, f, g, o = gates
    c_bar = h_bar * o * (1 - np.tanh(c) ** 2) + c_bar_from_future
    v_bar = np.zeros_like(gates)
    v_bar[0] = c_bar * g * i * (1 - i)
    v_bar[1] = c_bar * old_c * f * (1 - f)
    v_bar[2] = c_bar * i * (1 - g**2)
    v_bar[3] = h_bar * np.tanh(c) * o * (1 - o)
    to_previous_h = sum(U[q].T @ v_bar[q] for q in range(len(U)))
    return v_bar, to_previous_h, f * c_bar


W = np.array([0.6, 0.5, -1.0, 0.8]).reshape(4, 1, 1)
U = np.array([-0.4, 1.0, 0.6, 0.6]).reshape(4, 1, 1)
b = np.array([0.1, 0.5, 0.1, -0.1]).reshape(4, 1)
old_c = np.array([0.8])
example_h, example_c, example_gates = lstm_step(W, U, b, x=np.array([1.0]), h=np.array([0.5]), c=old_c)
example_v_bar, _, _ = lstm_step_back(U, example_gates, old_c, example_c, example_h - 1, c_bar_from_future=0)
print(f"In the worked example, the cell is {example_c[0]:.3f} and the output is {example_h[0]:.3f}.")
print(f"The adjoints of the net inputs are {example_v_bar.ravel().round(3)}.")

# %% [markdown]
# For a whole sequence, we run forward and keep a record of each step. Then we go through the records in
# reverse, and add up the gradients. The library's layer is `layers.LSTM(cells)`, which keeps our three arrays
# as `weights`, `recurrent_weights` and `bias`.


# %%
def lstm_gradients(W, U, b, x, d):
    """Return the gradients of the loss ½Σ(d − h)² of one sequence, with respect to W, U and b."""
    h = np.zeros(b.shape[1])
    c = np.zeros_like(h)
    records = []
    for t in range(len(x)):
        new_h, new_c, gates = lstm_step(W, U, b, x[t], h, c)
        records.append((h, c, new_h, new_c, gates))
        h = new_h
        c = new_c

    W_bar = np.zeros_like(W)
    U_bar = np.zeros_like(U)
    b_bar = np.zeros_like(b)
    h_from_future = np.zeros_like(h)
    c_from_future = np.zeros_like(c)
    for t in reversed(range(len(x))):
        old_h, old_c, h, c, gates = records[t]
        h_bar = (h - d[t]) + h_from_future
        v_bar, h_from_future, c_from_future = lstm_step_back(U, gates, old_c, c, h_bar, c_from_future)
        for q in range(len(W)):
            W_bar[q] += np.outer(v_bar[q], x[t])
            U_bar[q] += np.outer(v_bar[q], old_h)
        b_bar += v_bar
    return W_bar, U_bar, b_bar


rng = np.random.default_rng(0)
x = rng.normal(size=(10, 2))
d = rng.uniform(-1, 1, size=(10, 3))
net = nl.Network(2, [layers.LSTM(3)], random_state=0)
lstm = net.layers[0]
gradients = lstm_gradients(lstm.weights, lstm.recurrent_weights, lstm.bias, x, d)
our_gradient = np.concatenate([part.ravel() for part in gradients])
lstm_difference = np.abs(our_gradient - net.gradient(x, d)).max()
print(f"\nOur gradient differs from the library's by at most {lstm_difference:.1g}.")

# %% [markdown]
# ## The GRU, as a part of your own
#
# Do we need three gates and two states? The *gated recurrent unit* keeps the main idea with less. Its only
# state is its output $h$, and one *update gate* $z$ does the jobs of both the forget gate and the input gate.

# %%
plots.show(gru_cell(), "44_gru_cell")

# %% [markdown]
# Again, a thick line carries the memory past all the weights. The equations are
#
# $$\begin{aligned}
# r &= \sigma\big(W_r\, x(t) + U_r\, h(t-1) + b_r\big), \\
# z &= \sigma\big(W_z\, x(t) + U_z\, h(t-1) + b_z\big), \\
# n &= \tanh\big(W_n\, x(t) + b_n + r \odot (U_n\, h(t-1) + b')\big), \\
# h(t) &= z \odot h(t-1) + (1 - z) \odot n .
# \end{aligned}$$
#
# The last line says that the new state is a weighted average of the old state and a candidate $n$. What is
# not kept is replaced. This is the exponential smoothing of lesson 42, except that the network chooses the
# weight anew at every step. Along the thick line, a gradient is multiplied only by $z$. The *reset gate* $r$
# says how much the candidate may look at the past, and $b'$ is one more bias. (Some books swap $z$ and
# $1 - z$, or apply $r$ before $U_n$. We follow the form that PyTorch uses.)
#
# This time, we write only the forward step, and let the library's automatic differentiation find the backward
# one. As in lesson 25, the argument `h` receives the previous output. We test the layer against finite
# differences, and compare it with `layers.GRU`.


# %%
@nl.layer(W=(3, "size", "inputs"), U=(3, "size", "size"), b=(3, "size"), b_prime=("size",))
def own_gru(x, h, W, U, b, b_prime):
    """One step of a layer of gated recurrent units."""
    input_r, input_z, input_n = W @ x + b
    past_r, past_z, past_n = U @ h
    r = sigmoid(input_r + past_r)
    z = sigmoid(input_z + past_z)
    n = np.tanh(input_n + r * (past_n + b_prime))
    return z * h + (1 - z) * n


testing.check_layer(own_gru(size=2))
our_net = nl.Network(2, [own_gru(size=3)], random_state=0)
library_net = nl.Network(2, [layers.GRU(3)])
library_net.parameters = our_net.parameters
gru_difference = np.abs(our_net(x) - library_net(x)).max()
print(f"\nOur GRU passes the check, and differs from the library's by at most {gru_difference:.1g}.")

# %% [markdown]
# ## Two experiments
#
# ### Remembering one bit
#
# We make the simulated recall task of lesson 25 harder. Every step now brings a random *bit*, which here
# means $+1$ or $-1$, so the distractions are as strong as the signal. A second input is 1 at the first step
# only, and marks the bit to remember. After the gap, the network must give that bit. The option
# `dtype="float32"` makes a network compute with about 7 digits in place of 16, which is faster and accurate
# enough for training. We can give the same `layer` to many networks, because each network makes its own copy,
# with new weights.

# %%
SEEDS = range(5)
GAPS = [5, 20, 50, 100]
BATCH = rules.Sequences(32)


def recall_task(gap, count, rng):
    """Return `count` sequences of random bits, of which the first is marked, and those first bits."""
    x = np.zeros((count, gap + 1, 2))
    x[:, :, 0] = rng.choice([-1.0, 1.0], size=(count, gap + 1))
    x[:, 0, 1] = 1
    first_bits = x[:, 0, 0].reshape(count, 1)
    return x, first_bits


def train_to_recall(layer, gap, seed):
    """Return a trained network with this recurrent layer, and its accuracy on 200 new sequences."""
    rng = np.random.default_rng(seed)
    x, d = recall_task(gap, 256, rng)
    net = nl.Network(2, [layer, layers.Dense(1)], random_state=seed, dtype="float32")
    nl.train(net, rules.Adam(0.02, batch_size=BATCH), x, d, epochs=50, shuffle=True, random_state=seed)
    new_x, new_d = recall_task(gap, 200, rng)
    return net, np.mean(np.sign(net(new_x)[:, -1]) == new_d)


def median_recall(layer, gap):
    """Return the median test accuracy over the seeds."""
    accuracies = []
    for seed in SEEDS:
        _, accuracy = train_to_recall(layer, gap, seed)
        accuracies.append(accuracy)
    return np.median(accuracies)


def draw_recall(accuracies_by_name):
    """Return a figure of the accuracy against the gap, with a line for each kind of layer."""
    figure, ax = plots.panels()
    for name, style in zip(accuracies_by_name, ["o-", "s-", "x--"], strict=False):
        ax.plot(GAPS, accuracies_by_name[name], style, label=name)
    ax.set(xlabel="gap", ylabel="median test accuracy", ylim=(0.4, 1.05))
    ax.legend()
    return figure


recall = {}
for name, layer in [("Elman", layers.Recurrent(8)), ("LSTM", layers.LSTM(8)), ("GRU", layers.GRU(8))]:
    recall[name] = [median_recall(layer, gap) for gap in GAPS]
plots.show(draw_recall(recall), "44_recall")

# %% [markdown]
# Guessing would score 0.5. The typical Elman network manages the short gaps. It often fails at a gap of 50,
# and is guessing at 100. The lines of the LSTM and the GRU lie on top of each other, at 1, for every gap.
#
# Let us look inside a trained LSTM, with our own `lstm_step`. We run ten new sequences, and draw the cell
# whose last value differs most between those that began with $+1$ and those that began with $-1$.

# %%
SHOWN_GAP = 50
recaller, _ = train_to_recall(layers.LSTM(8), SHOWN_GAP, seed=0)
lstm = recaller.layers[0]


def cell_history(sequence):
    """Return a table of the trained LSTM's cells, with a row for each step of the sequence."""
    h = np.zeros(lstm.bias.shape[1])
    c = np.zeros_like(h)
    rows = []
    for inputs in sequence:
        h, c, _ = lstm_step(lstm.weights, lstm.recurrent_weights, lstm.bias, inputs, h, c)
        rows.append(c)
    return np.array(rows)


sequences, first_bits = recall_task(SHOWN_GAP, 10, rng)
histories = np.array([cell_history(sequence) for sequence in sequences])
began_with_plus = first_bits[:, 0] > 0
separation = histories[began_with_plus, -1].mean(axis=0) - histories[~began_with_plus, -1].mean(axis=0)
chosen_cell = np.abs(separation).argmax()

figure, ax = plots.panels()
for group, colour, label in [
    (began_with_plus, "C0", "first bit +1"),
    (~began_with_plus, "C1", "first bit −1"),
]:
    # Given a table, ax.plot draws a line for each column. We label only the first of them.
    lines = ax.plot(histories[group, :, chosen_cell].T, color=colour, linewidth=1)
    lines[0].set_label(label)
ax.set(xlabel="t", ylabel="value of one cell")
ax.legend()
plots.show(figure, "44_inside")

# %% [markdown]
# Each line is one sequence. The lines split into two bundles according to the first bit, and the fifty random
# bits that follow never bring the bundles together again. The bundles even move further apart, so this cell
# does not just hold its value: it keeps adding to it. It can do so because its gates and its candidate see
# $h(t-1)$, and so know which bit is stored. A trained network often finds a solution that is less tidy than
# the one that we would have designed.
#
# ### Reading digits pixel by pixel
#
# Now for real data. In lesson 25, a network read the handwritten digits in 8 steps of one row each. Here it
# gets a single pixel at each of 64 steps, and answers at the end, through a softmax. Two pixels that touch
# vertically are now 8 steps apart, and the top of the digit lies some 60 steps before the answer.
#
# A comparison must be fair. An LSTM has four sets of weights and a GRU three, so we give Elman's network more
# neurons, until all three have about as many parameters. Each also has its own learning rate and number of
# epochs. We tried the rates 0.001, 0.003 and 0.01 with 10 and with 20 epochs, holding out the last 200
# training pictures as a validation set, and kept the pair with the best median accuracy of three seeds. For
# Elman's network, 20 epochs were no better than 10.

# %%
TRAINING_PICTURES = 1200
CLASSES = 10
FULL_INK = 16
DIGIT_SEEDS = range(3)

digits = load_digits()
pixel_sequences = (digits.data / FULL_INK).reshape(-1, 64, 1)
train_x = pixel_sequences[:TRAINING_PICTURES]
train_d = np.eye(CLASSES)[digits.target[:TRAINING_PICTURES]]
test_x = pixel_sequences[TRAINING_PICTURES:]
test_labels = digits.target[TRAINING_PICTURES:]

contestants = {  # Each has a layer, a learning rate and a number of epochs.
    "Elman": (layers.Recurrent(48), 0.003, 10),
    "LSTM": (layers.LSTM(24), 0.01, 20),
    "GRU": (layers.GRU(28), 0.01, 20),
}
print(f"\nThese are medians of {len(DIGIT_SEEDS)} networks.")
digit_accuracy = {}
digit_losses = {}
parameter_count = {}
figure, ax = plots.panels()
for name, (layer, rate, epochs) in contestants.items():
    losses = []
    accuracies = []
    for seed in DIGIT_SEEDS:
        net = nl.Network(
            1, [layer, layers.Dense(CLASSES), layers.Softmax()], random_state=seed, dtype="float32"
        )
        rule = rules.Adam(rate, batch_size=BATCH, loss="cross_entropy")
        history = nl.train(net, rule, train_x, train_d, epochs=epochs, shuffle=True, random_state=seed)
        losses.append(history.loss)
        accuracies.append(np.mean(net(test_x)[:, -1].argmax(axis=1) == test_labels))
    digit_accuracy[name] = np.median(accuracies)
    parameter_count[name] = len(net.parameters)
    print(f"{name:>5}, with {parameter_count[name]:,} parameters: test accuracy {digit_accuracy[name]:.0%}")
    digit_losses[name] = np.median(losses, axis=0)
    ax.plot(range(1, epochs + 1), digit_losses[name], label=name)
ax.set(xlabel="epoch", ylabel="median training cross-entropy")
ax.locator_params(axis="x", integer=True)  # The marks on the axis are whole epochs.
ax.legend()
plots.show(figure, "44_digits")

# %% [markdown]
# The figure shows the training loss. After 10 epochs, where the training of Elman's network ends, the two
# gated networks have already brought it much lower. On the test pictures, they read well over eight digits in
# ten, and Elman's network reads about six in ten. The LSTM and the GRU are close to each other, as they are
# on many tasks, so it is usual to try both.
#
# ## A failure: a gate that starts half closed
#
# We showed that an LSTM *can* pass a gradient over many steps, provided that its forget gates are near 1. But
# are they, before training? With small weights and the usual bias of 0, every gate starts at
# $\sigma(0) = 0.5$. Along the cell, the gradient is then halved at every step, which is worse than in Elman's
# network. And over a long gap, the gates can hardly learn to open, because the gradient that would teach them
# is the one that has vanished.
#
# Our experiments worked because the library chooses the biases with care. A forget gate with the value
# $1 - 1/T$ loses the share $1/T$ at every step. After $T$ steps, about a third is left, as in
# $0.99^{100} = 0.37$, so we say that its cell remembers for about $T$ steps. We solve for the bias that gives
# this value:
#
# $$\frac{1}{1 + e^{-b_f}} = \frac{T - 1}{T} \quad\Longrightarrow\quad e^{-b_f} = \frac{1}{T - 1}
# \quad\Longrightarrow\quad b_f = \ln(T - 1).$$
#
# The library gives its cells a range of times $T$, from 2 up to the setting `memory`, which is 100 by
# default. It starts each input gate with the opposite bias, so that a cell that keeps much also writes
# little. A GRU's update gates start like the forget gates. With `memory=2`, all these biases are $\ln 1 = 0$,
# and we can see what the usual start would have done.

# %%
half_closed = [median_recall(layers.LSTM(8, memory=2), gap) for gap in GAPS]


def draw_memory(memory):
    """Return a figure of the recall with this setting of `memory`, and with the library's default."""
    if memory == 2:  # We have just trained these networks.
        return draw_recall({"biases of 0": half_closed, "the library's biases": recall["LSTM"]})
    accuracies = [median_recall(layers.LSTM(8, memory=memory), gap) for gap in GAPS]
    return draw_recall({f"memory = {memory}": accuracies, "the library's biases": recall["LSTM"]})


plots.slider(draw_memory, "44_biases", memory=[2, 3, 5, 10, 20, 50], start=2)

# %% [markdown]
# The two lines belong to the same architecture, trained in the same way. With biases of 0, the LSTM is
# guessing at the long gaps, just as Elman's network was. So the cure for the vanishing gradient has two
# parts: a path that only the forget gates control, and forget gates that start open. Set `memory` to about
# the longest gap that you expect.
#
# Move the slider to raise `memory`. Each move trains 20 networks, which takes a few seconds. At 10, the LSTM
# bridges the gap of 50, and at 50 it bridges all four gaps.
#
# Two limits remain. All that the network knows of the past must fit into a state of a fixed size, and its
# steps must be computed one after another. Attention, in lesson 46, removes both.
#
# ## Summary
#
# - An LSTM keeps a cell, $c(t) = f \odot c(t-1) + i \odot g$, and shows $h(t) = o \odot \tanh c(t)$. Learned
#   gates decide what is kept, written and shown.
# - Along the cell, the gradient is multiplied only by the forget gates, so it can survive many steps.
# - A GRU has one state and two gates: $h(t) = z \odot h(t-1) + (1 - z) \odot n$. It often does as well.
# - For long gaps, the forget gates must start open. The bias $\ln(T - 1)$ gives a memory of about $T$ steps.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **44.1**, by hand. An LSTM cell holds 2. At the next step, $f = 0.75$, $i = 0.5$, $g = -0.8$ and
#   $o = 0.25$. Give the new cell and the new output.
# - **44.2**, in code. For one cell, `forget[t]` is the forget gate of step $t$, and `from_output[t]` is the
#   first term of the formula for $\bar c(t)$ in step 2. `cell_adjoints(forget, from_output)` should return an
#   array with $\bar c(t)$ for every step.
# - **44.3**, by hand. A GRU of one unit has the state 0.8, and its gates are $r = 0.25$ and $z = 0.75$. Its
#   candidate has $W_n\, x + b_n = -1.5$, $U_n = 2.5$ and $b' = 0$. Give the candidate and the new state.
# - **44.4**, in code. The simplest gated unit computes $h(t) = z\, h(t-1) + (1 - z)\, x(t)$ from $h(-1) = 0$,
#   where $z = \sigma(b)$ depends only on a bias. It has one target $d$, for its last output, and the loss is
#   $\frac12 (d - h)^2$. `train_gate(b, x, d, rate, epochs)` should make one step of gradient descent in each
#   epoch, and return the trained `b`. Derive the gradient first: $z$ is used twice at every step.


# %%
def cell_adjoints(forget, from_output):
    raise NotImplementedError


def train_gate(b, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("44.1", ...)
nl.course.check("44.2", cell_adjoints)
nl.course.check("44.3", ...)
nl.course.check("44.4", train_gate)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **44.5**. Measure how far a gradient reaches before training. Put `layers.Dense(1)` after
#   `layers.LSTM(8, memory=m)`, in a network with one input, for `m` of 2, 10 and 100. Run each network on 101
#   zeros, and again with the first input changed to 0.001. Divide the change of the last output by 0.001, and
#   compare the result with $(1 - 1/m)^{100}$, the share that the slowest cell keeps.
# - **44.6**. Is the reset gate needed for the recall task? Copy `own_gru`, and leave that gate out. Give the
#   update gate a bias of its own, and start it at 3, with `start={"b_z": 3.0}` in the decorator. Test the
#   layer, and run `median_recall` with 8 units and a gap of 100. Then start the bias at 0.
# - **44.7**. Do gates help where the memory is short? Give the digits to the three contestants row by row, as
#   `digits.images / 16`, with 8 inputs and otherwise the same training. Compare with the results above.
#
# ## Sources
#
# - Hochreiter and Schmidhuber (1997), *Long short-term memory*.
# - Gers, Schmidhuber and Cummins (2000), *Learning to forget: continual prediction with LSTM*, which added
#   the forget gate.
# - Cho and others (2014), *Learning phrase representations using RNN encoder-decoder for statistical machine
#   translation*, which introduced the GRU.
# - Tallec and Ollivier (2018), *Can recurrent neural networks warp time?*, on the first biases of the gates.
