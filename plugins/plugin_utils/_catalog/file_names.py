"""Tells a file from a package. Anyone can publish a package under a name such as requirements.txt."""

import re

from ...module_utils._base.errors import Refusal

# Not every ending will do: discord.py and ruamel.yaml are packages.
_LIST = re.compile(
    r"""
      .*\.(txt|in|pip|lock|toml|reqs?|list|lst|freeze|frozen)
    | (.*[._-])?(requirements?|reqs|constraints)([._-].*)?\.(ya?ml|json|cfg|ini|conf|text|py)
    | (requirements|constraints)(\.\w+)?
    | (environment|env|conda)([._-].*)?\.ya?ml
    | setup\.(py|cfg) | pipfile
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ARCHIVE_OR_ADDRESS = re.compile(r"[^-;][^;]*(\.(whl|egg|zip|tar|t[gbx]z|tar\.\w+)(\[.*\])?|:/.*)", re.IGNORECASE)
_OPTION_OR_PATH = re.compile(r"[-.~]|[^;@]*[/\\]")
_TO_LIST = "It reads no files: write the packages themselves, without comments, as in ['timm', 'numpy<2']."


def is_a_list(word: str) -> bool:
    return bool(re.fullmatch(r"[\w.-]+", word) and _LIST.fullmatch(word))


def refuse_file(name: str, line: str) -> None:
    """Only a bare name is quoted, since an option or a path may hold an address."""
    if _ARCHIVE_OR_ADDRESS.fullmatch(line):
        raise Refusal(
            f"{name} has a wheel, an archive or an address alone, which is not a requirement. Write "
            "'NAME @ https://HOST/FILE', or for a file on the board 'NAME @ file:///FOLDER/FILE'."
        )
    if _OPTION_OR_PATH.match(line):
        raise Refusal(f"{name} has a path or one of pip's options, such as -r, which is not a requirement. {_TO_LIST}")
    if is_a_list(line):
        raise Refusal(
            f"{name} has {line[:80]!r}, which is the name of a file. {_TO_LIST} If a package of that name is meant, "
            "add a bound to it, such as >=0."
        )
