//! Pictures from `weft render`, a player's window and the thumbnail route.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};

use crate::harness::{
    Api, Person, Picture, Process, Project, Screen, TEXTURE_COLORS, assert_error, eventually, executable, has_graphics,
    has_tools, list, mirrored_model,
    ops::{add_with, set},
    same, text,
};

const MIDDLE: [usize; 2] = [80, 60];
const RED: [u8; 3] = TEXTURE_COLORS[0];
const GREEN: [u8; 3] = TEXTURE_COLORS[1];
const BLUE: [u8; 3] = TEXTURE_COLORS[2];

/// A camera at +Z under a sky of one colour, whose light is shown as it is.
fn under_even_sky(light: f64) -> Project {
    let project = Project::empty();
    let surroundings = json!({
        "Sky": { "kind": "color", "horizon": [light, light, light] },
        "Finish": { "toneMapping": "none", "bloom": 0 },
    });
    project.apply(&[
        add_with("/World/Camera", json!({ "Camera": {}, "Transform": { "translation": [0, 0, 5] } })),
        add_with("/World/Surroundings", surroundings),
    ]);
    project
}

fn is_near(pixel: [u8; 3], expected: [u8; 3], tolerance: u8) -> bool {
    (0..3).all(|channel| pixel[channel].abs_diff(expected[channel]) <= tolerance)
}

#[track_caller]
fn assert_near(pixel: [u8; 3], expected: [u8; 3], tolerance: u8, what: &str) {
    assert!(is_near(pixel, expected, tolerance), "{what}: found {pixel:?}, expected {expected:?}");
}

/// Of the square of 16 pixels round a place, which evens out a trace's noise.
fn mean_at(picture: &Picture, [x, y]: [usize; 2]) -> [u8; 3] {
    let square: Vec<_> = (y - 8..y + 8).flat_map(|y| (x - 8..x + 8).map(move |x| picture.at([x, y]))).collect();
    [0, 1, 2]
        .map(|channel| (square.iter().map(|pixel| usize::from(pixel[channel])).sum::<usize>() / square.len()) as u8)
}

/// Whether the poster has red on its left and green on its right. `None` if it does not show.
fn reads_forwards(picture: &Picture) -> Option<bool> {
    let [red, green] = [RED, GREEN].map(|color| {
        let places = picture.find(|pixel| is_near(pixel, color, 99));
        (places.len() > 100).then(|| places.iter().map(|[x, _]| x).sum::<usize>() / places.len())
    });
    Some(red? < green?)
}

#[test]
fn a_white_ball_vanishes_in_a_white_furnace_whether_rasterised_or_traced() {
    if !has_graphics() {
        return;
    }
    /// Half of white, in sRGB.
    const SKY: [u8; 3] = [188; 3];
    let project = under_even_sky(0.5);
    let ball = json!({ "shape": "sphere", "size": [3, 3, 3], "color": [0.5, 0.5, 0.5] });
    project.apply(&[add_with("/World/Ball", json!({ "RenderShape": ball, "MaterialBinding": {} }))]);
    let ways = [&[][..], &["--trace", "32"]];
    for way in ways {
        assert!(mean_at(&project.render_with(way), MIDDLE)[0] < 150, "a grey ball does not show with {way:?}");
    }

    project.apply(&[set("/World/Ball", "RenderShape", json!({ "color": [1, 1, 1] }))]);
    for finish in [json!({ "metallic": 0, "roughness": 0.3 }), json!({ "metallic": 1, "roughness": 1 })] {
        project.apply(&[set("/World/Ball", "MaterialBinding", finish.clone())]);
        for way in ways {
            let picture = project.render_with(way);
            for place in [MIDDLE, [108, 60], [10, 10]] {
                assert_near(mean_at(&picture, place), SKY, 3, &format!("{finish} with {way:?} at {place:?}"));
            }
        }
    }
}

#[test]
fn a_trace_bounces_light_and_is_the_same_each_time() {
    if !has_graphics() {
        return;
    }
    let project = under_even_sky(0.0);
    let lamp = json!({
        "RenderShape": { "size": [0.1, 4, 2] },
        "MaterialBinding": { "emissive": [1, 0, 0] },
        "Transform": { "translation": [-1, 0, 1] },
    });
    let wall = json!({ "RenderShape": { "size": [4, 4, 0.1], "color": [1, 1, 1] } });
    project.apply(&[add_with("/World/Lamp", lamp), add_with("/World/Wall", wall)]);

    assert_near(mean_at(&project.render(), MIDDLE), [0; 3], 2, "the wall, rasterised");
    let traced = project.render_with(&["--trace", "16"]);
    let [red, green, _] = mean_at(&traced, MIDDLE);
    assert!(red > 80 && green < 5, "the wall has {red} of red and {green} of green");
    assert!(traced == project.render_with(&["--trace", "16"]));
}

#[test]
fn each_shading_shows_its_own_side_of_a_box() {
    if !has_graphics() {
        return;
    }
    let project = under_even_sky(0.0);
    project.apply(&[add_with("/World/Box", json!({ "RenderShape": { "size": [2, 2, 2], "color": [0, 0.5, 0] } }))]);
    let shaded = |shading| project.render_with(&["--shading", shading]);
    assert_near(shaded("lit").at(MIDDLE), [0; 3], 2, "lit, in the dark");
    let unlit = shaded("unlit");
    assert_near(unlit.at(MIDDLE), [0, 188, 0], 2, "unlit");
    let [x, y, z] = shaded("normals").at(MIDDLE);
    assert!(x == y && x < 200 && z > 250, "a face along +Z shows as {:?}", [x, y, z]);

    let wireframe = shaded("wireframe");
    let [lines, faces] = [&wireframe, &unlit].map(|it| it.find(|pixel| !is_near(pixel, it.at([0, 0]), 40)).len());
    assert!((200..faces / 2).contains(&lines), "lines cover {lines} pixels, and faces {faces}");
}

#[test]
fn a_render_that_cannot_be_made_is_refused_and_writes_nothing() {
    let project = Project::lit();
    let refusals: [(&[&str], &str); 4] = [
        (&["--trace", "0"], "from 1 to 16384"),
        (&["--trace", "16385"], "from 1 to 16384"),
        (&["--trace", "1", "--size", "4097x8"], "from 1 to 4096"),
        (&["--trace", "1", "--shading", "normals"], "always lit"),
    ];
    for (options, cause) in refusals {
        assert_error(&project.run(&[&["render", "-o", "out.png"], options].concat()), "invalid", &[cause]);
    }
    assert!(!project.person.path("out.png").exists());
}

#[test]
fn case_24_a_node_mirrored_in_a_file_keeps_its_face_and_its_light() {
    if !has_graphics() {
        return;
    }
    let (plain, mirrored) = (Project::lit(), Project::lit());
    plain.import_poster();
    mirrored.json(&["import", &mirrored.file_beside("Poster.glb", &mirrored_model()), "--at", "/World/Poster"]);
    for way in [&[][..], &["--trace", "16"]] {
        let [plain, mirrored] = [&plain, &mirrored].map(|project| project.render_with(way));
        assert_eq!([&plain, &mirrored].map(reads_forwards), [Some(true), Some(false)], "with {way:?}");
        assert_near(
            mean_at(&mirrored, [93, 47]),
            mean_at(&plain, [67, 47]),
            4,
            &format!("the red quarter with {way:?}"),
        );
    }
}

/// A served project with the poster, and a player's window on it.
fn with_player_window(journey: impl FnOnce(&Project, &Screen)) {
    if !(has_tools(&["Xvfb", "xwd"]) && has_graphics()) {
        return;
    }
    let project = Project::lit();
    project.import_poster();
    let (_serving, screen, person) = (project.serve(), Screen::start(), Person::new());
    let mut command = person.command(executable("weft-player"));
    let _player = Process::start(command.arg(project.invite("player")).env("DISPLAY", &screen.display));
    eventually("the player shows the poster", || same(reads_forwards(&screen.capture()), Some(true)));
    journey(&project, &screen);
}

#[test]
fn case_24_a_live_patch_mirrors_an_entity_in_a_players_window() {
    with_player_window(|project, screen| {
        // The window is 960 by 540, and these are the middles of the poster's upper quarters.
        let red = screen.capture().at([422, 212]);
        project.apply(&[set("/World/Poster", "Transform", json!({ "scale": [-1, 1, 1] }))]);
        eventually("the poster is mirrored", || same(reads_forwards(&screen.capture()), Some(false)));
        assert_near(screen.capture().at([538, 212]), red, 2, "the red quarter");

        project.apply(&[set("/World/Poster", "Transform", json!({ "scale": [1, 1, -1] }))]);
        eventually("the poster faces away", || same(reads_forwards(&screen.capture()), None));
    });
}

fn plain_image(color: [u8; 3]) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    RgbImage::from_pixel(400, 200, Rgb(color)).write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

fn add_material(name: &str, data: Value) -> Value {
    json!({ "op": "asset", "action": "addMaterial", "name": name, "data": data })
}

fn set_material(asset: &str, data: Value) -> Value {
    json!({ "op": "asset", "action": "set", "asset": asset, "component": "Material", "data": data })
}

#[test]
fn a_players_window_follows_a_material_and_fetches_its_image() {
    with_player_window(|project, screen| {
        let shows =
            |color| eventually("the poster has one colour", || same(screen.capture().texture_colors(), [color]));
        project.apply(&[add_material("Paint", json!({ "color": [0, 1, 0] }))]);
        project.apply(&[set("/World/Poster", "MaterialBinding", json!({ "material": "Assets/Paint.material" }))]);
        shows(GREEN);
        project.json(&["import", &project.file_beside("Blue.png", &plain_image(BLUE))]);
        let textured = json!({ "color": [1, 1, 1], "colorMap": "Assets/Blue.png" });
        project.apply(&[set_material("Assets/Paint.material", textured)]);
        shows(BLUE);
    });
}

fn report(api: &Api, name: &str) -> Value {
    let (_, answer) = api.post("commands/assets", &[("Authorization", &api.authorization())], &json!({})).unwrap();
    list(&answer["assets"]).into_iter().find(|asset| asset["name"] == name).unwrap()
}

/// With whether a browser may keep it.
#[track_caller]
fn thumbnail(api: &Api, asset: &Value, data: Option<Value>) -> (Picture, bool) {
    let (look, data) = (text(&asset["look"]), data.map(|data| data.to_string()));
    let query: Vec<_> =
        [("size", "96"), ("look", &look)].into_iter().chain(data.as_deref().map(|it| ("data", it))).collect();
    let response = api.get(&format!("thumbnail/{}", text(&asset["id"])), &query);
    assert_eq!(response.status(), 200, "{}", String::from_utf8_lossy(response.body()));
    (Picture::decode(response.body()), response.headers()["cache-control"] != "no-store")
}

#[test]
fn each_kind_of_asset_has_a_thumbnail_that_follows_its_edits() {
    if !has_graphics() {
        return;
    }
    let project = Project::empty();
    project.import_poster();
    project.json(&["import", &project.file_beside("Blue.png", &plain_image(BLUE))]);
    project.apply(&[add_material("Paint", json!({ "color": [1, 0, 0] }))]);
    let server = project.serve();
    let api = &server.api;
    let [poster, image, paint] = ["Poster", "Blue", "Paint"].map(|name| report(api, name));

    let (model, _) = thumbnail(api, &poster, None);
    assert_eq!((model.pixels.len(), model.texture_colors()), (96 * 96, TEXTURE_COLORS.to_vec()));
    let drawn = model.find(|pixel| !is_near(pixel, model.at([0, 0]), 40));
    assert!(drawn.len() > 96 * 96 / 3 && drawn.iter().flatten().all(|at| (1..95).contains(at)), "it is badly framed");
    assert!(thumbnail(api, &image, None).0.pixels == [BLUE; 96 * 48]);

    let colors = |asset: &Value, data| {
        let (picture, lasts) = thumbnail(api, asset, data);
        (picture.texture_colors(), lasts)
    };
    assert_eq!(colors(&paint, None), (vec![RED], true));
    assert_eq!(colors(&paint, Some(json!({ "color": [1, 1, 1], "colorMap": image["id"] }))), (vec![BLUE], false));
    assert_eq!(colors(&paint, None), (vec![RED], true));
    project.apply(&[set_material("Assets/Paint.material", json!({ "color": [0, 1, 0] }))]);
    assert_eq!(
        (colors(&paint, None), colors(&report(api, "Paint"), None)),
        ((vec![GREEN], false), (vec![GREEN], true))
    );

    let status = |asset: &Value, query| api.get(&format!("thumbnail/{}", text(&asset["id"])), &[query]).status();
    for query in [("size", "513"), ("size", "big"), ("data", "{"), ("data", r#"{"roughness":2}"#)] {
        assert_eq!(status(&paint, query), 400, "{query:?}");
    }
    assert_eq!(status(&poster, ("data", "{}")), 400);
    assert_eq!(status(&json!({ "id": "nothing" }), ("size", "96")), 404);
}
