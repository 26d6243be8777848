#!/usr/bin/env python3
"""Compares `forage grep` with ripgrep over generated patterns and flags.

    scripts/grep-compare.py CORPUS [--cases 400] [--seed 1] [--forage target/release/forage]

Each folder in CORPUS is indexed, as is a small tree of awkward files that this script makes.
Standard output and the exit status must be the same. Without --sort the lines may come in any
order, and JSON is compared without its timings and the summary's total of bytes.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

MATCHING = """-i|-S|-s|-w|-x|-v|-U|-U --multiline-dotall|--crlf|-a|-m1|-m3|-m0|-E latin1|-E none|--binary
|-E utf-16le|--no-multiline|--no-text|--no-invert-match|--no-crlf|--no-encoding|--ignore-case"""
OUTPUT = """-n|-N|-H|-I|-o|-r <$0>|-b|-c|--count-matches|-l|--files-without-match|-q|-A1|-B2|-C1|-A0
|-M60|-M60 --max-columns-preview|-0|--column|--no-column|--vimgrep|--json|--no-json|--heading|--no-heading
|--color always|--color=never|-p|--trim|-c --include-zero|--passthru|--context-separator ==
|--no-context-separator|--path-separator :|--colors match:fg:blue --color ansi|--field-match-separator ="""
FILES = """-g *.go|-g !*.h|-g *.txt|--iglob *.C|-t c|-t go|-T py|-t txt|--hidden|-u|-uu|-uuu|--no-ignore
|--no-ignore-vcs|--no-ignore-dot|--no-ignore-parent|--ignore|--no-hidden|-g [!a]*|-g a/**|-t lock|-L|-d1|-d2|--max-filesize 8K|-j1|-j3"""
ORDERS = ["", "", "--sort path", "--sort path", "--sort path", "--sortr path", "--sort modified"]

# These can print most of a tree, so they are kept to small folders.
VERBOSE = {"-v", "--passthru", "--multiline-dotall", "--vimgrep"}

SHAPES = [
    "{a}", "{a}", "{a}", "{part}", "{part}", "{upper}", "{lower}", r"\b{a}\b", "^{a}", "{a}$", r"^\s*{a}",
    "{a}|{b}", "({a}|{b})s?", "{a}.*{b}", r"{a}\W+{b}", r"{a}\s*\(", r"\w+{part}", r"{part}\w*",
    r"{part}[a-z_]{{2,5}}\b", "(?i){upper}", r"{a}\r?$", r"{a}[^\n]*\n.*{b}", r"(?-u:\b){a}", "(?:{part})+",
    r"\B{part}", r"\d{{3}}{part}|{b}", r"\p{{Han}}+", r"[A-Z]{{5}}_\d\d", "{line}", "{line}", "{a}(",
]  # fmt: skip

TEXT = "alpha Bravo_two\n\tcharlie(delta) Журнал\n\n  echo 123 ALPHA\nKelvin maſk 設定値 alpha\n"
AWKWARD = {
    "plain.txt": TEXT.encode(),
    "marked.txt": TEXT.encode("utf-8-sig"),
    "wide.txt": TEXT.encode("utf-16"),
    "unmarked.txt": TEXT.encode("utf-16-le"),
    "latin.txt": "café alpha\n".encode("latin-1"),
    "a/crlf.txt": TEXT.replace("\n", "\r\n").encode(),
    "a/open.c": b"charlie\nno final newline",
    "a/empty.go": b"",
    "a-b/early.bin": b"alpha\nalpha\0charlie\0alpha\n",
    "a-b/late.bin": b"alpha\n" + b"filler\n" * 20000 + b"echo\0charlie\nalpha\n",
    "a.b/r\udce9sum.txt": b"alpha delta\n",
    "a.b/.hidden.c": b"alpha hidden\n",
    ".secret/note.txt": b"delta secret\n",
    "build/made.txt": b"alpha made\n",
    "a/deep/er.txt": b"alpha deeper\n",
    "a/deep/er.c": b"delta deeper\n",
    "a/.gitignore": b"deep/*.c\n",
    "a/local.txt": b"echo local\n",
    ".git/HEAD": b"alpha\n",
    ".gitignore": b"/build\n",
    ".ignore": b"a/local.txt\n",
}


def make_awkward(tree):
    for name, content in AWKWARD.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_bytes(content)
    (tree / "link").symlink_to("a")
    (tree / "a.b/loop").symlink_to("..")
    os.mkfifo(tree / "pipe")


def choose_flags(rng, table, most):
    choices = table.replace("\n", "").split("|")
    return [word for _ in range(rng.randint(0, most)) for word in rng.choice(choices).split()]


def choose_pattern(rng, sample):
    """Flags that give a pattern made of the sample's own words, so that most cases match."""
    text = sample.read_bytes()[:50_000].decode(errors="ignore").replace("\0", " ")
    words = re.findall(r"\w{2,40}", text) or ["alpha"]
    line = rng.choice(text.splitlines() or [""]).strip()[:60] or "alpha"
    if rng.random() < 0.12:
        return ["-F", "-e", line]

    def pattern():
        at = rng.randrange(len(words))
        a, b = words[at], words[(at + 1) % len(words)]
        part = a[rng.randrange(len(a) // 2) :][: rng.randint(2, 12)]
        escaped = re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", line)
        return rng.choice(SHAPES).format(a=a, b=b, part=part, upper=a.upper(), lower=a.lower(), line=escaped)

    return [word for _ in range(rng.choice([1, 1, 1, 2])) for word in ("-e", pattern())]


def choose_case(rng, tree, files):
    """A folder to start in, and arguments."""
    sample = rng.choice(files)
    flags = choose_flags(rng, MATCHING, 2) + choose_flags(rng, OUTPUT, 3)
    flags += choose_flags(rng, FILES, rng.choice([0, 2])) + rng.choice(ORDERS).split()
    is_small = len(files) < 100
    folder = sample.parent
    if (is_small or not VERBOSE.intersection(flags)) and rng.random() < (0.5 if is_small else 0.06):
        folder = tree
    elif folder == tree and not is_small:
        return choose_case(rng, tree, files)
    below, name = str(folder.relative_to(tree)), str(sample.relative_to(tree))
    others = [str(file.relative_to(tree)) for file in rng.sample(files, 11)]
    start, paths = rng.choice(
        [(folder, [])] * 4
        + [(tree, [below])] * 3
        + [(tree, [f"./{below}/"]), (tree.parent, [str(folder)]), (tree, [name]), (tree, others)]
        + [(folder, [".."] if is_small and folder != tree else ["."]), (tree, ["link"] if is_small else [below])]
        + [(tree, [name, others[0]]), (tree, [others[0], below, "missing"])]
    )
    what = ["--files"] if rng.random() < 0.04 else choose_pattern(rng, sample)
    return start, flags + what + ["--"] + paths


def without_timings(line):
    if not line.startswith((b'{"type":"end"', b'{"data":{"elapsed_total"')):
        return line
    data = json.loads(line)["data"]
    if data.pop("elapsed_total", None):
        del data["stats"]["bytes_searched"]
    del data["stats"]["elapsed"]
    return json.dumps(data).encode()


def answer(command, start, is_ordered):
    run = subprocess.run(command, cwd=start, stdin=subprocess.DEVNULL, capture_output=True)
    lines = [without_timings(line) for line in re.split(b"[\n\0]", run.stdout)]
    return run.returncode, len(lines), lines if is_ordered else sorted(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cases", type=int, default=400, help="for the corpus, and again for the awkward tree")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--forage", type=Path, default="target/release/forage")
    options = parser.parse_args()
    forage, rng = options.forage.resolve(), random.Random(options.seed)

    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("FORAGE_CACHE_DIR", f"{scratch}/cache")
        awkward = Path(scratch, "awkward").resolve()
        make_awkward(awkward)
        trees = sorted(path for path in options.corpus.resolve().iterdir() if path.is_dir())
        subprocess.run([forage, "index", awkward, *trees], check=True)
        files = {tree: sorted(f for f in tree.rglob("*") if f.is_file()) for tree in [awkward, *trees]}

        differences, statuses = 0, [0, 0, 0]
        for tree in [awkward] * options.cases + rng.choices(trees, k=options.cases if trees else 0):
            start, arguments = choose_case(rng, tree, files[tree])
            is_ordered = "--sort" in arguments or "--sortr" in arguments
            trust = ["--no-refresh"] if rng.random() < 0.25 else []
            expected = answer(["rg", "--no-config", *arguments], start, is_ordered)
            statuses[expected[0]] += 1
            found = answer([forage, "grep", *trust, *arguments], start, is_ordered)
            if found != expected:
                differences += 1
                print(f"in {start}: {shlex.join(trust + arguments)!a}")
                first = next((pair for pair in zip(expected[2], found[2]) if pair[0] != pair[1]), "")
                print(f"  status and lines: rg {expected[:2]}, forage {found[:2]} {first!r:.600}")
    print(f"{sum(statuses)} cases, by exit status {statuses}: {differences} differences")
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
