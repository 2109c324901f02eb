//! The model's meshes, each cooked once however many prims draw it.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

use weft_format::{Mesh, Model};

use super::{
    Context,
    blend::BlendShape,
    influences::Influences,
    mesh::{self, Deformers},
    palette::{LookId, Palette},
    polygons::Polygons,
    prim::{Prim, Site},
    primvar::{Corner, Names, Paint},
    shape::Shape,
};
use crate::error::{Problem, Result};

const GEOMETRY: [&str; 10] = [
    "doubleSided",
    "faceVertexCounts",
    "faceVertexIndices",
    "holeIndices",
    "normals",
    "orientation",
    "points",
    "skel:blendShapeTargets",
    "skel:blendShapes",
    "subdivisionScheme",
];

#[derive(Default)]
pub(super) struct Surfaces {
    meshes: Vec<Mesh>,
    palette: Palette,
    polygons: HashMap<Origin, Drawn>,
    shapes: HashMap<Cast, Drawn>,
}

/// What one prim draws.
#[derive(Clone)]
pub(super) struct Drawn {
    pub(super) meshes: Range<usize>,
    /// How many of its skin's joints they need.
    pub(super) joints: usize,
}

/// All that tells one shape's mesh from another's. Floats are their bits.
#[derive(PartialEq, Eq, Hash)]
struct Cast {
    shape: Shape,
    color: Option<[u32; 4]>,
    influence: Option<([u16; 4], [u32; 4])>,
    material: usize,
}

/// Where a mesh's values are written. Instances and plain references to one mesh have the same.
#[derive(PartialEq, Eq, Hash)]
struct Origin {
    sites: Vec<Vec<Site>>,
    looks: Vec<LookId>,
    /// The bits of the times at which points are sampled, since a reference can shift them.
    times: Vec<u64>,
    spare_joint: Option<u16>,
}

struct Subset {
    prim: Prim,
    look: LookId,
}

impl Surfaces {
    /// A `Mesh` prim, as one mesh for each material. It has a `spare_joint` if it is bound to a skeleton.
    pub(super) fn polygons(
        &mut self,
        context: &Context,
        prim: &Prim,
        spare_joint: Option<u16>,
        blend_shapes: &[BlendShape],
    ) -> Result<Drawn> {
        let (look, subsets) = (self.palette.look(context, prim)?, self.subsets(context, prim)?);
        let origin = Origin::of(prim, look, &subsets, spare_joint, blend_shapes)?;
        if let Some(drawn) = self.polygons.get(&origin) {
            return Ok(drawn.clone());
        }
        let first = self.meshes.len();
        if let Some(polygons) = Polygons::read(context, prim)? {
            let normals = mesh::normals(context, prim, &polygons)?;
            let is_double_sided = prim.flag("doubleSided")?.unwrap_or(false);
            let influences = influences(context, prim, spare_joint, polygons.last())?;
            let mut deformers = Deformers { influences, targets: Vec::new() };
            for shape in blend_shapes {
                deformers.targets.extend(shape.targets(context, polygons.last().point + 1)?);
            }
            let mut paints: HashMap<Names, Paint> = HashMap::new();
            for (look, faces) in faces_by_look(&polygons, look, &subsets)? {
                let names = self.palette.primvars(look);
                if !paints.contains_key(names) {
                    paints.insert(names.clone(), Paint::read(context, prim, names, polygons.last())?);
                }
                let mesh = mesh::build(&polygons, &faces, &normals, &paints[names], &deformers, &context.memory)?;
                let material = self.palette.material(look, is_double_sided, &mesh.colors);
                self.meshes.push(Mesh { material: Some(material), ..mesh });
            }
        }
        let drawn = self.drawn_since(first);
        self.polygons.insert(origin, drawn.clone());
        Ok(drawn)
    }

    pub(super) fn shape(
        &mut self,
        context: &Context,
        prim: &Prim,
        shape: Shape,
        spare_joint: Option<u16>,
    ) -> Result<Drawn> {
        let look = self.palette.look(context, prim)?;
        let color = Paint::read(context, prim, self.palette.primvars(look), Corner::FIRST)?.color(Corner::FIRST);
        let is_double_sided = prim.flag("doubleSided")?.unwrap_or(prim.schema() == "Plane");
        let material = self.palette.material(look, is_double_sided, color.as_slice());
        let influence = influences(context, prim, spare_joint, Corner::FIRST)?.map(|it| it.at(Corner::FIRST));
        let cast = Cast {
            shape,
            color: color.map(|color| color.map(f32::to_bits)),
            influence: influence.map(|influence| (influence.joints, influence.weights.map(f32::to_bits))),
            material,
        };
        if let Some(drawn) = self.shapes.get(&cast) {
            return Ok(drawn.clone());
        }
        let mesh = shape.mesh();
        let vertices = mesh.positions.len();
        context.memory.spend(mesh::VERTEX_BYTES * vertices as u64)?;
        if !mesh.positions.iter().all(|position| position.is_finite()) {
            return Err(Problem::NotFinite(format!("the shape {}", prim.path())));
        }
        let colors = color.map(|color| vec![color; vertices]).unwrap_or_default();
        let influences = influence.map(|influence| vec![influence; vertices]).unwrap_or_default();
        self.meshes.push(Mesh { colors, influences, material: Some(material), ..mesh });
        let drawn = self.drawn_since(self.meshes.len() - 1);
        self.shapes.insert(cast, drawn.clone());
        Ok(drawn)
    }

    /// Without nodes or fixtures.
    pub(super) fn into_model(self) -> Model {
        Model { meshes: self.meshes, ..self.palette.into_model() }
    }

    fn drawn_since(&self, first: usize) -> Drawn {
        let joints = self.meshes[first..].iter().map(Mesh::joints_needed).max().unwrap_or(0);
        Drawn { meshes: first..self.meshes.len(), joints }
    }

    fn subsets(&mut self, context: &Context, mesh: &Prim) -> Result<Vec<Subset>> {
        let mut subsets = Vec::new();
        for prim in mesh.children()? {
            if prim.schema() == "GeomSubset" && binds_faces(&prim)? {
                subsets.push(Subset { look: self.palette.look(context, &prim)?, prim });
            }
        }
        Ok(subsets)
    }
}

impl Origin {
    fn of(
        prim: &Prim,
        look: LookId,
        subsets: &[Subset],
        spare_joint: Option<u16>,
        blend_shapes: &[BlendShape],
    ) -> Result<Self> {
        let mut sites = GEOMETRY.iter().map(|name| prim.sites(name)).collect::<Result<Vec<_>>>()?;
        for holder in prim.lineage() {
            for name in holder.properties().filter(|name| name.starts_with("primvars:")) {
                sites.push(holder.sites(name)?);
            }
        }
        for subset in subsets {
            sites.push(subset.prim.sites("indices")?);
        }
        for BlendShape { prim, .. } in blend_shapes {
            for name in prim.properties() {
                sites.push(prim.sites(name)?);
            }
        }
        Ok(Self {
            sites,
            spare_joint,
            looks: subsets.iter().map(|subset| subset.look).chain([look]).collect(),
            times: prim.sample_times("points")?.into_iter().map(f64::to_bits).collect(),
        })
    }
}

fn influences(context: &Context, prim: &Prim, spare_joint: Option<u16>, last: Corner) -> Result<Option<Influences>> {
    spare_joint.map_or(Ok(None), |spare| Influences::read(context, prim, spare, last))
}

/// Some exporters bind a subset without naming its family.
fn binds_faces(subset: &Prim) -> Result<bool> {
    let binds = match subset.text("familyName")?.as_deref() {
        None | Some("") => subset.has("material:binding"),
        Some(family) => family == "materialBind",
    };
    Ok(binds && subset.text("elementType")?.is_none_or(|element| element == "face"))
}

fn faces_by_look(polygons: &Polygons, rest: LookId, subsets: &[Subset]) -> Result<BTreeMap<LookId, Vec<usize>>> {
    let mut claimed = HashMap::new();
    for subset in subsets {
        for face in subset.prim.indices("indices")? {
            claimed.entry(face).or_insert(subset.look);
        }
    }
    let mut groups: BTreeMap<LookId, Vec<usize>> = BTreeMap::new();
    for face in polygons.drawn() {
        groups.entry(claimed.get(&face).copied().unwrap_or(rest)).or_default().push(face);
    }
    Ok(groups)
}
