import {
  CircleArrowUp,
  CircleCheck,
  Download,
  Gamepad2,
  HardDrive,
  LoaderCircle,
  RefreshCw,
  ShieldX,
  TimerOff,
  TriangleAlert,
  Unplug,
  type LucideIcon,
} from "lucide-preact";
import type { StatusReport } from "../api/generated";
import { counted } from "../lib/words";
import { connection, status } from "../state/project";
import { Avatar } from "../widgets/Avatar";
import { Meter } from "../widgets/Meter";
import { Popover } from "../widgets/Popover";
import { useOpener } from "../widgets/useOpener";

const ICONS: Record<StatusReport["state"], LucideIcon> = {
  offline: HardDrive,
  connecting: LoaderCircle,
  syncing: RefreshCw,
  synced: CircleCheck,
  accessDenied: ShieldX,
  inviteExpired: TimerOff,
  versionTooOld: CircleArrowUp,
};

/** How the page stands with its own Weft, while it has no report of how that stands with the team. */
const WITHOUT_REPORT = {
  opening: { Icon: LoaderCircle, label: "Opening", help: "The project is being opened." },
  lost: { Icon: Unplug, label: "Connection lost", help: "This page cannot reach Weft. Your earlier edits are saved." },
};

interface Extra {
  Icon: LucideIcon;
  count: number;
  text: string;
  warning?: boolean;
}

function extrasOf({ missingFiles, players, problems }: StatusReport): Extra[] {
  return [
    { Icon: Download, count: missingFiles, text: `${counted(missingFiles, "file")} on the way` },
    { Icon: Gamepad2, count: players, text: `${counted(players, "player")} following` },
    { Icon: TriangleAlert, count: problems.length, text: counted(problems.length, "problem"), warning: true },
  ].filter((extra) => extra.count > 0);
}

function Details({ report }: { report: StatusReport }) {
  return (
    <>
      {report.peers.length > 0 && (
        <ul class="people">
          {report.peers.map(({ device, person, synced }) => (
            <li key={device}>
              <Avatar person={person} />
              <span class="clip">{person.name}</span>
              <span class="end">{synced ? "Up to date" : "Catching up"}</span>
            </li>
          ))}
        </ul>
      )}
      {extrasOf(report).map(({ Icon, text, warning }) => (
        <p key={text} class="extra" data-warning={warning}>
          <Icon />
          {text}
        </p>
      ))}
      {report.transfers.map(({ file, received, size }) => (
        <Meter key={file} label={file} received={received} size={size} />
      ))}
      {report.problems.map((problem) => (
        <p key={problem} class="problem">
          {problem}
        </p>
      ))}
      <p class="hint">Every edit is saved in {report.folder}</p>
    </>
  );
}

export function SyncStatus() {
  const { anchor, close, button } = useOpener("dialog");
  const report = connection.value === "open" ? status.value : null;
  const own = connection.value === "lost" ? "lost" : "opening";
  const state = report?.state ?? own;
  const { Icon, label, help } = report
    ? { Icon: ICONS[report.state], label: report.headline, help: report.advice }
    : WITHOUT_REPORT[own];
  return (
    <>
      <button type="button" class="ghost sync" data-state={state} data-tip={help} {...button}>
        <Icon />
        <span data-testid="sync-state">{label}</span>
        {report &&
          extrasOf(report).map(({ Icon, count, text, warning }) => (
            <span key={text} class="extra" role="img" aria-label={text} data-tip={text} data-warning={warning}>
              <Icon />
              {count}
            </span>
          ))}
      </button>
      {anchor && (
        <Popover role="dialog" label="Status" anchor={anchor} onClose={close}>
          <div class="sync-details">
            <strong>{label}</strong>
            <p>{help}</p>
            {report && <Details report={report} />}
          </div>
        </Popover>
      )}
    </>
  );
}
