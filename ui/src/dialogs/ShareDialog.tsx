import { Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { Invited, Role } from "../api/generated";
import { myRole, status } from "../state/project";
import { useQuery } from "../state/query";
import { Button } from "../widgets/Button";
import { Choices, type Choice } from "../widgets/Choices";
import { Dialog } from "../widgets/Dialog";
import { Picker } from "../widgets/Picker";
import { useTask } from "../widgets/useTask";
import { InBrowser } from "./InBrowser";
import { Invite } from "./Invite";
import { Members, OpenInvites } from "./Members";

const EDITOR: Choice<Role> = { value: "editor", label: "Editor", help: "Changes anything." };
const VIEWER: Choice<Role> = { value: "viewer", label: "Viewer", help: "Looks and comments." };
const PLAYER: Choice<Role> = { value: "player", label: "Player", help: "Only plays, live." };
const RELAY: Choice<Role> = { value: "relay", label: "Relay", help: "Keeps a copy online." };
const INVITABLE: Partial<Record<Role, Choice<Role>[]>> = { owner: [EDITOR, VIEWER, PLAYER, RELAY], editor: [PLAYER] };

const DAY = 86_400;
const LIFETIMES = [
  { value: 3600, label: "Expires in an hour" },
  { value: DAY, label: "Expires in a day" },
  { value: 7 * DAY, label: "Expires in a week" },
  { value: 30 * DAY, label: "Expires in 30 days" },
  { value: 0, label: "Never expires" },
];

export function ShareDialog() {
  const roles = (myRole.value && INVITABLE[myRole.value]) ?? [];
  const [role, setRole] = useState(roles[0]?.value);
  const [terms, setTerms] = useState({ lifetime: 7 * DAY, singleUse: false });
  const [made, setMade] = useState<Record<string, Invited>>({});
  const { busy, error, run } = useTask();
  const team = useQuery("members", () => call("members", {}));
  const key = JSON.stringify([role, terms]);
  const invite = made[key];

  async function create(role: Role) {
    setMade({ ...made, [key]: await call("invite", { role, ...terms }) });
  }

  async function withdraw(id: string) {
    await call("withdrawInvite", { invite: id });
    setMade(Object.fromEntries(Object.entries(made).filter(([, it]) => it.id !== id)));
  }

  return (
    <Dialog title={`Share ${status.value?.project ?? "project"}`} error={error ?? team.error}>
      {role && <Choices label="Invite someone as" value={role} choices={roles} onChange={setRole} />}
      {myRole.value !== "owner" && <p class="hint">Only an owner can invite editors and viewers, and change roles.</p>}
      {role && (
        <div class="inline terms">
          <Picker
            label="Expiry"
            value={terms.lifetime}
            options={LIFETIMES}
            onPick={(lifetime) => setTerms({ ...terms, lifetime })}
          />
          <label class="line">
            <input
              type="checkbox"
              checked={terms.singleUse}
              onChange={() => setTerms({ ...terms, singleUse: !terms.singleUse })}
            />
            For one person
          </label>
          {!invite && (
            <Button primary data-first icon={Link} busy={busy} onClick={() => run(() => create(role))}>
              Create invite
            </Button>
          )}
        </div>
      )}
      {invite && <Invite key={invite.id} ticket={invite.link} role={invite.role} />}
      {invite?.role === "player" && <InBrowser ticket={invite.ticket} />}
      <hr />
      {team.data && (
        <Members {...team.data} onAssign={(member, role) => run(() => call("setRole", { member, role }))} />
      )}
      {team.data && <OpenInvites {...team.data} onWithdraw={(id) => run(() => withdraw(id))} />}
    </Dialog>
  );
}
