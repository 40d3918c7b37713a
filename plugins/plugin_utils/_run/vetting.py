"""What is known before any change about the steps docker, jtop and power: their refusals, files and space."""

from ...module_utils._docker.images import claims_of
from ...module_utils._model.system import Claim
from ...module_utils._steps.docker import DATA
from ...module_utils._steps.table import vet
from .._catalog.system_map import jtop_files
from .board import Board
from .images import secure_images


def _image_claims(board: Board, claims: list[Claim]) -> list[Claim]:
    planning, parcels = board.record.current, secure_images(board)
    planning.lacks_images, room = bool(parcels), planning.knowledge.survey.room["staging"]
    if uncounted := [name for name, parcel in parcels.items() if parcel is None]:
        board.report(notes=[f"A preview downloads nothing, so these images were not counted: {', '.join(uncounted)}."])
    fetched = list(filter(None, parcels.values()))
    return [each for claim in claims if claim.purpose == DATA for each in claims_of(fetched, 0, room, claim.room)]


def _fetch_jtop(board: Board) -> None:
    facts = board.record.current.knowledge.facts
    store = board.settings.store(facts)
    for file in [] if board.check_mode else jtop_files(facts["python"]["version"]):
        store.obtain(file, file.sha256, lambda _: {}, board.say)


def vet_steps(board: Board, names: list[str]) -> list[Claim]:
    claims = board.look(vet, names, board.record.current.plan)
    if board.playbook == "plan":  # It downloads nothing, and has no sudo to ask Docker with.
        return claims
    if "jtop" in names:
        _fetch_jtop(board)
    return [*claims, *(_image_claims(board, claims) if "docker" in names else [])]
