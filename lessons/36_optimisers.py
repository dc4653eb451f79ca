# %% [markdown]
# # 36. Optimisers
#
# In the deep network of lesson 10, the weights of one layer had gradients a hundred thousand times larger
# than those of another. In lesson 34, a narrow valley made gradient descent zigzag. In both cases the
# gradient was correct, and yet no single learning rate suited all the weights. Can we make better steps from
# the same gradient?
#
# **After this lesson you will be able to**
#
# - explain Rprop, RMSprop and Adam, carry out their steps by hand, and program them,
# - derive the method of conjugate gradients, and program it with and without a line search,
# - choose an optimiser for full batches or for mini-batches.
#
# **You need first:** the Hessian and Taylor's approximation (lesson 31), momentum and mini-batches (lesson
# 34), the softmax and the cross-entropy (lesson 35), and backpropagation (lesson 10).

# %%
import numpy as np
from sklearn.datasets import load_diabetes, load_digits

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.optimisers import conjugate_directions, optimiser_with_memory

nl.course.begin()

# %% [markdown]
# ## The idea: remember the earlier gradients
#
# Backpropagation finds the gradient $g$. The rule that turns it into a step $\Delta w$ is called the
# *optimiser*. Plain descent, $\Delta w = -\eta\, g$, is the simplest one, and it forgets each gradient at
# once. But the earlier gradients tell us something about the shape of the error surface, and every better
# optimiser keeps some memory of them.

# %%
plots.show(optimiser_with_memory(), "36_optimiser_with_memory")

# %% [markdown]
# The optimisers differ only in what they keep in the lower box, and in how they use it. You know momentum
# already. The next three give each weight a step size of its own. The last chooses a better direction for all
# the weights together.
#
# We will write each of them from scratch, and try it on a small network with four hidden neurons, which
# predicts the illness of the patients of lesson 34. An optimiser needs to know nothing about layers. It sees
# one vector $w$ with all the parameters, and two functions of that vector. `net.gradient` runs
# backpropagation and adds up the gradients of the samples, so we divide by their number.

# %%
STEPS = 20

patients = load_diabetes(scaled=False)
x = (patients.data - patients.data.mean(axis=0)) / patients.data.std(axis=0)
d = (patients.target - patients.target.mean()) / patients.target.std()


def small_network(w):
    """Return a network with 10 inputs, 4 hidden neurons and one output, which has the parameters w."""
    net = nl.Network(10, [layers.Dense(4, neurons.tanh), layers.Dense(1)])
    net.parameters[:] = w
    return net


def loss(w):
    """Return the mean of ½e² over the patients."""
    e = d - small_network(w)(x)[:, 0]
    return 0.5 * np.mean(e**2)


def gradient(w):
    """Return the gradient of that loss."""
    return small_network(w).gradient(x, d) / len(x)


PARAMETERS = 49  # The hidden layer has 4 · (10 + 1), and the output neuron has 4 + 1.
first_w = np.random.default_rng(0).uniform(-0.5, 0.5, size=PARAMETERS)
differences = {}


def compare_with_library(name, our_w, rule):
    """Train the small network with a rule of the library, and print how far our result is from its result."""
    net = small_network(first_w)
    nl.train(net, rule, x, d, epochs=STEPS)
    differences[name] = np.abs(net.parameters - our_w).max()
    print(f"\n{name} takes the loss from {loss(first_w):.3f} to {loss(our_w):.3f} in {STEPS} steps.")
    print(f"Our weights differ from the library's by at most {differences[name]:.1g}.")


# %% [markdown]
# ## Rprop: use only the sign
#
# The sign of a weight's derivative says which way is down. Its size is a poor guide to how far we should go:
# on a *plateau*, a wide and nearly level part of the error surface, the slope is tiny, just where we need
# long steps. *Resilient backpropagation*, or Rprop, therefore ignores the size. In this section and the next
# two, $g$ is the derivative for one weight. That weight has its own step size $s$, and moves by
#
# $$\Delta w = -s \cdot \operatorname{sign}(g).$$
#
# Before each move, we compare the sign with the previous one. If it is the same, we are still going down the
# same slope, and can be bolder. If it has changed, we have jumped over a minimum, so the step was too long.
# The arrow $\leftarrow$ means "is replaced by":
#
# $$s \leftarrow \begin{cases} 1.2\, s & \text{if the sign has stayed the same,} \\
# 0.5\, s & \text{if the sign has changed.} \end{cases}$$
#
# The two factors were found by experiment, and are rarely changed. Rprop has several variants. In the
# library's, called iRprop⁻, a weight whose sign has changed also rests for one update, and remembers the sign
# 0. The next update then has nothing to compare with, and leaves $s$ as it is. So one jump halves the step
# only once. Here is a weight that starts with $s = 0.1$.
#
# | update | $g$ | the sign | $s$ | $\Delta w$ |
# |---|---|---|---|---|
# | 1 | $4$ | has nothing to compare with | $0.1$ | $-0.1$ |
# | 2 | $0.3$ | is the same | $0.12$ | $-0.12$ |
# | 3 | $-2$ | has changed, so the weight rests | $0.06$ | $0$ |
# | 4 | $-50$ | has nothing to compare with | $0.06$ | $0.06$ |
# | 5 | $-1$ | is the same | $0.072$ | $0.072$ |
#
# Notice that the huge gradient of update 4 causes no huge step. In the code, the product of two signs is
# positive if they agree, and negative if they differ. `np.clip` keeps each step size between two limits.

# %%
INCREASE = 1.2
DECREASE = 0.5
MIN_STEP = 1e-9
MAX_STEP = 50.0


def rprop(gradient, w, steps, first_step=0.01):
    """Return the weights after so many updates of Rprop."""
    s = np.full(len(w), first_step)  # Every weight starts with the same step size.
    previous_sign = np.zeros(len(w))
    for _ in range(steps):
        sign = np.sign(gradient(w))
        is_same = sign * previous_sign > 0
        has_changed = sign * previous_sign < 0
        s[is_same] *= INCREASE
        s[has_changed] *= DECREASE
        s = np.clip(s, MIN_STEP, MAX_STEP)
        sign[has_changed] = 0  # These weights rest.
        w = w - s * sign
        previous_sign = sign
    return w


compare_with_library("Rprop", rprop(gradient, first_w, STEPS), rules.Rprop())

# %% [markdown]
# ## RMSprop: divide by the usual size
#
# Taking the sign is the same as dividing $g$ by its own size. With mini-batches, that goes wrong. Suppose
# that nine batches give a weight the gradient $0.1$, and the tenth gives $-0.9$. The gradients cancel, so the
# weight should stay where it is. But the signs say nine steps one way and only one step back.
#
# The remedy is to divide all ten by nearly the same number, the gradient's *usual* size. We measure it with
# an *exponential moving average* $q$ of $g^2$, which starts at zero. Each update keeps the share $\rho$ (rho)
# of the old average, and takes the rest from the new value:
#
# $$q \leftarrow \rho\, q + (1 - \rho)\, g^2, \qquad \Delta w = -\eta\, \frac{g}{\sqrt{q} + \varepsilon}.$$
#
# The share of each old value is multiplied by $\rho$ in every update, so it fades exponentially. With the
# usual $\rho = 0.9$, the average remembers roughly the last $1 / (1 - \rho) = 10$ updates. The number
# $\sqrt{q}$ is the *root mean square* of the gradient, which gives RMSprop its name. The tiny
# $\varepsilon = 10^{-8}$ (epsilon) only prevents a division by zero. In words, each weight moves by about
# $\eta$ when its gradient has its usual size, however large or small that size is.
#
# For example, let $\eta = 0.1$, and let the first two gradients be 4 and $-2$. The first gives
# $q = 0.1 \cdot 16 = 1.6$ and $\Delta w = -0.1 \cdot 4 / \sqrt{1.6} = -0.316$. The second gives
# $q = 0.9 \cdot 1.6 + 0.1 \cdot 4 = 1.84$ and $\Delta w = 0.1 \cdot 2 / \sqrt{1.84} = 0.147$.

# %%
EPSILON = 1e-8


def rmsprop(gradient, w, steps, rate, rho=0.9):
    """Return the weights after so many updates of RMSprop."""
    q = np.zeros(len(w))
    for _ in range(steps):
        g = gradient(w)
        q = rho * q + (1 - rho) * g**2
        w = w - rate * g / (np.sqrt(q) + EPSILON)
    return w


our_w = rmsprop(gradient, first_w, STEPS, rate=0.02)
compare_with_library("RMSprop", our_w, rules.RMSprop(rate=0.02, batch_size=None))

# %% [markdown]
# ## Adam: add momentum, and correct the start
#
# *Adam* improves RMSprop in two ways. First, it follows a moving average $m$ of the gradient instead of the
# gradient itself. Like momentum, this cancels zigzags and noise. The two averages keep the shares
# $\beta_1 = 0.9$ and $\beta_2 = 0.999$ (beta):
#
# $$m \leftarrow \beta_1\, m + (1 - \beta_1)\, g, \qquad q \leftarrow \beta_2\, q + (1 - \beta_2)\, g^2 .$$
#
# Second, it repairs the start. RMSprop's first step above was three times $\eta$, because an average that
# starts at zero is too small at first. We can say by how much. If the gradient is always $g$, the gap between
# $m$ and $g$ starts as $g$, and each update multiplies it by $\beta_1$. After $n$ updates, the gap is
# $\beta_1^n\, g$, and so $m = (1 - \beta_1^n)\, g$. So we divide by that factor, and likewise for $q$, and
# mark the corrected values with a hat. This is called *bias correction*, where "bias" means a systematic
# error, and not a neuron's bias:
#
# $$\hat m = \frac{m}{1 - \beta_1^n}, \qquad \hat q = \frac{q}{1 - \beta_2^n}, \qquad
# \Delta w = -\eta\, \frac{\hat m}{\sqrt{\hat q} + \varepsilon}.$$
#
# In words, the step is the gradient's recent mean, divided by its recent size. A weight whose gradients agree
# moves by about $\eta$, and one whose gradients contradict each other moves less. Here are the same two
# gradients again, with $\eta = 0.1$.
#
# | $n$ | $g$ | $m$ | $q$ | $\hat m$ | $\hat q$ | $\Delta w$ |
# |---|---|---|---|---|---|---|
# | 1 | $4$ | $0.4$ | $0.016$ | $0.4 / 0.1 = 4$ | $0.016 / 0.001 = 16$ | $-0.1$ |
# | 2 | $-2$ | $0.16$ | $0.020$ | $0.16 / 0.19 = 0.842$ | $0.020 / 0.002 = 10$ | $-0.027$ |
#
# The first step is now exactly as long as $\eta$. The second gradient contradicts the first, so the weight
# slows down, but it does not yet turn round.


# %%
def adam(gradient, w, steps, rate, beta1=0.9, beta2=0.999):
    """Return the weights after so many updates of Adam."""
    m = np.zeros(len(w))
    q = np.zeros(len(w))
    for n in range(1, steps + 1):
        g = gradient(w)
        m = beta1 * m + (1 - beta1) * g
        q = beta2 * q + (1 - beta2) * g**2
        corrected_m = m / (1 - beta1**n)
        corrected_q = q / (1 - beta2**n)
        w = w - rate * corrected_m / (np.sqrt(corrected_q) + EPSILON)
    return w


our_w = adam(gradient, first_w, STEPS, rate=0.02)
compare_with_library("Adam", our_w, rules.Adam(rate=0.02, batch_size=None))

# %% [markdown]
# ## Conjugate gradients: do not undo the last step
#
# A step size for each weight helps most when a valley runs along the axis of a weight. The valley of lesson
# 34 ran diagonally, and there we need a better *direction*. From now on, $g$ is again the whole gradient
# vector.
#
# Choose a direction $p$, at first $-g$, and move to the lowest point of the line $w + a\, p$. Finding the
# best number $a$ is called a *line search*. By Taylor's approximation, with the Hessian $H$, the loss along
# the line is a parabola in $a$. We set its derivative to zero:
#
# $$E(w + a\, p) \approx E(w) + a\, p^\top g + \frac12 a^2\, p^\top H p, \qquad
# a = -\frac{p^\top g}{p^\top H p}.$$
#
# Here $p^\top g$ is the dot product. In words, the best step is the downward slope along the line, divided by
# the curvature along it. At the new point, the slope along the line is zero, so the new gradient satisfies
# $p^\top g_{\text{new}} = 0$.

# %%
plots.show(conjugate_directions(), "36_conjugate_directions")

# %% [markdown]
# The diagram shows the contours of a valley. Each arrow is one line search, and ends where it touches a
# contour. If we now simply followed $-g_{\text{new}}$, we would turn by a right angle, and zigzag as in the
# left half of the diagram. Each step would bring back a slope along the direction that we had just finished
# with. We want a direction $p_{\text{new}}$ that keeps that slope at zero, as in the right half.
#
# The Hessian says how the gradient changes: a move along $p_{\text{new}}$ changes it by a multiple of
# $H p_{\text{new}}$. The slope along $p$ therefore stays zero if $p^\top H p_{\text{new}} = 0$. Two such
# directions are called *conjugate*.
#
# We can find such a direction without knowing $H$. Our last step changed the gradient by
# $g_{\text{new}} - g = a\, H p$, and $H$ is symmetric, so
# $p^\top H p_{\text{new}} = p_{\text{new}}^\top H p$. The condition therefore becomes
# $p_{\text{new}}^\top (g_{\text{new}} - g) = 0$. We try the downhill direction plus a share $\beta$ of the
# old one. (This $\beta$ has nothing to do with Adam's.) Putting it into the condition gives
#
# $$p_{\text{new}} = -g_{\text{new}} + \beta\, p, \qquad
# -g_{\text{new}}^\top (g_{\text{new}} - g) + \beta\, p^\top (g_{\text{new}} - g) = 0,$$
#
# and we solve this for $\beta$:
#
# $$\beta = \frac{g_{\text{new}}^\top (g_{\text{new}} - g)}{p^\top (g_{\text{new}} - g)}
# = \frac{g_{\text{new}}^\top (g_{\text{new}} - g)}{-p^\top g}.$$
#
# The last form uses $p^\top g_{\text{new}} = 0$. This is the method of *conjugate gradients*. It resembles
# momentum, but it calculates its own rate and its own momentum in every step. If the loss is exactly
# quadratic, as the squared loss of a linear neuron is, one can prove that each direction is conjugate to all
# the earlier ones. The method then reaches the minimum in at most as many steps as there are weights.
#
# The diagram shows such a case: $E = \frac12 (w_1^2 + 4 w_2^2)$, with $g = (w_1,\ 4 w_2)$ and
# $p^\top H p = p_1^2 + 4 p_2^2$. This valley runs along an axis only to keep the arithmetic easy. The method
# uses nothing but dot products, so it would do just as well if we turned the valley.
#
# | step | $w$ | $g$ | $\beta$ | $p$ | $a$ |
# |---|---|---|---|---|---|
# | 1 | $(4,\ 1)$ | $(4,\ 4)$ | none | $(-4, -4)$ | $32 / 80 = 0.4$ |
# | 2 | $(2.4, -0.6)$ | $(2.4, -2.4)$ | $11.52 / 32 = 0.36$ | $(-3.84,\ 0.96)$ | $11.52 / 18.432 = 0.625$ |
#
# The second step is $0.625 \cdot (-3.84,\ 0.96) = (-2.4,\ 0.6)$, and ends exactly at the minimum $(0,\ 0)$.
#
# For a network we do not have $H$, so our line search tries values of $a$. It doubles $a$ until the loss
# stops falling, which traps a minimum in an interval. Then it compares the loss at two inner points, drops
# the third of the interval that lies beyond the worse one, and repeats. The loss of a network is also not
# quadratic, so the new direction may point uphill. In that case we start again from $-g_{\text{new}}$. We
# stop when the gradient is practically zero, because $\beta$ would then be $0/0$.

# %%
FIRST_TRY = 0.01
NARROWINGS = 30  # Each leaves two thirds of the interval, so about five millionths of it remain.
MIN_GRADIENT = 1e-10  # A shorter gradient counts as zero.


def line_search(loss, w, p):
    """Return the number a for which the loss at w + a·p is lowest."""
    a = FIRST_TRY
    while loss(w + 2 * a * p) < loss(w + a * p):
        a = 2 * a
    low = 0.0
    high = 2 * a
    for _ in range(NARROWINGS):
        third = (high - low) / 3
        if loss(w + (low + third) * p) < loss(w + (high - third) * p):
            high = high - third
        else:
            low = low + third
    return (low + high) / 2


def next_direction(p, g, new_g):
    """Return the direction that is conjugate to p, or minus the gradient if that direction leads uphill."""
    beta = new_g @ (new_g - g) / -(p @ g)
    new_p = -new_g + beta * p
    if new_p @ new_g >= 0:
        return -new_g
    return new_p


def conjugate_gradients(loss, gradient, w, steps):
    """Return the weights after so many line searches along conjugate directions."""
    g = gradient(w)
    p = -g
    for _ in range(steps):
        if np.linalg.norm(g) < MIN_GRADIENT:
            break
        w = w + line_search(loss, w, p) * p
        new_g = gradient(w)
        p = next_direction(p, g, new_g)
        g = new_g
    return w


H = np.array([[1.0, 0.0], [0.0, 4.0]])


def valley_loss(w):
    """Return the loss of the example."""
    return 0.5 * w @ H @ w


def valley_gradient(w):
    """Return the gradient of the example."""
    return H @ w


print()
for steps in [1, 2]:
    w = conjugate_gradients(valley_loss, valley_gradient, np.array([4.0, 1.0]), steps)
    print(f"After step {steps} of conjugate gradients, the weights of the example are {w.round(3)}.")

# %% [markdown]
# ### The scaled conjugate gradient
#
# Our line search computes the loss over 60 times for each step. Cleverer ones need only a few tries, but the
# *scaled conjugate gradient*, which the library has, needs no search. It uses the formula for $a$ after all.
# Let $u$ be the direction $p$, divided by its length. The curvature $c = u^\top H u$ says how fast the slope
# changes along $u$, so a finite difference over a tiny distance $\sigma$ measures it, at the price of one
# more gradient:
#
# $$c \approx \frac{u^\top g(w + \sigma u) - u^\top g(w)}{\sigma}, \qquad
# a = -\frac{u^\top g}{c + \mu}, \qquad \Delta w = a\, u .$$
#
# The new number $\mu$ (mu) is the *damping*. The parabola is only an approximation, and a larger $\mu$
# shortens the step when we do not trust it. If $c + \mu$ is not positive, the parabola has no lowest point.
# The curvature $c$ is then negative, and we set $\mu = -2c$, so that $c + \mu = -c$ is positive. This scaling
# of the step by $\mu$ gives the method its name.
#
# How far can we trust it? The parabola predicts that the loss will change by
# $a\, u^\top g + \frac12 a^2 (c + \mu)$. Our $a$ has $a\,(c + \mu) = -u^\top g$, so the second term cancels
# half of the first, and the predicted fall is $-\frac12 a\, u^\top g$. We try the step, and divide the real
# fall by the predicted one. This ratio $r$ is near 1 if the parabola is good, and it steers the damping:
#
# $$\mu \leftarrow \begin{cases} \mu / 4 & \text{if } r \ge 0.75, \\
# \mu + (c + \mu)(1 - r) & \text{if } r < 0.25, \\
# \mu & \text{otherwise.} \end{cases}$$
#
# In words, a good prediction lowers the damping, and a poor one raises it. For example, if the loss has not
# changed, then $r = 0$. The second line doubles $c + \mu$, and the next try is half as long. If the loss has
# not fallen at all, we reject the step, and try again with the larger $\mu$. Finally, a network with $N$
# parameters has at most $N$ directions that are all conjugate to each other, so we start again from $-g$
# after every $N$ steps.

# %%
SIGMA = 5e-5
FIRST_DAMPING = 5e-7
GOOD_RATIO = 0.75
POOR_RATIO = 0.25
WORST_RATIO = -10  # A lower ratio counts as this, so that one bad try cannot make the steps tiny.
DAMPING_DIVISOR = 4
MAX_TRIES = 50


def damped_step(loss, gradient, w, g, p, mu):
    """Return the weights after one step along p, and the new damping. g is the gradient at w."""
    u = p / np.linalg.norm(p)
    slope = u @ g
    c = (u @ gradient(w + SIGMA * u) - slope) / SIGMA
    if c + mu <= 0:
        mu = -2 * c
    old_loss = loss(w)
    for _ in range(MAX_TRIES):
        a = -slope / (c + mu)
        real_fall = old_loss - loss(w + a * u)
        predicted_fall = -0.5 * a * slope
        r = max(real_fall / predicted_fall, WORST_RATIO)
        if r >= GOOD_RATIO:
            mu = mu / DAMPING_DIVISOR
        elif r < POOR_RATIO:
            mu = mu + (c + mu) * (1 - r)
        if real_fall > 0:
            return w + a * u, mu
    return w, FIRST_DAMPING  # No step helps, so we are at a minimum.


def scaled_conjugate_gradient(loss, gradient, w, steps):
    """Return the weights after so many damped steps along conjugate directions."""
    mu = FIRST_DAMPING
    g = gradient(w)
    p = -g
    for n in range(1, steps + 1):
        if np.linalg.norm(g) < MIN_GRADIENT:
            break
        w, mu = damped_step(loss, gradient, w, g, p, mu)
        new_g = gradient(w)
        p = next_direction(p, g, new_g)
        if n % len(w) == 0:
            p = -new_g
        g = new_g
    return w


our_w = scaled_conjugate_gradient(loss, gradient, first_w, STEPS)
compare_with_library("The scaled conjugate gradient", our_w, rules.ScaledConjugateGradient())

# %% [markdown]
# All four of our optimisers agree with the library. The last difference is larger than the others, because
# dividing by the tiny $\sigma$ magnifies the rounding errors. They grow from step to step, so if you raise
# `STEPS` to a few hundred, the two runs end at different weights, with about the same loss.
#
# ## An experiment: a race on the handwritten digits
#
# We train a reader of digits like that of lesson 10, now with a softmax and the cross-entropy. Every update
# uses all 1,200 training pictures. The race must be fair in two ways. First, each optimiser may compute 100
# gradients. The scaled conjugate gradient needs two for a step, and a little more when it rejects one, so it
# gets 50 steps. Second, an optimiser that has a learning rate gets the best of three, judged by the training
# loss in a trial run.
#
# `nl.train` returns a *history*, in which `loss` holds the training loss of every epoch, and `final_loss` the
# last one. The option `min_grad=0` keeps it from stopping early when the gradient has become tiny.
# `np.argmin` gives the position of the smallest value.

# %%
PIXELS = 64
HIDDEN = 20
CLASSES = 10
FULL_INK = 16
TRAINING_ROWS = 1200
SEEDS = range(3)
TRIAL_SEED = 99  # The trial runs start from other weights than the race does.
DESCENT_RATES = [0.3, 1, 3]
ADAM_RATES = [0.03, 0.1, 0.3]  # For RMSprop and Adam, the rate is about the size of a step.
MOMENTUM = 0.9
LOSS = "cross_entropy"

digits = load_digits()
pictures = digits.data / FULL_INK
train_x = pictures[:TRAINING_ROWS]
train_d = np.eye(CLASSES)[digits.target[:TRAINING_ROWS]]
test_x = pictures[TRAINING_ROWS:]
test_labels = digits.target[TRAINING_ROWS:]


def new_reader(seed):
    """Return an untrained network that gives a probability for each digit."""
    hidden_layer = layers.Dense(HIDDEN, neurons.tanh, start="small_random")
    return nl.Network(PIXELS, [hidden_layer, layers.Dense(CLASSES), layers.Softmax()], random_state=seed)


def best_of(candidates, epochs):
    """Return the rule that reaches the lowest training loss in a trial run."""
    final_losses = []
    for rule in candidates:
        history = nl.train(new_reader(TRIAL_SEED), rule, train_x, train_d, epochs=epochs)
        final_losses.append(history.final_loss)
    return candidates[np.argmin(final_losses)]


def median_run(rule, epochs):
    """Return the training loss of each epoch and the last test accuracy, as medians over the seeds."""
    curves = []
    accuracies = []
    for seed in SEEDS:
        net = new_reader(seed)
        history = nl.train(net, rule, train_x, train_d, epochs=epochs, min_grad=0)
        curves.append(history.loss)
        accuracies.append(np.mean(net(test_x).argmax(axis=1) == test_labels))
    shortest = min(len(curve) for curve in curves)  # A run ends early if no step can lower its loss.
    return np.median([curve[:shortest] for curve in curves], axis=0), np.median(accuracies)


def race(gradients):
    """Let each optimiser compute so many gradients. Return a figure, and the test accuracies."""
    candidates = {
        "plain descent": [rules.Backprop(rate, batch_size=None, loss=LOSS) for rate in DESCENT_RATES],
        "momentum": [rules.Backprop(rate, MOMENTUM, batch_size=None, loss=LOSS) for rate in DESCENT_RATES],
        "RMSprop": [rules.RMSprop(rate, batch_size=None, loss=LOSS) for rate in ADAM_RATES],
        "Adam": [rules.Adam(rate, batch_size=None, loss=LOSS) for rate in ADAM_RATES],
        "Rprop": [rules.Rprop(loss=LOSS)],
        "scaled conjugate gradient": [rules.ScaledConjugateGradient(loss=LOSS)],
    }
    accuracies = {}
    figure, ax = plots.panels(size=(7, 4.5))
    for name, own_candidates in candidates.items():
        gradients_per_step = 2 if name == "scaled conjugate gradient" else 1
        epochs = gradients // gradients_per_step
        rule = best_of(own_candidates, epochs)
        curve, accuracies[name] = median_run(rule, epochs)
        label = f"{name}, rate {rule.rate}" if len(own_candidates) > 1 else name
        ax.semilogy(gradients_per_step * np.arange(1, len(curve) + 1), curve, label=label)
        print(f"{label:>26}: training loss {curve[-1]:<8.2g} test accuracy {accuracies[name]:.1%}")
    ax.set(xlabel="gradients computed", ylabel="training loss", ylim=(1e-6, 20))
    ax.legend(loc="lower left", fontsize="small")
    return figure, accuracies


print(f"\nThese are medians of {len(SEEDS)} networks.")
race_figure, race_accuracies = race(gradients=100)
plots.show(race_figure, "36_race")

# %% [markdown]
# The horizontal axis is the work done, and the vertical axis is the training loss, on a logarithmic scale.
# Plain descent falls smoothly but slowly. RMSprop gets lower at times, but its curve is jagged: its steps
# stay about $\eta$ long even in a narrow valley, so it keeps jumping up the walls. Momentum and Adam smooth
# out such jumps, and end more than ten times lower than plain descent. The scaled conjugate gradient starts
# more slowly than they do, and then overtakes them. Rprop leaves the figure at the bottom. As the loss
# approaches zero, so does the gradient, but Rprop ignores the gradient's size, and does not slow down.
#
# Now read the printed test accuracies. They all lie near 90%, and Rprop, the winner of the race, does no
# better than plain descent. An optimiser only lowers the training loss, and a network can fit its training
# pictures ever more exactly without reading new ones any better. Lesson 12 is about this. Remember also that
# this is one race on one data set, and that the order can be different on another.
#
# ## A failure: Rprop on mini-batches
#
# With a million pictures, we could not afford a full batch for every step. So can the winner of the race use
# mini-batches? The library's Rprop has no batch size, but a rule that we write with `@nl.gradient_rule`
# (lesson 34) gets one. Here is Rprop for a single weight. The library supplies `n`, the number of the update,
# counted from 1. Remembered numbers start at zero, so we set the step size in the first update. We test the
# rule's properties on 20 random cases, and compare it with the library's on full batches.


# %%
@nl.gradient_rule(state=["s", "previous_sign"])
def our_rprop(g, n, s, previous_sign, first_step=0.01):
    """Return one weight's change, its new step size, and the sign to remember."""
    sign = np.sign(g)
    if n == 1:
        s = first_step
    elif sign * previous_sign > 0:
        s = min(INCREASE * s, MAX_STEP)
    elif sign * previous_sign < 0:
        s = max(DECREASE * s, MIN_STEP)
        sign = 0.0
    return -s * sign, s, sign


laws = [testing.reduces_error, testing.rests_when_right]
testing.check_rule(our_rprop(batch_size=None), laws, examples=20)
net = small_network(first_w)
nl.train(net, our_rprop(batch_size=None), x, d, epochs=STEPS)
compare_with_library("Rprop as a part of our own", net.parameters, rules.Rprop())

# %% [markdown]
# Now we give it mini-batches of 32 pictures, and do the same for Adam, with the small rate of 0.01, since it
# now makes 38 noisy updates in an epoch. After each epoch we note the loss, and the median of the distances
# that the weights have moved in that epoch.

# %%
EPOCHS = 10


def on_mini_batches(batch_size):
    """Return a figure of the loss and of the weights' movement, for Rprop and Adam with this batch size."""
    contestants = {
        "Rprop": our_rprop(batch_size=batch_size, loss=LOSS),
        "Adam": rules.Adam(rate=0.01, batch_size=batch_size, loss=LOSS),
    }
    figure, (left, right) = plots.panels(1, 2)
    for name, rule in contestants.items():
        losses = np.zeros((len(SEEDS), EPOCHS))
        movements = np.zeros((len(SEEDS), EPOCHS))
        for row, seed in enumerate(SEEDS):
            net = new_reader(seed)
            for epoch in range(EPOCHS):
                before = net.parameters.copy()
                history = nl.train(net, rule, train_x, train_d, epochs=1, shuffle=True, random_state=seed)
                losses[row, epoch] = history.final_loss
                movements[row, epoch] = np.median(np.abs(net.parameters - before))
        median_losses = np.median(losses, axis=0)
        left.plot(range(1, EPOCHS + 1), median_losses, label=name)
        right.semilogy(range(1, EPOCHS + 1), np.median(movements, axis=0))
        print(f"With batches of {batch_size}, {name} ends at a median loss of {median_losses[-1]:.2g}.")
    left.set(xlabel="epoch", ylabel="training loss", ylim=(0, None))
    left.legend()
    right.set(xlabel="epoch", ylabel="median movement of a weight")
    return figure


print()
plots.slider(on_mini_batches, "36_mini_batches", batch_size=[8, 32, 100, 300, 600, 1200], start=32)

# %% [markdown]
# The left panel shows that Rprop starts well, but stops improving after a few epochs, while Adam goes on. The
# right panel shows why: by the fourth epoch, most of Rprop's weights have practically stopped moving. The
# gradient of a few pictures is so noisy that its sign changes about as often as it stays, and Rprop takes
# every change for a jump over a minimum. One increase and one decrease multiply the step size by
# $1.2 \cdot 0.5 = 0.6$, so the steps shrink until they reach `MIN_STEP`. Conjugate gradients need exact
# gradients too, since they learn the curvature from the difference of two.
#
# The cure is to average the noise away, as RMSprop and Adam do. That is why large networks, which must use
# mini-batches, are usually trained with Adam.
#
# Move the slider to larger batches, and watch Rprop's curve in the right panel, whose scale changes. The less
# noise the gradient has, the longer its weights keep moving.
#
# ## Summary
#
# - An optimiser turns the gradient into a step, with the help of what it remembers.
# - Rprop follows the sign of each derivative, with a step size that grows while the sign holds.
# - RMSprop divides each derivative by its root mean square. Adam also averages the derivative, and corrects
#   the start of both averages.
# - Conjugate gradients choose each direction so that it does not undo the last step. The scaled variant
#   replaces the line search by a damped parabola.
# - For full batches, try Rprop or the scaled conjugate gradient, which need no learning rate. For
#   mini-batches, try Adam.
# - A lower training loss does not always mean a better network.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **36.1**, by hand. A weight starts with the step size $s = 0.5$, and has the gradients $-3$, $-8$, $2$,
#   $5$ and $0.1$ in turn. Give its five changes under this lesson's Rprop.
# - **36.2**, in code. The loss is $\frac12 w^\top H w$, with the gradient $H w$. `conjugate_step(H, w, p)`
#   should move to the lowest point along the direction `p`, by the formula for $a$. It returns the new
#   weights, and the next direction $p_{\text{new}} = -g_{\text{new}} + \beta\, p$.
# - **36.3**, by hand. Adam has $\eta = 0.8$, $\beta_1 = 0.5$ and $\beta_2 = 0.8$. A weight's first two
#   gradients are 4 and $-8$. Give its two changes. You may ignore $\varepsilon$.
# - **36.4**, in code. `train_adam(w, x, d, rate, beta1, beta2, epochs)` should train a linear neuron with no
#   bias on the loss $\frac12 e^2$, and return its weights. In each epoch it takes the rows of `x` and `d` in
#   order, and makes one update of Adam for each, with $\varepsilon = 10^{-8}$. Do not change the arrays that
#   your function is given.


# %%
def conjugate_step(H, w, p):
    raise NotImplementedError


def train_adam(w, x, d, rate, beta1, beta2, epochs):
    raise NotImplementedError


print()
nl.course.check("36.1", ...)
nl.course.check("36.2", conjugate_step)
nl.course.check("36.3", ...)
nl.course.check("36.4", train_adam)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **36.5**. Imitate a vanishing gradient: write a function that returns `gradient(w) / 1000`. Give it to
#   `rprop`, `rmsprop` and `adam`, with the lesson's settings, and compare the losses with the lesson's. What
#   would happen to plain descent?
# - **36.6**. Run `conjugate_gradients` and `scaled_conjugate_gradient` for 20 steps from `first_w`. Give them
#   functions that call `loss` and `gradient`, and also count the calls, for example by appending to a list.
#   Which reaches the lower loss, and at what price?
# - **36.7**. Run `on_mini_batches` with the batch sizes 100 and 1200. With which of them do Rprop's weights
#   keep moving, and why?
#
# ## Sources
#
# - Riedmiller and Braun (1993), *A direct adaptive method for faster backpropagation learning: the RPROP
#   algorithm*. Our variant is from Igel and Hüsken (2000), *Improving the Rprop learning algorithm*.
# - Tieleman and Hinton (2012), lecture 6.5 of the course *Neural networks for machine learning*, on RMSprop
#   and on why signs fail with mini-batches.
# - Kingma and Ba (2015), *Adam: a method for stochastic optimization*.
# - Hestenes and Stiefel (1952), *Methods of conjugate gradients for solving linear systems*.
# - Møller (1993), *A scaled conjugate gradient algorithm for fast supervised learning*.
