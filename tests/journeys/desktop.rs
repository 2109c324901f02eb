//! The real Tauri window.

use std::cmp::Reverse;

use serde_json::{Value, json};

use crate::harness::{
    Check, Project, Screen, Window, eventually, has_graphics, has_tools, ops::add_with, same, wait_until_level,
};

const SELECTED_ROW: &str = "[role=treeitem][aria-selected=true]";
const SYNC_STATE: &str = "[data-testid=sync-state]";
const ZOOM: &str =
    "document.querySelector('[data-testid=viewport]').dispatchEvent(new WheelEvent('wheel', { deltaY: 400 }))";

/// How far in from the viewport's sides its buttons and its compass reach, which are blue and red too.
const TOOLBARS: usize = 100;
const WINDOW_HEIGHT: usize = 860;
/// The least and greatest colour to look for.
const BOX_BLUE: [[u8; 3]; 2] = [[0, 0, 150], [70, 110, 255]];
const GIZMO_RED: [[u8; 3]; 2] = [[241, 70, 81], [247, 76, 87]];
/// The X arrow's head holds the rightmost red pixels. The others include a plane handle.
const ARROW_HEAD_PIXELS: usize = 40;

/// The middle of the rightmost `limit` pixels of a colour in the viewport, in the page's pixels.
fn find(window: &Window, screen: &Screen, [low, high]: [[u8; 3]; 2], limit: usize) -> Check<[i64; 2]> {
    let sides =
        of_viewport(window, "['left', 'top', 'right', 'bottom'].map((side) => it.getBoundingClientRect()[side])");
    let [left, top, right, bottom] = serde_json::from_value::<[f64; 4]>(sides).unwrap().map(|side| side as usize);
    let mut found = screen.capture().find(|pixel| (0..3).all(|at| (low[at]..=high[at]).contains(&pixel[at])));
    let menus = menu_height(window);
    found.iter_mut().for_each(|[_, y]| *y = y.saturating_sub(menus));
    found.retain(|[x, y]| (left + TOOLBARS..right - TOOLBARS).contains(x) && (top + TOOLBARS..bottom).contains(y));
    found.sort_by_key(|&[x, _]| Reverse(x));
    found.truncate(limit);
    let mean = |axis: usize| found.iter().map(|place| place[axis] as i64).sum::<i64>().checked_div(found.len() as i64);
    mean(0).zip(mean(1)).map(Into::into).ok_or_else(|| format!("no pixel is between {low:?} and {high:?}"))
}

/// With no window manager, the window starts at the screen's corner, and the page is under its menus.
fn menu_height(window: &Window) -> usize {
    WINDOW_HEIGHT - window.evaluate("return innerHeight", &[]).as_u64().unwrap() as usize
}

fn of_viewport(window: &Window, expression: &str) -> Value {
    window.evaluate(&format!("const it = document.querySelector('[data-testid=viewport]'); return {expression};"), &[])
}

#[test]
fn a_drag_over_the_underlay_reaches_a_peer_and_its_player() {
    drag_in_the_window(&[], false);
}

#[test]
fn a_drag_over_the_canvas_reaches_a_peer_and_its_player() {
    drag_in_the_window(&[("WEFT_VIEWPORT", "canvas")], true);
}

#[test]
fn the_windows_own_menus_run_commands_and_leave_letters_to_a_text_field() {
    if !has_tools(&["Xvfb", "xdotool", "WebKitWebDriver"]) {
        return;
    }
    let (project, screen) = (Project::empty(), Screen::start());
    let window = Window::open(&project, &screen, &[]);
    let xdotool = |words: &str| assert!(screen.xdotool(words));
    eventually("the window has menus", || same(menu_height(&window) > 0, true));
    eventually("the project is open", || same(window.text_of(SYNC_STATE), "Offline"));
    assert!(window.text_of("[role=menubar]").is_null());

    // Add is the third menu, and Empty its first item.
    eventually("the menu has added an entity", || {
        xdotool("mousemove 108 12 click 1 sleep 0.3 mousemove 120 40 click 1");
        same(project.has("/World/Empty"), true)
    });
    // The page may hear of the entity later, or of a second one while this types.
    eventually("it has the name that was typed", || {
        let select = "const it = document.querySelector('.entity-name'); it?.select(); return it !== null;";
        same(window.evaluate(select, &[]), true)?;
        xdotool("mousemove 700 400 type wheres");
        xdotool("key Return");
        same(project.has("/World/wheres"), true)
    });
}

#[test]
fn a_link_opens_the_window_at_its_entity_in_its_workspace() {
    if !has_tools(&["Xvfb", "WebKitWebDriver"]) {
        return;
    }
    let (project, screen) = (Project::empty(), Screen::start());
    project.json(&["workspace", "new", "idea", "--switch"]);
    project.apply(&[add_with("/World/Crate", json!({}))]);
    let link = project.json(&["link", "/World/Crate"]);
    project.json(&["workspace", "switch", "main"]);
    let window = Window::open_at(&project, link["link"].as_str().unwrap(), &screen, &[]);
    eventually("the entity is selected", || same(window.text_of(SELECTED_ROW), "Crate"));
}

fn drag_in_the_window(variables: &[(&str, &str)], uses_canvas: bool) {
    if !(has_tools(&["Xvfb", "xwd", "WebKitWebDriver"]) && has_graphics()) {
        return;
    }
    let a = Project::empty();
    a.apply(&[add_with("/World/Box", json!({ "RenderShape": { "color": [0.02, 0.05, 0.9] } }))]);
    let serving_a = a.serve();
    let b = a.teammate();
    let serving_b = b.serve();
    let player = b.start_player();
    serving_a.stop();

    let screen = Screen::start();
    let window = Window::open(&a, &screen, variables);
    let find = |color, limit| find(&window, &screen, color, limit);
    eventually("the window is synced", || same(window.text_of(SYNC_STATE), "Synced"));
    let on_box = eventually("the viewport shows the box", || find(BOX_BLUE, usize::MAX));
    assert_eq!(of_viewport(&window, "it.dataset.frames > 0"), uses_canvas);
    assert!(window.text_of(SELECTED_ROW).is_null());
    assert!(find(GIZMO_RED, ARROW_HEAD_PIXELS).is_err(), "there is a gizmo with nothing selected");

    window.click(on_box);
    eventually("the outliner shows the selection", || same(window.text_of(SELECTED_ROW), "Box"));
    let [x, y] = eventually("the viewport shows the gizmo", || find(GIZMO_RED, ARROW_HEAD_PIXELS));
    window.drag(&[0, 20, 40, 60, 80, 100].map(|offset| [x + offset, y]));

    let position = eventually("the peer has the move", || {
        let position = b.position("/World/Box");
        if position[0] > 0.0 { Ok(position) } else { Err(format!("the box is at {position:?}")) }
    });
    assert_eq!(position[1..], [0.0, 0.0], "the X arrow moves along X alone");
    wait_until_level(&a, &b);
    b.wait_for_player(&player);
    a.wait_for_layer();
    eventually("the gizmo has followed the box", || {
        let head = find(GIZMO_RED, ARROW_HEAD_PIXELS)?;
        if head[0] > x + 50 { Ok(()) } else { Err(format!("its arrow went from {x} to {}", head[0])) }
    });
    let moved_box = find(BOX_BLUE, usize::MAX).unwrap();
    // A move of the camera makes a frame, and no change to the page.
    window.evaluate(ZOOM, &[]);
    eventually("the view has zoomed", || same(find(BOX_BLUE, usize::MAX)? == moved_box, false));
    let corner = of_viewport(&window, "[it.getBoundingClientRect().left + 14, it.getBoundingClientRect().top + 90]");
    let [x, y] = serde_json::from_value::<[f64; 2]>(corner).unwrap().map(|it| it as usize);
    let toolbar = screen.capture().at([x, y + menu_height(&window)]);
    assert!(toolbar.iter().all(|&level| level < 70), "the sky hides the toolbar: {toolbar:?}");

    serving_b.stop();
    eventually("the window no longer claims to be synced", || same(window.text_of(SYNC_STATE), "Offline"));
}
