"""Every contestant trains the same tanh network on one thread, for 2 s from each of five starts.
The target is 1.05 times the lowest of the peers' median errors. The speed-up is the quickest
peer's median time to the target, over accrete's.
"""

from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from accuracy.options import require_data, shared_parser, some_of
from accuracy.programs import output_of
from race.cases import SUITES, prepare
from race.contestants import ARCHITECTURE_FLAGS, build_ours, build_peers, compiled, describe_peers
from race.results import SECONDS, Results
from race.tables import print_tables


def parse_options() -> Namespace:
    parser = shared_parser("race", __doc__)
    parser.add_argument(
        "--suite",
        choices=SUITES,
        default="main",
        help="main: eleven sets, one width each (default); other: seven more, at three widths",
    )
    ours = parser.add_mutually_exclusive_group()
    ours.add_argument(
        "--builds",
        type=some_of(ARCHITECTURE_FLAGS),
        default="plain",
        metavar="A,B",
        help="accrete's builds: plain (no architecture flag; the default), native",
    )
    ours.add_argument("--ours-binary", type=Path, metavar="PATH", help="a race_ours, ready built")
    parser.add_argument(
        "--our-seconds", type=float, default=SECONDS, metavar="S", help="shorten accrete's runs"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw error against time")
    options = parser.parse_args()
    if not 0 < options.our_seconds <= SECONDS:
        parser.error(f"--our-seconds must be above 0 and at most {SECONDS:g}")
    in_suite = [case.dataset for case in SUITES[options.suite]]
    names = options.sets or in_suite
    if strangers := [name for name in names if name not in in_suite]:
        parser.error(f"not in the {options.suite} suite: {', '.join(strangers)}")
    require_data(parser, options.data, names)
    options.cases = [case for case in SUITES[options.suite] if case.dataset in names]
    return options


def our_binaries(options: Namespace) -> dict[str, Path]:
    if options.peers_only:
        return {}
    if options.ours_binary:
        return {"accrete": options.ours_binary.resolve()}
    return {f"accrete-{name}": build_ours(name) for name in options.builds}


def describe_builds(names: list[str]) -> None:
    compiler = output_of("c++", "--version").splitlines()[0]
    for name in names:
        flags = f"-O2 -DNDEBUG {ARCHITECTURE_FLAGS[name]}".strip()
        print(f"- accrete-{name}: {compiler}, `{flags}`.")


def main() -> None:
    options = parse_options()
    results = Results(options.results)
    ours = our_binaries(options)
    if not options.reuse_peers:
        build_peers()
        results.folder.mkdir(parents=True, exist_ok=True)
        results.peers_description.write_text(describe_peers())
    with TemporaryDirectory() as scratch:
        for case in options.cases:
            problem = prepare(case, options.data, Path(scratch))
            if not options.reuse_peers:
                results.record_peers(case, problem)
            for name, binary in ours.items():
                results.record(case, problem, name, compiled(binary), options.our_seconds)
    print_tables(results, options.cases, list(ours), options.our_seconds)
    if ours and not options.ours_binary:
        describe_builds(options.builds)
    if options.plot:
        from race.plot import plot  # Matplotlib is slow to import.

        plot(results, options.cases, list(ours), options.our_seconds, options.plot)


if __name__ == "__main__":
    main()
