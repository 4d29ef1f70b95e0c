#!/usr/bin/env bash
# Prints the peak memory of a search, summed over the tool and its workers, for each time limit.
# Usage: benches/memory.sh 'SECONDS...' GEN_FLAGS...
# The peak of the JVMs that verify the tests at the end does not depend on the time, and is included.
set -euo pipefail
tool=${CALLMEMAYBE:-target/release/callmemaybe}
limits=$1
shift
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

for seconds in $limits; do
  "$tool" gen "$@" --time-limit "$seconds" --out "$out/$seconds" 2>/dev/null &
  pid=$!
  peak=0
  while kill -0 "$pid" 2>/dev/null; do
    now=$(ps -o rss= --pid "$pid" --ppid "$pid" | awk '{ sum += $1 } END { print sum + 0 }') || now=0
    peak=$((now > peak ? now : peak))
    sleep 0.5
  done
  wait "$pid" || [ $? = 1 ]
  stats=$(grep -m 3 -E '"(sequences|calls|seconds)"' "$out/$seconds/report.json" | tr -d ' \n')
  echo "limit ${seconds} s: peak $((peak / 1024)) MB; $stats"
done
