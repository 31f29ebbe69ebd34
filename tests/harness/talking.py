"""A screen whose user also talks and listens."""

import struct

from tests.harness.screen import Screen

# A second of sound in which a sample that is lost or moved shows.
WORDS = b"".join(struct.pack("<h", 1000 + n % 9973) for n in range(16000))
SPEED = 3


class Talking(Screen):
    def __init__(self, device):
        super().__init__(device)
        self.audio = device.hardware.audio
        self.audio.speed = self._speed = SPEED

    def keep_real_time(self):
        """For the wake word: on a busy computer, the detector falls behind any faster sound."""
        self.audio.speed = self._speed = 1

    def hold(self, pcm=WORDS):
        """Presses the microphone's button, which is beside Send, and says this."""
        button = self.find("send")
        self.audio.say(pcm)
        self.touch("down", button["x"] - 80, button["y"] + button["h"] // 2)

    def talk(self, server, pcm=WORDS):
        """Holds the button until all of it has reached the server."""
        before = server.uploaded_bytes
        self.hold(pcm)
        server.wait_for(lambda: server.uploaded_bytes > before + len(pcm) + 1000)
        self.touch("up")

    def say_all(self, pcm):
        """Returns once the microphones have taken it."""
        self.audio.say(pcm)
        self.device.wait_for(lambda: not self.audio.unheard_bytes)

    def slow_down(self):
        """Ahead of a wait for speech that the device gives up after 6 s of sound."""
        self.audio.speed = 0.25

    def speed_up(self):
        self.audio.speed = self._speed

    def wait_for_silence(self):
        self.wait_until_gone("Speaking")
        self.device.wait_for(lambda: self.audio.activity == "idle")
