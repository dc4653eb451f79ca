# %% [markdown]
# # 40. Property testing
#
# You have written a neuron, and tried it on three net inputs. All three answers were right. Is the neuron
# right? You chose the three inputs yourself, with the same ideas in mind with which you wrote the code, so a
# case that you forgot in the code is probably missing from the test too. Could the computer look for the
# cases that you did not think of?
#
# **After this lesson you will be able to**
#
# - state a law that a neuron, a layer or a rule must keep, and test it with the package Hypothesis,
# - read a counter-example, explain how it was made so small, and mend the part,
# - give your own laws to the library's checks, and say what a test that passes does not prove.
#
# **You need first:** probability and standardising (lesson 32), the LMS rule (lesson 5), and parts of your
# own, including layer rules (lesson 39).

# %%
import numpy as np
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes

import neurolab_ro as nl
from neurolab_ro import layers, plots, testing
from neurolab_ro.plots.diagrams.property_testing import search_and_shrink

nl.course.begin()

# %% [markdown]
# ## The idea: state a law, and search for a case that breaks it
#
# An ordinary test names one input and the right answer for it. We cannot write a thousand such tests, because
# we would have to work out a thousand answers. But we often know something that must be true of *every*
# answer. For example, the outputs of a softmax add up to 1, whatever its inputs are. Such a statement is
# called a *property*, or a *law*. A law can be checked on any input, so the computer can invent the inputs.
# We have used ready-made laws since lesson 2. Now we will see how such a test works, and write laws of our
# own.

# %%
plots.show(search_and_shrink(), "40_search_and_shrink")

# %% [markdown]
# In the upper loop, a *strategy* draws random inputs, called *cases*. We run the part on each, and check the
# law. A case that breaks the law is a *counter-example*. The first one is usually full of large and
# accidental numbers. So the lower loop *shrinks* it: it tries simpler cases, and keeps each one that still
# breaks the law. What remains is often so small that you can see the fault at once.
#
# ### A first law
#
# The *softplus* neuron of exercise 02.6 is a ReLU with a rounded corner: $f(v) = \ln(1 + e^v)$. (Here $e$ is
# Euler's number, and not an error.) To find a law for it, we compare its values at $v$ and at $-v$:
#
# $$f(v) - f(-v) = \ln \frac{1 + e^v}{1 + e^{-v}} = \ln \frac{e^v\,(e^{-v} + 1)}{1 + e^{-v}} = \ln e^v = v .$$
#
# In words, the output at $v$ exceeds the output at $-v$ by exactly $v$. We can check this for any $v$,
# without knowing what either output should be.
#
# ### When are two numbers equal?
#
# A computer rounds every result to about 16 digits, so even `0.1 + 0.2 == 0.3` is false. A law must allow for
# this. We accept an actual value $a$ in place of the desired value $d$ if
#
# $$\lvert a - d \rvert \le \text{atol} + \text{rtol} \cdot \lvert d \rvert .$$
#
# The *relative tolerance* rtol allows an error in proportion to the desired value. The *absolute tolerance*
# atol is needed where that value is 0. `np.isclose(a, d, rtol=..., atol=...)` returns whether this holds.
# NumPy's `assert_allclose` takes the same arguments, for numbers or arrays, and raises an `AssertionError` if
# the comparison fails. That is Python's usual way to say that a test has failed. Your own code can do it too,
# with the line `raise AssertionError("a message")`.
#
# ### How many cases do we need?
#
# Suppose that a fault shows in the share $p$ of all the cases that the strategy can draw. One random case
# misses it with the probability $1 - p$. For independent cases, the probabilities multiply, so
#
# $$P(\text{at least one of } n \text{ cases finds the fault}) = 1 - (1 - p)^n .$$
#
# With $n = 100$, a fault with $p = 0.05$ is found with the probability $1 - 0.95^{100} = 0.994$. A fault with
# $p = 0.001$ is found with the probability 0.095 only. So pure chance finds the common faults, and we need
# something better for a fault that hides at one special value.
#
# ## A worked example of shrinking
#
# The largest number that NumPy's usual floats can hold is about $1.8 \cdot 10^{308}$, or $e^{709.8}$. A
# larger result *overflows*, and becomes `inf`, which stands for infinity. So if we program softplus just as
# it is written, it gives $\ln(\text{inf}) = \text{inf}$ at $v = 710$, where the right output is about 710. It
# breaks our law for every whole number from there up. Pretend that we do not know this, and that the search
# has found the counter-example $v = 900$.
#
# We shrink it toward 0 with a *step* that starts at half of $v$. We try $v$ minus the step. If that case
# breaks the law too, it becomes the new $v$, and we use the same step again. Otherwise we keep $v$, and halve
# the step, rounding down. We stop when the step is 0.
#
# | $v$ | step | we try | the law | so we |
# |---|---|---|---|---|
# | 900 | 450 | 450 | holds | halve the step |
# | 900 | 225 | 675 | holds | halve the step |
# | 900 | 112 | 788 | breaks | move to 788 |
# | 788 | 112 | 676 | holds | halve the step |
# | 788 | 56 | 732 | breaks | move to 732 |
#
# The later moves lead to 718, 711 and 710. The number 900 told us little. But "it works at 709, and fails at
# 710" points straight at the overflow.
#
# ## From scratch
#
# Here are the neuron, the law, and the two loops of the diagram, for whole numbers from 0 to `LARGEST`. With
# `endpoint=True`, the generator can draw `LARGEST` itself too. The argument `law` is a function, which says
# whether the law holds for a number.

# %%
LARGEST = 1000
CASES = 100
TOLERANCE = 1e-9


@nl.neuron
def naive_softplus(v):
    """Softplus, just as the formula is written."""
    return np.log(1 + np.exp(v))


def law_holds(v):
    """Return whether f(v) − f(−v) = v for the naive softplus."""
    difference = naive_softplus(v) - naive_softplus(-v)
    return np.isclose(difference, v, rtol=TOLERANCE, atol=TOLERANCE)


def shrink(law, v):
    """Return a smaller counter-example than v, if there is one on the way toward 0."""
    step = v // 2  # The sign // divides and rounds down.
    while step > 0:
        if step <= v and not law(v - step):
            v = v - step
        else:
            step = step // 2
    return v


def search(law, rng):
    """Return a shrunk counter-example, or None if all the random cases keep the law."""
    for _ in range(CASES):
        v = rng.integers(0, LARGEST, endpoint=True)
        if not law(v):
            print(f"The law breaks at v = {v}.")
            return shrink(law, v)
    return None


our_counter_example = search(law_holds, np.random.default_rng(0))
print(f"The result of our search is {our_counter_example}.")

# %% [markdown]
# ## The same with Hypothesis: a neuron
#
# *Hypothesis* is the Python package for property testing, and the checks in `nl.testing` are built on it. It
# can draw and shrink lists, arrays and much else. It also does better than pure chance, because it
# deliberately tries values at which programs often fail, such as 0 and the ends of a range.
#
# A test is a function that raises an error if the law is broken. The decorator `@given` names a strategy for
# each of its arguments: `st.integers(-1000, 1000)` draws whole numbers in that range, and
# `st.floats` draws numbers with fractions. One call of the decorated function, with no arguments, then runs
# the whole search. A second decorator, made by `settings`, says how to search. We want to try the same test
# on several neurons, so we define it inside a function that receives the neuron.

# %%
repeatable = settings(
    max_examples=CASES,  # Try up to so many cases.
    derandomize=True,  # Draw the same cases on every run, as a fixed seed does.
    database=None,  # Do not store failures on the disk in order to try them again next time.
    deadline=None,  # Allow a case any time, since the first one must wait for the compiler.
    suppress_health_check=[HealthCheck.too_slow],  # Do not give up on a busy computer.
    phases=[Phase.generate, Phase.shrink],  # Run just the two loops of our diagram.
    report_multiple_bugs=False,  # Report one failure at a time.
)


def outputs_differ_by_v(neuron):
    """Test the law f(v) − f(−v) = v."""

    @repeatable
    @given(v=st.integers(-LARGEST, LARGEST))
    def test(v):
        assert_allclose(neuron(v) - neuron(-v), v, rtol=TOLERANCE, atol=TOLERANCE)

    test()


# %% [markdown]
# Several tests in this lesson are meant to fail, and a failure would stop the program. So we run each test
# through a small function that catches the error with `try` and `except`, as in lesson 39. It also catches
# the `DivergenceError` of lesson 5, which a network raises when its numbers are no longer finite. Hypothesis
# attaches the shrunk case to the error, in a list of texts called `__notes__`, and we print these. `getattr`
# fetches that list by its name, and `test.__name__` is the name of the function `test`.


# %%
def passes(test, part):
    """Run a property test on a part, print what happened, and return whether the test passed."""
    try:
        test(part)
    except (AssertionError, nl.DivergenceError) as error:
        print(f"\n{part} fails the test {test.__name__}.")
        for note in getattr(error, "__notes__", []):  # An error without notes gives the empty list.
            print(note)
        return False
    print(f"\n{part} passes the test {test.__name__}.")
    return True


naive_softplus_passed = passes(outputs_differ_by_v, naive_softplus)

# %% [markdown]
# Like our own search, Hypothesis ends on a net input at which the exponential overflows. (Another version of
# Hypothesis may print other cases in this lesson, but they will show the same faults.) To mend the neuron, we
# must never raise $e$ to a large positive power. The law itself shows how: for a positive $v$, we compute
# $f(v)$ as $v + f(-v)$.


# %%
@nl.neuron
def softplus(v):
    """Softplus, written so that the exponential is never above 1."""
    if v > 0:
        return v + np.log(1 + np.exp(-v))
    return np.log(1 + np.exp(v))


softplus_passed = passes(outputs_differ_by_v, softplus)

# %% [markdown]
# ## A layer
#
# We would like a network to read a picture in the same way in a bright room and in a dark one. So we write a
# layer that standardises each sample by the mean $m$ and the standard deviation $s$ of its own pixels:
#
# $$y_i = \frac{x_i - m}{s}.$$
#
# If we add the same brightness $c$ to all the pixels, the mean grows by $c$ too. The differences $x_i - m$
# stay as they were, and so does $s$, which is computed from them. That is our law: *adding a constant to all
# the inputs does not change the outputs*. A law of this kind is called an *invariance*.
#
# In the code, `np.var` gives the variance $s^2$. The test needs a whole picture, and we get it by combining
# strategies. `st.lists(pixel, min_size=2, max_size=8)` draws lists of 2 to 8 elements, each from the strategy
# `pixel`. To shrink a list, Hypothesis both removes elements and makes them smaller.


# %%
@nl.layer
def naive_contrast(x):
    """Subtract the sample's mean, and divide by its standard deviation."""
    return (x - np.mean(x)) / np.sqrt(np.var(x))


pixel = st.integers(0, 255)


def ignores_brightness(layer):
    """Test the law that a constant, added to every input, does not change the outputs."""

    @repeatable
    @given(pixels=st.lists(pixel, min_size=2, max_size=8), brightness=pixel)
    def test(pixels, brightness):
        net = nl.Network(len(pixels), [layer])
        x = np.array([pixels])
        assert_allclose(net(x + brightness), net(x), rtol=TOLERANCE, atol=TOLERANCE)

    test()


naive_contrast_passed = passes(ignores_brightness, naive_contrast())

# %% [markdown]
# In the counter-example, all the pixels are equal. Then $s = 0$, and the layer computes $0 / 0$. The result
# is `nan`, short for "not a number", and the network refuses it with a `DivergenceError`. That is lucky,
# because `assert_allclose` counts two `nan` as equal, unless we give it `equal_nan=False`.
#
# Our derivation had quietly assumed that $s$ is not 0. Among purely random pictures of eight pixels, a blank
# one practically never occurs, but a real camera gives one whenever its lens is covered.
#
# The usual cure is to add a tiny number $\varepsilon$ (epsilon) to the variance, and so to divide by
# $\sqrt{s^2 + \varepsilon}$. A blank picture then gives zeros, and other pictures hardly notice.


# %%
@nl.layer
def contrast(x, epsilon=1e-5):
    """Standardise the sample. A sample whose inputs are all equal gives zeros."""
    return (x - np.mean(x)) / np.sqrt(np.var(x) + epsilon)


contrast_passed = passes(ignores_brightness, contrast())

# %% [markdown]
# ## A rule
#
# For a rule, a good law says what one step achieves. Take a linear neuron with no bias. From here on, $e$ is
# its error again, $e = d - w \cdot x$. The LMS rule of lesson 5 changes the weights by
# $\Delta w = \eta\, e\, x$. If we show the same sample again, the error is
#
# $$e_{\text{new}} = d - (w + \Delta w) \cdot x = e - \eta\, e\, \lVert x \rVert^2 ,$$
#
# where $\lVert x \rVert$ is the length of $x$. So the effect of a step depends on the size of the inputs, and
# a rate that suits metres is far too large for millimetres. *Normalised LMS*, also from lesson 5, divides
# that factor out:
#
# $$\Delta w = \frac{\eta\, e\, x}{\lVert x \rVert^2}, \qquad \text{which gives} \qquad
# e_{\text{new}} = (1 - \eta)\, e .$$
#
# This is our law: *one step removes the share $\eta$ of the error*. Every weight needs the length of the
# whole input, so we write a layer rule. We have learned from the layer, and take care not to divide by zero.
# But we have made another mistake on purpose. See whether you can find it before Hypothesis does.


# %%
@nl.layer_rule
def faulty_normalised_lms(w, x, e, rate=0.5):
    """Normalised LMS, with a mistake."""
    squared_length = 0.0
    for i in range(len(x)):
        squared_length += x[i] ** 2
    if squared_length > 0:
        for j in range(len(e)):
            for i in range(len(x)):
                w[j, i] += rate * e[j] * x[i] / np.sqrt(squared_length)


# %% [markdown]
# If all the inputs are 0, no change of the weights can change the output, so the law cannot hold for any
# rule. `np.any(x != 0)` is true if at least one input is not 0. The call `assume(condition)` tells Hypothesis
# to discard a case in which the condition is false. Use it only for cases that the law really does not cover,
# and never to hide a failure. We start both weights at 0.5, so that the law is not tested on zero weights
# alone.

# %%
RATE = 0.25
small_number = st.integers(-10, 10)


def removes_share_of_error(rule):
    """Test the law that one step multiplies the error by 1 − RATE."""

    @repeatable
    @given(inputs=st.lists(small_number, min_size=2, max_size=2), target=small_number)
    def test(inputs, target):
        x = np.array([inputs])
        d = np.array([[target]])
        assume(np.any(x != 0))
        net = nl.Network(2, [layers.Dense(1, bias=False)])
        net.parameters[:] = 0.5
        e = d - net(x)
        nl.train(net, rule, x, d, epochs=1)
        assert_allclose(d - net(x), (1 - RATE) * e, rtol=TOLERANCE, atol=TOLERANCE)

    test()


faulty_rule_passed = passes(removes_share_of_error, faulty_normalised_lms(rate=RATE))

# %% [markdown]
# The case is small enough to work through by hand. In our run, it is $x = (0, 2)$ with $d = 0$. The output is
# 1, so $e = -1$, and the law promises the new error $-0.75$. But the code changes the second weight by
# $0.25 \cdot (-1) \cdot 2 / 2 = -0.25$, which gives the output 0.5 and the error $-0.5$. The step is twice as
# long as it should be.
#
# Shrinking gives us a second clue. It prefers the simpler input $(0, 1)$, and did not end there, so the rule
# must be right for that input. What is right for $\lVert x \rVert = 1$, and wrong by the factor 2 for
# $\lVert x \rVert = 2$? We divided by the length, and not by its square. A worked example with
# $x = (0.6,\ 0.8)$ would have hidden this mistake too.


# %%
@nl.layer_rule
def normalised_lms(w, x, e, rate=0.5):
    """The LMS step, divided by the squared length of the input."""
    squared_length = 0.0
    for i in range(len(x)):
        squared_length += x[i] ** 2
    if squared_length > 0:
        for j in range(len(e)):
            for i in range(len(x)):
                w[j, i] += rate * e[j] * x[i] / squared_length


rule_passed = passes(removes_share_of_error, normalised_lms(rate=RATE))

# %% [markdown]
# ## An experiment: would real data have shown the mistake?
#
# We train a linear neuron with each of the two rules on the diabetes records of lesson 39, with the inputs
# and the targets standardised by the training rows. Then we multiply all the inputs by a factor, as if they
# had been measured in other units, and train again. The weights start at zero and the rows come in order, so
# nothing here is random. We use the small rate $\eta = 0.02$, since real targets are noisy, and one patient
# should not move the weights far.

# %%
TRAINING_ROWS = 300
EPOCHS = 10
FACTORS = [0.001, 0.01, 0.1, 1, 10, 100, 1000]
HIGHEST_SHOWN = 1.5

patients = load_diabetes(scaled=False)


def standardised(values):
    """Return all the rows, standardised by the mean and the standard deviation of the training rows."""
    training_values = values[:TRAINING_ROWS]
    return (values - training_values.mean(axis=0)) / training_values.std(axis=0)


all_x = standardised(patients.data)
all_d = standardised(patients.target).reshape(-1, 1)


def errors_in_all_units(rule):
    """Return the mean squared test error for each of FACTORS. It is infinite if training diverges."""
    errors = []
    for factor in FACTORS:
        x = factor * all_x
        net = nl.Network(x.shape[1], [layers.Dense(1, bias=False, start="zeros")])
        try:
            nl.train(net, rule, x[:TRAINING_ROWS], all_d[:TRAINING_ROWS], epochs=EPOCHS)
            e = all_d[TRAINING_ROWS:] - net(x[TRAINING_ROWS:])
            errors.append(np.mean(e**2))
        except nl.DivergenceError:
            errors.append(np.inf)
    return np.array(errors)


def draw_units(rate):
    """Return a figure of both rules' test errors against the factor. Larger errors are drawn at the top."""
    figure, ax = plots.panels()
    for name, rule, style in [("faulty", faulty_normalised_lms, "o-"), ("mended", normalised_lms, "s--")]:
        errors = errors_in_all_units(rule(rate=rate))
        ax.semilogx(FACTORS, np.minimum(errors, HIGHEST_SHOWN), style, label=f"{name} rule")
    ax.set_yticks([0, 0.5, 1, HIGHEST_SHOWN], labels=["0", "0.5", "1", f"{HIGHEST_SHOWN} or more"])
    ax.set(xlabel="factor by which the inputs are multiplied", ylabel="mean squared test error")
    ax.legend()
    return figure


plots.slider(draw_units, "40_units", rate=[0.0002, 0.002, 0.02, 0.1, 0.2], start=0.02)

# %% [markdown]
# The horizontal axis is the factor, on a logarithmic scale, and the vertical axis is the test error. A neuron
# that has learned nothing has an error of about 1. The mended rule gives a level line at about 0.5, because
# the units make no difference to it. Now look at the factor 1, the only one that we would normally have
# tried. There the faulty rule is just about as good! Its mistake multiplies each step by $\lVert x \rVert$,
# which is about 3 for ten standardised inputs, and a small rate that is three times as high still works. But
# with tiny inputs it hardly learns, and with large ones it diverges. So "the loss goes down on my data" is
# weak evidence that a rule is right.
#
# Move the slider to change the rate of both rules. The mended rule's line is always level. The faulty rule's
# curve slides sideways, by one factor of ten for each tenfold change of the rate, so no rate suits all the
# units.
#
# ## Your own laws in the library's checks
#
# The checks in `nl.testing` bring their own strategies and settings, so you need only write the law, as a
# plain function that raises an error if the law is broken. A neuron's law receives the neuron and one net
# input. A rule's law receives a *trial*, which holds a small random `network` and a few samples, `x` and `d`.
# `trial.rows([0])` keeps only the first sample, and `trial.after(1)` is the same trial after one epoch. In
# `check_rule`, the argument `layers` chooses the network, and `inputs` its number of inputs.
#
# Our mended softplus was built from the law $f(v) - f(-v) = v$, so it is wise to give it an independent one.
# In both branches, it adds to $\max(v, 0)$ the logarithm of a number between 1 and 2. So it must lie between
# the ReLU and the ReLU plus $\ln 2$.


# %%
def stays_near_relu(neuron, v):
    """The law that the output lies between max(v, 0) and max(v, 0) + ln 2."""
    gap = neuron(v) - max(v, 0)
    if not -TOLERANCE <= gap <= np.log(2) + TOLERANCE:
        raise AssertionError(f"The output differs from the ReLU's by {gap}.")


def removes_its_share(trial):
    """The law of normalised LMS, for the first sample of a trial."""
    before = trial.rows([0])
    if np.any(before.x != 0):
        after = before.after(1)
        e = before.d - before.network(before.x)
        new_e = after.d - after.network(after.x)
        assert_allclose(new_e, (1 - RATE) * e, rtol=TOLERANCE, atol=TOLERANCE)


linear_neuron = [layers.Dense(1, bias=False)]
neuron_laws = testing.check_neuron(softplus, [stays_near_relu])
rule_laws = testing.check_rule(normalised_lms(rate=RATE), [removes_its_share], layers=linear_neuron, inputs=2)
print("\nThe neuron keeps these laws:", neuron_laws)
print("The rule keeps these laws:", rule_laws)

# %% [markdown]
# ### The same test in a pytest file
#
# In a project, tests live in files of their own, and the program *pytest* runs them after every change. It
# finds the files and the functions whose names begin with `test_`, and catches the failures for you. Such
# files usually use Python's statement `assert condition`, which raises an `AssertionError` if the condition
# is false. If your neuron is in `my_parts.py`, put this beside it as `test_my_parts.py`:
#
# ```python
# import numpy as np
# from hypothesis import given, settings
# from hypothesis import strategies as st
#
# from my_parts import softplus
#
#
# @settings(derandomize=True, database=None, deadline=None)
# @given(v=st.integers(-1000, 1000))
# def test_outputs_differ_by_v(v):
#     assert np.isclose(softplus(v) - softplus(-v), v)
# ```
#
# Install pytest with `pip install pytest`, and type `pytest` in a terminal in that folder. It prints a dot
# for each test that passes, and the shrunk counter-example for each that fails.
#
# ## A failure: a test that cannot fail
#
# A counter-example proves that something is wrong. A test that passes proves much less. Here is the law of
# softplus once more, with a strategy that looks reasonable, and with the neuron that we know to be faulty.


# %%
def outputs_differ_by_small_v(neuron):
    """Test the law f(v) − f(−v) = v, for small net inputs only."""

    @repeatable
    @given(v=st.floats(-10, 10))
    def test(v):
        assert_allclose(neuron(v) - neuron(-v), v, rtol=TOLERANCE, atol=TOLERANCE)

    test()


narrow_test_passed = passes(outputs_differ_by_small_v, naive_softplus)

# %% [markdown]
# The strategy never reaches the fault, so $p = 0$, and no number of cases will help. A law can also be too
# weak: a layer that always returns zeros ignores brightness perfectly.
#
# The cure is to test the test. Put a mistake into the part on purpose, and see whether some law notices. This
# is called *mutation testing*. If no law does, widen the strategy or add a law. Good places to look for laws
# are bounds on the output, invariances, the effect of one step, and agreement with a slower but plainer way
# to compute the same thing, such as finite differences.
#
# ## Summary
#
# - A law is a statement that holds for every input, so it can be checked without knowing the right answer.
# - A strategy draws the cases, and shrinking turns the first counter-example into a simple one.
# - In Hypothesis, `@given` names the strategies, `settings` controls the search, and `assume` discards a
#   case.
# - Compare computed numbers with a tolerance, and not with `==`.
# - If a fault shows in the share $p$ of all cases, $n$ random cases find it with the probability
#   $1 - (1 - p)^n$. A pass is evidence, and not a proof, so make sure that your test fails on a part that is
#   wrong.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **40.1**, by hand. A fault shows in one fifth of all cases. Give the probability that 5 independent cases
#   find it, and the smallest number of cases that finds it with a probability of at least 0.95.
# - **40.2**, in code. `are_close(actual, desired, rtol, atol)` should return an array that is true where the
#   elements of two arrays agree by the formula of this lesson. Do not use `np.isclose`. Some actual values
#   are `nan`, and these agree with nothing. (Every comparison with `nan`, by `<`, `<=` or `>`, is false.)
# - **40.3**, by hand. A law breaks for every whole number from 13 up. Give the first four numbers that
#   `shrink` tries, if it starts from $v = 22$.
# - **40.4**, in code. Someone claims that a step of plain LMS never makes the error on its own sample larger.
#   `count_breaks(w, x, d, rate)` should train a linear neuron with no bias for one epoch of plain LMS,
#   starting from a copy of the weights `w`, and taking the rows of `x` and the targets `d` in order. A step
#   breaks the law if it makes $\lvert e \rvert$ grow by more than `TOLERANCE`. Return the last weights, and
#   the number of steps that broke the law.


# %%
def are_close(actual, desired, rtol, atol):
    raise NotImplementedError


def count_breaks(w, x, d, rate):
    raise NotImplementedError


print()
nl.course.check("40.1", ...)
nl.course.check("40.2", are_close)
nl.course.check("40.3", ...)
nl.course.check("40.4", count_breaks)

# %% [markdown]
# The others are open: try them, and explain what you see. Run your tests through `passes`.
#
# - **40.5**. Softplus is often written in one line, as `max(v, 0.0) + np.log(1 + np.exp(-abs(v)))`. Make that
#   a neuron. Differentiate both sides of $f(v) - f(-v) = v$ to get a law for the slope, which is
#   `neuron.derivative(v)`. Test it on this neuron and on the lesson's `softplus`, and explain the
#   counter-example with the help of lesson 38.
# - **40.6**. Make a mutant of `contrast` that divides by `np.var(x) + epsilon`, with no root. Does
#   `ignores_brightness` notice? Write a law that does, and make sure that `contrast` keeps it. (What variance
#   should the outputs have? Leave out blank pictures, and choose a tolerance that allows for $\varepsilon$.)
# - **40.7**. Give `faulty_normalised_lms(rate=RATE)` to `testing.check_rule`, with `layers=linear_neuron` and
#   `inputs=2`. Try the library's law `testing.reduces_error`, and then our `removes_its_share`. Catch the
#   `AssertionError` and print it. Why does only one of the laws find the mistake?
#
# ## Sources
#
# - Claessen and Hughes (2000), *QuickCheck: a lightweight tool for random testing of Haskell programs*.
# - MacIver, Hatfield-Dodds and others (2019), *Hypothesis: a new approach to property-based testing*.
# - Nagumo and Noda (1967), *A learning method for system identification*, on normalised LMS.
# - The patients' records are from Efron, Hastie, Johnstone and Tibshirani (2004), *Least angle regression*.
