"""The data sets: CSV files with a header, inputs first and targets last."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

type Array = NDArray[np.floating]


@dataclass(frozen=True)
class Dataset:
    name: str
    targets: int = 1
    classes: bool = False

    def path(self, folder: Path) -> Path:
        return folder / f"{self.name}.csv"

    def read(self, folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The inputs and the targets."""
        table = pd.read_csv(self.path(folder))
        return table.iloc[:, : -self.targets], table.iloc[:, -self.targets :]


DATASETS = {
    dataset.name: dataset
    for dataset in [
        Dataset("fm"),
        Dataset("yacht"),
        Dataset("energy", targets=2),
        Dataset("concrete"),
        Dataset("airfoil"),
        Dataset("auto_mpg"),
        Dataset("wine_red"),
        Dataset("twod", targets=7),
        Dataset("abalone"),
        Dataset("sarcos", targets=7),
        Dataset("kin8nm"),
        Dataset("pumadyn32nm"),
        Dataset("power"),
        Dataset("naval", targets=2),
        Dataset("protein"),
        Dataset("oh7", targets=3),
        Dataset("power12"),
        Dataset("pol"),
        Dataset("bike"),
        Dataset("iris", classes=True),
        Dataset("penguins", classes=True),
        Dataset("breast_cancer", classes=True),
        Dataset("satimage", classes=True),
        Dataset("pendigits", classes=True),
        Dataset("spambase", classes=True),
    ]
}
