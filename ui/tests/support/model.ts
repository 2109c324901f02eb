import { writeFileSync } from "node:fs";
import { join } from "node:path";

const FLOAT = 5126;

/** Writes a one-triangle glTF whose vertices are in a second file, and gives both paths. */
export function writeTriangle(folder: string, name: string, width = 1): string[] {
  const vertices = new Float32Array([0, 0, 0, width, 0, 0, 0, 1, 0]);
  const { byteLength } = vertices;
  const gltf = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: FLOAT, count: 3, type: "VEC3", min: [0, 0, 0], max: [width, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength }],
    buffers: [{ uri: `${name}.bin`, byteLength }],
  };
  const [model, buffer] = [join(folder, `${name}.gltf`), join(folder, `${name}.bin`)];
  writeFileSync(model, JSON.stringify(gltf));
  writeFileSync(buffer, vertices);
  return [model, buffer];
}
