//! What a tick costs for the entities that do nothing, and for each call of a behavior.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use glam::DVec3;
use mlua::{AnyUserData, Function, Lua, UserData, UserDataMethods, UserDataRef};
use serde_json::json;
use weft_format::{Edit, EntityId, Loaded, ScriptId, ScriptSource, input::Input};
use weft_runtime::World;
use weft_simulation::Simulation;

use crate::{
    entities::add,
    report::{Report, Samples},
};

const MOVERS: u64 = 1000;
const STILL: u64 = 100_000;
const WARM_UP: usize = 100;
const TICKS: usize = 2000;
const UPDATE: &str = "function(world, entity, dt) world:translate(entity, dt, 0, 0) end";

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let (bare, mut sparse, mut crowded) = (Bare::new()?, game(0)?, game(STILL)?);
    let input = Input::default();

    // In turns, so that whatever else the machine does slows all three.
    let mut times: [Vec<Duration>; 3] = Default::default();
    for _ in 0..WARM_UP + TICKS {
        let started = Instant::now();
        bare.tick()?;
        times[0].push(started.elapsed());
        for (game, times) in [&mut sparse, &mut crowded].into_iter().zip(&mut times[1..]) {
            let started = Instant::now();
            game.tick(&input);
            times.push(started.elapsed());
            ensure!(game.take_moved().len() as u64 == MOVERS, "not all moved: {:?}", game.take_messages());
        }
    }
    let [bare, sparse, crowded] = times.map(|mut times| Samples::of(times.split_off(WARM_UP)));
    let bare = bare.show(&format!("{MOVERS} bare mlua calls of one method"));
    let sparse = sparse.show(&format!("a tick, {MOVERS} behaviors that call it"));
    let crowded = crowded.show(&format!("the same, among {STILL} still entities"));
    report.at_most("a behavior over a bare mlua call", sparse / bare, 3.0);
    report.at_most("a tick with the still entities over one without", crowded / sparse, 1.2);
    Ok(())
}

/// The movers are spread evenly among the others, as they would be in a level.
fn game(still: u64) -> Result<Simulation> {
    let mut world = World::default();
    let text = format!(r#"return weft.behavior("scripts.Drift", {{}}, {UPDATE})"#).into();
    let script = Some(ScriptSource { module: "scripts.Drift".into(), text });
    world.apply(&Edit::Script { id: ScriptId::default(), script })?;
    add(&mut world, EntityId::WORLD, None, &json!({}))?;
    let mut random = fastrand::Rng::with_seed(6);
    for index in 0..MOVERS + still {
        let mut described = json!({ "Transform": { "translation": [index % 300, 0, index / 300] }, "RenderShape": {} });
        if index % (1 + still / MOVERS) == 0 {
            described["Script"] = json!({ "module": "scripts.Drift" });
        }
        add(&mut world, EntityId(random.u64(2..).to_be_bytes()), Some(EntityId::WORLD), &described)?;
    }
    Ok(Simulation::new(world, Loaded::default()))
}

/// The same Lua function, with no sandbox, on a world that is a list of positions.
struct Bare {
    update: Function,
    world: AnyUserData,
    entities: Vec<AnyUserData>,
    _lua: Lua,
}

struct Positions(Vec<DVec3>);
struct Index(usize);

impl UserData for Index {}

impl UserData for Positions {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method_mut("translate", |_, this, (entity, x, y, z): (UserDataRef<Index>, f64, f64, f64)| {
            this.0[entity.0] += DVec3::new(x, y, z);
            Ok(())
        });
    }
}

impl Bare {
    fn new() -> Result<Self> {
        let lua = Lua::new();
        let world = lua.create_userdata(Positions(vec![DVec3::ZERO; MOVERS as usize]))?;
        let entities = (0..MOVERS as usize).map(|index| lua.create_userdata(Index(index))).collect::<Result<_, _>>()?;
        Ok(Self { update: lua.load(format!("return {UPDATE}")).eval()?, world, entities, _lua: lua })
    }

    fn tick(&self) -> Result<()> {
        Ok(self.entities.iter().try_for_each(|entity| self.update.call((&self.world, entity, 1.0 / 60.0)))?)
    }
}
