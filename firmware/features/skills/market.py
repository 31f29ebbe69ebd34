"""The market: skills from a ClawHub-style registry, or from an address."""

from typing import TYPE_CHECKING

from firmware.features.skills import downloads, skill
from firmware.features.skills.downloads import field, member
from firmware.features.skills.installer import ZIP_SIGNATURE
from system import files
from system.errors import Failure
from system.net.url import escaped

if TYPE_CHECKING:
    from firmware.features.skills.installer import Installer, Terms
    from system.net import HttpClient
    from system.shapes import JsonOut


class Market:
    def __init__(self, http: HttpClient, installer: Installer) -> None:
        self._http = http
        self._installer = installer

    async def find(self, registry: str, query: str, limit: int) -> list[dict[str, str]]:
        answer = await self._ask(f"{registry}/api/v1/search?q={escaped(query)}&limit={limit}")
        results = member(answer, "results")
        if not isinstance(results, list):
            raise _not_a_registry()
        return [_found(result) for result in results if _is_installable(result)][:limit]

    async def install_listed(
        self, registry: str, listed: str, version: str, terms: Terms
    ) -> JsonOut:
        """`listed` is @owner/slug, or a slug that only one owner has. Moderation is asked first."""
        owner, _, slug = listed.strip().lstrip("@").rpartition("/")
        if not _is_slug(slug) or (owner and not _is_slug(owner.replace(".", "-"))):
            raise Failure("bad_name", "give the slug as find_skills does: @owner/name.")
        terms.name = terms.name or slug
        self._installer.check_free(terms.name, terms.force)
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

    async def install(self, url: str, terms: Terms, registry: str = "") -> JsonOut:
        """From a ZIP, a lone SKILL.md, or a registry's pointer."""
        origin = url if registry else url.partition("?")[0]  # Another's query may hold a token.
        with downloads.Spool(self._installer.skills.card) as spool:
            await downloads.follow(self._http, url, spool.take, timeout_ms=downloads.LONG_MS)
            start = spool.rewound().read(64)
            if registry and not start.startswith(ZIP_SIGNATURE):
                from firmware.features.skills import github

                pointer = downloads.parsed(spool.rewound().read(downloads.MAX_JSON_BYTES))
                if field(pointer, "sourceRef") != skill.GITHUB_POINTER:
                    raise _not_a_registry()
                package = await github.listed(self._http, pointer, registry)
                return await self._installer.install(package, terms, origin)
            is_skill = files.without_bom(start).lstrip().startswith((b"---", ZIP_SIGNATURE))
            if spool.kind == "text/html" and not is_skill:
                advice = "Give the address of the raw file."
                raise Failure("not_a_skill", "that is a web page. " + advice)
            return await self._installer.install_file(spool.rewound(), terms, origin)

    async def _ask(self, url: str) -> object:
        data = await downloads.get(self._http, url, downloads.MAX_JSON_BYTES)
        answer = downloads.parsed(data)
        if not isinstance(answer, dict):
            raise _not_a_registry()
        return answer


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
