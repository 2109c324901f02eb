import { Search } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { chordText } from "../../lib/chords";
import { canEdit, status, workspaceName } from "../../state/project";
import { watch } from "../../state/query";
import {
  applying,
  checkDraft,
  chooseFile,
  draftOf,
  files,
  latest,
  readFile,
  shownDraft,
  shownFile,
  type SourceFile,
} from "../../state/source";
import { IconButton } from "../../widgets/Button";
import { Pending } from "../../widgets/Pending";
import { Picker } from "../../widgets/Picker";
import { Code, codeView } from "./Code";
import { SourceStatus } from "./SourceStatus";

const TYPING_PAUSE_MS = 250;

export function Source() {
  const [file, draft] = [shownFile.value, shownDraft.value];
  const read = latest.value?.key === file?.key ? latest.value : null;

  useEffect(() => {
    if (!file) return;
    const stop = watch(
      () => readFile(file),
      ({ data }) => data && (latest.value = data),
    );
    return () => {
      stop();
      latest.value = null;
    };
  }, [file?.key]);

  useEffect(() => {
    if (!draft || !canEdit.value || applying.value) return;
    const timer = setTimeout(() => void checkDraft(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [file?.key, draft?.text, status.value?.changes, canEdit.value, applying.value]);

  const text = draft?.text ?? read?.text;
  if (!file || text === undefined) return <Pending error={read?.error} />;
  return (
    <div class="source">
      <Code
        file={file}
        text={text}
        readOnly={!canEdit.value || applying.value}
        problem={draft?.verdict?.problem ?? null}
      />
      <SourceStatus draft={draft} behind={read?.text !== undefined && read.text !== draft?.base} />
    </div>
  );
}

function labelOf({ key, path, target }: SourceFile): string {
  const elsewhere = target.workspace === workspaceName.value ? "" : ` in ${target.workspace}`;
  return `${path}${elsewhere}${draftOf(key) ? " (edited)" : ""}`;
}

export function SourceTools() {
  const options = files.value.map((file) => ({ value: file.key, label: labelOf(file) }));
  return (
    <div class="source-tools">
      <Picker label="File" value={shownFile.value?.key ?? ""} options={options} onPick={chooseFile} />
      <IconButton
        icon={Search}
        label="Find in the source"
        data-shortcut={chordText("Ctrl+F")}
        disabled={!codeView.value}
        onClick={() => codeView.value?.find()}
      />
    </div>
  );
}
