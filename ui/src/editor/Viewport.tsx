import { MessageCirclePlus, MonitorOff, Redo2, Undo2, Unplug, X } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { tool } from "../actions/comment";
import { redo, undo } from "../actions/edit";
import { send } from "../api/view";
import { commenting } from "../state/comments";
import { uploading } from "../state/importing";
import { isPlaying, throughGame, viewportFocused } from "../state/play";
import { busy, connection, lens, noViewport, openPrefab } from "../state/project";
import { canvas, dropHint, underlaid } from "../state/viewport";
import { IconButton, performing, Spinner } from "../widgets/Button";
import { EmptyState } from "../widgets/EmptyState";
import { Banner } from "./Banner";
import { ControlHints } from "./ControlHints";
import { DisplayBar } from "./DisplayBar";
import { EditingBanner } from "./EditingBanner";
import { reportGameInput } from "./gameInput";
import { CommentTool, Pins } from "./Pins";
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

function Tools() {
  return (
    <div class="tools" role="group" aria-label="Tools">
      <IconButton icon={Undo2} label={undo.label} {...performing(undo)} />
      <IconButton icon={Redo2} label={redo.label} {...performing(redo)} />
      <hr />
      <IconButton
        icon={MessageCirclePlus}
        label={tool.label}
        aria-pressed={commenting.value !== null}
        {...performing(tool)}
      />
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
      <Overlay />
      <CommentTool />
      {!throughGame.value && <Tools />}
      {(lens.value ?? openPrefab.value ?? isPlaying.value) && <div class="looking" />}
      <div class="viewport-top">
        {!throughGame.value && <DisplayBar />}
        <div class="banners">
          <Banner />
          <EditingBanner />
          <Progress />
        </div>
      </div>
      <DropHint />
    </div>
  );
}
