"""Error against time: recording it, storing it and reading figures off it."""

import json
import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter

type Curve = list[tuple[float, float]]  # (seconds, mse), each error lower than the last
type Starts = list[Curve]


def improvements(points: Iterable[tuple[float, float]], limit: float) -> Curve:
    """Everyone may keep their best weights so far, so only a new lowest error counts."""
    curve: Curve = []
    lowest = math.inf
    for seconds, mse in points:
        if seconds <= limit and mse < lowest:
            curve.append((seconds, mse))
            lowest = mse
    return curve


def median_error(starts: Starts, seconds: float) -> float:
    def error(curve: Curve) -> float:
        reached = bisect_right(curve, (seconds, math.inf))
        return curve[reached - 1][1] if reached else math.inf

    return median(map(error, starts))


def median_time(starts: Starts, target: float) -> float:
    return median(next((t for t, mse in curve if mse <= target), math.inf) for curve in starts)


def save(starts: Starts, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    rounded = [[[float(f"{value:.6g}") for value in point] for point in curve] for curve in starts]
    file.write_text(json.dumps(rounded, separators=(",", ":")))


def load(file: Path) -> Starts:
    return [[(seconds, mse) for seconds, mse in curve] for curve in json.loads(file.read_text())]


class TimeIsUp(Exception):
    """Ends a peer's training from inside its loop."""


class Stopwatch:
    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.points: list[tuple[float, float]] = []
        self._origin = perf_counter()

    def seconds(self) -> float:
        return perf_counter() - self._origin

    def check(self) -> None:
        if self.seconds() > self.limit:
            raise TimeIsUp

    def record(self, mse: float) -> None:
        self.check()
        self.points.append((self.seconds(), mse))

    @contextmanager
    def paused(self) -> Iterator[None]:
        paused_at = perf_counter()
        yield
        self._origin += perf_counter() - paused_at
