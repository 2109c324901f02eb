@fragment
fn traced(in: Pixel) -> @location(0) vec4f {
    return vec4f(exposed(smoothly(in.uv).rgb), 1.0);
}
