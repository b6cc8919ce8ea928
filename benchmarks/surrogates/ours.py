"""accrete's fit on some runs, through the program."""

import json
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from accuracy.datasets import Array
from accuracy.programs import output_of

DESIGNS = 3
TEST_POINTS = 2000


def error_of(predicted: Array, test: Array) -> float:
    return float(np.sqrt(np.mean((predicted - test[:, -1]) ** 2)) / test[:, -1].std())


def try_ours(
    program: Path, runs: Array, test: Array, gradients: Array | None = None
) -> dict[str, float]:
    names = [*(f"x{i}" for i in range(1, runs.shape[1])), "y"]
    with TemporaryDirectory() as folder:
        train, unseen, model = (Path(folder, n) for n in ("runs.csv", "test.csv", "model.json"))
        known = pd.DataFrame(runs, columns=names)
        options = ["-t", "y", "--threads", "1", "--json"]
        if gradients is not None:
            known[[f"dy/d{name}" for name in names[:-1]]] = gradients
            options.append("--derivatives")
        known.to_csv(train, index=False)
        pd.DataFrame(test, columns=names).to_csv(unseen, index=False)
        summary = output_of(program, "fit", train, *options, "-o", model)
        table = pd.read_csv(
            StringIO(output_of(program, "predict", model, unseen, "--interval", 0.9))
        )
    covered = (table["y_low"] <= test[:, -1]) & (test[:, -1] <= table["y_high"])
    return {
        "fit": error_of(table["y"].to_numpy(), test),
        "fit, s": json.loads(summary)["seconds"],
        "coverage": covered.mean(),
    }
