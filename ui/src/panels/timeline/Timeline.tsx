import { Circle, Clapperboard, Pause, Play, Scissors, SkipBack, Trash2, Video } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { add } from "../../actions/add";
import type { Easing, TimelineEntry } from "../../api/generated";
import { apply } from "../../state/edits";
import { isPlaying } from "../../state/play";
import { canEdit, connected, inspected } from "../../state/project";
import { closeTimeline, editKeys, openTimeline, playhead, scrub, scrubbing, timelines } from "../../state/timeline";
import { Button, IconButton, performing } from "../../widgets/Button";
import { NumberField, settingOf } from "../../widgets/NumberField";
import { Picker } from "../../widgets/Picker";
import { changeKey, chosen, moveKey, removeKey } from "./chosen";
import { Sheet } from "./Sheet";

const LONGEST = 3600;

const EASINGS: { value: Easing; label: string }[] = [
  { value: "linear", label: "Linear" },
  { value: "smooth", label: "Smooth" },
  { value: "ease_in", label: "Ease in" },
  { value: "ease_out", label: "Ease out" },
  { value: "step", label: "Step" },
];

function Transport({ duration }: TimelineEntry) {
  const { playing, recording } = scrubbing.value;
  const moveTo = (seconds: number) => scrub({ seconds, playing: false });
  return (
    <>
      <IconButton icon={SkipBack} label="Go to the start" onClick={() => moveTo(0)} />
      <IconButton
        icon={playing ? Pause : Play}
        label={playing ? "Pause the timeline" : "Play the timeline"}
        onClick={() => scrub({ playing: !playing, seconds: playhead.value >= duration ? 0 : playhead.value })}
      />
      <IconButton
        icon={Circle}
        label="Record"
        data-tip="Record: every edit becomes a key at the playhead"
        data-recording={recording}
        aria-pressed={recording}
        disabled={!canEdit.value}
        onClick={() => scrub({ recording: !recording })}
      />
      <NumberField
        {...settingOf("Time", Number(playhead.value.toFixed(2)), moveTo)}
        onPreview={moveTo}
        range={{ min: 0, max: duration, unit: "s" }}
      />
    </>
  );
}

function Cuts() {
  const { active } = inspected.value;
  const camera = active && "Camera" in active.components ? active : null;
  const { cuts } = scrubbing.value;
  return (
    <>
      <IconButton
        icon={Scissors}
        label="Cut to the selected camera"
        disabled={!camera || !canEdit.value}
        onClick={() =>
          camera && editKeys(`Cut to ${camera.name}`, camera.id, "cut", { time: playhead.value, value: true })
        }
      />
      <IconButton
        icon={Video}
        label="Follow the camera cuts"
        aria-pressed={cuts}
        onClick={() => scrub({ cuts: !cuts })}
      />
    </>
  );
}

function KeyTools() {
  const subject = chosen.value;
  if (!subject) return null;
  const { key, track } = subject;
  return (
    <fieldset class="key-tools line" disabled={!canEdit.value}>
      <span class="hint">Key</span>
      <NumberField
        {...settingOf("Time of the key", Number(key.time.toFixed(2)), (to) => moveKey(subject, to))}
        range={{ min: 0, max: LONGEST, unit: "s" }}
      />
      {track.field === "cut" ? (
        <Picker
          label="Cut"
          value={key.value !== 0}
          options={[
            { value: true, label: "To it" },
            { value: false, label: "Back" },
          ]}
          onPick={(value) => changeKey("Change cut", subject, { value })}
        />
      ) : (
        <Picker
          label="Easing"
          value={key.easing}
          options={EASINGS}
          onPick={(easing) => changeKey("Set easing", subject, { easing })}
        />
      )}
      <IconButton icon={Trash2} label="Remove the key" onClick={() => removeKey(subject)} />
    </fieldset>
  );
}

function Bar({ timeline }: { timeline: TimelineEntry }) {
  const setLength = (duration: number) =>
    apply("Set duration", { op: "set", entity: timeline.id, component: "Timeline", data: { duration } });
  return (
    <div class="timeline-bar line">
      <Picker
        label="Timeline"
        value={timeline.id}
        options={timelines.value.map(({ id, name }) => ({ value: id, label: name }))}
        onPick={(id) => scrub({ timeline: id, seconds: 0, playing: false })}
      />
      <Transport {...timeline} />
      <span class="hint">of</span>
      <fieldset disabled={!canEdit.value}>
        <NumberField
          {...settingOf("Length", timeline.duration, setLength)}
          range={{ min: 0.01, max: LONGEST, unit: "s" }}
        />
      </fieldset>
      <Cuts />
      <KeyTools />
    </div>
  );
}

/** The viewport shows the playhead's moment for as long as this is on screen. */
export function Timeline() {
  const selected = timelines.value.find(({ id }) => id === inspected.value.active?.id)?.id;
  const open = openTimeline.value;
  const wanted = selected ?? open?.id ?? timelines.value[0]?.id ?? null;
  const isConnected = connected.value;
  useEffect(() => {
    if (isConnected) scrub(wanted === open?.id ? {} : { timeline: wanted, seconds: 0, playing: false });
  }, [wanted, isConnected]);
  useEffect(() => closeTimeline, []);

  if (isPlaying.value) {
    return (
      <div class="empty">
        <p>The game is playing its timelines. Stop it to scrub one.</p>
      </div>
    );
  }
  if (!open) {
    return (
      <div class="empty">
        <p>A timeline changes fields over time, and cuts between cameras.</p>
        <Button icon={Clapperboard} {...performing(add.timeline)}>
          Add a timeline
        </Button>
      </div>
    );
  }
  return (
    <div class="timeline">
      <Bar timeline={open} />
      <Sheet duration={open.duration} />
    </div>
  );
}
