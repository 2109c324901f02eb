//! Sequences: entities with a `Step`, compiled to Lua.
//!
//! Each step is one line, and the blocks are jumps. Where a sequence waits is kept in its entity's state and not in a
//! coroutine, so a capsule holds it. Sequences that compile alike, as a prefab's do, are one module.

mod roster;

use std::fmt::Write;

use weft_format::{
    EntityId, ScriptSource,
    schema::{Comparison, ComponentId, Step, StepKind},
};
use weft_runtime::World;

pub(crate) use self::roster::Sequences;

/// What each sequence's module is named from.
pub(crate) const PREFIX: &str = "sequences.";
/// The variable in which `frame.lua` has the sequence's own entity.
pub(crate) const OWN_VARIABLE: &str = "sequence";
const MAX_STEPS: usize = 1000;
const MAX_DEPTH: usize = 32;
/// The engine sends these to one entity each, so a sequence need not look through the others'.
const AIMED_EVENTS: [&str; 7] = ["collision.", "trigger.", "ui.", "nav.", "perception.", "animation.", "timeline."];

pub struct Sequence {
    pub source: ScriptSource,
    /// Each step, with its line.
    pub steps: Vec<(EntityId, u32)>,
    /// The steps that do nothing, each with the reason.
    pub problems: Vec<(EntityId, &'static str)>,
}

struct Writer<'a> {
    world: &'a World,
    lines: Vec<(String, Option<EntityId>)>,
    /// The numbers of the steps that wait.
    waits: Vec<usize>,
    count: usize,
    problems: Vec<(EntityId, &'static str)>,
}

impl Sequence {
    /// The `on` step that an entity is, or is inside.
    pub fn root_of(world: &World, entity: EntityId) -> Option<EntityId> {
        let top = world.tree().lineage(entity).take_while(|&above| world.has(above, ComponentId::Step)).last()?;
        (world.get::<Step>(top)?.kind == StepKind::On && world.tree().parent(top).is_some()).then_some(top)
    }

    /// `root` is from [`Self::root_of`].
    pub fn compile(world: &World, root: EntityId) -> Self {
        let mut writer = Writer { world, lines: Vec::new(), waits: Vec::new(), count: 0, problems: Vec::new() };
        writer.lines.push(("target = entity".to_owned(), Some(root)));
        writer.block(root, 0);

        let event = world.get::<Step>(root).unwrap_or_default().event;
        let (event, is_aimed) = (event.trim(), AIMED_EVENTS.iter().any(|start| event.trim().starts_with(start)));
        let event = if event.is_empty() { "nil".to_owned() } else { quoted(event) };
        let (head, tail) = include_str!("frame.lua").split_once("--steps\n").unwrap_or_default();
        let mut text = format!("local EVENT, IS_AIMED = {event}, {is_aimed}\n\n{head}");
        writer.waits.iter().for_each(|at| _ = writeln!(text, "  if at == {at} then goto after{at} end"));
        let mut steps = Vec::new();
        for (line, (code, step)) in (text.lines().count() as u32 + 1..).zip(writer.lines) {
            let _ = writeln!(text, "  {code}");
            steps.extend(step.map(|step| (step, line)));
        }
        text += tail;
        let module = format!("{PREFIX}{:.12}", blake3::hash(text.as_bytes()).to_hex().as_str());
        Self { source: ScriptSource { module: module.into(), text: text.into() }, steps, problems: writer.problems }
    }

    pub(crate) fn step_at(&self, line: u32) -> Option<EntityId> {
        self.steps.iter().find(|&&(_, own)| own == line).map(|&(step, _)| step)
    }
}

impl Writer<'_> {
    fn block(&mut self, parent: EntityId, depth: usize) {
        let world = self.world;
        let mut steps =
            world.tree().children(Some(parent)).filter_map(|it| Some((it, world.get::<Step>(it)?))).peekable();
        while let Some((entity, step)) = steps.next() {
            if self.count == MAX_STEPS || depth == MAX_DEPTH {
                return self.problems.push((entity, "a sequence can have 1000 steps, 32 deep"));
            }
            self.count += 1;
            let otherwise = steps.next_if(|(_, next)| step.kind == StepKind::If && next.kind == StepKind::Else);
            match lack(&step) {
                Some(problem) => self.problems.push((entity, problem)),
                None => self.step(entity, &step, otherwise.map(|(entity, _)| entity), depth),
            }
        }
    }

    fn step(&mut self, entity: EntityId, step: &Step, otherwise: Option<EntityId>, depth: usize) {
        let Step { kind, count, seconds, offset, loops, .. } = *step;
        let (number, key, (value, unset)) = (self.count, quoted(step.key.trim()), literal(&step.value));
        let offset = format!("{:?}, {:?}, {:?}", offset.x, offset.y, offset.z);
        let target = match step.target {
            _ if step.other => "other".to_owned(),
            Some(target) => format!("world:find_path(\"{target}\")"),
            None => "entity".to_owned(),
        };
        let aimed = |call: String| format!("target = {target} if world:is_alive(target) then {call} end");
        let code = match kind {
            StepKind::If => {
                format!(
                    "if not (world:state_get({key}, {unset}) {} {value}) then goto else{number} end",
                    operator(step.comparison)
                )
            }
            StepKind::Repeat => format!("world:entity_state_set(sequence, \"round{number}\", nil) ::again{number}::"),
            StepKind::Wait => self.pause(number, seconds),
            StepKind::Set => format!("world:state_set({key}, {value})"),
            StepKind::Add => {
                format!("world:state_add({key}, {})", if step.value.trim().is_empty() { "1" } else { &value })
            }
            StepKind::Emit => {
                let value = if step.value.is_empty() { "nil" } else { &value };
                let emit = |to| {
                    format!(
                        "world:emit({}, {{ source = entity, target = {to}, value = {value} }})",
                        quoted(step.event.trim())
                    )
                };
                if target == "entity" { emit("nil") } else { aimed(emit("target")) }
            }
            StepKind::Move => {
                let wait = if seconds > 0.0 { self.pause(number, seconds) } else { String::new() };
                format!("{} {wait}", aimed(format!("move(world, target, {offset}, {seconds:?})")))
            }
            StepKind::Sound => format!("world:play_sound(\"{}\")", step.sound.unwrap_or_default()),
            StepKind::Animate => {
                aimed(format!("world:play_animation(target, {}, 0.2, {loops})", quoted(step.clip.trim())))
            }
            StepKind::Spawn => {
                aimed(format!("world:spawn({}, beside(world, target, {offset}))", quoted(step.prefab.trim())))
            }
            StepKind::Destroy => aimed("world:destroy(target, true)".to_owned()),
            StepKind::On | StepKind::Else => return,
        };
        self.lines.push((code, Some(entity)));
        if matches!(kind, StepKind::If | StepKind::Repeat) {
            self.block(entity, depth + 1);
        }
        let ending = match (kind, otherwise) {
            (StepKind::If, Some(otherwise)) => {
                self.lines.push((format!("goto done{number} ::else{number}::"), None));
                self.lines.push(("target = entity".to_owned(), Some(otherwise)));
                self.block(otherwise, depth + 1);
                format!("::done{number}::")
            }
            (StepKind::If, None) => format!("::else{number}::"),
            (StepKind::Repeat, _) if count < 1.0 => format!("{} goto again{number}", self.pause(number, 0.0)),
            (StepKind::Repeat, _) => {
                format!("if again(world, sequence, \"round{number}\", {}) then goto again{number} end", count.round())
            }
            _ => return,
        };
        self.lines.push((ending, None));
    }

    fn pause(&mut self, number: usize, seconds: f64) -> String {
        self.waits.push(number);
        format!("do return pause(world, sequence, {number}, {seconds:?}) end ::after{number}::")
    }
}

/// Why a step cannot run.
fn lack(step: &Step) -> Option<&'static str> {
    let is_number = literal(&step.value).1 == "0";
    let orders = !matches!(step.comparison, Comparison::Is | Comparison::IsNot);
    Some(match step.kind {
        StepKind::On => "an on step cannot be inside another step",
        StepKind::Else => "an else must come right after an if",
        StepKind::If | StepKind::Set | StepKind::Add if step.key.trim().is_empty() => "it names no state",
        StepKind::If if orders && !is_number => "only numbers are below or above one another",
        StepKind::Add if !is_number && !step.value.trim().is_empty() => "only a number can be added",
        StepKind::Emit if step.event.trim().is_empty() => "it names no event",
        StepKind::Sound if step.sound.is_none() => "it has no sound",
        StepKind::Animate if step.clip.trim().is_empty() => "it names no clip",
        StepKind::Spawn if step.prefab.trim().is_empty() => "it names no prefab",
        _ => return None,
    })
}

fn operator(comparison: Comparison) -> &'static str {
    ["==", "~=", "<", ">", ">=", "<="][comparison as usize]
}

/// A typed value as Lua, and what a state that is not set counts as beside it.
fn literal(text: &str) -> (String, &'static str) {
    let word = text.trim().to_lowercase();
    match (word.parse::<i64>(), word.parse::<f64>()) {
        (Ok(integer), _) => (integer.to_string(), "0"),
        (_, Ok(number)) if number.is_finite() => (format!("{number:?}"), "0"),
        _ if word == "true" || word == "false" => (word, "false"),
        _ => (quoted(text), "\"\""),
    }
}

fn quoted(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '"' | '\\' | '\0'..' ' => format!("\\{:03}", letter as u32),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
