//! Invites and roles.

use std::process::Output;

use crate::harness::{ops::add, *};

fn try_join(ticket: &str) -> Output {
    Person::new().run(&["join", ticket, "game"])
}

#[test]
fn an_invite_expires_is_used_up_or_is_withdrawn() {
    let owner = Project::empty();
    let _serving = owner.serve();
    let invite = |options: &[&str]| owner.json(&[&["invite"], options].concat());
    let [brief, once, open] =
        [invite(&["--expires", "1s"]), invite(&["--single-use"]), invite(&["--expires", "never"])];
    let open_ids =
        || list(&owner.json(&["invite", "list"])["invites"]).iter().map(|it| text(&it["id"])).collect::<Vec<_>>();

    let first = Project::join(Person::new(), &text(&once["link"]));
    assert_error(&try_join(&text(&once["ticket"])), "denied", &["for one person"]);
    eventually("only one invite is left", || same(open_ids(), [text(&open["id"])]));
    assert_error(&try_join(&text(&brief["ticket"])), "invite_expired", &["expired", "a new one"]);

    let second = Project::join(Person::new(), &text(&open["ticket"]));
    assert_error(&second.run(&["invite", "withdraw", &text(&open["id"])]), "denied", &["only an owner"]);
    owner.json(&["invite", "withdraw", &text(&open["ticket"])]);
    assert_error(&try_join(&text(&open["ticket"])), "denied", &["withdrawn"]);
    for guest in [first, second] {
        guest.json(&["sync"]);
    }
    assert_error(&owner.run(&["invite", "--expires", "soon"]), "usage", &["30m"]);
}

#[test]
fn a_removal_races_with_the_removed_members_edits_and_the_rest_converge() {
    let owner = Project::empty();
    let serving = owner.serve();
    let (unaware, ticket) = (owner.teammate(), owner.invite("editor"));
    let removed = Project::join(Person::new(), &ticket);
    unaware.json(&["sync"]);
    serving.stop();

    owner.json(&["members", "remove", &removed.me()]);
    let _serving_unaware = unaware.serve();
    removed.apply(&[add("/World/InTime")]);
    removed.json(&["sync"]);
    let _serving = owner.serve();
    wait_until_level(&owner, &unaware);
    eventually("the removal has spread", || same(list(&unaware.json(&["members"])["members"]).len(), 2));

    removed.apply(&[add("/World/TooLate")]);
    owner.apply(&[add("/World/Secret")]);
    assert_error(&removed.run(&["sync"]), "denied", &["removed you"]);
    assert_eq!(removed.status()["state"], "accessDenied");
    assert_error(&try_join(&ticket), "denied", &["withdrawn"]);
    wait_until_level(&owner, &unaware);
    assert_eq!(owner.paths(), ["/World", "/World/InTime", "/World/Secret"]);
    assert_eq!(removed.paths(), ["/World", "/World/InTime", "/World/TooLate"]);
}

#[test]
fn a_role_changes_on_a_live_link_and_a_viewer_still_comments() {
    let owner = Project::empty();
    let _serving = owner.serve();
    let other = owner.teammate();
    other.apply(&[add("/World/Unsent")]);
    owner.json(&["members", "role", &other.me()[..8], "viewer"]);
    owner.apply(&[add("/World/News")]);

    let _serving_other = other.serve();
    other.wait_for_entity("/World/News");
    assert_error(&other.try_apply(&[add("/World/Refused")]), "denied", &["a viewer"]);
    other.json(&["comment", "add", "--on", "/World", "Looks good"]);
    eventually("the comment arrives", || same(list(&owner.json(&["comment", "list"])["threads"]).len(), 1));
    assert!(!owner.has("/World/Unsent") && other.status()["problems"].to_string().contains("no longer an editor"));

    owner.json(&["members", "role", &other.me(), "editor"]);
    owner.wait_for_entity("/World/Unsent");
}

#[test]
fn a_second_owner_carries_on_without_the_founder() {
    let founder = Project::empty();
    let (serving, founders_id) = (founder.serve(), founder.me());
    assert_error(&founder.run(&["members", "remove", &founders_id]), "denied", &["needs an owner"]);
    assert_error(&founder.run(&["members", "remove", "nobody"]), "not_found", &["weft members"]);
    let heir = Project::join(Person::new(), &founder.invite("owner"));
    let editor = founder.teammate();
    assert_error(&editor.run(&["members", "remove", &founders_id]), "denied", &["only an owner"]);
    heir.json(&["sync"]);
    serving.stop();

    heir.json(&["members", "remove", &founders_id]);
    let _serving = heir.serve();
    editor.json(&["sync"]);
    let newcomer = heir.teammate();
    assert_eq!(list(&newcomer.json(&["members"])["members"]).len(), 3);
    assert_error(&founder.run(&["sync"]), "denied", &["removed you"]);
}

#[test]
fn a_removed_player_is_cut_off_and_its_game_stays_up() {
    let owner = Project::empty();
    let _serving = owner.serve();
    let mut player = owner.start_player();
    player.process.wait_for_log("Synced.");
    let id = text(&owner.json(&["runtime", "list"])["runtimes"][0]["person"]["id"]);
    owner.json(&["members", "remove", &id]);
    player.process.wait_for_log("Access denied. The project no longer lets you in.");
    assert!(player.process.is_running() && owner.player_ids().is_empty());

    owner.json(&["members", "role", &id, "player"]);
    eventually("the player is back", || same(owner.player_ids().len(), 1));
}

#[test]
fn teammates_find_each_other_without_their_inviter() {
    let owner = Project::empty();
    let serving = owner.serve();
    let (first, second) = (owner.teammate(), owner.teammate());
    serving.stop();
    let _serving = first.serve();
    second.apply(&[add("/World/Crate")]);
    second.json(&["sync"]);
    assert!(first.has("/World/Crate"));
}
