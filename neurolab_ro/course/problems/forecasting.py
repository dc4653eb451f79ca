"""Problems on describing and forecasting a time series, and on using the forecasts."""

import numpy as np

from neurolab_ro.course.problems.drawing import EasyTerms, Working, require, topic
from neurolab_ro.course.problems.problem import Problem
from neurolab_ro.course.problems.terms import Term, as_terms, show


@topic
def smoothing(draw: EasyTerms, work: Working) -> Problem:
    """Forecast by exponential smoothing, and measure the errors (lesson 42)."""
    y = draw.between(10, 30, size=4)
    rate = draw.shares()
    question = (
        rf"A series is $y = {show(y)}$. Exponential smoothing starts with $\hat y_2 = y_1$, and goes on by "
        rf"$\hat y_{{t+1}} = \hat y_t + \eta (y_t - \hat y_t)$, with $\eta = {rate}$. Give the forecast "
        r"$\hat y_5$, and the MAE and the RMSE of the three forecasts $\hat y_2$, $\hat y_3$ and $\hat y_4$."
    )
    forecast = y[0]
    errors = []
    for t, value in enumerate(y[1:], start=2):
        errors.append(work.step(f"e_{t}", value - forecast))
        forecast = work.step(rf"\hat y_{t + 1}", forecast + rate * errors[-1])
    mae = work.step(r"\mathrm{MAE}", np.mean(np.abs(errors)))
    rmse = work.step(r"\mathrm{RMSE}", np.sqrt(np.mean(np.array(errors) ** 2)))
    return work.finish(question, {"forecast": forecast, "MAE": mae, "RMSE": rmse})


@topic
def autocorrelation(draw: EasyTerms, work: Working) -> Problem:
    """Find the first two autocorrelations of a short series (lesson 14)."""
    y = draw.between(1, 12, size=5)
    question = (
        f"A series is $y = {show(y)}$. Its autocorrelation $r_k$ is the sum of "
        r"$(y_t - \bar y)(y_{t-k} - \bar y)$ over all pairs that lie $k$ apart, divided by the sum $S$ of "
        r"$(y_t - \bar y)^2$ over all five values, whose mean is $\bar y$. Give $S$, $r_1$ and $r_2$."
    )
    mean = work.step(r"\bar y", y.mean())
    deviations = work.steps(r"y_# - \bar y", y - mean)
    total = work.step("S", np.sum(deviations**2))
    r = work.steps("r_#", [deviations[lag:] @ deviations[:-lag] / total for lag in (1, 2)])
    return work.finish(question, {"S": total, "r1": r[0], "r2": r[1]})


@topic
def autoregression(draw: EasyTerms, work: Working) -> Problem:
    """Iterate an autoregression three steps ahead (lesson 15)."""
    y = draw.between(2, 12, size=2)
    w = draw.tenths(2)
    b = draw.integers()
    question = (
        rf"An autoregression is $\hat y_t = b + w_1 y_{{t-1}} + w_2 y_{{t-2}}$, with $b = {b}$ and "
        f"$w = {show(w)}$. The series ends with $y_1 = {y[0]}$ and $y_2 = {y[1]}$. Give the iterated "
        r"forecasts $\hat y_3$, $\hat y_4$ and $\hat y_5$, which use forecasts where values are not known."
    )
    known = list(y)
    answers = {}
    for t in range(3, 6):
        known.append(work.step(rf"\hat y_{t}", b + w[0] * known[-1] + w[1] * known[-2]))
        answers[f"forecast of y{t}"] = known[-1]
    return work.finish(question, answers)


@topic
def narx(draw: EasyTerms, work: Working) -> Problem:
    """Run one NARX neuron in open and in closed loop (lesson 16)."""
    a, b, c = draw.tenths(3)
    gain = draw.between(2, 3)
    u = draw.integers(2)
    y = draw.integers(2)
    question = (
        rf"A NARX model is $\hat y(t) = k \tanh(a u(t-1) + b y(t-1) + c)$, with $k = {gain}$, $a = {a}$, "
        f"$b = {b}$ and $c = {c}$. At the times 0 and 1, the inputs are $u = {show(u)}$, and the measured "
        rf"outputs are $y = {show(y)}$. Give $\hat y(1)$, then $\hat y(2)$ in open loop, and then "
        r"$\hat y(2)$ in a closed loop that is given only the measurement $y(0)$."
    )

    def predict(t: int, previous_output: Term) -> Term:
        v = work.step(f"v({t})", a * u[t - 1] + b * previous_output + c)
        return work.step(rf"\hat y({t})", gain * np.tanh(v))

    first = predict(1, y[0])
    work.say("The open loop uses the measurement $y(1)$.")
    open_loop = predict(2, y[1])
    work.say(r"The closed loop uses its own forecast $\hat y(1)$.")
    closed_loop = predict(2, first)
    answers = {"y(1)": first, "y(2) in open loop": open_loop, "y(2) in closed loop": closed_loop}
    return work.finish(question, answers)


@topic
def scaling(draw: EasyTerms, work: Working) -> Problem:
    """Scale by the training values, and scale an output back (lesson 17)."""
    training = draw.between(10, 40, size=4)
    test_value = draw.between(41, 50)
    output = draw.tenths()
    question = (
        f"The training values $y = {show(training)}$ set a linear min-max scaling, which takes the smallest "
        f"of them to $-1$ and the largest to $+1$. Scale the test value $x = {test_value}$, "
        f"which is not clipped. Then give the value that a network's output of $z = {output}$ stands for."
    )
    smallest = min(training, key=float)
    spread = work.step(r"y_{\max} - y_{\min}", max(training, key=float) - smallest)
    scaled = work.step("z", 2 * (test_value - smallest) / spread - 1)
    restored = work.step("y", smallest + (output + 1) * spread / 2)
    return work.finish(question, {"scaled test value": scaled, "value of the output": restored})


@topic
def combining(draw: EasyTerms, work: Working) -> Problem:
    """Combine three forecasts with inverse error weights (lesson 18)."""
    errors = draw.between(1, 8, size=3)
    forecasts = as_terms(draw.between(10, 60, size=3) / 10)
    question = (
        f"Three members had the mean squared errors $m = {show(errors)}$, and now forecast "
        f"$f = {show(forecasts)}$. Their weights are proportional to $1 / m_k$, and add up to 1. Give the "
        "three weights, and the combined forecast."
    )
    inverses = work.steps("1 / m_#", 1 / errors)
    total = work.step("S", inverses.sum())
    w = work.steps("w_#", inverses / total)
    combined = work.step(r"\hat y", w @ forecasts)
    return work.finish(question, {"w1": w[0], "w2": w[1], "w3": w[2], "combined forecast": combined})


@topic
def trading(draw: EasyTerms, work: Working) -> Problem:
    """Find the return of a portfolio, and the turnover that restores its positions (lesson 19)."""
    first = 10 * draw.between(1, 9)
    positions = as_terms([first, 100 - first])
    returns = as_terms(draw.signs(2) * draw.between(2, 25, size=2))
    question = (
        f"All the numbers here are in per cent. You keep $p = {show(positions)}$ of your money in two "
        f"shares, which return $r = {show(returns)}$. Give the portfolio's return $R$. The positions have "
        "then drifted to $q_i = p_i (100 + r_i) / (100 + R)$. Give $q_1$, and the turnover "
        "$T = |p_1 - q_1| + |p_2 - q_2|$ that restores them."
    )
    total = work.step("R", positions @ returns / 100)
    drifted = work.steps("q_#", positions * (100 + returns) / (100 + total))
    turnover = work.step("T", np.sum(np.abs(positions - drifted)))
    return work.finish(question, {"R": total, "q1": drifted[0], "T": turnover})


@topic
def quantile_loss(draw: EasyTerms, work: Working) -> Problem:
    """Find the level of a quantile from two costs, and the loss of a forecast (lesson 43)."""
    short, spare = draw.between(1, 9, size=2)
    demands = draw.between(10, 30, size=4)
    order = draw.between(15, 25)
    question = (
        f"A baker loses $a = {short}$ for each loaf that she is short of, and $b = {spare}$ for each that is "
        f"left over. She bakes $y = {order}$ loaves a day, and the demands of four days are "
        rf"$d = {show(demands)}$. Give the level $\tau$ of the quantile that she should bake, and her mean "
        r"quantile loss $E$. A day with $e = d - y$ has the loss $\tau e$ if $e$ is positive, and otherwise "
        r"$(\tau - 1) e$."
    )
    require(short.value != spare.value)
    tau = work.step(r"\tau = a / (a + b)", short / (short + spare))
    errors = work.steps("e_#", demands - order)
    require(len({e.value > 0 for e in errors}) == 2)  # Both sides of the loss come up.
    losses = work.steps("E_#", [tau * e if e.value > 0 else (tau - 1) * e for e in errors])
    loss = work.step("E", losses.mean())
    return work.finish(question, {"tau": tau, "mean loss": loss})
