#!/usr/bin/env python3
"""Compares how forage and `fzf --scheme=path` rank a file for its half-remembered name.

usage: compare-fzf.py FORAGE FOLDER... [--seed N] [--misses]

Each query is made from a random file, in one of three ways. A file with the same name counts as
found when the query holds nothing of the folders. Prints the mean reciprocal rank within the first
20 and the share ranked first, and fails if fzf has the better mean for any kind of query.
"""

import argparse
import random
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from mcp_client import Server

QUERIES = 200
DEPTH = 20


def abbreviated(path: PurePosixPath, rng: random.Random) -> str:
    """Each part of the name whole, cut short or without its vowels: `evictmngr`."""
    forms: list[Callable[[str], str]] = [
        lambda part: part,
        lambda part: part[: rng.randint(3, 5)],
        lambda part: part[0] + re.sub("[aeiou]", "", part[1:]),
    ]
    parts = re.findall("[a-z0-9]+", path.stem.lower())
    return "".join(rng.choice(forms)(part) for part in parts) + rng.choice(["", path.suffix])


def misspelt(path: PurePosixPath, rng: random.Random) -> str:
    """The name with a letter dropped, added, changed or swapped with the next."""
    name, letter = path.name, rng.choice("abcdefghijklmnopqrstuvwxyz")
    at = rng.randrange(1, len(path.stem) - 1)
    middle = rng.choice([name[at + 1], letter + name[at : at + 2], letter + name[at + 1], name[at + 1] + name[at]])
    return name[:at] + middle + name[at + 2 :]


def by_folders(path: PurePosixPath, rng: random.Random) -> str:
    """The starts of some folders and of the name: `pkg/kub/evi/help`."""
    folders = path.parts[:-1]
    chosen = sorted(rng.sample(range(len(folders)), min(len(folders), rng.randint(2, 3))))
    return "/".join([*(folders[at][: rng.randint(3, 4)] for at in chosen), path.stem[: rng.randint(4, 8)]]).lower()


KINDS = [abbreviated, misspelt, by_folders]


def reciprocal_rank(rows: list[str], target: PurePosixPath, query: str) -> float:
    for rank, row in enumerate(rows[:DEPTH], 1):
        if row == str(target) or ("/" not in query and PurePosixPath(row).name == target.name):
            return 1 / rank
    return 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("forage", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--misses", action="store_true", help="print the queries that fzf ranks better")
    options = parser.parse_args()
    forage, rng = options.forage.resolve(), random.Random(options.seed)
    scores: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for folder in options.folders:
        # Files with text, since forage lists no others.
        listing = subprocess.check_output([forage, "grep", "-l", "."], cwd=folder, stdin=subprocess.DEVNULL, text=True)
        paths = sorted(listing.splitlines())
        plain = (PurePosixPath(path) for path in paths if re.fullmatch(r"[\w./-]+", path))
        targets = [path for path in plain if len(path.stem) >= 6 and len(path.parts) >= 3]
        with Server(forage, folder) as server:
            for number, target in enumerate(rng.sample(targets, QUERIES // len(options.folders))):
                kind = KINDS[number % len(KINDS)]
                query = kind(target, rng)
                ours = [row.split("  (")[0] for row in server.call("files", query=query).splitlines()]
                command = ["fzf", "--scheme=path", f"--filter={query}"]
                fzf = subprocess.run(command, input="\n".join(paths), stdout=subprocess.PIPE, text=True, check=False)
                if fzf.returncode > 1:
                    sys.exit(f"fzf failed on {query}")
                pair = reciprocal_rank(ours, target, query), reciprocal_rank(fzf.stdout.splitlines(), target, query)
                scores[kind.__name__].append(pair)
                if options.misses and pair[0] < pair[1]:
                    print(f"{query}\t{pair[0]:.2f} < {pair[1]:.2f}\t{target}\tfirst: {ours[0]}")
    is_behind = False
    for name, pairs in scores.items():
        means = [statistics.mean(side) for side in zip(*pairs, strict=True)]
        firsts = [side.count(1.0) / len(pairs) for side in zip(*pairs, strict=True)]
        print(f"{name:12} {len(pairs):3}  forage {means[0]:.2f} ({firsts[0]:.0%})  fzf {means[1]:.2f} ({firsts[1]:.0%})")
        is_behind |= means[0] < means[1]
    sys.exit(is_behind)


if __name__ == "__main__":
    main()
