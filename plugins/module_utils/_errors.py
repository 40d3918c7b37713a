"""The one error that users are meant to read."""


class Refusal(Exception):
    """Stops one board. The message gives the cause and the way out."""


def last_lines(output: str, count: int = 15) -> str:
    return "\n".join([line[:500] for line in output.splitlines() if line.strip()][-count:])


def valid_text(text: str) -> str:
    """A file's name or an exception's text can hold bytes that are not UTF-8, which Ansible refuses to carry."""
    return text.encode("utf-8", "replace").decode("utf-8")
