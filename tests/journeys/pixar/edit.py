"""Edits a scene through usd-core's API, as a pipeline script would."""

import json
import sys

from pxr import Usd, UsdGeom, UsdLux

stage = Usd.Stage.Open(sys.argv[1])
pose = UsdGeom.XformCommonAPI(stage.GetPrimAtPath("/World/Crate"))
pose.SetTranslate((1, 2, 9))
assert pose.SetRotate((0, 0, 0)) and pose.SetScale((1, 1, 1))
shape = UsdGeom.Gprim.Get(stage, "/World/Crate/weft_shape")
shape.GetDisplayColorAttr().Set([(1, 0.5, 0)])
stage.RemovePrim("/World/Crate/Lid")

ball = UsdGeom.Sphere.Define(stage, "/World/Ball")
ball.GetRadiusAttr().Set(2)
ball.AddTranslateOp().Set((0, 7, 0))

spare = stage.DefinePrim("/World/Spare")
spare.GetReferences().AddReference("../Prefabs/Lamp.usda")
UsdLux.LightAPI.Get(stage, "/World/Spare/Bulb").GetIntensityAttr().Set(8)

stage.SetEditTarget(stage.GetLayerStack()[-1])
UsdLux.LightAPI.Get(stage, "/World/Sun").GetIntensityAttr().Set(7)
stage.Save()
json.dump(True, sys.stdout)
