import { useEffect, useState } from "preact/hooks";
import { call } from "../api/client";
import { closeDialog } from "../state/overlays";
import { enterProject, home } from "../state/session";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";
import { FolderBrowser } from "./FolderBrowser";

export function OpenDialog() {
  const [folder, setFolder] = useState("");
  const { busy, error, run } = useTask();
  const open = (folder: string) => run(() => enterProject(call("openProject", { folder })));

  useEffect(() => {
    // The projects folder does not exist until the first project is made.
    call("listFolder", { folder: home.value?.projectsFolder ?? null })
      .catch(() => call("listFolder", { folder: null }))
      .then((start) => setFolder((typed) => typed || start.folder))
      .catch(() => undefined);
  }, []);

  return (
    <Dialog
      title="Open project"
      error={error}
      onSubmit={() => open(folder)}
      footer={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button primary type="submit" busy={busy} disabled={!folder}>
            Open this folder
          </Button>
        </>
      }
    >
      <label class="labelled">
        <span>Folder</span>
        <input
          class="text"
          data-first
          spellcheck={false}
          value={folder}
          onInput={(event) => setFolder(event.currentTarget.value)}
        />
      </label>
      <FolderBrowser label="Folders" folder={folder} onChange={setFolder} onProject={open} />
    </Dialog>
  );
}
