import { Search } from "lucide-preact";
import { share } from "../actions/file";
import { palette } from "../actions/registry";
import { myRole, status } from "../state/project";
import { Button, IconButton, performing } from "../widgets/Button";
import { Logo } from "../widgets/Logo";
import { InboxButton } from "./InboxButton";
import { MenuBar } from "./MenuBar";
import { People } from "./People";
import { SceneSwitcher } from "./SceneSwitcher";
import { SyncStatus } from "./SyncStatus";
import { Transport } from "./Transport";
import { WorkspaceSwitcher } from "./WorkspaceSwitcher";

export function TopBar() {
  return (
    <header class="topbar">
      <div class="topbar-start">
        <Logo size={22} />
        {!window.isDesktop && <MenuBar />}
        <IconButton icon={Search} label="Find a command" {...performing(palette)} />
      </div>
      <div class="topbar-middle">
        <h1 class="clip">{status.value?.project}</h1>
        <WorkspaceSwitcher />
        <SceneSwitcher />
        {myRole.value === "viewer" && <span class="badge">View only</span>}
        <SyncStatus />
      </div>
      <div class="topbar-end">
        <InboxButton />
        <People />
        <Transport />
        <Button primary {...performing(share)}>
          Share
        </Button>
      </div>
    </header>
  );
}
