use glam::Vec2;
use serde_json::{Value as Json, json};
use weft_format::input::Input;

use crate::game::{Game, expect_one, holding, id, system};

const SIZE: Vec2 = Vec2::new(1280.0, 720.0);

fn button(action: &str) -> Json {
    json!({"UiLayout": {"height": 50}, "UiVisual": {}, "UiInteraction": {"action": action}})
}

/// A column of 400 px in the middle of the picture. A script keeps the last value of each event in the state.
fn screen(is_modal: bool, elements: &[(&str, Json)]) -> Game {
    let mut game = Game::new(
        &json!({"Screen": {"UiCanvas": {"modal": is_modal}}, "Screen/List": {"UiLayout": {"anchor": "center", "width": 400}}}),
    );
    for (name, components) in elements {
        game.add(&format!("Screen/List/{name}"), components);
    }
    let note = "for _, name in ipairs({ 'ui.action', 'ui.change', 'ui.submit' }) do
        for event in world:events(name) do world:state_set(name, event.value) world:state_add('events', 1) end
    end
    world:state_set('jump', (world:action('jump')) and true) world:state_set('move', (world:input_axis()))";
    game.attach("Notes", &system("{}", note)).tick(1);
    game
}

impl Game {
    fn aim(&mut self, element: &str) -> [f64; 2] {
        self.simulation.aim_at(id(element), &Input::default()).unwrap()
    }

    fn hold(&mut self, input: Input) -> &mut Self {
        self.input = input;
        self.tick(1)
    }

    fn mouse(&mut self, pointer: [f64; 2], is_down: bool) -> &mut Self {
        let down = Input { keys: ["mouse_left".into()].into(), ..holding([0.0; 2], &["primary"]) };
        self.hold(Input { pointer, ..if is_down { down } else { Input::default() } })
    }

    fn click(&mut self, element: &str) -> &mut Self {
        let pointer = self.aim(element);
        self.mouse(pointer, true).mouse(pointer, false)
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.split(' ') {
            self.hold(Input { keys: [key.into()].into(), ..Input::default() }).hold(Input::default());
        }
        self
    }

    fn noted(&self, key: &str) -> Json {
        self.simulation.state(key)
    }
}

#[test]
fn a_button_acts_only_when_it_is_pressed_and_released_in_place() {
    let mut game = screen(false, &[("Buy", button("shop.buy"))]);
    let pointer = game.aim("Buy");
    assert_eq!(game.mouse(pointer, true).mouse([0.9, 0.9], true).mouse([0.9, 0.9], false).number("events"), 0.0);
    assert_eq!(game.click("Buy").noted("ui.action"), json!("shop.buy"));
    assert_eq!(game.tick(5).number("events"), 1.0);
}

#[test]
fn the_keyboard_and_a_gamepad_move_the_focus_and_work_every_control() {
    let slider = json!({"UiSlider": {"step": 0.25}, "UiInteraction": {}});
    let toggle = json!({"UiToggle": {}, "UiInteraction": {}});
    for [down, right, press] in [["down", "right", "enter"], ["pad_down", "pad_right", "pad_south"]] {
        let mut game = screen(true, &[("First", button("one")), ("Volume", slider.clone()), ("Mute", toggle.clone())]);
        assert_eq!(game.press(down).press(press).noted("ui.action"), json!("one"));
        assert_eq!(game.press(down).press(right).value("Volume", "UiSlider.value"), json!(0.75));
        assert_eq!(game.press(down).press(press).value("Mute", "UiToggle.on"), json!(true));
    }
}

#[test]
fn a_slider_follows_a_drag_past_its_end() {
    let mut game = screen(false, &[("Volume", json!({"UiSlider": {"max": 10}, "UiInteraction": {}}))]);
    assert_eq!(game.mouse([0.0; 2], true).noted("ui.change").as_f64(), Some(5.0));
    assert_eq!(game.mouse([0.9, 0.9], true).value("Volume", "UiSlider.value"), json!(10));
}

#[test]
fn a_text_input_takes_any_script_up_to_its_length() {
    let field = json!({"UiText": {}, "UiTextInput": {"maxLength": 4}, "UiInteraction": {}});
    let mut game = screen(false, &[("Name", field)]);
    game.click("Name").hold(Input { text: "Zoë名前".into(), ..holding([0.0; 2], &["jump"]) });
    assert_eq!((game.value("Name", "UiText.text"), game.noted("jump")), (json!("Zoë名"), json!(false)));
    assert_eq!(game.press("left backspace enter").noted("ui.submit"), json!("Zo名"));
}

#[test]
fn a_list_scrolls_by_the_wheel_and_hides_what_it_clips() {
    let mut game = screen(false, &[("Rows", json!({"UiLayout": {"height": 100, "overflow": "scroll"}}))]);
    (0..6).for_each(|row| _ = game.add(&format!("Rows/Row{row}"), &button("row")));
    let shown = |game: &mut Game| {
        [0, 5].map(|row| game.simulation.aim_at(id(&format!("Row{row}")), &Input::default()).is_some())
    };
    assert_eq!(shown(game.tick(1)), [true, false]);
    assert_eq!(shown(game.hold(Input { scroll: 20.0, ..Input::default() })), [false, true]);
}

#[test]
fn two_fingers_on_touch_controls_move_and_jump_at_once() {
    let mut game = screen(false, &[("Right", button("input.move.right")), ("Jump", button("input.jump"))]);
    let [right, jump] = ["Right", "Jump"].map(|element| Some(game.aim(element)));
    game.hold(Input { touch: right, other_touches: vec![jump], ..Input::default() });
    assert_eq!((game.number("move"), game.noted("jump")), (1.0, json!(true)));
    game.hold(Input { other_touches: vec![jump], ..Input::default() });
    assert_eq!((game.number("move"), game.noted("jump")), (0.0, json!(true)));
}

#[test]
fn touch_controls_show_after_a_touch_and_hide_for_a_gamepad() {
    let mut game = Game::new(
        &json!({"Pad": {"UiCanvas": {"touchOnly": true, "hideWithGamepad": true}}, "Pad/Jump": button("input.jump")}),
    );
    let shows = |game: &mut Game| game.simulation.effects(SIZE, 1.0).hud.is_some();
    assert!(!shows(game.tick(1)));
    assert!(shows(game.hold(Input { touch: Some([0.0; 2]), ..Input::default() })));
    assert!(!shows(game.press("pad_south")));
}

#[test]
fn a_modal_screen_has_the_controls_until_it_is_closed() {
    let mut game = screen(true, &[("Back", button("ui.back"))]);
    assert_eq!(game.hold(holding([1.0, 0.0], &[])).number("move"), 0.0);
    assert_eq!(game.press("escape").hold(holding([1.0, 0.0], &[])).number("move"), 1.0);
}

#[test]
fn a_screen_that_has_not_changed_does_no_layout() {
    let mut game = screen(false, &[("Buy", button("buy")), ("Price", json!({"UiText": {"text": "9"}}))]);
    game.add("Other", &json!({"UiCanvas": {}})).add("Other/Note", &json!({"UiText": {"text": "Hello"}})).tick(1);
    let before = game.simulation.layouts();
    game.click("Buy")
        .run("for _ = 1, 30 do world:ui_set_text(Price, 9) wait() end")
        .simulation
        .effects(SIZE * 2.0, 1.0);
    assert_eq!(game.simulation.layouts(), before);
    assert_eq!(game.run("world:ui_set_text(Price, 10)").simulation.layouts(), before + 1);
}

#[test]
fn ui_set_text_ui_set_visible_ui_set_enabled_and_ui_focus_change_an_element() {
    let mut game = screen(false, &[("Buy", button("buy"))]);
    let can_click = |game: &mut Game| game.simulation.aim_at(id("Buy"), &Input::default()).is_some();
    assert_eq!(
        game.run("world:ui_set_text(Buy, 'Sold') refuses('ui_set_text', World, '')").value("Buy", "UiText.text"),
        json!("Sold")
    );
    assert!(!can_click(game.run("world:ui_set_enabled(Buy, false)")));
    assert!(!can_click(game.run("world:ui_set_enabled(Buy, true) world:ui_set_visible(List, false)")));
    game.run("world:ui_set_visible(List, true) world:ui_focus(Buy)");
    assert_eq!(game.press("enter").noted("ui.action"), json!("buy"));
}

#[test]
fn a_screen_that_is_too_deep_is_cut_short_and_says_so_once() {
    let mut game = Game::new(&json!({"E0": {"UiCanvas": {}}}));
    (0..60).for_each(|depth| _ = game.add(&format!("E{depth}/E{}", depth + 1), &json!({"UiVisual": {}})));
    expect_one(&game.errors_in(5), "/World/E0", "32 levels deep");
}
