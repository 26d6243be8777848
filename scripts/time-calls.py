#!/usr/bin/env python3
"""Times callers and callees over MCP, in two builds of forage, as a Markdown table.

usage: time-calls.py TREE FORAGE EARLIER_FORAGE

The functions are those called on lines drawn at random from the tree's C and Go files, so a function that
is called more often is drawn more often. Each build keeps its index in a folder of its own.
"""

import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcp_client import Server

COUNT = 30


def draw_calls(tree: Path) -> list[str]:
    listing = subprocess.run(["rg", "--files", "-g*.{c,go}"], cwd=tree, capture_output=True, text=True, check=True)
    files = sorted(listing.stdout.splitlines())
    draw = random.Random(1)
    places: list[str] = []
    while len(places) < COUNT:
        path = draw.choice(files)
        lines = (tree / path).read_text(errors="replace").split("\n")
        number = draw.randrange(len(lines))
        if call := re.match(r"\t+(?:\w+ :?= )?(?:\w+\.)?(\w{6,})\(", lines[number]):
            places.append(f"{path}:{number + 1}:{call.start(1) + 1}")
    return places


def milliseconds(server: Server, tool: str, place: str) -> float:
    start = time.perf_counter()
    server.ask("tools/call", {"name": tool, "arguments": {"place": place}})
    return 1000 * (time.perf_counter() - start)


def measure(forage: Path, tree: Path, places: list[str], has_callees: bool) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {"callers": [], "callers again": [], "callees": []}
    with tempfile.TemporaryDirectory() as cache:
        os.environ["FORAGE_CACHE_DIR"] = cache
        with Server(forage, tree) as server:
            server.call("search", query="main")
            for place in places if has_callees else []:
                times["callees"].append(milliseconds(server, "callees", place.rpartition(":")[0] + ":1"))
            for place in places:
                times["callers"].append(milliseconds(server, "callers", place))
                times["callers again"].append(milliseconds(server, "callers", place))
    return times


def main() -> None:
    tree, forage, earlier = (Path(argument).resolve() for argument in sys.argv[1:])
    places = draw_calls(tree)
    print("| Build | Work | Median | Mean |\n|---|---|--:|--:|")
    for build in (forage, earlier):
        for work, times in measure(build, tree, places, build == forage).items():
            if times:
                print(f"| {build.name} | {work} | {statistics.median(times):.1f} ms | {statistics.mean(times):.1f} ms |")


if __name__ == "__main__":
    main()
