//! `weft://` links. They name things by id, so they survive renames, and they hold no secret and no address.

use std::{fmt, str::FromStr};

use crate::ProjectId;

const SCHEME: &str = "weft://";
const VERSION: u32 = 1;
const MAX_ID_BYTES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadLocator {
    #[error("this is not a Weft link, which starts with {SCHEME}")]
    NotALink,
    #[error("the link is cut short or mistyped; copy the whole of it again")]
    Damaged,
    #[error("the link is from a newer version of Weft; update Weft to open it")]
    Newer,
}

/// A place in a project, such as `weft://v1/PROJECT/workspace/ID/scene/ID/entity/ID`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locator {
    pub project: ProjectId,
    pub workspace: Option<String>,
    pub scene: Option<String>,
    pub entity: Option<String>,
    pub comment: Option<String>,
    /// The workspace that is under review.
    pub review: Option<String>,
    /// A game, at one tick.
    pub moment: Option<String>,
}

impl Locator {
    pub fn new(project: ProjectId) -> Self {
        Self { project, workspace: None, scene: None, entity: None, comment: None, review: None, moment: None }
    }

    /// Whether `text` is meant as a link, rather than as a path or a bare ticket.
    pub fn is_link(text: &str) -> bool {
        tidy(text).starts_with(SCHEME)
    }

    /// Whether `text` is meant as a link that holds an invite.
    pub fn is_invite(text: &str) -> bool {
        tidy(text).starts_with("weft://join/")
    }

    fn parts(&mut self) -> [(&'static str, &mut Option<String>); 6] {
        let Self { workspace, scene, entity, comment, review, moment, .. } = self;
        [
            ("workspace", workspace),
            ("scene", scene),
            ("entity", entity),
            ("comment", comment),
            ("review", review),
            ("moment", moment),
        ]
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{SCHEME}v{VERSION}/{}", self.project)?;
        for (kind, id) in self.clone().parts() {
            id.iter().try_for_each(|id| write!(formatter, "/{kind}/{id}"))?;
        }
        Ok(())
    }
}

impl FromStr for Locator {
    type Err = BadLocator;

    fn from_str(text: &str) -> Result<Self, BadLocator> {
        let text = tidy(text);
        let mut words = text.strip_prefix(SCHEME).ok_or(BadLocator::NotALink)?.split('/');
        match words.next().and_then(|word| word.strip_prefix('v')?.parse::<u32>().ok()) {
            Some(VERSION) => {}
            Some(version) if version > VERSION => return Err(BadLocator::Newer),
            _ => return Err(BadLocator::Damaged),
        }
        let mut locator = Self::new(words.next().and_then(|id| id.parse().ok()).ok_or(BadLocator::Damaged)?);
        while let Some(kind) = words.next() {
            let is_id = |id: &&str| {
                (1..=MAX_ID_BYTES).contains(&id.len()) && id.chars().all(|it| it.is_ascii_alphanumeric() || it == '-')
            };
            let id = words.next().filter(is_id).ok_or(BadLocator::Damaged)?;
            let (_, part) = locator.parts().into_iter().find(|(name, _)| *name == kind).ok_or(BadLocator::Newer)?;
            *part = Some(id.to_owned());
        }
        Ok(locator)
    }
}

/// Forgives what mail and chat do to pasted text: line breaks, quotes around it, another letter case.
fn tidy(text: &str) -> String {
    let text = text.trim_matches(|character: char| !character.is_ascii_alphanumeric());
    text.to_ascii_lowercase().split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROJECT: &str = "000102030405060708090a0b0c0d0e0f";

    #[test]
    fn survives_being_pasted() {
        let text = format!("weft://v1/{PROJECT}/workspace/00ff/scene/a1/entity/b2");
        let pasted = format!("\u{feff}<{}\r\n{}/>.", text[..20].to_uppercase(), &text[20..]);
        assert_eq!(pasted.parse::<Locator>().unwrap().to_string(), text);
    }

    #[test]
    fn damage_is_named() {
        let error = |rest: &str| format!("weft://v1/{PROJECT}{rest}").parse::<Locator>().unwrap_err();
        assert_eq!("https://example.com".parse::<Locator>(), Err(BadLocator::NotALink));
        assert_eq!(["0", "/scene", "/scene/../x", "/scene/a b\"c"].map(error), [BadLocator::Damaged; 4]);
        assert_eq!(error("/galaxy/1"), BadLocator::Newer);
        let errors =
            ["v2/in/another.form", "v0", "v", PROJECT].map(|it| format!("weft://{it}").parse::<Locator>().err());
        assert_eq!(
            errors,
            [BadLocator::Newer, BadLocator::Damaged, BadLocator::Damaged, BadLocator::Damaged].map(Some)
        );
    }
}
