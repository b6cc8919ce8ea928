"""The race's Markdown tables."""

import math
from dataclasses import dataclass

from scipy.stats import gmean

from accuracy.markdown import print_table
from race.cases import Case
from race.curves import median_error, median_time
from race.results import SECONDS, SHORT_SECONDS, Results

TARGET_MARGIN = 1.05


@dataclass(frozen=True)
class Mark:
    """What the peers set for accrete to beat."""

    best_error: float
    target: float
    quickest: str
    seconds: float


def peers_mark(results: Results, case: Case, limit: float) -> Mark:
    peers = results.load_peers(case, limit)
    best_error = min(median_error(starts, limit) for starts in peers.values())
    target = TARGET_MARGIN * best_error
    seconds, quickest = min((median_time(starts, target), name) for name, starts in peers.items())
    return Mark(best_error, target, quickest, seconds)


def print_peer_errors(results: Results, cases: list[Case]) -> None:
    rows = [
        {"set": case.dataset, "units": case.hidden}
        | {
            name: median_error(starts, SECONDS)
            for name, starts in results.load_peers(case, SECONDS).items()
        }
        for case in cases
    ]
    print_table(f"The peers' median errors at {SECONDS:g} s", rows)


def print_race(
    results: Results, cases: list[Case], limit: float, ours: str, our_seconds: float
) -> None:
    rows, speed_ups = [], []
    for case in cases:
        mark = peers_mark(results, case, limit)
        row: dict[str, object] = {
            "set": case.dataset,
            "units": case.hidden,
            "target": mark.target,
            "quickest peer": mark.quickest,
            "its time, ms": 1000 * mark.seconds,
        }
        errors = {f"best peer's error at {limit:g} s": mark.best_error}
        if ours:
            starts = results.load(case, ours)
            seconds = median_time(starts, mark.target)
            speed_ups.append(mark.seconds / seconds if seconds else math.inf)
            row |= {"our time, ms": 1000 * seconds, "speed-up": speed_ups[-1]}
            stop = min(limit, our_seconds)
            errors[f"our error at {stop:g} s"] = median_error(starts, stop)
        rows.append(row | errors)
    print_table(f"{ours or 'The targets'}, with the peers stopped at {limit:g} s", rows)
    if ours:
        print(f"Speed-up: geometric mean {gmean(speed_ups):.1f}, lowest {min(speed_ups):.1f}.")


def print_tables(results: Results, cases: list[Case], ours: list[str], our_seconds: float) -> None:
    for name in ours or [""]:
        for limit in (SECONDS, SHORT_SECONDS):
            print_race(results, cases, limit, name, our_seconds)
    print_peer_errors(results, cases)
    print(results.peers_description.read_text(), end="")
