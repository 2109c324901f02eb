import { useState } from "preact/hooks";
import { call } from "../api/client";
import { here } from "../state/place";
import { scene } from "../state/project";
import { notify } from "../state/toasts";
import { SaveFileDialog } from "./SaveFileDialog";

export function ExportDialog() {
  const [{ target, name }] = useState({ target: here(), name: scene.value?.name ?? "Scene" });

  async function save(output: string) {
    const { warnings } = await call("exportUsdz", { output }, target);
    if (warnings.length > 0) notify("warning", warnings.join("\n"));
  }

  return (
    <SaveFileDialog
      title={`Export ${name}`}
      name={name}
      ending=".usdz"
      help="One .usdz file, with the layers, prefabs, models and textures that it uses."
      verb={["Export", "Exported"]}
      save={save}
    />
  );
}
