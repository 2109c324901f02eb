//! Two people in one workspace, with no link between them.

use serde_json::json;
use weft_core::ConflictKind;

use super::*;

#[test]
fn case_2_two_scripts_of_one_name_both_survive_and_each_keeps_its_entities() {
    let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
    a.apply([write("Foo", &mover("2", "0")), attach("Foo", "/World/X")]);
    b.apply([write("foo", &mover("3", "0")), attach("foo", "/World/Y")]);
    sync(&mut a, &mut b);
    assert_eq!(a.scene(), b.scene());
    for (entity, pace) in [("/World/X", "2"), ("/World/Y", "3")] {
        let module = a.get(entity, "Script.module");
        assert_eq!(a.source(module.as_str().unwrap()), mover(pace, "0"));
    }
    let [first, second] = a.modules().try_into().unwrap();
    assert_ne!(first.to_lowercase(), second.to_lowercase());
}

#[test]
fn case_19_two_rewrites_of_a_whole_script_give_one_copy_with_both_changes() {
    let [mut a, mut b] = scripted();
    a.apply([write("Mover", &mover("2 -- 速い", "0"))]);
    b.apply([write("Mover", &mover("1", "7").replace('\n', "\r\n")), rename_script("Mover", "Glider")]);
    sync(&mut a, &mut b);
    for peer in [&mut a, &mut b] {
        assert_eq!(peer.sources(), [("scripts.Glider".to_owned(), mover("2 -- 速い", "7"))]);
        assert_eq!(peer.conflicts(), []);
    }
}

#[test]
fn an_edit_that_both_make_is_made_once() {
    let [mut a, mut b] = scripted();
    [&mut a, &mut b].into_iter().for_each(|peer| peer.replace_in_mover("return 1", "return 2"));
    sync(&mut a, &mut b);
    assert_eq!((a.source("Mover"), a.conflicts()), (mover("2", "0"), vec![]));
}

#[test]
fn a_script_that_was_deleted_while_someone_wrote_in_it_or_attached_it_can_be_restored() {
    for (work, text) in
        [(write("Mover", &mover("2", "0")), mover("2", "0")), (attach("Mover", "/World/Y"), MOVER.into())]
    {
        let [mut a, mut b] = scripted();
        a.apply([delete_script("Mover", true)]);
        b.apply([work]);
        sync(&mut a, &mut b);
        let [conflict] = a.conflicts().try_into().unwrap();
        assert_eq!((conflict.kind, conflict.thing.path.as_str()), (ConflictKind::Orphan, "Scripts/Mover.lua"));
        a.choose("Restore");
        assert_eq!((a.source("Mover"), a.conflicts()), (text, vec![]));
    }
}

#[test]
fn properties_and_tunables_merge_by_name_and_one_that_both_set_is_listed() {
    let [mut a, mut b] = scripted();
    a.apply([property("/World/X", "speed", json!(2)), property("/World/X", "a", json!(1)), tunable("lives", json!(3))]);
    b.apply([property("/World/X", "speed", json!(2)), property("/World/X", "b", json!(1)), tunable("lives", json!(5))]);
    sync(&mut a, &mut b);
    assert_eq!(a.get("/World/X", "Script.properties"), json!({ "a": 1, "b": 1, "speed": 2 }));
    let [conflict] = a.conflicts().try_into().unwrap();
    assert_eq!((conflict.thing.path.as_str(), conflict.field.as_deref()), ("game.json", Some("tunables.lives")));
    a.choose("3");
    assert_eq!(a.tunables(), json!({ "lives": 3 }));
}

#[test]
fn a_first_property_does_not_vanish_with_a_component_that_someone_else_removed() {
    let [mut a, mut b] = scripted();
    a.apply([json!({ "op": "remove", "entity": "/World/X", "component": "Script" })]);
    b.apply([property("/World/X", "speed", json!(2))]);
    sync(&mut a, &mut b);
    a.choose("Present");
    assert_eq!(a.get("/World/X", "Script.properties"), json!({ "speed": 2 }));
}
