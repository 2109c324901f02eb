import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Platform } from "../api/generated";
import { send } from "../api/view";
import { closeDialog, openDialog } from "../state/overlays";
import { callHere, here } from "../state/place";
import { busy as task, status } from "../state/project";
import { useQuery } from "../state/query";
import { stored } from "../state/stored";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { Picker } from "../widgets/Picker";
import { useTask } from "../widgets/useTask";
import { Destination, useDestination } from "./Destination";
import { ExportReport } from "./ExportReport";
import { ExportSettings } from "./ExportSettings";

type Kind = "web" | "native" | Platform;

const KINDS: { value: Kind; label: string }[] = [
  { value: "web", label: "The web" },
  { value: "native", label: "This kind of computer" },
  { value: "windows-x86_64", label: "Windows" },
  { value: "macos-aarch64", label: "macOS, Apple silicon" },
  { value: "macos-x86_64", label: "macOS, Intel" },
  { value: "linux-x86_64", label: "Linux" },
  { value: "linux-aarch64", label: "Linux, Arm" },
];

const chosen = stored<Kind>("export.kind", "web");

export function ExportGameDialog() {
  const [kind, folder] = [chosen.value, status.value?.folder ?? ""];
  const [, parent = "", project = "Game"] = /^(.*)[/\\]([^/\\]+)$/.exec(folder) ?? [];
  const destination = useDestination(`${project}-${kind}`, parent || folder);
  const [isZipped, setZipped] = useState(false);
  const { busy, error, run } = useTask();
  const settings = useQuery("export", () => callHere("exportSettings", {})).data;
  const output = isZipped ? destination.folder?.replace(/(\.zip)?$/i, ".zip") : destination.folder;
  const isOwn = kind === "web" || kind === "native";

  function choose(next: Kind) {
    if (destination.name === `${project}-${kind}`) destination.setName(`${project}-${next}`);
    chosen.value = next;
  }

  async function write(output: string) {
    const request = { target: kind === "web" ? kind : "native", platform: isOwn ? null : kind, output } as const;
    const exported = await call("exportGame", request, { workspace: here().workspace });
    openDialog(<ExportReport exported={exported} canPreview={isOwn && !/\.zip$/i.test(exported.entry)} />);
  }

  return (
    <Dialog
      title="Export the game"
      error={error}
      onSubmit={() => output && run(() => write(output))}
      footer={
        <>
          {busy && <progress aria-label="Exporting" value={task.value?.fraction ?? undefined} />}
          <Button onClick={busy ? () => send({ type: "cancelTask" }) : closeDialog}>Cancel</Button>
          <Button primary type="submit" busy={busy} disabled={!output}>
            Export
          </Button>
        </>
      }
    >
      <div class="inline export-kind">
        <Picker label="For" value={kind} options={KINDS} onPick={choose} />
        <label class="line" data-tip="As itch.io takes it">
          <input type="checkbox" checked={isZipped} onChange={() => setZipped(!isZipped)} />
          As a ZIP
        </label>
      </div>
      {settings && <ExportSettings settings={settings} isWeb={kind === "web"} />}
      <Destination
        nameLabel="Name"
        destination={destination}
        outcome={`Writes ${output}, in place of any earlier export there.`}
      />
    </Dialog>
  );
}
