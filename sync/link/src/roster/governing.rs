//! Inviting people, changing their roles and removing them.

use std::collections::BTreeSet;

use super::Roster;
use crate::{
    Address, Identity, PersonId, Role, Statement, StatementId, Terms, Ticket,
    statement::{Assignment, Claim, Offer},
};

/// How many of the project's relays a ticket names beside the inviter, and how many other copies.
const RELAYS_IN_TICKET: usize = 4;
const OTHERS_IN_TICKET: usize = 2;

/// Why the roster was left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Overreach {
    #[error("your role does not allow this invite: owners invite anyone, and editors invite players")]
    Invite,
    #[error("only an owner, or the editor who made it, can withdraw an invite")]
    Withdraw,
    #[error("only an owner can change roles and remove people")]
    Assign,
    #[error("a project needs an owner; make someone else one first")]
    LastOwner,
    #[error("you cannot shut yourself out; ask another owner to")]
    Oneself,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invitation {
    pub id: StatementId,
    pub inviter: PersonId,
    pub terms: Terms,
    /// Milliseconds since 1970, by the inviter's clock.
    pub made: u64,
    pub used_by: BTreeSet<PersonId>,
    pub is_withdrawn: bool,
}

impl Invitation {
    pub(crate) fn is_used_up(&self) -> bool {
        self.terms.single_use && !self.used_by.is_empty()
    }

    pub fn is_open(&self, unix_millis: u64) -> bool {
        !(self.is_withdrawn || self.is_used_up() || self.terms.has_expired(unix_millis))
    }
}

impl Roster {
    /// Makes an invite that leads to `inviter`'s copy at `address`, and to the project's relays.
    pub fn invite(
        &mut self,
        inviter: &Identity,
        address: Address,
        terms: Terms,
        unix_millis: u64,
    ) -> Result<Ticket, Overreach> {
        self.role(inviter.id()).filter(|role| role.may_invite(terms.role)).ok_or(Overreach::Invite)?;
        let last = |&person| self.deeds.last_assignments(person, &self.standing.in_force);
        let follows = self.held.keys().flat_map(last).map(|(id, _)| id).collect();
        let key = Identity::generate();
        let invite = self.declare(inviter, Claim::Invite(Offer { key: key.id(), terms, made: unix_millis, follows }));

        let mut peers = vec![address.clone()];
        // A player follows the copy that invited it, so that copy can find it again.
        if terms.role > Role::Player {
            let (relays, others): (Vec<_>, Vec<_>) =
                self.devices().filter(|(_, other)| other.id != address.id).partition(|(it, _)| it.role == Role::Relay);
            let named = relays.into_iter().take(RELAYS_IN_TICKET).chain(others.into_iter().take(OTHERS_IN_TICKET));
            peers.extend(named.map(|(_, address)| address.clone()));
        }
        Ok(Ticket::new(self.project, Some((invite, key)), peers, self.relays()))
    }

    pub fn invitations(&self) -> impl Iterator<Item = Invitation> {
        self.deeds.values().filter(|it| it.offer().is_some()).filter_map(|it| self.invitation(it.id()))
    }

    /// Those who have joined by it, as far as this copy knows, stay.
    pub fn withdraw(&mut self, signer: &Identity, invitation: &Invitation) -> Result<(), Overreach> {
        let claim = Claim::Withdraw { invite: invitation.id, keeps: invitation.used_by.clone() };
        let statement = Statement::new(self.project, signer, claim);
        if !self.deeds.allow(&statement, self.role(signer.id())) {
            return Err(Overreach::Withdraw);
        }
        self.merge([statement]);
        Ok(())
    }

    /// Gives `person` a role, or with `None` removes them.
    ///
    /// It also withdraws each invite that they made or joined by and that offers more than they now have, because they
    /// could come back by it under a new key.
    pub fn assign(
        &mut self,
        owner: &Identity,
        person: PersonId,
        role: Option<Role>,
        unix_millis: u64,
    ) -> Result<(), Overreach> {
        let is_other_owner = |member: super::Member| member.role == Role::Owner && member.id != person;
        if self.role(owner.id()) != Some(Role::Owner) {
            return Err(Overreach::Assign);
        } else if role != Some(Role::Owner) && !self.members().any(is_other_owner) {
            return Err(Overreach::LastOwner);
        } else if person == owner.id() && role < Some(Role::Viewer) {
            return Err(Overreach::Oneself);
        }
        let is_known_to_them = |it: &Invitation| it.inviter == person || it.used_by.contains(&person);
        let is_risk = |it: &Invitation| !it.is_withdrawn && is_known_to_them(it) && Some(it.terms.role) > role;
        for invitation in self.invitations().filter(is_risk).collect::<Vec<_>>() {
            self.withdraw(owner, &invitation)?;
        }
        let replaces = self.deeds.about(person).filter(|(_, it)| it.assignment().is_some()).map(|(id, _)| id).collect();
        let keeps =
            self.deeds.acts_of(person).map(|(id, _)| id).filter(|id| self.standing.in_force.contains(id)).collect();
        self.declare(owner, Claim::Assign(Assignment { person, role, made: unix_millis, replaces, keeps }));
        Ok(())
    }

    pub(super) fn invitation(&self, id: StatementId) -> Option<Invitation> {
        let ((invite, offer), in_force) = (self.deeds.invite(id)?, &self.standing.in_force);
        let guest = |statement: &Statement| match statement.claim {
            Claim::Admit { invite, person, .. } if invite == id => Some(person),
            _ => None,
        };
        Some(Invitation {
            id,
            inviter: invite.signer,
            terms: offer.terms,
            made: offer.made,
            used_by: self.deeds.values().filter_map(guest).collect(),
            is_withdrawn: !in_force.contains(&id) || self.deeds.withdrawals(id, in_force).next().is_some(),
        })
    }
}
