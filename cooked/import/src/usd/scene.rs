//! Walks the stage, and places what it shows in a model: in metres, with Y up.

use std::{
    collections::{HashMap, hash_map::Entry},
    rc::Rc,
};

use glam::{DAffine3, DMat3, DVec3};
use openusd::{sdf::Path, usd::Stage};
use weft_format::{Model, ModelNode, Skin};

use super::{
    Context,
    blend::BlendShape,
    branch::{Branch, Role},
    fixture,
    instancer::Instancer,
    motion,
    numbers::Numbers,
    prim::Prim,
    shape::Shape,
    skeleton::{self, Skeleton},
    surfaces::Surfaces,
    transform::Stack,
    unreadable,
};
use crate::{
    Progress,
    error::Result,
    limits::{Budget, MAX_NESTING, MAX_TRIANGLES},
    rig::{self, Dial, Timeline},
};

const CENTIMETRE: f64 = 0.01;
const TIME_CODES_PER_SECOND: f64 = 24.0;
const Z_UP_TO_Y_UP: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);
/// They describe other prims, and have no place of their own.
const UNPLACED: [&str; 6] = ["BlendShape", "GeomSubset", "Material", "NodeGraph", "Shader", "SkelAnimation"];
const GROUPS: [&str; 4] = ["", "Scope", "SkelRoot", "Xform"];
/// Attributes that are often animated, and that a clip has no channel for.
const STILL: [&str; 3] = ["points", "positions", "visibility"];

pub(super) fn cook(context: &Context, stage: &Stage) -> Result<Model> {
    let unit = metres_per_unit(context, stage)?;
    let mut surfaces = Surfaces::default();
    let mut builder = Builder::new(context, &mut surfaces, DAffine3::from_mat3(upright(context, stage)? * unit));
    builder.walk_all(&Prim::root(stage).children()?, context.progress)?;
    let tree = builder.branch.into_model(context, unit)?;
    let Model { meshes, materials, images, .. } = surfaces.into_model();
    let drawn = tree.nodes.iter().flat_map(|node| &node.meshes).map(|&mesh| meshes[mesh].triangles().len());
    Budget::new(MAX_TRIANGLES, "drawn triangles").spend(drawn.map(|count| count as u64).sum())?;
    Ok(Model { meshes, materials, images, ..tree })
}

/// A stage that does not say when it ends goes on for as long as it has samples.
pub(super) fn timeline(stage: &Stage) -> Timeline {
    let (start, end, rate) = (stage.start_time_code(), stage.end_time_code(), stage.time_codes_per_second());
    Timeline {
        start,
        end: if end > start || stage.has_authored_time_code_range() { end } else { f64::INFINITY },
        units_per_second: if rate.is_normal() && rate > 0.0 { rate } else { TIME_CODES_PER_SECOND },
    }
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

/// Builds one branch.
struct Builder<'a> {
    context: &'a Context<'a>,
    surfaces: &'a mut Surfaces,
    branch: Branch,
    /// The node of each prim that has one so far.
    nodes: HashMap<Path, usize>,
    skeletons: HashMap<Path, Option<Rc<Skeleton>>>,
    /// Those whose prototypes are being walked.
    instancers: Vec<Path>,
}

impl<'a> Builder<'a> {
    fn new(context: &'a Context<'a>, surfaces: &'a mut Surfaces, transform: DAffine3) -> Self {
        let (branch, nodes) = (Branch::new(transform), HashMap::from([(Path::abs_root(), Branch::ROOT)]));
        Self { context, surfaces, branch, nodes, skeletons: HashMap::new(), instancers: Vec::new() }
    }

    fn walk_all(&mut self, prims: &[Prim], progress: &Progress) -> Result<()> {
        let share = |index: usize| index as f32 / prims.len() as f32;
        for (index, prim) in prims.iter().enumerate() {
            self.walk(prim, &progress.step(share(index)..share(index + 1)))?;
        }
        Ok(())
    }

    fn walk(&mut self, prim: &Prim, progress: &Progress) -> Result<()> {
        progress.advance(0.0)?;
        self.context.placements.spend(1)?;
        if UNPLACED.contains(&prim.schema()) {
            return Ok(());
        }
        for name in STILL {
            if prim.sample_times(name)?.len() > 1 {
                self.context.warn(format!("the animation of the attribute {name:?} is left out"));
            }
        }
        if imageable(prim, "visibility")?.as_deref() == Some("invisible") {
            return Ok(());
        }
        if prim.has_clips()? {
            self.context.warn("value clips are not imported yet");
        }
        let node = self.node(prim)?;
        if !GROUPS.contains(&prim.schema()) {
            self.fill(prim, node, progress)?;
        }
        // What lies below an instancer shows only as its prototypes.
        let children = if prim.schema() == "PointInstancer" { Vec::new() } else { prim.children()? };
        if prim.schema() == "Xform" && children.is_empty() {
            self.branch.keep(node);
        }
        self.walk_all(&children, progress)
    }

    /// A skeleton may be needed before the walk has reached it, or where it never does.
    fn node(&mut self, prim: &Prim) -> Result<usize> {
        if let Some(&node) = self.nodes.get(prim.path()) {
            return Ok(node);
        }
        let (context, stack) = (self.context, Stack::read(prim)?);
        let parent = prim.parent().filter(|_| !stack.is_absolute).map_or(Ok(Branch::ROOT), |it| self.node(it))?;
        let node = self.branch.add(prim.name(), parent, stack.at(context, context.timeline.start)?, Role::Holder);
        let channels = motion::channels(context, &stack, self.branch.node(node))?;
        self.branch.animate(channels);
        self.nodes.insert(prim.path().clone(), node);
        Ok(node)
    }

    fn fill(&mut self, prim: &Prim, node: usize, progress: &Progress) -> Result<()> {
        // Skeletons are often marked as guides, so that they are not drawn.
        if prim.schema() == "Skeleton" {
            return self.skeleton(prim).map(drop);
        }
        let purpose = prim.lineage().find_map(|prim| imageable(prim, "purpose").transpose()).transpose()?;
        if let Some(purpose @ ("guide" | "proxy")) = purpose.as_deref() {
            self.context.warn(format!("prims whose purpose is {purpose:?} are left out"));
            return Ok(());
        }
        match prim.schema() {
            "Mesh" => self.draw(prim, None, node)?,
            "PointInstancer" => self.scatter(prim, node, progress)?,
            schema if fixture::SCHEMAS.contains(&schema) => self.branch.add_fixture(node, prim),
            schema => match Shape::read(prim)? {
                Some(shape) => self.draw(prim, Some(shape), node)?,
                None => self.context.warn(format!("prims of the type {schema} are not imported yet")),
            },
        }
        Ok(())
    }

    /// A shape, or else a mesh.
    fn draw(&mut self, prim: &Prim, shape: Option<Shape>, node: usize) -> Result<()> {
        let context = self.context;
        let skeleton = skeleton::bound_to(prim)?.map_or(Ok(None), |prim| self.skeleton(&prim))?;
        let skin = skeleton.as_ref().map(|skeleton| skeleton.skin(context, prim)).transpose()?;
        let spare = skin.as_ref().map(|skin| rig::spare_joint(skin.joints.len() - 1)).transpose()?;
        let blend_shapes = if shape.is_none() { BlendShape::all(context, prim)? } else { Vec::new() };
        let drawn = match shape {
            Some(shape) => self.surfaces.shape(context, prim, shape, spare)?,
            None => self.surfaces.polygons(context, prim, spare, &blend_shapes)?,
        };
        context.placements.spend(drawn.meshes.len() as u64)?;
        let skin = skin.filter(|_| drawn.joints > 0).map(|Skin { mut joints }| {
            joints.truncate(drawn.joints.max(joints.len() - 1));
            Skin { joints }
        });

        let sliders: Vec<_> = blend_shapes.iter().map(BlendShape::slider).collect();
        let mut dials = Vec::new();
        for (shape, slider) in blend_shapes.iter().zip(&sliders) {
            let keys = skeleton.as_ref().map(|it| it.animation.weights(context, &shape.name)).transpose()?;
            dials.push(Dial { slider, keys: keys.unwrap_or_default() });
        }
        let weights = dials.iter().flat_map(|dial| dial.weights(context.timeline.start)).collect();
        self.branch.draw(node, drawn.meshes.collect(), skin, weights);
        let channel = context.timeline.weights(self.branch.node(node), &dials, &context.memory)?;
        self.branch.animate(channel);
        Ok(())
    }

    fn skeleton(&mut self, prim: &Prim) -> Result<Option<Rc<Skeleton>>> {
        if let Some(skeleton) = self.skeletons.get(prim.path()) {
            return Ok(skeleton.clone());
        }
        let node = self.node(prim)?;
        let skeleton = Skeleton::place(self.context, prim, node, &mut self.branch)?.map(Rc::new);
        self.skeletons.insert(prim.path().clone(), skeleton.clone());
        Ok(skeleton)
    }

    fn scatter(&mut self, prim: &Prim, node: usize, progress: &Progress) -> Result<()> {
        if self.instancers.contains(prim.path()) {
            self.context.warn(format!("the point instancer {} is left out of its own prototypes", prim.path()));
            return Ok(());
        }
        Budget::new(MAX_NESTING, "levels of point instancers").spend(self.instancers.len() as u64 + 1)?;
        let Some(instancer) = Instancer::read(self.context, prim)? else { return Ok(()) };
        let mut copies: HashMap<&Path, usize> = HashMap::new();
        instancer.shown().for_each(|instance| *copies.entry(instance.prototype.path()).or_default() += 1);
        let mut prototypes: HashMap<&Path, Branch> = HashMap::new();
        for instance in instancer.shown() {
            let path = instance.prototype.path();
            let prototype: &Branch = match prototypes.entry(path) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let prototype = self.prototype(prim, instance.prototype, progress)?;
                    prototype.pay_for(self.context, copies[path])?;
                    entry.insert(prototype)
                }
            };
            let name = format!("Instance {}", instance.id);
            let root = ModelNode { name, parent: Some(node), transform: instance.matrix, ..ModelNode::default() };
            self.branch.graft(prototype, root);
        }
        Ok(())
    }

    /// Prototypes are often kept under an `over` or a `class`, so it need not be defined.
    fn prototype(&mut self, instancer: &Prim, prim: &Prim, progress: &Progress) -> Result<Branch> {
        let mut builder = Builder::new(self.context, self.surfaces, DAffine3::IDENTITY);
        builder.instancers = self.instancers.iter().chain([instancer.path()]).cloned().collect();
        builder.nodes.extend(prim.parent().map(|parent| (parent.path().clone(), Branch::ROOT)));
        if prim.is_active()? {
            builder.walk(prim, &progress.step(0.0..0.0))?;
        } else {
            self.context.warn(format!("the prototype {} is missing or inactive", prim.path()));
        }
        Ok(builder.branch)
    }
}

/// A prim without a type has no say in what is shown.
fn imageable(prim: &Prim, name: &str) -> Result<Option<String>> {
    if prim.schema().is_empty() { Ok(None) } else { prim.text(name) }
}
