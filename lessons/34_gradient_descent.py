# %% [markdown]
# # 34. Gradient descent
#
# A doctor has ten measurements for each of 442 patients with diabetes, and wants to predict how far the
# illness will have advanced a year later. One linear neuron can learn this, by taking small steps downhill on
# its error. But should it look at one patient before each step, or at all of them? How long should a step be?
# And why does the same neuron, on the same patients, sometimes learn in ten steps what at other times it
# cannot learn in a thousand?
#
# **After this lesson you will be able to**
#
# - carry out batch, online and mini-batch gradient descent, by hand and in NumPy,
# - choose a learning rate, and lower it during training with a schedule,
# - recognise a narrow valley, and get through it by scaling the inputs and by momentum,
# - write a gradient rule of your own for the library.
#
# **You need first:** eigenvectors (lesson 30), the gradient and the Hessian (lesson 31), standardising and
# the standard error (lesson 32), and the LMS rule (lesson 5).

# %%
import numpy as np
from sklearn.datasets import load_diabetes

import neurolab_ro as nl
from neurolab_ro import layers, plots, rules, testing
from neurolab_ro.plots.diagrams.gradient_descent import momentum_steps, training_loop

nl.course.begin()

# %% [markdown]
# ## The idea: measure the slope, take a step, and repeat
#
# Imagine that you stand on a hillside in thick fog, and want to reach the lowest point. You cannot see it,
# but you can feel the slope under your feet. So you take a step downhill, feel the slope again, and take
# another. In training, your position is the vector of weights, and your height is the *loss*: one number that
# says how badly the network does with these weights. This method is called *gradient descent*.
#
# For one linear neuron, the least squares of lesson 31 would find the lowest point at once. For almost any
# other network there is no such formula, while gradient descent still works. We study it on the linear neuron
# because there we know the right answer, and can see how near we come. Its error surface is a single bowl.
# That of a larger network may have several hollows, called *local minima*, and descent may stop in one that
# is not the lowest.

# %%
plots.show(training_loop(), "34_training_loop")

# %% [markdown]
# The upper half of the diagram is one *update*. We take some samples, compute the outputs and the loss, find
# the gradient, and change the weights. The lower half shows one *epoch*, a pass through all the training
# samples, of which there are twelve here. It can give one update, twelve, or some number in between. We will
# now go through the boxes one at a time.
#
# ## The derivation
#
# ### The loss and its gradient
#
# There are $N$ samples. Sample number $p$ has the inputs $x_p$ and the target $d_p$. A linear neuron with the
# weights $w$ and the bias $b$ answers $y_p = w \cdot x_p + b$, and makes the error $e_p = d_p - y_p$. The
# loss of this sample is $E_p$, and the loss $E$ of the whole training set is the mean of these:
#
# $$E_p = \frac12 e_p^2, \qquad E = \frac1N \sum_p E_p .$$
#
# The half is there to cancel the 2 that comes from differentiating. We take the mean and not the sum, so that
# the loss does not grow merely because we collect more data.
#
# The weight $w_i$ changes the output at the rate $x_{pi}$, which is input $i$ of sample $p$. The output
# changes $E_p$ at the rate $-e_p$. By the chain rule, $\partial E_p / \partial w_i = -e_p\, x_{pi}$. The
# derivative of a mean is the mean of the derivatives, so
#
# $$\frac{\partial E}{\partial w_i} = -\frac1N \sum_p e_p\, x_{pi}, \qquad
# \frac{\partial E}{\partial b} = -\frac1N \sum_p e_p .$$
#
# In words, the derivative for a weight is minus the mean of the error times that weight's input. The bias is
# a weight whose input is always 1, so from now on "the weights" includes it. All these derivatives together
# form the *gradient* $g$.
#
# ### The step
#
# Lesson 31 showed that a small change $\Delta w$ of the weights changes the loss by about $g \cdot \Delta w$.
# We want this to be negative, so we step against the gradient:
#
# $$\Delta w = -\eta\, g, \qquad \text{which gives} \qquad \Delta E \approx -\eta\, (g \cdot g).$$
#
# The positive number $\eta$ is the *learning rate*. The product $g \cdot g$ is a sum of squares, so the loss
# falls unless the gradient is zero. But this promise holds only for a small step, because the slope changes
# as we move.
#
# ### How long may a step be?
#
# To find out, take one weight, whose loss is a parabola with its lowest point at zero: $E = \frac12 c\, w^2$.
# The number $c$ is the second derivative, or *curvature*. The gradient is $g = c\, w$, so one step gives
#
# $$w_{\text{new}} = w - \eta\, c\, w = (1 - \eta\, c)\, w .$$
#
# Each step multiplies the distance from the lowest point by the same factor, $1 - \eta c$. There are four
# cases.
#
# | learning rate | factor | what the weight does |
# |---|---|---|
# | below $1/c$ | between 0 and 1 | It approaches from one side, slowly if the rate is small. |
# | exactly $1/c$ | 0 | It arrives in one step. |
# | between $1/c$ and $2/c$ | between $-1$ and 0 | It jumps from side to side, but comes nearer. |
# | above $2/c$ | below $-1$ | It jumps further away each time: training *diverges*. |
#
# Usually we do not know the curvature. Then we try rates that differ by a factor of about three, such as
# 0.01, 0.03, 0.1 and 0.3, and keep the one with which the loss falls fastest.
#
# ### How many samples for each step?
#
# The formula for $g$ visits every sample before it allows one step. This is *batch* gradient descent. With a
# million samples it is wasteful, since the first hundred already tell us roughly which way is down. So we may
# take the mean over only $B$ samples, called a *mini-batch*, make a step, and go on to the next $B$. The
# number $B$ is the *batch size*. With $B = 1$ we have *online* learning, which for a linear neuron is the LMS
# rule of lesson 5.
#
# If the samples of a mini-batch are drawn at random, its gradient is right on average, but it has a random
# error, which we call *noise*. Descent with such gradients is called *stochastic gradient descent*, or SGD;
# "stochastic" means random. The noise is the standard error of a mean (lesson 32), so it shrinks as
# $1/\sqrt{B}$. A batch that is a hundred times larger costs a hundred times the work, but makes the noise
# only ten times smaller. That is why small batches, such as 32, are common. To make the batches random, we
# *shuffle* the samples into a new order before each epoch.
#
# The noise has a price. At the lowest point the whole gradient is zero, but the gradients of single samples
# are not, and they keep pushing the weights about. The cure is a *schedule*, a learning rate that falls
# during training. A common one is
#
# $$\eta(t) = \frac{\eta_0}{1 + t / \tau},$$
#
# where $t$ counts the samples seen so far. The rate starts at $\eta_0$, has halved after $\tau$ (the Greek
# letter tau) samples, and goes on falling. Long steps bring the weights near the lowest point, and short
# steps let them settle there.
#
# ## A worked example
#
# A neuron with one input has $w = 0.5$ and $b = -0.2$, and the learning rate is $\eta = 0.1$. There are two
# samples.
#
# | $x$ | $d$ | $y = 0.5\,x - 0.2$ | $e = d - y$ | $e\,x$ |
# |---|---|---|---|---|
# | $2$ | $2$ | $0.8$ | $1.2$ | $2.4$ |
# | $-1$ | $-1.5$ | $-0.7$ | $-0.8$ | $0.8$ |
#
# **Batch.** The gradient is $-(2.4 + 0.8)/2 = -1.6$ for the weight, and $-(1.2 - 0.8)/2 = -0.2$ for the bias.
# The step gives $w = 0.5 + 0.16 = 0.66$ and $b = -0.2 + 0.02 = -0.18$. The loss falls from $0.52$ to $0.29$.
#
# **Online.** The first sample alone gives $w = 0.5 + 0.1 \cdot 2.4 = 0.74$ and
# $b = -0.2 + 0.1 \cdot 1.2 = -0.08$. The second sample now meets these new weights, so the second row of the
# table no longer holds. Its output is $-0.82$, and its error is $-0.68$. That gives
# $w = 0.74 + 0.068 = 0.808$ and $b = -0.08 - 0.068 = -0.148$. Online learning has made two steps in the
# epoch, and has moved about twice as far.
#
# ## From scratch
#
# One function covers all three kinds of descent. The table `x` has a sample in each row, so `batch_x.T @ e`
# is the sum of $e_p\, x_{pi}$ for every input $i$ at once. If the samples do not divide evenly, the last
# slice is simply shorter.


# %%
def descend_one_epoch(w, b, x, d, rate, batch_size):
    """Return the weights and the bias of a linear neuron after one pass through the samples, in order."""
    for first in range(0, len(x), batch_size):
        batch_x = x[first : first + batch_size]
        batch_d = d[first : first + batch_size]
        y = batch_x @ w + b
        e = batch_d - y
        gradient_w = -(batch_x.T @ e) / len(e)
        gradient_b = -np.mean(e)
        w = w - rate * gradient_w
        b = b - rate * gradient_b
    return w, b


example_x = np.array([[2.0], [-1.0]])
example_d = np.array([2.0, -1.5])
for batch_size in [2, 1]:
    w, b = descend_one_epoch(np.array([0.5]), -0.2, example_x, example_d, 0.1, batch_size)
    print(f"With batches of {batch_size}, one epoch gives w = {w[0]:.3f} and b = {b:.3f}.")

# %% [markdown]
# These are the numbers of the worked example. Now we turn to the patients, whose data come with scikit-learn.
# The ten inputs are age, sex, body mass index, blood pressure and six blood tests, and `scaled=False` gives
# them in their original units. We standardise each input and the target: we subtract the mean, and divide by
# the standard deviation. We keep no test set in this lesson, because we ask only how fast the training loss
# falls.
#
# In the library, gradient descent is `rules.Backprop`. It is named after the way in which it finds the
# gradient in networks with several layers, which is the subject of lesson 10. Its `batch_size` is 1 unless we
# say otherwise, and `None` means all the samples.

# %%
INPUTS = 10


def standardise(values):
    """Return the values shifted and scaled, so that each column has the mean 0 and the deviation 1."""
    return (values - values.mean(axis=0)) / values.std(axis=0)


def new_neuron(inputs):
    """Return one linear neuron whose weights and bias are zero."""
    return nl.Network(inputs, [layers.Dense(1, start="zeros")])


patients = load_diabetes(scaled=False)
raw_x = patients.data
x = standardise(raw_x)
d = standardise(patients.target)

w, b = descend_one_epoch(np.zeros(INPUTS), 0.0, x, d, rate=0.02, batch_size=32)
net = new_neuron(INPUTS)
nl.train(net, rules.Backprop(rate=0.02, batch_size=32), x, d, epochs=1)

our_parameters = np.append(w, b)  # The library keeps the weights and then the bias in one vector.
largest_difference = np.abs(net.parameters - our_parameters).max()
print(f"\nOur parameters differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# The two agree up to the rounding errors of the computer.
#
# ## An experiment: batch, mini-batch and online
#
# No weights predict these patients perfectly, so even the best ones have a loss. We find it by least squares,
# and measure the *excess loss*: how far the neuron's loss lies above the best possible one. For least
# squares, the bias needs its input of 1, so `np.column_stack` joins a column of ones to the table.


# %%
def with_ones(x):
    """Return the table with one more column, which holds the bias's input of 1."""
    return np.column_stack([x, np.ones(len(x))])


def excess_loss(parameters, x):
    """Return how far the loss of these weights and this bias lies above the lowest possible loss."""
    table = with_ones(x)
    best_parameters = np.linalg.lstsq(table, d)[0]
    lowest_loss = 0.5 * np.mean((d - table @ best_parameters) ** 2)
    loss = 0.5 * np.mean((d - table @ parameters) ** 2)
    return loss - lowest_loss


# %% [markdown]
# We train in four ways, all of which start with the same learning rate. `rules.InverseTime` is the schedule
# from above, and we let it halve the rate after one epoch. The option `shuffle=True` shuffles the samples,
# with the seed `random_state`. When we call `nl.train` again with the same network and rule, it continues
# where it stopped.

# %%
EPOCHS = 40
SEEDS = range(5)


def learning_curve(rule):
    """Return the excess loss after each epoch, as a median over the seeds that shuffle the samples."""
    curves = np.zeros((len(SEEDS), EPOCHS))
    for row, seed in enumerate(SEEDS):
        net = new_neuron(INPUTS)
        for epoch in range(EPOCHS):
            nl.train(net, rule, x, d, epochs=1, shuffle=True, random_state=seed)
            curves[row, epoch] = excess_loss(net.parameters, x)
    return np.median(curves, axis=0)


def compare_batches(rate, batch_size):
    """Print the last excess loss of four kinds of descent, and return a figure of their learning curves."""
    falling_rate = rules.InverseTime(rate, tau=len(x))
    contestants = {
        "batch": rules.Backprop(rate, batch_size=None),
        f"mini-batches of {batch_size}": rules.Backprop(rate, batch_size=batch_size),
        "online": rules.Backprop(rate, batch_size=1),
        "online, with a schedule": rules.Backprop(falling_rate, batch_size=1),
    }
    figure, ax = plots.panels()
    for name, rule in contestants.items():
        curve = learning_curve(rule)
        print(f"{name:>24}: {curve[-1]:.4f}")
        ax.semilogy(range(1, EPOCHS + 1), curve, label=name)
    ax.set(xlabel="epoch", ylabel="excess loss")
    ax.legend()
    return figure


print(f"\nThese are the median excess losses after {EPOCHS} epochs.")
rates = [0.002, 0.005, 0.02, 0.05, 0.1, 0.3]
plots.slider(compare_batches, "34_batches", rate=rates, batch_size=[2, 8, 32, 128, 256], start=(0.02, 32))

# %% [markdown]
# The horizontal axis counts epochs, so at each place all four have seen the same number of samples. The
# vertical axis, drawn by `semilogy`, is logarithmic: each labelled mark is ten times the one below. Batch
# descent falls smoothly but slowly, since it makes only 40 updates in all. Online learning makes 442 updates
# in its first epoch, and is then already about as good as batch descent is at the end. After that it gains
# nothing more, and its curve jumps up and down. That is the noise.
#
# Mini-batches of 32 make 14 updates in an epoch, with much less noise, and end about ten times lower. Online
# learning with the schedule has both the fast start and the quiet end. Both curves become nearly level,
# although they have not reached the lowest point, and the next section explains why.
#
# Remember that we gave all four the same rate. Batch descent has no noise, and so could use a larger one, as
# you will see in exercise 34.5. Online learning could not: as in lesson 5, it diverges at a lower rate than
# batch descent does.
#
# Try both sliders. As `batch_size` grows from 2 to 256, the curve of the mini-batches changes from one like
# online learning's to one like batch descent's. At the `rate` 0.3, online learning diverges, and the
# library's message takes the place of the figure.
#
# ## A failure: the narrow valley
#
# With several weights, the curvature depends on the direction in which we move. It is described by the
# Hessian, the matrix of second derivatives. If we differentiate our gradient once more, the error $e_p$
# changes with $w_j$ at the rate $-x_{pj}$, and we get
#
# $$H_{ij} = \frac{\partial^2 E}{\partial w_i\, \partial w_j} = \frac1N \sum_p x_{pi}\, x_{pj} .$$
#
# This is the matrix $R$ of lesson 5. It contains no targets, so they decide where the bowl lies, but not its
# shape. Along each eigenvector of $H$, the loss is a parabola whose curvature $c$ is the eigenvalue (the
# $\lambda$ of lesson 5), and gradient descent treats each of these parabolas separately, as our table of the
# four cases describes. But they all share one learning rate. The largest curvature $c_{\max}$ forbids any
# rate above $2/c_{\max}$. In the direction of the smallest curvature $c_{\min}$, each step therefore removes
# at most this share of the distance:
#
# $$\eta\, c_{\min} < \frac{2\, c_{\min}}{c_{\max}} = \frac{2}{\kappa}, \qquad
# \text{where} \quad \kappa = \frac{c_{\max}}{c_{\min}} .$$
#
# The ratio $\kappa$ (kappa) is called the *condition number*, and the number of steps that we need grows in
# proportion to it. When it is large, the surface is a narrow valley, with steep walls and a nearly level
# floor.
#
# To see one, we keep only two inputs, total cholesterol and LDL cholesterol. The second is a part of the
# first, so their correlation is high, 0.9. Raising both weights then changes the outputs a lot, while raising
# one and lowering the other changes them little. The inputs are standardised, so their Hessian has ones on
# its diagonal, and the correlation in the other two places. Its eigenvectors are $(1,\ 1)$ and $(1, -1)$,
# with the curvatures $1 + 0.9 = 1.9$ and $1 - 0.9 = 0.1$.
#
# The function `plots.error_surface` draws the contours of the mean squared error, which is $2E$, with our
# path on top. Leave the argument `momentum` aside for the moment.

# %%
CHOLESTEROL_COLUMNS = [4, 5]
VALLEY_START = [-1.0, 2.0, 0.0]  # These are the two weights and the bias.
VALLEY_STEPS = 20

pair_x = x[:, CHOLESTEROL_COLUMNS]


def cross_valley(rate, momentum):
    """Descend on the two inputs, print the last excess loss, and return a figure of the path."""
    net = new_neuron(2)
    net.parameters[:] = VALLEY_START
    path = [net.parameters.copy()]
    for _ in range(VALLEY_STEPS):
        nl.train(net, rules.Backprop(rate, momentum, batch_size=None), pair_x, d, epochs=1)
        path.append(net.parameters.copy())
    print(f"\nAfter {VALLEY_STEPS} steps, the excess loss is {excess_loss(net.parameters, pair_x):.2g}.")
    label = f"rate {rate}, momentum {momentum}"
    return plots.error_surface(net, pair_x, d, paths={label: np.array(path)})


plain_figure = cross_valley(rate=1.0, momentum=0.0)
plots.show(plain_figure, "34_valley")

# %% [markdown]
# The axes are the two weights, and a ring marks the start. The contours are long, thin ellipses. The gradient
# stands at right angles to them, so it points mostly across the valley, and the path zigzags from wall to
# wall. With $\eta = 1$, the factor $1 - \eta c$ is $1 - 1.9 = -0.9$ across the valley, and $1 - 0.1 = 0.9$
# along it. A larger rate would soon diverge, and a smaller one would creep along the floor even more slowly.
#
# ### The first cure: scale the inputs
#
# The entry $H_{ii}$ is the curvature along the weight $w_i$, and it is the mean square of input $i$. In the
# original units, cholesterol is near 190, while sex is recorded as 1 or 2. Their curvatures therefore differ
# by a factor of more than ten thousand, for no better reason than the choice of units. A mean that is far
# from zero does further harm. Such an input is nearly the same for all patients, like the bias's input of 1.
# Raising its weight and lowering the bias then hardly changes the outputs, and this is another nearly level
# direction. Standardising removes both causes. Let us measure what it did for us. `np.linalg.eigvalsh`
# returns the eigenvalues of a symmetric matrix, and we give each table of inputs the rate $1/c_{\max}$.


# %%
def curvatures(x):
    """Return the eigenvalues of the Hessian of a linear neuron that has these inputs and a bias."""
    table = with_ones(x)
    hessian = table.T @ table / len(table)
    return np.linalg.eigvalsh(hessian)


def excess_after(x, steps):
    """Return the excess loss after so many steps of batch descent, at half the largest stable rate."""
    rate = 1 / curvatures(x).max()
    net = new_neuron(INPUTS)
    nl.train(net, rules.Backprop(rate, batch_size=None), x, d, epochs=steps)
    return excess_loss(net.parameters, x)


for name, inputs in [("raw", raw_x), ("standardised", x)]:
    condition_number = curvatures(inputs).max() / curvatures(inputs).min()
    print(f"\nThe {name} inputs have the condition number {condition_number:,.0f}.")
    for steps in [10, 1000]:
        print(f"After {steps} steps, the excess loss is {excess_after(inputs, steps):.2g}.")

# %% [markdown]
# Standardising lowers the condition number from about 50 million to about 500. Ten steps on the standardised
# inputs achieve far more than a thousand on the raw ones. This answers the question from the start of the
# lesson, and it is why we will scale the inputs of nearly every network in this course. But 500 is still a
# narrow valley, and the two lowest curves of our experiment were creeping along its floor.
#
# ### The second cure: momentum
#
# Scaling cannot remove a correlation, and the valley in our figure had standardised inputs. But look at its
# zigzag again. The parts of the steps that go across the valley change their sign every time, while the parts
# along it always agree. If we add successive steps together, the first will cancel and the second will build
# up. So we let each step repeat a share $\alpha$ of the step before it:
#
# $$\Delta w = \alpha\, \Delta w_{\text{previous}} - \eta\, g .$$
#
# The number $\alpha$ (alpha) is at least 0 and below 1, and is called the *momentum*, because the weights now
# move like a heavy ball that keeps rolling. Before the first step, $\Delta w_{\text{previous}}$ is zero.

# %%
plots.show(momentum_steps(), "34_momentum")

# %% [markdown]
# The diagram shows the valley from above. The share of the previous step points towards one wall, and the
# gradient's step points back. Their sum runs along the valley. We can calculate the gain. If the gradient
# stays the same, the steps grow until each equals the one before, so that
# $\Delta w = \alpha\, \Delta w - \eta\, g$. If the gradient changes its sign every time, each step becomes
# the negative of the one before, so that $\Delta w = -\alpha\, \Delta w - \eta\, g$. Solving the two
# equations gives
#
# $$\Delta w = -\frac{\eta}{1 - \alpha}\, g \quad \text{along the valley}, \qquad
# \Delta w = -\frac{\eta}{1 + \alpha}\, g \quad \text{across it}.$$
#
# With the usual choice, $\alpha = 0.9$, the steps along the valley become ten times as long, and those across
# it about half as long.
#
# For an example by hand, take $E = 2 w^2$, whose gradient is $4w$. We start at $w = 2$, with $\eta = 0.1$ and
# $\alpha = 0.5$.
#
# | step | $g$ | $\Delta w$ | new $w$ | new $w$ without momentum |
# |---|---|---|---|---|
# | 1 | $8$ | $0.5 \cdot 0 - 0.8 = -0.8$ | $1.2$ | $1.2$ |
# | 2 | $4.8$ | $0.5 \cdot (-0.8) - 0.48 = -0.88$ | $0.32$ | $0.72$ |
# | 3 | $1.28$ | $0.5 \cdot (-0.88) - 0.128 = -0.568$ | $-0.248$ | $0.432$ |
#
# The weight reaches the lowest point sooner, but rolls past it, and must come back. Too much momentum makes
# it swing for a long time. Here is our valley again, with the same rate as before.

# %%
rates = [0.1, 0.5, 1.0, 1.1, 1.5]
momenta = [0.0, 0.2, 0.5, 0.7, 0.9]
plots.slider(cross_valley, "34_valley_with_momentum", rate=rates, momentum=momenta, start=(1.0, 0.5))

# %% [markdown]
# The zigzag dies away within a few steps, and the path reaches the centre of the ellipses. After the same 20
# steps, the excess loss is thousands of times smaller.
#
# Move `momentum` down to 0, and the zigzag returns. At 0.9, the path rolls far past the lowest point, and
# must come back. Then return to 0.5 and raise `rate`: with this momentum, even the rate 1.5 arrives.
#
# ## Momentum as a part of your own
#
# The decorator `@nl.gradient_rule` turns a formula for one weight into a learning rule. The library finds the
# gradient, and calls our function for each weight, with that weight's derivative as `g`. The list `state`
# names the numbers that each weight remembers between updates, which start at zero. The function returns the
# change of the weight, and then the new value of each remembered number. The other arguments become settings
# of the rule, and the library adds the setting `batch_size`, which is 32 unless we give it.


# %%
@nl.gradient_rule(state=["previous"])
def heavy_ball(g, previous, rate=0.01, momentum=0.9):
    """Step against the gradient, and repeat a share of the previous step."""
    change = momentum * previous - rate * g
    return change, change  # The second value is `previous` in the next update.


our_net = new_neuron(INPUTS)
nl.train(our_net, heavy_ball(rate=0.02, momentum=0.9, batch_size=None), x, d, epochs=EPOCHS)
library_net = new_neuron(INPUTS)
nl.train(library_net, rules.Backprop(rate=0.02, momentum=0.9, batch_size=None), x, d, epochs=EPOCHS)
momentum_difference = np.abs(our_net.parameters - library_net.parameters).max()
print(f"\nOur momentum differs from the library's by at most {momentum_difference:.1g}.")

# %% [markdown]
# As in lesson 4, we also test properties of the rule on many random cases. We ask for two laws: practice on a
# sample must reduce its error, and a neuron that is already right must stay as it is. The argument `layers`
# says which network to try. `testing.check_rule` adds some laws that every rule must keep, and returns the
# names of all that held.

# %%
laws = [testing.reduces_error, testing.rests_when_right]
laws_kept = testing.check_rule(heavy_ball(momentum=0.5, batch_size=None), laws, layers=[layers.Dense(1)])
print(f"These laws held: {', '.join(laws_kept)}.")

# %% [markdown]
# ## Summary
#
# - Gradient descent repeats the step $\Delta w = -\eta\, g$, where $g$ is the gradient of the mean loss.
# - Batch descent takes that mean over all the samples, online learning over one, and mini-batch descent over
#   a few. Smaller batches give more updates, and more noise.
# - Without momentum, batch descent diverges at a rate above $2/c_{\max}$. A schedule lowers the rate, so that
#   noisy descent can settle.
# - When the curvatures differ greatly, the error surface is a narrow valley, and descent is slow.
# - Standardising the inputs widens the valley. Momentum,
#   $\Delta w = \alpha\, \Delta w_{\text{previous}} - \eta\, g$, speeds up the travel along it.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **34.1**, by hand. A linear neuron has $w = 1$ and $b = 0.5$. One sample has $x = 3$ and $d = 1.5$, and
#   another has $x = -2$ and $d = -0.5$. Give $w$ and $b$ after one step of batch descent, with $\eta = 0.2$.
# - **34.2**, in code. `rate_limit(x)` should return the learning rate above which batch descent without
#   momentum diverges. The neuron is linear and has *no bias*, and the table `x` has a sample in each row.
# - **34.3**, by hand. The loss is $E = w^2$. Start at $w = 5$, with $\eta = 0.2$ and $\alpha = 0.6$. Give $w$
#   after each of the first three steps.
# - **34.4**, in code. `train_neuron(w, x, d, rate, momentum, batch_size, epochs)` should train a linear
#   neuron with no bias by mini-batch descent with momentum, and return its weights. Take the rows in order,
#   without shuffling. The last batch of an epoch may be smaller than the others, and the previous step is
#   remembered from one epoch to the next. Do not change the arrays that your function is given.


# %%
def rate_limit(x):
    raise NotImplementedError


def train_neuron(w, x, d, rate, momentum, batch_size, epochs):
    raise NotImplementedError


print()
nl.course.check("34.1", ...)
nl.course.check("34.2", rate_limit)
nl.course.check("34.3", ...)
nl.course.check("34.4", train_neuron)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **34.5**. Use `curvatures(x)` to predict the rate above which batch descent diverges on the standardised
#   patients. Then call `learning_curve` with batch descent at 0.5, 0.9 and 1.05 times that rate, and compare
#   the last values with the experiment.
# - **34.6**. Sort the patients by their targets: `order = np.argsort(d)` gives the row numbers in that order.
#   Train a new neuron online on `x[order]` and `d[order]` for 10 epochs at the rate 0.02, with and without
#   shuffling. Compare the excess losses and the biases.
# - **34.7**. Run `cross_valley` at the rate 1, with the momenta 0.2, 0.5, 0.8 and 0.95, and show its figures
#   with `plots.show`. Is more momentum always better?
#
# ## Sources
#
# - Robbins and Monro (1951), *A stochastic approximation method*, on noisy steps with a falling rate.
# - Polyak (1964), *Some methods of speeding up the convergence of iteration methods*, on momentum.
# - LeCun, Bottou, Orr and Müller (1998), *Efficient BackProp*, on shuffling, scaling and learning rates.
# - The patients are from Efron, Hastie, Johnstone and Tibshirani (2004), *Least angle regression*.
