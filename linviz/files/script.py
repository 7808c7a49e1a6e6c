"""A classifier as a short Python script that needs only numpy.

Users' names enter the script only as literals made by `repr`, never as code, comments or docstrings.
"""

from collections.abc import Iterable

from linviz.files.labels import typed_labels
from linviz.files.report import Report
from linviz.files.scikit_learn import scikit_learn_call

_WIDTH = 92

_NUMBERS = '''
def scores(X):
    """X has a row for each point and a column for each of FEATURES. A data frame's columns are found by name."""
    if set(FEATURES) <= set(X.keys() if hasattr(X, "iloc") else getattr(X, "columns", ())):
        X = X[FEATURES]
    X = np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float)
    if X.ndim < 2:
        X = X.reshape((-1, 1) if len(FEATURES) == 1 else (1, -1))
    if X.shape[1] != len(FEATURES) or not np.isfinite(X).all():
        raise ValueError(f"Each point needs {len(FEATURES)} finite numbers.")
    return X @ WEIGHTS.T + BIAS
'''

_DOCUMENTS = '''
COLUMNS = {}
for column, feature in enumerate(FEATURES):
    COLUMNS.setdefault(feature.partition(" ")[0], []).append(column)  # "word copy" counts "word" again


def scores(X):
    """X is a list of texts. A word is a lower-cased run of two or more word characters."""
    rows = []
    for text in [X] if isinstance(X, str) else X:
        columns = [column for word in re.findall(r"\\b\\w\\w+\\b", text.lower()) for column in COLUMNS.get(word, [])]
        rows.append(WEIGHTS[..., columns].sum(axis=-1) + BIAS)
    return np.reshape(rows, (len(rows), *np.shape(BIAS)))
'''

_PREDICT_TWO = '''
def predict(X):
    """The second class where the score is positive, else the first."""
    return CLASSES[(scores(X) > 0).astype(int)]
'''

_PREDICT_MANY = '''
def predict(X):
    """The class with the highest score."""
    return CLASSES[scores(X).argmax(axis=1)]
'''


def script(report: Report) -> str:
    """The source of a module whose `predict(X)` returns class labels."""
    w, documents = report.w.tolist(), report.run.experiment.data.texts is not None
    if len(w) == 1:
        bias, weights = repr(w[0][0]), _literal(w[0][1:])
    else:
        bias = f"np.array({_literal(row[0] for row in w)})"
        weights = "[\n" + "".join(f"    {_literal(row[1:], '    ')},\n" for row in w) + "]"
    lines = [
        '"""A linear classifier from linviz. Call predict(X).',
        "",
        f"Objective: {report.objective}.",
        f"The weights are those of step {report.step}, in the data's own units.",
        '"""',
        "",
        *(["import re", ""] if documents else []),
        "import numpy as np",
        "",
        f"CLASSES = np.array({_literal(typed_labels(report.classes))})",
        f"FEATURES = {_literal(report.features)}",
        f"BIAS = {bias}",
        f"WEIGHTS = np.array({weights})",
        _DOCUMENTS if documents else "\n" + _NUMBERS,
        _PREDICT_TWO if len(w) == 1 else _PREDICT_MANY,
        "",
        *_equivalent(report),
    ]
    return "\n".join(lines) + "\n"


def _equivalent(report: Report) -> list[str]:
    call = scikit_learn_call(report.run.experiment)
    if call is None:
        return ["# scikit-learn has no equivalent of these settings."]
    which = f"the {report.training_points:,} training points"
    return [
        f"# The equivalent in scikit-learn, where X and y are {which}. It finds the end of a finished run.",
        "#",
        *(f"#     {line}" for line in call.splitlines()),
    ]


def _literal(items: Iterable[object], indent: str = "") -> str:
    """A list, on as many lines as it needs."""
    lines = [""]
    for text in map(repr, items):
        if lines[-1] and len(indent) + len(lines[-1]) + len(text) > _WIDTH:
            lines.append("")
        lines[-1] += f"{text}, "
    if len(lines) == 1:
        return f"[{lines[0].removesuffix(', ')}]"
    return "[\n" + "".join(f"{indent}    {line.rstrip()}\n" for line in lines) + f"{indent}]"
