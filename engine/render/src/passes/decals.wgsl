struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) color: vec4f) -> Varyings {
    return Varyings(camera.clip_from_relative * vec4f(position - camera.eye, 1.0), color);
}

@fragment
fn decals(in: Varyings) -> @location(0) vec4f {
    return vec4f(from_srgb(saturate(in.color.rgb)), in.color.a);
}
