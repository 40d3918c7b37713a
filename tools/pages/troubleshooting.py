"""Writes docs/troubleshooting.md from the known failures."""

import itertools
import re
import textwrap

from ansible_collections.edgeml.jetson.plugins.module_utils._explain.failures import patterns_of
from ansible_collections.edgeml.jetson.plugins.module_utils._explain.pasted import MAX_CHARACTERS

from tools import PROJECT, doctor_data

PAGE = PROJECT / "docs/troubleshooting.md"
INTRODUCTION = """\
# Troubleshooting

<!-- Written by "make generate" from plugins/plugin_utils/data/known_failures.yml. -->

Search this page for a few words of your error, or give all of it to [`jetson-doctor explain`](doctor.md#explain) or
[the filter](#the-filter-explain).
The causes and fixes are drawn from owners' public reports and from how the software works.
[Few have been tried](tested.md).

## The core failures

These are the failures in the NVIDIA forum threads that the collection was made for.

| Failure | It is | How |
| --- | --- | --- |
"""
FILTER = f"""
## The filter explain

```sh
ansible localhost -m debug -a "msg={{{{ lookup('file', 'error.log') | edgeml.jetson.explain }}}}"
```

It returns the `id`, `cause`, `fix` and way `by_hand` of each failure that fits, likeliest first, and an empty list
for a text that it does not know. It takes a string, a list of lines or a task's registered result, and refuses
more than {MAX_CHARACTERS:,} characters. Colours, wrapping, quoting, common log prefixes, JSON escapes, HTML and
Markdown make no difference.

`edgeml.jetson.explain(ansible_facts.jetson)` also ranks by the board, and leaves out what cannot apply to it.

Below, `…` stands for the part of a message that varies, and `{{a|b}}` for either word. A message marked
`[beside: …]` counts only if the text has that too.
"""
CONDITIONS = {
    **{"l4t": "L4T", "soc": "SoC", "python": "Python", "cudnn": "cuDNN", "lacks_cuda": "no CUDA", "torch": "torch"},
    **{"has_apt": "with", "lacks_apt": "without", "has_pip": "with", "lacks_pip": "without"},
}


def paragraph(label, words):
    # Outside code, Markdown would take <...> for HTML.
    words = re.sub(r"(`[^`]*`)|<", lambda found: found[1] or "&lt;", words.replace("<python>", "python3"))
    lines = textwrap.wrap(f"**{label}** {words}", 120, break_long_words=False, break_on_hyphens=False)
    return "\n" + "\n".join(lines) + "\n"


def boards(conditions):
    return ", ".join(
        f"{CONDITIONS[name]} `{' '.join(wanted) if isinstance(wanted, list) else wanted}`"
        for name, wanted in conditions.items()
    )


def shown(phrase):
    return re.sub(r"<n>|<word>|\.\.\.", "…", phrase.strip("^$"))


def line_of(pattern):
    beside = f"    [beside: {' or '.join(map(shown, pattern.beside))}]" if pattern.beside else ""
    return f"{shown(pattern.phrase)}{beside}\n"


def entry(failure):
    messages = "".join(dict.fromkeys(map(line_of, patterns_of(failure))))
    parts = [f"\n### {failure['id']}\n", f"\n```text\n{messages}```\n" if messages else ""]
    if "only_on" in failure:
        parts.append(paragraph("Boards:", boards(failure["only_on"])))
    notes = [f"On {boards(note['when'])}: {note['text']}" for note in failure.get("notes", [])]
    parts += [paragraph("Cause:", failure["cause"]), paragraph("Fix:", " ".join([failure["fix"], *notes]))]
    if "by_hand" in failure:
        commands = " `jetson-doctor` prints the commands." * failure.get("installs_torch", False)
        parts.append(paragraph("By hand:", failure["by_hand"] + commands))
    return "".join(parts)


def text():
    failures = doctor_data.failures()
    page = INTRODUCTION
    for failure in failures:
        if core := failure.get("core"):
            page += f"| [{failure['id']}](#{failure['id']}) | {', '.join(core['handling'])} | {core['how']} |\n"
    page += FILTER
    for section, members in itertools.groupby(failures, lambda failure: failure["section"]):
        page += f"\n## {section}\n" + "".join(map(entry, members))
    return page
