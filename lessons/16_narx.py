# %% [markdown]
# # 16. NARX networks
#
# A motor pulls on a weight that hangs from a spring. We set the motor's voltage, and a cheap sensor measures
# the position of the weight. Lesson 15 would forecast that position from its own past alone, but here we also
# know its cause. Can a network learn the machine so well that, given only a plan for the voltage, it tells us
# the whole movement in advance?
#
# **After this lesson you will be able to**
#
# - build a NARX network from delay lines and ordinary layers, and run it in open and in closed loop,
# - explain why a network that predicts one step well may simulate badly, and train it to do better,
# - use the library's forecaster `nl.NARX`, and say what it adds to a single network.
#
# **You need first:** windows and iterated forecasts (lesson 15), Levenberg–Marquardt (lesson 11), Bayesian
# regularisation (lesson 12), and variance and covariance (lesson 32).

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots, rules, series
from neurolab_ro.plots.diagrams.narx import ensemble_of_networks, two_loops

nl.course.begin()

# %% [markdown]
# ## The idea: give a network a memory
#
# We call the voltage the *input* $u(t)$, and the position the *output* $y(t)$. In this lesson the time stands
# in brackets, as is usual for machines, so $y(t)$ is the $y_t$ of lesson 15.
#
# The voltage alone does not determine the next position, because the weight may already be swinging. We must
# also know where it is and how fast it moves, and its last two positions tell us both. A feedforward network
# remembers nothing, so we put a memory in front of it. A *delay* is a box that holds one number, and gives
# out what it was given one step earlier. A chain of delays, with a wire or *tap* after each, is a *tapped
# delay line*. It is the sliding window of lesson 15, built as a part of the network.

# %%
plots.show(two_loops(), "16_two_loops")

# %% [markdown]
# In each half of the diagram, one delay line holds past inputs and another holds past outputs. Their taps
# feed an ordinary network $f$. (Here $f$ stands for the whole network, and not for one activation function.)
# The halves differ in a single wire, which decides what enters the lower delay line.
#
# ## The derivation
#
# With $m$ taps for the input and $p$ for the output, the network computes
#
# $$\hat y(t) = f\big(u(t-1), \dots, u(t-m),\; y(t-1), \dots, y(t-p)\big).$$
#
# This is a *NARX* model: it is **n**onlinear, it is an **a**uto**r**egression, and it has an e**x**ogenous
# input, which means one that comes from outside. Without an input it is called NAR, and if $f$ is one linear
# neuron it is called ARX. The values on the taps are the *regressors*, and we collect them in a vector
# $x(t)$. Usually $f$ has a hidden layer of tanh neurons and a linear output neuron:
#
# $$\hat y(t) = W_2 \tanh\big(W_1\, x(t) + b_1\big) + b_2 .$$
#
# ### Open loop
#
# In the upper half of the diagram, the delay line receives the *measured* outputs. This is the *open loop*,
# also called the *series-parallel* arrangement. All the regressors are then data, which we can write down
# before training begins. We get a table with the row $x(t)$ and the target $y(t)$ for each time, and any rule
# of the earlier lessons can train $f$ on it. But an open loop predicts only one step ahead, since it always
# needs the latest measurement.
#
# ### Closed loop
#
# In the lower half, the delay line receives the network's *own* outputs:
#
# $$\hat y(t) = f\big(u(t-1), \dots, u(t-m),\; \hat y(t-1), \dots, \hat y(t-p)\big).$$
#
# This is the *closed loop*, or the *parallel* arrangement, because the model now runs beside the machine and
# never looks at it. It is the iterated forecast of lesson 15, with an input. It runs for as long as we supply
# $u$, and such a run is called a *simulation*. The usual recipe is to train $f$ in open loop, and then to
# close the loop with the same weights.
#
# ### What happens to an error
#
# Take one tap of each kind. Let $\varepsilon(t)$ be the error of the open loop, and $e(t)$ that of the closed
# loop. The measurement is the open loop's prediction plus its error. We subtract the closed loop's output
# from that, and get
#
# $$e(t) = \varepsilon(t) + f\big(u(t-1),\, y(t-1)\big) - f\big(u(t-1),\, \hat y(t-1)\big).$$
#
# The two calls of $f$ differ only in their second argument, and they differ there by $e(t-1)$. If that is
# small, the difference of the results is about $e(t-1)$ times the slope $a = \partial f / \partial y$. So
#
# $$e(t) \approx \varepsilon(t) + a\, e(t-1).$$
#
# In words, the closed loop makes the open loop's error, and also inherits its own last error, multiplied by
# the slope. If $\lvert a \rvert < 1$, old errors fade, and we call the loop *stable*. Even so they add up. A
# constant $\varepsilon$ leads to the error at which $e = \varepsilon + a e$, that is,
# $e = \varepsilon / (1 - a)$. For $a = 0.9$, this is ten times the error of the open loop. If
# $\lvert a \rvert > 1$, an error grows at every step.
#
# ## A worked example
#
# Take one tap of each kind and one hidden neuron:
#
# $$\hat y(t) = 2 \tanh\big(0.5\, u(t-1) + 0.4\, y(t-1) + 0.2\big).$$
#
# At the times 0, 1 and 2, the inputs are $u = (1, -3, 2)$ and the measurements are $y = (1, 2, -1)$. The
# delay lines start out filled with zeros, so both loops begin with $\hat y(0) = 2 \tanh 0.2 = 0.395$.
#
# | loop | $t$ | net input of the hidden neuron | $\hat y(t)$ | error |
# |---|---|---|---|---|
# | open | 1 | $0.5 \cdot 1 + 0.4 \cdot 1 + 0.2 = 1.1$ | $1.601$ | $0.399$ |
# | open | 2 | $0.5 \cdot (-3) + 0.4 \cdot 2 + 0.2 = -0.5$ | $-0.924$ | $-0.076$ |
# | closed | 1 | $0.5 \cdot 1 + 0.4 \cdot 0.395 + 0.2 = 0.858$ | $1.390$ | $0.610$ |
# | closed | 2 | $0.5 \cdot (-3) + 0.4 \cdot 1.390 + 0.2 = -0.744$ | $-1.263$ | $0.263$ |
#
# The open loop reads the measurements 1 and 2, so it is put right at every step. The closed loop reads its
# own 0.395 and 1.390. Both are too low, and they pull its next outputs down as well.
#
# ## From scratch
#
# A delay line is an array with the newest value first. At each step we predict from the taps, and only then
# push the present values in. The two loops differ only in the value `newest_y`.


# %%
def push(line, value):
    """Return the delay line one step later: the value enters at the front, and the oldest one drops out."""
    return np.concatenate([[value], line[:-1]])


def run_narx(f, lags, u, measured=None):
    """Return the outputs of f in open loop if there are measured outputs, and otherwise in closed loop."""
    u_line = np.zeros(lags)
    y_line = np.zeros(lags)
    outputs = np.zeros(len(u))
    for t in range(len(u)):
        outputs[t] = f(np.concatenate([u_line, y_line]))
        u_line = push(u_line, u[t])
        newest_y = outputs[t] if measured is None else measured[t]
        y_line = push(y_line, newest_y)
    return outputs


def small_f(x):
    """The network of the worked example."""
    return 2 * np.tanh(0.5 * x[0] + 0.4 * x[1] + 0.2)


small_u = np.array([1.0, -3.0, 2.0])
small_y = np.array([1.0, 2.0, -1.0])
our_open = run_narx(small_f, 1, small_u, measured=small_y)
our_closed = run_narx(small_f, 1, small_u)
print(f"Our open loop gives {our_open.round(3)}, and our closed loop {our_closed.round(3)}.")

# %% [markdown]
# ## The same from layers
#
# The layer `layers.DelayLine(2)` is a delay line with the taps $t-1$ and $t-2$. A network that contains one
# reads the rows of its input as successive times. For the open loop, we send $u$ and $y$ through a delay line
# each, and `np.hstack` joins the two tables side by side.
#
# The layer `layers.Feedback(2)` is the lower delay line of the closed loop. It passes on what it receives,
# and appends the last two outputs of the whole network. A network may stand in the list of another network's
# layers, which then gets a copy of its weights. So the closed loop is a list of three parts.


# %%
def taps(signal, lags):
    """Return a table whose row t holds the signal at the times t − 1, …, t − lags."""
    delay_line = nl.Network(1, [layers.DelayLine(lags)])
    return delay_line(signal)


def regressors(u, y, lags):
    """Return the table whose row t is x(t), made from measured outputs."""
    return np.hstack([taps(u, lags), taps(y, lags)])


def new_f(inputs, hidden, seed):
    """Return an untrained feedforward network. With no hidden neurons, it is one linear neuron."""
    if hidden == 0:
        return nl.Network(inputs, [layers.Dense(1)], random_state=seed)
    return nl.Network(inputs, [layers.Dense(hidden, neurons.tanh), layers.Dense(1)], random_state=seed)


def close_loop(f, lags):
    """Return a network that takes u alone, and feeds a copy of f with its own outputs."""
    return nl.Network(1, [layers.DelayLine(lags), layers.Feedback(lags), f])


small_net = new_f(inputs=2, hidden=1, seed=0)
small_net.parameters[:] = [0.5, 0.4, 0.2, 2, 0]  # W1, b1, W2 and b2
library_open = small_net(regressors(small_u, small_y, lags=1)).ravel()
library_closed = close_loop(small_net, lags=1)(small_u).ravel()
print(f"The layers give {library_open.round(3)} and {library_closed.round(3)}.")

# %% [markdown]
# Both versions agree with the worked example. From here on we use the layers, which can be trained.
#
# ## An experiment: learning the machine
#
# We simulate the machine, so that we know its true position $s(t)$ and can measure how close a model comes:
#
# $$s(t) = 1.2\, s(t-1) - 0.5\, s(t-2) + 0.4 \tanh\big(2\, u(t-1)\big).$$
#
# The first two terms make it swing. The tanh says that the motor *saturates*: beyond a certain voltage it
# pulls no harder. The sensor adds white noise to $s$, and the result is $y$. We hold each random voltage for
# five steps, train on the first 600 steps, and test on the last 200. All the values are near 1 in size, so we
# need no scaling. Our rule is Bayesian regularisation, which is Levenberg–Marquardt with a weight decay that
# it chooses itself. We begin with a perfect sensor.

# %%
ROWS = 800
TRAINING_ROWS = 600
HOLD = 5
LAGS = 2
HIDDEN = 5
EPOCHS = 50
SEEDS = range(5)

rng = np.random.default_rng(0)
u = rng.uniform(-2, 2, size=ROWS // HOLD).repeat(HOLD)  # repeat writes each value HOLD times.
unit_noise = rng.normal(size=ROWS)
position = np.zeros(ROWS)
for t in range(2, ROWS):
    pull = 0.4 * np.tanh(2 * u[t - 1])
    position[t] = 1.2 * position[t - 1] - 0.5 * position[t - 2] + pull


def train_open_loop(y, hidden, seed, lags=LAGS):
    """Return a network f that has learned to predict the measurements y one step ahead."""
    x = regressors(u, y, lags)
    f = new_f(2 * lags, hidden, seed)
    nl.train(f, rules.BayesianRegularisation(), x[:TRAINING_ROWS], y[:TRAINING_ROWS], epochs=EPOCHS)
    return f


def error_on_test_rows(outputs):
    """Return the RMSE of a whole run against the true position, on the test rows."""
    return series.rmse(position[TRAINING_ROWS:], outputs[TRAINING_ROWS:])


perfect_sensor = {}
print(f"\nThese are the median test RMSEs of {len(SEEDS)} models, with a perfect sensor.")
for name, hidden in [("linear", 0), ("network", HIDDEN)]:
    open_errors = []
    closed_errors = []
    for seed in SEEDS:
        f = train_open_loop(position, hidden, seed)
        open_errors.append(error_on_test_rows(f(regressors(u, position, LAGS))))
        closed_errors.append(error_on_test_rows(close_loop(f, LAGS)(u)))
    perfect_sensor[name] = {"open": np.median(open_errors), "closed": np.median(closed_errors)}
    print(f"{name:>8}: open loop {np.median(open_errors):.3f}, closed loop {np.median(closed_errors):.3f}")

# %% [markdown]
# The linear neuron cannot learn the saturation. In open loop this costs it only 0.1, but in closed loop its
# errors add up to four times as much. The network's error also grows when we close the loop, yet it stays
# near 0.01, for a position that swings between about $-2$ and 2. So the answer to our opening question is
# yes, if the sensor is perfect.
#
# ## A failure: noise on the taps
#
# With a real sensor, open-loop training has a flaw, because the noise is in the regressors as well as in the
# targets. To see the effect, take a simpler true signal, $s(t) = a\, s(t-1)$ plus a random push that is
# independent of the past. Let its variance be $V$. We measure it with noise of the variance $\sigma^2$, and
# fit a line that predicts $y(t)$ from $y(t-1)$. The slope $w$ of a least squares line is the covariance of
# its input and its target, divided by the variance of its input (lesson 14).
#
# The pushes and the noise are independent of everything else, so they add nothing to the covariance. What
# remains is the covariance of $s(t-1)$ with $a\, s(t-1)$, which is $a V$. But the noise does raise the
# variance of the input, to $V + \sigma^2$. Hence
#
# $$w = a\, \frac{V}{V + \sigma^2} .$$
#
# In words, the model learns to distrust its noisy tap, and its weight comes out too small, however many rows
# we have. This is called *attenuation*. It is the right thing to do one step ahead. But in closed loop the
# taps carry no sensor noise, and the model is then simply a wrong copy of the machine.
#
# The cure is to train the network in the way that we will use it. We give the closed loop $u$ as its input
# and $y$ as its target, so that the noise is in the targets only. A weight $w$ now acts on an output in two
# ways: directly, and through the earlier outputs on the taps. With one tap, the chain rule adds the two:
#
# $$\frac{d \hat y(t)}{d w} = \frac{\partial f}{\partial w} + \frac{\partial f}{\partial y} \cdot
# \frac{d \hat y(t-1)}{d w} .$$
#
# Here $\partial f / \partial w$ is the direct effect, with the taps held fixed, and $\partial f / \partial y$
# is the slope with respect to the tap. Each derivative follows from the one before it, and together they form
# the Jacobian that Levenberg–Marquardt needs. `nl.train` does this for any network with a loop, and lesson 26
# studies it in full. Such training gets stuck more easily, so we start it from the weights of the open loop.

# %%
NOISE = 0.3  # the standard deviation of the sensor's noise
SHOWN = 100  # A figure shows this many test rows.


def simulate_both_ways(noise):
    """Return the simulation of each seed's network after training in open loop, and then in closed loop."""
    y = position + noise * unit_noise
    runs = {"trained in open loop": [], "trained in closed loop": []}
    for seed in SEEDS:
        loop = close_loop(train_open_loop(y, HIDDEN, seed), LAGS)
        runs["trained in open loop"].append(loop(u))
        nl.train(loop, rules.BayesianRegularisation(), u[:TRAINING_ROWS], y[:TRAINING_ROWS], epochs=EPOCHS)
        runs["trained in closed loop"].append(loop(u))
    return runs


def compare_trainings(noise):
    """Return a figure of the median network of each kind of training, and their test RMSEs."""
    times = np.arange(TRAINING_ROWS, ROWS)[:SHOWN]
    median_errors = {}
    figure, axes = plots.panels(3, 1, size=(7.5, 5.8), sharex=True, height_ratios=[1, 2, 2])
    axes[0].step(times, u[times], "k", where="post", linewidth=1)
    axes[0].set(ylabel="input u")
    for ax, (name, runs) in zip(axes[1:], simulate_both_ways(noise).items(), strict=True):
        errors = [error_on_test_rows(run) for run in runs]
        middle = np.argsort(errors)[len(errors) // 2]
        median_errors[name] = errors[middle]
        ax.plot(times, position[times] + noise * unit_noise[times], ".", color="silver", label="measured")
        ax.plot(times, position[times], "k--", linewidth=1, label="true position")
        ax.plot(times, runs[middle][times], label="simulation")
        ax.set(title=name, ylabel="position")
    axes[2].set(xlabel="t")
    figure.legend(handles=axes[2].lines, loc="outside lower center", ncols=3)
    return figure, median_errors


def draw_noise(noise):
    """Print the errors of the sensor and of both trainings at this level of noise, and return the figure."""
    figure, median_errors = compare_trainings(noise)
    sensor_error = error_on_test_rows(position + noise * unit_noise)
    print(f"\nThe noisy measurements have a test RMSE of {sensor_error:.2f}.")
    for name, error in median_errors.items():
        print(f"The median simulation of a network {name} has an RMSE of {error:.2f}.")
    return figure


plots.slider(draw_noise, "16_simulation", noise=[0, 0.05, 0.1, 0.2, 0.3, 0.5, 1], start=NOISE)

# %% [markdown]
# The top panel is the voltage, which is all that the simulations are given. In the middle panel, the network
# that was trained in open loop follows the large movements, but it misses the tips of the swings. In the
# bottom panel, training in closed loop has removed about two thirds of that error.
#
# Notice that both simulations are closer to the true position than the grey measurements from which they
# learned. The noise cannot be predicted from $u$, so the model leaves it out. A NARX network thus has three
# uses: it *predicts* the next measurement, it *models* a system so that we can try inputs without the
# machine, and it *filters* noise out of a signal.
#
# Move the slider to change the sensor's noise. Without noise, the two trainings are equally good. Up to 0.5,
# the closed loop keeps a clear lead. At 1, the noise is about as large as the signal, and here the closed
# loop does worse.
#
# ## Real data: a laser
#
# Our machine forgets old errors. Not every system does. `nl.datasets.laser()` holds the measured brightness
# of a laser, whose swings grow for a while and then suddenly collapse. It has no input, so our model is a
# NAR. We standardise it, train on 1,000 values, and close the loop at each of the next 2,000 rows. Each row
# of the table `lines` is one delay line, so that one call of `f` advances all these runs together. Besides
# the RMSE we find the *median absolute error*, which is the error of a typical run.

# %%
LASER_TRAINING_ROWS = 1000
LASER_LAGS = 8  # about one swing
ORIGINS = 2000
STEPS = 30

brightness = nl.datasets.laser().to_numpy()
known = brightness[:LASER_TRAINING_ROWS]
laser = (brightness - known.mean()) / known.std()
laser_x = taps(laser, LASER_LAGS)
training = np.arange(LASER_LAGS, LASER_TRAINING_ROWS)  # In the first rows, the delay line is not yet full.
first_rows = np.arange(LASER_TRAINING_ROWS, LASER_TRAINING_ROWS + ORIGINS)


def laser_errors(hidden, seed):
    """Train in open loop. Return the closed loop's test RMSE and median absolute error at each horizon."""
    f = new_f(LASER_LAGS, hidden, seed)
    nl.train(f, rules.BayesianRegularisation(), laser_x[training], laser[training], epochs=EPOCHS)
    lines = laser_x[first_rows]
    rmse = np.zeros(STEPS)
    typical = np.zeros(STEPS)
    for step in range(STEPS):
        outputs = f(lines)
        truth = laser[first_rows + step]
        rmse[step] = series.rmse(truth, outputs)
        typical[step] = np.median(np.abs(truth - outputs.ravel()))
        lines = np.hstack([outputs, lines[:, :-1]])  # This is `push`, for every row at once.
    return rmse, typical


errors_by_seed = [laser_errors(HIDDEN, seed) for seed in SEEDS]
network_errors, network_typical = np.median(errors_by_seed, axis=0)
linear_errors, linear_typical = laser_errors(hidden=0, seed=0)
mean_error = np.sqrt(np.mean(laser[first_rows] ** 2))  # After standardising, the mean forecast is 0.
print(f"\nOne step ahead, the network has an RMSE of {network_errors[0]:.2f}.")
print(f"The linear neuron has {linear_errors[0]:.2f}.")

horizons = np.arange(1, STEPS + 1)
figure, (left, middle, right) = plots.panels(1, 3, size=(9, 3.4))
left.plot(known[:300], linewidth=0.8)
left.set(xlabel="t", ylabel="brightness")
middle.plot(horizons, network_errors, ".-", label="network")
middle.plot(horizons, linear_errors, ".-", label="linear")
middle.axhline(mean_error, color="grey", linestyle="--", label="mean forecast")
middle.set(xlabel="horizon", ylabel="test RMSE, standardised", ylim=(0, None))
middle.legend(loc="lower right")
right.plot(horizons, network_typical, ".-")
right.plot(horizons, linear_typical, ".-")
right.set(xlabel="horizon", ylabel="median absolute error", ylim=middle.get_ylim())
plots.show(figure, "16_laser")

# %% [markdown]
# The left panel shows the swings and one collapse. In the middle panel, the horizon 1 is the open loop, and
# there the network has less than a quarter of the linear neuron's RMSE. In closed loop, it loses this lead
# within a few steps, and ends up worse than the mean forecast.
#
# Yet the right panel shows that a typical run of the network stays far better than one of the linear neuron.
# Both panels are true. Most runs follow the laser closely, but about one in ten goes far wrong, and the RMSE
# squares those errors. The network was trained only on measured windows, so it never learned what to do with
# its own faulty ones. The laser is also *chaotic*, which means that it magnifies small differences, so any
# model of it must fail at some horizon. Exercise 16.7 has a model that fails later. Always test a model in
# the loop in which you will use it.
#
# ## What `nl.NARX` adds
#
# So far we chose the lags, the size and the training ourselves. The library's forecaster `nl.NARX` makes such
# choices for us. It is not one network, but an *ensemble*: a group of networks whose outputs are averaged.

# %%
plots.show(ensemble_of_networks(), "16_ensemble")

# %% [markdown]
# Each *member* of the ensemble is a closed loop like ours, with one addition. A linear neuron stands beside
# the hidden layer, with weights $w$ on the same regressors:
#
# $$\hat y(t) = w \cdot x(t) + W_2 \tanh\big(W_1\, x(t) + b_1\big) + b_2 .$$
#
# This is the combination of a linear model and a network that lesson 15 promised. The linear part is fitted
# first, and the hidden neurons then learn what it leaves unexplained. If the series is linear, they have
# little to do. And since a tanh never exceeds 1, they cannot make the loop run away to infinity if the linear
# part is stable. Around these members, `fit(y, u)` does the following.
#
# 1. It splits the rows by time into training, validation and test rows, and prepares the values. It scales
#    them, looks for a season and a trend (lesson 14), and limits the influence of outliers (lesson 17).
# 2. It tries several sets of lags and several hidden sizes, including none. It trains in open loop with
#    Bayesian regularisation, and then in closed loop where that helps on the validation rows.
# 3. It keeps up to ten members, and gives more weight to those with smaller validation errors. Lesson 18
#    explains why averaging helps. For a long series, it may also add direct forecasts (lesson 15).
# 4. It compares itself with baselines on its test rows, and writes the result into `verdict_`. Finally it
#    trains further on all the rows that it was given.
#
# We give it our 600 noisy training rows, and tell it nothing else. Its method `one_step(y, u)` is the open
# loop. The method `simulate(u, y_start)` is the closed loop, which starts from the measurements in `y_start`
# and continues to the end of `u`.

# %%
FORECASTERS = 3  # Each takes a while, so we fit fewer of them.

measured = position + NOISE * unit_noise
machine_models = []
forecaster_errors = []
for seed in range(FORECASTERS):
    model = nl.NARX(random_state=seed).fit(measured[:TRAINING_ROWS], u[:TRAINING_ROWS])
    simulation = model.simulate(u, y_start=measured[:TRAINING_ROWS])
    machine_models.append(model)
    forecaster_errors.append(error_on_test_rows(simulation))
machine_model = machine_models[0]
hidden_sizes = [member.hidden for member in machine_model.members_]
print(f"\nThe median test RMSE of {FORECASTERS} forecasters is {np.median(forecaster_errors):.2f}.")
print(f"The first has {len(hidden_sizes)} members, with these numbers of hidden neurons: {hidden_sizes}.")

# %% [markdown]
# The ten networks together are about as accurate as our single network after its training in closed loop. So
# the forecaster has no secret. What it adds is that we did not need to know the right lags, or the cure for
# the noise. If you want just one plain network, trained in open loop, use `nl.NARX.classic`, as lesson 17
# does.
#
# The forecaster also says how far to trust it. Its method `forecast` continues a series beyond its end, and
# gives a *prediction interval*, a band that should contain the truth with a stated probability. The width
# comes from its errors on rows that it had held out. Here is the airline series of lesson 14, without 1960.

# %%
MONTHS = 12

passengers = nl.datasets.airline()
last_year = passengers.iloc[-MONTHS:]
airline_model = nl.NARX().fit(passengers.iloc[:-MONTHS])
prediction = airline_model.forecast(steps=MONTHS, level=0.9)
print(f"\n{airline_model.verdict_}")
plots.show(prediction.plot(last_year), "16_forecast")

# %% [markdown]
# The forecast continues both the growth and the summer peak, and most months of 1960 lie within the 90% band.
# In the verdict, "repeating last season" is the seasonal naive forecast of lesson 14. When the verdict says
# that the model has *skill*, it means that it beat the best naive baseline on its test rows by more than luck
# would explain. On the random walk of lesson 15, you should expect no skill.
#
# ## Summary
#
# - A NARX network is a feedforward network behind two delay lines, for past inputs and past outputs.
# - In open loop it reads measured outputs, and predicts one step. In closed loop it reads its own outputs,
#   and can run for any number of steps, but it inherits its errors.
# - Noise on the taps makes open-loop training learn wrong weights. Further training in closed loop helps.
# - `nl.NARX` is an ensemble of up to ten such loops, each with a linear part. It chooses their settings, and
#   adds a verdict and intervals.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, and run it. Give numbers to two
# decimals, and several numbers as a list.
#
# - **16.1**, by hand. Run the closed loop $\hat y(t) = 0.5\,\hat y(t-1) + u(t-1)$ from $\hat y(0) = 0$. The
#   inputs at the times 0, 1 and 2 are 2, 0 and 0. Give $\hat y$ at the times 1, 2 and 3.
# - **16.2**, in code. `closed_loop(a, b, u)` should return $\hat y(t) = a\,\hat y(t-1) + b\,u(t-1)$ for each
#   time of the array `u`, beginning with $\hat y(0) = 0$.
# - **16.3**, by hand. A model is $\hat y(t) = 0.8\, y(t-1) - 0.3\, y(t-2) + 2\, u(t-1)$. At the times 0, 1
#   and 2, we have $y = (1, 2, 4)$ and $u = (3, 1, 0.5)$. Give $\hat y(3)$ in open loop, and then $\hat y(3)$
#   in a closed loop that is given only the measurements $y(0)$ and $y(1)$.
# - **16.4**, in code. `fit_arx(u, y)` should train the model of 16.2 in open loop, by least squares
#   (`np.linalg.lstsq`), on the targets from $y(1)$ on. The model has no bias. Return $a$ and $b$.


# %%
def closed_loop(a, b, u):
    raise NotImplementedError


def fit_arx(u, y):
    raise NotImplementedError


print()
nl.course.check("16.1", ...)
nl.course.check("16.2", closed_loop)
nl.course.check("16.3", ...)
nl.course.check("16.4", fit_arx)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **16.5**. Print `machine_model.summary()`, and read its section "Model". Which lags do the members use,
#   and how were they trained? There, "single steps" means the open loop, and "runs" the closed loop. The lag
#   0 is $u(t)$, which the forecaster also tries. Compare the lags with the equation of the machine. Why might
#   a longer delay line help when the sensor is noisy?
# - **16.6**. Test the formula for attenuation. Simulate 20,000 steps of $s(t) = 0.8\, s(t-1)$ plus normal
#   pushes with the standard deviation 0.6, which gives $V = 1$. Add noise with $\sigma = 0$, 0.5 and 1, and
#   each time fit a least squares line that predicts $y(t)$ from $y(t-1)$. What are its slopes?
# - **16.7**. Fit `nl.NARX()` to `laser[:1000]`. Then call its
#   `simulate(None, y_start=laser[:row], steps=row + 10)`. Here `None` says that there is no input, and
#   `steps` is the length of the whole result, including `y_start`. The result ends with the forecast for the
#   horizon 10, whose truth is `laser[row + 9]`. Find the RMSE of these forecasts for each `row` in
#   `first_rows[::20]`, and compare it with the figure.
#
# ## Sources
#
# - Narendra and Parthasarathy (1990), *Identification and control of dynamical systems using neural
#   networks*, which compares the series-parallel and the parallel arrangement.
# - Weigend and Gershenfeld, editors (1994), *Time Series Prediction: Forecasting the Future and Understanding
#   the Past*, on the Santa Fe competition, from which the laser data come.
