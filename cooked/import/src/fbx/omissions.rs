//! Names what a scene has and a cooked model does not.

use ufbx::{SkinningMethod, WarningType};

use crate::{rig, warnings::Warnings};

pub(super) fn warn(scene: &ufbx::Scene, warnings: &mut Warnings) {
    let any_mesh = |test: fn(&ufbx::Mesh) -> bool| scene.meshes.iter().any(|mesh| test(mesh));
    let has_curves = !scene.nurbs_curves.is_empty() || !scene.line_curves.is_empty();
    let omissions = [
        (any_mesh(|mesh| mesh.skin_deformers.len() > 1), "only the first skin of each mesh is imported"),
        (scene.skin_deformers.iter().any(|skin| skin.max_weights_per_vertex > 4), rig::TOO_MANY_JOINTS),
        (scene.skin_deformers.iter().any(|skin| is_curved(skin)), "dual quaternion skins are blended linearly"),
        (!scene.cache_deformers.is_empty(), "geometry caches are left out"),
        (!scene.constraints.is_empty(), "constraints are left out"),
        (!scene.cameras.is_empty(), "cameras are not imported from FBX yet"),
        (!scene.lights.is_empty(), "lights are not imported from FBX yet"),
        (!scene.lod_groups.is_empty(), "only the first level of each LOD group is imported"),
        (has_curves || !scene.nurbs_surfaces.is_empty(), "curves and NURBS are left out; convert them to meshes"),
        (any_mesh(|mesh| mesh.num_point_faces + mesh.num_line_faces > 0), "points and lines are left out"),
        (any_mesh(|mesh| mesh.uv_sets.len() > 2), "only the first two UV sets are imported"),
        (any_mesh(|mesh| mesh.color_sets.len() > 1), "only the first set of vertex colours is imported"),
    ];
    for (applies, warning) in omissions {
        if applies {
            warnings.add(warning);
        }
    }
    for warning in &scene.metadata.warnings {
        match warning.type_ {
            WarningType::UnknownObjDirective => warnings.add("lines that are not polygonal OBJ were skipped"),
            WarningType::UnsupportedVersion => warnings.add("its version of FBX is unknown, so parts may be wrong"),
            WarningType::TruncatedArray | WarningType::MissingGeometryData | WarningType::BadBase64Content => {
                warnings.add(format!("part of the file is damaged ({})", warning.description));
            }
            _ => {}
        }
    }
}

fn is_curved(skin: &ufbx::SkinDeformer) -> bool {
    matches!(skin.skinning_method, SkinningMethod::DualQuaternion | SkinningMethod::BlendedDqLinear)
}
