"""What Pixar's usd-core makes of a layer, in the words of `weft inspect`.

A value is read through its standard schema wherever there is one. As a program, this
prints the entities of the layer that it is given.
"""

import json
import sys
from functools import partial

from pxr import Gf, Tf, Usd, UsdGeom, UsdLux, UsdPhysics, UsdShade

SHAPES = {
    "Cube": "box",
    "Sphere": "sphere",
    "Capsule": "capsule",
    "Cylinder": "cylinder",
    "Plane": "plane",
}
JOINTS = {
    "PhysicsFixedJoint": "fixed",
    "PhysicsRevoluteJoint": "hinge",
    "PhysicsPrismaticJoint": "slider",
    "PhysicsSphericalJoint": "ball",
    "PhysicsDistanceJoint": "spring",
}
MODEL = "weft_model_"
LOOK = "weft_look_"
ASSET_FIELDS = {"MeshAsset": "asset", "MaterialBinding": "material", "Sky": "image"}
# Unlike the default, this takes in a payload that is not loaded.
SHOWN = Usd.PrimIsActive & Usd.PrimIsDefined & ~Usd.PrimIsAbstract
NOW = Usd.TimeCode.Default()


def open_stage(file):
    """Loads every payload except those that Weft marks as unloaded."""
    stage = Usd.Stage.Open(str(file), Usd.Stage.LoadNone)
    while waiting := [
        prim.GetPath()
        for prim in entity_prims(stage)
        if not prim.IsLoaded() and custom(prim, "loaded") is not False
    ]:
        stage.LoadAndUnload(waiting, [], Usd.LoadWithoutDescendants)
    errors = [str(error) for error in stage.GetCompositionErrors()]
    assert not errors, errors
    assert UsdGeom.GetStageUpAxis(stage) == "Y"
    assert UsdGeom.GetStageMetersPerUnit(stage) == 1
    assert stage.GetDefaultPrim()
    return stage


def entity_prims(stage):
    prims = iter(stage.Traverse(SHOWN))
    for prim in prims:
        if is_helper(prim):
            prims.PruneChildren()
            continue
        if not prim.IsLoaded():
            prims.PruneChildren()
        yield prim


def is_helper(prim):
    return prim.GetName().startswith("weft_") and custom(prim, "id") is None


def is_instance(prim):
    arcs = Usd.PrimCompositionQuery(prim).GetCompositionArcs()
    to_prefab = [arc for arc in arcs if not arc.IsAncestral()][1:]
    return prim.HasPayload() or any(
        arc.GetTargetLayer() != prim.GetStage().GetRootLayer() for arc in to_prefab
    )


def is_part(prim):
    """Whether a prefab brings it, and no layer of the stage's own defines it."""
    own = prim.GetStage().GetLayerStack()
    return any(spec.layer not in own for spec in prim.GetPrimStack()) and not any(
        spec.layer in own and spec.specifier.displayName != "Over"
        for spec in prim.GetPrimStack()
    )


def custom(prim, name):
    return prim.GetAttribute(f"weft:{name}").Get()


def helper(prim, name):
    child = prim.GetChild(name)
    return child if child and child.IsActive() and child.IsDefined() else None


def read_transform(prim):
    ops = UsdGeom.Xformable(prim).GetOrderedXformOps()
    values = {op.GetOpName(): op.Get() for op in ops if op.Get() is not None}
    return {
        "translation": list(values.get("xformOp:translate", [0, 0, 0])),
        "rotation": list(values.get("xformOp:rotateXYZ", [0, 0, 0])),
        "scale": list(values.get("xformOp:scale", [1, 1, 1])),
    }


def read_shape(prim):
    if not (shape := helper(prim, "weft_shape")):
        return None
    color = UsdGeom.Gprim(shape).GetDisplayColorAttr().Get()[0]
    return read_gprim(shape) | {"color": list(color)}


def read_gprim(shape):
    gprim, kind = UsdGeom.Gprim(shape), SHAPES[shape.GetTypeName()]
    least, most = UsdGeom.Boundable.ComputeExtentFromPlugins(gprim, NOW)
    for found, computed in zip(gprim.GetExtentAttr().Get(), (least, most)):
        assert Gf.IsClose(found, computed, 1e-4), f"{shape.GetPath()}: wrong extent"
    size = Gf.CompMult(most - least, Gf.Vec3f(*read_transform(shape)["scale"]))
    if kind == "plane":
        assert size[1] == 0, f"{shape.GetPath()} does not face up"
        size[1] = read_transform(shape)["scale"][1]
    return {"shape": kind, "size": list(size)}


def read_custom(component, prim):
    """The fields of a component that have no standard home."""
    fields = {}
    for name, attribute in in_namespace(prim, f"weft:{component}"):
        if (value := attribute.Get()) is not None:
            fields[name] = list(value) if isinstance(value, Gf.Vec3d) else value
    if (name := ASSET_FIELDS.get(component)) in fields:
        fields[name] = fields[name] or None
    return fields or None


def in_namespace(prim, namespace):
    for it in prim.GetAuthoredPropertiesInNamespace(namespace):
        if (name := it.GetName().removeprefix(f"{namespace}:")).startswith("utf8:_"):
            yield bytes.fromhex(name.removeprefix("utf8:_")).decode(), it
        else:
            yield name, it


def references(prim, prefix):
    return [child for child in prim.GetChildren() if child.GetName().startswith(prefix)]


def assert_refers_to(prims, asset, owner):
    files = [prim.GetPrimStack()[-1].layer.identifier for prim in prims]
    assert len(files) == bool(asset), f"{owner.GetPath()} shows {files} for {asset!r}"
    assert all(f"{asset}.usda" in file for file in files), (files, asset)


def bound_material(prim):
    return UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].GetPrim() or None


def read_model(prim):
    fields, models = read_custom("MeshAsset", prim), references(prim, MODEL)
    shown = fields and fields["node"] != "/" and fields["asset"]
    assert_refers_to(models, shown, prim)
    for model in models:
        node = fields["node"] and Tf.MakeValidIdentifier(fields["node"])
        chosen = model.GetVariantSets().GetAllVariantSelections().get("Node", "")
        assert chosen == node, f"{model.GetPath()} shows {chosen!r} for {node!r}"
    return fields


def check_bindings(prim, material, asset):
    shape, models = helper(prim, "weft_shape"), references(prim, MODEL)
    looks = references(prim, LOOK)
    # A node that has no binding may have its ancestor's.
    if material or not models:
        assert_refers_to(looks, (shape or models) and asset, prim)
    look = looks[0] if looks else None
    if shape:
        bound, wanted = bound_material(shape), material and (look or material)
        assert bound == wanted, f"{shape.GetPath()} is bound to {bound}"
    for model in models:
        for mesh in filter(UsdGeom.Mesh, Usd.PrimRange(model)):
            bound = bound_material(mesh)
            is_right = (
                bound == look if look else bound.GetPath().HasPrefix(model.GetPath())
            )
            assert is_right, f"{mesh.GetPath()} is bound to {bound}"


def read_material(prim):
    material, shape = helper(prim, "weft_material"), helper(prim, "weft_shape")
    asset = custom(prim, "MaterialBinding:material")
    check_bindings(prim, material, asset)
    if not material:
        return None
    shader = UsdShade.Material(material).ComputeSurfaceSource()[0]
    assert shader.GetShaderId() == "UsdPreviewSurface"
    tint = custom(prim, "MaterialBinding:tint")
    color = read_shape(prim)["color"] if shape else [1, 1, 1]
    albedo = Gf.Vec3d(shader.GetInput("diffuseColor").Get())
    assert Gf.IsClose(albedo, Gf.CompMult(tint, Gf.Vec3d(*color)), 1e-5), (
        f"{material.GetPath()}: the colour {albedo} is not {tint} times {color}"
    )
    return {
        "tint": list(tint),
        "metallic": shader.GetInput("metallic").Get(),
        "roughness": shader.GetInput("roughness").Get(),
        "emissive": list(shader.GetInput("emissiveColor").Get()),
        "material": asset or None,
    }


def read_light(prim):
    is_spot = prim.HasAPI(UsdLux.ShapingAPI)
    if prim.IsA(UsdLux.DistantLight):
        kind = "directional"
    elif prim.IsA(UsdLux.SphereLight):
        kind = "spot" if is_spot else "point"
    # A prim has one type, so the light of a camera has no schema.
    elif not (prim.IsA(UsdGeom.Camera) and (kind := custom(prim, "Light:kind"))):
        return None
    cone = UsdLux.ShapingAPI(prim).GetShapingConeAngleAttr()
    return {
        "kind": kind,
        "color": list(UsdLux.LightAPI(prim).GetColorAttr().Get()),
        "intensity": UsdLux.LightAPI(prim).GetIntensityAttr().Get(),
        "range": custom(prim, "Light:range"),
        "angle": cone.Get() if is_spot else custom(prim, "Light:angle"),
        "shadows": UsdLux.ShadowAPI(prim).GetShadowEnableAttr().Get(),
    }


def read_camera(prim):
    if not prim.IsA(UsdGeom.Camera):
        return None
    camera = UsdGeom.Camera(prim).GetCamera(NOW)
    is_flat = camera.projection == Gf.Camera.Orthographic
    fov = camera.GetFieldOfView(Gf.Camera.FOVVertical)
    height = camera.frustum.window.GetSize()[1]
    return {
        "projection": "orthographic" if is_flat else "perspective",
        "height": height if is_flat else custom(prim, "Camera:height"),
        "fov": custom(prim, "Camera:fov") if is_flat else fov,
        "near": camera.clippingRange.min,
        "far": camera.clippingRange.max,
        "active": custom(prim, "Camera:active"),
    }


def read_body(prim):
    if not prim.HasAPI(UsdPhysics.RigidBodyAPI):
        return None
    body = UsdPhysics.RigidBodyAPI(prim)
    kind = "kinematic" if body.GetKinematicEnabledAttr().Get() else "dynamic"
    bound = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial("physics")[0]
    assert bound.GetPrim() == helper(prim, "weft_physics"), prim.GetPath()
    assert bound.GetPrim().HasAPI(UsdPhysics.MaterialAPI), prim.GetPath()
    assert prim.HasAPI(UsdPhysics.MassAPI), prim.GetPath()
    material = UsdPhysics.MaterialAPI(bound)
    friction = material.GetDynamicFrictionAttr().Get()
    assert material.GetStaticFrictionAttr().Get() == friction, prim.GetPath()
    return read_custom("RigidBody", prim) | {
        "kind": kind if body.GetRigidBodyEnabledAttr().Get() else "static",
        "mass": UsdPhysics.MassAPI(prim).GetMassAttr().Get(),
        "friction": friction,
        "restitution": material.GetRestitutionAttr().Get(),
        "velocity": list(body.GetVelocityAttr().Get()),
        "angularVelocity": list(body.GetAngularVelocityAttr().Get()),
    }


def read_collider(prim):
    fields = read_custom("Collider", prim)
    guide, shape = helper(prim, "weft_collider"), helper(prim, "weft_shape")
    if guide:
        assert UsdGeom.Imageable(guide).GetPurposeAttr().Get() == "guide"
        fields |= read_gprim(guide) | {"center": read_transform(guide)["translation"]}
    is_solid = prim.HasAPI(UsdPhysics.RigidBodyAPI)
    if fields:
        is_solid = not fields["sensor"] and fields["shape"] != "none"
    for gprim in filter(None, [guide, shape]):
        wanted = is_solid and gprim == (guide or shape)
        assert gprim.HasAPI(UsdPhysics.CollisionAPI) == wanted, gprim.GetPath()
    return fields


def shown(stage, path):
    """The prim at a path, if it is there for Weft too."""
    prim = stage.GetPrimAtPath(path)
    is_shown = prim and SHOWN(prim) and prim.GetParent().IsLoaded()
    return prim if is_shown else None


def read_target(relationship):
    """The path of the entity that it names, which is None for one that does not show."""
    if not (paths := relationship.GetTargets()):
        return None
    [path] = paths
    return {"entity": shown(relationship.GetStage(), path) and str(path)}


def check_frames(joint, axis):
    """The frames on the two bodies are one, and their X is the axis."""
    stage, transforms = joint.GetPrim().GetStage(), UsdGeom.XformCache()
    turn = Gf.Quatd(joint.GetLocalRot1Attr().Get())
    is_along = Gf.IsClose(turn.Transform(Gf.Vec3d.XAxis()), axis.GetNormalized(), 1e-4)
    assert is_along, f"{joint.GetPath()} is not along {axis}"
    relationships = joint.GetBody0Rel(), joint.GetBody1Rel()
    paths = [(it.GetTargets() or ["/"])[0] for it in relationships]
    bodies = [stage.GetPseudoRoot() if it == "/" else shown(stage, it) for it in paths]
    # A prefab does not know where it will be placed.
    is_prefab = "/Prefabs/" in stage.GetRootLayer().identifier
    if is_prefab or not all(body and body.IsLoaded() for body in bodies):
        return
    places = joint.GetLocalPos0Attr().Get(), joint.GetLocalPos1Attr().Get()
    one, other = (
        transforms.GetLocalToWorldTransform(body).Transform(Gf.Vec3d(place))
        for body, place in zip(bodies, places)
    )
    assert Gf.IsClose(one, other, 1e-2), f"{joint.GetPath()}: {one} is not {other}"


def read_joint(prim):
    if not (own := helper(prim, "weft_joint")):
        return None
    joint, kind = UsdPhysics.Joint(own), JOINTS[own.GetTypeName()]
    assert joint.GetBody1Rel().GetTargets() == [prim.GetPath()], own.GetPath()
    fields = read_custom("Joint", own) | {
        "kind": kind,
        "target": read_target(joint.GetBody0Rel()),
        "anchor": list(joint.GetLocalPos1Attr().Get()),
        "collide": joint.GetCollisionEnabledAttr().Get(),
    }
    if kind == "spring":
        assert joint.GetLocalPos0Attr().Get() == Gf.Vec3f(*fields["targetAnchor"])
    else:
        check_frames(joint, Gf.Vec3d(*fields["axis"]))
    lower, upper = (own.GetAttribute(f"physics:{it}Limit") for it in ["lower", "upper"])
    if lower and lower.HasAuthoredValue():
        fields |= {"limited": True, "min": lower.Get(), "max": upper.Get()}
    for drive in UsdPhysics.DriveAPI.GetAll(own):
        freedom = {"hinge": "angular", "slider": "linear"}[kind]
        assert own.HasAPI(UsdPhysics.DriveAPI, freedom), own.GetPath()
        fields["motorSpeed"] = drive.GetTargetVelocityAttr().Get()
        fields["motorForce"] = drive.GetMaxForceAttr().Get()
    return fields


def read_script(prim):
    if (module := custom(prim, "Script:module")) is None:
        return None
    values = read_custom("Script:properties", prim) or {}
    assets = read_custom("Script:assets", prim) or {}
    targets = in_namespace(prim, "weft:Script:entities")
    named = [
        *values.items(),
        *((name, {"asset": path}) for name, path in assets.items()),
        *((name, target) for name, it in targets if (target := read_target(it))),
    ]
    assert len(dict(named)) == len(named), f"{prim.GetPath()} has one twice: {named}"
    return {"module": module, "properties": dict(named)}


READERS = {
    "Transform": read_transform,
    "RenderShape": read_shape,
    "MeshAsset": read_model,
    "MaterialBinding": read_material,
    "Light": read_light,
    "Camera": read_camera,
    "RigidBody": read_body,
    "Collider": read_collider,
    "Joint": read_joint,
    "Script": read_script,
    **{
        component: partial(read_custom, component)
        for component in ["RenderOptions", "Sky", "Fog", "Finish", "Character"]
    },
}


def entities(stage):
    """Parents first. Only Weft knows the id of a part of an instance."""
    transforms = UsdGeom.XformCache()

    def describe(prim):
        matrix = transforms.GetLocalToWorldTransform(prim)
        # USD draws nothing of a prim that is not loaded, so it has only a pose.
        names = READERS if prim.IsLoaded() else ["Transform"]
        try:
            components = {name: READERS[name](prim) for name in names}
        except (AttributeError, KeyError, TypeError) as error:
            raise AssertionError(f"{prim.GetPath()} lacks a value: {error}") from error
        return {
            "id": None if is_part(prim) else custom(prim, "id"),
            "path": str(prim.GetPath()),
            "name": prim.GetMetadata("displayName") or prim.GetName(),
            "components": {name: it for name, it in components.items() if it},
            "matrix": [list(matrix.GetRow3(row)) for row in range(4)],
        }

    return [describe(prim) for prim in entity_prims(stage)]


if __name__ == "__main__":
    json.dump(entities(open_stage(sys.argv[1])), sys.stdout)
