use serde_json::json;
use weft_doc::WorkspaceId;

use crate::{conflicts::pair, team::*};

const MAIN: WorkspaceId = WorkspaceId::MAIN;

#[test]
fn the_log_says_who_did_what_in_the_same_order_for_everyone() {
    let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
    a.apply([shift("/World/X", 1)]);
    b.apply([shift("/World/Y", 1)]);
    b.undo();
    sync(&mut a, &mut b);
    let y = a.id("/World/Y");
    let log = |peer: &mut Peer, entity: Option<_>| {
        peer.editor.log(MAIN, entity.map(weft_core::Topic::Entity), 0, 50).unwrap().entries
    };
    assert_eq!(json!(log(&mut a, None)), json!(log(&mut b, None)));
    let lines: Vec<String> =
        log(&mut a, Some(y)).iter().map(|it| format!("{}: {}", it.author.name, it.label)).collect();
    assert_eq!(lines, [r#"B: Undo "Set Transform of /World/Y""#, "B: Set Transform of /World/Y", "A: 2 edits"]);

    let change = a.editor.find_change(&log(&mut b, Some(y))[1].id).unwrap();
    assert_eq!(a.editor.show(MAIN, change).unwrap()[0].fields[0].after, json!([1, 0, 0]));
}

#[test]
fn a_version_named_over_concurrent_work_holds_all_of_it() {
    let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
    a.apply([shift("/World/X", 1)]);
    b.apply([shift("/World/Y", 2)]);
    sync(&mut a, &mut b);
    a.editor.name_version(MAIN, "Alpha", None).unwrap();
    let alpha = a.scene();
    a.apply([delete("/World/X"), shift("/World/Y", 3), add("/World/Later"), set("/World/Y", "Light.range", json!(2))]);
    sync(&mut a, &mut b);

    let (later, here) = (b.scene(), b.here());
    b.editor.restore(here, b.editor.find_change("alpha").unwrap(), None).unwrap();
    assert_eq!(b.scene(), alpha);
    b.undo();
    assert_eq!(b.scene(), later);
}

#[test]
fn one_entity_is_restored_with_its_children_and_nothing_else() {
    let [mut a, _] = pair(["/World/Group", "/World/Group/X", "/World/Group/X/Child", "/World/Y"]);
    let (then, here) = (a.editor.name_version(MAIN, "then", None).unwrap(), a.here());
    a.apply([shift("/World/Group/X", 1), shift("/World/Y", 1), add("/World/Group/X/Later"), add("/World/New")]);
    a.apply([delete("/World/Group")]);
    assert!(a.editor.restore(here, then, Some("/World/New")).is_err());
    a.editor.restore(here, then, Some("/World/Group/X")).unwrap();
    assert_eq!(a.paths(), ["Group", "Group/X", "Group/X/Child", "Y", "New"]);
    assert_eq!((a.x("/World/Group/X"), a.x("/World/Y")), (0.0, 1.0));
}
