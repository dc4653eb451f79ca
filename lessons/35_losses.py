# %% [markdown]
# # 35. Loss functions
#
# Suppose that five patients stayed in hospital for 2, 3, 3, 4 and 38 days. How long a stay should we predict
# for the next one? A neuron that is trained on the squared error will answer 10 days, which is near none of
# them. It has done exactly what we asked of it. The loss is our only way of telling a network what we want,
# so how should we choose it? And what is the right loss when the answer is a class, such as "this is the
# digit 7"?
#
# **After this lesson you will be able to**
#
# - choose between the squared, the absolute and the Huber loss,
# - derive a loss from a likelihood,
# - train a classifier that gives probabilities, with the sigmoid or the softmax and the cross-entropy,
# - write and test a loss of your own.
#
# **You need first:** the median, the normal distribution and likelihood (lesson 32), the sigmoid (lesson 2),
# test sets and accuracy (lesson 4), and gradient descent (lesson 34).

# %%
import numpy as np
from sklearn.datasets import load_diabetes, load_digits

import neurolab_ro as nl
from neurolab_ro import layers, losses, plots, rules, testing
from neurolab_ro.plots.diagrams.losses import softmax_classifier

nl.course.begin()

# %% [markdown]
# ## The idea: every sample pulls
#
# Let $E$ be the loss of one sample, with the output $y$, the target $d$ and the error $e = d - y$. As in
# lesson 34, training lowers the mean of $E$ over the samples. For a linear neuron, the chain rule gives the
# step
#
# $$\Delta w_i = -\eta\, \frac{\partial E}{\partial y}\, x_i .$$
#
# The loss enters only through the factor $-\partial E / \partial y$. Think of it as the *pull* with which the
# sample draws the output towards its target. The error falls as fast as the output rises, so the pull is also
# $\partial E / \partial e$, the slope of the loss against the error. Training comes to rest where the pulls
# of all the samples balance. To understand a loss, we therefore ask how hard each error pulls.
#
# ## Three losses for numbers
#
# The **squared loss** is $E = \frac12 e^2$, and its pull is $e$. A sample pulls like a spring, the harder the
# further away it is. Suppose that the neuron has only a bias, so that it gives the same $y$ for all samples.
# The pulls balance when the errors $d - y$ add up to zero, and then $y$ is the *mean* of the targets. That is
# where the 10 days came from. A value that lies far from the others, like the 38, is called an *outlier*, and
# even at $y = 10$ it pulls with the strength 28, while none of the others pulls with more than 8.
#
# The **absolute loss** is $E = \lvert e \rvert$. Its pull is $+1$ if the target is above the output, and $-1$
# if it is below. The pulls balance when there are as many targets above $y$ as below it, so $y$ is the
# *median*, 3 days. It would be the same if the last patient had stayed for a year. The drawback is that the
# pull does not weaken as the error becomes small, so gradient descent keeps jumping over the minimum unless a
# schedule lowers its rate.
#
# The **Huber loss** joins the two. It is a parabola for errors up to a threshold $c$, and goes on as a
# straight line with the same slope:
#
# $$E = \begin{cases} \frac12 e^2 & \text{if } \lvert e \rvert \le c, \\
# c\, (\lvert e \rvert - \frac12 c) & \text{otherwise.} \end{cases}$$
#
# The term $\frac12 c$ makes the two pieces meet. The pull is $e$ for a small error, but never more than $c$
# in size. With $c = 2$, our five patients balance at $y = 3.5$, where their pulls are $-1.5$, $-0.5$, $-0.5$,
# $0.5$ and $2$. A method that a few outliers cannot lead far astray is called *robust*.
#
# In the code, `np.where(condition, a, b)` takes each element from `a` where the condition holds, and from `b`
# elsewhere. `np.sign` gives $-1$, 0 or 1, and `np.clip` cuts values off at two limits.


# %%
def huber_loss(e, c):
    """Return the Huber loss of each error, for the threshold c."""
    size = np.abs(e)
    parabola = 0.5 * size**2
    line = c * (size - 0.5 * c)
    return np.where(size <= c, parabola, line)


e = np.linspace(-4, 4, 401)
figure, (left, right) = plots.panels(1, 2)
left.plot(e, 0.5 * e**2, label="squared")
left.plot(e, np.abs(e), label="absolute")
left.plot(e, huber_loss(e, c=2), "--", label="Huber, c = 2")
left.set(xlabel="error e", ylabel="loss")
left.legend()
right.plot(e, e)
right.plot(e, np.sign(e))
right.plot(e, np.clip(e, -2, 2), "--")
right.set(xlabel="error e", ylabel="pull")
plots.show(figure, "35_three_losses")

# %% [markdown]
# The left panel shows the losses, and the right panel their slopes, which are the pulls. Only the pull of the
# squared loss grows without limit. The dashed Huber loss follows it between $-2$ and 2, and outside this
# range its pull stays level.
#
# ## Where losses come from
#
# We need not invent a loss for every task, because there is a recipe. First, say how probable each target is,
# given the network's output. The *likelihood* (lesson 32) is then the probability of the targets that we
# really saw, and we want the weights that make it largest. For independent samples it is a product, with a
# factor for each sample. The logarithm turns that product into a sum, and a minus sign turns "largest" into
# "smallest". So the loss of one sample is its *negative log-likelihood*:
#
# $$E = -\ln p(d),$$
#
# where $p(d)$ is the probability, or for a continuous target the probability density, that the network gives
# to the true target. In words, the loss is large when the truth surprises the network.
#
# Suppose that the target is the output plus normal noise, with a fixed standard deviation $\sigma$. We write
# $\exp$ for the exponential function, since the letter $e$ is our error. Then
#
# $$p(d) = \frac{1}{\sigma \sqrt{2\pi}} \exp\left(-\frac{e^2}{2\sigma^2}\right), \qquad
# -\ln p(d) = \frac{e^2}{2\sigma^2} + \ln (\sigma \sqrt{2\pi}).$$
#
# Neither the added constant nor the factor $1/\sigma^2$ moves the minimum. What remains is the squared loss.
# So when we choose this loss, we assume normal noise. In such noise, huge errors practically never happen,
# and that is why the squared loss tries so hard to remove them. The *Laplace distribution*,
# $p(d) = \frac12 \exp(-\lvert e \rvert)$, makes large errors far less rare. The same recipe turns it into
# $\lvert e \rvert + \ln 2$, the absolute loss.
#
# ## Two classes: logistic regression
#
# Now let the target be $d = 1$ for "yes" and $d = 0$ for "no". A sigmoid neuron turns its net input
# $v = w \cdot x + b$ into $y = 1 / (1 + \exp(-v))$. This lies between 0 and 1, so we can read it as the
# probability of "yes". When we must decide, we answer "yes" if $y > 0.5$. The recipe gives the loss $-\ln y$
# if the answer is "yes", and $-\ln(1 - y)$ if it is "no". One formula covers both, because $d$ switches one
# of its terms off:
#
# $$E = -d \ln y - (1 - d) \ln (1 - y).$$
#
# This is the *binary cross-entropy*. "Binary" means that there are two classes, and the rest of the name
# comes from information theory, which we will not need. A sigmoid neuron that is trained on it is called
# *logistic regression*, although it is a classifier. For gradient descent we need two derivatives. The second
# is the slope of the sigmoid, from lesson 2:
#
# $$\frac{\partial E}{\partial y} = -\frac{d}{y} + \frac{1 - d}{1 - y} = \frac{y - d}{y\,(1 - y)}, \qquad
# \frac{\partial y}{\partial v} = y\,(1 - y).$$
#
# The chain rule multiplies them, and the slope cancels:
#
# $$\frac{\partial E}{\partial v} = y - d, \qquad \Delta w_i = \eta\,(d - y)\,x_i, \qquad
# \Delta b = \eta\,(d - y).$$
#
# Each weight changes by the learning rate, times the error, times its input, just as in a linear neuron.
#
# For example, let $w = -0.6$, $b = 0.2$ and $\eta = 0.5$, and let the sample be $x = 2$ with $d = 1$. Then
# $v = -1$ and $y = 0.269$, so the loss is $-\ln 0.269 = 1.313$. The error is $0.731$. The weight becomes
# $-0.6 + 0.5 \cdot 0.731 \cdot 2 = 0.131$, and the bias becomes $0.2 + 0.5 \cdot 0.731 = 0.566$.
#
# ## Many classes: the softmax
#
# To read a digit, we could train one neuron to give a number from 0 to 9. But the squared loss leads to the
# mean, so a picture that could equally be a 1 or a 7 would be read as a 4. Classes have no such order, so
# each class gets a neuron of its own. The target becomes a vector with a 1 for the right class and a 0 for
# every other, which is called *one-hot*. With three classes, the second has the target $d = (0, 1, 0)$.
#
# Neuron $k$ is linear, and computes a *score* $v_k$, also called a *logit*. We want to turn the scores into
# probabilities, which must be positive and add up to 1. The exponential function makes them positive, and
# dividing by their sum $S$ does the rest:
#
# $$y_k = \frac{\exp(v_k)}{S}, \qquad S = \sum_j \exp(v_j).$$
#
# This is the *softmax*. The highest score gets the highest probability, and the others keep some. The recipe
# says that the loss is minus the logarithm of the right class's probability. A one-hot target picks that term
# out of a sum, which is called the *cross-entropy*:
#
# $$E = -\sum_k d_k \ln y_k .$$

# %%
plots.show(softmax_classifier(), "35_softmax_classifier")

# %% [markdown]
# The diagram follows one sample from left to right, with the numbers of the worked example below. The softmax
# is a single box, because every probability depends on all the scores. The lower arrow is the gradient, which
# we derive now.
#
# The logarithm of the softmax is $\ln y_k = v_k - \ln S$. We put this into the loss, and use the fact that
# the targets add up to 1:
#
# $$E = -\sum_k d_k\,(v_k - \ln S) = \ln S - \sum_k d_k\, v_k .$$
#
# Now differentiate with respect to one score $v_k$. The derivative of $\ln S$ is $1/S$ times the derivative
# of $S$, which is $\exp(v_k)$, and that product is $y_k$. The derivative of the last sum is $d_k$. Hence
#
# $$\frac{\partial E}{\partial v_k} = y_k - d_k, \qquad \Delta w_{ki} = \eta\,(d_k - y_k)\,x_i, \qquad
# \Delta b_k = \eta\,(d_k - y_k).$$
#
# It is the same rule once more. The score of the right class is pulled up in proportion to $1 - y_k$, the
# probability that it still lacks. The score of each wrong class is pushed down in proportion to the
# probability that it took.
#
# ## A worked example
#
# There is one input and there are three classes. The sample is $x = 2$, it belongs to the second class, and
# $\eta = 0.1$.
#
# | class | $w$ | $b$ | $v$ | $\exp(v)$ | $y$ | $d$ | $y - d$ | new $w$ | new $b$ |
# |---|---|---|---|---|---|---|---|---|---|
# | first | $0.8$ | $0.4$ | $2$ | $7.389$ | $0.690$ | $0$ | $0.690$ | $0.662$ | $0.331$ |
# | second | $0.3$ | $0.4$ | $1$ | $2.718$ | $0.254$ | $1$ | $-0.746$ | $0.449$ | $0.475$ |
# | third | $-0.5$ | $0.5$ | $-0.5$ | $0.607$ | $0.057$ | $0$ | $0.057$ | $-0.511$ | $0.494$ |
#
# The exponentials add up to $S = 10.714$, so the right class has the probability $2.718 / 10.714 = 0.254$,
# and the loss is $-\ln 0.254 = 1.37$. Its weight becomes $0.3 + 0.1 \cdot 0.746 \cdot 2 = 0.449$. The first
# class was the dangerous rival, and loses much, while the third hardly changes. After the step, the right
# class has the probability $0.404$.
#
# ## From scratch
#
# The code needs one precaution. The number $\exp(1000)$ is too large for the computer, which is called
# *overflow*. Subtracting the same number from all the scores changes no probability, since it divides the top
# and the bottom of the softmax by the same factor. So we subtract the highest score, and then no exponential
# exceeds 1.


# %%
def softmax(v):
    """Return the probabilities that belong to a vector of scores."""
    exponentials = np.exp(v - v.max())
    return exponentials / exponentials.sum()


def softmax_step(W, b, x, d, rate):
    """Return the weights and the biases of a softmax classifier, after it has learned from one sample."""
    v = W @ x + b
    y = softmax(v)
    e = d - y
    new_W = W + rate * np.outer(e, x)
    new_b = b + rate * e
    return new_W, new_b


W = np.array([[0.8], [0.3], [-0.5]])
b = np.array([0.4, 0.4, 0.5])
x = np.array([2.0])
d = np.array([0.0, 1.0, 0.0])
new_W, new_b = softmax_step(W, b, x, d, rate=0.1)
print(f"The new weights are {new_W[:, 0].round(3)}, and the new biases are {new_b.round(3)}.")

# %% [markdown]
# In the library, `layers.Softmax` is a layer with no weights, which follows a layer of linear neurons. The
# rule's setting `loss` chooses the loss by its name: `"squared"`, `"absolute"`, `"huber"`,
# `"binary_cross_entropy"` or `"cross_entropy"`.

# %%
small_net = nl.Network(1, [layers.Dense(3), layers.Softmax()])
small_net.layers[0].weights[:] = W
small_net.layers[0].bias[:] = b
nl.train(small_net, rules.Backprop(rate=0.1, loss="cross_entropy"), np.array([x]), np.array([d]), epochs=1)

our_parameters = np.append(new_W, new_b)
largest_difference = np.abs(small_net.parameters - our_parameters).max()
print(f"Our parameters differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# ## A loss of your own
#
# The decorator `@nl.loss` makes a loss from a function of one sample's outputs `y` and targets `d`. Further
# arguments, with defaults, are its settings. We write no derivative, because the library works it out from
# our formula, in a way that lesson 38 explains. For this, the formula must choose between cases with
# `np.where`, as ours does, and not with `if`.
#
# `testing.check_loss` compares that derivative with finite differences on many random cases. We add two laws:
# the loss is never negative, and it is smallest when the output equals the target.


# %%
@nl.loss
def our_huber(y, d, c=1.0):
    """The Huber loss of one sample, summed over its outputs."""
    return np.sum(huber_loss(d - y, c))


laws_kept = testing.check_loss(
    our_huber(c=0.5), [testing.is_never_negative, testing.is_smallest_at_the_target]
)
print(f"\nThese laws held: {', '.join(laws_kept)}.")

# %% [markdown]
# ## An experiment: typing errors
#
# We return to the patients of lesson 34, and predict the progress of the illness from one input, the
# standardised body mass index. The data set measures the progress in points, from 25 to 346. We divide these
# by 100, so that the targets are of about the size 1. The first 300 patients are the training set. The data
# are real, but we simulate a careless typist, who adds a zero to some of the training targets and so makes
# them ten times too large. `rng.choice` picks these rows at random, and `replace=False` keeps it from picking
# a row twice.
#
# Each loss trains a straight line, with a falling learning rate for the sake of the absolute loss. We then
# measure the mean size of the errors on the other 142 patients, whose targets are correct.

# %%
TRAINING_PATIENTS = 300
MASS_COLUMN = 2
POINTS_PER_UNIT = 100
TYPING_FACTOR = 10
SEEDS = range(5)

patients = load_diabetes(scaled=False)
mass = patients.data[:, [MASS_COLUMN]]  # The inner brackets keep it a table, with one column.
raw_train_mass = mass[:TRAINING_PATIENTS]
scaled_mass = (mass - raw_train_mass.mean()) / raw_train_mass.std()
progress = patients.target / POINTS_PER_UNIT
train_mass = scaled_mass[:TRAINING_PATIENTS]
train_progress = progress[:TRAINING_PATIENTS]
test_mass = scaled_mass[TRAINING_PATIENTS:]
test_progress = progress[TRAINING_PATIENTS:]


def with_typing_errors(share, seed):
    """Return the training targets, of which this share has been made too large."""
    rng = np.random.default_rng(seed)
    spoiled_rows = rng.choice(TRAINING_PATIENTS, size=round(share * TRAINING_PATIENTS), replace=False)
    targets = train_progress.copy()
    targets[spoiled_rows] *= TYPING_FACTOR
    return targets


def fit_line(loss, targets):
    """Return a linear neuron that batch descent has trained on these targets, with this loss."""
    net = nl.Network(1, [layers.Dense(1, start="zeros")])
    falling_rate = rules.InverseTime(1.0, tau=20 * TRAINING_PATIENTS)  # It has halved after 20 epochs.
    nl.train(net, rules.Backprop(falling_rate, batch_size=None, loss=loss), train_mass, targets, epochs=200)
    return net


def median_test_error(loss, share):
    """Return the mean size of the test errors in points, as a median over the seeds of the typing errors."""
    mean_sizes = []
    for seed in SEEDS:
        net = fit_line(loss, with_typing_errors(share, seed))
        errors = test_progress - net(test_mass)[:, 0]
        mean_sizes.append(POINTS_PER_UNIT * np.mean(np.abs(errors)))
    return np.median(mean_sizes)


# %% [markdown]
# We use our own Huber loss, with a threshold of 0.5. That is 50 points, about the size of an ordinary error.
# The library's is `losses.huber`, which calls the threshold `delta`, and we check that both give the same
# line. For the figure, `np.minimum` lowers every target that is above 5 to 5, so that the spoiled ones do not
# squeeze the others together.

# %%
THRESHOLD = 0.5
TOP_OF_FIGURE = 5
CANDIDATES = {"squared": "squared", "absolute": "absolute", "Huber": our_huber(c=THRESHOLD)}

spoiled_targets = with_typing_errors(share=0.05, seed=0)
our_line = fit_line(our_huber(c=THRESHOLD), spoiled_targets)
library_line = fit_line(losses.huber(delta=THRESHOLD), spoiled_targets)
huber_difference = np.abs(our_line.parameters - library_line.parameters).max()
print(f"Our Huber line differs from the library's by at most {huber_difference:.1g}.")


def draw_lines(share):
    """Return a figure of the training set with this share of typing errors, and of the three fitted lines."""
    targets = with_typing_errors(share, seed=0)
    is_too_high = targets > TOP_OF_FIGURE
    shown_targets = np.minimum(targets, TOP_OF_FIGURE)
    ends = np.array([[train_mass.min()], [train_mass.max()]])
    figure, ax = plots.panels()
    ax.plot(train_mass[~is_too_high], shown_targets[~is_too_high], ".", color="silver")
    ax.plot(train_mass[is_too_high], shown_targets[is_too_high], "^", color="grey")
    for name, loss in CANDIDATES.items():
        net = fit_line(loss, targets)
        ax.plot(ends, net(ends), label=name)
    ax.set(xlabel="body mass index, standardised", ylabel="progress, in hundreds of points")
    ax.legend(loc="lower right")
    return figure


print(f"\nThese are the mean sizes of the test errors in points, as medians over {len(SEEDS)} seeds.")
share = 0.05
for name, loss in CANDIDATES.items():
    clean_error = median_test_error(loss, share=0)
    spoiled_error = median_test_error(loss, share)
    print(f"{name:>8}: {clean_error:.0f} with no typing errors, and {spoiled_error:.0f} with {share:.0%}")
plots.slider(draw_lines, "35_typing_errors", share=[0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6], start=share)

# %% [markdown]
# Each dot is a training patient, and each triangle stands for a spoiled target that lies above the top of the
# figure. The lines of the absolute and the Huber loss run through the middle of the dots, and almost
# coincide. The line of the squared loss has been pulled up, and lies above most of the patients.
#
# The printed table says the same for five choices of the spoiled rows. On clean data, the three losses are
# about equally good. When one target in twenty is spoiled, the error of the squared loss grows by about a
# half, and the other two hardly change. Be careful, though: a large value is not always a mistake. A hospital
# that wants to know the total number of days for a hundred patients does need the mean, long stays included.
#
# Move the slider to spoil more of the targets. The absolute and the Huber line stay among the dots even at
# the share 0.4. At 0.6, the spoiled targets are the majority, and these two lines leave the dots as well.
#
# ## A failure: sure and wrong
#
# Why not train a classifier on the squared loss too? For one sigmoid neuron, the chain rule would give
#
# $$\frac{\partial E}{\partial v} = (y - d)\; y\,(1 - y).$$
#
# This time nothing cancels the slope. Let the target be 1 and the net input $-10$, so that $y = 0.000045$.
# The neuron is sure of its answer, and it is wrong. The cross-entropy has the derivative $y - d \approx -1$.
# The squared loss has $-0.000045$, because the sigmoid is flat out there. It learns almost nothing just when
# there is most to learn. The softmax is flat in the same way when one probability is near 1.
#
# We can watch this on scikit-learn's 1,797 handwritten digits. Each is a picture of 8 by 8 pixels, and so a
# row of 64 numbers. We train on the first 1,200 and test on the rest. The classifier's answer is the class
# with the highest probability, which `argmax` finds. To make it sure and wrong at the start, we give the
# digit 9 a large bias, so that it answers "9" to every picture.

# %%
PIXELS = 64
CLASSES = 10
FULL_INK = 16  # A pixel of this data set runs from 0 to 16.
TRAINING_PICTURES = 1200
EPOCHS = 30

digits = load_digits()
pictures = digits.data / FULL_INK
train_x = pictures[:TRAINING_PICTURES]
train_labels = digits.target[:TRAINING_PICTURES]
test_x = pictures[TRAINING_PICTURES:]
test_labels = digits.target[TRAINING_PICTURES:]
train_d = np.eye(CLASSES)[train_labels]  # Row k of the identity matrix is the one-hot target of class k.


def accuracy_curve(loss, bias):
    """Return the median test accuracy after 0, 1, 2, ... epochs, if the 9 starts with this bias."""
    rule = rules.Backprop(rate=0.5, batch_size=32, loss=loss)
    curves = np.zeros((len(SEEDS), EPOCHS + 1))
    for row, seed in enumerate(SEEDS):
        net = nl.Network(PIXELS, [layers.Dense(CLASSES, start="zeros"), layers.Softmax()])
        net.layers[0].bias[-1] = bias
        for epoch in range(EPOCHS + 1):
            if epoch > 0:
                nl.train(net, rule, train_x, train_d, epochs=1, shuffle=True, random_state=seed)
            answers = net(test_x).argmax(axis=1)
            curves[row, epoch] = np.mean(answers == test_labels)
    return np.median(curves, axis=0)


def sure_and_wrong(bias):
    """Return a figure of both losses at work, from a start with no opinion and from one with this bias."""
    figure, axes = plots.panels(1, 2, sharey=True)
    for ax, first_bias in zip(axes, [0, bias], strict=True):
        for loss in ["squared", "cross_entropy"]:
            curve = accuracy_curve(loss, first_bias)
            ax.plot(curve, label=loss)
            print(
                f"Bias {first_bias:>2}, {loss:>13}: {curve[1]:.0%} after 1 epoch, {curve[-1]:.0%} at the end"
            )
        ax.set(title=f"the 9 starts with the bias {first_bias}", xlabel="epoch", ylim=(0, 1))
    axes[0].set(ylabel="test accuracy")
    axes[0].legend()
    return figure


print(f"\nThese are median test accuracies over {len(SEEDS)} seeds.")
plots.slider(sure_and_wrong, "35_sure_and_wrong", bias=[2, 6, 8, 10, 11, 12, 20], start=10)

# %% [markdown]
# In the left panel, the classifier starts with no opinion, and both losses teach it to read about nine digits
# in ten. In the right panel, it starts sure and wrong. With the squared loss, it stays at 10%, the share of
# the nines, for about ten epochs, until its tiny steps have added up to an escape. The cross-entropy hardly
# notices the bad start. So the cure is simple: train a sigmoid or a softmax that gives probabilities on the
# cross-entropy.
#
# Move the slider to make the start more or less sure. At the bias 11, the squared loss escapes only in the
# last few epochs, and at 12 it does not escape within our 30. The cross-entropy learns at once even from 20.
#
# ## Summary
#
# - The loss decides what a network learns. The squared loss leads to the mean, and the absolute loss to the
#   median.
# - The absolute and the Huber loss limit the pull of each sample, which makes them robust against outliers.
# - The negative log-likelihood gives the squared loss for normal noise, and the cross-entropy for classes.
# - A classifier gives probabilities through a sigmoid for two classes, or through a softmax, with one-hot
#   targets, for more.
# - With the cross-entropy, both have $\partial E / \partial v = y - d$, so they learn even when they are sure
#   and wrong.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **35.1**, by hand. Three samples have the errors $1$, $-3$ and $8$. Give their mean squared loss, their
#   mean absolute loss, and their mean Huber loss for $c = 2$, each as this lesson defines it.
# - **35.2**, in code. `loss_and_gradient(v, label)` gets a vector of scores, and the number of the right
#   class, counted from 0. It should return the cross-entropy of the softmax, and the vector of its
#   derivatives with respect to the scores. It must also work for scores near 1000.
# - **35.3**, by hand. A logistic regression has $w = 0.5$ and $b = -0.5$. It sees $x = 3$ with $d = 0$, and
#   $\eta = 0.5$. Give the loss before the step, and then the new $w$ and $b$.
# - **35.4**, in code. `train_logistic(w, b, x, d, rate, epochs)` should train a logistic regression by
#   *batch* descent on the mean binary cross-entropy. The table `x` has a sample in each row, and `d` holds
#   zeros and ones. Return the new `w` and `b`, and do not change the arrays that your function is given.


# %%
def loss_and_gradient(v, label):
    raise NotImplementedError


def train_logistic(w, b, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("35.1", ...)
nl.course.check("35.2", loss_and_gradient)
nl.course.check("35.3", ...)
nl.course.check("35.4", train_logistic)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **35.5**. `load_breast_cancer()` from `sklearn.datasets` has 30 measurements of each of 569 tumours in
#   `data`, and in `target` a 1 for each harmless one and a 0 for the others. Train your `train_logistic` on
#   the first 400, from zero weights, for 200 epochs at the rate 0.5. Standardise the inputs with the mean and
#   the deviation of these 400. How accurate is it on the others? Is it more accurate where its probability is
#   below 0.1 or above 0.9?
# - **35.6**. Suppose that predicting too little is nine times as bad as predicting too much. With `@nl.loss`,
#   write a loss that is $0.9\,e$ for a positive error and $-0.1\,e$ for a negative one. Train it with
#   `fit_line` on `train_progress`. What share of these targets lies below the line? Explain this by the
#   balance of the pulls.
# - **35.7**. Run `sure_and_wrong` with the biases 5 and 15. Use the slope to explain why a few units of bias
#   matter so much for one loss, and so little for the other.
#
# ## Sources
#
# - Huber (1964), *Robust estimation of a location parameter*.
# - Cox (1958), *The regression analysis of binary sequences*, on logistic regression.
# - Bishop (1995), *Neural networks for pattern recognition*, whose chapter 6 derives losses from likelihoods.
# - The patients are from Efron, Hastie, Johnstone and Tibshirani (2004), *Least angle regression*, and the
#   digits are from Alpaydin and Kaynak (1998), *Optical recognition of handwritten digits*.
