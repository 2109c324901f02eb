//! The model's meshes, each cooked once however many prims draw it.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

use weft_format::{Mesh, Model};

use super::{
    Context, mesh,
    palette::{LookId, Palette},
    polygons::Polygons,
    prim::{Prim, Site},
    primvar::{Corner, Names, Paint},
    shape::Form,
};
use crate::error::Result;

const GEOMETRY: [&str; 8] = [
    "doubleSided",
    "faceVertexCounts",
    "faceVertexIndices",
    "holeIndices",
    "normals",
    "orientation",
    "points",
    "subdivisionScheme",
];

#[derive(Default)]
pub(super) struct Surfaces {
    meshes: Vec<Mesh>,
    palette: Palette,
    polygons: HashMap<Origin, Range<usize>>,
    /// By form, the bits of the colour, and material.
    shapes: HashMap<(Form, Option<[u32; 4]>, usize), usize>,
}

/// Where a mesh's values are written. Instances and plain references to one mesh have the same.
#[derive(PartialEq, Eq, Hash)]
struct Origin {
    sites: Vec<Vec<Site>>,
    looks: Vec<LookId>,
    /// The bits of the times at which points are sampled, since a reference can shift them.
    times: Vec<u64>,
}

struct Subset {
    prim: Prim,
    look: LookId,
}

impl Surfaces {
    /// A `Mesh` prim, as one mesh for each material.
    pub(super) fn polygons(&mut self, context: &Context, prim: &Prim) -> Result<Range<usize>> {
        let (look, subsets) = (self.palette.look(context, prim)?, self.subsets(context, prim)?);
        let origin = Origin::of(prim, look, &subsets)?;
        if let Some(meshes) = self.polygons.get(&origin) {
            return Ok(meshes.clone());
        }
        let first = self.meshes.len();
        if let Some(polygons) = Polygons::read(context, prim)? {
            let normals = mesh::normals(context, prim, &polygons)?;
            let is_double_sided = prim.flag("doubleSided")?.unwrap_or(false);
            let mut paints: HashMap<Names, Paint> = HashMap::new();
            for (look, faces) in faces_by_look(&polygons, look, &subsets)? {
                let names = self.palette.primvars(look);
                if !paints.contains_key(names) {
                    paints.insert(names.clone(), Paint::read(context, prim, names, polygons.last())?);
                }
                let mesh = mesh::build(&polygons, &faces, &normals, &paints[names], &context.memory)?;
                let material = self.palette.material(look, is_double_sided, &mesh.colors);
                self.meshes.push(Mesh { material: Some(material), ..mesh });
            }
        }
        self.polygons.insert(origin, first..self.meshes.len());
        Ok(first..self.meshes.len())
    }

    pub(super) fn shape(&mut self, context: &Context, prim: &Prim, form: Form) -> Result<usize> {
        let look = self.palette.look(context, prim)?;
        let color = Paint::read(context, prim, self.palette.primvars(look), Corner::FIRST)?.color(Corner::FIRST);
        let is_double_sided = prim.flag("doubleSided")?.unwrap_or(prim.schema() == "Plane");
        let material = self.palette.material(look, is_double_sided, color.as_slice());
        let key = (form, color.map(|color| color.map(f32::to_bits)), material);
        if let Some(&mesh) = self.shapes.get(&key) {
            return Ok(mesh);
        }
        let mesh = form.mesh();
        context.memory.spend(mesh::VERTEX_BYTES * mesh.positions.len() as u64)?;
        let colors = color.map(|color| vec![color; mesh.positions.len()]).unwrap_or_default();
        self.shapes.insert(key, self.meshes.len());
        self.meshes.push(Mesh { colors, material: Some(material), ..mesh });
        Ok(self.meshes.len() - 1)
    }

    /// Without nodes or fixtures.
    pub(super) fn into_model(self) -> Model {
        Model { meshes: self.meshes, ..self.palette.into_model() }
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
    fn of(prim: &Prim, look: LookId, subsets: &[Subset]) -> Result<Self> {
        let mut sites = GEOMETRY.iter().map(|name| prim.sites(name)).collect::<Result<Vec<_>>>()?;
        for holder in prim.lineage() {
            for name in holder.properties().filter(|name| name.starts_with("primvars:")) {
                sites.push(holder.sites(name)?);
            }
        }
        for subset in subsets {
            sites.push(subset.prim.sites("indices")?);
        }
        Ok(Self {
            sites,
            looks: subsets.iter().map(|subset| subset.look).chain([look]).collect(),
            times: prim.sample_times("points")?.into_iter().map(f64::to_bits).collect(),
        })
    }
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
