#!/usr/bin/env bash
# Times `evalcheck` on a folder of reports: on one thread and on two, on one report and on 10,000, and beside each
# peer whose configuration is given. Needs hyperfine and GNU time, and `vale` and `rumdl` on the PATH.
set -euo pipefail

usage() {
  echo "usage: $0 [--vale VALE.INI] [--rumdl RUMDL.TOML] [--runs N] BINARY REPORTS-FOLDER RULE-FILE..." >&2
  exit 2
}

vale_config='' rumdl_config='' runs=30
while [[ ${1:-} == --* && $# -ge 2 ]]; do
  case $1 in
    --vale) vale_config=$(realpath "$2") ;;
    --rumdl) rumdl_config=$(realpath "$2") ;;
    --runs) runs=$2 ;;
    *) usage ;;
  esac
  shift 2
done
(($# >= 3)) || usage
binary=$(realpath "$1")
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
cp -R "$2" "$project/reports"
cp "${@:3}" "$project"
chmod -R u+w "$project"
cd "$project"

# A tool that stopped at a mistake would be timed as a fast one.
must_give_verdict() {
  local status=0
  "$@" >output 2>errors || status=$?
  if ((status > 1)); then
    echo "$1 gave no verdict:" >&2
    cat errors >&2
    exit 2
  fi
}

# Prints the median wall time of a command, in milliseconds.
median() {
  local times=$1
  shift
  must_give_verdict "$@"
  hyperfine --shell=none --ignore-failure --output=pipe --runs "$times" --export-csv times.csv \
    --command-name timed "$(printf "'%s' " "$@")" >/dev/null 2>&1
  awk -F, 'NR == 2 { printf "%.2f", $4 * 1000 }' times.csv
}

peak_mebibytes() {
  must_give_verdict env time --format %M --output memory "$@"
  echo $(($(tail -n 1 memory) / 1024))
}

ratio() {
  awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f", a / b }'
}

check=("$binary" --format concise)
rumdl=(rumdl check --no-cache --config "$rumdl_config" --output-format concise)
find reports -type f -name '*.md' -exec wc -c {} \; >sizes
count=$(($(wc -l <sizes)))
kilobytes=$(awk '{ sum += $1 } END { print sum / 1000 }' sizes)
read -r _ single_size single < <(awk '{ print ($1 - 20000) ^ 2, $0 }' sizes | sort -g | sed -n 1p)
echo "$("$binary" --version) on $count reports, $(ratio "$kilobytes" 1000) MB, $(getconf _NPROCESSORS_ONLN) cores"

one=$(median "$runs" "${check[@]}" --jobs 1 reports)
two=$(median "$runs" "${check[@]}" --jobs 2 reports)
all=$(median "$runs" "${check[@]}" reports)
alone=$(median $((runs * 5)) "${check[@]}" "$single")
memory=$(peak_mebibytes "${check[@]}" reports)
echo "one thread:  $one ms, $(ratio "$kilobytes" "$one") MB/s"
echo "two threads: $two ms, $(ratio "$kilobytes" "$two") MB/s, $(ratio "$one" "$two") times as fast as one"
echo "all cores:   $all ms, peak memory $memory MiB"
echo "one report of $single_size bytes: $alone ms"

if [ -n "$rumdl_config" ]; then
  theirs=$(median "$runs" "${rumdl[@]}" reports)
  echo "$(rumdl --version), all cores: $theirs ms; evalcheck is $(ratio "$theirs" "$all") times as fast"
  theirs=$(median $((runs * 5)) "${rumdl[@]}" "$single")
  echo "$(rumdl --version), one report: $theirs ms; evalcheck is $(ratio "$theirs" "$alone") times as fast"
fi
if [ -n "$vale_config" ]; then
  theirs=$(median $(((runs + 9) / 10)) vale --no-global --config "$vale_config" --output=line reports)
  echo "$(vale --version), all cores: $theirs ms; evalcheck is $(ratio "$theirs" "$all") times as fast"
fi

copies=$(((10000 + count - 1) / count))
mkdir many
for ((copy = 0; copy < copies; copy++)); do
  cp -Rl reports "many/$copy"
done
memory=$(peak_mebibytes "${check[@]}" many)
echo "$((copies * count)) reports: peak memory $memory MiB"
