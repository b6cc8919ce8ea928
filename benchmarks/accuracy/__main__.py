"""Error on unseen rows, and time per fit on one thread. Row i is a test row of fold i mod 5; sets
under 2,000 rows pool all five folds and larger ones use the first. The error is the RMSE in units
of each target's standard deviation, or the share of rows in the wrong class.
"""

from argparse import Namespace
from importlib.metadata import version

from accuracy.datasets import DATASETS
from accuracy.folds import Task
from accuracy.options import add_program, require_data, shared_parser, some_of
from accuracy.ours import score_ours
from accuracy.peers import peers_for, score_peer
from accuracy.programs import blas_in_use
from accuracy.results import Results, Scores
from accuracy.tables import print_tables


def parse_options() -> Namespace:
    parser = shared_parser("accuracy", __doc__)
    parser.add_argument(
        "--efforts",
        type=some_of(("quick", "normal", "thorough")),
        default="normal,quick",
        metavar="A,B",
        help="accrete's efforts (default: normal,quick)",
    )
    add_program(parser)
    options = parser.parse_args()
    options.sets = options.sets or list(DATASETS)
    require_data(parser, options.data, options.sets)
    return options


def main() -> None:
    options = parse_options()
    results = Results(options.results)
    efforts = [] if options.peers_only else options.efforts
    if not options.reuse_peers:
        results.folder.mkdir(parents=True, exist_ok=True)
        results.peers_description.write_text(
            f"The peers are scikit-learn {version('scikit-learn')}'s, on {blas_in_use()}, "
            f"and CatBoost {version('catboost')}.\n"
        )
    tasks = {name: Task.read(DATASETS[name], options.data) for name in options.sets}
    scores: Scores = {}
    for name, task in tasks.items():
        peers = peers_for(task.dataset)
        for peer in [] if options.reuse_peers else peers:
            results.save(name, peer, score_peer(peer, task))
        for effort in efforts:
            results.save(name, effort, score_ours(options.program.resolve(), effort, task))
        scores[name] = {entrant: results.load(name, entrant) for entrant in peers + efforts}
    print_tables(scores, efforts, [name for name, task in tasks.items() if task.large])
    print(f"\n{results.peers_description.read_text()}", end="")


if __name__ == "__main__":
    main()
