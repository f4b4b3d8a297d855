#!/usr/bin/env bash
# Usage: fuzz/run.sh TARGET [LIBFUZZER-FLAG...]
# Fuzzes one target for ten minutes on stable Rust. A slow or hungry input is a fault, like a panic.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:?name one of: $(cargo fuzz list | xargs)}
# The versions that the product is built with.
cp Cargo.lock fuzz/
[ -d "fuzz/corpus/$target" ] || fuzz/seed.sh
exec cargo fuzz run --dev --sanitizer none --codegen-units 256 "$target" -- \
  -max_total_time=600 -max_len=4096 -timeout=10 -rss_limit_mb=1024 -print_final_stats=1 "${@:2}"
