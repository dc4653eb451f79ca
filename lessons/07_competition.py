# %% [markdown]
# # 7. Competition and self-organising maps
#
# A chemist has measured 13 properties of each of 178 wines, and has lost the labels. Do the wines fall into
# groups? And can we draw a flat map of them, on which similar wines lie side by side, although the data have
# 13 dimensions? Finding groups without labels is called *clustering*, and each group is a *cluster*.
#
# **After this lesson you will be able to**
#
# - derive the competitive learning rule and the k-means algorithm from one loss, and use them to cluster,
# - recognise dead neurons, and bring them back to life,
# - train Kohonen's self-organising map, and read it.
#
# **You need first:** standardising (lesson 32), lateral connections (lesson 3), gradient descent and
# schedules (lesson 34), and learning without targets (lesson 6).

# %%
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine

import neurolab_ro as nl
from neurolab_ro import layers, models, plots, rules, testing
from neurolab_ro.plots.diagrams.competition import map_neighbourhood, winner_takes_all

nl.course.begin()

# %% [markdown]
# ## The idea: the winner takes all
#
# A neuron has one weight for each input, so we can draw its weight vector $w_j$ as a point among the samples.
# We call this point a *prototype*: it is the neuron's idea of a typical sample. When a sample $x$ arrives,
# each neuron $j$ measures its squared distance from it:
#
# $$v_j = \lVert x - w_j \rVert^2 = \sum_i (x_i - w_{ji})^2 .$$
#
# The neuron with the smallest $v_j$ is the *winner*, and we call its index $k$. Its output is $y_k = 1$, and
# all the other outputs are 0. If there is a tie, the first of the tied neurons wins. Such a layer is called a
# *competitive* or *winner-take-all* layer. In lesson 3, neurons chose a winner by inhibiting each other
# through lateral connections. A program gets the same result by simply comparing the numbers.

# %%
plots.show(winner_takes_all(), "07_winner_takes_all")

# %% [markdown]
# The left half of the diagram shows the layer. The right half shows the same three neurons as points in the
# plane of the inputs. The dotted borders divide that plane into regions, called *Voronoi cells*, in each of
# which one neuron wins. Only the winner learns, and it moves toward the sample. Each neuron thus becomes a
# specialist for the samples of its own region. Let us see why this is the right move.
#
# ## The derivation
#
# Suppose that we replace each sample by its winner's prototype. This is called *vector quantisation*. Good
# prototypes make the error of this replacement small, so we take as the loss of one sample
#
# $$E = \frac12 \lVert x - w_k \rVert^2 = \frac12 \sum_i (x_i - w_{ki})^2 .$$
#
# Unless the sample lies exactly on a border, a very small change of the weights leaves the winner the same.
# The other prototypes do not appear in $E$, so their gradient is zero. For a weight of the winner, the chain
# rule gives $\partial E / \partial w_{ki} = -(x_i - w_{ki})$. A step of gradient descent with the learning
# rate $\eta$ is therefore
#
# $$\Delta w_k = \eta\, (x - w_k).$$
#
# This is the *competitive learning rule*. In words, the winner moves the share $\eta$ of the way toward the
# sample, and the others stay where they are.
#
# Where does a prototype come to rest? Let it win $N_k$ samples in an epoch. Their pulls cancel when the sum
# of $x - w_k$ over these samples is zero. We solve this for $w_k$:
#
# $$w_k = \frac{1}{N_k} \sum_{x \text{ won by } k} x .$$
#
# In words, a prototype rests at the mean of the samples that it wins. There the gradient of their total loss
# is zero, and since that loss is a bowl, no other place is better. If we have the whole table of samples, we
# can jump there at once. This gives the *k-means algorithm*. (The k in its name stands for the number of
# prototypes, and not for our winner.) It repeats two steps:
#
# 1. Give each sample to its nearest prototype.
# 2. Move each prototype to the mean of its samples. A prototype that has no samples stays where it is.
#
# We must repeat them because a prototype that has moved may win different samples. Neither step can raise the
# total loss. The first chooses the best prototype for each sample, and the second chooses the best place for
# each prototype. The algorithm ends when no sample changes its winner. That is a local minimum, and another
# start may lead to a better one. So k-means is the batch method, and competitive learning is the online
# method, for the same loss.
#
# ## A worked example
#
# Three neurons see the sample $x = (3,\ 2.5)$, and the learning rate is $\eta = 0.4$.
#
# | neuron | $w_j$ | $x - w_j$ | $v_j$ | $y_j$ | new $w_j$ |
# |---|---|---|---|---|---|
# | first | $(4,\ 1)$ | $(-1,\ 1.5)$ | $3.25$ | 1 | $(3.6,\ 1.6)$ |
# | second | $(1,\ 2)$ | $(2,\ 0.5)$ | $4.25$ | 0 | $(1,\ 2)$ |
# | third | $(5,\ 5)$ | $(-2, -2.5)$ | $10.25$ | 0 | $(5,\ 5)$ |
#
# The first neuron wins, and moves by $0.4 \cdot (-1,\ 1.5) = (-0.4,\ 0.6)$. Notice that the largest dot
# product $w_j \cdot x$ would have chosen the third neuron, merely because its weights are long. Since
# $v_j = \lVert x \rVert^2 - 2\, w_j \cdot x + \lVert w_j \rVert^2$, the dot product is sure to choose the
# nearest prototype only if all the prototypes have the same length.
#
# ## From scratch
#
# The matrix `W` has a prototype in each row. In `x - W`, broadcasting subtracts every row from the sample.
# `np.argmin` gives the index of the smallest number, and the first such index if there is a tie. For
# simplicity, our k-means makes a fixed number of rounds. Once no sample changes its winner, the remaining
# rounds change nothing.


# %%
def find_winner(W, x):
    """Return the index of the prototype that is nearest to one sample."""
    v = np.sum((x - W) ** 2, axis=1)
    return np.argmin(v)


def competitive_step(W, x, rate):
    """Return the prototypes after they have learned from one sample."""
    k = find_winner(W, x)
    new_W = W.copy()
    new_W[k] = W[k] + rate * (x - W[k])
    return new_W


def k_means(W, table, rounds):
    """Return the prototypes after so many rounds of the k-means algorithm."""
    W = W.copy()
    for _ in range(rounds):
        winners = np.array([find_winner(W, x) for x in table])
        for k in range(len(W)):
            own_samples = table[winners == k]
            if len(own_samples) > 0:
                W[k] = own_samples.mean(axis=0)
    return W


W = np.array([[4.0, 1.0], [1.0, 2.0], [5.0, 5.0]])
x = np.array([3.0, 2.5])
new_W = competitive_step(W, x, rate=0.4)
print("After one step, the prototypes are")
print(new_W)

# %% [markdown]
# In the library, the layer is `layers.Competitive`, and the rule is `rules.Competitive`. We can also write
# the rule as a part of our own. The output $y$ is 1 for the winner and 0 for the others, so the one formula
# $\Delta w = \eta\, y\, (x - w)$ serves for every neuron. In this form it is called the *instar* rule. It is
# Hebb's rule of lesson 6, with a decay that acts only while the neuron fires.
#
# We test the property from which we derived the rule. `testing.reduces_error` requires that practice on a
# sample lowers its loss, which here means that the winner comes nearer to it.


# %%
@nl.local_rule
def instar(w, x, y, rate=0.1):
    """Move one weight toward its input, if its neuron has won."""
    return rate * y * (x - w)


def new_layer(prototypes):
    """Return a network of one competitive layer, which starts with these prototypes."""
    count, inputs = prototypes.shape
    net = nl.Network(inputs, [layers.Competitive(count)])
    net.layers[0].weights[:] = prototypes
    return net


differences = {}
for name, rule in [("the library's rule", rules.Competitive(rate=0.4)), ("our part", instar(rate=0.4))]:
    net = new_layer(W)
    nl.train(net, rule, np.array([x]), epochs=1)
    differences[name] = np.abs(net.layers[0].weights - new_W).max()
    print(f"They differ from those of {name} by at most {differences[name]:.1g}.")

laws_kept = testing.check_rule(instar(), [testing.reduces_error], layers=[layers.Competitive(3)], examples=15)
print("Our part keeps these laws:", laws_kept)

# %% [markdown]
# ## An experiment: clustering the wines
#
# The wines come with scikit-learn. They were all made in one region of Italy, from three *cultivars*, which
# are varieties of grape. We hide the cultivars while we cluster, and use them afterwards to judge the result.
# We only want to describe these wines, and predict nothing about others, so we need no test set.
#
# A distance adds up all the columns, so a column with large numbers would drown the others. We therefore
# standardise each column first. Then we start three prototypes on three random wines, and train them by both
# methods. The online rule needs a falling rate, or its prototypes would keep jumping toward the latest
# sample. The schedule `rules.Exponential(start, end, samples)` falls from `start` to `end`, by the same
# factor at every sample, and arrives there after so many `samples`.
#
# To score a clustering, we name each cluster after its most common cultivar. The share of the wines that then
# have the right name is called the *purity*. One cluster of all the wines would have a purity of 40%, so that
# is the score to beat. The cultivars are numbered 0, 1 and 2, and we count the wines in a table `votes`,
# which has a row for each cluster and a column for each cultivar.
#
# We also check our `k_means` against scikit-learn's `KMeans`, which takes its first prototypes as `init`, and
# keeps its last ones in `cluster_centers_`.

# %%
CLUSTERS = 3
ROUNDS = 20
EPOCHS = 20
SEEDS = range(5)

raw_wines, cultivars = load_wine(return_X_y=True)  # This returns the table and its labels.
wines = (raw_wines - raw_wines.mean(axis=0)) / raw_wines.std(axis=0)


def random_rows(table, count, seed):
    """Return so many different rows of a table, to serve as the first prototypes."""
    rng = np.random.default_rng(seed)
    chosen = rng.choice(len(table), size=count, replace=False)
    return table[chosen]


def purity(prototypes, table):
    """Return the share of the wines that have the most common cultivar of their cluster."""
    votes = np.zeros((len(prototypes), cultivars.max() + 1))
    for wine, cultivar in zip(table, cultivars, strict=True):
        votes[find_winner(prototypes, wine), cultivar] += 1
    return votes.max(axis=1).sum() / len(table)


online_nets = []
online_purities = []
batch_purities = []
for seed in SEEDS:
    start = random_rows(wines, CLUSTERS, seed)
    net = new_layer(start)
    falling_rate = rules.Exponential(0.1, 0.002, samples=EPOCHS * len(wines))
    nl.train(net, rules.Competitive(falling_rate), wines, epochs=EPOCHS, shuffle=True, random_state=seed)
    online_nets.append(net)
    online_purities.append(purity(net.layers[0].weights, wines))
    batch_purities.append(purity(k_means(start, wines, ROUNDS), wines))
print(f"\nThe median purity is {np.median(online_purities):.0%} by competitive learning,")
print(f"and {np.median(batch_purities):.0%} by k-means.")

start = random_rows(wines, CLUSTERS, seed=0)
their_means = KMeans(CLUSTERS, init=start, max_iter=ROUNDS).fit(wines).cluster_centers_
k_means_difference = np.abs(k_means(start, wines, ROUNDS) - their_means).max()
print(f"Our k-means differs from scikit-learn's by at most {k_means_difference:.1g}.")
plots.show(plots.prototypes(online_nets[0], wines), "07_wine_clusters")

# %% [markdown]
# We cannot draw 13 dimensions, so `plots.prototypes` uses the first two principal components of lesson 6 as
# its axes. Each small point is a wine, coloured by the neuron that wins it, and the large black points are
# the prototypes. Each lies in the middle of its own cluster. With either method, about 97 wines in 100 are
# grouped with their own cultivar, although no label was used in training. We did, however, tell the layer to
# look for three clusters. Exercise 07.5 asks how we could have guessed that number.
#
# ## A failure: dead neurons
#
# Why did we start the prototypes on samples? Let us start them as we start other networks, with small random
# weights. We use the sepal and petal lengths of the 150 iris flowers of lesson 6, which lie far from zero.
# The first winner moves toward the flowers, and is then nearer to *all* of them than the other neurons are.
# So it wins again and again. A neuron that never wins never learns, and is called a *dead neuron*.
#
# One cure is a *conscience*, which makes winning harder for a neuron that wins too often. Each of the $n$
# neurons keeps a number $s_j$, which starts at 1. After every sample, it changes by
#
# $$\Delta s_j = \beta\, (n\, y_j - s_j),$$
#
# where $\beta$ is a small rate, $1 / (20 n)$ in the library. This is the form of the competitive rule again,
# so $s_j$ follows the recent mean of $n\, y_j$. A neuron that wins its fair share, one sample in $n$, has a
# mean $y_j$ of $1/n$, and its $s_j$ stays near 1. The number rises toward $n$ for a neuron that always wins,
# and falls toward 0 for one that never wins. During training, the winner is now the neuron with the smallest
#
# $$(1 - c + c\, s_j)\, v_j .$$
#
# The setting $c$ is the strength of the conscience. With $c = 0$, nothing has changed. With $c = 1$, the
# distance is multiplied by $s_j$, so even a distant neuron wins if it waits long enough. For example, a near
# neuron with $v = 2$ and $s = 2.5$ has the product 5. It loses to a far one with $v = 40$ and $s = 0.1$,
# whose product is 4.

# %%
LENGTH_COLUMNS = [0, 2]
flowers = load_iris().data[:, LENGTH_COLUMNS]


def train_from_small_weights(conscience, seed):
    """Return a competitive layer that started near zero, and has learned from the flowers."""
    net = nl.Network(2, [layers.Competitive(CLUSTERS)], random_state=seed)
    rule = rules.Competitive(rate=0.05, conscience=conscience)
    nl.train(net, rule, flowers, epochs=EPOCHS, shuffle=True, random_state=seed)
    return net


def draw_conscience(conscience):
    """Return a figure of the prototypes without a conscience, and with one of this strength."""
    figure, axes = plots.panels(1, 2, sharex=True, sharey=True)
    for ax, strength in zip(axes, [0, conscience], strict=True):
        plots.prototypes(train_from_small_weights(strength, seed=0), flowers, ax=ax)
        ax.set(title=f"conscience = {strength}", xlabel="sepal length", ylabel="petal length")
    return figure


dead_neurons = {}
print()
for conscience in [0, 1]:
    dead_neurons[conscience] = []
    for seed in SEEDS:
        net = train_from_small_weights(conscience, seed)
        wins = net(flowers).sum(axis=0)  # A neuron's column has a 1 for each flower that it wins.
        dead_neurons[conscience].append(int(np.sum(wins == 0)))
    print(f"With the conscience {conscience}, the runs end with {dead_neurons[conscience]} dead neurons.")
plots.slider(draw_conscience, "07_conscience", conscience=[0.01, 0.1, 0.3, 0.5, 1], start=1)

# %% [markdown]
# On the left, one prototype sits in the middle of all the flowers, and the two overlapping crosses near zero
# are dead neurons that never left their starting places. On the right, with a conscience, all three have
# found a part of the data. The simpler cure is the one that we used for the wines: start the prototypes on
# samples. The ready-made `models.Competitive(3).fit(table)` standardises the table, starts on samples, and
# keeps the best of five runs.
#
# Move the slider to weaken the conscience. At 0.5 it wakes only one of the two dead neurons, and at 0.1 it
# wakes neither.
#
# ## Kohonen's self-organising map
#
# So far, the order of the neurons means nothing. Teuvo Kohonen gave each neuron a fixed place on a line or on
# a sheet, which we call the *map*, and let the winner pull its neighbours on the map along with it.
# Neighbours then learn from the same samples, and come to have similar prototypes. The result is a
# *self-organising map*, or SOM. The brain has such maps too: neighbouring places on the skin are served by
# neighbouring nerve cells.

# %%
plots.show(map_neighbourhood(), "07_map_neighbourhood")

# %% [markdown]
# The diagram shows that there are now two kinds of distance. On the right, the distance between the sample
# and the *prototypes* chooses the winner $k$, as before. On the left, the distance $r_j$ between neuron $j$
# and the winner *on the map* decides how strongly neuron $j$ learns. Neighbours on the map are 1 apart, and
# their places never change. The rule is
#
# $$\Delta w_j = \eta\, h_j\, (x - w_j), \qquad h_j = \exp\left(-\frac{r_j^2}{2 \sigma^2}\right).$$
#
# In words, every neuron moves toward the sample, and its step is smaller the further it sits from the winner.
# The *neighbourhood function* $h_j$ has the bell shape of the normal distribution. It is 1 for the winner,
# and its width $\sigma$ (sigma) is called the *radius*. As $\sigma$ approaches 0, only the winner moves, and
# we are back at competitive learning.
#
# Let the three neurons of our worked example sit on a line, in their order, and take $\sigma = 2$. The first
# neuron wins, as before.
#
# | neuron | $r_j$ | $h_j$ | $\Delta w_j$ | new $w_j$ |
# |---|---|---|---|---|
# | first | 0 | 1 | $0.4 \cdot (-1,\ 1.5)$ | $(3.6,\ 1.6)$ |
# | second | 1 | $e^{-1/8} = 0.882$ | $0.353 \cdot (2,\ 0.5)$ | $(1.706,\ 2.176)$ |
# | third | 2 | $e^{-4/8} = 0.607$ | $0.243 \cdot (-2, -2.5)$ | $(4.515,\ 4.393)$ |
#
# The library's `rules.Kohonen` does the same as the function below. To save time, it skips the neurons that
# are more than $3\sigma$ from the winner, where $h_j$ is at most about 0.01.


# %%
def kohonen_step(W, x, rate, radius):
    """Return the prototypes of a line of neurons, after they have learned from one sample."""
    k = find_winner(W, x)
    new_W = W.copy()
    for j in range(len(W)):
        r = abs(j - k)
        h = np.exp(-(r**2) / (2 * radius**2))
        new_W[j] = W[j] + rate * h * (x - W[j])
    return new_W


map_W = kohonen_step(W, x, rate=0.4, radius=2)
print("\nAfter one step of Kohonen's rule, the prototypes are")
print(map_W.round(3))

net = new_layer(W)
nl.train(net, rules.Kohonen(rate=0.4, radius=2), np.array([x]), epochs=1)
kohonen_difference = np.abs(net.layers[0].weights - map_W).max()
print(f"They differ from the library's by at most {kohonen_difference:.1g}.")

# %% [markdown]
# ### The radius must start wide
#
# We first watch a map of 10 by 10 neurons learn from simulated points that fill a square, since we know what
# the answer should look like. `models.SOM` standardises the inputs, starts the prototypes on random samples,
# and trains them. In one run the radius shrinks from 4 to 0.6. In the other it is 0.6 from the start.
#
# To measure how well a map is ordered, we find the nearest and the second nearest prototype of each sample.
# On a good map, their neurons touch, at a side or at a corner. The share of the samples for which they do not
# is the *topographic error*.

# %%
LAST_RADIUS = 0.6
MAP_EPOCHS = 10
square = np.random.default_rng(0).uniform(0, 1, size=(2000, 2))


def map_of_square(first_radius, seed):
    """Return a map of the square whose radius has gone from this value to LAST_RADIUS."""
    samples = MAP_EPOCHS * len(square)
    rate = rules.Exponential(0.5, 0.02, samples)
    radius = rules.Exponential(first_radius, LAST_RADIUS, samples)
    som = models.SOM((10, 10), rule=rules.Kohonen(rate, radius), epochs=MAP_EPOCHS, random_state=seed)
    return som.fit(square)


def draw_maps(first_radius):
    """Return a figure of a map that starts with this radius, beside one whose radius is always narrow."""
    figure, axes = plots.panels(1, 2)
    for ax, radius in zip(axes, [first_radius, LAST_RADIUS], strict=True):
        plots.som_grid(map_of_square(radius, seed=0), square, ax=ax)
        ax.set_title(f"first radius = {radius}")
    return figure


map_errors = {}
print()
for first_radius in [4, LAST_RADIUS]:
    errors = [map_of_square(first_radius, seed).topographic_error(square) for seed in SEEDS]
    map_errors[first_radius] = np.median(errors)
    print(f"From the radius {first_radius}, the median topographic error is {map_errors[first_radius]:.1%}.")
plots.slider(draw_maps, "07_maps", first_radius=[0.8, 1, 1.5, 2, 3, 4, 8], start=4)

# %% [markdown]
# The black points are the prototypes, and a line joins those whose neurons are neighbours on the map. On the
# left, the map covers the square like a fishing net. The wide radius first moved large parts of it together,
# which put it in order, and the narrow radius then fitted the details. On the right, distant parts of the map
# settled without knowing of each other. Its prototypes also cover the square, but the net is twisted, and
# small steps cannot undo that.
#
# The slider sets the first radius of the left map. From 2 upward, the net comes out in order. Below that, it
# is a matter of luck: this run is twisted at 1.5, but not at 1.
#
# Why not keep the radius wide? Then every neuron would learn from nearly every sample, and the prototypes
# would crowd around the mean of the data. So the radius must start wide and then shrink. `models.SOM` does
# this by itself if we give it no rule.
#
# ### A map of the wines
#
# In 13 dimensions we cannot draw the net among the samples, so we draw the map itself, with a cell for each
# neuron. We shade each cell by the mean distance between its prototype and those of its neighbours. This
# picture is called the *U-matrix*. We use a hexagonal sheet, on which a neuron has up to six neighbours.
# After training, `plots.u_matrix` marks each neuron with the most common cultivar among the wines it wins.

# %%
wine_maps = []
for seed in SEEDS:
    wine_maps.append(models.SOM((7, 9), topology="hexagonal", random_state=seed).fit(wines))
wine_map_error = np.median([som.topographic_error(wines) for som in wine_maps])
print(f"\nThe maps of the wines have a median topographic error of {wine_map_error:.1%}.")

labels = [f"cultivar {cultivar}" for cultivar in cultivars]
plots.show(plots.u_matrix(wine_maps[0], wines, labels), "07_wine_map")

# %% [markdown]
# Apart from a few stray cells, each cultivar has a region of its own, although the map never saw the labels.
# Pale cells belong to neurons whose neighbours are much like them, as in the middle of a cluster. Dark cells
# show where the prototypes change quickly. Here they form a ridge between cultivars 0 and 2, which are the
# two most different clusters. A cell without a mark wins no wine. The directions on the map mean nothing, and
# another seed may turn it or mirror it. Only nearness has a meaning.
#
# ## Summary
#
# - In a competitive layer, the nearest prototype wins, and moves by $\Delta w_k = \eta\, (x - w_k)$.
# - This is gradient descent on the squared distance. The k-means algorithm lowers the same loss in batches,
#   and leaves each prototype at the mean of the samples that it wins. The online rule does so too, if its
#   rate falls.
# - Distances depend on units, so standardise the inputs.
# - A neuron that never wins is dead. Start the prototypes on samples, or give the neurons a conscience.
# - In a self-organising map, the winner's neighbours move too. The radius must start wide and then shrink.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **07.1**, by hand. Two neurons with one input have the prototypes 0 and 10. They learn by the competitive
#   rule with $\eta = 0.5$, first from the sample 4 and then from the sample 8. Give both prototypes.
# - **07.2**, in code. `compete(w, x, rate)` should return all the prototypes, one in each row, after they
#   have learned from the sample `x`. A tie goes to the first neuron. Leave the old `w` as it was. Try to
#   write it without looking back.
# - **07.3**, by hand. Three neurons with one input sit on a line. In their order, they have the prototypes 3,
#   $-1$ and 1. Give all three after one step of Kohonen's rule with $x = 0.5$, $\eta = 0.5$ and $\sigma = 2$.
# - **07.4**, in code. `online_k_means(w, x, epochs)` should train the prototypes `w` by the competitive rule,
#   and return them. In each epoch it takes the rows of `x` in order. Each neuron has a rate of its own: at
#   its $N$th win, counted from the start of the training, it uses $\eta = 1/N$.


# %%
def compete(w, x, rate):
    raise NotImplementedError


def online_k_means(w, x, epochs):
    raise NotImplementedError


print()
nl.course.check("07.1", ...)
nl.course.check("07.2", compete)
nl.course.check("07.3", ...)
nl.course.check("07.4", online_k_means)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **07.5**. Run `k_means` on `wines` with 1 to 6 prototypes, from five starts each. After each run, find the
#   squared distance between each wine and its winner, and take the mean. Plot the lowest of the five means
#   against the number of prototypes. Why can we not simply choose the number with the lowest loss? Does the
#   curve suggest a number?
# - **07.6**. Run `k_means` with three prototypes on `raw_wines`, which are not standardised, and find the
#   median `purity` over five starts. Look at `raw_wines.std(axis=0)` and `load_wine().feature_names`. Which
#   measurement decides the clusters?
# - **07.7**. Fit `models.SOM(60)`, which is a line of 60 neurons, to `square`, and draw it with
#   `plots.som_grid`. Do neighbours on the line have similar prototypes? Do similar samples always have
#   winners that are near each other on the line? What does this mean for our flat map of the wines?
#
# ## Sources
#
# - MacQueen (1967), *Some methods for classification and analysis of multivariate observations*.
# - Kohonen (1982), *Self-organized formation of topologically correct feature maps*.
# - Rumelhart and Zipser (1985), *Feature discovery by competitive learning*.
# - DeSieno (1988), *Adding a conscience to competitive learning*. There, a penalty is added to the distance.
#   We multiply the distance, as in Ahalt, Krishnamurthy, Chen and Melton (1990), *Competitive learning
#   algorithms for vector quantization*.
# - The wines were measured by Forina and colleagues, and are in the UCI Machine Learning Repository.
