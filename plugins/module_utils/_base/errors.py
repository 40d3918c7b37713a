"""The one error that users are meant to read."""


class Refusal(Exception):
    """Stops one board. The message gives the cause and the way out."""


def last_lines(output: str, count: int = 15) -> str:
    return "\n".join([line[:500] for line in output.splitlines() if line.strip()][-count:])
