//! What keys and buttons mean, by the project's bindings. Devices and scenarios both come this way.

use std::{collections::BTreeMap, sync::Arc};

use glam::DVec2;
use weft_format::{
    GameSettings,
    input::{DEFAULT_BINDINGS, LOOK_DEGREES_PER_TICK},
};

/// How far each action is held. Those at rest are left out.
pub(crate) type Actions = BTreeMap<Arc<str>, f64>;

/// Of the project's own actions, and then those that it leaves as they are.
pub(crate) fn action_names(settings: &GameSettings) -> impl Iterator<Item = &str> {
    let standard = DEFAULT_BINDINGS.iter().map(|&(name, _)| name);
    settings.bindings.keys().map(|name| &**name).chain(standard.filter(|&name| !settings.bindings.contains_key(name)))
}

/// `amount` says how far a control is held. An action goes by the one that is held furthest.
pub(crate) fn actions(settings: &GameSettings, amount: impl Fn(&str) -> f64) -> Actions {
    let standard = DEFAULT_BINDINGS.iter().filter(|&&(name, _)| !settings.bindings.contains_key(name));
    let standard = standard.map(|&(name, controls)| (name, controls.iter().map(|it| amount(it)).fold(0.0, f64::max)));
    let own = settings.bindings.iter();
    let own = own.map(|(name, controls)| (&**name, controls.iter().map(|it| amount(it)).fold(0.0, f64::max)));
    standard.chain(own).filter(|&(_, amount)| amount > 0.0).map(|(name, amount)| (name.into(), amount)).collect()
}

pub(crate) fn movement(actions: &Actions) -> [f64; 2] {
    at_most_one_long(axes(actions, ["move_right", "move_left", "move_forward", "move_back"]).into())
}

/// The degrees that the look actions turn by in one tick.
pub(crate) fn look(actions: &Actions) -> [f64; 2] {
    (axes(actions, ["look_right", "look_left", "look_up", "look_down"]) * LOOK_DEGREES_PER_TICK).into()
}

/// It leaves its own results as they are, rounding included, so that a recorded movement replays bit for bit.
pub(crate) fn at_most_one_long(movement: [f64; 2]) -> [f64; 2] {
    let length = DVec2::from(movement).length();
    if length > 1.0 + 1e-12 { movement.map(|part| part / length) } else { movement }
}

fn axes(actions: &Actions, names: [&str; 4]) -> DVec2 {
    let [right, left, up, down] = names.map(|name| actions.get(name).copied().unwrap_or(0.0));
    DVec2::new(right - left, up - down)
}
