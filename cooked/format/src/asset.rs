//! An asset as a project names it, and as it is once cooked.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    AssetId, Components, Image, LoadedModel, Model, Sound,
    schema::{self, Component, ComponentId},
};

/// The extensions of the files that are each a whole asset.
pub const FILE_KINDS: [(AssetKind, &[&str]); 3] = [
    (AssetKind::Image, &["hdr", "jpeg", "jpg", "png", "webp"]),
    (AssetKind::Sound, &["flac", "mp3", "ogg", "wav"]),
    (AssetKind::Font, &["otf", "ttf"]),
];

/// One of the files that an asset is cooked from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// As the asset's first file refers to it.
    pub path: String,
    pub hash: blake3::Hash,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Asset {
    /// Where the asset shows in the project folder, such as `Assets/Props/Crate.glb`.
    pub path: String,
    /// Its own file, and then those that it refers to. A material has none.
    pub files: Vec<SourceFile>,
    /// The values that someone set. It has exactly the components of its [`AssetKind`].
    pub components: Components,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AssetKind {
    Model,
    Image,
    Material,
    Sound,
    Font,
}

impl AssetKind {
    /// The kind of asset that a file of this name makes.
    pub fn of_file(path: &str) -> Self {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        let has_it = |(_, known): &(_, &[&str])| known.iter().any(|known| extension.eq_ignore_ascii_case(known));
        FILE_KINDS.into_iter().find(has_it).map_or(Self::Model, |(kind, _)| kind)
    }

    pub fn components(self) -> &'static [ComponentId] {
        match self {
            Self::Model | Self::Image => &[ComponentId::ImportSettings, ComponentId::Credit],
            Self::Material => &[ComponentId::Material, ComponentId::Credit],
            Self::Sound | Self::Font => &[ComponentId::Credit],
        }
    }

    /// With its article, such as "an image".
    pub fn noun(self) -> &'static str {
        ["a model", "an image", "a material", "a sound", "a font"][self as usize]
    }
}

impl Asset {
    pub fn kind(&self) -> AssetKind {
        self.files.first().map_or(AssetKind::Material, |file| AssetKind::of_file(&file.path))
    }

    /// A component, with defaults for what nobody has set.
    pub fn get<C: Component>(&self) -> C {
        C::read(&self.components)
    }

    /// Equal for two assets exactly when they cook alike: a path or a credit does not count.
    pub fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new_derive_key("weft asset sources v2");
        for file in &self.files {
            hasher.update(blake3::hash(file.path.as_bytes()).as_bytes()).update(file.hash.as_bytes());
        }
        let settings = self.kind().components().iter().filter(|&&component| component != ComponentId::Credit);
        let values: Vec<_> = settings.flat_map(|it| it.fields()).map(|field| self.components.value(field)).collect();
        hasher.update(&postcard::to_stdvec(&values).expect("values are plain data")).finalize()
    }
}

/// Clones share their contents.
#[derive(Clone, Debug)]
pub enum Cooked {
    Model(Arc<LoadedModel>),
    Image(Arc<Image>),
    Material(Arc<schema::Material>),
    Sound(Arc<Sound>),
    Font(Arc<Font>),
}

/// A TrueType or OpenType file that has been checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Font {
    #[serde(with = "serde_bytes")]
    pub file: Vec<u8>,
    pub family: String,
    pub glyphs: u16,
}

impl AsRef<[u8]> for Font {
    fn as_ref(&self) -> &[u8] {
        &self.file
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the cooked asset is damaged")]
pub struct Damaged;

#[derive(Serialize, Deserialize)]
enum Encoded<M, I, S, F> {
    Model(M),
    Image(I),
    Sound(S),
    Font(F),
}

impl Cooked {
    /// The most bytes that an encoded asset may take.
    pub const MAX_BYTES: usize = 2 << 30;

    /// A material has no files to cook, so whoever has its [`Asset`] has all of it.
    pub fn inline(asset: &Asset) -> Option<Self> {
        (asset.kind() == AssetKind::Material).then(|| Self::Material(Arc::new(asset.get())))
    }

    /// `None` for what [`Self::inline`] gives.
    pub fn encode(&self) -> Option<Vec<u8>> {
        let encoded: Encoded<&Model, &Image, &Sound, &Font> = match self {
            Self::Model(model) => Encoded::Model(model),
            Self::Image(image) => Encoded::Image(image),
            Self::Sound(sound) => Encoded::Sound(sound),
            Self::Font(font) => Encoded::Font(font),
            Self::Material(_) => return None,
        };
        Some(postcard::to_stdvec(&encoded).expect("an asset is plain data"))
    }

    /// Every index in the result is in range, so that nothing which draws it has to check.
    pub fn decode(bytes: &[u8]) -> Result<Self, Damaged> {
        match postcard::from_bytes::<Encoded<Model, Image, Sound, Font>>(bytes) {
            Ok(Encoded::Model(model)) if model.is_whole() => Ok(model.into()),
            Ok(Encoded::Image(image)) if image.is_whole() => Ok(image.into()),
            Ok(Encoded::Sound(sound)) if sound.is_whole() => Ok(Self::Sound(sound.into())),
            Ok(Encoded::Font(font)) => Ok(Self::Font(font.into())),
            _ => Err(Damaged),
        }
    }

    pub fn model(&self) -> Option<&Arc<LoadedModel>> {
        if let Self::Model(model) = self { Some(model) } else { None }
    }

    pub fn image(&self) -> Option<&Arc<Image>> {
        if let Self::Image(image) = self { Some(image) } else { None }
    }

    pub fn sound(&self) -> Option<&Arc<Sound>> {
        if let Self::Sound(sound) = self { Some(sound) } else { None }
    }

    pub fn font(&self) -> Option<&Arc<Font>> {
        if let Self::Font(font) = self { Some(font) } else { None }
    }

    /// A quick test that looks into no model or image, and so may take two equal ones for different.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Model(own), Self::Model(other)) => Arc::ptr_eq(own, other),
            (Self::Image(own), Self::Image(other)) => Arc::ptr_eq(own, other),
            (Self::Sound(own), Self::Sound(other)) => Arc::ptr_eq(own, other),
            (Self::Font(own), Self::Font(other)) => Arc::ptr_eq(own, other),
            (Self::Material(own), Self::Material(other)) => own == other,
            _ => false,
        }
    }
}

impl From<Model> for Cooked {
    fn from(model: Model) -> Self {
        Self::Model(Arc::new(model.into()))
    }
}

impl From<Image> for Cooked {
    fn from(image: Image) -> Self {
        Self::Image(Arc::new(image))
    }
}

/// The assets that are ready to draw. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Loaded(Arc<BTreeMap<AssetId, Cooked>>);

impl Loaded {
    /// Returns whether this changes anything.
    pub fn insert(&mut self, id: AssetId, cooked: Cooked) -> bool {
        let is_news = self.get(id).is_none_or(|old| !old.is_same(&cooked));
        if is_news {
            Arc::make_mut(&mut self.0).insert(id, cooked);
        }
        is_news
    }

    /// Returns whether any was dropped.
    pub fn retain(&mut self, is_kept: impl Fn(AssetId) -> bool) -> bool {
        let drops = !self.0.keys().all(|&id| is_kept(id));
        if drops {
            Arc::make_mut(&mut self.0).retain(|&id, _| is_kept(id));
        }
        drops
    }

    pub fn ids(&self) -> impl Iterator<Item = AssetId> {
        self.0.keys().copied()
    }

    pub fn get(&self, id: AssetId) -> Option<&Cooked> {
        self.0.get(&id)
    }

    pub fn model(&self, id: AssetId) -> Option<&LoadedModel> {
        self.get(id)?.model().map(|model| &**model)
    }

    pub fn image(&self, id: AssetId) -> Option<&Image> {
        self.get(id)?.image().map(|image| &**image)
    }

    pub fn material(&self, id: AssetId) -> Option<&schema::Material> {
        if let Cooked::Material(material) = self.get(id)? { Some(material) } else { None }
    }

    /// In the order of their ids.
    pub fn fonts(&self) -> impl Iterator<Item = (AssetId, &Arc<Font>)> {
        self.0.iter().filter_map(|(&id, cooked)| Some((id, cooked.font()?)))
    }

    /// The assets that differ between the two. It costs nothing for a clone that has not been changed.
    pub fn differences(&self, other: &Self) -> Vec<AssetId> {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Vec::new();
        }
        let changed = self.0.iter().filter(|(id, own)| other.get(**id).is_none_or(|other| !own.is_same(other)));
        let added = other.0.iter().filter(|(id, _)| !self.0.contains_key(id));
        changed.chain(added).map(|(&id, _)| id).collect()
    }
}

impl FromIterator<(AssetId, Cooked)> for Loaded {
    fn from_iter<I: IntoIterator<Item = (AssetId, Cooked)>>(assets: I) -> Self {
        Self(Arc::new(assets.into_iter().collect()))
    }
}
