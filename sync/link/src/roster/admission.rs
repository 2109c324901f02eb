//! Showing that one belongs, and judging whether the other end of a link does.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Member, Roster};
use crate::{
    Denial, DeviceId, Identity, PersonId, ProjectId, Signature, Statement, StatementId, Ticket, statement::Claim,
};

const PURPOSE: &str = "weft acceptance v1";

/// What each end of a link says first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Greeting {
    project: ProjectId,
    device: Statement,
    proof: Vec<Statement>,
    /// An invite, and its key's signature for the speaker.
    acceptance: Option<(StatementId, Signature)>,
}

impl Roster {
    /// What `person` says on a link from `device`: enough to show that they belong, and no more.
    pub fn greeting(&self, person: &Identity, device: DeviceId, ticket: Option<&Ticket>) -> Greeting {
        let mut proof = self.lineage(person.id());
        // The ticket carries its invite, so that a peer which has not heard from the inviter since can honour it.
        let acceptance = ticket.and_then(Ticket::invite).map(|(invite, key)| {
            proof.push(invite.clone());
            (invite.id(), key.sign(PURPOSE, &(self.project, invite.id(), person.id())))
        });
        let claim = Claim::Device { address: device.into(), relay: None, version: 0 };
        Greeting { project: self.project, device: Statement::new(self.project, person, claim), proof, acceptance }
    }

    /// Says who is at the other end of a link. If they bring an open invite, `judge` signs that they did.
    ///
    /// A denial leaves the roster without a word from them.
    pub fn admit(
        &mut self,
        judge: &Identity,
        greeting: Greeting,
        remote: DeviceId,
        unix_millis: u64,
    ) -> Result<Member, Denial> {
        let Greeting { project, device, proof, acceptance } = greeting;
        if project != self.project {
            return Err(Denial::OtherProject);
        }
        let names_remote = matches!(&device.claim, Claim::Device { address, .. } if address.id == remote);
        if !names_remote || !device.is_signed_for(project) {
            return Err(Denial::NotInvited);
        }
        let (id, mut heard) = (device.signer, self.clone());
        // Else a removed owner could answer their removal with one of their own, and win by seniority.
        heard.merge(proof.into_iter().filter(|statement| !self.is_removed(statement.signer)));
        let denial = acceptance.and_then(|acceptance| heard.witness(judge, id, acceptance, unix_millis).err());
        let role = heard.role(id).ok_or(match denial {
            _ if heard.is_removed(id) => Denial::Removed,
            Some(denial) => denial,
            None => Denial::NotInvited,
        })?;
        *self = heard;
        Ok(Member { id, role })
    }

    pub(super) fn is_accepted(&self, invite: StatementId, person: PersonId, acceptance: &Signature) -> bool {
        let key = self.deeds.invite(invite).map(|(_, offer)| offer.key);
        key.is_some_and(|key| key.signed(PURPOSE, &(self.project, invite, person), acceptance))
    }

    fn witness(
        &mut self,
        judge: &Identity,
        person: PersonId,
        (invite, acceptance): (StatementId, Signature),
        unix_millis: u64,
    ) -> Result<(), Denial> {
        match self.invitation(invite).ok_or(Denial::NotInvited)? {
            it if it.used_by.contains(&person) || self.role(person) >= Some(it.terms.role) => Ok(()),
            it if it.is_withdrawn => Err(Denial::InviteWithdrawn),
            it if it.terms.has_expired(unix_millis) => Err(Denial::InviteExpired),
            it if it.is_used_up() => Err(Denial::InviteUsed),
            _ => {
                self.declare(judge, Claim::Admit { invite, person, acceptance });
                Ok(())
            }
        }
    }

    /// Every statement that `person`'s role rests on, back to the founding.
    fn lineage(&self, person: PersonId) -> Vec<Statement> {
        let (mut statements, mut visited, mut waiting) = (BTreeMap::new(), BTreeSet::new(), vec![person]);
        while let Some(person) = waiting.pop() {
            for (_, statement) in visited.insert(person).then(|| self.deeds.about(person)).into_iter().flatten() {
                let invite = match statement.claim {
                    Claim::Admit { invite, .. } => self.deeds.invite(invite).map(|(invite, _)| invite),
                    _ => None,
                };
                for statement in invite.into_iter().chain([statement]) {
                    waiting.push(statement.signer);
                    statements.insert(statement.id(), statement.clone());
                }
            }
        }
        statements.into_values().collect()
    }
}
