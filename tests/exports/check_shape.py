"""check_shape.py FOLDER PROGRAM C_COMPILER: declared trends and bounds hold in the program and in
both exports, for random data that need not obey them, and far outside those. The C is called through
ctypes, which also tests its external linkage."""

import ctypes
import io
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from cases import skip

try:
    import numpy
    import onnxruntime  # type: ignore[import-untyped]
except ImportError as error:
    skip(f"{sys.executable} lacks {error.name}; set ACCRETE_PYTHON to one that has it")

# From inputs, a row each, to the value and the two ends of each target: rows × 3 × targets
Subject = Callable[[numpy.ndarray], numpy.ndarray]
BOUNDS = (-0.5, 1.0)
# For y and z: 1 if it rises with a, b or c, and -1 if it falls
TRENDS = numpy.array([[1, -1, 0], [1, 0, 0]])
DECLARED = ["--rising", "a", "--falling", "y:b", "--bounds", "y={}:{}".format(*BOUNDS)]


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


def fit(model: Path, program: str, seed: int, rows: int) -> None:
    random = numpy.random.default_rng(seed)
    x = random.uniform(0.1, 2, (rows, 3))
    waves = numpy.sin(x @ random.normal(size=(3, 2)) * seed)
    y = x @ TRENDS.T + 0.3 * waves + random.normal(size=(rows, 2)) * 0.1 * x[:, :1] * (seed % 2)
    y[:, 0] = y[:, 0].clip(*BOUNDS)
    data = model.with_suffix(".csv")
    numpy.savetxt(data, numpy.hstack([x, y]), delimiter=",", header="a,b,c,y,z", comments="")
    run(program, "fit", data, "-t", "y,z", *DECLARED, "--effort", "quick", "-o", model)


def in_program(model: Path, program: str) -> Subject:
    def answer(x: numpy.ndarray) -> numpy.ndarray:
        data = model.with_suffix(".csv")
        numpy.savetxt(data, x, delimiter=",", header="a,b,c", comments="")
        text = io.StringIO(run(program, "predict", model, data, "--interval", 0.99))
        table = numpy.loadtxt(text, delimiter=",", skiprows=1, usecols=range(6))
        return table.reshape(-1, 2, 3).transpose(0, 2, 1)

    return answer


def in_c(model: Path, program: str, compiler: str) -> Subject:
    source, library = model.with_suffix(".c"), model.with_suffix(".so")
    run(program, "export", model, "-o", source, "--name", "m", "--interval", 0.99)
    run(compiler, "-std=c99", "-Wall", "-Werror", "-shared", "-fPIC", source, "-o", library, "-lm")
    interval = ctypes.CDLL(str(library)).m_interval

    def answer(x: numpy.ndarray) -> numpy.ndarray:
        results = numpy.zeros((len(x), 3, 2))
        for row, result in zip(x, results, strict=True):
            interval(*(ctypes.c_void_p(part.ctypes.data) for part in (row, *result)))
        return results

    return answer


def in_onnx(model: Path, program: str) -> Subject:
    run(program, "export", model, "-o", model.with_suffix(".onnx"), "--interval", 0.99)
    session = onnxruntime.InferenceSession(model.with_suffix(".onnx"))
    return lambda x: numpy.stack(session.run(["value", "low", "high"], {"x": x}), axis=1)


def breaches(subject: Subject) -> int:
    random = numpy.random.default_rng(0)
    x = 1 + random.normal(size=(1000, 3)) * 10 ** random.uniform(-1, 2, (1000, 1))
    here = subject(x)
    count = numpy.sum(~((here[:, :, 0] >= BOUNDS[0]) & (here[:, :, 0] <= BOUNDS[1])))
    for i in range(2):
        step = 10 ** random.uniform(-3, 1, (len(x), 1)) * numpy.eye(3)[i]
        rises = (subject(x + step) - here) * TRENDS[:, i]
        count += numpy.sum(~(rises >= -1e-12 * (1 + abs(here)))) + (rises.max() < 0.01)
    return int(count)


def main(folder: Path, program: str, compiler: str) -> bool:
    folder.mkdir(parents=True, exist_ok=True)
    total = 0
    for seed, rows in enumerate([8, 40, 90, 1500]):
        model = folder / f"shape{seed}.json"
        fit(model, program, seed, rows)
        subjects = (
            in_program(model, program),
            in_c(model, program, compiler),
            in_onnx(model, program),
        )
        counts = [breaches(subject) for subject in subjects]
        print(f"{rows} rows: breaches in the program, C and ONNX:", *counts)
        total += sum(counts)
    return total == 0


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1]).resolve() / "shape", sys.argv[2], sys.argv[3]))
