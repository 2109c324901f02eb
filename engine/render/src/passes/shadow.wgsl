@fragment
fn fragment(in: Varyings) {
    if MASKED {
        if is_cut_out(base_color(in).a) {
            discard;
        }
    }
}
