use serde_json::json;

use super::close;
use crate::{team::add, window::Window};

fn shelf() -> Window {
    let mut window = Window::open();
    window.add_box("Shelf", [2.0, 0.0, 0.0], [1.0; 3]);
    window.apply(None, json!({ "op": "add", "path": "/World/Shelf/Ölkanne", "components": { "Light": {} } }));
    window.apply(None, add("/World/Lighthouse"));
    window
}

#[test]
fn a_search_lists_names_and_components_under_their_ancestors() {
    let mut window = shelf();
    let cases: [(&str, &[&str]); 5] = [
        ("öL", &["Shelf", "Ölkanne"]),
        ("light", &["Shelf", "Ölkanne", "Lighthouse"]),
        ("light  has:shape", &["Lighthouse"]),
        ("nothing", &[]),
        ("", &["Box", "Shelf", "Lighthouse"]),
    ];
    for (text, expected) in cases {
        window.send(json!({ "type": "search", "text": text }));
        assert_eq!(window.listed(|_| true), expected, "{text}");
    }
    window.send(json!({ "type": "search", "text": "light" }));
    window.apply(None, json!({ "op": "rename", "entity": "/World/Box", "name": "Skylight" }));
    window.press("selectAll");
    assert_eq!(window.selection(), ["Skylight", "Ölkanne", "Lighthouse"]);
}

#[test]
fn rows_are_reordered_and_reparented_in_their_order_and_stay_where_they_are() {
    let mut window = shelf();
    let mut rehang = |names: &[&str], place: &str, target: &str| {
        window.select_all(names);
        window.send(json!({ "type": "rehang", "target": window.row(target)["id"], "place": place }));
        window.listed(|_| true).join(" ")
    };
    assert_eq!(rehang(&["Lighthouse"], "before", "Box"), "Lighthouse Box Shelf");
    assert_eq!(rehang(&["Box", "Lighthouse"], "after", "Shelf"), "Shelf Lighthouse Box");
    assert_eq!(rehang(&["Box"], "inside", "Shelf"), "Shelf Ölkanne Box Lighthouse");
    assert_eq!(rehang(&["Shelf"], "inside", "Box"), "Shelf Ölkanne Box Lighthouse");
    close(window.at("/World/Shelf/Box"), [0.0; 3]);
    window.press("undo");
    assert_eq!(window.listed(|_| true), ["Shelf", "Ölkanne", "Lighthouse", "Box"]);
}
