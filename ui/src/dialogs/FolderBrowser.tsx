import { ChevronRight, CornerLeftUp, Folder } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { call, messageOf } from "../api/client";
import type { FolderListing } from "../api/generated";
import { IconButton } from "../widgets/Button";
import { Logo } from "../widgets/Logo";

interface Props {
  label: string;
  folder: string;
  onChange: (folder: string) => void;
  /** If given, choosing a project calls this instead of going into its folder. */
  onProject?: (folder: string) => void;
}

const TYPING_PAUSE_MS = 120;

/** The folders inside `folder`, which may be half typed or not exist yet. */
export function FolderBrowser({ label, folder, onChange, onProject }: Props) {
  const [listing, setListing] = useState<FolderListing | null>(null);
  const [error, setError] = useState<string | null>(null);
  const list = useRef<HTMLDivElement>(null);
  const clicked = useRef(true);

  useEffect(() => {
    let current = true;
    async function read() {
      try {
        const found = await call("listFolder", { folder: folder || null });
        if (!current) return;
        setListing(found);
        setError(null);
      } catch (failure) {
        if (current) setError(messageOf(failure));
      }
    }
    const timer = setTimeout(() => void read(), clicked.current ? 0 : TYPING_PAUSE_MS);
    clicked.current = false;
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [folder]);

  function go(path: string) {
    clicked.current = true;
    // The button that was pressed is about to go, and would take the focus with it.
    list.current?.focus();
    onChange(path);
  }

  const parent = error ? folder.replace(/[^/\\]*[/\\]*$/, "") : listing?.parent;
  return (
    <div class="folders" role="group" aria-label={label}>
      <div class="folders-head">
        <IconButton
          icon={CornerLeftUp}
          label="Up one folder"
          data-tip={undefined}
          disabled={!parent}
          onClick={() => parent && go(parent)}
        />
        <span class="clip hint">{error ? folder : listing?.folder}</span>
      </div>
      <div ref={list} class="folders-list" tabIndex={-1}>
        {error && <p class="hint">{error}</p>}
        {!error && listing?.folders.length === 0 && <p class="hint">No folders in here.</p>}
        {!error &&
          listing?.folders.map(({ name, path, project }) => (
            <button
              key={path}
              type="button"
              class="item"
              onClick={() => (project && onProject ? onProject(path) : go(path))}
            >
              <span class="item-icon">{project ? <Logo size={16} /> : <Folder />}</span>
              <span class="item-label">{name}</span>
              {project ? <span class="hint">Weft project</span> : <ChevronRight />}
            </button>
          ))}
      </div>
    </div>
  );
}
