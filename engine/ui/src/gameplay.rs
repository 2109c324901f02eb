//! The input that the game gets: less what the UI has taken, and with what its touch controls add.

use glam::{DVec2, Vec2};
use weft_format::input::{DEFAULT_BINDINGS, Input, LOOK_DEGREES_PER_TICK};

use crate::{Interface, interaction::MOUSE};

const MOVES: [&str; 4] = ["move_right", "move_left", "move_forward", "move_back"];
const LOOKS: [&str; 4] = ["look_right", "look_left", "look_up", "look_down"];

impl Interface {
    pub(crate) fn for_gameplay(&mut self, raw: &Input, has_keys: bool) -> Input {
        let is_taken = |pointer| self.state.presses.get(&pointer).is_some_and(Option::is_some);
        let fingers = raw.fingers().zip(MOUSE + 1..).filter(|&(_, pointer)| !is_taken(pointer));
        let mut input = Input { touch: fingers.filter_map(|(finger, _)| finger).next(), ..raw.clone() };
        let (is_typing, is_clicking) = (self.is_typing(), is_taken(MOUSE));
        let is_swallowed = |action: &str| {
            is_typing
                || (is_clicking && action == "primary")
                || (has_keys && DEFAULT_BINDINGS.iter().any(|it| it.0 == action))
        };
        let swallowed = &mut self.state.swallowed;
        swallowed.retain(|action| raw.actions.contains_key(action) && !MOVES.contains(&&**action));
        swallowed.extend(raw.actions.keys().filter(|action| is_swallowed(action)).cloned());
        input.actions.retain(|action, _| !swallowed.contains(action));
        input.keys.retain(|key| !(is_typing && &**key != "escape" || is_clicking && &**key == "mouse_left"));
        if has_keys {
            (input.movement, input.look) = Default::default();
        } else if is_clicking {
            input.look = [0.0; 2];
        }

        for press in self.state.presses.values().flatten() {
            if let Some((screen, index)) = press.element.and_then(|element| self.find(element)) {
                feed(&mut input, screen.elements[index].action(), press.push.unwrap_or_default());
            }
        }
        input
    }
}

/// `push` is a stick's, right and down.
fn feed(input: &mut Input, action: &str, push: Vec2) {
    let stick = DVec2::new(push.x.into(), (-push.y).into());
    let (actions, way) = match action.strip_prefix("input.") {
        Some("move.stick") => (MOVES, stick),
        Some("look.stick") => (LOOKS, stick),
        Some("move.right") => (MOVES, DVec2::X),
        Some("move.left") => (MOVES, DVec2::NEG_X),
        Some("move.up") => (MOVES, DVec2::Y),
        Some("move.down") => (MOVES, DVec2::NEG_Y),
        Some(button) => return hold(input, button, 1.0),
        None => return,
    };
    actions.into_iter().zip([way.x, -way.x, way.y, -way.y]).for_each(|(action, amount)| hold(input, action, amount));
    if actions == MOVES {
        input.movement = (DVec2::from(input.movement) + way).clamp_length_max(1.0).into();
    } else {
        input.look = (DVec2::from(input.look) + way * LOOK_DEGREES_PER_TICK).into();
    }
}

fn hold(input: &mut Input, action: &str, amount: f64) {
    if input.actions.get(action).copied().unwrap_or(0.0) < amount {
        input.actions.insert(action.into(), amount);
    }
}
