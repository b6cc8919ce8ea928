"""The six peers, on standardised numbers with one-hot text and mean imputation."""

import warnings
from collections.abc import Callable
from statistics import mean
from time import perf_counter
from typing import Any

import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from sklearn import ensemble
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.multioutput import MultiOutputRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from accuracy.datasets import Dataset
from accuracy.folds import Task
from accuracy.gaussian_process import GaussianProcess
from accuracy.results import Score

type Estimator = Any  # scikit-learn has no type for "has fit and predict".

MANY_ROWS = 5000


def mlp_default(dataset: Dataset, rows: int) -> Estimator:
    return (MLPClassifier if dataset.classes else MLPRegressor)(random_state=0)


def mlp_tuned(dataset: Dataset, rows: int) -> Estimator:
    tanh = {
        "activation": ["tanh"],
        "solver": ["lbfgs"],
        "max_iter": [1000],
        "tol": [1e-9],  # The default stops long before the iterations are used up.
        "hidden_layer_sizes": [(10,), (50,)] if rows < MANY_ROWS else [(50,)],
        "alpha": [0.001, 0.1, 3] if rows < MANY_ROWS else [0.001, 1],
    }
    relu = {"hidden_layer_sizes": [(128, 128)], "early_stopping": [True]}
    return GridSearchCV(
        mlp_default(dataset, rows),
        [tanh, relu],
        scoring="accuracy" if dataset.classes else "neg_mean_squared_error",
        cv=ShuffleSplit(1, test_size=0.2, random_state=0),
    )


def boosting(dataset: Dataset, rows: int) -> Estimator:
    if dataset.classes:
        return ensemble.HistGradientBoostingClassifier(random_state=0)
    trees = ensemble.HistGradientBoostingRegressor(
        max_iter=1000, early_stopping=True, min_samples_leaf=5, random_state=0
    )
    return MultiOutputRegressor(trees) if dataset.targets > 1 else trees


def extra_trees(dataset: Dataset, rows: int) -> Estimator:
    forest = ensemble.ExtraTreesClassifier if dataset.classes else ensemble.ExtraTreesRegressor
    return forest(100, random_state=0)


def catboost(dataset: Dataset, rows: int) -> Estimator:
    kind = CatBoostClassifier if dataset.classes else CatBoostRegressor
    trees = kind(thread_count=1, verbose=False, allow_writing_files=False)
    return MultiOutputRegressor(trees) if dataset.targets > 1 else trees


PEERS: dict[str, Callable[[Dataset, int], Estimator]] = {
    "mlp_default": mlp_default,
    "mlp_tuned": mlp_tuned,
    "boosting": boosting,
    "extra_trees": extra_trees,
    "gp": lambda dataset, rows: GaussianProcess(),
    "catboost": catboost,
}


def peers_for(dataset: Dataset) -> list[str]:
    return [name for name in PEERS if not (name == "gp" and dataset.classes)]


def input_encoder() -> Estimator:
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (one_hot, make_column_selector(dtype_exclude="number")), remainder=SimpleImputer()
    )
    return make_pipeline(columns, StandardScaler())


def score_peer(name: str, task: Task) -> Score:
    classes = task.dataset.classes
    predictions, seconds = [], []
    for test in task.test_masks():
        encoder, scaler = input_encoder(), StandardScaler()
        x = encoder.fit_transform(task.inputs[~test])
        y = task.targets[~test].to_numpy()
        y = (y if classes else scaler.fit_transform(y)).squeeze()
        estimator = PEERS[name](task.dataset, len(x))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            start = perf_counter()
            estimator.fit(x, y)
            seconds.append(perf_counter() - start)
        predicted = estimator.predict(encoder.transform(task.inputs[test])).reshape(test.sum(), -1)
        predicted = predicted if classes else scaler.inverse_transform(predicted)
        predictions.append(pd.DataFrame(predicted, task.targets.index[test], task.targets.columns))
    pooled = pd.concat(predictions)
    return Score(task.error(pooled), mean(seconds), len(pooled))
