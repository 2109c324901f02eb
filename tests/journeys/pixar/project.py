"""A project, driven through the `weft` executable."""

import json
import os
import re
import shlex
import subprocess

MODULES = ["scripts.Spin", "scripts.扉"]
IDLE = "return { update = function() end }"


class Refused(Exception):
    """An op of a transaction that does not fit the scene as it is."""

    def __init__(self, index, message):
        super().__init__(message)
        self.index = index


class Project:
    def __init__(self, executable, root):
        self.executable, self.root = executable, root
        self.environment = os.environ | {
            "WEFT_HOME": str(root.parent / "home"),
            "WEFT_NETWORK": "loopback",
        }

    def create(self, files):
        self.root.mkdir(parents=True)
        self.run("new", str(self.root), "--template", "empty")
        for file in files:
            self.run("import", str(file))
        adding = {"op": "asset", "action": "addMaterial", "folder": "Looks"}
        image = self.paths("image")[0]
        materials = [("Old paint", {"colorMap": image}), ("Varnish", {"clearcoat": 1})]
        ops = [adding | {"name": name, "data": data} for name, data in materials]
        ops += [{"op": "script", "module": it, "contents": IDLE} for it in MODULES]
        self.run("apply", "-", stdin=json.dumps({"ops": ops}))

    def assets(self):
        return self.run("asset", "list")["assets"]

    def paths(self, kind):
        return sorted(it["path"] for it in self.assets() if it["kind"] == kind)

    def run(self, *arguments, stdin=None):
        """Also adds the command to a log beside the project, to repeat it from."""
        words = [self.executable, "--json", "-C", str(self.root), *arguments]
        with open(self.root.with_suffix(".log"), "a", encoding="utf-8") as log:
            print(shlex.join(words), stdin or "", file=log)
        done = subprocess.run(
            words,
            input=stdin,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
            check=False,
        )
        if done.returncode == 1 and (error := json.loads(done.stdout).get("error")):
            place = re.match(r"ops\[(\d+)\]", error["message"])
            if place and error["code"] in ("refused", "not_found"):
                raise Refused(int(place[1]), error["message"])
        assert done.returncode == 0, f"{shlex.join(arguments)}: {done.stderr}"
        return json.loads(done.stdout)

    def id(self):
        return json.loads((self.root / "project.json").read_bytes())["id"]

    def inspect(self, file):
        return self.run("--scene", file, "inspect")

    def apply(self, file, ops):
        """Leaves out each op that is refused, and returns the rest."""
        ops = list(ops)
        while ops:
            try:
                self.run("--scene", file, "apply", "-", stdin=json.dumps({"ops": ops}))
                break
            except Refused as refusal:
                del ops[refusal.index]
        return ops

    def layer_files(self):
        folders = [self.root / "Scenes", self.root / "Prefabs"]
        return sorted(file for folder in folders for file in folder.rglob("*.usda"))
