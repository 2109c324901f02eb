import { closeDialog } from "../state/overlays";
import { status } from "../state/project";
import { notify } from "../state/toasts";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";
import { Destination, useDestination } from "./Destination";

interface Props {
  title: string;
  name: string;
  /** Such as ".png". */
  ending: string;
  help?: string;
  verb?: [present: string, past: string];
  /** It is given an absolute path. */
  save: (output: string) => Promise<unknown>;
}

export function SaveFileDialog({ title, name, ending, help, verb = ["Save", "Saved"], save }: Props) {
  const destination = useDestination(name + ending, status.value?.folder);
  const { busy, error, run } = useTask();
  const typed = destination.folder;
  const output = typed && (typed.toLowerCase().endsWith(ending) ? typed.slice(0, -ending.length) : typed) + ending;

  async function write(output: string) {
    await save(output);
    closeDialog();
    notify("info", `${verb[1]} ${output}`);
  }

  return (
    <Dialog
      title={title}
      error={error}
      onSubmit={() => output && run(() => write(output))}
      footer={
        <>
          <Button onClick={closeDialog}>Cancel</Button>
          <Button primary type="submit" busy={busy} disabled={!output}>
            {verb[0]}
          </Button>
        </>
      }
    >
      {help && <p class="hint">{help}</p>}
      <Destination
        first
        nameLabel="File name"
        destination={destination}
        outcome={`Writes ${output}, in place of any file of that name.`}
      />
    </Dialog>
  );
}
