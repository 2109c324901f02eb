use serde_json::json;

use crate::game::{Game, behavior, cube, expect_one, floor, id};

fn family() -> Game {
    Game::new(&json!({
        "Cart": {"at": [10, 0, 0], "Transform": {"rotation": [0, 90, 0]}},
        "Cart/Seat": {"at": [0, 1, 0]},
        "Cart/Seat/Rider": {},
        "Cart/Axle": {},
        "Box": {"at": [1, 0, 0]},
    }))
}

#[test]
fn parent_and_root_lead_up_the_tree() {
    family().run(
        "equal(world:parent(Rider), Seat)
        equal(world:parent(World), nil)
        equal(world:root(Rider), World)
        equal(world:root(World), World)",
    );
}

#[test]
fn children_come_in_the_order_of_the_scene() {
    family().run(
        "equal(world:children(Cart), { Seat, Axle })
        equal(world:children(Cart, true), { Seat, Rider, Axle })
        equal(world:children(Box), {})
        equal(names(world:children(Cart)), 'Axle Seat')
        world:set_enabled(Seat, false)
        wait()
        equal(world:children(Cart, true), { Axle })
        equal(world:children(Cart, true, true), { Seat, Rider, Axle })",
    );
}

#[test]
fn reparent_waits_for_the_end_of_the_tick_and_keeps_the_world_pose_unless_told() {
    family().run(
        "world:reparent(Box, Cart)
        equal(Box.parent, World)
        wait()
        equal(Box.path, '/World/Cart/Box')
        near(position(Box), { 1, 0, 0 })
        near(facing(Box), { 0, 0, -1 })
        world:reparent(Seat, nil, false)
        wait()
        equal(Seat.parent, nil)
        near(position(Rider), { 0, 1, 0 })",
    );
}

#[test]
fn reparent_refuses_a_cycle_even_one_made_of_two_requests() {
    let mut game = family();
    game.run("refuses('reparent', Cart, Rider) refuses('reparent', Cart, Cart)");
    let swap = "if world:after('once', 0) then
        local box, cart = world:find_name('Box'), world:find_name('Cart')
        world:reparent(box, cart) world:reparent(cart, box) end";
    let errors = game.attach("Swap", &behavior("{}", swap)).errors_in(3);
    expect_one(&errors, "Scripts/Swap.lua:3: ", "cycle");
    assert_eq!(game.world().tree().parent(id("Cart")), Some(id("World")));
}

#[test]
fn set_enabled_and_is_enabled_reach_the_descendants() {
    family().run(
        "world:set_enabled(Cart, false)
        equal(world:is_enabled(Cart), true)
        wait()
        equal(world:is_enabled(Cart), false)
        equal({ world:is_enabled(Rider), world:is_enabled(Rider, false) }, { false, true })
        equal({ Rider.enabled, Rider.enabled_self, Cart.enabled_self }, { false, true, false })
        world:set_enabled(Seat, false)
        world:set_enabled(Cart, true)
        wait()
        equal({ world:is_enabled(Axle), world:is_enabled(Rider) }, { true, false })",
    );
}

#[test]
fn set_enabled_stops_drawing_scripts_motion_and_physics() {
    let mut game = Game::new(&json!({
        "Group": {},
        "Group/Floor": floor(),
        "Group/Frozen": cube([5.0, 50.0, 0.0]),
        "Group/Counter": {"runs": "Count", "RenderShape": {}},
        "Resting": cube([0.0, 0.5, 0.0]),
    }));
    game.write("Count", &behavior("{}", "world:state_add('count', 1, 0)")).run(
        "world:spin(Counter, { axis = { 0, 1, 0 }, degrees_per_second = 90 })
        world:set_enabled(Group, false)
        wait()
        local height, count, way = position(Frozen).y, world:state_get('count'), facing(Counter)
        wait(60)
        equal({ position(Frozen).y, world:state_get('count') }, { height, count })
        near(facing(Counter), way)
        assert(position(Resting).y < -1)",
    );
    assert!(game.world().drawable(id("Counter")).is_none());
    game.run(
        "world:set_enabled(Group, true) wait(60) assert(position(Frozen).y < 48 and world:state_get('count') > 50)",
    );
    assert!(game.world().drawable(id("Counter")).is_some());
}

#[test]
fn add_to_group_remove_from_group_and_is_in_group_act_at_the_end_of_the_tick() {
    family().run(
        "world:add_to_group(Box, 'cargo')
        world:add_to_group(Box, 'cargo')
        world:add_to_group(Box, 'wooden')
        equal(world:is_in_group(Box, 'cargo'), false)
        wait()
        equal({ world:is_in_group(Box, 'cargo'), world:is_in_group(Cart, 'cargo') }, { true, false })
        world:remove_from_group(Box, 'cargo')
        world:remove_from_group(Cart, 'unheard of')
        equal(world:is_in_group(Box, 'cargo'), true)
        wait()
        equal({ world:is_in_group(Box, 'cargo'), world:is_in_group(Box, 'wooden') }, { false, true })",
    );
}
