# shellcheck shell=bash
# Questions about the checkout's history, and fetching what it lacks.

export GIT_TERMINAL_PROMPT=0 GIT_NO_REPLACE_OBJECTS=1

# What git said about the last fetch.
fetch_answer=

fetch() {
  fetch_answer=$(git fetch --quiet --no-tags --no-recurse-submodules "$@" 2>&1)
}

commit_of() {
  git rev-parse --quiet --verify --end-of-options "$1^{commit}" 2>/dev/null
}

is_id() {
  [[ $1 =~ ^([0-9a-f]{40}|[0-9a-f]{64})$ ]]
}

# A push names a tip that does not exist by zeros.
is_absent() {
  [[ $1 =~ ^0+$ ]]
}

is_shallow() {
  [[ $(git rev-parse --is-shallow-repository) == true ]]
}

deepen() {
  is_shallow || return 0
  # By id, since a pull request's merge commit is on no branch.
  fetch --unshallow origin "$(commit_of HEAD)" || fetch --unshallow origin || true
  ! is_shallow || fail "The checkout is shallow, and its history could not be fetched." \
    "Set fetch-depth: 0 on actions/checkout. git said: ${fetch_answer:-nothing}"
}

# Makes sure that the object with this id is here.
obtain() {
  is_id "$1" || fail "The event gives no commit id where one is needed: $1"
  commit_of "$1" >/dev/null || { fetch origin "$1" && commit_of "$1" >/dev/null; }
}

require() {
  obtain "$2" || fail "$1, $2, is not in the checkout and could not be fetched." \
    "Set fetch-depth: 0 on actions/checkout. git said: $fetch_answer"
}

is_checked_out() {
  git merge-base --is-ancestor "$1" HEAD 2>/dev/null
}

# Whether any commit behind this one has a signer list. Deleting the list does not undo that.
is_guarded() {
  local found
  found=$(git rev-list --max-count=1 --full-history "$1" -- \
    ':(top).evalcheck/allowed_signers' ':(top,glob).evalcheck/keys/*.asc' 2>&1) ||
    fail "The history of $1 could not be read. git said: $found"
  [[ $found ]]
}
