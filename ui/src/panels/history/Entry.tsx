import { GitMerge, Tag } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isEnabled } from "../../actions/action";
import {
  branch,
  nameVersion,
  playVersion,
  restoreEntity,
  restoreScene,
  restoreScript,
  revert,
} from "../../actions/history";
import type { LogEntry } from "../../api/generated";
import { lookAt, stopLooking } from "../../state/history";
import { callHere, goTo } from "../../state/place";
import { workspaceName } from "../../state/project";
import { useQuery } from "../../state/query";
import { Byline } from "../../widgets/Byline";
import { ActionItem } from "../../widgets/Menu";
import { Pending } from "../../widgets/Pending";
import { Differences } from "../review/Differences";

const MOST_LISTED = 20;
const ACTIONS = [restoreScene, restoreEntity, restoreScript, revert, nameVersion, branch, playVersion];

function Details({ change }: { change: string }) {
  const { data, error } = useQuery(change, () => callHere("showChange", { change, limit: MOST_LISTED }));
  return (
    <>
      <div class="entry-actions">
        {ACTIONS.filter(isEnabled).map((action) => (
          <ActionItem key={ACTIONS.indexOf(action)} action={action} />
        ))}
      </div>
      {data ? <Differences {...data} onPick={goTo} /> : <Pending error={error} />}
    </>
  );
}

export function Entry({ entry, open }: { entry: LogEntry; open: boolean }) {
  const item = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => void (open && item.current?.scrollIntoView({ block: "nearest" })), [open]);
  return (
    <li ref={item} data-open={open}>
      <button type="button" class="entry" aria-expanded={open} onClick={() => (open ? stopLooking() : lookAt(entry))}>
        <span class="line">
          {entry.kind === "merge" && <GitMerge />}
          <strong class="clip">{entry.label}</strong>
          {entry.reverted && <span class="badge">Reverted</span>}
        </span>
        <span class="line">
          <Byline author={entry.author} time={entry.time} />
          {entry.workspace !== workspaceName.value && <span class="hint clip">in {entry.workspace}</span>}
        </span>
        {entry.versions.map((version) => (
          <span key={version} class="line version">
            <Tag />
            <span class="clip">{version}</span>
          </span>
        ))}
      </button>
      {open && <Details change={entry.id} />}
    </li>
  );
}
