//! Scripts, their properties, tunables and bindings.

mod apart;
mod history;
mod ops;
mod references;
mod review;

use serde_json::{Value as Json, json};

use crate::{conflicts::pair, team::*};

const MOVER: &str = r#"local function pace()
  return 1
end

local function height()
  return 0
end

return weft.behavior("scripts.Mover", {
  properties = { speed = { type = "number", default = 1 }, goal = { type = "entity" } },
}, function(world, entity, dt, script)
  world:translate(entity, pace() * dt, height(), 0)
end)
"#;

pub(crate) fn write(name: &str, contents: &str) -> Json {
    json!({ "op": "script", "module": name, "contents": contents })
}

pub(crate) fn attach(name: &str, entity: &str) -> Json {
    json!({ "op": "script", "module": name, "attach": [entity] })
}

pub(crate) fn rename_script(name: &str, to: &str) -> Json {
    json!({ "op": "script", "action": "rename", "module": name, "to": to })
}

pub(crate) fn delete_script(name: &str, force: bool) -> Json {
    json!({ "op": "script", "action": "delete", "module": name, "force": force })
}

pub(crate) fn property(entity: &str, name: &str, value: Json) -> Json {
    set(entity, "Script.properties", json!({ name: value }))
}

pub(crate) fn tunable(name: &str, value: Json) -> Json {
    json!({ "op": "tunable", "name": name, "value": value })
}

pub(crate) fn binding(action: &str, controls: Json) -> Json {
    json!({ "op": "binding", "action": action, "controls": controls })
}

/// Two people who share [`MOVER`], which `/World/X` runs and `/World/Y` does not.
fn scripted() -> [Peer; 2] {
    let [mut a, mut b] = pair(["/World/X", "/World/Y"]);
    assert_eq!(a.apply([write("Mover", MOVER), attach("Mover", "/World/X")]), [""; 0]);
    sync(&mut a, &mut b);
    [a, b]
}

/// [`MOVER`] with other results for its two functions.
fn mover(pace: &str, height: &str) -> String {
    MOVER.replace("return 1\n", &format!("return {pace}\n")).replace("return 0\n", &format!("return {height}\n"))
}

impl Peer {
    /// Each script's module and text, in order of module.
    fn sources(&mut self) -> Vec<(String, String)> {
        let here = self.here();
        let scripts = self.editor.stage(here).unwrap().scene().gameplay().scripts.values();
        let mut sources: Vec<_> = scripts.map(|it| (it.module.to_string(), it.text.to_string())).collect();
        sources.sort();
        sources
    }

    fn modules(&mut self) -> Vec<String> {
        self.sources().into_iter().map(|(module, _)| module).collect()
    }

    fn source(&mut self, name: &str) -> String {
        let module = format!("scripts.{}", name.trim_start_matches("scripts."));
        self.sources().into_iter().find(|(other, _)| *other == module).unwrap().1
    }

    fn replace_in_mover(&mut self, old: &str, new: &str) {
        let text = self.source("Mover");
        assert!(text.contains(old), "{old:?} is not in {text}");
        self.apply([write("Mover", &text.replacen(old, new, 1))]);
    }

    fn tunables(&mut self) -> Json {
        let tunables = &self.editor.content(self.editor.current()).unwrap().settings().tunables;
        tunables.iter().map(|(name, value)| (name.to_string(), value.to_json())).collect()
    }
}
