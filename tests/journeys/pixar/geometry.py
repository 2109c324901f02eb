"""Prints what a stage draws, as a renderer would find it, and what validators say."""

import json
import sys

from pxr import Gf, Usd, UsdGeom, UsdShade, UsdValidation


def textures(prim):
    """The files that the colour of a prim's material comes from, if they can be found."""
    material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0]
    color = material.ComputeSurfaceSource()[0].GetInput("diffuseColor")
    shaders = [UsdShade.Shader(it.source) for it in color.GetConnectedSources()[0]]
    files = [shader.GetInput("file") for shader in shaders]
    return [file.Get().resolvedPath for file in files if file]


def describe(mesh):
    matrix = mesh.ComputeLocalToWorldTransform(Usd.TimeCode.Default())
    box = Gf.Range3d()
    for point in mesh.GetPointsAttr().Get():
        box.UnionWith(matrix.Transform(Gf.Vec3d(point)))
    return {
        "path": str(mesh.GetPath()),
        "triangles": sum(count - 2 for count in mesh.GetFaceVertexCountsAttr().Get()),
        "bounds": {"min": list(box.min), "max": list(box.max)},
        "hasCoordinates": UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st").HasValue(),
        "textures": textures(mesh.GetPrim()),
    }


def main(file):
    stage = Usd.Stage.Open(file)
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    errors = UsdValidation.ValidationContext(validators).Validate(stage)
    prims = stage.Traverse(Usd.TraverseInstanceProxies())
    meshes = [UsdGeom.Mesh(prim) for prim in prims if prim.IsA(UsdGeom.Mesh)]
    report = {
        "complaints": [error.GetErrorAsString() for error in errors],
        "meshes": [describe(mesh) for mesh in meshes],
    }
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
