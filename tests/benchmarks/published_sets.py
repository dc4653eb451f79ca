"""The published test sets of plants and of chaotic series, each as a function from a seed to an error."""

from functools import partial

import numpy as np
import pandas as pd

import neurolab_ro as nl
from neurolab_ro.series import rmse

MILLIVOLTS_PER_VOLT = 1000
LASER_ROWS = 1000
LASER_STEPS = 50
LASER_ORIGINS = range(1000, 10_000, 900)
ROLLING_STEPS = 11
SUNSPOT_ORIGINS = range(221, 299, 7)
OXYGEN_ORIGINS = range(602, 856, 11)


def plant_records(folder):
    """Return, for each plant, its fitting rows, its test records, and how many first outputs are given."""
    tanks = pd.read_csv(folder / "cascaded_tanks.csv")
    box = pd.read_csv(folder / "silverbox.csv").to_numpy() * MILLIVOLTS_PER_VOLT
    records = {
        "tanks": (tanks[["uEst", "yEst"]].to_numpy(), [tanks[["uVal", "yVal"]].to_numpy()], 50),
        "Silverbox": (box[40650:105712], [box[105712:127400], box[100:40575]], 50),
    }
    for name, file in {"actuator": "hydraulic_actuator.csv", "furnace": "gas_furnace.csv"}.items():
        rows = pd.read_csv(folder / file).to_numpy()
        records[name] = (rows[: len(rows) // 2], [rows[len(rows) // 2 :]], 20)
    return records


def simulation_errors(simulate, tests, given):
    """Return the RMSE of a simulation of each test record, after the outputs that it was given."""
    errors = []
    for test in tests:
        u, y = test.T.copy()
        errors.append(rmse(y[given:], simulate(u, y[:given])[given:]))
    return errors


def plant_errors(known, tests, given, seed):
    u, y = known.T.copy()
    model = nl.NARX(random_state=seed).fit(y, u)
    # The start matters only if the model has taken the plant's swings for a season.
    return simulation_errors(partial(model.simulate, start=len(known)), tests, given)


def laser_error(seed):
    """Return the median over the origins of the mean square error, divided by the values' variance."""
    y = nl.datasets.laser().to_numpy(float)
    errors = []
    for origin in LASER_ORIGINS:
        forecast = nl.NARX(random_state=seed).fit(y[origin - LASER_ROWS : origin]).forecast(LASER_STEPS)
        actual = y[origin : origin + LASER_STEPS]
        errors.append(np.mean((forecast.mean - actual) ** 2) / actual.var())
    return [np.median(errors)]


def rolling_error(series, origins, seed):
    model = nl.NARX(random_state=seed)
    return [model.backtest(series.to_numpy(), steps=ROLLING_STEPS, origins=origins).rmse]


def published_sets(folder):
    """Return, for each test set, a function that takes a seed and returns a list of errors."""
    sets = {name: partial(plant_errors, *record) for name, record in plant_records(folder).items()}
    sets["laser"] = laser_error
    sets["sunspots"] = partial(rolling_error, nl.datasets.sunspots(), SUNSPOT_ORIGINS)
    sets["oxygen"] = partial(rolling_error, nl.datasets.oxygen(), OXYGEN_ORIGINS)
    return sets
