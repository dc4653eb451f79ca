# %% [markdown]
# # 22. Local networks: radial basis functions and the CMAC
#
# A surveyor has measured the height of the ground at some points, and wants a map of the whole area. If she
# later measures one hill again, only that hill should change on the map. But in a multilayer perceptron
# (MLP), the network of lessons 10 and 37, each weight affects the answers over a large part of the input
# space. Can we build a network in which each weight is responsible for one small region?
#
# **After this lesson you will be able to**
#
# - build a function from bumps, and find their heights by least squares or by the delta rule,
# - compute and program a radial basis function (RBF) network and a CMAC,
# - choose the width of the bumps, and say when a local network is the wrong tool.
#
# **You need first:** least squares (lesson 31), normalised LMS (lesson 5), overfitting (lesson 12), and
# k-means (lesson 7).

# %%
import numpy as np
from matplotlib import cbook

import neurolab_ro as nl
from neurolab_ro import layers, models, plots, rules, testing
from neurolab_ro.plots.diagrams.local_networks import shifted_tilings, sum_of_bumps

nl.course.begin()

# %% [markdown]
# ## The idea: a sum of bumps
#
# We give each hidden neuron $j$ a response $\varphi_j(x)$ (the Greek letter phi) that is large in one small
# region, and zero or nearly zero elsewhere. Such a bump is called a *basis function*, and its region is the
# neuron's *receptive field*. A linear output neuron multiplies each bump by a weight, and adds them up:
#
# $$y(x) = \sum_j w_j\, \varphi_j(x) + b .$$

# %%
plots.show(sum_of_bumps(), "22_sum_of_bumps")

# %% [markdown]
# On the left is the network, and on the right are its three bumps, each multiplied by its weight, with their
# sum. The bumps stand at the places $c_1$, $c_2$ and $c_3$, and the bias is 0. A weight is the height of its
# bump. If we change it, the curve changes near that bump and nowhere else.
#
# We place the bumps first, and then keep them fixed. The output neuron is then just the ADALINE of lesson 5,
# with the $\varphi_j$ as its inputs. Its error surface is a single bowl, so the training cannot get stuck,
# and we need no backpropagation. The networks of this lesson differ in the shape of their bumps, and in how
# they find the heights.
#
# ## Radial basis functions
#
# A *radial* basis function depends only on the distance between the input $x$ and a *centre* $c_j$. The usual
# one is the *Gaussian*, which has the bell shape of the normal distribution:
#
# $$\varphi_j(x) = \exp\left( -\frac{\lVert x - c_j \rVert^2}{2 \sigma^2} \right).$$
#
# It is 1 at the centre. At the distance $\sigma$, which is called the *width*, it has fallen to 0.61, and at
# $3\sigma$ to 0.01.
#
# To find the heights, we first let the bias $b$ be the mean of the targets, so that the network gives this
# mean where no bump reaches. Then we make a matrix $\Phi$ (a capital phi) with a row for each training
# sample, which holds the responses of all the bumps to that sample. The outputs for all the samples are
# $\Phi w + b$, and we want them to be near the targets $d$. This is the least squares problem of lesson 31,
# with the normal equations
#
# $$\Phi^\top \Phi\, w = \Phi^\top (d - b).$$
#
# So the training is a single call of `np.linalg.lstsq`. It remains to place the centres. The library's
# `models.RBFRegressor` knows three ways, which its setting `centres` names.
#
# - `"exact"` puts a centre on every sample. There are then as many weights as equations, so $\Phi w = d - b$
#   can be solved exactly, and the curve passes through every target. This is called *interpolation*.
# - `"kmeans"`, the default, puts a smaller number of centres on the clusters that k-means finds (lesson 7).
# - `"grow"` starts with none. It keeps adding, as a new centre, the sample that lowers the error most.
#
# In the last two, `hidden` is the number of centres, and the library adds a little weight decay (lesson 12).
# If we give no `width`, it tries several, and keeps the one with the lowest estimated error on samples that
# were left out of the fit. An exact network takes the largest width for which the computer can still solve
# the equations accurately.
#
# ### Without any training: the GRNN and the PNN
#
# There is an even quicker way. Put a bump on every training sample $j$, use its target $d_j$ as the height,
# and divide by the sum of the bumps:
#
# $$y(x) = \frac{\sum_j d_j\, \varphi_j(x)}{\sum_j \varphi_j(x)}.$$
#
# In words, the answer is an average of the targets, in which the nearer samples count more. This is the
# *general regression neural network* (GRNN). If the targets are one-hot classes, the same formula gives each
# class its share of the nearby samples. That share estimates the probability of the class at $x$, and so the
# network is then called a *probabilistic neural network* (PNN). Both learn by simply storing the samples, but
# every answer needs the distance to all of them.
#
# ### A worked example
#
# We have two samples: $x = 0$ with $d = 1$, and $x = 3$ with $d = 5$. We put a centre on each, with
# $\sigma = 2$. Each bump is 1 at its own sample, and $\exp(-9/8) = 0.325$ at the other. The bias is the mean
# target, 3, so $d - b$ is $-2$ and 2. We solve $\Phi w = d - b$:
#
# $$\begin{pmatrix} 1 & 0.325 \\ 0.325 & 1 \end{pmatrix} \begin{pmatrix} w_1 \\ w_2 \end{pmatrix}
# = \begin{pmatrix} -2 \\ 2 \end{pmatrix}, \qquad w_1 = -2.96, \quad w_2 = 2.96 .$$
#
# The heights are larger than 2, because each must make up for the other's bump. At the new input $x = 1$, the
# bumps are $\exp(-1/8) = 0.8825$ and $\exp(-4/8) = 0.6065$. The RBF network answers
# $-2.96 \cdot 0.8825 + 2.96 \cdot 0.6065 + 3 = 2.18$. The GRNN answers
# $(1 \cdot 0.8825 + 5 \cdot 0.6065) / (0.8825 + 0.6065) = 2.63$.
#
# ### From scratch


# %%
def bumps(x, centres, width):
    """Return the matrix Φ, with a row for each row of x and a column for each centre."""
    Phi = np.zeros((len(x), len(centres)))
    for j, centre in enumerate(centres):
        squared_distances = np.sum((x - centre) ** 2, axis=1)
        Phi[:, j] = np.exp(-squared_distances / (2 * width**2))
    return Phi


def fit_rbf(x, d, centres, width):
    """Return the heights of the bumps, found by least squares, and the bias."""
    bias = d.mean()
    heights = np.linalg.lstsq(bumps(x, centres, width), d - bias)[0]
    return heights, bias


two_x = np.array([[0.0], [3.0]])
two_d = np.array([1.0, 5.0])
new_x = np.array([[1.0]])
heights, bias = fit_rbf(two_x, two_d, centres=two_x, width=2)
our_answer = bumps(new_x, two_x, width=2) @ heights + bias

exact = models.RBFRegressor(centres="exact", width=2, scale=False).fit(two_x, two_d)
library_answer = exact.predict(new_x)
print(f"The heights are {heights.round(2)}.")
print(f"At x = 1 we answer {our_answer[0]:.4f}, and the library answers {library_answer[0]:.4f}.")

# %% [markdown]
# The library's models scale their inputs to the range from $-1$ to 1, which `scale=False` prevents here.
#
# ### Bumps as a part of your own
#
# The centres and the widths can also learn, by backpropagation, though training can then get stuck again.
# We write the Gaussians as a layer, as in lesson 39. A width must stay positive, so the parameter is its
# logarithm. The property test compares the layer's gradients with finite differences. The library has such a
# layer too, as `layers.Radial`.


# %%
@nl.layer(centres=("size", "inputs"), log_width=("size",))
def gaussians(x, centres, log_width):
    """Gaussian neurons, each with a centre and a width of its own."""
    squared_distances = np.sum((centres - x) ** 2, axis=1)
    width = np.exp(log_width)
    return np.exp(-squared_distances / (2 * width**2))


print("\nOur layer keeps these laws:", testing.check_layer(gaussians(size=3)))

# %% [markdown]
# ## The CMAC
#
# A program that controls a robot arm must answer and learn hundreds of times a second. It cannot compute
# thousands of Gaussians, or solve equations, each time. The fastest memory is a *look-up table*: cut the
# input range into cells, and store a number in each. But wide cells give a coarse staircase, and with narrow
# cells, a sample teaches us nothing about its neighbours.
#
# In 1975, Albus found a way to have both fine steps and wide cells. He modelled it on the cerebellum, the
# part of the brain that coordinates movement, and called it the *cerebellar model articulation controller*,
# or CMAC. It uses $K$ coarse tables, called *tilings*, each shifted a little against the one before.

# %%
plots.show(shifted_tilings(), "22_shifted_tilings")

# %% [markdown]
# Each row of the diagram is a tiling. An input is a vertical line, and it *activates* the one cell of each
# tiling through which it passes. The output is the mean of the weights in those cells. The two inputs here
# are close, so they share two of their four cells, and what one of them learns is half learned by the other.
# Inputs that are more than a cell's width apart share nothing.
#
# ### Finding the cells
#
# The *resolution* $R$ is the number of cells into which a tiling cuts the range from $-1$ to 1. We first
# measure the input's position $p$ from the left end, in widths of a cell. Tiling $k$, for
# $k = 0, \dots, K - 1$, adds its shift $k / K$ and rounds down, which is written $\lfloor\ \rfloor$:
#
# $$p = \frac{x + 1}{2}\, R, \qquad a_k = \left\lfloor p + \frac{k}{K} \right\rfloor, \qquad
# y = \frac1K \sum_k w_{k, a_k}.$$
#
# Here $a_k$ is the number of the active cell in tiling $k$, and $w_{k, a_k}$ is its weight. Because of the
# shift, a tiling needs $R + 1$ cells. One of the $K$ active cells changes whenever $p$ moves by $1 / K$, so
# the steps of the output are $K$ times narrower than the cells.
#
# ### Learning
#
# The CMAC is a sum of bumps without a bias. Each bump is a flat box, with $\varphi_j = 1 / K$ inside its cell
# and 0 outside. We train it by normalised LMS (lesson 5), a form of the delta rule. With the error
# $e = d - y$, and the bumps in the place of the inputs, that rule is
#
# $$\Delta w_j = \eta\, e\, \frac{\varphi_j}{\sum_i \varphi_i^2}.$$
#
# Exactly $K$ bumps are active, so the sum in the divisor is $K \cdot (1/K)^2 = 1/K$. It cancels the
# $\varphi_j = 1/K$ above it, and leaves
#
# $$\Delta w = \eta\, e \quad \text{for each active cell.}$$
#
# In words, add the same share of the error to every active cell, and leave all the others alone. Their mean
# then changes by $\eta\, e$ too, so $\eta = 1$ learns a sample in one step. A smaller rate averages the noise
# of several samples. A step touches only $K$ weights, however large the table is.
#
# ### A worked example
#
# Take the CMAC of the diagram, with $R = 4$ and $K = 4$. Its weights start at zero, and $\eta = 0.5$.
#
# | $x$ | $d$ | $p$ | $p + k/4$ | active cells | their weights | $y$ | $\eta\, e$ |
# |---|---|---|---|---|---|---|---|
# | $-0.2$ | 8 | 1.6 | 1.6, 1.85, 2.1, 2.35 | 1, 1, 2, 2 | 0, 0, 0, 0 | 0 | 4 |
# | $0.05$ | 5 | 2.1 | 2.1, 2.35, 2.6, 2.85 | 2, 2, 2, 2 | 0, 0, 4, 4 | 2 | 1.5 |
#
# The first sample puts 4 into its four cells. The second finds two of them, so it answers 2 although it is
# new. This is how a CMAC generalises. Its cells then become 1.5, 1.5, 5.5 and 5.5. That also changes the
# answer at $-0.2$, from 4 to $(4 + 4 + 5.5 + 5.5) / 4 = 4.75$.
#
# ### From scratch
#
# Our table has a row for each tiling. Indexing it with two arrays, as in `table[rows, cells]`, picks one cell
# from each row. `np.clip` moves an input beyond the table to its edge, `np.floor` rounds down, and
# `astype(int)` makes whole numbers that can serve as indices.


# %%
def active_cells(x, resolution, tilings):
    """Return the number of the cell in which the number x lies, for each tiling."""
    inside = np.clip(x, -1, 1)
    position = (inside + 1) / 2 * resolution
    shifts = np.arange(tilings) / tilings
    return np.floor(position + shifts).astype(int)


def train_cmac(x, d, resolution, tilings, rate):
    """Return the table of a CMAC with one input, after it has seen each sample once."""
    table = np.zeros((tilings, resolution + 1))
    rows = np.arange(tilings)
    for sample, target in zip(x, d, strict=True):
        cells = active_cells(sample, resolution, tilings)
        y = table[rows, cells].mean()
        table[rows, cells] += rate * (target - y)
    return table


cmac_x = np.array([-0.2, 0.05])
cmac_d = np.array([8.0, 5.0])
our_table = train_cmac(cmac_x, cmac_d, resolution=4, tilings=4, rate=0.5)
print("\nThe table, with a row for each tiling, is")
print(our_table)

cmac_net = nl.Network(1, [layers.CMAC(resolution=4, tilings=4)])
nl.train(cmac_net, rules.CellDelta(rate=0.5), cmac_x, cmac_d, epochs=1)
our_weights = our_table.T.ravel()  # The library keeps the table in one vector, column after column.
table_difference = np.abs(cmac_net.parameters - our_weights).max()
print(f"It differs from the library's by at most {table_difference:.1g}.")

# %% [markdown]
# In the library, the table is `layers.CMAC`, and the rule is `rules.CellDelta`. The estimator `models.CMAC`
# puts them together. It scales the inputs to fit the table, and lets the rate fall during `fit`. It learns
# the targets' differences from their mean, so a cell that no sample has visited stands for the mean target.
#
# ### Several inputs, and hashing
#
# With two inputs, a tiling is a grid of squares, and we find a cell's row and column by the same formula. The
# library shifts the rows and the columns by different amounts, which spreads the corners of the squares more
# evenly over the plane. Still only $K$ cells are active. But with $n$ inputs, the table has $K\,(R + 1)^n$
# cells. For $K = 32$, $R = 9$ and six inputs, that is 32 million, and most of them will never be visited.
#
# *Hashing* saves this memory. We keep a much shorter list of $M$ weights. A cell has a number along each
# input, such as its row and its column. We multiply each of these by a large constant, add up the products
# and the tiling's number $k$, and take the remainder after division by $M$. This is the cell's place in the
# list. For example, with the constants 101 and 1009, the cell $(3, 7)$ of tiling 2 gives
# $3 \cdot 101 + 7 \cdot 1009 + 2 = 7368$. If $M = 500$, its place is 368.
#
# Now and then, two distant cells get the same place, which is called a *collision*. It does little harm while
# it is rare, since it spoils only one of the $K$ weights in a mean. The setting `memory` is $M$.
#
# ### Smoother bumps: B-splines
#
# The output of a CMAC is a staircase. If we need a curve without jumps, we can replace the boxes with
# triangles, on a single grid of centres that are a distance $h$ apart:
#
# $$\varphi_j(x) = \max\left(0,\ 1 - \frac{\lvert x - c_j \rvert}{h}\right).$$
#
# Each triangle is 1 at its own centre, and falls to 0 at the centres next to it. Between two centres, only
# those two are active, and they add up to 1. So the output is the straight line from one height to the next.
# These triangles are the *B-splines* of degree 1, and a box is one of degree 0.
#
# To get the next degree, replace the value at each $x$ by the mean value between $x - h/2$ and $x + h/2$.
# This makes the bump smoother, and wider by $h$. It turns a box of the width $h$ into our triangle, and the
# triangle into a bump of the width $3h$, made of three pieces of parabolas. This is the B-spline of degree 2,
# which `models.BSpline` uses. Its setting `intervals` is the number of parts of the length $h$ into which it
# cuts each input.
#
# The heights learn by the same normalised LMS. Take triangles at $-1$, 0 and 1, with all heights zero, and
# the sample $x = 0.25$, $d = 5$. The bumps are 0, 0.75 and 0.25, and their squares add up to 0.625. With
# $\eta = 1$, the heights become $5 \cdot (0,\ 0.75,\ 0.25) / 0.625 = (0,\ 6,\ 2)$. The output is now
# $6 \cdot 0.75 + 2 \cdot 0.25 = 5$, and the answer at $-1$ has not changed.
#
# ## Six networks on one curve
#
# To see the character of each network, we give them all 60 simulated samples of a sine wave with noise. We
# measure the *root mean squared error* (RMSE) against the true wave. It is the square root of the mean
# squared error, and so has the units of the target. In the code, `axes.flat` goes through the two rows of
# panels, one panel at a time.

# %%
NOISE = 0.15
SEEDS = range(5)


def rmse(d, y):
    """Return the root mean squared error of the outputs y."""
    return np.sqrt(np.mean((d - y) ** 2))


def wave(x):
    """Return the true function, which depends only on the first column of x."""
    return np.sin(2 * x[:, 0])


def noisy_wave(seed):
    """Return 60 inputs between 0 and 6, and their noisy targets."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 6, size=(60, 1))
    return x, wave(x) + rng.normal(0, NOISE, size=len(x))


networks = {
    "RBF, k-means": models.RBFRegressor(),
    "RBF, 5 grown": models.RBFRegressor(hidden=5, centres="grow"),
    "RBF, exact": models.RBFRegressor(centres="exact"),
    "GRNN": models.GRNN(),
    "CMAC": models.CMAC(resolution=7, tilings=6),
    "B-spline": models.BSpline(intervals=10),
}
line = np.linspace(0.2, 5.8, 400).reshape(-1, 1)
wave_errors = {}
figure, axes = plots.panels(2, 3, size=(9, 5), sharex=True, sharey=True)
for ax, (name, model) in zip(axes.flat, networks.items(), strict=True):
    errors = []
    for seed in SEEDS:
        x, d = noisy_wave(seed)
        curve = model.fit(x, d).predict(line)
        errors.append(rmse(wave(line), curve))
    wave_errors[name] = np.median(errors)
    ax.plot(x, d, ".", color="grey")
    ax.plot(line, curve)
    ax.set(title=f"{name}: RMSE {wave_errors[name]:.2f}", ylim=(-2, 2))
plots.show(figure, "22_curves")

# %% [markdown]
# Each panel shows the last of five sets of samples, and its title gives the median error of all five. You
# can see the small steps of the CMAC, and the smooth curves of the Gaussians and the B-splines. The exact
# network has no training error at all, and is by far the worst: its curve leaves the panel. To pass through
# two close samples with different noise, it must rise steeply, and then it overshoots. This is the
# overfitting of lesson 12.
#
# ## An experiment: a map from scattered heights
#
# Now we do the surveyor's job. Matplotlib comes with the measured heights of some hills in the United States,
# which `cbook.get_sample_data` loads. We take a grid of 100 by 100 points from them. The inputs are a point's
# column and row, and the target is its height in metres. A CMAC learns from 1,500 random points, and the
# other 8,500 are the test set.

# %%
SIDE = 100
SURVEYED = 1500
TILINGS = 16

terrain = cbook.get_sample_data("jacksboro_fault_dem.npz")["elevation"][:SIDE, :SIDE]
places = np.array([[column, row] for row in range(SIDE) for column in range(SIDE)], dtype=float)
ground = terrain.ravel().astype(float)


def survey(model):
    """Fit the model to several random surveys. Return the median training RMSE and test RMSE."""
    errors = []
    for seed in SEEDS:
        order = np.random.default_rng(seed).permutation(len(places))
        training = order[:SURVEYED]
        test = order[SURVEYED:]
        y = model.fit(places[training], ground[training]).predict(places)
        errors.append([rmse(ground[training], y[training]), rmse(ground[test], y[test])])
    return np.median(errors, axis=0)


def draw_maps(resolutions):
    """Return a figure of the true map, and of the last map that a CMAC of each resolution has learned."""
    maps = {"the true heights": terrain}
    for resolution in resolutions:
        model = models.CMAC(resolution, tilings=TILINGS)
        training_error, test_error = survey(model)
        print(f"Resolution {resolution}: training RMSE {training_error:.0f} m, test RMSE {test_error:.0f} m")
        maps[f"resolution {resolution}"] = model.predict(places).reshape(SIDE, SIDE)
    figure, axes = plots.panels(1, len(maps), size=(9.5, 2.6))
    for ax, (title, height_map) in zip(axes, maps.items(), strict=True):
        image = ax.imshow(height_map, vmin=ground.min(), vmax=ground.max())
        ax.set(title=title, xticks=[], yticks=[])
    figure.colorbar(image, ax=axes, label="height (m)", shrink=0.8)
    return figure


print(f"\nThe heights have a standard deviation of {ground.std():.0f} m.")


def draw_middle_map(resolution):
    """Return the maps of a very coarse and a very fine CMAC, with one of this resolution between them."""
    return draw_maps([2, resolution, 60])


plots.slider(draw_middle_map, "22_maps", resolution=[3, 5, 8, 12, 18, 25, 40], start=12)

# %% [markdown]
# The bar on the right gives the height of each colour: yellow is high ground. At the resolution 2, each cell
# covers a quarter of the map, and the valleys are blurred away. Both errors are large, so the network
# underfits. At 12, the ridges and valleys are there, and the test error is about a sixth of the standard
# deviation. At 60, the training error is lower still, but the map is a cloud of specks. Each sample has its
# cells almost to itself, and between the samples the network answers with the mean height.
#
# The slider sets the resolution of the third map. As you raise it, the printed training error falls and then
# levels off, but the test error is lowest at 12, and then rises again.
#
# So the width of the bumps decides how far a sample generalises. A cell should be smaller than the features
# of the function, but large enough to hold several samples. In your own work, choose it on a validation set.
# The same holds for the $\sigma$ of a Gaussian.
#
# ## What locality buys
#
# A controller often works for a long time in one small part of its range, and goes on learning there. Does it
# forget the other parts? We fit the wave, and then train only on the samples at its right end, with targets
# that are higher by 2. `partial_fit` makes one more pass over the samples that it is given, and keeps the
# weights that the model has. We measure how far the answers on the left half move, as the RMSE between the
# old answers and the new.

# %%
LATER_PASSES = 50


def change_on_the_left(model, seed):
    """Fit the wave, go on to learn higher targets at its right end, and return how far the left moves."""
    x, d = noisy_wave(seed)
    is_left = x[:, 0] < 3
    is_right = x[:, 0] > 5
    before = model.fit(x, d).predict(x[is_left])
    for _ in range(LATER_PASSES):
        model.partial_fit(x[is_right], d[is_right] + 2)
    return rmse(before, model.predict(x[is_left]))


mlp = models.MLPRegressor(hidden=10, random_state=0)
mlp_change = np.median([change_on_the_left(mlp, seed) for seed in SEEDS])
cmac_change = np.median([change_on_the_left(models.CMAC(resolution=7), seed) for seed in SEEDS])
print(f"\nThe left half moves by {mlp_change:.2f} in the MLP, and by {cmac_change:.2f} in the CMAC.")

# %% [markdown]
# The MLP has damaged its left half, although nothing changed there. This is called *catastrophic
# interference*. The CMAC's left half has not moved at all, since it shares no cell with the right end. This,
# and its cheap steps, are why the CMAC is used in control, where it can learn which command gives a wanted
# movement. Lesson 28 explains this kind of control.
#
# ## A failure: the curse of dimensionality
#
# A bump knows only its own neighbourhood, so every neighbourhood needs samples. If we cut each input into 5
# parts, one input has 5 regions, two have 25, and eight have $5^8 = 390{,}625$. A few hundred samples leave
# nearly all of these empty. This is the *curse of dimensionality*. To see it, we simulate 400 samples of the
# wave without noise, and add random inputs that have no effect on the target.

# %%
SAMPLES = 400
INPUT_COUNTS = [1, 2, 4, 8]


def error_with_inputs(model, inputs):
    """Return the median test RMSE on the wave, when only the first of so many inputs matters."""
    errors = []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        train_x = rng.uniform(0, 3, size=(SAMPLES, inputs))
        test_x = rng.uniform(0, 3, size=(SAMPLES, inputs))
        model.fit(train_x, wave(train_x))
        errors.append(rmse(wave(test_x), model.predict(test_x)))
    return np.median(errors)


contestants = {
    "GRNN": models.GRNN(),
    "CMAC": models.CMAC(),
    "MLP": models.MLPRegressor(hidden=5, epochs=50, random_state=0),
}
curse_errors = {}
print(f"\nThese are the median test errors with {INPUT_COUNTS} inputs.")
for name, model in contestants.items():
    curse_errors[name] = np.array([error_with_inputs(model, inputs) for inputs in INPUT_COUNTS])
    print(f"{name:>4}: {curse_errors[name].round(2)}")

# %% [markdown]
# With one input, all three are accurate. With eight, the errors of the local networks have grown many times
# over. For comparison, always answering the mean would give about 0.7. The MLP hardly suffers, because it can
# set the weights of a useless input to zero, whereas a fixed bump treats all the inputs alike. So give a
# local network only the few inputs that matter. If many inputs are strongly correlated, a few principal
# components (lesson 6) can replace them. That would not help here, where they are independent. If you need
# many inputs, use an MLP.
#
# ## Summary
#
# - A local network is a weighted sum of fixed bumps, so learning its weights is a linear problem.
# - An RBF network has Gaussian bumps, and finds their heights by least squares. The GRNN and the PNN take an
#   average of the stored targets, weighted by nearness.
# - A CMAC averages one cell from each of $K$ shifted tilings, and learns by adding $\eta\, e$ to those cells.
#   Hashing bounds its memory. B-splines give smooth curves by the same rule.
# - Bumps that are too wide underfit, and bumps that are too narrow do not generalise.
# - Learning in one region leaves the others alone. But the number of regions grows exponentially with the
#   number of inputs.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **22.1**, by hand. A B-spline network has triangles at $-1$, 0 and 1, with the heights 2, 0 and 8. Give
#   its answers at $-0.5$ and at 0.25.
# - **22.2**, in code. `grnn(x, centres, targets, width)` should return the answer of a GRNN for the single
#   number `x`. `centres` and `targets` are vectors that hold the training samples, and `width` is $\sigma$.
# - **22.3**, by hand. A CMAC has $R = 2$, $K = 4$ and $\eta = 0.5$, and its weights start at zero. It learns
#   from $x = -0.4$ with $d = 8$, and then from $x = -0.1$ with $d = -1$. Give its answers afterwards, at
#   $-0.4$ and at $-0.1$.
# - **22.4**, in code. `train_triangles(heights, x, d, rate, epochs)` should train a network of triangles by
#   normalised LMS, and return the new heights without changing `heights`. The centres are
#   `np.linspace(-1, 1, len(heights))`. In each epoch, take the numbers in the vectors `x` and `d` in order.


# %%
def grnn(x, centres, targets, width):
    raise NotImplementedError


def train_triangles(heights, x, d, rate, epochs):
    raise NotImplementedError


print()
nl.course.check("22.1", ...)
nl.course.check("22.2", grnn)
nl.course.check("22.3", ...)
nl.course.check("22.4", train_triangles)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **22.5**. Use `survey` to measure a CMAC of the resolution 12 with 1, 4 and 16 tilings. What is a CMAC
#   with one tiling? Then keep 16 tilings, and set `memory` to 2000 and to 200. How many cells does the full
#   table have, and what do the collisions cost? Try 2500 as well.
# - **22.6**. Give `survey` a `models.GRNN()`, a `models.BSpline(intervals=20)` and a
#   `models.RBFRegressor(hidden=200)`. Compare their test errors with the CMAC's. How many bumps must each
#   network compute for one answer?
# - **22.7**. Make two simulated rings with `x, labels = nl.datasets.rings(120, noise=0.2)`. Fit
#   `models.PNN(width)` with the widths 0.01, 0.15 and 3, and look at `model.predict_proba(x)`, which gives
#   the probabilities of the classes. Draw each model with
#   `plots.show(plots.decision_boundary(model, x, labels), "rings")`. Which classifier of lesson 21 does the
#   narrowest one resemble? Why are the probabilities of the widest one all near 0.5?
#
# ## Sources
#
# - Albus (1975), *A new approach to manipulator control: the cerebellar model articulation controller*.
# - Broomhead and Lowe (1988), *Multivariable functional interpolation and adaptive networks*.
# - Moody and Darken (1989), *Fast learning in networks of locally-tuned processing units*.
# - Specht (1990), *Probabilistic neural networks*, and Specht (1991), *A general regression neural network*.
# - Brown and Harris (1994), *Neurofuzzy adaptive modelling and control*, on the CMAC and B-splines.
