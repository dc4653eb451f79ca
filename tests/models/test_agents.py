import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

import neurolab_ro as nl
from neurolab_ro import datasets, layers, models, neurons, rules


class Corridor:
    """Action 1 moves on and 0 moves back. Leaving by the far end earns 1, and by the near end nothing."""

    def reset(self):
        self.cell = 1
        return np.eye(4)[1].tolist()

    def step(self, action):
        self.cell += 2 * action - 1
        over = not 0 <= self.cell < 4
        return None if over else np.eye(4)[self.cell], self.cell == 4, over


class Broken(Corridor):
    def __init__(self, *answer):
        self.step = lambda action: answer


def bandit(chances, seed):
    rng = np.random.default_rng(seed)
    return lambda action: rng.random() < chances[action]


def test_equal_rates_choose_each_action_inversely_to_its_chance_of_a_penalty():
    chances = np.array([0.2, 0.5, 0.8])
    path = models.LearningAutomaton(3, 0.02, 0.02, random_state=0).learn(bandit(chances, 1), 30_000)
    assert_allclose(path.sum(axis=1), 1)
    assert_allclose(path.mean(axis=0), 1 / (1 - chances) / np.sum(1 / (1 - chances)), atol=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_reward_inaction_settles_on_the_best_action(seed):
    player = models.LearningAutomaton(3, random_state=seed)
    assert player.learn(bandit([0.2, 0.8, 0.5], seed + 9), 3000)[-1, 1] > 0.99


def test_the_associative_automaton_is_the_rule_with_the_critic_left_to_the_user():
    x = np.random.default_rng(0).standard_normal((12, 2))
    player, net = (
        models.AssociativeAutomaton(2, 2, random_state=1, scale=False),
        nl.Network(2, [layers.Dense(2, neurons.sigmoid, start="zeros")]),
    )
    rewards = player.learn(lambda row, action: all(action == (row > 0)), x, epochs=60)
    nl.train(net, rules.AssociativeRewardPenalty(), x, x > 0, epochs=60, random_state=1)
    assert_allclose(player.network.parameters, net.parameters)
    assert rewards[0] < 0.6 < 0.8 < rewards[-10:].mean()


def test_the_actor_and_the_critic_against_a_naive_twin():
    agent = models.ActorCritic(4, actor_rate=3, critic_rate=0.4, discount=0.9, random_state=0)
    trials = agent.learn(Corridor(), trials=40)
    world, rng, (w, u), lengths = Corridor(), np.random.default_rng(0), np.zeros((2, 4)), []
    for _ in range(40):
        x, e, recent, over, steps = np.array(world.reset()), 0, 0, False, 0
        while not over:
            action = int(rng.random() < expit(w @ x))
            after, reward, over = world.step(action)
            surprise = reward + (0 if over else 0.9 * u @ after) - u @ x
            e, recent = 0.9 * e + 0.1 * (action - 0.5) * x, 0.8 * recent + 0.2 * x
            w, u, x, steps = w + 3 * surprise * e, u + 0.4 * surprise * recent, after, steps + 1
        lengths.append(steps)
    assert_array_equal(trials.steps, lengths)
    assert_allclose([agent.actor.parameters, agent.critic.parameters], [w, u])


def test_scaling_against_a_naive_twin_while_the_inputs_grow():
    agent = models.ActorCritic(4, actor_rate=3, random_state=0)
    agent.learn(datasets.CartPole(boxes=False), trials=8)
    world, rng, (w, u, peaks), power = (
        datasets.CartPole(boxes=False),
        np.random.default_rng(0),
        np.zeros((3, 4)),
        1,
    )
    for _ in range(8):
        x, e, recent, over = world.reset(), 0, 0, False
        while not over:
            action = int(rng.random() < expit(w @ x))
            after, reward, over = world.step(action)
            peaks = np.max([peaks, abs(x), abs(x if over else after)], axis=0)
            shares = 1 / np.where(peaks > 0, peaks, np.inf) ** 2
            power = max(power, shares @ x**2)
            td_error = reward + (0 if over else 0.95 * u @ after) - u @ x
            e, recent = 0.9 * e + 0.1 * (action - 0.5) * x, 0.8 * recent + 0.2 * x
            w, u, x = w + 3 * shares * td_error * e, u + 0.5 / power * shares * td_error * recent, after
    assert_allclose([agent.actor.parameters, agent.critic.parameters], [w, u])


@nl.local_rule
def policy_gradient(x, e, rate, reinforcement=1):
    return rate * reinforcement * e * x


@nl.layer_rule(state={"steps": lambda: 0.0})
def counting_td_zero(w, x, e, noise, steps, rate):
    steps += 1
    w[0] += rate * 2 * noise[0] * e[0] * x


def test_a_students_rules_with_a_schedule_noise_and_state_against_a_naive_twin(tmp_path):
    agent = models.ActorCritic(
        4, actor_rule=policy_gradient(2), critic_rule=counting_td_zero(rules.InverseTime(0.4, 50))
    )
    first = agent.learn(Corridor(), trials=15)
    agent.save(tmp_path / "agent.npz")
    agent = nl.load(tmp_path / "agent.npz", parts=[policy_gradient, counting_td_zero])
    second = agent.learn(Corridor(), trials=15)
    world, rng, (w, u), t = Corridor(), np.random.default_rng(0), np.zeros((2, 4)), 0
    for _ in range(30):
        x, over = np.array(world.reset()), False
        while not over:
            action = int(rng.random() < expit(w @ x))
            after, reward, over = world.step(action)
            td_error = reward + (0 if over else 0.95 * u @ after) - u @ x
            w = w + 2 * td_error * (action - expit(w @ x)) * x
            u = u + rules.InverseTime(0.4, 50)(t) * 2 * rng.random() * td_error * x
            x, t = after, t + 1
    assert w.any()
    assert_allclose([agent.actor.parameters, agent.critic.parameters], [w, u])
    assert agent.critic_state["steps"] == first.steps.sum() + second.steps.sum() == t


def test_the_rates_and_traces_are_short_for_the_two_public_rules():
    short = models.ActorCritic(4, actor_rate=3, actor_trace=0.5, critic_rate=0.2, critic_trace=0.3)
    long = models.ActorCritic(
        4, actor_rule=rules.AssociativeSearch(3, 0.5), critic_rule=rules.TemporalDifference(0.2, 0.3)
    )
    assert_array_equal(short.learn(Corridor(), 30), long.learn(Corridor(), 30))
    assert_array_equal(short.critic.parameters, long.critic.parameters)


def test_an_observation_that_is_not_finite_leaves_the_agent_usable():
    agent = models.ActorCritic(4)
    with pytest.raises(nl.InputError, match="infinity"):
        agent.learn(Broken(np.full(4, np.inf), 1, False))
    assert_array_equal(agent.critic.parameters, 0)
    assert agent.learn(Corridor(), 20).rewards.any()


@pytest.mark.parametrize("rule", [rules.TemporalDifference(), rules.AssociativeSearch(reinforcement=-0.3)])
def test_a_bias_has_the_trace_of_an_input_that_is_always_one(rule):
    x, d = np.random.default_rng(0).random((2, 9, 2))
    with_bias = nl.Network(2, [layers.Dense(2, start="zeros")])
    without = nl.Network(3, [layers.Dense(2, bias=False, start="zeros")])
    nl.train(with_bias, rule, x, d, epochs=2)
    nl.train(without, rule, np.c_[x, np.ones(9)], d, epochs=2)
    assert_allclose(np.c_[with_bias.layers[0].weights, with_bias.layers[0].bias], without.layers[0].weights)


def test_the_associative_automaton_learns_from_rows_in_any_units():
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (20, 2))
    x = signs * [5, 1e-6] + [2000, 0]
    player = models.AssociativeAutomaton(2, 2)
    for rows in np.split(x, [1, 2]) * 100:
        player.learn(lambda row, action: all(action == (row > [2000, 0])), rows, epochs=1)
    assert_array_equal(player.network(x) > 0.5, signs > 0)


def test_the_actor_and_the_critic_learn_alike_from_inputs_of_any_size():
    class Magnified(Corridor):
        def reset(self):
            return sizes * super().reset()

        def step(self, action):
            seen, reward, over = super().step(action)
            return None if over else sizes * seen, reward, over

    sizes = np.array([1e-6, 1, 300, 1e6])
    plain, magnified = (models.ActorCritic(4, actor_rate=30) for _ in range(2))
    assert_array_equal(magnified.learn(Magnified(), 50).steps, plain.learn(Corridor(), 50).steps)
    assert_allclose(magnified.critic.parameters * sizes, plain.critic.parameters)


def test_the_critic_learns_the_discounted_reward():
    agent = models.ActorCritic(4, actor_rate=30, discount=0.9, random_state=0)
    assert agent.learn(Corridor(), trials=400).rewards[-50:].mean() > 0.95
    assert_allclose(agent.critic.parameters[1:], [0.81, 0.9, 1], atol=0.03)
    assert agent.act([0, 0, 1, 0]) == 1


def test_most_runs_balance_the_pole_for_twenty_seconds_and_none_without_learning():
    def balances(seed, **settings):
        agent, cart = models.ActorCritic(162, random_state=seed, **settings), datasets.CartPole()
        return any(agent.learn(cart, 1, max_steps=1000).rewards[0] == 0 for _ in range(100))

    assert sum(map(balances, range(8))) >= 6
    assert not balances(0, actor_rate=0)


def test_the_cart_pole_obeys_the_laws_of_mechanics():
    cart = datasets.CartPole(boxes=False, force=3, cart_mass=2, pole_mass=0.5, pole_length=1.4, dt=1e-5)
    for _ in range(30_000):
        (position, speed, angle, spin), *_ = cart.step(1)
    swing = 0.5 * 0.7 * spin * np.cos(angle)
    assert 2.5 * speed + swing == pytest.approx(3 * 0.3, rel=1e-3)  # momentum is force times time
    energy = 2.5 * speed**2 / 2 + speed * swing + 0.5 * 1.4**2 / 3 * spin**2 / 2
    assert energy + 0.5 * 9.8 * 0.7 * (np.cos(angle) - 1) == pytest.approx(3 * position, rel=1e-3)


@pytest.mark.parametrize(
    ("agent", "learn"),
    [
        (models.LearningAutomaton(2, random_state=0), lambda agent: agent.learn(lambda a: a, 20)),
        (models.AssociativeAutomaton(1, random_state=0), lambda agent: agent.learn(lambda x, a: a, [1], 20)),
        (models.ActorCritic(4, random_state=0), lambda agent: agent.learn(Corridor(), 9, 50).steps),
    ],
)
def test_a_copy_learns_on_as_the_original_does(agent, learn, tmp_path):
    learn(agent)
    agent.save(tmp_path / "agent.npz")
    copies = [nl.load(tmp_path / "agent.npz"), copy.deepcopy(agent), pickle.loads(pickle.dumps(agent))]
    assert_array_equal([learn(other) for other in copies], [learn(agent)] * 3)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: models.LearningAutomaton(1), "at least 2"),
        (lambda: models.LearningAutomaton(2).learn(lambda action: -1), "from 0 .* to 1"),
        (lambda: models.AssociativeAutomaton(1).learn(lambda x, action: None, [1]), "from 0 .* to 1"),
        (lambda: models.ActorCritic(4).learn(Corridor), "not an environment"),
        (lambda: models.ActorCritic(4).learn(datasets.CartPole()), r"Use ActorCritic\(162\)"),
        (lambda: models.ActorCritic(4).learn(Broken(np.ones(4), np.nan, False)), "a finite reward"),
        (lambda: models.ActorCritic(4).learn(Broken(np.ones(4), 0, False, False, {})), "three things"),
        (lambda: models.ActorCritic(4).learn(Broken(np.full(4, np.nan), 0, False)), "holds NaN"),
        (
            lambda: models.ActorCritic(4, scale=False).learn(Broken(np.full(4, 99.0), 1, False)),
            "critic diverged",
        ),
        (lambda: models.ActorCritic(4, actor_rule=rules.LMS()), "cannot hear the critic"),
        (lambda: models.ActorCritic(4, critic_rule=rules.Hebb()), "reads d or e"),
        (lambda: models.ActorCritic(4, critic_rule=rules.Adam()), "reads d or e"),
        (
            lambda: models.ActorCritic(4, critic_rule=rules.LMS(99)).learn(Broken(np.ones(4), 1, False)),
            "critic diverged under LMS",
        ),
        (
            lambda: models.ActorCritic(4, actor_rate=1e300).learn(Broken(np.ones(4), 1e40, False)),
            "actor's weights are not finite",
        ),
        (lambda: datasets.CartPole().step(-1), "must be 0"),
    ],
)
def test_bad_input(use, message):
    with pytest.raises(nl.NeurolabError, match=message):
        use()
