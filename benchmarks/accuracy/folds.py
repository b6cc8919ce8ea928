"""The test rows, and the error on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from accuracy.datasets import Dataset

FOLDS = 5
LARGE_ROWS = 2000  # From here on, one fold has enough test rows.


@dataclass(frozen=True)
class Task:
    dataset: Dataset
    path: Path
    inputs: pd.DataFrame
    targets: pd.DataFrame

    @staticmethod
    def read(dataset: Dataset, folder: Path) -> "Task":
        return Task(dataset, dataset.path(folder), *dataset.read(folder))

    @property
    def large(self) -> bool:
        return len(self.inputs) >= LARGE_ROWS

    def test_masks(self) -> Iterator[NDArray[np.bool_]]:
        for fold in range(1 if self.large else FOLDS):
            yield np.arange(len(self.inputs)) % FOLDS == fold

    def error(self, predicted: pd.DataFrame) -> float:
        """Takes the target columns, indexed by row of the file. A missing value gives NaN."""
        actual = self.targets.loc[predicted.index]
        predicted = predicted[actual.columns]
        if self.dataset.classes:
            return float((predicted.astype(str) != actual.astype(str)).to_numpy().mean())
        scaled = (predicted - actual) / self.targets.std(ddof=0)
        return float(np.sqrt(np.square(scaled.to_numpy()).mean()))
