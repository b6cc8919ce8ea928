"""Building and running the contestants."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from accuracy.programs import ROOT, blas_in_use, output_of
from race.cases import Problem
from race.curves import Curve, Stopwatch, TimeIsUp, improvements

type Contestant = Callable[[Problem, float, int], Curve]  # problem, seconds, seed

PEERS_BUILD = ROOT / "build" / "race-peers"
ARCHITECTURE_FLAGS = {"plain": "", "native": "-march=native"}


def compiled(*command: object, keep: tuple[str, ...] = ()) -> Contestant:
    def run(problem: Problem, seconds: float, seed: int) -> Curve:
        output = output_of(*command, problem.file, problem.hidden, seconds, seed, keep=keep)
        lines = map(str.split, output.splitlines())
        return improvements(((float(time), float(mse)) for time, mse in lines), seconds)

    return run


def compiled_peer(name: str) -> Contestant:
    return compiled(PEERS_BUILD / "race_peers", name, keep=("GLIBC_TUNABLES",))


def python_peer(module: str, function: str = "train", **settings: str) -> Contestant:
    def run(problem: Problem, seconds: float, seed: int) -> Curve:
        # Imported late: a run that reuses the peers' curves should not wait for PyTorch.
        train = getattr(import_module(f"race.{module}"), function)
        stopwatch = Stopwatch(seconds)
        with suppress(TimeIsUp), warnings.catch_warnings(action="ignore"):
            train(problem, stopwatch, seed, **settings)
        return improvements(stopwatch.points, seconds)

    return run


PEERS = {
    "fann": compiled_peer("fann"),
    "alglib": compiled_peer("alglib"),
    "opencv": compiled_peer("opencv"),
    "ceres": compiled_peer("ceres"),
    "sklearn_lbfgs": python_peer("sklearn_lbfgs"),
    "torch_lbfgs": python_peer("pytorch", "train_lbfgs"),
    "torch_adam": python_peer("pytorch", "train_adam"),
    "jax_lbfgs": python_peer("jax_optax", "train_lbfgs"),
    "jax_adam": python_peer("jax_optax", "train_adam"),
    # Float iterates twice as fast but stalls on ill-conditioned sets, so both precisions race.
    "blas_lm": python_peer("blas_lm", precision="float64"),
    "blas_lm_float": python_peer("blas_lm", precision="float32"),
}
# These plan for their time limit, so a shorter limit needs a run of its own.
SCHEDULED_PEERS = ("torch_adam", "jax_adam")


def build(source: Path, folder: Path, target: str, *definitions: str) -> None:
    output_of("cmake", "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=Release", *definitions)
    output_of("cmake", "--build", folder, "--target", target)


def build_peers() -> None:
    build(Path(__file__).parent / "peers", PEERS_BUILD, "race_peers")


def build_ours(name: str) -> Path:
    folder = ROOT / "build" / f"race-{name}"
    options = ("-DACCRETE_BUILD_BENCHMARKS=ON", "-DACCRETE_BUILD_PROGRAM=OFF")
    build(ROOT, folder, "race_ours", *options, f"-DACCRETE_ARCH={ARCHITECTURE_FLAGS[name]}")
    return folder / "bin" / "race_ours"


def describe_peers() -> str:
    def debian(package: str) -> str:
        return output_of("dpkg-query", "-W", "-f", "${Version}", package)

    return (
        f"- From Debian, as it builds them (`-O2`, no architecture flag): "
        f"FANN {debian('libfann-dev')}, ALGLIB {debian('libalglib-dev')}, "
        f"OpenCV {debian('libopencv-ml-dev')}, Ceres {debian('libceres-dev')}. "
        f"The code that calls them is built with `-O3 -DNDEBUG`.\n"
        f"- From conda-forge, with kernels picked at run time: "
        f"scikit-learn {version('scikit-learn')}, PyTorch {version('torch')}, "
        f"JAX {version('jax')}, optax {version('optax')}, "
        f"NumPy {version('numpy')}, SciPy {version('scipy')}. "
        f"BLAS: {blas_in_use()}, the faster of OpenBLAS and MKL on this processor.\n"
    )
