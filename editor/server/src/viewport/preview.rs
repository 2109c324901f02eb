//! Keeps a viewport's traced picture true to its scene and camera, with as little tracing as that takes.

use std::{
    collections::BTreeMap,
    future::pending,
    mem::{replace, take},
    sync::{Arc, mpsc},
};

use tokio::sync::watch;
use weft_core::view::{Picture, ViewEvent};
use weft_format::{Drawable, EntityId, Environment, Image, Loaded, Viewpoint};

use super::exposing::{Exposure, Order, SAMPLES, Scene};

pub(super) struct Preview {
    orders: mpsc::Sender<Order>,
    drawables: BTreeMap<EntityId, Drawable>,
    loaded: Loaded,
    environment: Environment,
    viewpoint: Viewpoint,
    size: [u32; 2],
    /// Whether the scene differs from that of the last order.
    scene_is_new: bool,
    /// Of the order that is under way or done. `None` until the view rests.
    exposures: Option<watch::Receiver<Option<Exposure>>>,
    told_samples: Option<u32>,
}

impl Preview {
    pub(super) fn new(drawables: Vec<(EntityId, Drawable)>, picture: &Picture, orders: mpsc::Sender<Order>) -> Self {
        Self {
            orders,
            drawables: drawables.into_iter().filter(|(_, drawable)| is_seen(drawable)).collect(),
            loaded: picture.loaded.clone(),
            environment: picture.setting.environment,
            viewpoint: picture.setting.viewpoint,
            size: picture.setting.size,
            scene_is_new: true,
            exposures: None,
            told_samples: None,
        }
    }

    /// Cancels the trace if it no longer holds. It outlasts a change of overlay or finish, which are laid on later.
    pub(super) fn follow(&mut self, Picture { changes, setting, loaded }: &Picture) {
        for (entity, drawable) in changes {
            let drawable = drawable.as_ref().filter(|drawable| is_seen(drawable));
            let old = match drawable {
                Some(drawable) => self.drawables.insert(*entity, drawable.clone()),
                None => self.drawables.remove(entity),
            };
            self.scene_is_new |= old.as_ref() != drawable;
        }
        let old = replace(&mut self.environment, setting.environment);
        self.scene_is_new |= (old.sky, old.fog) != (self.environment.sky, self.environment.fog);
        self.scene_is_new |= !replace(&mut self.loaded, loaded.clone()).differences(loaded).is_empty();
        if self.scene_is_new || (self.viewpoint, self.size) != (setting.viewpoint, setting.size) {
            (self.viewpoint, self.size, self.exposures) = (setting.viewpoint, setting.size, None);
        }
    }

    /// Does nothing if the trace is under way or done.
    pub(super) fn start(&mut self) {
        if self.exposures.is_some() {
            return;
        }
        let scene = take(&mut self.scene_is_new).then(|| Scene {
            drawables: self.drawables.clone().into_iter().collect(),
            loaded: self.loaded.clone(),
            environment: self.environment,
        });
        let (exposures, receiver) = watch::channel(None);
        self.exposures = Some(receiver);
        if self.orders.send(Order { scene, viewpoint: self.viewpoint, size: self.size, exposures }).is_err() {
            tracing::error!("the path tracer has stopped");
        }
    }

    /// Waits for a better picture, and for ever if none will come.
    pub(super) async fn improve(&mut self) {
        let Some(exposures) = &mut self.exposures else { return pending().await };
        if exposures.changed().await.is_err() {
            pending::<()>().await;
        }
    }

    pub(super) fn image(&self) -> Option<Arc<Image>> {
        Some(self.exposure()?.image)
    }

    /// `None` if it is no news.
    pub(super) fn progress(&mut self) -> Option<ViewEvent> {
        let samples = self.exposure().map_or(0, |exposure| exposure.samples);
        (self.told_samples.replace(samples) != Some(samples)).then_some(ViewEvent::Tracing { samples, of: SAMPLES })
    }

    fn exposure(&self) -> Option<Exposure> {
        self.exposures.as_ref()?.borrow().clone()
    }
}

fn is_seen(drawable: &Drawable) -> bool {
    drawable.shape.is_some() || drawable.model.is_some() || drawable.light.is_some()
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use weft_core::view::Setting;
    use weft_format::{Overlay, Shading, schema::RenderShape};

    use super::{super::exposing, *};

    fn picture() -> Picture {
        let setting = Setting {
            viewpoint: Viewpoint::framing(None, 1.0),
            size: [8, 6],
            effects: Default::default(),
            environment: Environment::default(),
            overlay: Overlay::default(),
            shading: Shading::Lit,
            traced: true,
        };
        Picture { changes: Vec::new(), setting, loaded: Loaded::default() }
    }

    fn a_box() -> Drawable {
        Drawable { shape: Some(RenderShape::default()), ..Drawable::default() }
    }

    /// Makes a change during a trace. Returns `None` if the trace goes on, and else whether the next has a new scene.
    fn rebuilds_after(change: impl FnOnce(&mut Picture)) -> Option<bool> {
        let ((sender, orders), mut picture) = (mpsc::channel(), picture());
        let mut preview = Preview::new(vec![(EntityId::WORLD, a_box())], &picture, sender);
        preview.start();
        let first = orders.try_recv().unwrap();
        change(&mut picture);
        preview.follow(&picture);
        preview.start();
        let next = orders.try_recv().ok();
        assert_eq!(first.exposures.is_closed(), next.is_some());
        next.map(|order| order.scene.is_some())
    }

    #[test]
    fn only_a_change_of_scene_rebuilds_and_only_what_is_traced_restarts() {
        assert_eq!(rebuilds_after(|it| it.setting.overlay.grid = true), None);
        assert_eq!(rebuilds_after(|it| it.setting.environment.finish.exposure = 2.0), None);
        assert_eq!(rebuilds_after(|it| it.changes.push((EntityId::WORLD, Some(a_box())))), None);
        assert_eq!(rebuilds_after(|it| it.setting.viewpoint.world.translation.x += 1.0), Some(false));
        assert_eq!(rebuilds_after(|it| it.setting.size = [9, 6]), Some(false));
        assert_eq!(rebuilds_after(|it| it.changes.push((EntityId::WORLD, None))), Some(true));
        assert_eq!(rebuilds_after(|it| it.setting.environment.sky.intensity = 2.0), Some(true));
    }

    #[tokio::test]
    async fn a_trace_refines_to_its_samples_and_stops() {
        let mut preview = Preview::new(vec![(EntityId::WORLD, a_box())], &picture(), exposing::spawn());
        preview.start();
        let mut exposures = preview.exposures.clone().unwrap();
        while exposures.changed().await.is_ok() {}
        preview.improve().await;
        assert_eq!(preview.progress(), Some(ViewEvent::Tracing { samples: SAMPLES, of: SAMPLES }));
        assert_eq!(preview.image().map(|image| [image.width, image.height]), Some([8, 6]));
        assert_eq!((preview.improve().now_or_never(), preview.progress()), (None, None));
    }
}
