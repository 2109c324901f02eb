import { GitCompareArrows, Link2 } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { create } from "../../actions/workspace";
import type { ReviewNote } from "../../api/generated";
import { copyLink } from "../../state/links";
import { notifyError } from "../../state/toasts";
import { keyOf, openReview, reviewing, workspace, workspaceNamed, workspaces } from "../../state/workspaces";
import { Button, IconButton, performing } from "../../widgets/Button";
import { Byline } from "../../widgets/Byline";
import { EmptyState } from "../../widgets/EmptyState";
import { Picker } from "../../widgets/Picker";
import { Comparing } from "./Comparing";
import { ReviewBadge } from "./Standing";

function Note({ note, did }: { note: ReviewNote; did: string }) {
  return (
    <div class="message">
      <span class="line">
        <Byline author={note.author} time={note.time} />
        <span class="kind">{did}</span>
      </span>
      {note.text && <p>{note.text}</p>}
    </div>
  );
}

export function Review() {
  const subject = reviewing.value;
  const report = workspaceNamed(subject?.workspace);
  const branches = workspaces.value.filter((it) => it.parent && (!it.archived || it === report));
  const likeliest = workspace.value?.parent
    ? workspace.value
    : (branches.find(({ review }) => review?.state === "open") ?? branches[0]);

  useLayoutEffect(() => {
    if (!subject && likeliest) reviewing.value = { workspace: likeliest.name, way: "merge" };
  });

  if (!subject || !report) {
    return (
      <EmptyState icon={GitCompareArrows} title="Nothing to review">
        <p>Start a workspace to try something out. Its changes show here, ready to merge.</p>
        <Button {...performing(create)}>{create.label}</Button>
      </EmptyState>
    );
  }

  const { name, parent, review } = report;
  const merging = subject.way === "merge";
  return (
    <Comparing key={keyOf(subject)} subject={subject} report={report}>
      <div class="line">
        <Picker
          label="Workspace to review"
          value={merging ? name : null}
          unknown={`Update ${name}`}
          options={branches.map((it) => ({ value: it.name, label: it.name }))}
          onPick={(picked) => picked && openReview(picked)}
        />
        <span class="hint clip">{`${merging ? "into" : "from"} ${parent}`}</span>
        {merging && <ReviewBadge report={report} />}
        {merging && (
          <IconButton
            icon={Link2}
            label="Copy link"
            onClick={() => void copyLink({ review: name }).catch(notifyError)}
          />
        )}
      </div>
      {merging && review && <Note note={review.submission} did="Submitted" />}
      {merging && review?.verdict && (
        <Note note={review.verdict} did={review.state === "merged" ? "Merged" : "Asked for changes"} />
      )}
    </Comparing>
  );
}
