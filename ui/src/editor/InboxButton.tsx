import { Inbox } from "lucide-preact";
import { inbox } from "../actions/comment";
import { shortcutOf } from "../actions/keymap";
import type { InboxItem } from "../api/generated";
import { goToThread } from "../state/comments";
import { callHere } from "../state/place";
import { connected, status } from "../state/project";
import { useQuery } from "../state/query";
import { openReview } from "../state/workspaces";
import { Byline } from "../widgets/Byline";
import { EmptyState } from "../widgets/EmptyState";
import { moveFocus } from "../widgets/Menu";
import { Pending } from "../widgets/Pending";
import { Popover } from "../widgets/Popover";
import { useOpener } from "../widgets/useOpener";

function headline({ kind, id }: InboxItem): string {
  if (kind === "reply") return "Replied to a comment";
  return kind === "reviewRequest" ? `Asks for a review of ${id}` : `Asks for changes to ${id}`;
}

function Items({ close }: { close: () => void }) {
  const { data, error } = useQuery("inbox", () => callHere("inbox", {}));
  if (!data) return <Pending error={error} />;
  if (data.items.length === 0) {
    return (
      <EmptyState icon={Inbox} title="Nothing is waiting for you">
        <p>Replies and review requests arrive here. Press C to start a comment.</p>
      </EmptyState>
    );
  }

  function follow({ kind, id }: InboxItem) {
    close();
    if (kind === "reply") goToThread(id);
    else openReview(id);
  }

  return (
    <ul>
      {data.items.map((item) => (
        <li key={item.kind + item.id}>
          <button type="button" class="entry" onClick={() => follow(item)}>
            <Byline author={item.author} time={item.time} />
            <strong class="clip">{headline(item)}</strong>
            <span class="excerpt">{item.text}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function InboxButton() {
  const { anchor, close, button } = useOpener("dialog");
  const count = status.value?.inbox ?? 0;
  return (
    <>
      <button
        id="inbox"
        type="button"
        class="ghost"
        aria-label={count > 0 ? `Inbox, ${count} waiting` : "Inbox"}
        data-tip="Inbox"
        data-shortcut={shortcutOf(inbox)}
        disabled={!connected.value}
        {...button}
      >
        <Inbox />
        {count > 0 && <span class="count">{count}</span>}
      </button>
      {anchor && (
        <Popover role="dialog" label="Inbox" anchor={anchor} onClose={close} onKeyDown={moveFocus}>
          <div class="inbox">
            <Items close={close} />
          </div>
        </Popover>
      )}
    </>
  );
}
