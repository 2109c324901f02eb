import { Square, StepForward } from "lucide-preact";
import { pause, start, step, stop } from "../actions/play";
import { isPaused, isPlaying } from "../state/play";
import { IconButton, performing } from "../widgets/Button";

export function Transport() {
  const first = isPlaying.value ? pause : start;
  return (
    <div class="transport" role="group" aria-label="Game" data-playing={isPlaying.value} data-paused={isPaused.value}>
      <IconButton icon={first.icon!} label={first.label} {...performing(first)} />
      <IconButton icon={StepForward} label={step.label} {...performing(step)} />
      <IconButton icon={Square} label={stop.label} {...performing(stop)} />
    </div>
  );
}
