"""Boosted trees, which give a second opinion on the ranker's favourites. They are kept and run as plain arrays."""

from collections.abc import Mapping, Sequence

import numpy as np

from mtc.engine.arrays import Array, Arrays, starts_of

_TREES, _DEPTH = 60, 5
_RATE = 0.14


def fit_forest(features: Array, is_right: Array, seed: int) -> Arrays:
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(
        learning_rate=_RATE,
        max_iter=_TREES,
        max_depth=_DEPTH,
        max_leaf_nodes=12,
        l2_regularization=3,
        max_features=0.2,
        max_bins=31,
        early_stopping=False,
        random_state=seed,
    ).fit(features, is_right)
    # scikit-learn has no public way to these trees; a test checks that the copy answers as the model does.
    trees = [tree.nodes for [tree] in model._predictors]
    sizes = np.array([len(tree) for tree in trees])
    nodes, roots = np.concatenate(trees), starts_of(sizes)
    children = np.column_stack([nodes["left"], nodes["right"]]) + np.repeat(roots, sizes)[:, None]
    return {
        "roots": roots,
        "feature": nodes["feature_idx"].astype(np.int32),
        "threshold": nodes["num_threshold"].copy(),
        # A leaf leads to itself, so every path can be walked for the same number of steps.
        "children": np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children),
        "value": nodes["value"] + model._baseline_prediction.item() / len(trees),
    }


def log_odds(forest: Mapping[str, Array], features: Array) -> Array:
    rows, nodes = np.arange(len(features))[:, None], forest["roots"]
    for _ in range(_DEPTH):
        goes_right = features[rows, forest["feature"][nodes]] > forest["threshold"][nodes]
        nodes = forest["children"].take(2 * nodes + goes_right)
    total: Array = forest["value"][nodes].sum(axis=1)
    return total


def joined(forests: Sequence[Arrays]) -> Arrays:
    """One larger forest whose answer is the mean of theirs."""
    starts = starts_of(np.array([len(forest["value"]) for forest in forests]))
    moved = [
        {**forest, "roots": forest["roots"] + start, "children": forest["children"] + start}
        for forest, start in zip(forests, starts, strict=True)
    ]
    whole = {name: np.concatenate([forest[name] for forest in moved]) for name in moved[0]}
    return {**whole, "value": whole["value"] / len(forests)}
