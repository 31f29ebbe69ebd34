"""mic_listen and tts_speak. Each use waits for a person's approval."""

from typing import TYPE_CHECKING

from agent.receipts import quoted
from firmware.features.voice.service import TO_SPEECH, TO_TEXT
from tools_registry import schema
from tools_registry.tool import SENSITIVE, Action, Group, Tool, ToolError

if TYPE_CHECKING:
    from agent.turn import Turn
    from firmware.features.voice.speaker import Voice
    from system.settings import Settings
    from system.shapes import JsonIn, JsonOut

DEFAULT_SECONDS, MAX_SECONDS = 5, 15
MAX_SPOKEN_CHARS = 300


def group(voice: Voice, settings: Settings) -> Group:
    def assess_listening(arguments: JsonIn) -> Action:
        TO_TEXT.require(settings)
        seconds = arguments.get("seconds", DEFAULT_SECONDS)
        summary = f"Listen for {seconds} s, and send it to the speech service"
        return Action(SENSITIVE, summary, source="what the microphone heard")

    async def listen(arguments: JsonIn, turn: Turn) -> JsonOut:
        from firmware.features.voice.dictation import Dictation

        seconds = arguments.get("seconds", DEFAULT_SECONDS)
        await wait_for_quiet(turn)
        words = await Dictation(voice.speech, voice.audio, 1000 * seconds, False).run(_owner(turn))
        return {"text": words, "seconds": seconds}

    def assess_speaking(arguments: JsonIn) -> Action:
        TO_SPEECH.require(settings)
        words = " ".join(arguments["text"].split())
        if not 0 < len(words) <= MAX_SPOKEN_CHARS:
            raise ToolError(f"bad_arguments: text holds 1 to {MAX_SPOKEN_CHARS} characters.")
        return Action(
            SENSITIVE, f"Say aloud: “{words}”", text="", receipt="Said aloud " + quoted(words)
        )

    async def speak(arguments: JsonIn, turn: Turn) -> JsonOut:
        await wait_for_quiet(turn)
        played_ms = await voice.say(arguments["text"], _owner(turn))
        if not played_ms:
            raise ToolError("bad_arguments: text has no words to say, only code or symbols.")
        return {"played_ms": played_ms}

    async def wait_for_quiet(turn: Turn) -> None:
        if not turn.is_detached:  # What the model said before its call may still be sounding.
            await voice.wait_until_quiet()

    return Group(
        "voice",
        "listen with the microphone, or speak aloud",
        [
            Tool(
                "mic_listen",
                "Listen to the room, and get the words that were said.",
                schema.record(seconds=schema.integer(1, MAX_SECONDS)),
                assess_listening,
                listen,
            ),
            Tool(
                "tts_speak",
                f"Say up to {MAX_SPOKEN_CHARS} characters through the speaker. Not for ordinary "
                "replies, which the device reads out by itself if the user wishes.",
                schema.record("text", text=schema.string()),
                assess_speaking,
                speak,
            ).open_to_guests(),
        ],
        services=("microphone",),
    )


def _owner(turn: Turn) -> str:
    return "the agent" if not turn.is_detached else "a tool call"
