//! An invite as text that can be pasted into a chat.

use std::{collections::BTreeSet, fmt, str::FromStr};

use data_encoding::BASE32_NOPAD;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Address, Identity, ProjectId, RelayUrl, Role, Statement, StatementId, Terms};

const PREFIX: &str = "weft";
const VERSION: u8 = 1;
const CHECKSUM_BYTES: usize = 4;
const MAX_LENGTH: usize = 32 << 10;
/// Before a ticket, makes it a link that opens Weft.
const LINK_PREFIX: &str = "weft://join/";

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTicket {
    #[error("this is not a Weft invite, which starts with \"{PREFIX}\"; copy one from Share or `weft invite`")]
    NotATicket,
    #[error("the invite is cut short or mistyped; copy the whole of it again")]
    Damaged,
    #[error("the invite was made by a newer version of Weft; update Weft to use it")]
    Newer,
    #[error("this is a room's ticket, and no invite to a project; give it to `weft room join` or to a player")]
    ForRoom,
}

/// Names a project, where to find it, and the secret that lets its holder in.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket {
    project: ProjectId,
    /// With the secret of its key.
    invite: Option<(Statement, [u8; 32])>,
    peers: Vec<Address>,
    relays: BTreeSet<RelayUrl>,
}

impl Ticket {
    pub(crate) fn new(
        project: ProjectId,
        invite: Option<(Statement, Identity)>,
        peers: Vec<Address>,
        relays: BTreeSet<RelayUrl>,
    ) -> Self {
        Self { project, invite: invite.map(|(invite, key)| (invite, key.secret())), peers, relays }
    }

    /// A ticket with no secret, for a player run by someone who is a member already.
    pub fn for_member(project: ProjectId, peer: Address) -> Self {
        Self::new(project, None, vec![peer], BTreeSet::new())
    }

    pub fn project(&self) -> ProjectId {
        self.project
    }

    pub fn terms(&self) -> Terms {
        self.invite.as_ref().and_then(|(invite, _)| invite.offer()).map_or(Role::Player.into(), |offer| offer.terms)
    }

    pub fn invite_id(&self) -> Option<StatementId> {
        self.invite.as_ref().map(|(invite, _)| invite.id())
    }

    /// Copies of the project to try, the inviter's first.
    pub fn peers(&self) -> &[Address] {
        &self.peers
    }

    /// The iroh relays that the project's own relays run.
    pub fn relays(&self) -> &BTreeSet<RelayUrl> {
        &self.relays
    }

    pub fn to_link(&self) -> String {
        format!("{LINK_PREFIX}{self}")
    }

    pub(crate) fn invite(&self) -> Option<(&Statement, Identity)> {
        self.invite.as_ref().map(|(invite, secret)| (invite, Identity::from_secret(secret)))
    }
}

/// Leaves the secret out of logs.
impl fmt::Debug for Ticket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Ticket({} of {})", self.terms().role, self.project)
    }
}

impl fmt::Display for Ticket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_text(PREFIX, self, formatter)
    }
}

impl FromStr for Ticket {
    type Err = BadTicket;

    fn from_str(text: &str) -> Result<Self, BadTicket> {
        if crate::RoomTicket::is_one(text) { Err(BadTicket::ForRoom) } else { read_text(PREFIX, text) }
    }
}

pub(crate) fn write_text(prefix: &str, ticket: &impl Serialize, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut bytes = postcard::to_extend(ticket, vec![VERSION]).map_err(|_| fmt::Error)?;
    bytes.extend_from_slice(&blake3::hash(&bytes).as_bytes()[..CHECKSUM_BYTES]);
    write!(formatter, "{prefix}{}", BASE32_NOPAD.encode(&bytes).to_ascii_lowercase())
}

/// Forgives what mail and chat do to pasted text: line breaks, quotes around it, another letter case.
pub(crate) fn read_text<T: DeserializeOwned>(prefix: &str, text: &str) -> Result<T, BadTicket> {
    if text.len() > MAX_LENGTH {
        return Err(BadTicket::NotATicket);
    }
    let text = text.trim_matches(|character: char| !character.is_ascii_alphanumeric());
    let text: String = text.to_ascii_uppercase().split_whitespace().collect();
    let text = text.strip_prefix(&LINK_PREFIX.to_ascii_uppercase()).unwrap_or(&text);
    let body = text.strip_prefix(&prefix.to_ascii_uppercase()).filter(|body| !body.starts_with("://"));
    let body = body.ok_or(BadTicket::NotATicket)?;
    let bytes = BASE32_NOPAD.decode(body.as_bytes()).map_err(|_| BadTicket::Damaged)?;
    let (bytes, checksum) = bytes.split_last_chunk::<CHECKSUM_BYTES>().ok_or(BadTicket::Damaged)?;
    if !blake3::hash(bytes).as_bytes().starts_with(checksum) {
        return Err(BadTicket::Damaged);
    }
    match bytes {
        [VERSION, fields @ ..] => postcard::from_bytes(fields).map_err(|_| BadTicket::Damaged),
        _ => Err(BadTicket::Newer),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Roster;

    fn ticket() -> Ticket {
        let owner = Identity::generate();
        let address = Address::new(owner.device_key(b"").public()).with_ip_addr(([127, 0, 0, 1], 4000).into());
        Roster::found(&owner, [0; 16]).invite(&owner, address, Role::Editor.into(), 0).unwrap()
    }

    #[test]
    fn survives_being_pasted() {
        let ticket = ticket();
        let text = ticket.to_string();
        let wrapped = format!("\u{feff} “{}\r\n {}”\n", &text[..40], text[40..].to_uppercase());
        assert_eq!(format!("<{}/>", ticket.to_link()).parse(), Ok(ticket.clone()));
        assert_eq!(wrapped.parse(), Ok(ticket));
    }

    #[test]
    fn damage_is_named() {
        let text = ticket().to_string();
        assert_eq!("hello".parse::<Ticket>(), Err(BadTicket::NotATicket));
        for length in PREFIX.len()..text.len() {
            assert_eq!(text[..length].parse::<Ticket>(), Err(BadTicket::Damaged));
        }
    }
}
