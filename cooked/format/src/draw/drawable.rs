//! What one entity adds to a picture.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use glam::{Affine2, DAffine3, DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    AssetId, Bounds, Collision, Components, Deformation, Loaded, LoadedModel, LookKey, Mesh, MeshKey, Model, Primitive,
    Refinish, Skin, Surface,
    schema::{Light, MaterialBinding, MeshAsset, RenderOptions, RenderShape, UvTransform},
};

/// The world matrix of each node of a model that an entity stands for, by name. [`Model::ORIGIN`] is among them.
pub type Pose = HashMap<Arc<str>, DAffine3>;

/// What animation does to a model, besides moving the entities that stand for its nodes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Posture {
    /// For a model that one entity draws whole, from each node's space to the model's.
    pub matrices: Vec<DAffine3>,
    /// The morph weights of some nodes.
    pub weights: BTreeMap<usize, Vec<f32>>,
    /// Those that a script has set, by name.
    pub morphs: BTreeMap<Arc<str>, f32>,
}

/// A renderer keeps one for every entity, so the large parts that few have are boxed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawable {
    pub world: DAffine3,
    pub shape: Option<RenderShape>,
    pub model: Option<MeshAsset>,
    /// What a skinned node bends with. Without it, the node's joints are at rest.
    pub pose: Option<Arc<Pose>>,
    pub material: Option<Box<MaterialBinding>>,
    pub options: Option<RenderOptions>,
    pub light: Option<Box<Light>>,
    pub posture: Option<Arc<Posture>>,
    /// The weights that entities give to morphs, by name.
    pub morphs: Vec<(Arc<str>, f32)>,
    /// What is done to texture coordinates before a material uses them.
    pub uv: Option<Affine2>,
}

impl Drawable {
    pub fn new(components: &Components, world: DAffine3) -> Self {
        Self {
            world,
            shape: components.get(),
            model: components.get::<MeshAsset>().filter(|model| model.asset.is_some()),
            pose: None,
            material: components.get().map(Box::new),
            options: components.get(),
            light: components.get().map(Box::new),
            posture: None,
            morphs: Vec::new(),
            uv: components.get().map(UvTransform::matrix),
        }
    }

    pub fn model_asset(&self) -> Option<AssetId> {
        self.model.as_ref()?.asset
    }

    /// The model and the material that it names.
    pub fn assets(&self) -> impl Iterator<Item = AssetId> + use<> {
        self.model_asset().into_iter().chain(self.material.as_ref().and_then(|binding| binding.material))
    }

    /// All that it draws, apart from a stand-in.
    pub fn surfaces<'a>(&self, loaded: &'a Loaded) -> Vec<Surface<'a>> {
        let mut surfaces = Vec::new();
        if let Some(shape) = &self.shape {
            let primitive = Primitive::of(shape);
            let bare = self.shape_surface(primitive, self.world * DAffine3::from_scale(shape.size));
            let two_sided = bare.two_sided || primitive == Primitive::Plane;
            surfaces.push(self.bind(Surface { tint: shape.color.as_vec3(), two_sided, ..bare }));
        }
        if let Some((asset, node)) = self.model.as_ref().and_then(|model| Some((model.asset?, &*model.node)))
            && let Some(model) = loaded.model(asset)
        {
            let mut placed = Placed { drawable: self, asset, model, origin: self.world, matrices: None };
            if node.is_empty() {
                let nodes = self.matrices(model).iter().enumerate();
                nodes.for_each(|(index, matrix)| placed.draw(index, self.world * *matrix, &mut surfaces));
            } else if let Some(index) = model.node(node) {
                let posed = self.pose.as_ref().and_then(|pose| pose.get(Model::ORIGIN).copied());
                placed.origin = posed.unwrap_or_else(|| self.world * model.rest[index].inverse());
                placed.draw(index, self.world, &mut surfaces);
            }
        }
        surfaces
    }

    /// The box that is drawn for a whole model, or at its origin, until the model is loaded.
    pub fn stand_in(&self, loaded: &Loaded) -> Option<Surface<'static>> {
        let model = self.model.as_ref().filter(|model| matches!(&*model.node, "" | Model::ORIGIN))?;
        let resting = self.world * DAffine3::from_translation(DVec3::Y * 0.5);
        let stand_in = || Surface { look: LookKey::StandIn, ..self.shape_surface(Primitive::Box, resting) };
        loaded.model(model.asset?).is_none().then(stand_in)
    }

    /// Its surfaces, and its stand-in.
    pub fn shown<'a>(&self, loaded: &'a Loaded) -> Vec<Surface<'a>> {
        let mut surfaces = self.surfaces(loaded);
        surfaces.extend(self.stand_in(loaded));
        surfaces
    }

    /// The exact box of its surfaces.
    pub fn bounds(&self, loaded: &Loaded) -> Option<Bounds> {
        self.surfaces(loaded).iter().filter_map(Surface::bounds).reduce(Bounds::union)
    }

    /// Of a model that it draws whole. A posture may be of a version with other nodes.
    fn matrices<'a>(&'a self, model: &'a LoadedModel) -> &'a [DAffine3] {
        let posed = self.posture.as_ref().map(|posture| &posture.matrices);
        posed.filter(|matrices| matrices.len() == model.nodes.len()).unwrap_or(&model.rest)
    }

    /// A script's weight comes first, then an entity's, a clip's and the model's own.
    fn weights(&self, model: &Model, node: usize, mesh: &Mesh) -> Vec<f32> {
        let posture = self.posture.as_deref();
        let listed = posture.and_then(|it| it.weights.get(&node)).unwrap_or(&model.nodes[node].weights);
        let weight = |(index, name): (usize, &str)| {
            let given = || self.morphs.iter().find(|(own, _)| **own == *name).map(|(_, weight)| weight);
            posture.and_then(|it| it.morphs.get(name)).or_else(given).or(listed.get(index)).map_or(0.0, |it| *it)
        };
        mesh.morphs.iter().map(|morph| morph.name.as_str()).enumerate().map(weight).collect()
    }

    fn shape_surface(&self, primitive: Primitive, world: DAffine3) -> Surface<'static> {
        self.surface(MeshKey::Shape(primitive), primitive.mesh(), world)
    }

    fn surface<'a>(&self, key: MeshKey, mesh: &'a Mesh, world: DAffine3) -> Surface<'a> {
        Surface {
            key,
            mesh,
            world,
            deformation: None,
            look: LookKey::Plain,
            tint: Vec3::ONE,
            refinish: None,
            uv: self.uv.unwrap_or(Affine2::IDENTITY),
            casts_shadows: self.options.is_none_or(|options| options.shadows),
            two_sided: self.options.is_some_and(|options| options.two_sided),
        }
    }

    fn bind<'a>(&self, surface: Surface<'a>) -> Surface<'a> {
        let Some(binding) = &self.material else { return surface };
        let tint = binding.tint.as_vec3();
        if let Some(material) = binding.material {
            return Surface { look: LookKey::Asset(material), tint, ..surface };
        }
        let (metallic, roughness) = (binding.metallic as f32, binding.roughness as f32);
        let refinish = Some(Refinish { metallic, roughness, emissive: binding.emissive.as_vec3() });
        Surface { tint: surface.tint * tint, refinish, ..surface }
    }
}

impl UvTransform {
    pub fn matrix(self) -> Affine2 {
        let turn = Affine2::from_angle(self.rotation.to_radians() as f32);
        let turned = Affine2::from_translation(Vec2::splat(0.5)) * turn * Affine2::from_translation(Vec2::splat(-0.5));
        let [offset, scale] =
            [[self.offset_u, self.offset_v], [self.scale_u, self.scale_v]].map(|it| it.map(|it| it as f32));
        Affine2::from_translation(offset.into()) * Affine2::from_scale(scale.into()) * turned
    }
}

/// A model, where a drawable has it.
struct Placed<'a, 'b> {
    drawable: &'b Drawable,
    asset: AssetId,
    model: &'a LoadedModel,
    origin: DAffine3,
    /// From each node's space to the model's, once a skin has needed them.
    matrices: Option<Vec<DAffine3>>,
}

impl<'a> Placed<'a, '_> {
    fn draw(&mut self, position: usize, world: DAffine3, surfaces: &mut Vec<Surface<'a>>) {
        let (model, asset) = (self.model, self.asset);
        let node = &model.nodes[position];
        for &index in node.meshes.iter().filter(|_| node.collision != Collision::Only) {
            let mesh = &model.meshes[index];
            let skin = node.skin.filter(|_| !mesh.influences.is_empty()).map(|skin| &model.skins[skin]);
            let weights = self.drawable.weights(model, position, mesh);
            let bends = skin.is_some() || weights.iter().any(|&weight| weight != 0.0);
            let joints = skin.map(|skin| self.joints(skin)).unwrap_or_default();
            let world = if skin.is_some() { self.origin } else { world };
            surfaces.push(self.drawable.bind(Surface {
                deformation: bends.then_some(Deformation { weights, joints }),
                look: mesh.material.map_or(LookKey::Plain, |material| LookKey::Model(asset, material)),
                ..self.drawable.surface(MeshKey::Model(asset, index), mesh, world)
            }));
        }
    }

    /// A joint that no entity stands for follows its parent.
    fn joints(&mut self, skin: &Skin) -> Vec<glam::Affine3A> {
        let matrices = self.matrices.get_or_insert_with(|| {
            let Some(pose) = &self.drawable.pose else { return self.drawable.matrices(self.model).to_vec() };
            let (model_from_world, mut matrices) = (self.origin.inverse(), Vec::<DAffine3>::new());
            for node in &self.model.nodes {
                let follows = node.parent.map_or(node.transform, |parent| matrices[parent] * node.transform);
                matrices.push(pose.get(node.name.as_str()).map_or(follows, |world| model_from_world * *world));
            }
            matrices
        });
        skin.joints.iter().map(|joint| (matrices[joint.node] * joint.inverse_bind).as_affine3a()).collect()
    }
}
