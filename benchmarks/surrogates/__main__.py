"""Error and time on 10 and 30 exact runs for each input, on Latin hypercubes and one thread. The
error is the RMSE on 2,000 other points over their deviation. Each figure is the geometric mean of
three designs. The peer is SMT's KRG: a squared exponential kernel, from three starts.
"""

import warnings
from argparse import ArgumentParser
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from scipy.stats import gmean, qmc
from smt.surrogate_models import KRG

from accuracy.datasets import Array
from accuracy.markdown import print_table
from accuracy.options import add_program, some_of
from accuracy.programs import blas_in_use
from surrogates.functions import FUNCTIONS, Function
from surrogates.ours import DESIGNS, TEST_POINTS, error_of, try_ours


def try_smt(runs: Array, test: Array) -> dict[str, float]:
    kriging = KRG(corr="squar_exp", hyper_opt="TNC", n_start=3, print_global=False)
    kriging.set_training_values(runs[:, :-1], runs[:, -1])
    with warnings.catch_warnings(action="ignore"):
        start = perf_counter()
        kriging.train()
        seconds = perf_counter() - start
    return {"SMT": error_of(kriging.predict_values(test[:, :-1])[:, 0], test), "SMT, s": seconds}


def compare(program: Path, function: Function, runs_per_input: int) -> dict[str, float]:
    inputs = len(function.ranges)
    results = []
    for seed in range(DESIGNS):
        random = np.random.default_rng(seed)
        runs = function.table(
            qmc.LatinHypercube(inputs, rng=random).random(runs_per_input * inputs)
        )
        test = function.table(random.random((TEST_POINTS, inputs)))
        results.append(try_smt(runs, test) | try_ours(program, runs, test))
    means = {key: float(gmean([result[key] for result in results])) for key in results[0]}
    return means | {
        "error ratio": means["fit"] / means["SMT"],
        "time ratio": means["fit, s"] / means["SMT, s"],
    }


def main() -> None:
    parser = ArgumentParser(prog="benchmarks/surrogates/run", description=__doc__)
    parser.add_argument(
        "--functions", type=some_of(FUNCTIONS), default=list(FUNCTIONS), metavar="A,B"
    )
    add_program(parser)
    options = parser.parse_args()
    rows = [
        {"function": name, "runs": runs * len(FUNCTIONS[name].ranges)}
        | compare(options.program.resolve(), FUNCTIONS[name], runs)
        for name in options.functions
        for runs in (10, 30)
    ]
    print_table("Few exact runs", rows)
    frame = pd.DataFrame(rows)
    for ratio in ("error ratio", "time ratio"):
        print(
            f"- {ratio}: geometric mean {gmean(frame[ratio]):.2f}, highest {frame[ratio].max():.2f}."
        )
    print(
        f"- coverage: median {frame['coverage'].median():.2f}, lowest {frame['coverage'].min():.2f}."
    )
    print(f"\nThe peer is SMT {version('smt')}, on {blas_in_use()}.")


if __name__ == "__main__":
    main()
