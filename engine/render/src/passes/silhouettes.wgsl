// The passes that draw meshes without lighting them.

fn cut_holes(in: Varyings) {
    if MASKED {
        if is_cut_out(base_color(in).a) {
            discard;
        }
    }
}

@fragment
fn shadow(in: Varyings) {
    cut_holes(in);
}

// Red for what is selected, and green for what is under the pointer. White takes a teammate's colour.
@fragment
fn mask(in: Varyings) -> @location(0) vec4f {
    cut_holes(in);
    if SHARED {
        return vec4f(1.0);
    }
    return select(vec4f(1.0, 0.0, 0.0, 0.0), vec4f(0.0, 1.0, 0.0, 0.0), HOVERED);
}

// The triangle's own normal, and the depth in metres. A smooth normal would see the facets as creases.
@fragment
fn geometry(in: Varyings) -> @location(0) vec4f {
    let across = unit(cross(unit(dpdx(in.relative)), unit(dpdy(in.relative))));
    cut_holes(in);
    return pack_geometry(faceForward(across, sight_line(in.relative), across), dot(in.relative, camera.forward));
}
