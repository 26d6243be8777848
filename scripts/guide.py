#!/usr/bin/env python3
"""Does the tasks of docs/guide.md in the real browser, in tmux, with an empty home folder.

Fails if a screen lacks what the guide says that it shows. With --pictures it also saves the
README's pictures. It needs git, tmux and Vim.
"""

import argparse
import os
import runpy
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parent.parent
DRAWING = runpy.run_path(str(PROJECT / "scripts/screenshot"))
PATIENCE_SECONDS = 60
POLL_SECONDS = 0.3


class Step(NamedTuple):
    task: str
    # As tmux names them. What is no key's name is typed as text.
    keys: list[str]
    shows: list[str]
    picture: str | None = None
    # Pasted after the keys.
    paste: str | None = None


REPORT = """The editor opens at the wrong line

I pressed Enter on a result, with `EDITOR=code`. The file opened at its top,
as if the line had been left out of the arguments."""

STEPS = [
    Step("open", [], ["Near spellings count", "Entry points"]),
    Step("misspell a name", ["splitForMrege"], ["merge.rs", "≈ spelling"]),
    Step("paste a bug report", ["C-u"], ["A report", "tui/editor/mod.rs"], paste=REPORT),
    Step(
        "ask a question",
        ["C-u", "when are small segments merged"],
        ["A question", "fn split_for_merge"],
        picture="question",
    ),
    Step("jump", ["C-l", "/", "cores", "Enter", "d"], ["Trail", "fn cores"]),
    Step("go back", ["[", "["], ["A question", "fn split_for_merge"]),
    Step("list the callers", ["c"], ["Callers of split_for_merge", "Index.refresh"]),
    Step("climb them", ["Down", "Right"], ["▾ Index.refresh", "Root.refresh"], picture="callers"),
    Step("list the uses", ["[", "u"], ["Uses of split_for_merge", "index/refresh.rs"]),
    Step("mark them", ["F9"], ["marked"]),
    Step("send them to the editor", ["C-q"], ["(1 of "]),
    Step("see its list", [":copen", "Enter"], ["Quickfix List", "index/refresh.rs|"]),
    Step("leave the editor", [":qa", "Enter"], ["Uses of split_for_merge"]),
    Step("start a path", ["/", "C-u", "def:refresh_where", "C-l", "p"], ["fn refresh_where"]),
    Step("end it", ["Escape", "C-u", "def:split_for_merge", "C-l", "p"], ["Paths up from", "Engine.refresh_where"]),
    Step("find a file", ["/", "C-u", "C-^", "segbuild"], ["struct SegmentBuilder"]),
    Step("see who changed it", ["C-l", "B"], [" ago ·", "C commit"]),
    Step("see the commit", ["C"], [".diff", "Author: "]),
    Step("go to the line in it", ["n"], ["+//!"]),
    Step("find what has gone", ["Escape", "C-^", "C-u", "def:Ledger in:removed"], ["-pub struct Ledger"]),
    Step("review an edit", ["C-u", "is:changed"], ["walk/cores.rs", "~ cores"]),
    Step("tick it", ["Enter", "v"], ["1 seen"]),
]


class Browser:
    """forage, on a clone that is named for the project and not for its checkout."""

    def __init__(self, forage: Path, scratch: Path, is_dark: bool) -> None:
        clone, home = scratch / "forage", scratch / "home"
        subprocess.run(["git", "clone", "--quiet", PROJECT, clone], check=True)
        home.mkdir()
        # The guide's edit, which is there to be reviewed.
        edited = clone / "src/walk/cores.rs"
        edited.write_text(edited.read_text().replace("-> usize {", "-> usize {\n    // At least one."))
        self.socket = str(scratch / "socket")
        self.environment = {"HOME": str(home), "EDITOR": "vim", "PATH": os.environ["PATH"]}
        if is_dark:
            (scratch / "config.toml").write_text('theme = "dark"\n')
            self.environment["FORAGE_CONFIG"] = str(scratch / "config.toml")
        size = ["-x", str(DRAWING["COLUMNS"]), "-y", str(DRAWING["ROWS"])]
        self.tmux("new-session", "-d", *size, "-c", str(clone), shlex.join([str(forage), "src"]))

    def tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *arguments]
        return subprocess.check_output(command, env=self.environment, encoding="utf-8")

    def take(self, step: Step) -> str:
        """The screen, once it shows what it should and has stopped changing."""
        for key in step.keys:
            self.tmux("send-keys", "--", key)
            time.sleep(POLL_SECONDS)
        if step.paste:
            self.tmux("set-buffer", step.paste)
            self.tmux("paste-buffer", "-p")
        screen, deadline = "", time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
            earlier, screen = screen, self.tmux("capture-pane", "-p")
            if screen == earlier and all(text in screen for text in step.shows):
                return screen
        sys.exit(f"{screen}\n{step.task}: the screen never showed all of {step.shows}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forage", type=Path, help="the binary to run")
    parser.add_argument("--pictures", action="store_true", help="save the pictures in docs/")
    parser.add_argument("--show", action="store_true", help="print each screen")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        browser = Browser(arguments.forage.resolve(), Path(scratch), arguments.pictures)
        try:
            for step in STEPS:
                screen = browser.take(step)
                print(f"{screen if arguments.show else ''}ok  {step.task}")
                if arguments.pictures and step.picture:
                    picture = DRAWING["svg"](browser.tmux("capture-pane", "-p", "-e", "-N"))
                    (PROJECT / f"docs/{step.picture}.svg").write_text(picture, encoding="utf-8")
        finally:
            browser.tmux("kill-server")


if __name__ == "__main__":
    main()
