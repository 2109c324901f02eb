//! Game UI, as pixels and through scenarios.

use std::{fs, io::Cursor};

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use super::{darkness, report_of, tick};
use crate::harness::{
    Picture, Project, assert_error, has_graphics, list,
    ops::{add_with, set},
};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];

fn canvas() -> Project {
    let project = darkness();
    project.apply(&[add_with("/World/Hud", json!({ "UiCanvas": { "width": 320, "height": 180 } }))]);
    project
}

fn filled(path: &str, color: [u8; 3], layout: Value) -> Value {
    add_with(
        &format!("/World/Hud/{path}"),
        json!({ "UiLayout": layout, "UiVisual": { "color": color.map(|it| it / 255) } }),
    )
}

fn picture(project: &Project, [width, height]: [usize; 2]) -> Picture {
    let file = project.person.path("screen.png");
    project.json(&["render", "-o", file.to_str().unwrap(), "--size", &format!("{width}x{height}")]);
    Picture::decode(&fs::read(file).unwrap())
}

/// The left, top, right and bottom of all that has about this colour.
fn extent(picture: &Picture, color: [u8; 3]) -> Option<[usize; 4]> {
    let places = picture.find(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) < 40));
    let along = |axis: usize| places.iter().map(move |place| place[axis]);
    Some([along(0).min()?, along(1).min()?, along(0).max()? + 1, along(1).max()? + 1])
}

#[test]
fn anchors_percentages_growth_and_clipping_hold_at_three_aspect_ratios() {
    if !has_graphics() {
        return;
    }
    let project = canvas();
    let bar = json!({ "anchor": "bottomEdge", "height": 20, "direction": "row", "paddingX": 10, "gap": 4 });
    project.apply(&[
        add_with("/World/Hud/Corner", json!({ "UiLayout": { "anchor": "topRight", "x": -10, "y": 6, "width": 40, "height": 30, "overflow": "clip" } })),
        filled("Corner/Large", RED, json!({ "anchor": "center", "width": 500, "height": 500 })),
        filled("Half", WHITE, json!({ "anchor": "center", "width": 50, "widthUnit": "percent", "height": 10 })),
        add_with("/World/Hud/Bar", json!({ "UiLayout": bar })),
        filled("Bar/Fixed", GREEN, json!({ "width": 60 })),
        filled("Bar/Rest", BLUE, json!({ "grow": 1 })),
    ]);
    for ([width, height], scale) in [([640, 360], 2), ([840, 360], 2), ([320, 568], 1)] {
        let picture = picture(&project, [width, height]);
        let expected = [
            (RED, [width - 50 * scale, 6 * scale, width - 10 * scale, 36 * scale]),
            (WHITE, [width / 4, height / 2 - 5 * scale, 3 * width / 4, height / 2 + 5 * scale]),
            (GREEN, [10 * scale, height - 20 * scale, 70 * scale, height]),
            (BLUE, [74 * scale, height - 20 * scale, width - 10 * scale, height]),
        ];
        for (color, wanted) in expected {
            assert_eq!(extent(&picture, color), Some(wanted), "{color:?} at {width} by {height}");
        }
    }
}

#[test]
fn an_image_is_contained_cropped_or_stretched() {
    if !has_graphics() {
        return;
    }
    let (project, mut file) = (canvas(), Cursor::new(Vec::new()));
    RgbImage::from_fn(200, 100, |x, _| Rgb(if x < 40 { RED } else { GREEN }))
        .write_to(&mut file, ImageFormat::Png)
        .unwrap();
    project.json(&["import", &project.file_beside("Flag.png", file.get_ref())]);
    let layout = json!({ "anchor": "topLeft", "width": 100, "height": 100 });
    project.apply(&[add_with("/World/Hud/Flag", json!({ "UiLayout": layout, "UiImage": { "image": "Flag" } }))]);
    for (fit, red, green) in [("contain", true, [25, 75]), ("cover", false, [0, 100]), ("stretch", true, [0, 100])] {
        project.apply(&[set("/World/Hud/Flag", "UiImage", json!({ "fit": fit }))]);
        let picture = picture(&project, [320, 180]);
        let [_, top, _, bottom] = extent(&picture, GREEN).unwrap();
        assert_eq!((extent(&picture, RED).is_some(), [top, bottom]), (red, green), "{fit}");
    }
}

#[test]
fn text_is_sharp_at_any_size_wraps_and_takes_an_imported_font() {
    if !has_graphics() {
        return;
    }
    let project = canvas();
    let layout = json!({ "anchor": "topLeft", "width": 150 });
    project
        .apply(&[add_with("/World/Hud/Text", json!({ "UiLayout": layout, "UiText": { "text": "illi", "size": 30 } }))]);
    let blur = |size| {
        let picture = picture(&project, size);
        picture.find(|[red, ..]| (20..235).contains(&red)).len() as f64
            / picture.find(|[red, ..]| red >= 20).len() as f64
    };
    assert!(blur([1920, 1080]) < blur([320, 180]) / 3.0);

    let extent_with = |data| {
        project.apply(&[set("/World/Hud/Text", "UiText", data)]);
        extent(&picture(&project, [320, 180]), WHITE).unwrap()
    };
    let [.., narrow, line] = extent_with(json!({ "text": "illi" }));
    project.json(&["import", &project.file_beside("Mono Type.TTF", dejavu::sans_mono::regular())]);
    assert!(extent_with(json!({ "font": "Mono Type" }))[2] > 3 * narrow / 2);
    let [.., right, bottom] = extent_with(json!({ "text": "illi Привет مرحبا" }));
    assert!(right <= 150 && bottom > 2 * line, "{right} and {bottom}");
}

#[test]
fn a_damaged_font_is_refused_by_name() {
    let (project, font) = (Project::empty(), dejavu::sans_mono::regular());
    for (contents, cause) in
        [(&font[..font.len() / 2], "font"), (b"<html>", "not a TrueType or OpenType font"), (b"", "Cut.ttf")]
    {
        assert_error(
            &project.run(&["import", &project.file_beside("Cut.ttf", contents)]),
            "bad_asset",
            &["Cut.ttf", cause],
        );
    }
    assert_eq!(list(&project.json(&["asset", "list"])["assets"]), [] as [Value; 0]);
}

#[test]
fn a_click_on_what_another_screen_covers_fails_its_scenario() {
    let project = Project::empty();
    project.apply(&[json!({ "op": "kit", "kit": "menu" })]);
    let click = |name: &str| json!({ "action": "click", "path": format!("/World/Menu/Panel/{name}") });
    assert_eq!(project.passes(&[click("Quit"), tick(1)])["quit"], true);
    let report = report_of(&project.try_scenario(&json!({ "actions": [click("Options"), click("Quit")] }), &[]));
    assert!(report["failures"][0]["message"].as_str().unwrap().contains("Quit cannot be clicked"), "{report}");
}
