// The lamps, shadows, sky and fog of a frame.

struct Light {
    position: vec3f,
    // 0 for a sun, whose `position` is measured from the surface and not from the eye.
    is_local: f32,
    color: vec3f,
    inverse_range_squared: f32,
    cone_axis: vec3f,
    cone_offset: f32,
    // The layer of a spot's shadow, or -1.
    shadow: i32,
}

struct Shadow {
    clip_from_relative: mat4x4f,
    // In metres; for a spot, at a depth of 1 m.
    texel: f32,
}

struct Lighting {
    harmonics: array<vec4f, 9>,
    zenith: vec3f,
    sky_intensity: f32,
    horizon: vec3f,
    // The last level of `sky_cube`.
    sky_levels: f32,
    ground: vec3f,
    sky_blur: f32,
    fog_color: vec3f,
    // At the eye.
    fog_density: f32,
    // The cosine and sine of the sky's rotation.
    sky_turn: vec2f,
    inverse_fog_height: f32,
    // 1 if the first light shows in the sky.
    sun_glare: f32,
    count: u32,
    // How many of the shadows are the first light's.
    cascades: u32,
    shadows: array<Shadow, 12>,
    lights: array<Light, 64>,
}

@group(3) @binding(0) var<uniform> lighting: Lighting;
@group(3) @binding(1) var shadow_layers: texture_depth_2d_array;
@group(3) @binding(2) var shadow_sampler: sampler_comparison;
@group(3) @binding(3) var sky_cube: texture_cube<f32>;
@group(3) @binding(4) var openness_map: texture_2d<f32>;
@group(3) @binding(5) var backdrop: texture_2d<f32>;
@group(3) @binding(6) var smooth_sampler: sampler;

// A direction as it is in the sky before its rotation.
fn unturned(direction: vec3f) -> vec3f {
    let turn = lighting.sky_turn;
    return vec3f(direction.x * turn.x - direction.z * turn.y, direction.y, direction.z * turn.x + direction.x * turn.y);
}

// What a white matt surface shows under the sky.
fn sky_diffuse(normal: vec3f) -> vec3f {
    let n = unturned(normal);
    let terms = &lighting.harmonics;
    let sum = terms[0] + terms[1] * n.x + terms[2] * n.y + terms[3] * n.z
        + terms[4] * (n.x * n.y) + terms[5] * (n.y * n.z) + terms[6] * (n.z * n.x)
        + terms[7] * (n.x * n.x - n.z * n.z) + terms[8] * (3.0 * n.y * n.y - 1.0);
    return max(sum.rgb, vec3f(0.0)) * lighting.sky_intensity;
}

fn sky_specular(direction: vec3f, roughness: f32) -> vec3f {
    let level = lighting.sky_levels * roughness * (2.0 - roughness);
    return textureSampleLevel(sky_cube, smooth_sampler, unturned(direction), level).rgb * lighting.sky_intensity;
}

// As `Fog::opacity`.
fn fogged(light: vec3f, relative: vec3f) -> vec3f {
    if !FOGGY {
        return light;
    }
    let rise = relative.y * lighting.inverse_fog_height;
    let mean = select((1.0 - exp(min(-rise, 40.0))) / rise, 1.0, abs(rise) < 1e-3);
    return mix(lighting.fog_color, light, exp(-lighting.fog_density * length(relative) * mean));
}

fn shadow_sample(layer: i32, uv: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_layers, shadow_sampler, uv, layer, depth);
}

// Four bilinear comparisons, which make a tent filter three texels wide.
fn unshadowed(layer: i32, place: vec3f) -> f32 {
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    let rising = 0.5 / vec2f(textureDimensions(shadow_layers));
    let falling = vec2f(rising.x, -rising.y);
    let lit = shadow_sample(layer, uv + rising, place.z) + shadow_sample(layer, uv - rising, place.z)
        + shadow_sample(layer, uv + falling, place.z) + shadow_sample(layer, uv - falling, place.z);
    return lit / 4.0;
}

// The filter reads up to 2.2 texels away. From this many off the surface, none of them can be the surface itself.
fn clearance(normal: vec3f, to_light: vec3f) -> vec3f {
    let cosine = dot(normal, to_light);
    return normal * (0.5 + 2.2 * sqrt(saturate(1.0 - cosine * cosine))) + to_light;
}

// How much of the first light arrives, by the nearest cascade that covers the point. Each fades into the next.
fn sunlight(relative: vec3f, normal: vec3f) -> f32 {
    let lift = clearance(normal, lighting.lights[0].position);
    var layer = 0;
    var place = vec3f(0.0);
    var weight = 0.0;
    for (; layer < i32(lighting.cascades); layer++) {
        place = cascade_place(layer, relative, lift);
        weight = coverage(place);
        if weight > 0.0 {
            break;
        }
    }
    if weight <= 0.0 {
        return 1.0;
    }
    var beyond = 1.0;
    if weight < 1.0 && layer + 1 < i32(lighting.cascades) {
        let next = cascade_place(layer + 1, relative, lift);
        beyond = mix(1.0, unshadowed(layer + 1, next), coverage(next));
    }
    return mix(beyond, unshadowed(layer, place), weight);
}

fn cascade_place(layer: i32, relative: vec3f, lift: vec3f) -> vec3f {
    return (lighting.shadows[layer].clip_from_relative * vec4f(relative + lift * lighting.shadows[layer].texel, 1.0)).xyz;
}

fn coverage(place: vec3f) -> f32 {
    return saturate((0.99 - max(abs(place.x), abs(place.y))) / 0.07);
}

fn spot_light(layer: i32, relative: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    let shadow = lighting.shadows[layer];
    let depth = (shadow.clip_from_relative * vec4f(relative, 1.0)).w;
    let clip = shadow.clip_from_relative * vec4f(relative + clearance(normal, to_light) * shadow.texel * depth, 1.0);
    let place = clip.xyz / clip.w;
    return select(1.0, unshadowed(layer, place), max(abs(place.x), abs(place.y)) < 1.0);
}
