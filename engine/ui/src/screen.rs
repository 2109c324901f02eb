//! One canvas, laid out.

use std::{collections::BTreeMap, mem};

use glam::Vec2;
use weft_format::{
    EntityId, Rect,
    schema::{UiCanvas, UiLayout, UiOverflow, UiScaling},
};
use weft_runtime::IdMap;

use crate::{
    Window,
    element::Element,
    layout::lay_out,
    text::{Fonts, Label},
};

/// Its lists have one item for each element, and all is in its own pixels.
#[derive(Default)]
pub(crate) struct Screen {
    pub(crate) canvas: UiCanvas,
    pub(crate) size: Vec2,
    /// What its elements are laid out in.
    safe_area: Rect,
    /// The canvas itself, and then parents before their children.
    pub(crate) elements: Vec<Element>,
    pub(crate) labels: Vec<Option<Label>>,
    /// From their parents' corners.
    boxes: Vec<Rect>,
    pub(crate) frames: Vec<Frame>,
}

/// Where an element shows.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) area: Rect,
    /// What its ancestors let show.
    pub(crate) clip: Rect,
    /// With its ancestors'.
    pub(crate) opacity: f32,
    /// How far it is scrolled, and how far it can be.
    pub(crate) scroll: [Vec2; 2],
}

impl Screen {
    pub(crate) fn entity(&self) -> EntityId {
        self.elements[0].entity
    }

    pub(crate) fn index_of(&self, entity: EntityId) -> Option<usize> {
        self.elements.iter().position(|element| element.entity == entity)
    }

    /// The element and its ancestors.
    pub(crate) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.elements[index].parent)
    }

    /// Of those that count, at a point that is given from 0 to 1 across the picture.
    pub(crate) fn topmost(&self, point: Vec2, counts: impl Fn(&Element) -> bool) -> Option<usize> {
        let is_there = |frame: &Frame| frame.area.intersection(frame.clip).contains(point * self.size);
        self.elements.iter().zip(&self.frames).rposition(|(element, frame)| counts(element) && is_there(frame))
    }

    /// Returns whether it had to be laid out again. A change of colour needs none.
    pub(crate) fn update(
        &mut self,
        canvas: UiCanvas,
        elements: Vec<Element>,
        window: Window,
        fonts: &mut Fonts,
    ) -> bool {
        let (design, shape) = (Vec2::new(canvas.width as f32, canvas.height as f32), Vec2::new(window.aspect, 1.0));
        let scales = design / shape;
        let size = shape
            * match canvas.scaling {
                UiScaling::Fit => scales.max_element(),
                UiScaling::Fill => scales.min_element(),
                UiScaling::Width => scales.x,
                UiScaling::Height => scales.y,
            };
        let [top, right, bottom, left] =
            window.safe_area.map(|it| if canvas.safe_area { it.clamp(0.0, 0.45) } else { 0.0 });
        let safe_area = Rect { min: Vec2::new(left, top) * size, max: Vec2::new(1.0 - right, 1.0 - bottom) * size };

        let shape = |it: &Element| {
            (it.entity, it.parent, UiLayout { opacity: 1.0, ..it.layout }, it.natural_size(), it.text.is_some())
        };
        let mut holds = safe_area == self.safe_area && elements.iter().map(shape).eq(self.elements.iter().map(shape));
        let labels = self.elements.iter().zip(mem::take(&mut self.labels));
        let mut known: IdMap<Label> = labels.filter_map(|(element, label)| Some((element.entity, label?))).collect();
        for element in &elements {
            self.labels.push(element.shown_text().map(|text| {
                known.remove(&element.entity).filter(|label| label.is_of(&text)).unwrap_or_else(|| {
                    holds = false;
                    Label::new(text, fonts)
                })
            }));
        }
        (self.canvas, self.size, self.safe_area, self.elements) = (canvas, size, safe_area, elements);
        if !holds {
            let boxes = lay_out(&self.elements, &mut self.labels, safe_area.size(), fonts);
            self.boxes = boxes.unwrap_or_else(|_| vec![Rect::default(); self.elements.len()]);
            for ((element, label), area) in self.elements.iter().zip(&mut self.labels).zip(&self.boxes) {
                label.iter_mut().for_each(|label| label.fit((area.size() - 2.0 * element.padding()).x.max(0.0), fonts));
            }
        }
        !holds
    }

    /// Works out the frames, with each element scrolled as far as it can be of what it is asked to.
    pub(crate) fn place(&mut self, scrolled: &BTreeMap<EntityId, Vec2>) {
        let mut contents = vec![Vec2::ZERO; self.elements.len()];
        for (element, area) in self.elements.iter().zip(&self.boxes) {
            element.parent.into_iter().for_each(|parent| contents[parent] = contents[parent].max(area.max));
        }
        self.frames.clear();
        for ((element, area), content) in self.elements.iter().zip(&self.boxes).zip(contents) {
            let range = (content + element.padding() - area.size()).max(Vec2::ZERO) * f32::from(element.scrolls());
            let scroll = [scrolled.get(&element.entity).map_or(Vec2::ZERO, |it| it.clamp(Vec2::ZERO, range)), range];
            let opacity = element.layout.opacity as f32;
            self.frames.push(match element.parent {
                // A canvas's own background reaches behind a notch.
                None => Frame { area: Rect::at(Vec2::ZERO, self.size), clip: Rect::EVERYWHERE, opacity, scroll },
                Some(parent) => {
                    let above = self.frames[parent];
                    let corner = if parent == 0 { self.safe_area.min } else { above.area.min } - above.scroll[0];
                    let area = area.map(|it| it + corner);
                    Frame { area, clip: self.inner_clip(parent), opacity: opacity * above.opacity, scroll }
                }
            });
        }
    }

    /// What shows of an element's contents.
    pub(crate) fn inner_clip(&self, index: usize) -> Rect {
        let Frame { area, clip, .. } = self.frames[index];
        if self.elements[index].layout.overflow == UiOverflow::Show { clip } else { clip.intersection(area) }
    }
}
