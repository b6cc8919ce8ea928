"""Textbook Levenberg-Marquardt: an explicit Jacobian, syrk and a Cholesky solve."""

import numpy as np
from scipy.linalg import blas, lapack

from accuracy.datasets import Array
from race.cases import Problem
from race.curves import Stopwatch

BLOCK_ROWS = 1024  # Keeps the Jacobian in cache between being written and being read.
INITIAL_DAMPING = 0.1  # per row


class Network:
    """Rows run along the last axis of every array, which gives NumPy long inner loops."""

    def __init__(self, problem: Problem, precision: str) -> None:
        self.precision = np.dtype(precision)
        rows, self.outputs = problem.y.shape
        self.hidden = problem.hidden
        self.x = np.ascontiguousarray(np.vstack([problem.x.T, np.ones(rows)]), self.precision)
        self.y = np.ascontiguousarray(problem.y.T, self.precision)
        self.first_count = self.hidden * len(self.x)
        self.count = self.first_count + self.outputs * (self.hidden + 1)
        self.units = np.ones((self.hidden + 1, rows), self.precision)
        self.syrk = blas.get_blas_funcs("syrk", dtype=self.precision)

    def random_weights(self, random: np.random.Generator) -> Array:
        first = random.normal(0, len(self.x) ** -0.5, self.first_count)
        second = random.normal(0, 0.5 * self.hidden**-0.5, self.count - self.first_count)
        return np.concatenate([first, second])

    def evaluate(self, weights: Array) -> float:
        """The sum of squared residuals. Keeps what normal_equations needs."""
        rounded = weights.astype(self.precision)
        self.second = rounded[self.first_count :].reshape(self.outputs, -1)
        np.tanh(rounded[: self.first_count].reshape(self.hidden, -1) @ self.x, out=self.units[:-1])
        self.residuals = self.y - self.second @ self.units
        return float(np.square(self.residuals, dtype=np.float64).sum())

    def normal_equations(self, stopwatch: Stopwatch) -> tuple[Array, Array]:
        """The upper triangle of J'J, and J'r, at the weights last evaluated."""
        matrix = np.zeros((self.count, self.count), self.precision, order="F")
        gradient = np.zeros(self.count)
        for start in range(0, self.x.shape[1], BLOCK_ROWS):
            block = np.s_[:, start : start + BLOCK_ROWS]
            x, units = self.x[block], self.units[block]
            slopes = 1 - np.square(units[:-1])
            jacobian = np.empty((self.count, x.shape[1]), self.precision)
            first = jacobian[: self.first_count].reshape(self.hidden, len(x), -1)
            second = jacobian[self.first_count :].reshape(self.outputs, len(units), -1)
            for output, residuals in enumerate(self.residuals[block]):
                stopwatch.check()
                np.multiply((self.second[output, :-1, None] * slopes)[:, None], x, out=first)
                second.fill(0)
                second[output] = units
                matrix = self.syrk(1, jacobian.T, beta=1, c=matrix, trans=1, overwrite_c=1)
                gradient += jacobian @ residuals
        return matrix, gradient


def descend(network: Network, weights: Array, stopwatch: Stopwatch) -> None:
    """Iterates, with Nielsen's rule for the damping, until no step lowers the error."""
    damping = INITIAL_DAMPING * network.y.shape[1]
    error = network.evaluate(weights)
    while True:
        stopwatch.record(error / network.y.size)
        matrix, gradient = network.normal_equations(stopwatch)
        for refusals in range(1, 12):
            stopwatch.check()
            damped = matrix.astype(np.float64, order="F")
            damped[np.diag_indices(network.count)] += damping
            _, step, singular = lapack.dposv(damped, gradient, overwrite_a=1)
            if not singular and (trial := network.evaluate(weights + step)) < error:
                break
            damping *= 2**refusals
        else:
            return
        gain = (error - trial) / (step @ (gradient + damping * step))
        damping *= max(1 / 3, 1 - (2 * gain - 1) ** 3)
        weights, error = weights + step, trial


def train(problem: Problem, stopwatch: Stopwatch, seed: int, precision: str) -> None:
    with stopwatch.paused():
        network = Network(problem, precision)
    random = np.random.default_rng(seed)
    while True:
        descend(network, network.random_weights(random), stopwatch)
