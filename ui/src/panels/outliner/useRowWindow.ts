import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { send } from "../../api/view";
import { ROW_HEIGHT } from "./rows";

/** Rows are asked for in blocks, with one to spare on each side, so that most scrolling needs no round trip. */
const BLOCK = 32;

/** Asks Rust for the rows that `tree` is scrolled to. */
export function useRowWindow(tree: RefObject<HTMLElement>) {
  useLayoutEffect(() => {
    const element = tree.current!;
    let asked = { offset: 0, count: 0 };

    function ask() {
      const offset = Math.max(0, Math.floor(element.scrollTop / ROW_HEIGHT / BLOCK) - 1) * BLOCK;
      const count = (Math.ceil(element.clientHeight / ROW_HEIGHT / BLOCK) + 3) * BLOCK;
      if (offset === asked.offset && count === asked.count) return;
      asked = { offset, count };
      send({ type: "outline", offset, count });
    }

    const observer = new ResizeObserver(ask);
    observer.observe(element);
    element.addEventListener("scroll", ask, { passive: true });
    return () => observer.disconnect();
  }, [tree]);
}
