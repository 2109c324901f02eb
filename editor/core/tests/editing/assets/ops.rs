//! The `asset` op.

use serde_json::json;
use weft_core::ErrorCode::{Invalid, NotFound, Refused};
use weft_doc::WorkspaceId;

use super::*;
use crate::team::{add, delete, team, within};

fn stocked() -> Peer {
    let [mut a] = team();
    a.add_original("Coat.png");
    a.add_original("Cart.glb");
    a.apply([add("/World/Box"), add_material("Paint", ""), add_material("Rust", ""), add_material("Rust", "Old")]);
    a
}

#[test]
fn each_action_does_its_work_and_undoes_and_redoes() {
    const GOLD: &str = "Looks/Gold.material";
    let mut a = stocked();
    let assets = |peer: &mut Peer| peer.editor.catalog(WorkspaceId::MAIN).unwrap().assets();
    let mut states = vec![assets(&mut a)];
    let mut step = |peer: &mut Peer, op: Json| {
        peer.apply([op]);
        states.push(assets(peer));
    };
    let looks = |peer: &mut Peer| ["Material.metallic", "Material.roughness"].map(|it| peer.asset_field(GOLD, it));

    let mut gold = add_material(" Gold.material", r"Assets\Looks\");
    gold["data"] = json!({ "metallic": 1, "colorMap": "Coat" });
    step(&mut a, gold);
    let id = a.asset_id(GOLD);
    assert_eq!(a.asset_field(GOLD, "Material.colorMap"), json!(a.asset_id("Coat.png")));
    step(&mut a, set_asset("Gold", "Material.roughness", json!(0.25)));
    assert_eq!(looks(&mut a), [json!(1), json!(0.25)]);
    step(&mut a, asset_op("clear", "Gold", json!({ "component": "Material", "fields": ["metallic"] })));
    assert_eq!(looks(&mut a), [json!(0), json!(0.25)]);
    step(&mut a, asset_op("clear", "Gold", json!({ "component": "Material" })));
    assert_eq!(looks(&mut a), [json!(0), json!(0.6)]);
    step(&mut a, rename_asset("Gold", "GOLD"));
    assert_eq!(a.asset_id("Looks/GOLD.material"), id);
    step(&mut a, move_asset("Gold", ""));
    assert_eq!(a.asset_id("GOLD.material"), id);
    step(&mut a, delete_asset("Gold", false));
    assert_eq!(states.last(), states.first());

    for state in states.iter().rev().skip(1) {
        assert_eq!((a.undo(), &assets(&mut a)), (0, state));
    }
    let mut a = a.restart();
    for state in &states[1..] {
        assert_eq!((a.redo(), &assets(&mut a)), (0, state));
    }
}

#[test]
fn a_refusal_names_its_cause_and_takes_back_the_ops_before_it() {
    let mut a = stocked();
    let (here, changes, paths) = (a.here(), a.editor.change_count(), a.asset_paths());
    for (op, code, part, cause) in [
        (json!({ "op": "asset", "action": "addMaterial" }), Invalid, "name", "this action needs it"),
        (json!({ "op": "asset", "action": "delete" }), Invalid, "asset", "this action needs it"),
        (asset_op("set", "Paint", json!({ "component": "Material" })), Invalid, "data", "this action needs it"),
        (add_material("paint", ""), Refused, "name", "Assets/Paint.material has that name already"),
        (add_material(" ", ""), Invalid, "name", "cannot be empty"),
        (add_material("a/b", ""), Invalid, "name", r#"try "a_b""#),
        (add_material("Gold", "../Scenes"), Invalid, "folder", "cannot be a folder's name"),
        (rename_asset("Paint", "con"), Invalid, "name", r#"try "_con""#),
        (rename_asset("Paint", "RUST"), Refused, "name", "Assets/Rust.material has that name already"),
        (move_asset("Rust.material", "old"), Refused, "folder", "Assets/Old/Rust.material has that name already"),
        (move_asset("Paint", "1/2/3/4/5/6/7/8/9"), Invalid, "folder", "at most 8 deep"),
        (delete_asset("Paints", false), NotFound, "asset", r#"did you mean "Paint""#),
        (delete_asset("Rust", false), NotFound, "asset", "give the path"),
        (set_asset("Paint", "ImportSettings.scale", json!(2)), Invalid, "component", "has Material and Credit"),
        (set_asset("Cart", "Material.metallic", json!(1)), Invalid, "component", "has ImportSettings and Credit"),
        (set_asset("Cart", "ImportSettings.scale", json!(0)), Invalid, "data.scale", "out of range"),
        (set_asset("Paint", "Material.colorMap", json!("Cart")), Invalid, "data.colorMap", "a model, not an image"),
        (asset_op("clear", "Paint", json!({ "component": "Credit", "fields": ["x"] })), Invalid, "fields[0]", "\"x\""),
        (bind("/World/Box", "Coat"), Invalid, "data.material", "an image, not a material"),
    ] {
        let error = a.try_apply(here, vec![add_material("First", ""), op.clone()]).unwrap_err();
        assert_eq!(error.code, code, "{op}: {error}");
        assert!(error.message.starts_with(&format!("ops[1].{part}: ")), "{op}: {error}");
        assert!(error.message.contains(cause), "{op}: {error}");
        assert_eq!((a.editor.change_count(), &a.asset_paths()), (changes, &paths), "{op}");
    }
}

#[test]
fn an_asset_is_found_by_its_id_path_or_name_and_a_field_looks_only_at_its_own_kind() {
    let mut a = stocked();
    a.apply([add_material("Coat", "Old")]);
    let coat = a.asset_id("Old/Coat.material");
    for reference in [coat.to_string().as_str(), "Assets/Old/Coat.material", r"old\COAT.material", "Old/Coat", "coat"] {
        a.apply([bind("/World/Box", "Paint"), bind("/World/Box", reference)]);
        assert_eq!(a.get("/World/Box", "MaterialBinding.material"), json!(coat), "{reference}");
    }
}

#[test]
fn folders_that_differ_only_in_letter_case_are_one() {
    let mut a = stocked();
    a.apply([move_asset("Paint", "OLD")]);
    let paths = a.asset_paths();
    let folders: Vec<&str> = paths.iter().filter_map(|path| Some(path.split_once('/')?.0)).collect();
    assert!(folders == ["Old"; 2] || folders == ["OLD"; 2], "{paths:?}");
}

#[test]
fn deleting_what_is_in_use_names_the_users_and_needs_force() {
    let mut a = stocked();
    a.apply([bind("/World/Box", "Paint"), set_asset("Paint", "Material.normalMap", json!("Coat"))]);
    let (here, paint) = (a.here(), a.asset_id("Paint.material"));
    for (asset, user) in [("Paint", "/World/Box in Scenes/Main.usda"), ("Coat", "Assets/Paint.material")] {
        let error = a.try_apply(here, vec![delete_asset(asset, false)]).unwrap_err();
        assert!(error.code == Refused && error.message.contains(&format!("is used by {user};")), "{error}");
    }

    let warnings = a.apply([delete_asset("Paint", true)]);
    assert_eq!(warnings, ["Assets/Paint.material was still used by /World/Box in Scenes/Main.usda"]);
    assert!(!a.asset_paths().contains(&"Paint.material".to_owned()));
    a.undo();
    assert_eq!((a.asset_id("Paint.material"), a.get("/World/Box", "MaterialBinding.material")), (paint, json!(paint)));

    let warnings = a.apply([delete("/World/Box"), delete_asset("Paint", false), delete_asset("Coat", false)]);
    assert_eq!((warnings, a.conflicts()), (vec![], vec![]));
}

#[test]
fn a_use_that_does_not_show_is_still_a_use() {
    let layer = |action| json!({ "op": "layer", "action": action, "name": "Night" });
    let part = || vec![add("/World/Box/Lid"), json!({ "op": "prefab", "action": "make", "entity": "/World/Box" })];
    let unload = json!({ "op": "load", "entity": "/World/Box", "loading": "unloaded" });
    let hide = json!({ "op": "activate", "entity": "/World/Box", "active": false });
    for (how, ops) in [
        ("hidden", vec![bind("/World/Box", "Paint"), hide]),
        ("set in a muted layer", vec![layer("add"), within("Night", bind("/World/Box", "Paint")), layer("mute")]),
        ("unloaded", [part(), vec![bind("/World/Box/Lid", "Paint"), unload]].concat()),
    ] {
        let mut a = stocked();
        let here = a.here();
        a.try_apply(here, ops).unwrap();
        let outcome = a.try_apply(here, vec![delete_asset("Paint", false)]);
        assert_eq!(outcome.map_err(|error| error.code), Err(Refused), "its user is {how}");
    }
}
