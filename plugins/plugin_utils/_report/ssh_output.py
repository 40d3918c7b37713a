"""What is worth keeping of all that ssh printed before it gave up."""

import re

LAST_LINES = 4
_CHATTER = re.compile(r"debug\d: |OpenSSH_\S+ .*SSL|Warning: Permanently added ")


def last_words(message: str) -> str:
    """The reason comes last, after any login banner, ssh's long warning of a changed key, or its log at -vvvv."""
    start, mark, printed = message.removeprefix("Task failed: ").partition(" ssh: ")
    lines = [line.strip() for line in printed.splitlines() if line.strip() and not _CHATTER.match(line)]
    return start + mark + "\n".join(lines[-LAST_LINES:])
