# %% [markdown]
# # 30. Vectors and matrices
#
# To a computer, a small picture of a handwritten digit is only a list of 64 numbers. How can it tell that two
# such lists both show a 3? By the end of this lesson, a few lines of arithmetic will read hundreds of digits,
# and get most of them right. A neural network spends nearly all its time on the same arithmetic.
#
# **After this lesson you will be able to**
#
# - store data in NumPy arrays, select parts of them, and calculate with whole tables at once,
# - use dot products, matrix products and eigenvectors, by hand and in code,
# - recognise two NumPy mistakes that give a wrong answer without an error message.
#
# **You need first:** basic Python, and a first course of linear algebra. The course begins here. A lesson's
# number is only its name, and the contents page gives the order of reading.
#
# ## How to run a lesson
#
# Typed in a terminal, the command `neurolab-ro lesson 30` runs this lesson from top to bottom. You will learn
# more if you change things, so make your own copies with `neurolab-ro lessons --copy mine --notebooks`, and
# open them in Jupyter, a program that shows such *notebooks* in your browser. You can install it with
# `pip install notebook`, and start it with `jupyter notebook mine`. A notebook consists of *cells* of text
# and of code. Run the cells in order with Shift+Enter, since each uses the results of those above it. Without
# `--notebooks` you get ordinary Python scripts, in which a line that starts with `# %%` begins a cell.
#
# A notebook begins with a cell that makes sure that the library of this course is installed. The cell below
# imports that library, which we call `nl`. It also imports a data set, and NumPy, the library for arrays of
# numbers, under its usual short name `np`. The call `nl.course.begin()` prepares the console, so that
# printing a Greek letter cannot stop the program.

# %%
import numpy as np
from sklearn.datasets import load_digits

import neurolab_ro as nl
from neurolab_ro import plots
from neurolab_ro.plots.diagrams.vectors_and_matrices import rows_times_columns, table_and_axes

nl.course.begin()

# %% [markdown]
# ## Arrays
#
# A *vector* is a list of numbers, such as $x = (2, -1, 2)$. Its numbers $x_1$, $x_2$ and $x_3$ are its
# *elements*. In this course a vector often describes one *sample*: one picture, one patient or one day. Each
# element is then a *feature* of the sample, such as one pixel, or the patient's age.
#
# NumPy keeps a vector in an *array*, which `np.array` makes from a list. Arithmetic on arrays works element
# by element, so it needs no loop. So do functions such as `np.sqrt`, `np.exp` and `np.abs`. We write `2.0`
# and not `2`, because an array that is made from integers can hold only integers, and would cut off any
# fraction that we later stored in it. NumPy prints 2.0 as `2.`, and leaves out the commas.

# %%
x = np.array([2.0, -1.0, 2.0])
w = np.array([2.0, 3.0, 6.0])
print("x + w is", x + w)
print("x * w is", x * w)
print("10 * x is", 10 * x)
print("x**2 is", x**2)

# %% [markdown]
# Several samples form a table of numbers, which is a *matrix*. **Throughout this course, a table of data has
# one sample in each row, and one feature in each column.** The *shape* of an array says how far it extends in
# each direction. A table of 4 rows and 3 columns has the shape `(4, 3)`, and a vector of 3 elements has the
# shape `(3,)`. The function `len` gives the first number of the shape.
#
# Square brackets select a part of an array. Formulas count from 1, but an *index* in Python counts from 0,
# and the index `-1` means the last. In a table, the row comes first and the column second. A *slice* such as
# `1:3` runs from index 1 up to, but not including, index 3. If we leave out one end, the slice runs to that
# end of the array, so a colon alone means "all". We can also assign to a part: `X[0] = 0` would fill the
# first row with zeros.

# %%
X = np.array([[2.0, -1.0, 2.0], [4.0, 1.0, -3.0], [-1.0, 5.0, 2.0], [3.0, -1.0, 3.0]])
print(f"\nThe table X has the shape {X.shape}:")
print(X)
print("The element X[1, 2] is", X[1, 2])
print("The last row, X[-1], is", X[-1])
print("The first column, X[:, 0], is", X[:, 0])
print("The first two rows, X[:2], are")
print(X[:2])

# %% [markdown]
# ### Masks
#
# We often want the samples that meet a condition, such as all the pictures of a 3. A comparison also works
# element by element, and gives an array of `True` and `False`, which is called a *mask*. Used as an index, a
# mask keeps the rows where it is `True`. In arithmetic, `True` counts as 1 and `False` as 0. So the `sum` of
# a mask counts the matches, and its `mean` (the sum divided by the number of elements) is their share. A list
# of indices selects rows too: `X[[3, 0]]` holds the last row and then the first.
#
# In a printed f-string, the part after a colon sets the format of a number: `.0%` gives a percentage, `.3f`
# three decimals, `g` a short form, and `.1g` only the first digit that is not zero. An array is rounded by
# its method `round`.

# %%
digit_of_row = np.array([3, 7, 3, 3])
is_three = digit_of_row == 3
print("\nThe mask is", is_three)
print(f"It selects {is_three.sum()} rows, which are {is_three.mean():.0%} of the table:")
print(X[is_three])

# %% [markdown]
# ### Axes and broadcasting
#
# The two directions of a table are its *axes*. `X.mean()` averages all twelve numbers, but `X.mean(axis=0)`
# averages down each column, and `X.mean(axis=1)` along each row. The axis that you name is the one that
# disappears from the shape. The same holds for `sum`, `min`, `max`, and `argmax`, which gives the index of
# the largest element. Each is also a function, as in `np.mean(X, axis=0)`. The call `plots.show` below
# displays a figure. If there is no screen, it saves the figure under the given name in the folder `figures`.

# %%
plots.show(table_and_axes(), "30_table_and_axes")

# %% [markdown]
# The left half of the diagram shows the two axes. The right half subtracts from every sample the mean of all
# the samples. This is called *centring*, and we will often do it to prepare data. The shapes `(4, 3)` and
# `(3,)` differ, so NumPy repeats the vector for every row. This repeating is called *broadcasting*.
#
# The rule is to compare the two shapes from the right. Each pair of sizes must be equal, or else one of them
# must be 1 or missing, and the array is then repeated along that axis. So `(4, 3)` and `(4,)` do not fit,
# since 3 is not 4. To subtract one number from each row, we need a column of the shape `(4, 1)`. The method
# `reshape` puts the same numbers into a new shape, filling one row after another, and `ravel` turns any array
# back into a vector. An array may have more than two axes: a pile of five tables like `X` has the shape
# `(5, 4, 3)`, and needs three indices.

# %%
column_means = X.mean(axis=0)
centred = X - column_means
print("\nThe means of the columns are", column_means)
print("After centring they are", centred.mean(axis=0))

row_maxima = X.max(axis=1)
print("Here every row has had its own largest element subtracted:")
print(X - row_maxima.reshape(len(X), 1))

# %% [markdown]
# ## The dot product, length and angle
#
# The *dot product* of two vectors multiplies their matching elements, and adds up the products:
#
# $$w \cdot x = \sum_i w_i\, x_i = w_1 x_1 + w_2 x_2 + \dots + w_n x_n .$$
#
# The sign $\sum_i$ means "add up for every index $i$". We can read the result as a *weighted sum* of the
# features, in which the *weight* $w_i$ says how much feature $i$ counts. The artificial neuron of lesson 1
# computes just such a sum.
#
# Now think of a vector as an arrow from the origin. By Pythagoras' theorem, its *length*, or *norm*, is
#
# $$\lVert x \rVert = \sqrt{x_1^2 + \dots + x_n^2} = \sqrt{x \cdot x}.$$
#
# A *unit vector* has the length 1. Dividing a vector by its length, which is called *normalising* it, gives
# the unit vector of the same direction. The *distance* between two vectors is the length of their difference.
#
# To see what the dot product measures, take the triangle whose sides are $w$, $x$ and $w - x$, with the angle
# $\theta$ (theta) between the first two. We can find the square of the third side in two ways: by multiplying
# out $(w - x) \cdot (w - x)$, and by the law of cosines from geometry.
#
# $$\begin{aligned}
# \lVert w - x \rVert^2 &= \lVert w \rVert^2 + \lVert x \rVert^2 - 2\, w \cdot x, \\
# \lVert w - x \rVert^2 &= \lVert w \rVert^2 + \lVert x \rVert^2 - 2\, \lVert w \rVert\, \lVert x \rVert
# \cos\theta .
# \end{aligned}$$
#
# The two lines differ only in their last terms, so these must be equal:
#
# $$w \cdot x = \lVert w \rVert\, \lVert x \rVert \cos\theta .$$
#
# In words, the dot product is the two lengths times the cosine of the angle between the vectors. The cosine
# is 1 if they point the same way, and $-1$ if they point opposite ways. It is 0 if they are at right angles,
# and we then call them *orthogonal*. So the cosine measures how alike two vectors are, whatever their
# lengths.
#
# **A worked example.** For $w = (2, 3, 6)$ and $x = (2, -1, 2)$, the dot product is $4 - 3 + 12 = 13$. The
# lengths are $\sqrt{4 + 9 + 36} = 7$ and $\sqrt{4 + 1 + 4} = 3$. Hence $\cos\theta = 13 / 21 = 0.619$, and
# the angle is about 52 degrees. NumPy writes the dot product as `@`, and the length as `np.linalg.norm`. With
# `axis=1`, that function gives the length of each row of a table.

# %%
cosine = (w @ x) / (np.linalg.norm(w) * np.linalg.norm(x))
print(f"\nThe dot product is {w @ x:g}, and the cosine is {cosine:.3f}.")

# %% [markdown]
# ## Products with matrices
#
# A network computes many weighted sums of the same sample, each with its own weights. We put the weights of
# each sum into one row of a matrix $W$, and write $w_{ji}$ for the element in row $j$ and column $i$. The
# product $Wx$ is the vector of the dot products of each row with $x$:
#
# $$Wx = \begin{pmatrix} 2 & 3 & 6 \\ -1 & 4 & 2 \end{pmatrix} \begin{pmatrix} 2 \\ -1 \\ 2 \end{pmatrix}
# = \begin{pmatrix} 4 - 3 + 12 \\ -2 - 4 + 4 \end{pmatrix} = \begin{pmatrix} 13 \\ -2 \end{pmatrix}.$$
#
# In a formula with matrices, a vector stands as a column. The *matrix product* $C = AB$ of two matrices does
# the same with every column of $B$:
#
# $$c_{jk} = \sum_i a_{ji}\, b_{ik} .$$
#
# In words, the element in row $j$ and column $k$ is the dot product of row $j$ of $A$ with column $k$ of $B$.
# So a row of $A$ must have as many elements as a column of $B$. The shapes $(m, n)$ and $(n, p)$ give a
# product of the shape $(m, p)$. The order matters: $BA$ is usually not $AB$, and may not even exist.
#
# We would like the weighted sums of all our samples at once, but $X$ has the shape $(4, 3)$ and $W$ has
# $(2, 3)$, which do not fit. The *transpose* $W^\top$, written `W.T` in NumPy, turns the rows of $W$ into
# columns, and has the shape $(3, 2)$. The product $XW^\top$ then has a row for each sample, and a column for
# each weighted sum. Remember this pair: **`W @ x` for one sample, and `X @ W.T` for a table.**

# %%
plots.show(rows_times_columns(), "30_rows_times_columns")

# %% [markdown]
# In the diagram, the second sample meets the first column of weights, and their dot product $-7$ goes into
# the second row and the first column. The first row of the result is the $(13, -2)$ that we found above.
#
# The transpose of a single column is a row, so books also write the dot product as $w^\top x$. With the
# transpose on the other side, a column times a row gives a whole matrix, the *outer product*. It holds the
# product of every element of the one vector with every element of the other. For $e = (3, -2)$,
#
# $$e\, x^\top = \begin{pmatrix} 3 \\ -2 \end{pmatrix} \begin{pmatrix} 2 & -1 & 2 \end{pmatrix}
# = \begin{pmatrix} 6 & -3 & 6 \\ -4 & 2 & -4 \end{pmatrix}.$$
#
# This has the same shape as $W$, and most of the learning rules in this course change $W$ by adding an outer
# product to it. A NumPy vector has only one axis, so `.T` does nothing to it, and we write `np.outer(e, x)`.
#
# ### From scratch
#
# Here is the formula for $c_{jk}$ as three loops. `np.zeros` makes an array of zeros with a given shape, and
# `np.ones` would do the same with ones. We compare our result with NumPy's by the largest difference between
# their elements, as we will do in many lessons.


# %%
def matrix_product(A, B):
    """Return the matrix product of A and B, found one multiplication at a time."""
    rows, inner_size = A.shape
    columns = B.shape[1]
    C = np.zeros((rows, columns))
    for j in range(rows):
        for k in range(columns):
            for i in range(inner_size):
                C[j, k] += A[j, i] * B[i, k]
    return C


W = np.array([[2.0, 3.0, 6.0], [-1.0, 4.0, 2.0]])
weighted_sums = matrix_product(X, W.T)
product_difference = np.abs(weighted_sums - X @ W.T).max()
print("\nThe weighted sums of all the samples are")
print(weighted_sums)
print(f"They differ from NumPy's X @ W.T by at most {product_difference:.1g}.")

e = np.array([3.0, -2.0])
print("The outer product of e and x is")
print(np.outer(e, x))

# %% [markdown]
# From now on we use `@`, which is shorter and far faster than loops in Python.
#
# ## Solving equations
#
# Sometimes we know the result of a product, and want the vector that gave it. In lesson 31, this is how we
# will find the best line through some data. The equations $5z_1 + 2z_2 = 4$ and $2z_1 + 2z_2 = -2$ can be
# written as $Az = c$, with
#
# $$A = \begin{pmatrix} 5 & 2 \\ 2 & 2 \end{pmatrix}, \qquad c = \begin{pmatrix} 4 \\ -2 \end{pmatrix}.$$
#
# Subtracting the second equation from the first leaves $3z_1 = 6$, so $z_1 = 2$, and then $z_2 = -3$. The
# function `np.linalg.solve` removes one unknown after another in the same way.
#
# Formulas write the solution as $z = A^{-1}c$. The *inverse* $A^{-1}$ is the matrix that undoes $A$, so that
# $A^{-1}A = I$. Here $I$ is the *identity matrix*, `np.eye(2)`, which has ones on its diagonal and zeros
# elsewhere, and leaves every vector unchanged. If one equation only repeats or contradicts the others, there
# is no single solution and no inverse, and the matrix is called *singular*.

# %%
A = np.array([[5.0, 2.0], [2.0, 2.0]])
c = np.array([4.0, -2.0])
z = np.linalg.solve(A, c)
print(f"\nThe solution is {z}, and A @ z gives {A @ z}.")

# %% [markdown]
# ## Eigenvectors
#
# Learning repeats the same step many times, so we need to know what happens when a vector is multiplied by
# the same square matrix again and again. The answer will tell us how fast a neuron may safely learn
# (lesson 5), and what it finds in data when nobody guides it (lesson 6).
#
# A matrix usually changes both the length and the direction of a vector. An *eigenvector* is a special vector
# $q$, other than zero, that the matrix only multiplies by a number:
#
# $$Aq = \lambda q .$$
#
# The number $\lambda$ (lambda) is its *eigenvalue*. Our matrix $A$ turns $q_1 = (2, 1)$ into $(12, 6)$, so
# $q_1$ is an eigenvector with $\lambda_1 = 6$. It turns $q_2 = (-1, 2)$ into $(-1, 2)$, so $\lambda_2 = 1$.
# Any multiple of an eigenvector, except zero, is an eigenvector too.
#
# This $A$ is *symmetric*, which means that it equals its transpose. A theorem of linear algebra says that a
# symmetric matrix with $n$ rows has $n$ orthogonal eigenvectors. They can serve as coordinate axes, so for
# our $A$ we can write any vector as $z = a_1 q_1 + a_2 q_2$, with two numbers $a_1$ and $a_2$. Each
# multiplication by $A$ multiplies each part by its own eigenvalue. After $t$ multiplications we have
#
# $$A^t z = a_1 \lambda_1^t\, q_1 + a_2 \lambda_2^t\, q_2 .$$
#
# In words, a part grows if its eigenvalue is larger than 1 in size, and dies away if it is smaller. The part
# whose eigenvalue is largest in size soon outweighs all the others, unless it was zero at the start. For
# example, take $z = (1, 1)$. The equations $2a_1 - a_2 = 1$ and $a_1 + 2a_2 = 1$ give $a_1 = 0.6$ and
# $a_2 = 0.2$. So $A^3 z = 0.6 \cdot 6^3\, q_1 + 0.2 \cdot 1^3\, q_2 = (259, 130)$, which has almost the
# direction of $q_1 = (2, 1)$.
#
# This gives us a way to find that eigenvector, called *power iteration*: multiply many times, and normalise
# after each step so that the numbers stay small. For a unit eigenvector,
# $q \cdot Aq = \lambda\, q \cdot q = \lambda$, so a last dot product gives the eigenvalue.
#
# NumPy's `np.linalg.eigh` finds all the eigenvalues of a symmetric matrix, in rising order. It also returns a
# matrix with the unit eigenvectors as its *columns*, each of which may have either sign. In our loop, `_` is
# the usual name for a value that we do not need.


# %%
def power_iteration(A, start, steps):
    """Return the eigenvalue of A that is largest in size, and its unit eigenvector."""
    q = start
    for _ in range(steps):
        stretched = A @ q
        q = stretched / np.linalg.norm(stretched)
    eigenvalue = q @ (A @ q)
    return eigenvalue, q


our_eigenvalue, our_eigenvector = power_iteration(A, start=np.ones(2), steps=20)
eigenvalues, eigenvectors = np.linalg.eigh(A)
print(f"\nPower iteration gives {our_eigenvalue:.6f} and {our_eigenvector.round(6)}.")
print(f"NumPy gives           {eigenvalues[-1]:.6f} and {eigenvectors[:, -1].round(6)}.")

# %% [markdown]
# Both give the eigenvalue 6, and the vector $(2, 1)$ divided by its length $\sqrt5$, apart from the sign.
#
# ## An experiment: reading handwritten digits
#
# The library scikit-learn comes with 1,797 digits that people wrote by hand. Each picture has 8 by 8 pixels,
# which run from 0 for paper to 16 for full ink. The table `digits.data` has one picture in each row, as 64
# numbers. The vector `digits.target` holds the *labels*, which say what digit each picture shows. The samples
# that have the same label form a *class*, so here we have ten classes.
#
# For each digit, we average its pictures into one *template*. To read a new picture, we find the template
# that makes the smallest angle with it, and so has the largest cosine. Call the picture $x$, and a template
# $w$. If all the templates have the length 1, then $w \cdot x = \lVert x \rVert \cos\theta$. The picture's
# own length is the same for all ten, so the largest dot product marks the largest cosine, and one matrix
# product reads all the pictures.
#
# We make the templates from the first 1,200 pictures, the *training set*. It would be too easy to test them
# on those same pictures, so we keep the other 597 as a *test set*. The share of them that we read correctly
# is the *accuracy*.

# %%
SIDE = 8  # A picture has this many rows and columns of pixels.
CLASSES = 10
TRAINING_ROWS = 1200

digits = load_digits()
train_x = digits.data[:TRAINING_ROWS]
train_labels = digits.target[:TRAINING_ROWS]
test_x = digits.data[TRAINING_ROWS:]
test_labels = digits.target[TRAINING_ROWS:]


def make_templates(examples):
    """Return a row for each digit: the mean of its first `examples` training pictures, at length 1."""
    templates = np.zeros((CLASSES, SIDE * SIDE))
    for digit in range(CLASSES):
        pictures_of_digit = train_x[train_labels == digit]
        mean_picture = pictures_of_digit[:examples].mean(axis=0)
        templates[digit] = mean_picture / np.linalg.norm(mean_picture)
    return templates


def accuracy(templates, pictures, labels):
    """Return the share of the pictures whose best template is that of their label."""
    scores = pictures @ templates.T  # There is a row for each picture, and a column for each digit.
    answers = scores.argmax(axis=1)
    return np.mean(answers == labels)


# %% [markdown]
# To draw, we call `plots.panels(rows, columns)`. It returns a figure, and an array of the panels in it, or a
# single panel if we give no numbers. Its option `size` is the width and the height in inches. The panels come
# from the library matplotlib, which calls them "axes" too, and so their usual name is `ax`. The method
# `ax.imshow` draws a matrix as a picture, and `ax.set` sets such things as the title and the marks on the
# edges.
#
# When a figure depends on a setting that is worth trying, we call `plots.slider` in place of `plots.show`. We
# give it a function that returns the figure, a name for the figure, the values that the setting may take, and
# the value at which to start. In a notebook, a slider then appears. Whenever you move it and let go, the
# function runs again, and all that stands under the slider is renewed. A script or a web page shows only the
# starting figure, which is the one that the text describes.


# %%
def draw_templates(examples):
    """Return a figure of the ten templates, under one training picture of each digit."""
    templates = make_templates(examples)
    figure, axes = plots.panels(2, CLASSES, size=(8, 2.3))
    for digit in range(CLASSES):
        pictures_of_digit = train_x[train_labels == digit]
        axes[0, digit].imshow(pictures_of_digit[0].reshape(SIDE, SIDE), cmap="gray_r")  # Ink is black.
        axes[1, digit].imshow(templates[digit].reshape(SIDE, SIDE), cmap="gray_r")
        axes[0, digit].set(title=digit, xticks=[], yticks=[])
        axes[1, digit].set(xticks=[], yticks=[])
    axes[0, 0].set(ylabel="picture")
    axes[1, 0].set(ylabel="template")
    return figure


print()
accuracy_by_examples = {}
for examples in [1, 10, 100]:
    templates = make_templates(examples)
    test_accuracy = accuracy(templates, test_x, test_labels)
    accuracy_by_examples[examples] = test_accuracy
    print(f"With up to {examples} of each digit in a template, the accuracy is {test_accuracy:.0%}.")
plots.slider(draw_templates, "30_templates", examples=[1, 2, 3, 5, 10, 30, 100], start=100)

# %% [markdown]
# The upper row shows single training pictures, each with the habits of its writer. The lower row shows the
# templates from 100 examples. They are blurred, because a pixel is dark only where most writers put ink.
# Guessing would read 10% of the test set correctly. Templates from one example read about 59%, and templates
# from 100 examples read nearly nine pictures in ten. We never told the program what a 3 looks like. It took
# its weights from examples, and that is what *learning* means in this course.
#
# Move the slider down to 1, and each template is just the picture above it. Then move it up step by step, and
# watch the habits of single writers fade.
#
# ## Two silent failures
#
# Shapes that do not fit raise an error, which is easy to mend. The dangerous mistakes are those that run.
#
# **A view is not a copy.** Suppose that we want to remember some weights before we change them. The statement
# `saved = weights` only gives the same array a second name. A slice, a transpose or a `reshape` normally
# gives a *view*, which is another way of looking at the same numbers in memory. Both `weights += 1` and
# `weights[:] = 0` change those numbers *in place*, and every view changes with them. The cure is the method
# `copy`. By contrast, `weights = weights + 1` makes a new array and leaves the old one alone.

# %%
weights = np.array([1.0, 2.0, 3.0])
saved_view = weights[:2]
saved_copy = weights[:2].copy()
weights += 10
print(f"\nAfter the change, the view holds {saved_view}, and the copy holds {saved_copy}.")

# %% [markdown]
# **A column is not a vector.** A network often returns its answers as a column, of the shape `(3, 1)`, while
# we hold the right answers in a vector of the shape `(3,)`. Below, every answer is right, so all the
# differences should be zero.

# %%
right_answers = np.array([1.0, 2.0, 4.0])
given_answers = np.array([[1.0], [2.0], [4.0]])
wrong_differences = right_answers - given_answers
differences = right_answers - given_answers.ravel()
print("\nThe vector minus the column is")
print(wrong_differences)
print("With ravel, the differences are", differences)

# %% [markdown]
# Broadcasting has repeated the vector downward and the column sideways, and compared every answer with every
# other. A perfect network would appear to make errors. The cure is to give both arrays the same shape.
# Whenever a result surprises you, print the shapes first.
#
# ## Summary
#
# - A table has one sample in each row. Indices, slices and masks select parts of it, and `axis=0` works down
#   its columns.
# - Arithmetic works element by element, and broadcasting repeats an array along an axis that is missing or
#   has the size 1.
# - The dot product is a weighted sum, and equals $\lVert w \rVert\, \lVert x \rVert \cos\theta$.
# - A matrix product is a table of dot products: `W @ x` for one sample, and `X @ W.T` for many.
# - `np.linalg.solve(A, c)` solves the equations $Az = c$, unless $A$ is singular.
# - A matrix only multiplies an eigenvector by its eigenvalue. When we multiply again and again, the
#   eigenvalue that is largest in size wins.
# - A slice shares its numbers with the original array. Use `copy` to keep old values.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list, such
# as `[1.25, -3]`. `nl.course.check` tries a function on many small cases. It tells you whether you are right,
# and gives a hint if it recognises your mistake. Every exercise has a worked solution in the folder
# `lessons/solutions` of the course's repository.
#
# - **30.1**, by hand. For $w = (1, -4, 8)$ and $x = (6, 2, 3)$, give the dot product and the cosine of the
#   angle between them.
# - **30.2**, in code. `cosines(X, W)` should return a matrix with a row for each row of `X` and a column for
#   each row of `W`, which holds the cosine of the angle between the two. No row is all zeros.
# - **30.3**, by hand. The matrix $A$ has the rows $(1, 2)$ and $(-3, 4)$, and $B$ has the rows $(2, -1)$ and
#   $(5, 3)$. Give the four elements of $AB^\top$, row by row.
# - **30.4**, in code. `fit_detector(X, labels)` gets a table of samples, and a label 0 or 1 for each. Let
#   $m_0$ and $m_1$ be the mean samples of the two labels. Return two things, as in `return w, b`: the weights
#   $w = m_1 - m_0$, and the number $b$ for which $w \cdot x + b = 0$ when $x$ is the point halfway between
#   $m_0$ and $m_1$. The sign of $w \cdot x + b$ then tells which mean is nearer to a new sample $x$.


# %%
def cosines(X, W):
    raise NotImplementedError


def fit_detector(X, labels):
    raise NotImplementedError


print()
nl.course.check("30.1", ...)
nl.course.check("30.2", cosines)
nl.course.check("30.3", ...)
nl.course.check("30.4", fit_detector)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **30.5**. Measure the accuracy of `make_templates(100)` on the test pictures with half as much ink,
#   `test_x / 2`. Then move every test picture one pixel to the right, and measure again. To move them,
#   reshape the table to `(597, 8, 8)`, whose axes are the picture, the row and the column. Copy the slice
#   `[:, :, :-1]` into the slice `[:, :, 1:]` of an array of zeros of that shape, and reshape the result to
#   `(597, 64)`. Why does only one of the two changes matter?
# - **30.6**. Run `power_iteration` on the lesson's `A` for 10 steps, from the start $(-1, 2)$ and from
#   $(-1, 2.001)$. Explain both results with the formula for $A^t z$.
# - **30.7**. Select the training pictures of the digits 0 and 1 with the mask `train_labels <= 1`, centre
#   them, and call the table `Z`. Find the eigenvector `q` of `Z.T @ Z` by 50 steps of power iteration from
#   `np.ones(64)`. Draw `q.reshape(8, 8)` with `ax.imshow`, and compare the signs of `Z @ q` with the labels.
#
# ## Sources
#
# - Strang (2016), *Introduction to linear algebra*, fifth edition.
# - Harris and others (2020), *Array programming with NumPy*.
# - The digits are from Alpaydin and Kaynak (1998), *Optical recognition of handwritten digits*.
