use serde_json::json;
use weft_core::{DifferenceKind, ErrorCode, Topic};
use weft_doc::{ChangeHash, WorkspaceId};

use super::*;

const MAIN: WorkspaceId = WorkspaceId::MAIN;

fn latest(peer: &mut Peer) -> ChangeHash {
    let entry = peer.editor.log(MAIN, None, 0, 1).unwrap().entries.remove(0);
    peer.editor.find_change(&entry.id).unwrap()
}

#[test]
fn undo_takes_out_only_my_text_and_any_number_of_steps_redo_after_a_restart() {
    let [mut a, mut b] = scripted();
    for pace in 1..=20 {
        a.replace_in_mover(&format!("return {pace}\n"), &format!("return {}\n", pace + 1));
    }
    b.replace_in_mover("return 0", "return 7.5");
    sync(&mut a, &mut b);
    for pace in (1..=20).rev() {
        assert_eq!((a.undo(), a.source("Mover")), (0, mover(&pace.to_string(), "7.5")));
    }
    let mut a = a.restart();
    for pace in 2..=21 {
        assert_eq!((a.redo(), a.source("Mover")), (0, mover(&pace.to_string(), "7.5")));
    }
    sync(&mut a, &mut b);
    assert_eq!(a.scene(), b.scene());
}

#[test]
fn undo_keeps_what_a_teammate_wrote_inside_my_text() {
    let [mut a, mut b] = scripted();
    a.apply([write("Mover", &format!("-- one\n-- three\n{MOVER}"))]);
    sync(&mut a, &mut b);
    b.replace_in_mover("-- three\n", "-- two\n-- three\n");
    sync(&mut a, &mut b);
    a.undo();
    assert_eq!(a.source("Mover"), format!("-- two\n{MOVER}"));
}

#[test]
fn undoing_a_new_script_deletes_it_unless_a_teammate_has_put_it_to_use() {
    let [mut a, mut b] = scripted();
    a.undo();
    assert_eq!((a.modules(), a.get("/World/X", "Script.module")), (vec![], json!(null)));
    a.redo();
    assert_eq!((a.source("Mover"), a.get("/World/X", "Script.module")), (MOVER.into(), json!("scripts.Mover")));

    b.apply([attach("Mover", "/World/Y")]);
    sync(&mut a, &mut b);
    assert_eq!((a.undo(), a.source("Mover")), (1, MOVER.into()));
}

#[test]
fn a_change_shows_the_text_as_it_was_before_and_after() {
    let [mut a, _] = scripted();
    let made = latest(&mut a);
    a.apply([write("Mover", &mover("2", "0")), rename_script("Mover", "Glider"), tunable("lives", json!(3))]);
    let edited = latest(&mut a);
    a.apply([write("Glider", &mover("2", "9"))]);

    let [script, settings] = a.editor.show(MAIN, edited).unwrap().try_into().unwrap();
    assert_eq!((script.kind, script.thing.path.as_str()), (DifferenceKind::Changed, "Scripts/Glider.lua"));
    assert_eq!(
        json!([script.fields, settings.fields]),
        json!([
            [
                { "field": "name", "before": "Mover", "after": "Glider" },
                { "field": "text", "before": MOVER, "after": mover("2", "0") },
            ],
            [{ "field": "tunables.lives", "before": null, "after": 3 }],
        ])
    );
    let [script, entity] = a.editor.show(MAIN, made).unwrap().try_into().unwrap();
    assert_eq!((script.kind, &script.fields[1].after), (DifferenceKind::Added, &json!(MOVER)));
    assert!(entity.fields.iter().any(|it| it.field == "Script.module" && it.after == "scripts.Glider"), "{entity:?}");

    a.apply([write("Other", "return {}")]);
    let topics = [Topic::Script(script.thing.script.unwrap()), Topic::Settings];
    assert_eq!(topics.map(|topic| a.editor.log(MAIN, Some(topic), 0, 9).unwrap().total), [3, 1]);
}

#[test]
fn a_restore_brings_back_one_script_or_the_settings_as_a_step_that_undoes() {
    let [mut a, _] = scripted();
    let (here, then) = (a.here(), latest(&mut a));
    a.apply([write("Mover", &mover("2", "3")), write("Other", "return {}"), tunable("lives", json!(3))]);
    a.apply([rename_script("Mover", "Glider"), delete_script("Glider", true)]);

    a.editor.restore(here, then, Some("Scripts/Mover.lua")).unwrap();
    assert_eq!((a.source("Mover"), a.modules().len(), a.tunables()), (MOVER.into(), 2, json!({ "lives": 3 })));
    a.undo();
    a.editor.restore(here, then, None).unwrap();
    assert_eq!(a.source("Glider"), mover("2", "3"), "a scene brings back the scripts that it ran, as they last were");
    a.editor.restore(here, then, Some("game.json")).unwrap();
    assert_eq!(a.tunables(), json!({}));
    assert_eq!(a.editor.restore(here, then, Some("Scripts/Other.lua")).unwrap_err().code, ErrorCode::Refused);
}
