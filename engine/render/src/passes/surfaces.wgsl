struct Light {
    position: vec3f,
    // 0 for a sun, whose `position` is measured from the surface and not from the eye.
    is_local: f32,
    color: vec3f,
    inverse_range_squared: f32,
    cone_axis: vec3f,
    cone_offset: f32,
}

struct Lighting {
    shadow_from_relative: mat4x4f,
    shadow_texel: f32,
    inverse_shadow_reach: f32,
    count: u32,
    // Only the first casts a shadow.
    lights: array<Light, 32>,
}

@group(2) @binding(0) var<uniform> lighting: Lighting;
@group(2) @binding(1) var shadow_map: texture_depth_2d;
@group(2) @binding(2) var shadow_sampler: sampler_comparison;

// Any smoother, and highlights are smaller than a pixel and flicker.
const LEAST_ROUGHNESS = 0.06;

struct Surface {
    normal: vec3f,
    to_eye: vec3f,
    // The cosine between the two.
    facing: f32,
    diffuse: vec3f,
    reflectance: vec3f,
    roughness: f32,
    emissive: vec3f,
    occlusion: f32,
}

// Meshes carry no tangents, so they come from how position and UV change across the screen.
fn mapped_normal(in: Varyings, normal: vec3f) -> vec3f {
    let uv = map_uv(NORMAL_SLOT, in.uv);
    let bump = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;

    let position_x = dpdx(in.relative);
    let position_y = dpdy(in.relative);
    let uv_x = dpdx(uv);
    let uv_y = dpdy(uv);
    let handedness = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
    let along_u = (position_x * uv_y.y - position_y * uv_x.y) * handedness;
    let along_v = (position_y * uv_x.x - position_x * uv_y.x) * handedness;
    let right = unit(along_u - normal * dot(normal, along_u));
    let down = unit(along_v - normal * dot(normal, along_v));
    return unit((right * bump.x - down * bump.y) * material.normal_scale + normal * bump.z);
}

fn surface_at(in: Varyings, color: vec3f, side: f32) -> Surface {
    var normal = unit(in.normal);
    if NORMAL_MAP {
        normal = mapped_normal(in, normal);
    }
    var finish = vec2f(material.metallic, material.roughness);
    if FINISH_MAP {
        finish *= textureSample(finish_map, finish_sampler, map_uv(FINISH_SLOT, in.uv)).bg;
    }
    var emissive = material.emissive;
    if EMISSIVE_MAP {
        emissive *= textureSample(emissive_map, emissive_sampler, map_uv(EMISSIVE_SLOT, in.uv)).rgb;
    }
    var occlusion = 1.0;
    if OCCLUSION_MAP {
        occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(OCCLUSION_SLOT, in.uv)).r;
    }
    finish = saturate(mix(finish, in.finish.xy, in.finish.z));

    var surface: Surface;
    surface.normal = normal * side;
    surface.to_eye = unit(-in.relative);
    surface.facing = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
    surface.diffuse = color * (1.0 - finish.x);
    surface.reflectance = mix(vec3f(0.04), color, finish.x);
    surface.roughness = max(finish.y, LEAST_ROUGHNESS);
    surface.emissive = mix(emissive, in.emissive, in.finish.z);
    surface.occlusion = occlusion;
    return surface;
}

fn shadow_sample(uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, depth);
}

// How much of the first light arrives: four bilinear comparisons, which make a tent filter three texels wide.
fn sunlight(relative: vec3f, normal: vec3f) -> f32 {
    // The filter reads up to 2.2 texels away. From this far off the surface, none of them can be the surface itself.
    let cosine = dot(normal, lighting.lights[0].position);
    let clearance = lighting.shadow_texel * (0.5 + 2.2 * sqrt(saturate(1.0 - cosine * cosine)));
    let clip = lighting.shadow_from_relative * vec4f(relative + normal * clearance, 1.0);

    let uv = clip.xy * vec2f(0.5, -0.5) + 0.5;
    let rising = 0.5 / vec2f(textureDimensions(shadow_map));
    let falling = vec2f(rising.x, -rising.y);
    let lit = shadow_sample(uv + rising, clip.z) + shadow_sample(uv - rising, clip.z)
        + shadow_sample(uv + falling, clip.z) + shadow_sample(uv - falling, clip.z);
    return mix(lit / 4.0, 1.0, smoothstep(0.8, 1.0, length(relative) * lighting.inverse_shadow_reach));
}

// Scaled by pi, so that a light of 1 makes a white surface white.
fn direct_light(surface: Surface, relative: vec3f, light: Light) -> vec3f {
    let offset = light.position - relative * light.is_local;
    let distance_squared = max(dot(offset, offset), 1e-4);
    let to_light = offset * inverseSqrt(distance_squared);
    let nearness = distance_squared * light.inverse_range_squared;
    let falloff = saturate(1.0 - nearness * nearness) * saturate(dot(to_light, light.cone_axis) + light.cone_offset);
    let incidence = saturate(dot(surface.normal, to_light));

    let halfway = unit(to_light + surface.to_eye);
    let alignment = saturate(dot(surface.normal, halfway));
    let alpha = surface.roughness * surface.roughness;
    let peak = alpha / (1.0 - alignment * alignment + alignment * alignment * alpha * alpha);
    // Hammon's approximation of height-correlated Smith.
    let visibility = 0.5 / mix(2.0 * incidence * surface.facing, incidence + surface.facing, alpha);
    let grazing = 1.0 - saturate(dot(surface.to_eye, halfway));
    let fresnel = mix(surface.reflectance, vec3f(1.0), grazing * grazing * grazing * grazing * grazing);

    let reflected = surface.diffuse + fresnel * (peak * peak * visibility);
    return reflected * light.color * (incidence * falloff * falloff / distance_squared);
}

// With Karis's fit to the integral of the specular lobe, in place of a lookup texture.
fn ambient_light(surface: Surface) -> vec3f {
    let fit = surface.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let edge = min(fit.x * fit.x, exp2(-9.28 * surface.facing)) * fit.x + fit.y;
    let scale_and_bias = vec2f(-1.04, 1.04) * edge + fit.zw;
    let reflectance = saturate(surface.reflectance * scale_and_bias.x + scale_and_bias.y);

    let specular = ambient_specular(reflect(-surface.to_eye, surface.normal), surface.roughness);
    return (surface.diffuse * ambient_diffuse(surface.normal) + reflectance * specular) * surface.occlusion;
}

fn shade(in: Varyings, color: vec3f, side: f32) -> vec3f {
    let surface = surface_at(in, color, side);
    var radiance = surface.emissive + ambient_light(surface);
    var first = 0u;
    if SHADOWED {
        let arriving = sunlight(in.relative, unit(in.normal) * side);
        radiance += direct_light(surface, in.relative, lighting.lights[0]) * arriving;
        first = 1u;
    }
    for (var index = first; index < lighting.count; index++) {
        radiance += direct_light(surface, in.relative, lighting.lights[index]);
    }
    return tone_map(radiance);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(in);
    var color = base.rgb;
    if !UNLIT {
        color = shade(in, base.rgb, select(-1.0, 1.0, is_front));
    }
    // Last, because derivatives are undefined next to a discarded fragment.
    if MASKED {
        if is_cut_out(base.a) {
            discard;
        }
    }
    return output_linear(color, select(1.0, base.a, BLENDED));
}
