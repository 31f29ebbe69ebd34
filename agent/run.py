"""Sees that a turn gets an ending, however its work stops."""

import asyncio
from typing import TYPE_CHECKING, Awaitable, Callable

from agent.events import TURN_FINISHED
from system.errors import Failure, explain
from system.events import ERROR

if TYPE_CHECKING:
    from agent.turn import Turn
    from memory.messages import Message
    from system.events import Trouble

STOPPED = "Stopped."
_UNSAVED = "The reply was not saved. "
_WATCH_EVERY_MS = 250
_SILENCE_MS = 15_000


class TurnRun:
    """A running turn. `work` gives the final message; `on_end` comes before the last event."""

    def __init__(
        self,
        turn: Turn,
        work: Awaitable[Message],
        stall_timeout_s: int,
        on_end: Callable[["TurnRun"], None],
    ) -> None:
        self.turn = turn
        self.is_saved = False  # Its ending is in the conversation.
        self._stall_timeout_s = stall_timeout_s
        self._on_end = on_end
        self._interruption: Failure | None = None
        self._work = asyncio.create_task(_result_of(work))
        asyncio.create_task(self._see_through())

    def cancel(self) -> bool:
        """Whether there was still work to stop."""
        return self._interrupt(_stopped())

    async def wait(self) -> Turn:
        """The ended turn. Cancelling the wait cancels the turn."""
        try:
            await self.turn.ended.wait()
        except asyncio.CancelledError:
            self.cancel()
            raise
        return self.turn

    def _interrupt(self, why: Failure) -> bool:
        if self._work.done():
            return False
        if self._interruption is None:  # A second cancel would cut the first one's clean-up short.
            self._interruption = why
            self._work.cancel()
        return True

    async def _see_through(self) -> None:
        watchdog = asyncio.create_task(self._watch())
        try:
            result = await self._work
        except asyncio.CancelledError:
            self._end_early(self._interruption or _stopped())
        else:
            if isinstance(result, Exception):
                self._end_early(explain(result, "the turn"))
            else:
                self._end("done", result["content"], [result])
        finally:
            watchdog.cancel()

    async def _watch(self) -> None:
        limit_s = self._stall_timeout_s
        while self.turn.stalled_ms < limit_s * 1000:
            if self.turn.stalled_ms >= _SILENCE_MS:
                self.turn.note_silence()
            await asyncio.sleep_ms(_WATCH_EVERY_MS)
        stall = f"Stopped after {limit_s} s without progress."
        self._interrupt(Failure("stalled", stall, "Say “continue” to try again."))

    def _end_early(self, why: Failure) -> None:
        outcome, message = "cancelled" if why.code == "cancelled" else "error", why.message
        records: list[Message] = [{"role": "notice", "outcome": outcome, "content": message}]
        if outcome == "error":
            records[0]["code"] = why.code
        try:
            if (partial := self.turn.take_text()).strip():
                records.insert(0, {"role": "assistant", "content": partial})
        except MemoryError:  # The turn must end all the same.
            pass
        self._end(outcome, message, records)

    def _end(self, outcome: str, reply: str, records: list[Message]) -> None:
        turn = self.turn
        if problem := self._save(records):
            if outcome == "done":
                outcome, reply = "error", _UNSAVED + problem
                self._save(
                    [{"role": "notice", "outcome": outcome, "content": reply, "code": "storage"}]
                )
            else:
                trouble: Trouble = {"session_id": turn.session_id, "text": _UNSAVED + problem}
                trouble["request_id"] = turn.request_id
                turn.events.emit(ERROR, trouble)
        turn.finish(outcome, reply)
        self._on_end(self)
        turn.emit(
            TURN_FINISHED,
            {
                "outcome": outcome,
                "text": reply,
                "overruled": turn.is_overruled,
                "receipts": turn.receipts.listed(),
                "caveat": turn.receipts.caveat,
                "byline": turn.byline if outcome == "done" else "",
            },
        )

    def _save(self, records: list[Message]) -> str:
        """Returns why it failed, or nothing."""
        turn = self.turn
        records[-1] = records[-1] | turn.receipts.describe()
        if turn.byline and records[-1]["role"] == "assistant":
            records.append({"role": "byline", "content": turn.byline})
        if turn.steps:
            work: Message = {
                "steps": turn.steps,
                "elapsed_ms": turn.elapsed_ms,
                "log": turn.worklog,
            }
            records.insert(0, work | {"role": "work"})
        try:
            turn.save(*records)
        except Exception as error:
            return explain(error, "the turn").message
        self.is_saved = True
        return ""


def _stopped() -> Failure:
    return Failure("cancelled", STOPPED)


async def _result_of(work: Awaitable[Message]) -> Message | Exception:
    # A failure is returned: asyncio reports one that is raised before anyone awaits the task.
    try:
        return await work
    except Exception as error:
        return error
