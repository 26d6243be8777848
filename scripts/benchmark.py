#!/usr/bin/env python3
"""Times builds of forage beside one another and beside ripgrep and csearch, as Markdown tables.

    scripts/benchmark.py CORPUS [ROOT]... --build NAME=FORAGE,KEYSTROKE... [--rows keys,search]

FORAGE is a release binary, and KEYSTROKE the program that `cargo bench --no-run` names in the same
checkout. The first build draws the queries, and all are given the same. The roots are folders in
CORPUS, by default all of them. csearch is left out unless `cindex` is installed.

Rows:
  index   time and memory to build the index, and its size
  keys    a key to its final page in the browser, and the browser's memory
  launch  a launch to the first results, and a saved file to updated results
  search  `forage search --no-refresh`, the whole process
  grep    every matching line
  mcp     a call to a running MCP server, on an unchanged tree
"""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
from mcp_client import Server

ROWS = ["index", "keys", "launch", "search", "grep", "mcp"]

# ripgrep's arguments, and the same search as a regex for csearch.
PATTERNS = [
    (["return"], "return"),
    (["zq"], "zq"),
    (["-w", "cond"], r"\bcond\b"),
    (["[A-Z]{12}[0-9]{3}"], "[A-Z]{12}[0-9]{3}"),
]

# A search this slow is not repeated.
SLOW_SECONDS = 2

Command = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int


@dataclass
class Build:
    name: str
    forage: Path
    keystroke: Path
    cache: Path

    def environment(self) -> dict[str, str]:
        """Each build has its own indexes, since their formats may differ."""
        return {**os.environ, "FORAGE_CACHE_DIR": str(self.cache)}

    def measure(self, *arguments: str) -> Cost:
        return measure([self.forage, *arguments], self.environment())

    def bench(self, *arguments: str) -> list[str]:
        command: Command = [self.keystroke, Path.cwd(), *arguments]
        done = subprocess.run(command, env=self.environment(), stdout=subprocess.PIPE, text=True, check=True)
        return done.stdout.splitlines()


def measure(command: Command, environment: dict[str, str] | None = None) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start, nothing = time.perf_counter(), subprocess.DEVNULL
        child = subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=errors, env=environment)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):
            errors.seek(0)
            sys.exit(f"{command} ended with {child.returncode}:\n{errors.read()[-2000:].decode(errors='replace')}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak)


def row(label: str, cells: Iterable[str]) -> None:
    print("| " + " | ".join([label, *cells]) + " |", flush=True)


def table(title: str, columns: Sequence[str]) -> None:
    print()
    row(title, columns)
    print("|---|" + "--:|" * len(columns))


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms"


def percentile(times: Sequence[float], percent: int) -> float:
    return sorted(times)[math.ceil(len(times) * percent / 100) - 1]


def distribution(times: Sequence[Sequence[float]]) -> None:
    """A column for each list of times."""
    row("Median", (milliseconds(percentile(own, 50)) for own in times))
    row("Mean of the slowest tenth", (milliseconds(statistics.mean(sorted(own)[-len(own) // 10 :])) for own in times))
    row("99th percentile", (milliseconds(percentile(own, 99)) for own in times))


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


class Benchmark:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.roots: list[str] = options.roots
        self.builds = [Build(name, forage, bench, scratch / name) for name, forage, bench in options.build]
        self.names = [build.name for build in self.builds]
        self.cindex = scratch / "csearchindex" if shutil.which("cindex") and not options.no_csearch else None
        self.queries_file: Path = options.queries or scratch / "queries"
        os.environ["CSEARCHINDEX"] = str(scratch / "csearchindex")
        os.environ.pop("RIPGREP_CONFIG_PATH", None)

    def prepare(self) -> None:
        for build in self.builds:
            build.measure("index", *self.roots)
        if not self.options.queries and {"keys", "launch", "search", "mcp"} & set(self.options.rows):
            drawn = self.builds[0].bench(*self.roots, "--list", "--count", str(self.options.count))
            self.queries_file.write_text("".join(f"{query}\n" for query in drawn), encoding="utf-8")

    def queries(self) -> list[str]:
        return self.queries_file.read_text(encoding="utf-8").splitlines()

    def index(self) -> None:
        measure(["rg", self.options.rare, *self.roots])
        # In turns, since the first to run pays for memory that the system has yet to map.
        rounds = [self.build_each() for _ in range(self.options.builds)]
        costs = [sorted(own, key=lambda cost: cost.seconds)[len(own) // 2] for own in zip(*rounds, strict=True)]
        indexes = [build.cache for build in self.builds] + ([self.cindex] if self.cindex else [])
        os.sync()
        table("Building the index", self.names + ["cindex"] * bool(self.cindex))
        row("Time", (f"{cost.seconds:.1f} s" for cost in costs))
        row("CPU time", (f"{cost.cpu_seconds:.1f} s" for cost in costs))
        row("Peak memory", (f"{cost.peak_bytes / 1e6:,.0f} MB" for cost in costs))
        row("Size", (f"{size_of(index) / 1e6:,.1f} MB" for index in indexes))

    def build_each(self) -> list[Cost]:
        costs = []
        for build in self.builds:
            shutil.rmtree(build.cache, ignore_errors=True)
            os.sync()
            costs.append(build.measure("index", *self.roots))
        if self.cindex:
            self.cindex.unlink(missing_ok=True)
            os.sync()
            costs.append(measure(["cindex", *self.roots]))
        return costs

    def keys(self) -> None:
        self.browser("keys")

    def launch(self) -> None:
        self.browser("launch,save")

    def browser(self, work: str) -> None:
        arguments = [*self.roots, "--work", work, "--queries", str(self.queries_file), "--slowest", "10"]
        printed = [build.bench(*arguments)[2:] for build in self.builds]
        table("The browser", self.names)
        for lines in zip(*printed, strict=True):
            cells = [line.split("|") for line in lines]
            row(cells[0][1].strip(), (own[2].strip() for own in cells))

    def search(self) -> None:
        times: list[list[float]] = [[] for _ in self.builds]
        for query in self.queries():
            for build, own in zip(self.builds, times, strict=True):
                # The first run brings the pages that the query needs into the page cache.
                runs = [build.measure("search", "--no-refresh", "--", query, *self.roots) for _ in range(2)]
                own.append(runs[-1].seconds)
        table(f"`forage search --no-refresh`, {len(times[0])} queries", self.names)
        distribution(times)

    def grep(self) -> None:
        if self.cindex and not self.cindex.exists():
            measure(["cindex", *self.roots])
        table("Every matching line", [*self.names, "ripgrep"] + ["csearch"] * bool(self.cindex))
        rare = self.options.rare
        for arguments, regex in [([rare], rare), *PATTERNS]:
            for trust in [[], ["--no-refresh"]]:
                common = ["-n", *arguments, *self.roots]
                commands: list[tuple[Command, dict[str, str] | None]] = [
                    ([build.forage, "grep", *trust, *common], build.environment()) for build in self.builds
                ]
                # ripgrep always reads the files as they are, and csearch always trusts its index.
                if not trust:
                    commands.append((["rg", *common], None))
                elif self.cindex:
                    commands.append((["csearch", "-n", regex], None))
                cells = [milliseconds(median) for median in self.in_turns(commands)]
                if self.cindex or trust:
                    cells.insert(len(self.builds) + (not trust), "")
                row(f"`{' '.join([*trust, *arguments])}`", cells)

    def in_turns(self, commands: Sequence[tuple[Command, dict[str, str] | None]]) -> list[float]:
        """The median time of each, after a run to warm it."""
        times = [[measure(*command).seconds] for command in commands]
        for _ in range(self.options.runs):
            for command, own in zip(commands, times, strict=True):
                if len(own) < 2 or own[-1] < SLOW_SECONDS:
                    own.append(measure(*command).seconds)
        return [statistics.median(own[1:]) for own in times]

    def mcp(self) -> None:
        times: list[list[float]] = []
        for build in self.builds:
            os.environ["FORAGE_CACHE_DIR"] = str(build.cache)
            with Server(build.forage, Path(self.roots[0])) as server:
                # The first calls meet the check that follows a start.
                for query in self.queries()[:10]:
                    server.call("search", query=query)
                times.append([])
                for query in self.queries():
                    start = time.perf_counter()
                    server.call("search", query=query)
                    times[-1].append(time.perf_counter() - start)
        table(f"MCP `search` in {self.roots[0]}, {len(times[0])} queries", self.names)
        distribution(times)


def parse_build(text: str) -> tuple[str, Path, Path]:
    name, _, programs = text.partition("=")
    paths = [Path(program).resolve() for program in programs.split(",")]
    if not name.isalnum() or len(paths) != 2 or not all(path.is_file() for path in paths):
        raise argparse.ArgumentTypeError("expected NAME=FORAGE,KEYSTROKE, with a plain name and two programs")
    return name, paths[0], paths[1]


def parse_rows(text: str) -> list[str]:
    if not set(text.split(",")) <= set(ROWS):
        raise argparse.ArgumentTypeError(f"choose from {','.join(ROWS)}")
    return text.split(",")


def absolute(text: str) -> Path:
    return Path(text).resolve()


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=absolute)
    parser.add_argument("roots", nargs="*")
    parser.add_argument("--build", type=parse_build, action="append", required=True, help="may be repeated")
    parser.add_argument("--rows", type=parse_rows, default=ROWS, help="default: all")
    parser.add_argument("--count", type=int, default=200, help="of the queries to draw; default: %(default)s")
    parser.add_argument("--queries", type=absolute, metavar="FILE", help="one a line, in place of drawn ones")
    parser.add_argument("--rare", default="PM_RESUME", help="a word in few files; default: %(default)s")
    parser.add_argument("--runs", type=int, default=5, help="of each grep; default: %(default)s")
    parser.add_argument("--builds", type=int, default=3, help="of each index; default: %(default)s")
    parser.add_argument("--no-csearch", action="store_true")
    parser.add_argument("--keep", type=absolute, metavar="FOLDER", help="for the indexes, to serve a later run")
    options = parser.parse_args()
    if not options.corpus.is_dir():
        parser.error(f"{options.corpus} is not a folder")
    if missing := [root for root in options.roots if not (options.corpus / root).is_dir()]:
        parser.error(f"{options.corpus} has no folder {missing[0]}")
    if not shutil.which("rg"):
        parser.error("ripgrep is not installed")
    if min(options.runs, options.builds, options.count) < 1:
        parser.error("--runs, --builds and --count must be at least 1")
    options.roots = options.roots or sorted(path.name for path in options.corpus.iterdir() if path.is_dir())
    return options


def main() -> None:
    options = read_options()
    os.chdir(options.corpus)
    roots = ", ".join(options.roots) if len(options.roots) < 10 else f"{len(options.roots)} roots"
    print(f"{roots}; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}", flush=True)
    with ExitStack() as cleanup:
        scratch = options.keep or Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        scratch.mkdir(parents=True, exist_ok=True)
        benchmark = Benchmark(options, scratch)
        if "index" in options.rows:
            benchmark.index()
        benchmark.prepare()
        later: dict[str, Callable[[], None]] = {
            "keys": benchmark.keys,
            "launch": benchmark.launch,
            "search": benchmark.search,
            "grep": benchmark.grep,
            "mcp": benchmark.mcp,
        }
        for name, measure_rows in later.items():
            if name in options.rows:
                measure_rows()


if __name__ == "__main__":
    main()
