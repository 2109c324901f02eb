"""Prints the box of each child of a stage's root, to the millimetre."""

import json
import sys

from pxr import Usd, UsdGeom


def main(file):
    stage = Usd.Stage.Open(file)
    cache = UsdGeom.BBoxCache(Usd.TimeCode.Default(), [UsdGeom.Tokens.default_])
    boxes = {}
    for prim in stage.GetDefaultPrim().GetChildren():
        box = cache.ComputeWorldBound(prim).ComputeAlignedRange()
        corners = {"min": box.min, "max": box.max}
        boxes[str(prim.GetPath())] = {
            name: [round(number, 3) for number in corner]
            for name, corner in corners.items()
        }
    json.dump(boxes, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
