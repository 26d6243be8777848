#!/usr/bin/env python3
"""Counts the characters that a scripted agent reads before it has the answer to a question.

usage: compare-reading.py FORAGE QUESTIONS.tsv TREES

A row of QUESTIONS.tsv has a folder of TREES, a category, a question, and its answers with spaces
between them, each `path` or `path:first-last`. The agent stops at the first answer, which it knows
on sight; for a range it must have read all of it.

With forage it calls `search`, with a larger budget if the answer is not on the first page. For a
range it then calls `read`. With ripgrep it counts the matches of each word in each file, ranks the
files by the rarity of their words at no cost, and goes down that list. In `rg, files` it reads each
file whole. In `rg, lines` it reads each file's matching lines, and then just the range.
"""

import argparse
import math
import re
import statistics
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from mcp_client import Server

BUDGETS = [4000, 16000]
MAX_FILES = 20
STOP_WORDS = {"and", "are", "does", "for", "from", "how", "into", "its", "that", "the", "what", "when", "where", "with"}
HEADING = re.compile(r"^(\S+):(\d+)(?:-(\d+))?(?:  .*)?$", re.MULTILINE)

# Each path, with its first and last line if the answer is not all of it.
Answers = dict[str, tuple[int, int] | None]


def parse(text: str) -> Answers:
    answers: Answers = {}
    for path, first, last in re.findall(r"([^\s:]+)(?::(\d+)-(\d+))?", text):
        answers.setdefault(path, (int(first), int(last)) if first else None)
    return answers


def with_forage(server: Server, question: str, answers: Answers) -> int | None:
    chars = 0
    for budget in BUDGETS:
        page = server.call("search", query=question, budget=budget)
        chars += len(page)
        for path, start, end in HEADING.findall(page):
            if path not in answers:
                continue
            lines, shown = answers[path], (int(start), int(end or start))
            if lines is None or (shown[0] <= lines[0] and lines[1] <= shown[1]):
                return chars
            if shown[0] <= lines[1] and lines[0] <= shown[1]:
                return chars + len(server.call("read", path=path, start_line=lines[0], end_line=lines[1], budget=200_000))
    return None


def ripgrep(tree: Path, *arguments: str) -> str:
    command = ["rg", "--ignore-case", "--fixed-strings", *arguments]
    done = subprocess.run(command, cwd=tree, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if done.returncode > 1:
        raise RuntimeError(f"{command} failed")
    return done.stdout.decode(errors="replace")


def with_ripgrep(tree: Path, question: str, answers: Answers) -> tuple[int | None, int | None]:
    """By whole files, and by matching lines."""
    words = sorted({word[:6] for word in re.findall(r"\w{3,}", question.lower()) if word not in STOP_WORDS})
    scores: dict[str, float] = defaultdict(float)
    for word in words:
        counts = [row.rsplit(":", 1) for row in ripgrep(tree, "--count", "-e", word).splitlines()]
        for path, count in counts:
            in_name = word in Path(path).name.lower()
            scores[path] += (int(count) / (int(count) + 2) + in_name) / math.log(2 + len(counts))
    by_files = by_lines = 0
    for path in sorted(scores, key=lambda path: (-scores[path], path))[:MAX_FILES]:
        text = (tree / path).read_text(errors="replace")
        by_files += len(text)
        by_lines += len(ripgrep(tree, "-n", "--max-columns=240", *(f"--regexp={word}" for word in words), "--", path))
        if path in answers:
            first, last = answers[path] or (1, 0)
            return by_files, by_lines + len("\n".join(text.split("\n")[first - 1 : last]))
    return None, None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ["forage", "questions", "trees"]:
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    by_tree = defaultdict(list)
    for row in options.questions.read_text(encoding="utf-8-sig").splitlines():
        name, _, question, *answers = row.split("\t")
        by_tree[options.trees / name].append((question, parse(" ".join(answers))))
    results = []
    for tree, questions in by_tree.items():
        with Server(options.forage.resolve(), tree) as server:
            results += [(with_forage(server, *asked), *with_ripgrep(tree, *asked)) for asked in questions]
    reached = Counter(way for result in results for way, chars in enumerate(result) if chars is not None)
    shared = [[chars or 0 for chars in result] for result in results if None not in result]
    print(f"{len(results)} questions; characters for the {len(shared)} that every way answers")
    for way, name in enumerate(["forage", "rg, files", "rg, lines"]):
        chars = [result[way] for result in shared]
        median, mean = statistics.median(chars), statistics.mean(chars)
        print(f"{name:10} answers {reached[way] / len(results):4.0%}  median {median:8,.0f}  mean {mean:8,.0f}")


if __name__ == "__main__":
    main()
