"""A skinned robot that faces -Z, with the clips Idle, Walk and Wave, and the morph Blink."""

import json
import math
import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

Vector = tuple[float, float, float]
# Degrees about X, Y and Z, for each bone that a clip turns.
Pose = dict[str, Vector]

SHELL, TRIM, DARK, GLOW = (0.85, 0.85, 0.8), (0.9, 0.25, 0.05), (0.02, 0.025, 0.04), (0.3, 0.95, 1.0)
SIDES = {"Left": -1, "Right": 1}
SEGMENTS, RINGS, KEYS = 14, 9, 16

# Each bone's parent, and where it is at rest.
BONES: dict[str, tuple[str, Vector]] = {"Hips": ("", (0, 0.62, 0)), "Chest": ("Hips", (0, 0.8, 0))}
BONES["Head"] = ("Chest", (0, 1.14, 0))
for name, sign in SIDES.items():
    BONES[f"{name}Arm"] = ("Chest", (sign * 0.34, 1.04, 0))
    BONES[f"{name}Forearm"] = (f"{name}Arm", (sign * 0.34, 0.84, 0))
    BONES[f"{name}Hand"] = (f"{name}Forearm", (sign * 0.34, 0.6, 0))
    BONES[f"{name}Leg"] = ("Hips", (sign * 0.13, 0.6, 0))
    BONES[f"{name}Shin"] = (f"{name}Leg", (sign * 0.13, 0.33, 0))
INDEX = {name: index for index, name in enumerate(BONES)}


@dataclass
class Mesh:
    attributes: dict[str, list[Sequence[float]]] = field(default_factory=dict)
    blink: list[Vector] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def blob(self, center: Vector, radii: Vector, color: Vector, upper: str, lower: str = "") -> None:
        """Adds a rounded box. With a lower bone, it bends about its middle."""
        first = len(self.blink)
        for ring in range(RINGS + 1):
            for segment in range(SEGMENTS):
                down, around = math.pi * ring / RINGS, math.tau * segment / SEGMENTS
                ball = (math.sin(down) * math.cos(around), math.cos(down), math.sin(down) * math.sin(around))
                offset = [radius * math.copysign(abs(part) ** 0.7, part) for part, radius in zip(ball, radii)]
                normal = [math.copysign(abs(part) ** 1.3, part) / radius for part, radius in zip(ball, radii)]
                share = min(max(0.5 + 2 * ball[1], 0), 1) if lower else 1
                vertex: dict[str, Sequence[float]] = {
                    "POSITION": [start + part for start, part in zip(center, offset)],
                    "NORMAL": [part / math.hypot(*normal) for part in normal],
                    "COLOR_0": color,
                    "JOINTS_0": (INDEX[upper] if share else 0, INDEX[lower] if share < 1 else 0, 0, 0),
                    "WEIGHTS_0": (share, 1 - share, 0, 0),
                }
                for attribute, value in vertex.items():
                    self.attributes.setdefault(attribute, []).append(value)
                self.blink.append((0, -0.88 * offset[1] if color == GLOW else 0, 0))
                here, beside = (first + ring * SEGMENTS + it % SEGMENTS for it in (segment, segment + 1))
                if ring < RINGS:
                    self.indices += [here, beside, here + SEGMENTS, beside, beside + SEGMENTS, here + SEGMENTS]


def body() -> Mesh:
    mesh = Mesh()
    mesh.blob((0, 0.84, 0), (0.27, 0.3, 0.2), SHELL, "Chest", "Hips")
    mesh.blob((0, 0.9, -0.17), (0.13, 0.1, 0.05), TRIM, "Chest")
    mesh.blob((0, 1.39, 0), (0.33, 0.25, 0.27), SHELL, "Head")
    mesh.blob((0, 1.39, -0.17), (0.26, 0.16, 0.13), DARK, "Head")
    for side, sign in SIDES.items():
        mesh.blob((sign * 0.1, 1.4, -0.285), (0.04, 0.065, 0.02), GLOW, "Head")
        mesh.blob((sign * 0.33, 1.39, 0), (0.05, 0.1, 0.1), TRIM, "Head")
        mesh.blob((sign * 0.34, 0.85, 0), (0.065, 0.24, 0.065), DARK, f"{side}Arm", f"{side}Forearm")
        mesh.blob((sign * 0.34, 0.6, 0), (0.085, 0.085, 0.085), TRIM, f"{side}Hand")
        mesh.blob((sign * 0.13, 0.35, 0), (0.08, 0.28, 0.08), DARK, f"{side}Leg", f"{side}Shin")
        mesh.blob((sign * 0.13, 0.07, -0.04), (0.105, 0.07, 0.16), TRIM, f"{side}Shin")
    return mesh


def idle(angle: float) -> Pose:
    sway = math.sin(angle)
    arms: Pose = {f"{side}Arm": (0, 0, sign * (7 + 3 * sway)) for side, sign in SIDES.items()}
    return {"Chest": (2 * sway, 0, 0), "Head": (0, 14 * math.cos(angle), 0), **arms}


def walk(angle: float) -> Pose:
    pose: Pose = {"Chest": (-5, 7 * math.sin(angle), 0)}
    for side, sign in SIDES.items():
        swing = sign * math.sin(angle)
        pose[f"{side}Leg"] = (36 * swing, 0, 0)
        pose[f"{side}Shin"] = (-50 * max(sign * math.cos(angle), 0), 0, 0)
        pose[f"{side}Arm"] = (-35 * swing, 0, sign * 8)
        pose[f"{side}Forearm"] = (35, 0, 0)
    return pose


def wave(angle: float) -> Pose:
    return {"Head": (0, 0, 8), "RightArm": (0, 0, 115), "RightForearm": (0, 0, 35 + 28 * math.sin(2 * angle))}


CLIPS: dict[str, tuple[float, Callable[[float], Pose]]] = {"Idle": (3, idle), "Walk": (0.7, walk), "Wave": (1.2, wave)}


def quaternion(degrees: Vector) -> tuple[float, ...]:
    """Of a turn about the vector, by its length."""
    length = math.hypot(*degrees)
    half = math.radians(length) / 2
    return (*(part / (length or 1) * math.sin(half) for part in degrees), math.cos(half))


@dataclass
class Buffer:
    data: bytes = b""
    views: list[object] = field(default_factory=list)
    accessors: list[object] = field(default_factory=list)

    def add(self, elements: Iterable[Sequence[float]], whole: bool = False) -> int:
        """Returns the accessor's index."""
        letter, component = ("H", 5123) if whole else ("f", 5126)
        listed = list(elements)
        layout = struct.Struct(f"<{len(listed[0])}{letter}")
        packed = b"".join(layout.pack(*element) for element in listed)
        columns = list(zip(*layout.iter_unpack(packed)))
        kind = {1: "SCALAR", 16: "MAT4"}.get(len(columns), f"VEC{len(columns)}")
        bounds = {"min": list(map(min, columns)), "max": list(map(max, columns))}
        accessor = {"bufferView": len(self.views), "componentType": component, "count": len(listed), "type": kind}
        self.accessors.append(accessor | bounds)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        return len(self.views) - 1


def bone_node(name: str) -> object:
    parent, place = BONES[name]
    origin = BONES[parent][1] if parent else (0, 0, 0)
    node: dict[str, object] = {"name": name, "translation": [end - start for end, start in zip(place, origin)]}
    children = [INDEX[child] for child in BONES if BONES[child][0] == name]
    return node | {"children": children} if children else node


def animation(name: str, buffer: Buffer) -> object:
    seconds, pose_at = CLIPS[name]
    poses = [pose_at(math.tau * key / KEYS) for key in range(KEYS + 1)]
    times = buffer.add([seconds * key / KEYS] for key in range(KEYS + 1))
    samplers = [{"input": times, "output": buffer.add(quaternion(it[bone]) for it in poses)} for bone in poses[0]]
    targets = [{"node": INDEX[bone], "path": "rotation"} for bone in poses[0]]
    channels = [{"sampler": index, "target": target} for index, target in enumerate(targets)]
    return {"name": name, "samplers": samplers, "channels": channels}


def glb() -> bytes:
    mesh, buffer = body(), Buffer()
    primitive = {
        "attributes": {name: buffer.add(values, name == "JOINTS_0") for name, values in mesh.attributes.items()},
        "indices": buffer.add(([index] for index in mesh.indices), whole=True),
        "targets": [{"POSITION": buffer.add(mesh.blink)}],
        "material": 0,
    }
    binds = buffer.add((1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in BONES.values())
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, len(BONES)]}],
        "nodes": [*map(bone_node, BONES), {"name": "Body", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [primitive], "extras": {"targetNames": ["Blink"]}}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.4}}],
        "skins": [{"joints": list(INDEX.values()), "inverseBindMatrices": binds}],
        "animations": [animation(name, buffer) for name in CLIPS],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
