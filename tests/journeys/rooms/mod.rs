//! Playing together.

mod lasting;
mod network;
mod puzzle;
mod replicating;
mod rules;

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};
use weft_room::Content;

use crate::harness::{Project, eventually, numbers, ops::*};

const HERO: &str =
    "return weft.behavior('', { writes = { 'RuntimeTransform', 'RuntimePhysicsControl' } }, function(world, hero, dt)
  world:move_by_input_3d(hero, 5, dt, 5)
end)";

/// A guest's process, which the test plays.
struct Bot(Child);

impl Bot {
    fn join(mut player: Command, name: &str) -> Self {
        let mut bot = Self(
            player
                .args(["--headless", "--steer", "--name", name])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        bot.wait_for("it has a character", |view| view["position"].is_array());
        bot
    }

    fn order(&mut self, order: &Value) -> Value {
        writeln!(self.0.stdin.as_mut().unwrap(), "{order}").unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .expect("the guest has ended")
            .unwrap()
            .parse()
            .unwrap()
    }

    #[track_caller]
    fn wait_for(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(what, || {
            Some(self.order(&json!({}))).filter(&holds).ok_or_else(|| self.order(&json!({})).to_string())
        })
    }

    /// Heads for a point on the ground, until it is there or `is_done`.
    #[track_caller]
    fn walk_until(&mut self, [x, z]: [f64; 2], is_done: impl Fn(&Value) -> bool) {
        let mut push = [0.0; 2];
        for _ in 0..3000 {
            let view = self.push(push);
            let at = numbers(&view["position"]);
            let way = [x - at[0], z - at[2]];
            if is_done(&view) || way[0].hypot(way[1]) < 0.25 {
                return drop(self.push([0.0; 2]));
            }
            // It slows as it comes near, but stays out of the stick's dead zone.
            let distance = way[0].hypot(way[1]);
            push = way.map(|part| part / distance * (distance / 1.5).clamp(0.4, 1.0));
        }
        panic!("it did not get to {x}, {z}: {}", self.order(&json!({})));
    }

    #[track_caller]
    fn walk(&mut self, way: &[[f64; 2]]) {
        way.iter().for_each(|&point| self.walk_until(point, |_| false));
    }

    fn push(&mut self, [x, z]: [f64; 2]) -> Value {
        let [right, left, down, up] = [x, -x, z, -z].map(|part| part.max(0.0));
        self.order(&json!({ "hold": { "pad_left_stick_right": right, "pad_left_stick_left": left, "pad_left_stick_down": down, "pad_left_stick_up": up } }))
    }

    fn interact(&mut self) {
        [1, 1, 0, 0].into_iter().for_each(|amount| drop(self.order(&json!({ "hold": { "e": amount } }))));
        self.wait_for("the host has stored it", |view| view["unanswered"] == 0);
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A floor, on which each player gets a hero at three times their number. `body` is then run as a system.
fn arena(body: &str, ops: &[Value]) -> Project {
    let project = Project::empty();
    let shape = json!({ "shape": "capsule", "size": [0.8, 2, 0.8] });
    project.apply(&[
        add_with("/World/Floor", json!({ "Transform": { "translation": [0, -0.5, 0] }, "Collider": { "shape": "box", "size": [200, 1, 200] } })),
        add_with("/World/Hero", json!({ "RenderShape": shape, "Character": {} })),
        json!({ "op": "script", "module": "Hero", "contents": HERO, "attach": ["/World/Hero"] }),
        make_prefab("/World/Hero"),
        delete("/World/Hero"),
        rules(body),
    ]);
    if !ops.is_empty() {
        project.apply(ops);
    }
    project
}

fn rules(body: &str) -> Value {
    let contents = format!(
        "return weft.system('', {{ writes = {{ 'RuntimeTransform', 'RuntimePhysicsControl', 'UiText', 'Light' }} }}, function(world)
  for join in world:events('player.join') do
    if not world:character(join.player) then
      local options = {{ name = join.value, position = {{ 3 * join.player, 1.1, 0 }}, include_scripts = true }}
      world:set_character(join.player, world:spawn('Prefabs/Hero.usda', options))
    end
  end
  {body}
end)"
    );
    json!({ "op": "script", "module": "Rules", "contents": contents, "attach": ["/World"] })
}

fn lever(at: [f64; 3]) -> Value {
    add_with("/World/Lever", json!({ "Transform": { "translation": at }, "Interactable": { "prompt": "Pull" } }))
}

fn content(project: &Project) -> Content {
    Content::read(project.export("out").parent().unwrap()).unwrap()
}
