# %% [markdown]
# # 39. Parts of your own
#
# A doctor wants to predict how far a patient's diabetes will have advanced in a year. A prediction that is
# too low is worse than one that is too high, because that patient may get too little care. She would also
# like to try a neuron and a layer that she has read about, and a more careful learning rule. Must she write a
# whole new training program for these four wishes?
#
# **After this lesson you will be able to**
#
# - turn a formula into a neuron, a layer, a loss or a rule, with settings and with a memory of its own,
# - follow one step of training through all four parts, and test each part alone,
# - use your parts in a ready-made model, save that model, and open it again.
#
# **You need first:** the decorators of lessons 2, 3, 4, 34 and 35, momentum (lesson 34), estimators (lesson
# 37), and adjoints (lesson 38).

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.datasets import load_diabetes

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, testing
from neurolab_ro.plots.diagrams.own_parts import four_parts

nl.course.begin()

# %% [markdown]
# ## The idea: four parts in one loop
#
# Training by gradient descent always runs the same loop. Layers turn an input into an output, with the help
# of neurons. A loss compares the output with the target. The backward pass finds the gradient. A rule turns
# the gradient into a change of the weights. Each of these parts needs to know very little about the others.

# %%
plots.show(four_parts(), "39_four_parts")

# %% [markdown]
# The four blue boxes are the parts that you can replace, and the arrows show what passes between them. The
# grey box is the automatic differentiation of lesson 38, which the library does for you. The loss does not
# know which layers made $y$, and the rule does not know which loss made $g$. So you can replace one part and
# keep the rest. An agreement on what a part receives and what it must return is called its *interface*.
#
# You have met each decorator once already. We will now take the doctor's wishes one at a time. For each, we
# find a formula, write it as a part, and test it. The library finds the derivatives by itself. We will still
# work them out, because they tell us how a part will behave in training.
#
# ## A neuron with a setting
#
# The ReLU of lesson 2 multiplies its net input $v$ by 0 or by 1, according to the sign of $v$. If we replace
# this sudden switch by a sigmoid, $\sigma(v) = 1 / (1 + \exp(-v))$, we get a smooth relative of the ReLU that
# is called *swish*:
#
# $$f(v) = v\,\sigma(\beta v).$$
#
# The number $\beta$ (beta) says how sharp the switch is. It is a *setting*: we choose it, and training does
# not change it. The sigmoid's slope is $\sigma (1 - \sigma)$, so the product rule and the chain rule give
#
# $$f'(v) = \sigma(\beta v) + \beta v\,\sigma(\beta v)\,\bigl(1 - \sigma(\beta v)\bigr).$$
#
# For a large positive $v$, the sigmoid is near 1, and so is this slope. For a very negative $v$, both are
# near 0. Swish therefore acts like the ReLU when $v$ is far from zero, but it has no corner.
#
# A neuron's function takes one number, the net input, and then its settings, each with a default value. It
# may use arithmetic, `if`, NumPy's functions such as `np.exp`, and other neurons. Calling the finished neuron
# with a setting, as in `swish(beta=2.0)`, gives a new neuron with that setting.


# %%
@nl.neuron
def swish(v, beta=1.0):
    """The net input, multiplied by a smooth switch."""
    return v * neurons.sigmoid(beta * v)


print("The neuron keeps these laws:", testing.check_neuron(swish(beta=2.0), examples=50))

# %% [markdown]
# Each check tries its *laws*, the statements that must hold for every input, on as many cases as `examples`
# says, and returns their names. Unlike in lesson 2, we gave no slope, so the library found it automatically.
# If you want to give it yourself, for example at a corner, write a second function `slope(v, y, beta)` of the
# net input, the output and the settings, and decorate the neuron with `@nl.neuron(derivative=slope)`.
#
# ## A layer with a gate
#
# In swish, one number is both the signal and its own switch. A *gated layer* gives these two jobs to separate
# weights. It computes a signal $a$ and a *gate* $s$ from the same input, and multiplies them element by
# element:
#
# $$a = Wx + b, \qquad s = \sigma(Ux + c), \qquad h = a \odot s .$$
#
# The sign $\odot$ is this element-by-element product, as in lesson 10. $W$ and $U$ are matrices of weights,
# $b$ and $c$ are biases, and $h$ is the layer's output. Each gate lies between 0, which is closed, and 1,
# which is open. So the layer can learn that one measurement matters only when another is high. Write
# $z = Ux + c$ for the net input of the gate, and recall from lesson 38 that the adjoint $\bar h$ is
# $\partial E / \partial h$. A product hands back its adjoint times the other operand, which gives $\bar a$
# and $\bar s$. To go back from $s$ to $z$, we multiply by the sigmoid's slope:
#
# $$\bar a = \bar h \odot s, \qquad \bar s = \bar h \odot a, \qquad \bar z = \bar s \odot s \odot (1 - s).$$
#
# In words, a signal learns only as far as its gate is open, and a gate learns only if it has a signal to let
# through. The gradient of a weight is then the adjoint of its net input, times its input, as always.
#
# A layer's function takes one sample `x` and the parameters. The decorator gives the shape of each parameter.
# In a shape, `"inputs"` stands for the length of `x`, and any other word becomes a setting of the layer. The
# parameters start small and random, unless `start` gives them other values. We start the gates' biases at 1,
# so that the gates are mostly open and the signals can learn from the first step.


# %%
@nl.layer(W=("size", "inputs"), b=("size",), U=("size", "inputs"), c=("size",), start={"c": 1.0})
def gated(x, W, b, U, c):
    """A linear signal, multiplied by a gate that has weights of its own."""
    signal = W @ x + b
    gate = neurons.sigmoid(U @ x + c)
    return signal * gate


print("The layer keeps these laws:", testing.check_layer(gated(size=2)))

# %% [markdown]
# The three laws say that every output gets a finite value, that the recorded layer agrees with our function
# on plain arrays, and that its gradients agree with finite differences.
#
# Some names of arguments have a fixed meaning. In particular, do not call a parameter or a setting `h`, since
# the library keeps that name for a layer's previous output, as you saw in lesson 3.
#
# ## A loss that takes sides
#
# The error $e = d - y$ is positive when the prediction is too low. We keep the squared error, but multiply it
# by a *price* $\kappa$ (kappa) on that side:
#
# $$E = \tfrac12\, k\, e^2, \qquad k = \begin{cases} \kappa & \text{if } e > 0, \\
# 1 & \text{otherwise,} \end{cases}$$
#
# This is called an *asymmetric* squared loss. On each side, $k$ is a constant, and
# $\partial e / \partial y = -1$, so the adjoint of the output is $\bar y = -k\,e$. With several outputs, each
# has its own $e$ and $k$, and we add up their losses.
#
# To see what this loss does, suppose that many patients have the same measurements, and so get the same
# prediction $y$, but have different targets $d_n$, where $n$ numbers the patients. Each has a factor $k_n$.
# Training comes to rest where their gradients add up to zero:
#
# $$\sum_n k_n (d_n - y) = 0, \qquad \text{and so} \qquad y = \frac{\sum_n k_n\, d_n}{\sum_n k_n}.$$
#
# The best prediction is a mean in which every target above it counts $\kappa$ times. For the two targets 100
# and 200, and $\kappa = 3$, it is $(100 + 3 \cdot 200) / 4 = 175$ in place of 150.
#
# A loss's function takes the outputs `y` and the targets `d` of one sample, and then its settings. Like a
# layer, it is recorded on symbols, so we must write `np.where` and not `if`. We ask the check for one further
# law: no output may have a smaller loss than the target itself.


# %%
@nl.loss
def asymmetric(y, d, price=3.0):
    """The squared error, multiplied by the price wherever the output is too low."""
    e = d - y
    k = np.where(e > 0, price, 1.0)
    return 0.5 * np.sum(k * e**2)


print("The loss keeps these laws:", testing.check_loss(asymmetric, [testing.is_smallest_at_the_target]))

# %% [markdown]
# ## A rule with a memory
#
# A high price makes some gradients very large, and one large step can undo much learning. The usual
# protection is *gradient clipping*. We choose a limit $L$, and replace any gradient $g$ above $L$ by $L$, and
# any below $-L$ by $-L$. We combine this with the momentum of lesson 34, which repeats a share $\alpha$ of
# the previous change:
#
# $$\tilde g = \min\bigl(\max(g, -L),\ L\bigr), \qquad
# \Delta w = \alpha\, \Delta w_{\text{previous}} - \eta\, \tilde g .$$
#
# Here $\tilde g$ is the clipped gradient, and $\eta$ is the learning rate. A gradient rule's function takes
# the gradient `g` of one weight, and returns that weight's change. Our rule must also remember something
# between two steps, which is called its *state*. As in lesson 34, we name it in the decorator. The library
# then keeps one such number for every weight, starts it at zero, and passes it in. The function returns two
# numbers: first the change of the weight, and then the new state. Our state is the latest change, so we
# return the same number twice.


# %%
@nl.gradient_rule(state=["previous"])
def clipped_momentum(g, previous, rate=0.01, momentum=0.9, limit=1.0):
    """Gradient descent with momentum, on a gradient that is clipped to ±limit."""
    clipped = min(max(g, -limit), limit)
    change = momentum * previous - rate * clipped
    return change, change


batch_rule = clipped_momentum(batch_size=None)
rule_laws = testing.check_rule(batch_rule, [testing.rests_when_right], examples=15)
print("The rule keeps these laws:", rule_laws)

# %% [markdown]
# Every gradient rule also accepts the settings `loss`, `weight_decay` and `batch_size`. A mini-batch has 32
# samples unless we say otherwise, and `None` means all the samples.
#
# The law that we added says that no weight moves if the outputs are right from the start. Of the others,
# `repeats` says that two runs with the same seed end on the same weights. The law `resumes` says that
# training twice for one epoch is the same as training once for two, so that the state is not lost in between.
#
# ## A worked example
#
# We now send one sample through all four parts. The network has one input, a gated layer of size 1, and one
# swish neuron, whose input is the layer's output $h$. That neuron has the weight $w$, no bias, and
# $\beta = 2$. The parameters are $W = 0.8$, $b = -0.1$, $U = 0.5$, $c = -0.2$ and $w = 0.3$. The sample is
# $x = 2$ with $d = 1$, and the price is $\kappa = 3$.
#
# | part | forward |
# |---|---|
# | layer | $a = 0.8 \cdot 2 - 0.1 = 1.5$ and $s = \sigma(0.5 \cdot 2 - 0.2) = 0.690$, so $h = 1.035$ |
# | neuron | $v = 0.3 \cdot 1.035 = 0.310$ and $\sigma(2v) = 0.650$, so $y = 0.202$ |
# | loss | $e = 0.798$ is positive, so $k = 3$ and $E = 0.955$ |
#
# The neuron's slope is $0.650 + 2 \cdot 0.310 \cdot 0.650 \cdot 0.350 = 0.792$. We go back through the parts
# in the opposite order. As before, we compute with more decimals than we show.
#
# | part | backward |
# |---|---|
# | loss | $\bar y = -3 \cdot 0.798 = -2.394$ |
# | neuron | $\bar v = -2.394 \cdot 0.792 = -1.895$, so $\bar h = -1.895 \cdot 0.3 = -0.569$ |
# | layer's signal | $\bar a = -0.569 \cdot 0.690 = -0.392$ |
# | layer's gate | $\bar z = -0.569 \cdot 1.5 \cdot 0.690 \cdot 0.310 = -0.182$ |
#
# The rule has $L = 0.5$, $\eta = 0.2$ and $\alpha = 0.6$. In the first step, there is no previous change.
#
# | parameter | gradient $g$ | clipped | change |
# |---|---|---|---|
# | $W$ | $\bar a\,x = -0.785$ | $-0.5$ | $0.1$ |
# | $b$ | $\bar a = -0.392$ | $-0.392$ | $0.078$ |
# | $U$ | $\bar z\,x = -0.365$ | $-0.365$ | $0.073$ |
# | $c$ | $\bar z = -0.182$ | $-0.182$ | $0.036$ |
# | $w$ | $\bar v\,h = -1.962$ | $-0.5$ | $0.1$ |
#
# The output was too low, so the signal grows, the gate opens further, and the last weight grows. If we show
# the same sample again, the gradient of $w$ is still below $-0.5$. Now the state matters: the second change
# is $0.6 \cdot 0.1 + 0.2 \cdot 0.5 = 0.16$, which brings $w$ to $0.3 + 0.1 + 0.16 = 0.56$.
#
# ## From scratch
#
# Here are these two steps in plain NumPy, with none of our parts. The call `np.clip(g, -LIMIT, LIMIT)` clips
# every element of an array.

# %%
BETA = 2.0
PRICE = 3.0
LIMIT = 0.5
RATE = 0.2
MOMENTUM = 0.6
START = np.array([0.8, -0.1, 0.5, -0.2, 0.3])  # W, b, U, c and w


def sigma(v):
    """Return the sigmoid of v."""
    return 1 / (1 + np.exp(-v))


def gradient_by_hand(parameters, x, d):
    """Return the gradient of the worked example's five parameters for one sample."""
    W, b, U, c, w = parameters
    a = W * x + b
    s = sigma(U * x + c)
    h = a * s
    v = w * h
    switch = sigma(BETA * v)
    e = d - v * switch
    k = PRICE if e > 0 else 1.0

    y_bar = -k * e
    v_bar = y_bar * (switch + BETA * v * switch * (1 - switch))
    h_bar = v_bar * w
    a_bar = h_bar * s
    z_bar = h_bar * a * s * (1 - s)
    return np.array([a_bar * x, a_bar, z_bar * x, z_bar, v_bar * h])


by_hand = START
change = np.zeros(len(START))
for _ in range(2):
    g = gradient_by_hand(by_hand, x=2.0, d=1.0)
    change = MOMENTUM * change - RATE * np.clip(g, -LIMIT, LIMIT)
    by_hand = by_hand + change
print("\nAfter two steps, the parameters are", by_hand.round(3))

# %% [markdown]
# This code is correct for one network only, and its four parts are mixed together. With the library, we plug
# the parts into each other instead: the neuron into a dense layer, the layers into a network, and the loss
# into the rule. The network keeps its parameters in the order in which the decorator named them.

# %%
small_net = nl.Network(1, [gated(size=1), layers.Dense(1, swish(beta=BETA), bias=False)])
small_net.parameters = START
loss = asymmetric(price=PRICE)
rule = clipped_momentum(rate=RATE, momentum=MOMENTUM, limit=LIMIT, loss=loss, batch_size=None)
nl.train(small_net, rule, np.array([[2.0]]), np.array([[1.0]]), epochs=2)
largest_difference = np.abs(small_net.parameters - by_hand).max()
print(f"The library's parameters differ from these by at most {largest_difference:.1g}.")

# %% [markdown]
# ## Rules that see more than the gradient
#
# Not every rule starts from a gradient. The library has three decorators for rules, and you choose by what
# your formula needs to see.
#
# | decorator | the function sees | and it |
# |---|---|---|
# | `@nl.gradient_rule` | the gradient `g` of one weight | returns that weight's change |
# | `@nl.local_rule` | one weight, its input and its neuron | returns that weight's change |
# | `@nl.layer_rule` | all the weights and signals of a layer | changes the array `w` itself |
#
# In the last two kinds, the names of the function's arguments say which signals it wants: `w`, `x`, `v`, `y`,
# `d` or `e`. These rules have no backward pass, so only the output layer has a target and an error. You wrote
# a local rule in lesson 4. A layer rule is needed when a weight's change depends on the *other* inputs too.
# Suppose that we want the LMS rule of lesson 5, $\Delta w_{ji} = \eta\, e_j\, x_i$, to skip any sample that
# has an input beyond a limit, as a broken sensor would give. One weight cannot know that, but the layer can.
#
# The library *compiles* a rule, which means that it translates it into fast machine code when it is first
# used. Plain loops over numbers compile several times faster than operations on whole arrays, so we write
# loops. A layer rule returns nothing, and writes its changes straight into the matrix `w`, so a bare `return`
# leaves the weights as they are. It can get the biases separately, as `b`, but we use a layer that has none.


# %%
@nl.layer_rule
def careful_lms(w, x, e, rate=0.1, limit=10.0):
    """The LMS rule, which learns nothing from a sample that has an input beyond ±limit."""
    for i in range(len(x)):
        if abs(x[i]) > limit:
            return
    for j in range(len(e)):
        for i in range(len(x)):
            w[j, i] += rate * e[j] * x[i]


unit = nl.Network(2, [layers.Dense(1, bias=False, start="zeros")])
steps = nl.trace(unit, careful_lms(), np.array([[1.0, 2.0], [3.0, 999.0]]), np.array([[4.0], [5.0]]))
print(f"\n{steps}")

# %% [markdown]
# `nl.trace` shows every step of a rule. The first sample has the error 4, and changes the weights by
# $0.1 \cdot 4 \cdot (1, 2) = (0.4, 0.8)$. The second has an input of 999, and changes neither weight.
#
# ## An experiment: the doctor's model
#
# We use the records of the 442 patients of lesson 34. Each has ten measurements, such as age, blood pressure
# and blood sugar, and a score for the advance of the disease one year later, which runs from 25 to 346. We
# train on the first 300 patients, and test on the others.
#
# `MLPRegressor` is the twin of lesson 37's `MLPClassifier` for targets that are numbers. It standardises the
# inputs and the targets by the training rows, adds a linear output layer, and trains. It takes our parts
# through three arguments. `hidden` lists the hidden layers, and a plain number there means a dense layer with
# so many neurons. `neuron` is the neuron of these dense layers, and `rule` is the rule, which carries the
# loss. We train five models for each price, and report medians.
#
# To judge a model, we call our loss like a function, with the predictions and the targets. It returns the sum
# over all the patients, which we divide by their number.

# %%
TRAINING_ROWS = 300
EPOCHS = 30
SEEDS = range(5)
PRICES = [0.5, 1, 2, 4, 8, 16]
DOCTORS_PRICE = 4

patients = load_diabetes(scaled=False)
train_x = patients.data[:TRAINING_ROWS]
train_d = patients.target[:TRAINING_ROWS]
test_x = patients.data[TRAINING_ROWS:]
test_d = patients.target[TRAINING_ROWS:]


def trained_model(price, seed):
    """Return a model that is made of our four parts, after training with this price."""
    rule = clipped_momentum(loss=asymmetric(price=price))
    hidden = [gated(size=4), 4]
    model = nl.models.MLPRegressor(hidden=hidden, neuron=swish, rule=rule, epochs=EPOCHS, random_state=seed)
    return model.fit(train_x, train_d)


test_predictions = {}
for price in PRICES:
    for seed in SEEDS:
        test_predictions[price, seed] = trained_model(price, seed).predict(test_x)


def mean_loss(predictions, price):
    """Return the mean of the asymmetric loss over the test patients."""
    return asymmetric(predictions, test_d, price=price) / len(test_d)


def compare_prices(doctors_price):
    """Return, for each of PRICES, the share of predictions that are too low, and the doctor's loss."""
    shares = np.zeros((len(SEEDS), len(PRICES)))
    losses = np.zeros((len(SEEDS), len(PRICES)))
    for row, seed in enumerate(SEEDS):
        for column, price in enumerate(PRICES):
            predictions = test_predictions[price, seed]
            shares[row, column] = np.mean(predictions < test_d)
            losses[row, column] = mean_loss(predictions, doctors_price)
    return np.median(shares, axis=0), np.median(losses, axis=0)


def draw_prices(shares, losses):
    """Return a figure of the two results against the price that was used in training."""
    figure, (left, right) = plots.panels(1, 2)
    left.plot(PRICES, shares, "o-")
    left.set(ylabel="share of predictions too low", ylim=(0, 1))
    right.plot(PRICES, losses, "o-")
    right.set(ylabel="the doctor's loss on the test set")
    for ax in [left, right]:
        ax.set_xscale("log", base=2)
        ax.set_xticks(PRICES, labels=PRICES)
        ax.set_xlabel("price κ used in training")
    return figure


def judge_models(doctors_price):
    """Print how the models do for a doctor who has this price, and return their figure."""
    shares, losses = compare_prices(doctors_price)
    print(f"\nThe doctor judges every model with the price {doctors_price}.")
    for price, share, loss in zip(PRICES, shares, losses, strict=True):
        print(f"Trained with the price {price:3}: {share:.0%} are too low, and her loss is {loss:,.0f}.")
    return draw_prices(shares, losses)


plots.slider(judge_models, "39_prices", doctors_price=PRICES, start=DOCTORS_PRICE)

# %% [markdown]
# In both panels, the horizontal axis is the price in training, which doubles from each point to the next. On
# the left, the price 1 is the ordinary squared error, and about half of its predictions are too low. As the
# price rises, the model predicts higher, and at the price 4 only about a quarter are too low.
#
# On the right, we judge all the models by one measure, the loss with the doctor's price of 4. The curve is
# lowest near that same price, where it is about a quarter below that of the ordinary squared error. With a
# much higher price, the model predicts far too high, and the loss rises again. So train with the loss that
# you really care about. Whether the new neuron and layer were worth their trouble is another question, which
# exercise 39.5 asks.
#
# The slider sets the doctor's price, and judges the same models again. The left panel stays as it is, and the
# lowest point of the right one follows her price.
#
# ## A failure: a saved model does not hold your code
#
# `model.save(path)` writes a model to a file, and `nl.load(path)` reads it. The file holds the weights, and
# the names and settings of the parts, but no code. That is deliberate, since opening a stranger's file should
# never run a stranger's program. It means that we must hand our own parts to `nl.load`, in the list `parts`.
#
# We try it without them, and then with them. As in lesson 2, `try` runs some lines, and if they raise the
# error that `except` names, the program goes on there instead of stopping. The line
# `with TemporaryDirectory()` makes a folder that is removed again at the end of the indented lines, so that
# we leave no file behind.


# %%
def save_and_load(model, parts):
    """Save a model in a temporary folder, and return what nl.load makes of the file with these parts."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "diabetes.npz"
        model.save(path)
        return nl.load(path, parts=parts)


model = trained_model(DOCTORS_PRICE, seed=0)
refusal = "The file opened without our parts."
try:
    save_and_load(model, parts=[])
except nl.ModelFileError as error:
    refusal = str(error)
print(f"\n{refusal}")

reopened = save_and_load(model, parts=[swish, gated, asymmetric, clipped_momentum])
change_after_loading = np.abs(reopened.predict(test_x) - model.predict(test_x)).max()
print(f"With the parts, the predictions change by at most {change_after_loading:.1f}.")

# %% [markdown]
# That error is harmless, because it says what to do. The real danger gives no error at all. The file knows a
# part only by its name. Suppose that next month you edit `swish`, and keep its name. We imitate this by
# defining another neuron of the same name inside a function, where it does not replace the first.


# %%
def edited_swish():
    """Return a different neuron that is also called swish."""

    @nl.neuron
    def swish(v, beta=1.0):
        return v * np.tanh(beta * v)

    return swish


mixed_up = save_and_load(model, parts=[edited_swish(), gated, asymmetric, clipped_momentum])
change_after_editing = np.abs(mixed_up.predict(test_x) - model.predict(test_x)).max()
print(f"With the edited neuron, they change by up to {change_after_editing:.1f}.")

# %% [markdown]
# The old weights now run through a function for which they were never trained, and the predictions are
# different. The cure is a habit. Keep your parts in a file of their own, such as `my_parts.py`, import them
# from there, and store that file with the model. When you change a formula, give the part a new name. It also
# helps to keep a few inputs with their predictions, and to compare them after loading, as we did here.
#
# ## Summary
#
# - A neuron maps $v$ to $y$, a layer maps one sample to its outputs, a loss maps $y$ and $d$ to $E$, and a
#   gradient rule maps $g$ to $\Delta w$. Each can be replaced without touching the others.
# - A parameter is a number that training changes. A setting is a number that you choose. The state is what a
#   rule remembers between steps.
# - You write only the forward formula. Test each part alone, before you train with it.
# - A layer rule sees all the signals of a layer, and writes its changes into the array of weights.
# - The models take your parts as `hidden`, `neuron` and `rule`, and `nl.load` takes them as `parts`.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **39.1**, by hand. A weight is 1, and its previous change was 0.2. Its next two gradients are 3 and
#   $-0.4$. Give the weight after each of the two steps of `clipped_momentum`, with $\eta = 0.5$,
#   $\alpha = 0.8$ and $L = 1$.
# - **39.2**, in code. In a *highway layer*, the gate $s = \sigma(Ux + c)$ chooses between a new signal and
#   the unchanged input: $y = s \odot \tanh(Wx + b) + (1 - s) \odot x$. Write `highway(x, W, b, U, c)` as a
#   plain function, with no decorator, that returns $y$ for one sample.
# - **39.3**, by hand. A network has the outputs $y = (1, 4)$ and the targets $d = (3, 1)$. Give the
#   asymmetric loss $E$ for $\kappa = 3$, and then the two adjoints $\bar y_1$ and $\bar y_2$.
# - **39.4**, in code. `fit_constant(d, price, rate, momentum, limit, epochs)` should train a model whose only
#   parameter is its prediction $y$, which starts at 0. In each epoch, it takes the mean of the asymmetric
#   loss's gradients over all the targets in the array `d`, and makes one step of clipped momentum with that
#   mean. The previous change starts at 0. The function returns the last $y$. Use plain NumPy.


# %%
def highway(x, W, b, U, c):
    raise NotImplementedError


def fit_constant(d, price, rate, momentum, limit, epochs):
    raise NotImplementedError


print()
nl.course.check("39.1", ...)
nl.course.check("39.2", highway)
nl.course.check("39.3", ...)
nl.course.check("39.4", fit_constant)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **39.5**. Keep our rule and our loss with the price 4, but use simpler models: `hidden=[4, 4]` with tanh
#   neurons, and `hidden=[]`, which is a single linear neuron. Compare the median of `mean_loss` over the
#   seeds with that of our model. Which gained more for the doctor, her loss or her new neuron and layer?
# - **39.6**. A neuron's setting cannot be learned, but a layer's parameter can. Write swish as a layer with a
#   parameter `beta` of the shape `("inputs",)` that starts at 1, and check it. Train a model as in
#   `trained_model`, with our rule and the price 4, but with `hidden=[layers.Dense(4), your_layer()]`. A
#   trained model keeps its network in `network_`, so you can read the learned values in
#   `model.network_.layers[1].beta`.
# - **39.7**. In a copy of `clipped_momentum`, end with `return change, previous`. Does `testing.check_rule`
#   notice? Set `small_net.parameters = START` again, train for two epochs with this rule and the settings of
#   the worked example, and explain the value of $w$.
#
# ## Sources
#
# - Ramachandran, Zoph and Le (2017), *Searching for activation functions*, which named swish.
# - Dauphin, Fan, Auli and Grangier (2017), *Language modeling with gated convolutional networks*.
# - Srivastava, Greff and Schmidhuber (2015), *Highway networks*.
# - Newey and Powell (1987), *Asymmetric least squares estimation and testing*.
# - The patients' records are from Efron, Hastie, Johnstone and Tibshirani (2004), *Least angle regression*.
