/** An asset's folder is a path such as "Props/Wood", and the top one is "". */
export const TOP = "";

export function parentOf(folder: string): string {
  return folder.slice(0, Math.max(folder.lastIndexOf("/"), 0));
}

export function folderName(folder: string): string {
  return folder === TOP ? "Assets" : folder.slice(folder.lastIndexOf("/") + 1);
}

export function childOf(folder: string, name: string): string {
  return folder === TOP ? name : `${folder}/${name}`;
}

/** The top folder, and each one down to `folder`. */
export function lineage(folder: string): string[] {
  return folder === TOP ? [TOP] : [...lineage(parentOf(folder)), folder];
}

/** A folder counts as within itself. */
export function isWithin(folder: string, ancestor: string): boolean {
  return ancestor === TOP || folder === ancestor || folder.startsWith(`${ancestor}/`);
}
