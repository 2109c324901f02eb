//! The light from far away. A gradient is smooth enough for paths to find by chance; a panorama is also sampled.

mod beacons;

use std::{f32::consts::PI, sync::Arc};

use glam::{Vec2, Vec3};
use weft_format::{Image, ImageKey, Loaded, Wrap, schema::Sky};

use self::beacons::Beacons;
use crate::{held::Held, texture::Texture};

/// The width of a panorama at its most blurred.
const BLURRIEST: u32 = 8;

pub(crate) struct Dome {
    sky: Sky,
    panorama: Option<Panorama>,
}

struct Panorama {
    texture: Texture,
    /// A small copy, for where it shows behind the scene.
    blurred: Option<Texture>,
    beacons: Beacons,
}

impl Dome {
    pub(crate) fn new(sky: Sky, loaded: &Loaded) -> Self {
        let texture = |image: Held<Image>| Texture { image, wrap: [Wrap::Repeat, Wrap::Clamp], is_color: true };
        let panorama = sky.image.zip(sky.panorama(loaded)).map(|(asset, image)| {
            let sharp = texture(Held::image(ImageKey::Asset(asset), image, loaded));
            // A texel spans the angle that a surface as rough as the blur spreads a reflection over.
            let width = ((PI / (sky.blur as f32).powi(2)) as u32).max(BLURRIEST);
            let shrink = || texture(Held::Alone(Arc::new(image.fitted(width, true).into_owned())));
            Panorama { blurred: (width < image.width).then(shrink), beacons: Beacons::new(&sharp), texture: sharp }
        });
        Self { sky, panorama }
    }

    /// Roughly how bright it makes a white surface.
    pub(crate) fn brightness(&self) -> f32 {
        match &self.panorama {
            Some(panorama) => panorama.beacons.mean * self.intensity(),
            None => {
                [-1.0, 0.0, 1.0].map(|height| self.sky.gradient(height).max_element()).into_iter().fold(0.0, f32::max)
            }
        }
    }

    /// What the eye sees behind the scene.
    pub(crate) fn backdrop(&self, direction: Vec3) -> Vec3 {
        match self.panorama.as_ref().and_then(|panorama| panorama.blurred.as_ref()) {
            Some(blurred) => blurred.smooth(self.sky.place_of(direction)).truncate() * self.intensity(),
            None => self.light(direction).0,
        }
    }

    /// With the density of [`Self::sample`] in that direction.
    pub(crate) fn light(&self, direction: Vec3) -> (Vec3, f32) {
        let Some(panorama) = &self.panorama else { return (self.sky.gradient(direction.y), 0.0) };
        let place = self.sky.place_of(direction);
        (panorama.texture.bilinear(place).truncate() * self.intensity(), panorama.beacons.density(place))
    }

    /// A direction, its light and its density. `None` if no part of the sky stands out.
    pub(crate) fn sample(&self, random: Vec2) -> Option<(Vec3, Vec3, f32)> {
        let panorama = self.panorama.as_ref()?;
        let (place, density) = panorama.beacons.sample(random)?;
        Some((self.sky.direction_at(place), panorama.texture.bilinear(place).truncate() * self.intensity(), density))
    }

    fn intensity(&self) -> f32 {
        self.sky.intensity as f32
    }
}
