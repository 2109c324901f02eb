import { Search } from "lucide-preact";
import { Palette } from "../dialogs/Palette";
import { openDialog } from "../state/overlays";
import type { Action } from "./action";
import { presets } from "./add";
import * as edit from "./edit";
import * as file from "./file";
import * as view from "./view";

export const palette: Action = {
  label: "Find a command…",
  icon: Search,
  shortcut: "Ctrl+K",
  whileTyping: true,
  run: () => openDialog(<Palette actions={allActions.filter((action) => action !== palette)} />),
};

/** An action listed here is in the menu bar and the palette, and its shortcut works. */
export const menus: { label: string; groups: Action[][] }[] = [
  {
    label: "File",
    groups: [
      [file.newProject, file.openProject, file.joinProject],
      [file.importModel],
      [file.play, file.share, file.editProfile],
      [file.close],
    ],
  },
  { label: "Edit", groups: [[edit.rename, edit.duplicate, edit.remove], [edit.moveIn, edit.moveOut], [edit.deselect]] },
  { label: "Add", groups: presets },
  { label: "View", groups: [[palette, view.frame], [...Object.values(view.dockToggles), view.reset], view.themes] },
];

export const allActions = menus.flatMap((menu) => menu.groups.flat());
