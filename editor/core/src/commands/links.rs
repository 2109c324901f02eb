//! Making `weft://` links, and finding where one leads.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::{EntityId, LayerId};
use weft_link::Locator;

use crate::{Error, Target, command, editor::Moment};

/// Links to what is given, else to the target's scene or workspace if it names one, and else to the project.
#[derive(Default, Serialize, Deserialize, TS)]
#[ts(optional_fields = nullable)]
pub struct MakeLink {
    /// A path or an id.
    pub entity: Option<String>,
    pub comment: Option<String>,
    /// The workspace that is under review.
    pub review: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct MadeLink {
    pub link: String,
}

command!("makeLink": MakeLink => MadeLink, |MakeLink { entity, comment, review }, project, target| {
    let mut link = Locator::new(project.replica.lock().roster().project());
    project.at(target, |editor, at| {
        if let Some(comment) = comment {
            link.comment = Some(editor.discussion(&comment)?.id.clone());
        } else if let Some(review) = review {
            link.review = Some(editor.find_workspace(&review)?.to_string());
        } else {
            let tree = editor.stage(at)?.scene().tree();
            link.entity = entity.map(|entity| tree.find(&entity)).transpose()?.map(|id| id.to_string());
            link.scene = (link.entity.is_some() || target.scene.is_some()).then(|| at.scene.to_string());
            link.workspace = (link.scene.is_some() || target.workspace.is_some()).then(|| at.workspace.to_string());
        }
        Ok(MadeLink { link: link.to_string() })
    })
});

#[derive(Serialize, Deserialize, TS)]
pub struct FollowLink {
    pub link: String,
}

/// By the names that things have now.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Destination {
    pub workspace: String,
    /// Null if the link names no scene.
    pub scene: Option<LayerId>,
    pub file: Option<String>,
    pub entity: Option<EntityId>,
    pub path: Option<String>,
    pub comment: Option<String>,
    pub review: Option<String>,
    pub moment: Option<Moment>,
}

command!("followLink": FollowLink => Destination, |FollowLink { link }, project, _| {
    let Locator { project: id, mut workspace, mut scene, entity, comment, review, moment } = link.parse()?;
    if id != project.replica.lock().roster().project() {
        return Err(Error::not_found("the link is to another project"));
    }
    let moment = moment.map(|id| project.editor()?.moment(&id)).transpose()?.map(|(moment, _)| moment);
    if let Some(Moment { about, .. }) = &moment {
        (workspace, scene) = (Some(about.workspace.clone()), Some(about.scene.to_string()));
    }
    let names_scene = scene.is_some();
    let found = project.at(&Target { workspace, scene }, |editor, at| {
        let tree = editor.stage(at)?.scene().tree();
        let entity = entity.map(|entity| tree.find(&entity)).transpose()?;
        Ok(Destination {
            path: entity.map(|entity| tree.path(entity)),
            entity,
            moment,
            workspace: editor.workspace_name(at.workspace),
            scene: names_scene.then_some(at.scene),
            file: Some(editor.catalog(at.workspace)?.file(at.scene.into())).filter(|_| names_scene),
            comment: comment.map(|id| editor.discussion(&id).map(|it| it.id.clone())).transpose()?,
            review: review.map(|id| editor.find_workspace(&id)).transpose()?.map(|id| editor.workspace_name(id)),
        })
    });
    found.map_err(|error| error.at("what the link names was deleted, or has not reached this copy yet"))
});
