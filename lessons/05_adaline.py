# %% [markdown]
# # 5. ADALINE, LMS and adaptive filters
#
# **Goals.** See learning as descent on an error surface; choose a rate that is stable; and use one linear
# neuron to cancel noise, cancel an echo and equalise a channel. This builds on lesson 4.
#
# The perceptron knows only whether it was wrong. What if a neuron also knew by how much?
#
# ## Least mean squares
#
# The adaptive linear neuron takes its error before any threshold, so $y = v = w \cdot x + b$. The gradient of
# $\frac12 e^2$ with respect to $w$ is $-e\,x$, and the LMS rule steps against it after every sample:
#
# $$\Delta w = \eta\,e\,x \qquad \Delta b = \eta\,e$$
#
# With a smooth activation $f$, the same descent gives the *delta rule*, $\Delta w = \eta\,e\,f'(v)\,x$.
#
# LMS by hand, with no bias, $\eta = 0.1$ and zero weights at first:
#
# | $x$ | $y$ | $d$ | $e$ | new $w$ |
# |---|---|---|---|---|
# | 1, 2 | 0 | 5 | 5 | 0.5, 1 |
# | 2, −1 | 0 | 1 | 1 | 0.7, 0.9 |

# %%
import numpy as np
from scipy.signal import lfilter

import neurolab_ro as nl
from neurolab_ro import layers, models, plots, rules

nl.course.begin()


def adaline(inputs):
    """Return a linear neuron with no bias, whose weights are zero."""
    return nl.Network(inputs, [layers.Dense(1, bias=False, start="zeros")])


x = [[1, 2], [2, -1]]
d = [5, 1]
net = adaline(2)
rule = rules.LMS(rate=0.1)
print("Two steps of LMS")
print(nl.trace(net, rule, x, d))
nl.train(net, rule, x, d, epochs=1)
assert np.allclose(net.parameters, [0.7, 0.9])

# %% [markdown]
# ## The error surface
#
# Let $R$ be the mean of $x x^T$, and $p$ the mean of $d\,x$. The mean squared error is a bowl,
#
# $$E(w) = \overline{d^2} - 2\,p \cdot w + w^T R\,w$$
#
# whose lowest point is Wiener's solution $w^* = R^{-1} p$. LMS sees one sample at a time, so it goes downhill
# only on average. A higher rate arrives sooner, and then wanders more.

# %%
rng = np.random.default_rng(0)
mixing = [[1, 0.5], [0, 0.7]]  # this makes the two inputs correlated
x = rng.standard_normal((400, 2)) @ mixing
noise = 0.5 * rng.standard_normal(len(x))
d = x @ [2, -1] + noise
R = x.T @ x / len(x)
p = x.T @ d / len(x)
wiener = np.linalg.solve(R, p)


def weight_path(rate):
    """Return the weights at the start and after each sample of one epoch, a row each."""
    net = adaline(2)
    path = [net.parameters.copy()]
    for sample, target in zip(x, d, strict=True):
        nl.train(net, rules.LMS(rate), sample, target, epochs=1)
        path.append(net.parameters.copy())
    return np.array(path)


fast_path = weight_path(rate=0.25)
slow_path = weight_path(rate=0.04)
fast_distances = np.linalg.norm(fast_path - wiener, axis=1)
slow_distances = np.linalg.norm(slow_path - wiener, axis=1)
fast_final = fast_distances[-100:].mean()
slow_final = slow_distances[-100:].mean()
print(f"\nThe error surface\n  Wiener's solution is {wiener.round(2)}. At the end, η = 0.25 stays about")
print(f"  {fast_final:.2f} from it, and η = 0.04 about {slow_final:.2f}.")
assert fast_distances[30] < slow_distances[30] and fast_final > slow_final

figure = plots.error_surface(adaline(2), x, d, paths={"η = 0.25": fast_path, "η = 0.04": slow_path})
plots.show(figure, "05_error_surface")

# %% [markdown]
# ## Too high a rate
#
# Textbooks ask for $\eta < 2/\lambda_{max}$, where $\lambda_{max}$ is the largest eigenvalue of $R$. That
# makes the *mean* of the weights converge, but their spread can still explode. For independent Gaussian
# samples, $\eta < 2/(3\,\mathrm{tr}\,R)$ is safe. Try half the textbook's limit, with 16 inputs.

# %%
inputs = 16
x = rng.standard_normal((2000, inputs))
d = x.sum(axis=1)
bounds = rules.rate_bounds(x, bias=False)
print(f"\nToo high a rate\n  The textbook allows {bounds.textbook:.2f}. At half of that:")
high_rate = round(bounds.textbook / 2, 2)
try:
    nl.train(adaline(inputs), rules.LMS(high_rate), x, d)
except nl.DivergenceError as error:
    print(" ", error)
else:
    raise AssertionError("it should have diverged")
history = nl.train(adaline(inputs), rules.LMS(bounds.safe), x, d, epochs=2)
assert history.loss[-1] < 1e-12

# %% [markdown]
# *Normalised* LMS avoids the question. It divides by $|x|^2$, so each step removes the share $\eta$ of its
# sample's error, and any $\eta$ between 0 and 2 is stable.
#
# ## Cancelling noise
#
# A *delay line* holds the last few inputs. Feed the neuron from one and it is an *adaptive filter*:
# $y(t) = \sum_k w_k\,x(t - k)$. Its gain is told in decibels: each 10 dB is a tenfold ratio of powers.
#
# An electrocardiogram picks up hum from the mains, of unknown size and phase. Let $x$ be the mains voltage,
# and $d$ the spoiled recording. The filter can predict the hum from $x$, but not the heart. So the *error* is
# the clean signal.


# %%
def decibels(before, after):
    """Return by how many decibels the signal `after` is weaker than the signal `before`."""
    power_before = np.mean(before**2)
    power_after = np.mean(after**2)
    return 10 * np.log10(power_before / power_after)


ecg = nl.datasets.ecg()
t = ecg.index.to_numpy()  # in seconds
heart = ecg.to_numpy()
mains_frequency = 50  # in hertz
phase = 2 * np.pi * mains_frequency * t
mains = np.sin(phase)
hum = 0.8 * np.sin(phase + 1)
recorded = heart + hum

hum_filter = models.AdaptiveFilter(taps=4, rule=rules.LMS(rate=0.01))
_, cleaned = hum_filter.adapt(mains, recorded)  # adapt returns the outputs y and the errors e
remaining_hum = cleaned - heart
late = t > 3
gain = decibels(hum[late], remaining_hum[late])
print(f"\nCancelling noise\n  After three seconds, what spoils the ECG is {gain:.0f} dB weaker.")
assert gain > 25

figure, (top, bottom) = plots.panels(2, 1, size=(7, 4.5), sharex=True, sharey=True)
shown = t < 4
top.plot(t[shown], recorded[shown], linewidth=0.7)
top.set(title="recorded: d", ylabel="mV")
bottom.plot(t[shown], cleaned[shown], linewidth=0.7)
bottom.set(title="the error: e", xlabel="seconds", ylabel="mV")
plots.show(figure, "05_noise")

# %% [markdown]
# ## Cancelling an echo
#
# On a telephone, the far speaker's voice $x$ leaks back along an unknown path, and returns as $d$. The filter
# learns that path and subtracts the echo. A call cannot wait for its own end, so we feed it 10 ms at a time.
# Speech is now loud and now quiet, which calls for normalised LMS. It learns little in the pauses.

# %%
voice = nl.datasets.speech().to_numpy()
samples_per_second = 16_000
block_size = 160  # 10 ms

lags = np.arange(48)
echo_path = 0.3 * rng.standard_normal(len(lags)) * np.exp(-lags / 10)  # random weights that fade with the lag
noise = 1e-4 * rng.standard_normal(len(voice))
echo = lfilter(echo_path, 1, voice) + noise  # lfilter sends the voice through a filter with those weights

canceller = models.AdaptiveFilter(taps=64, rule=rules.NormalisedLMS(rate=0.5))
error_blocks = []
for start in range(0, len(voice), block_size):
    end = start + block_size
    _, errors = canceller.adapt(voice[start:end], echo[start:end])
    error_blocks.append(errors)
remaining_echo = np.concatenate(error_blocks)
gain = decibels(echo[samples_per_second:], remaining_echo[samples_per_second:])
print(f"\nCancelling an echo\n  After the first second, the echo is {gain:.0f} dB weaker.")
assert gain > 25

figure, (left, right) = plots.panels(1, 2)
seconds = np.arange(len(voice)) / samples_per_second
left.plot(seconds, echo, linewidth=0.5, label="echo")
left.plot(seconds, remaining_echo, linewidth=0.5, label="what is left")
left.set_xlabel("seconds")
left.legend()
right.plot(echo_path, label="the true path")
right.plot(canceller.weights[0], ".", label="the weights")
right.set_xlabel("lag")
right.legend()
plots.show(figure, "05_echo")

# %% [markdown]
# ## Equalising a channel
#
# A cable smears each bit, sent as $\pm 1$, into its neighbours. The receiver needs the cable's *inverse*. It
# learns that from 1,000 bits that both ends know, and may answer 7 steps late. Then it reads unknown bits.


# %%
def delayed(signal, steps):
    """Return the signal as it arrives some steps late, with zeros before it."""
    return np.concatenate([np.zeros(steps), signal[:-steps]])


bits = rng.choice([-1.0, 1.0], size=4000)
cable = [0.4, 1, 0.7, -0.2]  # how strongly a bit arrives 0, 1, 2 and 3 steps after it is sent
noise = 0.03 * rng.standard_normal(len(bits))
received = lfilter(cable, 1, bits) + noise
wanted = delayed(bits, steps=7)

known = 1000  # both ends know this many bits
equaliser = models.AdaptiveFilter(taps=21, rule=rules.LMS(rate=0.01))
equaliser.adapt(received[:known], wanted[:known])
restored = equaliser(received)

strongest = delayed(bits, steps=1)  # without the equaliser, a bit is best read one step late
misread_before = np.mean(np.sign(received[known:]) != strongest[known:])
misread_after = np.mean(np.sign(restored[known:]) != wanted[known:])
print("\nEqualising a channel")
print(f"  {misread_before:.1%} of the bits are misread without it, and {misread_after:.1%} with it.")
assert misread_before > 0.1 and misread_after < 0.005

figure, (left, right) = plots.panels(1, 2, sharex=True)
left.hist(received[known:], bins=80)
left.set(title="received", xlabel="value", ylabel="bits")
right.hist(restored[known:], bins=80)
right.set(title="equalised", xlabel="value", ylabel="bits")
plots.show(figure, "05_equaliser")

# %% [markdown]
# ## Summary
#
# - LMS descends a quadratic bowl, one sample at a time, toward Wiener's solution.
# - The rate trades speed against wandering. Keep it below $2/(3\,\mathrm{tr}\,R)$, or normalise the step.
# - One filter cancels noise, cancels echoes and equalises. Only the choice of $x$ and $d$ differs.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **05.1**, by hand. An ADALINE with no bias starts at $w = (0, 0)$, with $\eta = 0.5$. It sees
#   $(1, 0) \to 2$ and then $(1, 1) \to 0$. Give its weights.
# - **05.2**, in code. `lms_step(w, x, d, rate)` should return the weights after one LMS step, with no bias.


# %%
def lms_step(w, x, d, rate):
    raise NotImplementedError


nl.course.check("05.1", ...)
nl.course.check("05.2", lms_step)

# %% [markdown]
# To go further:
#
# 1. By hand, present the first sample of the table again. What is its error now?
# 2. Show that one step of LMS multiplies its own sample's error by $1 - \eta\,|x|^2$.
# 3. With `@nl.local_rule`, write $\Delta w = \eta\,\mathrm{sign}(e)\,x$, and cancel the hum with it.
# 4. Reverse the sign of the echo halfway through the call. How long does the canceller take to recover?
# 5. Put a tanh neuron in `adaline`, and train it with `rules.Delta`. Is its error surface still a bowl?
#
# ## Sources
#
# - B. Widrow and M. Hoff (1960), Adaptive switching circuits, *IRE WESCON Convention Record* 4.
# - B. Widrow and S. Stearns (1985), *Adaptive Signal Processing*, Prentice-Hall.
# - A. Feuer and E. Weinstein (1985), Convergence analysis of LMS filters with uncorrelated Gaussian data,
#   *IEEE Transactions on Acoustics, Speech, and Signal Processing* 33.
