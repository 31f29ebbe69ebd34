"""Where the files are that an app names: among those it wrote, in its folder, or on the card."""

from typing import TYPE_CHECKING, ContextManager

from apps.runtime import checks, records
from system import card_paths, files
from system.card import ROOT
from system.errors import HardwareError

if TYPE_CHECKING:
    from apps.runtime.run import Run

PICTURES = ("jpg", "jpeg", "png")
SOUNDS = ("wav",)
ON_TRIAL = "/flash/tmp/trial_files"  # What a trial run writes. Each boot empties it.
MAX_PATH_BYTES = 255


class _Flash:
    """What the card is to its files. The flash is always there."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass


class Found:
    """A file that a run may show or play. Open it within `with medium`."""

    def __init__(self, path: str, medium: ContextManager[None] | None = None) -> None:
        self.path = path
        self.is_on_card = medium is not None
        self.medium = medium or _Flash()


def written_by(run: Run) -> str:
    """The folder of an app's own files."""
    is_on_trial = run.scratch_state and "has_files" in run.scratch_state
    return f"{ON_TRIAL if is_on_trial else records.FILES}/{run.name}"


def within(folder: str, given: object, endings: tuple[str, ...] = ()) -> str:
    try:
        return card_paths.resolve(folder, checks.text(given, "a path", MAX_PATH_BYTES), endings)
    except HardwareError as error:
        raise ValueError(error.message)


async def find(run: Run, given: object, endings: tuple[str, ...]) -> Found:
    if isinstance(given, str) and given.startswith(ROOT + "/"):
        path = within(ROOT, given, endings)
        return Found(path, (await run.use("card")).card)
    if isinstance(given, str) and not given.startswith("/flash/"):
        given = given.lstrip("/")  # To a run, its folder is "/".
    path = within(written_by(run), given, endings)
    if run.is_stored and files.exists(path):
        return Found(path)
    if run.is_stored and run.folder and files.exists(within(run.folder.root, given)):
        return Found(run.folder.locate(str(given)))
    raise OSError(f"the app has no file {str(given)[:60]}. A path on the card starts with {ROOT}/")
