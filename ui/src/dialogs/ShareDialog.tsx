import { Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Role } from "../api/generated";
import { myRole, status } from "../state/project";
import { Button } from "../widgets/Button";
import { Choices, type Choice } from "../widgets/Choices";
import { Dialog } from "../widgets/Dialog";
import { useTask } from "../widgets/useTask";
import { Invite } from "./Invite";
import { Members } from "./Members";

const EDITOR: Choice<Role> = { value: "editor", label: "Editor", help: "Can change anything." };
const VIEWER: Choice<Role> = { value: "viewer", label: "Viewer", help: "Can look, but not edit." };
const PLAYER: Choice<Role> = { value: "player", label: "Player", help: "Can only play, live." };
const INVITABLE: Partial<Record<Role, Choice<Role>[]>> = { owner: [EDITOR, VIEWER, PLAYER], editor: [PLAYER] };

export function ShareDialog() {
  const roles = (myRole.value && INVITABLE[myRole.value]) ?? [];
  const [role, setRole] = useState(roles[0]?.value);
  const [tickets, setTickets] = useState<Partial<Record<Role, string>>>({});
  const { busy, error, run } = useTask();
  const ticket = role && tickets[role];

  async function invite(role: Role) {
    const { ticket } = await call("invite", { role });
    setTickets({ ...tickets, [role]: ticket });
  }

  return (
    <Dialog title={`Share ${status.value?.project ?? "project"}`} error={error}>
      {role && <Choices label="Invite someone as" value={role} choices={roles} onChange={setRole} />}
      {myRole.value !== "owner" && <p class="hint">Only an owner can invite editors and viewers.</p>}
      {role && ticket && <Invite key={ticket} ticket={ticket} role={role} />}
      {role && !ticket && (
        <Button primary data-first icon={Link} busy={busy} onClick={() => run(() => invite(role))}>
          Create invite
        </Button>
      )}
      <hr />
      <Members />
    </Dialog>
  );
}
