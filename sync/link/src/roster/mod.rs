//! Who belongs to a project, worked out from signed statements.

mod admission;
mod governing;
mod standing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use self::standing::{Deeds, Standing};
pub use self::{
    admission::Greeting,
    governing::{Invitation, Overreach},
};
use crate::{Address, DeviceId, Identity, PersonId, Profile, ProjectId, RelayUrl, Role, Statement, statement::Claim};

/// The roster forgets a person's older copies, so that nobody can fill it with them.
const MAX_DEVICES: usize = 16;
const MAX_WAYS_TO_A_DEVICE: usize = 64;
/// An honest peer sends none, and a damaged file has a few. A message has room for a million.
const MAX_FORGERIES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub id: PersonId,
    pub role: Role,
}

/// A project's members, their profiles and their devices. It merges in any order.
#[derive(Clone, Debug)]
pub struct Roster {
    project: ProjectId,
    deeds: Deeds,
    profiles: BTreeMap<PersonId, Statement>,
    devices: BTreeMap<PersonId, BTreeMap<DeviceId, Statement>>,
    /// The greatest role that each person has ever had. Unlike `standing`, it only grows.
    held: BTreeMap<PersonId, Role>,
    standing: Standing,
}

impl Roster {
    /// A roster that knows nobody yet.
    pub fn new(project: ProjectId) -> Self {
        let (deeds, profiles, devices, held, standing) = Default::default();
        Self { project, deeds, profiles, devices, held, standing }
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
        self.deeds.values().chain(self.profiles.values()).chain(self.devices.values().flat_map(BTreeMap::values))
    }

    pub fn role(&self, person: PersonId) -> Option<Role> {
        self.standing.roles.get(&person).copied()
    }

    /// The greatest role that `person` has had. All peers come to agree on it, whenever they hear of a removal.
    pub fn role_held(&self, person: PersonId) -> Option<Role> {
        self.held.get(&person).copied()
    }

    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.standing.roles.iter().map(|(&id, &role)| Member { id, role })
    }

    pub fn former_members(&self) -> impl Iterator<Item = PersonId> {
        self.held.keys().copied().filter(|&person| self.is_removed(person))
    }

    pub fn profile(&self, person: PersonId) -> Option<&Profile> {
        match &self.profiles.get(&person)?.claim {
            Claim::Profile { profile, .. } => Some(profile),
            _ => None,
        }
    }

    /// The copies of those who may hold the project now.
    pub fn devices(&self) -> impl Iterator<Item = (Member, &Address)> {
        self.device_claims().map(|(member, address, _)| (member, address))
    }

    /// The iroh relays that the project's own relays run.
    pub fn relays(&self) -> BTreeSet<RelayUrl> {
        let of_relays = self.device_claims().filter(|(member, ..)| member.role == Role::Relay);
        of_relays.filter_map(|(.., relay)| relay.cloned()).collect()
    }

    /// Takes in the statements that are truly signed, by someone who has had the right to make them.
    ///
    /// Signatures are slow to check. So a stranger's never is, and after many false ones no more are.
    pub fn merge(&mut self, statements: impl IntoIterator<Item = Statement>) {
        let mut unchecked = Vec::from_iter(statements.into_iter().filter(|statement| self.is_news(statement)));
        let (deeds, mut signed, mut forgeries) = (self.deeds.len(), Vec::new(), 0);
        // One statement can entitle another that came before it.
        loop {
            for statement in unchecked.extract_if(.., |statement| self.knows_signer(statement)) {
                if forgeries < MAX_FORGERIES && statement.is_signed_for(self.project) {
                    signed.push(statement);
                } else {
                    forgeries += 1;
                }
            }
            let waiting = signed.len();
            signed.retain(|statement| !self.take(statement));
            if signed.len() == waiting {
                break;
            }
        }
        if self.deeds.len() > deeds {
            self.standing = Standing::of(&self.deeds);
        }
    }

    pub fn set_profile(&mut self, person: &Identity, profile: Profile, unix_millis: u64) {
        if self.profile(person.id()) != Some(&profile) {
            let version = next_version(self.profiles.get(&person.id()), unix_millis);
            self.declare(person, Claim::Profile { profile, version });
        }
    }

    /// Says where one of `person`'s copies can be reached, and which iroh relay it runs.
    pub fn set_address(&mut self, person: &Identity, address: Address, relay: Option<RelayUrl>, unix_millis: u64) {
        let held = self.device(person.id(), address.id);
        let claim = |version| Claim::Device { address: address.clone(), relay: relay.clone(), version };
        if held.is_none_or(|held| held.claim != claim(held.rank().0)) {
            self.declare(person, claim(next_version(held, unix_millis)));
        }
    }

    fn is_removed(&self, person: PersonId) -> bool {
        self.held.contains_key(&person) && self.role(person).is_none()
    }

    fn device(&self, person: PersonId, device: DeviceId) -> Option<&Statement> {
        self.devices.get(&person)?.get(&device)
    }

    fn device_claims(&self) -> impl Iterator<Item = (Member, &Address, Option<&RelayUrl>)> {
        self.devices.values().flat_map(BTreeMap::values).filter_map(|Statement { signer, claim, .. }| {
            let Claim::Device { address, relay, .. } = claim else { return None };
            let role = self.role(*signer).filter(|&role| role > Role::Player)?;
            Some((Member { id: *signer, role }, address, relay.as_ref()))
        })
    }

    fn declare(&mut self, signer: &Identity, claim: Claim) -> Statement {
        let statement = Statement::new(self.project, signer, claim);
        self.merge([statement.clone()]);
        statement
    }

    fn is_news(&self, statement: &Statement) -> bool {
        let held = match &statement.claim {
            Claim::Profile { .. } => self.profiles.get(&statement.signer),
            Claim::Device { address, .. } => self.device(statement.signer, address.id),
            _ => return !self.deeds.contains_key(&statement.id()),
        };
        held.is_none_or(|held| statement.rank() > held.rank())
    }

    fn knows_signer(&self, Statement { signer, claim, .. }: &Statement) -> bool {
        match claim {
            Claim::Found { nonce } => ProjectId::founded_by(*signer, *nonce) == self.project,
            _ => self.held.contains_key(signer),
        }
    }

    /// Keeps the statement if its signer has had the right to it. Returns whether they have.
    fn take(&mut self, statement: &Statement) -> bool {
        let role = self.role_held(statement.signer);
        let is_entitled = match &statement.claim {
            Claim::Found { .. } => self.knows_signer(statement),
            Claim::Admit { invite, person, acceptance } => {
                role > Some(Role::Player) && self.is_accepted(*invite, *person, acceptance)
            }
            Claim::Invite(_) | Claim::Withdraw { .. } | Claim::Assign(_) => self.deeds.allow(statement, role),
            Claim::Profile { profile, .. } => role.is_some() && profile.name.len() <= Profile::MAX_NAME_BYTES,
            Claim::Device { address, .. } => role > Some(Role::Player) && address.addrs.len() <= MAX_WAYS_TO_A_DEVICE,
        };
        if is_entitled && self.is_news(statement) {
            self.keep(statement.clone());
        }
        is_entitled
    }

    fn keep(&mut self, statement: Statement) {
        match &statement.claim {
            Claim::Profile { .. } => drop(self.profiles.insert(statement.signer, statement)),
            Claim::Device { address, .. } => {
                let devices = self.devices.entry(statement.signer).or_default();
                devices.insert(address.id, statement);
                if devices.len() > MAX_DEVICES {
                    let oldest = devices.values().map(Statement::rank).min();
                    devices.retain(|_, device| Some(device.rank()) != oldest);
                }
            }
            _ => {
                if let Some((person, grant)) = statement.subject().zip(self.deeds.grant(&statement)) {
                    let held = self.held.entry(person).or_insert(grant.role);
                    *held = grant.role.max(*held);
                }
                self.deeds.insert(statement);
            }
        }
    }
}

fn next_version(held: Option<&Statement>, unix_millis: u64) -> u64 {
    held.map_or(0, |held| held.rank().0.saturating_add(1)).max(unix_millis)
}
