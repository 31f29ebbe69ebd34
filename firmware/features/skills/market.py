"""The market: skills from a ClawHub-style registry, or from an address."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.skills import downloads, library, skill
from firmware.features.skills.downloads import field, member
from system import files
from system.errors import Failure
from system.net.url import escaped

if TYPE_CHECKING:
    from firmware.features.skills.library import Skills
    from system.net import HttpClient

FORMAT = 1
MAX_ARCHIVE_BYTES = 256 * 1024
_ZIP_SIGNATURE = b"PK\x03\x04"
_ORIGIN = ".skill-origin.json"


class Terms:
    """What was approved of an install. `despite` is the unmet needs that the approval showed."""

    def __init__(self, name: str, force: bool, despite: str) -> None:
        self.name = name
        self.force = force
        self.despite = despite


class Market:
    def __init__(self, http: HttpClient, skills: Skills) -> None:
        self._http = http
        self._skills = skills
        self._installing = asyncio.Lock()  # There is one draft folder.

    async def find(self, registry: str, query: str, limit: int) -> list[dict[str, str]]:
        answer = await self._ask(f"{registry}/api/v1/search?q={escaped(query)}&limit={limit}")
        results = member(answer, "results")
        if not isinstance(results, list):
            raise _not_a_registry()
        return [_found(result) for result in results if _is_installable(result)][:limit]

    async def install_listed(self, registry: str, listed: str, version: str, terms: Terms) -> str:
        """`listed` is @owner/slug, or a slug that only one owner has. Moderation is asked first."""
        owner, _, slug = listed.strip().lstrip("@").rpartition("/")
        if not _is_slug(slug) or (owner and not _is_slug(owner.replace(".", "-"))):
            raise Failure("bad_name", "give the slug as find_skills does: @owner/name.")
        terms.name = terms.name or slug
        self._check_free(terms.name, terms.force)
        whose = f"ownerHandle={owner}" if owner else ""
        about = await self._ask(f"{registry}/api/v1/skills/{slug}?{whose}".rstrip("?"))
        moderation = member(about, "moderation")
        if member(moderation, "isMalwareBlocked"):
            raise Failure("malware", f"the registry has blocked {slug}. Tell the user.")
        if member(moderation, "isSuspicious") and not terms.force:
            raise Failure(
                "suspicious",
                f"the registry has flagged {slug}. Tell the user, and use force only "
                "if they still want it.",
            )
        version = version or field(member(about, "latestVersion"), "version")
        query = ["slug=" + slug, whose, version and "version=" + escaped(version)]
        url = f"{registry}/api/v1/download?" + "&".join([part for part in query if part])
        return await self.install(url, terms, registry)

    async def install(self, url: str, terms: Terms, registry: str = "") -> str:
        """From a ZIP, a lone SKILL.md, or a registry's pointer. Returns the skill's name."""
        data, kind = await downloads.get(self._http, url, MAX_ARCHIVE_BYTES)
        async with self._installing:
            try:
                files.make_folders(library.DRAFT)
                folder = await self._unpack(data, kind, terms.name, registry)
                draft = library.draft()
                name = terms.name or draft.name or folder
                self._check_free(name, terms.force)
                _check_needs(draft.needs(), terms.despite)
                # Someone else's query may hold a token.
                origin = {"url": url if registry else url.partition("?")[0]}
                files.save_record(f"{library.DRAFT}/{_ORIGIN}", FORMAT, origin)
                self._skills.adopt_draft(name)
            finally:
                files.remove_tree(library.DRAFT)
        return name

    async def _unpack(self, data: bytes, kind: str, name: str, registry: str) -> str:
        """Fills the draft. Returns the name of the folder that an archive had it in."""
        if data.startswith(_ZIP_SIGNATURE):
            from firmware.features.skills import archive

            return await archive.unpack(data, library.DRAFT, name)
        if registry:
            from firmware.features.skills import github

            pointer = downloads.parsed(data)
            if field(pointer, "sourceRef") != skill.GITHUB_POINTER:
                raise _not_a_registry()
            await github.fetch(self._http, pointer, registry, library.DRAFT)
        elif kind == "text/html" and not files.without_bom(data[:64]).lstrip().startswith(b"---"):
            raise Failure("not_a_skill", "that is a web page. Give the address of the raw file.")
        else:
            files.write_atomic(f"{library.DRAFT}/{skill.DOCUMENT}", data)
        return ""

    def _check_free(self, name: str, force: bool) -> None:
        if not name:
            raise Failure("bad_name", "the skill has no usable name of its own. Give it one.")
        self._skills.check_room_for(name)
        if self._skills.has_own(name) and not force:
            raise Failure(
                "exists", f"there is a skill {name}. Use force to replace it, or give another name."
            )

    async def _ask(self, url: str) -> object:
        data, _ = await downloads.get(self._http, url, downloads.MAX_JSON_BYTES)
        answer = downloads.parsed(data)
        if not isinstance(answer, dict):
            raise _not_a_registry()
        return answer


def _check_needs(needs: str, despite: str) -> None:
    if needs and needs != despite:
        raise Failure(
            "unmet_needs",
            "it was not installed, as it needs what this device lacks. Tell the user. Only if "
            f'they still want it, call again with despite: "{needs}"',
        )


def _is_slug(word: str) -> bool:
    """Unlike a folder's name, it may be of any length."""
    return bool(word) and all(skill.is_name(mark) for mark in word)


def _is_installable(result: object) -> bool:
    """ClawHub also lists other catalogues' skills, whose slugs mean something else to it."""
    is_own = field(result, "source") in ("", "clawhub")
    return is_own and _is_slug(field(result, "slug")) and bool(field(result, "summary"))


def _found(result: object) -> dict[str, str]:
    owner, slug = field(result, "ownerHandle"), field(result, "slug")
    found = {"slug": f"@{owner}/{slug}" if owner else slug, "summary": field(result, "summary")}
    return found | {"version": field(result, "version")}


def _not_a_registry() -> Failure:
    return Failure("bad_registry", "its answer is not a skill registry's. Check skills_registry.")
