// The start of every shader, after the overrides of `switches.rs`.

const TAU = 6.2831853;

// A "relative" position is the world's, less the eye's.
struct Camera {
    clip_from_relative: mat4x4f,
    origin_from_screen: mat4x4f,
    ray_from_screen: mat4x4f,
    eye: vec3f,
    far: f32,
    forward: vec3f,
    // How many more metres a pixel covers with each metre of depth.
    pixel: f32,
    size: vec2f,
    exposure: f32,
    bloom: f32,
    occlusion: f32,
    occlusion_radius: f32,
    // Zero unless the view is orthographic.
    pixel_at_eye: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;

// From a place in the picture, counted from its top left corner.
fn on_screen(uv: vec2f) -> vec4f {
    return vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 1.0, 0.0);
}

// How far the ray through a place in the picture goes for a metre of depth.
fn ray_through(uv: vec2f) -> vec3f {
    return (camera.ray_from_screen * on_screen(uv)).xyz;
}

fn relative_at(uv: vec2f, depth: f32) -> vec3f {
    return (camera.origin_from_screen * on_screen(uv)).xyz + ray_through(uv) * depth;
}

// From where the ray to a point starts, to that point.
fn sight_line(relative: vec3f) -> vec3f {
    return select(relative, camera.forward * dot(relative, camera.forward), camera.pixel_at_eye > 0.0);
}

// One of the six vertices of a square's two triangles, from 0 to 1.
fn square_corner(index: u32) -> vec2f {
    return vec2f(f32((0x32u >> index) & 1u), f32((0x2cu >> index) & 1u));
}

// Unlike `normalize`, this leaves a zero vector finite.
fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-30));
}

// Light as the canvas holds it. The cap keeps half floats finite, and one bright sample from filling a pixel.
fn exposed(light: vec3f) -> vec3f {
    let color = max(light * camera.exposure, vec3f(0.0));
    return color * (64.0 / max(max(color.r, color.g), max(color.b, 64.0)));
}

fn to_srgb(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color < vec3f(0.0031308));
}

fn from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045));
}
