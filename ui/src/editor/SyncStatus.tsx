import {
  CircleCheck,
  Download,
  Gamepad2,
  HardDrive,
  LoaderCircle,
  RefreshCw,
  TriangleAlert,
  Unplug,
  type LucideIcon,
} from "lucide-preact";
import type { StatusReport } from "../api/generated";
import { counted } from "../lib/words";
import { connection, status } from "../state/project";
import { Avatar } from "../widgets/Avatar";
import { Popover } from "../widgets/Popover";
import { useOpener } from "../widgets/useOpener";

const STATES = {
  saved: {
    Icon: HardDrive,
    label: "Saved here",
    help: "Every edit is on this computer's disk. Teammates get your work when they next connect.",
  },
  syncing: { Icon: RefreshCw, label: "Syncing", help: "Every edit is saved here, and changes are on their way." },
  synced: { Icon: CircleCheck, label: "Synced", help: "Everyone who is connected holds the same project as you." },
  connecting: { Icon: LoaderCircle, label: "Opening", help: "The project is being opened." },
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
      {report.problems.map((problem) => (
        <p key={problem} class="problem">
          {problem}
        </p>
      ))}
      <p class="hint">{report.folder}</p>
    </>
  );
}

export function SyncStatus() {
  const { anchor, close, button } = useOpener("dialog");
  const report = connection.value === "open" ? status.value : null;
  const state = report?.state ?? (connection.value === "lost" ? "lost" : "connecting");
  const { Icon, label, help } = STATES[state];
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
