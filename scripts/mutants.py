#!/usr/bin/env python3
"""Counts how `firemaze stress` does on one-token mutants of the solutions in scripts/right.

A long run, in which `stress` has no part, first shows which mutants are wrong. Needs g++, and
`cargo build --release --bins --examples`. Exits with 1 if a target is missed.
"""
import argparse
import contextlib
import io
import json
import random
import re
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAX_SIDE = "12"
PACK = 500
UNKNOWN = -1
# These two are shown by a cure, which no imitator can be held to.
NOT_IMITATED = {"sides-swapped", "state-left-over"}
TOKEN = re.compile(r"""//.*|\"\"\".*|^(?:#|from |def ).*|"[^"]*"|'.'|\w+|[<>=!]=|&&|\|\||\+\+|--|\S""", re.MULTILINE)
GROUPS = ["< <= >", "> >= <", "== != >=", "+ -", "&& ||", "and or", "0 1 2", "4 3", "r c", "nr nc", "nr r", "nc c", "dr dc",
          "rows cols", "continue break", "popleft pop", "fire joe", "'#' '.' 'F'", '"#" "." "F"']


@dataclass
class Mutant:
    base: Path
    text: str
    change: str
    build: Path


@dataclass
class Result:
    label: str
    is_wrong: bool
    is_caught: bool = False
    is_early: bool = False
    is_named: bool = False
    has_condition: bool = False
    is_misnamed: bool = False
    explanation: str = ""


def mutants(base: Path, build: Path) -> Iterator[Mutant]:
    text = base.read_text()
    for token in TOKEN.finditer(text):
        others = {other for group in GROUPS if token[0] in group.split() for other in group.split()}
        for other in sorted(others - {token[0]}):
            line = text.count("\n", 0, token.start()) + 1
            column = token.start() - text.rfind("\n", 0, token.start())
            yield Mutant(base, text[:token.start()] + other + text[token.end():], f"{line}:{column} {token[0]} to {other}", build)


def run_native(binary: Path, text: str) -> str | None:
    try:
        done = subprocess.run([binary], input=text.encode(), capture_output=True, timeout=1, check=True)
    except subprocess.SubprocessError:
        return None
    return done.stdout.decode(errors="replace")


def run_python(source: str, text: str) -> str | None:
    """In this process and with fresh globals, since thousands of starts would take an hour."""
    def give_up(*_: object) -> None:
        raise TimeoutError

    sys.stdin, output = io.StringIO(text), io.StringIO()
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, 1)
    try:
        with contextlib.redirect_stdout(output):
            exec(source, {})
    except Exception:
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return output.getvalue()


def times(output: str | None, count: int) -> list[int]:
    """Each answer as a time, with 0 for no escape and 1 for any route."""
    words = (output or "").split()
    words = words[:1] if words[:1] == ["YES"] else words
    known = {"IMPOSSIBLE": 0, "NO": 0, "YES": 1}
    return [int(it) if it.isdigit() else known.get(it, UNKNOWN) for it in words] if len(words) == count else [UNKNOWN] * count


def examine(mutant: Mutant) -> Result | None:
    """None if it does not compile."""
    form, firemaze = mutant.base.stem, mutant.build / "firemaze"
    with tempfile.TemporaryDirectory() as name:
        def tool(*words: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
            return subprocess.run(words, input=text, cwd=name, capture_output=True, text=True, errors="replace", check=False)

        source, is_python = Path(name, "mutant" + mutant.base.suffix), mutant.base.suffix == ".py"
        source.write_text(mutant.text)
        if not is_python and tool("g++", "-O2", source, "-o", "mutant").returncode:
            return None
        count, pack = (100_000, PACK) if form == "uva" else (2000, 1)
        sides = f"1..{MAX_SIDE}"
        test = tool(firemaze, "gen", "-j1", "--format", form, "--cases", str(count), "--rows", sides, "--cols", sides, "--seed", "77").stdout
        Path(name, "test.in").write_text(test)
        cases = re.findall(r"\d+ \d+\n\D+", test)
        outputs: list[str | None] = []
        for first in range(0, count, pack):
            text = (f"{pack}\n" if pack > 1 else "") + "".join(cases[first:first + pack])
            # After a few crashes or hangs it is known to be wrong, and more only cost time.
            if outputs.count(None) < (3 if pack > 1 else 8):
                outputs.append(run_python(mutant.text, text) if is_python else run_native(Path(name, "mutant"), text))
        whole = "".join(output or "?\n" for output in outputs)
        result = Result(f"{mutant.base.name}:{mutant.change}", tool(firemaze, "check", "-j1", "test.in", "-", text=whole).returncode != 0)
        if not result.is_wrong:
            return result

        report = json.loads(tool(firemaze, "stress", "-j1", "--json", "--format", form, "--max-side", MAX_SIDE, source).stdout)
        bugs = report["bugs"]
        names = [bug["consistent_with"]["name"] for bug in bugs if bug["consistent_with"]]
        sentences = [sentence for bug in bugs for sentence in bug["fails_when"]]
        result.is_caught, result.is_early = bool(bugs), bool(bugs) and report["passed"] < 40
        result.is_named, result.has_condition = bool(names), bool(sentences)
        result.explanation = " + ".join(f"{bug['verdict']}: {bug['explanation']}" for bug in bugs)
        if names and not NOT_IMITATED.intersection(names):
            Path(name, "said").write_text("".join(f"{time}\n" for output in outputs for time in times(output, pack)))
            result.is_misnamed = tool(mutant.build / "examples/imitate", form, *names, text=test).returncode != 0
        return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=40, help="mutants of each solution")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--build", type=Path, default=ROOT / "target/release")
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    dice, bases = random.Random(args.seed), sorted((ROOT / "scripts/right").glob("*.*"))
    chosen = [it for base in bases for it in dice.sample(list(mutants(base, args.build.resolve())), args.each)]
    results = []
    with Pool() as pool:
        for result in filter(None, pool.imap_unordered(examine, chosen)):
            results.append(result)
            verdict = result.explanation or ("MISSED" if result.is_wrong else "right")
            print(f"{result.label:36}{'MISNAMED ' * result.is_misnamed}{verdict}", flush=True)
    wrong = [it for it in results if it.is_wrong]
    caught, early = sum(it.is_caught for it in wrong), sum(it.is_early for it in wrong)
    named, misnamed = sum(it.is_named for it in wrong), sum(it.is_misnamed for it in wrong)
    explained = sum(it.is_named or it.has_condition for it in wrong)
    print(f"{len(results)} mutants, {len(wrong)} wrong: {caught} caught, {early} within 40 cases; "
          f"{named} named, {explained} with a name or a condition; {misnamed} misnamed")
    return int(caught < len(wrong) or early < 0.95 * len(wrong) or explained < 0.8 * len(wrong) or misnamed > 0)


if __name__ == "__main__":
    sys.exit(main())
