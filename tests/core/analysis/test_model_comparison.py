import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.naive_bayes import MultinomialNB

from linviz.core.analysis.model_comparison import LOGISTIC, NAIVE_BAYES, model_comparison
from linviz.core.data.generators import Recipe, blank, generate
from linviz.core.models.scores import margins, scores
from linviz.core.work import complete
from tests.core.samples import blobs, dataset, documents, experiment


def logistic(data, lam):
    return LogisticRegression(C=1 / (2 * lam * len(data)), tol=1e-11, solver="newton-cg").fit(data.x, data.labels)


def test_the_comparison_matches_scikit_learn_on_the_experiments_holdout():
    chosen = experiment(documents(150), holdout=0.4, lam=0.01, cost="hinge", unit_norm=True)
    found, train, test = complete(model_comparison(chosen)), chosen.split.train, chosen.split.test
    assert (found.lam, found.test_points, found.sizes[-1]) == (0.01, 60, 90)
    models = MultinomialNB().fit(train.x, train.labels), logistic(train, 0.01)
    losses = [log_loss(test.labels, model.predict_proba(test.x)) for model in models]
    for contender, model, loss in zip((found.naive_bayes, found.logistic), models, losses, strict=True):
        assert contender.accuracy == contender.accuracies[-1] == pytest.approx(model.score(test.x, test.labels))
        assert contender.log_loss == pytest.approx(loss, rel=1e-6)
        assert len(contender.log_losses) == len(found.sizes) and contender.log_losses[0] > loss
    assert found.log_loss_winner == (NAIVE_BAYES if losses[0] < losses[1] else LOGISTIC)


def test_correlated_features_defeat_naive_bayes():
    data = generate(Recipe("correlated", 400))
    found = complete(model_comparison(experiment(data)))
    assert (found.holdout, found.test_points, found.lam) == (0.3, 120, 0.0018)
    assert found.accuracy_winner == found.log_loss_winner == LOGISTIC
    assert (margins(scores(found.logistic.w, data.x), data.labels) > 0).mean() > 0.85


def test_equal_accuracy_is_a_tie():
    assert complete(model_comparison(experiment(blobs(reach=9)))).accuracy_winner is None


@pytest.mark.parametrize(("data", "words"), [(blank(), "no points"), (dataset([0, 1], [0, 1]), "too few")])
def test_a_comparison_needs_points_to_test_on(data, words):
    found = complete(model_comparison(experiment(data)))
    assert words in found.refusal and found.logistic is None and found.accuracy_winner is None
