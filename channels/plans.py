"""An app's plan as text, and the owner's answers to it."""

from typing import TYPE_CHECKING

from system.errors import Failure

if TYPE_CHECKING:
    from agent.caller import Caller
    from channels.chats import Chats
    from system.shapes import JsonIn
    from tools_registry.commands import Commands

MAX_SEARCHED = 8  # Of the other chats' conversations, the newest.
_LETTERS = "abcd"
_HOW = (
    "Send /confirm to build it with each first choice, or name others, as in /confirm 1b 3c. "
    "For your own words, add a line such as “2 dark green”. /cancel drops the plan."
)


class ChatPlans:
    """One chat's dealings. It can confirm only the plan that it was last shown."""

    def __init__(
        self, commands: Commands, chats: Chats, address: str, caller: Caller, mark: str
    ) -> None:
        self._commands = commands
        self._chats = chats
        self._address = address
        self._caller = caller
        self._how = _HOW.replace("/", mark)

    async def shown(self, session_id: int) -> str:
        """That conversation's plan, or nothing."""
        plan = await self._pending({"session_id": session_id})
        return self._show(plan) if plan else ""

    async def answer(self, command: str, text: str) -> tuple[int, str]:
        """A conversation and the message that has the app built there, or 0 and what to say."""
        if not self._caller.sees_private:
            return 0, "Only the owner can answer a plan, in a chat of their own."
        if not (plan := await self._find()):
            return 0, "No plan is waiting."
        ids = {"session_id": plan["session_id"], "revision": plan["revision"]}
        is_seen = self._chats.plan_shown(self._address) == [plan["session_id"], plan["revision"]]
        if command == "plan" or not is_seen:
            return 0, self._show(plan)
        if command == "cancel":
            await self._commands.call(self._caller, "app_plan_cancel", ids)
            return 0, f"The plan for {plan['title']} is dropped."
        fields = ids | {"answers": self._answers(plan["questions"], text)}
        go_ahead = await self._commands.call(self._caller, "app_plan_confirm", fields)
        return plan["session_id"], str(go_ahead["text"])

    async def _find(self) -> JsonIn | None:
        """The one that was shown, this chat's, the screen's, or another chat's, in that order."""
        chats = self._chats
        own = chats.plan_shown(self._address)[:1] + [chats.session(self._address)]
        others = sorted(chats.session(address) for address in chats.all)[::-1][:MAX_SEARCHED]
        for session_id in own + [0] + others:
            if plan := await self._pending({"session_id": session_id} if session_id else {}):
                return plan
        return None

    async def _pending(self, fields: JsonIn) -> JsonIn | None:
        try:
            plan = dict(await self._commands.call(self._caller, "app_plan_get", fields))
        except Failure:  # This device makes no apps, or that conversation is on a card that is out.
            return None
        return plan if plan["pending"] else None

    def _show(self, plan: JsonIn) -> str:
        self._chats.mark_plan_shown(self._address, [plan["session_id"], plan["revision"]])
        parts = [f"{plan['title']}: {plan['summary']}"]
        for number, each in enumerate(plan["questions"], 1):
            options = [f"\n{number}{a}: {words}" for a, words in zip(_LETTERS, each["options"])]
            parts.append(each["question"] + "".join(options))
        return "\n\n".join(parts + [self._how])

    def _answers(self, questions: list[JsonIn], text: str) -> list[str]:
        answers: list[str] = [each["options"][0] for each in questions]
        choices = {
            f"{index + 1}{letter}": (index, words)
            for index, each in enumerate(questions)
            for letter, words in zip(_LETTERS, each["options"])
        }
        numbers = [str(index + 1) for index in range(len(questions))]
        for line in (text.split(None, 1) + [""])[1].split("\n"):
            marks = line.lower().replace(",", " ").split()
            number, _, words = line.strip().partition(" ")
            if marks[1:] and len(marks) == 2 and "".join(marks) in choices:  # As in "1 b".
                marks = ["".join(marks)]
            if all(mark in choices for mark in marks):
                for mark in marks:
                    answers[choices[mark][0]] = choices[mark][1]
            elif number.rstrip(".:)") in numbers and words:
                answers[int(number[0]) - 1] = words
            else:
                raise Failure("bad_answers", "That is not one of the choices.", self._how)
        return answers
