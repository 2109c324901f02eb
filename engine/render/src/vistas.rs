//! Painting what lies beyond portals, before the picture that they are in.

use std::{mem, sync::Arc};

use weft_format::{Effects, Scenery, Shading, Vista};

use crate::{
    RenderError, Shot,
    attachments::{Attachment, Attachments},
    camera::View,
    painter::Painter,
    passes::Opening,
};

/// Each costs as much as a whole picture. Those farther away show nothing.
const OPENINGS: [&str; 2] = ["nearest opening", "second opening"];

#[derive(Default)]
pub(crate) struct Vistas {
    /// One for each other scene that has been looked into, since each keeps its own shadows and sky.
    painters: Vec<(Arc<Scenery>, Painter)>,
    pictures: Attachments,
}

impl Painter {
    /// Paints and submits what each opening in sight shows.
    pub(crate) fn paint_vistas(&mut self, shot: &Shot) -> Result<Vec<Opening>, RenderError> {
        let mut kept = mem::take(&mut self.vistas);
        let vistas = shot.effects.vistas.as_deref().filter(|_| shot.shading == Shading::Lit).unwrap_or_default();
        let sceneries = || vistas.iter().filter_map(|vista| vista.scenery.as_ref());
        kept.painters.retain(|(painted, _)| sceneries().any(|(scenery, _)| Arc::ptr_eq(painted, scenery)));

        let sight = View::of(shot).sight(1.0);
        let mut seen = Vec::from_iter(vistas.iter().filter(|vista| sight.sees(vista.bounds())));
        let distance = |vista: &Vista| sight.distance_squared(vista.bounds());
        seen.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
        let paint = |(vista, label)| kept.paint(self, shot, vista, label).transpose();
        let openings = seen.into_iter().zip(OPENINGS).filter_map(paint).collect();
        kept.pictures.end_frame();
        self.vistas = kept;
        openings
    }
}

impl Vistas {
    fn paint(
        &mut self,
        home: &mut Painter,
        shot: &Shot,
        vista: &Vista,
        label: &'static str,
    ) -> Result<Option<Opening>, RenderError> {
        let Some((viewpoint, threshold)) = vista.beyond(shot.viewpoint) else { return Ok(None) };
        let gpu = home.gpu.clone();
        let picture = self.pictures.get(&gpu, Attachment::new(label, shot.size, wgpu::TextureFormat::Rgba8Unorm));
        let (painter, environment, sprays) = match &vista.scenery {
            Some((scenery, loaded)) => {
                let painter = self.painter_of(scenery, home);
                painter.scene.load(loaded);
                (painter, scenery.environment, None)
            }
            None => (home, shot.environment, shot.effects.sprays.clone()),
        };
        let beyond =
            Shot { effects: Effects { sprays, ..Effects::default() }, ..Shot::new(viewpoint, shot.size, environment) };
        let view = View { threshold: Some(threshold), ..View::of(&beyond) };
        gpu.queue.submit([painter.record(&beyond, view, &[], &picture)?.finish()]);
        Ok(Some(Opening { corners: vista.corners(), picture }))
    }

    fn painter_of(&mut self, scenery: &Arc<Scenery>, home: &Painter) -> &mut Painter {
        let index = self.painters.iter().position(|(painted, _)| Arc::ptr_eq(painted, scenery)).unwrap_or_else(|| {
            let mut painter = Painter::new(&home.gpu);
            scenery.drawables.iter().for_each(|(entity, drawable)| painter.scene.set(*entity, Some(drawable)));
            self.painters.push((scenery.clone(), painter));
            self.painters.len() - 1
        });
        &mut self.painters[index].1
    }
}
