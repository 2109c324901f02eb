// The start of every shader.

override COLOR_MAP: bool = false;
override FINISH_MAP: bool = false;
override NORMAL_MAP: bool = false;
override EMISSIVE_MAP: bool = false;
override OCCLUSION_MAP: bool = false;
override MASKED: bool = false;
override BLENDED: bool = false;
override UNLIT: bool = false;
override MIRRORED: bool = false;
override SHADOWED: bool = false;
// Whether the target's format does its own sRGB encoding.
override TARGET_ENCODES: bool = false;

// A "relative" position is the world's, less the eye's.
struct Camera {
    clip_from_relative: mat4x4f,
    ray_from_screen: mat4x4f,
    eye: vec3f,
    far: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;

// A corner of one triangle that covers the screen.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
}

// Unlike `normalize`, this leaves a zero vector finite.
fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-30));
}

// Khronos PBR Neutral, which keeps colours true and compresses only the highlights.
fn tone_map(radiance: vec3f) -> vec3f {
    let knee = 0.76;
    let desaturation = 0.15;

    let darkest = min(radiance.r, min(radiance.g, radiance.b));
    let color = radiance - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    // Below the knee, this makes the rest change nothing.
    let peak = max(max(color.r, color.g), max(color.b, knee));
    let headroom = 1.0 - knee;
    let compressed = 1.0 - headroom * headroom / (peak + headroom - knee);
    let whiteness = 1.0 - 1.0 / (desaturation * (peak - compressed) + 1.0);
    return mix(color * (compressed / peak), vec3f(compressed), whiteness);
}

fn output_linear(color: vec3f, alpha: f32) -> vec4f {
    let clamped = saturate(color);
    if TARGET_ENCODES {
        return vec4f(clamped, alpha);
    }
    let curve = 1.055 * pow(clamped, vec3f(1.0 / 2.4)) - 0.055;
    return vec4f(select(curve, clamped * 12.92, clamped < vec3f(0.0031308)), alpha);
}

fn output_srgb(color: vec3f, alpha: f32) -> vec4f {
    if TARGET_ENCODES {
        let curve = pow((color + 0.055) / 1.055, vec3f(2.4));
        return vec4f(select(curve, color / 12.92, color < vec3f(0.04045)), alpha);
    }
    return vec4f(color, alpha);
}
