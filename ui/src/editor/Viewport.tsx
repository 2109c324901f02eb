import { MonitorOff, Unplug, X } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { send } from "../api/view";
import { showsTimings } from "../state/debugger";
import { uploading } from "../state/importing";
import { isPlaying, throughGame, viewportFocused } from "../state/play";
import { busy, connection, lens, noViewport, openPrefab } from "../state/project";
import { canvas, dropHint, underlaid } from "../state/viewport";
import { IconButton, Spinner } from "../widgets/Button";
import { EmptyState } from "../widgets/EmptyState";
import { Banner } from "./Banner";
import { Compass } from "./Compass";
import { ControlHints } from "./ControlHints";
import { DisplayBar } from "./DisplayBar";
import { EditingBanner } from "./EditingBanner";
import { reportGameInput } from "./gameInput";
import { CommentTool, Pins } from "./Pins";
import { SightBanners } from "./SightBanners";
import { Teammates } from "./Teammates";
import { TimingsOverlay } from "./TimingsOverlay";
import { ToolOptions, Tools } from "./ToolBars";
import { reportInput } from "./viewportInput";

function currentTask(): { task: string; fraction?: number | null; cancel?: () => void } | null {
  if (uploading.value) return uploading.value;
  if (!busy.value?.task) return null;
  const { task, fraction, cancellable } = busy.value;
  return { task, fraction, cancel: cancellable ? () => send({ type: "cancelTask" }) : undefined };
}

function Progress() {
  const current = currentTask();
  if (!current) return null;
  const { task, fraction, cancel } = current;
  const percent = typeof fraction === "number" ? Math.round(100 * fraction) : null;
  return (
    <div class="progress" role="status">
      <Spinner />
      <span class="clip">{task}</span>
      {percent !== null && (
        <>
          <span class="meter" role="progressbar" aria-label={task} aria-valuenow={percent}>
            <span style={{ width: `${percent}%` }} />
          </span>
          <span class="percent" aria-hidden>
            {percent}%
          </span>
        </>
      )}
      {cancel && <IconButton icon={X} label="Cancel" onClick={cancel} />}
    </div>
  );
}

function Overlay() {
  if (connection.value === "lost") {
    return (
      <div class="cover" role="alert">
        <EmptyState icon={Unplug} title="Connection lost">
          <p>Your earlier edits are saved. This page reconnects by itself; if Weft has stopped, start it again.</p>
        </EmptyState>
      </div>
    );
  }
  if (noViewport.value !== null) {
    return (
      <div class="cover">
        <EmptyState icon={MonitorOff} title="The scene cannot be drawn here">
          <p>{noViewport.value}</p>
          <p>You can still edit in the outliner and the inspector.</p>
        </EmptyState>
      </div>
    );
  }
  return <ControlHints />;
}

function DropHint() {
  if (!dropHint.value) return null;
  return (
    <div class="drop-hint">
      <span>{dropHint.value}</span>
    </div>
  );
}

export function Viewport() {
  useLayoutEffect(() => reportInput(canvas.current!), []);
  useLayoutEffect(() => reportGameInput(canvas.current!), []);
  return (
    <div class="viewport" data-underlaid={underlaid.value}>
      <canvas
        ref={canvas}
        tabIndex={0}
        role="application"
        aria-label="3D viewport"
        data-testid="viewport"
        data-frames="0"
        onFocus={() => (viewportFocused.value = true)}
        onBlur={() => (viewportFocused.value = false)}
      />
      {!throughGame.value && <Pins />}
      {!throughGame.value && <Teammates />}
      <Overlay />
      <CommentTool />
      {!throughGame.value && <Tools />}
      {(lens.value ?? openPrefab.value ?? isPlaying.value) && <div class="looking" />}
      <div class="viewport-top">
        {!throughGame.value && (
          <div class="viewport-bars">
            <ToolOptions />
            <DisplayBar />
          </div>
        )}
        <div class="banners">
          <Banner />
          <EditingBanner />
          {!throughGame.value && <SightBanners />}
          <Progress />
        </div>
        {!throughGame.value && noViewport.value === null && <Compass />}
      </div>
      {isPlaying.value && showsTimings.value && <TimingsOverlay />}
      <DropHint />
    </div>
  );
}
