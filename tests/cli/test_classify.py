import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import neurolab_ro as nl
from neurolab_ro.cli.classification import findings
from neurolab_ro.cli.classification.study import Request, run_study
from neurolab_ro.datasets.example_files import ExampleFile

ROWS = 200


@pytest.fixture
def people():
    """A table whose label follows from a word, a boolean and a number, among columns that cannot help."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "row": range(ROWS),
            "name": [f"Doe, J{k}" for k in range(ROWS)],
            "clientId": rng.integers(10**6, size=ROWS),
            "seen": pd.date_range("2020", periods=ROWS),
            "town": rng.choice(["Iași", "<i>"], ROWS),
            "member": rng.random(ROWS) < 0.5,
            "age": rng.uniform(20, 60, ROWS).round(1),
            "same": 1,
        }
    )
    by_age = np.where(table["age"] > 40, "=1+1", "$x$")
    table["label"] = np.where((table["town"] == "Iași") ^ table["member"], "<b>", by_age)
    table.loc[::25, "age"] = np.nan
    return table


@pytest.fixture
def study(tmp_path):
    """Runs every step but the report on a table."""

    def run(table, **options):
        table.to_csv(tmp_path / "table.csv", index=False)
        request = Request("label", [], [], [], [], hidden=8, seed=0)._replace(**options)
        return run_study(ExampleFile(tmp_path / "table.csv", "label", ["label"]), request)

    return run


def test_a_messy_table_gives_three_files_that_agree(command, people):
    people.loc[3, "label"] = None
    people.loc[4, "label"] = "rare"
    people.loc[5, "label"] = f" {people.loc[5, 'label']}  "
    people.to_csv("people.csv", index=False, sep=";", decimal=",", encoding="utf-16")
    printed = command("classify people.csv --column LABEL").output
    assert "Learned 4 classes from town, member, age." in printed
    assert "That beats" in printed and "not tested: rare" in printed

    table = pd.read_csv("classification/predictions.csv")
    assert table["line"].tolist() == list(range(2, ROWS + 2))
    assert table.loc[3:4, "part"].tolist() == ["unlabelled", "training"]
    assert set(table["predicted"]) == {"<b>", "'=1+1", "$x$"}
    test = table[table["part"] == "test"]
    assert f"classifies {(test['true'] == test['predicted']).sum()} of {len(test)} test rows" in printed

    model = nl.load("classification/model.npz")
    people[["age", "member", "town"]].to_excel("new.xlsx", index=False)
    for rows in people, "people.csv", "new.xlsx":
        assert_allclose(model.predict_proba(rows), table.filter(like="P("), atol=1e-6)
    page = Path("classification/report.html").read_text(encoding="utf-8")
    assert page.count("data:image/svg+xml") == 5 and "http" not in page
    assert "<b>" not in page and "<i>" not in page and "&lt;i&gt;" in page

    Path("classification/report.html").write_text("my notes")
    assert "nothing was written" in command("classify people.csv --column label").output
    assert Path("classification/report.html").read_text() == "my notes"


def test_each_class_is_split_alike_and_the_seed_decides_how(study):
    table = pd.DataFrame({"x": np.sin(range(123)), "label": [1] * 100 + [2] * 20 + [10] * 3})
    first = study(table)
    sizes = findings.class_table(first)[["training", "validation", "test"]]
    assert sizes.T.to_dict("list") == {1: [70, 15, 15], 2: [14, 3, 3], 10: [1, 1, 1]}
    assert first.probabilities.equals(study(table).probabilities)
    assert not first.parts.equals(study(table, seed=1).parts)
    assert not findings.beats_guessing(first)


def test_the_test_rows_change_nothing_and_the_validation_rows_no_encoding(study, people):
    first = study(people)

    def model_with_spoiled(part):
        table = people.copy()
        table.loc[(first.parts == part).to_numpy(), ["age", "town", "same"]] = [500.0, "Cluj", 2]
        return study(table).model

    assert np.array_equal(model_with_spoiled("test").network.parameters, first.model.network.parameters)
    town, _, age = model_with_spoiled("validation").encodings
    assert "Cluj" not in town.categories
    assert age.scaling.centre == pytest.approx(people["age"][(first.parts == "training").to_numpy()].mean())


def test_options_overrule_the_choice_of_columns(study, people):
    assert list(study(people, inputs=["ROW", "age"]).table) == ["row", "age"]
    assert list(study(people, ignore=["age"]).table) == ["town", "member"]
    codes = study(people.assign(code=np.arange(ROWS) % 3), inputs=["code"], categories=["code"]).model
    assert sorted(codes.encodings[0].categories) == ["0", "1", "2"]


def test_a_copy_of_the_label_and_a_second_spelling_are_pointed_out(study, people):
    people["label"] = np.resize(["yes", "Yes", "no"], ROWS)
    people["code"] = np.resize([5, 6, 7], ROWS)
    spelling, copy = findings.cautions(study(people))[:2]
    assert "Yes, yes differ only in capitals" in spelling
    assert copy.startswith("code has exactly one value for each class")


def test_new_rows_that_the_model_cannot_use_are_named(study, people, tmp_path):
    model = study(people).model
    with pytest.warns(nl.ExtrapolationWarning, match="Cluj under town"):
        model.predict(people.assign(town="Cluj"))
    with pytest.raises(nl.InputError, match="column called age"):
        model.predict(people.drop(columns="age"))
    with pytest.raises(nl.InputError, match="age must hold real numbers"):
        model.predict(people.assign(age="old"))
    (tmp_path / "new.csv").write_text("town,member,age\n<i>,TRUE,\n")
    with warnings.catch_warnings(action="error"):
        assert model.predict(tmp_path / "new.csv").tolist() == ["<b>"]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (np.arange(300) / 7, "", "is regression"),
        ([f"name {k}" for k in range(30)], "", "names rows and not classes"),
        (["a"] * 9, "", "at least two classes"),
        (list("aaabb"), "", "a has 3, b has 2"),
        ([None] * 9, "", "holds no labels"),
        (list("ab") * 9, "--column kind", "They are x, label"),
        (list("ab") * 9, "--inputs x,label", "cannot be an input"),
        (list("ab") * 9, "--ignore x", "No column is left"),
        (list("ab") * 9, "--where label=a", "Every label under label is a"),
    ],
)
def test_a_table_that_cannot_be_classified_is_refused(command, labels, options, message):
    pd.DataFrame({"x": np.sin(range(len(labels))), "label": labels}).to_csv("table.csv", index=False)
    done = command(f"classify table.csv --column label {options}")
    assert done.exit_code == 1 and message in done.output
    assert not Path("classification").exists()
