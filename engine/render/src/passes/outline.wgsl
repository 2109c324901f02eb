const ORANGE = vec3f(1.0, 0.6, 0.12);

@group(1) @binding(0) var mask: texture_2d<f32>;
@group(1) @binding(1) var mask_sampler: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index), 0.0, 1.0);
}

fn covered(pixel: vec2f) -> f32 {
    return textureSampleLevel(mask, mask_sampler, pixel / vec2f(textureDimensions(mask)), 0.0).r;
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    // Each sample falls between four texels, so this pinwheel averages sixteen.
    const arm = vec2f(0.5, 1.5);
    const across = vec2f(1.5, -0.5);
    let center = pixel.xy;
    let sum = covered(center + arm) + covered(center - arm) + covered(center + across) + covered(center - across);
    let blurred = sum / 4.0;
    return output_srgb(ORANGE, saturate(3.2 * min(blurred, 1.0 - blurred)));
}
