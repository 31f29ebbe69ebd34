"""What voice declares, which safe mode reads too."""

from typing import TYPE_CHECKING, TypedDict

from system.events import EventKind
from system.setting import Server, Setting, address, choice, flag, text

if TYPE_CHECKING:

    class Speaking(TypedDict, total=False):
        active: bool
        problem: str  # Why it ended early.


NEEDS = ("schedule",)

WAKE_PHRASE = "Hey Jarvis"  # That of the model in host/tabclaw/generate/wake_word.py.

SPEAKING: EventKind[Speaking] = EventKind("speaking")

STT_BASE_URL = Setting("stt_base_url", "", address, is_private=True)
STT_MODEL = Setting("stt_model", "", text(200), is_private=True)
STT_LANGUAGE = Setting("stt_language", "", text(16), is_private=True)
STT_API_KEY = Setting("stt_api_key", "", text(2048), is_secret=True)
TTS_BASE_URL = Setting("tts_base_url", "", address, is_private=True)
TTS_MODEL = Setting("tts_model", "", text(200), is_private=True)
TTS_VOICE = Setting("tts_voice", "", text(200), is_private=True)
TTS_API_KEY = Setting("tts_api_key", "", text(2048), is_secret=True)
STT = Server("speech to text", STT_BASE_URL, STT_API_KEY, STT_MODEL, STT_LANGUAGE)
TTS = Server("text to speech", TTS_BASE_URL, TTS_API_KEY, TTS_MODEL, TTS_VOICE)
SPEAK_REPLIES = Setting("speak_replies", "after_voice", choice("never", "after_voice", "always"))
WAKE_WORD = Setting("wake_word", False, flag)
