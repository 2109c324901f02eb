import type { Action } from "../actions/action";
import { joinProject, newProject, openProject, restore } from "../actions/file";
import * as link from "../actions/link";
import { useShortcuts } from "../actions/shortcuts";
import type { HomeReport } from "../api/generated";
import { changeProfile } from "../state/session";
import { notifyError } from "../state/toasts";
import { Button, performing } from "../widgets/Button";
import { Logo } from "../widgets/Logo";
import { ProfileEditor } from "../widgets/ProfileEditor";
import { Recent } from "./Recent";

const SHORTCUTS = [openProject];

function Way({ action, help }: { action: Action; help: string }) {
  return (
    <button type="button" class="way" {...performing(action)}>
      {action.icon && <action.icon />}
      <strong>{action.label.replace("…", "")}</strong>
      <span class="hint">{help}</span>
    </button>
  );
}

export function StartScreen({ home }: { home: HomeReport }) {
  useShortcuts(SHORTCUTS);
  return (
    <main class="start">
      <header>
        <Logo size={52} />
        <div>
          <h1>Weft</h1>
          <p>Make games together, online or off.</p>
        </div>
      </header>
      <div class="ways">
        <Way action={newProject} help="From a starter scene, or empty" />
        <Way action={openProject} help="From a folder on this computer" />
        <Way action={joinProject} help="With an invite from a teammate" />
      </div>
      <section>
        <h2>Recent</h2>
        <Recent projects={home.recent} />
        <div class="inline other-ways">
          <Button {...performing(link.open)}>{link.open.label}</Button>
          <Button {...performing(restore)}>{restore.label}</Button>
        </div>
      </section>
      <section>
        <h2>How teammates see you</h2>
        <ProfileEditor profile={home.profile} onChange={(change) => void changeProfile(change).catch(notifyError)} />
      </section>
    </main>
  );
}
