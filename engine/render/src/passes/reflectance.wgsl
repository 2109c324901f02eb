// How a surface answers light. All of it is scaled by pi, so that a lamp of 1 makes a white surface white.

// Any smoother, and highlights are smaller than a pixel and flicker.
const LEAST_ROUGHNESS = 0.05;

// One glossy layer, as seen from the eye.
struct Gloss {
    normal: vec3f,
    // The cosine between the normal and the way to the eye.
    facing: f32,
    roughness: f32,
    // What one bounce returns of even light: the first times the head-on reflectance, plus the second.
    single: vec2f,
}

// With Karis's fit to the integral of the lobe, in place of a lookup texture.
fn gloss(normal: vec3f, to_eye: vec3f, roughness: f32) -> Gloss {
    let facing = clamp(dot(normal, to_eye), 1e-3, 1.0);
    let fit = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let edge = min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y;
    return Gloss(normal, facing, roughness, saturate(vec2f(-1.04, 1.04) * edge + fit.zw));
}

// What a layer returns of even light, over any number of bounces between its facets, after Fdez-Agüera.
fn gloss_albedo(layer: Gloss, reflectance: vec3f) -> vec3f {
    let once = reflectance * layer.single.x + saturate(50.0 * reflectance) * layer.single.y;
    let lost = 1.0 - layer.single.x - layer.single.y;
    return once / (1.0 - lost * (reflectance + (1.0 - reflectance) / 21.0));
}

// GGX for one lamp.
fn highlight(layer: Gloss, reflectance: vec3f, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let incidence = saturate(dot(layer.normal, to_light));
    let halfway = unit(to_light + to_eye);
    let alignment = saturate(dot(layer.normal, halfway));
    let roughness = max(layer.roughness, LEAST_ROUGHNESS);
    let alpha = roughness * roughness;
    let peak = alpha / (1.0 - alignment * alignment + alignment * alignment * alpha * alpha);
    // Hammon's approximation of height-correlated Smith.
    let visibility = 0.5 / mix(2.0 * incidence * layer.facing, incidence + layer.facing, alpha);
    let grazing = 1.0 - saturate(dot(to_eye, halfway));
    let fresnel = mix(reflectance, saturate(50.0 * reflectance), grazing * grazing * grazing * grazing * grazing);
    return fresnel * (peak * peak * visibility * incidence);
}

// The sky in a layer. A rough lobe leans from the mirror's direction towards the normal.
fn mirrored_sky(layer: Gloss, to_eye: vec3f) -> vec3f {
    let lean = layer.roughness * layer.roughness;
    return sky_specular(mix(reflect(-to_eye, layer.normal), layer.normal, lean * lean), layer.roughness);
}

// Light bounces about in a crease, so a pale one is less dark than it is closed. The fit is Jimenez's.
fn with_bounces(openness: f32, color: vec3f) -> vec3f {
    let cubic = ((2.0404 * color - 0.3324) * openness + (0.6417 - 4.7951 * color)) * openness + 2.7552 * color + 0.6903;
    return clamp(cubic * openness, vec3f(openness), vec3f(1.0));
}
