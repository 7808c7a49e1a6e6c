#!/usr/bin/env python3
"""Set up .venv from the pinned versions, and then use it.

python3 packaging/bootstrap.py [ARGUMENTS]        run linviz; with no arguments the window opens
python3 packaging/bootstrap.py test [ARGUMENTS]   run the tests, passing the arguments to pytest
python3 packaging/bootstrap.py setup              only set up, with the tools for tests and checks
"""

import hashlib
import importlib.util
import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RUNTIME = ROOT / "packaging" / "requirements.txt"
TOOLS = ROOT / "packaging" / "requirements-dev.txt"
# What was installed last time, and a mark that stays behind if an installation is cut short.
RECEIPT = VENV / "bootstrap-receipt.json"
UNFINISHED = VENV / "bootstrap-unfinished"
# Fails in an environment that is too old, is not one at all, or did not get the whole of pip.
SOUND = """
import importlib.metadata, sys
assert sys.version_info >= (3, 11) and sys.prefix != sys.base_prefix
assert importlib.metadata.files("pip")
import pip._internal.commands.install
"""
PACKAGES = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"


def say(text):
    print(text, file=sys.stderr, flush=True)


def succeeds(*command, **options):
    """Its output goes to standard error, so that linviz's own output can be piped."""
    try:
        return subprocess.call([str(word) for word in command], **{"stdout": sys.stderr, **options}) == 0
    except OSError:
        return False


def install_system_packages():
    """As root on Debian or Ubuntu, install what is missing. Otherwise say how to."""
    libraries = runpy.run_path(str(ROOT / "linviz" / "ui" / "faults" / "system_libraries.py"))
    absent = libraries["missing"]({**libraries["ALWAYS"], **libraries["FOR_X11"], **libraries["FOR_WAYLAND"]})
    if not importlib.util.find_spec("ensurepip"):
        absent["Python's venv module"] = f"python3.{sys.version_info.minor}-venv"
    if not absent:
        return
    if os.geteuid() == 0 and shutil.which("apt-get"):
        say(f"Installing {', '.join(absent.values())}.")
        succeeds("apt-get", "update", "-qq")
        install = ("apt-get", "install", "-y", "-qq", "--no-install-recommends", *absent.values())
        if succeeds(*install, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"}):
            return
    say(f"This system lacks {', '.join(absent)}. On Debian or Ubuntu, install what is missing with")
    say(f"  {libraries['install_command'](absent.values())}")


def fingerprint():
    """Changes when the pins, the project, its place or the installed packages do."""
    installed = sorted(path.name for path in VENV.glob(f"{PACKAGES}/*.dist-info"))
    wanted = [path.read_bytes() for path in (RUNTIME, TOOLS, ROOT / "pyproject.toml")]
    return hashlib.sha256(repr((ROOT, wanted, installed)).encode()).hexdigest()


def is_ready(with_tools):
    try:
        receipt = json.loads(RECEIPT.read_text())
    except (OSError, ValueError):
        return False
    whole = PYTHON.exists() and not UNFINISHED.exists()
    return whole and receipt["fingerprint"] == fingerprint() and (receipt["tools"] or not with_tools)


def install(with_tools):
    if UNFINISHED.exists() or not succeeds(PYTHON, "-c", SOUND, stderr=subprocess.DEVNULL):
        say(f"Making {VENV}.")
        if not succeeds(sys.executable, "-m", "venv", "--clear", VENV):
            sys.exit(f"Could not make {VENV}; the cause is above.")
    say("Installing the pinned packages. The first time, this takes a minute or so.")
    UNFINISHED.touch()
    pip = (PYTHON, "-m", "pip", "install", "--disable-pip-version-check")
    pins = ("-r", RUNTIME, "-r", TOOLS) if with_tools else ("-r", RUNTIME)
    checkout = ("--quiet", "--no-deps", "--no-build-isolation", "--editable", ROOT)
    installed = succeeds(*pip, *pins) and succeeds(*pip, *checkout)
    # Python 3.11 on Windows would misread a letter such as é in the checkout's full path.
    for link in VENV.glob(f"{PACKAGES}/*linviz*.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent) + "\n")
    # When pip fails it undoes its own work, so only a kill calls for starting afresh.
    UNFINISHED.unlink()
    if not installed:
        sys.exit(
            "Could not install the packages; the cause is above. Run this again once it is put right.\n"
            "If no version was found, docs/installing.md lists the Pythons and systems that have wheels. "
            f"To change to another Python, delete {VENV} first."
        )
    # pip compiles what it copies, but an editable install copies nothing.
    succeeds(PYTHON, "-m", "compileall", "-q", ROOT / "linviz")
    RECEIPT.write_text(json.dumps({"fingerprint": fingerprint(), "tools": with_tools}))


def become(*arguments):
    """Hand over to the environment's Python, so that signals and the exit code are its own."""
    command = [str(PYTHON), *arguments]
    # Python skips the .pth file that leads to the checkout if it is marked hidden, as iCloud does.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (str(ROOT), os.environ.get("PYTHONPATH"))))
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs on whatever Python the user has)
        sys.exit(f"linviz needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    task = arguments[0] if arguments else None
    if sys.platform == "linux":
        install_system_packages()
    with_tools = task in ("test", "setup")
    if not is_ready(with_tools):
        install(with_tools)
    if task == "test":
        os.chdir(ROOT)
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        # Two workers run at once, so threads within each would only compete.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        become("-m", "pytest", "-n", "2", *arguments[1:])
    elif task != "setup":
        become("-P", "-m", "linviz", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        say("Interrupted. Run this again to carry on.")
        sys.exit(130)
