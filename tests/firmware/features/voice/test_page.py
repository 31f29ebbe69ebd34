"""The simulator's page as the device's microphone and speaker."""

from array import array
from itertools import pairwise

from playwright.sync_api import expect

from tabclaw.sim.page.server import served_page
from tests.harness.speech_server import sound_of

# A microphone that hears 500 Hz, and a count of what goes to the speaker.
SOUND_CARD = """
navigator.mediaDevices.getUserMedia = async () => {
  if (!window.isAllowed) throw new Error("Permission denied");
  const room = new AudioContext();
  const [tone, microphone] = [new OscillatorNode(room, { frequency: 500 }), room.createMediaStreamDestination()];
  tone.connect(microphone);
  tone.start();
  return microphone.stream;
};
window.played = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
  played.push(...Array.from(this.buffer.getChannelData(0), (x) => [x * 32768, this.buffer.sampleRate]));
  start.call(this, when);
};
"""  # noqa: E501


def test_sound_passes_both_ways(chat, speech_server, browser):
    device = chat.device
    chat.audio.speed = 1
    with served_page(device.simulator) as url, browser.new_page() as page:
        page.add_init_script(SOUND_CARD)
        page.goto(url)
        expect(page.get_by_text("Simulated Tab5 is on").first).to_be_attached()
        microphone = page.get_by_label("Microphone")
        microphone.click()
        expect(page.get_by_role("alert")).to_contain_text("Permission denied")
        page.evaluate("window.isAllowed = true")
        microphone.click()
        expect(microphone).to_be_enabled()

        def hears_the_tone():
            speech_server.hear("A tone")
            if not device.tool("mic_listen", seconds=1)["text"]:
                return False
            samples = array("h", speech_server.uploads[-1].pcm)
            rises = [n for n, (a, b) in enumerate(pairwise(samples)) if a < 0 <= b]
            periods = sorted(b - a for a, b in pairwise(rises))
            return len(periods) > 50 and periods[len(periods) // 2] == 16000 // 500

        device.wait_for(hears_the_tone)
        device.tool("tts_speak", text="Hello")
        wanted = [[sample, 24000] for sample in array("h", sound_of("Hello"))]
        device.wait_for(lambda: page.evaluate("played") == wanted)
