//! Typing in scripts. A yrs document stands in for each page's.

mod alone;
mod together;

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use serde_json::{Value as Json, json};
use weft_format::ScriptId;
use yrs::{ClientID, Doc, GetString, OffsetKind, Options, Text, Transact, Update, updates::decoder::Decode};

use crate::window::Window;

/// Long enough for typing to be checked and stored.
const REST: Duration = Duration::from_secs(1);

/// A window with its first script open.
struct Page {
    window: Window,
    script: ScriptId,
    document: Doc,
    epoch: Json,
    /// How many of the window's events it has followed.
    followed: usize,
}

impl Page {
    fn with_text(text: &str) -> Self {
        let mut window = Window::open();
        window.apply(None, json!({ "op": "script", "module": "scripts.Act", "contents": text }));
        Self::of(window)
    }

    fn of(mut window: Window) -> Self {
        let script = serde_json::from_value(window.state["scripts"]["scripts"][0]["id"].clone()).unwrap();
        window.send(json!({ "type": "openScript", "script": script }));
        let mut page = Self { window, script, document: Doc::new(), epoch: Json::Null, followed: 0 };
        page.follow();
        page
    }

    fn follow(&mut self) {
        self.window.refresh();
        for event in &self.window.log[self.followed..] {
            let update = match event["type"].as_str().unwrap() {
                "scriptOpened" => {
                    (self.document, self.epoch) = (new_document(), event["epoch"].clone());
                    &event["state"]
                }
                "scriptUpdate" => &event["update"],
                _ => continue,
            };
            let bytes: Vec<u8> = serde_json::from_value(update.clone()).unwrap();
            self.document.transact_mut().apply_update(Update::decode_v1(&bytes).unwrap()).unwrap();
        }
        self.followed = self.window.log.len();
    }

    /// With all that has arrived.
    fn text(&mut self) -> String {
        self.follow();
        self.shown()
    }

    fn shown(&self) -> String {
        self.document.get_or_insert_text("source").get_string(&self.document.transact())
    }

    /// Replaces the first `old`, or with an empty one adds to the end. It does not wait for what others have typed.
    fn replace(&mut self, old: &str, new: &str) {
        let (before, units) = (self.shown(), |text: &str| text.encode_utf16().count() as u32);
        let at = units(&before[..if old.is_empty() { before.len() } else { before.find(old).unwrap() }]);
        let text = self.document.get_or_insert_text("source");
        let mut transaction = self.document.transact_mut();
        text.remove_range(&mut transaction, at, units(old));
        text.insert(&mut transaction, at, new);
        let update = transaction.encode_update_v1();
        drop(transaction);
        self.send_update(&update);
    }

    fn append(&mut self, text: &str) {
        self.replace("", text);
    }

    fn send_update(&mut self, update: &[u8]) {
        let input = json!({ "type": "scriptUpdate", "script": self.script, "epoch": self.epoch, "update": update });
        self.window.send(input);
    }

    /// Waits for a peer's typing.
    #[track_caller]
    fn until_text(&mut self, is_done: impl Fn(&str) -> bool) {
        while !is_done(&self.text()) {
            let followed = self.followed;
            self.window.until(|window| window.log.len() > followed);
        }
    }

    /// In the current workspace.
    fn stored(&self) -> String {
        let mut editor = self.window.project().editor().unwrap();
        let workspace = editor.current();
        editor.content(workspace).unwrap().scripts().text(self.script).to_string()
    }
}

fn new_document() -> Doc {
    static NEXT_CLIENT: AtomicU64 = AtomicU64::new(1);
    let options = Options::with_client_id(ClientID::new(NEXT_CLIENT.fetch_add(1, Ordering::Relaxed)));
    Doc::with_options(Options { offset_kind: OffsetKind::Utf16, skip_gc: true, ..options })
}
