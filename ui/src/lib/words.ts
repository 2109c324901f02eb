const ABBREVIATIONS = new Map([
  ["agx", "AgX"],
  ["fov", "FOV"],
  ["ior", "IOR"],
]);

/** "RenderShape" and "renderShape" become "Render shape". */
export function humanize(name: string): string {
  const words = name.replace(/([a-z0-9])([A-Z])/g, "$1 $2").replaceAll("_", " ");
  const sentence = words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
  return ABBREVIATIONS.get(name) ?? sentence.replace(/^U[iv]\b|(?<= )[uvxy]$/g, (letters) => letters.toUpperCase());
}

/** "RenderShape.color" and "Script.properties.color" become "Color". */
export function fieldLabel(field: string): string {
  return humanize(field.slice(field.lastIndexOf(".") + 1));
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return counted(bytes, "byte");
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(rounded) / 3), 3);
  return `${rounded / 1000 ** power} ${["kB", "MB", "GB"][power - 1]}`;
}

/** `name`, or else it with the first number that makes it differ from all of `taken`, whatever their case. */
export function freeName(name: string, taken: string[], joint = " "): string {
  const used = new Set(taken.map((other) => other.toLowerCase()));
  let candidate = name;
  for (let number = 2; used.has(candidate.toLowerCase()); number++) candidate = `${name}${joint}${number}`;
  return candidate;
}

/** Whether `text` has each word of `query`, whatever their case. */
export function matches(text: string, query: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

export function initials(name: string): string {
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? ["?"];
  const letters = words.slice(0, 2).map((word) => [...word][0]);
  return letters.join("").toUpperCase();
}

export function joinPath(folder: string, name: string): string {
  const separator = folder.includes("\\") && !folder.startsWith("/") ? "\\" : "/";
  return folder.endsWith(separator) ? folder + name : folder + separator + name;
}
