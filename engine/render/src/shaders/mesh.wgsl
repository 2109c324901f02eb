// The vertex stage of every shader that draws meshes. `poses.rs` describes its two textures.

struct Vertex {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
}

struct Instance {
    @location(5) x_row: vec4f,
    @location(6) y_row: vec4f,
    @location(7) z_row: vec4f,
    // The tint, and the texel where the pose starts.
    @location(8) tint_and_pose: vec4f,
    @location(9) emissive: vec3f,
    // Metallic, roughness, and 1 if they and `emissive` replace the material's.
    @location(10) finish: vec3f,
    @location(13) uv_axes: vec4f,
    @location(14) uv_offset: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat, either) emissive: vec3f,
    @location(6) @interpolate(flat, either) finish: vec3f,
}

@group(2) @binding(0) var poses: texture_2d<f32>;
@group(2) @binding(1) var morphs: texture_2d<f32>;

const ROW = 2048u;

fn pose_texel(index: u32) -> vec4f {
    return textureLoad(poses, vec2u(index % ROW, index / ROW), 0);
}

fn morph_texel(index: u32) -> vec3f {
    return textureLoad(morphs, vec2u(index % ROW, index / ROW), 0).xyz;
}

fn morphed(rest: Vertex, instance: Instance) -> Vertex {
    var corner = rest;
    if MORPHED {
        let pose = u32(instance.tint_and_pose.w);
        // Where the weights start, how many there are, and how many vertices the mesh has.
        let header = vec3u(pose_texel(pose).xyz);
        for (var index = 0u; index < header.y; index++) {
            let morph = pose_texel(pose + header.x + index);
            let offsets = 2u * (u32(morph.x) * header.z + rest.index);
            corner.position += morph_texel(offsets) * morph.y;
            corner.normal += morph_texel(offsets + 1u) * morph.y;
        }
    }
    return corner;
}

// Its columns are the rows of the joint's matrix.
fn joint_rows(pose: u32, joint: u32) -> mat3x4f {
    let first = pose + 1u + 3u * joint;
    return mat3x4f(pose_texel(first), pose_texel(first + 1u), pose_texel(first + 2u));
}

fn placed(corner: Vertex, instance: Instance) -> Varyings {
    let axes = transpose(mat3x3f(instance.x_row.xyz, instance.y_row.xyz, instance.z_row.xyz));
    let translation = vec3f(instance.x_row.w, instance.y_row.w, instance.z_row.w);
    // Unlike the inverse transpose, the cofactors exist for a flattened shape. They do turn round in a mirror.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let hand = select(1.0, -1.0, MIRRORED);

    var out: Varyings;
    out.relative = axes * corner.position + (translation - camera.eye);
    out.clip = camera.clip_from_relative * vec4f(out.relative, 1.0);
    out.normal = unit(cofactors * corner.normal) * hand;
    if TANGENTS {
        out.tangent = vec4f(unit(axes * corner.tangent.xyz), corner.tangent.w * hand);
    }
    out.uvs = corner.uvs.xxzz * instance.uv_axes.xyxy + corner.uvs.yyww * instance.uv_axes.zwzw + instance.uv_offset.xyxy;
    out.color = corner.color * vec4f(instance.tint_and_pose.rgb, 1.0);
    out.emissive = instance.emissive;
    out.finish = instance.finish;
    return out;
}

@vertex
fn rigid_vertex(rest: Vertex, instance: Instance) -> Varyings {
    return placed(morphed(rest, instance), instance);
}

@vertex
fn skinned_vertex(rest: Vertex, instance: Instance, @location(11) joints: vec4u, @location(12) weights: vec4f) -> Varyings {
    var corner = morphed(rest, instance);
    let pose = u32(instance.tint_and_pose.w);
    if pose != 0u {
        let rows = joint_rows(pose, joints.x) * weights.x + joint_rows(pose, joints.y) * weights.y
            + joint_rows(pose, joints.z) * weights.z + joint_rows(pose, joints.w) * weights.w;
        corner.position = vec4f(corner.position, 1.0) * rows;
        corner.normal = vec4f(corner.normal, 0.0) * rows;
        corner.tangent = vec4f(vec4f(corner.tangent.xyz, 0.0) * rows, corner.tangent.w);
    }
    return placed(corner, instance);
}
