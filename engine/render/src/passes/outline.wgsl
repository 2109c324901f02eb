const SELECTED = vec3f(1.0, 0.6, 0.12);
const POINTED_AT = vec3f(1.0, 0.87, 0.66);

@fragment
fn outline(in: Pixel) -> @location(0) vec4f {
    // Each sample falls between four texels, so this pinwheel averages sixteen.
    // A teammate's is wider, so that it shows round one's own.
    let reach = select(1.5, 2.5, SHARED);
    let arm = vec2f(0.5, reach) / camera.size;
    let across = vec2f(reach, -0.5) / camera.size;
    let sum = smoothly(in.uv + arm) + smoothly(in.uv - arm) + smoothly(in.uv + across) + smoothly(in.uv - across);
    if SHARED {
        return vec4f(from_srgb(sum.rgb / max(sum.a, 1e-3)), saturate(min(sum.a, 4.0 - sum.a)));
    }
    let edge = min(sum.rg, 4.0 - sum.rg) / 4.0;
    let strength = saturate(vec2f(3.2, 1.7) * edge);
    return vec4f(from_srgb(select(POINTED_AT, SELECTED, edge.r > 0.0)), select(strength.g, strength.r, edge.r > 0.0));
}
