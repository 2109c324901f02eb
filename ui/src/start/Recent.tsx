import { ChevronRight, Folder } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { RecentProject } from "../api/generated";
import { enterProject } from "../state/session";
import { notifyError } from "../state/toasts";
import { Spinner } from "../widgets/Button";

export function Recent({ projects }: { projects: RecentProject[] }) {
  const [opening, setOpening] = useState<string | null>(null);

  function open(folder: string) {
    if (opening) return;
    setOpening(folder);
    enterProject(call("openProject", { folder }))
      .catch(notifyError)
      .finally(() => setOpening(null));
  }

  if (projects.length === 0)
    return <p class="recent-none">Projects that you make, open or join will be listed here.</p>;
  return (
    <ul class="recent">
      {projects.map(({ name, folder }) => (
        <li key={folder}>
          <button type="button" onClick={() => open(folder)}>
            <Folder />
            <strong class="clip">{name}</strong>
            <span class="clip hint">{folder}</span>
            {opening === folder ? <Spinner /> : <ChevronRight />}
          </button>
        </li>
      ))}
    </ul>
  );
}
