"""Synthetic speech and noise, as 16 kHz mono PCM. It needs Debian's flite and espeak-ng."""

import functools
import io
import subprocess
import wave

import numpy as np

RATE = 16000
FLITE = ("slt", "rms", "awb", "kal16")
ESPEAK = ("en-us", "en-gb", "en-us+f3", "en-gb-scotland")
VOICES = FLITE + ESPEAK


@functools.cache
def speech(words, voice="slt", dbfs=-26, pace=1.0):
    if voice in FLITE:
        command = ["flite", "-voice", voice, "--setf", f"duration_stretch={1 / pace}"]
        command += ["-t", words, "-o", "/dev/stdout"]
    else:
        command = ["espeak-ng", "-v", voice, "-s", str(round(160 * pace)), "--stdout", words]
    with wave.open(io.BytesIO(subprocess.check_output(command))) as file:
        samples = _samples(file.readframes(file.getnframes()))
        count = len(samples) * RATE // file.getframerate()
    return _pcm(np.fft.irfft(np.fft.rfft(samples), count), dbfs)


def noise(seconds, dbfs, seed=0):
    return _pcm(np.random.default_rng(seed).normal(size=round(seconds * RATE)), dbfs)


def silence(seconds):
    return bytes(2 * round(seconds * RATE))


def in_noise(pcm, dbfs, seed=0):
    """With a second and a half of the noise alone on either side."""
    samples = _samples(silence(1.5) + pcm + silence(1.5))
    return _pcm(samples + _samples(noise(len(samples) / RATE, dbfs, seed)))


def _samples(pcm):
    return np.frombuffer(pcm, "<i2").astype(float)


def _pcm(samples, dbfs=None):
    if dbfs is not None:
        samples = samples * 32768 * 10 ** (dbfs / 20) / np.sqrt(np.mean(samples**2))
    return samples.round().clip(-32768, 32767).astype("<i2").tobytes()
