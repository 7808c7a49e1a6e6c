"""Where the bundled program starts."""

import os
import sys

from linviz.cli import main

# PyInstaller points this at the bundle's libraries, which would break the programs that linviz starts, such as ffmpeg.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if before := os.environ.get("LD_LIBRARY_PATH_ORIG"):
        os.environ["LD_LIBRARY_PATH"] = before

# Finder's PATH lacks the folders of Homebrew and MacPorts, where ffmpeg would be.
if sys.platform == "darwin":
    os.environ["PATH"] = ":".join([*os.get_exec_path(), "/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"])

sys.exit(main())
