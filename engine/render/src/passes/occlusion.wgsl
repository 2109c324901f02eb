const TAPS = 10;
// The spiral's turn from one tap to the next: the golden angle.
const TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);
// Slopes that are gentler than this hide nothing, so that the facets of a curve do not show.
const LEAST_SLOPE = 0.12;

fn depth_at(texel: vec2i) -> f32 {
    return depth_in(textureLoad(texels, clamp(texel, vec2i(0), vec2i(textureDimensions(texels)) - 1), 0));
}

fn position_at(texel: vec2i, depth: f32) -> vec3f {
    return relative_at((vec2f(texel) + 0.5) / vec2f(textureDimensions(texels)), depth);
}

@fragment
fn search(in: Pixel) -> @location(0) vec4f {
    let texel = vec2i(in.place.xy);
    let own = depth_at(texel);
    if own <= 0.0 {
        return vec4f(1.0);
    }
    let normal = normal_in(textureLoad(texels, texel, 0));
    let position = position_at(texel, own);
    let height = f32(textureDimensions(texels).y);
    let metres_per_texel = (camera.pixel_at_eye + camera.pixel * own) * camera.size.y / height;
    let reach = min(camera.occlusion_radius / metres_per_texel, 0.1 * height);
    let radius = reach * metres_per_texel;

    let cell = f32((texel.x & 3) * 4 + (texel.y & 3));
    let angle = cell * (TAU * 7.0 / 16.0);
    var direction = vec2f(cos(angle), sin(angle));
    var hidden = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        let along = (f32(tap) + (cell + 0.5) / 16.0) / f32(TAPS);
        let other = vec2i(floor(in.place.xy + direction * (1.0 + along * reach)));
        let depth = depth_at(other);
        let offset = position_at(other, depth) - position;
        let nearness = saturate(1.5 - dot(offset, offset) / (radius * radius));
        let is_there = depth > 0.0 && all(vec2u(other) < textureDimensions(texels));
        hidden += select(0.0, saturate(dot(unit(offset), normal) - LEAST_SLOPE) * nearness, is_there);
        direction = TURN * direction;
    }
    return vec4f(1.0 - camera.occlusion * saturate(2.6 * hidden / f32(TAPS)));
}

@fragment
fn blur(in: Pixel) -> @location(0) vec4f {
    let texel = vec2i(in.place.xy);
    let own = depth_at(texel);
    if own <= 0.0 {
        return vec4f(1.0);
    }
    // Each smooth sample falls between four texels, so these cover the pattern once.
    let size = vec2f(textureDimensions(source));
    var sum = vec2f(1e-3 * smoothly(in.uv).r, 1e-3);
    for (var corner = 0; corner < 4; corner++) {
        let step = vec2i(corner & 1, corner >> 1u) * 3 - 1;
        let weight = saturate(1.0 - abs(depth_at(texel + step) / own - 1.0) * 20.0);
        sum += weight * vec2f(smoothly(in.uv + (vec2f(step) - 0.5 * sign(vec2f(step))) / size).r, 1.0);
    }
    return vec4f(sum.x / sum.y);
}
