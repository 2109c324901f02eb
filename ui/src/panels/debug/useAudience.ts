import { useEffect, useState } from "preact/hooks";
import { audience, poll } from "../../state/debugger";

/** Keeps the game's report fresh while the component shows. */
export function useAudience() {
  useEffect(() => {
    audience.value++;
    return () => void audience.value--;
  }, []);
}

/** The latest answer to `ask`, which is put again and again, and anew when `key` changes. */
export function usePolled<Data>(key: string, ask: () => Promise<Data>, everyMs?: number): Data | undefined {
  const [data, setData] = useState<Data>();
  useEffect(() => {
    let isCurrent = true;
    const stop = poll(() => ask().then((answer) => isCurrent && setData(answer)), everyMs);
    return () => {
      isCurrent = false;
      stop();
    };
  }, [key]);
  return data;
}
