@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    if MASKED {
        if is_cut_out(base_color(in).a) {
            discard;
        }
    }
    return vec4f(1.0);
}
