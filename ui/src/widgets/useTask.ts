import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { notifyError } from "../state/toasts";

/** Runs one piece of work at a time. Its error goes to a toast if the component has gone by then. */
export function useTask() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const gone = useRef(false);
  useEffect(() => () => void (gone.current = true), []);

  function run(work: () => Promise<unknown>) {
    if (busy) return;
    setBusy(true);
    setError(null);
    work()
      .catch((failure) => (gone.current ? notifyError(failure) : setError(messageOf(failure))))
      .finally(() => setBusy(false));
  }

  return { busy, error, run };
}
