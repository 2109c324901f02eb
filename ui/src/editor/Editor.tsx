import { useSignalEffect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { allActions, contextMenus } from "../actions/registry";
import { useShortcuts } from "../actions/shortcuts";
import { ScriptPane } from "../panels/scripts/ScriptPane";
import { followProject } from "../state/follow";
import { followAssets } from "../state/followAssets";
import { isFullScreen } from "../state/fullScreen";
import { carried, contextMenu } from "../state/overlays";
import { isPaused, isPlaying } from "../state/play";
import { inspected, isPart, provenance, status } from "../state/project";
import { canvas } from "../state/viewport";
import { Thumbnail } from "../widgets/Thumbnail";
import { Dock } from "./Dock";
import { fileDrop } from "./fileDrop";
import { FileProblems } from "./FileProblems";
import { LongEditBar } from "./LongEditBar";
import { menuChosen, showNativeMenus } from "./nativeMenus";
import { PlayBar } from "./PlayBar";
import { TopBar } from "./TopBar";
import { Viewport } from "./Viewport";

function Carried() {
  if (!carried.value) return null;
  const { label, asset, x, y } = carried.value;
  return (
    <div class="carried" style={{ left: x, top: y }}>
      {asset && <Thumbnail key={asset.id} asset={asset} />}
      <span class="clip">{label}</span>
    </div>
  );
}

function openViewportMenu(x: number, y: number) {
  const box = canvas.current?.getBoundingClientRect();
  const isOfPrefab = isPart.value || Boolean(provenance.value?.instance);
  contextMenu.value = {
    label: "Viewport",
    anchor: new DOMRect(x + (box?.left ?? 0), y + (box?.top ?? 0)),
    groups: inspected.value.count > 0 ? contextMenus.entity(isOfPrefab) : contextMenus.nothing,
  };
}

export function Editor() {
  useLayoutEffect(() => followProject({ contextMenu: openViewportMenu, menuChosen }), []);
  useLayoutEffect(showNativeMenus, []);
  useLayoutEffect(followAssets, []);
  useShortcuts(allActions);
  useSignalEffect(() => {
    if (status.value) document.title = `${status.value.project} – Weft`;
    return () => void (document.title = "Weft");
  });

  return (
    <div
      class="editor"
      data-full-screen={isFullScreen.value}
      data-game={isPlaying.value ? (isPaused.value ? "paused" : "playing") : undefined}
      {...fileDrop}
      onContextMenu={(event) => (event.target as Element).closest("input, .code") ?? event.preventDefault()}
    >
      <TopBar />
      <LongEditBar />
      <div class="workbench">
        <Dock side="left" />
        <main class="centre">
          <FileProblems />
          <div class="stage">
            <div class="scene">
              {isPlaying.value && <PlayBar />}
              <Viewport />
            </div>
            <ScriptPane />
          </div>
          <Dock side="bottom" />
        </main>
        <Dock side="right" />
      </div>
      <Carried />
    </div>
  );
}
