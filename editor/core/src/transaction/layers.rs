//! The ops on a scene's sublayers.

use weft_doc::{Key, Value};
use weft_format::{LayerId, did_you_mean, prim_name};
use weft_stage::{Catalog, EntityField, Layer, LayerField, Register, encode_id, variant_name};

use super::{
    copying::{cleared, keyed},
    fault::{At, Checked, refuse, required},
    *,
};

const MAX_LAYERS: usize = 256;

/// Finds a scene's layer by its name, file or id, in any letter case. The root layer also goes by `root`.
pub(crate) fn find_layer(catalog: &Catalog, scene: LayerId, name: &str) -> Result<Layer> {
    let inner = || catalog.layers(scene).iter().map(move |inner| Layer { scene, inner: Some(inner.id) });
    let spelt =
        name.split_once('=').map(|(set, name)| format!("{}={}", prim_name(set.trim()), variant_name(name.trim())));
    let wanted = spelt.filter(|_| catalog.is_prefab(scene)).unwrap_or_else(|| name.trim().replace('\\', "/"));
    let is_called = |&layer: &Layer| {
        let (own, wanted) = (catalog.layer_name(layer).to_lowercase(), wanted.to_lowercase());
        own == wanted.trim_end_matches(".usda") || layer.inner.unwrap_or(scene).to_string() == wanted
    };
    let layers = || inner().chain([scene.into()]);
    let found = layers().find(|&layer| catalog.layer_name(layer) == wanted).or_else(|| layers().find(is_called));
    let by_file = || catalog.layer_in(&wanted).filter(|layer| layer.scene == scene);
    found.or_else(by_file).or(wanted.eq_ignore_ascii_case("root").then(|| scene.into())).ok_or_else(|| {
        let names: Vec<String> = layers().map(|layer| catalog.layer_name(layer)).collect();
        Error::not_found(format!("there is no layer {name:?}{}", did_you_mean(name, &names)))
    })
}

impl Drafting<'_> {
    pub(super) fn layer_op(&mut self, LayerOp { action, name, to, index }: &LayerOp) -> Checked {
        let scene = self.layer.scene;
        if *action == LayerAction::Add {
            if self.catalog().is_prefab(scene) {
                return refuse("action", "a prefab has variants in place of sublayers; add one with \"variant\"");
            }
            let name = self.check_layer_name(name, None, "name")?;
            return self.add_layer(scene, None, name).map(drop).at("name");
        }
        let layer = find_layer(self.catalog(), scene, name).at("name")?;
        if *action == LayerAction::Clear {
            self.clear_layer(layer);
            return Ok(());
        }
        let Some(id) = layer.inner.filter(|_| !self.catalog().is_prefab(scene)) else {
            return refuse("name", format_args!("{name} is not a sublayer"));
        };
        let put = |field, value| vec![(Register::Layer(scene, id, field).key(), value)];
        let values = match action {
            LayerAction::Rename => {
                put(LayerField::Name, self.check_layer_name(required(to.as_ref(), "to")?, Some(layer), "to")?.into())
            }
            LayerAction::Mute => put(LayerField::Muted, Value::Bool(true)),
            LayerAction::Unmute => put(LayerField::Muted, Value::Null),
            LayerAction::Move => {
                let mut order: Vec<LayerId> =
                    self.catalog().layers(scene).iter().map(|it| it.id).filter(|&it| it != id).collect();
                let index = required(*index, "index")?;
                if index > order.len() {
                    return Err(Error::invalid(format!("expected a position from 0 to {}", order.len()))).at("index");
                }
                order.insert(index, id);
                ranks(scene, order)
            }
            LayerAction::Merge => {
                [self.merged(layer, to.as_deref())?, put(LayerField::Deleted, Value::Bool(true))].concat()
            }
            _ => put(LayerField::Deleted, Value::Bool(true)),
        };
        self.write(values);
        Ok(())
    }

    /// Adds a sublayer above the others, or a variant after the others of its set. The id follows from the name, so two
    /// people who add one of the same name have the same layer.
    pub(super) fn add_layer(&mut self, scene: LayerId, set: Option<&str>, name: &str) -> Result<Layer> {
        let (catalog, others) = (self.catalog(), self.catalog().layers(scene));
        if others.len() >= MAX_LAYERS {
            return Err(Error::refused(format!("a scene or prefab can have at most {MAX_LAYERS} layers or variants")));
        }
        let id = unused_id(catalog, &format!("{scene}/{}/{name}", set.unwrap_or_default()));
        let ranks = others.iter().map(|other| other.rank);
        let rank = if set.is_some() { ranks.fold(0.0, f64::max) + 1.0 } else { ranks.fold(0.0, f64::min) - 1.0 };
        let fields = [(LayerField::Name, name.into()), (LayerField::Rank, Value::Number(rank))];
        let fields = fields.into_iter().chain(set.map(|set| (LayerField::Set, set.into())));
        self.write(fields.map(|(field, value)| (Register::Layer(scene, id, field).key(), value)).collect());
        Ok(Layer { scene, inner: Some(id) })
    }

    fn clear_layer(&mut self, layer: Layer) {
        let mut values = Vec::new();
        for entity in self.content().subjects(layer) {
            let is_own = self.content().defines(layer.scene, entity) && self.home(entity) == layer;
            if is_own && entity != weft_format::EntityId::WORLD {
                values.push((EntityField::Deleted.key(entity, layer.scene), Value::Bool(true)));
            } else {
                values.extend(cleared(entity, layer, &self.opinions(&[layer], entity)));
            }
        }
        self.write(values);
    }

    /// What puts a sublayer's entities and values into another layer. Where both have a value, the stronger stays.
    fn merged(&self, layer: Layer, into: Option<&str>) -> Checked<Vec<(Key, Value)>> {
        let (catalog, scene) = (self.catalog(), layer.scene);
        let order: Vec<Layer> = [None]
            .into_iter()
            .chain(catalog.layers(scene).iter().map(|it| Some(it.id)))
            .map(|inner| Layer { scene, inner })
            .collect();
        let next = order.iter().copied().skip_while(|&other| other != layer).nth(1);
        let Some(into) = into
            .map(|name| find_layer(catalog, scene, name))
            .transpose()
            .at("to")?
            .or(next)
            .filter(|&into| into != layer)
        else {
            return refuse(
                "name",
                "no sublayer is below it; name the layer to merge into with \"to\", such as \"root\"",
            );
        };
        let is_muted = |layer| catalog.inner(layer).is_some_and(|inner| inner.muted);
        if is_muted(layer) != is_muted(into) {
            return refuse("name", "only one of the two layers is muted; unmute it first");
        }
        let both: Vec<Layer> = order.into_iter().filter(|&other| other == layer || other == into).collect();
        let mut values = Vec::new();
        for entity in self.content().subjects(layer) {
            values.extend(keyed(entity, into, self.opinions(&both, entity)));
            values.extend(
                (self.home(entity) == layer).then(|| (EntityField::Home.key(entity, scene), encode_id(into.inner))),
            );
        }
        Ok(values)
    }

    fn check_layer_name<'n>(&self, wanted: &'n str, owner: Option<Layer>, part: &str) -> Checked<&'n str> {
        let name = check_file_name(wanted).at(part)?;
        if find_layer(self.catalog(), self.layer.scene, name).is_ok_and(|other| Some(other) != owner) {
            return refuse(part, format_args!("there is a layer called {name:?} already; choose another name"));
        }
        Ok(name)
    }
}

/// What puts a scene's sublayers in this order, strongest first.
pub(super) fn ranks(scene: LayerId, order: Vec<LayerId>) -> Vec<(Key, Value)> {
    let rank = |(index, id)| (Register::Layer(scene, id, LayerField::Rank).key(), Value::Number(index as f64));
    order.into_iter().enumerate().map(rank).collect()
}

/// The first id that follows from `seed` and that nothing has had.
pub(super) fn unused_id(catalog: &Catalog, seed: &str) -> LayerId {
    let mut ids = blake3::Hasher::new().update(seed.as_bytes()).finalize_xof();
    let mut id = LayerId::default();
    while id == LayerId::default() || catalog.knows(id) {
        ids.fill(&mut id.0);
    }
    id
}
