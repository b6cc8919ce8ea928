"""Gaussian process regression that stays affordable on large sets."""

from typing import Self

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

from accuracy.datasets import Array

TUNING_ROWS = 400
CONDITIONING_ROWS = 10_000


class GaussianProcess:
    """Matérn 5/2 with a length for each input. Takes the first rows, as the files are shuffled."""

    def fit(self, x: Array, y: Array) -> Self:
        lengths = np.full(x.shape[1], 2.0)
        signal = ConstantKernel(1, (1e-3, 1e5)) * Matern(lengths, (1e-2, 1e3), nu=2.5)
        kernel = signal + WhiteKernel(0.01, (1e-8, 10))
        tuned = GaussianProcessRegressor(kernel).fit(x[:TUNING_ROWS], y[:TUNING_ROWS])
        self._process = GaussianProcessRegressor(tuned.kernel_, optimizer=None)
        self._process.fit(x[:CONDITIONING_ROWS], y[:CONDITIONING_ROWS])
        return self

    def predict(self, x: Array) -> Array:
        return np.asarray(self._process.predict(x))
