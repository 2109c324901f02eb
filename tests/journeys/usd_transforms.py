"""Opens a layer with Pixar's usd-core, and prints every prim as JSON, parents first.

usd-core reports what it dislikes on stderr, so a caller should expect that to be empty.
"""

import json
import sys

from pxr import Usd, UsdGeom


def describe(prim, transforms):
    matrix = transforms.GetLocalToWorldTransform(prim)
    return {
        "id": prim.GetAttribute("weft:id").Get(),
        "path": str(prim.GetPath()),
        "type": prim.GetTypeName(),
        "matrix": [list(matrix.GetRow3(row)) for row in range(4)],
    }


def main(layer):
    stage = Usd.Stage.Open(layer)
    transforms = UsdGeom.XformCache()
    report = {
        "upAxis": UsdGeom.GetStageUpAxis(stage),
        "metersPerUnit": UsdGeom.GetStageMetersPerUnit(stage),
        "prims": [describe(prim, transforms) for prim in stage.Traverse()],
    }
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
