"""Prints what a simulator gets from usd-core's physics parser, by each prim's path."""

import json
import math
import sys

from pxr import Gf, Sdf, Usd, UsdPhysics


def plain(value):
    if isinstance(value, (UsdPhysics.Axis, UsdPhysics.ObjectType)):
        return value.name
    if isinstance(value, (bool, int, float)):
        return value if math.isfinite(value) else None
    if isinstance(value, Gf.Quatf):
        return [value.real, *value.imaginary]
    if isinstance(value, Sdf.Path):
        return str(value)
    if hasattr(value, "__len__"):
        return [plain(item) for item in value]
    return {it: plain(getattr(value, it)) for it in dir(value) if it[0] != "_"}


stage = Usd.Stage.Open(sys.argv[1])
found = UsdPhysics.UsdPhysicsLoadStageFromPrimRange(stage, ["/World"])
descriptions = (it for _, each in found.values() for it in each)
json.dump({str(it.primPath): plain(it) for it in descriptions}, sys.stdout)
