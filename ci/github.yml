# Checks reports against the approved rules, and refuses rule changes that no listed key has signed.
# Make the `evalcheck` job a required check, and list this file under `protect` in .evalcheck/config.toml.
name: evalcheck

on:
  pull_request:
    # `edited` covers a change of the target branch, which can change the verdict.
    types: [opened, synchronize, reopened, edited]
  push:
  merge_group:

permissions:
  contents: read

jobs:
  evalcheck:
    # A branch's push gets another name, so that it cannot stand in for its pull request's required check.
    name: ${{ github.event_name == 'push' && 'evalcheck (push)' || 'evalcheck' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Check the reports and the rules
        uses: OWNER/evalcheck@VERSION
        with:
          gate: true
          # Set this repository variable to the anchor's id, which `evalcheck gate` prints.
          anchor: ${{ vars.EVALCHECK_ANCHOR }}
