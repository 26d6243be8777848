#!/usr/bin/env python3
"""Compares `forage decode x86-64` with objdump on the `.byte` lists in a folder.

usage: check-x86.py FORAGE FOLDER

Each distinct list of plain numbers is decoded, data included, and its first instruction is compared
by length and mnemonic. Fails if forage gives an instruction and objdump gives another.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

NUMBER = r"(?:0[xX][0-9a-fA-F]{1,2}|[1-9]\d{0,2}|0)\b"
LIST = re.compile(rf"\.byte\s+({NUMBER}(?:\s*,\s*{NUMBER})*)")
PREFIX = re.compile(r"rex(\.\w+)?|[c-gs]s|data16|addr32|lock|rep\w*|bnd|notrack")

# objdump's spellings of what forage prints.
SYNONYMS = {"fwait": "wait", "xlat": "xlatb", "icebp": "int1", "movabs": "mov", "xstorerng": "xstore"}
STRING_INSTRUCTION = re.compile(r"(ins|outs|movs|cmps|stos|lods|scas)[bwdq]")

Instruction = tuple[int, str]


def mnemonic(text: str) -> str | None:
    if re.fullmatch(r"xchg\s+ax,ax", text):
        return "nop"
    words = [word for word in text.split() if not PREFIX.fullmatch(word)]
    if not words or words[0] == ".byte" or "(bad)" in text:
        return None
    name = words[0].replace("-", "")
    sized = STRING_INSTRUCTION.fullmatch(name)
    return sized[1] if sized else SYNONYMS.get(name, name)


def by_objdump(code: bytes) -> Instruction | None:
    with tempfile.NamedTemporaryFile() as file:
        file.write(code)
        file.flush()
        flags = ["-Dz", "-bbinary", "-mi386:x86-64", "-Mintel", "--insn-width=16"]
        listing = subprocess.check_output(["objdump", *flags, file.name], text=True)
    _, used, text = next(line for line in listing.splitlines() if "0:\t" in line).split("\t")
    name = mnemonic(text.strip())
    return (len(used.split()), name) if name else None


def by_forage(forage: str, code: bytes) -> Instruction | None:
    command = [forage, "decode", "--json", "x86-64", code.hex()]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    if not lines:
        return None
    first = json.loads(lines[0])
    return len(first["bytes"]) // 2, mnemonic(first["text"]) or first["text"]


def main(forage: str, folder: str) -> int:
    sources = [path for path in Path(folder).rglob("*.[chS]") if path.is_file()]
    lists = [found for path in sources for found in LIST.findall(path.read_text("latin-1"))]
    numbers = [[int(number, 0) for number in found.split(",")] for found in lists]
    counts: Counter[str] = Counter()
    for code in sorted({bytes(values) for values in numbers if max(values) < 256}):
        ours, theirs = by_forage(forage, code), by_objdump(code)
        if ours == theirs:
            counts["same" if ours else "no instruction to either"] += 1
            continue
        verdict = "different" if ours and theirs else "only forage" if ours else "only objdump"
        counts[verdict] += 1
        print(f"{verdict}: {code.hex()} {ours} {theirs}", file=sys.stderr)
    print(f"{counts.total()} lists:", ", ".join(f"{n} {kind}" for kind, n in counts.most_common()))
    return 1 if counts["different"] else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
