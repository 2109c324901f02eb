import { useSignalEffect } from "@preact/signals";
import { Pause, Play, StepForward } from "lucide-preact";
import * as actions from "../../actions/debug";
import { start } from "../../actions/play";
import { call } from "../../api/client";
import type { Probe, RuntimeEntry, RuntimeMode } from "../../api/generated";
import { attached, mode, probe, report, runtime, setMode, silence, stop } from "../../state/debugger";
import { game } from "../../state/play";
import { stored } from "../../state/stored";
import { notifyError } from "../../state/toasts";
import { ActionButton, Button, IconButton, performing } from "../../widgets/Button";
import { MoreButton } from "../../widgets/MoreButton";
import { Picker } from "../../widgets/Picker";
import { Segments } from "../../widgets/Segments";
import { Entities } from "./Entities";
import { Moments } from "./Moments";
import { Profiler } from "./Profiler";
import { Scrubber } from "./Scrubber";
import { Stack } from "./Stack";
import { State } from "./State";
import { useAudience, usePolled } from "./useAudience";

const LISTING_MS = 2000;
const VIEWS = { Entities, State, Stack, Profile: Profiler, Moments };
const view = stored<keyof typeof VIEWS>("debug.view", "Entities");

const MODES: { value: RuntimeMode; label: string; tip: string }[] = [
  { value: "off", label: "Off", tip: "Costs nothing" },
  { value: "observe", label: "Observe", tip: "Times each frame" },
  { value: "record", label: "Record", tip: "Keeps each tick, to go back to" },
];

function describe({ person, kind, workspace, scene }: RuntimeEntry) {
  const where = `${workspace}, ${scene.replace(/^Scenes\/|\.usda$/g, "")}`;
  return `${person.name}'s ${kind === "editor" ? "editor" : "player"} (${where})`;
}

function Runtimes() {
  const listed = usePolled("runtimes", () => call("listRuntimes", {}), LISTING_MS)?.runtimes ?? [];
  const others = listed.filter(({ id }) => id !== game.value?.runtime);
  return (
    <Picker
      label="Game to debug"
      value={attached.value?.id ?? ""}
      unknown="A game that has gone"
      options={[{ value: "", label: "This viewport" }, ...others.map((it) => ({ value: it.id, label: describe(it) }))]}
      onPick={(id) => (attached.value = others.find((it) => it.id === id) ?? null)}
    />
  );
}

function Transport() {
  const ask = (question: Probe) => () => void probe(question).catch(notifyError);
  if (stop.value)
    return Object.values(actions.goes).map((action) => <ActionButton key={action.label} action={action} />);
  const [disabled, isPaused] = [report.value === null, report.value?.paused];
  return (
    <>
      <IconButton
        icon={isPaused ? Play : Pause}
        label={isPaused ? "Resume this game" : "Pause this game"}
        disabled={disabled}
        onClick={ask({ kind: isPaused ? "resume" : "pause" })}
      />
      <IconButton
        icon={StepForward}
        label="Step this game"
        disabled={disabled}
        onClick={ask({ kind: "step", ticks: 1 })}
      />
    </>
  );
}

function Body() {
  const View = VIEWS[view.value] ?? Entities;
  if (View !== Moments && (runtime.value === null || (attached.value && silence.value))) {
    return (
      <div class="empty">
        <p>{attached.value ? silence.value : "No game runs in this viewport. Play, or choose a player above."}</p>
        <Button icon={Play} {...performing(start)}>
          Play here
        </Button>
      </div>
    );
  }
  return <View key={runtime.value} />;
}

export function Debug() {
  useAudience();
  useSignalEffect(() => void (stop.value && (view.value = "Stack")));
  const views = Object.keys(VIEWS).map((name) => ({ value: name as keyof typeof VIEWS, label: name }));
  return (
    <div class="debug">
      <div class="debug-bar" role="toolbar" aria-label="Debugger">
        <Runtimes />
        <Transport />
        <Segments label="Debugging mode" value={mode.value} options={MODES} onPick={setMode} />
        <Scrubber />
        <ActionButton action={actions.copyMoment} />
        <MoreButton
          label="More of the debugger"
          groups={[
            [actions.saveCapsule, actions.openCapsule, actions.grabFrame],
            [actions.timings, actions.clearBreakpoints],
          ]}
        />
      </div>
      <div class="debug-body">
        <Segments label="What to show" value={view.value} options={views} onPick={(name) => (view.value = name)} />
        <Body />
      </div>
    </div>
  );
}
