# %% [markdown]
# # 33. The nerve cell
#
# A living nerve cell sends short electrical pulses, and they are all alike. Yet you can feel the difference
# between a light touch and a hard push. How can identical pulses carry a number? And what have they to do
# with the weights and sums of an artificial neuron?
#
# **After this lesson you will be able to**
#
# - name the parts of a nerve cell, and explain how its membrane makes an action potential,
# - simulate a leaky integrate-and-fire neuron with Euler's method, and measure a real cell's time constant,
# - derive the weights, the net input and the activation function from the cell's firing rate.
#
# **You need first:** the threshold neuron (lesson 1), derivatives and the least squares line (lesson 31), and
# random numbers (lesson 32). You need no biology.

# %%
import numpy as np
from matplotlib import cbook

import neurolab_ro as nl
from neurolab_ro import layers, neurons, plots
from neurolab_ro.plots.diagrams.nerve_cell import cell_parts, spike_cycle

nl.course.begin()

# %% [markdown]
# ## The parts of the cell
#
# A human brain has about 86 billion nerve cells, and a typical one receives signals from thousands of others.

# %%
plots.show(cell_parts(), "33_cell")

# %% [markdown]
# Read the diagram from left to right. Pulses from other cells arrive at contacts called *synapses*. Most of
# these sit on the *dendrites*, a tree of thin branches that leads to the *cell body*, or *soma*. There the
# effects of all the synapses add up. If the total is large enough, a new pulse starts at the root of the
# *axon*, the cell's one output fibre. The axon branches at its end, and makes synapses on further cells. The
# pulse is called an *action potential*, or a *spike*. A plus marks a synapse that excites the receiving cell,
# and a minus marks one that inhibits it.
#
# ## The membrane
#
# The cell is wrapped in a thin skin, the *membrane*, with salty water on both sides. The water holds *ions*,
# which are atoms with an electric charge. The two that matter most here, sodium and potassium, are both
# positive. Ions cross the membrane through *channels*. These are small pores that can open and close, and
# that usually let only one kind of ion through.
#
# Pumps in the membrane keep moving sodium out of the cell and potassium into it. So sodium would flow in if
# it could, and potassium would flow out. In a resting cell, the open channels are mostly those for potassium.
# Some potassium leaves, and takes its positive charge with it, until the inside is so negative that it holds
# back the rest. The voltage of the inside, compared with the outside, is the *membrane potential*. Its value
# in a quiet cell is the *resting potential*, about $-70$ millivolts (mV, thousandths of a volt).
#
# When a spike arrives at a synapse, the sending cell releases a chemical, a *neurotransmitter*. It crosses a
# narrow gap, and opens channels in the receiving cell. At an *excitatory* synapse, positive ions flow in, and
# the potential rises a little. This is called *depolarisation*. At an *inhibitory* synapse, negative ions
# flow in or positive ones flow out, and the potential falls. This is *hyperpolarisation*. Either effect fades
# within some tens of milliseconds (ms, thousandths of a second).
#
# ## The action potential
#
# Some sodium channels are opened not by a chemical, but by the potential itself. They begin to act when it
# passes a *threshold*, typically near $-55$ mV.

# %%
plots.show(spike_cycle(), "33_spike_cycle")

# %% [markdown]
# Start at the lower left. Synapses raise the potential past the threshold, and sodium channels open. Sodium
# flows in and raises the potential further, which opens still more channels. This loop, drawn in red, drives
# the potential up to zero or beyond. After about a millisecond, the sodium channels close by themselves, and
# slower potassium channels open. Potassium flows out, and the potential falls again. For a few milliseconds,
# called the *refractory period*, the cell cannot fire another spike.
#
# The size of the spike is set by the cell's own channels, and not by the *stimulus*, the input that started
# it. A stimulus below the threshold gives no spike, and a very strong one gives an ordinary spike. We say
# that the spike is *all or none*. It travels along the axon without fading, because each piece of membrane
# pushes the next piece past the threshold. Hodgkin and Huxley described all this with four equations in 1952.
# We will manage with one.
#
# ## A model: the leaky integrate-and-fire neuron
#
# Think of a bucket with a hole in it. Water flows in, the level rises, and the higher it stands, the faster
# it leaks out. In the cell, the water is electric charge, and the level is the potential. Let $U$ be the
# potential *above rest*, so that $U = 0$ in a quiet cell, and the threshold is $\theta = 15$ mV.
#
# The membrane stores the charge $C\,U$, where the constant $C$ is its *capacitance*. A *current* is charge
# per unit of time. The current $I$ flows in from the synapses. By Ohm's law, the current $U / R$ leaks out
# through the open channels, where $R$ is their *resistance*. The stored charge changes by what comes in,
# minus what leaks out:
#
# $$C\, \frac{dU}{dt} = I - \frac{U}{R}.$$
#
# Multiply both sides by $R$, and give names to the two products. The *time constant* is $\tau = RC$ (the
# Greek letter tau), and we call $v = RI$ the *drive*. The drive is measured in millivolts, and we will soon
# see why it gets the letter of the net input. The equation becomes
#
# $$\tau\, \frac{dU}{dt} = v - U .$$
#
# In words, the potential moves toward the drive, at a speed that is proportional to the distance that is
# left. A large $\tau$ makes it slow. This equation makes no spikes, so we add a rule. When $U$ reaches
# $\theta$, we note a spike, reset $U$ to 0, and hold it there for the refractory period $t_\text{ref}$. This
# is the *leaky integrate-and-fire* neuron. To integrate means here to add up over time.
#
# ### Euler's method
#
# A *differential equation* such as ours gives the slope of $U$, and we want $U$ itself. Over a short time
# step $h$, the slope hardly changes, so $U(t + h) \approx U(t) + h \cdot dU/dt$. We put in our slope:
#
# $$U(t + h) \approx U(t) + \frac{h}{\tau}\, \bigl(v - U(t)\bigr).$$
#
# Each step closes the share $h / \tau$ of the gap between the potential and the drive. Repeating such steps
# is called *Euler's method*. It is accurate when $h$ is much smaller than $\tau$.
#
# ### A worked example
#
# Take $\tau = 20$ ms, the drive $v = 25$ mV and the start $U = 5$ mV. With the coarse step $h = 4$ ms, we
# have $h / \tau = 0.2$.
#
# | time in ms | gap $v - U$ | new potential $U$ |
# |---|---|---|
# | 4 | $25 - 5 = 20$ | $5 + 0.2 \cdot 20 = 9$ |
# | 8 | $25 - 9 = 16$ | $9 + 0.2 \cdot 16 = 12.2$ |
# | 12 | $25 - 12.2 = 12.8$ | $12.2 + 0.2 \cdot 12.8 = 14.76$ |
# | 16 | $25 - 14.76 = 10.24$ | $14.76 + 0.2 \cdot 10.24 = 16.81$ |
#
# The rises get smaller, because the leak grows. In the fourth step, the potential passes 15 mV. The cell
# fires, and $U$ is reset to 0.
#
# ### From scratch
#
# The function takes an array with the drive of each time step, so that the drive may change. `enumerate` with
# `start=1` counts the steps from 1.

# %%
TAU = 20.0  # in ms
THRESHOLD = 15.0  # in mV above rest
REFRACTORY = 4.0  # in ms
STEP = 0.1  # in ms
MS_PER_SECOND = 1000


def simulate(drives, step=STEP, start=0.0):
    """Return the potential after each time step, and the times of the spikes in ms."""
    potential = start
    potentials = []
    spike_times = []
    steps_to_wait = 0
    for count, drive in enumerate(drives, start=1):
        if steps_to_wait > 0:
            steps_to_wait -= 1
        else:
            potential += step / TAU * (drive - potential)
        if potential >= THRESHOLD:
            spike_times.append(count * step)
            potential = 0.0
            steps_to_wait = round(REFRACTORY / step)
        potentials.append(potential)
    return np.array(potentials), np.array(spike_times)


example_potentials, example_spikes = simulate([25, 25, 25, 25], step=4, start=5)
print(f"The potentials are {example_potentials.round(2)} mV, and the spike times are {example_spikes} ms.")

# %% [markdown]
# These are the numbers of the table, except that the last potential has already been reset. Now we use the
# fine step of 0.1 ms, and try a weak, a medium and a strong drive. `np.full(n, value)` makes an array of $n$
# equal values. The model gives a spike no shape, so we mark each with a vertical line. The options `sharex`
# and `sharey` give all the panels the same scales, and `figure.axes` is the list of the panels.


# %%
def draw_responses(drive_levels, duration=150):
    """Return a figure of the simulated potential under each of these constant drives."""
    steps = round(duration / STEP)
    times = STEP * np.arange(1, steps + 1)
    figure, _ = plots.panels(len(drive_levels), 1, size=(7, 5), sharex=True, sharey=True)
    for ax, drive in zip(figure.axes, drive_levels, strict=True):
        potentials, spike_times = simulate(np.full(steps, drive))
        ax.plot(times, potentials)
        ax.axhline(THRESHOLD, color="grey", linestyle=":")
        ax.vlines(spike_times, THRESHOLD, 2 * THRESHOLD, color="black")
        ax.set(title=f"a drive of {drive} mV", ylabel="U in mV")
    ax.set_xlabel("time in ms")
    return figure


def draw_drive(drive):
    """Return the responses to a weak and a strong drive, with that to this drive between them."""
    return draw_responses([12, drive, 40])


plots.slider(draw_drive, "33_responses", drive=[14, 15, 15.1, 16, 18, 22, 30], start=18)

# %% [markdown]
# In the top panel, the potential levels off at the drive of 12 mV, below the dotted threshold, and the cell
# never fires. In the middle, it creeps up to the threshold three times. At the bottom, it gets there quickly,
# and the cell fires eleven times. This answers our first question: a stronger stimulus gives *more* spikes.
# The number of spikes per unit of time is the *firing rate*. Spikes per second are also called hertz (Hz).
#
# The slider sets the drive of the middle panel. At exactly 15 mV, the potential comes ever closer to the
# threshold, and the cell stays silent. At 15.1 mV it fires once, after 100 ms.
#
# ## From spikes to the artificial neuron
#
# ### The firing rate gives the activation function
#
# For a constant drive, we can solve the equation exactly. The gap $v - U$ has the derivative
# $-dU/dt = -(v - U)/\tau$. A function whose derivative is $-1/\tau$ times itself is a multiple of
# $\exp(-t/\tau)$, as you can check with the chain rule. We write this as $e^{-t/\tau}$, so in this lesson $e$
# is the number 2.718, and not an error. After a reset, the gap starts at $v$, so
#
# $$v - U(t) = v\, e^{-t/\tau}.$$
#
# In words, the gap shrinks to $1/e$, or 37%, in every time constant. If $v \le \theta$, the potential never
# reaches the threshold. Otherwise it does so at the time $T$ at which $v - \theta = v\, e^{-T/\tau}$.
# Rearranged, this says $e^{T/\tau} = v / (v - \theta)$. We take the natural logarithm, and multiply by
# $\tau$:
#
# $$T = \tau \ln \frac{v}{v - \theta}.$$
#
# From one spike to the next, the cell waits for $t_\text{ref}$ and then climbs for $T$. Its firing rate $y$
# is one spike per such interval:
#
# $$y = f(v) = \begin{cases} \dfrac{1}{t_\text{ref} + T} & \text{if } v > \theta, \\ 0 & \text{otherwise.}
# \end{cases}$$
#
# A function $f$ that turns a neuron's drive into its output is called an *activation function*. With
# $v = 25$ mV, we get $T = 20 \ln 2.5 = 18.3$ ms. The interval is $4 + 18.3 = 22.3$ ms, so the rate is 0.045
# spikes per millisecond, or 45 Hz. Let us compare the formula with the spikes that our simulation counts.

# %%
DURATION = 2000  # in ms
STEPS = round(DURATION / STEP)


def rate_by_formula(drive):
    """Return the firing rate in Hz under a constant drive."""
    if drive <= THRESHOLD:
        return 0.0
    climb = TAU * np.log(drive / (drive - THRESHOLD))
    return MS_PER_SECOND / (REFRACTORY + climb)


def rate_by_counting(drives):
    """Return the firing rate in Hz of a simulated cell that receives these drives."""
    _, spike_times = simulate(drives)
    seconds = len(drives) * STEP / MS_PER_SECOND
    return len(spike_times) / seconds


tried_drives = [5, 14, 17, 25, 50, 100, 200, 300]
counted_rates = [rate_by_counting(np.full(STEPS, drive)) for drive in tried_drives]

fine_drives = np.linspace(0, max(tried_drives), 600)
figure, ax = plots.panels()
ax.plot(fine_drives, [rate_by_formula(drive) for drive in fine_drives], label="the formula")
ax.plot(tried_drives, counted_rates, "o", label="counted in the simulation")
if REFRACTORY > 0:
    highest_rate = MS_PER_SECOND / REFRACTORY
    ax.axhline(highest_rate, color="grey", linestyle=":", label="one spike per refractory period")
ax.set(xlabel="drive v in mV", ylabel="firing rate in Hz")
ax.legend(loc="lower right")
plots.show(figure, "33_firing_rate")

# %% [markdown]
# The dots follow the curve. The last lies a little below it, because the simulation rounds the short climb up
# to whole steps. The curve is zero up to the threshold, and then rises. Further right it bends toward the
# dotted line at 250 Hz, because even an enormous drive cannot shorten the refractory period. Such levelling
# off is called *saturation*. The threshold neuron of lesson 1 keeps only whether this curve is zero or not.
# Lesson 2 introduces activation functions that keep more of its shape.
#
# ### The synapses give the weights
#
# Where does the drive come from? Suppose that each spike at synapse $i$ makes the potential jump by $J_i$
# millivolts. The jump is positive at an excitatory synapse and negative at an inhibitory one. If spikes
# arrive there at the rate $x_i$ per millisecond, this synapse adds on average $J_i\, x_i$ millivolts per
# millisecond. Compare this with our equation, written as $dU/dt = v/\tau - U/\tau$, in which the drive adds
# $v / \tau$ millivolts per millisecond. The two are equal if $v / \tau = J_i\, x_i$, so the synapse acts like
# the drive $\tau J_i\, x_i$. We add up the synapses, and write $b$ for any steady drive from other sources:
#
# $$v = \sum_i w_i\, x_i + b, \qquad w_i = \tau J_i, \qquad y = f(v).$$
#
# This is the artificial neuron. Its inputs and its output are firing rates, a weight is the strength of a
# synapse, and the net input is the average drive. Real synapses grow stronger or weaker with use, which is
# why learning is modelled as a change of the weights.
#
# One detail differs from lesson 1, where the neuron began to fire at $v = 0$, and not at $v = \theta$. There
# we had subtracted the threshold from the bias, which only moves the curve $f$ sideways.
#
# For example, let 200 excitatory synapses have $J = 0.25$ mV, and so $w = 20 \cdot 0.25 = 5$. Each receives
# 30 Hz, or $x = 0.03$ spikes per millisecond. Let 50 inhibitory synapses have $J = -0.5$ mV, and so
# $w = -10$, with $x = 0.02$. With $b = 5$ mV, the net input is
#
# $$v = 200 \cdot 5 \cdot 0.03 + 50 \cdot (-10) \cdot 0.02 + 5 = 25 \text{ mV},$$
#
# and we expect 45 Hz. We test this with simulated spikes that arrive at random. In one time step, a synapse
# receives a spike with the probability $x\,h$. The call `rng.binomial(n, p, steps)` draws, for each step, how
# many of $n$ synapses receive one, if each does so with the probability $p$. An Euler step multiplies the
# drive by $h / \tau$, so a jump $J$ is the same as a drive of $J\,\tau / h$ that lasts for one step.
#
# For comparison, the library computes the net input. The function `neurons.linear` passes it on unchanged.

# %%
EXCITATORY = 200
EXCITATORY_JUMP = 0.25  # in mV
EXCITATORY_RATE = 0.03  # in spikes per ms
INHIBITORY = 50
INHIBITORY_JUMP = -0.5
INHIBITORY_RATE = 0.02
BIAS = 5.0  # in mV
SEEDS = range(5)


def random_drives(excitatory_rate, seed):
    """Return the drive in each time step, when spikes arrive at the synapses at random."""
    rng = np.random.default_rng(seed)
    excitatory_spikes = rng.binomial(EXCITATORY, excitatory_rate * STEP, STEPS)
    inhibitory_spikes = rng.binomial(INHIBITORY, INHIBITORY_RATE * STEP, STEPS)
    jumps = EXCITATORY_JUMP * excitatory_spikes + INHIBITORY_JUMP * inhibitory_spikes
    return jumps * TAU / STEP + BIAS


def spiking_rate(excitatory_rate):
    """Return the median firing rate in Hz of cells that receive random spikes."""
    return np.median([rate_by_counting(random_drives(excitatory_rate, seed)) for seed in SEEDS])


synapse_jumps = np.append(np.full(EXCITATORY, EXCITATORY_JUMP), np.full(INHIBITORY, INHIBITORY_JUMP))
artificial_neuron = nl.Network(EXCITATORY + INHIBITORY, [layers.Dense(1, neurons.linear)])
artificial_neuron.parameters = np.append(TAU * synapse_jumps, BIAS)


def net_input(excitatory_rate):
    """Return the net input of the artificial neuron, whose inputs are the rates at the synapses."""
    x = np.append(np.full(EXCITATORY, excitatory_rate), np.full(INHIBITORY, INHIBITORY_RATE))
    v = artificial_neuron(np.array([x])).item()  # item takes the one number out of an array.
    return round(v, 9)  # Otherwise a rounding error could lift v from the threshold to just above it.


v = net_input(EXCITATORY_RATE)
mean_drive = np.median([random_drives(EXCITATORY_RATE, seed).mean() for seed in SEEDS])
simulated_rate = spiking_rate(EXCITATORY_RATE)
print(f"\nThe artificial neuron has the net input {v:.1f} mV, and f(v) is {rate_by_formula(v):.1f} Hz.")
print(f"The spiking cell has a mean drive of {mean_drive:.1f} mV, and fires at {simulated_rate:.1f} Hz.")

# %% [markdown]
# The two agree closely. One weighted sum and one function have replaced 20,000 steps of simulation.
#
# ## An experiment: a real cell
#
# matplotlib comes with a recording of a membrane potential, which was once part of its logo. We use the units
# that matplotlib's documentation gives: a value every 0.5 ms, and a factor of 100 to reach millivolts. The
# file does not say which cell this was, or how it was stimulated. `cbook.get_sample_data` finds the file, and
# `np.fromfile` reads its numbers, given the form `dtype` in which they were stored.
#
# To find the spikes, we look for the moments at which the potential crosses $-20$ mV on its way up. The
# slices `[:-1]` and `[1:]` pair each value with the next, and we want the pairs in which the first is below
# this level and the second is not. `np.diff` subtracts each element of an array from the next one.

# %%
SAMPLE_TIME = 0.5  # in ms
MV_PER_UNIT = 100
SPIKE_LEVEL = -20  # in mV. In this recording, only spikes rise so high.

path = cbook.get_sample_data("membrane.dat", asfileobj=False)
recording = MV_PER_UNIT * np.fromfile(path, dtype=np.float32)
times = SAMPLE_TIME * np.arange(len(recording))

was_below = recording[:-1] < SPIKE_LEVEL
is_above = recording[1:] >= SPIKE_LEVEL
later_times = times[1:]  # These belong to the second value of each pair.
real_spike_times = later_times[was_below & is_above]
real_interval = np.median(np.diff(real_spike_times))
print(
    f"\nThe real cell fires {len(real_spike_times)} spikes. Their median interval is {real_interval:.1f} ms,"
)
print(f"which is a rate of {MS_PER_SECOND / real_interval:.0f} Hz.")

is_in_close_up = (times >= 1500) & (times < 1700)
figure, (whole_ax, close_ax) = plots.panels(2, 1, size=(7, 5))
whole_ax.plot(times, recording, linewidth=0.7)
whole_ax.set(title="the whole recording", ylabel="potential in mV")
close_ax.plot(times[is_in_close_up], recording[is_in_close_up])
close_ax.set(title="three spikes", xlabel="time in ms", ylabel="potential in mV")
plots.show(figure, "33_recording")

# %% [markdown]
# In the upper panel, the cell rests at about $-67$ mV. From 500 ms to 5,500 ms, something drives it. For the
# first 200 ms, the potential only wavers near $-40$ mV, and gives no spike at all. Then come spikes that all
# reach between $-10$ and $+5$ mV, regularly at first and irregularly later. The lower panel shows what our
# model imitates: a slow climb, a sudden spike, and a reset. The numbers differ from ours, as they do from
# cell to cell. This cell's threshold is near $-30$ mV, and it resets to a level above its rest.
#
# At the end, the potential sinks back to rest, and this lets us test the leak. With no drive, our equation
# says that $U(t) = U(0)\, e^{-t/\tau}$. Taking the logarithm of both sides gives
#
# $$\ln U(t) = \ln U(0) - \frac{t}{\tau}.$$
#
# So $\ln U$ against $t$ should be a straight line with the slope $-1/\tau$. We fit that line by least
# squares, as in lesson 31, to the first 100 ms of the decay. Later on, $U$ is so small that the noise of the
# measurement can make it negative, and a negative number has no logarithm. The cell ends about 1 mV above its
# first resting potential, so we take the mean of the last 200 ms as its rest.

# %%
DECAY_START = 5510  # in ms, just after the drive has ended
FITTED_TIME = 100
QUIET_START = 5800

real_rest = recording[times >= QUIET_START].mean()
is_decaying = times >= DECAY_START
decay_times = times[is_decaying] - DECAY_START
decay = recording[is_decaying] - real_rest

is_fitted = decay_times < FITTED_TIME
if decay[is_fitted].min() <= 0:
    raise ValueError("The fitted part reaches the rest, where U has no logarithm. Lower FITTED_TIME.")
columns = np.column_stack([decay_times, np.ones(len(decay_times))])  # These multiply the slope and ln U(0).
slope, log_start = np.linalg.lstsq(columns[is_fitted], np.log(decay[is_fitted]))[0]
real_tau = -1 / slope
fitted_decay = np.exp(log_start) * np.exp(-decay_times / real_tau)
print(f"\nThe time constant of the real cell is {real_tau:.0f} ms.")

figure, ax = plots.panels()
ax.plot(decay_times, decay, ".", markersize=3, color="grey", label="measured")
ax.plot(decay_times, fitted_decay, label="the leaky model")
ax.axvline(FITTED_TIME, color="grey", linestyle=":", label="end of the fitted part")
ax.set(xlabel="time since the start of the decay, in ms", ylabel="potential above rest, in mV")
ax.legend()
plots.show(figure, "33_decay")

# %% [markdown]
# The exponential follows the measured dots, also just to the right of the dotted line, where it was not
# fitted. That both end at zero proves nothing, since we took the rest from there. On its way to rest, this
# cell behaves much like our leaky bucket, with a time constant of about 42 ms.
#
# ## A failure: firing below the threshold
#
# We derived the activation function for a constant drive, but random spikes give a drive that varies around
# its mean. Does that matter? We lower the rate at the excitatory synapses, so that the net input comes near
# the threshold, and compare the two neurons again.

# %%
input_rates = np.linspace(0.01, 0.03, 11)
net_inputs = [net_input(rate) for rate in input_rates]
spiking_rates = [spiking_rate(rate) for rate in input_rates]

fine_drives = np.linspace(min(net_inputs), max(net_inputs), 600)
figure, ax = plots.panels()
ax.plot(fine_drives, [rate_by_formula(drive) for drive in fine_drives], label="the formula")
ax.plot(net_inputs, spiking_rates, "o-", label="simulated with random spikes")
ax.set(xlabel="net input v in mV", ylabel="firing rate in Hz")
ax.legend()
plots.show(figure, "33_random_spikes")

# %% [markdown]
# Far to the left and to the right, the curves agree. But at a net input of 13 mV, the formula promises
# silence, and the cell fires about ten times a second. Now and then, many excitatory spikes happen to arrive
# close together, and carry the potential over the threshold. A rate says how many spikes arrive, but not
# when, so the formula cannot know this.
#
# The cure is to choose an activation function with a rounded corner, like the simulated curve. Lesson 2 shows
# that smooth functions are also better for learning. Still, remember that the artificial neuron is a rough
# sketch of the cell. It leaves out the timing of the spikes, the chemistry, and the shape of the dendrites.
# From here on, we judge it by what it can learn.
#
# ## Summary
#
# - Spikes arrive at synapses on the dendrites, add up in the cell body, and leave along the axon.
# - Past a threshold, sodium flows in and opens more sodium channels. This gives an action potential, which is
#   all or none.
# - The leaky integrate-and-fire neuron follows $\tau\, dU/dt = v - U$, and is reset at the threshold.
# - Euler's method solves a differential equation by taking small steps along its slope.
# - If we keep only the firing rates, the cell becomes $y = f(w \cdot x + b)$. The weights stand for the
#   synapses, and the activation function $f$ for the way in which the rate depends on the drive.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **33.1**, by hand. A cell has $\tau = 10$ ms, and starts at $U = 4$ mV under the drive $v = 12$ mV. Its
#   threshold is 15 mV. Give its potential after one Euler step of $h = 2.5$ ms, and after a second one.
# - **33.2**, in code. `count_spikes(drives, tau, threshold, step)` should return the number of spikes of a
#   leaky integrate-and-fire neuron that starts at $U = 0$ and has no refractory period. It makes one Euler
#   step for each drive. A drive may be negative, and so may $U$. After a step that reaches or passes the
#   threshold, it fires and is reset to 0.
# - **33.3**, by hand. A cell has $\tau = 10$ ms, $\theta = 12$ mV, $t_\text{ref} = 3$ ms and $b = 4$ mV. It
#   has 100 synapses with $J = 0.8$ mV, which each receive 0.05 spikes per ms, and 40 synapses with $J = -1$
#   mV, which each receive 0.03. Give its net input in mV, and the interval between its spikes in ms.
# - **33.4**, in code. `fit_time_constant(times, potentials, rest)` should return the $\tau$ of a cell whose
#   measured `potentials` sink toward the resting potential `rest`. Fit a line by least squares to all the
#   points, as the lesson does.


# %%
def count_spikes(drives, tau, threshold, step):
    raise NotImplementedError


def fit_time_constant(times, potentials, rest):
    raise NotImplementedError


print()
nl.course.check("33.1", ...)
nl.course.check("33.2", count_spikes)
nl.course.check("33.3", ...)
nl.course.check("33.4", fit_time_constant)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **33.5**. A constant drive of 12 mV can never make our cell fire. Simulate ten steps of it with `step` set
#   to 1, 10, 20 and 30 ms. Which step gives false spikes? Use the share $h / \tau$ to explain why.
# - **33.6**. Give a resting cell two jumps of 10 mV, and no other drive. A jump is one element of `drives`
#   with the value `10 * TAU / STEP`. Let the second follow the first after 1, 2, 3, and up to 30 ms. What is
#   the longest delay at which the cell fires? Derive it from the exponential decay as well.
# - **33.7**. Let the drive rise evenly from 0 to 40 mV over two seconds, with `np.linspace(0, 40, STEPS)`.
#   Take 1,000 divided by each interval between spikes, in ms, as the rate in Hz, and compare it with
#   `rate_by_formula` of the drive in the middle of that interval. Does the formula still hold when the drive
#   changes slowly?
#
# ## Sources
#
# - Hodgkin and Huxley (1952), *A quantitative description of membrane current and its application to
#   conduction and excitation in nerve*.
# - Dayan and Abbott (2001), *Theoretical Neuroscience*.
# - Gerstner, Kistler, Naud and Paninski (2014), *Neuronal Dynamics*.
# - The recording is the file `membrane.dat` of matplotlib's sample data.
