"""Fits the points of assets/ranking.toml to results whose signals are known."""

import re
import zlib
from collections import Counter
from itertools import takewhile
from pathlib import Path

import measures
import numpy as np
import tomllib
from cases import Case, Row
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TABLE = Path(__file__).parents[2] / "assets" / "ranking.toml"

# A lead of this many points makes a result e times as likely to be right.
TEMPERATURE = 5.0

# The pull towards no points at all, for a signal whose values vary by 1.
SHRINKING = 0.04
STEPS = 400
FOLDS = 4

# These depend on the order itself, or are too rare among the answers to be fitted.
FIXED = ["further passage", "verbatim", "vendored", "generated", "translation", "size", "type stubs"]
FIXED_FOR_QUESTIONS = ["path named", "file at the end of the trace", "function in the trace"]

# In the reports and large trees at hand no answer is in one of these, so a fit would make them unreachable.
FIXED_FOR_UNREACHED = ["test", "prose or data", "tool or example"]

# Every other signal is evidence, which never counts against a passage.
PRIORS = ["type", "length", "short name", "file length", "depth", "header", "other platform", *FIXED, *FIXED_FOR_UNREACHED]

# The table's column for each kind of case.
COLUMNS = {"small": 0, "large": 1, "reports": 2}


class Model:
    """The points for one kind of case."""

    def __init__(self, kind: str) -> None:
        table: dict[str, list[float]] = tomllib.loads(TABLE.read_text())
        self.columns = {name: (name, COLUMNS[kind]) for name in table}
        self.columns |= {f"{name}, by the body": (name, 3) for name, row in table.items() if kind == "reports" and len(row) > 3}
        self.points = np.array([table[name][column] for name, column in self.columns.values()])
        fixed = FIXED + FIXED_FOR_QUESTIONS * (kind != "reports") + FIXED_FOR_UNREACHED * (kind != "small")
        self.is_free = np.array([name not in fixed for name in self.columns])
        self.least = np.array([-np.inf if name in PRIORS else 0 for name in self.columns])

    def values(self, hits: list[Row]) -> Floats:
        """What each signal's points were multiplied by."""
        signals = [{signal["name"]: signal["points"] for signal in hit["signals"]} for hit in hits]
        points = np.array([[own.get(name, 0.0) for name in self.columns] for own in signals]).reshape(-1, len(self.columns))
        # A list that starts as another strategy's has none of these signals, and so keeps its order.
        values: Floats = points / self.points * all(map(is_of_question, hits))
        return values

    def fit(self, cases: list[Case], results: list[list[Row]], values: list[Floats]) -> Floats:
        """Adam, on the cross entropy of the right results among each list."""
        sizes = Counter(case.group for case in cases)
        lists = [
            (own[rivals], is_right[rivals], len(cases) / len(sizes) / sizes[case.group])
            for case, hits, own in zip(cases, results, values)
            for rivals, is_right in contests(case, hits)
            if is_right[rivals].any() and not is_right[rivals].all()
        ]
        rows = np.concatenate([own - own.mean(axis=0) for own, _, _ in lists])
        is_right = np.concatenate([right for _, right, _ in lists])
        owner = np.repeat(np.arange(len(lists)), [len(right) for _, right, _ in lists])
        emphasis = np.array([weight for _, _, weight in lists])[owner] / len(lists)
        spread = rows.std(axis=0) + 0.02
        scaled = self.points * spread / TEMPERATURE
        rows = rows / spread
        mean, square = np.zeros_like(scaled), np.zeros_like(scaled)
        for step in range(1, STEPS + 1):
            odds = np.exp(np.clip(rows @ scaled, -60, 60))
            excess = odds / np.bincount(owner, odds)[owner] - odds * is_right / np.bincount(owner, odds * is_right)[owner]
            slope = (excess * emphasis) @ rows + SHRINKING * scaled
            mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
            scaled -= self.is_free * 0.03 * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
            scaled = np.maximum(scaled, self.least)
        points: Floats = scaled * TEMPERATURE / spread
        return points

    def write(self, points: Floats) -> None:
        text = TABLE.read_text()
        table = tomllib.loads(text)
        for (name, column), value in zip(self.columns.values(), points):
            # A signal with no points would not be printed, and so could not be fitted again.
            table[name][column] = round(float(value), 1) or 0.1
        TABLE.write_text(re.sub(r'(?m)^"(.*)" = .*', lambda row: f'"{row[1]}" = {table[row[1]]}', text))


def contests(case: Case, hits: list[Row]) -> list[tuple[list[int], NDArray[np.bool_]]]:
    """Which results compete, and which are right. Where the answer is a file, only each file's best competes."""
    by_passage = [answer for answer in case.answers if answer.first > 0]
    every = list(range(len(hits)))
    firsts = sorted({hit["path"]: position for position, hit in reversed(list(enumerate(hits)))}.values())
    is_shown = np.array([any(measures.shows(hit, answer) for answer in case.answers) for hit in hits], dtype=bool)
    is_changed = np.array([any(measures.lies_in(hit, one) for one in case.functions) for hit in hits], dtype=bool)
    return [(every if by_passage else firsts, is_shown), (every, is_changed)]


def reordered(hits: list[Row], values: Floats, points: Floats) -> list[Row]:
    return [hits[position] for position in np.argsort(-(values @ points), kind="stable")]


def fold_of(case: Case) -> int:
    """A repository stays in one fold. The reports of one that has most of them are dealt out singly."""
    is_dealt = "reports" in case.group and case.repository in ("linux", "sympy/sympy")
    return zlib.crc32((case.text if is_dealt else case.repository).encode()) % FOLDS


def is_of_question(hit: Row) -> bool:
    return any(signal["name"] == "file length" for signal in hit["signals"])


def fit(cases: list[Case], results: list[list[Row]], kind: str, writes: bool) -> None:
    model = Model(kind)
    results = [list(takewhile(is_of_question, hits)) or hits for hits in results]
    values = [model.values(hits) for hits in results]
    held_out = list(results)
    for fold in range(FOLDS):
        others = [at for at, case in enumerate(cases) if fold_of(case) != fold]
        points = model.fit([cases[at] for at in others], [results[at] for at in others], [values[at] for at in others])
        for at in set(range(len(cases))) - set(others):
            held_out[at] = reordered(results[at], values[at], points)
    print("Each scored by a fit to the other repositories:")
    measures.print_means(cases, held_out)
    points = model.fit(cases, results, values)
    print("Scored by a fit to all:")
    measures.print_means(cases, [reordered(hits, own, points) for hits, own in zip(results, values)])
    if writes:
        model.write(points)
