#!/usr/bin/env bash
# Times `evalcheck` on a folder of reports, on one thread and on all, and prints its peak memory.
# Needs hyperfine and GNU time.
set -euo pipefail

if [ $# -ne 3 ]; then
  echo "usage: $0 BINARY RULE-FILE REPORTS-FOLDER" >&2
  exit 2
fi
binary=$(realpath "$1")
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp "$2" "$project/AGENTS.md"
cp -R "$3" "$project/reports"
chmod -R u+w "$project"
cd "$project"

bytes=$(find reports -name '*.md' -exec cat {} + | wc -c)
for jobs in 1 "$(getconf _NPROCESSORS_ONLN)"; do
  hyperfine --shell=none --ignore-failure --warmup 3 --runs 30 --export-csv times.csv \
    "'$binary' reports --format concise --jobs $jobs" >/dev/null 2>&1
  awk -F, -v jobs="$jobs" -v bytes="$bytes" 'NR == 2 {
    printf "--jobs %d: median %.0f ms (%.1f MB/s), best %.0f ms (%.1f MB/s)\n",
      jobs, $4 * 1000, bytes / $4 / 1e6, $7 * 1000, bytes / $7 / 1e6
  }' times.csv
done
env time --format %M --output memory "$binary" reports --format concise >/dev/null 2>&1 || [ $? -eq 1 ]
echo "peak memory: $(($(tail -n 1 memory) / 1024)) MiB, for $bytes bytes of reports"
