#!/usr/bin/env bash
# Names the binary to run: the one given, a verified release, or the one that build.sh is to make.
set -euo pipefail
# shellcheck source=ci/action/common.sh
source "$GITHUB_ACTION_PATH/ci/action/common.sh"

program=evalcheck
[[ $RUNNER_OS != Windows ]] || program=evalcheck.exe
sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256)

use_given() {
  local path
  path=$(type -P -- "$BINARY") || fail "The input binary names no program that can be run: $BINARY"
  # Later steps run in another folder.
  set_output binary "$(cd -- "$(dirname -- "$path")" && pwd)/$(basename -- "$path")"
}

release_target() {
  case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) echo x86_64-unknown-linux-musl ;;
    Linux-ARM64) echo aarch64-unknown-linux-musl ;;
    macOS-X64) echo x86_64-apple-darwin ;;
    macOS-ARM64) echo aarch64-apple-darwin ;;
    Windows-X64) echo x86_64-pc-windows-msvc ;;
  esac
}

download() {
  curl --fail --silent --location --proto-redir =https --retry 3 --connect-timeout 20 --max-time 300 \
    --output "$1" "$SERVER/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$1"
}

# Ends the script if the release has an archive for this platform, whether or not it is sound.
try_release() {
  local target archive folder expected actual
  target=$(release_target)
  # A branch or a commit id asks for that very source, which no release stands for.
  [[ $target && $ACTION_REPOSITORY && $ACTION_REF =~ ^v[0-9][0-9A-Za-z.+-]*$ ]] || return 0
  archive=evalcheck-$target.tar.gz
  folder=$(scratch_folder)
  cd "$folder"
  if ! download "$archive"; then
    annotate notice "$archive of $ACTION_REF could not be downloaded, so evalcheck is built from source."
    return 0
  fi
  download "$archive.sha256" || fail "The checksum of $archive could not be downloaded, so it was not run."
  expected=$(head -c 64 "$archive.sha256")
  actual=$("${sha256[@]}" <"$archive")
  [[ ${actual:0:64} == "$expected" ]] || fail "$archive of $ACTION_REF does not match its checksum, so it was not run."
  tar -xzf "$archive" "$program" 2>/dev/null || fail "$archive of $ACTION_REF does not hold $program."
  set_output binary "$folder/$program"
  exit 0
}

# The key is the source's digest, since a branch or a tag can move.
plan_build() {
  local digest key root
  cd "$GITHUB_ACTION_PATH"
  digest=$(find . \( -path ./.git -o -path ./target \) -prune -o -type f -exec "${sha256[@]}" {} + |
    LC_ALL=C sort | "${sha256[@]}")
  # A build is tied to its image's C library.
  key=evalcheck-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-other}-${digest:0:32}
  root=${RUNNER_TEMP//\\//}/$key
  set_output build-key "$key"
  set_output build-root "$root"
  set_output binary "$root/bin/$program"
}

if [[ $BINARY ]]; then
  use_given
else
  try_release
  plan_build
fi
