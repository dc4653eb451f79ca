"""Measure a trained classifier, and put what was found into tables and sentences."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from neurolab_ro.cli.classification.labels import PARTS, UNLABELLED
from neurolab_ro.cli.classification.study import Study
from neurolab_ro.io.reader.cells.messages import join_names
from neurolab_ro.io.reader.cells.words import normalize_name

SIGNIFICANCE = 0.05
"""A lead over guessing counts if chance alone would give it less often than this."""
FEW_TEST_ROWS = 30
"""With fewer test rows, one row moves the accuracy by more than three points."""
LOW_RECALL = 0.5
"""The user is warned of a class of which less than this share is found."""
MANY_NUMBERS = 20
"""More numeric labels than this are likelier to be measurements than codes."""


def _commonest_class(study: Study) -> object:
    return study.labels.loc[study.lines_of("training")].mode().iloc[0]


def _are_right(study: Study, part: str) -> pd.DataFrame:
    """Return for each row of a part whether the network is right, and whether the commonest class is."""
    lines = study.lines_of(part)
    true = study.labels.loc[lines]
    return pd.DataFrame(
        {"network": study.predicted.loc[lines] == true, "guess": true == _commonest_class(study)}
    )


def beats_guessing(study: Study) -> bool:
    """Return whether the network wins more test rows than chance explains, by McNemar's exact test."""
    right = _are_right(study, "test")
    wins = int((right["network"] & ~right["guess"]).sum())
    losses = int((right["guess"] & ~right["network"]).sum())
    return wins > 0 and binomtest(wins, wins + losses, alternative="greater").pvalue < SIGNIFICANCE


def verdict(study: Study) -> str:
    """Return the sentences that give the test accuracy, and say whether it is better than guessing."""
    right = _are_right(study, "test")
    right_count = int(right["network"].sum())
    interval = binomtest(right_count, len(right)).proportion_ci(1 - SIGNIFICANCE, method="wilson")
    comparison = "That beats" if beats_guessing(study) else "These rows do not show that it beats"
    return (
        f"The network classifies {right_count:,} of {len(right):,} test rows correctly, which is "
        f"{right_count / len(right):.1%} ({1 - SIGNIFICANCE:.0%} confidence interval: {interval.low:.1%} to "
        f"{interval.high:.1%}). {comparison} always guessing the commonest class, {_commonest_class(study)}, "
        f"which gets {right['guess'].mean():.1%}."
    )


def accuracy_table(study: Study) -> pd.DataFrame:
    """Return the size and the accuracy of each part, beside the accuracy of guessing."""
    rows = {}
    for part in PARTS:
        right = _are_right(study, part)
        recalls = right["network"].groupby(study.labels).mean()
        rows[part] = {
            "rows": f"{len(right):,}",
            "accuracy": f"{right['network'].mean():.1%}",
            "always the commonest class": f"{right['guess'].mean():.1%}",
            "mean recall": f"{recalls.mean():.1%}",
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def class_table(study: Study) -> pd.DataFrame:
    """Return each class's number of rows in each part, and its precision, recall and F1 on the test rows."""
    classes = study.model.classes_
    lines = study.lines_of("test")
    precision, recall, f1, _ = precision_recall_fscore_support(
        study.labels.loc[lines], study.predicted.loc[lines], labels=classes, zero_division=np.nan
    )
    sizes = pd.crosstab(study.labels, study.parts).reindex(index=classes, columns=PARTS)
    table = sizes.assign(precision=precision, recall=recall, F1=f1)
    return table.rename_axis(index=None, columns=None)


def column_table(study: Study) -> pd.DataFrame:
    """Return what became of each column. Columns that were treated alike share a row."""
    names_by_use = defaultdict(list)
    for encoding in study.model.encodings:
        names_by_use[f"Used as {encoding}"].append(encoding.name)
    for name, reason in study.dropped.items():
        names_by_use[f"Dropped, since {reason}"].append(name)
    rows = [(", ".join(names), use) for use, names in names_by_use.items()]
    return pd.DataFrame(rows, columns=["columns", "use"])


def cautions(study: Study) -> list[str]:
    """Return the sentences that the user should read before trusting the accuracy."""
    sentences = [*_cautions_on_labels(study), *_cautions_on_classes(study)]
    giveaways = [name for name, column in study.table.items() if _is_relabelling(column, study.labels)]
    if giveaways:
        sentences.append(
            f"{join_names(giveaways)} has exactly one value for each class, so it may be the label under "
            "another name. If new rows will not have it, leave it out with --ignore."
        )
    test_count = len(study.lines_of("test"))
    if test_count < FEW_TEST_ROWS:
        sentences.append(f"There are only {test_count} test rows, so another --seed may give another result.")
    return sentences


def _cautions_on_labels(study: Study) -> list[str]:
    """Return the cautions about labels that are missing, that may be misspelled, or that may be numbers."""
    sentences = []
    unlabelled_count = len(study.lines_of(UNLABELLED))
    if unlabelled_count > 0:
        sentences.append(
            f"{unlabelled_count:,} row(s) have no label. They are classified in predictions.csv."
        )
    classes = pd.Series(study.model.classes_)
    lookalikes = classes[classes.map(normalize_name).duplicated(keep=False)]
    if not lookalikes.empty:
        sentences.append(
            f"The labels {join_names(lookalikes)} differ only in capitals or accents, and were kept as "
            "different classes. If they are not, spell them alike."
        )
    if len(classes) > MANY_NUMBERS and pd.to_numeric(classes, errors="coerce").notna().all():
        sentences.append(
            f"The {len(classes)} labels are numbers, and their order was ignored. If they are measurements, "
            "this is regression: use models.MLPRegressor in Python."
        )
    return sentences


def _cautions_on_classes(study: Study) -> list[str]:
    """Return the cautions about classes that were not tested, or that are seldom found."""
    sentences = []
    table = class_table(study)
    untested = table.index[table["test"] == 0]
    if not untested.empty:
        sentences.append(
            f"These classes have fewer than {len(PARTS)} rows, so they were trained on but not tested: "
            f"{join_names(untested)}. Check their spelling, or give more examples."
        )
    missed = table.index[table["recall"] < LOW_RECALL]
    if not missed.empty:
        sentences.append(f"The network misses most test rows of these classes: {join_names(missed)}.")
    return sentences


def _is_relabelling(column: pd.Series, labels: pd.Series) -> bool:
    """Return whether a column's values and the classes pair off one to one."""
    values = column.loc[labels.index]
    class_count = labels.nunique()
    if values.nunique(dropna=False) != class_count:
        return False
    return len(set(zip(pd.factorize(values)[0], labels, strict=True))) == class_count
