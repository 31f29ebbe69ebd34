"""The ways in from afar. Until one is set up, this is all that is loaded of them."""

from typing import TYPE_CHECKING

from channels.pages.notices import RemoteNotices
from channels.remote import DeviceFirst
from system.events import BOOTED
from ui import frames, icons

if TYPE_CHECKING:
    from channels.channel import Channel
    from channels.link import Link
    from firmware.parts import Parts
    from tools_registry.commands import Command


def attach(parts: Parts) -> None:
    terminal = None

    async def take_at_command(line: bytes) -> None:
        from channels.at.terminal import Terminal

        nonlocal terminal
        terminal = terminal or Terminal(parts.commands, parts.events, parts.serial)
        await terminal.take(line)

    def commands() -> list[Command]:
        from firmware.commands.channels import channel_commands
        from firmware.commands.inventory import inventory_commands
        from firmware.commands.named_chats import named_chat_commands
        from firmware.commands.remote_turns import RemoteTurns

        conversations, registry, events = parts.conversations, parts.registry, parts.events
        chats = parts.dispatcher.chats
        return (
            channel_commands(parts.channels, parts.people, parts.lan, parts.shares)
            + inventory_commands(registry, parts.apps)
            + named_chat_commands(chats, conversations, registry, events)
            + RemoteTurns(
                parts.agent, parts.backlog, conversations, chats, parts.approvals, events
            ).commands()
        )

    def create_web(link: Link) -> Channel:
        from channels.web.channel import Web

        return Web(link, parts.lan, parts.card)

    parts.channels.create_with("web", create_web)
    parts.serial.take_at_command = take_at_command
    parts.commands.add_later(commands)
    parts.hooks.add(DeviceFirst(parts.http.sockets, parts.events))
    parts.shell.add_row(
        frames.CONNECTIONS, icons.CONVERSATIONS, "Channels", "channels.pages.channels"
    )
    parts.events.after((BOOTED,), parts.channels.start)
    RemoteNotices(parts.shell, parts.channels.links, parts.events)
