import { Archive, Check, ChevronDown, GitBranch, GitCompareArrows } from "lucide-preact";
import * as actions from "../actions/workspace";
import type { WorkspaceReport } from "../api/generated";
import { Distance, ReviewBadge } from "../panels/review/Standing";
import { goToWorkspace } from "../state/place";
import { archived, connected, workspaceName } from "../state/project";
import { openReview, workspace, workspaces } from "../state/workspaces";
import { IconButton } from "../widgets/Button";
import { ActionItem, moveFocus } from "../widgets/Menu";
import { Popover } from "../widgets/Popover";
import { useOpener } from "../widgets/useOpener";

function Entry({ report, close }: { report: WorkspaceReport; close: () => void }) {
  const { name, parent } = report;
  const current = name === workspaceName.value;
  const Icon = current ? Check : report.archived ? Archive : GitBranch;

  function go(where: (name: string) => void) {
    close();
    where(name);
  }

  return (
    <li>
      <button
        type="button"
        class="item"
        aria-current={current}
        onPointerMove={(event) => event.currentTarget.focus()}
        onClick={() => go(goToWorkspace)}
      >
        <span class="item-icon">
          <Icon />
        </span>
        <span class="item-label">{name}</span>
        <ReviewBadge report={report} />
        <Distance report={report} />
      </button>
      {parent && <IconButton icon={GitCompareArrows} label={`Review ${name}`} onClick={() => go(openReview)} />}
    </li>
  );
}

export function WorkspaceSwitcher() {
  const { anchor, close, button } = useOpener("dialog");
  const listed = [...workspaces.value].sort((first, second) => Number(first.archived) - Number(second.archived));
  const forBranch = [actions.update, actions.submit, archived.value ? actions.unarchive : actions.archive];
  if (!workspaceName.value) return null;
  return (
    <>
      <button
        type="button"
        class="ghost switcher"
        aria-label={`Workspace: ${workspaceName.value}`}
        data-tip="Switch workspace"
        data-branch={Boolean(workspace.value?.parent)}
        disabled={!connected.value}
        {...button}
      >
        <GitBranch />
        <span class="clip">{workspaceName.value}</span>
        {workspace.value && <Distance report={workspace.value} />}
        <ChevronDown />
      </button>
      {anchor && (
        <Popover role="dialog" label="Workspaces" anchor={anchor} onClose={close} onKeyDown={moveFocus}>
          <ul class="workspaces">
            {listed.map((report) => (
              <Entry key={report.id} report={report} close={close} />
            ))}
          </ul>
          <hr />
          {[actions.create, ...(workspace.value?.parent ? forBranch : [])].map((action, index) => (
            <ActionItem key={index} action={action} onChosen={close} />
          ))}
        </Popover>
      )}
    </>
  );
}
