"""Puts a skill in its place: whole on the flash, or with its files on the card if it is large."""

import asyncio
from typing import IO, TYPE_CHECKING

from firmware.features.skills import archive, library, runnable
from firmware.features.skills.skill import DOCUMENT, MAX_DOCUMENT_BYTES, ORIGIN, lacking
from system import files
from system.errors import Failure

if TYPE_CHECKING:
    from apps.runtime.supervisor import Supervisor
    from firmware.features.skills.archive import Package
    from firmware.features.skills.library import Skills
    from system.shapes import JsonOut

ZIP_SIGNATURE = b"PK\x03\x04"


class Terms:
    """What was approved of an install. `despite` is the unmet needs shown, or None for any."""

    def __init__(self, name: str, force: bool, despite: str | None) -> None:
        self.name = name
        self.force = force
        self.despite = despite


class Installer:
    def __init__(self, skills: Skills, apps: Supervisor) -> None:
        self.skills = skills
        self._apps = apps
        self._installing = asyncio.Lock()  # There is one draft folder.

    async def install_file(self, file: IO[bytes], terms: Terms, url: str = "") -> JsonOut:
        """From a ZIP or a lone SKILL.md."""
        if (start := file.read(len(ZIP_SIGNATURE))) == ZIP_SIGNATURE:
            return await self.install(await archive.opened(file, terms.name), terms, url)
        return await self.install(archive.Lone(start + file.read(MAX_DOCUMENT_BYTES)), terms, url)

    async def install(self, package: Package, terms: Terms, url: str) -> JsonOut:
        archive.check_fits(package.sizes)
        async with self._installing:
            name = ""
            try:
                name = await self._begin(package, terms)
                scripts = await self._fill(package, name)
                record = {"url": url, "scripts": scripts}
                files.save_record(f"{library.DRAFT}/{ORIGIN}", library.FORMAT, record)
                self.skills.adopt_draft(name)
            finally:
                files.remove_tree(library.DRAFT)
                await self.skills.tidy_card(name)
        skill = self.skills.get(name)
        told: dict[str, object] = {"installed": skill.name, "description": skill.description}
        if skill.is_on_card:
            told["on_sd_card"] = True
        return told | lacking(skill) | runnable.told(scripts)

    def check_free(self, name: str, force: bool) -> None:
        if not name:
            raise Failure("bad_name", "the skill has no usable name of its own. Give it one.")
        self.skills.check_room_for(name)
        if self.skills.has_own(name) and not force:
            raise Failure(
                "exists", f"there is a skill {name}. Use force to replace it, or give another name."
            )

    async def _begin(self, package: Package, terms: Terms) -> str:
        """Takes only SKILL.md, so that a refusal comes early. Returns the skill's name."""
        files.make_folders(library.DRAFT)
        for path, size in package.sizes:
            if _is_document(path):
                if size > MAX_DOCUMENT_BYTES:
                    raise Failure(
                        "too_large", f"its {DOCUMENT} is over {MAX_DOCUMENT_BYTES} bytes."
                    )
                await package.write([path], library.DRAFT)
        draft = library.draft()
        name = terms.name or draft.name or package.name
        self.check_free(name, terms.force)
        if (needs := draft.needs()) and terms.despite not in (needs, None):
            raise Failure(
                "unmet_needs",
                "it was not installed, as it needs what this device lacks. Tell the user. Only if "
                f'they still want it, call again with despite: "{needs}"',
            )
        return name

    async def _fill(self, package: Package, name: str) -> dict[str, str]:
        """Returns why each of its scripts cannot run, which is empty for one that can."""
        paths, card = [path for path, _ in package.sizes], self.skills.card
        if archive.fits_flash(package.sizes):
            await package.write([path for path in paths if not _is_document(path)], library.DRAFT)
            return await runnable.verdicts(library.DRAFT, paths, self._apps)
        if card.check() != "ready":
            raise archive.needs_card("the skill is too large for the flash")
        with card:
            folder = await self.skills.draft_on_card(name)
            await package.write(paths, folder)
            return await runnable.verdicts(folder, paths, self._apps)


def _is_document(path: str) -> bool:
    return path.lower() == DOCUMENT.lower()
