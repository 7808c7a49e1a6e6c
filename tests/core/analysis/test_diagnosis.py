from dataclasses import replace

import numpy as np
import pytest

from linviz.core.analysis.diagnosis import diagnosis_of
from linviz.core.data.generators import Recipe, blank, generate
from linviz.core.training.experiment import Experiment
from linviz.core.training.fitting import train
from linviz.core.training.settings import Settings
from linviz.core.work import complete

OVERLAPPING, SEPARABLE = generate(Recipe("overlapping")), generate(Recipe())

CASES = {
    "no-minimum": (SEPARABLE, {}),
    "collapse": (OVERLAPPING, {"cost": "perceptron", "step_length": 0.3}),
    "diverged": (OVERLAPPING, {"step_length": 100, "lam": 1}),
    "oscillating": (OVERLAPPING, {"step_length": 40}),
    "overshoot": (OVERLAPPING, {"optimizer": "newton", "step_rule": "fixed", "start": (3, -6, 5)}),
    "no-curvature": (OVERLAPPING, {"optimizer": "newton", "start": (1e5, 0, 0)}),
    "badly-scaled": (generate(Recipe("badly-scaled")), {}),
    "rounding": (replace(OVERLAPPING, x=OVERLAPPING.x + 1.7e9), {"optimizer": "newton"}),
    "jitter": (OVERLAPPING, {"optimizer": "sgd", "batch": 1}),
    "step-limit": (OVERLAPPING, {"steps": 5, "step_length": 3}),
    "weight-limit": (SEPARABLE, {"max_norm": 2}),
    "unavailable": (OVERLAPPING, {"optimizer": "newton", "cost": "hinge"}),
    "converged": (OVERLAPPING, {"optimizer": "newton"}),
    "naive-bayes": (OVERLAPPING, {"model": "naive-bayes"}),
    "empty-class": (OVERLAPPING.with_class("green"), {}),
    "one-class": (OVERLAPPING.subset(OVERLAPPING.labels == 1), {}),
    "no-points": (blank(), {}),
}


def diagnosed(data, settings):
    run = complete(train(Experiment(data, settings)))
    return run, complete(diagnosis_of(run))


@pytest.mark.parametrize("kind", CASES)
def test_each_ending_is_recognized_and_its_remedies_help(kind):
    data, changes = CASES[kind]
    run, diagnosis = diagnosed(data, Settings(**changes))
    assert diagnosis.kind == kind
    assert diagnosis.remedies or kind == "converged"
    for remedy in diagnosis.remedies:
        if remedy.changes:
            after, then = diagnosed(data, replace(run.experiment.settings, **remedy.changes))
            assert then.kind != kind or after.costs[-1] < run.costs[-1], remedy.label


def test_every_run_gets_one_sentence():
    rng = np.random.default_rng(1)
    for _ in range(150):
        settings = Settings(
            cost=str(rng.choice(["perceptron", "softmax", "squared-hinge"])),
            optimizer=str(rng.choice(["gd", "newton", "adam", "sgd", "random-search"])),
            step_length=10.0 ** rng.integers(-6, 7),
            lam=float(rng.choice([0, 0.1])),
            steps=int(rng.choice([0, 1, 15])),
        )
        data = generate(Recipe(str(rng.choice(["separable", "xor", "badly-scaled"])), int(rng.choice([2, 20]))))
        sentence = diagnosed(data, settings)[1].sentence
        assert sentence.endswith(".") and ". " not in sentence
        assert not {"nan", "inf", "–"} & set(sentence.lower().replace(",", " ").split())
