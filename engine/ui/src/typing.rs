//! Editing the line of a text input.

use weft_format::schema::{ComponentId, UiTextInput, Value};

use crate::{
    State,
    element::Element,
    interaction::{Happening, Response},
};

impl State {
    /// Returns where the caret is then, and whether the line was entered.
    pub(crate) fn type_in(
        &self,
        element: &Element,
        field: &UiTextInput,
        typed: &str,
        response: &mut Response,
    ) -> (usize, bool) {
        let before = element.text.as_ref().map_or("", |text| &text.text);
        let (mut text, mut caret) = (before.to_owned(), before.floor_char_boundary(self.caret));
        let (previous, next) = (text.floor_char_boundary(caret.saturating_sub(1)), text.ceil_char_boundary(caret + 1));
        if self.repeats(&["backspace"]) {
            text.replace_range(previous..caret, "");
            caret = previous;
        } else if self.repeats(&["delete"]) {
            text.replace_range(caret..next, "");
        } else {
            let moves = [("left", previous), ("right", next), ("home", 0), ("end", text.len())];
            caret = moves.into_iter().find(|(key, _)| self.repeats(&[key])).map_or(caret, |(_, caret)| caret);
        }
        let room = (field.max_length as usize).saturating_sub(text.chars().count());
        let typed = String::from_iter(typed.chars().filter(|letter| !letter.is_control()).take(room));
        text.insert_str(caret, &typed);
        if text != before {
            response.change(element, (ComponentId::UiText, "text"), Value::Text(text.as_str().into()));
        }
        let is_entered = self.is_pressed(&["enter", "pad_south"]);
        response.happenings.extend(is_entered.then(|| (element.entity, Happening::Submitted(text.into()))));
        (caret + typed.len(), is_entered)
    }
}
