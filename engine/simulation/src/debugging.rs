//! Ticks that can stop at a breakpoint.
//!
//! Their scripts run on a thread of their own, which a stop blocks. Meanwhile the simulation holds a copy of the game
//! with that tick's writes taken back. So its owner stays alive, and nobody sees half a tick.

use std::{
    collections::BTreeMap,
    mem,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use mlua::Value;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_format::EntityId;
use weft_script::{Attendant, Breakpoint, Debugger, Halt, Resume, StackFrame, Variable, bind};

use crate::{
    Sequence, Simulation,
    bindings::{Shared, entity_of},
    cast::Cast,
    sequence::{OWN_VARIABLE, PREFIX},
};

const STACK_BYTES: usize = 16 << 20;

/// No two stops in a process have one number, whichever games they are in.
static STOPS: AtomicU64 = AtomicU64::new(1);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Breakpoints {
    pub scripts: Vec<ScriptBreakpoints>,
    /// Steps of sequences. One also stops the copies of its sequence.
    pub steps: Vec<EntityId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ScriptBreakpoints {
    pub module: String,
    /// The source that the lines are of. They stop nothing while the game runs another version.
    pub text: String,
    pub lines: Vec<LineBreakpoint>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LineBreakpoint {
    /// From 1. One that has no code stands for the next that has.
    pub line: u32,
    /// A Lua expression that must be true.
    pub condition: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ScriptStop")]
pub struct Stop {
    /// Commands name it, so that one meant for an earlier stop is refused.
    #[ts(type = "number")]
    pub id: u64,
    /// The innermost first.
    pub frames: Vec<StackFrame>,
    /// The running text of each module in the frames.
    pub sources: BTreeMap<String, String>,
}

#[derive(Default)]
pub(crate) struct Debugging {
    debugger: Debugger,
    in_scripts: Vec<Breakpoint>,
    steps: Vec<EntityId>,
    /// Stands in for the cast while that is on the other thread.
    understudy: Option<Cast>,
    running: Option<Running>,
}

/// The other thread. Dropping it lets the scripts there run to their end.
struct Running {
    orders: Sender<Order>,
    news: Mutex<Receiver<News>>,
    stop: Option<Stop>,
    /// The text of each module with breakpoints, as it ran when the tick began.
    texts: BTreeMap<Arc<str>, Arc<str>>,
}

enum Order {
    Resume(Resume),
    Evaluate(usize, String, Sender<Result<Variable, String>>),
}

enum News {
    Stopped(Stop),
    Ended(Box<Cast>),
}

struct Visitor {
    play: Shared,
    orders: Mutex<Receiver<Order>>,
    news: Sender<News>,
}

impl Debugging {
    pub(crate) fn for_successor(self) -> Self {
        Self { in_scripts: self.in_scripts, steps: self.steps, ..Self::default() }
    }
}

impl Simulation {
    pub fn set_breakpoints(&mut self, Breakpoints { scripts, steps }: Breakpoints) {
        let of_script = |ScriptBreakpoints { module, text, lines }| {
            let bound = bind(&text, lines.iter().map(|it| it.line));
            let (module, text) = (Arc::<str>::from(module), Arc::<str>::from(text));
            lines.into_iter().zip(bound).filter_map(move |(LineBreakpoint { condition, .. }, line)| {
                let condition = condition.filter(|condition| !condition.trim().is_empty());
                Some(Breakpoint { module: module.clone(), text: text.clone(), line: line?, condition })
            })
        };
        (self.debugging.in_scripts, self.debugging.steps) = (scripts.into_iter().flat_map(of_script).collect(), steps);
        self.arm();
    }

    /// For each module, the lines whose breakpoints are on the version that runs.
    pub fn bound_breakpoints(&self) -> BTreeMap<String, Vec<u32>> {
        let mut bound = BTreeMap::<_, Vec<_>>::new();
        for Breakpoint { module, text, line, .. } in &self.debugging.in_scripts {
            let running = match &self.debugging.running {
                Some(running) => running.texts.get(module).cloned(),
                None => self.cast.scripts().running_text(module),
            };
            if running.or_else(|| Some(self.world().gameplay().script(module)?.1.text.clone())).as_ref() == Some(text) {
                bound.entry(module.to_string()).or_default().push(*line);
            }
        }
        bound
    }

    /// Where a script is stopped. Everything else reads as it did before that tick.
    pub fn stop(&self) -> Option<&Stop> {
        self.debugging.running.as_ref()?.stop.as_ref()
    }

    /// Runs on from a stop, to the next one or to the end of the tick.
    pub fn resume(&mut self, how: Resume) {
        if self.debugging.running.as_ref().is_some_and(|running| running.orders.send(Order::Resume(how)).is_ok()) {
            self.contain(Self::await_scripts);
        }
    }

    /// An expression's value in a frame of the stop. What it does to the game is taken back.
    pub fn evaluate(&self, frame: usize, expression: &str) -> Result<Variable, String> {
        let (answer, answered) = mpsc::channel();
        self.debugging
            .running
            .iter()
            .for_each(|it| _ = it.orders.send(Order::Evaluate(frame, expression.to_owned(), answer.clone())));
        drop(answer);
        answered.recv().map_err(|_| "no script is stopped")?
    }

    pub(crate) fn is_debugged(&self) -> bool {
        let Debugging { debugger, in_scripts, steps, .. } = &self.debugging;
        Self::CAN_SAVE && (!in_scripts.is_empty() || !steps.is_empty() || debugger.is_armed())
    }

    /// Runs the scripts of a tick, and unless one stops, the rest of it.
    pub(crate) fn debug_scripts(&mut self) {
        self.arm();
        let text = |it: &Breakpoint| Some((it.module.clone(), self.cast.scripts().running_text(&it.module)?));
        let texts = self.debugging.in_scripts.iter().filter_map(text).collect();
        let ((orders, ordered), (tell, news), (hand_over, handed)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let visitor = Arc::new(Visitor { play: self.lent.clone(), orders: Mutex::new(ordered), news: tell.clone() });
        let debugger = self.debugging.debugger.clone();
        let started = thread::Builder::new().name("scripts".to_owned()).stack_size(STACK_BYTES).spawn(move || {
            let mut cast: Box<Cast> = handed.recv().ok()?;
            cast.scripts().attach(&debugger, visitor);
            cast.update();
            cast.scripts().detach();
            tell.send(News::Ended(cast)).ok()
        });
        let understudy = self.debugging.understudy.take().or_else(|| Cast::new(self.lent.clone()).ok());
        let (Ok(_), Some(understudy)) = (started, understudy) else {
            self.with_scripts(Cast::update);
            return self.end_tick();
        };
        self.play.turn.past = Some(Vec::new());
        self.lent.swap(&mut self.play);
        let _ = hand_over.send(Box::new(mem::replace(&mut self.cast, understudy)));
        self.debugging.running = Some(Running { orders, news: Mutex::new(news), stop: None, texts });
        self.await_scripts();
    }

    fn await_scripts(&mut self) {
        let Some(mut running) = self.debugging.running.take() else { return };
        match running.news.get_mut().recv().expect("the thread of the scripts has panicked") {
            News::Stopped(stop) => {
                if running.stop.replace(stop).is_none() {
                    self.show_start_of_tick();
                }
                self.debugging.running = Some(running);
            }
            News::Ended(cast) => {
                self.debugging.understudy = Some(mem::replace(&mut self.cast, *cast));
                self.lent.swap(&mut self.play);
                if running.stop.is_some() {
                    let shown = mem::take(&mut self.lent.lock().world);
                    self.play.world.succeed(&shown);
                }
                self.play.turn.past = None;
                self.end_tick();
            }
        }
    }

    fn show_start_of_tick(&mut self) {
        let mut real = self.lent.lock();
        let Some(mut shown) = real.copy() else { return };
        real.undo_tick_in(&mut shown);
        shown.world.succeed(&real.world);
        shown.clock.ticks -= 1;
        shown.messages = mem::take(&mut real.messages);
        self.play = shown;
    }

    /// A step's line is known only from its sequence as that is now.
    fn arm(&self) {
        let Debugging { debugger, in_scripts, steps, .. } = &self.debugging;
        let of_step = |&step: &EntityId| {
            let Sequence { source, steps, .. } =
                Sequence::compile(self.world(), Sequence::root_of(self.world(), step)?);
            let (_, line) = steps.into_iter().find(|&(own, _)| own == step)?;
            Some(Breakpoint { module: source.module, text: source.text, line, condition: None })
        };
        debugger.set_breakpoints(in_scripts.iter().cloned().chain(steps.iter().filter_map(of_step)).collect());
    }
}

impl Visitor {
    fn step_of(&self, frame: &StackFrame) -> Option<EntityId> {
        let root = frame.locals.iter().find(|local| local.name == OWN_VARIABLE)?.entity?;
        Sequence::compile(&self.play.lock().world, root).step_at(frame.line)
    }
}

impl Attendant for Visitor {
    fn attend(&self, halt: &Halt<'_>) -> Resume {
        let mut frames = halt.stack();
        if let Some(top) = frames.first_mut().filter(|top| top.module.starts_with(PREFIX)) {
            // The lines between steps are nothing that anyone wrote.
            let Some(step) = self.step_of(top) else { return Resume::Into };
            top.step = Some(step);
            top.locals.retain(|local| ["entity", "other"].contains(&local.name.as_str()));
            top.upvalues.clear();
            frames.truncate(1);
        }
        let sources =
            frames.iter().filter_map(|it| Some((it.module.clone(), halt.text(&it.module)?.to_string()))).collect();
        let _ = self.news.send(News::Stopped(Stop { id: STOPS.fetch_add(1, Ordering::Relaxed), frames, sources }));
        for order in self.orders.lock().iter() {
            match order {
                Order::Resume(how) => return how,
                Order::Evaluate(frame, expression, answer) => _ = answer.send(halt.evaluate(frame, &expression)),
            }
        }
        Resume::Continue
    }

    fn shield(&self, evaluate: &mut dyn FnMut()) {
        let turn = self.play.lock().suspend_turn();
        evaluate();
        self.play.lock().resume_turn(turn);
    }

    fn entity(&self, value: &Value) -> Option<(EntityId, String)> {
        entity_of(value).map(|entity| (entity, self.play.lock().label(entity)))
    }
}
