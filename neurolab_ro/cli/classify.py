"""The command `neurolab-ro classify`, which turns a table of examples into a classifier and a report."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neurolab_ro.cli.reading import parse_conditions, split_names, table_options
from neurolab_ro.cli.result_files import ResultFiles, model_bytes, out_option

if TYPE_CHECKING:
    from neurolab_ro.cli.classification.study import Study

RESULT_NAMES = ("report.html", "predictions.csv", "model.npz")
DEFAULT_HIDDEN = 64
"""Early stopping keeps a layer of this size from overfitting small tables, and it suffices for large ones."""
MAX_HIDDEN = 10_000
"""A larger number is surely a slip, and its weights might not fit in memory."""


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--column", metavar="LABEL", required=True, help="This column holds the class of each row.")
@click.option(
    "--inputs",
    metavar="A,B",
    default="",
    help="Learn from these columns. By default, from all that can help.",
)
@click.option("--ignore", metavar="A,B", default="", help="Leave these columns out.")
@click.option("--categories", metavar="A,B", default="", help="The numbers in these columns are only codes.")
@click.option(
    "--hidden",
    type=click.IntRange(0, MAX_HIDDEN),
    default=DEFAULT_HIDDEN,
    show_default=True,
    help="Use this many hidden neurons. With 0, the model is logistic regression.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    show_default=True,
    help="This decides the split, the first weights and the order of the rows.",
)
@table_options
@out_option(default="classification")
def classify(
    file: Path,
    column: str,
    inputs: str,
    ignore: str,
    categories: str,
    hidden: int,
    seed: int,
    where: tuple[str, ...],
    out: Path,
    **reading_options: Any,
) -> None:
    """Train a network to tell the class of each row in FILE, and test it.

    The rows are split 70/15/15 into training, validation and test rows. This writes report.html,
    predictions.csv and model.npz into the folder --out, where it replaces only its own unchanged results.
    """
    result_files = ResultFiles(out, RESULT_NAMES, file)
    result_files.check()

    from neurolab_ro.cli.classification.study import Request, run_study
    from neurolab_ro.cli.compile_notice import announce_compilation
    from neurolab_ro.datasets.example_files import ExampleFile

    request = Request(
        column=column,
        inputs=split_names(inputs),
        ignore=split_names(ignore),
        categories=split_names(categories),
        missing=list(reading_options["missing"]),
        hidden=hidden,
        seed=seed,
    )
    text_names = [column, *request.categories]
    examples = ExampleFile(file, column, text_names, where=parse_conditions(where), **reading_options)
    click.echo(examples.summary())
    announce_compilation()
    study = run_study(examples, request)
    for note in examples.notes():
        click.echo(note)
    _print_findings(study)
    source = " ".join([examples.summary(), *examples.notes()])
    result_files.write(_file_contents(study, source, out))


def _print_findings(study: "Study") -> None:
    """Print which columns were used, the accuracy of each part, the verdict and any cautions."""
    from neurolab_ro.cli.classification import findings
    from neurolab_ro.io.reader.cells.messages import join_names

    click.echo(f"Learned {len(study.model.classes_)} classes from {join_names(study.table.columns)}.")
    for reason in dict.fromkeys(study.dropped.values()):
        names = [name for name in study.dropped if study.dropped[name] == reason]
        click.echo(f"Dropped {join_names(names)}: {reason}.")
    click.echo(f"\n{findings.accuracy_table(study).to_string()}\n")
    for sentence in [findings.verdict(study), *findings.cautions(study)]:
        click.echo(f"{sentence}\n")


def _file_contents(study: "Study", source: str, out: Path) -> dict[str, bytes]:
    """Return the bytes of each result file by its name. `source` says what was read."""
    from neurolab_ro.cli.classification.results import predictions_csv, report

    model_path = (out / "model.npz").as_posix()
    return {
        "report.html": report(study, source, model_path).encode(),
        "predictions.csv": predictions_csv(study).encode(),
        "model.npz": model_bytes(study.model),
    }
