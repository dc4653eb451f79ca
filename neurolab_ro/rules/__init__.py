"""Learning rules, with one family in each file. Every rule here is of one of three kinds.

- A `SampleRule` changes a layer from one sample's signals. `@local_rule` and `@layer_rule` make one from a
  function. Start with `hebbian`. The others are in `perceptron`, `adaline`, `competitive`, `lvq`, `madaline`,
  `resonance`, `cells`, `reinforcement`, `reward_penalty` and `temporal_difference`.
- A `GradientRule` turns each weight's gradient into its change. Start with `backprop`. The others are in
  `adaptive`, `temporal` and `conjugate_gradient`.
- A plain `Rule` runs its own `epochs`. Start with `perturbation`. The others are in `levenberg_marquardt`,
  `recursive`, `storage`, `boltzmann` and `contrastive_divergence`.

A rule of the first two kinds may also replace `epochs`, as `Pocket` and `ScaledConjugateGradient` do.

The symbols are the same in every file: w is a weight, b a bias, x an input, v a neuron's net input, y its
output, d its target, e = d − y its error, and η the learning rate, whose setting is called `rate`.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)  # The names are listed in __init__.pyi.
