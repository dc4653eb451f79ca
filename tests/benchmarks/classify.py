"""The test accuracy of `neurolab-ro classify` beside scikit-learn, on the same rows."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from neurolab_ro.cli.classification.study import Request, run_study
from neurolab_ro.cli.classify import DEFAULT_HIDDEN
from neurolab_ro.datasets import mnist
from neurolab_ro.datasets.example_files import ExampleFile

SEEDS = range(9)
MNIST = mnist()
TABLES = {
    "iris": datasets.load_iris(return_X_y=True),
    "wine": datasets.load_wine(return_X_y=True),
    "breast cancer": datasets.load_breast_cancer(return_X_y=True),
    "digits": datasets.load_digits(return_X_y=True),
    "MNIST sample": (MNIST.train_images.reshape(len(MNIST.train_labels), -1), MNIST.train_labels),
    "noisy moons": datasets.make_moons(600, noise=0.25, random_state=0),
    "4 classes": datasets.make_classification(2000, 30, n_informative=10, n_classes=4, random_state=0),
    "mostly noise": datasets.make_classification(300, 200, n_informative=5, random_state=0),
}


def accuracies(path, x, y, seed):
    """Return each method's test accuracy. The peers learn from the training and the validation rows."""
    request = Request(
        "label", inputs=[], ignore=[], categories=[], missing=[], hidden=DEFAULT_HIDDEN, seed=seed
    )
    study = run_study(ExampleFile(path, "label"), request)
    is_test = (study.parts == "test").to_numpy()
    scores = {"classify": (study.predicted == study.labels)[is_test].mean()}
    for peer in LogisticRegression(), MLPClassifier(random_state=seed):
        pipeline = make_pipeline(StandardScaler(), peer).fit(x[~is_test], y[~is_test])
        scores[type(peer).__name__] = pipeline.score(x[is_test], y[is_test])
    return scores


def main():
    medians = {}
    with (
        TemporaryDirectory() as folder,
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        path = Path(folder) / "table.csv"
        for name, (x, y) in TABLES.items():
            pd.DataFrame(x).assign(label=y).to_csv(path, index=False)
            medians[name] = pd.DataFrame([accuracies(path, x, y, seed) for seed in SEEDS]).median()
    print(pd.DataFrame(medians).T.to_string(float_format="{:.1%}".format))


if __name__ == "__main__":
    main()
