#!/usr/bin/env python3
"""Compares `forage changes` with `git diff`, and `forage history` with `git log -L`.

usage: check-review.py changes|history FORAGE COUNT REPOSITORY...

`changes` draws COUNT commits of each repository. Every line of the diff must lie in a row, the rows' counts
must add up to the diff's, and each definition must be in the outline of its side.
`history` draws COUNT functions of each.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def output(folder: Path, *command: str) -> str:
    run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return run.stdout.decode(errors="replace")


def rows(folder: Path, *command: str) -> list[Row]:
    return [json.loads(line) for line in output(folder, *command).split("\n") if line]


def changed_lines(diff: str) -> list[tuple[str, str, int]]:
    """Each as its sign, its file on that side, and its number there."""
    lines = []
    paths = {"-": "", "+": ""}
    numbers = {"-": 0, "+": 0}
    in_hunk = False
    for line in diff.split("\n"):
        sign = line[:1]
        if line.startswith("diff --git"):
            in_hunk = False
        elif hunk := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
            numbers = {"-": int(hunk[1]), "+": int(hunk[2])}
            in_hunk = True
        elif not in_hunk and line.startswith(("--- ", "+++ ")):
            paths[sign] = line[6:].rstrip("\t")
        elif in_hunk and sign in numbers:
            lines.append((sign, paths[sign], numbers[sign]))
            numbers[sign] += 1
        elif in_hunk and sign == " ":
            numbers = {side: number + 1 for side, number in numbers.items()}
    return lines


def is_in_outline(forage: str, repository: Path, commit: str, row: Row) -> bool:
    side = f"{commit}^" if row["change"] == "removed" else commit
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, Path(row["path"]).name)
        copy.write_text(output(repository, "git", "show", f"{side}:{row['path']}"))
        outline = rows(Path(folder), forage, "outline", "--json", copy.name)
    return any((entry["name"], entry["line"]) == (row["name"], row["line"]) for entry in outline)


def check_commit(forage: str, repository: Path, commit: str) -> str | None:
    found = rows(repository, forage, "changes", "--json", "--base", f"{commit}^", "--rev", commit)
    lines = changed_lines(output(repository, "git", "diff", f"{commit}^", commit))
    withheld = {row["path"] for row in found if row["label"].startswith(("not shown", "a sub", "a symbolic"))}
    lines = [line for line in lines if line[1] not in withheld]
    sides = {
        "+": [row for row in found if row["change"] != "removed"],
        "-": [row["base"] for row in found if row["base"]],
    }
    for sign, path, number in lines:
        if not any(row["path"] == path and row["start_line"] <= number <= row["end_line"] for row in sides[sign]):
            return f"{sign}{path}:{number} is in no row"
    if sum(row["added"] + row["removed"] for row in found) != len(lines):
        return "the counts differ"
    for row in [row for row in found if row["name"]][:20]:
        if not is_in_outline(forage, repository, commit, row):
            return f"{row['path']}:{row['line']} is not in the outline"
    return None


def check_function(forage: str, repository: Path, files: list[str], draw: random.Random) -> str | None:
    functions: list[Row] = []
    while not functions:
        path = draw.choice(files)
        outline = rows(repository, forage, "outline", "--json", path)
        functions = [entry for entry in outline if entry["kind"] == "function" and entry["depth"] <= 1]
    function = draw.choice(functions)
    lines = f"-L{function['start_line']},{function['end_line']}:{path}"
    log = output(repository, "git", "log", "--format=%x00%H", lines).split("\0")[1:]
    expected = {entry.split()[0] for entry in log if "\n@@ " in entry}
    text = (repository / path).read_text(errors="replace").split("\n")[function["line"] - 1]
    name = re.search(rf"\b{re.escape(function['name'])}\b", text)
    place = f"{path}:{function['line']}:{name.start() + 1 if name else 1}"
    missing = expected - {row["commit"]["id"] for row in rows(repository, forage, "history", "--json", place)}
    return f"{place} lacks {len(missing)} of {len(expected)} commits" if missing else None


def main() -> int:
    mode, forage, count = sys.argv[1], str(Path(sys.argv[2]).resolve()), int(sys.argv[3])
    draw = random.Random(1)
    checked = failed = 0
    for repository in map(Path, sys.argv[4:]):
        commits = output(repository, "git", "rev-list", "--min-parents=1", "--max-parents=1", "HEAD").split()
        files = output(repository, "git", "ls-files").splitlines()
        for commit in draw.sample(commits, count):
            if mode == "changes":
                problem = check_commit(forage, repository, commit)
            else:
                problem = check_function(forage, repository, files, draw)
            checked += 1
            if problem:
                failed += 1
                print(f"{repository.name} {commit[:8] if mode == 'changes' else ''}: {problem}")
    print(f"{checked - failed} of {checked} agree")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
