"""The names of container images, and which L4T an image is for."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...module_utils._base.errors import Refusal
from . import values
from .system_map import is_among, system_map

FOR_THIS_BOARD = "pytorch"
_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_NAME = re.compile(
    rf"(?:(?P<host>localhost|[\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+)/)?(?P<path>{_PART}(?:/{_PART})*)"
    r"(?::(?P<tag>\w[\w.-]{0,127}))?(?:@sha256:(?P<digest>[0-9a-f]{64}))?",
    re.ASCII,
)
_MOST_CHARACTERS = 500
_HUB = "docker.io"


class Reference(NamedTuple):
    repository: str  # With its registry.
    tag: str
    digest: str | None = None

    @property
    def name(self) -> str:
        """As 'docker images' shows it."""
        return re.sub(rf"^{_HUB}/(library/)?", "", f"{self.repository}:{self.tag}")

    @property
    def address(self) -> str:
        return f"{self.repository}@sha256:{self.digest}" if self.digest else f"{self.repository}:{self.tag}"

    @property
    def has_torch(self) -> bool:
        return bool(re.search(r"/(l4t-)?pytorch$", self.repository))


def parse_reference(name: str, word: str) -> Reference:
    found = _NAME.fullmatch(word.removeprefix("docker://")) if len(word) <= _MOST_CHARACTERS else None
    if not found:
        raise Refusal(
            f"{name} has {values.quoted(word)}, which is not the name of an image. Write {FOR_THIS_BOARD}, or a name "
            "as 'docker pull' takes it: in lower case, with no https:// and no login."
        )
    if found["digest"] and not found["tag"]:
        raise Refusal(
            f"{name} has {found['path']} with a digest and no tag. Docker knows an image that was sent to it only by "
            "a tag, so write NAME:TAG@sha256:DIGEST, and run it as NAME:TAG."
        )
    host = (found["host"] or _HUB).lower().removeprefix("index." if found["host"] == f"index.{_HUB}" else "")
    path = f"library/{found['path']}" if host == _HUB and "/" not in found["path"] else found["path"]
    return Reference(f"{host}/{path}", found["tag"] or "latest", found["digest"])


def read_images(name: str, value: Any) -> list[Reference | None]:
    """None stands for the PyTorch image that fits the board."""
    if any(isinstance(item, dict) for item in values.items(name, value)):
        raise Refusal(f"{name} has a mapping. Write each image as NAME:TAG, with no space after the colon.")
    words = values.names(name, value)
    if words[:2] in (["docker", "pull"], ["sudo", "docker"]):
        raise Refusal(f"{name} has a command. Give only the image's name.")
    found = list(
        dict.fromkeys(None if word.lower() == FOR_THIS_BOARD else parse_reference(name, word) for word in words)
    )
    names = [each.name for each in found if each]
    if twice := next((each for each in names if names.count(each) > 1), None):
        raise Refusal(f"{name} has {twice} twice, with different digests. Keep one, or give each a tag of its own.")
    return found


def _pytorch_image(l4t: str | None) -> Reference:
    for row in system_map()["pytorch_images"]:
        if is_among(l4t, row["l4t"]):
            return parse_reference("system_map.yml", row["image"])
    raise Refusal(
        f"jetson_docker_images has {FOR_THIS_BOARD}, and no such image is known for L4T {l4t}. Name one in full."
    )


def images_for(asked: Sequence[Reference | None], l4t: str | None) -> list[Reference]:
    """One that is named in full decides, if it is the board's own too."""
    named = {each.name: each for each in asked if each}
    return list(dict.fromkeys(each or named.get(_pytorch_image(l4t).name, _pytorch_image(l4t)) for each in asked))


def misfit_of(image: Reference, l4t: str | None) -> str | None:
    rows = (row["l4t"] for row in system_map()["image_releases"] if re.search(row["pattern"], image.name))
    stated = (f"=={release}.*" for release in re.findall(r"[:_-]r([3-9]\d\.\d+)", image.name))
    releases = next(rows, None) or next(stated, None)
    if not (l4t and releases) or is_among(l4t, releases):
        return None
    return f"By its name, the image {image.name} is not for L4T {l4t}, so it may not find the GPU."
