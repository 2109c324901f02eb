const LINE = vec3f(0.58, 0.60, 0.64);
const X_AXIS = vec3f(0.90, 0.28, 0.30);
const Z_AXIS = vec3f(0.26, 0.52, 0.96);

// The part of its distance that each corner slides towards the eye.
const NUDGE = 0.002;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ground: vec2f,
    // From -1 to 1 across the square.
    @location(1) spread: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    var corners = array(
        vec2f(-1.0, -1.0), vec2f(1.0, -1.0), vec2f(1.0, 1.0),
        vec2f(-1.0, -1.0), vec2f(1.0, 1.0), vec2f(-1.0, 1.0),
    );
    let spread = corners[index];
    let offset = spread * min(40.0 + 12.0 * abs(camera.eye.y), camera.far);
    let relative = vec3f(offset.x, -camera.eye.y, offset.y);
    let nudged = relative - sight_line(relative) * NUDGE;
    return Varyings(camera.clip_from_relative * vec4f(nudged, 1.0), camera.eye.xz + offset, spread);
}

// How much of a pixel is on lines that are `spacing` apart. They fade before they are close enough to shimmer.
fn lines(ground: vec2f, pixel: vec2f, spacing: f32) -> f32 {
    let period = spacing / pixel;
    let gap = abs(fract(ground / spacing + 0.5) - 0.5) * period;
    let coverage = saturate(1.0 - gap) * smoothstep(vec2f(3.0), vec2f(14.0), period);
    return max(coverage.x, coverage.y);
}

@fragment
fn grid(in: Varyings) -> @location(0) vec4f {
    let along_x = dpdx(in.ground);
    let along_y = dpdy(in.ground);
    let pixel = max(sqrt(along_x * along_x + along_y * along_y), vec2f(1e-9));

    let fine = 0.35 * lines(in.ground, pixel, 1.0);
    let coarse = 0.6 * max(lines(in.ground, pixel, 10.0), lines(in.ground, pixel, 100.0));
    // The X axis is where z is zero, and the other way round.
    let on_axis = saturate(1.3 - abs(in.ground) / pixel).yx;
    let axis = max(on_axis.x, on_axis.y);

    let color = mix(LINE, select(Z_AXIS, X_AXIS, on_axis.x > on_axis.y), saturate(2.0 * axis));
    let fade = 1.0 - smoothstep(0.15, 1.0, length(in.spread));
    return vec4f(from_srgb(color), max(max(fine, coarse), 0.9 * axis) * fade);
}
