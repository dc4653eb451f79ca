"""Learning rules, with one family in each file. Every rule here is of one of three kinds.

| Kind | What it gives | Files, with the one to read first at the front |
|---|---|---|
| `SampleRule` | The update from one sample's signals | `hebbian`, `perceptron`, `adaline`, `competitive` |
| | | `lvq`, `madaline`, `resonance`, `cells`, `reinforcement` |
| `GradientRule` | One weight's change, from its gradient | `backprop`, `adaptive`, `temporal` |
| `Rule` | Its own `epochs` | `levenberg_marquardt`, `recursive`, `storage`, `boltzmann` |
| | | `contrastive_divergence`, `perturbation` |

`@local_rule` and `@layer_rule` make a `SampleRule` from one function. A rule of the first two kinds may also
replace `epochs`, as `Pocket` and `conjugate_gradient` do.

The symbols are the same in every file: w is a weight, b a bias, x an input, v a neuron's net input, y its
output, d its target, e = d − y its error, and η the learning rate, whose setting is called `rate`.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)  # The names are listed in __init__.pyi.
