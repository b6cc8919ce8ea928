"""The folder of recorded curves: SET-WIDTH/CONTESTANT.json, and peers.md for the versions."""

import sys
from dataclasses import dataclass
from pathlib import Path

from race import curves
from race.cases import Case, Problem
from race.contestants import PEERS, SCHEDULED_PEERS, Contestant
from race.curves import Starts

SECONDS = 2.0
SHORT_SECONDS = 0.2
SEEDS = range(1, 6)
WARM_UP_SECONDS = 0.05


@dataclass(frozen=True)
class Results:
    folder: Path

    @property
    def peers_description(self) -> Path:
        return self.folder / "peers.md"

    def file(self, case: Case, name: str) -> Path:
        return self.folder / str(case) / f"{name}.json"

    def record(
        self, case: Case, problem: Problem, name: str, contestant: Contestant, seconds: float
    ) -> None:
        contestant(problem, WARM_UP_SECONDS, 0)  # Loads libraries and fills lazy caches.
        starts = [contestant(problem, seconds, seed) for seed in SEEDS]
        curves.save(starts, self.file(case, name))
        print(f"{case} {name}: {curves.median_error(starts, seconds):.3g}", file=sys.stderr)

    def record_peers(self, case: Case, problem: Problem) -> None:
        for name, peer in PEERS.items():
            self.record(case, problem, name, peer, SECONDS)
        for name in SCHEDULED_PEERS:
            self.record(case, problem, run_name(name, SHORT_SECONDS), PEERS[name], SHORT_SECONDS)

    def load(self, case: Case, name: str) -> Starts:
        file = self.file(case, name)
        if not file.exists():
            sys.exit(f"{file} is missing: record it by running without --reuse-peers")
        return curves.load(file)

    def load_peers(self, case: Case, limit: float) -> dict[str, Starts]:
        """Every peer's curves, as if it had been stopped at the limit."""
        runs = {name: self.load(case, run_name(name, limit)) for name in PEERS}
        return {
            name: [curves.improvements(curve, limit) for curve in starts]
            for name, starts in runs.items()
        }


def run_name(peer: str, limit: float) -> str:
    return f"{peer}-short" if peer in SCHEDULED_PEERS and limit == SHORT_SECONDS else peer
