"""MaixCAM cameras, which connect to the device over TCP."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from channels.channel import Channel
    from channels.link import Link
    from firmware.parts import Parts


def attach(parts: Parts) -> None:
    from channels.kind import PORT, Field, Kind

    def create(link: Link) -> Channel:
        from firmware.features.maixcam.channel import MaixCam

        return MaixCam(link, parts.registry, parts.board.listen_at)

    summary = "Act on what a camera on your network detects."
    fields = (Field("allowed", "Allowed addresses"), Field("port", "Port", PORT, 18790))
    kind = Kind("maixcam", "MaixCAM", summary, fields=fields, sockets=1, pairs=False)
    parts.channels.add_kind(kind, create)
