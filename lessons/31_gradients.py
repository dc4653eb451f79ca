# %% [markdown]
# # 31. Gradients
#
# We have the body mass index of 442 patients with diabetes, and a score of how far each one's illness had
# advanced a year later. Which straight line predicts the score best? A line has two numbers to choose, and we
# might find them by trying. But a neural network has thousands, and then we need to know in which direction
# to change them all, so that the predictions improve. The gradient gives that direction.
#
# **After this lesson you will be able to**
#
# - find a gradient with the chain rule, and check it with finite differences,
# - read a contour plot, and say what the Jacobian and the Hessian tell us about a function,
# - derive the least squares line, and fit it to real data.
#
# **You need first:** a first course of calculus, and the arrays, dot products and eigenvectors of lesson 30.

# %%
import numpy as np
from scipy.optimize import approx_fprime
from sklearn.datasets import load_diabetes

import neurolab_ro as nl
from neurolab_ro import plots
from neurolab_ro.plots.diagrams.gradients import chain_rule_paths, slope_and_gradient

nl.course.begin()

# %% [markdown]
# ## The derivative
#
# In this course, we measure how badly a program predicts by one number, its *loss* $E$. The loss depends on
# numbers that we may choose, the *parameters* or *weights*, and learning means choosing them so that the loss
# is small. We begin with one weight $w$. If we change it by a small step $h$, how much does the loss change?
# The *derivative* is the change of the loss divided by the step, as the step shrinks to zero:
#
# $$E'(w) = \frac{dE}{dw} = \lim_{h \to 0} \frac{E(w + h) - E(w)}{h}.$$
#
# The $d$ in such a fraction stands for a tiny change, and is not a variable. The derivative is the slope of
# the *tangent*, the line that touches the graph of $E$ at $w$. We will mostly use it the other way round, to
# predict the effect of a small step:
#
# $$E(w + h) \approx E(w) + E'(w)\, h .$$
#
# In words, the loss changes by about the slope times the step. For $E = w^3$ at $w = 2$, the slope is
# $3w^2 = 12$. A step of 0.1 should raise the loss from 8 to about 9.2, and indeed $2.1^3 = 9.261$. If the
# slope is positive we lower the loss by making $w$ smaller, and if it is negative, by making $w$ larger.
#
# The course needs only a few rules from calculus. Here $c$ is a constant, and $p$ and $q$ are functions of
# $w$. We write $\exp(w)$ for the exponential function, and $\ln$ for its inverse, the natural logarithm.
#
# | function | $c$ | $w^n$ | $\exp(w)$ | $\ln w$ | $c\,p$ | $p + q$ | $p\,q$ |
# |---|---|---|---|---|---|---|---|
# | derivative | $0$ | $n\,w^{n-1}$ | $\exp(w)$ | $1/w$ | $c\,p'$ | $p' + q'$ | $p'q + p\,q'$ |
#
# ## The gradient
#
# Now let the loss depend on two weights, as in
#
# $$E(w_1, w_2) = w_1^2 + w_1 w_2 + 2 w_2^2 .$$
#
# We can still ask about one weight at a time. The *partial derivative* $\partial E / \partial w_1$ is the
# ordinary derivative with respect to $w_1$, while $w_2$ is treated as a constant. The vector of all the
# partial derivatives is the *gradient*. We call it $g$, and many books write it as $\nabla E$:
#
# $$g = \left(\frac{\partial E}{\partial w_1},\ \frac{\partial E}{\partial w_2}\right)
# = (2 w_1 + w_2,\ \ w_1 + 4 w_2).$$
#
# At the point $w = (2, 1)$, the loss is 8 and the gradient is $(5, 6)$. Suppose that we change both weights,
# by a small vector $s = (s_1, s_2)$. The first change adds about $5 s_1$ to the loss. It hardly alters the
# slopes, so the second adds about $6 s_2$. Their sum is a dot product:
#
# $$E(w + s) \approx E(w) + g \cdot s .$$
#
# Among all the steps of the same small length, which one changes the loss most? From lesson 30 we know that
# $g \cdot s = \lVert g \rVert\, \lVert s \rVert \cos\theta$, where $\theta$ is the angle between the step and
# the gradient. Only the cosine is ours to choose. It is 1 for a step along $g$, and $-1$ for a step against
# it. So **the gradient points in the direction in which the loss rises most steeply, and $-g$ in the
# direction in which it falls most steeply.** Taking one small step along $-g$ after another is called
# *gradient descent*. It is the subject of lesson 34, and the way in which most networks learn.

# %%
plots.show(slope_and_gradient(), "31_slope_and_gradient")

# %% [markdown]
# The left half of the diagram shows the curve $w^3$. Its tangent predicts a short step well, and a long one
# less well. The right half is a *contour plot* of our function of two weights. Think of the loss as the
# height of a landscape, which we see from above, as on a map. Each *contour* joins the points that have the
# same loss, and where the contours lie close together, the slope is steep. A step along a contour does not
# change the loss, so $g \cdot s = 0$ for such a step. This is why the gradient crosses the contour at a right
# angle. The arrows start at $(2, 1)$, and are drawn at a fifth of their length. Notice that $-g$ leads
# downhill, but does not point exactly at the lowest point, which is marked by a cross.
#
# ## The chain rule
#
# In a network, a weight does not act on the loss directly. It changes one number, which changes another, and
# so on until the loss is reached. The *chain rule* finds the derivative of such a chain from those of its
# links.
#
# ### Along one path
#
# Suppose that $w$ changes $y$, and $y$ changes $E$. A small step $h$ in $w$ moves $y$ by about $(dy/dw)\, h$.
# That move of $y$ is again a small step, so it moves $E$ by $dE/dy$ times as much. We divide by $h$, and have
#
# $$\frac{dE}{dw} = \frac{dE}{dy} \cdot \frac{dy}{dw}.$$
#
# In words, the slopes along a path multiply. Here is an example that we will meet in many lessons. From an
# *input* $x$, we predict the *output* $y = wx$. The right answer is the *target* $d$, the *error* is
# $e = d - y$, and the loss is $E = \frac12 e^2$. The square makes errors of both signs count, and the half
# cancels the 2 in its derivative. Take care with the letters: the target $d$ has nothing to do with the $d$
# in $dE/dw$, and this $e$ is not the number 2.718. The path from $w$ through $y$ and $e$ to $E$ has three
# links:
#
# $$\frac{dE}{dw} = \frac{dE}{de} \cdot \frac{de}{dy} \cdot \frac{dy}{dw} = e \cdot (-1) \cdot x = -e\,x .$$
#
# With $x = 2$, $d = 7$ and $w = 1.5$, the output is 3, the error is 4, and the derivative is $-8$. It is
# negative, so a larger weight would lower the loss. That makes sense, since the output is too small.
#
# ### Along several paths
#
# Now suppose that $w$ changes two numbers $y_1$ and $y_2$, and that the loss depends on both. A step $h$
# moves each $y_k$ by about $(dy_k/dw)\, h$. We have just seen that the effects of two small changes add up,
# each multiplied by its partial derivative. Hence
#
# $$\frac{dE}{dw} = \sum_k \frac{\partial E}{\partial y_k} \cdot \frac{dy_k}{dw}.$$
#
# In words, **multiply the slopes along each path, and add up the paths.** Lesson 10 trains a whole network
# with this one rule.

# %%
plots.show(chain_rule_paths(), "31_chain_rule_paths")

# %% [markdown]
# The diagram writes the slope of each link on its arrow. Its upper half is the example with one path. In its
# lower half, $y_1 = w^2$, $y_2 = 2w - 1$ and $E = y_1 y_2$. At $w = 3$ we have $y_1 = 9$ and $y_2 = 5$. The
# path through $y_1$ has the slopes $2w = 6$ and $\partial E / \partial y_1 = y_2 = 5$. The path through $y_2$
# has the slopes 2 and $\partial E / \partial y_2 = y_1 = 9$. Together they give $6 \cdot 5 + 2 \cdot 9 = 48$.
# To check this, multiply out: $E = 2w^3 - w^2$, whose derivative is $6w^2 - 2w = 54 - 6 = 48$.
#
# ## From scratch: finite differences
#
# It is easy to lose a sign or a path, so we want a check that needs no algebra. We can simply take a small
# step and see what the loss does. The definition of the derivative, with a small $h$ in place of the limit,
# is called a *forward difference*. It is more accurate to step both ways, which gives the *central
# difference*:
#
# $$E'(w) \approx \frac{E(w + h) - E(w - h)}{2h}.$$
#
# For $w^3$ at 2, with $h = 0.1$, the forward difference is 12.61 and the central one is 12.01, where the true
# slope is 12. Both are called *finite differences*. To find a gradient, we do this for one weight after
# another.
#
# In Python, a function can be passed to another function like any other value. SciPy, a library of numerical
# methods, has forward differences under the name `approx_fprime`, so we can compare the two. The notation
# `1e-5` means $10^{-5}$.


# %%
def numerical_gradient(function, w, h=1e-5):
    """Return the gradient of a function at the vector w, by central differences."""
    gradient = np.zeros(len(w))
    for i in range(len(w)):
        step = np.zeros(len(w))
        step[i] = h  # Only weight i moves.
        rise = function(w + step) - function(w - step)
        gradient[i] = rise / (2 * h)
    return gradient


def bowl(w):
    """Return the loss of our example with two weights."""
    return w[0] ** 2 + w[0] * w[1] + 2 * w[1] ** 2


def two_paths(w):
    """Return the loss of the example with two paths. The vector w holds its single weight."""
    y1 = w[0] ** 2
    y2 = 2 * w[0] - 1
    return y1 * y2


point = np.array([2.0, 1.0])
our_gradient = numerical_gradient(bowl, point)
scipy_gradient = approx_fprime(point, bowl)
slope_of_two_paths = numerical_gradient(two_paths, np.array([3.0]))
print(f"\nWe find the gradient {our_gradient.round(5)}, and SciPy finds {scipy_gradient.round(5)}.")
print(f"The example with two paths has the slope {slope_of_two_paths[0]:.5f}.")

# %% [markdown]
# These are the $(5, 6)$ and the 48 that we found by hand. Finite differences need two runs of the function
# for every weight, which is too slow for training a large network. We use them to test our formulas.
#
# ## Several outputs: the Jacobian
#
# A network usually has several outputs, and each has a gradient of its own. We write these gradients as the
# rows of a matrix, the *Jacobian* $J$. The element in row $k$ and column $i$ is
# $\partial y_k / \partial w_i$, which says how output $k$ responds to weight $i$. For the outputs
# $y_1 = w_1 w_2$ and $y_2 = w_1^2 - 3 w_2$, at the point $(2, 5)$,
#
# $$J = \begin{pmatrix} w_2 & w_1 \\ 2 w_1 & -3 \end{pmatrix}
# = \begin{pmatrix} 5 & 2 \\ 4 & -3 \end{pmatrix}.$$
#
# A small step $s$ changes each output by the dot product of its row with $s$, so the whole vector of outputs
# changes by about $Js$. The step $(0.01, 0.02)$, for example, changes them by about $(0.09, -0.02)$.
#
# The Jacobian also shortens the chain rule. The sum over the paths from weight $i$ to the loss is
# $\sum_k (\partial E / \partial y_k)\, J_{ki}$. It runs down a *column* of $J$, which is a row of the
# transpose. So if $g_y$ is the gradient of the loss with respect to the outputs, the gradient with respect to
# the weights is
#
# $$g = J^\top g_y .$$
#
# If the loss of our example is $E = 2 y_1 - 3 y_2$, then $g_y = (2, -3)$. The first column of $J$ gives
# $5 \cdot 2 + 4 \cdot (-3) = -2$, and the second gives $2 \cdot 2 + (-3) \cdot (-3) = 13$, so $g = (-2, 13)$.
#
# ## Curvature: the Hessian and Taylor's approximation
#
# The gradient tells us which way to go, but not how far, because the slope changes as we move. The *second
# derivative* $E''$, which is the derivative of the derivative, says how fast it changes. We call it the
# *curvature*. During a step $h$, the slope goes from $E'$ to about $E' + E''h$, so on average it is
# $E' + \frac12 E''h$. We multiply this average slope by the step, and get *Taylor's approximation* of the
# second order:
#
# $$E(w + h) \approx E(w) + E'(w)\, h + \tfrac12 E''(w)\, h^2 .$$
#
# In words, we replace the graph by a parabola that has the same height, slope and curvature. For $w^3$ at 2,
# the curvature is $6w = 12$, and the step 0.1 now gives $8 + 1.2 + 0.06 = 9.26$, very near the true 9.261.
# The formula also explains why the central difference is so good: the term with $h^2$ is the same for $h$ and
# $-h$, so it cancels in the subtraction.
#
# With several weights, every element of the gradient can change with every weight. These second derivatives
# form the *Hessian* $H$, which is the Jacobian of the gradient. Our gradient $(2 w_1 + w_2,\ w_1 + 4 w_2)$
# gives
#
# $$H_{ij} = \frac{\partial^2 E}{\partial w_i\, \partial w_j}, \qquad
# H = \begin{pmatrix} 2 & 1 \\ 1 & 4 \end{pmatrix}.$$
#
# For a smooth function, the order of the two derivatives does not matter, so the Hessian is symmetric. During
# a step $s$, the gradient goes from $g$ to about $g + Hs$, so on average it is $g + \frac12 Hs$. The dot
# product of this average with the step is the change of the loss:
#
# $$E(w + s) \approx E(w) + g \cdot s + \tfrac12\, s \cdot Hs .$$
#
# Take the step $s = (0.2, -0.3)$ from $(2, 1)$. Then $g \cdot s = 1 - 1.8 = -0.8$. Next, $Hs = (0.1, -1)$, so
# the last term is $\frac12 (0.02 + 0.3) = 0.16$. We predict $8 - 0.8 + 0.16 = 7.36$. This is exactly the loss
# at $(2.2, 0.7)$, because our function is *quadratic*: it has no powers above the second. Lesson 11 uses this
# approximation to choose very good steps.
#
# ## Where is the minimum?
#
# Wherever the gradient is not zero, a small step along $-g$ lowers the loss. So **at a minimum, the gradient
# must be zero.** But it is also zero on the top of a hill, and the Hessian tells the cases apart. With
# $g = 0$, a step changes the loss by about $\frac12\, s \cdot Hs$. Take a step of length $h$ along an
# eigenvector of $H$. Then $Hs = \lambda s$ and $s \cdot s = h^2$, so the change is $\frac12 \lambda h^2$. So
# each eigenvalue $\lambda$ is the curvature in the direction of its eigenvector. The eigenvectors are
# orthogonal, so any other step is made of parts along them, and the changes from these parts add up.
#
# If all the eigenvalues are positive, the loss rises in every direction, and we are at a minimum. If all are
# negative, we are at a maximum. If there are both signs, we are at a *saddle point*, which is like a mountain
# pass: the ground rises in one direction and falls in another. If an eigenvalue is zero, the test may leave
# the question open. Our example has $g = 0$ at $(0, 0)$, and `np.linalg.eigh` gives the eigenvalues 1.59 and
# 4.41 for its Hessian, so that point is a minimum.
#
# This test looks only at the neighbourhood, so it finds a *local minimum*. A function may have several, and
# the lowest is the *global minimum*. A quadratic function with positive eigenvalues is a bowl, and has only
# one.
#
# ## The least squares line
#
# We can now answer our opening question. We have $N$ samples, each with an input $x_n$ and a target $d_n$.
# The line predicts $y_n = w x_n + b$, where the weight $w$ is its slope, and the *bias* $b$ is its height at
# $x = 0$. The loss is the mean of the losses of the samples:
#
# $$E = \frac1N \sum_n \tfrac12 e_n^2, \qquad e_n = d_n - (w x_n + b).$$
#
# The line with the smallest such loss is the *least squares* line, and finding it is called *linear
# regression*. Each parameter reaches the loss along one path through each sample. We found above that such a
# path gives $-e_n x_n$ for the weight. For the bias it gives $-e_n$, since $\partial y_n / \partial b = 1$.
# We add up the paths, and keep the factor $1/N$ of the mean:
#
# $$\frac{\partial E}{\partial w} = -\frac1N \sum_n e_n x_n, \qquad
# \frac{\partial E}{\partial b} = -\frac1N \sum_n e_n \cdot 1 .$$
#
# So the bias behaves like a weight whose input is always 1. Let us make a table $X$ with the row $(x_n, 1)$
# for each sample, and collect the parameters in the vector $p = (w, b)$. The predictions are then $Xp$, and
# the errors are $e = d - Xp$. Each sum above is the dot product of a column of $X$ with $e$, and the columns
# of $X$ are the rows of $X^\top$, so
#
# $$g = -\frac1N X^\top (d - Xp).$$
#
# At the minimum this is zero. We multiply by $N$, move one term to the other side, and have the *normal
# equations*:
#
# $$X^\top X\, p = X^\top d .$$
#
# They are linear equations for $p$, which we can solve as in lesson 30. In words, they say that the errors of
# the best line are orthogonal to every column of $X$, and "normal" is another word for orthogonal. Nothing
# here needed $X$ to have just two columns, so the same equations serve for any number of inputs.
#
# Is the solution a minimum? Multiplied out, the gradient is $g = X^\top X p / N - X^\top d / N$. A step $s$
# changes it by $X^\top X s / N$, so the Hessian is $H = X^\top X / N$. The transpose of a product is the
# product of the transposes in reverse order, so $s^\top X^\top = (Xs)^\top$, and
#
# $$s \cdot Hs = \frac1N\, s^\top X^\top X s = \frac1N\, (Xs) \cdot (Xs) = \frac1N \lVert Xs \rVert^2 .$$
#
# A squared length cannot be negative. The loss is quadratic, so Taylor's approximation is exact, and no step
# lowers the loss.
#
# **A worked example.** Take the three points $(x, d) = (1, 2)$, $(2, 3)$ and $(3, 7)$. Then
#
# $$X = \begin{pmatrix} 1 & 1 \\ 2 & 1 \\ 3 & 1 \end{pmatrix}, \quad
# X^\top X = \begin{pmatrix} 14 & 6 \\ 6 & 3 \end{pmatrix}, \quad
# X^\top d = \begin{pmatrix} 2 + 6 + 21 \\ 2 + 3 + 7 \end{pmatrix} = \begin{pmatrix} 29 \\ 12 \end{pmatrix}.$$
#
# The equations are $14w + 6b = 29$ and $6w + 3b = 12$. Subtracting twice the second from the first leaves
# $2w = 5$, so $w = 2.5$ and $b = -1$. The errors are $0.5$, $-1$ and $0.5$. Their sum is zero, and so is
# their dot product with the inputs, $0.5 - 2 + 1.5$.
#
# In the code, `np.column_stack` puts arrays side by side as the columns of a table. NumPy's own function for
# least squares is `np.linalg.lstsq`. It returns four things, of which the first is the solution.


# %%
def with_ones(x):
    """Return a table of the inputs, with a last column of ones for the bias."""
    return np.column_stack([x, np.ones(len(x))])


def least_squares(x, d):
    """Return the weights and then the bias that give the smallest loss, from the normal equations."""
    X = with_ones(x)
    return np.linalg.solve(X.T @ X, X.T @ d)


small_x = np.array([1.0, 2.0, 3.0])
small_d = np.array([2.0, 3.0, 7.0])
our_line = least_squares(small_x, small_d)
numpy_line = np.linalg.lstsq(with_ones(small_x), small_d)[0]
print(f"\nThe normal equations give {our_line.round(6)}, and NumPy gives {numpy_line.round(6)}.")

# %% [markdown]
# In later lessons we use `lstsq`, which suffers less from rounding, and still gives an answer if $X^\top X$
# is singular.
#
# ## An experiment: a line through real patients
#
# The diabetes data come with scikit-learn. The input is the body mass index, which is a person's mass in
# kilograms divided by the square of their height in metres. The target is the score of the illness, in which
# higher is worse. We fit the line, and check with finite differences that the gradient there is zero. For
# comparison, we take the *flat line*, which ignores the input and predicts the mean score for everybody.

# %%
BMI_COLUMN = 2

diabetes = load_diabetes(scaled=False)  # We ask for the measurements in their own units.
bmi = diabetes.data[:, BMI_COLUMN]
score = diabetes.target


def line_loss(parameters):
    """Return the loss on the patients of the line whose weight and bias are in this vector."""
    w, b = parameters
    e = score - (w * bmi + b)
    return 0.5 * np.mean(e**2)


best_line = least_squares(bmi, score)
flat_line = np.array([0.0, score.mean()])
gradient_at_best = numerical_gradient(line_loss, best_line)
hessian = with_ones(bmi).T @ with_ones(bmi) / len(bmi)
curvatures, _ = np.linalg.eigh(hessian)
print(f"\nThe best line has w = {best_line[0]:.1f} and b = {best_line[1]:.1f}.")
print(f"Its loss is {line_loss(best_line):.0f}, and that of the flat line is {line_loss(flat_line):.0f}.")
print(f"The gradient at the best line has the length {np.linalg.norm(gradient_at_best):.4f}.")
print(f"The eigenvalues of the Hessian are {curvatures[0]:.3f} and {curvatures[1]:.0f}.")

# %% [markdown]
# To draw the contours, we compute the loss on a grid of weights and biases. `np.linspace(a, b, n)` gives `n`
# evenly spaced numbers from `a` to `b`, and `ax.contour` draws the contours of a table of heights, on which
# `ax.clabel` writes their values. The method `ax.plot` joins points by a line, or only marks them if it is
# given a marker such as `"."`. `ax.legend` shows the label of each thing that we drew. In the loops, Python's
# `enumerate` gives each element together with its index.

# %%
GRID_POINTS = 120
CONTOUR_LEVELS = [2200, 3000, 6000, 15000]


def draw_line_and_loss(w, b):
    """Return a figure of this line among the patients, and of its place on the contours of the loss."""
    figure, (left, right) = plots.panels(1, 2)
    ends = np.array([bmi.min(), bmi.max()])
    left.plot(bmi, score, ".", color="grey", markersize=3)
    left.plot(ends, best_line[0] * ends + best_line[1], label="best line")
    left.plot(ends, w * ends + b, label=f"w = {w:.0f}, b = {b:.0f}")
    left.set(xlabel="body mass index", ylabel="score a year later", ylim=(0, 440))
    left.legend(loc="upper left")

    weights = np.linspace(-3, 23, GRID_POINTS)
    biases = np.linspace(-450, 220, GRID_POINTS)
    losses = np.zeros((GRID_POINTS, GRID_POINTS))
    for row, bias in enumerate(biases):
        for column, weight in enumerate(weights):
            losses[row, column] = line_loss([weight, bias])
    contours = right.contour(weights, biases, losses, levels=CONTOUR_LEVELS, colors="grey", linewidths=0.8)
    right.clabel(contours, CONTOUR_LEVELS[1:], fontsize=8)  # The lowest contour has no room for its label.
    right.plot(best_line[0], best_line[1], "o")
    right.plot(w, b, "o")
    right.set(xlabel="weight w", ylabel="bias b")
    return figure


tried_weights = range(-2, 23, 2)
tried_biases = range(-400, 201, 50)
plots.slider(draw_line_and_loss, "31_line_and_loss", w=tried_weights, b=tried_biases, start=(0, score.mean()))

# %% [markdown]
# On the left, each dot is a patient. The best line rises by about 10 points of the score for each unit of the
# index. Its loss is about a third lower than that of the flat line, and the dots still lie far from it, since
# an illness depends on more than one thing. On the right, each *point* is a whole line, and the two dots are
# the two lines on the left. The best line, in blue, lies inside the smallest contour, which has the loss
# 2,200 and no label. The flat line, in orange, lies just inside the contour of 3,000.
#
# The contours form a long, narrow valley. If we raise the weight and lower the bias together, the line only
# turns about the middle of the cloud of patients, and the loss changes slowly. If we raise both, the line
# leaves the cloud, and the loss grows fast. The eigenvalues say the same: one curvature is over 20,000 times
# the other. Such valleys make gradient descent slow, and lesson 34 shows what to do about them.
#
# Try this with the two sliders, which move the orange line and its dot. If you raise `w` alone, the line soon
# leaves the panel. Lower `b` by 50 each time that you raise `w` by 2, and the dot walks along the valley
# toward the best line.
#
# ## A failure: a step that is too small
#
# The derivative is a limit, so it seems that a smaller $h$ must always give a better finite difference. Let
# us try it on $\exp(w)$ at $w = 1$, whose true slope is $\exp(1)$. `np.arange(-17, 0)` gives the whole
# numbers from $-17$ to $-1$, and `ax.loglog` is like `ax.plot` with logarithmic axes, on which equal
# distances stand for equal factors.

# %%
true_slope = np.exp(1)
step_sizes = 10.0 ** np.arange(-17, 0)
forward_slopes = (np.exp(1 + step_sizes) - np.exp(1)) / step_sizes
central_slopes = (np.exp(1 + step_sizes) - np.exp(1 - step_sizes)) / (2 * step_sizes)
forward_errors = np.abs(forward_slopes - true_slope)
central_errors = np.abs(central_slopes - true_slope)
print(f"\nThe true slope is {true_slope:.12f}.")
for k in range(0, len(step_sizes), 4):  # We print every fourth result.
    print(f"With h = {step_sizes[k]:.0e}, the central difference is {central_slopes[k]:.12f}.")

figure, ax = plots.panels()
ax.loglog(step_sizes, forward_errors, "o-", label="forward difference")
ax.loglog(step_sizes, central_errors, "o-", label="central difference")
ax.set(xlabel="step h", ylabel="error of the slope")
ax.legend()
plots.show(figure, "31_step_size")

# %% [markdown]
# Read the figure from right to left. At first, a step ten times smaller makes the forward difference 10 times
# better, and the central one 100 times better. Then both curves turn upward. A computer keeps only about 16
# digits of each number, and what it drops is the *rounding error*. When the two values of the function agree
# in nearly all those digits, their difference is mostly rounding error, and dividing by a tiny $h$ magnifies
# it. At $h = 10^{-17}$, the computer cannot tell $1 + h$ from 1, and the slope comes out as 0.
#
# The cure is a central difference with $h$ near $10^{-5}$, for weights of a size near 1. For the same reason,
# we never ask whether two computed results are exactly equal, but only whether their difference is small.
#
# ## Summary
#
# - The gradient $g$ is the vector of partial derivatives. A small step $s$ changes the loss by about
#   $g \cdot s$, so $-g$ is the steepest way down.
# - The chain rule multiplies the slopes along each path, and adds up the paths.
# - Central differences check a gradient, if their step is neither too large nor too small.
# - The Jacobian has the gradient of one output in each row. The Hessian holds the second derivatives, and its
#   eigenvalues are curvatures.
# - At a minimum the gradient is zero. For least squares, this gives the normal equations
#   $X^\top X p = X^\top d$.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **31.1**, by hand. Let $y_1 = w_1 w_2$, $y_2 = w_1 - 2 w_2$ and $E = y_1^2 + 3 y_2$. Give the gradient of
#   $E$ with respect to the two weights at $w = (2, -3)$.
# - **31.2**, in code. `loss_gradient(X, d, p)` should return the gradient, with respect to `p`, of the loss
#   $E = \frac1N \sum_n \frac12 e_n^2$, where $e = d - Xp$. The table `X` has $N$ rows and any number of
#   columns. Use it as it is, with no further column of ones.
# - **31.3**, by hand. At some point, a loss has the value 10 and the gradient $(3, -2)$, and its Hessian has
#   the rows $(4, 1)$ and $(1, 6)$. Give Taylor's approximation of the loss after the step $s = (-0.5, 0.2)$,
#   first without the Hessian, and then with it.
# - **31.4**, in code. `fit_parabola(x, d)` should return the numbers $(a, w, b)$ of the curve
#   $y = a x^2 + w x + b$ that has the least squared error on the vectors `x` and `d`. Think of $x^2$ as one
#   more input.


# %%
def loss_gradient(X, d, p):
    raise NotImplementedError


def fit_parabola(x, d):
    raise NotImplementedError


print()
nl.course.check("31.1", ...)
nl.course.check("31.2", loss_gradient)
nl.course.check("31.3", ...)
nl.course.check("31.4", fit_parabola)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **31.5**. Centre the input with `bmi - bmi.mean()`, and fit the line again. What happens to the weight, to
#   the bias, and to the ratio of the two eigenvalues of the Hessian?
# - **31.6**. Start at `point`, and take 20 steps of gradient descent on `bowl`: replace $w$ by $w - \eta g$,
#   with $g$ from `numerical_gradient`. The factor $\eta$ (eta) is called the *learning rate*. Compare the
#   final losses for the rates 0.01, 0.3 and 0.5.
# - **31.7**. The function $E = w_1^2 + 3 w_1 w_2 + w_2^2$ has a zero gradient at $(0, 0)$, and rises from
#   there along both axes. Is that point a minimum? Find the eigenvalues of the Hessian, and evaluate $E$
#   after a small step along each eigenvector.
#
# ## Sources
#
# - Deisenroth, Faisal and Ong (2020), *Mathematics for machine learning*, chapter 5.
# - Nocedal and Wright (2006), *Numerical optimization*, second edition.
# - The patients' data are from Efron, Hastie, Johnstone and Tibshirani (2004), *Least angle regression*.
