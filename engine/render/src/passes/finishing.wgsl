// Khronos PBR Neutral, which keeps colours true and compresses only the highlights.
fn neutral(light: vec3f) -> vec3f {
    let knee = 0.76;
    let desaturation = 0.15;

    let darkest = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    // Below the knee, this makes the rest change nothing.
    let peak = max(max(color.r, color.g), max(color.b, knee));
    let headroom = 1.0 - knee;
    let compressed = 1.0 - headroom * headroom / (peak + headroom - knee);
    let whiteness = 1.0 - 1.0 / (desaturation * (peak - compressed) + 1.0);
    return mix(color * (compressed / peak), vec3f(compressed), whiteness);
}

// Stephen Hill's fit of ACES, brightened so that mid grey stays near where it was.
fn filmic(light: vec3f) -> vec3f {
    const inset = mat3x3f(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const outset = mat3x3f(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    let color = inset * (light / 0.6);
    return outset * ((color * (color + 0.0245786) - 0.000090537) / (color * (0.983729 * color + 0.432951) + 0.238081));
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve.
fn agx(light: vec3f) -> vec3f {
    const inset = mat3x3f(0.84248, 0.04233, 0.04238, 0.07843, 0.87847, 0.07843, 0.07922, 0.07917, 0.87914);
    const outset = mat3x3f(1.19688, -0.05290, -0.05297, -0.09802, 1.15190, -0.09804, -0.09903, -0.09896, 1.15107);
    let x = saturate((log2(max(inset * light, vec3f(1e-10))) + 12.47393) / 16.5);
    let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(outset * curve, vec3f(1e-10)), vec3f(2.2));
}

fn tone_map(light: vec3f) -> vec3f {
    if NEUTRAL {
        return neutral(light);
    } else if FILMIC {
        return filmic(light);
    } else if AGX {
        return agx(light);
    }
    return light;
}

@fragment
fn develop(in: Pixel) -> @location(0) vec4f {
    let pixel = textureLoad(texels, vec2u(in.place.xy), 0);
    var light = pixel.rgb;
    if BLOOM {
        light += smoothly(in.uv).rgb * (0.25 * camera.bloom);
    }
    let color = to_srgb(mix(saturate(light), saturate(tone_map(light)), pixel.a));
    // Less than one step of noise hides the bands in a smooth sky.
    let noise = fract(dot(in.place.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return output(color + noise * (0.9 / 255.0) * pixel.a);
}
