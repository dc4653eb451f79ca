"""Write the report and the table of predictions."""

import pandas as pd

from neurolab_ro import plots
from neurolab_ro.cli.classification import findings
from neurolab_ro.cli.classification.labels import PARTS
from neurolab_ro.cli.classification.study import Study
from neurolab_ro.io.plain_csv import as_plain_text
from neurolab_ro.plots.web_pages import render_page, to_data_url

MAX_CLASSES_FOR_ALL_PARTS = 20
"""With more classes, only the test rows get a confusion matrix, since a large one takes seconds to draw."""


def report(study: Study, source: str, model_path: str) -> str:
    """Return the HTML of the report. `source` says what was read, and `model_path` where the model is."""
    model = study.model
    classes = list(model.classes_)
    drawn_parts = reversed(PARTS) if len(classes) <= MAX_CLASSES_FOR_ALL_PARTS else ["test"]
    confusion_images = {}
    for part in drawn_parts:
        lines = study.lines_of(part)
        figure = plots.confusion_matrix(study.labels.loc[lines], study.predicted.loc[lines], classes)
        confusion_images[part] = to_data_url(figure)
    test_lines = study.lines_of("test")
    roc_figure = plots.roc(study.labels.loc[test_lines], study.probabilities.loc[test_lines], classes)

    return render_page(
        "classification.html.jinja",
        label=study.labels.name,
        source=source,
        verdict=findings.verdict(study),
        is_good=findings.beats_guessing(study),
        cautions=findings.cautions(study),
        accuracy_table=findings.accuracy_table(study),
        class_table=findings.class_table(study),
        column_table=findings.column_table(study),
        confusion_images=confusion_images,
        roc_image=to_data_url(roc_figure),
        training_image=to_data_url(plots.training_curves(model.history_)),
        history=model.history_,
        network=model.network,
        request=study.request,
        model_path=repr(model_path),
        model=f"--hidden {study.request.hidden} --seed {study.request.seed}",
    )


def predictions_csv(study: Study) -> str:
    """Return a table with each row's line, part, label and predicted class, and each class's probability."""
    answers = pd.DataFrame(
        {
            "part": study.parts,
            "true": study.labels.map(str).map(as_plain_text),
            "predicted": study.predicted.map(str).map(as_plain_text),
        },
        index=study.parts.index,
    )
    probabilities = study.probabilities.rename(columns="P({})".format)
    table = answers.join(probabilities)
    return table.to_csv(index_label="line", lineterminator="\n", float_format="%.6f")
