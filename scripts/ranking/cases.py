"""The questions and bug reports that the ranking is scored on, each with its right answers."""

import ast
import json
import math
import os
import subprocess
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Answer:
    path: str
    first: float = 0
    last: float = math.inf

    def is_in(self, hit: Row) -> bool:
        return f"/{hit['path']}".endswith(f"/{self.path}")


@dataclass
class Case:
    group: str
    repository: str
    tree: Path
    folder: str
    text: str
    answers: list[Answer]
    # For a report: the functions that its fix changed.
    functions: list[Answer] = field(default_factory=list)


def table(path: Path) -> list[list[str]]:
    return [row.split("\t") for row in path.read_text(encoding="utf-8").splitlines()]


def answer(text: str) -> Answer:
    path, _, span = text.partition(":")
    return Answer(path, *map(int, span.split("-"))) if span else Answer(path)


def questions(group: str, path: Path, trees: Path, folders: dict[str, str]) -> list[Case]:
    """A row is a tree's name, a category, the question, and its answers as `path` or `path:first-last`."""
    return [
        Case(group, name, trees / name, folders.get(name, "."), text, [answer(one) for one in " ".join(answers).split()])
        for name, _, text, *answers in table(path)
    ]


def git(mirrors: Path, repository: str, *arguments: str, stdin: bytes = b"") -> bytes:
    folder = mirrors / repository.replace("/", "+") / "repo"
    return subprocess.run(["git", "--git-dir", str(folder), *arguments], input=stdin, capture_output=True, check=True).stdout


def rows_of(mirrors: Path, repository: str, path: str) -> list[Row]:
    return [json.loads(line) for line in git(mirrors, repository, "show", f"HEAD:{path}").splitlines()]


def linux_reports(path: Path, mirrors: Path, corpus: Path) -> list[Case]:
    """Those of LinuxFLBench whose ids start the file's rows."""
    wanted = {row[0] for row in table(path)}
    rows = rows_of(mirrors, "FudanSELab/LinuxFLBench", "dataset/LINUXFLBENCH_dataset.jsonl")
    return [
        Case("linux reports", "linux", corpus / "linux", ".", f"{row['title']}\n{row['description']}", [Answer(one) for one in row["paths"]])
        for row in rows
        if str(row["id"]) in wanted
    ]


def reports(path: Path, mirrors: Path, trees: Path) -> list[Case]:
    """Those of SWE-bench Lite whose ids start the file's rows. Each one's commit is unpacked once, below `trees`."""
    wanted = {row[0] for row in table(path)}
    rows = rows_of(mirrors, "gersteinlab/LocAgent", "evaluation/loc_output/locagent/claude_3-5/loc_outputs.jsonl")
    cases = []
    for row in (row for row in rows if row["instance_id"] in wanted):
        facts = row["meta_data"]
        tree = trees / "reports" / row["instance_id"]
        if not tree.exists():
            unpack(mirrors, facts["repo"], facts["base_commit"], tree)
        changes = facts["gt_file_changes"]
        names = [name for change in changes for name in change["changes"].get("edited_entities") or []]
        functions = [found for name in names if (found := function(tree, name))]
        files = [Answer(change["file"]) for change in changes]
        cases.append(Case("reports", facts["repo"], tree, ".", facts["problem_statement"].strip(), files, functions))
    return cases


def unpack(mirrors: Path, repository: str, commit: str, tree: Path) -> None:
    """Passes over the files that the mirror lacks, which `git archive` would fail on."""
    listing = git(mirrors, repository, "ls-tree", "-rlz", commit).split(b"\0")
    entries = [entry.split(None, 4) for entry in listing if entry.startswith(b"100")]
    entries = [entry for entry in entries if entry[3].isdigit()]
    blobs = git(mirrors, repository, "cat-file", "--batch=", stdin=b"".join(entry[2] + b"\n" for entry in entries))
    unfinished = tree.with_suffix(".unfinished")
    start = 1
    for *_, size, name in entries:
        file = unfinished / os.fsdecode(name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(blobs[start : start + int(size)])
        start += int(size) + 2
    unfinished.rename(tree)


def function(tree: Path, name: str) -> Answer | None:
    """The lines of `path:Class.method`, if it exists before the fix."""
    path, _, qualified = name.partition(":")
    try:
        with warnings.catch_warnings(action="ignore"):
            node: Any = ast.parse((tree / path).read_bytes())
    except SyntaxError:
        return None
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    for part in qualified.split("."):
        inner = [one for one in ast.walk(node) if one is not node and isinstance(one, kinds) and one.name == part]
        if not inner:
            return None
        node = inner[0]
    return Answer(path, node.lineno, node.end_lineno)
