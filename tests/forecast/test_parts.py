"""The measures and figures of the training, validation and test parts show the networks as judged."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

import neurolab_ro as nl
from neurolab_ro import plots

PARTS = ["training", "validation", "test"]
Y = 20 + np.random.default_rng(0).normal(size=200).cumsum() / 3
SETTINGS = {"y_lags": 2, "hidden": 0, "period": 1, "transform": "none", "trend": "level", "robust": False}


@pytest.fixture(autouse=True)
def close_figures():
    plt.close("all")
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def model():
    return nl.NARX(**SETTINGS).fit(Y)


@pytest.fixture(scope="module")
def judged():
    """The one-step predictions of the same model, when it never trains on the held-out rows."""
    return nl.NARX(**SETTINGS, refit=False).fit(Y).one_step(Y)


def test_the_measures_are_those_from_before_the_refit(model, judged):
    assert model.is_refitted_ and not np.allclose(model.one_step(Y)[170:], judged[170:])
    table = model.verdict_.measures()
    for part, rows in zip(PARTS, [slice(2, 120), slice(120, 170), slice(170, 200)], strict=True):
        mae = metrics.mean_absolute_error(Y[rows], judged[rows])
        expected = {
            "RMSE": metrics.mean_squared_error(Y[rows], judged[rows]) ** 0.5,
            "MAE": mae,
            "MAPE": 100 * metrics.mean_absolute_percentage_error(Y[rows], judged[rows]),
            "MASE": mae / np.abs(np.diff(Y[:120])).mean(),
            "R2": metrics.r2_score(Y[rows], judged[rows]),
        }
        assert table.loc[part].to_dict() == pytest.approx(expected)
    assert model.summary().sections["One-step errors on each part"][0].equals(table)


def test_the_figures_show_the_same_predictions(model, judged):
    series_ax, error_ax = model.plot().axes
    assert_allclose(series_ax.lines[1].get_ydata(), judged)
    assert [text.get_text() for text in error_ax.get_legend().get_texts()] == PARTS

    axes = plots.regression_by_part(model).axes
    assert [ax.get_title().split(":")[0] for ax in axes] == [*PARTS, "all"]
    assert axes[2].get_title() == f"test: R = {np.corrcoef(Y[170:], judged[170:])[0, 1]:.4f}"

    stairs = [patch.get_data() for patch in plots.error_histogram(model, bins=7).axes[0].patches]
    assert [(part.values - part.baseline).sum() for part in stairs] == [118, 50, 30]
    assert_allclose(stairs[-1].values, np.histogram((Y - judged)[2:], 7)[0])


def test_experiments_outputs_gaps_and_added_rows_stay_aligned(tmp_path):
    first = np.column_stack([Y[:100], 1000 * Y[100:]])
    last = first[::-1] + np.array([50, 0])
    last[90, 0] = np.nan
    nl.NARX(**SETTINGS).fit([first, last]).update(last[-3:]).save(tmp_path / "model.npz")
    model = nl.load(tmp_path / "model.npz")

    table = model.verdict_.measures(output=1)
    assert table.loc["test", "RMSE"] == pytest.approx(model.verdict_.one_step["network"][1])
    changes = np.concatenate([np.diff(first[:60, 1]), np.diff(last[:60, 1])])
    assert_allclose(table["MAE"] / table["MASE"], np.abs(changes).mean())

    whole = np.vstack([last, last[-3:]])
    drawn = model.plot(output=1).axes[0].lines[1].get_ydata()
    judged = nl.NARX(**SETTINGS, refit=False).fit([first, last]).one_step(last)
    assert_allclose(drawn[2:90], judged[2:90, 1])
    assert np.isnan(drawn[90])
    assert_allclose(drawn[100:], model.one_step(whole)[100:, 1])
    with pytest.raises(nl.InputError, match="last column of y is number 1"):
        model.verdict_.measures(output=2)


def test_undefined_measures_are_explained():
    model = nl.NARX().fit(np.zeros(40))
    with pytest.warns(nl.UndefinedMeasureWarning) as caught:
        table = model.verdict_.measures()
    assert [str(warning.message).split()[0] for warning in caught] == ["MAPE", "MASE", "R²"]
    assert table.isna().all().tolist() == [False, False, True, True, True]
    assert "MAPE is undefined" in plots.report(model, model.forecast(2))


def test_a_backtest_measures_the_model_and_its_baselines():
    y = np.column_stack([Y, Y[::-1] * 10])
    backtest = nl.NARX(**SETTINGS).backtest(y, steps=2, origins=[150, 180])
    table = backtest.measures(output=1)
    assert_allclose(table["RMSE"], backtest.by_output().iloc[1])
    mae = np.abs(y[[150, 151, 180, 181], 1] - y[[149, 149, 179, 179], 1]).mean()
    assert table.loc["persistence", "MASE"] == pytest.approx(mae / np.abs(np.diff(y[:150, 1])).mean())


def test_a_released_model_has_a_report_without_the_parts():
    model = nl.load(Path(__file__).parents[1] / "saved" / "NARX_dropped_values.npz")
    page = plots.report(model, model.forecast(2, [0.0, 0.0]))
    assert "saved without its predictions" in page and "histogram" not in page
    assert plt.get_fignums() == []
    assert not model.plot().axes[0].patches
    with pytest.raises(nl.InputError, match="Fit it again"):
        plots.error_histogram(model)
