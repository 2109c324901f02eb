import { CircleAlert, CircleDot, Gamepad2, Hand, Orbit, Pause, Play, Save } from "lucide-preact";
import { copyMoment } from "../actions/debug";
import { shortcutOf } from "../actions/keymap";
import { editorCamera, hold, keep, record, showConsole } from "../actions/play";
import { counted } from "../lib/words";
import { errorCount } from "../state/console";
import { camera, game, hasUnkept, heldChanges, holding, isPaused, secondsOf, throughGame } from "../state/play";
import { canWrite, status } from "../state/project";
import { ActionButton, Button, IconButton, performing } from "../widgets/Button";

function Clock() {
  const ticks = game.value?.ticks ?? 0;
  return (
    <span class="clock" data-testid="ticks" data-ticks={ticks}>
      {isPaused.value ? `Tick ${ticks.toLocaleString("en")}` : `${secondsOf(ticks, 1)} s`}
    </span>
  );
}

function Cameras() {
  const lacking = camera.value === "game" && !throughGame.value;
  const choice = (value: typeof camera.value) => ({
    "aria-pressed": camera.value === value,
    "data-shortcut": shortcutOf(editorCamera),
    onClick: () => (camera.value = value),
  });
  return (
    <div class="cameras" role="group" aria-label="Camera">
      <button
        type="button"
        aria-label="Game camera"
        data-tip={lacking ? "The game has no active camera, so this is the editor's" : "See what a player sees"}
        {...choice("game")}
      >
        <Gamepad2 />
        <span class="roomy">Game</span>
      </button>
      <button type="button" aria-label="Editor camera" data-tip="Look round, select and drag" {...choice("editor")}>
        <Orbit />
        <span class="roomy">Editor</span>
      </button>
    </div>
  );
}

function Hold() {
  const count = heldChanges.value;
  if (!holding.value && !status.value?.peers.length) return null;
  const tip = holding.value
    ? `Holding ${counted(count, "change")} by teammates. Click to let them in.`
    : hold.longLabel;
  return (
    <button
      type="button"
      class="ghost"
      aria-label={hold.label}
      aria-pressed={holding.value}
      data-tip={tip}
      {...performing(hold)}
    >
      <Hand />
      {holding.value ? `${count} held` : <span class="roomy">Hold</span>}
    </button>
  );
}

/** Lies above the viewport for as long as a game runs. */
export function PlayBar() {
  const keepTip = hasUnkept.value
    ? "Store your marked edits as one undo step. Stop drops them otherwise."
    : "Edits that you make now are marked, and Stop drops them unless you keep them.";
  return (
    <div class="play-bar" role="group" aria-label="Running game">
      <span class="play-state" role="status">
        {isPaused.value ? <Pause /> : <Play />}
        {game.value?.stop ? "At a breakpoint" : isPaused.value ? "Paused" : "Playing"}
      </span>
      <Clock />
      {errorCount.value > 0 && (
        <button
          type="button"
          class="ghost errors"
          aria-label={counted(errorCount.value, "script error")}
          data-tip={showConsole.label}
          {...performing(showConsole)}
        >
          <CircleAlert />
          {errorCount.value}
        </button>
      )}
      <span class="gap" />
      <Cameras />
      <Hold />
      <ActionButton action={copyMoment} />
      <IconButton icon={CircleDot} label="Save input as a scenario" {...performing(record)} />
      {canWrite.value && (
        <Button icon={Save} aria-label="Keep" data-tip={keepTip} data-unkept={hasUnkept.value} {...performing(keep)}>
          <span class="snug">Keep</span>
        </Button>
      )}
    </div>
  );
}
