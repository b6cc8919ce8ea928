"""The comparison's Markdown tables and summary figures."""

from dataclasses import asdict

import numpy as np
import pandas as pd
from scipy.stats import gmean

from accuracy.datasets import DATASETS
from accuracy.markdown import print_table
from accuracy.peers import PEERS
from accuracy.results import Scores


def figure(scores: Scores, field: str) -> pd.DataFrame:
    """One field of Score, with a row for each set and a column for each contestant."""
    rows = {
        dataset: {name: asdict(score)[field] for name, score in contestants.items()}
        for dataset, contestants in scores.items()
    }
    return pd.DataFrame(list(rows.values()), list(rows), dtype=float)


def print_frame(title: str, frame: pd.DataFrame) -> None:
    print_table(title, frame.astype(object).fillna("").reset_index(names="set").to_dict("records"))


def highest(values: pd.Series) -> str:
    return f"highest {values.max():.3f} ({values.idxmax()})"


def spread(ratios: pd.Series) -> str:
    return f"geometric mean {gmean(ratios):.3f}, median {ratios.median():.3f}, {highest(ratios)}"


def how_many(passed: pd.Series) -> str:
    failures = "" if passed.all() else f" (not {', '.join(passed.index[~passed])})"
    return f"{passed.sum()} of {len(passed)}{failures}"


def print_regression(scores: Scores, efforts: list[str]) -> None:
    errors, seconds = figure(scores, "error"), figure(scores, "seconds")
    over_best = errors[efforts].div(errors[list(PEERS)].min(axis=1), axis=0)
    print_frame("Regression: test error", errors.join(over_best.add_suffix(" / best peer")))
    for effort in efforts:
        more_accurate = errors[effort] < errors["mlp_default"]
        quicker = seconds[effort] < seconds["mlp_default"]
        print(f"- {effort}, over the best peer: {spread(over_best[effort])}.")
        print(f"- {effort}, over mlp_tuned: {spread(errors[effort] / errors['mlp_tuned'])}.")
        print(
            f"- {effort} beats mlp_default in error and time: {how_many(more_accurate & quicker)}."
        )


def print_classification(scores: Scores, efforts: list[str]) -> None:
    errors = figure(scores, "error")
    print_frame(
        "Classes: share of wrong rows", pd.concat([errors, errors.mean().to_frame("mean").T])
    )
    tuned = errors["mlp_tuned"]
    standard_error = np.sqrt(tuned * (1 - tuned) / figure(scores, "test_rows")["mlp_tuned"])
    peer_means = errors.drop(columns=efforts).mean()
    best = errors.drop(columns=efforts).min(axis=1).mean()
    for effort in efforts:
        print(
            f"- {effort}: mean {errors[effort].mean():.4f}, "
            f"against {peer_means.min():.4f} for the best peer, {peer_means.idxmin()}, "
            f"and {best:.4f} for each set's best. "
            f"Standard errors above mlp_tuned: {highest((errors[effort] - tuned) / standard_error)}."
        )


def print_times(scores: Scores, efforts: list[str]) -> None:
    seconds = figure(scores, "seconds")
    ratios = seconds[efforts].div(seconds["mlp_tuned"], axis=0)
    print_frame("Seconds per fit", seconds.join(ratios.add_suffix(" / mlp_tuned")))
    for effort in efforts:
        print(f"- {effort}, over mlp_tuned: {spread(ratios[effort])}.")


def print_intervals(scores: Scores, effort: str, large_sets: list[str]) -> None:
    frame = pd.DataFrame(
        [asdict(row[effort]) for row in scores.values()], list(scores), dtype=float
    )
    frame = frame[["coverage", "lowest_fifth_coverage", "relative_width", "flagged"]]
    print_frame(
        f"{effort}: 90% intervals and flags", frame.rename(columns=lambda c: c.replace("_", " "))
    )
    intervals = frame.dropna(subset="coverage")
    if not intervals.empty:
        fifths = intervals["lowest_fifth_coverage"].filter(large_sets)
        print(f"- Coverage within 87-93%: {how_many(intervals['coverage'].between(0.87, 0.93))}.")
        print(f"- At least 83% in every fifth, on the large sets: {how_many(fifths >= 0.83)}.")
        print(f"- Width over a constant one: {spread(intervals['relative_width'])}.")
    print(f"- Share flagged: mean {frame['flagged'].mean():.3f}, {highest(frame['flagged'])}.")


def print_tables(scores: Scores, efforts: list[str], large_sets: list[str]) -> None:
    if regression := {name: row for name, row in scores.items() if not DATASETS[name].classes}:
        print_regression(regression, efforts)
    if classes := {name: row for name, row in scores.items() if DATASETS[name].classes}:
        print_classification(classes, efforts)
    print_times(scores, efforts)
    for effort in efforts:
        print_intervals(scores, effort, large_sets)
