"""Every estimator and memory, fitting and predicting at three sizes, beside the fastest peer that installs.

python tests/benchmarks/estimators.py [NAME ...]

Where no library has the model, the peer is careful NumPy. Both sides make the same passes over the same rows.
"""

import sys
import warnings
from contextlib import suppress
from functools import partial

import numpy as np
import twins
from scipy.interpolate import RBFInterpolator
from sklearn import linear_model, neural_network
from sklearn.cluster import MiniBatchKMeans
from timing import compare

from neurolab_ro import models, neurons, rules

warnings.simplefilter("ignore")
SIZES = [(120, 4), (1900, 13), (19_000, 13)]
EPOCHS = 5
PLAIN = {"max_iter": EPOCHS, "tol": None, "penalty": None}
SGD = PLAIN | {"learning_rate": "constant", "eta0": 0.01}
OURS = {"neuron": neurons.tanh, "rule": rules.Adam(), "epochs": EPOCHS, "scale": False}
THEIRS = {"activation": "tanh", "batch_size": 32, "max_iter": EPOCHS}


class Interpolator:
    def fit(self, x, y):
        self.surface = RBFInterpolator(x, y, kernel="gaussian", epsilon=1 / (0.2 * 2**0.5), degree=-1)

    def predict(self, x):
        return self.surface(x)


def artlib_peer(name, **settings):
    with suppress(ImportError):
        import artlib

        class Peer:
            def fit(self, x, y):
                self.model = getattr(artlib, name)(**settings)
                self.model.fit(self.model.prepare_data(x))

            def predict(self, x):
                return self.model.predict(self.model.prepare_data(x))

        return Peer()
    return None


# name: (our model, the peer's name, the peer, the kind of target)
CASES = {
    "Perceptron": (
        models.Perceptron(epochs=EPOCHS, pocket=False, scale=False),
        "scikit-learn",
        linear_model.Perceptron(**PLAIN),
        "classes",
    ),
    "Adaline": (
        models.Adaline(0.01, EPOCHS, scale=False),
        "scikit-learn",
        linear_model.SGDRegressor(**SGD),
        "real",
    ),
    "AdalineClassifier": (
        models.AdalineClassifier(0.01, EPOCHS, scale=False),
        "scikit-learn",
        linear_model.SGDClassifier("squared_error", **SGD),
        "classes",
    ),
    "MLPClassifier": (
        models.MLPClassifier(23, **OURS),
        "scikit-learn",
        neural_network.MLPClassifier(23, **THEIRS),
        "classes",
    ),
    "MLPRegressor": (
        models.MLPRegressor(23, **OURS),
        "scikit-learn",
        neural_network.MLPRegressor(hidden_layer_sizes=23, **THEIRS),
        "real",
    ),
    "RBM": (
        models.RBM(23, epochs=EPOCHS),
        "scikit-learn",
        neural_network.BernoulliRBM(23, n_iter=EPOCHS),
        "bits",
    ),
    "Competitive": (
        models.Competitive(7, epochs=EPOCHS, starts=1, scale=False),
        "scikit-learn",
        MiniBatchKMeans(7, max_iter=EPOCHS, max_no_improvement=None),
        None,
    ),
    "SOM": (models.SOM((7, 9), epochs=1, scale=False), "MiniSom", twins.Map(7, 9), None),
    "HebbianPCA": (models.HebbianPCA(3, epochs=1), "NumPy", twins.Sanger(3), None),
    "RBFRegressor": (
        models.RBFRegressor(30, width=0.5, scale=False),
        "scikit-learn",
        twins.Radial(30, 0.5),
        "real",
    ),
    "RBFClassifier": (
        models.RBFClassifier(30, width=0.5, scale=False),
        "scikit-learn",
        twins.Radial(30, 0.5),
        "classes",
    ),
    "RBFRegressor, exact": (
        models.RBFRegressor(centres="exact", width=0.2, scale=False),
        "SciPy",
        Interpolator(),
        "real",
    ),
    "PNN": (models.PNN(0.3, scale=False), "NumPy", twins.Parzen(0.3), "classes"),
    "GRNN": (models.GRNN(0.3, scale=False), "NumPy", twins.Parzen(0.3), "real"),
    "LVQ": (models.LVQ(rule=rules.LVQ1(), epochs=1, scale=False), "NumPy", twins.Quantiser(), "classes"),
    "SOMClassifier": (
        models.SOMClassifier((7, 9), 23, epochs=1, scale=False),
        "MiniSom, scikit-learn",
        twins.MapAndMLP(),
        "classes",
    ),
    "CMAC": (models.CMAC(4, epochs=1, scale=False), "NumPy", twins.Cerebellum(), "real"),
    "BSpline": (
        models.BSpline(6, additive=True, epochs=EPOCHS),
        "scikit-learn",
        twins.splines(6, SGD),
        "real",
    ),
    "FuzzyART": (
        models.FuzzyART(0.3, epochs=1),
        "artlib",
        artlib_peer("FuzzyART", rho=0.3, alpha=0.001, beta=1.0),
        None,
    ),
    "ART1": (models.ART1(0.3, epochs=1), "artlib", artlib_peer("ART1", rho=0.3, L=2.0), "bits"),
    "Madaline": (models.Madaline(epochs=1, starts=1, scale=False), "NumPy", twins.Committees(), "classes"),
    "ExpertsRegressor": (
        models.ExpertsRegressor(rule=rules.Adam(), epochs=EPOCHS, starts=1, scale=False),
        "NumPy",
        twins.Experts(EPOCHS),
        "real",
    ),
    "ExpertsClassifier": (
        models.ExpertsClassifier(rule=rules.Adam(), epochs=EPOCHS, starts=1, scale=False),
        "NumPy",
        twins.Experts(EPOCHS),
        "classes",
    ),
}
MEMORIES = ["LinearAssociator", "BAM", "BSB", "Hamming"]


def estimator(name):
    ours, label, peer, kind = CASES[name]
    for rows, inputs in SIZES[: 2 if "exact" in name or "ART" in name else 3] if peer else ():
        x = np.random.default_rng(0).uniform(-1, 1, (rows, inputs))
        real = np.sin(3 * x[:, 0]) + x[:, 1] * x[:, 2]
        y = {"real": real, "classes": np.digitize(real, [-0.5, 0.5])}.get(kind)
        x = 1.0 * ((x > 0) | (x == x.max(axis=1, keepdims=True))) if kind == "bits" else x
        compare(f"{name}, fit, {rows}", ours=partial(ours.fit, x, y), **{label: partial(peer.fit, x, y)})
        answers = [
            partial(getattr(each, "predict", None) or each.transform, x[:4000]) for each in (ours, peer)
        ]
        compare(f"{name}, predict, {rows}", ours=answers[0], **{label: answers[1]})


def memory(name):
    rng = np.random.default_rng(0)
    for patterns, units, count in (3, 35, 4), (9, 150, 300), (30, 470, 3000):
        x = rng.choice([-1.0, 1.0], (patterns, units))
        cues = rng.choice(x, count) * rng.choice([-1, 1], (count, units), p=[0.1, 0.9])
        ours = getattr(models, name)().store(*[x] * (2 if name in MEMORIES[:2] else 1))
        theirs = partial(getattr(twins, f"recall_{name.lower()}"), x, x.T @ x / units, cues)
        compare(f"{name}, recall, {count}", ours=partial(ours.recall, cues), NumPy=theirs)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or [*CASES, *MEMORIES]:
        (memory if chosen in MEMORIES else estimator)(chosen)
