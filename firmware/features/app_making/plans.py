"""The plan that a person confirms before a new app is built. A conversation has at most one."""

from typing import TYPE_CHECKING, TypedDict, cast

from firmware.features.app_making.declared import PLAN_CHANGED, PLANS
from system import files, text
from system.errors import Failure

if TYPE_CHECKING:
    from agent.agent import Agent
    from memory.conversations import Conversations
    from system.events import Events
    from system.shapes import JsonIn

    class PlanQuestion(TypedDict):
        question: str
        options: list[str]

    class Plan(TypedDict, total=False):
        """`state` is pending, approved or closed. A closed one keeps only its `revision`."""

        state: str
        revision: int
        app: str
        title: str
        summary: str
        questions: list[PlanQuestion]
        answers: list[str]


MIN_QUESTIONS, MAX_QUESTIONS = 4, 6
MIN_OPTIONS, MAX_OPTIONS = 2, 4
MAX_TITLE_BYTES = 60
MAX_SUMMARY_BYTES = 400
MAX_QUESTION_BYTES = 200
MAX_OPTION_BYTES = 120
MAX_ANSWER_CHARS = 200
_KEY = "app_plans"


class Plans:
    """Each conversation's plan, which is stored with it."""

    def __init__(self, conversations: Conversations, agent: Agent, events: Events) -> None:
        self._conversations = conversations
        self._agent = agent
        self._events = events
        self._draft: tuple[Plan | None, list[str]] = (None, [])

    @property
    def open_session(self) -> int:
        return self._conversations.current_id

    def pending(self, session_id: int) -> Plan | None:
        plan = self._held(session_id)
        return plan if plan["state"] == "pending" else None

    def draft(self, plan: Plan) -> list[str]:
        """The answers chosen so far, which outlast the card that shows them."""
        if self._draft[0] is not plan:
            self._draft = (plan, [""] * len(plan["questions"]))
        return self._draft[1]

    def request(self, session_id: int, app: str, proposal: JsonIn) -> Plan:
        """Takes the place of the conversation's earlier plan."""
        if self._is_approved(session_id, app):
            raise Failure("plan_already_approved", f"call app_write for {app} now.")
        questions = proposal["questions"]
        _check_count(len(questions), "questions", MIN_QUESTIONS, MAX_QUESTIONS)
        plan: Plan = {
            "state": "pending",
            "revision": self._held(session_id)["revision"] + 1,
            "app": app,
            "title": _line(proposal.get("title") or app, "title", MAX_TITLE_BYTES),
            "summary": _line(proposal["summary"], "summary", MAX_SUMMARY_BYTES),
            "questions": [_question(question) for question in questions],
        }
        self._keep(session_id, plan)
        return plan

    def confirm(self, session_id: int, revision: int, answers: object) -> str:
        """Allows the app. Gives the message that has it built, for the owner's chat to send."""
        plan = self._waiting(session_id, revision)
        answers = _answers(answers, len(plan["questions"]))
        self._keep(session_id, plan | {"state": "approved", "answers": answers})
        return _go_ahead(plan, answers)

    def approve(self, session_id: int, revision: int, answers: object) -> int:
        """Confirms it only if the device's own turn can start now. Returns that request's id."""
        plan = self._waiting(session_id, revision)
        go_ahead = self.confirm(session_id, revision, answers)
        try:
            return self._agent.submit(go_ahead, session_id)
        except Exception:
            self._keep(session_id, plan)
            raise

    def cancel(self, session_id: int, revision: int) -> None:
        self._waiting(session_id, revision)
        self.close(session_id)

    def close(self, session_id: int) -> None:
        self._keep(session_id, {"state": "closed", "revision": self._held(session_id)["revision"]})

    def require(self, session_id: int, app: str) -> None:
        if not self._is_approved(session_id, app):
            raise Failure(
                "plan_required",
                f"{app} is a new app, so the user must first confirm a plan with that name in "
                "this conversation. Call app_plan_request.",
            )

    def fulfil(self, session_id: int, app: str) -> None:
        """Files the plan away. It has allowed its one new app."""
        if not self._is_approved(session_id, app):
            return
        plan = dict(self._held(session_id))
        self.close(session_id)
        kept = {key: plan[key] for key in ("app", "title", "summary", "questions", "answers")}
        files.make_folders(PLANS.path)
        files.save_record(f"{PLANS.path}/{app}.json", PLANS.version, kept)

    def forget(self, app: str) -> None:
        files.remove(f"{PLANS.path}/{app}.json")

    def _waiting(self, session_id: int, revision: int) -> Plan:
        plan = self.pending(session_id)
        if not plan or plan["revision"] != revision:
            raise Failure("stale_plan", "That plan is not waiting. Read the plan again.")
        return plan

    def _is_approved(self, session_id: int, app: str) -> bool:
        plan = self._held(session_id)
        return plan["state"] == "approved" and plan["app"] == app

    def _held(self, session_id: int) -> Plan:
        exists = self._conversations.exists(session_id)
        held = self._conversations.get(session_id).listed(_KEY) if exists else []
        return cast("Plan", held[0]) if held else {"state": "closed", "revision": 0}

    def _keep(self, session_id: int, plan: Plan) -> None:
        self._conversations.get(session_id).update(**{_KEY: [plan]})
        self._events.emit(PLAN_CHANGED, {"session_id": session_id})


def _question(given: JsonIn) -> PlanQuestion:
    _check_count(len(given["options"]), "options for each question", MIN_OPTIONS, MAX_OPTIONS)
    options = [_line(option, "an option", MAX_OPTION_BYTES) for option in given["options"]]
    if len(set(options)) < len(options):
        raise Failure("bad_arguments", "a question's options must differ.")
    question = _line(given["question"], "a question", MAX_QUESTION_BYTES)
    return {"question": question, "options": options}


def _check_count(count: int, what: str, fewest: int, most: int) -> None:
    if not fewest <= count <= most:
        raise Failure("bad_arguments", f"give {fewest} to {most} {what}, not {count}.")


def _line(given: str, what: str, max_bytes: int) -> str:
    if not 0 < len(given.strip().encode()) <= max_bytes:
        raise Failure("bad_arguments", f"{what} has 1 to {max_bytes} bytes.")
    return text.one_line(given, max_bytes)


def _answers(given: object, count: int) -> list[str]:
    if not isinstance(given, list) or len(given) != count:
        raise Failure("bad_answers", f"Give a list of {count} answers, one for each question.")
    for answer in given:
        if not isinstance(answer, str) or not 0 < len(answer.strip()) <= MAX_ANSWER_CHARS:
            raise Failure("bad_answers", f"An answer has 1 to {MAX_ANSWER_CHARS} characters.")
    return [" ".join(answer.split()) for answer in given]


def _go_ahead(plan: Plan, answers: list[str]) -> str:
    lines = [f"I confirm the plan for {plan['title']}. Build it as the app {plan['app']}."]
    lines += [f"• {each['question']} {answer}" for each, answer in zip(plan["questions"], answers)]
    return "\n".join(lines)
