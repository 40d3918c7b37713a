"""Brings container images to a board, through the store."""

from typing import cast

from ...module_utils._base.errors import Refusal
from ...module_utils._docker import images
from ...module_utils._facts.detect import Facts
from ...module_utils._model.system import Docker, Image, Parcel
from .._plan.system import wanted_images
from .._store.images import StoredImage
from .._store.progress import Progress
from .._store.store import Store
from .board import Board
from .files import Carrier


def stored_images(board: Board, facts: Facts, store: Store) -> list[StoredImage]:
    return [StoredImage(store, each, facts["machine"], board.say) for each in wanted_images(board.settings, facts)]


def _is_exact(image: StoredImage) -> bool:
    """Otherwise whatever a board has under that name stays."""
    return bool(image.reference.digest or image.store.lock)


def _as_wished(image: StoredImage) -> Image:
    return Image(image.reference.name, image.reference.has_torch, image.known_identity() if _is_exact(image) else None)


def to_compare_with(image: StoredImage, may_download: bool) -> Image:
    """For the checks, perhaps on a controller whose store has never seen the image."""
    try:
        if _is_exact(image) and may_download:
            image.describe()
        wish = _as_wished(image)
    except Refusal as refusal:
        return Image(image.reference.name, image.reference.has_torch, doubt=str(refusal))
    return wish._replace(doubt="Check mode downloads nothing.") if _is_exact(image) and not wish.identity else wish


def secure_images(board: Board) -> dict[str, Parcel | None]:
    """Those that the board lacks, each in the store. Check mode downloads nothing, and has None for them."""
    facts, known = board.record.current.knowledge.facts, board.record.parcels
    stored = stored_images(board, facts, board.settings.store(facts, board.check_mode))
    for image in filter(_is_exact, [] if board.check_mode else stored):
        image.describe()
    wishes = list(map(_as_wished, stored))
    lacking = board.look(images.lacking_images, wishes) if wishes else []
    parcels: dict[str, Parcel | None] = {}
    for image, wish in zip(stored, wishes, strict=True):
        if wish.name in lacking or (_is_exact(image) and not wish.identity):
            key = (board.settings_key, wish.name)
            if not (board.check_mode or key in known):
                known[key] = image.fetch()
            parcels[wish.name] = known.get(key)
    return parcels


def load_images(board: Board) -> None:
    plan = board.record.current.plan
    for name, parcel in secure_images(board).items():
        if parcel is None or board.check_mode:
            board.announce(images.loading(name))
            continue
        need = board.change(images.open_staging, plan, parcel)
        board.say(Progress(f"Sending {name}"))
        Carrier(board, board.settings.store()).send(need)
        with board.filling(
            f"Loading {name}", board.record.current.knowledge.survey.room["docker"], parcel.unpacked_bytes
        ):
            board.change(images.load_image, cast(Docker, plan.docker), parcel)
