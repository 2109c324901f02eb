import { AlignStartVertical, AlignHorizontalSpaceAround, Keyboard, Search } from "lucide-preact";
import { Palette } from "../dialogs/Palette";
import { ShortcutsDialog } from "../dialogs/ShortcutsDialog";
import { openDialog } from "../state/overlays";
import { actionsIn, type Action, type Entry, type Submenu } from "./action";
import { add, kits, presets } from "./add";
import * as arrange from "./arrange";
import * as asset from "./asset";
import * as comment from "./comment";
import * as debug from "./debug";
import * as display from "./display";
import * as edit from "./edit";
import * as file from "./file";
import * as gameSettings from "./gameSettings";
import * as history from "./history";
import * as instance from "./instance";
import { nameActions, names } from "./keymap";
import * as layer from "./layer";
import * as link from "./link";
import * as play from "./play";
import * as prefab from "./prefab";
import * as scene from "./scene";
import * as script from "./script";
import * as source from "./source";
import * as tool from "./tool";
import * as variant from "./variant";
import * as veil from "./veil";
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
      view.followers(),
    ];
    openDialog(<Palette actions={[...fixed, ...named.flat()]} />);
  },
};

const shortcuts: Action = {
  label: "Keyboard shortcuts…",
  icon: Keyboard,
  run: () => openDialog(<ShortcutsDialog actions={allActions.filter((action) => names.has(action))} />),
};

const all = (actions: Record<string, Action>) => Object.values(actions);
const submenu = (label: string, ...groups: Entry[][]): Submenu => ({ label, groups });

const alignMenu = { ...submenu("Align", ...Object.values(arrange.align).map(all)), icon: AlignStartVertical };
const distributeMenu = { ...submenu("Distribute", all(arrange.distribute)), icon: AlignHorizontalSpaceAround };

const arrangements = [
  [arrange.drop, arrange.toView, alignMenu, distributeMenu],
  [arrange.repeat, arrange.group, arrange.ungroup],
  [edit.moveUp, edit.moveDown, edit.moveIn, edit.moveOut],
];

/** What a right click offers. */
export const contextMenus = {
  entity: (isOfPrefab: boolean): Entry[][] => [
    [edit.cut, edit.copy, edit.paste, link.toEntity],
    [edit.rename, edit.duplicate, edit.deactivate, edit.remove],
    [submenu("Arrange", ...arrangements)],
    [view.frame, veil.hide, veil.isolate, veil.lock],
    isOfPrefab
      ? [prefab.make, instance.open, instance.applyAll, instance.revertAll, instance.unpack, instance.load]
      : [prefab.make],
  ],
  nothing: [
    [submenu("Add", ...presets), edit.paste],
    [edit.selectAll, view.frameAll],
    [veil.showAll, veil.unlockAll],
  ],
};

/** An action listed here is in the menu bar and the palette, and its shortcut works. */
export const menus: Submenu[] = [
  {
    label: "File",
    groups: [
      [file.newProject, file.openProject, file.joinProject],
      [file.importModel, file.exportGame, file.exportUsdz, file.validate],
      [file.backUp, file.restore, file.doctor],
      [
        file.share,
        file.packages,
        file.connectAgent,
        submenu("Links", [link.open], [link.toEntity, link.toScene, link.toWorkspace, link.toProject], [link.claim]),
        file.editProfile,
        shortcuts,
      ],
      [file.close],
    ],
  },
  {
    label: "Edit",
    groups: [
      [edit.undo, edit.redo],
      [edit.cut, edit.copy, edit.paste],
      [edit.rename, edit.duplicate, edit.deactivate, edit.remove],
      [submenu("Arrange", ...arrangements), tool.stamp, tool.turn],
      [
        submenu("Tool", all(tool.tools), [tool.space], all(tool.pivots)),
        submenu("Snapping", all(tool.snaps)),
        submenu("Tile brush", [tool.showTiles], all(tool.brushModes), all(tool.brushShapes), [
          tool.levelUp,
          tool.levelDown,
        ]),
      ],
      [edit.find, edit.selectAll, edit.deselect],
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
  { label: "Scene", groups: [[scene.choose, view.showWorld], scene.management] },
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
      [script.create, script.choose, script.show, debug.addSequence],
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
      [play.keep, play.hold, play.editorCamera, display.mute],
      [play.inWindow, play.together],
      [play.showSettings, gameSettings.addTunable, gameSettings.addAction],
      [play.record, play.runScenarios, play.showScenarios],
    ],
  },
  {
    label: "Debug",
    groups: [
      [debug.show, debug.record, debug.timings],
      [debug.copyMoment, debug.saveCapsule, debug.openCapsule, debug.grabFrame],
      Object.values(debug.goes),
      [debug.toggleBreakpoint, debug.condition, debug.clearBreakpoints, debug.restart],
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
      [history.playVersion, history.restoreScene, history.restoreEntity, history.restoreScript, history.revert],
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
      [palette],
      [view.frame, view.frameAll],
      [
        submenu("Look from", all(view.sides)),
        view.orthographic,
        view.throughCamera,
        submenu("Camera frame", all(display.aspects)),
      ],
      [veil.hide, veil.isolate, veil.showAll, veil.lock, veil.unlockAll],
      [
        submenu("Shading", all(display.modes)),
        submenu("Overlays", all(display.overlays), all(display.previews)),
        submenu("Quality", all(display.qualities)),
      ],
      [view.fullScreen, submenu("Panels", all(view.dockToggles), [view.reset]), submenu("Theme", all(view.themes))],
    ],
  },
];

export const allActions = actionsIn([menus]);

nameActions({ palette, shortcuts, add, arrange, asset, comment, display, edit, file, gameSettings, history, instance });
nameActions({ debug });
nameActions({ kits, layer, link, play, prefab, scene, script, source, tool, variant, veil, view, workspace });
