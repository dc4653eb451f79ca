# %% [markdown]
# # 21. LVQ, ART, and learning without forgetting
#
# A botanist does not remember every flower that she has seen. She keeps a few typical examples of each
# species in mind, and compares a new flower with them. When she meets a species that she does not know, she
# notices this, and learns it without forgetting the others. Can a network do the same?
#
# **After this lesson you will be able to**
#
# - train a classifier that keeps a few prototypes of each class, by learning vector quantisation (LVQ),
# - explain why a network with a fixed number of prototypes must forget in order to learn,
# - follow the search of an adaptive resonance (ART) network by hand, and program it in NumPy.
#
# **You need first:** winner-take-all learning (lesson 7), gradient descent (lesson 34), and property tests
# (lesson 40).

# %%
import numpy as np
from matplotlib.patches import Rectangle
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits, load_iris

import neurolab_ro as nl
from neurolab_ro import layers, models, plots, rules, testing
from neurolab_ro.plots.diagrams.lvq_and_art import pull_and_push, search_and_reset

nl.course.begin()

# %% [markdown]
# ## The idea: prototypes with classes
#
# In lesson 7, the weights $w$ of a neuron were a *prototype*: a point that stands for the samples near it.
# The prototype nearest to the input $x$ was the *winner*, and it moved toward $x$. To replace each sample by
# its nearest prototype is called *vector quantisation*.
#
# Now give every prototype a class, which never changes. To classify an input, we answer with the class of
# the winner. Where should the prototypes stand? The rule of lesson 7 puts them where the samples are dense,
# and pays no attention to the classes. *Learning vector quantisation* lets a teacher say whether the winner's
# class was right.

# %%
plots.show(pull_and_push(), "21_pull_and_push")

# %% [markdown]
# With two inputs, the points that are equally far from two prototypes form a straight line, halfway between
# them. If the two have different classes, this line is the border between the classes. On the left, the
# winner has the class of the sample, and is pulled toward it. On the right, the winner has the wrong class,
# and is pushed away. The border moves with it, so that the sample comes nearer to the correct side. With
# several prototypes for each class, the border consists of many straight pieces, and can follow a curve.
#
# ## The rules of LVQ
#
# Let $s = +1$ if the winner $w$ has the class of the sample $x$, and $s = -1$ if it does not. We want a
# right winner to be near the sample and a wrong winner to be far from it, so we take the loss
#
# $$E = \frac{s}{2}\, \lVert x - w \rVert^2 = \frac{s}{2} \sum_i (x_i - w_i)^2 .$$
#
# Its derivative with respect to $w_i$ is $-s\,(x_i - w_i)$. A step against the gradient, with the learning
# rate $\eta$, is the rule *LVQ1*:
#
# $$\Delta w = s\, \eta\, (x - w).$$
#
# In words, this is the step of lesson 7 with a sign that the teacher supplies. No other prototype moves.
# After the step, the gap between the sample and the winner is
#
# $$x - (w + \Delta w) = (1 - s\,\eta)\,(x - w).$$
#
# So a pull multiplies the distance by $1 - \eta$, and a push multiplies it by $1 + \eta$.
#
# ### Working on the border
#
# Most mistakes happen near a border, and a border depends on two prototypes. The rule *LVQ2.1* therefore
# looks at the two nearest ones, whose distances from $x$ are $r_1 \le r_2$. It acts only if exactly one of
# them has the right class, and if the sample lies in a *window* around their border:
#
# $$\frac{r_1}{r_2} > \frac{1 - u}{1 + u}.$$
#
# The ratio on the left is 1 on the border, and falls to 0 at the winner. The number $u$ sets the width of the
# window. The usual $u = 0.3$ asks for a ratio above 0.54. LVQ2.1 then pulls the right prototype and pushes
# the wrong one, both by the formula of LVQ1.
#
# This rule ignores the samples deep inside a class, so in a long training the prototypes can drift away from
# their classes. *LVQ3* adds one case to hold them there. If both of the nearest prototypes are right, both
# are pulled gently, by $\varepsilon\,\eta\,(x - w)$, where $\varepsilon$ is a small number such as 0.2.
#
# ### A worked example
#
# Class A has the prototype $(1, 2)$, class B has $(5, 1)$, and $\eta = 0.2$. Two samples arrive, both of
# class B.
#
# | sample | squared distance to A, to B | winner | $\Delta w$ | new prototype |
# |---|---|---|---|---|
# | $(3, 3)$ | $5$ and $8$ | A, wrong | $-0.2 \cdot (2, 1)$ | $(0.6, 1.8)$ |
# | $(4, 3)$ | $13$ and $5$ | B, right | $+0.2 \cdot (-1, 2)$ | $(4.8, 1.4)$ |
#
# The second row uses A's new place: $3.4^2 + 1.2^2 = 13$. Now try the first sample again. Its squared
# distances are 7.2 to A and 5.8 to B, so it is classified correctly.
#
# ### From scratch
#
# In the code, each row of `W` is a prototype, and `classes` holds their classes, with 0 for A and 1 for B.


# %%
def nearest(W, sample):
    """Return the row number of the prototype that is nearest to the sample."""
    squared_distances = np.sum((W - sample) ** 2, axis=1)
    return np.argmin(squared_distances)


def lvq_epoch(W, classes, x, labels, rate):
    """Return the prototypes after LVQ1 has seen each row of x once."""
    W = W.copy()
    for sample, label in zip(x, labels, strict=True):
        winner = nearest(W, sample)
        sign = 1 if classes[winner] == label else -1
        W[winner] += sign * rate * (sample - W[winner])
    return W


start_W = np.array([[1.0, 2.0], [5.0, 1.0]])
x = np.array([[3.0, 3.0], [4.0, 3.0]])
labels = np.array([1, 1])
our_W = lvq_epoch(start_W, [0, 1], x, labels, rate=0.2)
print("After the two samples, the prototypes are")
print(our_W)

# %% [markdown]
# In the library, the network has two layers. `layers.Competitive` holds the prototypes, and gives 1 for the
# winner and 0 for the others. A `layers.Dense` has a weight of 1 from each prototype to the output of its
# class, and `frozen=True` keeps that layer from learning. The targets are one-hot, as in lesson 35. In the
# same way, `np.eye(class_count)[classes]` has a one-hot row for each prototype. We transpose it, since the
# weights of a layer need a row for each output.


# %%
def lvq_network(W, classes):
    """Return a network with these prototypes, whose classes are numbered from 0."""
    class_count = max(classes) + 1
    stack = [layers.Competitive(len(W)), layers.Dense(class_count, bias=False, frozen=True)]
    net = nl.Network(W.shape[1], stack)
    net.layers[0].weights = W
    net.layers[1].weights = np.eye(class_count)[classes].T
    return net


small_net = lvq_network(start_W, [0, 1])
d = np.eye(2)[labels]
nl.train(small_net, rules.LVQ1(rate=0.2), x, d, epochs=1)
lvq_difference = np.abs(small_net.layers[0].weights - our_W).max()
print(f"They differ from the library's by at most {lvq_difference:.1g}.")

# %% [markdown]
# ### LVQ as a part of your own
#
# With one prototype for each class, LVQ1 is a local rule (lesson 4) for the competitive layer alone. A
# neuron's output $y$ is 1 only if it has won. Its target $d$ is 1 for the right class and 0 otherwise, so the
# sign is $s = 2d - 1$. We test the law that we derived: the winner's gap is multiplied by $1 - s\,\eta$. As
# in lesson 40, `trial.rows([0])` keeps the first sample of a random trial, `after(1)` trains a copy for one
# epoch, and `assert_allclose` raises an error if two arrays differ.

# %%
LAW_RATE = 0.2


@nl.local_rule
def own_lvq(w, x, y, d, rate):
    """Return the change of one weight by LVQ1."""
    sign = 2 * d - 1
    return y * sign * rate * (x - w)


def scales_the_gap(trial):
    """A right winner comes nearer by the factor 1 − η, and a wrong one retreats by the factor 1 + η."""
    before = trial.rows([0])
    after = before.after(1)
    sample = before.x[0]
    winner = nearest(before.network.layers[0].weights, sample)
    old_gap = sample - before.network.layers[0].weights[winner]
    new_gap = sample - after.network.layers[0].weights[winner]
    sign = 2 * before.d[0, winner] - 1
    assert_allclose(new_gap, (1 - sign * LAW_RATE) * old_gap, atol=1e-12)


laws = testing.check_rule(own_lvq(LAW_RATE), [scales_the_gap], layers=[layers.Competitive(3)], inputs=2)
print("\nOur rule keeps these laws:", laws)

# %% [markdown]
# ## An experiment: ten digits, a few prototypes
#
# How much does the teacher help? We take the handwritten digits of lesson 10, with 1,200 pictures for
# training and 597 for the test. The prototypes start on random training pictures, equally many of each class.
# From the same start, we train once by LVQ1, and once by `rules.Competitive`, the rule of lesson 7, which
# never sees a label. In both cases, each prototype keeps the class with which it started. In the code,
# `np.flatnonzero` gives the positions at which a condition holds (lesson 37), and `extend` adds several items
# to a list.

# %%
CLASSES = 10
FULL_INK = 16  # A pixel of this data set runs from 0 to 16.
TRAINING_ROWS = 1200
EPOCHS = 10
DIGIT_RATE = 0.02
SEEDS = range(5)

digits = load_digits()
train_x = digits.data[:TRAINING_ROWS] / FULL_INK
train_labels = digits.target[:TRAINING_ROWS]
train_d = np.eye(CLASSES)[train_labels]
test_x = digits.data[TRAINING_ROWS:] / FULL_INK
test_labels = digits.target[TRAINING_ROWS:]


def first_prototypes(per_class, seed):
    """Return random training pictures, so many of each class, and their classes."""
    rng = np.random.default_rng(seed)
    rows = []
    for k in range(CLASSES):
        rows_of_class = np.flatnonzero(train_labels == k)
        rows.extend(rng.choice(rows_of_class, size=per_class, replace=False))
    return train_x[rows], train_labels[rows]


def accuracy_of(W, classes):
    """Return the share of the test pictures whose nearest prototype has the right class."""
    winners = [nearest(W, picture) for picture in test_x]
    return np.mean(classes[winners] == test_labels)


def compare(per_class):
    """Return the median test accuracy before training, after competitive learning, and after LVQ1."""
    results = []
    for seed in SEEDS:
        W, classes = first_prototypes(per_class, seed)
        alone = nl.Network(W.shape[1], [layers.Competitive(len(W))])
        alone.layers[0].weights = W
        nl.train(alone, rules.Competitive(DIGIT_RATE), train_x, epochs=EPOCHS)
        taught = lvq_network(W, classes)
        nl.train(taught, rules.LVQ1(DIGIT_RATE), train_x, train_d, epochs=EPOCHS)
        candidates = [W, alone.layers[0].weights, taught.layers[0].weights]
        results.append([accuracy_of(prototypes, classes) for prototypes in candidates])
    return np.median(results, axis=0)


SIZES = [1, 2, 4, 8]
accuracies = np.array([compare(per_class) for per_class in SIZES])
accuracy_of_all = accuracy_of(train_x, train_labels)
print(f"\nThese are the median test accuracies of {len(SEEDS)} runs.")
for per_class, (untrained, unlabelled, by_lvq) in zip(SIZES, accuracies, strict=True):
    results_in_words = f"untrained {untrained:.0%}, competitive {unlabelled:.0%}, LVQ1 {by_lvq:.0%}"
    print(f"With {per_class} for each class: {results_in_words}")
print(f"With every training picture as a prototype, the accuracy is {accuracy_of_all:.1%}.")

figure, ax = plots.panels()
ax.plot(SIZES, accuracies, "o-", label=["untrained", "competitive learning", "LVQ1"])
ax.axhline(accuracy_of_all, color="grey", linestyle="--", label="all the training pictures")
ax.set(xlabel="prototypes for each class", ylabel="test accuracy", xticks=SIZES)
ax.legend()
plots.show(figure, "21_accuracy")

# %% [markdown]
# All three curves rise with the number of prototypes. LVQ1 lies above competitive learning at every size, so
# the teacher's sign does help. The dashed line belongs to the *nearest-neighbour classifier*, which keeps
# every training picture as a prototype. With 80 prototypes, LVQ1 comes within about two percentage points of
# it, and needs a fifteenth of the memory and of the distances.
#
# The estimator `models.LVQ` does all these steps for us. It runs LVQ1 and then LVQ3, with falling rates. Its
# setting `prototypes` is the number for each class, and `scale=False` stops it from rescaling the inputs. A
# prototype has the form of an input, so we can look at what has been learned. `plots.patterns` draws each row
# of a table as a picture.

# %%
PER_CLASS = 2

reader = models.LVQ(prototypes=PER_CLASS, scale=False).fit(train_x, train_labels)
learned_pictures = reader.prototypes_.clip(0, 1)  # A push can take a pixel a little outside this range.
plots.show(plots.patterns(learned_pictures, titles=list(reader.prototype_classes_)), "21_prototypes")

# %% [markdown]
# Each prototype is a blurred digit, since it is a kind of average of the pictures that it has won. Where
# people write a digit in different ways, its two prototypes can share the styles between them. Here, one
# prototype of the 1 has a foot, and the other is a plain stroke.
#
# ## A failure: learning by forgetting
#
# So far, all the samples were there from the start. Suppose now that the world changes. We take the petals of
# the irises of lesson 4, now with all three species. We put a prototype at the mean of each of the first two,
# *setosa* and *versicolor*. Then the third species arrives, and competitive learning goes on with its 50
# flowers alone.

# %%
SPECIES = range(3)

iris = load_iris()
petals = iris.data[:, 2:]  # These are the length and the width of a petal, in centimetres.
is_new = iris.target == 2


def distances_after_newcomers(rate):
    """Learn from the third species only, and return each species' mean distance to its winners."""
    net = nl.Network(2, [layers.Competitive(2)])
    net.layers[0].weights = [petals[iris.target == 0].mean(axis=0), petals[iris.target == 1].mean(axis=0)]
    nl.train(net, rules.Competitive(rate), petals[is_new], epochs=1)
    W = net.layers[0].weights
    distances = np.array([np.linalg.norm(petal - W[nearest(W, petal)]) for petal in petals])
    return np.array([distances[iris.target == k].mean() for k in SPECIES])


print("\nThe mean distance to the nearest prototype, in cm, for", ", ".join(iris.target_names))
for rate in [0.0001, 0.1]:
    print(f"At the rate {rate}: {distances_after_newcomers(rate).round(2)}")

# %% [markdown]
# At the low rate, the old species keep their prototypes, but the newcomer, *virginica*, stays far from both.
# The network is *stable*, and learns nothing. At the high rate, the second prototype moves over to
# *virginica*, and leaves *versicolor* about three times as far from a prototype as it was. The network is
# *plastic*, which means able to change, and it forgets. This is the *stability–plasticity dilemma*. No rate
# solves it, because the winner must learn every input, however unlike itself that input is.
#
# ## The cure: adaptive resonance
#
# *Adaptive resonance theory* (ART) lets the winner learn only if it is similar enough to the input. If no
# prototype is, the network adds a new one. It needs no teacher. In ART, a cluster is called a *category*, and
# its prototype a *template*.

# %%
plots.show(search_and_reset(), "21_search_and_reset")

# %% [markdown]
# Follow the arrows first; we will define the formulas in the boxes in a moment. The input goes up to the
# *recognition layer*, where the categories compete. The winner sends its template back down to the
# *comparison layer*, as if to say "this is what I expect to see". If the template matches the input, the two
# layers confirm each other. This is called *resonance*, and only then does the winner learn. Otherwise a
# *reset* silences the winner for this input, and the others compete again.
#
# We begin with *ART1*, whose inputs and templates consist of zeros and ones. Think of each 1 as a feature
# that is present. We write $w_j$ for the template of category $j$, and need two new symbols. The vector
# $x \wedge w$ takes the smaller number in each place, so it holds the features that $x$ and $w$ have in
# common. The number $\lvert x \rvert$ is the sum of the elements of $x$, so it counts the features. The
# *overlap* $\lvert x \wedge w \rvert$ therefore counts the common features.
#
# **The choice.** The categories are tried in the order of their scores, the highest first:
#
# $$v_j = \frac{\lvert x \wedge w_j \rvert}{\alpha + \lvert w_j \rvert}.$$
#
# This is nearly the share of the *template* that is found in the input. Without the division, a template with
# many ones would win just because it is large. The small *choice parameter* $\alpha$, which has nothing to do
# with momentum, decides between templates that are both found completely: $3 / 3.1$ is more than $1 / 1.1$,
# so the one with more features goes first.
#
# **The test.** A template with a single feature can score well and still describe the input badly. So we also
# ask the opposite question: what share of the *input* is found in the template? This share is the *match*.
# The category resonates if
#
# $$\frac{\lvert x \wedge w_j \rvert}{\lvert x \rvert} \ge \rho .$$
#
# The number $\rho$ (the Greek letter rho) is the *vigilance*. We choose it between 0 and 1, and a higher
# vigilance demands a closer likeness.
#
# **The learning.** The category that resonates keeps only the features that it shares with the input:
#
# $$w_j \leftarrow x \wedge w_j .$$
#
# One unused neuron always takes part in the search, with a template of all ones. For it, $x \wedge w = x$, so
# its match is 1, and it passes any test. If the search reaches it, it learns $w = x$, and becomes a new
# category. So every search ends, and the network is plastic. It is also stable, because a weight can fall but
# never rise. A template cannot wander back and forth, and on a fixed set of inputs the learning must stop.
#
# ### A worked example
#
# Take two categories, with $\rho = 0.6$ and $\alpha = 0.1$. The input has three features. We write it as
# $x = 10110$, which is short for $(1, 0, 1, 1, 0)$.
#
# | template | $x \wedge w$ | score $v$ | match | what happens |
# |---|---|---|---|---|
# | 10000 | 10000 | $1 / 1.1 = 0.91$ | $1/3$ | It is tried first, and is reset. |
# | 01110 | 00110 | $2 / 3.1 = 0.65$ | $2/3$ | It is tried second, and resonates. |
# | 11111, unused | 10110 | $3 / 5.1 = 0.59$ | $3/3$ | The search does not reach it. |
#
# The second template becomes 00110. With $\rho = 0.7$, it too would have been reset, and the input would have
# started a third category.
#
# ### From scratch
#
# `np.minimum` is our $\wedge$, and `np.vstack` puts a further row under a table. `np.argsort(-scores)` lists
# the rows from the highest score to the lowest, and `kind="stable"` keeps equal scores in their order. After
# `break`, `j` keeps the number of the row at which the loop stopped. To give the library's `models.ART1` our
# two templates, we fit it to them: they have no feature in common, so each becomes a category.


# %%
def art_step(templates, x, vigilance, choice):
    """Return the templates, one a row, after an ART network has learned the input x."""
    unused = np.ones(len(x))
    W = np.vstack([templates, unused])
    overlaps = np.minimum(x, W).sum(axis=1)
    scores = overlaps / (choice + W.sum(axis=1))
    matches = overlaps / x.sum()
    for j in np.argsort(-scores, kind="stable"):
        if matches[j] >= vigilance:
            break  # Category j resonates, so the search ends.
    W[j] = np.minimum(x, W[j])
    is_new_category = j == len(templates)
    return W if is_new_category else W[:-1]


templates = np.array([[1, 0, 0, 0, 0], [0, 1, 1, 1, 0]])
pattern = np.array([1, 0, 1, 1, 0])
our_templates = art_step(templates, pattern, vigilance=0.6, choice=0.1)
print("\nOur templates are now")
print(our_templates)

art = models.ART1(vigilance=0.6, choice=0.1).fit(templates)
search = art.trace(np.array([pattern]))
print("The library's search, with a number for each category and one for the unused neuron:")
for name in ["v", "match", "reset", "y"]:
    print(f"  {name}: {search[name][0].round(2)}")
art.partial_fit(np.array([pattern]))
print("Its templates equal ours:", np.array_equal(art.templates_, our_templates))

# %% [markdown]
# `trace` shows the search without changing the model. It has the scores and matches of our table, a 1 for the
# category that was reset, and the output $y = 1$ for the one that resonated. The method `partial_fit` makes
# one pass over the rows that it is given, and keeps what the model has learned before. `fit` starts afresh,
# and repeats its passes until nothing changes.
#
# ## Fuzzy ART: categories as boxes
#
# The same three formulas accept any numbers between 0 and 1, and the network is then called *Fuzzy ART*. But
# there is a difficulty. Taking the minimum again and again remembers only how small each input has been, and
# all templates sink toward zero. So we give the network each input together with its *complement*, as
# $(x,\ 1 - x)$. This is *complement coding*. The smallest $1 - x$ remembers the largest $x$.
#
# Take a single input, and a category whose members have run from the lowest value $l$ to the highest value
# $h$. Its template is $w = (l,\ 1 - h)$. When a new $x$ arrives,
#
# $$(x,\ 1 - x) \wedge w = \big(\min(x, l),\ \ 1 - \max(x, h)\big).$$
#
# This is the template of the same interval, stretched just enough to hold $x$. Its two elements add up to 1
# minus the length of the stretched interval. For example, the interval from 0.1 to 0.6 has the template
# $(0.1,\ 0.4)$. The input 0.7 is coded as $(0.7,\ 0.3)$, and their minimum is $(0.1,\ 0.3)$, which is the
# interval from 0.1 to 0.7. Its length is 0.6, and the overlap is $0.1 + 0.3 = 1 - 0.6$.
#
# With $n$ inputs, a category has an interval for each, so it is a *box*. The $n$ lowest values form its
# *lowest corner*, and the $n$ highest values its *highest corner*. The template has $2n$ elements: first the
# lowest corner, and then the complement of the highest. Let $S$ be the sum of the lengths of the $n$
# stretched intervals. Each interval adds 1 minus its length to the overlap, so the overlap is $n - S$. The
# coded input always adds up to $n$. The test therefore becomes
#
# $$\frac{n - S}{n} \ge \rho, \qquad \text{that is,} \qquad S \le n\,(1 - \rho).$$
#
# In words, a box may grow to take in a sample, as long as it stays below a size that the vigilance sets.
#
# We now repeat the experiment with the irises. We divide the measurements by 10 cm to bring them between 0
# and 1, and `scale=False` tells the model to leave them so. The model does the complement coding itself.
#
# We allow the length and the width of a box to add up to 3.6 cm. That is $S = 0.36$, so
# $\rho = 1 - 0.36 / 2 = 0.82$. We chose this size by looking at how widely one species spreads, so it is
# knowledge that we give to the network. `boxes_` holds the two corners of each box, and Matplotlib's
# `Rectangle` draws a box from its lowest corner and its two sides. `predict` gives the category of each row,
# without learning.

# %%
RULER = 10  # No petal is longer than this many centimetres.
VIGILANCE = 0.82

flowers = petals / RULER


def draw_boxes(model, rows, ax):
    """Draw the chosen flowers in the colours of their species, and the model's boxes, in centimetres."""
    for k in SPECIES:
        shown = petals[rows & (iris.target == k)]
        ax.plot(shown[:, 0], shown[:, 1], ".", label=iris.target_names[k])
    for lowest, highest in RULER * model.boxes_:
        length, width = highest - lowest
        ax.add_patch(Rectangle(lowest, length, width, fill=False))
    ax.set(xlabel="petal length (cm)", title=f"number of categories: {len(model.boxes_)}")


def meet_a_new_species(vigilance):
    """Learn two species and then the third, and return a figure of the boxes before and after."""
    figure, (left, right) = plots.panels(1, 2, size=(8, 3.4), sharex=True, sharey=True)
    model = models.FuzzyART(vigilance, scale=False)
    model.partial_fit(flowers[~is_new])
    old_categories = model.predict(flowers[~is_new])
    draw_boxes(model, ~is_new, left)

    model.partial_fit(flowers[is_new])
    kept = np.sum(model.predict(flowers[~is_new]) == old_categories)
    print(f"\nOf the {len(old_categories)} old flowers, {kept} are still in their old category.")
    draw_boxes(model, np.full(len(flowers), True), right)
    left.set_ylabel("petal width (cm)")
    left.legend(loc="upper left")
    return figure


vigilances = [0.5, 0.7, 0.75, 0.82, 0.9, 0.95, 0.99]
plots.slider(meet_a_new_species, "21_boxes", vigilance=vigilances, start=VIGILANCE)

# %% [markdown]
# The colours are for us, since the network never sees the species. On the left, it has made one box for each
# of the two species. On the right, *virginica* has arrived. The second box has grown a little to take in some
# of its smaller flowers, and a third box has appeared for the rest. No box has given up any ground. Nearly
# all the old flowers keep their category, but not quite all: a flower that lies in two boxes goes to the
# smaller one. Inside a box, $x \wedge w = w$, so the score is $\lvert w \rvert / (\alpha + \lvert w \rvert)$,
# and a smaller box has a larger $\lvert w \rvert$.
#
# Move the slider to change the vigilance. At 0.5, one box swallows all three species. At 0.99, there are more
# than 50 tiny boxes. In each case, read how many of the old flowers keep their category.
#
# ART can also say "I do not know". `predict` returns $-1$ for a row whose search ends at the unused neuron,
# whereas LVQ names a class for any input, however strange it is.
#
# The price is that we must choose the vigilance, and that the result depends on the order of the rows. We
# count the categories after one pass, in ten random orders.

# %%
ORDERS = 10

rng = np.random.default_rng(0)
category_counts = {}
print()
for vigilance in [VIGILANCE, 0.9, 0.99]:
    counts = []
    for _ in range(ORDERS):
        model = models.FuzzyART(vigilance, scale=False).partial_fit(rng.permutation(flowers))
        counts.append(len(model.boxes_))
    category_counts[vigilance] = counts
    print(f"With the vigilance {vigilance}, there are from {min(counts)} to {max(counts)} categories.")

# %% [markdown]
# At 0.99, the sides of a box may add up to only 2 mm. The small chance differences between flowers then
# create new categories, and three species become about fifty categories. This is called *category
# proliferation*. To avoid it, work out the vigilance from the largest difference that you are willing to
# ignore, as we did above.
#
# ## Summary
#
# - LVQ gives each prototype a class, and answers with the class of the nearest one.
# - LVQ1 moves the winner by $\pm\eta\,(x - w)$: toward a sample of its own class, and away from any other.
#   LVQ2.1 and LVQ3 move the two nearest prototypes, to adjust the border between them.
# - A fixed set of prototypes is either stable or plastic, depending on the rate.
# - ART tries its categories in the order of their scores. The first whose match reaches the vigilance learns
#   $w \leftarrow x \wedge w$. If that is the unused neuron, a new category is born.
# - In Fuzzy ART, a category is a box that can only grow, up to a size that the vigilance sets.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **21.1**, by hand. Class A has its prototype at 0, and class B has its prototype at 10. The sample 6
#   belongs to class A. Give both prototypes, A's first, after one step of LVQ1 with $\eta = 0.5$.
# - **21.2**, in code. `match(x, w)` should return the number that ART compares with the vigilance, for the
#   input `x` and the template `w`. Both are vectors of numbers between 0 and 1. Use them as they are, without
#   adding complements.
# - **21.3**, by hand. A category of Fuzzy ART is the box with the lowest corner $(0.2,\ 0.3)$ and the highest
#   corner $(0.5,\ 0.4)$. The sample $(0.7,\ 0.1)$ arrives. Use complement coding, and give the category's
#   score for $\alpha = 0.9$, and its match.
# - **21.4**, in code. `train_lvq21(W, classes, x, labels, rate, window, epochs)` should train the prototypes
#   `W` by LVQ2.1, and return the new ones without changing `W`. `window` is $u$, and there may be more than
#   two classes. In each epoch, take the rows of `x` in order.


# %%
def match(x, w):
    raise NotImplementedError


def train_lvq21(W, classes, x, labels, rate, window, epochs):
    raise NotImplementedError


print()
nl.course.check("21.1", ...)
nl.course.check("21.2", match)
nl.course.check("21.3", ...)
nl.course.check("21.4", train_lvq21)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **21.5**. Make the simulated data `x, labels = nl.datasets.moons(300, noise=0.12)`, two half circles that
#   reach into each other. Fit `models.LVQ` with 1 and with 4 prototypes for each class. Draw each model with
#   `plots.show(model.plot(x, labels), "moons")`, which shows the classes on the left and each prototype's
#   region on the right. Why is one prototype for each class too few?
# - **21.6**. Start from `first_prototypes(2, seed=0)`, and train an `lvq_network` on the digits for 100
#   epochs, once with `rules.LVQ21(0.05)` and once with `rules.LVQ3(0.05)`. Compare the mean distance from a
#   training picture to its nearest prototype. Which rule keeps the prototypes among the pictures, and why?
# - **21.7**. Run `meet_a_new_species` with the vigilances 0.7 and 0.95. Before you look, work out in
#   centimetres how large a box may become. Does either value find the species?
#
# ## Sources
#
# - Kohonen (1990), *The self-organizing map*, which describes LVQ1, LVQ2 and LVQ3.
# - Carpenter and Grossberg (1987), *A massively parallel architecture for a self-organizing neural pattern
#   recognition machine*, on ART1.
# - Carpenter, Grossberg and Rosen (1991), *Fuzzy ART: fast stable learning and categorization of analog
#   patterns by an adaptive resonance system*.
# - The digits are from Alpaydin and Kaynak (1998), and the irises from Anderson, as printed in Fisher (1936).
