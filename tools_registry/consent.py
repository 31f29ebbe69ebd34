"""How a person is asked: the one path for a tool's approval and for an app's permission."""

import asyncio
import time
from typing import TYPE_CHECKING

from system import keys

if TYPE_CHECKING:
    from system.settings import Settings
    from tools_registry.audit import Audit
    from tools_registry.tool import Action

ANSWERS = ONCE, CHAT, ALWAYS, DENY = ("once", "chat", "always", "deny")


class Question:
    """An action that waits for a person's answer. A subclass puts it in front of them."""

    def __init__(self, tool: str, action: Action, session_id: int = 0) -> None:
        self.tool = tool
        self.action = action
        self.session_id = session_id
        self.answers: tuple[str, ...] = ANSWERS  # Those that are offered.
        self.answer = ""
        self.answerer_id = 0  # Of a paired person.
        self.answered = asyncio.Event()
        self.deadline = 0  # In ticks. It is set when the question is asked.

    def settle(self, answer: str, person_id: int = 0) -> bool:
        """False if it has an answer already, or there is no such answer.

        A yes that would last longer than was offered counts once.
        """
        if self.answer or answer not in ANSWERS:
            return False
        self.answer = answer if answer in self.answers else ONCE
        self.answerer_id = person_id
        self.answered.set()
        return True

    def show(self) -> None:
        raise NotImplementedError

    def withdraw(self) -> None:
        raise NotImplementedError


class Consent:
    """The asking of questions. Only a person's answer allows: silence and a cancel deny."""

    def __init__(self, settings: Settings, audit: Audit) -> None:
        self.audit = audit
        self._settings = settings

    async def ask(self, question: Question) -> tuple[str, str]:
        """The answer, and whether a "person" or the "timeout" gave it. Both are audited."""
        timeout_ms = self._settings[keys.APPROVAL_TIMEOUT_S] * 1000
        question.deadline = time.ticks_add(time.ticks_ms(), timeout_ms)
        answer, by = DENY, "cancel"
        question.show()
        try:
            await asyncio.wait_for_ms(question.answered.wait(), timeout_ms)
            answer, by = question.answer, "person"
        except asyncio.TimeoutError:
            by = "timeout"
        finally:
            self.audit.record(question.tool, question.action, answer, by, question.session_id)
            question.withdraw()
        return answer, by
