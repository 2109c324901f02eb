// As `Sky::gradient`. `height` is the y of a unit direction.
fn gradient(height: f32) -> vec3f {
    let above = height > 0.0;
    let closeness = saturate(1.0 - abs(height));
    let squared = closeness * closeness;
    let haze = squared * squared;
    let low_haze = haze * haze;
    return mix(select(lighting.ground, lighting.zenith, above), lighting.horizon, select(low_haze * low_haze, haze, above));
}

// As `Lamp::glare`.
fn sun_glare(direction: vec3f) -> vec3f {
    let away = 1.0 - dot(direction, lighting.lights[0].position);
    let glare = 12.0 * saturate(3.0 - away * 2e4) + 0.3 / (1.0 + away * 150.0);
    return lighting.lights[0].color * (glare * lighting.sun_glare * saturate(direction.y * 50.0));
}

@fragment
fn sky(in: Pixel) -> @location(0) vec4f {
    let direction = normalize(ray_through(in.uv));
    var light: vec3f;
    if BLURRED {
        light = sky_specular(direction, lighting.sky_blur);
    } else if PANORAMA {
        // Derivatives would jump where the panorama's edges meet.
        let level = log2(max(camera.pixel * f32(textureDimensions(source).x) / TAU, 1.0));
        let uv = panorama_uv(unturned(direction));
        light = textureSampleLevel(source, source_sampler, uv, level).rgb * lighting.sky_intensity;
    } else {
        light = gradient(direction.y) * lighting.sky_intensity + sun_glare(direction);
    }
    return vec4f(exposed(fogged(light, direction * 1e7)), 1.0);
}
