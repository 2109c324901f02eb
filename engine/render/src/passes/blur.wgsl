// Four smooth samples, each `reach` texels of the source away along both axes.
fn around(uv: vec2f, reach: f32) -> mat4x4f {
    let rising = reach / vec2f(textureDimensions(source));
    let falling = vec2f(rising.x, -rising.y);
    return mat4x4f(smoothly(uv + rising), smoothly(uv - rising), smoothly(uv + falling), smoothly(uv - falling));
}

@fragment
fn copy(in: Pixel) -> @location(0) vec4f {
    return smoothly(in.uv);
}

@fragment
fn shrink(in: Pixel) -> @location(0) vec4f {
    return around(in.uv, 1.0) * vec4f(0.25);
}

@fragment
fn grow(in: Pixel) -> @location(0) vec4f {
    return around(in.uv, 0.6) * vec4f(0.25);
}

// It sets in gently above white, and is capped so that one small highlight cannot flicker across the picture.
fn above_white(pixel: vec4f) -> vec3f {
    let peak = max(max(pixel.r, pixel.g), max(pixel.b, 1.0));
    let over = min(peak - 1.0, 30.0);
    return pixel.rgb * (pixel.a * over * over / ((over + 1.0) * peak));
}

@fragment
fn excess(in: Pixel) -> @location(0) vec4f {
    let block = around(in.uv, 1.0);
    let sum = above_white(block[0]) + above_white(block[1]) + above_white(block[2]) + above_white(block[3]);
    return vec4f(sum / 4.0, 0.0);
}
