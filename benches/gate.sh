#!/usr/bin/env bash
# Times `evalcheck gate` against git's own verification, on a history of reports with signed rule changes.
# Usage: benches/gate.sh BINARY [COMMITS [RULE_CHANGES]]
# Needs git, ssh-keygen and python3.
set -euo pipefail

given=${1:?usage: benches/gate.sh BINARY [COMMITS [RULE_CHANGES]]}
binary=$(cd "$(dirname "$given")" && pwd)/$(basename "$given")
commits=${2:-20000}
changes=${3:-$(((commits + 99) / 100))}
if ((changes < 1 || commits < changes)); then
  echo "RULE_CHANGES must be from 1 to COMMITS" >&2
  exit 2
fi

# shellcheck source=benches/repository.sh
source "$(dirname "$0")/repository.sh"
git config user.signingKey "$work/key"
git config gpg.format ssh
git config gpg.ssh.allowedSignersFile "$PWD/.evalcheck/allowed_signers"
echo '# Rules' >AGENTS.md
git add .
git commit --quiet --gpg-sign --message 'List the signer'

# The unsigned commits from $1 up to $2, each with a new report, a hundred to a folder.
reports() {
  local number now
  now=$(date +%s)
  printf 'reset refs/heads/main\nfrom %s\n' "$(git rev-parse HEAD)"
  for ((number = $1; number < $2; number++)); do
    printf 'commit refs/heads/main\ncommitter Agent <agent@example.test> %d +0000\n' "$now"
    printf 'data <<END\nWrite report %d\nEND\n' "$number"
    printf 'M 100644 inline reports/%d/%d.md\ndata <<END\n# Company %d\nEND\n' $((number / 100)) "$number" "$number"
  done
}

unsigned=$((commits - changes))
for ((change = 0; change < changes; change++)); do
  reports $((unsigned * change / changes)) $((unsigned * (change + 1) / changes)) | git fast-import --quiet
  git read-tree HEAD
  echo "- Never write \"phrase $change\"." >>AGENTS.md
  git add AGENTS.md
  git commit --quiet --gpg-sign --message "Add rule $change"
done
git repack -a -d -q

# Prints the best wall time of three runs and the peak memory. A run that fails ends the benchmark.
measure() {
  python3 - "$@" <<'END'
import resource, subprocess, sys, time

label, *command = sys.argv[1:]
times = []
for _ in range(3):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    times.append(time.perf_counter() - start)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(f"{label:36}{min(times):8.3f} s{peak:8.1f} MiB")
END
}

good=$(git log --format=%G? -- AGENTS.md | grep -c G)
if ((good != changes + 1)); then
  echo "git verified $good signatures, not $((changes + 1))" >&2
  exit 1
fi
echo "$commits commits after the anchor, $changes of them signed rule changes"
measure 'evalcheck gate' "$binary" gate
measure 'git log --format=%G? -- AGENTS.md' git log --format=%G? -- AGENTS.md
measure 'evalcheck history' "$binary" history
