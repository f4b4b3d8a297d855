# `verbose` keeps warnings visible when a hook passes. `require_serial` gives one summary, and evalcheck is
# parallel by itself.
- id: evalcheck
  name: evalcheck (reports)
  description: Checks reports against the approved rules in AGENTS.md.
  entry: evalcheck hook pre-commit --only check --
  language: rust
  files: (?i)\.(md|markdown|mdx|mdown|mkd|txt)$
  stages: [pre-commit, pre-merge-commit, manual]
  require_serial: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: evalcheck-gate
  name: evalcheck (gate)
  description: Refuses a staged change to the rules that no human will sign.
  entry: evalcheck hook pre-commit --only gate
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: evalcheck-push
  name: evalcheck (gate, before a push)
  description: Refuses a push whose rules are not the approved ones.
  entry: evalcheck hook pre-push
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  verbose: true
  minimum_pre_commit_version: 3.2.0
