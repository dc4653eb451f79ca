"""The MADALINE, in which many ADALINEs vote on the class."""

import math
from typing import Any

import numpy as np

from neurolab_ro.core.network import Network
from neurolab_ro.core.rule import Rule, check_optional_rule
from neurolab_ro.engine.compilation import kernel
from neurolab_ro.layers.committees import Vote
from neurolab_ro.layers.dense import Dense
from neurolab_ro.models.checks import check_outputs
from neurolab_ro.models.inspectable import Inspectable
from neurolab_ro.models.supervised import Classifier, one_versus_rest
from neurolab_ro.neurons import signum
from neurolab_ro.rules.madaline import MadalineI
from neurolab_ro.rules.schedules import Exponential
from neurolab_ro.utils.errors import PartError
from neurolab_ro.utils.model import also_called
from neurolab_ro.utils.types import Array, Seed
from neurolab_ro.utils.validation import check_integer, check_random_state

FIRST_RATE = 0.5
"""The default rule starts at this rate, which moves the ADALINEs quickly."""
LAST_RATE = 0.02
"""The default rule ends at this rate, so that the samples which it still gets wrong disturb it little."""


@also_called(units="hidden")
class Madaline(Classifier, Inspectable):
    """A committee of ADALINEs, whose outputs of ±1 are combined by a fixed vote.

    Two classes need one committee. With more classes, each has a committee that parts it from the rest.

    - `hidden` is the number of ADALINEs in a committee. It may also be given as `units`.
    - `vote` is "majority", "and" or "or".
    - `rule` is `rules.MadalineI` or `rules.MadalineII`. The default is the first, with a falling rate.
    - `epochs` is the most passes over the rows in one run.
    - `starts` is the most runs for a committee. Both rules can get stuck, so a committee that still makes
      mistakes starts afresh, and the run with the fewest mistakes is kept.
    - `scale` brings the inputs to the range [−1, 1].
    - `shuffle` presents the rows in a new order in each epoch.
    - `random_state` seeds the first weights and the order of the rows.

    >>> xor = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> Madaline(2, "or").fit(xor, [0, 1, 1, 0]).predict(xor)
    array([0, 1, 1, 0])
    """

    def __init__(
        self,
        hidden: int = 3,
        vote: str = "majority",
        *,
        rule: Rule | None = None,
        epochs: int = 50,
        starts: int = 5,
        scale: bool = True,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.hidden = hidden
        self.vote = vote
        self.rule = rule
        self.epochs = epochs
        self.starts = starts
        self.scale = scale
        self.shuffle = shuffle
        self.random_state = random_state

    def _encode_targets(self, one_hot: Array) -> Array:
        return 2 * one_versus_rest(one_hot) - 1

    def _build_network(self, x: Array, d: Array, rng: np.random.Generator) -> Network:
        committee_count = d.shape[1]
        committee_size = check_integer("hidden", self.hidden)
        adalines = Dense(committee_count * committee_size, signum, start="small_random")
        return Network(x.shape[1], [adalines, Vote(self.vote, committee_count)], random_state=rng)

    def _choose_rule(self, x: Array) -> Rule:
        check_optional_rule(self.rule, "MadalineII")
        if self.rule is not None:
            return self.rule
        samples = check_integer("epochs", self.epochs) * len(x)
        return MadalineI(Exponential(FIRST_RATE, LAST_RATE, samples))

    def _fit(self, x: Array, d: Array) -> None:
        """Train each committee on its own column of targets, and then put them all in one network."""
        self.rng_ = check_random_state(self.random_state)
        self.rule_ = self._choose_rule(x)
        weights = []
        biases = []
        for column in range(d.shape[1]):
            adalines = self._train_committee(x, d[:, [column]]).layers[0]
            weights.append(adalines.weights)
            biases.append(adalines.bias)
        self.network_ = self._build_network(x, d, self.rng_)
        self.network_.layers[0].weights = np.vstack(weights)
        self.network_.layers[0].bias = np.hstack(biases)

    def _train_committee(self, x: Array, d: Array) -> Network:
        """Return the committee that makes the fewest mistakes, out of at most `starts` runs."""
        fewest_mistakes = math.inf
        for _ in range(check_integer("starts", self.starts)):
            committee = self._build_network(x, d, self.rng_)
            self._train_network(committee, x, d, self.epochs)
            mistakes = int(np.count_nonzero(committee(x) != d))
            if mistakes < fewest_mistakes:
                fewest_mistakes = mistakes
                best_committee = committee
            if mistakes == 0:
                break
        return best_committee

    def _class_scores(self, X: Any) -> Array:
        """Return, for each committee, the net input of the ADALINE whose vote decides.

        A committee that needs k votes says yes exactly when its k-th largest net input is positive. The size
        of that net input also tells which of several committees is the surest.
        """
        x = self._network_inputs(X)
        adalines, vote = self.network_.layers
        if not isinstance(vote.description, Vote):
            raise PartError("network_ must stay a layer of ADALINEs and a layers.Vote. Fit the model again.")
        vote_layout = vote.layout(vote.inputs)
        committee_count = vote_layout.outputs
        votes_needed = vote_layout.constants["needed"]

        v = adalines.weights @ x.T + adalines.bias[:, None]
        check_outputs(v.T)
        v = v.reshape(committee_count, -1, len(x))
        _sort_largest_first(v, votes_needed)
        return v[:, votes_needed - 1].T


@kernel
def _sort_largest_first(v: Array, count: int) -> None:
    """Bring each committee's `count` largest net inputs to its front, in falling order, for every sample.

    v has the shape (committees, members, samples). This is a selection sort that stops after `count` places.
    """
    committees, members, samples = v.shape
    for committee in range(committees):
        for place in range(min(count, members)):
            for later_place in range(place + 1, members):
                front = v[committee, place]
                back = v[committee, later_place]
                for t in range(samples):
                    larger = max(front[t], back[t])
                    smaller = min(front[t], back[t])
                    front[t] = larger
                    back[t] = smaller
