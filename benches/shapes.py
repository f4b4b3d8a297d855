#!/usr/bin/env python3
"""Runs `evalcheck` on awkward input, under a 1 GiB cap on its address space.

  shapes.py BINARY [SHAPE...]          each shape at one size and at ten times that, with the ratio of CPU times
  shapes.py BINARY --full [SHAPE...]   each shape of one report, just under the size limit

Exits with 1 if a run crashes, or ten times the input takes over twenty times as long. Needs Linux and GNU time.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

Files = dict[str, str]
Figures = tuple[float, int, str]

MEMORY_CAP = 1 << 30
REPORT_LIMIT = 64 << 20
LONGEST_RUN = 120
WORST_RATIO = 20

CHECKS = {
    "sourced-numbers": "",
    "banned-phrases": 'phrases = ["值得关注", "game changer", "不是…而是"]',
    "required-sections": 'sections = ["Company > Products", "Customer"]\nordered = true',
    "forbidden-sections": 'sections = ["综合评价"]\nclosing = true',
    "labelled-judgements": "",
    "timeline": "",
    "required-topic": 'topic = ["upstream threat"]\nwhen = ["company"]',
    "declared-scope": "",
    "required-terms": 'terms = ["retail", "wholesale"]\neach-with = "share"',
    "required-fields": 'fields = ["title"]',
    "sentence-length": "",
    "length": "min = 100",
    "dashes": "",
    "paragraph-endings": "",
    "traceable-numbers": "",
}


def rule(check: str, keys: str = "") -> str:
    return f'A rule.\n\n```evalcheck\nid = "{check}"\ncheck = "{check}"\n{keys}\n```\n\n'


RULES = "".join(rule(check, keys) for check, keys in CHECKS.items())


def each(pattern: str, count: int) -> str:
    return "".join(pattern.replace("@", str(number + 1)) for number in range(count))


def word(number: int) -> str:
    return "".join(chr(ord("a") + number // 26**place % 26) for place in range(5))


def prose(seed: int | str, paragraphs: int) -> str:
    draw = random.Random(seed)
    return "".join(" ".join(word(draw.randrange(50_000)) for _ in range(60)) + ".\n\n" for _ in range(paragraphs))


TABLE = "| Name | Revenue | Share |\n|---|---|---|\n"
FINDINGS = "Sales rose @% in the north. 这一点值得关注。\n\n"

# The text of one report, for a count of 5,000 and of 50,000.
REPORTS: dict[str, Callable[[int], str]] = {
    "plain-prose": lambda n: ("The firm sells tools to shops across the region, " * 9 + "and did so before.\n\n") * n,
    "huge-line": lambda n: each("Sales rose @% [1]. 收入达到@亿元，值得关注。", n),
    "huge-sentence": lambda n: each("we believe a game changer rose @% — 不是甲而是乙，", n),
    "huge-word": lambda n: "a" * 100 * n,
    "huge-number": lambda n: "1234567890" * 10 * n,
    "joined-numbers": lambda n: "a" + "-" * n + each("@-", n),
    "numerals": lambda n: "一二三十" * n + "\n\n" + "one two " * n,
    "table": lambda n: TABLE + each("| Firm @ | $@M | 12% |\n", n),
    "wide-table": lambda n: "|a" * n + "|\n" + "|-" * n + "|\n" + "|12%" * n + "|\n",
    "ragged-tables": lambda n: ("|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "x\n" * 50 + "\n") * (n // 500),
    "html-table": lambda n: "<table>\n" + each("<tr><td>Firm</td><td>@%</td></tr>\n", n) + "</table>\n",
    "references": lambda n: each("Sales rose 5% [@].\n\n", n) + "## Sources\n\n" + each("[@] https://a.org/@\n", n),
    "marker-ranges": lambda n: "Up 5% [1-30]. " * n + "\n\n## Sources\n\n" + each("[@] https://a.org/@\n", 30),
    "footnotes": lambda n: each("Sales rose 5%[^@].\n\n", n) + each("[^@]: Annual report, page @\n", n),
    "links": lambda n: each("Sales rose 5% ([filing](https://a.org/@)) and [more][@]. ", n) + "\n\n" + each("[@]: https://a.org/@\n", n),
    "source-lines": lambda n: "Source: " + each("Gartner @, ", n) + "\n\n" + each("Up 5%, 来源：年报@。", n),
    "headings": lambda n: each("## Company @\n\nText.\n\n", n),
    "bold-titles": lambda n: each("**Company**\n**Products @**\n", n),
    "forbidden-titles": lambda n: each("## 综合评价 @\n\n## Upstream threat\n\n", n),
    "long-list": lambda n: "By Gartner's count:\n\n" + each("@. In 2020 the Series B round raised $@M\n", n),
    "deep-list": lambda n: "- " * n + "Up 5%.\n",
    "deep-quotes": lambda n: "> " * 10 * n + "Up 5%.\n",
    "deep-brackets": lambda n: "[(" * 5 * n + "Up 5%" + ")]" * 5 * n,
    "open-brackets": lambda n: "[a (b 【c ![d " * n,
    "emphasis": lambda n: "*a **b _c " * n,
    "quotations": lambda n: '“we believe” "有望" ' * n,
    "dollars": lambda n: r"$5 $$ \( \[ " * n,
    "open-tags": lambda n: "<div>\n" + "<a <code> <b>x" * n,
    "comments": lambda n: "Up 5%.\n<!-- evalcheck-disable-next-line dashes -- why -->\n\n" * n,
    "stops": lambda n: "a" + "." * 10 * n + "。" * 10 * n + " a. b." * n,
    "closers": lambda n: "a" + ".)" * n + "a [b" + "。" * n + "b](https://a.org)",
    "cited-stops": lambda n: "Up 5%" + ".[1]" * n + " and more",
    "years-ago": lambda n: "It was 5 years of age, and so on and so forth, " * n,
    "long-note": lambda n: "Up 5%.\n\n注：" + "计算机" * n,
    "markers-below": lambda n: "- Up 5%.\n" * n + "\n" + "· [1] " * n,
    "tabs": lambda n: "a\t" * 10 * n,
    "dashes": lambda n: "a" + "—" * n + " a — b" * n,
    "blank-lines": lambda n: "\n" * 30 * n + "Up 5%.\n",
    "short-lines": lambda n: "a\n" * 10 * n,
    "scopes": lambda n: "严格定义下增长，因此宽泛定义；" * n,
    "terms": lambda n: "retail and wholesale 5% " * n,
    "base64-images": lambda n: ("![chart](data:image/png;base64," + "iVBORw0KGgo/+A" * 2 * n + ")\n\n") * 10,
    "front-matter": lambda n: "---\n" + each("key@: value\n", n) + "---\nText.\n",
    "findings": lambda n: each(FINDINGS, n),
}


def phrase_list(n: int) -> Files:
    phrases = [f"{word(number)} {word(number + 1)}" for number in range(n // 5)]
    return {
        "AGENTS.md": rule("banned-phrases", 'phrases-from = "phrases.txt"'),
        "phrases.txt": "\n".join(phrases),
        "reports/r.md": ". ".join(phrases) + "\n\n" + prose(0, n // 10),
    }


def copies(n: int) -> Files:
    reports = {f"reports/{at}.md": prose(at, 20) + prose(f"pair {at // 2}", 1) for at in range(n // 25)}
    return {"AGENTS.md": rule("copied-text"), **reports}


def report(text: str) -> Files:
    return {"reports/r.md": text}


def one_report(text: Callable[[int], str]) -> Callable[[int], Files]:
    return lambda n: report(text(n))


CONCISE = ["--format", "concise"]
REPLACE = rule("banned-phrases", 'replace = { "值得关注" = "要紧" }')
WAIVE = ["waive", "--all", "--reason", "old"]

# For each shape: its files, and the commands to run, of which the last is timed.
SHAPES = {name: (one_report(text), [CONCISE]) for name, text in REPORTS.items()}
for name in ["human", "json", "sarif", "github", "junit", "gitlab", "html"]:
    SHAPES[f"findings-{name}"] = (SHAPES["findings"][0], [["--format", name]])
    SHAPES[f"huge-line-{name}"] = (SHAPES["huge-line"][0], [["--format", name]])
SHAPES["claims"] = (SHAPES["huge-line"][0], [["claims", "--format", "json"]])
OF_ONE_REPORT = list(SHAPES)
SHAPES |= {
    "waivers": (SHAPES["findings"][0], [WAIVE, CONCISE]),
    "phrase-list": (phrase_list, [CONCISE]),
    "many-rules": (lambda n: {"AGENTS.md": each('- Never write "word@".\n', n // 25), **report(prose(0, 9))}, [CONCISE]),
    "many-reports": (lambda n: {f"reports/{at}/r.md": FINDINGS for at in range(n // 5)}, [CONCISE]),
    "traced-numbers": (lambda n: {"a.md": each("Up @%. ", n), **report(each("Up @% ([a](../a.md)). ", n))}, [CONCISE]),
    "same-numbers": (lambda n: {"a.md": "Up 5%. " * n, **report("Up 5% ([a](../a.md)). " * n)}, [CONCISE]),
    "replacements": (lambda n: {"AGENTS.md": REPLACE, **report(each(FINDINGS, n))}, [CONCISE]),
    "copied-text": (copies, [CONCISE]),
    "copied-report": (lambda n: {**copies(0), "reports/a.md": prose(0, n // 10), **report(prose(0, n // 10))}, [CONCISE]),
}


def run(binary: str, arguments: list[str], folder: str) -> Figures:
    """The CPU seconds, the peak MiB, and what went wrong, if anything."""
    limits = ["prlimit", f"--as={MEMORY_CAP}", f"--cpu={LONGEST_RUN}", "--core=0"]
    # A child of this script would inherit its peak memory, and a child of GNU time does not.
    command = [*limits, "time", "--format", "%M", binary, *arguments]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        log.seek(0)
        *lines, peak = log.read().splitlines()
    child.returncode = status = os.waitstatus_to_exitcode(status)
    refusal = next((line.strip() for line in lines if "limit" in line), None)
    problem = "" if status < 2 else f"refused: {refusal}" if status == 2 and refusal else f"CRASHED: {lines[0]}"
    return usage.ru_utime + usage.ru_stime, int(peak) >> 10, problem


def measure(binary: str, files: Files, commands: list[list[str]], runs: int) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        for path, text in {"AGENTS.md": RULES, **files}.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text, encoding="utf-8")
        for arguments in commands[:-1]:
            subprocess.run([binary, *arguments], cwd=folder, capture_output=True, check=True)
        return min(run(binary, commands[-1], folder) for _ in range(runs))


def at_the_limit(files: Callable[[int], Files]) -> Files:
    """The shape's report, grown to the size limit and cut there."""
    count = 5_000
    while len(text := files(count)["reports/r.md"].encode()) < REPORT_LIMIT:
        count = count * REPORT_LIMIT // len(text) + 250
    return report(text[:REPORT_LIMIT].decode(errors="ignore"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(SHAPES))
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--runs", type=int, default=3, help="the best of so many runs counts (default: 3)")
    given = parser.parse_intermixed_args()
    known = OF_ONE_REPORT if given.full else list(SHAPES)
    if unknown := set(given.shapes) - set(known):
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")
    has_failed = False
    for name in given.shapes or known:
        files, commands = SHAPES[name]
        if given.full:
            seconds, peak, problem = measure(given.binary, at_the_limit(files), commands, 1)
            figures = f"{seconds * 1000:7.0f} ms"
        else:
            small, _, _ = measure(given.binary, files(5_000), commands, given.runs)
            seconds, peak, problem = measure(given.binary, files(50_000), commands, given.runs)
            figures = f"{small * 1000:6.0f} ms {seconds * 1000:7.0f} ms {seconds / small:5.1f}x"
            problem = problem or ("SUPERLINEAR" if seconds > WORST_RATIO * small else "")
        has_failed |= problem.startswith(("CRASHED", "SUPERLINEAR"))
        print(f"{name:18}{figures} {peak:4} MiB  {problem}".rstrip(), flush=True)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
