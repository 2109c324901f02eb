//! The thread that path traces a viewport: coarsely at first, and then in full until it has its samples.

use std::{
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use tokio::sync::watch;
use weft_format::{Drawable, EntityId, Environment, Image, Loaded, Viewpoint};
use weft_trace::{Film, Tracer};

/// To each pixel of the finished picture.
pub(super) const SAMPLES: u32 = 256;
/// The first picture has sides this many times as short.
const COARSENESS: u32 = 4;
const COARSE_SAMPLES: u32 = 4;
/// A larger viewport is stretched. A pass cannot be stopped halfway, and the next movement has to share with it.
const MOST_PIXELS: f64 = 1920.0 * 1080.0;
/// Each picture that is handed over costs a frame.
const HANDOVER_INTERVAL: Duration = Duration::from_millis(400);

pub(super) struct Scene {
    pub(super) drawables: Vec<(EntityId, Drawable)>,
    pub(super) loaded: Loaded,
    pub(super) environment: Environment,
}

pub(super) struct Order {
    /// `None` is that of the order before, whose BVH is kept.
    pub(super) scene: Option<Scene>,
    pub(super) viewpoint: Viewpoint,
    pub(super) size: [u32; 2],
    /// Dropping the receiver cancels the order.
    pub(super) exposures: watch::Sender<Option<Exposure>>,
}

#[derive(Clone)]
pub(super) struct Exposure {
    pub(super) image: Arc<Image>,
    /// Zero for the coarse picture.
    pub(super) samples: u32,
}

/// The thread ends when the sender is dropped.
pub(super) fn spawn() -> mpsc::Sender<Order> {
    let (sender, orders) = mpsc::channel::<Order>();
    thread::spawn(move || {
        let (mut unbuilt, mut tracer) = (None, None);
        for mut order in orders {
            unbuilt = order.scene.take().or(unbuilt);
            if let Some(scene) = unbuilt.take_if(|_| !order.exposures.is_closed()) {
                // The old BVH goes first, as there may be no room for two.
                drop(tracer.take());
                tracer = Some(Tracer::new(&scene.drawables, &scene.loaded, &scene.environment));
            }
            if let Some(tracer) = &tracer {
                order.carry_out(tracer);
            }
        }
    });
    sender
}

impl Order {
    fn carry_out(&self, tracer: &Tracer) {
        let scale = (MOST_PIXELS / self.size.map(f64::from).iter().product::<f64>()).sqrt().min(1.0);
        let size = self.size.map(|side| (f64::from(side) * scale).ceil() as u32);
        let expose = |film: &mut Film| {
            let is_wanted = !self.exposures.is_closed();
            if is_wanted {
                tracer.expose(film);
            }
            is_wanted
        };

        let mut film = Film::new(self.viewpoint, size.map(|side| side.div_ceil(COARSENESS)));
        if !(0..COARSE_SAMPLES).all(|_| expose(&mut film)) {
            return;
        }
        let mut handed_over = self.hand_over(&film, 0);
        let mut film = Film::new(self.viewpoint, size);
        while film.samples() < SAMPLES && expose(&mut film) {
            if film.samples() == SAMPLES || handed_over.elapsed() >= HANDOVER_INTERVAL {
                handed_over = self.hand_over(&film, film.samples());
            }
        }
    }

    fn hand_over(&self, film: &Film, samples: u32) -> Instant {
        self.exposures.send_replace(Some(Exposure { image: Arc::new(film.image()), samples }));
        Instant::now()
    }
}
