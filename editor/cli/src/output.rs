//! Printing results, for programs or for people.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use serde_json::json;
use weft_core::{Error, Result};
use weft_format::EntityReport;

#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub(crate) json: bool,
}

impl Output {
    pub(crate) fn print<T: Serialize>(self, value: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        let line =
            if self.json { serde_json::to_string(value).map_err(Error::invalid)? } else { printable(&text(value)) };
        write_out(&format!("{}\n", line.trim_end()))
    }

    /// For the contents of a file, which a pipe gets exactly.
    pub(crate) fn print_text<T: Serialize>(self, value: &T, text: fn(&T) -> &String) -> Result<()> {
        match self.json || io::stdout().is_terminal() {
            true => self.print(value, |value| text(value).clone()),
            false => write_out(text(value)),
        }
    }

    pub(crate) fn warn(self, warnings: &[String]) {
        for warning in warnings {
            let _ = writeln!(io::stderr(), "warning: {}", printable(warning));
        }
    }

    pub(crate) fn complain(self, message: &str) {
        let _ = writeln!(io::stderr(), "error: {}", printable(message));
    }

    pub(crate) fn fail(self, error: &Error) {
        self.complain(&error.message);
        self.fail_in_json(error);
    }

    pub(crate) fn fail_in_json(self, error: &Error) {
        if self.json {
            let _ = writeln!(io::stdout(), "{}", json!({ "error": error }));
        }
    }
}

/// A reader that has gone away, such as `head`, is no error.
fn write_out(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Names come from other people, and must not be able to command a terminal.
fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}

/// Rows with their columns lined up, or `empty` if there are none.
pub(crate) fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>, empty: &str) -> String {
    let rows: Vec<[String; N]> = rows.into_iter().collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        cells.trim_end().to_owned() + "\n"
    };
    if rows.is_empty() { empty.to_owned() } else { rows.iter().map(line).collect() }
}

/// Each entity's path, where it is in the world, and what it is.
pub(crate) fn entities(entities: &[EntityReport]) -> String {
    let row = |entity: &EntityReport| {
        let [x, y, z] = entity.world.translation.map(|metres| (metres * 1000.0).round() / 1000.0 + 0.0);
        let components: Vec<&str> =
            entity.components.keys().map(String::as_str).filter(|&it| it != "Transform").collect();
        let triangles = entity.triangles.filter(|&count| count > 0).map(|count| format!("{count} triangles"));
        [entity.path.clone(), format!("at {x}, {y}, {z}"), components.join(", "), triangles.unwrap_or_default()]
    };
    table(entities.iter().map(row), "")
}

/// How long ago a time in seconds since 1970 was.
pub(crate) fn ago(time: u64) -> String {
    let seconds = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().saturating_sub(time);
    let units = [(86_400, "d"), (3600, "h"), (60, "min")];
    let unit = units.into_iter().find(|&(length, _)| seconds >= length);
    unit.map_or_else(|| "just now".to_owned(), |(length, unit)| format!("{} {unit} ago", seconds / length))
}
