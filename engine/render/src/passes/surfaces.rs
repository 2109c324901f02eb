//! The meshes: instanced, and forward-shaded with glTF's metallic-roughness model.
//!
//! Each fragment sums GGX and Lambert over the lamps that reach it, and adds the sky's light. Light that GGX loses
//! between its facets is put back, so a white surface under an even sky vanishes. Blended surfaces write no depth.

use weft_format::{Shading, Topology};

use super::{LIGHTING_SOURCE, MESH_SOURCE};
use crate::{
    Gpu,
    program::{Blend, Depth, Layouts, Program, Recipe, Target, Variant},
    scene::{Draw, vertex_stage},
    switches::Switches,
};

pub(crate) struct Surfaces(Program);

impl Surfaces {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let sources = &[MESH_SOURCE, LIGHTING_SOURCE, include_str!("reflectance.wgsl"), include_str!("surfaces.wgsl")];
        let groups = &[&layouts.camera, &layouts.material, &layouts.deformation, &layouts.lighting].map(Some);
        Self(Program::new(gpu, Recipe { fragment: "surfaces", vertex: vertex_stage, sources, groups }))
    }

    /// The lighting must be bound, and `lighting` is its switches.
    pub(crate) fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        target: Target,
        draws: &[Draw<'_>],
        shading: Shading,
        lighting: Switches,
    ) {
        for draw in draws {
            let own = Variant { depth: Depth::Write, ..draw.variant(target) };
            if shading == Shading::Wireframe {
                let topology = if own.topology == Topology::Points { own.topology } else { Topology::Lines };
                let switches = draw.silhouette(target, Switches::NONE).switches | Switches::SHOW_EDGES;
                self.0.bind(pass, Variant { topology, switches, ..own });
                draw.record_edges(pass);
                continue;
            }
            let switches = own.switches
                | match shading {
                    Shading::Lit => lighting,
                    Shading::Normals => Switches::SHOW_NORMALS,
                    Shading::Unlit | Shading::Wireframe => Switches::UNLIT,
                };
            if !switches.any(Switches::BLENDED) || shading == Shading::Normals {
                self.0.bind(pass, Variant { switches, ..own });
            } else {
                let blend = if switches.any(Switches::UNLIT) { Blend::Flat } else { Blend::Light };
                self.0.bind(pass, Variant { depth: Depth::Test, blend, switches, ..own });
            }
            draw.record(pass);
        }
    }
}
