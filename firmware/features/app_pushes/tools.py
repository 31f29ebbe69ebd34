"""app_install. It only puts an address before the owner, who fetches, reviews and installs."""

from typing import TYPE_CHECKING

from firmware.features.app_pushes.banners import announce_address
from system.net import parse_url
from tools_registry import schema
from tools_registry.tool import WRITE, Action, Tool

if TYPE_CHECKING:
    from agent.turn import Turn
    from system.shapes import JsonIn, JsonOut
    from ui.shell import Shell


def install_tool(shell: Shell) -> Tool:
    def assess(arguments: JsonIn) -> Action:
        url = parse_url(arguments["url"])
        receipt = f"An app from {url.authority} waits on the device's screen"
        return Action(WRITE, f"Offer the app at {url}", url.authority, receipt=receipt)

    async def run(arguments: JsonIn, turn: Turn) -> JsonOut:
        announce_address(shell, parse_url(arguments["url"]))
        return {"installed": False, "next": "Tell the user to tap the banner on the device."}

    return Tool(
        "app_install",
        "Offers the user an app that someone has shared at an address.",
        schema.record("url", url=schema.string("A .tabapp, .zip or .py file")),
        assess,
        run,
    )
