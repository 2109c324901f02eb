//! Two people who edit assets apart, and then sync.

use serde_json::json;
use weft_core::{ConflictKind, commands::ResolveConflict};

use super::{
    art::{cart_nodes, glb},
    studio::Studio,
    *,
};
use crate::{conflicts::pair, team::sync};

const PAINT: &str = "Paint.material";

fn painters() -> [Peer; 2] {
    let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
    a.apply([add_material("Paint", "")]);
    sync(&mut a, &mut b);
    [a, b]
}

/// Returns the kinds of the conflicts that both then have.
fn meet(a: &mut Peer, b: &mut Peer) -> Vec<ConflictKind> {
    sync(a, b);
    assert_eq!((a.scene(), a.asset_paths(), a.conflicts()), (b.scene(), b.asset_paths(), b.conflicts()));
    a.conflicts().iter().map(|conflict| conflict.kind).collect()
}

#[test]
fn a_rename_merges_with_a_move_an_edit_and_a_use_and_undoes_alone() {
    let [mut a, mut b] = painters();
    let paint = a.asset_id(PAINT);
    a.apply([rename_asset("Paint", "Gloss"), set_asset("Gloss", "Material.roughness", json!(0))]);
    b.apply([move_asset("Paint", "Looks"), set_asset("Paint", "Material.metallic", json!(1))]);
    b.apply([bind("/World/X", "Paint")]);
    assert_eq!(meet(&mut a, &mut b), []);
    let fields = ["Material.roughness", "Material.metallic"];
    let looks = |peer: &mut Peer, path: &str| fields.map(|field| peer.asset_field(path, field));
    assert_eq!(looks(&mut a, "Looks/Gloss.material"), [json!(0), json!(1)]);
    assert_eq!(a.get("/World/X", "MaterialBinding.material"), json!(paint));
    a.undo();
    assert_eq!(looks(&mut a, "Looks/Paint.material"), [json!(0.6), json!(1)]);
}

#[test]
fn two_values_for_one_field_of_a_material_are_listed_and_either_can_be_chosen() {
    for chosen in [0.25_f64, 0.75] {
        let [mut a, mut b] = painters();
        a.apply([set_asset("Paint", "Material.roughness", json!(0.25))]);
        b.apply([set_asset("Paint", "Material.roughness", json!(0.75))]);
        assert_eq!(meet(&mut a, &mut b), [ConflictKind::Value]);
        assert_eq!(a.conflicts()[0].thing.path, "Assets/Paint.material");
        b.choose(&chosen.to_string());
        assert_eq!(meet(&mut a, &mut b), []);
        assert_eq!(a.asset_field(PAINT, "Material.roughness"), json!(chosen));
    }
}

#[test]
fn deleting_what_a_teammate_uses_or_edits_is_listed_and_can_be_settled_either_way() {
    for work in [bind("/World/X", "Paint"), set_asset("Paint", "Material.metallic", json!(1))] {
        for choice in ["Restore", "Leave"] {
            let [mut a, mut b] = painters();
            a.apply([delete_asset("Paint", false)]);
            b.apply([work.clone()]);
            let theirs = (b.scene(), b.asset_paths());
            assert_eq!((meet(&mut a, &mut b), b.asset_paths()), (vec![ConflictKind::Orphan], vec![]), "{work}");
            a.choose(choice);
            assert_eq!(meet(&mut a, &mut b), []);
            if choice == "Restore" {
                assert_eq!((b.scene(), b.asset_paths()), theirs);
            } else {
                assert_eq!(b.asset_paths(), [""; 0]);
            }
        }
    }
}

#[test]
fn undoing_the_making_of_a_material_spares_it_while_a_teammate_uses_it() {
    let [mut a, mut b] = painters();
    b.apply([bind("/World/X", "Paint")]);
    sync(&mut a, &mut b);
    assert_eq!((a.undo(), a.asset_paths(), a.conflicts()), (1, vec![PAINT.to_owned()], vec![]));
}

#[test]
fn case_2_two_materials_of_one_name_both_survive_and_each_keeps_its_users() {
    let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
    a.apply([add_material("Paint", ""), bind("/World/X", "Paint")]);
    b.apply([add_material("Paint", ""), bind("/World/Y", "Paint")]);
    let ids = [a.asset_id(PAINT), b.asset_id(PAINT)];
    meet(&mut a, &mut b);
    assert_eq!(a.asset_paths(), [PAINT.to_owned(), format!("Paint_{}.material", ids[0].max(ids[1]))]);
    let bound = ["/World/X", "/World/Y"].map(|path| a.get(path, "MaterialBinding.material"));
    assert_eq!(bound, ids.map(|id| json!(id)));
}

#[test]
fn a_deleted_material_and_the_one_that_took_its_name_are_different_values() {
    let [mut a, mut b] = painters();
    a.apply([delete_asset("Paint", false), add_material("Paint", ""), bind("/World/X", "Paint")]);
    b.apply([bind("/World/X", "Paint")]);
    assert_eq!(meet(&mut a, &mut b), [ConflictKind::Value, ConflictKind::Orphan]);
}

#[test]
fn two_people_who_import_the_same_file_both_keep_their_instance_and_its_overrides() {
    let a = Studio::empty();
    let b = a.teammate();
    for (studio, name) in [(&a, "Red"), (&b, "Blue")] {
        studio.import("Cart.glb", &glb(&cart_nodes(), None), json!({ "at": format!("/World/{name}") }));
        studio.apply([add_material(name, ""), bind(&format!("/World/{name}/Flag"), name)]);
    }
    b.sync();
    assert_eq!((a.entities(), a.files(), a.conflicts()), (b.entities(), b.files(), vec![]));
    assert!(a.files().windows(2).all(|pair| pair[0] != pair[1]), "{:?}", a.files());
    for name in ["Red", "Blue"] {
        assert_eq!(a.entity(&format!("/World/{name}")).triangles, Some(3));
        assert_eq!(a.material(&format!("/World/{name}/Flag")), name);
    }
}

#[test]
fn two_people_who_import_the_same_next_version_have_its_new_node_once() {
    let (a, mut nodes) = (Studio::with_carts(), cart_nodes());
    let b = a.teammate();
    nodes.push(json!({ "name": "Lamp", "mesh": 3 }));
    for studio in [&a, &b] {
        studio.reimport_cart(&nodes);
    }
    b.sync();
    assert_eq!(a.below("/World/Cart"), ["Body", "Body/Wheel", "Flag", "Lamp"]);
    assert_eq!((a.entities(), a.conflicts()), (b.entities(), vec![]));
}

#[test]
fn deleting_a_model_that_a_teammate_places_is_listed_and_restoring_brings_its_prefab_too() {
    let a = Studio::empty();
    a.import("Cart.glb", &glb(&cart_nodes(), None), json!({}));
    let b = a.teammate();
    a.apply([delete_asset("Cart", false)]);
    b.apply([json!({ "op": "add", "path": "/World/Cart", "prefab": "Cart" })]);
    let placed = b.entities();
    b.sync();
    let [conflict] = a.conflicts().try_into().unwrap();
    let choice = conflict.choices.iter().position(|choice| choice.label.starts_with("Restore")).unwrap();
    a.run(ResolveConflict { id: conflict.id, choice });
    assert_eq!((a.entities(), a.conflicts()), (placed, vec![]));
}

#[test]
fn choosing_a_scale_settles_the_prefab_of_the_model_too() {
    for chosen in [2, 3] {
        let a = Studio::with_carts();
        let b = a.teammate();
        let scaled = [(&a, 2), (&b, 3)].map(|(studio, scale)| {
            studio.apply([set_asset("Cart", "ImportSettings.scale", json!(scale))]);
            studio.entities()
        });
        b.sync();
        let [conflict] = a.conflicts().try_into().unwrap();
        let choice = conflict.choices.iter().position(|choice| choice.label == chosen.to_string()).unwrap();
        a.run(ResolveConflict { id: conflict.id, choice });
        assert_eq!((&a.entities(), a.conflicts()), (&scaled[chosen - 2], vec![]));
    }
}
