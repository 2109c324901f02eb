import { signal } from "@preact/signals";
import type { Person } from "../api/generated";
import { ago } from "../lib/time";
import { Avatar } from "./Avatar";

const TICK_MS = 30_000;
const now = signal(Date.now());
setInterval(() => (now.value = Date.now()), TICK_MS);

/** Who, and when. The change that starts every project has no time. */
export function Byline({ author, time }: { author: Person; time: number | null }) {
  return (
    <span class="byline">
      <Avatar person={author} />
      <span class="clip" data-tip={author.name}>
        {author.name}
      </span>
      {time ? <time data-tip={new Date(time * 1000).toLocaleString()}>{ago(time, now.value / 1000)}</time> : null}
    </span>
  );
}
