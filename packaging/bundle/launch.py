"""Where the bundled program starts."""

import os
import sys

from linviz.cli import main

# PyInstaller points this at the bundle's libraries, which would break the programs that linviz starts, such as ffmpeg.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if before := os.environ.get("LD_LIBRARY_PATH_ORIG"):
        os.environ["LD_LIBRARY_PATH"] = before

sys.exit(main())
