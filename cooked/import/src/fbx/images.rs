//! The images of a model's textures, embedded or beside it, each decoded once.

use std::collections::HashMap;

use weft_format::Image;

use super::{
    Input,
    paths::{texture_candidates, texture_name},
};
use crate::{
    error::{Problem, Result},
    texture,
    warnings::Warnings,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Color,
    Normal,
    /// A grey image of how much there is of something.
    Amount,
}

/// Several textures may show one file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    File(u32),
    Unnamed(u32),
}

impl Origin {
    pub(super) fn of(texture: &ufbx::Texture) -> Self {
        if texture.has_file { Self::File(texture.file_index) } else { Self::Unnamed(texture.element.typed_id) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Picture {
    pub(super) index: usize,
    pub(super) is_opaque: bool,
}

#[derive(Default)]
pub(super) struct Images {
    pub(super) cooked: Vec<Image>,
    known: HashMap<(Origin, Role), Option<Picture>>,
    checker: Option<Picture>,
}

impl Images {
    /// `None`, with a warning, for an image that does not suit its role.
    pub(super) fn load(
        &mut self,
        input: &Input,
        source: &ufbx::Texture,
        role: Role,
        warnings: &mut Warnings,
    ) -> Result<Option<Picture>> {
        let key = (Origin::of(source), role);
        if let Some(&picture) = self.known.get(&key) {
            return Ok(picture);
        }
        input.progress.check()?;
        let name = texture_name(source);
        let picture = match decode(input, source) {
            // OBJ files use one keyword for maps of normals and for maps of heights.
            Ok(image) if role == Role::Normal && is_grey(&image) => {
                warnings.add(format!("the bump map \"{name}\" is left out; bake it to a normal map"));
                None
            }
            Ok(image) => Some(keep(&mut self.cooked, image)),
            Err(problem @ Problem::TooLarge { .. }) => return Err(problem),
            Err(problem) if role == Role::Amount => {
                warnings.add(format!("the texture \"{name}\" is left out: {problem}"));
                None
            }
            Err(problem) => {
                warnings.add(format!("the texture \"{name}\" shows as a magenta checker: {problem}"));
                Some(*self.checker.get_or_insert_with(|| keep(&mut self.cooked, Image::checker().clone())))
            }
        };
        self.known.insert(key, picture);
        Ok(picture)
    }
}

fn decode(input: &Input, source: &ufbx::Texture) -> Result<Image> {
    if !source.content.is_empty() {
        return texture::decode(&source.content, &input.memory);
    }
    let paths = texture_candidates(source, &input.libraries.folders);
    match paths.iter().find_map(|path| input.sources.file(path)) {
        Some(bytes) => texture::decode(bytes, &input.memory),
        None => Err(Problem::Malformed("it is missing from the model's folder".to_owned())),
    }
}

fn keep(images: &mut Vec<Image>, image: Image) -> Picture {
    let is_opaque = image.rgba.as_chunks::<4>().0.iter().all(|pixel| pixel[3] == u8::MAX);
    images.push(image);
    Picture { index: images.len() - 1, is_opaque }
}

fn is_grey(image: &Image) -> bool {
    image.rgba.as_chunks::<4>().0.iter().all(|&[red, green, blue, _]| red == green && green == blue)
}
