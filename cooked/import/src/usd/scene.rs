//! Walks the stage, and places what it shows in a model: in metres, with Y up.

use std::collections::{HashMap, hash_map::Entry};

use glam::{DAffine3, DMat3, DVec3};
use openusd::{sdf::Path, usd::Stage};
use weft_format::{Fixture, Model, ModelNode};

use super::{
    Context, fixture, instancer::Instancer, numbers::Numbers, prim::Prim, shape::Shape, surfaces::Surfaces, transform,
    unreadable,
};
use crate::{
    error::{Problem, Result},
    limits::{Budget, MAX_FIXTURES, MAX_NESTING, MAX_PLACEMENTS, MAX_TRIANGLES},
};

const CENTIMETRE: f64 = 0.01;
const Z_UP_TO_Y_UP: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);
/// They describe other prims, and have no place of their own.
const UNPLACED: [&str; 5] = ["GeomSubset", "Material", "NodeGraph", "Shader", "SkelAnimation"];
const GROUPS: [&str; 4] = ["", "Scope", "SkelRoot", "Xform"];

pub(super) fn cook(context: &Context, stage: &Stage) -> Result<Model> {
    if stage.end_time_code() > stage.start_time_code() {
        context.warn("animations are not imported yet; the model is as it stands at the start time");
    }
    let unit = metres_per_unit(context, stage)?;
    let mut scene = Branch::new("Stage", DAffine3::from_mat3(upright(context, stage)? * unit));
    let mut builder = Builder {
        context,
        placements: Budget::new(MAX_PLACEMENTS, "nodes and placed meshes"),
        surfaces: Surfaces::default(),
        instancers: Vec::new(),
    };
    for prim in Prim::root(stage).children()? {
        builder.walk(&prim, Branch::ROOT, &mut scene)?;
    }
    let fixtures = scene.fixtures(context, unit)?;
    let model = Model { nodes: scene.nodes, fixtures, ..builder.surfaces.into_model() };
    let drawn = model.nodes.iter().flat_map(|node| &node.meshes).map(|&mesh| model.meshes[mesh].triangles().len());
    Budget::new(MAX_TRIANGLES, "drawn triangles").spend(drawn.map(|count| count as u64).sum())?;
    Ok(model)
}

fn metres_per_unit(context: &Context, stage: &Stage) -> Result<f64> {
    let Some(value) = stage.stage_metadata("metersPerUnit").map_err(unreadable)? else { return Ok(CENTIMETRE) };
    let unit = Numbers::of(value).and_then(|numbers| numbers.flat.first().copied());
    Ok(unit.filter(|&unit| unit.is_normal() && unit > 0.0).unwrap_or_else(|| {
        context.warn("metersPerUnit is not a positive number, so centimetres are assumed");
        CENTIMETRE
    }))
}

fn upright(context: &Context, stage: &Stage) -> Result<DMat3> {
    let axis = stage.stage_metadata("upAxis").map_err(unreadable)?;
    match axis.as_ref().and_then(|axis| axis.as_str()) {
        Some("Z") => return Ok(Z_UP_TO_Y_UP),
        Some("Y") | None => {}
        Some(other) => context.warn(format!("upAxis is {other:?}, which USD does not allow, so Y is assumed")),
    }
    Ok(DMat3::IDENTITY)
}

/// The whole scene, or a point instancer's prototype, which is walked once and then copied.
struct Branch {
    nodes: Vec<ModelNode>,
    /// Lights and cameras, with their nodes.
    fixtures: Vec<(usize, Prim)>,
}

impl Branch {
    const ROOT: usize = 0;

    fn new(name: &str, transform: DAffine3) -> Self {
        let root = ModelNode { name: name.to_owned(), parent: None, transform, meshes: Vec::new() };
        Self { nodes: vec![root], fixtures: Vec::new() }
    }

    fn add(&mut self, name: &str, parent: usize, transform: DAffine3) -> usize {
        self.nodes.push(ModelNode { name: name.to_owned(), parent: Some(parent), transform, meshes: Vec::new() });
        self.nodes.len() - 1
    }

    /// Copies `other`, with a new name, parent and transform for its root.
    fn graft(&mut self, other: &Self, name: &str, parent: usize, transform: DAffine3) {
        let offset = self.add(name, parent, transform);
        let moved = |node: &ModelNode| ModelNode { parent: node.parent.map(|parent| parent + offset), ..node.clone() };
        self.nodes.extend(other.nodes.iter().skip(1).map(moved));
        self.fixtures.extend(other.fixtures.iter().map(|(node, prim)| (node + offset, prim.clone())));
    }

    fn fixtures(&self, context: &Context, unit: f64) -> Result<Vec<Fixture>> {
        if self.fixtures.len() > MAX_FIXTURES {
            context.warn(format!("only the first {MAX_FIXTURES} lights and cameras are imported"));
        }
        let matrices = self.matrices()?;
        let kept = self.fixtures.iter().take(MAX_FIXTURES);
        kept.map(|(node, prim)| fixture::cook(context, prim, &matrices[*node], unit)).collect()
    }

    /// From each node's space to the model's.
    fn matrices(&self) -> Result<Vec<DAffine3>> {
        let mut matrices: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let matrix = node.parent.map_or(node.transform, |parent| matrices[parent] * node.transform);
            // It is drawn in 32 bits.
            if !matrix.as_affine3a().is_finite() {
                return Err(Problem::NotFinite(format!("the transform of {}", node.name)));
            }
            matrices.push(matrix);
        }
        Ok(matrices)
    }
}

struct Builder<'a> {
    context: &'a Context<'a>,
    placements: Budget,
    surfaces: Surfaces,
    /// Those whose prototypes are being walked.
    instancers: Vec<Path>,
}

impl Builder<'_> {
    fn walk(&mut self, prim: &Prim, parent: usize, branch: &mut Branch) -> Result<()> {
        self.placements.spend(1)?;
        if UNPLACED.contains(&prim.schema()) || imageable(prim, "visibility")?.as_deref() == Some("invisible") {
            return Ok(());
        }
        if prim.has_clips()? {
            self.context.warn("value clips are not imported yet");
        }
        let local = transform::local(self.context, prim)?;
        let node = branch.add(prim.name(), if local.is_absolute { Branch::ROOT } else { parent }, local.matrix);
        if !GROUPS.contains(&prim.schema()) {
            self.fill(prim, node, branch)?;
        }
        // What lies below an instancer shows only as its prototypes.
        if prim.schema() != "PointInstancer" {
            for child in prim.children()? {
                self.walk(&child, node, branch)?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, prim: &Prim, node: usize, branch: &mut Branch) -> Result<()> {
        let context = self.context;
        let purpose = prim.lineage().find_map(|prim| imageable(prim, "purpose").transpose()).transpose()?;
        if let Some(purpose @ ("guide" | "proxy")) = purpose.as_deref() {
            context.warn(format!("prims whose purpose is {purpose:?} are left out"));
            return Ok(());
        }
        match prim.schema() {
            "Mesh" => {
                let meshes = self.surfaces.polygons(context, prim)?;
                self.placements.spend(meshes.len() as u64)?;
                branch.nodes[node].meshes = meshes.collect();
            }
            "PointInstancer" => self.scatter(prim, node, branch)?,
            "Skeleton" | "BlendShape" => context.warn("skinning and blend shapes are not imported yet"),
            schema if fixture::SCHEMAS.contains(&schema) => branch.fixtures.push((node, prim.clone())),
            schema => match Shape::read(prim)? {
                Some(shape) => {
                    self.placements.spend(2)?;
                    // A shape's size must not reach the prims below it.
                    let sized = branch.add(schema, node, shape.matrix);
                    branch.nodes[sized].meshes = vec![self.surfaces.shape(context, prim, shape.form)?];
                }
                None => context.warn(format!("prims of the type {schema} are not imported yet")),
            },
        }
        Ok(())
    }

    fn scatter(&mut self, prim: &Prim, node: usize, branch: &mut Branch) -> Result<()> {
        if self.instancers.contains(prim.path()) {
            self.context.warn(format!("the point instancer {} is left out of its own prototypes", prim.path()));
            return Ok(());
        }
        Budget::new(MAX_NESTING, "levels of point instancers").spend(self.instancers.len() as u64 + 1)?;
        let Some(instancer) = Instancer::read(self.context, prim)? else { return Ok(()) };
        self.instancers.push(prim.path().clone());
        let mut prototypes: HashMap<&Path, Branch> = HashMap::new();
        for instance in instancer.shown() {
            let prototype: &Branch = match prototypes.entry(instance.prototype.path()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.prototype(instance.prototype)?),
            };
            self.placements.spend(prototype.nodes.iter().map(|node| 1 + node.meshes.len() as u64).sum())?;
            branch.graft(prototype, &format!("Instance {}", instance.id), node, instance.matrix);
        }
        self.instancers.pop();
        Ok(())
    }

    /// Prototypes are often kept under an `over` or a `class`, so it need not be defined.
    fn prototype(&mut self, prim: &Prim) -> Result<Branch> {
        let mut branch = Branch::new("", DAffine3::IDENTITY);
        if prim.is_active()? {
            self.walk(prim, Branch::ROOT, &mut branch)?;
        } else {
            self.context.warn(format!("the prototype {} is missing or inactive", prim.path()));
        }
        Ok(branch)
    }
}

/// A prim without a type has no say in what is shown.
fn imageable(prim: &Prim, name: &str) -> Result<Option<String>> {
    if prim.schema().is_empty() { Ok(None) } else { prim.text(name) }
}
