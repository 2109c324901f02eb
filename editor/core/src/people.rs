//! People as commands show them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_link::{PersonId, Roster};

use crate::{Error, Result};

/// Told apart from each other on both themes.
/// None is orange, which outlines one's own selection.
const PALETTE: [[u8; 3]; 8] = [
    [0x3b, 0x82, 0xf6],
    [0xec, 0x48, 0x99],
    [0x8b, 0x5c, 0xf6],
    [0x06, 0xb6, 0xd4],
    [0x14, 0xb8, 0xa6],
    [0x22, 0xc5, 0x5e],
    [0xd9, 0x46, 0xef],
    [0x84, 0xcc, 0x16],
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Owner,
    #[default]
    Editor,
    Viewer,
    Relay,
    Player,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Person {
    pub id: String,
    pub name: String,
    /// As `#rrggbb`.
    pub color: String,
    /// Null for someone who is not a member.
    pub role: Option<Role>,
    /// The name of the agent that acted for them. `name` then says both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub agent: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Profile {
    pub name: String,
    /// As `#rrggbb`.
    pub color: String,
}

impl Person {
    pub(crate) fn new(roster: &Roster, id: PersonId) -> Self {
        let unnamed = || Profile::unnamed(id, format!("Guest {:.4}", id.to_string()));
        let Profile { name, color } = roster.profile(id).map_or_else(unnamed, Profile::from);
        Self { id: id.to_string(), name, color, role: roster.role(id).map(Role::from), agent: None }
    }

    pub(crate) fn through(self, agent: Option<&str>) -> Self {
        let Some(agent) = agent.map(agent_name) else { return self };
        Self { name: format!("{agent} ({}'s agent)", self.name), agent: Some(agent), ..self }
    }

    pub(crate) fn rgb(&self) -> [u8; 3] {
        rgb(&self.color).unwrap_or_default()
    }
}

impl Profile {
    /// For someone who has not chosen a name and colour yet.
    pub(crate) fn unnamed(id: PersonId, name: String) -> Self {
        Self::from(&weft_link::Profile { name, color: PALETTE[usize::from(id.0[0]) % PALETTE.len()] })
    }

    pub(crate) fn checked(&self) -> Result<weft_link::Profile> {
        let name = self.name.trim();
        if name.is_empty() || name.len() > weft_link::Profile::MAX_NAME_BYTES || name.contains(char::is_control) {
            return Err(Error::invalid("name: give one line of text, at most 128 bytes long"));
        }
        let color = rgb(&self.color).ok_or_else(|| Error::invalid("color: expected one such as #3b82f6"))?;
        Ok(weft_link::Profile { name: name.to_owned(), color })
    }
}

/// One short line, whatever a client has called itself.
pub(crate) fn agent_name(given: &str) -> String {
    const MAX_CHARACTERS: usize = 40;
    let name: String = given.trim().chars().filter(|letter| !letter.is_control()).take(MAX_CHARACTERS).collect();
    if name.trim().is_empty() { "Agent".to_owned() } else { name.trim().to_owned() }
}

fn rgb(color: &str) -> Option<[u8; 3]> {
    let digits = color.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'))?;
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(rgb)
}

impl From<&weft_link::Profile> for Profile {
    fn from(profile: &weft_link::Profile) -> Self {
        let [red, green, blue] = profile.color;
        Self { name: profile.name.clone(), color: format!("#{red:02x}{green:02x}{blue:02x}") }
    }
}

macro_rules! convert_roles {
    ($from:ty => $to:ty) => {
        impl From<$from> for $to {
            fn from(role: $from) -> Self {
                type Source = $from;
                match role {
                    Source::Owner => Self::Owner,
                    Source::Editor => Self::Editor,
                    Source::Viewer => Self::Viewer,
                    Source::Relay => Self::Relay,
                    Source::Player => Self::Player,
                }
            }
        }
    };
}

convert_roles!(weft_link::Role => Role);
convert_roles!(Role => weft_link::Role);
