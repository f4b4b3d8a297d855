# shellcheck shell=bash
# Sourced by a benchmark: enters a scratch repository whose signer list holds the new key "$work/key".

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
ssh-keygen -q -t ed25519 -N '' -f "$work/key"
git init --quiet --initial-branch=main "$work/repository"
cd "$work/repository" || exit
git config user.name Owner
git config user.email owner@example.test
git config gc.auto 0
git config maintenance.auto false
mkdir .evalcheck
echo "owner@example.test $(cat "$work/key.pub")" >.evalcheck/allowed_signers
