import { Ticket, UserMinus } from "lucide-preact";
import type { Action } from "../actions/action";
import type { InviteReport, MemberList, Person, Role } from "../api/generated";
import { until } from "../lib/time";
import { humanize } from "../lib/words";
import { myRole, status } from "../state/project";
import { Avatar } from "../widgets/Avatar";
import { Button } from "../widgets/Button";
import { MenuButton } from "../widgets/Picker";

const ROLES: Role[] = ["owner", "editor", "viewer", "player", "relay"];

const isMe = ({ id }: Person) => id === status.value?.me.id;

function presence(person: Person): string {
  if (isMe(person)) return "You";
  return status.value?.peers.some((peer) => peer.person.id === person.id) ? "Connected" : "";
}

/** Null removes them. */
type Assign = (member: string, role: Role | null) => void;

function choices(person: Person, assign: Assign): Action[] {
  const give = (role: Role): Action => ({
    label: humanize(role),
    checked: () => person.role === role,
    run: () => person.role === role || assign(person.id, role),
  });
  const remove: Action = { label: "Remove from the project", icon: UserMinus, run: () => assign(person.id, null) };
  if (isMe(person)) return ROLES.slice(0, 3).map(give);
  return person.role ? [...ROLES.map(give), remove] : ROLES.map(give);
}

export function Members({ members, removed, onAssign }: MemberList & { onAssign: Assign }) {
  const isOnlyOwner = myRole.value === "owner" && members.filter(({ role }) => role === "owner").length === 1;
  return (
    <div class="labelled">
      <span>Members</span>
      <ul class="people" aria-label="Members">
        {[...members, ...removed].map((person) => {
          const role = humanize(person.role ?? "removed");
          return (
            <li key={person.id} data-removed={!person.role}>
              <Avatar person={person} />
              <span class="clip" data-tip={`Key ${person.id.slice(0, 16)}`}>
                {person.name}
              </span>
              <span class="hint">{presence(person)}</span>
              <span class="end">
                {myRole.value === "owner" ? (
                  <MenuButton label={`Role of ${person.name}`} shown={role} choices={choices(person, onAssign)} />
                ) : (
                  role
                )}
              </span>
            </li>
          );
        })}
      </ul>
      {isOnlyOwner && members.some(({ role }) => role === "editor") && (
        <p class="hint">Make a second owner, so that one lost computer cannot strand the project.</p>
      )}
    </div>
  );
}

function describe({ inviter, expires, singleUse, usedBy }: InviteReport): string {
  return [
    !isMe(inviter) && `from ${inviter.name}`,
    expires === null ? "never expires" : `expires ${until(expires, Date.now() / 1000)}`,
    singleUse && "for one person",
    usedBy.length > 0 && `used by ${usedBy.length}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function OpenInvites({ invites, onWithdraw }: MemberList & { onWithdraw: (id: string) => void }) {
  if (invites.length === 0) return null;
  return (
    <div class="labelled">
      <span>Open invites</span>
      <ul class="people invites" aria-label="Open invites">
        {invites.map((invite) => (
          <li key={invite.id}>
            <Ticket />
            <span>{humanize(invite.role)}</span>
            <span class="hint clip">{describe(invite)}</span>
            {(myRole.value === "owner" || (myRole.value === "editor" && isMe(invite.inviter))) && (
              <span class="end">
                <Button onClick={() => onWithdraw(invite.id)}>Withdraw</Button>
              </span>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}
