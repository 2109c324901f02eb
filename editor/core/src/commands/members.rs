//! Members and invites.

use std::{cmp::Reverse, time::Duration};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_link::{Invitation, PersonId, Roster, Terms, unix_millis};

use crate::{Error, Person, Project, Result, Role, command};

/// The fewest digits by which a member or an invite can be named.
const SHORTEST_ID: usize = 4;

#[derive(Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Invite {
    pub role: Role,
    /// Seconds until it expires. Zero is never, and none is a week.
    #[ts(optional = nullable)]
    pub lifetime: Option<u32>,
    #[ts(as = "Option<bool>", optional)]
    pub single_use: bool,
}

impl From<Role> for Invite {
    fn from(role: Role) -> Self {
        Self { role, ..Self::default() }
    }
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Invited {
    pub ticket: String,
    /// The ticket as a `weft://` link.
    pub link: String,
    #[serde(flatten)]
    pub invite: InviteReport,
}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InviteReport {
    pub id: String,
    pub role: Role,
    pub inviter: Person,
    /// Seconds since 1970.
    #[ts(type = "number | null")]
    pub expires: Option<u64>,
    pub single_use: bool,
    pub used_by: Vec<Person>,
}

command!("invite": Invite => Invited, |Invite { role, lifetime, single_use }, project, _| {
    let (address, me, now) = (project.go_online()?.address(), project.user.home.identity(), unix_millis());
    let lifetime = Duration::from_secs(lifetime.map_or(7 * 86_400, u64::from));
    let expires = (!lifetime.is_zero()).then(|| now + lifetime.as_millis() as u64);
    let mut replica = project.replica.lock();
    let ticket = replica.update_roster(|it| it.invite(me, address, Terms { role: role.into(), expires, single_use }, now))??;
    let made = replica.roster().invitations().find(|it| Some(it.id) == ticket.invite_id());
    let invite = report(replica.roster(), made.ok_or_else(|| Error::refused("the invite was not recorded"))?);
    Ok(Invited { ticket: ticket.to_string(), link: ticket.to_link(), invite })
});

#[derive(Serialize, Deserialize, TS)]
pub struct Members {}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MemberList {
    pub members: Vec<Person>,
    pub removed: Vec<Person>,
    /// Those that still let someone in, the newest first.
    pub invites: Vec<InviteReport>,
}

command!("members": Members => MemberList, |_, project, _| Ok(list(project.replica.lock().roster())));

/// Also lets a removed member back in.
#[derive(Serialize, Deserialize, TS)]
pub struct SetRole {
    /// An id, the start of one, or a name.
    pub member: String,
    /// Null removes them.
    pub role: Option<Role>,
}

command!("setRole": SetRole => MemberList, |SetRole { member, role }, project, _| {
    project.govern(|roster| {
        let (person, role) = (find_person(roster, &member)?, role.map(Into::into));
        Ok(roster.assign(project.user.home.identity(), person, role, unix_millis())?)
    })
});

#[derive(Serialize, Deserialize, TS)]
pub struct WithdrawInvite {
    /// An id, the start of one, or the ticket itself.
    pub invite: String,
}

command!("withdrawInvite": WithdrawInvite => MemberList, |WithdrawInvite { invite }, project, _| {
    let of_ticket = invite.parse::<weft_link::Ticket>().ok().and_then(|ticket| ticket.invite_id());
    let id = of_ticket.map_or_else(|| invite.trim().to_lowercase(), |id| id.to_string());
    project.govern(|roster| {
        let found = roster.invitations().filter(|it| id.len() >= SHORTEST_ID && it.id.to_string().starts_with(&id));
        let invitation = only(found.collect(), "invite", &id, "weft invite list")?;
        Ok(roster.withdraw(project.user.home.identity(), &invitation)?)
    })
});

impl Project {
    fn govern(&self, edit: impl FnOnce(&mut Roster) -> Result<()>) -> Result<MemberList> {
        let mut replica = self.replica.lock();
        replica.update_roster(edit)??;
        Ok(list(replica.roster()))
    }
}

fn list(roster: &Roster) -> MemberList {
    let mut members: Vec<_> = roster.members().collect();
    members.sort_by_key(|member| Reverse(member.role));
    let mut invites: Vec<_> = roster.invitations().filter(|it| it.is_open(unix_millis())).collect();
    invites.sort_by_key(|invite| Reverse(invite.made));
    MemberList {
        members: members.iter().map(|member| Person::new(roster, member.id)).collect(),
        removed: roster.former_members().map(|id| Person::new(roster, id)).collect(),
        invites: invites.into_iter().map(|invite| report(roster, invite)).collect(),
    }
}

fn report(roster: &Roster, Invitation { id, inviter, terms, used_by, .. }: Invitation) -> InviteReport {
    InviteReport {
        id: id.to_string(),
        role: terms.role.into(),
        inviter: Person::new(roster, inviter),
        expires: terms.expires.map(|millis| millis.div_ceil(1000)),
        single_use: terms.single_use,
        used_by: used_by.into_iter().map(|person| Person::new(roster, person)).collect(),
    }
}

/// People choose their own names, so an id goes before any name that looks like it.
fn find_person(roster: &Roster, text: &str) -> Result<PersonId> {
    let wanted = text.trim().to_lowercase();
    let everyone = || roster.members().map(|member| member.id).chain(roster.former_members());
    let mut found: Vec<_> =
        everyone().filter(|id| wanted.len() >= SHORTEST_ID && id.to_string().starts_with(&wanted)).collect();
    if found.is_empty() {
        found.extend(everyone().filter(|&id| Person::new(roster, id).name.to_lowercase() == wanted));
    }
    only(found, "member", text, "weft members")
}

fn only<T>(mut found: Vec<T>, noun: &str, name: &str, command: &str) -> Result<T> {
    match (found.pop(), found.len()) {
        (Some(only), 0) => Ok(only),
        (Some(_), _) => {
            Err(Error::invalid(format!("{name:?} could be more than one {noun}; give an id from `{command}`")))
        }
        (None, _) => Err(Error::not_found(format!("there is no {noun} {name:?}; `{command}` gives their ids"))),
    }
}
