//! Who belongs to a project, worked out from signed statements.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Address, Denial, DeviceId, Greeting, Identity, PersonId, Profile, ProjectId, Role, Statement, Ticket,
    statement::Claim,
};

/// How many peers a ticket names, the inviter first.
const PEERS_IN_TICKET: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub id: PersonId,
    pub role: Role,
}

/// What a statement is about. The roster keeps one statement for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Founding,
    Invite { key: PersonId },
    Acceptance { key: PersonId, person: PersonId },
    Profile(PersonId),
    Device(PersonId, DeviceId),
}

#[derive(Clone, Copy, Debug)]
struct Standing {
    role: Role,
    /// The key of the invite that gave the role. The founder has none.
    invite: Option<PersonId>,
}

/// A project's members, their profiles and their devices. It only grows, and merges in any order.
#[derive(Clone, Debug)]
pub struct Roster {
    project: ProjectId,
    statements: BTreeMap<Topic, Statement>,
    members: BTreeMap<PersonId, Standing>,
}

impl Roster {
    /// A roster that knows nobody yet.
    pub fn new(project: ProjectId) -> Self {
        Self { project, statements: BTreeMap::new(), members: BTreeMap::new() }
    }

    /// Starts a project, owned by `founder`.
    pub fn found(founder: &Identity, nonce: [u8; 16]) -> Self {
        let mut roster = Self::new(ProjectId::founded_by(founder.id(), nonce));
        roster.declare(founder, Claim::Found { nonce });
        roster
    }

    pub fn project(&self) -> ProjectId {
        self.project
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.statements.values()
    }

    pub fn role(&self, person: PersonId) -> Option<Role> {
        self.members.get(&person).map(|standing| standing.role)
    }

    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.members.iter().map(|(&id, standing)| Member { id, role: standing.role })
    }

    pub fn profile(&self, person: PersonId) -> Option<&Profile> {
        match &self.statements.get(&Topic::Profile(person))?.claim {
            Claim::Profile { profile, .. } => Some(profile),
            _ => None,
        }
    }

    /// Every known copy of the project, and whose it is.
    pub fn devices(&self) -> impl Iterator<Item = (PersonId, &Address)> {
        self.statements().filter_map(|statement| match &statement.claim {
            Claim::Device { address, .. } => Some((statement.signer, address)),
            _ => None,
        })
    }

    /// Takes in the statements that are truly signed, by someone entitled to make them. Returns whether any was new.
    pub fn merge(&mut self, statements: impl IntoIterator<Item = Statement>) -> bool {
        let is_news = |statement: &Statement| self.supersedes(statement) && statement.is_signed_for(self.project);
        let mut waiting: Vec<Statement> = statements.into_iter().filter(is_news).collect();
        let mut changed = false;
        // One statement can entitle another that came before it.
        loop {
            let before = waiting.len();
            waiting.retain(|statement| !self.take(statement));
            if waiting.len() == before {
                return changed;
            }
            changed = true;
        }
    }

    /// Returns whether it differs from the profile that was there.
    pub fn set_profile(&mut self, person: &Identity, profile: Profile, unix_millis: u64) -> bool {
        let version = self.next_version(Topic::Profile(person.id()), unix_millis);
        self.profile(person.id()) != Some(&profile) && self.declare(person, Claim::Profile { profile, version })
    }

    /// Says where one of `person`'s copies can be reached. Returns whether that is news.
    pub fn set_address(&mut self, person: &Identity, address: Address, unix_millis: u64) -> bool {
        let version = self.next_version(Topic::Device(person.id(), address.id), unix_millis);
        let known = self.devices().any(|device| device == (person.id(), &address));
        !known && self.declare(person, Claim::Device { address, version })
    }

    /// Makes an invite that leads to `inviter`'s copy at `address`. `None` if their role does not allow it.
    pub fn invite(&mut self, inviter: &Identity, address: Address, role: Role, key: Identity) -> Option<Ticket> {
        self.declare(inviter, Claim::Invite { key: key.id(), role }).then(|| {
            let others = self.devices().map(|(_, other)| other).filter(|other| other.id != address.id).cloned();
            // A player follows the copy that invited it, so that copy can find it again.
            let count = if role == Role::Player { 1 } else { PEERS_IN_TICKET };
            let peers = [address.clone()].into_iter().chain(others).take(count).collect();
            Ticket::new(self.project, role, Some(key), peers)
        })
    }

    /// What `person` says first on a link from `device`: enough to show that they belong, and no more.
    pub fn greeting(&self, person: &Identity, device: DeviceId, ticket: Option<&Ticket>) -> Greeting {
        let mut proof: Vec<Statement> = ticket.and_then(|ticket| ticket.accept(person.id())).into_iter().collect();
        let mut visited = BTreeSet::new();
        let mut member = person.id();
        while let Some(key) = self.members.get(&member).and_then(|standing| standing.invite)
            && let Some(invite) = self.statements.get(&Topic::Invite { key })
            && visited.insert(member)
        {
            proof.extend(self.statements.get(&Topic::Acceptance { key, person: member }).cloned());
            proof.push(invite.clone());
            member = invite.signer;
        }
        proof.extend(self.statements.get(&Topic::Founding).cloned());
        let device = Statement::new(self.project, person, Claim::Device { address: device.into(), version: 0 });
        Greeting { project: self.project, device, proof }
    }

    /// Says who is at the other end of a link. A denial leaves the roster without a word from them.
    pub fn admit(&mut self, greeting: Greeting, remote: DeviceId) -> Result<Member, Denial> {
        if greeting.project != self.project {
            return Err(Denial::OtherProject);
        }
        let names_remote = matches!(&greeting.device.claim, Claim::Device { address, .. } if address.id == remote);
        if !names_remote || !greeting.device.is_signed_for(self.project) {
            return Err(Denial::NotInvited);
        }
        self.merge(greeting.proof);
        let id = greeting.device.signer;
        self.role(id).map(|role| Member { id, role }).ok_or(Denial::NotInvited)
    }

    fn declare(&mut self, signer: &Identity, claim: Claim) -> bool {
        self.take(&Statement::new(self.project, signer, claim))
    }

    fn next_version(&self, topic: Topic, unix_millis: u64) -> u64 {
        self.statements.get(&topic).map_or(0, |held| held.rank().0.saturating_add(1)).max(unix_millis)
    }

    fn supersedes(&self, statement: &Statement) -> bool {
        self.statements.get(&topic(statement)).is_none_or(|held| match statement.claim {
            Claim::Profile { .. } | Claim::Device { .. } => statement.rank() > held.rank(),
            Claim::Found { .. } | Claim::Invite { .. } | Claim::Accept { .. } => false,
        })
    }

    /// Keeps the statement if its signer is entitled to it. Returns whether they are.
    fn take(&mut self, statement: &Statement) -> bool {
        let signer = statement.signer;
        let role = self.role(signer);
        let entitled = match &statement.claim {
            Claim::Found { nonce } => {
                ProjectId::founded_by(signer, *nonce) == self.project && self.grant(signer, Role::Owner, None)
            }
            Claim::Invite { role: offered, .. } => role.is_some_and(|role| role.may_invite(*offered)),
            Claim::Accept { person } => match self.statements.get(&Topic::Invite { key: signer }) {
                Some(&Statement { claim: Claim::Invite { role, .. }, .. }) => self.grant(*person, role, Some(signer)),
                _ => false,
            },
            Claim::Profile { profile, .. } => role.is_some() && profile.name.len() <= Profile::MAX_NAME_BYTES,
            Claim::Device { .. } => role > Some(Role::Player),
        };
        if entitled && self.supersedes(statement) {
            self.statements.insert(topic(statement), statement.clone());
        }
        entitled
    }

    fn grant(&mut self, person: PersonId, role: Role, invite: Option<PersonId>) -> bool {
        if self.role(person) < Some(role) {
            self.members.insert(person, Standing { role, invite });
        }
        true
    }
}

fn topic(statement: &Statement) -> Topic {
    match &statement.claim {
        Claim::Found { .. } => Topic::Founding,
        Claim::Invite { key, .. } => Topic::Invite { key: *key },
        Claim::Accept { person } => Topic::Acceptance { key: statement.signer, person: *person },
        Claim::Profile { .. } => Topic::Profile(statement.signer),
        Claim::Device { address, .. } => Topic::Device(statement.signer, address.id),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn person(number: u8) -> (Identity, DeviceId) {
        let identity = Identity::from_secret(&[number; 32]);
        let device = identity.device_key(b"copy").public();
        (identity, device)
    }

    fn invite(roster: &mut Roster, inviter: u8, role: Role) -> Option<Ticket> {
        let (inviter, device) = person(inviter);
        roster.invite(&inviter, device.into(), role, Identity::generate())
    }

    fn knock(roster: &mut Roster, guest: u8, ticket: Option<&Ticket>) -> Result<Role, Denial> {
        let (guest, device) = person(guest);
        let greeting = Roster::new(roster.project).greeting(&guest, device, ticket);
        roster.admit(greeting, device).map(|member| member.role)
    }

    #[test]
    fn an_invite_admits_with_its_role_and_nothing_else_does() {
        let mut roster = Roster::found(&person(1).0, [0; 16]);
        let ticket = invite(&mut roster, 1, Role::Editor).unwrap();
        let forged = Ticket::new(roster.project, Role::Owner, Some(Identity::generate()), Vec::new());
        assert_eq!(knock(&mut roster, 2, None), Err(Denial::NotInvited));
        assert_eq!(knock(&mut roster, 2, Some(&forged)), Err(Denial::NotInvited));
        assert_eq!(roster.statements().count(), 2);
        assert_eq!(knock(&mut roster, 2, Some(&ticket)), Ok(Role::Editor));
    }

    #[test]
    fn a_greeting_is_no_use_from_another_device() {
        let (owner, device) = person(1);
        let mut roster = Roster::found(&owner, [0; 16]);
        let greeting = roster.greeting(&owner, device, None);
        assert_eq!(roster.admit(greeting, person(2).1), Err(Denial::NotInvited));
    }

    #[test]
    fn an_editor_invites_players_only_and_a_greeting_proves_the_whole_chain() {
        let mut roster = Roster::found(&person(1).0, [0; 16]);
        let ticket = invite(&mut roster, 1, Role::Editor).unwrap();
        knock(&mut roster, 2, Some(&ticket)).unwrap();
        assert!(invite(&mut roster, 2, Role::Editor).is_none());
        let ticket = invite(&mut roster, 2, Role::Player).unwrap();
        knock(&mut roster, 3, Some(&ticket)).unwrap();

        let (player, device) = person(3);
        let admitted = Roster::new(roster.project).admit(roster.greeting(&player, device, None), device);
        assert_eq!(admitted, Ok(Member { id: player.id(), role: Role::Player }));
    }

    #[test]
    fn a_lesser_invite_takes_nothing_away() {
        let mut roster = Roster::found(&person(1).0, [0; 16]);
        let ticket = invite(&mut roster, 1, Role::Player).unwrap();
        assert_eq!(knock(&mut roster, 1, Some(&ticket)), Ok(Role::Owner));
    }

    #[test]
    fn nobody_can_claim_to_have_founded_another_persons_project() {
        let project = Roster::found(&person(1).0, [0; 16]).project;
        let claim = Statement::new(project, &person(2).0, Claim::Found { nonce: [0; 16] });
        assert!(!Roster::new(project).merge([claim]));
    }
}
