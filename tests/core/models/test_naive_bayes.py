from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from linviz.core.errors import InputError
from linviz.core.features.words import count_words
from linviz.core.models.naive_bayes import naive_bayes
from linviz.core.models.scores import margins, probabilities, scores
from linviz.core.work import complete
from tests.core.samples import blobs, dataset, documents, features_of, run


@pytest.mark.parametrize("classes", [2, 3])
def test_multinomial_matches_scikit_learn(classes):
    data = documents(77, classes=classes)
    expected = MultinomialNB().fit(data.x, data.labels).predict_proba(data.x)
    assert_allclose(probabilities(scores(naive_bayes(features_of(data)), data.x)).T, expected)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
def test_gaussian_matches_scikit_learn_with_pooled_variances(classes, standardize):
    data = blobs(77, classes=classes)
    model = GaussianNB(var_smoothing=0).fit(data.x, data.labels)
    model.var_[:] = model.class_prior_ @ model.var_
    w = run(data, model="naive-bayes", standardize=standardize).final
    assert_allclose(probabilities(scores(w, data.x)).T, model.predict_proba(data.x))


def test_constant_features_and_an_empty_class_stay_finite():
    data = dataset([[0, 7], [0, 7], [1, 7]], [0, 0, 2])
    w = naive_bayes(features_of(data))
    assert np.isfinite(w).all() and not w[:, 2].any()
    assert (margins(scores(w, data.x), data.labels) > 0).all()


def test_words_are_counted_as_scikit_learn_counts_them():
    texts = ["Win a FREE prize, free!", "", "Café at 10? I'm née O'Neil_2", "x y z"]
    vectorizer = CountVectorizer().fit(texts)
    counts, vocabulary = complete(count_words(texts))
    assert vocabulary == tuple(vectorizer.get_feature_names_out())
    assert_array_equal(counts.toarray(), vectorizer.transform(texts).toarray())
    data = replace(dataset(counts, [0, 1, 0, 1]), features=vocabulary)
    typed = features_of(data).documents(["free FREE unknown café"]).point(0)
    assert_array_equal(typed, vectorizer.transform(["free FREE unknown café"]).toarray()[0])


def test_documents_without_words_are_refused():
    with pytest.raises(InputError, match="no words"):
        complete(count_words(["a", "?"]))


def test_negative_counts_are_refused():
    data = dataset(sparse.csr_array([[1.0, -5], [2, 0], [0, 3]]), [0, 0, 1])
    for attempt in (lambda: run(data, model="naive-bayes"), lambda: naive_bayes(features_of(data))):
        with pytest.raises(InputError, match=r"Multinomial.*negative"):
            attempt()


def test_the_model_is_named_for_its_features():
    names = [run(data, model="naive-bayes").experiment.model_name for data in (blobs(), documents())]
    assert names == ["Gaussian Naive Bayes", "Multinomial Naive Bayes"]
