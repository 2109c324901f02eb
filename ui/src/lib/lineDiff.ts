export interface DiffLine {
  kind: "same" | "added" | "removed";
  /** From 1: in the text before if it was removed, and else in the text after. */
  number: number;
  text: string;
}

/** Past this many pairs of lines to compare, the part that differs shows as replaced whole. */
const MOST_PAIRS = 1_000_000;

const linesOf = (text: string) => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));

/** The length of the longest common subsequence of what follows each pair of positions. */
function commonLengths(before: string[], after: string[]): (from: number, to: number) => number {
  if (before.length * after.length > MOST_PAIRS) return () => 0;
  const width = after.length + 1;
  const table = new Uint16Array((before.length + 1) * width);
  const at = (from: number, to: number) => table[from * width + to] ?? 0;
  for (let from = before.length - 1; from >= 0; from--) {
    for (let to = after.length - 1; to >= 0; to--) {
      const isSame = before[from] === after[to];
      table[from * width + to] = isSame ? at(from + 1, to + 1) + 1 : Math.max(at(from + 1, to), at(from, to + 1));
    }
  }
  return at;
}

export function lineDiff(beforeText: string, afterText: string): DiffLine[] {
  const [before, after] = [linesOf(beforeText), linesOf(afterText)];
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (end < shortest - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [beforeEnd, afterEnd] = [before.length - end, after.length - end];
  const common = commonLengths(before.slice(start, beforeEnd), after.slice(start, afterEnd));

  const lines: DiffLine[] = [];
  let [from, to] = [0, 0];
  while (from < before.length || to < after.length) {
    const [hasOld, hasNew] = [from < beforeEnd, to < afterEnd];
    if (hasOld === hasNew && before[from] === after[to]) {
      from++;
      lines.push({ kind: "same", text: after[to++]!, number: to });
    } else if (hasOld && (!hasNew || common(from - start + 1, to - start) >= common(from - start, to - start + 1))) {
      lines.push({ kind: "removed", text: before[from++]!, number: from });
    } else {
      lines.push({ kind: "added", text: after[to++]!, number: to });
    }
  }
  return lines;
}

/** The runs of lines that are within `context` of a change. */
export function hunksOf(lines: DiffLine[], context: number): DiffLine[][] {
  const isNear = (index: number) =>
    lines.slice(Math.max(index - context, 0), index + context + 1).some(({ kind }) => kind !== "same");
  const hunks: DiffLine[][] = [];
  for (const [index, line] of lines.entries()) {
    if (!isNear(index)) continue;
    if (index === 0 || !isNear(index - 1)) hunks.push([]);
    hunks.at(-1)?.push(line);
  }
  return hunks;
}
