//! Keeps a mesh or an image alive without copying it out of its model.

use std::{ops::Deref, sync::Arc};

use weft_format::{Cooked, Image, ImageKey, Loaded, LoadedModel, Mesh, MeshKey, Surface};

pub(crate) enum Held<T> {
    InModel(Arc<LoadedModel>, usize),
    Alone(Arc<T>),
}

impl Held<Mesh> {
    /// The surface's mesh, once it is bent.
    pub(crate) fn mesh(surface: &Surface, loaded: &Loaded) -> Self {
        if let (MeshKey::Model(asset, index), None) = (surface.key, &surface.deformation)
            && let Some(model) = loaded.get(asset).and_then(Cooked::model)
        {
            return Self::InModel(model.clone(), index);
        }
        Self::Alone(Arc::new(surface.posed().into_owned()))
    }
}

impl Held<Image> {
    pub(crate) fn image(key: ImageKey, image: &Image, loaded: &Loaded) -> Self {
        let shared = match key {
            ImageKey::Model(asset, index) => {
                loaded.get(asset).and_then(Cooked::model).map(|model| Self::InModel(model.clone(), index))
            }
            ImageKey::Asset(asset) => loaded.get(asset).and_then(Cooked::image).cloned().map(Self::Alone),
            ImageKey::Stripes | ImageKey::Checker => None,
        };
        shared.unwrap_or_else(|| Self::Alone(Arc::new(image.clone())))
    }
}

impl Deref for Held<Mesh> {
    type Target = Mesh;

    fn deref(&self) -> &Mesh {
        match self {
            Self::InModel(model, index) => &model.meshes[*index],
            Self::Alone(mesh) => mesh,
        }
    }
}

impl Deref for Held<Image> {
    type Target = Image;

    fn deref(&self) -> &Image {
        match self {
            Self::InModel(model, index) => &model.images[*index],
            Self::Alone(image) => image,
        }
    }
}
