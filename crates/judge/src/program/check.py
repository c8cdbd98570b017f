"""Checks the syntax of a Python source, and prints how to run it, a word on each line.

First comes the real interpreter: a version manager's wrapper is slow to start, and may choose
another in the scratch folder. Then comes the loader, if one is needed.
"""

import os
import sys
from pathlib import Path

# Runs the source with its folder searched for modules last, and leaves it no name of ours.
LOADER = (
    "import os, sys; del sys.argv[0]; __file__ = sys.argv[0]; "
    "sys.path.append(os.path.dirname(os.path.realpath(__file__))); del os, sys; "
    "exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))"
)


def modules(folder: Path) -> "dict[str, Path]":
    files = [*folder.glob("*.py"), *folder.glob("lib-dynload/*")]
    packages = {path.parent.name: path for path in folder.glob("*/__init__.py")}
    return {**packages, **{path.name.split(".")[0]: path for path in files}}


def is_helper(path: Path) -> bool:
    """Whether it defines something and reads no input, unlike a solution."""
    try:
        text = path.read_bytes()
    except OSError:
        return False
    return b"def " in text and not any(way in text for way in (b"input(", b"stdin", b"open("))


source = Path(sys.argv[1])
sys.tracebacklimit = 0
compile(source.read_bytes(), sys.argv[1], "exec")
print(sys.executable)

# A classmate's `queue.py` must not stand in for the library's, but the author's own may.
beside = modules(source.resolve().parent)
hidden = (beside.keys() & modules(Path(os.__file__).parent).keys()) - {"test"}
if not all(is_helper(beside[name]) for name in hidden):
    print("-c", LOADER, sep="\n")
