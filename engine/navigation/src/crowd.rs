//! Agents: each follows a route to its destination, and swerves round the others.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
};

use dodgy_2d::AvoidanceOptions;
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use weft_format::{
    EntityId,
    schema::{ComponentId, NavAgent},
};
use weft_physics::{Drive, Physics};
use weft_runtime::{Problems, Watch, World};

use crate::{
    AgentState, Destination, Mesh, Terrain,
    agent::{Agent, level},
};

const MAX_AGENTS: usize = 5000;
/// How many polygons routes may look at in one tick. The agents that have waited longest go first.
const WORK_PER_TICK: usize = 2000;
/// One that is on its way looks for its route again this often, since the others push it about.
const REROUTE_TICKS: u32 = 45;
/// Agents within this many metres of each other keep clear.
const NEIGHBOURHOOD: f32 = 3.0;
const MOST_NEIGHBOURS: usize = 8;
const AVOIDANCE: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 0.8, obstacle_time_horizon: 1.0 };

/// What a tick of a crowd gives.
#[derive(Default)]
pub struct Tidings {
    pub arrived: Vec<EntityId>,
    /// Each agent that has found that it cannot get there, with the reason for people.
    pub thwarted: Vec<(EntityId, String)>,
    /// For the agents that physics moves.
    pub drives: Vec<(EntityId, Drive)>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Crowd {
    agents: BTreeMap<EntityId, Agent>,
    #[serde(skip)]
    watch: Watch,
    #[serde(skip)]
    pub problems: Problems,
}

impl Crowd {
    /// `None` stops it. The destination that it has changes nothing.
    pub fn send(&mut self, world: &World, entity: EntityId, destination: Option<Destination>) {
        self.follow(world);
        self.agents.entry(entity).and_modify(|agent| agent.head_for(destination));
    }

    /// An agent's state, its velocity, and the length of the way that it has left.
    pub fn status(&self, entity: EntityId) -> (AgentState, DVec3, f64) {
        let Some(agent) = self.agents.get(&entity) else { return Default::default() };
        (agent.state, level(agent.velocity).as_dvec3(), agent.remaining().into())
    }

    /// Each agent's position and the points that it has yet to pass.
    pub fn routes(&self) -> impl Iterator<Item = Vec<Vec3>> {
        self.agents.values().map(|agent| agent.way().collect())
    }

    pub fn advance(&mut self, world: &mut World, terrain: &Terrain, physics: &Physics, dt: f64) -> Tidings {
        self.follow(world);
        let mut tidings = Tidings::default();
        let Some(mesh) = terrain.mesh().filter(|_| !self.agents.is_empty() && dt > 0.0) else {
            if terrain.mesh().is_none() && self.agents.values().any(|agent| agent.destination.is_some()) {
                self.problems.note("agents cannot move, because the scene has no NavMesh; add one".to_owned());
            }
            return tidings;
        };
        for (&entity, agent) in &mut self.agents {
            agent.position = world.matrix(Some(entity)).translation.as_vec3();
            agent.ticks_since_routed = agent.ticks_since_routed.saturating_add(1);
        }
        self.find_routes(world, mesh, terrain.version(), &mut tidings);
        let mut wishes = Vec::with_capacity(self.agents.len());
        for (&entity, agent) in &mut self.agents {
            let was_moving = agent.state == AgentState::Moving;
            wishes.push(agent.wish(dt as f32));
            tidings.arrived.extend((was_moving && agent.state == AgentState::Arrived).then_some(entity));
        }
        let velocities = self.avoid(&wishes, dt as f32);
        for ((&entity, agent), velocity) in self.agents.iter_mut().zip(velocities) {
            tidings
                .drives
                .extend(agent.walk(entity, velocity, (world, mesh, physics), dt).map(|drive| (entity, drive)));
        }
        tidings
    }

    fn find_routes(&mut self, world: &World, mesh: &Mesh, version: u64, tidings: &mut Tidings) {
        let mut waiting = Vec::new();
        for (&entity, agent) in &mut self.agents {
            let goal = match agent.destination {
                Some(Destination::Point(point)) => point.as_vec3(),
                Some(Destination::Entity(other)) if world.is_enabled(other) => {
                    world.matrix(Some(other)).translation.as_vec3()
                }
                _ => {
                    (agent.state, agent.routed, agent.ahead) = Default::default();
                    continue;
                }
            };
            let is_current = agent.routed.is_some_and(|(then, mesh)| mesh == version && then.distance(goal) < 0.25);
            if !is_current || (!agent.ahead.is_empty() && agent.ticks_since_routed >= REROUTE_TICKS) {
                waiting.push((entity, goal, agent));
            }
        }
        waiting.sort_by_key(|(_, _, agent)| (agent.routed.is_some(), std::cmp::Reverse(agent.ticks_since_routed)));
        let mut work = 0;
        for (entity, goal, agent) in waiting {
            if work >= WORK_PER_TICK {
                break;
            }
            let (route, before) = (mesh.route(agent.foot(), goal), agent.state);
            work += route.as_ref().map_or(1, |route| route.work + 5);
            let why = route
                .as_ref()
                .map_or(Some("it is not on the NavMesh"), |it| (!it.is_whole).then_some("no way leads there"));
            agent.ahead = route.into_iter().flat_map(|route| route.points.into_iter().skip(1).rev()).collect();
            (agent.routed, agent.ticks_since_routed) = (Some((goal, version)), 0);
            let has_stayed =
                before == AgentState::Arrived && agent.remaining() <= agent.settings.stop_distance as f32 + 0.25;
            agent.state = match why {
                Some(_) => AgentState::Unreachable,
                None if has_stayed => before,
                None => AgentState::Moving,
            };
            if let Some(why) = why.filter(|_| before != AgentState::Unreachable) {
                let (path, Vec3 { x, y, z }) = (world.tree().path(entity), goal);
                tidings.thwarted.push((entity, format!("{path} cannot reach ({x:.1}, {y:.1}, {z:.1}): {why}")));
            }
        }
    }

    /// The velocities nearest to those wished for that keep the agents apart.
    fn avoid(&self, wishes: &[Vec2], dt: f32) -> Vec<Vec2> {
        let agents = Vec::from_iter(self.agents.values());
        let square = |agent: &Agent| (agent.position.xz() / NEIGHBOURHOOD).floor().as_ivec2();
        let mut squares = HashMap::<IVec2, Vec<usize>>::new();
        for (index, agent) in agents.iter().enumerate().filter(|(_, agent)| agent.settings.radius > 0.0) {
            squares.entry(square(agent)).or_default().push(index);
        }
        let velocity = |(index, (agent, &wish)): (usize, (&&Agent, &Vec2))| {
            let around =
                (0..9).filter_map(|it| squares.get(&square(agent).saturating_add(IVec2::new(it % 3 - 1, it / 3 - 1))));
            let others = around.flatten().filter(|&&other| other != index && agent.settings.radius > 0.0);
            let mut near =
                Vec::from_iter(others.map(|&other| (agent.foot().distance(agents[other].foot()).to_bits(), other)));
            near.retain(|&(distance, other)| {
                f32::from_bits(distance) < NEIGHBOURHOOD && (agent.foot().y - agents[other].foot().y).abs() < 1.5
            });
            near.sort_unstable();
            let others = near.iter().take(MOST_NEIGHBOURS).map(|&(_, other)| Cow::Owned(agents[other].disc(other)));
            if near.is_empty() {
                return wish;
            }
            // Everyone keeps a little to one side, or two who meet head on would each wait for the other.
            let (wish, speed) = ((wish + wish.perp() * 0.1).to_array().into(), agent.settings.speed as f32);
            let chosen =
                agent.disc(index).compute_avoiding_velocity(&Vec::from_iter(others), &[], wish, speed, dt, &AVOIDANCE);
            Some(Vec2::from(chosen.to_array())).filter(|it| it.is_finite()).unwrap_or_default()
        };
        agents.iter().zip(wishes).enumerate().map(velocity).collect()
    }

    fn follow(&mut self, world: &World) {
        if !self.watch.has_news(world, &[ComponentId::NavAgent]) {
            return;
        }
        let mut before = std::mem::take(&mut self.agents);
        for (entity, settings) in world.enabled_with::<NavAgent>() {
            if self.agents.len() == MAX_AGENTS {
                return self.problems.note(format!("a scene can have {MAX_AGENTS} agents; the rest stand still"));
            }
            let mut agent = before.remove(&entity).unwrap_or_default();
            if std::mem::replace(&mut agent.settings, settings).target != settings.target {
                agent.head_for(settings.target.map(Destination::Entity));
            }
            self.agents.insert(entity, agent);
        }
    }
}
