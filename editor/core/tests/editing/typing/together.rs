//! Several people in one script.

use std::time::Duration;

use serde_json::{Value as Json, json};
use weft_core::Role;

use super::{Page, REST};
use crate::{playing::behavior, window::Window};

impl Page {
    /// It returns once each end of the link has heard a remark of the other's.
    fn teammate(&mut self, role: Role) -> Self {
        let mut other = Self::of(self.window.teammate(role));
        self.move_caret(1);
        other.move_caret(2);
        other.window.until(|window| typists(window).len() == 1);
        self.window.until(|window| typists(window).len() == 1);
        other
    }

    /// A view passes positions on without reading them.
    fn move_caret(&mut self, position: u8) {
        let caret = json!({ "anchor": [position], "head": [position] });
        self.window.send(json!({ "type": "scriptCaret", "script": self.script, "caret": caret }));
    }
}

fn typists(window: &Window) -> &[Json] {
    window.state.get("scriptTypists").map_or(&[], |event| event["typists"].as_array().unwrap())
}

#[test]
fn case_18_both_type_at_the_end_of_a_script_with_emoji_and_cjk() {
    const START: &str = "-- 👩‍👩‍👧 日本語 𠮷";
    for is_apart in [false, true] {
        let mut ada = Page::with_text(START);
        let mut bob = ada.teammate(Role::Editor);
        if is_apart {
            bob.window.project().go_offline();
        }
        for (adas, bobs) in [("😀", "你"), ("é", "🎉"), ("終", "好")] {
            ada.append(adas);
            bob.append(bobs);
        }
        ada.window.pass(REST);
        bob.window.pass(REST);
        bob.window.sync();

        let text = ada.text();
        assert!([format!("{START}😀é終你🎉好"), format!("{START}你🎉好😀é終")].contains(&text), "{text}");
        assert_eq!([bob.text(), ada.stored(), bob.stored()], [text.as_str(); 3]);
    }
}

#[test]
fn case_21_broken_typing_leaves_a_teammates_game_on_the_last_good_version_until_it_is_fixed() {
    let mut ada = Window::open();
    ada.apply(None, behavior("world:translate(entity, 1, 0, 0)"));
    let mut bob = Page::of(ada.teammate(Role::Editor));
    let mut type_and_tick = |ada: &mut Window, old: &str, new: &str| {
        bob.replace(old, new);
        bob.window.pass(REST);
        ada.until(|ada| ada.status("revision") == bob.window.status("revision"));
        ada.ticks(5);
    };
    ada.select("Box");
    ada.press("play");
    ada.ticks(5);

    type_and_tick(&mut ada, "1, 0, 0", "0,, 1, 0");
    let [line] = ada.console().try_into().unwrap();
    let place = ["kind", "file", "line"].map(|field| line["message"][field].clone());
    assert_eq!((json!(place), ada.position()), (json!(["error", "Scripts/Act.lua", 2]), [10.0, 0.0, 0.0]));

    type_and_tick(&mut ada, ",,", ",");
    assert_eq!((ada.position(), ada.console().len()), ([10.0, 5.0, 0.0], 1));
}

#[test]
fn ones_own_typing_reaches_the_game_while_teammates_are_held() {
    let mut window = Window::open();
    window.apply(None, behavior("world:translate(entity, 1, 0, 0)"));
    window.select("Box");
    let mut page = Page::of(window);
    page.window.send(json!({ "type": "hold", "on": true }));
    page.replace("1, 0, 0", "2, 0, 0");
    page.window.press("tick");
    page.replace("2, 0, 0", "0, 3, 0");
    page.window.pass(REST);
    page.window.press("tick");
    assert_eq!((page.window.position(), &page.window.game()["unkept"]), ([2.0, 3.0, 0.0], &json!(false)));
}

#[test]
fn keys_reach_windows_and_peers_before_they_are_stored_and_each_undoes_their_own() {
    let mut ada = Page::with_text("--");
    let mut bob = ada.teammate(Role::Editor);
    let mut second = Page::of(ada.window.another());
    ada.append("ada");
    bob.until_text(|text| text == "--ada");
    assert_eq!([second.text(), ada.stored(), bob.stored()], ["--ada", "--", "--"]);

    bob.append("bob");
    ada.until_text(|text| text == "--adabob");
    ada.window.pass(REST);
    bob.window.pass(REST);
    bob.window.sync();
    ada.window.press("undo");
    bob.until_text(|text| text == "--bob");
    assert_eq!([ada.text(), second.text(), bob.stored()], ["--bob"; 3]);
}

#[test]
fn a_paste_too_long_for_a_remark_arrives_with_no_pause() {
    let mut ada = Page::with_text("--");
    let mut bob = ada.teammate(Role::Editor);
    ada.append(&"x".repeat(100_000));
    ada.append("!");
    bob.until_text(|text| text.len() == 100_003);
}

#[test]
fn a_cursor_is_named_reaches_latecomers_and_goes_with_its_window_or_link() {
    let mut ada = Page::with_text("--");
    let mut bob = ada.teammate(Role::Viewer);
    assert_eq!(typists(&ada.window)[0]["person"], bob.window.status("me"));
    bob.move_caret(7);
    ada.window.until(|window| typists(window)[0]["caret"]["head"] == json!([7]));

    let mut late = Page::of(bob.window.another());
    late.move_caret(3);
    ada.window.until(|window| typists(window).len() == 2);
    bob.follow();
    late.window.until(|window| typists(window).len() == 2);
    drop(late);
    ada.window.until(|window| typists(window).len() == 1);
    bob.window.project().go_offline();
    ada.window.until(|window| typists(window).is_empty());
}

#[test]
fn a_viewer_sees_typing_and_cannot_type() {
    let mut ada = Page::with_text("--");
    let mut viewer = ada.teammate(Role::Viewer);
    viewer.append("no");
    assert_eq!((viewer.text().as_str(), viewer.window.notice()), ("--", "This script cannot be edited here."));
    ada.append("yes");
    viewer.until_text(|text| text == "--yes");
}

#[test]
fn keys_whose_typist_was_cut_off_go_after_a_while_unless_someone_has_built_on_them() {
    for (reply, kept) in [("", "--"), ("!", "--lost!")] {
        let mut ada = Page::with_text("--");
        let mut bob = ada.teammate(Role::Editor);
        bob.append("lost");
        ada.until_text(|text| text == "--lost");
        bob.window.project().go_offline();
        ada.append(reply);
        ada.window.pass(Duration::from_secs(20));
        assert_eq!([ada.text(), ada.stored()], [kept; 2]);
    }
}
