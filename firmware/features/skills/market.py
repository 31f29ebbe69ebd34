"""The market: skills from a ClawHub-style registry, or from an address."""

import asyncio
from typing import TYPE_CHECKING

from firmware.features.skills import library, skill
from system import files, jsontext, text
from system.errors import Failure
from system.net import NetError, parse_url
from system.net.url import escaped

if TYPE_CHECKING:
    from firmware.features.skills.library import Skills
    from system.net import HttpClient, Url
    from system.shapes import JsonIn

FORMAT = 1
MAX_ARCHIVE_BYTES = 256 * 1024
MAX_JSON_BYTES = 256 * 1024
MAX_REDIRECTS = 5
_ZIP_SIGNATURE = b"PK\x03\x04"
_ORIGIN = ".skill-origin.json"


class Market:
    def __init__(self, http: HttpClient, skills: Skills) -> None:
        self._http = http
        self._skills = skills
        self._installing = asyncio.Lock()  # There is one draft folder.

    async def find(self, registry: str, query: str, limit: int) -> list[dict[str, str]]:
        answer = await self._json(f"{registry}/api/v1/search?q={escaped(query)}&limit={limit}")
        results = answer.get("results")
        if not isinstance(results, list):
            raise _not_a_registry()
        found = [
            {key: _field(result, key) for key in ("slug", "summary", "version")}
            for result in results
            if skill.is_name(_field(result, "slug")) and _field(result, "summary")
        ]
        return found[:limit]

    async def install_listed(self, registry: str, slug: str, version: str, force: bool) -> str:
        """Nothing is installed unless the registry's moderation has been asked."""
        self._check_free(slug, force)
        about = await self._json(f"{registry}/api/v1/skills/{slug}")
        moderation = about.get("moderation")
        flags = moderation if isinstance(moderation, dict) else {}
        if flags.get("isMalwareBlocked"):
            raise Failure("malware", f"the registry has blocked {slug}. Tell the user.")
        if flags.get("isSuspicious") and not force:
            raise Failure(
                "suspicious",
                f"the registry has flagged {slug}. Tell the user, and use force only "
                "if they still want it.",
            )
        version = version or _field(about.get("latestVersion"), "version")
        wanted = f"&version={escaped(version)}" if version else ""
        return await self.install(f"{registry}/api/v1/download?slug={slug}{wanted}", slug, force)

    async def install(self, url: str, name: str, force: bool) -> str:
        """From a ZIP or a lone SKILL.md. Returns its name, which may come from the skill itself."""
        data = await self._get(parse_url(url), MAX_ARCHIVE_BYTES)
        async with self._installing:
            try:
                files.make_folders(library.DRAFT)
                folder = await _unpack(data, name)
                name = name or library.draft_name() or folder
                self._check_free(name, force)
                # A query may hold a token.
                origin = {"url": url.partition("?")[0]}
                files.save_record(f"{library.DRAFT}/{_ORIGIN}", FORMAT, origin)
                self._skills.adopt_draft(name)
            finally:
                files.remove_tree(library.DRAFT)
        return name

    def _check_free(self, name: str, force: bool) -> None:
        if not name:
            raise Failure("bad_name", "the skill has no usable name of its own. Give it one.")
        self._skills.check_room_for(name)
        if self._skills.has_own(name) and not force:
            raise Failure("exists", f"there is a skill {name}. Use force to replace it.")

    async def _json(self, url: str) -> JsonIn:
        try:
            answer = jsontext.loads(await self._get(parse_url(url), MAX_JSON_BYTES))
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            raise _not_a_registry()
        return answer

    async def _get(self, url: Url, max_bytes: int) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            async with self._http.request("GET", url) as response:
                if response.status == 200:
                    return await response.read_all(max_bytes)
                if not response.is_redirect:
                    raise Failure(f"http_{response.status}", f"{url.authority} did not send it.")
                target = url.join(response.headers["location"])
            # Downloads often move to another site. A certificate keeps that off the home network.
            if target.origin != url.origin and target.scheme != "https":
                raise NetError("redirect", f"It led to {target.origin}, which is not https.")
            url = target
        raise Failure("redirect_loop", f"it redirected more than {MAX_REDIRECTS} times.")


async def _unpack(data: bytes, name: str) -> str:
    if data.startswith(_ZIP_SIGNATURE):
        from firmware.features.skills import archive

        return await archive.unpack(data, library.DRAFT, name)
    start = files.without_bom(data[:64]).lstrip().lower()
    if start.startswith((b"<!doctype", b"<html")):
        raise Failure("not_a_skill", "that is a web page. Give the address of the raw file.")
    files.write_atomic(f"{library.DRAFT}/{skill.DOCUMENT}", data)
    return ""


def _field(record: object, key: str) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    return text.one_line(value, 300) if isinstance(value, str) else ""


def _not_a_registry() -> Failure:
    return Failure("bad_registry", "its answer is not a skill registry's. Check skills_registry.")
