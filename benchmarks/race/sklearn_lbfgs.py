"""scikit-learn's MLPRegressor with L-BFGS."""

from typing import Any

import numpy as np
from sklearn.neural_network import MLPRegressor

from race.cases import Problem
from race.curves import Stopwatch

PRECISION = np.float32
UNLIMITED = 10**9


def train(problem: Problem, stopwatch: Stopwatch, seed: int) -> None:
    with stopwatch.paused():
        x, y = problem.x.astype(PRECISION), problem.y.astype(PRECISION).squeeze()
    network = MLPRegressor(
        hidden_layer_sizes=(problem.hidden,),
        activation="tanh",
        solver="lbfgs",
        alpha=0,
        tol=0,
        max_iter=UNLIMITED,
        max_fun=UNLIMITED,
        random_state=np.random.RandomState(seed),
    )
    objective = network._loss_grad_lbfgs

    def recorded_objective(*arguments: Any) -> Any:
        loss, gradient = objective(*arguments)
        stopwatch.record(2 * float(loss))
        return loss, gradient

    network._loss_grad_lbfgs = recorded_objective  # It offers no callback.
    while True:
        network.fit(x, y)
