//! The size of each element, and its place in its parent.

use glam::Vec2;
use taffy::{
    AlignItems, AvailableSpace, Dimension, FlexDirection, FlexWrap, JustifyContent, LengthPercentage,
    LengthPercentageAuto, NodeId, Overflow, Point, Position, Rect, Size, Style, TaffyResult, TaffyTree,
};
use weft_format::schema::{UiAlign, UiAnchor, UiDirection, UiJustify, UiLayout, UiOverflow, UiUnit};

use crate::{
    element::{Control, Element},
    text::{Fonts, Label},
};

/// The point of its parent, and of itself, that an anchor pins together: from 0 to 1 across and down, or `None` along
/// an axis that it is stretched on. There is none for an element in the flow.
pub fn anchor_point(anchor: UiAnchor) -> Option<[Option<f32>; 2]> {
    let [start, middle, end] = [0.0, 0.5, 1.0].map(Some);
    Some(match anchor {
        UiAnchor::Flow => return None,
        UiAnchor::TopLeft => [start, start],
        UiAnchor::Top => [middle, start],
        UiAnchor::TopRight => [end, start],
        UiAnchor::Left => [start, middle],
        UiAnchor::Center => [middle, middle],
        UiAnchor::Right => [end, middle],
        UiAnchor::BottomLeft => [start, end],
        UiAnchor::Bottom => [middle, end],
        UiAnchor::BottomRight => [end, end],
        UiAnchor::TopEdge => [None, start],
        UiAnchor::BottomEdge => [None, end],
        UiAnchor::LeftEdge => [start, None],
        UiAnchor::RightEdge => [end, None],
        UiAnchor::Fill => [None, None],
    })
}

/// Each element's box, from its parent's corner. The first is the canvas, which has this size.
pub(crate) fn lay_out(
    elements: &[Element],
    labels: &mut [Option<Label>],
    size: Vec2,
    fonts: &mut Fonts,
) -> TaffyResult<Vec<weft_format::Rect>> {
    let (mut tree, mut nodes) = (TaffyTree::<usize>::with_capacity(elements.len()), Vec::<NodeId>::new());
    tree.disable_rounding();
    for (index, element) in elements.iter().enumerate() {
        let mut style = style(element, element.parent.map(|parent| &elements[parent]));
        if element.parent.is_none() {
            let size = Size { width: Dimension::length(size.x), height: Dimension::length(size.y) };
            style = Style { size, position: Position::Relative, inset: Rect::auto(), ..style };
        }
        nodes.push(tree.new_leaf_with_context(style, index)?);
        element.parent.map(|parent| tree.add_child(nodes[parent], nodes[index])).transpose()?;
    }
    let room = Size { width: AvailableSpace::Definite(size.x), height: AvailableSpace::Definite(size.y) };
    tree.compute_layout_with_measure(nodes[0], room, |inputs, _, index, style| {
        let measure = |known, room: Size<AvailableSpace>| {
            let size = index
                .map_or(Vec2::ZERO, |&mut it| measure(&elements[it], labels[it].as_mut(), known, room.width, fonts));
            Size { width: size.x, height: size.y }
        };
        taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
    })?;

    let mut boxes = Vec::<weft_format::Rect>::with_capacity(elements.len());
    for (element, node) in elements.iter().zip(nodes) {
        let (layout, UiLayout { anchor, x, y, .. }) = (tree.layout(node)?, element.layout);
        let (size, offset) = (Vec2::new(layout.size.width, layout.size.height), Vec2::new(x as f32, y as f32));
        let corner = match (element.parent, anchor_point(anchor)) {
            (None, _) => Vec2::ZERO,
            (_, None) => Vec2::new(layout.location.x, layout.location.y) + offset,
            (Some(parent), Some(point)) => {
                (boxes[parent].size() - size) * Vec2::from(point.map(|it| it.unwrap_or(0.0))) + offset
            }
        };
        boxes.push(weft_format::Rect::at(corner, size));
    }
    Ok(boxes)
}

fn style(element: &Element, parent: Option<&Element>) -> Style {
    let (layout, padding) = (element.layout, element.padding().to_array().map(LengthPercentage::length));
    let point = anchor_point(layout.anchor);
    let [across, down] = [(0, layout.x), (1, layout.y)].map(|(axis, margin)| match point.map(|point| point[axis]) {
        None => [LengthPercentageAuto::auto(); 2],
        Some(Some(_)) => [LengthPercentageAuto::length(0.0), LengthPercentageAuto::auto()],
        Some(None) => [LengthPercentageAuto::length(margin as f32); 2],
    });
    let sizes = [(0, layout.width, layout.width_unit), (1, layout.height, layout.height_unit)];
    let [width, height] = sizes.map(|(axis, amount, unit)| match unit {
        _ if point.is_some_and(|point| point[axis].is_none()) => Dimension::auto(),
        UiUnit::Pixels if amount > 0.0 => Dimension::length(amount as f32),
        UiUnit::Percent => Dimension::percent(amount as f32 / 100.0),
        UiUnit::Pixels | UiUnit::Auto => Dimension::auto(),
    });
    let overflow = if layout.overflow == UiOverflow::Show { Overflow::Visible } else { Overflow::Hidden };
    let is_fixed = parent.is_some_and(|parent| match parent.layout.direction {
        _ if parent.scrolls() => true,
        UiDirection::Row => !width.is_auto() && layout.width_unit == UiUnit::Pixels,
        UiDirection::Column => !height.is_auto() && layout.height_unit == UiUnit::Pixels,
    });
    Style {
        position: if point.is_some() { Position::Absolute } else { Position::Relative },
        inset: Rect { left: across[0], right: across[1], top: down[0], bottom: down[1] },
        size: Size { width, height },
        padding: Rect { left: padding[0], right: padding[0], top: padding[1], bottom: padding[1] },
        gap: Size {
            width: LengthPercentage::length(layout.gap as f32),
            height: LengthPercentage::length(layout.gap as f32),
        },
        overflow: Point { x: overflow, y: overflow },
        flex_direction: if layout.direction == UiDirection::Row { FlexDirection::Row } else { FlexDirection::Column },
        flex_wrap: if layout.wrap { FlexWrap::Wrap } else { FlexWrap::NoWrap },
        flex_grow: layout.grow as f32,
        flex_shrink: if is_fixed { 0.0 } else { 1.0 },
        justify_content: match layout.justify {
            UiJustify::Start => JustifyContent::FLEX_START,
            UiJustify::Center => JustifyContent::CENTER,
            UiJustify::End => JustifyContent::FLEX_END,
            UiJustify::SpaceBetween => JustifyContent::SPACE_BETWEEN,
        },
        align_items: match layout.align {
            UiAlign::Stretch => AlignItems::STRETCH,
            UiAlign::Start => AlignItems::FLEX_START,
            UiAlign::Center => AlignItems::CENTER,
            UiAlign::End => AlignItems::FLEX_END,
        },
        align_content: taffy::AlignContent::FLEX_START,
        ..Style::DEFAULT
    }
}

/// What an element that has no children holds.
fn measure(
    element: &Element,
    label: Option<&mut Label>,
    known: Size<Option<f32>>,
    room: AvailableSpace,
    fonts: &mut Fonts,
) -> Vec2 {
    let natural = element.natural_size();
    let inner = |size: Option<f32>, axis: usize| size.map(|size| (size - 2.0 * element.padding()[axis]).max(0.0));
    let natural = match (&element.image, inner(known.width, 0), inner(known.height, 1)) {
        (Some(_), Some(width), None) => natural * width / natural.x,
        (Some(_), None, Some(height)) => natural * height / natural.y,
        _ => natural,
    };
    let width = match room {
        AvailableSpace::Definite(width) => Some(width),
        AvailableSpace::MinContent => Some(0.0),
        AvailableSpace::MaxContent => None,
    };
    let text = label.map_or(Vec2::ZERO, |label| label.measure(width, fonts));
    // An input keeps its width as it is typed in.
    natural.max(if matches!(element.control, Control::TextInput(_)) { text.with_x(0.0) } else { text })
}
