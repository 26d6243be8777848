#!/usr/bin/env python3
"""Times each thing that a user can ask for, as a command, over MCP and in the browser, as a Markdown table.

usage: time-features.py FORAGE TREE FUNCTION CALLER MESSAGE [WORK]...

FUNCTION and CALLER name functions, of which the second leads to the first, and MESSAGE is a line that the
program prints. Every figure is from a new process. The server has answered one search before. The browser's
figures are for its first frame and for its last, which also brings the counts and the values of constants.
"""

import json
import os
import pty
import select
import signal
import subprocess
import sys
import tempfile
import termios
import time
from dataclasses import dataclass, field
from pathlib import Path

from mcp_client import Server

# The browser is taken to have finished after so many seconds with no output.
QUIET = 0.8
CTRL_SPACE, CTRL_6, CTRL_L, CTRL_U = "\0", "\x1e", "\x0c", "\x15"


@dataclass
class Work:
    name: str
    command: list[str] | None
    tool: tuple[str, dict[str, object]] | None
    # The browser's arguments, and what is then typed, of which only the last is timed. With no keys, the launch is.
    browser: list[str]
    keys: list[str] = field(default_factory=list)
    needs_git: bool = False
    # What is indexed when it starts: "all", "files" or "nothing".
    indexed: str = "all"


def pasted(text: str) -> str:
    return f"\x1b[200~{text}\x1b[201~"


def all_work(function: str, place: str, caller: str, caller_place: str, message: str) -> list[Work]:
    letters = Path(place.split(":")[0]).stem[:-1]
    at: dict[str, object] = {"place": place}
    removed = f"in:removed {function}"
    to_function = ["p", CTRL_L, CTRL_U, pasted(f"def:{function}"), CTRL_L, "p"]
    return [
        Work("map", ["outline", "."], ("outline", {"path": "."}), []),
        Work("every hit", ["search", "--all", function], ("grep", {"pattern": function}), ["-q", function], [CTRL_SPACE]),
        Work("files", ["search", f"file:{letters}"], ("files", {"query": letters}), ["-q", letters], [CTRL_6]),
        Work("uses", ["uses", place], ("uses", at), [place], ["u"]),
        Work("callers", ["callers", place], ("callers", at), [place], ["c"]),
        Work("callees", ["callees", place], ("callees", at), [place], ["e"]),
        Work("path", ["callers", "--from", caller, place], ("callers", {"from": caller, **at}), [caller_place], to_function),
        Work("paste", ["search", message], ("search", {"query": message}), [], [pasted(message)]),
        Work("review", ["changes"], ("changes", {}), [place], ["R"], needs_git=True),
        Work("blame", None, None, [place], ["B"], needs_git=True),
        Work("history", ["history", place], ("history", at), [place], ["H"], needs_git=True),
        Work("first history search", ["search", removed], ("search", {"query": removed}), [], [pasted(removed)], True, "files"),
        Work("cold start", ["search", function], ("search", {"query": function}), ["-q", function], indexed="nothing"),
    ]


def since(start: float) -> str:
    return f"{1000 * (time.perf_counter() - start):.0f}"


def time_command(forage: Path, tree: Path, work: Work) -> str:
    if not work.command:
        return ""
    start = time.perf_counter()
    done = subprocess.run([forage, *work.command], cwd=tree, capture_output=True, check=False)
    return since(start) + (f" (status {done.returncode})" if done.returncode else "")


def time_tool(forage: Path, tree: Path, work: Work) -> str:
    if not work.tool:
        return ""
    name, arguments = work.tool
    with Server(forage, tree) as server:
        if work.indexed != "nothing":
            server.call("search", query="main")
            # Until its watches are set, each call checks every file.
            time.sleep(2 * QUIET)
        start = time.perf_counter()
        server.call(name, **arguments)
        return since(start)


def frames(terminal: int) -> list[float]:
    """When the browser wrote, until it fell quiet."""
    times = []
    while select.select([terminal], [], [], QUIET)[0]:
        os.read(terminal, 1 << 16)
        times.append(time.perf_counter())
    return times


def time_browser(forage: Path, tree: Path, work: Work) -> str:
    start = time.perf_counter()
    browser, terminal = pty.fork()
    if browser == 0:
        termios.tcsetwinsize(0, (50, 160))
        os.chdir(tree)
        os.execv(forage, [str(forage), *work.browser])
    try:
        times = frames(terminal)
        for keys in work.keys:
            start = time.perf_counter()
            os.write(terminal, keys.encode())
            times = frames(terminal)
    finally:
        os.kill(browser, signal.SIGKILL)
        os.waitpid(browser, 0)
        os.close(terminal)
    return f"{1000 * (times[0] - start):.0f} | {1000 * (times[-1] - start):.0f}" if times else "no frame |"


def place_of(forage: Path, tree: Path, name: str) -> str:
    printed = subprocess.check_output([forage, "definition", "--json", name], cwd=tree, text=True)
    best = json.loads(printed.splitlines()[0])
    return f"{best['path']}:{best['line']}:{best['column']}"


def main() -> None:
    forage, tree = (Path(argument).resolve() for argument in sys.argv[1:3])
    function, caller, message, *chosen = sys.argv[3:]
    with tempfile.TemporaryDirectory() as scratch:
        shared = str(Path(scratch, "index"))
        os.environ.update(FORAGE_CACHE_DIR=shared, XDG_STATE_HOME=scratch, XDG_DATA_HOME=scratch, TERM="xterm-256color")
        places = [place_of(forage, tree, name) for name in (function, caller)]
        print("| Work, in ms | Command | MCP | First frame | Last frame |\n|---|--:|--:|--:|--:|")
        for work in all_work(function, places[0], caller, places[1], message):
            if (chosen and work.name not in chosen) or (work.needs_git and not (tree / ".git").exists()):
                continue
            figures = []
            for timer in (time_command, time_tool, time_browser):
                with tempfile.TemporaryDirectory() as cache:
                    os.environ["FORAGE_CACHE_DIR"] = shared if work.indexed == "all" else cache
                    if work.indexed == "files":
                        subprocess.run([forage, "index"], cwd=tree, capture_output=True, check=True)
                    figures.append(timer(forage, tree, work))
            print(f"| {work.name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
