"""Switch each of the forecaster's heuristics off in turn, and see what it is worth.

    python tests/benchmarks/ablation.py SUITE_FILE REFERENCE_FOLDER [HEURISTIC ...]

Each figure is a ratio to the same figure with the defaults, so a heuristic pays where an error's is above 1.
The suite's figures are geometric means over its tasks. A published set's figure is a median over seeds.
"""

import runpy
import sys
from math import inf
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from published_sets import published_sets

from neurolab_ro.forecast import thresholds

SEEDS = range(5)
PUBLISHED_SETS = ("tanks", "actuator", "furnace", "sunspots")
MAX_CASES = 18
"""A task with more cases is thinned to about this many. Every variant sees the same ones."""
SWITCHED_OFF = {
    "noise test": {"MIN_ROWS_TO_SHOW_NOISE": inf},
    "level shift": {"LEVEL_SHIFT_THRESHOLD": inf},
    "fit weight": {"FIT_WEIGHT": 0},
    "transform margin": {"TRANSFORM_MARGIN": 1, "TRANSFORM_MARGIN_WITH_INPUTS": 1},
    "clipping margin": {"CLIPPING_MARGIN": 1},
    "clipping of outliers": {"CLIPPING_MARGIN": 0},
    "dead times": {"PEAK_STANDARD_ERRORS": inf},
    "fixed-phase margin": {"FIXED_PHASE_MARGIN": 1},
    "longer seasons": {"LONGEST_FURTHER_SEASON": 0},
    "wide search": {"GRID_ORDERS": (), "GRID_SIZES": ()},
    "closed-loop finals": {"CLOSED_LOOP_TRIAL_EPOCHS": 1, "FINALISTS": 0},
    "closed-loop margin": {"MIN_CLOSED_LOOP_GAIN": 1},
    "longer refit": {"ACCURATE_ERROR": 0},
    "stress test": {"MAX_EXCURSION": inf},
    "ensemble's refit check": {"MAX_REFIT_ERROR_RATIO": inf},
    "merit": {"MIN_MERIT_EXPONENT": 0, "MAX_MERIT_EXPONENT": 0},
    "merit by rows": {"MIN_MERIT_EXPONENT": 4},
    "least merit": {"MIN_MERIT": 0},
    "direct networks": {"MIN_DIRECT_ROWS": inf},
    "their prior": {"SHARE_PRIOR_POWER": 0},
    "their widening": {"WIDENING_POWER": 0},
    "error scale": {"PENALTY_PER_PARAMETER": inf},
    "error growth": {"MIN_BLOCK_GROWTH": inf},
    "error shape": {"JARQUE_BERA_LIMIT": inf},
    "recent change": {"NEWEST_ROWS": 0},
}
"""Each heuristic is switched off by giving these thresholds these values."""


def measure(suite_file, folder, values):
    """Return the suite's MASE, MSIS and coverage, and each published set's error, under these thresholds."""
    suite = runpy.run_path(suite_file)
    sets = published_sets(Path(folder))
    with patch.dict(vars(thresholds), values):
        scores = []
        for load_cases in suite["TASKS"].values():
            cases = load_cases()
            stride = max(len(cases) // MAX_CASES, 1)
            scores.append(suite["score"](cases[::stride]))
        mase, msis, coverage, _ = np.exp(np.log(scores).mean(axis=0))
        errors = {name: np.median([sets[name](seed) for seed in SEEDS]) for name in PUBLISHED_SETS}
    return pd.Series({"MASE": mase, "MSIS": msis, "coverage": coverage, **errors})


def main(suite_file, folder, *heuristics):
    names = heuristics or list(SWITCHED_OFF)
    variants = [{}, *(SWITCHED_OFF[name] for name in names)]
    jobs = [delayed(measure)(suite_file, folder, values) for values in variants]
    results = Parallel(n_jobs=-1, return_as="generator")(jobs)
    defaults = next(results)
    print("Switched off:", *defaults.index)
    for name, figures in zip(names, results, strict=True):
        print(f"{name}:", *(f"{ratio:.3f}" for ratio in figures / defaults), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
