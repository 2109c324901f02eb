"""Small images, each a function from a point between -1 and 1 to a colour."""

import math
import struct
import zlib
from collections.abc import Callable

Color = tuple[float, float, float, float]


def png(size: int, paint: Callable[[float, float], Color]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    centers = [(2 * index + 1) / size - 1 for index in range(size)]
    rows = (bytes(round(255 * unit(part)) for x in centers for part in paint(x, y)) for y in centers)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows), 9)
    header = struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)


def belt(x: float, y: float) -> Color:
    chevron = unit((0.25 - abs(x + abs(y) * 0.8 - 0.3)) * 20) * unit((0.7 - abs(y)) * 30)
    return (0.16 + 0.84 * chevron, 0.17 + 0.6 * chevron, 0.2, 1)


def puff(x: float, y: float) -> Color:
    angle = math.atan2(y, x)
    edge = 0.82 + 0.09 * math.sin(5 * angle) + 0.06 * math.sin(3 * angle + 1)
    return (1, 1, 1, unit(1 - math.hypot(x, y) / edge) ** 0.8)


def sparkle(x: float, y: float) -> Color:
    return (1, 1, 1, 2.5 * (1 - math.sqrt(abs(x)) - math.sqrt(abs(y))))


def badge(x: float, y: float) -> Color:
    """A star with five points."""
    fifth = math.tau / 5
    off_point = abs((math.atan2(x, -y) + fifth / 2) % fifth - fifth / 2)
    outside = math.hypot(x, y) * math.cos(off_point - 1.1) - 0.95 * math.cos(1.1)
    return (1, 0.78 - 0.14 * y, 0.25, -outside * 64)
