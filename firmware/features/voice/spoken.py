"""Tells the model that a request was spoken."""

from typing import TYPE_CHECKING

from agent.hooks import Hook

if TYPE_CHECKING:
    from agent.turn import Turn

NOTE = "The user said this aloud, so a word may be misheard."
READ_OUT = " Your reply is read aloud: keep it to a few plain sentences, with no tables or links."


class SpokenRequest(Hook):
    is_for_guests = True

    def __init__(self) -> None:
        self.request_id = 0
        self.is_read_out = False

    async def before_turn(self, turn: Turn) -> str | None:
        if turn.request_id != self.request_id:
            return None
        return NOTE + (READ_OUT if self.is_read_out else "")
