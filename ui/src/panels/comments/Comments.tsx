import { Check, Link2, MessageCirclePlus, MessagesSquare, RotateCcw } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { tool } from "../../actions/comment";
import type { Thread } from "../../api/generated";
import { counted } from "../../lib/words";
import { goToThread, openThread } from "../../state/comments";
import { copyLink } from "../../state/links";
import { callHere } from "../../state/place";
import { canComment, openScene, sceneOrPrefab } from "../../state/project";
import { refetch, useQuery } from "../../state/query";
import { notifyError } from "../../state/toasts";
import { Button, IconButton, performing } from "../../widgets/Button";
import { Byline } from "../../widgets/Byline";
import { Composer } from "../../widgets/Composer";
import { EmptyState } from "../../widgets/EmptyState";
import { Pending } from "../../widgets/Pending";
import { Segments } from "../../widgets/Segments";

function Conversation({ id: thread, messages, resolved, unread }: Thread) {
  useEffect(() => {
    if (unread > 0) callHere("readComment", { thread }).then(refetch, notifyError);
  }, [thread, unread, messages.length]);

  async function toggle() {
    await callHere("resolveComment", { thread, resolved: !resolved });
    if (!resolved && openThread.value === thread) openThread.value = null;
  }

  return (
    <div class="conversation">
      {messages.map(({ author, time, text }, index) => (
        <div key={index} class="message">
          <Byline author={author} time={time} />
          <p>{text}</p>
        </div>
      ))}
      {canComment.value && (
        <Composer label="Reply" verb="Reply" onSend={(text) => callHere("reply", { thread, text })}>
          <IconButton
            icon={Link2}
            label="Copy link"
            onClick={() => void copyLink({ comment: thread }).catch(notifyError)}
          />
          <Button icon={resolved ? RotateCcw : Check} onClick={() => void toggle().catch(notifyError)}>
            {resolved ? "Reopen" : "Resolve"}
          </Button>
        </Composer>
      )}
    </div>
  );
}

function Item({ thread }: { thread: Thread }) {
  const { id, path, scene, unread, messages } = thread;
  const open = id === openThread.value;
  const item = useRef<HTMLLIElement>(null);
  const elsewhere = scene !== openScene.value && sceneOrPrefab(scene);
  const [first] = messages;
  useLayoutEffect(() => void (open && item.current?.scrollIntoView({ block: "nearest" })), [open, messages.length]);
  return (
    <li ref={item} data-open={open}>
      <button
        type="button"
        class="entry"
        aria-expanded={open}
        onClick={() => (open ? (openThread.value = null) : goToThread(id))}
      >
        <span class="line">
          {unread > 0 && <span class="unread" role="img" aria-label="Unread" />}
          <strong class="clip">{path?.split("/").at(-1) ?? "A point"}</strong>
          {elsewhere && <span class="hint clip">in {elsewhere.name}</span>}
          {messages.length > 1 && <span class="kind">{counted(messages.length - 1, "reply", "replies")}</span>}
        </span>
        {!open && first && <Byline author={first.author} time={first.time} />}
        {!open && <span class="excerpt">{first?.text}</span>}
      </button>
      {open && <Conversation {...thread} />}
    </li>
  );
}

export function Comments() {
  const { data, error } = useQuery("comments", () => callHere("listComments", {}));
  const [filter, setFilter] = useState<"open" | "resolved">("open");
  const opened = data?.threads.find(({ id }) => id === openThread.value);
  useLayoutEffect(() => opened && setFilter(opened.resolved ? "resolved" : "open"), [opened?.id]);
  if (!data) return <Pending error={error} />;

  // A thread that is resolved or reopened stays while it is being read.
  const listed = data.threads.filter((thread) => thread === opened || thread.resolved === (filter === "resolved"));
  const resolved = data.threads.filter((thread) => thread.resolved).length;

  function pick(picked: typeof filter) {
    openThread.value = null;
    setFilter(picked);
  }

  return (
    <div class="sheet">
      <Segments
        label="Comments to list"
        value={filter}
        options={[
          { value: "open", label: `Open ${data.threads.length - resolved}` },
          { value: "resolved", label: `Resolved ${resolved}` },
        ]}
        onPick={pick}
      />
      {listed.length > 0 ? (
        <ul class="sheet-body log" aria-label="Comments">
          {listed.map((thread) => (
            <Item key={thread.id} thread={thread} />
          ))}
        </ul>
      ) : (
        <EmptyState icon={MessagesSquare} title={`No ${filter} comments`}>
          <p>
            {filter === "open"
              ? "Press C, then click anything in the viewport."
              : "Resolve a thread, and it is kept here."}
          </p>
        </EmptyState>
      )}
    </div>
  );
}

export function CommentTools() {
  return <IconButton icon={MessageCirclePlus} label="New comment" {...performing(tool)} />;
}
