// As `Sky::place_of`, for a sky that is not turned.
fn panorama_uv(direction: vec3f) -> vec2f {
    return vec2f(atan2(direction.x, 1e-9 - direction.z) / TAU + 0.5, 2.0 * acos(clamp(direction.y, -1.0, 1.0)) / TAU);
}
