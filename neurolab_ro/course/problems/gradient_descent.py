"""Problems on gradient descent, losses, optimisers, generalisation and classifiers."""

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, require, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.shared_steps import cramer_steps, normal_equation_steps, softmax_steps
from neurolab_ro.course.problems.terms import as_term, as_terms, show

ADAM_BETA_1 = 0.9
"""This is the usual value."""
ADAM_BETA_2 = 0.99
"""With the usual 0.999, four decimals would keep only two digits of the average of squares."""
DROPOUT_SHARES = (0.2, 0.25, 0.4, 0.5)
"""With these, 1 − p is easy to divide by."""
SMALLEST_PROBABILITY = 0.15
"""The logarithm of a smaller probability would enlarge its error of rounding too much."""


@topic
def momentum(draw: EasyTerms, work: Working) -> Problem:
    """Take three steps with momentum down a parabola (lesson 34)."""
    w = draw.between(3, 9)
    curvature = draw.between(2, 4)
    rate = draw.rate()
    alpha = draw.shares()
    bottom = draw.integers()
    question = (
        f"The loss is $E = c (w - m)^2 / 2$, with $c = {curvature}$ and $m = {bottom}$. Start at $w = {w}$. "
        rf"Each change $\Delta w$ is $\alpha$ times the previous change, minus $\eta$ times the gradient, "
        rf"with $\alpha = {alpha}$ and $\eta = {rate}$. The change before the first is 0. Give $w$ after "
        "each of three steps."
    )
    change = as_term(0)
    answers = {}
    for k in range(1, 4):
        g = work.step(f"g_{k}", curvature * (w - bottom))
        change = work.step(rf"\Delta w_{k}", alpha * change - rate * g)
        w = work.step(f"w_{k}", w + change)
        answers[f"w after step {k}"] = w
    return work.finish(question, answers)


@topic
def softmax(draw: EasyTerms, work: Working) -> Problem:
    """Find the cross-entropy of a softmax, and one step of its weights (lesson 35)."""
    w = draw.tenths(3)
    b = draw.tenths(3)
    x = draw.integers()
    rate = draw.rate()
    label = draw.numbers.count(1, 3)
    question = (
        f"Three classes, numbered from 1, have the scores $v_k = w_k x + b_k$, with $w = {show(w)}$ and "
        f"$b = {show(b)}$. A softmax turns the scores into probabilities. The sample $x = {x}$ belongs to "
        f"the class $k = {label}$. Give the cross-entropy $E$, with the natural logarithm, and then the "
        rf"three weights after one step of gradient descent on $E$ with $\eta = {rate}$."
    )
    v = work.steps("v_#", w * x + b)
    y = softmax_steps(work, v, "y")
    require(y[label - 1].value >= SMALLEST_PROBABILITY)
    loss = work.step("E", -np.log(y[label - 1]))
    d = as_terms(np.eye(3)[label - 1])
    work.say(rf"The targets are $d = {show(d)}$, and $\Delta w_k = \eta (d_k - y_k) x$.")
    w = work.steps("w_#", w + rate * (d - y) * x)
    return work.finish(question, {"E": loss, "new w1": w[0], "new w2": w[1], "new w3": w[2]})


@topic
def backprop_tanh(draw: EasyTerms, work: Working) -> Problem:
    """Backpropagate through one hidden tanh neuron (lesson 10)."""
    w = draw.tenths(2)
    c = draw.tenths()
    x = draw.integers(2)
    d = draw.integers()
    rate = draw.rate()
    question = (
        rf"A network without biases computes $h = \tanh(w \cdot x)$ and $y = c h$, with $w = {show(w)}$ and "
        f"$c = {c}$. It sees $x = {show(x)}$ with the target $d = {d}$. Give $w_1$, $w_2$ and $c$ after one "
        rf"step down the gradient of $(d - y)^2 / 2$, with $\eta = {rate}$. All changes use the old weights."
    )
    h = work.step("h", np.tanh(w @ x))
    e = work.step("e", d - c * h)
    work.say(
        r"The output neuron is linear, so its delta is $e$. The hidden one has $\delta = (1 - h^2) c e$."
    )
    delta = work.step(r"\delta", (1 - h**2) * c * e)
    w = work.steps("w_#", w + rate * delta * x)
    c = work.step("c", c + rate * e * h)
    return work.finish(question, {"new w1": w[0], "new w2": w[1], "new c": c})


@topic
def adam(draw: EasyTerms, work: Working) -> Problem:
    """Take two steps of Adam (lesson 36)."""
    w = draw.tenths()
    gradients = as_terms(draw.signs(2) * draw.between(2, 9, size=2))
    rate = draw.rate()
    beta_1, beta_2 = as_terms([ADAM_BETA_1, ADAM_BETA_2])
    question = (
        rf"A weight starts at $w = {w}$, and has the gradients $g = {show(gradients)}$ in turn. Adam keeps "
        rf"the share $\beta_1 = {beta_1}$ of its average $m$ of $g$, and the share $\beta_2 = {beta_2}$ of "
        r"its average $q$ of $g^2$. Both start at 0. In update $n$, it finds $\hat m = m / (1 - \beta_1^n)$ "
        r"and $\hat q = q / (1 - \beta_2^n)$, and then $\Delta w = -\eta \hat m / \sqrt{\hat q}$, with "
        rf"$\eta = {rate}$. Give $\hat m$, $\hat q$ and $w$ after the second update."
    )
    m = q = as_term(0)
    for n, g in enumerate(gradients, start=1):
        work.say(f"Update {n}:")
        m = work.step("m", beta_1 * m + (1 - beta_1) * g)
        q = work.step("q", beta_2 * q + (1 - beta_2) * g**2)
        corrected_m = work.step(r"\hat m", m / (1 - beta_1**n))
        corrected_q = work.step(r"\hat q", q / (1 - beta_2**n))
        w = work.step("w", w - rate * corrected_m / np.sqrt(corrected_q))
    return work.finish(question, {"corrected m": corrected_m, "corrected q": corrected_q, "w": w})


@topic
def levenberg_marquardt(draw: EasyTerms, work: Working) -> Problem:
    """Take one damped step for a straight line (lesson 11)."""
    w, b = draw.tenths(2)
    x = draw.integers(3)
    d = draw.integers(3)
    mu = draw.between(1, 5)
    question = (
        f"The model $y = w x + b$ starts at $w = {w}$ and $b = {b}$. Three samples have the inputs "
        f"$x = {show(x)}$ and the targets $d = {show(d)}$. Give $w$ and $b$ after one step of "
        r"Levenberg-Marquardt, which solves $(J^\top J + \mu I) \Delta = J^\top e$ for their changes "
        rf"$\Delta$. Here $J$ is the Jacobian of the outputs, $e = d - y$ and $\mu = {mu}$."
    )
    e = work.steps("e_#", d - (w * x + b))
    work.say(r"Each sample gives $J$ the row $(x, 1)$. Let $R = J^\top J + \mu I$ and $c = J^\top e$.")
    jacobian = np.column_stack([x, as_terms(np.ones(len(x)))])
    matrix, right_side = normal_equation_steps(work, jacobian, e, mu)
    w_change, b_change = cramer_steps(work, matrix, right_side, (r"\Delta w", r"\Delta b"))
    w = work.step("w", w + w_change)
    b = work.step("b", b + b_change)
    return work.finish(question, {"new w": w, "new b": b})


@topic
def bias_variance(draw: EasyTerms, work: Working) -> Problem:
    """Split an expected squared error into bias, variance and noise (lesson 12)."""
    outputs = draw.between(1, 9, size=5)
    truth = as_term(draw.between(20, 80) / 10)
    noise = draw.shares()
    question = (
        rf"At some input the true value is $F = {truth}$, and the noise has the standard deviation "
        rf"$\sigma = {noise}$. Five networks, trained on different sets, answer $y = {show(outputs)}$. Give "
        "the squared bias, the variance (dividing by 5), and the expected squared error on a noisy target."
    )
    mean = work.step(r"\bar y", outputs.mean())
    work.say("Let $B$ be the squared bias, and $V$ the variance.")
    squared_bias = work.step("B", (truth - mean) ** 2)
    variance = work.step("V", np.mean((outputs - mean) ** 2))
    error = work.step(r"B + V + \sigma^2", squared_bias + variance + noise**2)
    return work.finish(question, {"squared bias": squared_bias, "variance": variance, "error": error})


@topic
def confusion_matrix(draw: EasyTerms, work: Working) -> Problem:
    """Read the accuracy, a precision and a recall from a confusion matrix (lesson 37)."""
    counts = draw.between(1, 12, size=9).reshape(3, 3)
    np.fill_diagonal(counts, draw.between(15, 40, size=3))
    label = draw.numbers.count(1, 3)
    question = (
        "A confusion matrix has a row for each true class, and a column for each predicted one. Its rows are "
        f"$C_1 = {show(counts[0])}$, $C_2 = {show(counts[1])}$ and $C_3 = {show(counts[2])}$. Give the "
        f"accuracy, and the precision and the recall of the class $k = {label}$, all in per cent."
    )
    k = label - 1
    total = work.step("N", counts.sum())
    work.say(
        "The accuracy $A$ counts the diagonal. The precision $P$ uses a column, and the recall $R$ a row."
    )
    accuracy = work.step("A", 100 * counts.diagonal().sum() / total)
    precision = work.step("P", 100 * counts[k, k] / counts[:, k].sum())
    recall = work.step("R", 100 * counts[k, k] / counts[k].sum())
    return work.finish(question, {"accuracy": accuracy, "precision": precision, "recall": recall})


@topic
def dropout(draw: EasyTerms, work: Working) -> Problem:
    """Find a net input behind dropout, in training and in use (lesson 37)."""
    h = draw.shares(4)
    w = draw.integers(4)
    b = draw.tenths()
    p = as_term(draw.numbers.rng.choice(DROPOUT_SHARES))
    dropped = draw.numbers.count(1, 4)
    question = (
        f"Four hidden neurons, numbered from 1, give $h = {show(h)}$. They pass through dropout with "
        f"$p = {p}$ to a neuron with $w = {show(w)}$ and $b = {b}$. In training, dropout divides the outputs "
        "that it keeps by $1 - p$, and in use it changes nothing. Give the neuron's net input in training, "
        f"when only the hidden neuron $j = {dropped}$ is dropped, and then its net input in use."
    )
    kept = np.arange(len(h)) != dropped - 1
    work.say(f"In training, neuron {dropped} is left out of the sum, and the bias is not divided.")
    in_training = work.step("v", w[kept] @ h[kept] / (1 - p) + b)
    work.say("In use, all four count.")
    in_use = work.step("v", w @ h + b)
    return work.finish(question, {"v in training": in_training, "v in use": in_use})
