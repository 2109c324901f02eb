//! The engine as a WebAssembly module. `ui/player` is the page around it, and `packaging/web` builds both.
//!
//! The page owns the clock, the input, the speakers and the storage, and calls in once a frame.

#![cfg(target_family = "wasm")]

mod live;

use std::{collections::HashMap, time::Duration};

use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, console};
use weft_audio::Mixer;
use weft_follow::Fault;
use weft_format::{ScriptMessageKind, Viewpoint, live::Following};
use weft_game::Game;
use weft_pack::Pack;
use weft_render::{Renderer, Screen, Shot};
use weft_room::Visitor;

use crate::live::Live;

/// Lua's C has libc's allocator, and two allocators cannot share one memory.
#[global_allocator]
static ALLOCATOR: libc_alloc::LibcAlloc = libc_alloc::LibcAlloc;

/// The files of an export, as they are downloaded.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(HashMap<String, Vec<u8>>);

#[wasm_bindgen]
pub struct Display {
    screen: Screen,
    renderer: Renderer,
    /// How a scene with no camera is seen.
    framing: Option<Viewpoint>,
}

#[wasm_bindgen]
pub struct Player {
    source: Source,
    mixer: Option<Mixer>,
}

enum Source {
    Exported(Box<Pack>, Box<Game>),
    Live(Box<Live>),
    Room(Box<Visitor>),
}

/// Call it once libc has started.
#[wasm_bindgen]
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| console::error_1(&panic.to_string().into())));
}

impl Source {
    fn game(&mut self) -> &mut Game {
        match self {
            Self::Exported(_, game) => game,
            Self::Live(live) => &mut live.session.game,
            Self::Room(visitor) => &mut visitor.game,
        }
    }

    fn pack(&self) -> Result<&Pack, JsError> {
        if let Self::Exported(pack, _) = self { Ok(pack) } else { Err(JsError::new("this game is live")) }
    }
}

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, file: String, bytes: Vec<u8>) {
        self.0.insert(file, bytes);
    }
}

#[wasm_bindgen]
impl Display {
    pub async fn open(canvas: HtmlCanvasElement, uses_webgpu: bool) -> Result<Self, JsError> {
        let screen = Screen::on_canvas(canvas, uses_webgpu).await?;
        Ok(Self { renderer: Renderer::new(screen.gpu()), screen, framing: None })
    }

    pub fn draw(&mut self, player: &mut Player, width: u32, height: u32) -> Result<(), JsError> {
        let game = player.source.game();
        let (changes, effects) = (game.take_changed(), game.effects([width, height]));
        let (world, loaded) = (game.world(), game.simulation().loaded());
        let everything = || Viewpoint::framing(world.overview(loaded), f64::from(width) / f64::from(height));
        let viewpoint = game.viewpoint().unwrap_or_else(|| *self.framing.get_or_insert_with(everything));
        self.renderer.update(loaded, &changes);
        let shot = Shot { effects, ..Shot::new(viewpoint, [width, height], world.environment()) };
        Ok(self.renderer.present(&mut self.screen, &shot)?)
    }

    /// For when the player has started again.
    pub fn clear(&mut self) {
        (self.renderer, self.framing) = (Renderer::new(self.screen.gpu()), None);
    }
}

#[wasm_bindgen]
impl Player {
    #[wasm_bindgen(constructor)]
    pub fn new(Files(files): Files) -> Result<Self, JsError> {
        let pack = Pack::open(move |file| files.get(file).cloned().ok_or_else(|| "it is not there".to_owned()))?;
        let game = Box::new(pack.start(None)?);
        Ok(Self { source: Source::Exported(Box::new(pack), game), mixer: None })
    }

    pub fn restart(&mut self, scene: Option<String>) -> Result<(), JsError> {
        (*self.source.game(), self.mixer) = (self.source.pack()?.start(scene.as_deref())?, None);
        Ok(())
    }

    pub fn advance(&mut self, seconds: f64) -> Result<(), JsError> {
        let messages = match &mut self.source {
            Source::Exported(pack, game) => {
                game.advance(Duration::try_from_secs_f64(seconds).unwrap_or_default());
                pack.answer(game)?;
                game.take_messages()
            }
            Source::Live(live) => {
                live.session.advance();
                live.session.take_messages()
            }
            Source::Room(visitor) => {
                visitor.advance(Duration::try_from_secs_f64(seconds).unwrap_or_default());
                visitor.take_refusals().iter().for_each(|why| console::warn_1(&why.into()));
                visitor.game.take_messages()
            }
        };
        for message in messages {
            let write = match message.kind {
                ScriptMessageKind::Print => console::log_1,
                ScriptMessageKind::Warning => console::warn_1,
                ScriptMessageKind::Error => console::error_1,
            };
            write(&message.to_string().into());
        }
        Ok(())
    }

    /// The next frames of sound, with left and right in turn. `rate` must stay the same.
    pub fn mix(&mut self, rate: u32, count: usize) -> Vec<f32> {
        let (mixer, mut frames) = (self.mixer.get_or_insert_with(|| Mixer::new(rate)), vec![[0.0; 2]; count]);
        mixer.follow(&self.source.game().soundscape());
        mixer.render(&mut frames);
        frames.into_flattened()
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.source.game().set_paused(is_paused);
    }

    pub fn has_quit(&mut self) -> bool {
        self.source.game().simulation().has_quit()
    }

    pub fn wants_pointer(&mut self) -> bool {
        self.source.game().simulation().is_pointer_locked()
    }

    pub fn ticks(&mut self) -> f64 {
        self.source.game().simulation().ticks() as f64
    }

    pub fn take_saved(&mut self) -> Option<String> {
        self.source.game().take_saved()
    }

    pub fn restore_saved(&mut self, text: &str) -> Result<(), JsError> {
        self.source.game().restore_saved(text).map_err(|why| JsError::new(&why))
    }

    /// Gives the report, as JSON.
    pub fn run_scenario(&self, text: &str) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.source.pack()?.run_scenario(text).map_err(|why| JsError::new(&why))?)?)
    }
}

/// For a game that follows an editor, or plays in a room.
#[wasm_bindgen]
impl Player {
    pub fn following(workspace: Option<String>, scene: Option<String>, version: Option<String>) -> Self {
        Self {
            source: Source::Live(Box::new(Live::new(Following { workspace, scene, version, headless: false }))),
            mixer: None,
        }
    }

    pub fn visiting(name: String) -> Self {
        Self { source: Source::Room(Box::new(Visitor::new(name, |_| None))), mixer: None }
    }

    pub fn connect(&mut self) {
        match &mut self.source {
            Source::Live(live) => live.connect(),
            Source::Room(visitor) => visitor.connect(),
            Source::Exported(..) => {}
        }
    }

    pub fn disconnect(&mut self) {
        match &mut self.source {
            Source::Live(live) => live.session.disconnect(),
            Source::Room(visitor) => visitor.disconnect(),
            Source::Exported(..) => {}
        }
    }

    pub fn hear(&mut self, message: &[u8]) -> Result<(), JsError> {
        let outcome = match (&mut self.source, message.split_first_chunk()) {
            (Source::Live(live), _) => live.hear(message),
            (Source::Room(visitor), Some((&channel, frame))) => {
                visitor.hear(u32::from_le_bytes(channel), frame).map_err(Fault::Refused)
            }
            _ => Err(Fault::Malformed),
        };
        outcome.map_err(|fault| match fault {
            Fault::Malformed => JsError::new("the editor and this player are different versions of Weft"),
            Fault::Refused(reason) => JsError::new(&reason),
        })
    }

    pub fn take_outgoing(&mut self) -> Option<Vec<u8>> {
        match &mut self.source {
            Source::Live(live) => live.take_outgoing(),
            Source::Room(visitor) => {
                visitor.take_outgoing().map(|(channel, frame)| [&channel.to_le_bytes(), &frame[..]].concat())
            }
            Source::Exported(..) => None,
        }
    }

    /// The game's name, once its scene and models have come.
    pub fn ready_title(&self) -> Option<String> {
        let title = match &self.source {
            Source::Live(live) => live.session.title().filter(|_| !live.session.is_loading()),
            Source::Room(visitor) => visitor.scene().and(visitor.title()),
            Source::Exported(..) => None,
        };
        title.map(str::to_owned)
    }
}

/// As [`weft_game::Devices`] takes them.
#[wasm_bindgen]
impl Player {
    pub fn control(&mut self, name: &str, amount: f64) {
        self.source.game().devices().set(name, amount);
    }

    pub fn point(&mut self, x: f64, y: f64, width: f64, height: f64) {
        self.source.game().devices().point([x, y], [width, height]);
    }

    pub fn move_mouse(&mut self, right: f64, down: f64) {
        self.source.game().devices().move_mouse([right, down]);
    }

    pub fn touch(&mut self, finger: u32, is_down: bool, x: f64, y: f64, width: f64, height: f64) {
        self.source.game().devices().touch(finger.into(), is_down.then_some([x, y]), [width, height]);
    }

    pub fn type_text(&mut self, text: &str) {
        self.source.game().devices().type_text(text);
    }

    pub fn scroll(&mut self, notches: f64) {
        self.source.game().devices().scroll(notches);
    }

    pub fn resize(&mut self, width: f64, height: f64) {
        self.source.game().devices().resize([width, height]);
    }

    pub fn release_all(&mut self) {
        self.source.game().devices().release_all();
    }
}
