#!/usr/bin/env python3
"""Compares `forage decode` with the encodings in the tests of Go's assembler.

usage: check-decode.py FORAGE CORPUS [-v]

An encoding is "whole" where it decodes to instructions that use exactly its bytes, and "named" where
Go's mnemonic is also among their identifiers. -v lists the others.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

# The tests give bytes in memory order, and assemble mips and ppc64 as big-endian.
FILES = {
    "x86-64": ["amd64enc.s", "amd64enc_extra.s"],
    "x86": ["386enc.s"],
    "arm": ["arm.s", "armv6.s"],
    "arm64": ["arm64.s", "arm64enc.s"],
    "riscv64": ["riscv64.s"],
    "mips": ["mips.s"],
    "mips64": ["mips64.s"],
    "ppc64": ["ppc64.s"],
    "s390x": ["s390x.s"],
}
CASE = re.compile(r"^\s+([A-Z][A-Z0-9_]*)\b.*//\s*((?:[0-9a-f]{2})+)(?: or [0-9a-f]+)*\s*$")
BATCH = 200


def decode(forage, arch, cases):
    """Yields each case with its instructions, or with None where it is not whole."""
    while cases:
        batch = cases[:BATCH]
        command = [forage, "decode", "--json", arch, *(encoding for _, encoding in batch)]
        output = subprocess.run(command, capture_output=True, text=True).stdout
        decoded = map(json.loads, output.splitlines())
        for done, case in enumerate(batch, 1):
            used, instructions = "", []
            while len(used) < len(case[1]) and (instruction := next(decoded, None)):
                used += instruction["bytes"]
                instructions.append(instruction)
            yield case, instructions if used == case[1] else None
            if used != case[1]:
                break
        cases = cases[done:]


def main(forage, corpus, *flags):
    folder = Path(corpus, "go/src/cmd/asm/internal/asm/testdata")
    print("| Architecture | Encodings | Whole | Named |\n|---|--:|--:|--:|")
    for arch, names in FILES.items():
        lines = [line for name in names for line in (folder / name).read_text().splitlines()]
        cases = [found.groups() for found in map(CASE.match, lines) if found]
        whole = named = 0
        for (mnemonic, encoding), instructions in decode(forage, arch, cases):
            is_named = any("A" + mnemonic in found["identifiers"] for found in instructions or [])
            whole += instructions is not None
            named += is_named
            if "-v" in flags and not is_named:
                texts = [found["text"] for found in instructions or []]
                print(arch, mnemonic, encoding, "; ".join(texts) or "NOT WHOLE", file=sys.stderr)
        print(f"| {arch} | {len(cases):,} | {whole / len(cases):.1%} | {named / len(cases):.1%} |")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
