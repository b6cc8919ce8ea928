"""Test functions of the surrogate literature, as Surjanovic and Bingham collect them; and two of
our own that are not smooth. Each takes an array for each input."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from accuracy.datasets import Array


@dataclass(frozen=True)
class Function:
    formula: Callable[[Array], Array]
    ranges: list[tuple[float, float]]

    def table(self, unit_points: Array) -> Array:
        """For points of the unit cube, a row each: the inputs, then the value."""
        low, high = np.transpose(self.ranges)
        inputs = low + (high - low) * unit_points
        return np.column_stack([inputs, self.formula(inputs.T)])

    def gradients(self, inputs: Array) -> Array:
        """By central differences, which are good to nine digits."""
        steps = 1e-6 * np.diag(np.ptp(self.ranges, axis=1))
        rises = [self.formula((inputs + s).T) - self.formula((inputs - s).T) for s in steps]
        return np.asarray(np.column_stack(rises) / (2 * np.diag(steps)))


def borehole(x: Array) -> Array:
    well, influence, upper, upper_head, lower, lower_head, length, conductivity = x
    spread = np.log(influence / well)
    resistance = 1 + 2 * length * upper / (spread * well**2 * conductivity) + upper / lower
    return np.asarray(2 * np.pi * upper * (upper_head - lower_head) / (spread * resistance))


def piston(x: Array) -> Array:
    mass, area, start, spring, pressure, ambient, filling = x
    force = pressure * area + 19.62 * mass - spring * start / area
    gas = pressure * start * ambient / filling
    volume = area / (2 * spring) * (np.sqrt(force**2 + 4 * spring * gas) - force)
    return np.asarray(2 * np.pi * np.sqrt(mass / (spring + area**2 * gas / volume**2)))


def circuit(x: Array) -> Array:
    base_1, base_2, feedback, collector_1, collector_2, gain = x
    base = 12 * base_2 / (base_1 + base_2)
    load = gain * (collector_2 + 9)
    sources = (base + 0.74) * load + 11.35 * feedback + 0.74 * feedback * load / collector_1
    return np.asarray(sources / (load + feedback))


def branin(x: Array) -> Array:
    valley = x[1] - 5.1 * (x[0] / (2 * np.pi)) ** 2 + 5 * x[0] / np.pi - 6
    return np.asarray(valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(x[0]) + 10)


def ishigami(x: Array) -> Array:
    return np.asarray(np.sin(x[0]) * (1 + x[2] ** 4 / 10) + 7 * np.sin(x[1]) ** 2)


def friedman(x: Array) -> Array:
    wave = 10 * np.sin(np.pi * x[0] * x[1])
    return np.asarray(wave + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4])


def goldstein_price(x: Array) -> Array:
    a, b = x
    first = 19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2
    second = 18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2
    return np.asarray((1 + (a + b + 1) ** 2 * first) * (30 + (2 * a - 3 * b) ** 2 * second))


def franke(x: Array) -> Array:
    a, b = 9 * x
    return np.asarray(
        0.75 * np.exp(-((a - 2) ** 2 + (b - 2) ** 2) / 4)
        + 0.75 * np.exp(-((a + 1) ** 2) / 49 - (b + 1) / 10)
        + 0.5 * np.exp(-((a - 7) ** 2 + (b - 3) ** 2) / 4)
        - 0.2 * np.exp(-((a - 4) ** 2) - (b - 7) ** 2)
    )


def yielding(x: Array) -> Array:
    """The force in a bar that is elastic, and then hardens slowly."""
    strain, modulus, strength, area = x
    elastic = modulus * strain
    return np.asarray(area * np.minimum(elastic, strength + 0.1 * (elastic - strength)))


def transition(x: Array) -> Array:
    """The friction in a pipe whose flow turns turbulent."""
    speed, diameter, viscosity = x
    reynolds = speed * diameter / viscosity
    return np.asarray(np.where(reynolds < 2300, 64 / reynolds, 0.316 * reynolds**-0.25))


def wing_weight(x: Array) -> Array:
    area, fuel, aspect, sweep, pressure, taper, thickness, load, weight, paint = x
    cosine = np.cos(np.radians(sweep))
    size = 0.036 * area**0.758 * fuel**0.0035 * pressure**0.006 * (load * weight) ** 0.49
    form = (aspect / cosine**2) ** 0.6 * taper**0.04 / (100 * thickness / cosine) ** 0.3
    return np.asarray(size * form + area * paint)


def hartmann(x: Array) -> Array:
    sharpness = np.array(
        [[10, 3, 17, 3.5, 1.7, 8], [0.05, 10, 17, 0.1, 8, 14], [3, 3.5, 1.7, 10, 17, 8]]
        + [[17, 8, 0.05, 10, 0.1, 14]]
    )
    centres = 1e-4 * np.array(
        [[1312, 1696, 5569, 124, 8283, 5886], [2329, 4135, 8307, 3736, 1004, 9991]]
        + [[2348, 1451, 3522, 2883, 3047, 6650], [4047, 8828, 8732, 5743, 1091, 381]]
    )
    squares = np.sum(sharpness * (x.T[:, None, :] - centres) ** 2, axis=2)
    return np.asarray(-np.exp(-squares) @ [1, 1.2, 3, 3.2])


FUNCTIONS = {
    "borehole": Function(
        borehole,
        [(0.05, 0.15), (100, 5e4), (63070, 115600), (990, 1110), (63.1, 116), (700, 820)]
        + [(1120, 1680), (9855, 12045)],
    ),
    "piston": Function(
        piston,
        [(30, 60), (0.005, 0.02), (0.002, 0.01), (1e3, 5e3), (9e4, 1.1e5), (290, 296), (340, 360)],
    ),
    "circuit": Function(
        circuit, [(50, 150), (25, 70), (0.5, 3), (1.2, 2.5), (0.25, 1.2), (50, 300)]
    ),
    "branin": Function(branin, [(-5, 10), (0, 15)]),
    "ishigami": Function(ishigami, [(-np.pi, np.pi)] * 3),
    "friedman": Function(friedman, [(0, 1)] * 5),
    "goldstein_price": Function(goldstein_price, [(-2, 2)] * 2),
    "franke": Function(franke, [(0, 1)] * 2),
    "yielding": Function(yielding, [(1e-4, 4e-3), (7e4, 2e5), (150, 400), (10, 50)]),
    "transition": Function(transition, [(0.05, 0.3), (0.01, 0.03), (8e-7, 1.5e-6)]),
}

WING = Function(
    wing_weight,
    [(150, 200), (220, 300), (6, 10), (-10, 10), (16, 45), (0.5, 1), (0.08, 0.18), (2.5, 6)]
    + [(1700, 2500), (0.025, 0.08)],
)
HARTMANN = Function(hartmann, [(0, 1)] * 6)
