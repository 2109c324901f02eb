/** `path` is relative to what was dropped or chosen. */
export interface LocalFile {
  path: string;
  file: File;
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const page = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (page.length === 0) return children.filter((child) => !child.name.startsWith("."));
    children.push(...page);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<LocalFile[]> {
  if (entry.isDirectory) {
    const children = await childrenOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(children.map(filesUnder))).flat();
  }
  const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
  return [{ path: entry.fullPath.replace(/^\//, ""), file }];
}

/** Must be called during the drop event: the browser empties `transfer` afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<LocalFile[]> {
  const found = [...transfer.items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const file = item.getAsFile();
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

const isHidden = (path: string) =>
  path
    .split("/")
    .slice(1)
    .some((name) => name.startsWith("."));

/** Asks for some files, or for a folder and so every file under it. */
export function chooseFiles(what: "files" | "folder"): Promise<LocalFile[]> {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    webkitdirectory: what === "folder",
  });
  const chosen = () => [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return new Promise((resolve) => {
    input.onchange = () => resolve(chosen().filter(({ path }) => !isHidden(path)));
    input.oncancel = () => resolve([]);
    input.click();
  });
}
