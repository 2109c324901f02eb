//! Some scripts, and a sandbox that follows them as a game would.

use mlua::{FromLuaMulti, Value};
use weft_format::{Gameplay, ScriptId, ScriptSource};
use weft_script::{Fault, Scripts};

pub(crate) struct Project {
    pub(crate) scripts: Scripts,
    pub(crate) gameplay: Gameplay,
}

impl Project {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let mut project = Self { scripts: Scripts::new().unwrap(), gameplay: Gameplay::default() };
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub(crate) fn write(&mut self, name: &str, text: &str) {
        let module = format!("scripts.{name}");
        let unused = (0_u64..).map(|it| ScriptId(it.to_be_bytes())).find(|id| !self.gameplay.scripts.contains_key(id));
        let id = self.gameplay.script(&module).map(|(id, _)| id).or(unused).unwrap();
        self.gameplay.scripts.insert(id, ScriptSource { module: module.into(), text: text.into() });
        self.tick();
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.gameplay.scripts.retain(|_, script| ScriptSource::name_of(&script.module) != Some(name));
        self.tick();
    }

    pub(crate) fn tick(&self) {
        self.scripts.sync(&self.gameplay);
    }

    /// What one update of a module returns.
    pub(crate) fn update<T: FromLuaMulti>(&self, name: &str) -> Result<T, Fault> {
        let module = self.scripts.module(&format!("scripts.{name}"));
        let module = module.unwrap_or_else(|| panic!("{name} does not run: {:?}", self.messages()));
        self.scripts.run(&module, 1, || module.update.call(()))
    }

    pub(crate) fn number(&self, name: &str) -> i64 {
        self.update(name).unwrap()
    }

    pub(crate) fn runs(&self, name: &str) -> bool {
        self.scripts.module(&format!("scripts.{name}")).is_some()
    }

    pub(crate) fn is_resting(&self, name: &str) -> bool {
        self.scripts.is_resting(&self.scripts.module(&format!("scripts.{name}")).unwrap())
    }

    pub(crate) fn messages(&self) -> Vec<String> {
        self.scripts.take_messages(0).iter().map(ToString::to_string).collect()
    }

    #[track_caller]
    pub(crate) fn expect_message(&self, start: &str, words: &str) {
        let messages = self.messages();
        let is_expected = |message: &String| message.starts_with(start) && message.contains(words);
        assert!(messages.len() == 1 && is_expected(&messages[0]), "{messages:#?}");
    }
}

/// A module whose update is `body`, with the same line numbers.
pub(crate) fn system(body: &str) -> String {
    format!("return weft.system('', {{}}, function(...) {body}\nend)")
}

#[track_caller]
pub(crate) fn evaluate<T: FromLuaMulti>(body: &str) -> T {
    Project::new(&[("Main", &system(body))]).update("Main").unwrap()
}

/// Also checks that the sandbox is none the worse for it.
#[track_caller]
pub(crate) fn expect_fault(body: &str, line: u32, words: &str) {
    let healthy = system("local _, sum = pcall(function() return #('ab'):rep(1000) + 1 end) return sum");
    let project = Project::new(&[("Main", &system(body)), ("Healthy", &healthy)]);
    let Err(fault) = project.update::<Value>("Main") else { panic!("no fault in: {body}") };
    let is_expected = fault.file == "Scripts/Main.lua" && fault.line == line && fault.message.contains(words);
    assert!(is_expected, "{body}\ngave {fault}\nand not line {line} with {words:?}");
    assert_eq!(project.number("Healthy"), 2001);
}
