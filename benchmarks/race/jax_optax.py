"""JAX with optax, in float32. Runs of steps under `lax.scan` are compiled off the clock."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

import jax
import jax.numpy as jnp
import numpy as np
import optax

from race.cases import Problem
from race.curves import Stopwatch

type Weights = tuple[jax.Array, ...]

BATCH_ROWS = 1024
LEARNING_RATE = 0.03
ADAM_RUN_STEPS = 50
LBFGS_RUN_STEPS = 10
ADAM = optax.scale_by_adam(b2=0.99)
LBFGS = optax.lbfgs(memory_size=30)


@contextmanager
def one_core() -> Iterator[None]:
    """XLA sizes its thread pools by the cores that it may use, and has no other switch."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


jax.config.update("jax_cpu_enable_async_dispatch", False)
with one_core():
    jax.devices()


def compiled[F](function: F) -> F:
    return cast(F, jax.jit(function))


def new_network(problem: Problem, random: np.random.Generator) -> Weights:
    def layer(fan_in: int, units: int) -> Weights:
        draws = random.uniform(-1, 1, (fan_in + 1, units)).astype(np.float32) / math.sqrt(fan_in)
        return jnp.asarray(draws[:-1]), jnp.asarray(draws[-1])

    return layer(problem.x.shape[1], problem.hidden) + layer(problem.hidden, problem.y.shape[1])


@compiled
def mse(weights: Weights, x: jax.Array, y: jax.Array) -> jax.Array:
    w, b, v, c = weights
    return jnp.mean((jnp.tanh(x @ w + b) @ v + c - y) ** 2)


@compiled
def lbfgs_run(weights: Weights, state: Any, x: jax.Array, y: jax.Array) -> Any:
    cost = partial(mse, x=x, y=y)

    def step(carry: Any, _: None) -> Any:
        weights, state = carry
        value, gradient = optax.value_and_grad_from_state(cost)(weights, state=state)
        change, state = LBFGS.update(
            gradient, state, weights, value=value, grad=gradient, value_fn=cost
        )
        return (optax.apply_updates(weights, change), state), None

    (weights, state), _ = jax.lax.scan(step, (weights, state), length=LBFGS_RUN_STEPS)
    return weights, state, optax.tree.get(state, "value")


@compiled
def adam_run(
    weights: Weights, state: Any, x: jax.Array, y: jax.Array, firsts: jax.Array, rate: float
) -> Any:
    """The rows are shuffled already, so a batch is a run of them, which spares a gather."""
    batch = partial(jax.lax.dynamic_slice_in_dim, slice_size=min(BATCH_ROWS, len(x)))

    def step(carry: Any, first: jax.Array) -> Any:
        weights, state = carry
        change, state = ADAM.update(jax.grad(mse)(weights, batch(x, first), batch(y, first)), state)
        return (jax.tree.map(lambda w, d: w - rate * d, weights, change), state), None

    return jax.lax.scan(step, (weights, state), firsts)[0]


def train_lbfgs(problem: Problem, stopwatch: Stopwatch, seed: int) -> None:
    random = np.random.default_rng(seed)
    with stopwatch.paused():
        x, y = jnp.float32(problem.x), jnp.float32(problem.y)
        weights = new_network(problem, random)
        # The first run changes the state's types, so the second is compiled anew.
        weights, state, _ = lbfgs_run(weights, LBFGS.init(weights), x, y)
        lbfgs_run(weights, state, x, y)
    while True:
        weights = new_network(problem, random)
        with stopwatch.paused():
            state = LBFGS.init(weights)
        last = math.inf
        while True:
            weights, state, error = lbfgs_run(weights, state, x, y)
            stopwatch.record(float(error))
            if not error < last:
                break
            last = float(error)


def train_adam(problem: Problem, stopwatch: Stopwatch, seed: int) -> None:
    """The rate falls along half a cosine, to zero at the time limit."""
    random = np.random.default_rng(seed)

    def run(weights: Weights, state: Any, rate: float) -> Any:
        # A window that would pass an end is held there, so the rows at the ends get their share.
        firsts = random.integers(-BATCH_ROWS // 2, len(x) - BATCH_ROWS // 2, ADAM_RUN_STEPS)
        return jax.block_until_ready(adam_run(weights, state, x, y, firsts.clip(0), rate))

    with stopwatch.paused():
        x, y = jnp.float32(problem.x), jnp.float32(problem.y)
        weights = new_network(problem, random)
        state = ADAM.init(weights)
        run(weights, state, 0.0)
    while (progress := stopwatch.seconds() / stopwatch.limit) < 1:
        weights, state = run(weights, state, LEARNING_RATE * (1 + math.cos(math.pi * progress)) / 2)
        with stopwatch.paused():
            error = float(mse(weights, x, y))
        stopwatch.record(error)
