//! What recording adds to a tick, and whether it keeps to its budget.
//!
//! Scripts toss crates about, so that bodies, contacts and state all keep changing. Means are compared, because the
//! cost of recording is in the few ticks that save the game.

use std::time::{Duration, Instant};

use anyhow::{Error, Result, ensure};
use serde_json::json;
use weft_format::{Edit, EntityId, Loaded, ScriptId, ScriptSource};
use weft_game::{Game, Mode};
use weft_runtime::World;

use crate::{entities::add, memory, report::Report};

const TICKS: u64 = 100_000;
const CRATES: u64 = 100;
const STILL: u64 = 1000;
const TOSS: &str = r#"return weft.behavior("", { writes = { "RuntimePhysicsControl" } }, function(world, entity)
  if weft.random() < 0.01 then
    world:set_linear_velocity(entity, weft.random() - 0.5, 4, weft.random() - 0.5)
    world:state_add("tosses")
  end
end)"#;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let mut games = [game()?, game()?];
    games.iter_mut().for_each(|game| (0..60).for_each(|_| game.step()));
    let before = memory::settle()?;
    games[1].set_mode(Mode::Record, None).map_err(Error::msg)?;

    // In turns, so that whatever else the machine does slows both.
    let (mut totals, mut fullest) = ([Duration::ZERO; 2], 0);
    for _ in 0..TICKS {
        for (game, total) in games.iter_mut().zip(&mut totals) {
            let started = Instant::now();
            game.step();
            *total += started.elapsed();
        }
        fullest = fullest.max(games[1].kept().map_or(0, |kept| kept.bytes));
    }
    let grown = memory::peak()? - before;
    let [plain, recorded] = &mut games;
    let kept = recorded.kept().ok_or_else(|| Error::msg("the recording has ended"))?;
    let started = Instant::now();
    recorded.seek(kept.last).map_err(Error::msg)?;
    let seeking = started.elapsed();
    ensure!(plain.simulation().state_hash() == recorded.simulation().state_hash(), "the replay ended elsewhere");

    let [off, on] = totals.map(|total| total.as_secs_f64() * 1000.0 / TICKS as f64);
    println!("a tick of {CRATES} bodies takes {off:.3} ms, and {on:.3} ms when recorded; a seek took {seeking:.1?}");
    println!("ticks {} to {} are kept, and the process grew by {grown:.0} MB", kept.first, kept.last);
    report.at_most("a recorded tick over a plain one", on / off, 1.25);
    report.at_most("the most that was kept over the budget", fullest as f64 / kept.budget as f64, 1.0);
    println!("{:<52} {:>16.4}", "the process's growth over the budget", grown * 1e6 / kept.budget as f64);
    Ok(())
}

fn game() -> Result<Game> {
    let mut world = World::default();
    let script = Some(ScriptSource { module: "scripts.Toss".into(), text: TOSS.into() });
    world.apply(&Edit::Script { id: ScriptId::default(), script })?;
    let floor = json!({ "Transform": { "translation": [0, -0.5, 0] }, "RenderShape": { "size": [400, 1, 400] }, "Collider": {} });
    add(&mut world, EntityId::WORLD, None, &json!({}))?;
    add(&mut world, EntityId([1; 8]), Some(EntityId::WORLD), &floor)?;
    for index in 0..CRATES + STILL {
        let mut described =
            json!({ "Transform": { "translation": [index % 10 * 2, 1, index / 10 * 2] }, "RenderShape": {} });
        if index < CRATES {
            (described["RigidBody"], described["Script"]) = (json!({}), json!({ "module": "scripts.Toss" }));
        }
        add(&mut world, EntityId((index + 2).to_be_bytes()), Some(EntityId::WORLD), &described)?;
    }
    Ok(Game::new(world.snapshot(), Loaded::default())?)
}
