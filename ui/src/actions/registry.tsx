import { Search } from "lucide-preact";
import { Palette } from "../dialogs/Palette";
import { openDialog } from "../state/overlays";
import type { Action } from "./action";
import { presets } from "./add";
import * as asset from "./asset";
import * as comment from "./comment";
import * as display from "./display";
import * as edit from "./edit";
import * as file from "./file";
import * as gameSettings from "./gameSettings";
import * as history from "./history";
import * as instance from "./instance";
import * as layer from "./layer";
import * as play from "./play";
import * as prefab from "./prefab";
import * as scene from "./scene";
import * as script from "./script";
import * as source from "./source";
import * as variant from "./variant";
import * as view from "./view";
import * as workspace from "./workspace";

export const palette: Action = {
  label: "Find a command…",
  icon: Search,
  shortcut: "Ctrl+K",
  whileTyping: true,
  duringGame: true,
  run() {
    const fixed = allActions.filter((action) => action !== palette);
    const named = [
      workspace.switches(),
      scene.openers(),
      prefab.openers(),
      prefab.placers(),
      layer.targets(),
      script.openers(),
    ];
    openDialog(<Palette actions={[...fixed, ...named.flat()]} />);
  },
};

/** An action listed here is in the menu bar and the palette, and its shortcut works. */
export const menus: { label: string; groups: Action[][] }[] = [
  {
    label: "File",
    groups: [
      [file.newProject, file.openProject, file.joinProject],
      [file.importModel, file.exportUsdz, file.validate],
      [file.share, file.editProfile],
      [file.close],
    ],
  },
  {
    label: "Edit",
    groups: [
      [edit.undo, edit.redo],
      [edit.rename, edit.duplicate, edit.hide, edit.remove],
      [edit.moveIn, edit.moveOut],
      [edit.deselect],
    ],
  },
  { label: "Add", groups: presets },
  {
    label: "Asset",
    groups: [
      [asset.show, asset.find],
      [asset.importHere, asset.importFolder, asset.newMaterial, asset.newFolder],
      [asset.use, asset.replace],
      [asset.rename, asset.duplicate, asset.move, asset.remove],
      [asset.collect],
    ],
  },
  { label: "Scene", groups: [[scene.choose], scene.management] },
  {
    label: "Layer",
    groups: [
      [layer.show, layer.create, layer.chooseTarget],
      [layer.ofTarget.rename, layer.ofTarget.mute, layer.unmute],
      [layer.ofTarget.up, layer.ofTarget.down],
      [layer.ofTarget.merge, layer.ofTarget.clear, layer.ofTarget.remove],
      [layer.ofTarget.source, source.apply, source.discard],
    ],
  },
  {
    label: "Prefab",
    groups: [
      [prefab.show, prefab.make, prefab.place, prefab.choose, prefab.back],
      [instance.open, instance.selectWhole, instance.applyAll, instance.revertAll, instance.unpack, instance.load],
      [
        variant.createSet,
        variant.ofTargetSet.add,
        variant.ofTarget.makeDefault,
        variant.ofTarget.remove,
        variant.ofTargetSet.remove,
      ],
    ],
  },
  {
    label: "Script",
    groups: [
      [script.create, script.choose, script.show],
      [script.ofOpen.attach, script.ofOpen.rename, script.ofOpen.remove],
      [script.find, script.close],
      [script.togglePane, script.widen],
      [play.showConsole, play.clear],
    ],
  },
  {
    label: "Play",
    groups: [
      [play.start, play.pause, play.step, play.stop],
      [play.keep, play.hold, play.editorCamera],
      [play.inWindow],
      [play.showSettings, gameSettings.addTunable, gameSettings.addAction],
      [play.record, play.runScenarios, play.showScenarios],
    ],
  },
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
      [history.restoreScene, history.restoreEntity, history.restoreScript, history.revert],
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
  {
    label: "View",
    groups: [
      [palette, view.frame],
      display.modes,
      display.overlays,
      display.qualities,
      [...Object.values(view.dockToggles), view.reset],
      view.themes,
    ],
  },
];

export const allActions = menus.flatMap((menu) => menu.groups.flat());
