//! Paths, agents and perception.

use mlua::Result;
use weft_format::schema::ComponentId;
use weft_navigation::{AgentState, Destination, Mesh, Senses};
use weft_script::Vector;

use super::{
    Binder, Needs,
    handle::Entity,
    values::{not_negative, record},
};
use crate::{
    aspect::Aspect,
    play::{Direction, Focus, Play},
    refuse,
};

const AGENT: Needs = Needs::Writes(Aspect::Schema(ComponentId::NavAgent), "writes NavAgent");
const FARTHEST_REACH: f64 = 100.0;
/// In instructions.
const POLYGON_COST: u64 = 100;

pub(super) fn bind(world: &mut Binder) {
    world.section(
        "Navigation",
        "An agent sends `nav.arrived` and `nav.unreachable` at itself. A watcher sends `perception.seen` and \
         `perception.lost` at itself, with what it saw as the source.",
    );
    let agent = |play: &Play, Entity(entity)| play.having(entity, ComponentId::NavAgent);
    world.method(
        "set_destination(agent: Entity, destination: VectorLike|Entity)",
        AGENT,
        "Sends a `NavAgent` to a point, or after an entity. If no way leads there, it goes as near as it can.",
        move |_, play, (entity, destination)| {
            let destination = match destination {
                Focus::Entity(target) => Destination::Entity(play.alive(target)?),
                Focus::Point(point) => Destination::Point(point),
            };
            play.ask(Direction::Send(agent(play, entity)?, Some(destination)))
        },
    );
    world.method("stop_agent(agent: Entity)", AGENT, "Takes its destination away.", move |_, play, entity| {
        play.ask(Direction::Send(agent(play, entity)?, None))
    });
    world.method("agent_status(agent: Entity) -> AgentStatus", Needs::Nothing, "How it is getting on.", move |lua, play, entity| {
        let (state, velocity, remaining) = play.parts.crowd.status(agent(play, entity)?);
        let state = match state {
            AgentState::Idle => "idle",
            AgentState::Moving => "moving",
            AgentState::Arrived => "arrived",
            AgentState::Unreachable => "unreachable",
        };
        Ok(record!(lua, { state: state, velocity: Vector(velocity), speed: velocity.length(), remaining: remaining }))
    });
    world.method(
        "nav_path(from: VectorLike|Entity, to: VectorLike|Entity) -> Vector[]?",
        Needs::Nothing,
        "The way over the `NavMesh`: its start, each turn and its end. Nil if none leads there.",
        |_, play, (from, to)| {
            let route = mesh(play)?.route(play.locate(from)?.as_vec3(), play.locate(to)?.as_vec3());
            play.turn.work += POLYGON_COST * route.as_ref().map_or(1, |route| route.work as u64);
            Ok(route
                .filter(|it| it.is_whole)
                .map(|it| Vec::from_iter(it.points.iter().map(|point| Vector(point.as_dvec3())))))
        },
    );
    world.method(
        "nav_nearest(point: VectorLike|Entity, reach?: number) -> Vector?",
        Needs::Nothing,
        "The nearest point that an agent can stand on, within 2 m or a reach of up to 100.",
        |_, play, (point, reach): (_, Option<f64>)| {
            let reach = not_negative("reach", reach.unwrap_or(2.0))?.min(FARTHEST_REACH);
            play.turn.work += POLYGON_COST * (1.0 + reach * reach / 10.0) as u64;
            Ok(mesh(play)?.nearest_point(play.locate(point)?.as_vec3(), reach as f32).map(|it| Vector(it.as_dvec3())))
        },
    );
    let watcher = |play: &Play, Entity(entity)| play.having(entity, ComponentId::Perception);
    world.method(
        "can_see(watcher: Entity, target: Entity) -> boolean",
        Needs::Nothing,
        "Whether any entity is in the sight of its `Perception` now.",
        move |_, play, (entity, Entity(target))| {
            let entity = watcher(play, entity)?;
            let sense = play.world.get(entity).unwrap_or_default();
            Ok(Senses::can_see(&play.world, &play.physics, (entity, &sense), play.alive(target)?))
        },
    );
    world.method(
        "perceived(watcher: Entity) -> Entity[]",
        Needs::Nothing,
        "What it has seen and not lost.",
        move |_, play, entity| {
            let seen = play.parts.senses.perceived(watcher(play, entity)?);
            Ok(Vec::from_iter(seen.filter(|&target| play.is_alive(target)).map(Entity)))
        },
    );
}

fn mesh(play: &Play) -> Result<&Mesh> {
    let Some(mesh) = play.parts.terrain.mesh() else { refuse!("the scene has no NavMesh; add one") };
    Ok(mesh)
}
