#!/usr/bin/env bash
# Usage: ci/package.sh BINARY TARGET FOLDER
# Writes a release's archive and its checksum into FOLDER, as ci/action/install.sh expects them.
set -euo pipefail

binary=${1:?name the binary} archive=evalcheck-${2:?name the target}.tar.gz folder=${3:?name the folder}
project=$(dirname "$0")/..
contents=$(mktemp -d)
trap 'rm -rf "$contents"' EXIT

cp "$binary" "$project"/{README.md,LICENSE-APACHE,LICENSE-MIT} "$contents"
mkdir -p "$folder"
(cd "$contents" && tar -czf - -- *) >"$folder/$archive"

sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)
cd "$folder"
"${sha256[@]}" "$archive" >"$archive.sha256"
