// A unit normal and a depth, in the four half floats that WebGL2 can draw to. A cleared texel has a depth of 0.
//
// The normal is folded onto an octahedron. The depth's logarithm is split into its whole and its fractional part.

const STEPS_PER_DOUBLING = 32.0;
const STEPS_TO_A_METRE = 1024.0;

fn folded(across: vec2f, height: f32) -> vec2f {
    return select(across, (1.0 - abs(across.yx)) * select(vec2f(-1.0), vec2f(1.0), across >= vec2f(0.0)), height < 0.0);
}

fn pack_geometry(normal: vec3f, depth: f32) -> vec4f {
    let across = normal.xy / max(dot(abs(normal), vec3f(1.0)), 1e-9);
    let steps = clamp(log2(max(depth, 1e-9)) * STEPS_PER_DOUBLING + STEPS_TO_A_METRE, 1.0, 2047.0);
    return vec4f(folded(across, normal.z), floor(steps), fract(steps));
}

fn normal_in(packed: vec4f) -> vec3f {
    let height = 1.0 - abs(packed.x) - abs(packed.y);
    return normalize(vec3f(folded(packed.xy, height), height));
}

fn depth_in(packed: vec4f) -> f32 {
    return select(0.0, exp2((packed.z - STEPS_TO_A_METRE + packed.w) / STEPS_PER_DOUBLING), packed.z > 0.0);
}
