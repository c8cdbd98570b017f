"""Checks the syntax of a Python source, and prints how to run it, one argument on each line.

The first line is the real interpreter. A version manager's wrapper is slow to start, and may
choose another interpreter in the scratch folder. The loader follows, if one is needed.
"""

import os
import sys
from pathlib import Path

# Runs the source with its own folder last in the module path, and with none of our variables.
LOADER = (
    "import os, sys; del sys.argv[0]; __file__ = sys.argv[0]; "
    "sys.path.append(os.path.dirname(os.path.realpath(__file__))); del os, sys; "
    "exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))"
)


def modules(folder: Path) -> "set[str]":
    files = [*folder.glob("*.py"), *folder.glob("lib-dynload/*")]
    packages = {path.parent.name for path in folder.glob("*/__init__.py")}
    return packages | {path.name.split(".")[0] for path in files}


source = Path(sys.argv[1])
sys.tracebacklimit = 0
compile(source.read_bytes(), sys.argv[1], "exec")
print(sys.executable)

# A classmate's `queue.py` must not hide the library's module.
library = modules(Path(os.__file__).parent) - {"test"}
if modules(source.resolve().parent) & library:
    print("-c", LOADER, sep="\n")
