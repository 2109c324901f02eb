"""Sounds made of sines. Those that loop hold whole periods, so that they have no seam."""

import io
import math
import struct
import wave

RATE = 16000


def wav(samples: list[float]) -> bytes:
    scale = 0.7 * 32767 / max(map(abs, samples))
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes(struct.pack(f"<{len(samples)}h", *(round(sample * scale) for sample in samples)))
    return file.getvalue()


def times(seconds: float) -> list[float]:
    return [index / RATE for index in range(round(seconds * RATE))]


def bell(pitch: float, seconds: float) -> list[float]:
    def partials(time: float) -> float:
        return sum(math.sin(math.tau * pitch * it * time) * math.exp(-3 * it * time) / it for it in (1, 2, 2.76, 4.07))

    return [partials(time) * min(time * 400, 1) * (1 - time / seconds) for time in times(seconds)]


def click() -> list[float]:
    return [math.sin(math.tau * 900 * time) * math.sin(math.pi * (time / 0.06) ** 0.3) for time in times(0.06)]


def buzz() -> list[float]:
    def phase(time: float) -> float:
        return math.tau * 150 * time + 1.5 * math.sin(math.tau * 4 * time)

    return [sum(math.sin(it * phase(time)) / it for it in range(1, 7)) for time in times(1)]


def tune() -> list[float]:
    """Four arpeggios. The last notes ring on into the start."""
    semitones = [0, 4, 7, 12, -3, 0, 4, 9, -7, -3, 0, 5, -5, -1, 2, 7]
    beat = RATE * 3 // 10
    samples = [0.0] * (beat * len(semitones))
    for index, semitone in enumerate(semitones):
        for offset, sample in enumerate(bell(262 * 2 ** (semitone / 12), 1.2)):
            samples[(index * beat + offset) % len(samples)] += sample
    return samples


def slide(start: float, end: float, seconds: float) -> list[float]:
    """A note that glides from one pitch to another."""

    def phase(time: float) -> float:
        return math.tau * (start + (end - start) * time / (2 * seconds)) * time

    return [
        (math.sin(phase(time)) + 0.3 * math.sin(3 * phase(time))) * min(time * 200, 1) * (1 - time / seconds)
        for time in times(seconds)
    ]
