import { batch } from "@preact/signals";
import { call } from "../api/client";
import type { ViewEvent } from "../api/generated";
import { connect, send } from "../api/view";
import { assetSchema, auditioned } from "./assets";
import { badges, commenting, openThread, readThread } from "./comments";
import { clearConsole, takeLines } from "./console";
import { followDebugger } from "./debugger";
import { reportDisplay, tracing } from "./display";
import { longEdit } from "./longEdit";
import { finishTypingBehind } from "./edits";
import { setFullScreen } from "./fullScreen";
import { expectedSettings, reportedSettings } from "./gameSettings";
import { destinationAt, importPaths } from "./importing";
import { camera, forgetGame, game, hasPlayed, holding, reportCamera } from "./play";
import * as project from "./project";
import { forgetScenarios, noticeScenarios } from "./scenarios";
import { followScripts, scriptListeners, takeScripts } from "./scripts";
import { setSearch } from "./search";
import { sequenceOwner } from "./sequences";
import { refreshHome } from "./session";
import { agents, following, forgetSight, sight, teammates, veils } from "./sight";
import { forgetTimelines, scrubbing, timelines, tracks } from "./timeline";
import { notify, notifyError } from "./toasts";
import { forgetTools, readout, setTools, toolbox } from "./tools";
import { drawFrame, underlaid } from "./viewport";
import { followWorkspaces } from "./workspaces";

/** What the view asks of the page's menus. */
export interface Menus {
  contextMenu: (x: number, y: number) => void;
  menuChosen: (id: string) => void;
}

function take(event: ViewEvent, menus: Menus) {
  switch (event.type) {
    case "status":
      if (event.status.workspace !== project.workspaceName.value) finishTypingBehind();
      project.status.value = event.status;
      break;
    case "outline":
      project.outline.value = event.outline;
      break;
    case "inspected":
      project.reported.value = event.inspected;
      project.expected.value = null;
      break;
    case "assets":
      project.assets.value = event.assets;
      break;
    case "notice":
      // A refused edit is answered by a notice alone.
      project.expected.value = expectedSettings.value = null;
      notify(event.level, event.message);
      noticeScenarios();
      break;
    case "busy":
      project.busy.value = event;
      break;
    case "display":
      if (!event.display.traced) tracing.value = null;
      break;
    case "tools":
      toolbox.value = event.toolbox;
      break;
    case "readout":
      readout.value = event.text;
      break;
    case "camera":
      sight.value = event.camera;
      break;
    case "veils":
      veils.value = event.veils;
      break;
    case "world":
      project.world.value = event.settings;
      break;
    case "teammates":
      teammates.value = event.teammates;
      agents.value = event.agents;
      following.value = event.following;
      break;
    case "contextMenu":
      menus.contextMenu(event.x, event.y);
      break;
    case "menuChosen":
      menus.menuChosen(event.id);
      break;
    case "tracing":
      tracing.value = event;
      break;
    case "longEdit":
      longEdit.value = event.edit;
      break;
    case "underlaid":
      underlaid.value = true;
      break;
    case "scenes":
      project.scenes.value = event.scenes;
      project.prefabs.value = event.prefabs;
      project.openScene.value = event.open;
      if (!project.openPrefab.value) project.lastScene.value = event.open;
      break;
    case "layers":
      project.layers.value = event.layers;
      break;
    case "looking":
      project.lens.value = event.lens;
      break;
    case "badges":
      badges.value = event.badges;
      break;
    case "commented":
      commenting.value = null;
      readThread(event.thread);
      break;
    case "play":
      game.value = event.game;
      holding.value = event.holding;
      if (event.game) hasPlayed.value = true;
      break;
    case "capsuleOpened":
      camera.value = event.camera;
      break;
    case "console":
      takeLines(event);
      break;
    case "gameSettings":
      reportedSettings.value = event.settings;
      expectedSettings.value = null;
      break;
    case "scripts":
      takeScripts(event.scripts);
      break;
    case "scriptOpened":
    case "scriptUpdate":
    case "scriptTypists":
    case "scriptProblems":
    case "scriptAbsent":
      scriptListeners.get(event.script)?.(event);
      break;
    case "timelines":
      timelines.value = event.timelines;
      tracks.value = event.tracks;
      break;
    case "sequences":
      sequenceOwner.value = event.owner;
      break;
    case "playhead":
      scrubbing.value = event.scrubbing;
      break;
    case "auditioning":
      if (!event.playing) auditioned.value = null;
      break;
    case "noViewport":
      project.noViewport.value = event.reason;
      break;
    case "dropped":
      importPaths(event.files, destinationAt(event.x, event.y));
      break;
  }
}

/** Mirrors the open project into `project`'s signals until the returned function is called. */
export function followProject(menus: Menus): () => void {
  let isFollowing = true;
  const stopWorkspaces = followWorkspaces();
  const stopDisplay = reportDisplay();
  const stopCamera = reportCamera();
  const stopScripts = followScripts();
  const stopDebugger = followDebugger();
  const disconnect = connect({
    opened() {
      project.connection.value = "open";
      setTools({});
      // Each connection is a new view, which starts in the main scene.
      if (project.scene.value?.main === false) send({ type: "openScene", scene: project.scene.value.id });
      call("schema", {}).then(({ components, assetComponents }) => {
        project.schema.value = components;
        assetSchema.value = assetComponents;
      }, notifyError);
    },
    event: (event) => batch(() => take(event, menus)),
    frame: drawFrame,
    async closed() {
      // Closing or switching the project also closes the socket, and that is no loss to report.
      await refreshHome();
      if (!isFollowing) return;
      project.connection.value = "lost";
      project.busy.value = null;
      forgetGame();
    },
  });
  return () => {
    isFollowing = false;
    disconnect();
    stopWorkspaces();
    stopDisplay();
    stopCamera();
    stopDebugger();
    stopScripts();
    forgetGame();
    forgetScenarios();
    forgetTools();
    forgetSight();
    forgetTimelines();
    auditioned.value = sequenceOwner.value = null;
    setSearch("");
    setFullScreen(false).catch(notifyError);
    clearConsole();
    reportedSettings.value = expectedSettings.value = null;
    tracing.value = null;
    longEdit.value = null;
    underlaid.value = false;
    badges.value = [];
    commenting.value = null;
    openThread.value = null;
    project.forgetProject();
  };
}
