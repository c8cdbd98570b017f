#!/usr/bin/env bash
# Reproduces the figures in benches/README.md. Needs g++, GNU time and 2 GB of temporary space.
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
"$firemaze" bench --size 128MB --time-limit 60s --against benches/textbook.cpp

echo "== Memory, with 2 threads"
for size in 128MB 1300MB; do
    "$firemaze" gen --size "$size" -o "$input"
    measure "$size mapped" solve -j 2 "$input"
    measure "$size streamed" solve -j 2 <"$input"
done
for sides in "11313 11313" "1 50000000" "50000000 1"; do
    read -r rows cols <<<"$sides"
    "$firemaze" gen --shape rubble --wall-density 0.25 --rows "$rows" --cols "$cols" --cases 1 -o "$input"
    measure "one $rows x $cols grid" solve -j 2 "$input"
    measure "one $rows x $cols grid, flat engine" solve -j 2 --engine flat "$input"
done

echo "== Stress testing, for 10 s"
"$firemaze" stress benches/textbook.cpp
