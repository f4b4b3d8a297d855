#!/usr/bin/env bash
# Lints the workflows, the action and the Python. Takes actionlint from conda-forge if it is missing.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/target/actionlint
PATH=$PATH:$tools/bin
if ! command -v actionlint >/dev/null; then
  command -v micromamba >/dev/null || { echo "install actionlint, or micromamba to fetch it" >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$tools" --channel conda-forge actionlint
fi

actionlint .github/workflows/*.yml ci/github.yml
# actionlint reads action.yml, and checks the inputs given to it, only where a workflow uses it by path.
sed 's|OWNER/evalcheck@VERSION|./|' ci/github.yml | actionlint -stdin-filename .github/workflows/test.yml -

python=$PWD/target/python-lint
[ -x "$python/bin/mypy" ] || { python3 -m venv "$python" && "$python/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0; }
"$python/bin/ruff" check --no-cache --target-version py311 benches
"$python/bin/mypy" --strict --cache-dir "$python/cache" benches
