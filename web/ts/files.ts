// Reads the files and folders that are chosen or dropped, with their paths.

import type { Mounted } from "playground";

/** As in the app, but checked before anything is read. */
const MAX_BYTES = 10 << 20;
const MAX_FILES = 500;
const TOO_MUCH = `that is more than the limit of 10 MiB or ${MAX_FILES} files.`;

type Found = { path: string; file: File };

export function listenForFiles(container: HTMLElement, playground: Mounted, signal: AbortSignal): void {
  async function open(finding: Promise<Found[]>): Promise<void> {
    try {
      const found = await finding;
      if (found.reduce((sum, { file }) => sum + file.size, 0) > MAX_BYTES) throw new Error(TOO_MUCH);
      const contents = await Promise.all(found.map(async ({ file }) => new Uint8Array(await file.arrayBuffer())));
      const paths = found.map(({ path }) => path);
      if (!signal.aborted) playground.open(paths, contents);
    } catch (error) {
      if (!signal.aborted) playground.tell(`Nothing was opened: ${error instanceof Error ? error.message : error}`);
    }
  }

  function onChoice({ target }: Event): void {
    if (!(target instanceof HTMLInputElement) || !target.files) return;
    void open(Promise.resolve(Array.from(target.files, (file) => ({ path: file.name, file }))));
    // Or the same file could not be opened twice.
    target.value = "";
  }

  function onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void open(dropped(event.dataTransfer));
  }

  container.addEventListener("change", onChoice, { signal });
  container.addEventListener("dragover", onDrag, { signal });
  container.addEventListener("drop", onDrag, { signal });
}

async function dropped({ items }: DataTransfer): Promise<Found[]> {
  const found: Found[] = [];
  // The items are gone once the event has ended, so all are taken before the first wait.
  const taken = Array.from(items, (item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  for (const { entry, file } of taken) {
    if (entry?.isDirectory) await addFolder(entry as FileSystemDirectoryEntry, found);
    else if (file) found.push({ path: file.name, file });
  }
  return found.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Hidden files, such as those of `.git`, are left out. */
async function addFolder(folder: FileSystemDirectoryEntry, found: Found[]): Promise<void> {
  const reader = folder.createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await next(); entries.length > 0; entries = await next()) {
    for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
      if (found.length > MAX_FILES) throw new Error(TOO_MUCH);
      if (entry.isDirectory) {
        await addFolder(entry as FileSystemDirectoryEntry, found);
        continue;
      }
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      found.push({ path: entry.fullPath.slice(1), file });
    }
  }
}
