import {
  Archive,
  ArchiveRestore,
  Blocks,
  Bot,
  Download,
  FolderOpen,
  FolderPlus,
  Link,
  ListChecks,
  LogOut,
  Rocket,
  Stethoscope,
  Upload,
  User,
  UserPlus,
} from "lucide-preact";
import { call } from "../api/client";
import { AgentDialog } from "../dialogs/AgentDialog";
import { BackUpDialog, RestoreDialog } from "../dialogs/BackupDialogs";
import { DoctorDialog } from "../dialogs/DoctorDialog";
import { ExportDialog } from "../dialogs/ExportDialog";
import { ExportGameDialog } from "../dialogs/ExportGameDialog";
import { JoinDialog } from "../dialogs/JoinDialog";
import { NewProjectDialog } from "../dialogs/NewProjectDialog";
import { OpenDialog } from "../dialogs/OpenDialog";
import { PackagesDialog } from "../dialogs/PackagesDialog";
import { ProfileDialog } from "../dialogs/ProfileDialog";
import { ShareDialog } from "../dialogs/ShareDialog";
import { openFolder } from "../state/assets";
import { chooseAndImport } from "../state/importing";
import { showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { canEdit, connected, lens, openPrefab } from "../state/project";
import { closeProject, enterProject, home } from "../state/session";
import type { Action } from "./action";

export const newProject: Action = {
  label: "New project…",
  icon: FolderPlus,
  run: () => openDialog(<NewProjectDialog />),
};

export const openProject: Action = {
  label: "Open project…",
  icon: FolderOpen,
  shortcut: "Ctrl+O",
  async run() {
    if (!home.value?.nativeDialogs) return openDialog(<OpenDialog />);
    const [folder] = await call("pick", { what: "folder" });
    if (folder) await enterProject(call("openProject", { folder }));
  },
};

export const joinProject: Action = { label: "Join a project…", icon: Link, run: () => openDialog(<JoinDialog />) };

export const importModel: Action = {
  label: "Import into the scene…",
  longLabel: "Import a model into the scene (glTF, USD, FBX, OBJ or .blend)…",
  icon: Upload,
  shortcut: "Ctrl+I",
  enabled: () => canEdit.value,
  run: () => chooseAndImport({ folder: openFolder.value, place: true }),
};

export const exportGame: Action = {
  label: "Export the game…",
  longLabel: "Export the game, for the web or to run by itself…",
  icon: Rocket,
  enabled: () => connected.value && lens.value === null,
  run: () => openDialog(<ExportGameDialog />),
};

export const exportUsdz: Action = {
  get label() {
    return `Export ${openPrefab.value ? "prefab" : "scene"} as .usdz…`;
  },
  icon: Download,
  enabled: () => connected.value && lens.value === null,
  run: () => openDialog(<ExportDialog />),
};

export const validate: Action = {
  label: "Show problems",
  longLabel: "Show problems: validate the whole project",
  icon: ListChecks,
  enabled: () => connected.value,
  run: () => showPanel("bottom", "problems"),
};

export const share: Action = {
  label: "Share…",
  longLabel: "Share: invite people, and manage members…",
  icon: UserPlus,
  enabled: () => connected.value,
  run: () => openDialog(<ShareDialog />),
};

export const backUp: Action = {
  label: "Back up…",
  icon: Archive,
  enabled: () => connected.value,
  run: () => openDialog(<BackUpDialog />),
};

export const restore: Action = {
  label: "Restore a backup…",
  icon: ArchiveRestore,
  run: () => openDialog(<RestoreDialog />),
};

export const doctor: Action = {
  label: "Check and mend…",
  longLabel: "Check and mend the project’s history and assets…",
  icon: Stethoscope,
  enabled: () => connected.value,
  run: () => openDialog(<DoctorDialog />),
};

export const editProfile: Action = {
  label: "Your name and colour…",
  icon: User,
  run: () => openDialog(<ProfileDialog />),
};

export const close: Action = { label: "Close project", icon: LogOut, run: closeProject };

export const connectAgent: Action = {
  label: "Connect an agent…",
  icon: Bot,
  enabled: () => connected.value,
  run: () => openDialog(<AgentDialog />),
};

export const packages: Action = {
  label: "Packages…",
  icon: Blocks,
  enabled: () => connected.value,
  run: () => openDialog(<PackagesDialog />),
};
