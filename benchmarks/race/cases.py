"""What is raced: a data set and a width."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from accuracy.datasets import DATASETS, Array


@dataclass(frozen=True)
class Case:
    dataset: str
    hidden: int

    def __str__(self) -> str:
        return f"{self.dataset}-{self.hidden}"


SUITES = {
    "main": [
        Case("fm", 10),
        Case("concrete", 20),
        Case("twod", 20),
        Case("naval", 20),
        Case("kin8nm", 50),
        Case("sarcos", 30),
        Case("oh7", 20),
        Case("protein", 50),
        Case("power12", 7),
        Case("bike", 16),
        Case("pol", 40),
    ],
    "other": [
        Case(name, hidden)
        for name in ("yacht", "energy", "airfoil", "auto_mpg", "wine_red", "pumadyn32nm", "power")
        for hidden in (5, 30, 100)
    ],
}


@dataclass(frozen=True)
class Problem:
    x: Array
    y: Array
    hidden: int
    file: Path  # The same numbers, in the form that problem.hpp reads.


def standardised(table: pd.DataFrame) -> Array:
    values = table.loc[:, table.nunique() > 1].to_numpy(np.float64)
    return np.ascontiguousarray((values - values.mean(axis=0)) / values.std(axis=0))


def prepare(case: Case, data_folder: Path, scratch: Path) -> Problem:
    inputs, targets = DATASETS[case.dataset].read(data_folder)
    complete = inputs.join(targets).notna().all(axis=1)
    x, y = standardised(inputs[complete]), standardised(targets[complete])
    file = scratch / f"{case.dataset}.bin"
    shape = np.array([*x.shape, y.shape[1]], np.int64)
    file.write_bytes(shape.tobytes() + x.tobytes() + y.tobytes())
    return Problem(x, y, case.hidden, file)
