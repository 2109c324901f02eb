//! Shared moments: capsules that the project keeps, beside its comments.
//!
//! | Key | Value |
//! | --- | --- |
//! | `moment:<id>/<author>/about` | as JSON, when and where it was taken |
//! | `moment:<id>/<author>/files` | the capsule's hash and size |

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_doc::{Attachment, Key};
use weft_format::{LayerId, Revision};
use weft_game::Capsule;
use weft_link::Locator;

use super::{Editor, table::json};
use crate::{Error, Person, Result};

const PREFIX: &str = "moment:";
const ABOUT: &str = "about";

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Moment {
    pub id: String,
    pub link: String,
    pub author: Person,
    #[serde(flatten)]
    pub about: About,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "AboutMoment")]
pub struct About {
    /// Seconds since 1970.
    #[ts(type = "number")]
    pub time: u64,
    /// Its id.
    pub workspace: String,
    pub scene: LayerId,
    pub revision: Revision,
    #[ts(type = "number")]
    pub tick: u64,
}

impl Editor {
    /// Newest first. Whatever cannot be read is passed over.
    pub fn moments(&self) -> Vec<Moment> {
        let mut moments = Vec::from_iter(self.stored_moments(PREFIX).map(|(moment, _)| moment));
        moments.sort_by_key(|moment| std::cmp::Reverse(moment.about.time));
        moments
    }

    pub(crate) fn moment(&self, id: &str) -> Result<(Moment, Attachment)> {
        let missing = || Error::not_found("that moment has not reached this copy yet");
        self.stored_moments(&format!("{PREFIX}{id}/")).next().ok_or_else(missing)
    }

    /// `file` holds the capsule, and is stored already.
    pub(crate) fn add_moment(&mut self, capsule: &Capsule, file: Attachment) -> Result<Moment> {
        let id = format!("{:.16}", file.hash.to_hex().as_str());
        let (time, workspace) = ((self.pen.environment.clock)() / 1000, capsule.workspace.clone());
        let about = About { time, workspace, scene: capsule.scene, revision: capsule.revision, tick: capsule.tick };
        let key = |field| Key::new(format_args!("{PREFIX}{id}"), self.me(), field);
        self.write_comments(vec![(key(ABOUT), json(&about)), (key(Attachment::FIELD), Attachment::encode(&[file]))])?;
        Ok(self.moment(&id)?.0)
    }

    /// An id is the start of its capsule's hash, so nobody can put another under it.
    fn stored_moments<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (Moment, Attachment)> {
        let project = self.replica.lock().roster().project();
        self.comments.starting_with(prefix).filter(|(key, _)| key.field() == ABOUT).filter_map(move |(key, about)| {
            let id = key.subject()[PREFIX.len()..].to_owned();
            let files = self.comments.get(&Key::new(key.subject(), key.layer(), Attachment::FIELD));
            let file = Attachment::decode(files)?.pop().filter(|file| file.hash.to_hex().starts_with(&id))?;
            let link = Locator { moment: Some(id.clone()), ..Locator::new(project) }.to_string();
            let (author, about) =
                (self.person(key.layer().parse().ok()?), serde_json::from_str(about.as_text()?).ok()?);
            Some((Moment { id, link, author, about }, file))
        })
    }
}
