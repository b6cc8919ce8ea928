"""PyTorch's L-BFGS and Adam, in float32."""

import math

import torch
from torch.nn.functional import mse_loss

from race.cases import Problem
from race.curves import Stopwatch

BATCH_ROWS = 1024
LEARNING_RATE = 0.06
ADAM_RECORDS = 50


def set_up(problem: Problem, stopwatch: Stopwatch, seed: int) -> tuple[torch.Tensor, torch.Tensor]:
    with stopwatch.paused():
        torch.manual_seed(seed)
        return torch.tensor(problem.x).float(), torch.tensor(problem.y).float()


def new_network(problem: Problem) -> torch.nn.Module:
    return torch.nn.Sequential(
        torch.nn.Linear(problem.x.shape[1], problem.hidden),
        torch.nn.Tanh(),
        torch.nn.Linear(problem.hidden, problem.y.shape[1]),
    )


def backpropagate(network: torch.nn.Module, x: torch.Tensor, y: torch.Tensor) -> float:
    network.zero_grad()
    loss = mse_loss(network(x), y)
    torch.autograd.backward(loss)
    return float(loss.item())


def train_lbfgs(problem: Problem, stopwatch: Stopwatch, seed: int) -> None:
    x, y = set_up(problem, stopwatch, seed)

    def objective() -> float:
        mse = backpropagate(network, x, y)
        stopwatch.record(mse)
        return mse

    while True:
        network = new_network(problem)
        torch.optim.LBFGS(
            network.parameters(),
            max_iter=10**9,
            tolerance_grad=0,
            tolerance_change=0,
            # A long history pays only where the gradient costs more than the update.
            history_size=100 if len(x) >= 4000 else 30,
            line_search_fn="strong_wolfe",
        ).step(objective)


def train_adam(problem: Problem, stopwatch: Stopwatch, seed: int) -> None:
    """The rate falls along half a cosine, to zero at the time limit."""
    x, y = set_up(problem, stopwatch, seed)
    network = new_network(problem)
    adam = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99), fused=True)
    # Just short of the limit, so that the last record counts.
    duration = 0.995 * stopwatch.limit
    while True:
        order = torch.randperm(len(x))
        batches = math.ceil(len(x) / BATCH_ROWS)
        for batch in zip(x[order].chunk(batches), y[order].chunk(batches), strict=True):
            progress = stopwatch.seconds() / duration
            if progress * ADAM_RECORDS >= len(stopwatch.points):
                with stopwatch.paused(), torch.no_grad():
                    mse = mse_loss(network(x), y).item()
                stopwatch.record(mse)
            if progress >= 1:
                return
            adam.param_groups[0]["lr"] = LEARNING_RATE * (1 + math.cos(math.pi * progress)) / 2
            backpropagate(network, *batch)
            adam.step()
