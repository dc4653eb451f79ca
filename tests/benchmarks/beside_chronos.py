"""The default forecaster beside Chronos-2, on ten real tasks: accuracy, intervals and CPU time, in one run.

    python tests/benchmarks/beside_chronos.py SUITE_FILE [TASK ...]

SUITE_FILE defines `TASKS` and `score`, and finds its own data. Chronos-2 comes from the package
chronos-forecasting, which downloads the weights of amazon/chronos-2. Both run on one thread, where the CPU
time of each is lowest. Loading the weights and compiling the kernels are not timed.
"""

import runpy
import sys

import numpy as np
import pandas as pd
import torch
from chronos import Chronos2Pipeline

QUANTILE_LEVELS = [0.5, 0.05, 0.95]
"""A forecaster returns the median, and then the bounds of the 90% interval."""


def chronos_forecaster():
    """Return a function that forecasts one case with Chronos-2, which is given the inputs too."""
    torch.set_num_threads(1)
    pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")

    def forecast(case):
        task = {"target": np.array(case.y, dtype=float)}
        if case.u is not None:
            task["past_covariates"] = {name: case.u[name].to_numpy(float) for name in case.u}
            task["future_covariates"] = {name: case.u_future[name].to_numpy(float) for name in case.u}
        quantiles, _ = pipeline.predict_quantiles(
            [task], prediction_length=len(case.actual), quantile_levels=QUANTILE_LEVELS
        )
        return quantiles[0][0].numpy().T

    return forecast


def compare(suite, task, chronos):
    """Return our figures on one task, and their ratios to those of Chronos-2."""
    cases = suite["TASKS"][task]()
    score = suite["score"]
    score(cases[:2])
    mase, msis, coverage, seconds = score(cases)
    score(cases[:1], chronos)
    peer_mase, peer_msis, _, peer_seconds = score(cases, chronos)
    return {
        "MASE": mase,
        "MASE ratio": mase / peer_mase,
        "MSIS ratio": msis / peer_msis,
        "coverage": coverage,
        "seconds": seconds,
        "time ratio": seconds / peer_seconds,
    }


def main(suite_file, *tasks):
    suite = runpy.run_path(suite_file)
    chronos = chronos_forecaster()
    results = {}
    for task in tasks or suite["TASKS"]:
        print(f"Scoring {task}", file=sys.stderr)
        results[task] = compare(suite, task, chronos)
    table = pd.DataFrame(results).T
    print(table.round(3).to_string())
    print("Geometric means:", np.exp(np.log(table.filter(like="ratio")).mean()).round(3).to_dict())
    print(f"Mean coverage: {table['coverage'].mean():.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
