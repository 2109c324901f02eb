const SAMPLES = 96u;
const GOLDEN_ANGLE = 2.3999632;

fn face_direction(face: u32, uv: vec2f) -> vec3f {
    let place = uv * 2.0 - 1.0;
    let way = 1.0 - 2.0 * f32(face & 1u);
    switch face >> 1u {
        case 0u: {
            return normalize(vec3f(way, -place.y, -way * place.x));
        }
        case 1u: {
            return normalize(vec3f(place.x, way, way * place.y));
        }
        default: {
            return normalize(vec3f(way * place.x, -place.y, way));
        }
    }
}

// The mean of the sky over about `solid_angle`.
fn sky_towards(direction: vec3f, solid_angle: f32) -> vec3f {
    let size = vec2f(textureDimensions(source));
    let level = 0.5 * log2(solid_angle * size.x * size.y / (2.0 * TAU));
    return textureSampleLevel(source, source_sampler, panorama_uv(direction), max(level, 0.0)).rgb;
}

@fragment
fn reflection(in: Pixel) -> @location(0) vec4f {
    let normal = face_direction(in.number & 7u, in.uv);
    let level = f32((in.number >> 3u) & 7u) / f32(in.number >> 6u);
    let texel = 2.0 * abs(dpdx(in.uv.x));
    if level == 0.0 {
        return vec4f(sky_towards(normal, 0.5 * texel * texel), 1.0);
    }

    // The inverse of the curve in `sky_specular`.
    let roughness = 1.0 - sqrt(1.0 - level);
    let alpha_squared = roughness * roughness * roughness * roughness;
    let right = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(normal.y) > 0.99)));
    let frame = mat3x3f(right, cross(normal, right), normal);
    var sum = vec4f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        let share = (f32(index) + 0.5) / f32(SAMPLES);
        let cosine_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
        let angle = f32(index) * GOLDEN_ANGLE;
        let halfway = vec3f(vec2f(cos(angle), sin(angle)) * sqrt(1.0 - cosine_squared), sqrt(cosine_squared));
        let light = reflect(vec3f(0.0, 0.0, -1.0), halfway);
        let spread = cosine_squared * (alpha_squared - 1.0) + 1.0;
        let solid_angle = 2.0 * TAU * spread * spread / (alpha_squared * f32(SAMPLES));
        sum += max(light.z, 0.0) * vec4f(sky_towards(frame * light, max(2.0 * solid_angle, texel * texel)), 1.0);
    }
    return sum / sum.w;
}
