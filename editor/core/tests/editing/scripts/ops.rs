use serde_json::json;
use weft_core::ErrorCode::{Invalid, NotFound, Refused};

use super::*;
use crate::assets::{add_material, delete_asset};

#[test]
fn a_script_goes_by_its_name_module_or_file_and_reads_like_a_clean_file() {
    let [mut a, _] = scripted();
    let changes = a.editor.change_count();
    for name in ["Mover", "scripts.mover", "Scripts/Mover.lua", "scripts\\MOVER.LUA"] {
        a.apply([write(name, &format!("\u{feff}{}", MOVER.replace('\n', "\r\n")))]);
    }
    assert_eq!(a.editor.change_count(), changes);
    assert_eq!(a.sources(), [("scripts.Mover".to_owned(), MOVER.to_owned())]);
}

#[test]
fn a_bad_op_is_refused_with_its_place_and_changes_nothing() {
    let [mut a, _] = scripted();
    a.apply([write("Other", "return {}")]);
    let (here, before) = (a.here(), a.scene());
    for (op, code, words) in [
        (write("My script", ""), Invalid, "module: \"My script\" is not a script's name"),
        (write("scripts.a.b", ""), Invalid, "try \"a_b\""),
        (write("../Up", ""), Invalid, "module: "),
        (write("CON", ""), Invalid, "on every system"),
        (write("Big", &"-".repeat((1 << 20) + 1)), Invalid, "contents: a script can be at most 1 MiB"),
        (attach("Movr", "/World/X"), NotFound, "did you mean \"scripts.Mover\""),
        (attach("Mover", "/World/Z"), NotFound, "attach[0]: "),
        (json!({ "op": "script", "action": "add", "module": "mover" }), Refused, "already"),
        (json!({ "op": "script", "module": "New", "example": "Spn" }), NotFound, "did you mean \"Spin\""),
        (rename_script("Mover", "other"), Refused, "to: there is a script other already"),
        (delete_script("Mover", false), Refused, "is run by /World/X in Scenes/Main.usda"),
        (property("/World/X", "a b", json!(1)), Invalid, "data.properties.a b: "),
        (property("/World/X", "speed", json!([1, 2])), Invalid, "a list of 3 numbers"),
        (tunable("goal", json!({ "entity": "/World/X" })), Invalid, "cannot be an entity"),
        (binding("dash", json!(["shift", "spce"])), Invalid, "controls[1]: there is no key or button"),
    ] {
        let error = a.try_apply(here, vec![tunable("first", json!(1)), op]).unwrap_err();
        assert!(
            error.code == code && error.message.starts_with("ops[1].") && error.message.contains(words),
            "{error:?}"
        );
        assert_eq!(a.scene(), before);
    }
}

#[test]
fn a_script_that_does_not_load_is_stored_with_a_warning_at_its_line() {
    let [mut a, _] = scripted();
    let broken = mover("1", "= 0");
    let [warning] = a.apply([write("Mover", &broken)]).try_into().unwrap();
    assert!(warning.starts_with("Scripts/Mover.lua:6: "), "{warning}");
    assert_eq!(a.source("Mover"), broken);
}

#[test]
fn entities_follow_a_rename_even_if_they_named_the_script_before_it_was_made() {
    let [mut a, _] = scripted();
    let [warning] = a.apply([set("/World/Y", "Script.module", json!("scripts.Later"))]).try_into().unwrap();
    assert!(warning.contains("there is no script scripts.Later"), "{warning}");
    a.apply([write("Later", MOVER), write("User", "\nreturn require('scripts.Later')")]);
    let warnings = a.apply([rename_script("Later", "Renamed"), rename_script("Mover", "mover")]);
    assert_eq!(warnings, ["Scripts/User.lua:2: it still requires scripts.Later"]);
    assert_eq!(
        [a.get("/World/X", "Script.module"), a.get("/World/Y", "Script.module")],
        ["scripts.mover", "scripts.Renamed"]
    );
}

#[test]
fn a_write_with_a_base_keeps_what_was_written_since() {
    let [mut a, _] = scripted();
    let from_base =
        |contents: String| json!({ "op": "script", "module": "Mover", "base": MOVER, "contents": contents });
    a.apply([write("Mover", &mover("2", "0"))]);
    assert_eq!(a.apply([from_base(mover("1", "5"))]), [""; 0]);
    assert_eq!(a.source("Mover"), mover("2", "5"));

    let [warning] = a.apply([from_base(mover("3", "5"))]).try_into().unwrap();
    assert!(warning.starts_with("Scripts/Mover.lua:2: this replaces another edit"), "{warning}");
    assert_eq!(a.source("Mover"), mover("3", "5"));
}

#[test]
fn properties_are_set_and_cleared_one_by_one_and_go_with_their_component() {
    let [mut a, _] = scripted();
    a.apply([property("/World/X", "speed", json!(2)), property("/World/X", "name", json!("箱"))]);
    a.apply([property("/World/X", "lit", json!(true)), property("/World/X", "speed", json!(null))]);
    assert_eq!(a.get("/World/X", "Script.properties"), json!({ "lit": true, "name": "箱" }));
    a.apply([json!({ "op": "clear", "entity": "/World/X", "component": "Script", "fields": ["properties.lit"] })]);
    assert_eq!(a.get("/World/X", "Script.properties"), json!({ "name": "箱" }));

    a.apply([json!({ "op": "remove", "entity": "/World/X", "component": "Script" }), attach("Mover", "/World/X")]);
    assert_eq!(a.get("/World/X", "Script.properties"), json!({}));
    a.undo();
    assert_eq!(a.get("/World/X", "Script.properties"), json!({ "name": "箱" }));

    let [warning] = a.apply([property("/World/X", "speed", json!("fast"))]).try_into().unwrap();
    assert!(warning.contains("declares the type number"), "{warning}");
}

#[test]
fn tunables_and_bindings_reach_the_scene_and_undo() {
    let [mut a, _] = scripted();
    a.apply([tunable("gravity", json!([0, -5, 0])), binding("dash", json!(["ShiftLeft", "shift", "KeyQ"]))]);
    let settings = a.scene().gameplay.settings;
    assert_eq!(json!(settings.bindings), json!({ "dash": ["shift", "q"] }));
    assert_eq!(a.tunables(), json!({ "gravity": [0, -5, 0] }));
    a.apply([tunable("gravity", json!(null)), binding("dash", json!(null))]);
    assert_eq!(a.scene().gameplay.settings, Default::default());
    a.undo();
    assert_eq!(a.scene().gameplay.settings, settings);
}

#[test]
fn an_asset_that_a_property_or_a_tunable_names_is_in_use() {
    let [mut a, _] = scripted();
    let paint = json!({ "asset": "Paint" });
    a.apply([add_material("Paint", ""), tunable("skin", paint.clone()), property("/World/X", "skin", paint)]);
    let here = a.here();
    let error = a.try_apply(here, vec![delete_asset("Paint", false)]).unwrap_err();
    assert!(error.message.contains("/World/X") && error.message.contains("the tunable skin"), "{error}");
}
