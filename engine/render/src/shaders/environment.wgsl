// The sky, and the light that it casts.

const ZENITH = vec3f(0.17, 0.33, 0.68);
const HORIZON = vec3f(0.60, 0.69, 0.80);
const GROUND = vec3f(0.125, 0.135, 0.16);

// Rough averages of the two halves of the sky, made less blue so that colours in the shade stay recognisable.
const LIGHT_FROM_ABOVE = vec3f(0.35, 0.40, 0.49);
const LIGHT_FROM_BELOW = vec3f(0.18, 0.17, 0.165);

// `height` is the y of a unit direction.
fn sky_color(height: f32) -> vec3f {
    let above = height > 0.0;
    let closeness = saturate(1.0 - abs(height));
    let squared = closeness * closeness;
    let haze = squared * squared;
    let low_haze = haze * haze;
    return mix(select(GROUND, ZENITH, above), HORIZON, select(low_haze * low_haze, haze, above));
}

fn ambient_diffuse(normal: vec3f) -> vec3f {
    return mix(LIGHT_FROM_BELOW, LIGHT_FROM_ABOVE, normal.y * 0.5 + 0.5);
}

// A polished surface mirrors the sky, and a rough one blurs it into the diffuse light.
fn ambient_specular(reflected: vec3f, roughness: f32) -> vec3f {
    return mix(sky_color(reflected.y), ambient_diffuse(reflected), roughness * (2.0 - roughness));
}
