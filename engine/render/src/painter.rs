//! The order of the passes that make a picture.

use weft_format::{Lamp, Shading};

use crate::{
    Gpu, RenderError, Shot,
    attachments::Attachments,
    camera::{Camera, View},
    lighting::{self, Lighting, Surroundings},
    passes::{
        Backdrop, Bloom, Canvas, Decals, Filter, Finishing, Grid, Occlusion, Opening, Openings, Outline, Panels,
        Recording, Shadows, Sky, SkyLight, Sprites, Surfaces, Traced, Triangles,
    },
    preset::Preset,
    program::Layouts,
    scene::{self, Materials, Scene, Visible},
    sight::Sight,
    switches::Switches,
    vistas::Vistas,
};

/// All that lives on one device.
pub(crate) struct Painter {
    pub(crate) gpu: Gpu,
    pub(crate) scene: Scene,
    pub(crate) camera: Camera,
    pub(crate) attachments: Attachments,
    pub(crate) passes: Passes,
    pub(crate) vistas: Vistas,
}

pub(crate) struct Passes {
    sky_light: SkyLight,
    shadows: Shadows,
    occlusion: Occlusion,
    pub(crate) lighting: Lighting,
    pub(crate) surfaces: Surfaces,
    openings: Openings,
    backdrop: Backdrop,
    sky: Sky,
    traced: Traced,
    grid: Grid,
    decals: Decals,
    sprites: Sprites,
    outline: Outline,
    triangles: Triangles,
    bloom: Bloom,
    finishing: Finishing,
    panels: Panels,
}

impl Painter {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let layouts = Layouts {
            camera: Camera::layout(gpu),
            material: Materials::layout(gpu),
            deformation: scene::deformation_layout(gpu),
            lighting: Lighting::layout(gpu),
            inputs: Filter::layout(gpu),
        };
        let passes = Passes {
            sky_light: SkyLight::new(gpu, &layouts),
            shadows: Shadows::new(gpu, &layouts),
            occlusion: Occlusion::new(gpu, &layouts),
            lighting: Lighting::new(gpu, &layouts),
            surfaces: Surfaces::new(gpu, &layouts),
            openings: Openings::new(gpu, &layouts),
            backdrop: Backdrop::new(gpu, &layouts),
            sky: Sky::new(gpu, &layouts),
            traced: Traced::new(gpu, &layouts),
            grid: Grid::new(gpu, &layouts),
            decals: Decals::new(gpu, &layouts),
            sprites: Sprites::new(gpu, &layouts),
            outline: Outline::new(gpu, &layouts),
            triangles: Triangles::new(gpu),
            bloom: Bloom::new(gpu, &layouts),
            finishing: Finishing::new(gpu, &layouts),
            panels: Panels::new(gpu, &layouts),
        };
        let (scene, camera) = (Scene::new(gpu, &layouts), Camera::new(gpu, &layouts.camera));
        Self { gpu: gpu.clone(), scene, camera, attachments: Attachments::default(), passes, vistas: Vistas::default() }
    }

    /// Records a picture. The encoder must be submitted: shadows and the sky's light are kept for later ones.
    pub(crate) fn paint(
        &mut self,
        shot: &Shot,
        output: &wgpu::TextureView,
    ) -> Result<wgpu::CommandEncoder, RenderError> {
        weft_profile::measure!("render");
        let openings = self.paint_vistas(shot)?;
        self.record(shot, View::of(shot), &openings, output)
    }

    pub(crate) fn record(
        &mut self,
        shot: &Shot,
        view: View,
        openings: &[Opening],
        output: &wgpu::TextureView,
    ) -> Result<wgpu::CommandEncoder, RenderError> {
        let Self { gpu, scene, camera, attachments, passes, .. } = self;
        scene.upload();
        gpu.check()?;

        let finish = &shot.environment.finish;
        camera.look_from(gpu, &view, finish);
        let encoder = gpu.device.create_command_encoder(&Default::default());
        let mut recording =
            Recording { gpu, encoder, attachments, camera, view, preset: Preset::of(finish.quality, gpu) };

        let canvas = Canvas::new(&mut recording);
        passes.draw(&mut recording, &canvas, scene, shot, openings);
        let glows = shot.shading == Shading::Lit && finish.bloom > 0.0 && recording.preset.has_bloom;
        let glow = glows.then(|| passes.bloom.spread(&mut recording, &canvas.picture));
        passes.finishing.run(&mut recording, &canvas.picture, glow.as_ref(), finish, output);
        passes.panels.draw(&mut recording, shot.effects.hud.as_deref(), output);

        recording.attachments.end_frame();
        Ok(recording.encoder)
    }

    /// How many opaque triangles a shot of the scene as it was last painted draws.
    #[cfg(any(test, feature = "bench"))]
    pub(crate) fn triangles(&self, shot: &Shot) -> usize {
        let tolerance = Preset::of(shot.environment.finish.quality, &self.gpu).tolerance;
        let sight = View::of(shot).sight(tolerance);
        self.scene.visible(&sight).opaque.iter().map(|draw| draw.triangles()).sum()
    }
}

impl Passes {
    /// Draws the scene and the overlay on the canvas.
    fn draw(
        &mut self,
        recording: &mut Recording<'_>,
        canvas: &Canvas,
        scene: &Scene,
        shot: &Shot,
        openings: &[Opening],
    ) {
        let eye = recording.view.eye();
        let (gpu, target, Shot { overlay, shading, .. }) = (recording.gpu, canvas.target, shot);
        let masks = self.outline.draw_masks(recording, scene, overlay);
        let mut pass = if let Some(image) = &shot.traced {
            let mut pass = canvas.begin(recording, false);
            self.traced.draw(gpu, &mut pass, target, image);
            pass
        } else {
            let sight = recording.view.sight(recording.preset.tolerance);
            let visible = scene.visible(&sight);
            let transmits =
                *shading == Shading::Lit && visible.clear.iter().any(|it| it.switches().any(Switches::TRANSMISSIVE));
            let backdrop = transmits.then(|| Backdrop::attachment(recording));
            self.light(recording, scene, (&sight, &visible), shot, backdrop.as_ref());

            let mut pass = canvas.begin(recording, transmits);
            self.lighting.bind(&mut pass);
            self.surfaces.draw(&mut pass, target, &visible.opaque, *shading, self.lighting.switches());
            self.openings.draw((gpu, eye), &mut pass, target, openings);
            if *shading != Shading::Wireframe {
                self.sky.draw(&mut pass, target, &shot.environment, &self.sky_light);
            }
            if overlay.grid {
                self.grid.draw(&mut pass, target);
            }
            if let Some(backdrop) = &backdrop {
                drop(pass);
                self.backdrop.fill(recording, &canvas.picture, backdrop);
                pass = canvas.resume(recording);
                self.lighting.bind(&mut pass);
            }
            self.surfaces.draw(&mut pass, target, &visible.clear, *shading, self.lighting.switches());
            self.decals.draw(gpu, &mut pass, target, shot.effects.decals.as_ref());
            let sprays = shot.effects.sprays.as_deref().unwrap_or_default();
            self.sprites.draw(gpu, &mut pass, (target, self.lighting.switches()), sprays, &shot.viewpoint);
            pass
        };
        masks.iter().for_each(|mask| self.outline.draw_edge(gpu, &mut pass, target, mask));
        self.triangles.draw(gpu, &mut pass, target, &overlay.triangles);
    }

    /// Runs the passes that shading reads from.
    fn light(
        &mut self,
        recording: &mut Recording<'_>,
        scene: &Scene,
        (sight, visible): (&Sight, &Visible<'_>),
        Shot { environment, shading, .. }: &Shot,
        backdrop: Option<&wgpu::TextureView>,
    ) {
        if *shading == Shading::Wireframe {
            scene.upload_edges();
        }
        let is_lit = *shading == Shading::Lit;
        let lamps = lighting::choose(Lamp::shining(scene.lamps(), &environment.sky), sight, &recording.view);
        let shadows = self.shadows.update(recording, scene, if is_lit { &lamps } else { &[] });
        let is_occluded = is_lit && environment.finish.occlusion > 0.0;
        let occlusion = is_occluded.then(|| self.occlusion.find(recording, &visible.opaque)).flatten();
        let surroundings = Surroundings {
            environment,
            sky: self.sky_light.update(recording, &environment.sky, scene.loaded()),
            lamps: &lamps,
            shadows: &shadows,
            occlusion: occlusion.as_ref(),
            backdrop,
        };
        self.lighting.set(recording.gpu, &recording.view, &surroundings);
    }
}
