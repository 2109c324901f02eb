//! Values as `.usda` spells them. A number needs no help: Rust prints the fewest digits that read back exactly.

use std::fmt::{self, Display, Formatter, Write};

use glam::DVec3;

/// A string or a token.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(formatter, "\\{character}")?,
                '\n' => formatter.write_str("\\n")?,
                // An octal escape ends after three digits, whatever follows it.
                _ if character.is_control() => {
                    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                        write!(formatter, "\\{byte:03o}")?;
                    }
                }
                _ => formatter.write_char(character)?,
            }
        }
        formatter.write_char('"')
    }
}

pub(crate) struct Tokens<'a>(pub(crate) &'a [&'a str]);

impl Display for Tokens<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        formatter.write_char('[')?;
        for (index, token) in self.0.iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            write!(formatter, "{separator}{}", Quoted(token))?;
        }
        formatter.write_char(']')
    }
}

/// A vector or a colour.
pub(crate) struct Triple(pub(crate) DVec3);

impl Display for Triple {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let DVec3 { x, y, z } = self.0;
        write!(formatter, "({x}, {y}, {z})")
    }
}

/// The corners of a centred box of this size.
pub(crate) struct Extent(pub(crate) DVec3);

impl Display for Extent {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let half = self.0 / 2.0;
        // Negating would turn a flat side into -0.
        write!(formatter, "[{}, {}]", Triple(DVec3::ZERO - half), Triple(half))
    }
}

pub(crate) struct AssetPath<'a>(&'a str);

impl<'a> AssetPath<'a> {
    /// `None` for a path that USD cannot spell: it allows no control character, and cannot escape a last backslash.
    pub(crate) fn new(path: &'a str) -> Option<Self> {
        (!path.contains(char::is_control) && !path.ends_with('\\')).then_some(Self(path))
    }
}

impl Display for AssetPath<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.0.contains('@') {
            write!(formatter, "@@@{}@@@", self.0.replace("@@@", "\\@@@"))
        } else {
            write!(formatter, "@{}@", self.0)
        }
    }
}
