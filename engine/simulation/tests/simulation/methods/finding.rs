use serde_json::json;

use crate::game::{Game, id};

fn lamps() -> Game {
    Game::new(&json!({
        "Room": {"at": [10, 0, 0]},
        "Room/Lamp": {"at": [1, 0, 0], "Light": {"range": 3}},
        "Room/Torch": {"at": [5, 0, 0], "Light": {}, "RenderShape": {}},
        "Eye": {"Camera": {}},
    }))
}

#[test]
fn view_yields_each_enabled_entity_with_its_components() {
    lamps().run(
        "equal(names(world:view('Light')), 'Lamp Torch')
        equal(names(world:view('Light', 'RenderShape')), 'Torch')
        for entity, _, transform in world:view('Light', 'RuntimeTransform') do
          transform.translation_y = transform.translation_x
        end
        near(position(Lamp), { 11, 1, 0 })
        near(position(Torch), { 15, 5, 0 })
        world:set_enabled(Lamp, false)
        wait()
        equal(names(world:view('Light')), 'Torch')
        assert(refuses('view', 'Lihgt'):find('Light'))",
    );
}

#[test]
fn query_filters_by_components_groups_and_being_enabled() {
    lamps().run(
        "equal(names(world:query({ all = { 'Light' } })), 'Lamp Torch')
        equal(names(world:query({ any = { 'RenderShape', 'Camera' } })), 'Eye Torch')
        equal(names(world:query({ all = { 'Light' }, none = { 'RenderShape' } })), 'Lamp')
        world:add_to_group(Lamp, 'warm')
        world:add_to_group(Eye, 'warm')
        world:destroy_after(Eye, 100)
        world:set_enabled(Torch, false)
        wait()
        equal(names(world:query({ groups = { 'warm' } })), 'Eye Lamp')
        equal(names(world:query({ all = { 'Light' }, groups = { 'warm' } })), 'Lamp')
        equal(names(world:query({ all = { 'Light' } })), 'Lamp')
        equal(names(world:query({ all = { 'Light' }, include_disabled = true })), 'Lamp Torch')
        equal(names(world:query({ all = { 'RuntimeDisabled' }, include_disabled = true })), 'Torch')
        equal(names(world:query({ all = { 'RuntimeLifetime' } })), 'Eye')
        equal(names(world:query({ all = { 'RuntimeGroups', 'Name', 'Parent', 'Transform' } })), 'Eye Lamp')
        refuses('query', { all = { 'Nothing' } })",
    );
}

#[test]
fn query_count_and_query_first_agree_with_the_loop() {
    lamps().run(
        "equal(world:query_count({ all = { 'Light' } }), 2)
        equal(world:query_count({ all = { 'RigidBody' } }), 0)
        equal(world:query_first({ all = { 'Camera' } }), Eye)
        equal(world:query_first({ all = { 'RigidBody' } }), nil)
        for first in world:query({ all = { 'Light' } }) do
          equal(world:query_first({ all = { 'Light' } }), first)
          break
        end",
    );
}

#[test]
fn has_component_tells_authored_and_running_ones() {
    lamps().run(
        "equal(world:has_component(Lamp, 'Light'), true)
        equal(world:has_component(Lamp, 'Camera'), false)
        equal(world:has_component(Lamp, 'RuntimeTransform'), true)
        equal(world:has_component(Lamp, 'RuntimeLifetime'), false)",
    );
}

#[test]
fn find_path_gives_a_read_only_handle_or_nil() {
    lamps().run(&format!(
        "local lamp = world:find_path('/World/Room/Lamp')
        equal({{ lamp.id, lamp.name, lamp.path }}, {{ '{}', 'Lamp', '/World/Room/Lamp' }})
        equal({{ lamp.parent, lamp.enabled, lamp.enabled_self }}, {{ Room, true, true }})
        equal(({{ [lamp] = 'as a key' }})[Lamp], 'as a key')
        equal(pcall(function() lamp.name = 'Other' end), false)
        equal(world:find_path('/World/Lamp'), nil)
        equal(world:find_path(''), nil)",
        id("Lamp")
    ));
}

#[test]
fn find_name_searches_below_a_root_and_skips_the_disabled() {
    lamps().add("Дверь 1", &json!({})).run(
        "equal(world:find_name('Lamp').path, '/World/Room/Lamp')
        equal(world:find_name('Дверь 1').name, 'Дверь 1')
        equal(world:find_name('Lamp', Room), Lamp)
        equal(world:find_name('Eye', Room), nil)
        world:set_enabled(Room, false)
        wait()
        equal(world:find_name('Lamp'), nil)
        equal(world:find_name('Lamp', nil, true).name, 'Lamp')",
    );
}

#[test]
fn find_transform_overlap_finds_what_lies_in_a_box() {
    lamps().run(
        "equal(world:find_transform_overlap(Room, { 15, 0, 0 }, { 0.2, 0.2, 0.2 }), Torch)
        equal(world:find_transform_overlap(Room, { 13, 0, 0 }, { 0.2, 0.2, 0.2 }), nil)
        equal(world:find_transform_overlap(Room, { 0, 0, 0 }, { 0.2, 0.2, 0.2 }), nil)
        world:set_enabled(Torch, false)
        wait()
        equal(world:find_transform_overlap(Room, { 15, 0, 0 }, { 0.2, 0.2, 0.2 }), nil)
        equal(world:find_transform_overlap(Room, { 15, 0, 0 }, { 0.2, 0.2, 0.2 }, true), Torch)",
    );
}

#[test]
fn get_reads_any_field_or_its_default() {
    lamps().run(
        "equal(world:get(Lamp, 'Light', 'range'), 3)
        equal(world:get(Lamp, 'Light', 'kind'), 'point')
        equal(world:get(Lamp, 'Light', 'shadows'), true)
        near(world:get(Lamp, 'Light', 'color'), { x = 1, y = 1, z = 1 })
        world:translate(Lamp, 0, 2, 0)
        near(world:get(Lamp, 'Transform', 'translation'), { 1, 2, 0 })
        assert(refuses('get', Lamp, 'Light', 'rnage'):find('range'))",
    );
}

#[test]
fn set_changes_any_field_within_the_schema() {
    let mut game = lamps();
    game.add("Hinge", &json!({"Joint": {}})).run(
        "world:set(Lamp, 'Light', 'color', { 1, 0.5, 0 })
        world:set(Lamp, 'Light', 'kind', 'spot')
        world:set(Eye, 'Camera', 'fov', 70)
        world:set(Torch, 'Transform', 'translation', { 0, 3, 0 })
        world:set(Hinge, 'Joint', 'target', Torch)
        equal(world:get(Eye, 'Camera', 'fov'), 70)
        equal(world:get(Hinge, 'Joint', 'target'), Torch)
        refuses('set', Eye, 'Camera', 'fov', 500)
        refuses('set', Eye, 'Camera', 'fov', 0 / 0)
        refuses('set', Eye, 'Camera', 'fov', true)
        refuses('set', Lamp, 'Light', 'kind', 'laser')
        refuses('set', Lamp, 'Camera', 'fov', 70)",
    );
    assert_eq!(game.value("Lamp", "Light.color")[1], 0.5);
    assert_eq!(game.value("Lamp", "Light.kind"), "spot");
    assert_eq!(game.value("Eye", "Camera.fov").as_f64(), Some(70.0));
    game.expect_at("Torch", [10.0, 3.0, 0.0], 0.0);
}
