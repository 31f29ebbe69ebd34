"""find_skills and install_skill. Both reach the network, so both wait for a person."""

from typing import TYPE_CHECKING, Callable

from firmware.features.skills.declared import SKILLS_REGISTRY
from system import text
from system.net import NetError, parse_url
from tools_registry import schema
from tools_registry.tool import DESTRUCTIVE, SENSITIVE, Action, Tool, ToolError, filled

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.skills.installer import Installer
    from firmware.features.skills.market import Market
    from system.net import HttpClient, Url
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut

MAX_ARGUMENT_BYTES = 500  # All of each is shown for approval.
DEFAULT_RESULTS = 5
MAX_RESULTS = 20


def tools(http: HttpClient, installer: Callable[[], Installer], settings: Settings) -> list[Tool]:
    def market() -> Market:
        from firmware.features.skills.market import Market

        return Market(http, installer())

    def registry() -> str:
        return str(_url(settings[SKILLS_REGISTRY])).rstrip("/")

    def assess_find(arguments: JsonIn) -> Action:
        _check_lengths(arguments)
        site = _url(registry()).authority
        return Action(
            SENSITIVE, f"Search {site} for skills: {arguments['query']}", site, source=site
        )

    async def find(arguments: JsonIn, turn: Turn) -> JsonOut:
        limit = arguments.get("limit", DEFAULT_RESULTS)
        return {"results": await market().find(registry(), arguments["query"], limit)}

    def assess_install(arguments: JsonIn) -> Action:
        _check_lengths(arguments)
        if len(filled(arguments, "slug", "url")) != 1:
            raise ToolError("bad_arguments: give either slug or url.")
        if arguments.get("url"):
            what = str(_url(arguments["url"]))
        else:
            what = text.one_line(arguments["slug"] + " " + arguments.get("version", ""), 200)
            what += " from " + _url(registry()).authority
        summary = f"Install the skill {what}"
        if name := text.one_line(arguments.get("name", ""), 80):
            summary += " as " + name
        if not arguments.get("url"):
            summary += " (or from GitHub, if it is kept there)"
        summary += ". The agent will follow its instructions."
        if despite := arguments.get("despite"):
            summary += f" It may not work, as this device lacks {despite}."
            what += " despite its needs"  # So that leave for the first try does not cover this.
        if arguments.get("force"):
            summary += " It replaces any of that name, even if it is flagged as suspicious."
        return Action(
            DESTRUCTIVE,
            summary,
            what,
            source="a new skill",
            steers=True,
            receipt=_receipt,
        )

    async def install(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.skills.installer import Terms

        name, despite = arguments.get("name", ""), arguments.get("despite", "")
        terms = Terms(name, arguments.get("force", False), despite)
        if arguments.get("url"):
            return await market().install(arguments["url"], terms)
        version = arguments.get("version", "")
        return await market().install_listed(registry(), arguments["slug"], version, terms)

    wanted = schema.record("query", query=schema.string(), limit=schema.integer(1, MAX_RESULTS))
    source = schema.record(
        slug=schema.string("@owner/name, from find_skills"),
        version=schema.string(),
        url=schema.string("In place of slug: a ZIP or a SKILL.md"),
        name=schema.string("To rename it, or pick one from a ZIP"),
        force={"type": "boolean", "description": "Replace one of the same name"},
        despite=schema.string("Only as an unmet_needs error gives it"),
    )
    return [
        Tool("find_skills", "Search the online registry of skills.", wanted, assess_find, find),
        Tool("install_skill", "Install a skill.", source, assess_install, install),
    ]


def _receipt(result: JsonIn) -> str:
    where = " on the SD card" if "on_sd_card" in result else ""
    scripts = (
        ". Of its scripts, " + result["scripts"] if "scripts_that_cannot_run" in result else ""
    )
    return f"Installed the skill {result['installed']}{where}{scripts}"


def _url(address: str) -> Url:
    try:
        return parse_url(address)
    except NetError as error:
        raise ToolError("bad_url: " + error.message)


def _check_lengths(arguments: JsonIn) -> None:
    for name, value in arguments.items():
        if len(str(value).encode()) > MAX_ARGUMENT_BYTES:
            raise ToolError(f"bad_arguments: {name} has at most {MAX_ARGUMENT_BYTES} bytes.")
