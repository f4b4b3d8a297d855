#!/usr/bin/env bash
# Builds the action's own source into $BUILD_ROOT.
set -euo pipefail
# shellcheck source=ci/action/common.sh
source "$GITHUB_ACTION_PATH/ci/action/common.sh"

command -v cargo >/dev/null ||
  fail "No release binary fits, and there is no cargo to build one. Install Rust in an earlier step, or set the input binary."

# Away from the checkout, whose rust-toolchain.toml or .cargo/ could choose the programs that a build runs.
cd "$GITHUB_ACTION_PATH"
cargo install --locked --path . --root "$BUILD_ROOT" --target-dir "$BUILD_ROOT-target" ||
  fail "evalcheck could not be built. It needs the Rust version that its Cargo.toml names, and a C compiler."
