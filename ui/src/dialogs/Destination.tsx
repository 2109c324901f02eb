import { useState } from "preact/hooks";
import { call } from "../api/client";
import { joinPath } from "../lib/words";
import { home } from "../state/session";
import { notifyError } from "../state/toasts";
import { Button } from "../widgets/Button";
import { FolderBrowser } from "./FolderBrowser";

/** Where a new copy of a project, or an export, goes. `folder` is null until the name and location make one. */
export function useDestination(suggestedName: string, suggestedParent = home.value?.projectsFolder ?? "") {
  const [name, setName] = useState(suggestedName);
  const [parent, setParent] = useState(suggestedParent);
  const usable = parent.trim() !== "" && !/^\.*$|[/\\]/.test(name.trim());
  return { name, setName, parent, setParent, folder: usable ? joinPath(parent.trim(), name.trim()) : null };
}

interface Props {
  nameLabel: string;
  first?: boolean;
  destination: ReturnType<typeof useDestination>;
  /** What will happen there, unless it is that a project is kept there. */
  outcome?: string;
}

export function Destination({ nameLabel, first, destination, outcome }: Props) {
  const { name, setName, parent, setParent, folder } = destination;
  const [browsing, setBrowsing] = useState(false);

  function browse() {
    if (!home.value?.nativeDialogs) return setBrowsing(!browsing);
    call("pick", { what: "folder" }).then(([picked]) => picked && setParent(picked), notifyError);
  }

  return (
    <>
      <label class="labelled">
        <span>{nameLabel}</span>
        <input class="text" data-first={first} value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <div class="labelled">
        <span>Location</span>
        <div class="inline">
          <input
            class="text"
            aria-label="Location"
            spellcheck={false}
            value={parent}
            onInput={(event) => setParent(event.currentTarget.value)}
          />
          <Button aria-expanded={browsing} onClick={browse}>
            {browsing ? "Done" : "Browse…"}
          </Button>
        </div>
        {browsing && <FolderBrowser label="Folders" folder={parent} onChange={setParent} />}
        <p class="hint">
          {folder ? (outcome ?? `Will be kept in ${folder}`) : "Give a location, and a name without slashes."}
        </p>
      </div>
    </>
  );
}
