use serde_json::{Value as Json, json};

use super::{BOX, close};
use crate::{team::set, window::Window};

const OTHER: &str = "/World/Other";

fn pair() -> Window {
    let mut window = Window::open();
    window.add_box("Other", [2.0, 0.0, 3.0], [1.0; 3]);
    window.apply(None, set(OTHER, "Light.intensity", json!(7)));
    window.select_all(&["Box", "Other"]);
    window
}

fn adjust(window: &mut Window, adjustment: Json) {
    window.send(json!({ "type": "adjust", "adjustment": adjustment }));
}

#[test]
fn one_axis_is_set_on_all_in_one_step_and_is_then_no_longer_mixed() {
    let mut window = pair();
    let mixed = json!(["Transform.translation", "Transform.translation.0", "Transform.translation.2"]);
    assert_eq!(window.inspected()["variety"], json!({ "mixed": mixed, "partial": ["Light"] }));

    adjust(
        &mut window,
        json!({ "kind": "set", "component": "Transform", "field": "translation", "value": [5, 0, 3], "axis": 0 }),
    );
    close(window.at(BOX), [5.0, 0.0, 0.0]);
    close(window.at(OTHER), [5.0, 0.0, 3.0]);
    assert_eq!(window.inspected()["variety"]["mixed"], json!(["Transform.translation", "Transform.translation.2"]));
    window.press("undo");
    assert_eq!(window.inspected()["variety"]["mixed"], mixed);
}

#[test]
fn a_component_is_set_only_where_it_is_and_is_added_reset_and_removed_everywhere() {
    let mut window = pair();
    let intensities = |window: &mut Window| {
        [BOX, OTHER].map(|path| window.entity(path).components.get("Light").and_then(|it| it["intensity"].as_f64()))
    };
    let steps = [
        (json!({ "kind": "set", "component": "Light", "field": "intensity", "value": 3 }), [None, Some(3.0)]),
        (json!({ "kind": "add", "component": "Light" }), [Some(1.0), Some(3.0)]),
        (json!({ "kind": "reset", "component": "Light" }), [Some(1.0); 2]),
        (json!({ "kind": "remove", "component": "Light" }), [None; 2]),
    ];
    for (adjustment, expected) in steps {
        adjust(&mut window, adjustment);
        assert_eq!(intensities(&mut window), expected);
    }
}

#[test]
fn a_pasted_component_has_the_copied_values_and_no_others() {
    let mut window = pair();
    window.apply(None, set(BOX, "Light.range", json!(2)));
    window.send(json!({ "type": "copyComponent", "component": "Light" }));
    window.select("Box");
    adjust(&mut window, json!({ "kind": "paste" }));
    assert_eq!(window.entity(BOX).components["Light"], window.entity(OTHER).components["Light"]);
}

#[test]
fn the_worlds_settings_name_the_brightest_sun() {
    let mut window = pair();
    assert!(window.state["world"]["settings"]["sun"].is_null());
    for path in [BOX, OTHER] {
        window.apply(None, set(path, "Light.kind", json!("directional")));
    }
    assert_eq!(window.state["world"]["settings"]["sun"]["entity"]["path"], OTHER);
}
