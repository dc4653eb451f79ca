"""Timing for the benchmarks: contestants take turns in one process, and each keeps its best run."""

from time import perf_counter

SHORTEST_CALL = 50e-6


def side_by_side(contestants, seconds=3.0, rounds=3):
    """Seconds per unit of work for each contestant: a function that does the work and returns how many units.

    The first call of each, which may compile, is not timed.
    """
    best = dict.fromkeys(contestants, float("inf"))
    for work in contestants.values():
        work()
    began, done = perf_counter(), 0
    while done < rounds or perf_counter() - began < seconds:
        for name, work in contestants.items():
            start = perf_counter()
            units = work()
            best[name] = min(best[name], (perf_counter() - start) / units)
        done += 1
    return best


def shown(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def report(case, times):
    """One row of a Markdown table: our time, which comes first, then each peer's with its ratio to ours."""
    ours, *_ = times.values()
    peers = [f"{name} {shown(time)} ({time / ours:.1f}×)" for name, time in list(times.items())[1:]]
    print(f"| {case} | {shown(ours)} | {'; '.join(peers)} |", flush=True)


def compare(case, **calls):
    """Time one call of each function, ours first, and print the row, unless it only times checks of input."""

    def once(call):
        return lambda: (call(), 1)[1]

    times = side_by_side({name: once(call) for name, call in calls.items()}, seconds=0.2, rounds=2)
    if min(times.values()) >= SHORTEST_CALL:
        report(case, times)
