const COAT_REFLECTANCE = vec3f(0.04);
const EDGE = vec3f(0.42, 0.47, 0.56);

struct Surface {
    relative: vec3f,
    // Before any map.
    normal: vec3f,
    to_eye: vec3f,
    base: Gloss,
    reflectance: vec3f,
    // Puts back in a highlight what GGX loses between its facets.
    recovery: vec3f,
    // The shares of even light that the base reflects, scatters and lets through.
    glossy: vec3f,
    matt: vec3f,
    clear: vec3f,
    coat: Gloss,
    coat_strength: f32,
    // The share that the coat reflects, and so keeps from the base.
    coat_albedo: f32,
}

fn surface_at(in: Varyings, color: vec3f, side: f32) -> Surface {
    var surface: Surface;
    surface.relative = in.relative;
    surface.normal = unit(in.normal) * side;
    surface.to_eye = unit(-sight_line(in.relative));

    let finish = metallic_and_roughness(in);
    surface.base = gloss(base_normal(in) * side, surface.to_eye, finish.y);
    surface.reflectance = mix(vec3f(material.reflectance), color, finish.x);
    surface.recovery = 1.0 + surface.reflectance * (1.0 / (surface.base.single.x + surface.base.single.y) - 1.0);
    let varnish = gloss_albedo(surface.base, vec3f(material.reflectance));
    surface.glossy = mix(varnish, gloss_albedo(surface.base, color), finish.x);
    surface.matt = color * (1.0 - finish.x) * (1.0 - varnish);
    if TRANSMISSIVE {
        surface.clear = surface.matt * transmission(in);
        surface.matt -= surface.clear;
    }
    if COATED {
        let coat = coat_and_roughness(in);
        surface.coat = gloss(coat_normal(in) * side, surface.to_eye, coat.y);
        surface.coat_strength = coat.x;
        surface.coat_albedo = coat.x * gloss_albedo(surface.coat, COAT_REFLECTANCE).x;
    }
    return surface;
}

fn lamp_light(surface: Surface, index: u32) -> vec3f {
    let light = lighting.lights[index];
    let offset = light.position - surface.relative * light.is_local;
    let distance_squared = max(dot(offset, offset), 1e-4);
    let to_light = offset * inverseSqrt(distance_squared);
    let nearness = distance_squared * light.inverse_range_squared;
    let falloff = saturate(1.0 - nearness * nearness) * saturate(dot(to_light, light.cone_axis) + light.cone_offset);
    if falloff <= 0.0 {
        return vec3f(0.0);
    }
    var arriving = falloff * falloff / distance_squared;
    if SPOT_SHADOWS && light.shadow >= 0 {
        arriving *= spot_light(light.shadow, surface.relative, surface.normal, to_light);
    }

    var reflected = surface.matt * saturate(dot(surface.base.normal, to_light))
        + highlight(surface.base, surface.reflectance, surface.to_eye, to_light) * surface.recovery;
    if COATED {
        reflected = reflected * (1.0 - surface.coat_albedo)
            + highlight(surface.coat, COAT_REFLECTANCE, surface.to_eye, to_light) * surface.coat_strength;
    }
    return reflected * light.color * arriving;
}

// All but the lamps' light.
fn ambient_light(in: Varyings, surface: Surface) -> vec3f {
    let pixel = in.clip.xy / camera.size;
    var openness = baked_openness(in);
    if OCCLUDED && !BLENDED && !TRANSMISSIVE {
        openness = min(openness, textureSampleLevel(openness_map, smooth_sampler, pixel, 0.0).r);
    }
    var light = surface.matt * sky_diffuse(surface.base.normal) + surface.glossy * mirrored_sky(surface.base, surface.to_eye);
    if OCCLUDED || OCCLUSION_MAP {
        light *= with_bounces(openness, surface.matt + surface.glossy);
    }
    if TRANSMISSIVE {
        // As in Khronos's viewer: a surface blurs nothing if it bends no light.
        let level = log2(camera.size.y) * surface.base.roughness * saturate(2.0 * material.ior - 2.0);
        light += surface.clear * textureSampleLevel(backdrop, smooth_sampler, pixel, level).rgb / camera.exposure;
    }
    light += emission(in);
    if COATED {
        light = mix(light, mirrored_sky(surface.coat, surface.to_eye) * openness, surface.coat_albedo);
    }
    return light;
}

fn shade(in: Varyings, color: vec3f, side: f32) -> vec3f {
    let surface = surface_at(in, color, side);
    var light = ambient_light(in, surface);
    var first = 0u;
    if SUN_SHADOWS {
        light += lamp_light(surface, 0u) * sunlight(surface.relative, surface.normal);
        first = 1u;
    }
    for (var index = first; index < lighting.count; index++) {
        light += lamp_light(surface, index);
    }
    return light;
}

@fragment
fn surfaces(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(in);
    let side = select(-1.0, 1.0, is_front);
    var out: vec4f;
    if SHOW_EDGES {
        out = vec4f(mix(EDGE, base.rgb, 0.35), 0.0);
    } else if SHOW_NORMALS {
        out = vec4f(from_srgb(base_normal(in) * side * 0.5 + 0.5), 0.0);
    } else if UNLIT {
        out = vec4f(fogged(base.rgb, in.relative), select(0.0, base.a, BLENDED));
    } else {
        out = vec4f(exposed(fogged(shade(in, base.rgb, side), in.relative)), select(1.0, base.a, BLENDED));
    }
    // Last, because derivatives are undefined next to a discarded fragment.
    if MASKED {
        if is_cut_out(base.a) {
            discard;
        }
    }
    return out;
}
