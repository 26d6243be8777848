#!/usr/bin/env python3
"""Compares forage's history with git's own answers on real repositories.

usage: check-history.py blame FORAGE LINES REPOSITORY...
       check-history.py words FORAGE WORDS REPOSITORY...
       check-history.py speed FORAGE WORDS REPOSITORY

blame  `forage explain` names the commit that `git blame` does, on random lines.
words  Every commit in which `git log -G` finds a random whole word is found.
speed  Times the first build beside `git log -p`, and each key of some words beside `git log -S`.
"""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SEED = 1
LINES_PER_FILE = 5
IGNORED = ".git-blame-ignore-revs"
WORD = re.compile(r"\b[A-Za-z_][A-Za-z0-9_]{3,}\b")
# Past ASCII, forage takes a letter for part of the word and git does not.
EDGE = "[^[:alnum:]_]"


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def output(repository: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=repository, capture_output=True, check=False)
    if done.returncode > 1:
        sys.exit(f"{command}: {done.stderr.decode(errors='replace')}")
    return done.stdout.decode(errors="replace")


def cost(repository: Path, *command: str) -> Cost:
    """CPU time takes in the command's children. Memory is the largest process's."""
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=repository, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def text_files(repository: Path) -> list[str]:
    return output(repository, "git", "grep", "-Ilz", ".").split("\0")[:-1]


def random_words(repository: Path, count: int) -> list[str]:
    """Each from a random changed line of a random commit, so that many have left the tree."""
    commits = output(repository, "git", "rev-list", "--no-merges", "HEAD").split()
    words: set[str] = set()
    while len(words) < count:
        patch = output(repository, "git", "show", "--format=", "-U0", random.choice(commits))
        changed = re.findall(r"^[-+](?![-+]{2} )(.*)", patch, re.MULTILINE)
        if found := WORD.findall(random.choice(changed or [""])):
            words.add(random.choice(found))
    return sorted(words)


def check_blame(forage: str, repository: Path, count: int) -> int:
    files, wrong = text_files(repository), 0
    ignoring = ["--ignore-revs-file", IGNORED] if (repository / IGNORED).exists() else []
    for _ in range(count // LINES_PER_FILE):
        path = random.choice(files)
        blame = output(repository, "git", "blame", "-ls", "--root", *ignoring, "--", path)
        commits = [row.split()[0] for row in blame.split("\n")[:-1]]
        lines = random.choices(range(1, len(commits) + 1), k=LINES_PER_FILE)
        places = [f"./{path}:{line}" for line in lines]
        rows = output(repository, forage, "explain", "--json", *places).splitlines()
        for line, row in zip(lines, rows, strict=True):
            if json.loads(row).get("commit", {}).get("id") != commits[line - 1]:
                print(f"{repository.name}: {path}:{line} differs")
                wrong += 1
    print(f"{repository.name}: {count} lines, {wrong} differ")
    return wrong


def check_words(forage: str, repository: Path, count: int) -> int:
    expected, missed = 0, 0
    for word in random_words(repository, count):
        pattern = f"-G(^|{EDGE}){word}($|{EDGE})"
        theirs = set(output(repository, "git", "log", "--format=%H", pattern).split())
        query = f"word:{word} in:added in:removed"
        rows = output(repository, forage, "search", "--all", "--json", query).split("\n")[:-1]
        for commit in theirs - {json.loads(row)["commit"]["id"] for row in rows}:
            print(f"{repository.name}: {word} was not found in {commit}")
            missed += 1
        expected += len(theirs)
    print(f"{repository.name}: {count} words in {expected} commits, {missed} missed")
    return missed


def check_speed(forage: str, repository: Path, count: int) -> int:
    print("git log -p:", cost(repository, "git", "log", "-p"))
    print("first build:", cost(repository, forage, "search", "in:commit"))
    words = random_words(repository, count)
    print("git log -S:", cost(repository, "git", "log", f"-S{words[0]}"))
    typed = [word[:end] for word in words for end in range(1, len(word) + 1)]
    keys = [cost(repository, forage, "search", f"in:added in:removed {it}") for it in typed]
    for name, times in ("wall", [it.wall for it in keys]), ("cpu", [it.cpu for it in keys]):
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"{len(keys)} keys, {name}: median {median:.4f}, 95% {high:.4f}, most {max(times):.4f}")
    return 0


def main() -> None:
    checks = {"blame": check_blame, "words": check_words, "speed": check_speed}
    if len(sys.argv) < 5 or sys.argv[1] not in checks:
        sys.exit(__doc__)
    random.seed(SEED)
    check, forage = checks[sys.argv[1]], os.path.abspath(sys.argv[2])
    repositories = [Path(name) for name in sys.argv[4:]]
    share = int(sys.argv[3]) // len(repositories)
    with tempfile.TemporaryDirectory() as cache:
        os.environ["FORAGE_CACHE_DIR"] = cache
        failures = sum(check(forage, repository, share) for repository in repositories)
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
