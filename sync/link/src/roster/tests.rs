use super::*;
use crate::{Denial, Terms, Ticket};

const NOW: u64 = 1000;

fn person(number: u8) -> Identity {
    Identity::from_secret(&[number; 32])
}

fn id(number: u8) -> PersonId {
    person(number).id()
}

fn device(number: u8) -> DeviceId {
    person(number).device_key(b"copy").public()
}

/// Founded by 1. Each of the others is numbered from 2, and invited after the one before.
fn team(roles: &[Role]) -> Roster {
    let mut roster = Roster::found(&person(1), [0; 16]);
    for (guest, &role) in (2..).zip(roles) {
        let ticket = roster.invite(&person(1), device(1).into(), role.into(), guest.into()).unwrap();
        knock(&mut roster, guest, &ticket).unwrap();
    }
    roster
}

fn invite(roster: &mut Roster, inviter: u8, terms: impl Into<Terms>) -> Ticket {
    roster.invite(&person(inviter), device(inviter).into(), terms.into(), NOW).unwrap()
}

fn knock(roster: &mut Roster, guest: u8, ticket: &Ticket) -> Result<Role, Denial> {
    let greeting = Roster::new(roster.project).greeting(&person(guest), device(guest), Some(ticket));
    let judge = (1..).find(|&number| roster.role(id(number)) > Some(Role::Player)).unwrap();
    roster.admit(&person(judge), greeting, device(guest), NOW).map(|member| member.role)
}

/// `caller`, who knows `theirs`, greets someone who knows `ours`.
fn call(theirs: &Roster, caller: u8, ours: &mut Roster) -> Result<Role, Denial> {
    let greeting = theirs.greeting(&person(caller), device(caller), None);
    ours.admit(&person(99), greeting, device(caller), NOW).map(|member| member.role)
}

fn assign(roster: &mut Roster, owner: u8, subject: u8, role: Option<Role>) {
    roster.assign(&person(owner), id(subject), role, NOW).unwrap();
}

/// The roles of 1, 2 and so on once both have heard each other, which must not depend on the order.
fn merged<const N: usize>(one: &Roster, other: &Roster) -> [Option<Role>; N] {
    let [found, reversed] = [(one, other), (other, one)].map(|(ours, theirs)| {
        let mut roster = ours.clone();
        roster.merge(theirs.statements().cloned());
        std::array::from_fn(|index| roster.role(id(index as u8 + 1)))
    });
    assert_eq!(found, reversed);
    found
}

const OWNER: Option<Role> = Some(Role::Owner);
const EDITOR: Option<Role> = Some(Role::Editor);
const VIEWER: Option<Role> = Some(Role::Viewer);

#[test]
fn an_invite_admits_with_its_role_and_nothing_else_does() {
    let mut roster = team(&[]);
    let ticket = invite(&mut roster, 1, Role::Editor);
    let stolen = ticket.invite().map(|(invite, _)| (invite.clone(), Identity::generate()));
    let forged = Ticket::new(roster.project, stolen, Vec::new(), BTreeSet::new());
    assert_eq!(call(&roster.clone(), 2, &mut roster), Err(Denial::NotInvited));
    assert_eq!(knock(&mut roster, 2, &forged), Err(Denial::NotInvited));
    assert_eq!(roster.statements().count(), 2);
    assert_eq!(knock(&mut roster, 2, &ticket), Ok(Role::Editor));
}

#[test]
fn a_greeting_is_no_use_from_another_device() {
    let mut roster = team(&[]);
    let greeting = roster.greeting(&person(1), device(1), None);
    assert_eq!(roster.admit(&person(1), greeting, device(2), NOW), Err(Denial::NotInvited));
}

#[test]
fn an_editor_invites_players_only_and_a_greeting_proves_the_whole_chain() {
    let mut roster = team(&[Role::Editor]);
    assert_eq!(roster.invite(&person(2), device(2).into(), Role::Editor.into(), NOW), Err(Overreach::Invite));
    assert_eq!(roster.assign(&person(2), id(2), OWNER, NOW), Err(Overreach::Assign));
    let ticket = invite(&mut roster, 2, Role::Player);
    knock(&mut roster, 3, &ticket).unwrap();
    assert_eq!(call(&roster, 3, &mut Roster::new(roster.project)), Ok(Role::Player));
}

#[test]
fn a_lesser_invite_takes_nothing_away() {
    let mut roster = team(&[]);
    let ticket = invite(&mut roster, 1, Role::Player);
    assert_eq!(knock(&mut roster, 1, &ticket), Ok(Role::Owner));
}

#[test]
fn nobody_can_claim_to_have_founded_another_persons_project() {
    let mut roster = Roster::new(team(&[]).project);
    roster.declare(&person(2), Claim::Found { nonce: [0; 16] });
    assert_eq!(roster.statements().count(), 0);
}

#[test]
fn a_peer_that_has_not_heard_of_an_invite_honours_it() {
    let mut relay = team(&[Role::Relay]);
    let ticket = invite(&mut relay.clone(), 1, Role::Editor);
    assert_eq!(knock(&mut relay, 3, &ticket), Ok(Role::Editor));
}

#[test]
fn an_invite_ends_when_it_expires_is_used_up_or_is_withdrawn_and_its_guests_stay() {
    let mut roster = team(&[]);
    let expired = invite(&mut roster, 1, Terms { expires: Some(NOW), ..Role::Editor.into() });
    assert_eq!(knock(&mut roster, 2, &expired), Err(Denial::InviteExpired));

    let once = invite(&mut roster, 1, Terms { single_use: true, ..Role::Editor.into() });
    assert_eq!([2, 2, 3].map(|guest| knock(&mut roster, guest, &once).err()), [None, None, Some(Denial::InviteUsed)]);

    let open = invite(&mut roster, 1, Role::Viewer);
    knock(&mut roster, 3, &open).unwrap();
    let mut unaware = roster.clone();
    let invitation = roster.invitations().find(|it| it.is_open(NOW)).unwrap();
    assert_eq!(roster.withdraw(&person(2), &invitation), Err(Overreach::Withdraw));
    roster.withdraw(&person(1), &invitation).unwrap();
    assert_eq!(knock(&mut roster, 4, &open), Err(Denial::InviteWithdrawn));
    knock(&mut unaware, 4, &open).unwrap();
    assert_eq!(merged(&roster, &unaware), [OWNER, EDITOR, VIEWER, None]);
}

#[test]
fn someone_who_is_removed_needs_a_new_invite_under_any_key() {
    let mut roster = team(&[]);
    let (used, unused) = (invite(&mut roster, 1, Role::Editor), invite(&mut roster, 1, Role::Editor));
    knock(&mut roster, 2, &used).unwrap();
    assign(&mut roster, 1, 2, None);
    assert_eq!((roster.role(id(2)), roster.role_held(id(2))), (None, EDITOR));
    assert_eq!(knock(&mut roster, 2, &used), Err(Denial::Removed));
    assert_eq!(knock(&mut roster, 2, &unused), Err(Denial::Removed));
    assert_eq!(knock(&mut roster, 3, &used), Err(Denial::InviteWithdrawn));
    let fresh = invite(&mut roster, 1, Role::Viewer);
    assert_eq!(knock(&mut roster, 2, &fresh), Ok(Role::Viewer));
}

#[test]
fn a_removal_wins_over_a_promotion_made_apart_and_a_later_one_undoes_it() {
    let mut one = team(&[Role::Owner, Role::Viewer]);
    let mut other = one.clone();
    assign(&mut one, 1, 3, EDITOR);
    assign(&mut other, 2, 3, None);
    assert_eq!(merged(&one, &other), [OWNER, OWNER, None]);
    one.merge(other.statements().cloned());
    assign(&mut one, 1, 3, EDITOR);
    assert_eq!(merged(&one, &other), [OWNER, OWNER, EDITOR]);
}

#[test]
fn the_senior_of_two_owners_who_remove_each_other_stays() {
    for (senior, junior, expected) in [(1, 2, [OWNER, None, OWNER]), (2, 3, [OWNER, OWNER, None])] {
        let mut one = team(&[Role::Owner, Role::Owner]);
        let mut other = one.clone();
        assign(&mut one, senior, junior, None);
        assign(&mut other, junior, senior, None);
        assert_eq!(merged(&one, &other), expected);
    }
}

#[test]
fn a_lost_founder_is_removed_and_what_their_key_signs_afterwards_is_void() {
    let mut roster = team(&[Role::Owner, Role::Editor]);
    let mut thief = roster.clone();
    assign(&mut roster, 2, 1, None);
    assert_eq!(call(&roster, 3, &mut Roster::new(roster.project)), Ok(Role::Editor));

    assign(&mut thief, 1, 3, None);
    let ticket = invite(&mut thief, 1, Role::Owner);
    knock(&mut thief, 4, &ticket).unwrap();
    assert_eq!(merged(&roster, &thief), [None, OWNER, EDITOR, None]);

    assign(&mut thief, 1, 2, None);
    assert_eq!(call(&thief, 1, &mut roster), Err(Denial::Removed));
    assert_eq!(call(&thief, 4, &mut roster), Err(Denial::NotInvited));
    assert_eq!(roster.role(id(2)), OWNER);
}

#[test]
fn an_owner_steps_down_only_if_another_is_left() {
    let mut roster = team(&[Role::Editor]);
    assert_eq!(roster.assign(&person(1), id(1), EDITOR, NOW), Err(Overreach::LastOwner));
    assign(&mut roster, 1, 2, OWNER);
    assert_eq!(roster.assign(&person(1), id(1), None, NOW), Err(Overreach::Oneself));
    assign(&mut roster, 1, 1, VIEWER);
    assert_eq!(merged(&roster, &Roster::new(roster.project)), [VIEWER, OWNER]);
}

#[test]
fn rosters_that_change_apart_agree_whatever_the_order_of_their_statements() {
    let roles = [None, VIEWER, EDITOR, OWNER, OWNER];
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut copies = vec![team(&[Role::Owner, Role::Owner, Role::Editor]); 4];
        for step in 0..12 {
            let (actor, heard) = (random.usize(..4), copies[random.usize(..4)].clone());
            let (subject, role) = (id(random.u8(1..=4)), roles[random.usize(..roles.len())]);
            let _ = copies[actor].assign(&person(actor as u8 + 1), subject, role, step);
            copies[random.usize(..4)].merge(heard.statements().cloned());
        }
        let mut statements: Vec<Statement> = copies.iter().flat_map(Roster::statements).cloned().collect();
        let outcomes = copies.into_iter().map(|mut copy| {
            random.shuffle(&mut statements);
            copy.merge(statements.clone());
            copy.members().collect::<Vec<_>>()
        });
        let outcomes: Vec<_> = outcomes.collect();
        assert!(outcomes.iter().all(|members| *members == outcomes[0]), "seed {seed}");
    }
}

#[test]
fn only_the_latest_copies_of_one_person_are_kept() {
    let mut roster = team(&[]);
    for number in 0..40 {
        roster.set_address(&person(1), device(number).into(), None, number.into());
    }
    let kept: BTreeSet<DeviceId> = roster.devices().map(|(_, address)| address.id).collect();
    assert_eq!(kept, (24..40).map(device).collect());
}
