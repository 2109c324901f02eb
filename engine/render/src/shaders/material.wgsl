// A material's values at a fragment.

struct Material {
    color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    coat: f32,
    coat_roughness: f32,
    coat_normal_scale: f32,
    transmission: f32,
    reflectance: f32,
    ior: f32,
    grid: f32,
    // Two for each map. Their w is 1 if it lies on the second UVs.
    uv_rows: array<vec4f, 18>,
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
@group(1) @binding(11) var coat_map: texture_2d<f32>;
@group(1) @binding(12) var coat_sampler: sampler;
@group(1) @binding(13) var coat_roughness_map: texture_2d<f32>;
@group(1) @binding(14) var coat_roughness_sampler: sampler;
@group(1) @binding(15) var coat_normal_map: texture_2d<f32>;
@group(1) @binding(16) var coat_normal_sampler: sampler;
@group(1) @binding(17) var transmission_map: texture_2d<f32>;
@group(1) @binding(18) var transmission_sampler: sampler;

const COLOR_SLOT = 0u;
const FINISH_SLOT = 1u;
const NORMAL_SLOT = 2u;
const EMISSIVE_SLOT = 3u;
const OCCLUSION_SLOT = 4u;
const COAT_SLOT = 5u;
const COAT_ROUGHNESS_SLOT = 6u;
const COAT_NORMAL_SLOT = 7u;
const TRANSMISSION_SLOT = 8u;

fn map_uv(slot: u32, in: Varyings) -> vec2f {
    let across = material.uv_rows[2u * slot];
    let point = vec3f(select(in.uvs.xy, in.uvs.zw, across.w > 0.5), 1.0);
    return vec2f(dot(across.xyz, point), dot(material.uv_rows[2u * slot + 1u].xyz, point));
}

// How much of a pixel is on lines that are 1 apart. Those too thin to see fade to their mean.
fn ruling(point: vec2f, pixel: vec2f, width: f32) -> f32 {
    let drawn = max(vec2f(width), pixel);
    let sharp = saturate((drawn / 2.0 - abs(round(point) - point)) / pixel + 0.5) * width / drawn;
    let coverage = mix(sharp, vec2f(width), saturate(2.0 * pixel - 0.5));
    return max(coverage.x, coverage.y);
}

// `grid_shade` of `weft-format`, filtered.
fn grid_shade(in: Varyings) -> f32 {
    let point = (in.relative + camera.eye) / material.grid;
    let facing = abs(in.normal);
    let spread = max(fwidth(in.relative) / material.grid, vec3f(1e-6));
    let is_level = facing.y * 1.5 >= max(facing.x, facing.z);
    let place = select(select(point.xy, point.zy, facing.x > facing.z), point.xz, is_level);
    let pixel = select(select(spread.xy, spread.zy, facing.x > facing.z), spread.xz, is_level);
    let is_odd = 2.0 * fract((floor(place.x) + floor(place.y)) / 2.0);
    let square = mix(1.0, 0.84, mix(is_odd, 0.5, saturate(2.0 * max(pixel.x, pixel.y))));
    return mix(mix(square, 0.68, ruling(4.0 * place, 4.0 * pixel, 0.032)), 0.35, ruling(place, pixel, 0.024));
}

fn base_color(in: Varyings) -> vec4f {
    // Multisampling extrapolates past a triangle's edge, which can take a vertex colour out of range.
    var color = material.color * saturate(in.color);
    if COLOR_MAP {
        color *= textureSample(color_map, color_sampler, map_uv(COLOR_SLOT, in));
    }
    if RULED {
        color *= vec4f(vec3f(grid_shade(in)), 1.0);
    }
    return color;
}

fn is_cut_out(alpha: f32) -> bool {
    return alpha < material.cutoff;
}

fn metallic_and_roughness(in: Varyings) -> vec2f {
    var finish = vec2f(material.metallic, material.roughness);
    if FINISH_MAP {
        finish *= textureSample(finish_map, finish_sampler, map_uv(FINISH_SLOT, in)).bg;
    }
    return saturate(mix(finish, in.finish.xy, in.finish.z));
}

fn emission(in: Varyings) -> vec3f {
    var emissive = material.emissive;
    if EMISSIVE_MAP {
        emissive *= textureSample(emissive_map, emissive_sampler, map_uv(EMISSIVE_SLOT, in)).rgb;
    }
    return mix(emissive, in.emissive, in.finish.z);
}

fn baked_openness(in: Varyings) -> f32 {
    if OCCLUSION_MAP {
        let baked = textureSample(occlusion_map, occlusion_sampler, map_uv(OCCLUSION_SLOT, in)).r;
        return mix(1.0, baked, material.occlusion_strength);
    }
    return 1.0;
}

fn coat_and_roughness(in: Varyings) -> vec2f {
    var coat = vec2f(material.coat, material.coat_roughness);
    if COAT_MAP {
        coat.x *= textureSample(coat_map, coat_sampler, map_uv(COAT_SLOT, in)).r;
    }
    if COAT_ROUGHNESS_MAP {
        coat.y *= textureSample(coat_roughness_map, coat_roughness_sampler, map_uv(COAT_ROUGHNESS_SLOT, in)).g;
    }
    return saturate(coat);
}

fn transmission(in: Varyings) -> f32 {
    var share = material.transmission;
    if TRANSMISSION_MAP {
        share *= textureSample(transmission_map, transmission_sampler, map_uv(TRANSMISSION_SLOT, in)).r;
    }
    return saturate(share);
}

// The normal that a texel of a normal map gives. Without tangents, they come from how position and UV change.
fn bumped(in: Varyings, uv: vec2f, texel: vec3f, scale: f32) -> vec3f {
    let normal = unit(in.normal);
    var right = in.tangent.xyz;
    var up = cross(normal, right) * in.tangent.w;
    if !TANGENTS {
        let position_x = dpdx(in.relative);
        let position_y = dpdy(in.relative);
        let uv_x = dpdx(uv);
        let uv_y = dpdy(uv);
        let hand = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
        right = (position_x * uv_y.y - position_y * uv_x.y) * hand;
        up = (position_x * uv_y.x - position_y * uv_x.x) * hand;
    }
    right = unit(right - normal * dot(normal, right));
    up = unit(up - normal * dot(normal, up));
    let bump = texel * 2.0 - 1.0;
    return unit((right * bump.x + up * bump.y) * scale + normal * bump.z);
}

fn base_normal(in: Varyings) -> vec3f {
    if NORMAL_MAP {
        let uv = map_uv(NORMAL_SLOT, in);
        return bumped(in, uv, textureSample(normal_map, normal_sampler, uv).xyz, material.normal_scale);
    }
    return unit(in.normal);
}

fn coat_normal(in: Varyings) -> vec3f {
    if COAT_NORMAL_MAP {
        let uv = map_uv(COAT_NORMAL_SLOT, in);
        return bumped(in, uv, textureSample(coat_normal_map, coat_normal_sampler, uv).xyz, material.coat_normal_scale);
    }
    return unit(in.normal);
}
