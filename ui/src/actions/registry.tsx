import { Search } from "lucide-preact";
import { Palette } from "../dialogs/Palette";
import { openDialog } from "../state/overlays";
import type { Action } from "./action";
import { presets } from "./add";
import * as comment from "./comment";
import * as edit from "./edit";
import * as file from "./file";
import * as history from "./history";
import * as scene from "./scene";
import * as view from "./view";
import * as workspace from "./workspace";

export const palette: Action = {
  label: "Find a command…",
  icon: Search,
  shortcut: "Ctrl+K",
  whileTyping: true,
  run() {
    const fixed = allActions.filter((action) => action !== palette);
    openDialog(<Palette actions={[...fixed, ...workspace.switches(), ...scene.openers()]} />);
  },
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
  {
    label: "Edit",
    groups: [
      [edit.undo, edit.redo],
      [edit.rename, edit.duplicate, edit.remove],
      [edit.moveIn, edit.moveOut],
      [edit.deselect],
    ],
  },
  { label: "Add", groups: presets },
  { label: "Scene", groups: [[scene.choose], scene.management] },
  {
    label: "Workspace",
    groups: [
      [workspace.choose, workspace.create],
      [workspace.update, workspace.submit],
      [workspace.review, workspace.merge, workspace.requestChanges, workspace.revert],
      [workspace.archive, workspace.unarchive],
    ],
  },
  {
    label: "History",
    groups: [
      [history.show, history.showConflicts],
      [history.nameVersion, history.branch],
      [history.restoreScene, history.restoreEntity, history.revert],
      [history.present],
    ],
  },
  {
    label: "Comment",
    groups: [
      [comment.tool, comment.onSelection, comment.stop],
      [comment.show, comment.inbox],
    ],
  },
  { label: "View", groups: [[palette, view.frame], [...Object.values(view.dockToggles), view.reset], view.themes] },
];

export const allActions = menus.flatMap((menu) => menu.groups.flat());
