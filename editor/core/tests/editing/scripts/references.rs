//! Joints and properties that name entities.

use serde_json::json;

use super::*;

/// The hinge and its script both name the frame beside it, and the script also names `/World/Y`.
fn door() -> Peer {
    let [mut a, _] = scripted();
    a.apply(["/World/Door", "/World/Door/Frame", "/World/Door/Hinge"].map(add));
    a.apply([
        set("/World/Door/Hinge", "Joint.target", json!("/World/Door/Frame")),
        attach("Mover", "/World/Door/Hinge"),
        property("/World/Door/Hinge", "goal", json!("/World/Door/Frame")),
        property("/World/Door/Hinge", "outside", json!({ "entity": "/World/Y" })),
    ]);
    a
}

#[track_caller]
fn assert_names_its_own_frame(peer: &mut Peer, door: &str) {
    let (hinge, frame) = (format!("{door}/Hinge"), json!(peer.id(&format!("{door}/Frame"))));
    assert_eq!(peer.get(&hinge, "Joint.target"), frame);
    assert_eq!(peer.get(&hinge, "Script.properties")["goal"]["entity"], frame);
}

#[track_caller]
fn assert_names_the_outsider(peer: &mut Peer, door: &str) {
    assert_eq!(
        peer.get(&format!("{door}/Hinge"), "Script.properties")["outside"]["entity"],
        json!(peer.id("/World/Y"))
    );
}

#[test]
fn a_copy_names_its_own_parts_and_the_same_outsiders() {
    let mut a = door();
    a.apply([json!({ "op": "duplicate", "entity": "/World/Door", "name": "Copy" })]);
    for door in ["/World/Door", "/World/Copy"] {
        assert_names_its_own_frame(&mut a, door);
        assert_names_the_outsider(&mut a, door);
    }
}

#[test]
fn references_hold_through_making_placing_and_unpacking_a_prefab() {
    let mut a = door();
    a.apply([property("/World/X", "goal", json!("/World/Door/Frame"))]);
    a.apply([json!({ "op": "prefab", "action": "make", "entity": "/World/Door" })]);
    a.apply([json!({ "op": "add", "path": "/World/Second", "prefab": "Door" })]);
    for is_unpacked in [false, true] {
        println!("unpacked: {is_unpacked}");
        ["/World/Door", "/World/Second"].iter().for_each(|door| assert_names_its_own_frame(&mut a, door));
        assert_names_the_outsider(&mut a, "/World/Door");
        assert_eq!(a.get("/World/X", "Script.properties")["goal"]["entity"], json!(a.id("/World/Door/Frame")));
        if !is_unpacked {
            a.apply(
                ["/World/Door", "/World/Second"].map(|it| json!({ "op": "prefab", "action": "unpack", "entity": it })),
            );
        }
    }
}
