#!/usr/bin/env python3
"""Runs `forage explain` on ten random lines of each of many random source files.

usage: check-explain.py FORAGE CORPUS [FILES [SEED]]

Fails on a panic, an error, a hang, or an answer that contradicts its own line numbers.
"""

import json
import os
import random
import resource
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

SUFFIXES = ".go .c .h .cc .cpp .py .rs .js .ts .java .mlir .s .S".split()
LINES_PER_FILE = 10
LARGEST_FILE = 8 << 20
HANG_SECONDS = 60


def sources(corpus):
    paths = (Path(folder, name) for folder, _, names in os.walk(corpus) for name in names)
    return sorted(path for path in paths if path.suffix in SUFFIXES)


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def explain(forage, path, lines):
    command = [forage, "explain", "--json", "--", *(f"{path}:{line}" for line in lines)]
    run = subprocess.run(command, capture_output=True, text=True, timeout=HANG_SECONDS)
    if run.returncode != 0:
        sys.exit(f"{path} {lines}: {run.stderr}")
    answers = [json.loads(line) for line in run.stdout.split("\n") if line]
    assert [answer["line"] for answer in answers] == lines, path
    for answer in answers:
        for loop in answer["loops"]:
            assert loop["line"] <= answer["line"] <= loop["end_line"], answer
            assert all(loop["line"] <= out["line"] <= loop["end_line"] for out in loop["exits"]), answer
    return answers


def main(forage, corpus, files="1000", seed="1"):
    generator = random.Random(int(seed))
    paths = sources(corpus)
    generator.shuffle(paths)
    counts, times = defaultdict(Counter), []
    for path in paths:
        if len(times) == int(files):
            break
        text = path.read_bytes()
        if len(text) >= LARGEST_FILE or b"\0" in text or text.count(b"\n") < LINES_PER_FILE:
            continue
        lines = generator.sample(range(1, text.count(b"\n") + 1), LINES_PER_FILE)
        before = cpu_seconds()
        for answer in explain(forage, path, lines):
            found = [field for field in ("guards", "loops", "notes") if answer[field]]
            counts[path.suffix].update(["lines", *found])
        times.append((cpu_seconds() - before, path))

    print("| Files | Lines | With conditions | With loops | With notes |\n|---|--:|--:|--:|--:|")
    for suffix, count in sorted(counts.items()) + [("all", sum(counts.values(), Counter()))]:
        print(f"| {suffix} | {count['lines']} | {count['guards']} | {count['loops']} | {count['notes']} |")
    times.sort()
    median, (longest, slowest) = times[len(times) // 2][0], times[-1]
    print(f"CPU time for a file: median {median * 1000:.0f} ms, most {longest * 1000:.0f} ms ({slowest})")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
