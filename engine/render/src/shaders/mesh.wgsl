// The vertex stage and the material of every shader that draws meshes.

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

struct Instance {
    @location(4) x_axis: vec3f,
    @location(5) y_axis: vec3f,
    @location(6) z_axis: vec3f,
    @location(7) translation: vec3f,
    @location(8) tint: vec3f,
    @location(9) emissive: vec3f,
    // Metallic, roughness, and 1 if they and `emissive` replace the material's.
    @location(10) finish: vec3f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat, either) emissive: vec3f,
    @location(5) @interpolate(flat, either) finish: vec3f,
}

struct Material {
    color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    // Two for each map.
    uv_rows: array<vec4f, 10>,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var finish_map: texture_2d<f32>;
@group(1) @binding(4) var finish_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var emissive_map: texture_2d<f32>;
@group(1) @binding(8) var emissive_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;

const COLOR_SLOT = 0u;
const FINISH_SLOT = 1u;
const NORMAL_SLOT = 2u;
const EMISSIVE_SLOT = 3u;
const OCCLUSION_SLOT = 4u;

@vertex
fn vertex(corner: Vertex, instance: Instance) -> Varyings {
    let axes = mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis);
    // Unlike the inverse transpose, the cofactors exist for a flattened shape. They do turn round in a mirror.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));

    var out: Varyings;
    out.relative = axes * corner.position + (instance.translation - camera.eye);
    out.clip = camera.clip_from_relative * vec4f(out.relative, 1.0);
    out.normal = unit(cofactors * corner.normal);
    if MIRRORED {
        out.normal = -out.normal;
    }
    out.uv = corner.uv;
    out.color = corner.color * vec4f(instance.tint, 1.0);
    out.emissive = instance.emissive;
    out.finish = instance.finish;
    return out;
}

fn map_uv(slot: u32, uv: vec2f) -> vec2f {
    let point = vec3f(uv, 1.0);
    return vec2f(dot(material.uv_rows[2u * slot].xyz, point), dot(material.uv_rows[2u * slot + 1u].xyz, point));
}

fn base_color(in: Varyings) -> vec4f {
    // Multisampling extrapolates past a triangle's edge, which can take a vertex colour out of range.
    var color = material.color * saturate(in.color);
    if COLOR_MAP {
        color *= textureSample(color_map, color_sampler, map_uv(COLOR_SLOT, in.uv));
    }
    return color;
}

fn is_cut_out(alpha: f32) -> bool {
    return alpha < material.cutoff;
}
