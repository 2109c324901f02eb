//! How the cost of skinned characters, particles and agents grows with their number.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use glam::{DVec3, UVec2};
use serde_json::{Value as Json, json};
use weft_format::{Asset, AssetId, Edit, EntityId, Loaded, Viewpoint, input::Input};
use weft_import::{Progress, Sources};
use weft_render::{Gpu, Renderer, Shot, bench::Easel};
use weft_runtime::World;
use weft_simulation::Simulation;

use crate::{
    entities::add,
    report::{Report, Samples},
};

const SIZE: [u32; 2] = [1280, 720];
const ROBOT: AssetId = AssetId([1; 8]);
/// Long enough for the emitters to fill, and for the first agents to meet.
const WARM_UP: usize = 130;
const FRAMES: usize = 60;
const TICKS_PER_FRAME: usize = 3;
const PARTICLES_PER_EMITTER: usize = 1000;

/// Gives the entities that make up a number of something.
type Cast = fn(usize) -> Vec<Json>;

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let gpu = Gpu::headless()?;
    let casts: [(&str, usize, Cast); 3] =
        [("skinned characters", 200, characters), ("particles", 50_000, particles), ("agents", 200, agents)];
    for (what, count, cast) in casts {
        let mut stages = [Stage::new(&gpu, cast(count / 10))?, Stage::new(&gpu, cast(count))?];
        // They take turns, so that a change in the machine's speed falls on both.
        for _ in 0..FRAMES {
            stages.iter_mut().try_for_each(Stage::frame)?;
        }
        let [few, many] = stages.map(|stage| stage.times);
        for ((step, few), many) in ["tick", "preparing a frame", "drawing it"].into_iter().zip(few).zip(many) {
            let few = Samples::of(few).show(&format!("{step}, {} {what}", count / 10));
            let many = Samples::of(many).show(&format!("{step}, {count} {what}"));
            report.at_most(&format!("{step}, {count} {what} over a tenth"), many / few, 10.0);
        }
    }
    Ok(())
}

fn id(index: usize) -> EntityId {
    EntityId((index as u64 + 2).to_be_bytes())
}

/// In rows of 20.
fn place(index: usize) -> [f64; 3] {
    [(index % 20) as f64 * 2.0 - 19.0, 0.0, (index / 20) as f64 * 2.0 - 9.0]
}

fn characters(count: usize) -> Vec<Json> {
    let character = |index| {
        let animator = json!({ "clip": "Walk", "speed": 1.0 + index as f64 / 500.0 });
        json!({ "Transform": { "translation": place(index) }, "MeshAsset": { "asset": ROBOT }, "Animator": animator })
    };
    (0..count).map(character).collect()
}

fn particles(count: usize) -> Vec<Json> {
    let emitter = |index| {
        let blend = if index % 5 == 0 { "blended" } else { "additive" };
        let emitter =
            json!({ "rate": PARTICLES_PER_EMITTER / 2, "lifetime": 2, "variation": 0, "speed": 4, "blend": blend });
        json!({ "Transform": { "translation": place(4 * index) }, "ParticleEmitter": emitter })
    };
    (0..count / PARTICLES_PER_EMITTER).map(emitter).collect()
}

/// Each group of 20 has a lane of its own, where two files of ten pass through each other and round a pillar.
fn agents(count: usize) -> Vec<Json> {
    let at = |x: f64, index: usize| {
        let z = (index / 20) as f64 * 8.0 - 36.0 + (index % 2) as f64 * 1.2;
        json!({ "translation": [if index % 20 < 10 { x } else { -x }, 0, z] })
    };
    let goals = (0..count).map(|index| json!({ "Transform": at(-25.0, index) }));
    let agents = (0..count).map(|index| {
        json!({ "Transform": at(3.0 + (index % 10) as f64, index), "RenderShape": {}, "NavAgent": { "target": id(index) } })
    });
    let pillars = (0..count)
        .step_by(20)
        .map(|index| json!({ "Transform": at(0.0, index), "Collider": { "shape": "box", "size": [1, 4, 1] } }));
    let floor = json!({ "NavMesh": {}, "Collider": { "shape": "box", "size": [60, 1, 84], "center": [0, -0.5, 0] } });
    goals.chain(agents).chain(pillars).chain([floor]).collect()
}

struct Stage {
    game: Simulation,
    renderer: Renderer,
    easel: Easel,
    /// Of ticks, of preparing frames, and of drawing them.
    times: [Vec<Duration>; 3],
}

impl Stage {
    fn new(gpu: &Gpu, cast: Vec<Json>) -> Result<Self> {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/animation/Assets/Robot.glb");
        let (mut world, mut loaded) = (World::default(), Loaded::default());
        loaded.insert(
            ROBOT,
            weft_import::cook(&Sources::gather(&file)?, &Default::default(), &Progress::default())?.cooked,
        );
        world.apply(&Edit::Asset {
            id: ROBOT,
            asset: Some(Asset { path: "Assets/Robot.glb".into(), ..Asset::default() }),
        })?;
        add(&mut world, EntityId::WORLD, None, &json!({ "Light": { "kind": "directional" } }))?;
        cast.iter().enumerate().try_for_each(|(index, it)| add(&mut world, id(index), Some(EntityId::WORLD), it))?;

        let mut game = Simulation::new(world, loaded);
        (0..WARM_UP).for_each(|_| game.tick(&Input::default()));
        let mut stage =
            Self { game, renderer: Renderer::new(gpu), easel: Easel::new(gpu, SIZE), times: Default::default() };
        stage.frame()?;
        Ok(Self { times: Default::default(), ..stage })
    }

    fn frame(&mut self) -> Result<()> {
        let [ticks, preparing, drawing] = &mut self.times;
        for _ in 0..TICKS_PER_FRAME {
            let started = Instant::now();
            self.game.tick(&Input::default());
            ticks.push(started.elapsed());
        }
        let messages = self.game.take_messages();
        ensure!(messages.is_empty(), "the game says {messages:?}");

        let started = Instant::now();
        let changed = self.game.world_mut().take_changed();
        self.renderer.update(self.game.loaded(), &changed);
        let viewpoint = Viewpoint::looking_at(DVec3::ZERO, DVec3::new(0.0, -1.0, -1.0), 45.0);
        let mut shot = Shot::new(viewpoint, SIZE, self.game.world().environment());
        shot.effects = self.game.effects(UVec2::from(SIZE).as_vec2(), 1.0);
        let prepared = self.easel.frame(&mut self.renderer, &shot)?;
        preparing.push(started.elapsed());
        ensure!(!changed.is_empty() || shot.effects.sprays.is_some(), "nothing moves");

        let started = Instant::now();
        prepared.draw()?;
        drawing.push(started.elapsed());
        Ok(())
    }
}
