"""The scikit-learn classifiers, each handed back as dense layers that give a log-odds."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from transforms.content.arrays import Flags, Floats
from transforms.network import Network

_HIDDEN_UNITS = 32
_BATCH = 512
_RATES = (2e-3, 2e-3, 2e-3, 2e-3, 6e-4, 2e-4)
_LEAST_ROWS_AN_EPOCH = 100 * _BATCH
# Every row of a page shares the page's features, so a network would learn the pages by heart.
_DROPOUT = 0.1
_WEIGHT_DECAY = 1.0


def fit_mlp(rows: Floats, labels: Flags, weights: Floats, seed: int) -> Network:
    """Fit a network with one hidden layer."""
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + 0.05
    picks = np.resize(np.arange(len(rows)), max(len(rows), _LEAST_ROWS_AN_EPOCH))
    rows, labels, weights = (rows[picks] - centre) / scale, labels[picks], weights[picks]
    random = np.random.default_rng(seed)
    masks = ((random.random((4099, rows.shape[1])) > _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)
    mlp = MLPClassifier(
        (_HIDDEN_UNITS,),
        alpha=_WEIGHT_DECAY,
        batch_size=_BATCH,
        max_iter=1,
        warm_start=True,
        random_state=np.random.RandomState(seed),
    )
    for rate in _RATES:
        masked = masks[random.integers(len(masks), size=len(rows))]
        masked *= rows
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            mlp.set_params(learning_rate_init=rate).fit(masked, labels, weights)
    return _unscaled(list(zip(mlp.coefs_, mlp.intercepts_, strict=True)), centre, scale)


def fit_svm(rows: Floats, labels: Flags, weights: Floats, seed: int) -> Network:
    """Fit a linear support vector machine."""
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + 0.05
    rows = (rows - centre) / scale
    svm = LinearSVC(C=min(1.0, 100 / len(rows)), dual=False, tol=1e-3, random_state=seed)
    svm.fit(rows, labels, weights)
    return _unscaled([_calibrated(svm.coef_[0], rows, labels, weights)], centre, scale)


def fit_bayes(rows: Floats, labels: Flags, weights: Floats, seed: int) -> Network:
    """Fit Bernoulli naive Bayes on features scaled from 0 to 1, where its log-odds is linear."""
    low, scale = rows.min(axis=0), np.ptp(rows, axis=0) + 1e-3
    rows = (rows - low) / scale
    present = BernoulliNB(binarize=None).fit(rows, labels, weights).feature_log_prob_
    odds = present - np.log1p(-np.exp(present))
    return _unscaled([_calibrated(odds[1] - odds[0], rows, labels, weights)], low, scale)


def fit_logistic(rows: Floats, labels: Flags, weights: Floats) -> Network:
    """Fit a strongly regularised logistic regression, for few rows of many features."""
    centre, scale = rows.mean(axis=0), rows.std(axis=0) + 0.05
    fitted = LogisticRegression(C=0.02, max_iter=300).fit((rows - centre) / scale, labels, weights)
    return _unscaled([(fitted.coef_.T, fitted.intercept_)], centre, scale)


def _calibrated(
    slopes: Floats, rows: Floats, labels: Flags, weights: Floats
) -> tuple[Floats, Floats]:
    """Scale and shift a linear score into a log-odds."""
    fitted = LogisticRegression().fit((rows @ slopes)[:, None], labels, weights)
    return slopes[:, None] * fitted.coef_[0, 0], fitted.intercept_


def _unscaled(layers: list[tuple[Floats, Floats]], centre: Floats, scale: Floats) -> Network:
    """Fold the scaling of the features into the first layer."""
    weights = layers[0][0] / scale[:, None]
    layers = [(weights, layers[0][1] - centre @ weights), *layers[1:]]
    return Network(tuple((w.astype(np.float32), b.astype(np.float32)) for w, b in layers))


CLASSIFIERS: dict[str, Callable[[Floats, Flags, Floats, int], Network]] = {
    "mlp": fit_mlp,
    "svm": fit_svm,
    "bayes": fit_bayes,
}
