//! A composed prim, with its values at the stage's start time. A value that is absent, blocked or of another type is
//! `None`, and the caller supplies the schema's fallback.

use std::{iter, rc::Rc};

use openusd::{
    sdf::{Path, Specifier, Value},
    tf::Token,
    usd::{self, Stage, TimeCode},
};

use super::{composition::file_name, numbers::Numbers, track::Track, unreadable};
use crate::{
    error::{Problem, Result},
    limits::MAX_NESTING,
};

/// A layer's identifier, and a path in it.
pub(super) type Site = (String, Path);

#[derive(Clone)]
pub(super) struct Prim(Rc<Inner>);

struct Inner {
    composed: usd::Prim,
    parent: Option<Prim>,
    depth: u64,
    time: TimeCode,
    schema: Token,
    /// Most of what is asked for is not there, and this answers without the library.
    properties: Vec<Token>,
}

/// A layer's value for an attribute.
struct Opinion {
    identifier: String,
    is_sampled: bool,
}

pub(super) struct AssetPath {
    /// The file that wrote it.
    pub(super) anchor: String,
    pub(super) path: String,
}

impl Prim {
    pub(super) fn root(stage: &Stage) -> Self {
        Self(Rc::new(Inner {
            composed: stage.prim(Path::abs_root()),
            parent: None,
            depth: 0,
            time: TimeCode::new(stage.start_time_code()),
            schema: Token::default(),
            properties: Vec::new(),
        }))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.composed.path()
    }

    /// The same for all copies that native instancing makes.
    pub(super) fn shared_path(&self) -> Result<Path> {
        let shared = self.0.composed.prim_in_prototype().map_err(unreadable)?;
        Ok(shared.as_ref().map_or(self.path(), usd::Prim::path).clone())
    }

    pub(super) fn name(&self) -> &str {
        self.path().name().unwrap_or_default()
    }

    /// Empty if it has no type.
    pub(super) fn schema(&self) -> &str {
        self.0.schema.as_str()
    }

    pub(super) fn is_active(&self) -> Result<bool> {
        self.0.composed.is_active().map_err(unreadable)
    }

    pub(super) fn has_clips(&self) -> Result<bool> {
        self.0.composed.has_clips().map_err(unreadable)
    }

    pub(super) fn parent(&self) -> Option<&Self> {
        self.0.parent.as_ref()
    }

    /// Itself, and then its ancestors.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |&prim| prim.parent())
    }

    /// The first of its lineage that has an opinion on an attribute's value.
    pub(super) fn inherited(&self, name: &str) -> Result<Option<&Self>> {
        for holder in self.lineage() {
            if holder.strongest(name)?.is_some() {
                return Ok(Some(holder));
            }
        }
        Ok(None)
    }

    /// What a relationship leads to, on the first of its lineage that has it.
    pub(super) fn inherited_target(&self, name: &str) -> Result<Option<Self>> {
        let Some(holder) = self.lineage().find(|holder| holder.has(name)) else { return Ok(None) };
        holder.targets(name)?.first().map(|path| self.at(path)).transpose()
    }

    /// Those that are active, defined and not abstract. An instance has its prototype's.
    pub(super) fn children(&self) -> Result<Vec<Self>> {
        let mut children = Vec::new();
        for child in self.0.composed.children().map_err(unreadable)? {
            let is_defined = child.specifier().map_err(unreadable)? == Some(Specifier::Def);
            // A name such as "." makes no new path, and the prim would be its own child.
            if is_defined && child.path() != self.path() && child.is_active().map_err(unreadable)? {
                children.push(self.adopt(child)?);
            }
        }
        Ok(children)
    }

    /// Another prim of the stage. One that does not exist has no type and no properties.
    pub(super) fn at(&self, path: &Path) -> Result<Self> {
        let known = self.lineage().find(|prim| path.has_prefix(prim.path())).unwrap_or(self);
        let below = path.as_str().strip_prefix(known.path().as_str()).unwrap_or_default();
        below.split('/').filter(|name| !name.is_empty()).try_fold(known.clone(), |parent, name| {
            parent.adopt(self.stage().prim(parent.path().append_path(name).map_err(unreadable)?))
        })
    }

    pub(super) fn properties(&self) -> impl Iterator<Item = &str> {
        self.0.properties.iter().map(Token::as_str)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.properties().any(|property| property == name)
    }

    /// Where a property has opinions, the strongest first.
    pub(super) fn sites(&self, name: &str) -> Result<Vec<Site>> {
        if self.has(name) { self.0.composed.attribute(name).property_stack().map_err(unreadable) } else { Ok(vec![]) }
    }

    pub(super) fn sample_times(&self, name: &str) -> Result<Vec<f64>> {
        // The library would decode a default value only to find that there is one.
        if !self.strongest(name)?.is_some_and(|opinion| opinion.is_sampled) {
            return Ok(Vec::new());
        }
        self.0.composed.attribute(name).time_sample_times().map_err(unreadable)
    }

    pub(super) fn track(&self, name: &str) -> Result<Track> {
        let times = self.sample_times(name)?;
        Ok(if times.len() > 1 {
            Track::Sampled(Box::new(self.0.composed.attribute(name).query()), times)
        } else {
            Track::Constant(self.numbers(name)?)
        })
    }

    pub(super) fn has_value(&self, name: &str) -> Result<bool> {
        Ok(self.value(name)?.is_some())
    }

    pub(super) fn numbers(&self, name: &str) -> Result<Option<Numbers>> {
        Ok(self.value(name)?.and_then(Numbers::of))
    }

    pub(super) fn list<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>> {
        Ok(self.numbers(name)?.map(|numbers| numbers.elements::<N>()).unwrap_or_default())
    }

    /// A negative one is out of every range.
    pub(super) fn indices(&self, name: &str) -> Result<Vec<usize>> {
        let numbers = self.numbers(name)?.map(|numbers| numbers.flat).unwrap_or_default();
        Ok(numbers.into_iter().map(|number| if number >= 0.0 { number as usize } else { usize::MAX }).collect())
    }

    pub(super) fn vector<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>> {
        Ok(self.list::<N>(name)?.first().copied().filter(|vector| !vector.iter().any(|number| number.is_nan())))
    }

    pub(super) fn number(&self, name: &str) -> Result<Option<f64>> {
        Ok(self.vector::<1>(name)?.map(|[number]| number))
    }

    pub(super) fn flag(&self, name: &str) -> Result<Option<bool>> {
        Ok(self.value(name)?.and_then(|value| match value {
            Value::Token(word) => Some(word.as_str() == "true"),
            other => Numbers::of(other)?.flat.first().map(|&number| number != 0.0),
        }))
    }

    /// A token or a string.
    pub(super) fn text(&self, name: &str) -> Result<Option<String>> {
        Ok(self.value(name)?.and_then(|value| value.as_str().map(str::to_owned)))
    }

    pub(super) fn texts(&self, name: &str) -> Result<Vec<String>> {
        Ok(self.value(name)?.and_then(|value| value.cast::<Vec<String>>().ok()).unwrap_or_default())
    }

    pub(super) fn asset(&self, name: &str) -> Result<Option<AssetPath>> {
        let (Some(opinion), Some(Value::AssetPath(asset))) = (self.strongest(name)?, self.value(name)?) else {
            return Ok(None);
        };
        let path = asset.evaluated_path().unwrap_or(asset.as_str()).to_owned();
        Ok((!path.is_empty()).then(|| AssetPath { anchor: file_name(&opinion.identifier).to_owned(), path }))
    }

    pub(super) fn targets(&self, name: &str) -> Result<Vec<Path>> {
        if !self.has(name) {
            return Ok(Vec::new());
        }
        let targets = self.0.composed.relationship(name).targets().map_err(unreadable)?;
        Ok(targets.iter().map(Path::strip_all_variant_selections).collect())
    }

    /// The prim and the property that an attribute is connected to.
    pub(super) fn connection(&self, name: &str) -> Result<Option<(Self, String)>> {
        if !self.has(name) {
            return Ok(None);
        }
        let sources = self.0.composed.attribute(name).connections().map_err(unreadable)?;
        let source = sources.first().map(Path::strip_all_variant_selections);
        let Some((path, property)) = source.as_ref().and_then(Path::split_property) else { return Ok(None) };
        Ok(Some((self.at(&path)?, property.to_owned())))
    }

    /// Of the prim itself. The library reads any field by path, but offers that only through an attribute.
    pub(super) fn metadata(&self, key: &str) -> Result<Option<Value>> {
        self.stage().attribute(self.path()).get_metadata::<Value>(key).map_err(unreadable)
    }

    pub(super) fn property_metadata(&self, name: &str, key: &str) -> Result<Option<String>> {
        let value = self.0.composed.attribute(name).get_metadata::<Value>(key).map_err(unreadable)?;
        Ok(value.and_then(|value| value.as_str().map(str::to_owned)))
    }

    pub(super) fn property_number(&self, name: &str, key: &str) -> Result<Option<f64>> {
        let value = self.0.composed.attribute(name).get_metadata::<Value>(key).map_err(unreadable)?;
        Ok(value.and_then(Numbers::of).and_then(|numbers| numbers.flat.first().copied()))
    }

    fn value(&self, name: &str) -> Result<Option<Value>> {
        let Some(opinion) = self.strongest(name)? else { return Ok(None) };
        // Asked for a time, the library lets weaker samples beat a stronger default.
        let time = opinion.is_sampled.then_some(self.0.time);
        self.0.composed.attribute(name).get_at::<Value>(time).map_err(unreadable)
    }

    fn strongest(&self, name: &str) -> Result<Option<Opinion>> {
        Ok(self.sites(name)?.into_iter().find_map(|(identifier, path)| {
            let layer = self.stage().layer(&identifier)?;
            let is_sampled = layer.data().has_field(&path, "timeSamples");
            let has_value = is_sampled || layer.data().has_field(&path, "default");
            has_value.then_some(Opinion { identifier, is_sampled })
        }))
    }

    fn stage(&self) -> &Stage {
        self.0.composed.stage()
    }

    fn adopt(&self, composed: usd::Prim) -> Result<Self> {
        if self.0.depth == MAX_NESTING {
            return Err(Problem::TooLarge { limit: MAX_NESTING, unit: "levels of prims" });
        }
        Ok(Self(Rc::new(Inner {
            parent: Some(self.clone()),
            depth: self.0.depth + 1,
            time: self.0.time,
            schema: composed.type_name().map_err(unreadable)?.unwrap_or_default(),
            properties: composed.property_names().map_err(unreadable)?,
            composed,
        })))
    }
}
