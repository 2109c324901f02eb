//! Gamepads. All that are plugged in work the same controls.

use gilrs::{Axis, Button, EventType, Gilrs};
use weft_format::input::controls;
use weft_game::Devices;

/// `None` where the system offers none, as in a container without udev.
pub(crate) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub(crate) fn open() -> Self {
        Self(Gilrs::new().inspect_err(|error| tracing::warn!("playing without gamepads: {error}")).ok())
    }

    pub(crate) fn poll(&mut self, devices: &mut Devices) {
        while let Some(event) = self.0.as_mut().and_then(Gilrs::next_event) {
            match event.event {
                EventType::ButtonChanged(button, amount, _) => {
                    control_of(button).into_iter().for_each(|control| devices.set(control, amount.into()));
                }
                EventType::AxisChanged(axis, amount, _) => {
                    if let Some([less, more]) = controls_of(axis) {
                        devices.set(less, (-amount).into());
                        devices.set(more, amount.into());
                    }
                }
                // No release will come for what it held.
                EventType::Disconnected => {
                    controls().filter(|control| control.starts_with("pad_")).for_each(|it| devices.set_down(it, false));
                }
                _ => {}
            }
        }
    }
}

fn control_of(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::South => "pad_south",
        Button::East => "pad_east",
        Button::West => "pad_west",
        Button::North => "pad_north",
        Button::DPadUp => "pad_up",
        Button::DPadDown => "pad_down",
        Button::DPadLeft => "pad_left",
        Button::DPadRight => "pad_right",
        Button::Start => "pad_start",
        Button::Select => "pad_select",
        Button::LeftTrigger => "pad_left_bumper",
        Button::RightTrigger => "pad_right_bumper",
        Button::LeftTrigger2 => "pad_left_trigger",
        Button::RightTrigger2 => "pad_right_trigger",
        Button::LeftThumb => "pad_left_stick",
        Button::RightThumb => "pad_right_stick",
        Button::C | Button::Z | Button::Mode | Button::Unknown => return None,
    })
}

/// For its negative and its positive side. gilrs itself turns a direction pad's axes into buttons.
fn controls_of(axis: Axis) -> Option<[&'static str; 2]> {
    match axis {
        Axis::LeftStickX => Some(["pad_left_stick_left", "pad_left_stick_right"]),
        Axis::LeftStickY => Some(["pad_left_stick_down", "pad_left_stick_up"]),
        Axis::RightStickX => Some(["pad_right_stick_left", "pad_right_stick_right"]),
        Axis::RightStickY => Some(["pad_right_stick_down", "pad_right_stick_up"]),
        _ => None,
    }
}
