import pytest
from numpy.testing import assert_allclose
from PySide6.QtWidgets import QCheckBox, QComboBox

from linviz.core.landscape.survey import survey
from linviz.core.training.settings import Settings
from linviz.core.training.study import Study
from linviz.core.work import complete
from linviz.ui.panels.sections import as_typed
from tests.core.samples import changes_of_setting, data_for


@pytest.mark.parametrize("documents", [False, True])
def test_every_setting_has_a_control_and_the_map_follows_it(launch, documents):
    more = {"holdout": 0.2} if documents else {"bumps": 1}
    app = launch(Study(data_for("ngrams" if documents else "lam"), Settings(optimizer="sgd", steps=4, lam=0.1, **more)))
    for name, value in dict(changes_of_setting()).items():
        if data_for(name).is_documents != documents:
            continue
        value = (*value, 1.0) if name == "start" else value
        control = app.reach(name)
        assert control.isVisible(), name
        if isinstance(control, QCheckBox):
            app.push(control)
        elif isinstance(control, QComboBox):
            app.choose(control, value)
        else:
            app.type(control, as_typed(value).replace("−", "-"))
        assert getattr(app.settings, name) == pytest.approx(value), name
        shown, jobs = app.session.landscape_jobs.landscape, app.session.landscape_jobs
        fresh = complete(survey(app.frame.run, jobs.plane, jobs.extent))
        assert_allclose(shown.costs, fresh.costs, rtol=1e-5, err_msg=name)
        app.press("Ctrl+Z")
