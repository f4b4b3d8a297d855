#!/usr/bin/env bash
# Runs `check` or `gate` with the options that plan.sh chose.
set -euo pipefail
# shellcheck source=ci/action/common.sh
source "$GITHUB_ACTION_PATH/ci/action/common.sh"

read -r -a arguments <<<"$OPTIONS"
arguments+=(--format github --summary-file "$GITHUB_STEP_SUMMARY")

sarif_file=
if [[ $SARIF == true ]]; then
  sarif_file=$(scratch_folder)/$1.sarif
  arguments+=(--sarif-file "$sarif_file")
fi

if [[ $1 == check ]]; then
  arguments+=(--outputs-file "$GITHUB_OUTPUT" --)
  while read -r path; do
    # A lone dash would mean standard input.
    [[ $path != - ]] || path=./-
    [[ -z $path ]] || arguments+=("$path")
  done <<<"${PATHS//$'\r'/}"
fi

status=0
"$EVALCHECK" "$1" "${arguments[@]}" </dev/null || status=$?
set_output status "$status"
[[ ! -s $sarif_file ]] || set_output sarif "$sarif_file"
exit "$status"
