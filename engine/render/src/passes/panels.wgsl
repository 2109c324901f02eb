@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

// A rectangle is its top left corner and its bottom right, in pixels.
struct Panel {
    @location(0) area: vec4f,
    @location(1) clip: vec4f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) border_color: vec4f,
    @location(5) radius_and_border: vec2f,
}

struct Varyings {
    @builtin(position) place: vec4f,
    @location(0) uv: vec2f,
    @location(1) from_middle: vec2f,
    // Half of its size, its radius and its border.
    @location(2) @interpolate(flat, either) shape: vec4f,
    @location(3) @interpolate(flat, either) color: vec4f,
    @location(4) @interpolate(flat, either) border_color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, panel: Panel) -> Varyings {
    let low = max(floor(panel.area.xy), panel.clip.xy);
    let pixel = mix(low, max(min(ceil(panel.area.zw), panel.clip.zw), low), square_corner(index));
    let half = max(panel.area.zw - panel.area.xy, vec2f(1e-3)) / 2.0;
    var out: Varyings;
    out.place = vec4f(on_screen(pixel / camera.size).xy, 0.0, 1.0);
    out.uv = mix(panel.uvs.xy, panel.uvs.zw, (pixel - panel.area.xy) / (2.0 * half));
    out.from_middle = pixel - panel.area.xy - half;
    out.shape = vec4f(half, min(panel.radius_and_border.x, min(half.x, half.y)), panel.radius_and_border.y);
    out.color = panel.color;
    out.border_color = panel.border_color;
    return out;
}

@fragment
fn panels(in: Varyings) -> @location(0) vec4f {
    let beyond = abs(in.from_middle) - in.shape.xy + in.shape.z;
    let distance = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - in.shape.z;
    let inside = saturate(0.5 - distance - in.shape.w);
    let fill = in.color * textureSample(image, image_sampler, in.uv);
    let shares = vec2f(fill.a * inside, in.border_color.a * (saturate(0.5 - distance) - inside));
    let opacity = shares.x + shares.y;
    let color = saturate((fill.rgb * shares.x + in.border_color.rgb * shares.y) / max(opacity, 1e-6));
    return vec4f(select(to_srgb(color), color, TARGET_ENCODES), opacity);
}
