# %% [markdown]
# # 11. Levenberg–Marquardt
#
# The gradient tells us which way is downhill, but it does not tell us how far away the bottom is. That is why
# we have had to choose a learning rate, and to take hundreds of small steps. Can we calculate where the
# bottom is, and go there in a few large steps?
#
# **After this lesson you will be able to**
#
# - derive Newton's method, the Gauss–Newton method and the Levenberg–Marquardt method,
# - carry out a step of Levenberg–Marquardt by hand, and program the method in NumPy,
# - compare training methods by their time, and say for which networks this one is the right choice.
#
# **You need first:** the Jacobian, the Hessian and Taylor's approximation (lesson 31), the narrow valley
# (lesson 34), backpropagation (lesson 10), and the optimisers of lesson 36.

# %%
import numpy as np
from sklearn.datasets import load_digits

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules
from neurolab_ro.plots.diagrams.levenberg_marquardt import damped_parabolas, trial_loop

nl.course.begin()

# %% [markdown]
# ## The idea: jump to the bottom of a parabola
#
# Near the present weights, a smooth loss looks like a parabola, and we know how to find the lowest point of a
# parabola. So we replace the loss by a parabola that touches it, jump to the bottom of that parabola, and
# repeat this from the new place.

# %%
plots.show(damped_parabolas(), "11_parabolas")

# %% [markdown]
# The black curve in the diagram is the loss as a function of one weight, and the black dot is where we stand.
# The red parabola has the same height and the same slope as the loss at the dot, but further away the two
# differ. Its bottom is marked by a cross, and the dotted line leads from there to the real loss at that
# weight. This jump is too long: it ends on the other side of the valley, higher than where we began. The blue
# parabola has the same slope at the dot, but we have made it narrower on purpose. This is called *damping*.
# Its bottom is nearer, and the jump succeeds. We will now find the parabola, and then the right amount of
# damping.
#
# ## The derivation
#
# We collect all the $N$ weights and biases of a network in one vector $w$, and call them all weights. For the
# moment the network has one output. For sample number $p$, it gives $y_p$, the target is $d_p$, and the error
# is $e_p = d_p - y_p$. The errors of all $n$ samples form the vector $e$. As the loss we take a sum over the
# samples, which has its minimum at the same weights as their mean:
#
# $$E = \frac12 \sum_p e_p^2 .$$
#
# ### Step 1: Newton's method
#
# Begin with a single weight. Taylor's approximation says how the loss responds to a change $\Delta w$:
#
# $$E(w + \Delta w) \approx E(w) + g\, \Delta w + \frac12 H\, \Delta w^2 .$$
#
# Here $g$ is the first derivative of the loss, and $H$ is the second derivative, or *curvature*. The right
# side is our parabola. If $H$ is positive, its bottom is where its derivative with respect to $\Delta w$ is
# zero, that is, where $g + H \Delta w = 0$. So the step is $\Delta w = -g / H$. This is gradient descent with
# the learning rate $1/H$: we take a short step where the loss bends sharply, and a long one where it bends
# gently.
#
# With many weights, $g$ is the gradient, and $H$ is the Hessian, the matrix of all second derivatives. The
# parabola becomes a bowl, $E(w) + g^\top \Delta w + \frac12 \Delta w^\top H \Delta w$, where
# $g^\top \Delta w$ is the dot product of the two vectors. Just as with one weight, the second term has the
# gradient $g$, and the third has the gradient $H \Delta w$. We set their sum to zero, and have *Newton's
# method*:
#
# $$H\, \Delta w = -g .$$
#
# In words, we find the step by solving $N$ linear equations. There are two difficulties. The second
# derivatives of a network take much work to calculate. Worse, the curvature may be negative, as it is near
# the top of a hill. The parabola is then upside down, and Newton's method jumps to its *highest* point.
#
# ### Step 2: the Gauss–Newton method
#
# A sum of squares lets us avoid both difficulties. We need the Jacobian $J$ of the outputs with respect to
# the weights. It has a row for each sample and a column for each weight:
#
# $$J_{pi} = \frac{\partial y_p}{\partial w_i}.$$
#
# The target $d_p$ is a constant, so the derivative of $e_p$ is $-J_{pi}$. By the chain rule, the gradient is
#
# $$\frac{\partial E}{\partial w_i} = -\sum_p e_p\, J_{pi}, \qquad \text{or} \qquad g = -J^\top e .$$
#
# Now we differentiate once more, with respect to another weight $w_j$. Both $e_p$ and $J_{pi}$ depend on it,
# so the product rule gives two terms:
#
# $$H_{ij} = \sum_p J_{pj}\, J_{pi} - \sum_p e_p\, \frac{\partial^2 y_p}{\partial w_i\, \partial w_j}.$$
#
# The first sum is an element of the matrix $J^\top J$, and needs only first derivatives. The second sum is
# small when the errors are small, and it is exactly zero when the output is linear in the weights. We leave
# it out, and put $H \approx J^\top J$ and $g = -J^\top e$ into Newton's equations. This is the
# *Gauss–Newton method*:
#
# $$J^\top J\, \Delta w = J^\top e .$$
#
# You have met these equations in lesson 31, as the normal equations of least squares. They say: pretend that
# a step changes the outputs by exactly $J \Delta w$, and choose the step for which this change matches the
# errors best. This bowl is never upside down, because its last term
# $\frac12 \Delta w^\top J^\top J \Delta w = \frac12 \lVert J \Delta w \rVert^2$ is half the squared length of
# a vector, and cannot be negative.
#
# ### Step 3: damping
#
# The outputs change by $J \Delta w$ only if the step is short, and nothing so far keeps it short. So we add a
# penalty $\frac12 \mu \lVert \Delta w \rVert^2$ for a long step to the bowl. The positive number $\mu$ (the
# Greek letter mu, which is not a mean here) is the *damping*. The penalty adds $\mu\, \Delta w$ to the bowl's
# gradient, and the bottom is now where $-J^\top e + J^\top J \Delta w + \mu\, \Delta w = 0$. With the
# identity matrix $I$, this is the step of the *Levenberg–Marquardt method*:
#
# $$(J^\top J + \mu I)\, \Delta w = J^\top e .$$
#
# In words, we add $\mu$ to each number on the diagonal of $J^\top J$ before we solve. Look at the two
# extremes. If $\mu$ is very small, we have the Gauss–Newton step. If $\mu$ is very large, $J^\top J$ hardly
# matters, and $\Delta w \approx J^\top e / \mu = -g / \mu$. That is gradient descent with the small learning
# rate $1/\mu$, and a short enough step of gradient descent always lowers the loss, unless the gradient is
# zero. So the method can find a good $\mu$ by trial.

# %%
plots.show(trial_loop(), "11_trial_loop")

# %% [markdown]
# Follow the diagram from the left. We calculate $J$ and $e$, solve for a step, and try it. If the loss has
# not fallen, we *reject* the step: we keep the old weights, multiply $\mu$ by 10, and solve again. If the
# loss has fallen, we *accept* the step, and divide $\mu$ by 10, so that the next step can be bolder. One
# accepted step counts as one epoch, since it has used all the samples. If $\mu$ becomes huge and still no
# step helps, the gradient is practically zero, and we stop. As with gradient descent, the place that we have
# reached may be only a local minimum.
#
# ### Where the Jacobian comes from
#
# Backpropagation finds $-\partial E / \partial w = e_p\, \partial y_p / \partial w$ for one sample. If we
# send back the number 1 in place of the error $e_p$, it finds $\partial y_p / \partial w$, which is row $p$
# of $J$. A network with several outputs needs one such backward pass for each output of each sample. Each of
# them gives one row of $J$, and has its own element of $e$. Nothing else changes.
#
# ## A worked example
#
# Take one neuron, $y = \tanh(w_1 x + w_2)$, whose bias we call $w_2$. The slope of tanh is $1 - y^2$, so the
# chain rule gives a row of the Jacobian as $\big((1 - y^2)\, x,\ \ 1 - y^2\big)$. We start at
# $w = (0.8, -0.5)$ with $\mu = 0.01$, and have three samples.
#
# | $x$ | $d$ | net input | $y$ | $e = d - y$ | row of $J$ |
# |---|---|---|---|---|---|
# | $-1$ | $-0.5$ | $-1.3$ | $-0.862$ | $0.362$ | $(-0.257,\ 0.257)$ |
# | $1$ | $0.1$ | $0.3$ | $0.291$ | $-0.191$ | $(0.915,\ 0.915)$ |
# | $2$ | $0.4$ | $1.1$ | $0.800$ | $-0.400$ | $(0.718,\ 0.359)$ |
#
# The loss is $\frac12 (0.362^2 + 0.191^2 + 0.400^2) = 0.164$. Each element of $J^\top J$ is the dot product
# of two columns of $J$, and each element of $J^\top e$ is the dot product of a column with the errors:
#
# $$J^\top J = \begin{pmatrix} 1.420 & 1.029 \\ 1.029 & 1.033 \end{pmatrix}, \qquad
# J^\top e = \begin{pmatrix} -0.556 \\ -0.226 \end{pmatrix}.$$
#
# **First trial.** We add $\mu = 0.01$ to the diagonal, and solve the two equations
#
# $$\begin{aligned} 1.430\, \Delta w_1 + 1.029\, \Delta w_2 &= -0.556, \\
# 1.029\, \Delta w_1 + 1.043\, \Delta w_2 &= -0.226. \end{aligned}$$
#
# The solution is $\Delta w = (-0.80,\ 0.58)$, which leads to $w = (0.00,\ 0.08)$. That neuron answers about
# 0.08 to every input, and its loss is 0.22. This is worse than 0.164, so we reject the step, and $\mu$
# becomes 0.1.
#
# **Second trial.** The weights have not moved, so $J$ and $e$ are the same. Only the diagonal changes, to
# 1.520 and 1.133. Now $\Delta w = (-0.60,\ 0.35)$, which leads to $w = (0.20, -0.15)$. The outputs are
# $-0.34$, $0.05$ and $0.24$, and the loss is 0.027. We accept this step, and $\mu$ returns to 0.01.
#
# ## From scratch
#
# The method needs two functions from the model: one for its outputs, and one for its Jacobian. We write them
# for the neuron of the example. `np.column_stack` puts vectors side by side, as the columns of a matrix.


# %%
def neuron_outputs(w, x):
    """Return the output of a tanh neuron for each number in x. w holds its weight and its bias."""
    return np.tanh(w[0] * x + w[1])


def neuron_jacobian(w, x):
    """Return the derivatives of those outputs, with a row for each sample and a column for each weight."""
    slope = 1 - neuron_outputs(w, x) ** 2
    return np.column_stack([slope * x, slope])


# %% [markdown]
# The method itself takes these functions as arguments, so it can fit any model. Its inner loop is the loop of
# the diagram. `while True` repeats it until a `break` or a `return` ends it. `np.linalg.solve(A, b)` solves
# linear equations, and `np.eye(N)` is the identity matrix.

# %%
MU_FACTOR = 10
LARGEST_MU = 1e10  # If even this much damping does not lower the loss, we are at a minimum.


def levenberg_marquardt(outputs, jacobian, w, x, d, mu, epochs):
    """Return the weights after this many accepted steps, or earlier if no step lowers the loss."""
    if mu <= 0:
        raise ValueError("mu must be positive, or multiplying it would never shorten a rejected step.")
    for _ in range(epochs):
        e = d - outputs(w, x)
        J = jacobian(w, x)
        while True:
            step = np.linalg.solve(J.T @ J + mu * np.eye(len(w)), J.T @ e)
            trial_e = d - outputs(w + step, x)
            if np.sum(trial_e**2) < np.sum(e**2):
                break  # The step is accepted.
            mu = mu * MU_FACTOR
            if mu > LARGEST_MU:
                return w
        w = w + step
        mu = mu / MU_FACTOR
    return w


start = np.array([0.8, -0.5])
x = np.array([-1.0, 1.0, 2.0])
d = np.array([-0.5, 0.1, 0.4])

after_one = levenberg_marquardt(neuron_outputs, neuron_jacobian, start, x, d, mu=0.01, epochs=1)
after_three = levenberg_marquardt(neuron_outputs, neuron_jacobian, start, x, d, mu=0.01, epochs=3)
print(f"The weights are {after_one.round(2)} after one epoch, and {after_three.round(2)} after three.")

# %% [markdown]
# The first pair is that of the worked example. In the library, the method is `rules.LevenbergMarquardt`, and
# it finds the Jacobian of any network by backpropagation. We give it the same neuron and the same samples.

# %%
neuron = nl.Network(1, [layers.Dense(1, neurons.tanh)])
neuron.parameters = start
nl.train(neuron, rules.LevenbergMarquardt(mu=0.01), x, d, epochs=3)
largest_difference = np.abs(neuron.parameters - after_three).max()
print(f"Our weights differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# They agree up to rounding. We cannot write this method with the `@nl.gradient_rule` of lesson 34, because
# such a rule changes each weight by itself, whereas here the step of every weight depends on all the others.
# The next experiment shows what we gain by that.
#
# ## The narrow valley
#
# We fit a line $y = wx + b$ to 20 simulated points whose inputs lie between 1 and 3. Since all the inputs are
# positive, a larger $w$ can nearly make up for a smaller $b$, and the error surface is a long, narrow valley.
# Its steep walls have the curvature 5.3. By lesson 34, gradient descent diverges at rates above
# $2 / 5.3 = 0.38$, so we give it 0.35. With `goal`, training stops when the mean squared error is down to
# that value. `callbacks` lists objects that `nl.train` calls after every epoch. Ours is an `nl.Recording`,
# which notes the weights, so that `plots.error_surface` can draw their path.

# %%
GOAL = 1e-6
valley_x = np.linspace(1, 3, 20)
valley_d = 2 * valley_x - 3


def cross_valley(rule):
    """Train a line from w = b = −1 until it reaches the goal, and return the recording of its weights."""
    line = nl.Network(1, [layers.Dense(1)])
    line.parameters = [-1, -1]
    recording = nl.Recording()
    try:
        nl.train(line, rule, valley_x, valley_d, goal=GOAL, epochs=1000, callbacks=[recording])
    except nl.DivergenceError as error:  # If the rate is too high, we print the library's message and go on.
        print(error)
    return recording


def draw_valley(rate, mu):
    """Return a figure of the paths of gradient descent at this rate, and of Levenberg–Marquardt."""
    paths = {
        "gradient descent": cross_valley(rules.Backprop(rate, batch_size=None)),
        "Levenberg–Marquardt": cross_valley(rules.LevenbergMarquardt(mu)),
    }
    for name, recording in paths.items():
        print(f"The path of {name} has {len(recording.parameters)} steps.")
    line = nl.Network(1, [layers.Dense(1, start="zeros")])
    return plots.error_surface(line, valley_x, valley_d, paths=paths)


print()
rates = [0.05, 0.1, 0.2, 0.3, 0.35, 0.37, 0.4]
plots.slider(draw_valley, "11_valley", rate=rates, mu=[0.001, 0.1, 1, 100, 10_000], start=(0.35, 1))

# %% [markdown]
# The axes are the weight and the bias, the contours join points of equal error, and the ring is the start.
# Gradient descent jumps from wall to wall, and then crawls along the floor of the valley. It needs about 270
# epochs. Levenberg–Marquardt reaches the floor with its first step, and arrives at $(2, -3)$ with its third.
# The matrix $J^\top J$ has told it that the curvature is large across the valley and small along it, so it
# acts as if it had a small learning rate across the valley and a large one along it. Gradient descent must
# use one rate for both.
#
# Move the two sliders, and read the printed numbers of steps. Gradient descent never arrives in under 250
# steps, and at the rate 0.4 it diverges. Levenberg–Marquardt needs at most 7, whatever its first `mu` is.
#
# ## An experiment: the shape of a heartbeat
#
# A line is the easiest case, since its loss is exactly a bowl. Now we try a network with 10 hidden neurons.
# Its task is to reproduce one heartbeat from the electrocardiogram of lesson 5. The input is the time, scaled
# to run from $-1$ to 1, and the target is the measured voltage. We ask only how quickly each method lowers
# the training error, so we need no test set.
#
# Three methods from lesson 36 compete with ours. All of them use all the samples in each step. Each trains
# five networks from different random weights, and we draw the network whose final error is the median.

# %%
SEEDS = range(5)
RULES = {
    "Adam": rules.Adam(rate=0.02, batch_size=None),
    "Rprop": rules.Rprop(),
    "scaled conjugate gradient": rules.ScaledConjugateGradient(),
    "Levenberg–Marquardt": rules.LevenbergMarquardt(),
}

beat_d = np.array(nl.datasets.ecg())[50:250]  # These 200 measurements hold the first heartbeat.
beat_x = np.linspace(-1, 1, len(beat_d))


def new_beat_network(seed, hidden=10):
    """Return an untrained network with one input, a layer of tanh neurons and one linear output."""
    return nl.Network(1, [layers.Dense(hidden, neurons.tanh), layers.Dense(1)], random_state=seed)


def median_run(rule, epochs):
    """Train a network for each seed. Return the one with the median final error, and its history."""
    nets = [new_beat_network(seed) for seed in SEEDS]
    histories = [nl.train(net, rule, beat_x, beat_d, epochs=epochs) for net in nets]
    best_first = np.argsort([history.final_loss for history in histories])  # The positions, by error
    middle = best_first[len(best_first) // 2]
    return nets[middle], histories[middle]


def draw_race(epochs):
    """Return a figure of each method's training error, and of what Adam and Levenberg–Marquardt fit."""
    figure, (left, right) = plots.panels(1, 2, size=(9, 3.8))
    right.plot(beat_x, beat_d, ".", color="grey", markersize=3, label="measured")
    for name, rule in RULES.items():
        net, history = median_run(rule, epochs)
        curves = left.semilogy(range(1, history.epochs + 1), history.loss, label=name)
        if name in ["Adam", "Levenberg–Marquardt"]:
            y = net(beat_x.reshape(-1, 1))  # The reshape makes a table with one sample in each row.
            colour = curves[0].get_color()  # A method keeps the colour that it has in the left panel.
            right.plot(beat_x, y, color=colour, label=name)
    left.set(xlabel="epoch", ylabel="mean squared error")
    left.legend(loc="center right", bbox_to_anchor=(1, 0.35), fontsize=9)  # This place is free of curves.
    right.set(xlabel="scaled time", ylabel="voltage in millivolts", xticks=[-1, 0, 1])
    right.legend(fontsize=9)
    return figure


plots.show(draw_race(epochs=100), "11_race")

# %% [markdown]
# The left panel shows the training error on a logarithmic axis. The curve of Levenberg–Marquardt never rises,
# because a step that does not help is never taken, and it ends far below the others. The right panel shows
# what that means. After 100 epochs, Levenberg–Marquardt has found the sharp peak and the slow waves beside
# it, while Adam has only a low hill in the place of the peak.
#
# ### Comparing by time
#
# That race was not fair. An epoch of Levenberg–Marquardt needs more arithmetic than an epoch of the others,
# so we must compare them by time.
#
# With `time_limit`, training stops at the end of the first epoch that passes so
# many seconds. We first train a spare network for one epoch, because the library compiles its code on the
# first use, and we do not want to measure that.

# %%
MANY_EPOCHS = 1_000_000  # The time will run out before these do.


def race_by_time(contestants, new_network, x, d, seconds):
    """Give each rule this many seconds for each seed, and print the medians of its epochs and its error."""
    print(f"\nThese are medians of {len(SEEDS)} networks, after {seconds} seconds each.")
    for name, rule in contestants.items():
        nl.train(new_network(0), rule, x, d, epochs=1)
        epochs = []
        errors = []
        for seed in SEEDS:
            history = nl.train(new_network(seed), rule, x, d, epochs=MANY_EPOCHS, time_limit=seconds)
            epochs.append(history.epochs)
            errors.append(history.final_loss)
        print(f"{name:>26}: epochs {np.median(epochs):5.0f}, mean squared error {np.median(errors):.5f}")


race_by_time(RULES, new_beat_network, beat_x, beat_d, seconds=0.03)

# %% [markdown]
# Your numbers depend on your computer, and change a little in every run. On ours, Adam and Rprop make two or
# three times as many epochs as Levenberg–Marquardt. That does not make up for their weaker steps, and
# Levenberg–Marquardt still reaches the lowest error.
#
# ## A failure: too many weights
#
# Why, then, is not every network trained in this way? Count the multiplications for $N$ weights and $n$ rows
# of the Jacobian. A gradient needs at most about $nN$ of them. The matrix $J^\top J$ has $N^2$ elements, and
# each is a dot product of length $n$, so it needs about $nN^2$. Solving the equations needs about $N^3$ more.
# With ten times as many weights, an epoch of Adam thus has 10 times as much work, but an epoch of
# Levenberg–Marquardt has between 100 and 1,000 times as much.
#
# The heartbeat's network has 31 weights, and its Jacobian has 200 rows. Let us try the handwritten digits of
# lesson 10, with 10 hidden neurons and only 300 pictures. That network has 760 weights, and with its 10
# outputs, the Jacobian has 3,000 rows.

# %%
PIXELS = 64
CLASSES = 10
FULL_INK = 16
PICTURES = 300

digits = load_digits()
digit_x = digits.data[:PICTURES] / FULL_INK
digit_d = np.eye(CLASSES)[digits.target[:PICTURES]]


def new_reader(seed, hidden=10):
    """Return an untrained network that reads digits."""
    hidden_layer = layers.Dense(hidden, neurons.tanh, start="small_random")
    return nl.Network(PIXELS, [hidden_layer, layers.Dense(CLASSES)], random_state=seed)


two_rules = {"Adam": RULES["Adam"], "Levenberg–Marquardt": RULES["Levenberg–Marquardt"]}
race_by_time(two_rules, new_reader, digit_x, digit_d, seconds=0.03)

# %% [markdown]
# Now the order is reversed. On our computer, Adam makes a hundred epochs or more, while the time runs out
# during the first epoch of Levenberg–Marquardt. So Adam has the lower error. Memory sets a limit as well. For
# a million weights, $J^\top J$ would have $10^{12}$ elements of 8 bytes each, which is 8 terabytes. The
# library refuses long before that, with an `nl.InputError`. We catch that error, to read its message.

# %%
refusal = "The library accepted this network."
try:
    nl.train(new_reader(seed=0, hidden=100), rules.LevenbergMarquardt(), digit_x, digit_d, epochs=1)
except nl.InputError as error:
    refusal = str(error)
print(f"\n{refusal}")

# %% [markdown]
# The cure is to choose the method by the size of the network. Use Levenberg–Marquardt for the squared error
# and up to a few hundred weights, as in most of our lessons on forecasting and control. For more weights, or
# for another loss, use the methods of lesson 36.
#
# ## Summary
#
# - Newton's method replaces the loss by a bowl, and jumps to its bottom by solving $H \Delta w = -g$.
# - For a sum of squared errors, $g = -J^\top e$ and $H \approx J^\top J$. This gives the Gauss–Newton method.
# - Levenberg–Marquardt solves $(J^\top J + \mu I) \Delta w = J^\top e$. A small $\mu$ gives the Gauss–Newton
#   step, and a large one gives a short step of gradient descent.
# - The method lowers $\mu$ after a success and raises it after a failure, so it needs no learning rate.
# - An epoch costs about $nN^2 + N^3$ multiplications. Compare methods by time, and keep this one for small
#   networks.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **11.1**, by hand. The model $y = wx$ starts at $w = 0$. It has two samples: $x = 1$ with $d = 2$, and
#   $x = 2$ with $d = 4$. Give $w$ after one step of Levenberg–Marquardt with $\mu = 5$.
# - **11.2**, in code. `damped_step(jacobian, e, mu)` should return the change of the weights that
#   Levenberg–Marquardt tries, for this Jacobian, these errors and this damping.
# - **11.3**, by hand. The model $y = \tanh(wx)$ starts at $w = 0.5$, with $\mu = 0.5$. Its only sample is
#   $x = 2$ with $d = 0.3$. Give the only element of the Jacobian at the start, and then $w$ and $\mu$ after
#   one epoch.
# - **11.4**, in code. `train_neuron(w, x, d, mu, trials)` should train a tanh neuron that has several inputs
#   and no bias, so that its outputs are `np.tanh(x @ w)`. It makes exactly `trials` trials, and a rejected
#   step counts as a trial too. After each trial, it changes `mu` as in the diagram. It returns the values
#   that `w` and `mu` have at the end.


# %%
def damped_step(jacobian, e, mu):
    raise NotImplementedError


def train_neuron(w, x, d, mu, trials):
    raise NotImplementedError


print()
nl.course.check("11.1", ...)
nl.course.check("11.2", damped_step)
nl.course.check("11.3", ...)
nl.course.check("11.4", train_neuron)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **11.5**. The Gauss–Newton method has $\mu = 0$ and accepts every step, so your `damped_step` can give its
#   steps. Work out the Jacobian of the line in the narrow valley. How many steps does the method need there,
#   from $w = b = -1$, and why? Then make one step with the neuron of the worked example, starting from
#   $w = (1.5,\ 0.5)$, and compare the loss before and after. What does `levenberg_marquardt` do from the same
#   start in 10 epochs, with $\mu = 0.01$?
# - **11.6**. `median_run(rules.LevenbergMarquardt(), epochs=100)` returns a network and its history. Plot
#   `history.mu`, which holds $\mu$ after each epoch, on a logarithmic axis. What has happened in an epoch
#   that leaves $\mu$ unchanged? From the second epoch on, count the epochs in which the first trial was
#   accepted.
# - **11.7**. Take every eighth sample of the heartbeat, with `beat_x[::8]` and `beat_d[::8]`, and add normal
#   noise with the standard deviation 0.2 to those targets. Train `new_beat_network(seed, hidden=20)` on them
#   by Levenberg–Marquardt for 200 epochs. Compare the training error with the error on the whole heartbeat.
#   Is the lowest training error what we really want?
#
# ## Sources
#
# - Levenberg (1944), *A method for the solution of certain non-linear problems in least squares*.
# - Marquardt (1963), *An algorithm for least-squares estimation of nonlinear parameters*.
# - Hagan and Menhaj (1994), *Training feedforward networks with the Marquardt algorithm*.
# - The heartbeat is from record 208 of the MIT-BIH Arrhythmia Database.
