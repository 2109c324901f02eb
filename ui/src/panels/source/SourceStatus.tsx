import { CircleAlert, CircleCheck, Lock, TriangleAlert } from "lucide-preact";
import { apply, discard } from "../../actions/source";
import { canEdit, lens } from "../../state/project";
import { applying, type Draft } from "../../state/source";
import { Button, performing, Spinner } from "../../widgets/Button";
import { codeView } from "./Code";

interface Props {
  draft: Draft | undefined;
  /** Whether the project's text has changed since the draft began. */
  behind: boolean;
}

function Standing({ draft, behind }: Props) {
  if (!canEdit.value) {
    return (
      <>
        <Lock />
        {lens.value ? "Read-only. This is the text as it is now, not what the viewport shows." : "Read-only."}
      </>
    );
  }
  if (!draft) return <>Follows the project. Type to edit; nothing changes until you apply it.</>;
  const { verdict } = draft;
  if (verdict?.problem) {
    const { line, message } = verdict.problem;
    return (
      <>
        <CircleAlert class="danger" />
        {line !== null && (
          <button type="button" class="link" data-tip="Go to the line" onClick={() => codeView.value?.goToLine(line)}>
            Line {line}
          </button>
        )}
        <p class="danger">{message}</p>
      </>
    );
  }
  if (verdict?.text !== draft.text) {
    return (
      <>
        <Spinner /> Checking…
      </>
    );
  }
  return (
    <>
      {verdict.warnings.length > 0 ? <TriangleAlert class="warning" /> : <CircleCheck class="good" />}
      <p>
        {behind ? "Valid. The layer has changed since you began, and applying keeps those changes." : "Valid."}
        {verdict.warnings.map((warning) => `\n${warning}`)}
      </p>
    </>
  );
}

export function SourceStatus(props: Props) {
  return (
    <footer>
      <div class="line" role="status" aria-label="Source check">
        <Standing {...props} />
      </div>
      {props.draft && (
        <>
          <Button {...performing(discard)}>Discard</Button>
          <Button primary busy={applying.value} data-tip="Make these edits, as one change" {...performing(apply)}>
            Apply
          </Button>
        </>
      )}
    </footer>
  );
}
