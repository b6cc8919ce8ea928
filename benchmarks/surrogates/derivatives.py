"""Error and time on a few exact runs with their gradients, on Latin hypercubes and one thread. The
error is the RMSE on 2,000 other points over their deviation. Each figure is the geometric mean of
three designs. The peers are JENN, with two layers of 12 units, normalised data, backtracking and its
default 1,000 iterations; and SMT's GEKPLS, with the better of 1 and 2 extra points to a run.
"""

import warnings
from argparse import ArgumentParser
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from jenn import NeuralNet
from scipy.stats import gmean, qmc
from smt.surrogate_models import GEKPLS

from accuracy.datasets import Array
from accuracy.markdown import print_table
from accuracy.options import add_program
from accuracy.programs import blas_in_use
from surrogates.functions import FUNCTIONS, HARTMANN, WING, Function
from surrogates.ours import DESIGNS, TEST_POINTS, error_of, try_ours

CASES = {
    "borehole": (FUNCTIONS["borehole"], 24),
    "wing": (WING, 30),
    "piston": (FUNCTIONS["piston"], 35),
    "branin": (FUNCTIONS["branin"], 20),
    "hartmann": (HARTMANN, 60),
}


def try_jenn(runs: Array, gradients: Array, test: Array) -> dict[str, float]:
    net = NeuralNet([gradients.shape[1], 12, 12, 1])
    x, y, slopes = runs[:, :-1].T, runs[:, -1:].T, gradients.T[None]
    start = perf_counter()
    net.fit(x, y, slopes, is_normalize=True, is_backtracking=True, random_state=1)
    seconds = perf_counter() - start
    return {"JENN": error_of(net.predict(test[:, :-1].T)[0], test), "JENN, s": seconds}


def try_gekpls(function: Function, runs: Array, gradients: Array, test: Array) -> dict[str, float]:
    results = []
    for extra_points in (1, 2):
        kriging = GEKPLS(
            xlimits=np.array(function.ranges, float), extra_points=extra_points, print_global=False
        )
        kriging.set_training_values(runs[:, :-1], runs[:, -1])
        for i, column in enumerate(gradients.T):
            kriging.set_training_derivatives(runs[:, :-1], column, i)
        with warnings.catch_warnings(action="ignore"):
            start = perf_counter()
            kriging.train()
            seconds = perf_counter() - start
        results.append((error_of(kriging.predict_values(test[:, :-1])[:, 0], test), seconds))
    return dict(zip(("GEKPLS", "GEKPLS, s"), min(results), strict=True))


def compare(program: Path, function: Function, count: int) -> dict[str, float]:
    results = []
    for seed in range(DESIGNS):
        random = np.random.default_rng(seed)
        runs = function.table(qmc.LatinHypercube(len(function.ranges), rng=random).random(count))
        test = function.table(random.random((TEST_POINTS, len(function.ranges))))
        gradients = function.gradients(runs[:, :-1])
        results.append(
            try_jenn(runs, gradients, test)
            | try_gekpls(function, runs, gradients, test)
            | try_ours(program, runs, test, gradients)
        )
    return {key: float(gmean([result[key] for result in results])) for key in results[0]}


def main() -> None:
    parser = ArgumentParser(prog="benchmarks/surrogates/derivatives", description=__doc__)
    add_program(parser)
    program = parser.parse_args().program.resolve()
    rows = [
        {"function": name, "runs": count} | compare(program, function, count)
        for name, (function, count) in CASES.items()
    ]
    print_table("Runs with their gradients", rows)
    frame = pd.DataFrame(rows)
    for peer in ("JENN", "GEKPLS"):
        errors, times = frame["fit"] / frame[peer], frame["fit, s"] / frame[f"{peer}, s"]
        print(
            f"- over {peer}: error {gmean(errors):.2g} in the geometric mean, at most",
            f"{errors.max():.2g}; time {gmean(times):.2g}, at most {times.max():.2g}.",
        )
    print(f"\nThe peers are JENN {version('jenn')} and SMT {version('smt')}, on {blas_in_use()}.")


if __name__ == "__main__":
    main()
