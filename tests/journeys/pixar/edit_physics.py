"""Edits bodies, a joint and a script through usd-core's API, as a pipeline script would."""

import json
import sys

from pxr import Sdf, Usd, UsdGeom, UsdPhysics

stage = Usd.Stage.Open(sys.argv[1])
ball = UsdGeom.Sphere.Define(stage, "/World/Ball").GetPrim()
UsdPhysics.RigidBodyAPI.Apply(ball).CreateVelocityAttr((0, 0, 3))
UsdPhysics.CollisionAPI.Apply(ball)
UsdPhysics.MassAPI.Apply(ball).CreateMassAttr(7)
wall = UsdGeom.Cube.Define(stage, "/World/Wall").GetPrim()
UsdPhysics.CollisionAPI.Apply(wall)

door = stage.GetPrimAtPath("/World/Second/Door")
UsdPhysics.RigidBodyAPI(door).GetKinematicEnabledAttr().Set(True)
hinge = UsdPhysics.RevoluteJoint(door.GetChild("weft_joint"))
hinge.GetBody0Rel().SetTargets(["/World/Ball"])
hinge.GetUpperLimitAttr().Set(120)
door.CreateAttribute("weft:Script:properties:locked", Sdf.ValueTypeNames.Bool).Set(True)
door.CreateRelationship("weft:Script:entities:key").AddTarget("/World/Gate/Post")
stage.GetPrimAtPath("/World/Crate").RemoveAPI(UsdPhysics.RigidBodyAPI)
stage.RemovePrim("/World/Goal/weft_joint")
stage.Save()
json.dump(True, sys.stdout)
