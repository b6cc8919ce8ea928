"""accrete, through its program."""

import json
from io import StringIO
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import pandas as pd

from accuracy.folds import Task
from accuracy.intervals import LEVEL, interval_figures
from accuracy.programs import output_of
from accuracy.results import Score

UNFLAGGED = ("ok", "imputed")


def score_ours(program: Path, effort: str, task: Task) -> Score:
    classes = task.dataset.classes
    fit_options = ["--target", ",".join(task.targets), *(["--classes"] if classes else [])]
    fit_options += ["--effort", effort, "--threads", "1", "--json"]
    predict_options = [] if classes else ["--interval", LEVEL]
    # Kept as text, so that the program sees each cell as the file has it.
    cells = pd.read_csv(task.path, dtype=str, na_filter=False)
    predictions, seconds = [], []
    with TemporaryDirectory() as folder:
        train, unseen, model = (Path(folder, n) for n in ("train.csv", "test.csv", "model.json"))
        for test in task.test_masks():
            cells[~test].to_csv(train, index=False)
            cells.loc[test, task.inputs.columns].to_csv(unseen, index=False)
            summary = output_of(program, "fit", train, *fit_options, "-o", model)
            seconds.append(json.loads(summary)["seconds"])
            table = output_of(program, "predict", model, unseen, *predict_options)
            predictions.append(pd.read_csv(StringIO(table)).set_index(cells.index[test]))
    pooled = pd.concat(predictions)
    return Score(
        task.error(pooled),
        mean(seconds),
        len(pooled),
        flagged=float((~pooled["status"].str.split(":").str[0].isin(UNFLAGGED)).mean()),
        **({} if classes else interval_figures(task.targets, pooled)),
    )
