"""The command-line options that the benchmarks share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from accuracy.datasets import DATASETS
from accuracy.programs import ROOT


def some_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = list(dict.fromkeys(text.split(",")))
        for name in names:
            if name not in choices:
                raise ArgumentTypeError(f"{name!r} is not one of {', '.join(choices)}")
        return names

    return parse


def shared_parser(benchmark: str, description: str | None) -> ArgumentParser:
    parser = ArgumentParser(prog=f"benchmarks/{benchmark}/run", description=description)
    parser.add_argument(
        "data",
        type=Path,
        metavar="DATA_FOLDER",
        help="holds SET.csv for each set: a header, inputs first, targets last, NA for missing",
    )
    parser.add_argument("--sets", type=some_of(DATASETS), metavar="A,B", help="only these sets")
    parser.add_argument(
        "--results",
        type=Path,
        metavar="DIR",
        default=ROOT / "build" / f"{benchmark}-results",
        help=f"where results are stored (default: build/{benchmark}-results)",
    )
    parser.add_argument("--reuse-peers", action="store_true", help="use the peers' stored results")
    parser.add_argument("--peers-only", action="store_true", help="leave accrete out")
    return parser


def add_program(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--program",
        type=Path,
        default=ROOT / "examples" / "run",
        metavar="PATH",
        help="a built accrete program to use in place of examples/run",
    )


def require_data(parser: ArgumentParser, folder: Path, names: Iterable[str]) -> None:
    for name in names:
        if not (path := DATASETS[name].path(folder)).is_file():
            parser.error(f"{path} is missing")
