"""The hook that lets the model say “reminder set” only when a job was really stored."""

from typing import TYPE_CHECKING

from agent.hooks import Hook, Objection
from firmware.features.schedule.kind import makes_jobs

if TYPE_CHECKING:
    from agent.hooks import Call
    from agent.turn import Turn
    from firmware.features.schedule.kind import JobKind

# Each is a list of phrases, with bars between. A claim needs a topic somewhere in the reply.
_TOPICS = "remind|alarm|timer|schedul|wake you|提醒|闹钟|定时|叫你|叫您"
_CLAIMS = (
    "i'll remind you|i will remind you|i'll wake you|i will wake you|you'll be reminded|"
    "you will be reminded|you'll get a reminder|you will get a reminder|you will receive a remind|"
    "i've scheduled|i have scheduled|i scheduled|会提醒|将提醒|后提醒你|后提醒您|会叫你|会叫您"
)
_THINGS = "reminder|alarm|timer|提醒|闹钟|定时"
_MADE = (
    "reminder set|alarm set|timer set|is set|is now set|been set|i've set|i have set|i set|"
    "is scheduled|reminder scheduled|been scheduled|reminder created|been created|i've created|"
    "reminder added|been added|i've added|已设|已经设|设好|设置好|已为|已帮|已创建|设置成功"
)
_HEDGES = " no | not |n't |cannot|unable|fail| if | once | would |没|未|无法|不能|失败|如果"
_ASKING = "remind me|wake me|set a|提醒我|叫我"
_QUESTIONS = ("when ", "what ", "which ", "did ", "is ", "have ", "how ")

_NOT_STORED = (
    "Your reply says that a reminder is set, but this turn stored none. Call schedule with action "
    "add and do remind, or check an earlier one with action list, or say that it is not set."
)
_IN_ITS_PLACE = "No new reminder was stored, so none will ring. Ask again, or use the Clock app."
_WAITING = "It waits until the device's clock is set, which happens once Wi-Fi is connected."


class ReminderClaims(Hook):
    def __init__(self, kinds: list[JobKind]) -> None:
        self._kinds = kinds

    async def before_turn(self, turn: Turn) -> None:
        if asks_for_reminder(turn.request):  # A false claim must not be seen or spoken first.
            turn.is_muted = True

    async def after_tool(self, turn: Turn, call: Call) -> None:
        if not makes_jobs(call.name, self._kinds) or not call.result:
            return
        jobs = [job for job in call.result.get("jobs", [call.result]) if job.get("enabled")]
        is_new = call.arguments["action"] in ("add", "set", "resume")
        if jobs and (is_new or not asks_for_reminder(turn.request)):
            turn.state["job_stored"] = "waiting" if "waiting" in jobs[-1] else "planned"

    async def review(self, turn: Turn, reply: str) -> Objection | None:
        stored = turn.state.get("job_stored")
        if stored == "waiting" and not _has(reply.lower(), "clock|时钟"):
            return Objection(reply + "\n\n" + _WAITING, retry=False)
        if stored or not claims_reminder(reply):
            return None
        is_first = "job_questioned" not in turn.state
        turn.state["job_questioned"] = True
        return Objection(_NOT_STORED if is_first else _IN_ITS_PLACE, retry=is_first)


def asks_for_reminder(request: str) -> bool:
    request = request.strip().lower()
    return (
        _has(request, _ASKING)
        and _has(request, _TOPICS + "|wake me|叫我")
        and not (request.startswith(_QUESTIONS))
    )


def claims_reminder(reply: str) -> bool:
    reply = reply.lower()
    if not _has(reply, _TOPICS):
        return False
    prose = " ".join(reply.split("```")[::2]).replace("’", "'").replace("*", "")
    for mark in ". ", "!", "?", "。", "！", "？":
        prose = prose.replace(mark, mark + "\n")
    for sentence in prose.split("\n"):
        is_claim = _has(sentence, _CLAIMS) or (_has(sentence, _THINGS) and _has(sentence, _MADE))
        plain = " " + sentence.replace("no problem", "").replace("没问题", "")
        # “I'll remind you not to forget” still promises, so a hedge counts only ahead of that.
        ahead = plain.partition("remind you ")[0]
        if is_claim and not _has(ahead, _HEDGES) and not _has(sentence, "?|？"):
            return True
    return False


def _has(text: str, phrases: str) -> bool:
    return any(phrase in text for phrase in phrases.split("|"))
