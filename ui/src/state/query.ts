import { computed, effect, signal, untracked } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { place } from "./place";
import { connected, status, workspaceName } from "./project";

const REST_MS = 120;

const nudges = signal(0);
const news = computed(() => {
  const report = connected.value ? status.value : null;
  return report && [report.changes, report.inbox, report.roster, nudges.value].join();
});

/** For what alters a list without being a change, as reading a comment does. */
export function refetch() {
  nudges.value++;
}

export interface Answer<Data> {
  data?: Data;
  error?: string;
}

/** Asks now and after every change, one request at a time, until the returned function is called. */
export function watch<Data>(ask: () => Promise<Data>, take: (answer: Answer<Data>) => void): () => void {
  let running = false;
  let stale = false;
  let stopped = false;

  async function run() {
    stale = true;
    if (running) return;
    running = true;
    while (stale && !stopped) {
      stale = false;
      const start = performance.now();
      const answer = await ask().then(
        (data) => ({ data }),
        (error) => ({ error: messageOf(error) }),
      );
      if (!stopped) take(answer);
      // A slow question must leave most of the time for edits.
      await new Promise((resolve) => setTimeout(resolve, Math.max(REST_MS, 2 * (performance.now() - start))));
    }
    running = false;
  }

  const dispose = effect(() => {
    if (news.value !== null) void untracked(run);
  });
  return () => {
    stopped = true;
    dispose();
  };
}

/**
 * Keeps the answer to `ask` fresh. One that arrives for a place that the view has left is dropped. The last answer
 * stays on show while another `page` or scene loads, but not for another `subject` or workspace.
 */
export function useQuery<Data>(subject: string, ask: () => Promise<Data>, page: number | string = 0): Answer<Data> {
  const key = JSON.stringify([workspaceName.value, subject]);
  const origin = place.value;
  const [held, setHeld] = useState<{ key: string; answer: Answer<Data> } | null>(null);
  useEffect(() => watch(ask, (answer) => place.value === origin && setHeld({ key, answer })), [key, origin, page]);
  return held?.key === key ? held.answer : {};
}
