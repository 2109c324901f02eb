// After Timothy Lottes's FXAA for consoles: where brightness changes sharply, blur along the edge.

fn brightness(color: vec4f) -> f32 {
    return dot(color.rgb, vec3f(0.3, 0.59, 0.11));
}

@fragment
fn smooth_edges(in: Pixel) -> @location(0) vec4f {
    let texel = 1.0 / camera.size;
    let rising = 0.5 * texel;
    let falling = vec2f(rising.x, -rising.y);
    let center = smoothly(in.uv);
    let corners = vec4f(
        brightness(smoothly(in.uv - rising)),
        brightness(smoothly(in.uv + falling)),
        brightness(smoothly(in.uv - falling)),
        brightness(smoothly(in.uv + rising)),
    );
    let darkest = min(min(min(corners.x, corners.y), min(corners.z, corners.w)), brightness(center));
    let brightest = max(max(max(corners.x, corners.y), max(corners.z, corners.w)), brightness(center));
    if brightest - darkest < max(0.03, 0.08 * brightest) {
        return output(center.rgb);
    }

    let diagonals = vec2f(corners.z - corners.y, corners.w - corners.x);
    let along = unit(vec3f(diagonals.x + diagonals.y, diagonals.x - diagonals.y, 0.0)).xy;
    let stretched = clamp(along / (4.0 * min(abs(along.x), abs(along.y)) + 1e-4), vec2f(-1.5), vec2f(1.5));
    let near = (smoothly(in.uv + 0.5 * along * texel) + smoothly(in.uv - 0.5 * along * texel)) / 2.0;
    let far = (smoothly(in.uv + 1.5 * stretched * texel) + smoothly(in.uv - 1.5 * stretched * texel)) / 2.0;
    let wide = (near + far) / 2.0;
    // The wide blur may have run off the edge and into something else.
    let has_strayed = brightness(wide) < darkest || brightness(wide) > brightest;
    return output(select(wide, near, has_strayed).rgb);
}
