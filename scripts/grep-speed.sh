#!/bin/sh
# Times `forage grep` against ripgrep on one tree, with hyperfine.
#
#     scripts/grep-speed.sh CORPUS/linux [RARE_WORD]
#
# A scan is the wall time of `rg -n RARE_WORD`. Set FORAGE for another binary, RUNS for more runs.
set -eu

forage=$(realpath "${FORAGE:-target/release/forage}")
rare=${2:-PM_RESUME}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export FORAGE_CACHE_DIR="${FORAGE_CACHE_DIR:-$scratch/cache}"
cd "$1"
"$forage" index

# compare RIPGREP_ARGUMENTS [FORAGE_FLAG]
compare() {
    hyperfine --shell=none --ignore-failure --output=pipe --style=none --warmup=1 --runs="${RUNS:-10}" \
        --export-csv "$scratch/times" -n rg "rg -n $1" -n forage "'$forage' grep ${2:-} -n $1" 2>/dev/null
    name="${2:+$2 }$1" awk -F, '
        NR == 2 { wall = $4; cpu = $5 + $6 }
        NR == 3 { printf "%-28s %8.0f %10.0f %11.3f %10.3f\n", ENVIRON["name"], wall * 1000, $4 * 1000, $4 / wall, ($5 + $6) / cpu }
    ' "$scratch/times"
}

printf '%-28s %8s %10s %11s %10s\n' search 'rg, ms' 'forage, ms' 'wall ratio' 'CPU ratio'
compare "$rare"
compare "$rare" --no-refresh
compare "-t c $rare"
compare return
compare zq
compare "-w cond"
compare "'[A-Z]{12}[0-9]{3}'"
