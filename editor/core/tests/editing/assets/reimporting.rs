//! The next version of a model, and the work that people did on the last.

use serde_json::json;
use weft_core::commands::{Redo, Undo, Validate};

use super::{art::cart_nodes, studio::Studio, *};
use crate::team::{add, delete, shift};

/// Each cart's wheel has a material of its own, and one holds a hub.
fn decorated() -> Studio {
    let studio = Studio::with_carts();
    studio.apply([add_material("Red", ""), bind("/World/Cart/Body/Wheel", "Red")]);
    studio.apply([add_material("Blue", ""), bind("/World/Other/Body/Wheel", "Blue")]);
    studio.apply([add("/World/Other/Body/Wheel/Hub")]);
    studio
}

#[test]
fn case_23_overrides_and_a_child_follow_a_node_that_is_renamed() {
    // With another mesh, only its place among its siblings tells which node it was.
    for mesh in [1, 3] {
        let (studio, mut nodes) = (decorated(), cart_nodes());
        let (asset, before) = (studio.show("Cart").asset.id, studio.entities());
        (nodes[1]["name"], nodes[1]["mesh"]) = (json!("Tyre"), json!(mesh));
        let imported = studio.reimport_cart(&nodes);
        assert_eq!((imported.asset, imported.path.as_str(), imported.warnings), (asset, "Assets/Cart.glb", vec![]));

        let after = studio.entities();
        assert!(after.iter().map(|entity| entity.id).eq(before.iter().map(|entity| entity.id)));
        assert_eq!(studio.below("/World/Other"), ["Body", "Body/Tyre", "Body/Tyre/Hub", "Flag"]);
        assert_eq!(["/World/Cart/Body/Tyre", "/World/Other/Body/Tyre"].map(|it| studio.material(it)), ["Red", "Blue"]);
        assert_eq!(studio.entity("/World/Cart/Body/Tyre").bounds.unwrap().max[0], f64::from(3 + mesh));
        assert_eq!(studio.run(Validate::default()).warnings, []);

        studio.run(Undo {});
        assert_eq!(studio.entities(), before);
        studio.run(Redo {});
        assert_eq!(studio.entities(), after);
    }
}

#[test]
fn case_23_a_node_that_is_gone_stays_and_is_flagged_only_if_it_holds_someones_work() {
    let studio = decorated();
    let warnings = studio.reimport_cart(&[json!({ "name": "Body", "mesh": 0, "translation": [0, 1, 0] })]).warnings;
    assert!(warnings.len() == 1 && warnings[0].contains(r#"no longer has the node "Wheel""#), "{warnings:?}");
    assert_eq!(studio.below("/World/Other"), ["Body", "Body/Wheel", "Body/Wheel/Hub"]);
    let wheel = "/World/Cart/Body/Wheel";
    assert_eq!((studio.material(wheel), studio.entity(wheel).triangles), ("Red".to_owned(), Some(0)));
    let findings = studio.run(Validate::default()).warnings;
    assert!(findings.iter().any(|finding| finding.message.contains(r#"has no node "Wheel""#)), "{findings:?}");

    studio.reimport_cart(&cart_nodes());
    assert_eq!(studio.below("/World/Other"), ["Body", "Body/Wheel", "Body/Wheel/Hub", "Flag"]);
    assert_eq!((studio.material(wheel), studio.entity(wheel).triangles), ("Red".to_owned(), Some(1)));
    assert_eq!(studio.run(Validate::default()).warnings, []);
}

#[test]
fn case_23_a_teammates_override_and_child_follow_a_node_that_is_renamed_meanwhile() {
    let (a, mut nodes) = (Studio::with_carts(), cart_nodes());
    let b = a.teammate();
    nodes[1]["name"] = json!("Tyre");
    a.reimport_cart(&nodes);
    b.apply([add_material("Red", ""), bind("/World/Cart/Body/Wheel", "Red"), add("/World/Cart/Body/Wheel/Hub")]);
    b.sync();
    assert_eq!(a.below("/World/Cart"), ["Body", "Body/Tyre", "Body/Tyre/Hub", "Flag"]);
    assert_eq!(a.material("/World/Cart/Body/Tyre"), "Red");
    assert_eq!((a.entities(), a.conflicts()), (b.entities(), vec![]));
}

#[test]
fn what_the_file_changes_arrives_and_what_people_changed_in_the_prefab_stays() {
    let (studio, mut nodes) = (Studio::with_carts(), cart_nodes());
    let rename = json!({ "op": "rename", "entity": "/Cart/Body/Wheel", "name": "Front" });
    studio.apply_in("Prefabs/Cart", [shift("/Cart/Body/Wheel", 5), rename, delete("/Cart/Flag"), add("/Cart/Bell")]);
    studio.apply([shift("/World/Other/Body", 9)]);
    nodes[0]["translation"] = json!([0, 4, 0]);
    nodes[1]["name"] = json!("Tyre");
    nodes.push(json!({ "name": "Lamp", "mesh": 3 }));
    studio.reimport_cart(&nodes);

    assert_eq!(studio.below("/World/Cart"), ["Bell", "Body", "Body/Front", "Lamp"]);
    let positions = ["/World/Cart/Body/Front", "/World/Other/Body/Front"].map(|path| studio.position(path));
    assert_eq!(positions, [[5.0, 4.0, 0.0], [14.0, 0.0, 0.0]]);
    assert_eq!(studio.entity("/World/Cart/Body/Front").triangles, Some(1));
}

#[test]
fn a_node_that_gets_another_parent_takes_its_overrides_and_children_along() {
    let (studio, mut nodes) = (decorated(), cart_nodes());
    nodes[2]["children"] = nodes[0].as_object_mut().unwrap().shift_remove("children").unwrap();
    studio.reimport_cart(&nodes);
    assert_eq!(studio.below("/World/Other"), ["Body", "Flag", "Flag/Wheel", "Flag/Wheel/Hub"]);
    assert_eq!(studio.material("/World/Other/Flag/Wheel"), "Blue");
    assert_eq!(studio.position("/World/Other/Flag/Wheel/Hub"), [2.0, 0.0, 3.0]);
}

#[test]
fn an_unpacked_instance_still_draws_a_node_that_is_renamed() {
    let (studio, mut nodes) = (Studio::with_carts(), cart_nodes());
    studio.apply([json!({ "op": "prefab", "action": "unpack", "entity": "/World/Other" })]);
    nodes[2]["name"] = json!("Banner");
    studio.reimport_cart(&nodes);
    let flag = studio.entity("/World/Other/Flag");
    assert_eq!((&flag.components["MeshAsset"]["node"], flag.triangles), (&json!("Banner"), Some(1)));
}
