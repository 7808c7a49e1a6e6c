import pytest
from scipy import special
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.files.samples import load_sample
from tests.ui.cells import click_cell


def test_numeric_data_offers_documents_and_starts_with_one_of_them(app):
    view = app.view("sentence")
    assert "needs documents" in view.message
    assert not view.field.isVisible()
    app.push(view.sample)
    assert view.field.text() in app.data.texts
    assert len(view.terms) > 3
    assert not view.sample.isVisible()


@pytest.mark.parametrize("sample", ["messages", "topics"])
def test_the_probabilities_agree_with_scikit_learn(launch, sample):
    app = launch(Study(load_sample(sample), Settings(model="naive-bayes")))
    view, text = app.view("sentence"), "The qqq, THE good <b>"
    app.type(view.field, text)
    counter = CountVectorizer()
    oracle = MultinomialNB().fit(counter.fit_transform(app.data.texts), app.data.labels)
    assert special.softmax(view.scores) == pytest.approx(oracle.predict_proba(counter.transform([text]))[0])
    assert [term.name for term in view.terms] == ["bias", "the ×2", "qqq", "good"]
    assert view.terms[2].adds is None


def test_the_text_follows_the_timeline_and_outlasts_a_new_theme(launch):
    app = launch(Study(load_sample("messages"), Settings(steps=20)))
    app.type(app.view("sentence").field, "great")
    app.act("theme-dark")
    view, column = app.view("sentence"), 1 + app.data.features.index("great")
    for action in ("to-start", "to-end"):
        app.act(action)
        assert view.scores[1] == pytest.approx(app.frame.weights[0, [0, column]].sum())


def test_any_class_can_be_explained(launch):
    app = launch(Study(load_sample("topics"), Settings(model="naive-bayes")))
    view = app.view("sentence")
    app.type(view.field, "salt")
    assert app.data.classes[view.explained] == "cooking"
    click_cell(app, view, view.class_cells()[2])
    assert view.explained == 2
    view.canvas.setFocus()
    app.press("Up")
    assert view.explained == 1
