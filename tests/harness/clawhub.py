"""ClawHub's API on loopback, with the part of GitHub's that its pointers lead to.

It follows `docs/http-api.md`, `convex/downloads.ts`, `convex/httpApiV1/skillsV1.ts` and
`convex/lib/githubHandoff.ts` of openclaw/clawhub at 64db9c3.
"""

import io
import json
import zipfile
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from tests.harness.loopback import LoopbackServer, read_head

COMMIT = "5e" * 20
VERSION = "1.2.0"
PENDING = "This skill is pending a ClawScan security review. Please try again in a few minutes."


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@dataclass
class Listing:
    members: dict
    version: str | None  # None if GitHub keeps it.
    moderation: dict | None = None
    is_pending: bool = False


class ClawHub(LoopbackServer):
    """`pages` overrides a path: with a body, JSON, or the text of a place to redirect to."""

    def __init__(self, tls=False):
        self.listings, self.pages, self.asked = {}, {}, []
        super().__init__(tls)

    def publish(self, reference, members, on_github=False):
        self.listings[tuple(reference.split("/"))] = Listing(
            members, None if on_github else VERSION
        )

    def pointer(self, owner, slug):
        return {
            "sourceRef": "public-github",
            "repo": f"{owner}/all",
            "commit": COMMIT,
            "path": f"skills/{slug}",
            "contentHash": "0" * 64,
            "archiveUrl": f"{self.origin}/repos/{owner}/all/zipball/{COMMIT}",
        }

    def serve(self, connection):
        _, target, headers = read_head(connection.makefile("rb"))
        url = urlsplit(target)
        path, query = unquote(url.path), dict(parse_qsl(url.query))
        self.asked.append((path, query))
        status, body = self._answer(path, query, headers)
        if status == 302:
            header, body = f"Location: {body}", b""
        elif isinstance(body, dict | list):
            header, body = "Content-Type: application/json", json.dumps(body).encode()
        elif isinstance(body, str):
            header, body = "Content-Type: text/plain; charset=utf-8", body.encode()
        else:
            header = "Content-Type: " + ("text/html" if body[:1] == b"<" else "application/zip")
        head = f"HTTP/1.1 {status} -\r\n{header}\r\nConnection: close\r\n"
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)

    def _answer(self, path, query, headers):
        if path in self.pages:
            return 302 if isinstance(self.pages[path], str) else 200, self.pages[path]
        if path == "/api/v1/search":
            return 200, {"results": self._results()[: int(query.get("limit", 10))]}
        if path == "/api/v1/download":
            return self._skill(query["slug"], query, is_download=True)
        if path.startswith("/api/v1/skills/"):
            return self._skill(path.removeprefix("/api/v1/skills/"), query, is_download=False)
        if "user-agent" not in headers:
            return 403, "Request forbidden by administrative rules."
        return self._github(path, query)

    def _results(self):
        """A row from another catalogue comes first. It has an owner and a slug like the others."""
        rows = [("skills-sh", "ann", "tides", None)]
        rows += [("clawhub", *key, listing.version) for key, listing in self.listings.items()]
        return [
            {"source": source, "ownerHandle": owner, "slug": slug, "version": version}
            | {"summary": f"About\n{slug}", "score": 3.5}
            for source, owner, slug, version in rows
        ]

    def _skill(self, slug, query, is_download):
        owners = [
            owner
            for owner, name in self.listings
            if name == slug.lower() and query.get("ownerHandle", owner) == owner
        ]
        if not owners:
            return 404, "Skill not found"
        if len(owners) > 1 and is_download:
            return 409, f'Ambiguous skill slug "{slug}". Multiple publishers use this slug.'
        if len(owners) > 1:
            matches = [{"ownerHandle": o, "slug": slug, "ref": f"@{o}/{slug}"} for o in owners]
            return 409, {"code": "AMBIGUOUS_SKILL_SLUG", "slug": slug, "matches": matches}
        listing = self.listings[owners[0], slug.lower()]
        if not is_download:
            return 200, {
                "skill": {"slug": slug},
                "latestVersion": listing.version and {"version": listing.version},
                "owner": {"handle": owners[0]},
                "moderation": listing.moderation,
            }
        if query.get("version", listing.version) != listing.version:
            return 404, "Version not found"
        if (listing.moderation or {}).get("isMalwareBlocked"):
            return 403, "Blocked: this skill has been flagged as malicious."
        if listing.is_pending:
            return 423, PENDING
        if not listing.version:
            return 200, self.pointer(owners[0], slug)
        return 200, zipped(listing.members | {"_meta.json": json.dumps({"slug": slug})})

    def _github(self, path, query):
        """Contents at the scanned commit only. No archive: a repository is too large to fetch."""
        entries = {}
        for (owner, slug), listing in self.listings.items():
            for member, content in listing.members.items():
                raw = f"/raw/{owner}/all/{COMMIT}/skills/{slug}/{member}"
                if path == raw:
                    return 200, content
                listed = f"/repos/{owner}/all/contents/skills/{slug}/{member}"
                if listed.startswith(path + "/") and query == {"ref": COMMIT}:
                    name, is_folder, _ = listed.removeprefix(path + "/").partition("/")
                    entries[name] = {
                        "name": name,
                        "type": "dir" if is_folder else "file",
                        "size": 0 if is_folder else len(content.encode()),
                        "download_url": None if is_folder else self.origin + quote(raw),
                    }
        return (200, list(entries.values())) if entries else (404, {"message": "Not Found"})
