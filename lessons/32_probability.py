# %% [markdown]
# # 32. Probability
#
# Your program reads 80% of some handwritten digits correctly, and your friend's reads 78%. Is yours better,
# or were you lucky? Chance enters every experiment in this course. The data are a few cases out of many, the
# measurements contain errors, and a network starts from random weights. We need a way to say how much of a
# result is chance.
#
# **After this lesson you will be able to**
#
# - calculate with probabilities, and describe data by their mean, spread and correlation,
# - say how far a measured mean or accuracy can be trusted,
# - fit a distribution to data by its likelihood, and report a random experiment honestly.
#
# **You need first:** arrays, masks and the dot product (lesson 30), and finding a minimum from the derivative
# (lesson 31). You need not know any probability.

# %%
import numpy as np
from scipy import stats
from sklearn.datasets import load_breast_cancer, load_digits

import neurolab_ro as nl
from neurolab_ro import plots
from neurolab_ro.plots.diagrams.probability import probability_tree, repeated_studies

nl.course.begin()

# %% [markdown]
# ## Probability and random numbers
#
# An *event* is something that may or may not happen, such as "the die shows a six". Its *probability* $P$ is
# the share of the trials in which it happens, if we repeat the trial very many times. So a probability lies
# between 0 and 1. If two events cannot happen together, the probability that one of them happens is the sum
# of their probabilities. The probabilities of all the possible outcomes add up to 1.
#
# A computer imitates chance with a *random generator*. It calculates numbers that look random from a starting
# number, the *seed*. The same seed always gives the same numbers, so that anyone can repeat our experiment.
# Here we simulate a die. `rng.integers(1, 7)` draws whole numbers from 1 up to, but not including, 7, and
# `size` says how many. Python reads `100_000` as 100000, and the format `,` prints it as 100,000.

# %%
rng = np.random.default_rng(seed=0)
for count in [10, 1000, 100_000]:
    throws = rng.integers(1, 7, size=count)
    share_of_sixes = np.mean(throws == 6)
    print(f"In {count:,} simulated throws, the share of sixes is {share_of_sixes:.3f}.")

# %% [markdown]
# With many throws, the share settles near $1/6 = 0.167$. This is called the *law of large numbers*. The
# generator has other methods too: `rng.uniform(a, b)` draws any number between `a` and `b`, `rng.choice`
# draws elements of an array, and `rng.permutation` shuffles one.
#
# ## Conditional probability and independence
#
# A network that sorts samples into classes answers questions of this kind: how probable is the class, *given*
# what we have measured? The *conditional probability* of an event $A$ given an event $B$ is the share of $A$
# among only those cases in which $B$ happens:
#
# $$P(A \mid B) = \frac{P(A \text{ and } B)}{P(B)}.$$
#
# Our data describe 569 breast tumours, by measurements of the *nuclei* of their cells under a microscope. A
# nucleus is the round centre of a cell. Of these tumours, 212 are malignant (they are cancer), and the others
# are benign (they are not). Let us pick one at random, and call its nuclei large if their radius is above 15,
# in the units of the data set.

# %%
plots.show(probability_tree(), "32_probability_tree")

# %% [markdown]
# The tree first splits the tumours by their nuclei, and then by their diagnosis. Knowing nothing, we have
# $P(\text{malignant}) = 212/569 = 0.37$. If we learn that the nuclei are large, only the upper branch
# remains, and $P(\text{malignant} \mid \text{large}) = 161/173 = 0.93$. The order matters, since
# $P(\text{large} \mid \text{malignant})$ is $161/212 = 0.76$. In NumPy, a condition is a mask.

# %%
RADIUS = 0  # These are the columns of the three features that we use.
TEXTURE = 1
AREA = 3
MALIGNANT = 0  # This is the label of a malignant tumour.
LARGE_RADIUS = 15

tumours = load_breast_cancer()
is_malignant = tumours.target == MALIGNANT
is_large = tumours.data[:, RADIUS] > LARGE_RADIUS
print(f"\nP(malignant) = {is_malignant.mean():.2f}")
print(f"P(malignant | large) = {is_malignant[is_large].mean():.2f}")
print(f"P(large | malignant) = {is_large[is_malignant].mean():.2f}")

# %% [markdown]
# If we multiply the definition by $P(B)$, we get $P(A \text{ and } B) = P(B)\, P(A \mid B)$: probabilities
# multiply along a branch of the tree. If several branches end in the same event, we add their probabilities,
# so $P(\text{malignant}) = 0.30 \cdot 0.93 + 0.70 \cdot 0.13 = 0.37$. Since "$A$ and $B$" is the same as "$B$
# and $A$", we can also turn a condition round, by *Bayes' rule*:
#
# $$P(B \mid A) = \frac{P(A \text{ and } B)}{P(A)} = \frac{P(B)\, P(A \mid B)}{P(A)}.$$
#
# In words, we divide one branch by the sum of all the branches that end in $A$. For the tumours,
# $P(\text{large} \mid \text{malignant}) = 0.304 \cdot 0.931 / 0.373 = 0.76$, as we counted above.
#
# Two events are *independent* if knowing one does not change the probability of the other, so that
# $P(A \mid B) = P(A)$. Then the product along a branch becomes
#
# $$P(A \text{ and } B) = P(A)\, P(B).$$
#
# Two throws of a die are independent, so two sixes have the probability $1/36$. The size of the nuclei and
# the diagnosis are not independent, and that is why one can be predicted from the other.
#
# ## Expectation and variance
#
# A *random variable* is a number that depends on chance, such as the reward that a learning program gets for
# an action (lesson 9). Its *distribution* lists its possible values $x_k$ with their probabilities $p_k$. In
# many trials, the value $x_k$ comes up in the share $p_k$ of them, so the average of all the results
# approaches
#
# $$\mu = \mathbb{E}[x] = \sum_k p_k\, x_k .$$
#
# This is the *expectation*, or the *mean* of the distribution. In words, we weight each value by its
# probability. The letter $\mu$ is read "mu", and $\mathbb{E}$ has nothing to do with the loss $E$.
#
# To measure how widely the values are spread, we take their *deviations* $x - \mu$. These average to zero, so
# we square them first. The result is the *variance*:
#
# $$\sigma^2 = \operatorname{Var}(x) = \mathbb{E}[(x - \mu)^2] = \sum_k p_k\, (x_k - \mu)^2 .$$
#
# Its square root $\sigma$ (sigma) is the *standard deviation*. It has the same unit as $x$, and we can think
# of it as a typical distance from the mean.
#
# **A worked example.** A reward is 1, 2 or 6, with the probabilities 0.5, 0.3 and 0.2. Its expectation is
# $0.5 + 0.6 + 1.2 = 2.3$. The deviations are $-1.3$, $-0.3$ and $3.7$, so the variance is
# $0.5 \cdot 1.69 + 0.3 \cdot 0.09 + 0.2 \cdot 13.69 = 3.61$, and $\sigma = 1.9$.
#
# An expectation is a weighted sum, so the expectation of $x + y$ is the sum of their expectations.
# Multiplying $x$ by a constant $c$ multiplies the mean and every deviation by $c$, and so the variance by
# $c^2$.
#
# ## Describing data
#
# With real data we do not know the probabilities. We have $N$ measured values $x_n$, and we *estimate* $\mu$
# and $\sigma^2$ by giving each value the weight $1/N$:
#
# $$\bar x = \frac1N \sum_n x_n, \qquad s^2 = \frac1N \sum_n (x_n - \bar x)^2 .$$
#
# The values 1, 3, 6 and 10 have the mean $\bar x = 5$. Their deviations are $-4$, $-2$, 1 and 5, so
# $s^2 = 46/4 = 11.5$ and $s = 3.39$. NumPy calls these `mean`, `var` and `std`. Values lie a little nearer to
# their own mean than to the true $\mu$, so many books divide by $N - 1$ to make up for it. NumPy does so if
# it is given `ddof=1`. For large $N$ the difference is slight.
#
# The *median*, `np.median`, is the middle value after sorting, or the mean of the two middle ones, here 4.5.
# If the 10 were mistyped as 100, the mean would jump to 27.5, but the median would not move. Such a value far
# from the others is an *outlier*. The *quantile* $q$, `np.quantile(x, q)`, is the value below which the share
# $q$ of the data lies. The median is the quantile 0.5, and the quantiles 0.25 and 0.75, the *quartiles*,
# enclose the middle half.
#
# Features often have very different sizes, and in a weighted sum, the large ones would drown the small ones.
# So before training we usually *standardise* each feature:
#
# $$z_n = \frac{x_n - \bar x}{s}.$$
#
# In words, $z$ says how many standard deviations a value lies above the mean. Our 10 becomes $5/3.39 = 1.47$.
# A standardised feature has the mean 0 and the standard deviation 1, whatever its unit was. A feature that
# never varies has $s = 0$, and cannot be standardised.
#
# ### Two features together
#
# Do two features rise and fall together? Multiply their deviations. The product is positive if both lie on
# the same side of their means, and negative if they lie on opposite sides. The mean of these products is the
# *covariance*. Dividing it by both standard deviations removes the units, and gives the *correlation* $r$:
#
# $$\operatorname{Cov}(x, y) = \frac1N \sum_n (x_n - \bar x)(y_n - \bar y), \qquad
# r = \frac{\operatorname{Cov}(x, y)}{s_x\, s_y}.$$
#
# Pair our four values with $y$ = 1, 5, 2 and 8, whose deviations are $-3$, 1, $-2$ and 4, and whose standard
# deviation is 2.74. The covariance is $(12 - 2 - 2 + 20)/4 = 7$, and $r = 7/(3.39 \cdot 2.74) = 0.75$.
#
# The factors $1/N$ cancel in $r$, and what remains is the dot product of the two vectors of deviations,
# divided by their lengths. So $r$ is the cosine of lesson 30, and lies between $-1$ and 1. It is 1 if the
# points lie on a rising straight line, and $-1$ on a falling one.
#
# For two random variables with the means $\mu_x$ and $\mu_y$, the covariance is the expectation
# $\mathbb{E}[(x - \mu_x)(y - \mu_y)]$. They are *independent* if the value of one tells us nothing about the
# other. Whatever the deviation of $x$ is, those of $y$ then still average to zero, and so do the products. So
# independent variables have a covariance of zero, and its estimate from data is near zero. The reverse is not
# true, as exercise 32.5 shows.
#
# For a whole table, the *covariance matrix* holds the covariance of features $i$ and $j$ in row $i$ and
# column $j$. Its diagonal holds the variances. If $Z$ is the centred table, each sum of products is the dot
# product of two of its columns, so the matrix is $Z^\top Z / N$. Lesson 6 is about its eigenvectors.
#
# ### From scratch
#
# The correlations are the covariances of the standardised features. To compare with NumPy's `np.cov` and
# `np.corrcoef`, we must transpose our table, since they expect a *row* for each feature.


# %%
def standardise(X):
    """Return the table with each column brought to the mean 0 and the standard deviation 1."""
    deviations = X - X.mean(axis=0)
    variances = np.mean(deviations**2, axis=0)
    return deviations / np.sqrt(variances)


def covariance_matrix(X):
    """Return the covariance of every column of the table with every column."""
    Z = X - X.mean(axis=0)
    return Z.T @ Z / len(X)


def correlation_matrix(X):
    """Return the correlation of every column of the table with every column."""
    return covariance_matrix(standardise(X))


small_table = np.array([[1.0, 1.0], [3.0, 5.0], [6.0, 2.0], [10.0, 8.0]])
print("\nThe covariance matrix of the worked example is")
print(covariance_matrix(small_table))

features = tumours.data[:, [RADIUS, TEXTURE, AREA]]
correlations = correlation_matrix(features)
print("The correlations of the radius, the texture and the area of the nuclei are")
print(correlations.round(2))

covariance_difference = np.abs(covariance_matrix(features) - np.cov(features.T, ddof=0)).max()
correlation_difference = np.abs(correlations - np.corrcoef(features.T)).max()
print(f"Our covariances differ from NumPy's by at most {covariance_difference:.1g},")
print(f"and our correlations by at most {correlation_difference:.1g}.")

# %% [markdown]
# The radius and the area have a correlation of 0.99, so they tell us nearly the same thing. The texture,
# which measures how unevenly grey a nucleus is, has only 0.32 with either.
#
# ## The normal distribution
#
# A measurement can take any value in a range, so we cannot list a probability for each. We describe it by a
# *density* $p(x)$, a curve whose area over an interval is the probability of a value in that interval. The
# whole area is 1. The most important density is the bell of the *normal*, or *Gaussian*, distribution:
#
# $$p(x) = \frac{1}{\sigma \sqrt{2\pi}} \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right).$$
#
# The exponential is largest at the mean $\mu$, and falls quickly once $x$ is more than a standard deviation
# $\sigma$ away. The factor in front makes the area 1. About 68% of the values lie within $\sigma$ of the
# mean, and 95% lie within $1.96\,\sigma$. `rng.normal(loc, scale, size)` draws such values, with the mean
# `loc` (0 if we leave it out) and the standard deviation `scale` (1 if we leave it out). We will use it for
# starting weights, and for simulated errors of measurement, which are called *noise*.
#
# This distribution is common because of the *central limit theorem*, which we state without proof: a sum of
# many small independent effects is nearly normal, whatever the distribution of each effect is.
#
# ## Likelihood
#
# Which normal distribution fits some data best? For a given $\mu$ and $\sigma$, we can ask how probable our
# data would be. If the values are independent, their densities multiply. This product, seen as a function of
# the parameters, is the *likelihood* $L$, and the method of *maximum likelihood* chooses the parameters that
# make it largest.
#
# A product of a thousand small numbers is too small for a computer, which rounds it to zero. So we take the
# natural logarithm, `np.log`, which turns a product into a sum. The logarithm always rises with its argument,
# so the *log-likelihood* $\ln L$ has its maximum at the same place as $L$. The logarithm also undoes the
# exponential, and $\ln(1/a) = -\ln a$, so one value contributes
#
# $$\ln p(x_n) = -\ln(\sigma \sqrt{2\pi}) - \frac{(x_n - \mu)^2}{2\sigma^2}.$$
#
# We add this up over the $N$ values:
#
# $$\ln L = \sum_n \ln p(x_n) = -N \ln(\sigma \sqrt{2\pi}) - \frac{1}{2\sigma^2} \sum_n (x_n - \mu)^2 .$$
#
# Only the last sum contains $\mu$, and it has a minus sign in front. So **the most likely $\mu$ is the one
# with the least squared error.** This is a reason for the squares of lesson 31, and lesson 35 derives other
# losses in the same way. At the maximum, both partial derivatives are zero. For the first, $(x_n - \mu)^2$
# has the derivative $-2(x_n - \mu)$. For the second, $\ln(\sigma \sqrt{2\pi})$ has the derivative $1/\sigma$,
# and $1/\sigma^2$ has $-2/\sigma^3$:
#
# $$\begin{aligned}
# \frac{\partial \ln L}{\partial \mu} &= \frac{1}{\sigma^2} \sum_n (x_n - \mu) = 0, \\
# \frac{\partial \ln L}{\partial \sigma} &= -\frac{N}{\sigma} + \frac{1}{\sigma^3} \sum_n (x_n - \mu)^2 = 0 .
# \end{aligned}$$
#
# The first says that $\sum_n x_n = N\mu$, so $\mu = \bar x$, and the second then gives $\sigma^2 = s^2$.
# These are the estimates that we already use. Let us fit the radii of the benign tumours, and compare with
# SciPy's `stats.norm`, whose `pdf` is the density and whose `logpdf` is its logarithm. The sign `~` turns a
# mask into its opposite.


# %%
def log_likelihood(values, mu, sigma):
    """Return the log-likelihood of a normal distribution for independent values."""
    squared_error = np.sum((values - mu) ** 2)
    log_of_factor = -np.log(sigma * np.sqrt(2 * np.pi))
    return len(values) * log_of_factor - squared_error / (2 * sigma**2)


benign_radii = tumours.data[~is_malignant, RADIUS]
best_mu = benign_radii.mean()
best_sigma = benign_radii.std()
print(f"\nThe benign radii have the mean {best_mu:.2f} and the standard deviation {best_sigma:.2f}.")
for mu in [best_mu - 1, best_mu, best_mu + 1]:
    ours = log_likelihood(benign_radii, mu, best_sigma)
    scipys = stats.norm.logpdf(benign_radii, mu, best_sigma).sum()
    print(f"For μ = {mu:.2f}, our log-likelihood is {ours:.3f}, and SciPy's is {scipys:.3f}.")

# %% [markdown]
# The log-likelihood is highest, which here means least negative, at the mean. To see whether the bell fits at
# all, we draw a *histogram* with `ax.hist`. It cuts the axis into intervals, called *bins*, and draws a bar
# for the number of values in each. With `density=True`, the bars have a total area of 1, like a density.

# %%
BINS = 25


def draw_normal_fit(ax, values, name):
    """Draw a histogram of the values, their median, and the most likely normal density."""
    grid = np.linspace(values.min(), values.max(), 200)
    ax.hist(values, bins=BINS, density=True, color="lightgrey")
    ax.plot(grid, stats.norm.pdf(grid, values.mean(), values.std()), label="normal")
    ax.axvline(np.median(values), color="black", linestyle=":", label="median")  # This is a vertical line.
    ax.set(xlabel=name, ylabel="density")
    ax.legend()


areas = tumours.data[:, AREA]
print(f"\nThe areas have the mean {areas.mean():.0f} and the median {np.median(areas):.0f}.")
print(f"Their quartiles are {np.quantile(areas, 0.25):.0f} and {np.quantile(areas, 0.75):.0f}.")
figure, (left, right) = plots.panels(1, 2)
draw_normal_fit(left, benign_radii, "radius, benign tumours")
draw_normal_fit(right, areas, "area, all tumours")
plots.show(figure, "32_normal_fits")

# %% [markdown]
# On the left, the bell follows the bars well, and the median lies under its top. On the right it does not.
# The areas are *skewed*: they have a long tail of large values, which pulls the mean well above the median.
# Maximum likelihood finds the best bell, but it cannot tell us that a bell was the wrong shape.
#
# ## How far can we trust a mean?
#
# Our data are a few cases from a much larger *population*, such as all patients. Another study would draw
# other cases, and get another mean. So the mean $\bar x$ is itself a random variable, as the diagram shows,
# and we want to know its spread.

# %%
plots.show(repeated_studies(), "32_repeated_studies")

# %% [markdown]
# We begin with a sum of two variables. Its deviation is the sum of their deviations. We square this sum with
# $(a + b)^2 = a^2 + b^2 + 2ab$, and take the expectation of each term:
#
# $$\operatorname{Var}(x + y) = \operatorname{Var}(x) + \operatorname{Var}(y) + 2 \operatorname{Cov}(x, y).$$
#
# For independent variables the covariance is zero, so the variances add. The sum of $N$ independent values
# therefore has the variance $N\sigma^2$. The mean is this sum times $1/N$, which multiplies the variance by
# $1/N^2$, and leaves $\sigma^2 / N$. The square root of this is the *standard error* of the mean. We do not
# know $\sigma$, so we put our estimate $s$ in its place:
#
# $$\text{SE} = \frac{s}{\sqrt N}.$$
#
# In words, a mean is less uncertain than one value by the square root of the number of values. To halve the
# uncertainty, we need four times as much data.
#
# By the central limit theorem, a mean of many values is nearly normal. So in about 95% of all studies,
# $\bar x$ lies within 1.96 standard errors of $\mu$, and the interval
#
# $$\text{from} \quad \bar x - 1.96\, \text{SE} \quad \text{to} \quad \bar x + 1.96\, \text{SE}$$
#
# contains $\mu$. It is called a 95% *confidence interval*.
#
# **A worked example.** An accuracy is a mean of values that are 1 for a right answer and 0 for a wrong one.
# If the share of ones is $p$, their mean is $p$ too. A one then has the deviation $1 - p$, and a zero has
# $-p$, so the variance is $p(1 - p)^2 + (1 - p)p^2 = p(1 - p)$. An accuracy of 0.8 on 400 test pictures
# therefore has $s = \sqrt{0.8 \cdot 0.2} = 0.4$ and $\text{SE} = 0.4/20 = 0.02$. The interval runs from 76%
# to 84%, and your friend's result lies well inside it. So these two numbers alone do not show that your 80%
# is better than your friend's 78%.
#
# ## An experiment: do the intervals keep their promise?
#
# Let the 569 real areas be the population, so that we know the true mean. We simulate 2,000 studies, each of
# which draws its cases at random, and we count how many of their intervals contain that mean. `rng.choice`
# may draw the same case again, which keeps the draws independent. Between two masks, `&` means "and".

# %%
STUDIES = 2000
SHOWN_STUDIES = 40
NORMAL_95 = 1.96  # 95% of a normal distribution lies within this many standard deviations of its mean.


def confidence_intervals(studies):
    """Return the lower and the upper ends of the 95% interval for the mean of each row."""
    means = studies.mean(axis=1)
    standard_errors = studies.std(axis=1) / np.sqrt(studies.shape[1])
    return means - NORMAL_95 * standard_errors, means + NORMAL_95 * standard_errors


def simulate_studies(cases):
    """Return a table with a row for each study, which holds this many areas drawn at random."""
    return np.random.default_rng(seed=0).choice(areas, size=(STUDIES, cases))


def covers_true_mean(studies):
    """Return a mask of the studies whose interval contains the mean of the population."""
    lower, upper = confidence_intervals(studies)
    return (lower <= areas.mean()) & (areas.mean() <= upper)


def draw_studies(cases):
    """Return a figure of the means of all the studies, and of the intervals of the first few."""
    studies = simulate_studies(cases)
    figure, (left, right) = plots.panels(1, 2)
    draw_normal_fit(left, studies.mean(axis=1), f"mean area of {cases} cases")

    shown = studies[:SHOWN_STUDIES]
    lower, upper = confidence_intervals(shown)
    colours = np.where(covers_true_mean(shown), "grey", "red")  # This picks grey for True, and red for False.
    right.vlines(np.arange(len(shown)), lower, upper, colors=colours)  # Each interval is a vertical line.
    right.axhline(areas.mean(), color="black")  # This is a horizontal line.
    right.set(xlabel="study", ylabel="interval for the mean area")
    return figure


print()
coverage = {}
for cases in [5, 25, 100]:
    studies = simulate_studies(cases)
    coverage[cases] = covers_true_mean(studies).mean()
    measured_spread = studies.mean(axis=1).std()
    predicted_spread = areas.std() / np.sqrt(cases)
    print(
        f"With {cases} cases, the means spread by {measured_spread:.0f}, and σ/√N is {predicted_spread:.0f}."
    )
    print(f"    The interval contains the true mean in {coverage[cases]:.0%} of the studies.")
plots.slider(draw_studies, "32_studies", cases=[2, 5, 10, 25, 100, 400], start=100)

# %% [markdown]
# On the left, the means of 100 cases form a bell, although the areas themselves were skewed. On the right,
# each vertical line is the interval of one of the first 40 studies, and the horizontal line is the true mean.
# An interval that misses it is red, and such a study has made no mistake: it was only unlucky.
#
# The printed spread is the standard deviation of the 2,000 means, and it follows $\sigma/\sqrt N$ at every
# size. With 100 cases, nearly 95% of the intervals contain the true mean. With 5 cases only about 80% do,
# because $s$ is then a poor estimate of $\sigma$, and the mean is not yet normal. So do not trust this
# interval for a handful of values.
#
# Move the slider to change the number of cases in a study. With 2 or 5, the means are still skewed, and many
# intervals are red. From 100 to 400, read the vertical axis on the right: the intervals become half as long.
#
# ## A failure: the lucky seed
#
# Recall the digit reader of lesson 30, which averages examples of each digit into a template. We now let a
# random generator choose those examples, so that the accuracy depends on the seed. We compare templates made
# from 2 examples with templates made from 4, and run each with 50 seeds. From a table, `rng.choice` draws
# whole rows, and with `replace=False` it draws no row twice. The form `[f(seed) for seed in SEEDS]` is a
# *list comprehension*: it makes a list with the result for each seed.

# %%
CLASSES = 10
TRAINING_ROWS = 1200
SEEDS = range(50)

digits = load_digits()
train_x = digits.data[:TRAINING_ROWS]
train_labels = digits.target[:TRAINING_ROWS]
test_x = digits.data[TRAINING_ROWS:]
test_labels = digits.target[TRAINING_ROWS:]


def reader_accuracy(examples, seed):
    """Return the test accuracy of templates that average this many random pictures of each digit."""
    rng = np.random.default_rng(seed)
    templates = np.zeros((CLASSES, train_x.shape[1]))
    for digit in range(CLASSES):
        chosen = rng.choice(train_x[train_labels == digit], size=examples, replace=False)
        mean_picture = chosen.mean(axis=0)
        templates[digit] = mean_picture / np.linalg.norm(mean_picture)
    answers = (test_x @ templates.T).argmax(axis=1)
    return np.mean(answers == test_labels)


print()
accuracies = {}
figure, ax = plots.panels()
for examples in [2, 4]:
    runs = np.array([reader_accuracy(examples, seed) for seed in SEEDS])
    accuracies[examples] = runs
    print(f"With {examples} examples, the accuracy runs from {runs.min():.0%} to {runs.max():.0%},")
    print(f"    and its median is {np.median(runs):.0%}.")
    ax.plot(SEEDS, runs, "o", label=f"{examples} examples of each digit")
ax.set(xlabel="seed", ylabel="test accuracy")
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)  # The legend goes above the panel.
plots.show(figure, "32_lucky_seed")

# %% [markdown]
# Each dot is one run. The dots for 4 examples lie higher on the whole, but the two clouds overlap. Someone
# who tried many seeds with 2 examples, and reported the best, would beat most of the runs with 4, and could
# claim that less data is better. Every number in that report would be true, and its conclusion would be
# false.
#
# The cure is to fix the seeds beforehand, run them all, and report the median. We prefer it to the mean,
# because the training of a network sometimes fails completely, and one such outlier would move the mean far.
# This is why the lessons of this course report medians over seeds.
#
# ## Summary
#
# - A conditional probability is a share among the cases that meet a condition, and Bayes' rule turns the
#   condition round. The probabilities of independent events multiply.
# - The mean and the median give the centre of some data, and the standard deviation and the quartiles give
#   their spread. The median resists outliers.
# - Standardising subtracts the mean, and divides by the standard deviation. The correlation is the covariance
#   of standardised features.
# - Maximum likelihood chooses the parameters under which the data are most probable. For the mean of a normal
#   distribution, this is least squares.
# - The mean of $N$ independent values has the standard error $s/\sqrt N$.
# - One random run proves little. Report the median over several seeds.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **32.1**, by hand. A reward is $-2$, 1 or 5, with the probabilities 0.2, 0.5 and 0.3. Give its expectation
#   and its standard deviation.
# - **32.2**, in code. `standardise_new(train, new)` should standardise each column of the table `new` with
#   the mean and the standard deviation of the same column of the table `train`. This is how test data must be
#   prepared, since nothing may be learned from them. Divide the variance by $N$, as in the lesson.
# - **32.3**, by hand. One patient in ten has a certain illness. A test is positive for 80% of the ill
#   patients, and for 20% of the healthy ones. Draw the tree. Give the probability of a positive test, and the
#   probability that a patient with a positive test is ill, both as numbers between 0 and 1.
# - **32.4**, in code. `fit_and_score(train, new)` gets two vectors. It should fit a normal distribution to
#   `train` by maximum likelihood, and return three numbers: its $\mu$, its $\sigma$, and its log-likelihood
#   for the values in `new`.


# %%
def standardise_new(train, new):
    raise NotImplementedError


def fit_and_score(train, new):
    raise NotImplementedError


print()
nl.course.check("32.1", ...)
nl.course.check("32.2", standardise_new)
nl.course.check("32.3", ...)
nl.course.check("32.4", fit_and_score)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **32.5**. Take `x = np.linspace(-1, 1, 101)` and `y = x**2`, and find their correlation. Is `y`
#   independent of `x`? Try again with `x` from 0 to 1.
# - **32.6**. A careless study measures 25 tumours, and enters each of them four times. Make such studies with
#   `np.repeat(simulate_studies(25), 4, axis=1)`, and find the share of their intervals that contain the true
#   mean. Which step in the derivation of the standard error fails?
# - **32.7**. How often does one run mislead? Compare every run in `accuracies[2]` with every run in
#   `accuracies[4]`, and find the share of the pairs in which 2 examples win. Then reshape each vector into 10
#   groups of 5 runs, and do the same with the medians of the groups. Like `mean`, `np.median` takes an
#   `axis`.
#
# ## Sources
#
# - Blitzstein and Hwang (2019), *Introduction to probability*, second edition.
# - Wasserman (2004), *All of statistics*.
# - The tumours are from Street, Wolberg and Mangasarian (1993), *Nuclear feature extraction for breast tumor
#   diagnosis*.
# - The digits are from Alpaydin and Kaynak (1998), *Optical recognition of handwritten digits*.
