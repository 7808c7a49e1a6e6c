"""Run the bundle in dist/: a fit, a lesson's handout and some figures, which go in the folder that is named."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "dist" / ("linviz.app/Contents/MacOS/linviz" if sys.platform == "darwin" else "linviz/linviz")


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    table = ROOT / "resources" / "samples" / "iris.csv"
    for arguments in (
        ("fit", ROOT / "tests" / "files" / "fixtures" / "book.xls"),
        ("handout", "boundary", "--out", folder / "bundle-lesson.pdf"),
        *(("plot", table, "--view", "all", "--out", folder / f"bundle.{suffix}") for suffix in ("png", "svg", "pdf")),
    ):
        subprocess.run([PROGRAM, *arguments], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
