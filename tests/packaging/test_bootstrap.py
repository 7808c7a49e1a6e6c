"""The set-up script's decisions, in a copy of the project where the commands that it runs are only recorded."""

import importlib.util
import runpy
import shutil
import subprocess
import sys
import tomllib
from itertools import product
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "José"
    shutil.copytree(ROOT / "packaging", root / "packaging")
    shutil.copy(ROOT / "pyproject.toml", root)
    (root / "linviz" / "ui" / "faults").mkdir(parents=True)
    shutil.copy(ROOT / "linviz" / "ui" / "faults" / "system_libraries.py", root / "linviz" / "ui" / "faults")
    return root


@pytest.fixture
def bootstrap(project, monkeypatch):
    spec = importlib.util.spec_from_file_location("bootstrap", project / "packaging" / "bootstrap.py")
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


@pytest.mark.linux
@pytest.mark.parametrize("root", [True, False])
def test_root_installs_a_missing_library_and_others_are_told_how(bootstrap, root, monkeypatch, capsys):
    with (bootstrap.ROOT / "linviz" / "ui" / "faults" / "system_libraries.py").open("a") as file:
        file.write('ALWAYS["libabsent.so.1"] = "libabsent1"\n')
    monkeypatch.setattr("os.geteuid", lambda: 0 if root else 1000)
    monkeypatch.setattr("shutil.which", lambda name: name)
    assert ("libabsent1" in commands(bootstrap)) == root
    assert ("sudo apt-get install -y libabsent1" in capsys.readouterr().err) != root


def test_the_way_to_the_checkout_does_not_spell_out_its_name(bootstrap):
    link = bootstrap.VENV / bootstrap.PACKAGES.replace("*", "python3") / "_editable_impl_linviz.pth"
    link.parent.mkdir(parents=True)
    link.write_text(str(bootstrap.ROOT), encoding="utf-8")
    commands(bootstrap)
    assert link.read_bytes().isascii() and (link.parent / link.read_text().strip()).samefile(bootstrap.ROOT)


def test_the_checkout_is_found_without_a_pth_file(project):
    (project / "linviz" / "__init__.py").touch()
    (project / "linviz" / "__main__.py").write_text("print('the checkout')")
    program = "import bootstrap, sys; bootstrap.PYTHON = sys.executable; bootstrap.become('-P', '-S', '-m', 'linviz')"
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=project / "packaging").strip() == b"the checkout"
    )


def test_every_dependency_has_one_pin_that_satisfies_it_on_every_system():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    check = runpy.run_path(str(ROOT / "packaging" / "check_wheels.py"))
    for python, system in product(check["PYTHONS"], check["SYSTEMS"].values()):
        pins = []
        for name, needs in (("", project["dependencies"]), ("-dev", project["optional-dependencies"]["dev"])):
            pins += check["pins"](ROOT / "packaging" / f"requirements{name}.txt", python, system)
            for need in map(Requirement, needs):
                ((pinned,),) = (pin.specifier for pin in pins if pin.name == canonicalize_name(need.name))
                assert pinned.operator == "==" and pinned.version in need.specifier
