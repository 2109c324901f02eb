@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) center: vec3f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) place_and_size: vec4f,
    @location(1) color: vec4f,
    @location(2) angle: f32,
) -> Varyings {
    let uv = square_corner(index);
    let corner = vec2f(uv.x - 0.5, 0.5 - uv.y) * place_and_size.w;
    let turned = vec2f(corner.x * cos(angle) - corner.y * sin(angle), corner.x * sin(angle) + corner.y * cos(angle));
    let axes = transpose(camera.clip_from_relative);
    let center = place_and_size.xyz;
    let relative = center + unit(axes[0].xyz) * turned.x + unit(axes[1].xyz) * turned.y;
    return Varyings(camera.clip_from_relative * vec4f(relative, 1.0), uv, color, center);
}

@fragment
fn sprites(in: Varyings) -> @location(0) vec4f {
    let color = in.color * textureSample(image, image_sampler, in.uv);
    let light = fogged(color.rgb, in.center);
    if BLENDED {
        return vec4f(exposed(light), color.a);
    }
    // Fog takes from added light, and lends it no colour.
    return vec4f(exposed(light - fogged(vec3f(0.0), in.center)) * color.a, 0.0);
}
