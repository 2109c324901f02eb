@group(1) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertex(@location(0) relative: vec3f) -> @builtin(position) vec4f {
    return camera.clip_from_relative * vec4f(relative, 1.0);
}

// The picture's tones have been mapped, so it is flat colour.
@fragment
fn openings(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return vec4f(from_srgb(textureLoad(picture, vec2u(place.xy), 0).rgb), 0.0);
}
