const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Both are seconds since 1970. Another person's clock may run ahead of this one. */
export function ago(time: number, now: number): string {
  const age = now - time;
  if (age < MINUTE) return "just now";
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  if (age < DAY) return `${Math.floor(age / HOUR)} h ago`;
  return new Date(time * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });
}

/** Such as "in 7 days". Both are seconds since 1970. */
export function until(time: number, now: number): string {
  const [left, words] = [Math.max(time - now, MINUTE), new Intl.RelativeTimeFormat("en")];
  if (left > DAY - HOUR / 2) return words.format(Math.round(left / DAY), "day");
  return left > HOUR - MINUTE
    ? words.format(Math.round(left / HOUR), "hour")
    : words.format(Math.round(left / MINUTE), "minute");
}
