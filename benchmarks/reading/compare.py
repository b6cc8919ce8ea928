"""Writes a large numeric CSV file, and times accrete and pandas' default reader on it."""

import argparse
import io
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PANDAS = """
import sys, time, pandas
start = time.perf_counter()
table = pandas.read_csv(sys.argv[1])
print(time.perf_counter() - start, table.size, sum(table[name].sum() for name in table))
"""


class Reading(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the whole process, so with Python's start
    peak_bytes: int
    cells: int
    total: float


def write_table(path: Path, size: float, columns: int, digits: int) -> None:
    """Normal numbers, in a repeated block that is too long for a branch predictor to learn."""
    numbers = np.random.default_rng(1).normal(size=(max(1, 500_000 // columns), columns))
    block = io.BytesIO()
    np.savetxt(block, numbers, fmt=f"%.{digits}g", delimiter=",")
    with path.open("wb") as file:
        file.write(",".join(f"x{c + 1}" for c in range(columns)).encode() + b"\n")
        while file.tell() < size:
            file.write(block.getbuffer())


def measure(*command: str | Path) -> Reading:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    seconds, cells, total = output.split()
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Reading(float(seconds), cpu_seconds, usage.ru_maxrss * 1024, int(cells), float(total))


def build() -> Path:
    folder = ROOT / "build" / "reading"
    options = ["-DACCRETE_BUILD_BENCHMARKS=ON", "-DACCRETE_BUILD_PROGRAM=OFF"]
    configure = ["cmake", "-S", str(ROOT), "-B", str(folder), *options]
    for command in (configure, ["cmake", "--build", str(folder), "--target", "read_table"]):
        subprocess.run(command, stdout=sys.stderr, check=True)
    return folder / "bin" / "read_table"


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/reading/run", description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=1, help="size of the file (1)")
    parser.add_argument("--columns", type=int, default=20, help="numbers in a row (20)")
    parser.add_argument("--digits", type=int, default=6, help="significant digits (6)")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest counts (3)")
    parser.add_argument("--program", type=Path, help="a read_table that is built already")
    options = parser.parse_args()

    program = options.program.resolve() if options.program else build()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        write_table(path, options.gigabytes * 1e9, options.columns, options.digits)
        rounds = [
            (measure(program, path), measure(sys.executable, "-c", PANDAS, path))
            for _ in range(options.repeats)
        ]
    ours, pandas = (min(readings) for readings in zip(*rounds, strict=True))
    if ours.cells != pandas.cells or not math.isclose(ours.total, pandas.total, rel_tol=1e-6):
        sys.exit(f"the readers disagree: {ours} and {pandas}")

    print("| reader | seconds | CPU seconds | peak memory, MB | over the numbers as doubles |")
    print("|---|---|---|---|---|")
    for name, reading in (("accrete", ours), ("pandas", pandas)):
        print(
            f"| {name} | {reading.seconds:.2f} | {reading.cpu_seconds:.2f} "
            f"| {reading.peak_bytes / 1e6:.0f} | {reading.peak_bytes / (8 * reading.cells):.2f} |"
        )
    print(f"\naccrete is {pandas.seconds / ours.seconds:.1f} times as fast.")


if __name__ == "__main__":
    main()
