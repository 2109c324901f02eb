//! Prefabs, their instances and their variants.

use serde_json::{Value as Json, json};
use weft_core::ConflictKind;

use crate::team::*;

fn prefab(action: &str, entity: &str) -> Json {
    json!({ "op": "prefab", "action": action, "entity": entity })
}

fn place(prefab: &str, path: &str) -> Json {
    json!({ "op": "add", "path": path, "prefab": prefab })
}

fn variant(action: &str, name: &str, entity: &str) -> Json {
    json!({ "op": "variant", "action": action, "set": "Look", "name": name, "entity": entity })
}

/// Two instances, Cart and Other, of a prefab that holds a Body and an instance of Wheel, which holds a Hub.
fn carts() -> [Peer; 2] {
    let [mut a, mut b] = team();
    a.apply(["/World/Cart", "/World/Cart/Body", "/World/Cart/Wheel", "/World/Cart/Wheel/Hub"].map(add));
    a.apply([shift("/World/Cart", 9), shift("/World/Cart/Wheel/Hub", 1)]);
    a.apply([prefab("make", "/World/Cart/Wheel"), prefab("make", "/World/Cart"), place("Cart", "/World/Other")]);
    sync(&mut a, &mut b);
    [a, b]
}

/// Each entity's path and values, without its id.
fn looks(peer: &mut Peer) -> Vec<(String, Json)> {
    let values = peer.scene().entities.into_iter().skip(1).map(|entity| entity.components.to_json().into());
    peer.paths().into_iter().zip(values).collect()
}

#[test]
fn making_a_prefab_changes_nothing_to_look_at_and_undoes() {
    let [mut a] = team();
    a.apply([add("/World/Cart"), add("/World/Cart/Body"), shift("/World/Cart", 9), shift("/World/Cart/Body", 2)]);
    let (before, scene) = (looks(&mut a), a.scene());
    a.apply([prefab("make", "/World/Cart")]);
    assert_eq!(looks(&mut a), before);
    a.undo();
    assert_eq!((a.scene(), a.editor.prefabs(a.editor.current()).unwrap()), (scene, vec![]));
    a.redo();
    assert_eq!(looks(&mut a), before);
}

#[test]
fn several_entities_become_one_prefab_and_stay_where_they_are() {
    let [mut a] = team();
    a.apply([add("/World/A"), add("/World/B"), shift("/World/A", 2), shift("/World/B", 5)]);
    a.apply([json!({ "op": "prefab", "action": "make", "entities": ["/World/A", "/World/B"], "name": "Pair" })]);
    assert_eq!(["/World/Pair", "/World/Pair/A", "/World/Pair/B"].map(|path| a.x(path)), [2.0, 0.0, 3.0]);
}

#[test]
fn an_edit_to_a_nested_prefab_reaches_every_instance_that_does_not_override_it() {
    let [mut a, mut b] = carts();
    a.apply([shift("/World/Other/Wheel/Hub", 7)]);
    b.apply_in(
        "Prefabs/Wheel",
        [shift("/Wheel/Hub", 3), json!({ "op": "rename", "entity": "/Wheel/Hub", "name": "Axle" })],
    );
    sync(&mut a, &mut b);
    assert_eq!(["/World/Cart/Wheel/Axle", "/World/Other/Wheel/Axle"].map(|path| a.x(path)), [3.0, 7.0]);
    assert_eq!((a.scene(), a.conflicts()), (b.scene(), vec![]));
}

fn with_overrides() -> Peer {
    let [mut a, _] = carts();
    a.apply([shift("/World/Cart/Wheel/Hub", 7), add("/World/Cart/Wheel/Hub/Bell"), delete("/World/Cart/Body")]);
    assert_eq!(a.paths()[..4], ["Cart", "Cart/Wheel", "Cart/Wheel/Hub", "Cart/Wheel/Hub/Bell"]);
    a
}

#[test]
fn apply_gives_every_instance_the_overrides_but_not_the_pose() {
    let mut a = with_overrides();
    let before = looks(&mut a);
    a.apply([prefab("apply", "/World/Cart")]);
    assert_eq!(looks(&mut a)[..4], before[..4]);
    assert_eq!(a.paths()[4..], ["Other", "Other/Wheel", "Other/Wheel/Hub", "Other/Wheel/Hub/Bell"]);
    assert_eq!([a.x("/World/Other"), a.x("/World/Other/Wheel/Hub")], [0.0, 7.0]);
    let (here, cart) = (a.here(), a.id("/World/Cart"));
    assert!(!a.editor.provenance(here, cart).unwrap().overridden);
    a.undo();
    assert_eq!(looks(&mut a), before);
}

#[test]
fn revert_drops_the_overrides_but_not_the_pose() {
    let mut a = with_overrides();
    a.apply([prefab("revert", "/World/Cart")]);
    assert_eq!(looks(&mut a), looks(&mut carts()[0]));
}

#[test]
fn unpacking_or_copying_an_instance_keeps_its_overrides() {
    let mut a = with_overrides();
    let (before, scene) = (looks(&mut a), a.scene());
    a.apply([prefab("unpack", "/World/Cart")]);
    assert_eq!(looks(&mut a), before);
    a.apply_in("Prefabs/Cart", [add("/Cart/Flag")]);
    a.apply_in("Prefabs/Wheel", [add("/Wheel/Tyre")]);
    let paths = a.paths();
    assert!(paths.contains(&"Cart/Wheel/Tyre".into()) && !paths.contains(&"Cart/Flag".into()), "{paths:?}");
    (0..3).for_each(|_| _ = a.undo());
    assert_eq!(a.scene(), scene);

    a.apply([json!({ "op": "duplicate", "entity": "/World/Cart", "name": "Copy" })]);
    let copied =
        looks(&mut a).split_off(before.len()).into_iter().map(|(path, values)| (path.replace("Copy", "Cart"), values));
    assert_eq!(copied.collect::<Vec<_>>(), before[..4]);
}

#[test]
fn a_hidden_part_can_be_shown_again_and_cannot_be_moved() {
    let mut a = with_overrides();
    a.apply([json!({ "op": "activate", "entity": "/World/Cart/Body", "active": true })]);
    let here = a.here();
    let error = a.try_apply(here, vec![reparent("/World/Cart/Body", "/World")]).unwrap_err();
    assert!(error.message.contains("part of the prefab Cart"), "{error}");
}

#[test]
fn a_child_that_was_added_under_a_part_outlives_the_part() {
    let mut a = with_overrides();
    a.apply_in("Prefabs/Wheel", [delete("/Wheel/Hub")]);
    assert_eq!(a.paths()[..3], ["Cart", "Cart/Wheel", "Cart/Bell"]);
    a.undo();
    assert_eq!(a.x("/World/Cart/Wheel/Hub"), 7.0);
    assert_eq!(a.paths()[3], "Cart/Wheel/Hub/Bell");
}

#[test]
fn a_part_keeps_its_path_beside_an_added_namesake() {
    let [mut a, mut b] = carts();
    a.apply([add("/World/Cart/Flag")]);
    b.apply_in("Prefabs/Cart", [add("/Cart/Flag"), shift("/Cart/Flag", 4)]);
    let added = a.id("/World/Cart/Flag");
    sync(&mut a, &mut b);
    assert_eq!((a.x("/World/Cart/Flag"), a.id(&format!("/World/Cart/Flag_{added}"))), (4.0, added));
}

#[test]
fn each_instance_chooses_its_variant_and_an_outer_one_can_choose_for_an_inner() {
    let [mut a, _] = carts();
    a.apply([variant("add", "Plain", "/World/Cart/Wheel"), variant("add", "Gold rim", "/World/Cart/Wheel")]);
    let gold = [shift("/Wheel/Hub", 5), add("/Wheel/Rim"), shift("/Wheel/Rim", 2)];
    a.apply_in("Prefabs/Wheel", gold.map(|op| within("Look=Gold rim", op)));
    let hubs = |peer: &mut Peer| ["/World/Cart/Wheel/Hub", "/World/Other/Wheel/Hub"].map(|path| peer.x(path));
    assert_eq!((hubs(&mut a), a.paths().len()), ([1.0, 1.0], 8));

    a.apply_in("Prefabs/Cart", [variant("select", "Gold rim", "/Cart/Wheel")]);
    assert_eq!((hubs(&mut a), a.x("/World/Other/Wheel/Rim")), ([5.0, 5.0], 2.0));
    a.apply([variant("select", "Plain", "/World/Other/Wheel")]);
    assert_eq!((hubs(&mut a), a.paths().len()), ([5.0, 1.0], 9));
    a.apply([variant("remove", "Gold rim", "/World/Cart/Wheel")]);
    assert_eq!((hubs(&mut a), a.paths().len()), ([1.0, 1.0], 8));
}

#[test]
fn an_unloaded_payload_shows_nothing_and_loses_nothing() {
    let mut a = with_overrides();
    let (before, load) = (a.scene(), |loading| json!({ "op": "load", "entity": "/World/Cart", "loading": loading }));
    a.apply([load("unloaded")]);
    assert_eq!((a.paths()[..2].join(" "), a.x("/World/Cart")), ("Cart Other".into(), 9.0));
    a.apply([load("payload")]);
    assert_eq!(a.scene(), before);
}

#[test]
fn a_prefab_cannot_be_put_inside_itself_and_one_that_a_merge_puts_there_is_listed() {
    let [mut a, mut b] = carts();
    let wheel = a.at("Prefabs/Wheel");
    assert!(a.try_apply(wheel, vec![place("Cart", "/Wheel/Cart")]).unwrap_err().message.contains("contain itself"));

    a.apply([add("/World/Box"), prefab("make", "/World/Box")]);
    sync(&mut a, &mut b);
    a.apply_in("Prefabs/Wheel", [place("Box", "/Wheel/Box")]);
    b.apply_in("Prefabs/Box", [place("Wheel", "/Box/Wheel")]);
    sync(&mut a, &mut b);
    let conflicts = a.conflicts();
    assert_eq!(conflicts.iter().map(|it| it.kind).collect::<Vec<_>>(), [ConflictKind::Cycle; 2]);
    assert_eq!((a.scene(), &conflicts), (b.scene(), &b.conflicts()));

    let in_box = conflicts.iter().find(|it| it.thing.path == "/Box/Wheel").unwrap();
    a.editor.resolve(a.editor.current(), &in_box.id, 0).unwrap();
    assert_eq!((a.conflicts(), a.get("/World/Cart/Wheel/Box", "RenderShape.shape")), (vec![], json!("box")));
}

#[test]
fn an_override_on_an_instance_that_a_teammate_deleted_is_listed() {
    let [mut a, mut b] = carts();
    a.apply([delete("/World/Other")]);
    b.apply([shift("/World/Other/Wheel/Hub", 7)]);
    sync(&mut a, &mut b);
    a.choose("Restore");
    assert_eq!(a.x("/World/Other/Wheel/Hub"), 7.0);
}

#[test]
fn a_new_child_comes_after_those_that_are_hidden() {
    let [mut a] = team();
    let activate = |index, active| json!({ "op": "activate", "entity": format!("/World/E{index}"), "active": active });
    (0..8).for_each(|index| _ = a.apply([add(&format!("/World/E{index}")), activate(index, false)]));
    (0..8).for_each(|index| _ = a.apply([activate(index, true)]));
    assert!(a.paths().is_sorted() && a.paths().len() == 8);
}
