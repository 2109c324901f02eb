//! A whole layer: its header, and then the tree.

use weft_format::{EntityId, Scene};

use crate::{entity, literal::Quoted, text::Text};

/// The scene as `.usda` text, for a file one folder below the project's, such as `Scenes/Main.usda`.
pub fn write_layer(scene: &Scene) -> String {
    let tree = scene.tree();
    let mut text = Text::default();
    text.line("#usda 1.0");
    text.open("(");
    if tree.contains(EntityId::WORLD) {
        text.set("defaultPrim", Quoted(&tree.segment(EntityId::WORLD)));
    }
    text.set("metersPerUnit", 1);
    text.set("upAxis", Quoted("Y"));
    text.close(")");
    for (id, depth) in tree.walk(None) {
        text.close_prims_to(depth);
        entity::open(&mut text, scene, id);
    }
    text.close_prims_to(0);
    text.into_string()
}
