#!/usr/bin/env python3
"""Compares `forage constants` with a compiler's answers, and fails if any value is wrong.

usage: check-constants.py FORAGE ROOT ANSWERS [-v]

ANSWERS has a row for each constant, with tabs between its path below ROOT, line, name, type and
value. go-constants.go and c-constants.py write such files. -v also lists the unknown values.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

BATCH = 200


def evaluate(forage, paths):
    for start in range(0, len(paths), BATCH):
        command = [forage, "constants", "--json", "--", *paths[start : start + BATCH]]
        run = subprocess.run(command, stdout=subprocess.PIPE)
        if run.returncode not in (0, 1):
            sys.exit(f"forage ended with status {run.returncode}")
        for found in map(json.loads, run.stdout.splitlines()):
            yield (found["path"], found["line"], found["name"]), found["value"]


def main(forage, root, answers, *flags):
    rows = (row.split("\t") for row in Path(answers).read_text().splitlines())
    expected = {(str(Path(root, path)), int(line), name): value for path, line, name, _, value in rows}
    found = dict(evaluate(forage, sorted({path for path, _, _ in expected})))
    counts = Counter()
    for (path, line, name), value in expected.items():
        ours = found.get((path, line, name))
        verdict = "right" if ours == value else "unknown" if ours is None else "wrong"
        counts[verdict] += 1
        if verdict == "wrong" or (verdict == "unknown" and "-v" in flags):
            print(f"{verdict} {path}:{line} {name}: {ours}, not {value}", file=sys.stderr)
    right, unknown, wrong = counts["right"], counts["unknown"], counts["wrong"]
    print(f"{len(expected):,} constants: {right:,} right ({right / len(expected):.2%}), {unknown:,} unknown, {wrong:,} wrong")
    sys.exit(wrong > 0)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
