"""Random edits that use layers, prefabs, variants and every component."""

import random
from collections import Counter

from project import MODULES
from stage import is_instance, is_part

MAIN = "Scenes/Main.usda"
# Several of these are not USD identifiers, or become the same one.
NAMES = [
    *["Crate", "crate", "Lid", "two words", " padded ", "9lives", "_", "a-b", "a_b"],
    *["Café", "木箱", "صندوق", "🎲", 'say "hi"', "it's", "back\\slash", "a.b:c"],
    *["def", "@at@", "{set=x}", "weft_shape", "weft_base"],
]
PREFABS = ["Lamp", "2 street lamps", "街区 'A'"]
LAYERS = ["Lighting", "set dressing", "3rd pass", "Décor"]
SETS = ["Finish", "level of detail", "色"]
VARIANTS = ["Red", "2nd best", "größer", 'the "old" one']
OPTIONAL = [
    *["RenderShape", "MeshAsset", "MaterialBinding"] * 2,
    *["Light", "Camera", "RenderOptions", "Sky", "Fog", "Finish"],
    *["RigidBody", "Collider", "Joint", "Script"] * 2,
    "Character",
]
PROPERTIES = ["speed", "door", "2x", "速さ"]


class Generator:
    """`look` takes a file, and gives Weft's entities and usd-core's stage for it."""

    def __init__(self, project, seed, look):
        self.project, self.look, self.random = project, look, random.Random(seed)
        self.layers = {MAIN: []}
        self.applied, self.targets = Counter(), ["/World"]
        self.assets = {it: project.paths(it) for it in ["model", "image", "material"]}

    def build(self):
        pick = self.random
        self.make_prefabs()
        for name in PREFABS:
            self.add_variants(prefab_file(name))
            self.edit(prefab_file(name))
        self.layers[MAIN] = pick.sample(LAYERS, pick.randint(2, len(LAYERS)))
        self.edit(MAIN, [layer_op("add", name) for name in self.layers[MAIN]])
        for file in [MAIN, prefab_file(pick.choice(PREFABS)), MAIN, MAIN]:
            self.edit(file)

    def make_prefabs(self):
        ops = []
        for index, name in enumerate(PREFABS):
            root = f"/World/Made{index}"
            ops.append({"op": "add", "path": root, "components": self.components()})
            self.targets.append(root)
            ops += [self.add(root, name) for name in self.random.sample(NAMES, 2)]
            ops.append({"op": "prefab", "action": "make", "entity": root, "name": name})
        self.apply(MAIN, ops)

    def add_variants(self, file):
        pick = self.random
        sets = pick.sample(SETS, pick.choice([0, 1, 2, 2, 3]))
        variants = [(set, name) for set in sets for name in pick.sample(VARIANTS, 2)]
        self.layers[file] = [f"{set}={name}" for set, name in variants]
        ops = [
            {"op": "variant", "action": "add", "set": set, "name": name}
            for set, name in variants
        ]
        self.edit(file, ops)

    def edit(self, file, first=()):
        pick, (entities, stage) = self.random, self.look(file)
        prims = {it["id"]: stage.GetPrimAtPath(it["path"]) for it in entities}
        prims = {id: prim for id, prim in prims.items() if prim}
        paths = [entity["path"] for entity in entities]
        own = [id for id, prim in prims.items() if not is_part(prim)][1:]
        instances = [id for id, prim in prims.items() if is_instance(prim)]
        instances = [id for id in instances if id != entities[0]["id"]]
        # A prefab holds only earlier ones, and so never itself.
        placeable = PREFABS[: [*map(prefab_file, PREFABS), MAIN].index(file)]
        changes, self.targets = min(len(prims) + 8, 60), list(prims)

        # An op that takes entities away comes late, so that few others are refused.
        ops = [self.add(pick.choice(paths)) for _ in range(pick.randint(1, 3))]
        ops += [self.place(pick.choice(paths), it) for it in self.some(placeable, 2)]
        ops += [self.change(pick.choice(list(prims))) for _ in range(changes)]
        ops += [self.choose(id, prims[id]) for id in instances for _ in range(2)]
        ops = [self.in_layer(file, op) for op in ops if op]
        ops += [self.restructure(file, id, own, prims) for id in self.some(own, 2)]
        ops += [self.on_instance(id, id in own) for id in self.some(instances, 2)]
        ops += [self.hide(file, id) for id in self.some(list(prims)[1:], 1)]
        ops += self.on_layers(file)
        self.apply(file, [*first, *ops])

    def apply(self, file, ops):
        for op in self.project.apply(file, ops):
            kind = " ".join(op[key] for key in ("op", "action", "loading") if key in op)
            self.applied[kind] += 1
            if "layer" in op:
                self.applied[
                    f"{kind} in a {'layer' if file == MAIN else 'variant'}"
                ] += 1
            if kind in ("layer merge", "layer remove"):
                self.layers[file].remove(op["name"])

    def some(self, items, most):
        return self.random.sample(items, self.random.randint(0, min(most, len(items))))

    def in_layer(self, file, op):
        layers = self.layers[file]
        if layers and self.random.random() < 0.6:
            return op | {"layer": self.random.choice(layers)}
        return op

    def add(self, parent, name=None):
        path = f"{parent}/{name or self.random.choice(NAMES)}"
        return {"op": "add", "path": path, "components": self.components()}

    def place(self, parent, prefab):
        loading = self.random.choice(["reference", "reference", "payload", "unloaded"])
        chosen = self.some(self.layers[prefab_file(prefab)], 2)
        variants = dict(variant.split("=") for variant in chosen)
        link = {"prefab": prefab, "loading": loading, "variants": variants}
        return self.add(parent) | link

    def change(self, entity):
        pick = self.random
        op = pick.choices(["set", "clear", "remove"], [6, 1, 2])[0]
        component = pick.choice(OPTIONAL + ["Transform"] * 2 * (op != "remove"))
        data = {"data": self.fields(component)} if op == "set" else {}
        return {"op": op, "entity": entity, "component": component} | data

    def choose(self, instance, prim):
        if not (sets := sorted(prim.GetVariantSets().GetNames())):
            return None
        set = self.random.choice(sets)
        name = self.random.choice([*prim.GetVariantSet(set).GetVariantNames(), None])
        choice = {"set": set, "name": name}
        return {"op": "variant", "action": "select", "entity": instance} | choice

    def restructure(self, file, entity, own, prims):
        pick = self.random
        others = [id for id in prims if not is_below(prims[id], prims[entity])]
        op = pick.choice(
            [
                {"op": "rename", "name": pick.choice(NAMES)},
                {"op": "rename", "name": pick.choice(NAMES[:2])},
                {"op": "reparent", "parent": pick.choice(others)},
                {"op": "duplicate"},
                {
                    "op": "moveOverride",
                    "to": pick.choice(self.layers[file] or ["root"]),
                },
            ]
        )
        return op | {"entity": entity}

    def on_instance(self, instance, is_own):
        actions = ["apply", "revert"] + [
            "unpack",
            "unpack",
            "payload",
            "unloaded",
        ] * is_own
        if (action := self.random.choice(actions)) in ("payload", "unloaded"):
            return {"op": "load", "entity": instance, "loading": action}
        return {"op": "prefab", "action": action, "entity": instance}

    def hide(self, file, entity):
        hiding = [{"op": "delete"}, {"op": "activate", "active": False}]
        return self.in_layer(file, self.random.choice(hiding) | {"entity": entity})

    def on_layers(self, file):
        pick, layers = self.random, self.layers[file]
        if not layers:
            return []
        name = pick.choice(layers)
        if file != MAIN:
            set, name = name.split("=")
            return [{"op": "variant", "action": "select", "set": set, "name": name}]
        choices = [
            layer_op("move", name, index=pick.randrange(len(layers))),
            layer_op("merge", name, to=pick.choice([None, "root"])),
            layer_op("mute", name),
            layer_op("unmute", name),
            layer_op(pick.choice(["clear", "remove"]), name),
        ]
        return pick.choices(choices, [3, 2, 3, 1, 1])

    def components(self):
        names = ["Transform", *self.some(OPTIONAL, 5)]
        return {name: self.fields(name) for name in names}

    def fields(self, component):
        """Some of a component's fields, so that layers have to be combined."""
        pick = self.random

        def number(least, most):
            return round(pick.uniform(least, most), 3)

        def vector(least, most):
            return [number(least, most) for _ in range(3)]

        def asset(kind):
            return pick.choice([*self.assets[kind], None])

        def flag():
            return pick.random() < 0.5

        def any_value():
            named = [{"entity": pick.choice(self.targets)}, {"asset": asset("image")}]
            plain = [flag(), number(-9, 9), pick.choice(NAMES), vector(-9, 9), None]
            return pick.choice(named * 2 + plain)

        fields = {
            "Transform": lambda: {
                "translation": vector(-5, 5),
                "rotation": vector(-360, 360),
                "scale": [it * pick.choice([1, 1, 1, -1]) for it in vector(0.5, 2)],
            },
            "RenderShape": lambda: {
                "shape": pick.choice(
                    ["box", "sphere", "capsule", "capsule", "cylinder", "plane"]
                ),
                "size": vector(0.5, 3),
                "color": vector(0, 1),
            },
            "MeshAsset": lambda: {
                "asset": asset("model"),
                "node": pick.choice(["", "/", "Base", "Left arm", 'no "such" node']),
                "skinned": flag(),
            },
            "MaterialBinding": lambda: {
                "tint": vector(0, 1),
                "metallic": number(0, 1),
                "roughness": number(0, 1),
                "emissive": vector(0, 1),
                "material": asset("material"),
            },
            "Light": lambda: {
                "kind": pick.choice(["point", "directional", "spot"]),
                "color": vector(0, 1),
                "intensity": number(0, 50),
                "range": number(1, 50),
                "angle": number(1, 89),
                "shadows": flag(),
            },
            "Camera": lambda: {
                "fov": number(10, 150),
                "projection": pick.choice(["perspective", "orthographic"]),
                "height": number(1, 50),
                "near": number(0.01, 1),
                "far": number(10, 5000),
                "active": flag(),
            },
            "RenderOptions": lambda: {
                "shadows": flag(),
                "twoSided": flag(),
            },
            "Sky": lambda: {
                "kind": pick.choice(["gradient", "image", "color"]),
                "image": asset("image"),
                "rotation": number(-360, 360),
                "zenith": vector(0, 1),
            },
            "Fog": lambda: {"color": vector(0, 1), "density": number(0, 1)},
            "Finish": lambda: {
                "exposure": number(-4, 4),
                "toneMapping": pick.choice(["neutral", "filmic", "agx", "none"]),
            },
            "RigidBody": lambda: {
                "kind": pick.choice(["dynamic", "static", "kinematic"]),
                "mass": number(0.1, 90),
                "friction": number(0, 2),
                "restitution": number(0, 1),
                "linearDamping": number(0, 2),
                "velocity": vector(-9, 9),
                "angularVelocity": vector(-90, 90),
                "lockRotation": flag(),
            },
            "Collider": lambda: {
                "shape": pick.choice(
                    ["auto", "box", "sphere", "capsule", "cylinder", "hull", "none"]
                ),
                "size": vector(0.5, 3),
                "center": vector(-2, 2),
                "sensor": flag(),
                "layer": pick.randint(1, 16),
            },
            "Joint": lambda: {
                "kind": pick.choice(
                    ["fixed", "hinge", "hinge", "slider", "slider", "ball", "spring"]
                ),
                "target": pick.choice([*self.some(self.targets, 3), None]),
                "anchor": vector(-2, 2),
                "axis": vector(-1, 1),
                "limited": flag(),
                "min": number(-90, 0),
                "max": number(0, 90),
                "motorSpeed": number(-90, 90),
                "motorForce": pick.choice([0, number(1, 500)]),
                "targetAnchor": vector(-2, 2),
                "collide": flag(),
            },
            "Character": lambda: {"stepHeight": number(0, 1)},
            "Script": lambda: {
                "module": pick.choice([*MODULES, ""]),
                "properties": {name: any_value() for name in self.some(PROPERTIES, 4)},
            },
        }[component]()
        return {name: value for name, value in fields.items() if pick.random() < 0.6}


def prefab_file(name):
    return f"Prefabs/{name}.usda"


def layer_op(action, name, **more):
    return {"op": "layer", "action": action, "name": name} | more


def is_below(prim, ancestor):
    return prim.GetPath().HasPrefix(ancestor.GetPath())
