//! Everyone's role now, which follows from the set of statements alone and not from the order that they came in.
//!
//! A signature has no date that can be trusted. So when a role is taken away, the assignment lists what its holder had
//! signed so far, and anything else that they sign with it is void.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    PersonId, Role, Statement, StatementId,
    statement::{Assignment, Claim, Offer},
};

type Ids = BTreeSet<StatementId>;

/// The statements that decide roles. None is ever dropped.
#[derive(Clone, Debug, Default)]
pub(super) struct Deeds {
    by_id: BTreeMap<StatementId, Statement>,
    by_subject: BTreeMap<PersonId, Ids>,
    /// The invites, withdrawals and assignments of each signer: what needs a role to stay in force.
    acts: BTreeMap<PersonId, Ids>,
    /// By invite.
    withdrawals: BTreeMap<StatementId, Ids>,
}

pub(super) struct Grant {
    pub(super) role: Role,
    by: PersonId,
    made: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Standing {
    pub(super) roles: BTreeMap<PersonId, Role>,
    pub(super) in_force: Ids,
}

impl Standing {
    pub(super) fn of(deeds: &Deeds) -> Self {
        let (signers, mut void) = (deeds.signers_by_seniority(), Ids::new());
        loop {
            // Seniors go first, so of two owners who remove each other the junior has lost the right to.
            let mut in_force = Ids::new();
            while let Some(acts) =
                first(&signers, |signer| &(&deeds.rightful_acts(signer, &in_force) - &in_force) - &void)
            {
                in_force.extend(acts);
            }
            // A junior may have removed a senior, whose acts since then must go. That can give others their roles back.
            match first(&signers, |signer| {
                &(&deeds.acts[&signer] & &in_force) - &deeds.rightful_acts(signer, &in_force)
            }) {
                Some(acts) => void.extend(acts),
                None => {
                    let role = |&person: &PersonId| Some((person, deeds.role(person, &in_force)?));
                    return Self { roles: deeds.by_subject.keys().filter_map(role).collect(), in_force };
                }
            }
        }
    }
}

fn first(signers: &[PersonId], acts: impl Fn(PersonId) -> Ids) -> Option<Ids> {
    signers.iter().copied().map(acts).find(|acts| !acts.is_empty())
}

impl Deeds {
    pub(super) fn insert(&mut self, statement: Statement) {
        let id = statement.id();
        if let Some(subject) = statement.subject() {
            self.by_subject.entry(subject).or_default().insert(id);
        }
        if let Claim::Withdraw { invite, .. } = statement.claim {
            self.withdrawals.entry(invite).or_default().insert(id);
        }
        if matches!(statement.claim, Claim::Invite(_) | Claim::Withdraw { .. } | Claim::Assign(_)) {
            self.acts.entry(statement.signer).or_default().insert(id);
        }
        self.by_id.insert(id, statement);
    }

    pub(super) fn len(&self) -> usize {
        self.by_id.len()
    }

    pub(super) fn contains_key(&self, id: &StatementId) -> bool {
        self.by_id.contains_key(id)
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Statement> {
        self.by_id.values()
    }

    /// An invite, and who made it.
    pub(super) fn invite(&self, id: StatementId) -> Option<(&Statement, &Offer)> {
        let statement = self.by_id.get(&id)?;
        Some((statement, statement.offer()?))
    }

    pub(super) fn about(&self, person: PersonId) -> impl Iterator<Item = (StatementId, &Statement)> {
        self.listed(self.by_subject.get(&person))
    }

    pub(super) fn acts_of(&self, signer: PersonId) -> impl Iterator<Item = (StatementId, &Statement)> {
        self.listed(self.acts.get(&signer))
    }

    /// For each withdrawal of `invite` that is in force, whom it keeps.
    pub(super) fn withdrawals(&self, invite: StatementId, in_force: &Ids) -> impl Iterator<Item = &BTreeSet<PersonId>> {
        self.listed(self.withdrawals.get(&invite)).filter_map(|(id, statement)| match &statement.claim {
            Claim::Withdraw { keeps, .. } if in_force.contains(&id) => Some(keeps),
            _ => None,
        })
    }

    /// The assignments of `person` that are in force and that no other replaces. Concurrent ones leave several.
    pub(super) fn last_assignments(&self, person: PersonId, in_force: &Ids) -> Vec<(StatementId, &Assignment)> {
        let all: Vec<_> = self.assignments(person, in_force).collect();
        all.iter().copied().filter(|(id, _)| !all.iter().any(|(_, other)| other.replaces.contains(id))).collect()
    }

    /// Whether a signer with `role` may make this invite, withdrawal or assignment.
    pub(super) fn allow(&self, act: &Statement, role: Option<Role>) -> bool {
        role.is_some_and(|role| match &act.claim {
            Claim::Invite(offer) => role.may_invite(offer.terms.role),
            Claim::Withdraw { invite, .. } => self.invite(*invite).is_some_and(|(invite, _)| {
                role == Role::Owner || (role == Role::Editor && invite.signer == act.signer)
            }),
            _ => role == Role::Owner,
        })
    }

    /// The role that a statement gives its subject, if it is in force.
    pub(super) fn grant(&self, statement: &Statement) -> Option<Grant> {
        match &statement.claim {
            Claim::Found { .. } => Some(Grant { role: Role::Owner, by: statement.signer, made: 0 }),
            Claim::Assign(it) => Some(Grant { role: it.role?, by: statement.signer, made: it.made }),
            Claim::Admit { invite, .. } => {
                let (invite, offer) = self.invite(*invite)?;
                Some(Grant { role: offer.terms.role, by: invite.signer, made: offer.made })
            }
            _ => None,
        }
    }

    fn listed<'a>(&'a self, ids: Option<&'a Ids>) -> impl Iterator<Item = (StatementId, &'a Statement)> {
        ids.into_iter().flatten().map(|id| (*id, &self.by_id[id]))
    }

    fn assignments<'a>(
        &'a self,
        person: PersonId,
        in_force: &Ids,
    ) -> impl Iterator<Item = (StatementId, &'a Assignment)> {
        self.about(person).filter(|(id, _)| in_force.contains(id)).filter_map(|(id, it)| Some((id, it.assignment()?)))
    }

    /// The least of the last assignments, so a removal wins, or else the greatest invite that was made after them.
    fn role(&self, person: PersonId, in_force: &Ids) -> Option<Role> {
        let last = self.last_assignments(person, in_force);
        let granted = self.about(person).filter_map(|(_, statement)| match statement.claim {
            Claim::Found { .. } => last.is_empty().then_some(Role::Owner),
            Claim::Admit { invite, .. } if in_force.contains(&invite) => {
                let (_, offer) = self.invite(invite)?;
                let counts = last.iter().all(|(id, _)| offer.follows.contains(id))
                    && self.withdrawals(invite, in_force).all(|keeps| keeps.contains(&person));
                counts.then_some(offer.terms.role)
            }
            _ => None,
        });
        granted.max().max(last.iter().map(|(_, assignment)| assignment.role).min().flatten())
    }

    /// What the signer's role allows, and what was kept when it changed.
    fn rightful_acts(&self, signer: PersonId, in_force: &Ids) -> Ids {
        let role = self.role(signer, in_force);
        let is_kept = |act| self.assignments(signer, in_force).any(|(id, it)| id == act || it.keeps.contains(&act));
        self.acts_of(signer).filter(|&(id, act)| self.allow(act, role) || is_kept(id)).map(|(id, _)| id).collect()
    }

    /// The founder, those whom the founder made owners in the order of that, those whom they did, and then the rest.
    fn signers_by_seniority(&self) -> Vec<PersonId> {
        let is_founding = |statement: &&Statement| matches!(statement.claim, Claim::Found { .. });
        let mut order: Vec<PersonId> = self.values().filter(is_founding).map(|it| it.signer).collect();
        let grants = self.values().filter_map(|it| it.subject().zip(self.grant(it)));
        let mut promotions: Vec<_> = grants.filter(|(_, grant)| grant.role == Role::Owner).collect();
        promotions.sort_by_key(|(person, grant)| (grant.made, *person));
        let mut next = 0;
        while let Some(&senior) = order.get(next) {
            for (person, grant) in &promotions {
                if grant.by == senior && !order.contains(person) {
                    order.push(*person);
                }
            }
            next += 1;
        }
        let mut signers: Vec<PersonId> = self.acts.keys().copied().collect();
        signers.sort_by_key(|signer| order.iter().position(|owner| owner == signer).unwrap_or(usize::MAX));
        signers
    }
}
