//! What sixteen guests add to a host's tick, and what each is sent.
//!
//! The baseline is the same scene with the same sixteen characters and inputs, and no room. The host's time is for
//! reading its guests' messages, the tick, and encoding theirs. QUIC's own work is on other threads, and is not in it.

use std::time::{Duration, Instant};

use anyhow::{Error, Result, ensure};
use serde_json::json;
use weft_export::{Contents, ExportError, Needs, Source};
use weft_format::{Edit, EntityId, Loaded, ScriptId, ScriptSource, input::Input};
use weft_room::{Content, Host, Jobs, Keeping, ToHost, VERSION};
use weft_runtime::World;
use weft_simulation::{Luggage, Simulation};

use crate::{entities::add, report::Report};

const GUESTS: u16 = 16;
const CRATES: u64 = 200;
const WARM_UP: u64 = 120;
const TICKS: u64 = 3600;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// What a frame's length, QUIC, UDP and IP add to each packet.
const OVERHEAD_BYTES: usize = 70;
const PACKET_BYTES: usize = 1200;
const SCRIPTS: [(&str, &str); 3] = [
    (
        "scripts.Toss",
        r#"return weft.behavior("", { writes = { "RuntimePhysicsControl" } }, function(world, crate)
  if world:entity_state_get(crate, "next", 0) <= world:time() then
    world:entity_state_set(crate, "next", world:time() + 0.7 + 0.4 * weft.random())
    world:set_linear_velocity(crate, 2 * weft.random() - 1, 4, 2 * weft.random() - 1)
    world:set_angular_velocity(crate, 180 * weft.random(), 180 * weft.random(), 0)
  end
end)"#,
    ),
    (
        "scripts.Hero",
        r#"return weft.behavior("", { writes = { "RuntimeTransform", "RuntimePhysicsControl" } }, function(world, hero, dt)
  world:move_by_input_3d(hero, 5, dt, 5)
end)"#,
    ),
    (
        "scripts.Party",
        r#"return weft.system("", {}, function(world)
  for join in world:events("player.join") do
    world:set_character(join.player, world:find_path(string.format("%016x", 1000 + join.player)))
  end
end)"#,
    ),
];

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let (world, folder) = (scene()?, tempfile::tempdir()?);
    let (main_scene, prefabs) = ("Scenes/Main.usda".to_owned(), Default::default());
    let source = Source {
        id: "0".repeat(32),
        name: "Bench".to_owned(),
        scenes: [(main_scene.clone(), world.snapshot())].into(),
        main_scene,
        prefabs,
    };
    let contents =
        Contents::of(&Needs::of(&source, None)?, |_, _| Err(ExportError::Refused("there are no assets".to_owned())))?;
    weft_export::write_content(contents, folder.path())?;

    let mut host = Host::open(Content::read(folder.path())?, Keeping::default(), Jobs::default(), |room| room)?;
    let mut alone = Simulation::new(world, Loaded::default());
    alone.host(1);
    for player in 1..=GUESTS {
        host.greet(player.into(), [player as u8; 32]);
        for message in [ToHost::Hello { version: VERSION, name: String::new() }, ToHost::Ready] {
            host.hear(player.into(), &postcard::to_stdvec(&message)?);
        }
        alone.join(player, "Player".into(), Luggage::default(), "");
    }

    let (mut totals, mut sent, mut moved) = ([Duration::ZERO; 2], 0, 0);
    for tick in 0..WARM_UP + TICKS {
        if tick == WARM_UP {
            (totals, sent, moved) = Default::default();
        }
        let inputs = Vec::from_iter((1..=GUESTS).map(|player| (player, input(player, tick))));
        let encode = |(player, now): &(u16, Input)| {
            let is_new = tick == 0 || *now != input(*player, tick - 1);
            postcard::to_stdvec(&ToHost::Input(is_new.then(|| now.clone().into())))
        };
        let messages = inputs.iter().map(encode).collect::<Result<Vec<_>, _>>()?;

        let started = Instant::now();
        inputs.iter().for_each(|(player, input)| alone.give_input(*player, input));
        alone.tick(&Input::default());
        totals[0] += started.elapsed();
        moved += alone.take_moved().len();

        let started = Instant::now();
        (1..).zip(&messages).for_each(|(guest, message)| host.hear(guest, message));
        host.advance(TICK)?;
        let parcels = host.take_outgoing();
        totals[1] += started.elapsed();
        sent += parcels
            .iter()
            .map(|it| it.bytes.len() + it.bytes.len().div_ceil(PACKET_BYTES) * OVERHEAD_BYTES)
            .sum::<usize>();
    }
    let errors = alone.take_messages();
    ensure!(
        errors.is_empty() && host.room().players().count() == usize::from(GUESTS),
        "the room did not run as meant: {errors:?}"
    );

    let [plain, hosted] = totals.map(|total| total.as_secs_f64() * 1000.0 / TICKS as f64);
    println!("a tick takes {plain:.3} ms alone and {hosted:.3} ms hosted, and moves {} bodies", moved as u64 / TICKS);
    report.at_most("a host's tick over the scene's alone", hosted / plain, 1.5);
    report.at_most("KB a second to each guest", sent as f64 / 1000.0 / f64::from(GUESTS) / (TICKS / 60) as f64, 30.0);
    Ok(())
}

/// Each player turns every half second.
fn input(player: u16, tick: u64) -> Input {
    let (sine, cosine) = (((tick + u64::from(player)) / 30 + u64::from(player)) as f64).sin_cos();
    Input { movement: [sine, cosine], ..Input::default() }
}

fn scene() -> Result<World> {
    let mut world = World::default();
    for (index, (module, text)) in (0..).zip(SCRIPTS) {
        let script = Some(ScriptSource { module: module.into(), text: text.into() });
        world.apply(&Edit::Script { id: ScriptId([index; 8]), script }).map_err(Error::msg)?;
    }
    add(&mut world, EntityId::WORLD, None, &json!({ "Script": { "module": "scripts.Party" } }))?;
    let mut place = |id: u64, described| add(&mut world, EntityId(id.to_be_bytes()), Some(EntityId::WORLD), &described);
    place(
        999,
        json!({ "Transform": { "translation": [0, -0.5, 0] }, "RenderShape": { "size": [400, 1, 400] }, "Collider": {} }),
    )?;
    for index in 0..CRATES {
        let at = json!({ "translation": [index % 20 * 3, 1, index / 20 * 3] });
        place(
            index + 2,
            json!({ "Transform": at, "RenderShape": {}, "RigidBody": {}, "Script": { "module": "scripts.Toss" } }),
        )?;
    }
    for player in 1..=u64::from(GUESTS) {
        let (at, shape) =
            (json!({ "translation": [player * 3, 1, 40] }), json!({ "shape": "capsule", "size": [0.8, 2, 0.8] }));
        place(
            1000 + player,
            json!({ "Transform": at, "RenderShape": shape, "Character": {}, "Script": { "module": "scripts.Hero" } }),
        )?;
    }
    Ok(world)
}
