//! The lamps, shadows, sky and fog that a frame is shaded with: bind group 3.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, Mat4, Vec2, Vec3, Vec4};
use weft_format::{Bounds, Environment, Lamp, schema::SkyKind};

use crate::{
    Gpu,
    camera::View,
    gpu::binding,
    passes::{FilteredSky, MOST_SHADOWS, ShadowMaps},
    program::Layouts,
    sight::{Overlap, Sight},
    switches::Switches,
    texture,
};

/// The length of `Lighting::lights` in `lighting.wgsl`.
const MOST_LAMPS: usize = 64;

/// Of the lamps that reach into sight: the brightest sun that casts shadows, the other suns, and then whichever are
/// brightest at the eye. Ties keep their order.
pub(crate) fn choose(mut lamps: Vec<Lamp>, sight: &Sight, view: &View) -> Vec<Lamp> {
    lamps.retain(|lamp| {
        let reach = Bounds { min: lamp.position - lamp.light.range, max: lamp.position + lamp.light.range };
        lamp.is_sun() || sight.overlap(reach) != Overlap::None
    });
    let at_eye = |lamp: &Lamp| lamp.luminance() / (1.0 + lamp.position.distance_squared(view.eye()));
    lamps.sort_by(|a, b| match (a.is_sun(), b.is_sun()) {
        (true, true) => b.outshines(a),
        (false, false) => at_eye(b).total_cmp(&at_eye(a)),
        (first, second) => second.cmp(&first),
    });
    lamps.truncate(MOST_LAMPS);
    lamps
}

/// `Light` in `lighting.wgsl`. One formula serves every kind.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Light {
    position: Vec3,
    is_local: f32,
    color: Vec3,
    inverse_range_squared: f32,
    cone_axis: Vec3,
    cone_offset: f32,
    shadow: i32,
    padding: [i32; 3],
}

impl Light {
    fn of(lamp: &Lamp, eye: DVec3) -> Self {
        let (scale, offset) = lamp.cone();
        let local = Self {
            position: (lamp.position - eye).as_vec3(),
            is_local: 1.0,
            color: lamp.color().as_vec3(),
            inverse_range_squared: lamp.light.range.powi(-2) as f32,
            cone_axis: (-lamp.direction * scale).as_vec3(),
            cone_offset: offset as f32,
            shadow: -1,
            padding: [0; 3],
        };
        // A sun is a point light that stays 1 m from whatever it lights.
        let sun = Self { position: -lamp.direction.as_vec3(), is_local: 0.0, inverse_range_squared: 0.0, ..local };
        if lamp.is_sun() { sun } else { local }
    }
}

/// `Shadow` in `lighting.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Shadow {
    clip_from_relative: Mat4,
    texel: f32,
    padding: [f32; 3],
}

/// `Lighting` in `lighting.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    harmonics: [Vec4; 9],
    zenith: Vec3,
    sky_intensity: f32,
    horizon: Vec3,
    sky_levels: f32,
    ground: Vec3,
    sky_blur: f32,
    fog_color: Vec3,
    fog_density: f32,
    sky_turn: Vec2,
    inverse_fog_height: f32,
    sun_glare: f32,
    count: u32,
    cascades: u32,
    padding: [u32; 2],
    shadows: [Shadow; MOST_SHADOWS],
    lights: [Light; MOST_LAMPS],
}

pub(crate) struct Surroundings<'a> {
    pub(crate) environment: &'a Environment,
    pub(crate) sky: &'a FilteredSky,
    pub(crate) lamps: &'a [Lamp],
    pub(crate) shadows: &'a ShadowMaps,
    pub(crate) occlusion: Option<&'a wgpu::TextureView>,
    pub(crate) backdrop: Option<&'a wgpu::TextureView>,
}

impl Uniform {
    fn of(Surroundings { environment, sky: filtered, lamps, shadows, .. }: &Surroundings<'_>, eye: DVec3) -> Self {
        let Environment { sky, fog, .. } = environment;
        let is_plain = sky.kind == SkyKind::Color;
        let [zenith, ground] = [sky.zenith, sky.ground].map(|color| if is_plain { sky.horizon } else { color });
        let shows_sun = sky.kind == SkyKind::Gradient && lamps.first().is_some_and(Lamp::is_sun);
        let mut uniform = Self {
            harmonics: filtered.harmonics.map(|term| term.extend(0.0)),
            zenith: zenith.as_vec3(),
            sky_intensity: sky.intensity as f32,
            horizon: sky.horizon.as_vec3(),
            sky_levels: (filtered.cube.texture().mip_level_count() - 1) as f32,
            ground: ground.as_vec3(),
            sky_blur: sky.blur as f32,
            fog_color: fog.map_or(Vec3::ZERO, |fog| fog.color.as_vec3()),
            fog_density: fog.map_or(0.0, |fog| fog.density_at(eye.y as f32)),
            sky_turn: Vec2::from_angle(sky.rotation.to_radians() as f32),
            inverse_fog_height: fog.map_or(0.0, |fog| fog.height.recip() as f32),
            sun_glare: f32::from(shows_sun),
            count: lamps.len() as u32,
            cascades: shadows.cascades() as u32,
            ..Self::zeroed()
        };
        uniform.lights.iter_mut().zip(*lamps).for_each(|(light, lamp)| *light = Light::of(lamp, eye));
        for (layer, map) in shadows.maps.iter().enumerate() {
            let clip_from_relative = (map.clip_from_world * DMat4::from_translation(eye)).as_mat4();
            uniform.shadows[layer] = Shadow { clip_from_relative, texel: map.texel as f32, padding: [0.0; 3] };
            map.spot.inspect(|&lamp| uniform.lights[lamp].shadow = layer as i32);
        }
        uniform
    }
}

pub(crate) struct Lighting {
    layout: wgpu::BindGroupLayout,
    buffer: wgpu::Buffer,
    smooth: wgpu::Sampler,
    comparing: wgpu::Sampler,
    /// Fills the bindings of absent textures. It is never sampled.
    blank: wgpu::TextureView,
    /// Of the current frame, as are `switches`.
    group: Option<wgpu::BindGroup>,
    switches: Switches,
}

impl Lighting {
    pub(crate) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        use binding::{CUBE, DEPTH_LAYERS, DEPTH_SAMPLER, SAMPLER, TEXTURE, UNIFORM};

        let types = [UNIFORM, DEPTH_LAYERS, DEPTH_SAMPLER, CUBE, TEXTURE, TEXTURE, SAMPLER];
        gpu.layout("lighting", wgpu::ShaderStages::FRAGMENT, types)
    }

    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            layout: layouts.lighting.clone(),
            buffer: gpu.buffer("lighting", wgpu::BufferUsages::UNIFORM, size_of::<Uniform>()),
            smooth: gpu.sampler(wgpu::AddressMode::ClampToEdge),
            comparing: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            blank: texture::empty(gpu, "blank", [1, 1], wgpu::TextureFormat::Rgba8Unorm),
            group: None,
            switches: Switches::NONE,
        }
    }

    pub(crate) fn set(&mut self, gpu: &Gpu, view: &View, surroundings: &Surroundings<'_>) {
        use wgpu::BindingResource::{Sampler, TextureView};

        let Surroundings { environment, sky, shadows, occlusion, backdrop, .. } = surroundings;
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&Uniform::of(surroundings, view.eye())));
        let resources = [
            self.buffer.as_entire_binding(),
            TextureView(&shadows.layers),
            Sampler(&self.comparing),
            TextureView(&sky.cube),
            TextureView(occlusion.unwrap_or(&self.blank)),
            TextureView(backdrop.unwrap_or(&self.blank)),
            Sampler(&self.smooth),
        ];
        self.group = Some(gpu.bind(&self.layout, resources));
        self.switches = Switches::SUN_SHADOWS.when(shadows.cascades() > 0)
            | Switches::SPOT_SHADOWS.when(shadows.maps.len() > shadows.cascades())
            | Switches::OCCLUDED.when(occlusion.is_some())
            | Switches::FOGGY.when(environment.fog.is_some());
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_bind_group(3, self.group.as_ref(), &[]);
    }

    pub(crate) fn switches(&self) -> Switches {
        self.switches
    }
}
