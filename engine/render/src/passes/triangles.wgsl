struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@location(0) position: vec2f, @location(1) color: vec4f) -> Varyings {
    return Varyings(vec4f(position.x * 2.0 - 1.0, 1.0 - position.y * 2.0, 0.0, 1.0), color);
}

@fragment
fn triangles(in: Varyings) -> @location(0) vec4f {
    let color = saturate(in.color);
    return vec4f(from_srgb(color.rgb), color.a);
}
