"""How good the prediction intervals are."""

from statistics import mean

import numpy as np
import pandas as pd

LEVEL = 0.9


def interval_figures(targets: pd.DataFrame, predicted: pd.DataFrame) -> dict[str, float]:
    """Score's fields on intervals, each figure averaged over the targets."""
    by_fifth, relative_widths, coverages = [], [], []
    for name in targets:
        actual = targets.loc[predicted.index, name]
        value, low, high = (predicted[name + suffix] for suffix in ("", "_low", "_high"))
        covered = actual.between(low, high)
        coverages.append(covered.mean())
        # Fifths of equal count: fifths of equal length can be nearly empty.
        by_fifth.append(
            covered.groupby(pd.qcut(value.rank(method="first"), 5, labels=False)).mean()
        )
        constant_width = 2 * (actual - value).abs().quantile(LEVEL)
        relative_widths.append((high - low).mean() / constant_width)
    return {
        "coverage": float(mean(coverages)),
        "lowest_fifth_coverage": float(np.mean(by_fifth, axis=0).min()),
        "relative_width": float(mean(relative_widths)),
    }
