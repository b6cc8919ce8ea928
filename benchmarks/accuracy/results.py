"""The folder of results: SET/CONTESTANT.json."""

import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Score:
    error: float
    seconds: float  # per fit
    test_rows: int
    # Only accrete has the rest, and intervals only for regression.
    flagged: float | None = None
    coverage: float | None = None
    lowest_fifth_coverage: float | None = None
    relative_width: float | None = None


type Scores = dict[str, dict[str, Score]]  # by set, then by contestant


@dataclass(frozen=True)
class Results:
    folder: Path

    @property
    def peers_description(self) -> Path:
        return self.folder / "peers.md"

    def file(self, dataset: str, name: str) -> Path:
        return self.folder / dataset / f"{name}.json"

    def save(self, dataset: str, name: str, score: Score) -> None:
        file = self.file(dataset, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(asdict(score)))
        print(f"{dataset} {name}: {score.error:.4g} in {score.seconds:.3g} s", file=sys.stderr)

    def load(self, dataset: str, name: str) -> Score:
        file = self.file(dataset, name)
        if not file.exists():
            sys.exit(f"{file} is missing: record it by running without --reuse-peers")
        return Score(**json.loads(file.read_text()))
