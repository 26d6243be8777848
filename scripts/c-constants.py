#!/usr/bin/env python3
"""Prints what gcc makes of the enumerators or macros in a folder of headers, for check-constants.py.

usage: c-constants.py enumerators|macros FOLDER [GCC_FLAG]...

Universal Ctags lists the names. Left out: headers that do not compile alone, names that a header
defines twice, and whatever gcc does not take for an integer constant.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

KINDS = {"enumerators": "e", "macros": "d"}


def names_in(header, kind):
    command = ["ctags", "--quiet", "--options=NONE", "--language-force=C", f"--kinds-C={KINDS[kind]}"]
    listing = subprocess.check_output([*command, "--sort=no", "-x", "--_xformat=%N %n", header], text=True)
    rows = [row.split() for row in listing.splitlines()]
    counts = Counter(name for name, _ in rows)
    return [(name, line) for name, line in rows if counts[name] == 1]


def values(header, kind, names, flags, scratch):
    """Each name has a line of the program to itself, so that one which gcc refuses can be dropped."""
    prelude, source, program = scratch / "prelude.h", scratch / "probe.c", scratch / "probe"
    # A later macro may take an enumerator's name and give it another value.
    undefined = "".join(f"#undef {name}\n" for name, _ in names if kind == "enumerators")
    prelude.write_text(f'#include "{header.resolve()}"\n{undefined}')
    while names:
        probes = (
            f"void probe{index}(void) {{ enum {{ is_constant = ({name}) % 2 }}; "
            f'__builtin_printf(({name}) < 0 ? "%lld\\n" : "%llu\\n", (long long)({name})); }}\n'
            for index, (name, _) in enumerate(names)
        )
        calls = "".join(f"probe{index}();" for index in range(len(names)))
        source.write_text(f"{''.join(probes)}int main(void) {{ {calls} }}\n")
        command = ["gcc", "-w", "-ftrack-macro-expansion=0", *flags, "-include", prelude, source, "-o", program]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if run.returncode == 0:
            return zip(names, subprocess.check_output([program], text=True).split(), strict=True)
        refused = {int(line) for line in re.findall(r"probe\.c:(\d+):\d+: error", run.stderr)}
        kept = [name for line, name in enumerate(names, 1) if line not in refused]
        names = kept if kept != names else []
    return []


def main(kind, folder, *flags):
    with tempfile.TemporaryDirectory() as scratch:
        for header in sorted(Path(folder).rglob("*.h")):
            for (name, line), value in values(header, kind, names_in(header, kind), flags, Path(scratch)):
                print(header.relative_to(folder), line, name, "", value, sep="\t")


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in KINDS:
        sys.exit(__doc__)
    main(*sys.argv[1:])
