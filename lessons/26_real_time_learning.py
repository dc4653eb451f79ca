# %% [markdown]
# # 26. Real-time learning and the pipelined network
#
# **Goals.** Carry a derivative forward in time; learn while a signal runs; predict speech. This builds on
# lessons 5 and 25.
#
# Backpropagation through time waits for the end of the sequence. What if there is no end?
#
# ## Forward in place of backward
#
# *Real-time recurrent learning* keeps $p = \partial h / \partial w$ beside the state, and updates both at
# each step. For $h(t) = f\big(w\,x(t) + u\,h(t-1)\big)$,
#
# $$p(t) = f'\cdot\big(x(t) + u\,p(t-1)\big) \qquad \Delta w = \eta\,e(t)\,p(t)$$
#
# No past is stored, and any neuron may have a target at any step. But $N$ neurons have $N^3$ such
# derivatives, and updating them costs $N^4$.
#
# ## By hand
#
# Take a linear neuron with $w = 1$ and $u = 0.5$, and $x = (1, 1, 1)$. Then $p = (1, 1.5, 1.75)$, and $h$ is
# the same. Only the last step has a target, 2.75, so $e = 1$. At $\eta = 0.1$, $w$ rises by 0.175.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules

nl.course.begin()

net = nl.Network(1, [layers.Recurrent(1, neurons.linear)])
net.parameters = [1, 0.5, 0]  # w, u and the bias
x = [1, 1, 1]
d = [0, 0, 2.75]
has_target = [False, False, True]
nl.train(net, rules.RTRL(rate=0.1), x, d, where=has_target, epochs=1)
w = net.parameters[0]
print(f"The input weight is now {w:.3f}.")
assert np.isclose(w, 1.175)

# %% [markdown]
# ## A pipeline of small networks
#
# Haykin and Li avoid the $N^4$ with a chain of tiny modules that share their weights. Each predicts the
# signal one step further in the past, and hands its answer to the next. Together they lower
# $\sum \lambda^m e_m^2$, where the forgetting factor $\lambda$ favours the present. An LMS filter then
# refines the first module's prediction.
#
# The measure is the *prediction gain*, $10 \log_{10}$ of the signal's variance over the error's, in decibels.
# Every sample is predicted before it is learned.

# %%
speech = nl.datasets.speech().to_numpy()
samples_per_second = 16_000


def prediction_gain(predicted):
    """Return by how many decibels the error of this prediction is weaker than the speech."""
    errors = speech - predicted
    return 10 * np.log10(speech.var() / errors.var())


pipelined = models.PipelinedPredictor().adapt(speech)
pipelined_gain = prediction_gain(pipelined)

lms_gains = []
for taps in (4, 8, 12):
    for rate in (0.1, 0.3):
        lms = models.AdaptiveFilter(taps, rules.NormalisedLMS(rate), delay=1)  # it sees only the past
        predicted, _ = lms.adapt(speech, speech)
        lms_gains.append(prediction_gain(predicted))
lms_gain = max(lms_gains)
print(f"\nThe pipelined network gains {pipelined_gain:.1f} dB,", end=" ")
print(f"and the best of six LMS filters {lms_gain:.1f}.")
assert pipelined_gain > 12 and abs(pipelined_gain - lms_gain) < 2

figure, (top, bottom) = plots.panels(2, size=(8, 5))
seconds = np.arange(len(speech)) / samples_per_second
top.plot(seconds, speech, linewidth=0.4, label="speech")
top.plot(seconds, speech - pipelined, linewidth=0.4, label="error")
vowel = np.arange(6400, 6640)  # the samples of 15 ms of a vowel
bottom.plot(seconds[vowel], speech[vowel], linewidth=1, label="speech")
bottom.plot(seconds[vowel], pipelined[vowel], linewidth=1, label="predicted")
for ax in (top, bottom):
    ax.set(xlabel="seconds", ylabel="amplitude")
    ax.legend(loc="upper right")
plots.show(figure, "26_speech")

# %% [markdown]
# The two are within a couple of decibels. Over a few samples speech is nearly linear, so most of the gain
# comes from adapting and little from the nonlinearity.
#
# ## Too fast
#
# RTRL's $p$ was built up with the old weights. It is right only if they change slowly. Large steps also
# overshoot, as they do in LMS.

# %%
hasty = models.PipelinedPredictor(rate=5).adapt(speech)
hasty_gain = prediction_gain(hasty)
print(f"At fifty times the rate, the gain falls to {hasty_gain:.1f} dB.")
assert hasty_gain < pipelined_gain - 3

# %% [markdown]
# ## Summary
#
# - RTRL finds the gradient of BPTT going forward, in constant memory.
# - It is costly for large networks, and needs a low rate.
# - Shared small modules make it fast enough for speech.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **26.1**, by hand. For $h(t) = w\,x(t) + 0.5\,h(t-1)$, give $p = \partial h/\partial w$ for the inputs 2,
#   0, 1.
# - **26.2**, in code. `loop_sensitivity(w, u, x)` should return $\partial h(t)/\partial u$ at each step, for
#   $h(t) = w\,x(t) + u\,h(t-1)$.


# %%
def loop_sensitivity(w, u, x):
    raise NotImplementedError


nl.course.check("26.1", ...)
nl.course.check("26.2", loop_sensitivity)

# %% [markdown]
# To go further:
#
# 1. Vary `modules` from 1 to 8. How much does the pipeline add to one module?
# 2. Predict `nl.datasets.ecg()`. Where in a heartbeat are the errors largest?
#
# ## Sources
#
# - R. Williams and D. Zipser (1989), A learning algorithm for continually running fully recurrent neural
#   networks, *Neural Computation* 1.
# - S. Haykin and L. Li (1995), Nonlinear adaptive prediction of nonstationary signals, *IEEE Transactions on
#   Signal Processing* 43.
