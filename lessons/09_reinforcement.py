# %% [markdown]
# # 9. Learning from a critic
#
# **Goals.** Learn from reward alone: with no input, with an input, and with a reward that comes late; and
# train a network that has no gradient. This builds on lessons 1, 4 and 5.
#
# A teacher says what the answer should have been. A critic says only "good" or "bad". Is that enough?
#
# ## No input: a learning automaton
#
# To find out what is better, a learner has to *try* things. An automaton picks one of $n$ actions with
# probabilities $p$. Let $c$ be 1 for the chosen action and 0 for the others. Then
#
# $$\text{reward:}\ \Delta p = \alpha\,(c - p) \qquad
# \text{penalty:}\ \Delta p = \beta \left(\frac{1 - c}{n - 1} - p\right)$$
#
# By hand, for two actions and $\alpha = \beta = 0.2$, where only the first is ever rewarded. From
# $p = (0.5, 0.5)$, choosing the first gives $p_1 = 0.5 + 0.2 \cdot 0.5 = 0.6$. So does choosing the second,
# which is penalised. The next step gives 0.68, and the next 0.744.

# %%
import numpy as np

import neurolab_ro as nl
from neurolab_ro import layers, models, neurons, plots, rules

nl.course.begin()


def reward_first(action):
    """Reward the first action, and no other."""
    return action == 0


automaton = models.LearningAutomaton(actions=2, rate=0.2, penalty=0.2)
probabilities = automaton.learn(reward_first, steps=3)  # a row for each step, and a column for each action
print(f"A learning automaton\n  The first action's probability goes {probabilities[:, 0]}.")
assert np.allclose(probabilities[:, 0], [0.6, 0.68, 0.744])

# %% [markdown]
# Now three slot machines pay 20%, 50% and 80% of the time. With $\beta = 0$ the automaton settles on one.
# With $\beta = \alpha$ it keeps trying them all.

# %%
rng = np.random.default_rng(0)
chances = [0.2, 0.5, 0.8]
best = np.argmax(chances)


def pull(action):
    """Play one slot machine, and tell whether it pays."""
    return rng.random() < chances[action]


def play(rate, penalty, steps, random_state):
    """Let a new automaton play, and return its probabilities after each step."""
    automaton = models.LearningAutomaton(len(chances), rate=rate, penalty=penalty, random_state=random_state)
    return automaton.learn(pull, steps)


settling = play(rate=0.02, penalty=0, steps=1500, random_state=1)
exploring = play(rate=0.02, penalty=0.02, steps=1500, random_state=1)
settling_share = settling[-500:, best].mean()
exploring_share = exploring[-500:, best].mean()
print(f"  In the end the best machine gets {settling_share:.0%} of the pulls,", end=" ")
print(f"or {exploring_share:.0%} with penalties.")
assert settling_share > 0.95 and 0.5 < exploring_share < 0.75

figure, (left, right) = plots.panels(1, 2, sharey=True)
labels = [f"pays {chance:.0%}" for chance in chances]
left.plot(settling, label=labels)
left.set(title="β = 0", xlabel="pull", ylabel="probability")
left.legend()
right.plot(exploring, label=labels)
right.set(title="β = α", xlabel="pull")
plots.show(figure, "09_automaton")

# %% [markdown]
# Why not settle faster? With a high rate, a short run of luck decides the matter for good.

# %%
misled = 0
for seed in range(100):
    probabilities = play(rate=0.5, penalty=0, steps=100, random_state=seed)
    favourite = probabilities[-1].argmax()
    if favourite != best:
        misled += 1
print(f"  With α = 0.5, {misled} of 100 automata settle on a worse machine.")
assert misled > 10

# %% [markdown]
# ## An input: associative reward-penalty
#
# When the best action depends on an input $x$, let a sigmoid neuron's output $y$ be the probability that its
# action $a$ is 1. With the reward $r$ equal to 1 or 0, and $\lambda$ weighing a penalty against a reward,
#
# $$\Delta w = \eta\,[\,r\,(a - y) + \lambda\,(1 - r)\,(1 - a - y)\,]\,x$$
#
# This is LMS with a guessed target: what it did if that went well, and the opposite if not. Here two neurons
# must answer AND and OR. They share one reward, so neither is told whose fault a failure was.

# %%
x = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


def critic(inputs, action):
    """Give a reward only if the first neuron answers AND and the second answers OR."""
    is_on = inputs > 0
    first_is_right = action[0] == all(is_on)
    second_is_right = action[1] == any(is_on)
    return first_is_right and second_is_right


team = models.AssociativeAutomaton(inputs=2, outputs=2, random_state=0)
rewards = team.learn(critic, x, epochs=300)
final_reward = rewards[-50:].mean()
answers = team.network(x).round()  # the likelier action of each neuron, a column each
print("\nAssociative reward-penalty")
print(f"  Guessing earns 25% of the rewards; the team ends on {final_reward:.0%}.")
assert answers.T.tolist() == [[0, 0, 0, 1], [0, 1, 1, 1]] and final_reward > 0.9

# %% [markdown]
# ## A late reward: balancing a pole
#
# A cart is pushed left or right 50 times a second. The only signal is $r = -1$ when the pole falls or the
# track ends, long after the push that was to blame. The input says which of 162 boxes the state is in.
#
# A second neuron, the *adaptive critic*, learns to predict the reward to come, $p(x)$. Let $x'$ be the next
# state, and let $\gamma < 1$ discount later rewards. The critic's surprise,
#
# $$\delta = r + \gamma\,p(x') - p(x)$$
#
# is negative as soon as things look worse. So the *actor* can learn at every step: $\Delta w$ is proportional
# to $\delta$ times a fading trace of what it did lately. Runs differ a lot, so we take five of each kind.


# %%
trials = 100
seconds_per_step = 0.02


def seconds_balanced(**settings):
    """Return how long each trial lasts, as a mean over five agents that have these settings."""
    steps = []
    for seed in range(5):
        agent = models.ActorCritic(162, random_state=seed, **settings)  # one input for each box
        result = agent.learn(nl.datasets.CartPole(), trials, max_steps=1000)
        steps.append(result.steps)
    return np.mean(steps, axis=0) * seconds_per_step


with_critic = seconds_balanced()
without_critic = seconds_balanced(critic_rate=0)
first_with_critic = with_critic[:5].mean()
last_with_critic = with_critic[-10:].mean()
last_without_critic = without_critic[-10:].mean()
print("\nThe pole, for at most 20 s a trial")
print(f"  The first trials last {first_with_critic:.1f} s.", end=" ")
print(f"The last ones last {last_with_critic:.1f} s, or {last_without_critic:.1f} s without the critic.")
assert last_with_critic > max(10 * first_with_critic, 2 * last_without_critic)

figure, ax = plots.panels()
trial_numbers = range(1, trials + 1)
ax.plot(trial_numbers, with_critic, label="actor and critic")
ax.plot(trial_numbers, without_critic, label="actor alone")
ax.set(xlabel="trial", ylabel="seconds balanced, mean of five runs")
ax.legend()
plots.show(figure, "09_pole")

# %% [markdown]
# ## Trying weights instead of actions
#
# The bluntest use of a critic is to shake *all* the weights, and undo the change if the result is worse. It
# needs no derivative, so it can train hidden step neurons, which no gradient reaches. But one
# number per try says little when there are many weights.

# %%
d = [0, 1, 1, 0]
solved = 0
for seed in range(10):
    net = nl.Network(2, [layers.Dense(4, neurons.step), layers.Dense(1, neurons.step)], random_state=seed)
    history = nl.train(net, rules.WeightPerturbation(), x, d, random_state=seed)
    if history.loss[-1] == 0:
        solved += 1
print(f"\nWeight perturbation\n  Step neurons learn XOR from {solved} of 10 starts.")
assert solved >= 7

# %% [markdown]
# ## Summary
#
# - Without a teacher, a learner must vary its behaviour and keep what is rewarded.
# - Settling quickly risks settling on the wrong action.
# - An adaptive critic turns a late reward into an immediate one.
#
# ## Exercises
#
# These two check themselves. Put your answers in the cell below, and run it.
#
# - **09.1**, by hand. An automaton has two equally likely actions and $\alpha = 0.4$. The same action is
#   rewarded twice. Give its probability.
# - **09.2**, in code. `after_reward(p, action, rate)` should return all the probabilities after that action
#   is rewarded.


# %%
def after_reward(p, action, rate):
    raise NotImplementedError


nl.course.check("09.1", ...)
nl.course.check("09.2", after_reward)

# %% [markdown]
# To go further:
#
# 1. By hand: three equally likely actions, $\beta = 0.3$, and the first is penalised. What is $p$ now?
# 2. Make the slot machines swap their chances after 1,500 pulls. Which of the two automata notices?
# 3. Write a class with `reset()` and `step(action)` for a corridor of five cells with a reward at one end.
#    Train an `ActorCritic` in it, and compare `critic.parameters` with the powers of $\gamma$.
# 4. Fit a linear neuron with 2, 20 and 200 inputs by `WeightPerturbation` and by `LMS`. Count the epochs.
#
# ## Sources
#
# - K. Narendra and M. Thathachar (1989), *Learning Automata: An Introduction*, Prentice-Hall.
# - A. Barto and P. Anandan (1985), Pattern-recognizing stochastic learning automata, *IEEE Transactions on
#   Systems, Man, and Cybernetics* 15.
# - A. Barto, R. Sutton and C. Anderson (1983), Neuronlike adaptive elements that can solve difficult learning
#   control problems, *IEEE Transactions on Systems, Man, and Cybernetics* 13.
