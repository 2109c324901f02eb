struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = screen_corner(index);
    return Varyings(vec4f(corner, 0.0, 1.0), (camera.ray_from_screen * vec4f(corner, 1.0, 0.0)).xyz);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return output_linear(tone_map(sky_color(normalize(in.ray).y)), 1.0);
}
