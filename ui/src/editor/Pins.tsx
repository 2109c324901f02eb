import { useLayoutEffect, useRef } from "preact/hooks";
import { send } from "../api/view";
import { inkOn } from "../lib/color";
import { clamp } from "../lib/numbers";
import { counted, initials } from "../lib/words";
import { badges, commenting, openThread, readThread } from "../state/comments";
import { inspected, status } from "../state/project";
import { canvas, viewportPixel } from "../state/viewport";
import { Button } from "../widgets/Button";
import { Composer } from "../widgets/Composer";

const MARGIN = 8;
const BESIDE_PIN = 34;

function pinStyle(x: number, y: number, color = "#888888") {
  return { left: x, top: y, backgroundColor: color, color: inkOn(color) };
}

export function Pins() {
  return (
    <div class="pins" role="group" aria-label="Comment pins">
      {badges.value.map(({ thread, x, y, author, messages, unread }) => (
        <button
          key={thread}
          type="button"
          class="pin"
          aria-label={`Comment by ${author.name}, ${counted(messages, "message")}${unread ? ", unread" : ""}`}
          aria-current={thread === openThread.value}
          data-tip={`${author.name} · ${counted(messages, "message")}`}
          style={pinStyle(x, y, author.color)}
          onClick={() => readThread(thread)}
        >
          {initials(author.name)}
          {unread && <span class="unread" />}
        </button>
      ))}
    </div>
  );
}

function Draft({ at }: { at: [number, number] | null }) {
  const card = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const element = card.current!;
    const { clientWidth: width, clientHeight: height } = canvas.current!;
    const { offsetWidth, offsetHeight } = element;
    const [x, y] = at ?? [(width - offsetWidth) / 2 - BESIDE_PIN, height - offsetHeight];
    const left = x + BESIDE_PIN + offsetWidth + MARGIN > width ? x - MARGIN - offsetWidth : x + BESIDE_PIN;
    element.style.left = `${Math.max(left, MARGIN)}px`;
    element.style.top = `${clamp(y - BESIDE_PIN, MARGIN, height - offsetHeight - MARGIN)}px`;
    // The menu or palette that started the comment hands its focus back in this same render.
    queueMicrotask(() => element.querySelector("textarea")?.focus());
  }, [at]);

  useLayoutEffect(() => () => canvas.current?.focus(), []);

  // The `commented` event ends the draft, so the words outlive a refusal.
  function post(text: string) {
    const sent = send({ type: "comment", text, at });
    return sent ? Promise.resolve(false) : Promise.reject(new Error("The connection to Weft is lost."));
  }

  return (
    <div ref={card} class="draft" role="dialog" aria-label="New comment">
      {!at && <strong class="clip">On {inspected.value.active?.name ?? "the selection"}</strong>}
      <Composer label="Comment" verb="Post" onSend={post}>
        <Button onClick={() => (commenting.value = null)}>Cancel</Button>
      </Composer>
    </div>
  );
}

/** Covers the canvas, so that the camera holds still and the pixel keeps its meaning. */
export function CommentTool() {
  const state = commenting.value;
  if (!state) return null;
  const draft = state === "aiming" ? null : state;
  return (
    <>
      <div class="aim" onClick={(event) => (commenting.value = { at: viewportPixel(event.clientX, event.clientY) })}>
        {!draft && <span role="status">Click where the comment belongs. Esc cancels.</span>}
      </div>
      {draft?.at && (
        <div class="pin" style={pinStyle(...draft.at, status.value?.me.color)}>
          +
        </div>
      )}
      {draft && <Draft at={draft.at} />}
    </>
  );
}
