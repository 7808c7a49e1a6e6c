"""The set-up script's decisions, in a copy of the project where the commands that it runs are only recorded."""

import importlib.util
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


@pytest.fixture
def bootstrap(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "packaging", tmp_path / "packaging")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "linviz" / "ui" / "faults").mkdir(parents=True)
    shutil.copy(ROOT / "linviz" / "ui" / "faults" / "system_libraries.py", tmp_path / "linviz" / "ui" / "faults")
    spec = importlib.util.spec_from_file_location("bootstrap", tmp_path / "packaging" / "bootstrap.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    script.ran = []

    def succeeds(*command, **options):
        script.ran.append(" ".join(map(str, command)))
        if "venv" in command:
            script.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            script.PYTHON.touch()
        return command[0] != script.PYTHON or script.PYTHON.exists()

    monkeypatch.setattr(script, "succeeds", succeeds)
    monkeypatch.setattr(script, "become", lambda *arguments: script.ran.append(" ".join(arguments)))
    return script


def commands(bootstrap, *arguments):
    bootstrap.ran.clear()
    bootstrap.main(list(arguments))
    return "\n".join(bootstrap.ran)


def test_it_installs_once_and_again_only_when_something_changes(bootstrap):
    first = commands(bootstrap)
    assert "-m venv" in first and "--editable" in first and "requirements-dev" not in first
    again = commands(bootstrap, "fit", "data.csv")
    assert "pip" not in again and again.endswith("-m linviz fit data.csv")
    assert "requirements-dev" in commands(bootstrap, "setup")
    assert "pip" not in commands(bootstrap)
    bootstrap.RUNTIME.write_text("numpy==2.0.0\n")
    changed = commands(bootstrap)
    assert "pip install" in changed and "-m venv" not in changed


@pytest.mark.parametrize("harm", [lambda script: script.UNFINISHED.touch(), lambda script: script.PYTHON.unlink()])
def test_a_half_made_environment_is_made_again(bootstrap, harm):
    commands(bootstrap)
    harm(bootstrap)
    assert "-m venv --clear" in commands(bootstrap)
    assert "pip" not in commands(bootstrap)


@pytest.mark.skipif(sys.platform != "linux", reason="about Linux's libraries")
@pytest.mark.parametrize("root", [True, False])
def test_root_installs_a_missing_library_and_others_are_told_how(bootstrap, root, monkeypatch, capsys):
    with (bootstrap.ROOT / "linviz" / "ui" / "faults" / "system_libraries.py").open("a") as file:
        file.write('ALWAYS["libabsent.so.1"] = "libabsent1"\n')
    monkeypatch.setattr("os.geteuid", lambda: 0 if root else 1000)
    monkeypatch.setattr("shutil.which", lambda name: name)
    assert ("libabsent1" in commands(bootstrap)) == root
    assert ("sudo apt-get install -y libabsent1" in capsys.readouterr().err) != root


def test_every_dependency_has_a_pin_that_satisfies_it():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = {}
    for name, needs in (("", project["dependencies"]), ("-dev", project["optional-dependencies"]["dev"])):
        lines = (ROOT / "packaging" / f"requirements{name}.txt").read_text().splitlines()
        pins |= dict(line.split("==") for line in lines if line and not line.startswith("#"))
        for need in map(Requirement, needs):
            assert pins[canonicalize_name(need.name)] in need.specifier
