# %% [markdown]
# # 12. Generalisation
#
# A table could store all the training samples with no error at all, and it would be useless, because it has
# no answer for a new input. We train a network so that it will *generalise*: answer well for inputs that it
# has never seen. But training lowers only the error on the training samples. When does that help with new
# ones, and when does it do harm?
#
# **After this lesson you will be able to**
#
# - recognise overfitting with a validation set, and explain it by bias and variance,
# - prevent it by early stopping, weight decay, Bayesian regularisation and training with noise,
# - explain why a network still works when some of its weights are destroyed.
#
# **You need first:** expectation, variance and likelihood (lesson 32), gradient descent (lesson 34), softmax
# and cross-entropy (lesson 35), Adam (lesson 36), and Levenberg–Marquardt (lesson 11).

# %%
from copy import deepcopy
from string import ascii_uppercase

import numpy as np
from sklearn.datasets import load_diabetes

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.generalisation import three_sets

nl.course.begin()

# %% [markdown]
# ## The idea: judge a network on other samples
#
# Measured targets contain noise. A network with many weights can learn that noise along with the real
# pattern, and this is called *overfitting*. Its training error is then very low, but new samples have
# different noise, so its error on them is high. A network that is too simple even for the real pattern is
# *underfitting*. The training error cannot reveal overfitting, so we divide our samples into three sets.

# %%
plots.show(three_sets(), "12_three_sets")

# %% [markdown]
# The *training set* sets the weights. The *validation set* compares the trained networks, and so chooses the
# settings that training does not learn, such as the number of neurons. These are called *hyperparameters*.
# The winner of such a comparison has won partly by luck, so its validation error tends to be too low. That is
# why we keep a *test set*, and use it only at the end. In the diagram, no arrow leads back from it.
#
# ## Bias and variance
#
# Suppose that the target for some input is $d = F + \varepsilon$. Here $F$ is the true value, and
# $\varepsilon$ is noise with the mean 0 and the variance $\sigma^2$. Imagine that we collect many training
# sets, and train a network on each. Their outputs $y$ for this input differ, and we call their mean $\bar y$.
# We split the error on a new sample into three parts, by adding and subtracting $\bar y$:
#
# $$d - y = (F - \bar y) + (\bar y - y) + \varepsilon .$$
#
# Now we square both sides, and take the expectation $\mathbb{E}$, the mean over all training sets and all
# noise. The square of the right side holds the square of each part, and twice the product of each pair of
# parts. All these products have the mean 0. The first part is a constant, and a constant times something with
# the mean 0 still has the mean 0. The other two parts both have the mean 0, so the mean of their product is
# their covariance. That is 0 (lesson 32), since the noise of a new sample is independent of the training set.
# Only the squares remain:
#
# $$\mathbb{E}\big[(d - y)^2\big] = \underbrace{(F - \bar y)^2}_{\text{squared bias}} +
# \underbrace{\mathbb{E}\big[(y - \bar y)^2\big]}_{\text{variance}} + \underbrace{\sigma^2}_{\text{noise}} .$$
#
# In words, the error has three causes. The *bias* is the error that the networks share. (It has nothing to do
# with a neuron's bias $b$.) The *variance* says how much the answer depends on the particular training set.
# The noise is the part that no network can predict.
#
# For example, let $F = 2$ and $\sigma = 0.3$, and let three networks answer 1.0, 1.5 and 2.3. Their mean is
# 1.6, so the squared bias is $0.4^2 = 0.16$. The variance is $(0.6^2 + 0.1^2 + 0.7^2) / 3 = 0.29$, and the
# expected squared error is $0.16 + 0.29 + 0.09 = 0.54$.
#
# With real data we do not know $F$, so we measure these parts in a simulation. The truth is a sine curve, and
# each of 30 training sets has 25 noisy samples of it. In the drawing code, `sharey=True` gives all the panels
# one vertical scale, and `squeeze=False` returns them as a table with one row, even if there is only one.

# %%
NOISE = 0.3
TRAINING_SETS = 30
grid = np.linspace(-1, 1, 200).reshape(-1, 1)  # We test at these inputs, one in each row.
truth = np.sin(4 * grid).ravel()


def new_network(inputs, hidden, seed):
    """Return an untrained network with a layer of tanh neurons and one linear output."""
    return nl.Network(inputs, [layers.Dense(hidden, neurons.tanh), layers.Dense(1)], random_state=seed)


def fitted_curves(hidden, samples=25):
    """Train a network on each training set, and return a row of its outputs on the grid for each."""
    x = np.linspace(-1, 1, samples)
    curves = []
    for seed in range(TRAINING_SETS):
        rng = np.random.default_rng(seed)
        d = np.sin(4 * x) + rng.normal(0, NOISE, size=samples)
        net = new_network(1, hidden, seed)
        nl.train(net, rules.LevenbergMarquardt(mu=1), x, d, epochs=100)
        curves.append(net(grid).ravel())
    return np.array(curves)


def bias_and_variance(curves):
    """Return the squared bias and the variance of these curves, each as a mean over the grid."""
    mean_curve = curves.mean(axis=0)
    return np.mean((truth - mean_curve) ** 2), np.mean((curves - mean_curve) ** 2)


def draw_sizes(sizes):
    """Return a figure with a panel of fitted curves for each number of hidden neurons."""
    figure, axes = plots.panels(1, len(sizes), size=(9, 3.3), sharey=True, squeeze=False)
    for ax, hidden in zip(axes[0], sizes, strict=True):
        curves = fitted_curves(hidden)
        squared_bias, variance = bias_and_variance(curves)
        ax.plot(grid, curves.T, color="C0", alpha=0.3, linewidth=0.8)  # Each column becomes a curve.
        ax.plot(grid, truth, color="black")
        title = f"{hidden} hidden\nsquared bias {squared_bias:.3f}\nvariance {variance:.3f}"
        ax.set(title=title, xlabel="x", ylim=(-2, 2))
    axes[0, 0].set(ylabel="y")
    return figure


def draw_third_size(hidden):
    """Return the figure for 1 and 3 hidden neurons, and for this many."""
    return draw_sizes([1, 3, hidden])


plots.slider(draw_third_size, "12_bias_and_variance", hidden=[2, 4, 5, 7, 10, 20], start=20)

# %% [markdown]
# The black curve is the truth, and each blue curve is one network. With one hidden neuron, the networks are
# all wrong in the same way: they underfit, and the bias is large. With 20, they are right on average, but
# each follows the noise of its own samples: they overfit, and the variance is large. With three, both parts
# are small. This is the *bias–variance trade-off*.
#
# The slider sets the size of the networks in the third panel. Move it up from 2. The bias stays small, but
# from 5 neurons on, single curves begin to shoot away between the samples, and the variance is at least twice
# that of the middle panel.
#
# ## Three ways to restrain a large network
#
# We could try every size on the validation set. It is often easier to take a large network, and to keep it
# from learning the noise. Any method that does this is called *regularisation*.
#
# ### Early stopping
#
# A network usually learns the broad pattern first and the noise later. So we measure the validation error
# after every epoch, and remember the weights for which it was lowest. When it has not improved for a certain
# number of epochs, called the *patience*, we stop and return to those weights.
#
# ### Weight decay
#
# To pass through every noisy sample, a curve must bend sharply, and sharp bends need large weights. So we add
# a penalty for large weights to the mean loss of the $n$ samples. As in lesson 11, $w$ includes the biases.
#
# $$E_\lambda = \frac{1}{2n} \sum_p e_p^2 + \frac{\lambda}{2} \sum_i w_i^2 .$$
#
# The hyperparameter $\lambda$ (lambda) is the *weight decay*. If $g$ is the gradient of the first term, that
# of the whole is $g + \lambda w$, and a step of gradient descent is
#
# $$\Delta w = -\eta\, (g + \lambda w).$$
#
# In words, besides its usual change, each weight loses the share $\eta \lambda$ of its size in every step. It
# stays large only if the errors keep pushing it up.
#
# For a linear neuron we can find where this ends. Let the table $X$ hold one sample in each row. Then
# $e = d - Xw$ and $g = -X^\top e / n$. The steps end where $g + \lambda w = 0$, that is, where
# $-X^\top (d - Xw) / n + \lambda w = 0$. We keep the terms with $w$ on the left, and move the other to the
# right:
#
# $$\Big(\frac1n X^\top X + \lambda I\Big)\, w = \frac1n X^\top d .$$
#
# This is called *ridge regression*. With one input, $X^\top X / n$ is a single number $c$, the curvature of
# the loss. We then divide by $c + \lambda$ in place of $c$, so the weight keeps the share
# $c / (c + \lambda)$ of its value without decay.
#
# ### Bayesian regularisation
#
# Can the training samples themselves tell us $\lambda$? Suppose that the noise is normal with the variance
# $\sigma^2$. Suppose also that, before we see any data, we believe each weight to be normal with the mean 0
# and the variance $s^2$. Such a belief is called a *prior*. How probable are some weights $w$ after we have
# seen the data? By *Bayes' rule* (lesson 32),
#
# $$P(w \mid \text{data}) = \frac{P(\text{data} \mid w)\, P(w)}{P(\text{data})} .$$
#
# The denominator is the same for all $w$, so we need only the numerator, which is the likelihood times the
# prior. By the formula of the normal density, each sample gives the likelihood a factor
# $\exp(-e_p^2 / (2\sigma^2))$, and each weight gives the prior a factor $\exp(-w_i^2 / (2 s^2))$, apart from
# constants. As in lesson 35, we take minus the logarithm, which turns the product into a sum. The most
# probable weights are then those that minimise
#
# $$\frac{1}{2\sigma^2} \sum_p e_p^2 + \frac{1}{2 s^2} \sum_i w_i^2 .$$
#
# Multiplied by $\sigma^2 / n$, this is exactly $E_\lambda$, with $\lambda = \sigma^2 / (n s^2)$. So noisy
# data need more decay, and many samples need less. It remains to estimate the two variances.
#
# For that we count the weights which the data really determine. With many weights, each eigenvalue $c_i$ of
# $J^\top J / n$ is the curvature along one eigenvector, where $J$ is the Jacobian of lesson 11. In that
# direction the weights keep the share $c_i / (c_i + \lambda)$, as above. The share is near 1 where the loss
# bends sharply, so that the data decide. It is near 0 where the loss is flat, so that the decay decides. The
# sum of these shares is the *effective number of parameters*, $\gamma$ (gamma):
#
# $$\gamma = \sum_i \frac{c_i}{c_i + \lambda}, \qquad s^2 = \frac{\sum_i w_i^2}{\gamma}, \qquad
# \sigma^2 = \frac{\sum_p e_p^2}{n - \gamma}.$$
#
# Both estimates are mean squares. The first divides by $\gamma$, since only so many weights were free to
# grow. The second divides by $n - \gamma$, since $\gamma$ free weights can hide the noise of $\gamma$
# samples. (We have only made these two plausible. MacKay derives them in *Bayesian interpolation*.) *Bayesian
# regularisation* alternates between improving the weights and estimating $\lambda$ in this way. It needs no
# validation set.
#
# ## A worked example
#
# Take the model $y = wx$, with $\lambda = 0.5$ and four samples: $x = (-1, 1, 2, 2)$ and $d = (-1, 2, 1, 4)$.
# The mean of $x^2$ is $c = 2.5$, and the mean of $xd$ is 3.25. The gradient is the mean of $-x\,(d - wx)$, so
# $g = 2.5\, w - 3.25$.
#
# **One step.** At $w = 2$, the gradient is $g = 2.5 \cdot 2 - 3.25 = 1.75$. With $\eta = 0.1$, the weight
# changes by $-0.1 \cdot (1.75 + 0.5 \cdot 2) = -0.275$.
#
# **The end.** Without decay, the steps would end at $3.25 / 2.5 = 1.3$. With it, they end at
# $w = 3.25 / (2.5 + 0.5) = 1.083$, where the squared errors add up to 5.569.
#
# **A new decay.** Here $\gamma = 2.5 / 3 = 0.833$. So $s^2 = 1.083^2 / 0.833 = 1.408$ and
# $\sigma^2 = 5.569 / (4 - 0.833) = 1.759$. The next decay is $1.759 / (4 \cdot 1.408) = 0.312$.
#
# ## From scratch
#
# The first function trains a linear neuron with both weight decay and early stopping. The second is Bayesian
# regularisation. A linear neuron's Jacobian is its table of inputs, and `np.linalg.eigvalsh` gives the
# eigenvalues of a symmetric matrix.


# %%
def train_and_stop(w, x, d, validation_x, validation_d, rate, decay, patience, epochs):
    """Make steps with weight decay, and return the weights that had the lowest validation error."""
    best_w = w
    best_error = np.mean((validation_d - validation_x @ w) ** 2)
    best_epoch = 0
    for epoch in range(1, epochs + 1):
        g = -x.T @ (d - x @ w) / len(x)
        w = w - rate * (g + decay * w)
        error = np.mean((validation_d - validation_x @ w) ** 2)
        if error < best_error:
            best_w = w
            best_error = error
            best_epoch = epoch
        if epoch - best_epoch >= patience:
            break
    return best_w


def bayesian_ridge(x, d, decay, rounds):
    """Fit a linear neuron and estimate its decay in turn. Return the last weights and the next decay."""
    n, weight_count = x.shape
    curvatures = np.linalg.eigvalsh(x.T @ x / n)
    for _ in range(rounds):
        w = np.linalg.solve(x.T @ x / n + decay * np.eye(weight_count), x.T @ d / n)
        gamma = np.sum(curvatures / (curvatures + decay))
        weight_variance = np.sum(w**2) / gamma
        noise_variance = np.sum((d - x @ w) ** 2) / (n - gamma)
        decay = noise_variance / (n * weight_variance)
    return w, decay


small_x = np.array([[-1.0], [1.0], [2.0], [2.0]])
small_d = np.array([-1.0, 2.0, 1.0, 4.0])
small_w, next_decay = bayesian_ridge(small_x, small_d, decay=0.5, rounds=1)
print(f"In the worked example, w is {small_w[0]:.3f}, and the next decay is {next_decay:.3f}.")

# %% [markdown]
# We compare these with the library on real data. For each of 442 patients with diabetes, we have ten
# measurements, such as age and blood pressure. The target says how far the disease had advanced one year
# later. We split the patients at random, and standardise all three sets with the mean and the standard
# deviation of the *training* set. The targets then have the variance 1, so always answering their mean gives
# a mean squared error of about 1.

# %%
TRAINING_ROWS = 220
VALIDATION_ROWS = 110
patients, progress = load_diabetes(return_X_y=True, scaled=False)
INPUTS = patients.shape[1]


def split_patients(seed):
    """Return the training, validation and test sets, each as a pair (x, d)."""
    order = np.random.default_rng(seed).permutation(len(patients))  # These are the row numbers, shuffled.
    training_rows = order[:TRAINING_ROWS]
    validation_rows = order[TRAINING_ROWS : TRAINING_ROWS + VALIDATION_ROWS]
    test_rows = order[TRAINING_ROWS + VALIDATION_ROWS :]
    x = (patients - patients[training_rows].mean(axis=0)) / patients[training_rows].std(axis=0)
    d = (progress - progress[training_rows].mean()) / progress[training_rows].std()
    return [(x[rows], d[rows]) for rows in [training_rows, validation_rows, test_rows]]


def new_linear_neuron():
    """Return a linear neuron without a bias, whose weights are zero."""
    return nl.Network(INPUTS, [layers.Dense(1, bias=False, start="zeros")])


training, validation, _ = split_patients(seed=0)
x, d = training
validation_x, validation_d = validation

start = np.zeros(INPUTS)
our_w = train_and_stop(start, x, d, validation_x, validation_d, rate=0.1, decay=0.02, patience=6, epochs=500)
neuron = new_linear_neuron()
rule = rules.Backprop(rate=0.1, batch_size=None, weight_decay=0.02)
stopped_history = nl.train(neuron, rule, x, d, validation=validation, patience=6, epochs=500)
stopping_difference = np.abs(neuron.parameters - our_w).max()
print(f"With early stopping, our weights differ from the library's by {stopping_difference:.1g}.")

bayesian_w, _ = bayesian_ridge(x, d, decay=0.5, rounds=20)
neuron = new_linear_neuron()
nl.train(neuron, rules.BayesianRegularisation(), x, d)
bayesian_difference = np.abs(neuron.parameters - bayesian_w).max()
print(f"With Bayesian regularisation, they differ by {bayesian_difference:.1g}.")

# %% [markdown]
# Both pairs agree. As you see, a rule of the library takes `weight_decay`, and `nl.train` stops early if it
# is given the pair of arrays `validation`. It then puts the best weights back into the network. Its
# `patience` is 6 epochs unless we give another. Weight decay is also easy to write as a rule of your
# own, since an `@nl.gradient_rule` may ask for the weight `w` as well as for its gradient.


# %%
@nl.gradient_rule
def descent_with_decay(g, w, rate=0.05, decay=0.01):
    """Step against the gradient, and shrink the weight."""
    return -rate * (g + decay * w)


laws = testing.check_rule(descent_with_decay())
print(f"Our rule passes these tests: {', '.join(laws)}.")

# %% [markdown]
# ## An experiment: overfitting and its cures
#
# Now we give 10 hidden neurons, and so 121 weights, only 220 patients to learn from. Levenberg–Marquardt
# trains them. We start it with a large $\mu$, so that its first steps are short and there is time to stop. To
# draw the whole curve, we set the patience so high that training does not stop early.

# %%
HIDDEN = 10
EPOCHS = 40
FIRST_MU = 1000


def new_patient_network(seed):
    """Return an untrained network with small weights, whose outputs are therefore smooth."""
    hidden_layer = layers.Dense(HIDDEN, neurons.tanh, start="small_random")
    return nl.Network(INPUTS, [hidden_layer, layers.Dense(1)], random_state=seed)


def draw_learning_curves(decay):
    """Return a figure of the training error and the validation error, without and with this decay."""
    figure, axes = plots.panels(1, 2, size=(9, 3.4), sharey=True)
    for ax, weight_decay in zip(axes, [0, decay], strict=True):
        rule = rules.LevenbergMarquardt(FIRST_MU, weight_decay=weight_decay)
        net = new_patient_network(seed=0)
        history = nl.train(net, rule, x, d, epochs=EPOCHS, validation=validation, patience=EPOCHS)
        epochs = range(1, history.epochs + 1)
        ax.plot(epochs, history.loss, label="training")
        ax.plot(epochs, history.validation_loss, label="validation")
        ax.axvline(history.best_epoch, color="grey", linestyle=":", label="the best epoch")
        ax.set(title=f"λ = {weight_decay}", xlabel="epoch")
    axes[0].set(ylabel="mean squared error")
    axes[1].legend()
    return figure


decays = [0.0001, 0.001, 0.003, 0.01, 0.05, 0.2, 1]
plots.slider(draw_learning_curves, "12_learning_curves", decay=decays, start=0.05)

# %% [markdown]
# The left panel shows the failure that this lesson is about. Both errors fall at first. Then the training
# error goes on falling, while the validation error turns and rises. Early stopping would keep the weights of
# the dotted line. In the right panel, weight decay holds the training error up, and the validation error
# stays low to the end. The two curves are so close that one hides the other.
#
# The slider sets the decay of the right panel. At 0.001 it is too weak, and the validation error still rises.
# At 1 it is too strong, and both errors stay high: the network underfits.
#
# One split can mislead, so we compare the methods on nine. For weight decay, we try several values of
# $\lambda$, and let the validation set choose. A linear neuron takes part too, as a *baseline*: a simple
# model that a complicated one should beat.

# %%
DECAYS = [0.001, 0.01, 0.03, 0.1, 0.3]
SPLITS = range(9)


def mean_squared_error(net, samples):
    """Return the mean of e² on a pair (x, d)."""
    x, d = samples
    return np.mean((d - net(x).ravel()) ** 2)


def trained(net, rule, training, validation=None):
    """Train the network on a pair (x, d), and return it."""
    x, d = training
    nl.train(net, rule, x, d, epochs=EPOCHS, validation=validation)
    return net


def train_in_every_way(training, validation, seed):
    """Return a trained network for each method. No method sees the test set."""
    plain = rules.LevenbergMarquardt(FIRST_MU)
    bayesian = rules.BayesianRegularisation(FIRST_MU)
    candidates = []
    for decay in DECAYS:
        rule = rules.LevenbergMarquardt(FIRST_MU, weight_decay=decay)
        candidates.append(trained(new_patient_network(seed), rule, training))
    validation_errors = [mean_squared_error(net, validation) for net in candidates]
    return {
        "no regularisation": trained(new_patient_network(seed), plain, training),
        "early stopping": trained(new_patient_network(seed), plain, training, validation),
        "weight decay": candidates[np.argmin(validation_errors)],
        "Bayesian regularisation": trained(new_patient_network(seed), bayesian, training),
        "a linear neuron": trained(new_linear_neuron(), plain, training),
    }


training_errors = {}
test_errors = {}
for seed in SPLITS:
    training_set, validation_set, test_set = split_patients(seed)
    for name, net in train_in_every_way(training_set, validation_set, seed).items():
        if name not in test_errors:
            training_errors[name] = []
            test_errors[name] = []
        training_errors[name].append(mean_squared_error(net, training_set))
        test_errors[name].append(mean_squared_error(net, test_set))

print(f"\nThese are the median errors of {len(SPLITS)} splits.")
for name in test_errors:
    print(f"{name:>24}: training {np.median(training_errors[name]):.2f}", end=", ")
    print(f"test {np.median(test_errors[name]):.2f}")

# %% [markdown]
# The network without regularisation is by far the best on the training set, and on the test set it is worse
# than always answering the mean. Each of the three cures removes more than half of its test error. But notice
# that none of them beats the linear neuron by much. If these data hold a curved pattern, 220 patients are too
# few to reveal it. Regularisation makes a large network safe, but it cannot supply missing data.
#
# ## Training with noise
#
# There is a fourth cure: we can make more training samples, by adding noise to the inputs of those that we
# have. This is a form of *data augmentation*. To see why it helps, give each input of a linear neuron its own
# independent noise $\varepsilon_i$, with the mean 0 and the variance $\sigma^2$. The error changes from $e$
# to $e - \sum_i w_i \varepsilon_i$. When we square this, the products again have the mean 0, and
#
# $$\mathbb{E}\Big[\big(e - \sum_i w_i \varepsilon_i\big)^2\Big] = e^2 + \sigma^2 \sum_i w_i^2 .$$
#
# So on average, noise on the inputs acts as weight decay with $\lambda = \sigma^2$. It punishes a network
# that relies heavily on a single input.
#
# We try it on simulated letters of 7 by 5 pixels. `nl.datasets.characters` makes copies of the 26 capitals,
# and flips each pixel between ink and paper with the probability `flip`. Some networks learn from clean
# copies, and others from the same number of noisy ones. We test them on new noisy copies. A flip is not quite
# the noise of our formula, but it too makes any single pixel unreliable.
#
# We also damage the networks themselves, by setting randomly chosen weights to zero. `deepcopy` gives us an
# independent copy of a network, so that the original stays whole.

# %%
PIXELS = 35
LETTERS = 26
READER_HIDDEN = 60
SEEDS = range(5)
FLIPS = [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
CUT_SHARES = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


def train_reader(flip, seed):
    """Return a network that has learned the letters, with pixels flipped at this probability."""
    x, labels = nl.datasets.characters(copies=100, flip=flip, random_state=seed)
    stack = [layers.Dense(READER_HIDDEN, neurons.tanh), layers.Dense(LETTERS), layers.Softmax()]
    reader = nl.Network(PIXELS, stack, random_state=seed)
    nl.train(reader, rules.Adam(rate=0.01, loss="cross_entropy"), x, np.eye(LETTERS)[labels], epochs=5)
    return reader


def accuracy(reader, flip):
    """Return the share of new letters that are read correctly. Their noise comes from a seed of its own."""
    x, labels = nl.datasets.characters(copies=30, flip=flip, random_state=100)
    return np.mean(reader(x).argmax(axis=1) == labels)


def damaged(reader, share, rng):
    """Return a copy of the reader in which each weight has been set to zero with the probability `share`."""
    copy = deepcopy(reader)
    is_cut = rng.random(len(copy.parameters)) < share
    copy.parameters[is_cut] = 0
    return copy


clean_readers = [train_reader(0, seed) for seed in SEEDS]
noisy_readers = [train_reader(0.1, seed) for seed in SEEDS]
rng = np.random.default_rng(0)
with_noise = {}
with_damage = {}
figure, (left, right) = plots.panels(1, 2, size=(9, 3.4), sharey=True)
for name, readers in [("trained on clean letters", clean_readers), ("trained with noise", noisy_readers)]:
    with_noise[name] = []
    for flip in FLIPS:
        with_noise[name].append(np.median([accuracy(reader, flip) for reader in readers]))
    with_damage[name] = []
    for share in CUT_SHARES:
        scores = [accuracy(damaged(reader, share, rng), flip=0) for reader in readers]
        with_damage[name].append(np.median(scores))
    left.plot(FLIPS, with_noise[name], "o-", label=name)
    right.plot(CUT_SHARES, with_damage[name], "o-")
left.set(xlabel="share of the pixels flipped", ylabel="median accuracy")
left.legend()
right.set(xlabel="share of the weights cut")
plots.show(figure, "12_noise_and_damage")

# %% [markdown]
# In the left panel, both kinds of network read clean letters perfectly, and both get worse as more pixels are
# flipped. With light noise they are equally good. With heavy noise, those that were trained with noise are a
# few percentage points ahead. The gain is modest, but it needed no new data.
#
# ## Damage and distributed memory
#
# The right panel shows the damaged networks on clean letters. An ordinary program would hardly run with a
# tenth of its lines removed. These networks still read the letters without a tenth of their weights, and they
# fail only gradually as we cut more. This is called *graceful degradation*.
#
# Where, then, is the letter A kept? If one hidden neuron stood for A, we would lose that letter by silencing
# the neuron. Let us silence each in turn, and then look at the weights of the output layer.

# %%
reader = noisy_readers[0]
silenced_scores = []
for j in range(READER_HIDDEN):
    silenced = deepcopy(reader)
    silenced.layers[1].weights[:, j] = 0  # Now no output hears the hidden neuron j.
    silenced_scores.append(accuracy(silenced, flip=0))
print(f"\nWith any one hidden neuron silenced, the lowest accuracy is {min(silenced_scores):.0%}.")

figure, ax = plots.panels(size=(8, 4.2))
plots.hinton(reader.layers[1].weights, ax=ax)
ax.set(xlabel="hidden neuron", ylabel="letter")
ax.set_yticks(range(LETTERS), labels=list(ascii_uppercase), fontsize=8)  # These are the letters A to Z.
plots.show(figure, "12_weights")

# %% [markdown]
# No single neuron is needed for any letter, and the figure shows why. It is a *Hinton diagram*: each square
# is a weight, white if positive and black if negative, and its area is the weight's size. Every row has many
# large squares, so each letter draws on many neurons. Every column has many too, so each neuron serves many
# letters. The memory is *distributed*. That makes a network hard to break, and also hard to explain.
#
# ## Summary
#
# - The training set sets the weights, the validation set chooses the hyperparameters, and the test set
#   measures the result.
# - The expected squared error is the squared bias, plus the variance, plus the noise. A network that
#   underfits has a large bias, and one that overfits has a large variance.
# - Early stopping keeps the weights with the lowest validation error. Weight decay adds $\lambda w$ to the
#   gradient. Bayesian regularisation estimates $\lambda$ from the training set.
# - Noise on the training inputs also regularises. Always compare the result with a simple baseline.
# - A network's knowledge is spread over its weights, so damage wears it down gradually.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **12.1**, by hand. A linear neuron has the weight $w = 2$ and no bias, and it already fits its only sample
#   exactly. Give $w$ after one step of gradient descent with $\eta = 0.1$ and the weight decay
#   $\lambda = 0.5$.
# - **12.2**, in code. `ridge(x, d, decay)` should return the weights of a linear neuron without a bias that
#   minimise $\frac1n \sum_p e_p^2 + \lambda \sum_i w_i^2$, where $\lambda$ is `decay`. The table `x` has one
#   sample in each row.
# - **12.3**, by hand. At some input the true value is 4.5, and the noise has the standard deviation 0.5. Four
#   networks, trained on different sets, answer 1, 2, 4 and 5. Give the squared bias, the variance, and the
#   expected squared error.
# - **12.4**, in code. `choose_decay(x, d, validation_x, validation_d, decays)` should fit `ridge` to `x` and
#   `d` with each of the `decays`. It returns the decay whose weights have the lowest mean squared error on
#   the validation set, and those weights.


# %%
def ridge(x, d, decay):
    raise NotImplementedError


def choose_decay(x, d, validation_x, validation_d, decays):
    raise NotImplementedError


print()
nl.course.check("12.1", ...)
nl.course.check("12.2", ridge)
nl.course.check("12.3", ...)
nl.course.check("12.4", choose_decay)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **12.5**. Apply `bias_and_variance` to `fitted_curves(hidden=20, samples=250)`. What have ten times as
#   many samples done to the largest network?
# - **12.6**. Use `trained` to train `new_patient_network(seed=0)` on `training`, without early stopping. Take
#   the rule `rules.LevenbergMarquardt(FIRST_MU, weight_decay=decay)`, with the decays 0, 0.05 and 5. Print
#   the training error, the validation error and $\sum w^2$ of each. Which network overfits, and which
#   underfits?
# - **12.7**. In copies of the `noisy_readers`, set to zero the half of the `parameters` that have the
#   smallest absolute values. In other copies, do so with the largest half. Compare their accuracies on clean
#   letters with that of `damaged(reader, 0.5, rng)`. What does this suggest, if you must fit a network into a
#   small computer?
#
# ## Sources
#
# - Geman, Bienenstock and Doursat (1992), *Neural networks and the bias/variance dilemma*.
# - MacKay (1992), *Bayesian interpolation*, and *A practical Bayesian framework for backpropagation
#   networks*.
# - Bishop (1995), *Training with noise is equivalent to Tikhonov regularization*.
# - Hinton, McClelland and Rumelhart (1986), *Distributed representations*.
# - The patients' data are from Efron, Hastie, Johnstone and Tibshirani (2004), *Least angle regression*.
