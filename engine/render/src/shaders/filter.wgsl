// The vertex stage and the inputs of every shader that covers its target.

struct Pixel {
    @builtin(position) place: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) number: u32,
}

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var texels: texture_2d<f32>;
@group(1) @binding(2) var source_sampler: sampler;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Pixel {
    let corner = index % 3u;
    let uv = 2.0 * vec2f(f32(corner & 1u), f32(corner >> 1u));
    return Pixel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv, index / 3u);
}

fn smoothly(uv: vec2f) -> vec4f {
    return textureSampleLevel(source, source_sampler, uv, 0.0);
}

// A finished sRGB colour, as the target takes it.
fn output(color: vec3f) -> vec4f {
    if TARGET_ENCODES {
        return vec4f(from_srgb(saturate(color)), 1.0);
    }
    return vec4f(color, 1.0);
}
