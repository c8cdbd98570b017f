#!/usr/bin/env python3
"""Counts how `firemaze stress` does on mutants of the solutions in scripts/right.

Long runs, in which `stress` has no part, show which mutants are wrong and whether what it says of
them is true. Needs g++, and `cargo build --release --bins --examples`. Exits with 1 if a target is
missed.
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
from dataclasses import dataclass, field
from multiprocessing import Pool
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
SMALL_SIDE, MAX_SIDE = 12, 40
CASES_PER_FILE = 500
UNKNOWN = -1
TOKEN = re.compile(r"""//.*|\"\"\".*|^(?:#|from |def ).*|"[^"]*"|'.'|\w+|[<>=!]=|&&|\|\||\+\+|--|\S""", re.MULTILINE)
# Only these changes make mutants that fail above some size (a threshold), so they are always tried.
SIZES = ["1002 25", "1000000000 300"]
GROUPS = ["< <= >", "> >= <", "== != >=", "+ -", "&& ||", "and or", "0 1 2", "4 3", "r c", "nr nc", "nr r", "nc c", "dr dc",
          "rows cols", "continue break", "popleft pop", "fire joe", "'#' '.' 'F'", '"#" "." "F"', *SIZES]
THRESHOLD = re.compile(r"this maze is right up to (a side of |an answer of )?([\d,]+)( \w+)?, wrong at [\d,]+")


class Change(NamedTuple):
    start: int
    old: str
    new: str


class LongRun(NamedTuple):
    test: str
    outputs: list[str | None]


@dataclass
class Mutant:
    base: Path
    changes: list[Change]
    build: Path

    def text(self) -> str:
        text = self.base.read_text()
        for start, old, new in sorted(self.changes, reverse=True):
            text = text[:start] + new + text[start + len(old):]
        return text

    def label(self) -> str:
        text = self.base.read_text()
        places = (f"{text.count(chr(10), 0, at) + 1}:{at - text.rfind(chr(10), 0, at)} {old} to {new}" for at, old, new in self.changes)
        return f"{self.base.name} {', '.join(places)}"


@dataclass
class Result:
    mutant: Mutant
    is_wrong: bool
    bugs: list[dict[str, Any]] = field(default_factory=list)
    fails_skill: bool = False
    names: list[str] = field(default_factory=list)
    thresholds: int = 0
    false_sentences: list[str] = field(default_factory=list)


def changes(base: Path) -> list[Change]:
    return [Change(token.start(), token[0], other) for token in TOKEN.finditer(base.read_text())
            for other in sorted({it for group in GROUPS if token[0] in group.split() for it in group.split()} - {token[0]})]


def choose(rng: random.Random, each: int, multiple: int, build: Path) -> list[Mutant]:
    bases, chosen = sorted((ROOT / "scripts/right").glob("*.*")), []
    for base in bases:
        of_sizes = [it for it in changes(base) if f"{it.old} {it.new}" in SIZES]
        others = rng.sample([it for it in changes(base) if it not in of_sizes], each)
        chosen += [Mutant(base, [it], build) for it in of_sizes + others]
    while multiple:
        base = bases[multiple % len(bases)]
        few = rng.sample(changes(base), rng.choice([2, 3]))
        if len({it.start for it in few}) == len(few):
            chosen.append(Mutant(base, few, build))
            multiple -= 1
    return chosen


def run_native(binary: Path, text: str) -> str | None:
    try:
        done = subprocess.run([binary], input=text.encode(), capture_output=True, timeout=2, check=True)
    except subprocess.SubprocessError:
        return None
    return done.stdout.decode(errors="replace")


def run_python(source: str, text: str) -> str | None:
    """Runs in this process with fresh globals, since thousands of new processes would take an hour."""
    def give_up(*_: object) -> None:
        raise TimeoutError

    sys.stdin, output = io.StringIO(text), io.StringIO()
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, 2)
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


class Trial:
    """Runs one mutant, in a folder of its own."""

    def __init__(self, mutant: Mutant, folder: Path) -> None:
        self.folder, self.build, self.text = folder, mutant.build, mutant.text()
        self.format, self.source = mutant.base.stem, folder / f"mutant{mutant.base.suffix}"
        self.per_file, self.count = (CASES_PER_FILE, 100_000) if self.format == "uva" else (1, 2000)
        self.source.write_text(self.text)

    def tool(self, *words: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(words, input=text, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False)

    def firemaze(self, command: str, *words: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
        return self.tool(self.build / "firemaze", command, "-j1", "--format", self.format, *words, text=text)

    def compiles(self) -> bool:
        return self.source.suffix == ".py" or not self.tool("g++", "-O2", self.source, "-o", "mutant").returncode

    def run(self, text: str) -> str | None:
        return run_python(self.text, text) if self.source.suffix == ".py" else run_native(self.folder / "mutant", text)

    def is_right(self, test: str, outputs: list[str | None]) -> bool:
        (self.folder / "test.in").write_text(test)
        return not self.firemaze("check", "test.in", "-", text="".join(it or "?\n" for it in outputs)).returncode

    def file(self, cases: list[str]) -> str:
        return f"{len(cases)}\n" * (self.per_file > 1) + "".join(cases)

    def random_cases(self, count: int, rows: int, cols: int) -> list[str]:
        test = self.firemaze("gen", "--cases", str(count), "--rows", f"1..{rows}", "--cols", f"1..{cols}", "--seed", "77")
        return re.findall(r"\d+ \d+\n\D+", test.stdout)

    def long_run(self, cases: list[str], swaps_sides: bool = False) -> LongRun:
        outputs: list[str | None] = []
        for first in range(0, len(cases), self.per_file):
            # A few crashes or hangs prove the mutant wrong, and more would only cost time.
            if outputs.count(None) < (3 if self.per_file > 1 else 8):
                text = self.file(cases[first:first + self.per_file])
                outputs.append(self.run(re.sub(r"(\d+) (\d+)", r"\2 \1", text) if swaps_sides else text))
        return LongRun(self.file(cases), outputs)

    def mistakes_explain_answers(self, names: list[str]) -> bool:
        # A program that swaps rows and columns would read past its grid, so its headers are swapped too.
        test, outputs = self.long_run(self.random_cases(self.count, SMALL_SIDE, SMALL_SIDE), "sides-swapped" in names)
        imitated = [it for it in names if it != "sides-swapped"]
        if not imitated:
            return self.is_right(test, outputs)
        (self.folder / "said").write_text("\n".join("".join(f"{it}\n" for it in times(output, self.per_file)) for output in outputs))
        return not self.tool(self.build / "examples/imitate", self.format, *imitated, text=test).returncode

    def passes_below_threshold(self, measure: str, most: int) -> bool:
        rows, cols = (most if measure in ("a side of", axis) else MAX_SIDE for axis in ("rows", "columns"))
        cases = self.random_cases(self.count // 4, rows, cols)
        if measure == "fires":
            cases = [case for case in cases if case.count("F") + case.count("M") <= most]
        if measure == "an answer of":
            answers = re.findall(r"YES\n(\d+)|(\d+)|NO|IMPOSSIBLE", self.firemaze("solve", text=self.file(cases)).stdout)
            cases = [case for case, (moves, time) in zip(cases, answers, strict=True) if (int(moves) + 1 if moves else int(time or 0)) <= most]
        return self.is_right(*self.long_run(cases))


def examine(mutant: Mutant) -> Result | None:
    """Returns None if the mutant does not compile."""
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(mutant, Path(folder))
        if not trial.compiles():
            return None
        sizes = (trial.count, SMALL_SIDE), (trial.count // 4, MAX_SIDE)
        if all(trial.is_right(*trial.long_run(trial.random_cases(count, side, side))) for count, side in sizes):
            return Result(mutant, is_wrong=False)

        report = json.loads(trial.firemaze("stress", "--json", "--max-side", str(MAX_SIDE), trial.source).stdout)
        result = Result(mutant, True, report["bugs"], any(it["status"] == "failed" for it in report["skills"]))
        result.names = [bug["consistent_with"]["name"] for bug in result.bugs if bug["consistent_with"]]
        if result.names and not trial.mistakes_explain_answers(result.names):
            result.false_sentences.append(" + ".join(result.names))
        for bug in result.bugs:
            if bug["repeatable"] and trial.is_right(bug["input"], [trial.run(bug["input"])]):
                result.false_sentences.append(f"fails on {bug['input']!r}")
            # Check a threshold only if it is the sole bug, since another bug could fail the new cases too.
            for sentence in filter(None, map(THRESHOLD.fullmatch, bug["fails_when"] if len(result.bugs) == 1 else [])):
                before, most, after = sentence.groups()
                result.thresholds += 1
                if not trial.passes_below_threshold((before or after).strip(), int(most.replace(",", ""))):
                    result.false_sentences.append(sentence[0])
        return result


def summarise(kind: str, results: list[Result], target: float) -> bool:
    wrong = [it for it in results if it.is_wrong]
    caught, named = sum(bool(it.bugs) for it in wrong), sum(bool(it.names) for it in wrong)
    explained, false = sum(it.fails_skill or bool(it.names) for it in wrong), sum(len(it.false_sentences) for it in wrong)
    print(f"{kind}: {len(results)} mutants, {len(wrong)} wrong, {caught} caught, {explained} fail a skill or are named, "
          f"{named} named, {sum(it.thresholds for it in wrong)} thresholds, {false} false sentences")
    return caught == len(wrong) and explained >= target * len(wrong) and not false


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=40, help="mutants of each solution with one change")
    parser.add_argument("--multiple", type=int, default=100, help="mutants in all with two or three changes")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--build", type=Path, default=ROOT / "target/release")
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    chosen, results = choose(random.Random(args.seed), args.each, args.multiple, args.build.resolve()), []
    with Pool() as pool:
        for result in filter(None, pool.imap_unordered(examine, chosen)):
            results.append(result)
            said = " + ".join(bug["explanation"] for bug in result.bugs) or ("MISSED" if result.is_wrong else "right")
            print(f"{result.mutant.label():40} {said}", *(f"FALSE: {it}" for it in result.false_sentences), flush=True)
    single = summarise("one change", [it for it in results if len(it.mutant.changes) == 1], 0.85)
    multiple = summarise("two or three", [it for it in results if len(it.mutant.changes) > 1], 0.70)
    return int(not (single and multiple))


if __name__ == "__main__":
    sys.exit(main())
