"""claw.agent: questions for the model, in a conversation that the owner can read."""

from typing import TYPE_CHECKING

from agent.caller import APP, Caller
from apps.runtime import checks
from apps.runtime.records import Record
from apps.runtime.services.pace import Pace
from system.errors import Failure
from ui.activity import topic_of

if TYPE_CHECKING:
    from agent.agent import Agent
    from apps.runtime.run import Run
    from memory.conversations import Conversations

MAX_QUESTION_BYTES = 8000


class ClawAgent:
    """One run's conversation."""

    CALLS = ("ask",)

    def __init__(self, run: Run, agent: Agent, conversations: Conversations) -> None:
        self._run = run
        self._agent = agent
        self._conversations = conversations
        self._session_id = 0
        self._pace = Pace(burst=10, then_every_ms=10_000)  # Each question costs the owner money.

    async def ask(self, text: object) -> str:
        """The turn has no grants, so the agent refuses whatever would need approval."""
        question, run = checks.text(text, "text", MAX_QUESTION_BYTES), self._run
        if not run.surface:
            raise OSError("a run without the screen cannot ask the agent")
        await self._pace.wait()
        if not self._conversations.exists(self._session_id):
            self._session_id = self._new_conversation()
        if run.surface.page:
            run.surface.page.topic = topic_of(self._session_id)  # No banner for the reply.
        try:
            turn = await self._agent.ask(
                question, self._session_id, Caller(APP, "app:" + run.name, [])
            )
        except Failure as refusal:
            raise OSError(str(refusal))
        if turn.outcome != "done":
            raise OSError(turn.reply)
        return turn.reply

    def _new_conversation(self) -> int:
        """It replaces that of the app's last run, unless the owner has that one open."""
        record, conversations = Record(self._run.name), self._conversations
        earlier = record.load().get("session_id", 0)
        is_in_use = earlier == conversations.current_id or self._agent.turn_in(earlier)
        if conversations.exists(earlier) and not is_in_use:
            conversations.delete(earlier)
        session_id = conversations.create()
        conversations.get(session_id).update(title="App: " + self._run.name)
        record.update(session_id=session_id)
        return session_id
