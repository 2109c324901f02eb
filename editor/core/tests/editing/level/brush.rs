use glam::DVec3;
use serde_json::json;
use weft_core::commands::ListTiles;

use crate::window::Window;

/// The box has become the prefab in hand, and a new tile layer is selected.
fn painting() -> Window {
    let mut window = Window::open();
    window.edit(json!({ "op": "prefab", "action": "make", "entity": "/World/Box" }));
    window.press("delete");
    window.send(json!({ "type": "place", "what": { "preset": "tileLayer" }, "at": null }));
    window.tools(json!({ "brush": { "prefab": window.state["scenes"]["prefabs"][0]["id"] } }));
    window
}

/// Through the middles of cells on the ground.
fn stroke(window: &mut Window, held: &str, cells: &[[i16; 2]]) {
    window.drag(
        held,
        &Vec::from_iter(cells.iter().map(|&[x, z]| DVec3::new(f64::from(x) + 0.5, 0.0, f64::from(z) + 0.5))),
    );
}

fn cells(window: &mut Window) -> Vec<[i16; 3]> {
    window.run(None, ListTiles { entity: "/World/TileLayer".into() }).tiles.iter().map(|tile| tile.cell).collect()
}

#[test]
fn each_shape_paints_its_cells_and_one_undo_takes_back_the_stroke() {
    let cases = [
        ("freehand", vec![[-1, 0], [0, 0], [1, 0], [1, 1], [1, 2]]),
        ("line", vec![[-1, 0], [0, 1], [1, 2]]),
        ("rectangle", (-1..=1).flat_map(|x| (0..=2).map(move |z| [x, z])).collect()),
    ];
    for (shape, expected) in cases {
        let mut window = painting();
        window.tools(json!({ "brush": { "shape": shape } }));
        stroke(&mut window, "", &[[-1, 0], [1, 0], [1, 2]]);
        assert_eq!(cells(&mut window), Vec::from_iter(expected.iter().map(|&[x, z]| [x, 0, z])), "{shape}");
        assert_eq!(window.status("undo"), format!("Paint {} tiles", expected.len()));
        assert_eq!((window.listed(|_| true), &window.row("TileLayer")["open"]), (vec!["TileLayer"], &json!(null)));
        window.press("undo");
        assert!(cells(&mut window).is_empty());
    }
}

#[test]
fn shift_erases_and_ctrl_picks_the_prefab_with_its_turn() {
    let mut window = painting();
    let prefab = window.state["tools"]["toolbox"]["brush"]["prefab"].clone();
    window.tools(json!({ "turn": 270 }));
    stroke(&mut window, "", &[[0, 0], [2, 0]]);
    stroke(&mut window, "shift", &[[1, 0]]);
    assert_eq!(cells(&mut window), [[0, 0, 0], [2, 0, 0]]);

    window.tools(json!({ "turn": 0, "brush": { "prefab": null } }));
    stroke(&mut window, "", &[[3, 3]]);
    assert!(window.notice().starts_with("Choose a prefab"));
    stroke(&mut window, "ctrl", &[[2, 0]]);
    let toolbox = &window.state["tools"]["toolbox"];
    assert_eq!((&toolbox["brush"]["prefab"], toolbox["turn"].as_f64()), (&prefab, Some(270.0)));
}

#[test]
fn a_stroke_shows_as_it_is_drawn_and_escape_drops_it() {
    let mut window = painting();
    window.tools(json!({ "brush": { "level": 1 } }));
    let boxes = |window: &Window| {
        window.drawn.values().filter(|it| it.shape.is_some() && it.world.translation.y == 1.0).count()
    };
    window.hold("", &[0.5, 3.5].map(|x| window.pixel(DVec3::new(x, 1.0, 0.5))));
    assert_eq!((boxes(&window), cells(&mut window).len()), (4, 0));
    window.press("cancel");
    assert_eq!((boxes(&window), cells(&mut window).len()), (1, 0), "only the tile in hand is left");
}

#[test]
fn the_tile_in_hand_stands_in_for_the_one_under_the_pointer() {
    let mut window = painting();
    let boxes = |window: &Window| window.drawn.values().filter(|it| it.shape.is_some()).count();
    stroke(&mut window, "", &[[0, 0], [1, 0]]);
    assert_eq!(boxes(&window), 2);
    window.pointer("move", window.pixel(DVec3::new(2.5, 0.0, 0.5)));
    assert_eq!(boxes(&window), 3);
}

#[test]
fn a_click_on_a_cell_selects_its_layer() {
    let mut window = painting();
    stroke(&mut window, "", &[[0, 0]]);
    window.press("cancel");
    window.click(window.pixel(DVec3::new(0.5, 0.5, 0.5)));
    assert_eq!((window.selection(), &window.inspected()["tiles"]), (vec!["TileLayer"], &json!(1)));
}

#[test]
fn a_model_becomes_a_prefab_to_paint_with() {
    let mut window = painting();
    let model = window.import_sail();
    window.send(json!({ "type": "paintWith", "model": model }));
    stroke(&mut window, "", &[[0, 0]]);
    let tiles = window.run(None, ListTiles { entity: "/World/TileLayer".into() }).tiles;
    assert_eq!((tiles[0].prefab.as_str(), window.listed(|_| true)), ("Prefabs/Sail.usda", vec!["TileLayer"]));
}
