"""Builds random projects, and holds usd-core's view of each against Weft's.

    compare.py WEFT FOLDER FIRST..END ASSET...

It prints the failures, and how often each kind of op was applied. A seed that fails
leaves its project in FOLDER, with a log of its commands. usd-core reports what it
dislikes on stderr, so a caller should expect that to be empty.
"""

import json
import math
import shutil
import sys
from collections import Counter
from itertools import zip_longest
from pathlib import Path

from generator import MAIN, PREFABS, Generator, prefab_file
from project import Project
from pxr import Sdf, Tf
from stage import ASSET_FIELDS, entities, open_stage

# Most of the standard schemas hold single precision.
TOLERANCE = 1e-5
# So do rotations and scales, and their errors add up along a path.
MATRIX_TOLERANCE = 1e-4


def assert_same(theirs, ours, place, tolerance=TOLERANCE):
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key in {**theirs, **ours}:
            allowed = max(tolerance, MATRIX_TOLERANCE) if key == "matrix" else tolerance
            assert_same(theirs.get(key), ours.get(key), f"{place}.{key}", allowed)
    elif isinstance(theirs, list) and isinstance(ours, list):
        for index, pair in enumerate(zip_longest(theirs, ours)):
            assert_same(*pair, f"{place}[{index}]", tolerance)
    elif all(type(it) in (int, float) for it in (theirs, ours)):
        agree = math.isclose(theirs, ours, rel_tol=tolerance, abs_tol=tolerance)
        assert agree, f"{place}: {theirs} is not Weft's {ours}"
    else:
        assert theirs == ours, f"{place}: {theirs!r} is not Weft's {ours!r}"


def comparable_entities(project, entities):
    assets = {asset["id"]: asset["path"] for asset in project.assets()}
    paths = {entity["id"]: entity["path"] for entity in entities}
    return [comparable(it, {"asset": assets, "entity": paths}) for it in entities]


def comparable(entity, paths):
    """What it names goes by its path: a copy of the project gives an asset another id."""

    def by_path(value):
        if not isinstance(value, dict):
            return value
        return {kind: paths[kind].get(id) for kind, id in value.items()}

    components, assets = dict(entity["components"]), paths["asset"]
    if (joint := components.get("Joint")) and joint["target"]:
        components["Joint"] = joint | {"target": by_path({"entity": joint["target"]})}
    if script := components.get("Script"):
        properties = {name: by_path(it) for name, it in script["properties"].items()}
        components["Script"] = script | {"properties": properties}
    for name, field in ASSET_FIELDS.items():
        if name in components and (asset := components[name][field]):
            components[name] = components[name] | {field: assets[asset]}
    described = {key: entity[key] for key in ("id", "path", "name")}
    return described | {"components": components, "matrix": entity["world"]["matrix"]}


def assert_same_entities(theirs, ours, what):
    theirs, ours = ({it["path"]: it for it in each} for each in (theirs, ours))
    alone = sorted(theirs.keys() ^ ours.keys())
    assert not alone, f"{what}: only one side has {alone}"
    for path, entity in ours.items():
        other = theirs[path] | {"id": theirs[path]["id"] or entity["id"]}
        assert_same(other, entity, f"{what}: {path}")
    for pair in zip(theirs, ours):
        assert_same(*pair, f"{what}: the next path")


def look(project, file):
    inspected = project.inspect(file)
    assert not inspected["warnings"], inspected["warnings"]
    stage = open_stage(project.root / file)
    ours = comparable_entities(project, inspected["entities"])
    for entity in ours:
        prim = stage.GetPrimAtPath(entity["path"])
        if prim and not prim.IsLoaded():
            entity["components"] = {"Transform": entity["components"]["Transform"]}
    # What two variant sets together get wrong is put right by the scene that uses them.
    sets = (len(prim.GetVariantSets().GetNames()) for prim in stage.TraverseAll())
    if file == MAIN or max(sets) < 2:
        assert_same_entities(entities(stage), ours, f"usd-core on {file}")
    return inspected["entities"], stage


def check_copy_without_history(project):
    copy = Project(project.executable, project.root.with_name("copy"))
    shutil.copytree(project.root, copy.root, ignore=shutil.ignore_patterns(".weft"))
    copy.run("status")
    assert copy.id() != project.id(), "the copy has the original's id"
    for file in [MAIN, *map(prefab_file, PREFABS)]:
        theirs, ours = (
            comparable_entities(it, it.inspect(file)["entities"])
            for it in (copy, project)
        )
        assert_same_entities(theirs, ours, f"a copy without .weft/, in {file}")


def check_saved_by_usd_core(project):
    before = project.inspect(MAIN)
    for file in project.layer_files():
        text = file.read_bytes()
        assert Sdf.Layer.OpenAsAnonymous(str(file)).Export(str(file))
        assert file.read_bytes() != text, f"usd-core spells {file.name} as Weft does"
    after = project.inspect(MAIN)
    assert_same(after["entities"], before["entities"], "saved by usd-core", 0)
    assert after["revision"] == before["revision"], "saving by usd-core is an edit"
    problems = project.run("status")["problems"]
    assert not problems, problems


def check_seed(executable, folder, seed, assets):
    project = Project(executable, folder / "game")
    project.create(assets)
    generator = Generator(project, seed, lambda file: look(project, file))
    generator.build()
    look(project, MAIN)
    check_copy_without_history(project)
    check_saved_by_usd_core(project)
    return generator.applied


def main(executable, folder, seeds, *assets):
    applied, failures = Counter(), []
    ranges = (range(*map(int, it.split(".."))) for it in seeds.split(","))
    for seed in (seed for each in ranges for seed in each):
        place = Path(folder, f"seed{seed}")
        try:
            applied += check_seed(executable, place, seed, assets)
            shutil.rmtree(place)
        except (AssertionError, Tf.ErrorException) as failure:
            failures.append(f"{place}: {failure}")
    json.dump({"failures": failures, "applied": applied}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
