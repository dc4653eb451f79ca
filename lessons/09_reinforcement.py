# %% [markdown]
# # 9. Reinforcement learning
#
# When you learn to balance a broom on your hand, nobody tells you how you should have moved. You find out
# only that the broom has fallen, and by then your mistake lies some time in the past. Can neurons learn from
# so little?
#
# **After this lesson you will be able to**
#
# - make a learner find the best of several actions by trying them, and explain why it must not hurry,
# - derive a rule by which a neuron climbs the gradient of its reward, without any targets,
# - learn from a late reward by temporal differences, and so balance a pole on a cart.
#
# **You need first:** probability and expectation (lesson 32), the sigmoid (lesson 2), the LMS rule (lesson
# 5), and one-hot vectors (lesson 35).

# %%
import numpy as np
from scipy.special import expit
from sklearn.datasets import load_digits

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules, testing
from neurolab_ro.plots.diagrams.reinforcement import actor_and_critic, agent_and_environment

nl.course.begin()

# %% [markdown]
# ## The idea: try, and repeat what is rewarded
#
# A teacher says what the answer should have been. A *critic* says only how good the answer was, by a number
# $r$ called the *reward*. Learning from rewards is called *reinforcement learning*. The learner is the
# *agent*, its answer $a$ is an *action*, and everything outside the agent is its *environment*.

# %%
plots.show(agent_and_environment(), "09_agent_and_environment")

# %% [markdown]
# The agent sees an input $x$, called the *state* of the environment, and chooses an action. The environment
# answers with a reward and a new state. The agent's way of choosing actions is its *policy*.
#
# An error $d - y$ tells a neuron in which direction to change, but a reward does not. The agent can find out
# whether another action is better only by trying it. So our policies will choose their actions at random, and
# learning will change the probabilities. We take three problems, each harder than the one before: a reward
# with no input, a reward that depends on an input, and a reward that comes late.
#
# ## No input: a learning automaton
#
# Imagine $n$ slot machines, each of which pays with a probability that we do not know. Which should we play?
# This is called the *multi-armed bandit* problem. A *learning automaton* keeps a vector $p$ with a
# probability for each action, and draws an action from it. It then receives $r = 1$, a reward, or $r = 0$,
# which we call a *penalty*. Let $c$ be the one-hot vector of the chosen action, so that $1 - c$ has a 1 for
# every other action. With two learning rates, $\eta$ and $\beta$ (beta), the rule is
#
# $$\Delta p = \begin{cases} \eta\, (c - p) & \text{after a reward,} \\
# \beta \left(\dfrac{1 - c}{n - 1} - p\right) & \text{after a penalty.} \end{cases}$$
#
# In words, a reward moves $p$ the share $\eta$ of the way toward "always choose this action". A penalty moves
# it the share $\beta$ of the way toward "choose any of the other $n - 1$ actions". Both of these goals add up
# to 1, so $p$ keeps adding up to 1. This is the *linear reward-penalty* rule.
#
# **A worked example.** Let $p = (0.5,\ 0.3,\ 0.2)$, $\eta = 0.2$ and $\beta = 0.1$, and let the second action
# be chosen.
#
# | result | goal | goal minus $p$ | new $p$ |
# |---|---|---|---|
# | reward | $(0,\ 1,\ 0)$ | $(-0.5,\ 0.7, -0.2)$ | $(0.4,\ 0.44,\ 0.16)$ |
# | penalty | $(0.5,\ 0,\ 0.5)$ | $(0, -0.3,\ 0.3)$ | $(0.5,\ 0.27,\ 0.23)$ |
#
# Why should this find the best machine? Take $\beta = 0$, and let machine $i$ pay with the probability $s_i$.
# It is chosen and pays with the probability $p_i s_i$. We write $\langle \cdot \rangle$ for an expectation.
# The expected reward is $\langle r \rangle = \sum_i p_i s_i$.
#
# A penalty now changes nothing, so the single formula $\Delta p_i = \eta\, (r\, c_i - r\, p_i)$ covers both
# $r = 1$ and $r = 0$. The product $r\, c_i$ is 1 if machine $i$ is chosen and pays, and 0 otherwise, so its
# expectation is $p_i s_i$. Hence
#
# $$\langle \Delta p_i \rangle = \eta\, \big(p_i s_i - \langle r \rangle\, p_i\big)
# = \eta\, p_i\, \big(s_i - \langle r \rangle\big).$$
#
# In words, an action gains probability if it pays more often than the agent is paid at present. On average,
# the best action can only gain.
#
# Here is the automaton from scratch, and the library's beside it. Our three machines are simulated, and pay
# 20%, 50% and 80% of the time. `rng.choice(n, p=p)` draws an index with the probabilities `p`. The machines
# need other random numbers than the agent, so we seed their generator with the list `[seed, 1]`. The
# library's method `learn` is given the function that plays a machine, and the number of pulls.

# %%
CHANCES = [0.2, 0.5, 0.8]
BEST = np.argmax(CHANCES)


def new_machines(chances, seed):
    """Return a function that plays one of the slot machines, and gives the reward 1 or 0."""
    rng = np.random.default_rng([seed, 1])

    def pull(action):
        return int(rng.random() < chances[action])

    return pull


def automaton_step(p, action, reward, rate, penalty):
    """Return the probabilities after this action has earned this reward."""
    c = np.eye(len(p))[action]
    if reward == 1:
        return p + rate * (c - p)
    others = (1 - c) / (len(p) - 1)
    return p + penalty * (others - p)


def play(rate, penalty, steps, seed):
    """Let a new automaton of the library play, and return its probabilities with a row for each step."""
    automaton = models.LearningAutomaton(len(CHANCES), rate, penalty, random_state=seed)
    return automaton.learn(new_machines(CHANCES, seed), steps)


rng = np.random.default_rng(0)
pull = new_machines(CHANCES, seed=0)
p = np.full(len(CHANCES), 1 / len(CHANCES))
for _ in range(50):
    action = rng.choice(len(p), p=p)
    p = automaton_step(p, action, pull(action), rate=0.2, penalty=0.1)

automaton_difference = np.abs(play(rate=0.2, penalty=0.1, steps=50, seed=0)[-1] - p).max()
print(f"After 50 pulls, our probabilities are {p.round(3)}.")
print(f"They differ from the library's by at most {automaton_difference:.1g}.")

# %% [markdown]
# ### A failure: deciding too soon
#
# Our derivation speaks of the average step, and a single run may be unlucky. We let 100 automata play, with
# no penalty term, at a low rate and at a high one.

# %%
PULLS = 600
AUTOMATA = 100
DRAWN_AUTOMATA = 30
LOW_RATE = 0.03
HIGH_RATE = 0.5


def chances_of_best(rate):
    """Return the best machine's probability, with a row for each automaton and a column for each pull."""
    return np.array([play(rate, 0, PULLS, seed)[:, BEST] for seed in range(AUTOMATA)])


def draw_automata(runs_by_rate):
    """Return a figure that has a panel of runs for each rate."""
    figure, axes = plots.panels(1, len(runs_by_rate), sharey=True, squeeze=False)
    for ax, (rate, runs) in zip(axes[0], runs_by_rate.items(), strict=True):
        ax.plot(range(1, PULLS + 1), runs[:DRAWN_AUTOMATA].T, color="C0", alpha=0.4, linewidth=1)
        ax.set(title=f"η = {rate}", xlabel="pull", xscale="log", ylabel="probability of the best machine")
    return figure


runs_by_rate = {}
misled = {}
print()
for rate in [LOW_RATE, HIGH_RATE]:
    runs_by_rate[rate] = chances_of_best(rate)
    misled[rate] = np.sum(runs_by_rate[rate][:, -1] < 0.5)
    print(f"At the rate {rate}, {misled[rate]} of {AUTOMATA} automata end with p < 0.5 for the best machine.")


def draw_rate(rate):
    """Return a figure of the runs at the low rate, beside those at this rate."""
    runs = runs_by_rate[rate] if rate in runs_by_rate else chances_of_best(rate)
    return draw_automata({LOW_RATE: runs_by_rate[LOW_RATE], rate: runs})


plots.slider(draw_rate, "09_automata", rate=[0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8], start=HIGH_RATE)

# %% [markdown]
# Each line is one of the first 30 automata, and the axis of the pulls is logarithmic. On the left, they take
# some hundreds of pulls to settle on the best machine. On the right, they decide within a few dozen pulls,
# and about a third of them decide wrongly. A few lucky wins on a worse machine push the best one's
# probability close to zero. It is then hardly ever tried, and so it cannot recover: notice the factor $p_i$
# in the expected change.
#
# The slider sets the rate of the right panel. Lower it until no line ends at zero, and see how many more
# pulls the automata then need.
#
# Every agent faces this conflict between *exploration*, which is trying actions to learn about them, and
# *exploitation*, which is using the action that seems best. The cure is a low rate, or a penalty term that
# keeps the agent exploring (exercise 09.5).
#
# ## With an input: a neuron that acts at random
#
# Usually the best action depends on the state. Take a sigmoid neuron with the net input $v = w \cdot x + b$,
# and let its output $y$ be the *probability* of the action $a = 1$. Otherwise it takes the action $a = 0$.
# For one input $x$, let these two actions earn the mean rewards $s_1$ and $s_0$. The expected reward is
#
# $$J = y\, s_1 + (1 - y)\, s_0 .$$
#
# We want $J$ to be large, so we go *up* its gradient. The slope of the sigmoid is $y (1 - y)$, so
#
# $$\frac{\partial J}{\partial v} = y\, (1 - y)\, (s_1 - s_0).$$
#
# The neuron knows neither $s_1$ nor $s_0$. But look at the product $r\, (a - y)$, which it does know after it
# has acted. With the probability $y$, the action is 1, and the product has the mean $s_1 (1 - y)$. With the
# probability $1 - y$, the action is 0, and the product has the mean $-s_0\, y$. Its expectation is therefore
#
# $$\langle r\, (a - y) \rangle = y\, s_1 (1 - y) - (1 - y)\, s_0\, y = \frac{\partial J}{\partial v}.$$
#
# So this product is a noisy measurement of the derivative that we need. As in lesson 10, we multiply by the
# input to get from the net input to the weights:
#
# $$\Delta w = \eta\, r\, (a - y)\, x .$$
#
# In words, after a reward, the neuron treats its own action as the target, and makes a step like that of LMS.
# This rule is called *REINFORCE*. It is the simplest of the *policy gradient* methods.
#
# It learns nothing when $r = 0$. The *associative reward-penalty* rule adds a small step toward the opposite
# action, $1 - a$, in that case. A number $\kappa$ (kappa) says how much a penalty counts beside a reward:
#
# $$\Delta w = \eta\, \big[\, r\, (a - y) + \kappa\, (1 - r)\, (1 - a - y)\, \big]\, x .$$
#
# For example, take $y = 0.7$, $a = 1$, $x = 2$, $\eta = 0.5$ and $\kappa = 0.1$. A reward changes the weight
# by $0.5 \cdot 0.3 \cdot 2 = 0.3$. A penalty changes it by $0.5 \cdot 0.1 \cdot (-0.7) \cdot 2 = -0.07$.
#
# We can write this as a part of our own. A local rule has no special arguments for an action and a reward. So
# we pass the action $a$ as the target `d`, and the reward $r$ as a setting called `reinforcement`. The
# setting `penalty` is $\kappa$. We test that a rewarded action becomes more likely. That is the law
# `testing.reduces_error`, since the "error" is now the difference $a - y$. Then we repeat the example, with
# our rule and with the library's `rules.RewardPenalty`.


# %%
@nl.local_rule
def reward_penalty(x, y, d, rate=0.5, penalty=0.1, reinforcement=1.0):
    """Return the change of one weight, after the action d has earned this reinforcement."""
    toward_action = reinforcement * (d - y)
    toward_opposite = penalty * (1 - reinforcement) * (1 - d - y)
    return rate * (toward_action + toward_opposite) * x


sigmoid_neuron = [layers.Dense(1, neurons.sigmoid)]
laws_kept = testing.check_rule(reward_penalty(), [testing.reduces_error], layers=sigmoid_neuron, examples=15)
print("\nOur rule keeps these laws:", laws_kept)


def example_change(rule):
    """Return the change of a weight that starts at 0, for x = 2, y = 0.7 and the action 1."""
    net = nl.Network(1, sigmoid_neuron)
    net.parameters = [0, np.log(0.7 / 0.3)]  # With this bias, the sigmoid gives 0.7.
    nl.train(net, rule, np.array([[2.0]]), np.array([[1.0]]), epochs=1)
    return net.parameters[0]


for reward in [1.0, 0.0]:
    ours = example_change(reward_penalty(rate=0.5, penalty=0.1, reinforcement=reward))
    theirs = example_change(rules.RewardPenalty(rate=0.5, penalty=0.1, reinforcement=reward))
    print(f"For r = {reward:g}, our weight changes by {ours:.2f}, and the library's by {theirs:.2f}.")

# %% [markdown]
# ### An experiment: two questions and one reward
#
# Two neurons look at the handwritten digits of lesson 10. The first should say whether a digit is odd, and
# the second whether it is at least 5. They share one reward, which is 1 only if *both* are right. After a
# penalty, neither knows whose fault it was. This difficulty is called *credit assignment*.
#
# `rules.AssociativeRewardPenalty` draws the actions, plays the critic, and applies our formula. We give it
# the right answers, but it uses them only to decide the reward. For comparison, the same neurons learn with a
# teacher, by gradient descent on the cross-entropy of lesson 35. We centre each pixel with its mean in the
# training set. In the test, each neuron takes its more likely action, which is its output rounded to 0 or 1.

# %%
FULL_INK = 16
TRAINING_ROWS = 1200
EPOCHS = 15
SEEDS = range(5)

digits = load_digits()
pictures = digits.data / FULL_INK
pictures = pictures - pictures[:TRAINING_ROWS].mean(axis=0)
is_odd = digits.target % 2 == 1
is_large = digits.target >= 5
answers = np.column_stack([is_odd, is_large]).astype(float)
train_x = pictures[:TRAINING_ROWS]
train_d = answers[:TRAINING_ROWS]
test_x = pictures[TRAINING_ROWS:]
test_d = answers[TRAINING_ROWS:]


def learning_curve(rule, seed):
    """Return the share of the test digits with both answers right, after each epoch."""
    rng = np.random.default_rng(seed)
    net = nl.Network(train_x.shape[1], [layers.Dense(2, neurons.sigmoid, start="zeros")])
    shares = []
    for _ in range(EPOCHS):
        nl.train(net, rule, train_x, train_d, epochs=1, shuffle=True, random_state=rng)
        is_right = net(test_x).round() == test_d
        shares.append(is_right.all(axis=1).mean())
    return shares


digit_rules = {
    "teacher": rules.Backprop(rate=0.05, loss="binary_cross_entropy"),
    "critic": rules.AssociativeRewardPenalty(rate=0.05, penalty=0.05),
}
curves = {}
print()
figure, ax = plots.panels()
for name, rule in digit_rules.items():
    curves[name] = np.median([learning_curve(rule, seed) for seed in SEEDS], axis=0)
    print(f"With a {name}, both answers are right for a median of {curves[name][-1]:.0%} of the test digits.")
    ax.plot(range(1, EPOCHS + 1), curves[name], "o-", label=f"with a {name}")
ax.set(xlabel="epoch", ylabel="share with both answers right", ylim=(0, 1))
ax.legend()
plots.show(figure, "09_digits")

# %% [markdown]
# Guessing would get both answers right for a quarter of the digits. The teacher's neurons are near their best
# after one epoch, while the critic's need a few. Both end a little above three quarters. So on this task, the
# neurons learn as well from a reward as from the right answers. The shared reward is enough because, over
# many samples, each neuron is rewarded more often for its right action than for its wrong one. The other
# neuron's mistakes only add noise. With many neurons, however, all would seldom be right together, and
# learning would be slow.
#
# ## A late reward: the actor and the critic
#
# Now for the broom. A pole stands on a hinge on a cart, and the agent must push the cart left ($a = 0$) or
# right ($a = 1$), 50 times a second. One attempt is called a *trial*, or an *episode*. It ends when the pole
# leans more than 12°, or the cart leaves its track. The reward is $-1$ at that moment, and 0 at every other
# step. The last push is seldom to blame, since by then nothing could have saved the pole. We must assign the
# credit over *time*.
#
# ### Predicting the reward
#
# The solution is to learn which states are bad. The *value* $V(x)$ of a state is the expected sum of all the
# rewards that will follow it. Later rewards count less, by a *discount* $\gamma$ (gamma) a little below 1:
#
# $$V(x_t) = \langle r_t + \gamma\, r_{t+1} + \gamma^2 r_{t+2} + \dots \rangle .$$
#
# Here $r_t$ is the reward for the step from $x_t$ to $x_{t+1}$. If the pole will fall in the next step, the
# value is $-1$. If it will fall one step later, the value is $-\gamma$. Take $\gamma$ out of all the terms
# but the first, and what remains is the same sum for the next state:
#
# $$V(x_t) = \langle r_t + \gamma\, V(x_{t+1}) \rangle .$$
#
# This is the *Bellman equation*. In words, a state is worth the next reward, plus the discounted worth of the
# next state. When a trial is over, no more rewards follow, and we take $V(x_{t+1}) = 0$.
#
# We let a linear neuron estimate the value, as $V(x) = u \cdot x$ with its own weights $u$. It is called the
# *adaptive critic*. Unlike the critic that gives out the rewards, it is a part of the agent, and it learns.
# After every step, it takes $r_t + \gamma\, V(x_{t+1})$ as its target for $V(x_t)$, as the Bellman equation
# suggests. Its error, the target minus the output, is
#
# $$\delta = r_t + \gamma\, V(x_{t+1}) - V(x_t).$$
#
# This is the *temporal-difference error*, or TD error. It is positive when the step has turned out better
# than expected. The critic learns by LMS, $\Delta u = \eta_c\, \delta\, x_t$, with its own rate $\eta_c$. The
# target contains $u$ too, but we treat it as a fixed number. At first, only the state just before the fall
# gets a low value. In later trials, the states that lead to that one get low values too, and so the warning
# comes earlier and earlier.
#
# ### Learning to act
#
# A second neuron, the *actor*, chooses the pushes at random, as in the last section. It learns by REINFORCE,
# with $\delta$ in the place of the reward: $\Delta w = \eta_a\, \delta\, (a - y)\, x_t$, where $\eta_a$ is
# its rate. So a push that leads into a worse state is punished at once.

# %%
plots.show(actor_and_critic(), "09_actor_and_critic")

# %% [markdown]
# In the diagram, both neurons see the state. The reward and the values give the TD error, which trains both.
#
# Two details complete the method, as Barto, Sutton and Anderson published it. First, the actor uses
# $a - \frac12$ in the place of $a - y$. This has the same sign, but does not vanish when the actor has become
# sure, so it can still unlearn a bad habit. Second, earlier steps deserve a part of the blame too. Each
# neuron therefore keeps an *eligibility trace* $z$, a fading record of its recent steps, which starts each
# trial at zero. At every step, the critic and the actor do this:
#
# $$\begin{aligned}
# z_c &\leftarrow \lambda_c\, z_c + (1 - \lambda_c)\, x_t, & \Delta u &= \eta_c\, \delta\, z_c, \\
# z_a &\leftarrow \lambda_a\, z_a + (1 - \lambda_a)\, (a - \tfrac12)\, x_t, &
# \Delta w &= \eta_a\, \delta\, z_a .
# \end{aligned}$$
#
# The arrow means "is replaced by". The numbers $\lambda_c$ and $\lambda_a$, between 0 and 1, say how slowly
# the traces fade. In words, each weight changes by the TD error, times how much it was recently involved.
# With $\lambda = 0$, only the present step counts.
#
# ### A worked example
#
# Let the states be one-hot vectors, so that each state has one weight in each neuron, and its weight in the
# critic is its value. The agent pushes right in state A, then left in state B, and arrives in state C with
# the reward $-0.1$. It believes that $V(B) = -0.2$ and $V(C) = -0.6$. With $\gamma = 0.9$, this last step has
#
# $$\delta = -0.1 + 0.9 \cdot (-0.6) - (-0.2) = -0.44 .$$
#
# Take $\lambda_c = \lambda_a = 0.8$, $\eta_c = 0.5$ and $\eta_a = 10$. A state enters the critic's trace with
# $1 - 0.8 = 0.2$, and the entry of A has since faded once.
#
# | state | $z_c$ | $\Delta u$ | $a - \frac12$ | $z_a$ | $\Delta w$ |
# |---|---|---|---|---|---|
# | A | $0.8 \cdot 0.2 = 0.16$ | $-0.035$ | $0.5$ | $0.08$ | $-0.352$ |
# | B | $0.2$ | $-0.044$ | $-0.5$ | $-0.1$ | $0.44$ |
#
# Both states lose value. A push to the right becomes less likely in A, and more likely in B. So the actor
# moves away from both of the things that it did, and further from the more recent one.
#
# ### From scratch
#
# `nl.datasets.CartPole` simulates the cart. Its `reset()` starts a trial and returns the state. Its
# `step(action)` returns the next state, the reward, and whether the trial is over. It divides the cart's
# position and speed, and the pole's angle and speed, into 3, 3, 6 and 3 ranges. This makes 162 *boxes*, and
# the state is a one-hot vector that names the present box. Each box has its own weight in both neurons, so
# they need no biases. The function `expit`, from the package SciPy, is the sigmoid. We use it because the net
# inputs here can be too large for `np.exp`.
#
# The rates, the traces and the discount are those of Barto, Sutton and Anderson. The actor's rate is so high
# that a single fall can make it almost sure of what to do in a box. In the library, the method is
# `models.ActorCritic`. Its `learn` runs the trials, and its `actor` and `critic` are two networks, whose
# `parameters` are $w$ and $u$.

# %%
BOXES = 162
DISCOUNT = 0.95
ACTOR_RATE = 1000
CRITIC_RATE = 0.5
ACTOR_TRACE = 0.9
CRITIC_TRACE = 0.8
MAX_STEPS = 500  # We stop a trial after 10 seconds.


def run_trial(cart, w, u, rng):
    """Balance the pole once, and return the new weights of the actor and of the critic."""
    z_actor = np.zeros(BOXES)
    z_critic = np.zeros(BOXES)
    x = cart.reset()
    for _ in range(MAX_STEPS):
        y = expit(w @ x)
        a = int(rng.random() < y)
        next_x, reward, is_over = cart.step(a)

        next_value = 0 if is_over else u @ next_x
        delta = reward + DISCOUNT * next_value - u @ x
        z_critic = CRITIC_TRACE * z_critic + (1 - CRITIC_TRACE) * x
        z_actor = ACTOR_TRACE * z_actor + (1 - ACTOR_TRACE) * (a - 0.5) * x
        u = u + CRITIC_RATE * delta * z_critic
        w = w + ACTOR_RATE * delta * z_actor

        if is_over:
            break
        x = next_x
    return w, u


def new_agent(critic_rate, seed):
    """Return an actor and critic of the library, with our settings and this rate for the critic."""
    return models.ActorCritic(
        BOXES,
        actor_rate=ACTOR_RATE,
        critic_rate=critic_rate,
        discount=DISCOUNT,
        actor_trace=ACTOR_TRACE,
        critic_trace=CRITIC_TRACE,
        random_state=seed,
    )


COMPARED_TRIALS = 20
cart = nl.datasets.CartPole()
rng = np.random.default_rng(0)
w = np.zeros(BOXES)
u = np.zeros(BOXES)
for _ in range(COMPARED_TRIALS):
    w, u = run_trial(cart, w, u, rng)

agent = new_agent(CRITIC_RATE, seed=0)
agent.learn(cart, COMPARED_TRIALS, MAX_STEPS)
agent_difference = max(np.abs(agent.actor.parameters - w).max(), np.abs(agent.critic.parameters - u).max())
print(f"\nAfter {COMPARED_TRIALS} trials, our weights and the library's differ by {agent_difference:.1g}.")

# %% [markdown]
# ### An experiment: does the critic help?
#
# We train agents for 100 trials each. We also train agents whose critic has the rate 0. Their values stay at
# zero, so $\delta$ is simply the reward, and their actor learns only at the moment of a fall.

# %%
TRIALS = 100
LAST_TRIALS = 10


def seconds_balanced(critic_rate):
    """Return how long each trial lasts, as the median over several agents."""
    steps = []
    for seed in SEEDS:
        result = new_agent(critic_rate, seed).learn(cart, TRIALS, MAX_STEPS)
        steps.append(result.steps)
    return np.median(steps, axis=0) * cart.dt  # One step lasts dt seconds.


def draw_trials(seconds_by_name):
    """Return a figure of the time balanced against the number of the trial."""
    figure, ax = plots.panels()
    for name, seconds in seconds_by_name.items():
        ax.plot(range(1, TRIALS + 1), seconds, label=name)
    ax.set(xlabel="trial", ylabel=f"seconds balanced, median of {len(SEEDS)} agents")
    ax.legend()
    return figure


balanced = {"actor and critic": seconds_balanced(CRITIC_RATE), "actor alone": seconds_balanced(0)}
print()
for name, seconds in balanced.items():
    at_the_end = seconds[-LAST_TRIALS:].mean()
    print(f"For the {name}, the first trial lasts {seconds[0]:.1f} s, and the last ones {at_the_end:.1f} s.")
plots.show(draw_trials(balanced), "09_pole")

# %% [markdown]
# The figure shows how long each trial lasted. At first, the pole falls in about half a second. With the
# adaptive critic, the trials grow longer, until they reach our limit of 10 seconds. That is the median, and
# an unlucky agent may need many more trials. The actor alone improves little. It is punished for its last
# pushes before every fall, even when they were the right ones, and it is never praised for steering out of
# danger. The critic supplies that praise.
#
# ## Summary
#
# - A reward says how good an action was, and not what would have been better. The agent must explore.
# - A learning automaton moves its probabilities toward rewarded actions. If it hurries, it may settle on a
#   worse action for good.
# - A neuron that acts at random climbs the gradient of its expected reward by
#   $\Delta w = \eta\, r\, (a - y)\, x$.
# - The value of a state is the discounted reward to come. A critic learns it from the TD error,
#   $\delta = r_t + \gamma V(x_{t+1}) - V(x_t)$.
# - The TD error gives an actor a signal at every step, and eligibility traces pass it on to earlier steps.
#
# ## Exercises
#
# The first four check themselves. Put your answers into the cell below, in place of the three dots and of
# `raise NotImplementedError`, and run it. Give numbers to two decimals, and several numbers as a list.
#
# - **09.1**, by hand. An automaton has two equally likely actions, and $\eta = 0.4$. The same action is
#   chosen and rewarded twice. Give its probability afterwards.
# - **09.2**, in code. `after_reward(p, action, rate)` should return all the probabilities of an automaton,
#   after the action with the index `action` has been rewarded. Before that, they are `p`, and they need not
#   be equal. Leave the old `p` as it was.
# - **09.3**, by hand. An agent steps from a state with the value 0.5 to a state with the value 2, and gets
#   the reward $-0.4$. The states are one-hot, $\gamma = 0.8$, $\eta_c = 0.4$ and $\lambda_c = 0$. Give the TD
#   error, and the new value of the first state.
# - **09.4**, in code. `train_critic(u, x, rewards, rate, discount, epochs)` should train a linear critic with
#   the weights `u` on one recorded trial, and return its weights. Row `t` of `x` is a state, which need not
#   be one-hot, and `rewards[t]` is the reward for leaving it. The step from the last row ends the trial. In
#   each epoch, take the rows in order, and make one update for each, with no trace. Leave the old `u` as it
#   was.


# %%
def after_reward(p, action, rate):
    raise NotImplementedError


def train_critic(u, x, rewards, rate, discount, epochs):
    raise NotImplementedError


print()
nl.course.check("09.1", ...)
nl.course.check("09.2", after_reward)
nl.course.check("09.3", ...)
nl.course.check("09.4", train_critic)

# %% [markdown]
# The others are open: try them, and explain what you see.
#
# - **09.5**. Let a `models.LearningAutomaton(3, rate=0.03, penalty=0)` learn for 1,500 steps from
#   `new_machines(CHANCES, seed=0)`. Then call its `learn` again, for 1,500 steps with the chances in reverse
#   order. Repeat this with `penalty=0.03`, and with other seeds. Which automaton notices the change, and what
#   does that cost it before the change?
# - **09.6**. Write a class with `reset()` and `step(action)` for a corridor of four cells, with one-hot
#   states. A trial starts in the leftmost cell. Action 1 moves right, and action 0 moves left, unless the
#   wall is in the way. Leaving the corridor on the right gives the reward 1 and ends the trial, and all other
#   rewards are 0. Train `models.ActorCritic(4, actor_rate=30, discount=0.9)` in it for 300 trials. Your
#   `step` must return the same three things as the cart's, and any state will do once the trial is over.
#   Predict `agent.critic.parameters` before you look.
# - **09.7**. An agent can also explore among weights, as in lesson 1. `rules.WeightPerturbation()` adds small
#   random numbers to all the weights, and undoes the change if the loss has risen. Use it in `nl.train`, for
#   300 epochs, to teach XOR to four hidden `neurons.step` neurons and one such output neuron. Try ten seeds.
#   Why could backpropagation not train this network? Why do we not train all networks in this way?
#
# ## Sources
#
# - Narendra and Thathachar (1989), *Learning Automata: An Introduction*.
# - Barto and Anandan (1985), *Pattern-recognizing stochastic learning automata*.
# - Williams (1992), *Simple statistical gradient-following algorithms for connectionist reinforcement
#   learning*.
# - Barto, Sutton and Anderson (1983), *Neuronlike adaptive elements that can solve difficult learning control
#   problems*.
# - Sutton and Barto (2018), *Reinforcement Learning: An Introduction*, second edition.
