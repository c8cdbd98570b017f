#!/usr/bin/env bash
# Reproduces the figures in benches/README.md. Needs g++, GNU time, perf and 2 GB of temporary space.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked
firemaze=${CARGO_TARGET_DIR:-target}/release/firemaze
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
input=$scratch/test.in

measure() {
    local label=$1
    shift
    command time -f "%e s, %M KiB at most: $label" "$firemaze" "$@" >/dev/null
}

echo "== Throughput"
"$firemaze" bench --runs 3 --engine flat --time-limit 60s --against benches/textbook.cpp

echo "== Serial share: CPU time of the thread that orders and writes, and of all threads"
cpu_ms() {
    perf stat "$@" -r 3 -x, -e task-clock "$firemaze" solve -j 2 "$input" 2>&1 >"$sink" | cut -d, -f1
}
for sides in 1..12 20..100 1000; do
    "$firemaze" gen --shape rubble --rows "$sides" --cols "$sides" --size 256MB -o "$input"
    for sink in /dev/null "$scratch/answers"; do
        echo "$(cpu_ms --no-inherit) of $(cpu_ms) ms: sides $sides, to ${sink##*/}"
    done
done

echo "== Memory, with 2 threads"
for size in 128MB 1300MB; do
    "$firemaze" gen --shape rubble --rows 1000 --cols 1000 --size "$size" -o "$input"
    measure "$size mapped" solve -j 2 "$input"
    measure "$size streamed" solve -j 2 <"$input"
done
for grid in "11313 11313 0.25" "1 50000000 0" "50000000 1 0"; do
    read -r rows cols walls <<<"$grid"
    "$firemaze" gen --shape photo-finish --wall-density "$walls" --rows "$rows" --cols "$cols" --cases 1 -o "$input"
    measure "one $rows x $cols grid" solve -j 2 "$input"
    measure "one $rows x $cols grid, flat engine" solve -j 2 --engine flat "$input"
done

"$firemaze" gen --shape photo-finish --wall-density 0.25 --rows 1000 --cols 1000 --cases 1 -o "$input"
measure "show, one 1000 x 1000 grid" show "$input"
measure "audit, one 1000 x 1000 grid" audit "$input" || (($? == 1))

echo "== audit and check, with 2 threads"
"$firemaze" gen --suite "$scratch/suite"
measure "audit, a suite" audit -j 2 "$scratch/suite"
"$firemaze" gen --shape rubble --rows 1000 --cols 1000 --cases 20 -o "$input"
measure "audit, 20 grids of 1000 x 1000" audit -j 2 "$input" || (($? == 1))
"$firemaze" gen --shape rubble --rows 1..12 --cols 1..12 --size 256MB -o "$input"
"$firemaze" solve "$input" -o "$scratch/right"
: >"$scratch/empty"
sed 's/.*/0/' "$scratch/right" >"$scratch/zeros"
sed 's/.*/no way out/' "$scratch/right" >"$scratch/prose"
for output in right empty zeros prose; do
    measure "check, output $output" check -j 2 "$input" "$scratch/$output" || (($? == 1))
done
