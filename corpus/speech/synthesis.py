"""Reading a script aloud with Open JTalk, phrase by phrase."""

from typing import Any

import numpy as np

from corpus.speech.phrases import Line

SAMPLE_RATE = 16_000
SILENCE = 0.003


def speak(lines: list[Line]) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """The audio, and each line's text with its true times."""
    clips, phrases, position = [], [], 0
    for line in lines:
        gap, voice = np.zeros(int(line.gap * SAMPLE_RATE)), _voice(line.text)
        start = position + len(gap)
        position = start + len(voice)
        clips += [gap, voice]
        times = {"start": round(start / SAMPLE_RATE, 3), "end": round(position / SAMPLE_RATE, 3)}
        phrases.append({"text": line.text, **times})
    audio = np.concatenate(clips)
    return (audio / np.abs(audio).max()).astype(np.float32), phrases


def add_noise(audio: np.ndarray, decibels: float) -> np.ndarray:
    """White noise, that many decibels below the speech."""
    level = audio[audio != 0].std() * 10 ** (-decibels / 20)
    return audio + np.random.default_rng(0).normal(0, level, len(audio)).astype(np.float32)


def _voice(text: str) -> np.ndarray:
    """Speech without the silence that Open JTalk puts around it, so that gaps are the script's."""
    import pyopenjtalk
    from scipy.signal import resample_poly

    # Open JTalk crashes on text that has no sounds.
    if not pyopenjtalk.g2p(text):
        return np.zeros(0)
    wave, rate = pyopenjtalk.tts(text)
    wave = resample_poly(wave / 32768, SAMPLE_RATE, rate)
    heard = np.flatnonzero(np.abs(wave) > SILENCE)
    return wave[heard[0] : heard[-1] + 1] if heard.size else wave
