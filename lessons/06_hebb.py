# %% [markdown]
# # 6. Hebbian learning and principal components
#
# A small picture of a handwritten digit consists of 64 numbers. But neighbouring pixels tend to be dark
# together, so these numbers partly repeat each other. Could six well-chosen numbers say most of what the 64
# say? And could neurons find those six by themselves, with no targets and no errors to learn from?
#
# **After this lesson you will be able to**
#
# - apply Hebb's rule by hand, and show that it finds an eigenvector of the covariance matrix,
# - derive Oja's rule, which keeps the weights from growing, and extend it to a layer by Sanger's rule,
# - compress data by principal component analysis, and say how much is lost.
#
# **You need first:** eigenvectors and power iteration (lesson 30), Taylor's approximation (lesson 31),
# variance and the covariance matrix (lesson 32), and local rules (lesson 4).

# %%
import numpy as np
from sklearn.datasets import load_digits, load_iris

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.hebb import hebbian_connection, sanger_chain

nl.course.begin()

# %% [markdown]
# ## The idea: cells that are active together
#
# In 1949, the psychologist Donald Hebb proposed that when one nerve cell repeatedly helps to make another
# fire, the connection between them grows stronger. For a weight $w_i$ with the input $x_i$, in a neuron with
# the output $y$, we write *Hebb's rule* as
#
# $$\Delta w_i = \eta\, y\, x_i .$$
#
# In words, a weight changes by the learning rate $\eta$, times the signals at its two ends. The rule contains
# no target, so this is *unsupervised learning*. It is also *local*: a connection needs to know nothing about
# the rest of the network.

# %%
plots.show(hebbian_connection(), "06_hebbian_connection")

# %% [markdown]
# The diagram applies the rule to Pavlov's famous experiment, in which a dog heard a sound whenever it was
# fed. Food makes a dog *salivate*: its mouth waters. After some time, the sound alone had the same effect.
# Our neuron fires, with $y = 1$, when its net input $v = w_1 x_1 + w_2 x_2$ is at least 0.5. Food is the
# input $x_1$, and has the weight 1 from birth. A bell is the input $x_2$, and has the weight 0. We take
# $\eta = 0.3$.
#
# | what happens | $x$ | $v$ | $y$ | $\Delta w$ | new $w$ |
# |---|---|---|---|---|---|
# | bell | (0, 1) | 0 | 0 | (0, 0) | (1, 0) |
# | food and bell | (1, 1) | 1 | 1 | (0.3, 0.3) | (1.3, 0.3) |
# | food and bell | (1, 1) | 1.6 | 1 | (0.3, 0.3) | (1.6, 0.6) |
# | bell | (0, 1) | 0.6 | 1 | (0, 0.3) | (1.6, 0.9) |
#
# The food makes the neuron fire while the bell rings, so the bell's weight grows. In the last row, the bell
# alone is enough. `nl.trace` makes the same table, and this time we give it no targets.

# %%
BELL = [0, 1]
FOOD_AND_BELL = [1, 1]


def new_dog():
    """Return a threshold neuron that fires for food, and not yet for the bell."""
    dog = nl.Network(2, [layers.Dense(1, neurons.step(threshold=0.5), bias=False)])
    dog.parameters = [1, 0]
    return dog


events = np.array([BELL, FOOD_AND_BELL, FOOD_AND_BELL, BELL])
dog_table = nl.trace(new_dog(), rules.Hebb(rate=0.3), events)
print(dog_table)

# %% [markdown]
# Notice that in the last row the bell strengthened its own weight, with no food in sight. We will come back
# to this growth. First we need a little mathematics, to say what the rule learns from a whole table of data.
#
# ## The eigenvectors of the covariance matrix
#
# From now on, our neuron is linear and has no bias, so $y = w \cdot x$. Its inputs are *centred*: we have
# subtracted the mean of each column. We write $\langle \cdot \rangle$ for a mean over all the samples. Then
# $\langle x \rangle = 0$, and the covariance of the inputs $i$ and $j$ is $\langle x_i x_j \rangle$. The
# covariance matrix of lesson 32 is therefore the mean of an outer product, $C = \langle x\, x^\top \rangle$.
#
# If $w$ has the length 1, then $y$ says how far the sample lies along the direction $w$. Suppose that we may
# keep only this one number for each sample. A direction in which all the samples are alike would be useless,
# so we want the direction in which $y$ varies most. As in lesson 30, we can write the dot product $y$ as
# $w^\top x$ or as $x^\top w$. The mean of $y$ is zero, so its variance is the mean of its square:
#
# $$\langle y^2 \rangle = \langle (w^\top x)(x^\top w) \rangle = w^\top C\, w .$$
#
# We could take $w$ out of the mean because it is the same for every sample. Now $C$ is symmetric. By lesson
# 30, it has orthogonal eigenvectors $q_1, q_2, \dots$ of length 1, with $C q_k = \lambda_k q_k$. We number
# them so that $\lambda_1$ is the largest eigenvalue, and use them as coordinate axes:
# $w = a_1 q_1 + a_2 q_2 + \dots$. Then $Cw = \lambda_1 a_1 q_1 + \lambda_2 a_2 q_2 + \dots$. In the dot
# product of these two sums, each $q_k$ gives 1 with itself and 0 with the others, which leaves
#
# $$\langle y^2 \rangle = \lambda_1 a_1^2 + \lambda_2 a_2^2 + \dots, \qquad a_1^2 + a_2^2 + \dots = 1 .$$
#
# The second equation says that $w$ has the length 1. So the numbers $a_k^2$ are shares that add up to 1. The
# variance is largest when $\lambda_1$ gets the whole share, which happens at $w = q_1$ and at $w = -q_1$.
#
# In words, **the data vary most along the first eigenvector of their covariance matrix, and its eigenvalue is
# their variance in that direction.** We call $q_1$ the first *principal component*. Among the directions at
# right angles to it, $a_1$ is zero, so the same argument chooses $q_2$, the second principal component, and
# so on. Finding these directions is called *principal component analysis*, or PCA.
#
# ## What Hebb's rule finds
#
# If the learning rate is small, $w$ hardly changes while many samples go by, so we may replace each step by
# the mean step over the samples. We put in $y = x^\top w$:
#
# $$\langle \Delta w \rangle = \eta\, \langle x\, x^\top \rangle\, w = \eta\, C w .$$
#
# On average, each step adds $\eta\, C w$ to the weights, and so multiplies the coordinate $a_k$ by
# $1 + \eta \lambda_k$. The factor of $a_1$ is the largest, so $a_1$ soon outweighs the others, and $w$ turns
# toward the first principal component. This is the power iteration of lesson 30, carried out by a neuron that
# sees one sample at a time and never forms the matrix $C$.
#
# But a variance is never negative, so none of these factors is below 1. The weights grow exponentially.
#
# ## Oja's rule
#
# In lesson 1, we stopped the growth by dividing $w$ by its length after every step. That is not local, since
# each weight must then know all the others. Erkki Oja found a local rule that does nearly the same.
#
# Let $w$ have the length 1, and make one Hebbian step, to $w + \eta y x$. The squared length becomes
#
# $$\lVert w + \eta y x \rVert^2 = 1 + 2 \eta\, y\, (w \cdot x) + \eta^2 y^2 \lVert x \rVert^2
# \approx 1 + 2 \eta y^2 .$$
#
# We used $w \cdot x = y$, and dropped the term with $\eta^2$, which is tiny when $\eta$ is small. For a small
# number $s$, Taylor's approximation gives $1 / \sqrt{1 + s} \approx 1 - s/2$. Dividing by the length is
# therefore nearly the same as multiplying by $1 - \eta y^2$:
#
# $$(w + \eta y x)(1 - \eta y^2) \approx w + \eta y x - \eta y^2 w .$$
#
# Again we dropped a term with $\eta^2$. What is added to $w$ here is *Oja's rule*:
#
# $$\Delta w = \eta\, y\, (x - y\, w).$$
#
# In words, it is Hebb's rule with a decay, which is strong when the output is large. It is local, since the
# change of $w_i$ needs only $x_i$, $y$ and $w_i$ itself. There is a second way to read it. The vector $y w$
# is the part of $x$ that lies along $w$, and so our best *reconstruction* of $x$ from the number $y$. The
# neuron learns from the *residual* $x - y w$, the part that it cannot yet rebuild.
#
# Where does the rule stop? It has the two terms $\eta\, y\, x$ and $-\eta\, y^2 w$. We already know that
# $\langle y\, x \rangle = Cw$ and $\langle y^2 \rangle = w^\top C w$, so its mean change is
#
# $$\langle \Delta w \rangle = \eta\, \big(C w - (w^\top C w)\, w\big).$$
#
# This can be zero only if $Cw$ is a multiple of $w$. Unless $w$ is zero, it must be an eigenvector, with the
# eigenvalue $\lambda = w^\top C w$. But an eigenvector has $w^\top C w = \lambda \lVert w \rVert^2$, so its
# length must be 1.
#
# Which eigenvector will it be? The mean step now multiplies the coordinate $a_k$ by
# $1 + \eta \lambda_k - \eta\, w^\top C w$. The last term is the same for every $k$, so $a_1$ still has the
# largest factor. From a random start, the weights therefore end at $q_1$ or at $-q_1$. All this needs a small
# $\eta$. With a large one, Oja's rule diverges too.
#
# ## Sanger's rule: the other components
#
# Several neurons that each follow Oja's rule would all find the first component. Terence Sanger's remedy is
# to let each neuron learn only from what the neurons before it have left over.

# %%
plots.show(sanger_chain(), "06_sanger_chain")

# %% [markdown]
# Every neuron $j$ sees the whole input, and computes $y_j = w_j \cdot x$ with its own weight vector $w_j$.
# (From here on, $w_1$ is the whole vector of the first neuron, and no longer a single weight.) In the lower
# row of the diagram, the neurons subtract their reconstructions in turn. Each learns from the residual $r_j$
# that is left after its own turn:
#
# $$r_j = x - \sum_{k \le j} y_k\, w_k, \qquad \Delta w_j = \eta\, y_j\, r_j .$$
#
# For the first neuron, this is Oja's rule. Once it has found $q_1$, its residual $r_1$ is the sample without
# its part along $q_1$. The second neuron changes by $\eta\, y_2\, (r_1 - y_2 w_2)$. Nothing in $r_1$ pulls
# $w_2$ along $q_1$, so the decay removes that part of $w_2$. Then $y_2 = w_2 \cdot r_1$, and the second
# neuron simply follows Oja's rule with the input $r_1$. It finds the direction of largest variance in what
# remains, which is $q_2$.
#
# ## A worked example
#
# Take $w_1 = (0.6,\ 0.8)$, which has the length 1, and $w_2 = (-0.5,\ 0.4)$. The sample is $x = (2, -0.5)$,
# and $\eta = 0.1$.
#
# | | first neuron | second neuron |
# |---|---|---|
# | output $y_j$ | $1.2 - 0.4 = 0.8$ | $-1 - 0.2 = -1.2$ |
# | reconstruction $y_j w_j$ | $(0.48,\ 0.64)$ | $(0.6, -0.48)$ |
# | residual $r_j$ | $x - y_1 w_1 = (1.52, -1.14)$ | $r_1 - y_2 w_2 = (0.92, -0.66)$ |
# | change $\eta\, y_j\, r_j$ | $(0.122, -0.091)$ | $(-0.110,\ 0.079)$ |
# | new weights | $(0.722,\ 0.709)$ | $(-0.610,\ 0.479)$ |
#
# The first neuron has made a step of Oja's rule. It has turned toward $x$, and its length is now 1.01. Hebb's
# rule would have given $(0.76,\ 0.76)$, with the length 1.07.
#
# ## From scratch
#
# The matrix `W` has a row of weights for each neuron. With one row, this function is Oja's rule.


# %%
def sanger_step(W, x, rate):
    """Return the weights of a layer of linear neurons, after it has learned from one centred sample."""
    y = W @ x
    new_W = W.copy()
    residual = x
    for j in range(len(W)):
        reconstruction = y[j] * W[j]
        residual = residual - reconstruction
        new_W[j] = W[j] + rate * y[j] * residual
    return new_W


W = np.array([[0.6, 0.8], [-0.5, 0.4]])
x = np.array([2.0, -0.5])
new_W = sanger_step(W, x, rate=0.1)
print("\nAfter one step, the weights are")
print(new_W.round(3))

small_net = nl.Network(2, [layers.Dense(2, bias=False)])
small_net.layers[0].weights[:] = W
nl.train(small_net, rules.Sanger(rate=0.1), np.array([x]), epochs=1)
largest_difference = np.abs(small_net.layers[0].weights - new_W).max()
print(f"They differ from the library's by at most {largest_difference:.1g}.")

# %% [markdown]
# Oja's rule is local, so we can also write it for a single weight, as a part of our own. The library's
# `rules.Oja` is this same line. We test the property for which the rule was made. The law
# `testing.keeps_weights_bounded` trains on 20,000 samples, and requires that no weight ends beyond $\pm 100$.


# %%
@nl.local_rule
def oja(w, x, y, rate=0.01):
    """Return the change of one weight under Oja's rule."""
    return rate * y * (x - y * w)


laws_kept = testing.check_rule(oja(rate=0.05), [testing.keeps_weights_bounded], examples=15)
print("\nOur rule keeps these laws:", laws_kept)

# %% [markdown]
# ## An experiment: the main direction of 150 flowers
#
# We begin with two inputs, so that we can draw them. scikit-learn comes with measurements of 150 iris
# flowers. We take the lengths of their sepals (the outer leaves of the flower) and of their petals, in
# centimetres. One neuron learns by Hebb's rule and one by Oja's, from the same weights. `shuffle=True`
# presents the rows in a new random order in each epoch, and an `nl.Recording` notes the weights on the way,
# as in lesson 11. We give it to `nl.train` in the list `callbacks`, and its `path` then holds the first
# weights, and those after each epoch.

# %%
LENGTH_COLUMNS = [0, 2]
FIRST_WEIGHTS = [-0.5, 0.4]
FLOWER_EPOCHS = 30

flowers = load_iris().data[:, LENGTH_COLUMNS]
centred_flowers = flowers - flowers.mean(axis=0)


def principal_components(table):
    """Return the covariance matrix's eigenvalues, the largest first, and its eigenvectors as rows."""
    centred = table - table.mean(axis=0)
    C = centred.T @ centred / len(table)
    eigenvalues, eigenvectors = np.linalg.eigh(C)
    return eigenvalues[::-1], eigenvectors.T[::-1]  # eigh gives rising order, and [::-1] reverses it.


def weight_path(rule, table):
    """Train one linear neuron, and return its first weights and those after each epoch, as rows."""
    unit = nl.Network(2, [layers.Dense(1, bias=False)])
    unit.parameters = FIRST_WEIGHTS
    recording = nl.Recording()
    nl.train(unit, rule, table, epochs=FLOWER_EPOCHS, shuffle=True, random_state=0, callbacks=[recording])
    return recording.path


flower_variances, flower_components = principal_components(flowers)
q1 = flower_components[0]
print(f"\nThe eigenvalues are {flower_variances.round(2)}, and the first component is {q1.round(3)}.")

paths = {
    "Hebb": weight_path(rules.Hebb(rate=0.001), centred_flowers),
    "Oja": weight_path(oja(rate=0.001), centred_flowers),
}
figure, (left, right) = plots.panels(1, 2, size=(8, 4.5))
for name, path in paths.items():
    lengths = np.linalg.norm(path, axis=1)
    direction = path[-1] / lengths[-1]
    print(f"{name}'s rule ends in the direction {direction.round(3)}, with the length {lengths[-1]:.3g}.")
    right.semilogy(lengths, label=name)
right.set(xlabel="epoch", ylabel="length of w")
right.legend()
left.scatter(centred_flowers[:, 0], centred_flowers[:, 1], s=8, color="silver")
left.axline((0, 0), q1, color="black", linestyle=":", label="first component")  # A line through two points.
left.plot(paths["Oja"][:, 0], paths["Oja"][:, 1], ".-", color="orange", label="Oja's weights")
left.plot(FIRST_WEIGHTS[0], FIRST_WEIGHTS[1], "ks", markersize=4, label="start")
left.set(xlabel="sepal length, centred", ylabel="petal length, centred", xlim=(-2, 4), aspect="equal")
left.legend(loc="lower right", fontsize="small")
plots.show(figure, "06_hebb_and_oja")

# %% [markdown]
# On the left, each grey point is a flower. The cloud is long and thin, because flowers with long sepals also
# have long petals. Its variance is 3.64 along the dotted first component, and only 0.14 across it. The orange
# points show Oja's weight vector after each epoch, drawn in the same plane. It starts at the black square,
# moves onto the line, and stops at the distance 1 from the origin.
#
# Hebb's rule finds the same direction. But on the right, where the vertical axis is logarithmic, its length
# rises along a straight line. That is the exponential growth that we predicted.
#
# ## An experiment: six numbers for a digit
#
# Now we return to our opening question. With $m$ components as the rows of $W$, we compress a centred picture
# $x$ into $m$ outputs, and rebuild it by adding up the neurons' reconstructions:
#
# $$y = W x, \qquad \hat x = y_1 w_1 + \dots + y_m w_m = W^\top y .$$
#
# All 64 components together would rebuild $x$ exactly, so we lose
# $x - \hat x = y_{m+1} q_{m+1} + \dots + y_{64} q_{64}$, where $y_k = q_k \cdot x$. These parts are at right
# angles to each other, so their squared lengths $y_k^2$ add up. The mean of $y_k^2$ is $\lambda_k$, so on
# average we lose $\lambda_{m+1} + \dots + \lambda_{64}$. So the share of the variance that we keep, called
# the *explained variance*, is
#
# $$1 - \frac{\langle \lVert x - \hat x \rVert^2 \rangle}{\langle \lVert x \rVert^2 \rangle}
# = \frac{\lambda_1 + \dots + \lambda_m}{\lambda_1 + \dots + \lambda_{64}} .$$
#
# The model `models.HebbianPCA` centres the inputs and trains by Sanger's rule. It lowers the rate as time
# passes, so that the weights settle. It also divides each neuron's rate by the recent mean of its $y_j^2$, so
# that weak components are not learned more slowly than strong ones. After `fit`, its `components_` holds $W$,
# with a last correction that makes the rows exactly orthogonal and of length 1. We compare each row with the
# exact eigenvector by their dot product. For two vectors of length 1, that is the cosine of their angle, and
# 1 means the same direction.

# %%
SIDE = 8
TRAINING_ROWS = 1200
COMPONENTS = 6
SEEDS = range(5)

pictures = load_digits().data
train_x = pictures[:TRAINING_ROWS]
test_x = pictures[TRAINING_ROWS:]
digit_variances, digit_components = principal_components(train_x)
exact = digit_components[:COMPONENTS]

learned_by_seed = []
cosines_by_seed = []
for seed in SEEDS:
    learned = models.HebbianPCA(COMPONENTS, random_state=seed).fit(train_x).components_
    cosines = np.sum(learned * exact, axis=1)  # This is the dot product of each pair of rows.
    signs = np.sign(cosines).reshape(-1, 1)  # Both q and −q are right, so we choose the exact one's sign.
    learned_by_seed.append(signs * learned)
    cosines_by_seed.append(np.abs(cosines))
median_cosines = np.median(cosines_by_seed, axis=0)
print(f"\nThe median cosines between learned and exact components are {median_cosines.round(3)}.")

# With squeeze=False, the grid has rows and columns even if there is only one component.
figure, grid = plots.panels(2, COMPONENTS, size=(8, 3), squeeze=False)
for row, (name, components) in enumerate([("learned", learned_by_seed[0]), ("exact", exact)]):
    grid[row, 0].set_ylabel(name)
    for ax, component in zip(grid[row], components, strict=True):
        ax.imshow(component.reshape(SIDE, SIDE), cmap="RdBu_r", vmin=-0.4, vmax=0.4)
        ax.set(xticks=[], yticks=[], frame_on=False)
plots.show(figure, "06_components")

# %% [markdown]
# Each small picture shows the 64 weights of one component, with the first component on the left. Red is
# positive and blue is negative. A component compares the ink in its red places with the ink in its blue
# places. The upper row, from the first seed, can hardly be told from the exact eigenvectors below it.
#
# How well do the components serve for the test pictures, from which they have not learned? The model's
# `transform` subtracts the training mean and gives $y$. Its `inverse_transform` gives $\hat x$, and adds the
# mean again.

# %%
FULL_INK = 16
SHOWN_PICTURES = 10


def rebuild_test_pictures(count, seed):
    """Learn this many components, and return the test pictures as they are rebuilt from them."""
    model = models.HebbianPCA(count, random_state=seed).fit(train_x)
    y = model.transform(test_x)
    return model.inverse_transform(y)


def explained_variance(rebuilt):
    """Return the share of the test pictures' variation around the training mean that is kept."""
    lost = np.sum((test_x - rebuilt) ** 2)
    total = np.sum((test_x - train_x.mean(axis=0)) ** 2)
    return 1 - lost / total


def draw_compression(counts):
    """Return a figure of some test pictures, rebuilt from each of these numbers of components."""
    tables = {"original": test_x}
    for count in counts:
        tables[f"m = {count}"] = rebuild_test_pictures(count, seed=0)
    figure, grid = plots.panels(len(tables), SHOWN_PICTURES, size=(8, 0.9 * len(tables)))
    for row, (name, table) in enumerate(tables.items()):
        grid[row, 0].set_ylabel(name)
        for column, ax in enumerate(grid[row]):
            ax.imshow(table[column].reshape(SIDE, SIDE), cmap="gray_r", vmin=0, vmax=FULL_INK)
            ax.set(xticks=[], yticks=[], frame_on=False)
    return figure


counts = [2, 6, 20]
kept = {}
print()
for count in counts:
    shares = [explained_variance(rebuild_test_pictures(count, seed)) for seed in SEEDS]
    kept[count] = np.median(shares)
    predicted = digit_variances[:count].sum() / digit_variances.sum()
    print(f"{count} components keep a median of {kept[count]:.0%}. The eigenvalues predict {predicted:.0%}.")


def draw_last_row(count):
    """Return the figure of rebuilt pictures, with this many components in its last row."""
    earlier_counts = counts[:-1]
    return draw_compression([*earlier_counts, count])  # The star puts the items of a list into the new one.


plots.slider(draw_last_row, "06_compression", count=[1, 3, 4, 10, 15, 20, 30], start=counts[-1])

# %% [markdown]
# The top row shows ten test pictures, and the rows below show them rebuilt from 2, 6 and 20 numbers. Two
# numbers leave little more than a blur. Six keep nearly 60% of the variance, and give the rough shapes.
# Twenty keep nearly 90%, and the pictures are close to the originals. This is why PCA is often used to
# shorten the inputs of a network, or to draw data that have many columns on a flat page.
#
# The slider sets the number of components in the last row. Move it up from 1, and find the first value at
# which you can read all ten digits.
#
# ## A failure: inputs that are not centred
#
# Our derivation assumed that the inputs have the mean zero. Let us forget this, and give Oja's rule the
# flowers as they were measured.

# %%
uncentred_w = weight_path(oja(rate=0.001), flowers)[-1]
mean_flower = flowers.mean(axis=0)
mean_direction = mean_flower / np.linalg.norm(mean_flower)
print(f"\nWithout centring, the weights end at {uncentred_w.round(2)}.")
print(f"The first component is {q1.round(2)}, and the mean flower lies along {mean_direction.round(2)}.")

# %% [markdown]
# No error is reported, and yet the weights have missed the first component. Apart from their sign, they point
# almost at the mean flower. The rule really follows the matrix $\langle x\, x^\top \rangle$. If the inputs
# have the mean $\mu$, we can write $x = z + \mu$, where $z$ is centred. When we multiply out, the terms
# $z \mu^\top$ and $\mu z^\top$ have the mean zero, which leaves
# $\langle x\, x^\top \rangle = C + \mu \mu^\top$. The second term is large here, and it turns any $w$ into a
# multiple of $\mu$, since $\mu \mu^\top w = (\mu \cdot w)\, \mu$. The cure is to centre the inputs.
#
# Two further limits remain. Variance depends on units, so a length in millimetres would outweigh one in
# centimetres. Standardise columns that have different units (lesson 32). And a direction does not tell us
# whether the samples fall into separate groups. For that, we need the competing neurons of lesson 7.
#
# ## Summary
#
# - The principal components are the eigenvectors of the covariance matrix. Each eigenvalue is the variance of
#   the data along its component.
# - Hebb's rule, $\Delta w = \eta\, y\, x$, turns a linear neuron toward the first component of centred
#   inputs, but its weights grow without limit.
# - Oja's rule, $\Delta w = \eta\, y\, (x - y w)$, finds the same direction, and keeps the length near 1.
# - In Sanger's rule, each neuron learns from a residual, so a layer finds the components in order.
# - A few components compress the data. The sum of the other eigenvalues tells us how much is lost.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **06.1**, by hand. A linear neuron has the weights $w = (0,\ 1)$, and sees $x = (1,\ 2)$. Give its weights
#   after one step of Oja's rule with $\eta = 0.1$.
# - **06.2**, in code. `oja_step(w, x, rate)` should return the weights of one linear neuron after one step of
#   Oja's rule. Leave the old `w` as it was.
# - **06.3**, by hand. Two centred inputs have the variances 4 and 2, and the covariance $-1$. A linear neuron
#   has $w = (0.6,\ 0.8)$. Give three numbers: the variance of its output, and the mean change of each weight
#   under Oja's rule with $\eta = 0.5$.
# - **06.4**, in code. `train_sanger(W, x, rate, epochs)` should centre the table `x`, and train the weights
#   `W` on it by Sanger's rule. In each epoch it takes the rows in order, and makes one step for each. It
#   returns the new `W`.


# %%
def oja_step(w, x, rate):
    raise NotImplementedError


def train_sanger(W, x, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("06.1", ...)
nl.course.check("06.2", oja_step)
nl.course.check("06.3", ...)
nl.course.check("06.4", train_sanger)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **06.5**. Here are two other ways to limit the weights. `rules.HebbWithDecay(rate=0.3, decay=0.1)` is
#   $\Delta w = \eta\, y\, x - \gamma\, w$, where the number $\gamma$ is the decay. The *instar* rule,
#   `rules.Instar(rate=0.3)`, is $\Delta w = \eta\, y\, (x - w)$. With each, train a `new_dog()` for 50 epochs
#   on `np.array([FOOD_AND_BELL])`, and then for 50 epochs of silence, `np.zeros((1, 2))`. Predict the weights
#   after each stage. Which dog remembers?
# - **06.6**. The *anti-Hebbian* rule, `rules.AntiHebb(rate=0.2)`, is $\Delta w = -\eta\, y\, x$. Give three
#   linear neurons with three inputs and no biases the weights `np.eye(3)`, so that they copy their input.
#   Train them for 50 epochs on the one sample $(1, 1, 0)$. What do they answer to it, and to $(1, 1, 1)$? Why
#   is such a layer called a *novelty filter*?
# - **06.7**. Train a layer of two linear neurons without biases on `centred_flowers` for 200 shuffled epochs,
#   once by `oja(rate=0.002)` and once by `rules.Sanger(rate=0.002)`. Compare the weights with
#   `flower_components`. What is the correlation between the two outputs in each case (`np.corrcoef`, lesson
#   32), and why?
#
# ## Sources
#
# - Hebb (1949), *The Organization of Behavior*.
# - Oja (1982), *A simplified neuron model as a principal component analyzer*.
# - Sanger (1989), *Optimal unsupervised learning in a single-layer linear feedforward neural network*.
# - The flowers are from Fisher (1936), *The use of multiple measurements in taxonomic problems*, and were
#   measured by Edgar Anderson.
# - The digits are from Alpaydin and Kaynak (1998), *Optical recognition of handwritten digits*.
