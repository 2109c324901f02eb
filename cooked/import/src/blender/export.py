# Exports the open file as GLB, to the path that is the last argument.
import re
import sys

import bpy

if not bpy.data.filepath:
    raise RuntimeError("the file could not be opened")

# What Blender does not render is left out, such as a boolean's cutter. Collision and rigs are needed even so.
scene = bpy.context.scene
for item in list(scene.objects):
    if item.type == "ARMATURE" or re.search(r"-col(only)?(\.\d+)?$", item.name, re.IGNORECASE):
        if item.library is None:
            item.hide_render = False
        if item.name not in scene.collection.objects:
            scene.collection.objects.link(item)

bpy.ops.export_scene.gltf(
    filepath=sys.argv[-1],
    export_format="GLB",
    export_apply=True,
    export_animations=True,
    export_cameras=True,
    export_lights=True,
    use_active_scene=True,
    use_renderable=True,
)
