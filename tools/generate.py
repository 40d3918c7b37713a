"""Writes every generated file: make generate."""

from pathlib import Path

from tools import roles
from tools.pages import compatibility, troubleshooting, variables


def files() -> dict[Path, str]:
    return {**dict(roles.files()), **{page.PAGE: page.text() for page in (compatibility, troubleshooting, variables)}}


if __name__ == "__main__":
    for path, text in files().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
