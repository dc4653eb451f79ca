"""Our own times in another checkout and in this one, row by row, in one run. The peers are not timed.

python tests/benchmarks/before_and_after.py OTHER_CHECKOUT [SCRIPT ...]

Each checkout runs its own copy of a script in a process of its own. The two take turns at every row, and each
keeps its best processor time. BLAS has one thread, since an idle one spins and would be counted. A ratio
above 1 means that this checkout is slower.
"""

import os
import runpy
import subprocess
import sys
from pathlib import Path
from time import perf_counter, process_time

SCRIPTS = (
    "estimators parts levenberg_marquardt backpropagation linear maps memories mlp statistics_and_files "
    "temporal:speed applications"
)
ROUNDS = 5
SECONDS_A_ROW = 0.5
BURST_SECONDS = 0.01
"""A short call is repeated for so long in each turn, since the other process has emptied the caches."""


def serve(script, *arguments):
    """Run a script, and time its first contestant whenever the leading process asks."""
    sys.path.insert(0, str(Path(script).parent))
    import timing

    channel, sys.stdout = sys.stdout, Path(os.devnull).open("w")  # noqa: SIM115

    def side_by_side(contestants, seconds=None, rounds=None):
        for contestant in contestants.values():  # Some scripts compare the peers' results with ours.
            contestant()
        work = next(iter(contestants.values()))
        print("ready", file=channel, flush=True)
        while input() == "run":
            best, began = float("inf"), perf_counter()
            while best == float("inf") or perf_counter() - began < BURST_SECONDS:
                start = process_time()
                units = work()
                best = min(best, (process_time() - start) / units)
            print(best, file=channel, flush=True)
        return dict.fromkeys(contestants, 1.0)

    timing.side_by_side = side_by_side
    timing.report = lambda case, times: print("case", case, file=channel, flush=True)
    sys.argv = [script, *arguments]
    runpy.run_path(script, run_name="__main__")


def start(checkout, name, arguments):
    script = checkout / f"tests/benchmarks/{name}.py"
    if not script.exists():
        script = Path(__file__).with_name(script.name)
    command = [sys.executable, __file__, "--serve", script, *arguments]
    environment = os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    )


def take_turns(processes):
    """Return each process's best time for the row at which both are waiting."""
    best, began, rounds = [float("inf")] * len(processes), perf_counter(), 0
    while rounds < ROUNDS or perf_counter() - began < SECONDS_A_ROW:
        for k, process in enumerate(processes):
            print("run", file=process.stdin, flush=True)
            best[k] = min(best[k], float(process.stdout.readline()))
        rounds += 1
    for process in processes:
        print("next", file=process.stdin, flush=True)
    return best


def main(other, scripts):
    from timing import shown

    print("| Script | Case | Before | After | Ratio |\n|---|---|---|---|---|")
    for script in scripts or SCRIPTS.split():
        name, *arguments = script.split(":")
        processes = [
            start(root.resolve(), name, arguments) for root in (Path(other), Path(__file__).parents[2])
        ]
        while all(lines := [process.stdout.readline().strip() for process in processes]):
            if lines[-1] == "ready":
                before, after = take_turns(processes)
            else:
                case = lines[-1].removeprefix("case ")
                print(
                    f"| {name} | {case} | {shown(before)} | {shown(after)} | {after / before:.2f} |",
                    flush=True,
                )
        for process in processes:
            process.communicate()
            if process.returncode:
                sys.exit(f"{name}.py failed in one of the two checkouts.")


if __name__ == "__main__":
    serve(*sys.argv[2:]) if sys.argv[1] == "--serve" else main(sys.argv[1], sys.argv[2:])
