#!/usr/bin/env python3
"""Scores the ranking of questions and bug reports, or fits its points. CONTRIBUTING.md tells what it needs."""

import argparse
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cases
import measures
from cases import Case, Row

KINDS = ["small", "large", "reports"]


def kind_of(case: Case) -> str:
    return "reports" if "reports" in case.group else "large" if case.group == "big questions" else "small"


def all_cases(answers: Path, trees: Path, corpus: Path, mirrors: Path) -> list[Case]:
    """Those of the files that the folder has."""
    repositories = answers / "question-repos.tsv"
    folders = {row[0]: row[4] for row in cases.table(repositories)} if repositories.exists() else {}
    found = []
    for group, name, parent, within in [
        ("questions", "questions.tsv", trees, folders),
        ("questions, whole trees", "questions.tsv", trees, {}),
        ("changes", "changes.tsv", trees, folders),
        ("big questions", "big-questions.tsv", corpus, {}),
    ]:
        if (answers / name).exists():
            found += cases.questions(group, answers / name, parent, within)
    if (answers / "reports.tsv").exists():
        found += cases.reports(answers / "reports.tsv", mirrors, trees)
    if (answers / "linux-reports.tsv").exists():
        found += cases.linux_reports(answers / "linux-reports.tsv", mirrors, corpus)
    return found


def search(forage: Path, case: Case, limit: int) -> list[Row]:
    command = [str(forage), "search", "--json", "--explain", "--no-refresh", f"--limit={limit}", "-", case.folder]
    done = subprocess.run(command, cwd=case.tree, input=case.text.encode(), capture_output=True, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["score", "fit"])
    parser.add_argument("--only", choices=KINDS)
    parser.add_argument("--write", action="store_true", help="put the fitted points in assets/ranking.toml")
    for name in ["forage", "answers", "trees", "corpus", "mirrors"]:
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    arguments = parser.parse_args()
    every = all_cases(arguments.answers, arguments.trees, arguments.corpus, arguments.mirrors)
    for kind in [arguments.only] if arguments.only else KINDS:
        own = [case for case in every if kind_of(case) == kind]
        usual_limit = 50 if kind == "reports" else 10
        limit = 96 if arguments.command == "fit" else usual_limit
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(search, [arguments.forage] * len(own), own, [limit] * len(own)))
        print("As it stands:")
        measures.print_means(own, results)
        if arguments.command == "fit" and own:
            from fit import fit  # Only this needs NumPy.

            fit(own, results, kind, arguments.write)


if __name__ == "__main__":
    main()
