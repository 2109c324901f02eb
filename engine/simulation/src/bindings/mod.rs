//! The `world` that scripts call.
//!
//! Each method is given once, with its signature, what it needs declared and its help. Both Lua's method table and the
//! [`Api`] are made from that, so they cannot differ.

mod animation;
mod classes;
mod components;
mod fields;
mod finding;
mod game;
mod handle;
mod input;
mod life;
mod memory;
mod motion;
mod navigation;
mod packages;
mod physics;
mod players;
mod properties;
mod readings;
mod saved;
mod sound;
mod transforms;
mod ui;
mod values;

use std::{mem, sync::Arc};

use mlua::{AnyUserData, FromLuaMulti, IntoLuaMulti, Lua, MetaMethod, Result, UserDataMethods, UserDataRegistry};
use parking_lot::{Mutex, MutexGuard};
use weft_format::{Capability, schema::ComponentId};
use weft_script::{Api, Method, Section, spend};

pub(crate) use self::{
    handle::{entity_of, handle_of},
    input::move_by_input,
    properties::script_of,
};
use crate::{aspect::Aspect, play::Play, refuse};

/// What any call into the game counts for, in instructions.
const CALL_COST: u64 = 10;
/// Work is charged once it comes to this much, because charging has a cost of its own.
const WORK_BATCH: u64 = 1000;

/// The play, for Lua's callbacks to reach.
#[derive(Clone)]
pub(crate) struct Shared(Arc<Mutex<Box<Play>>>);

impl Shared {
    pub(crate) fn new(play: Play) -> Self {
        Self(Arc::new(Mutex::new(Box::new(play))))
    }

    pub(crate) fn swap(&self, play: &mut Box<Play>) {
        mem::swap(&mut *self.0.lock(), play);
    }

    /// Release it before any script runs.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Box<Play>> {
        self.0.lock()
    }

    /// Serves a script's call, and charges it for the work.
    #[inline]
    fn serve<R>(&self, lua: &Lua, call: impl FnOnce(&mut Play) -> Result<R>) -> Result<R> {
        let Some(mut play) = self.0.try_lock() else { refuse!("the world cannot be used from inside its own methods") };
        let outcome = call(&mut play);
        play.turn.work += CALL_COST;
        if play.turn.work >= WORK_BATCH {
            spend(lua, mem::take(&mut play.turn.work))?;
        }
        outcome
    }
}

/// Its name shows in Lua's errors.
struct World(Shared);

/// What a module must have declared to call a method.
#[derive(Clone, Copy)]
enum Needs {
    Nothing,
    /// The method checks the components that it is given.
    ReadsThose,
    WritesThose,
    ReadsPose,
    WritesPose,
    ReadsBodies,
    WritesControl,
    /// With the words for that.
    Writes(Aspect, &'static str),
}

impl Needs {
    fn text(self) -> &'static str {
        match self {
            Self::Nothing => "",
            Self::ReadsThose => "reads that component",
            Self::WritesThose => "writes that component",
            Self::ReadsPose => "reads RuntimeTransform",
            Self::WritesPose => "writes RuntimeTransform",
            Self::ReadsBodies => "reads RigidBody",
            Self::WritesControl => "writes RuntimePhysicsControl",
            Self::Writes(_, text) => text,
        }
    }

    #[inline]
    fn check(self, play: &Play) -> Result<()> {
        let access = play.turn.access;
        match self {
            Self::Nothing | Self::ReadsThose | Self::WritesThose => Ok(()),
            Self::ReadsPose => access.read(Aspect::Pose),
            Self::WritesPose => access.write(Aspect::Pose),
            Self::ReadsBodies => access.read(Aspect::Schema(ComponentId::RigidBody)),
            Self::WritesControl => access.write(Aspect::PhysicsControl),
            Self::Writes(aspect, _) => access.write(aspect),
        }
    }
}

/// Collects the methods, and with a registry gives them to Lua too.
struct Binder<'a> {
    sections: Vec<Section>,
    registry: Option<&'a mut UserDataRegistry<World>>,
}

impl<'a> Binder<'a> {
    fn bind_all(registry: Option<&'a mut UserDataRegistry<World>>) -> Vec<Section> {
        let mut world = Self { sections: Vec::new(), registry };
        finding::bind(&mut world);
        fields::bind(&mut world);
        game::bind(&mut world);
        life::bind(&mut world);
        memory::bind(&mut world);
        transforms::bind(&mut world);
        motion::bind(&mut world);
        input::bind(&mut world);
        physics::bind(&mut world);
        animation::bind(&mut world);
        sound::bind(&mut world);
        ui::bind(&mut world);
        navigation::bind(&mut world);
        saved::bind(&mut world);
        players::bind(&mut world);
        packages::bind(&mut world);
        world.sections
    }

    fn section(&mut self, title: &'static str, help: &'static str) {
        self.sections.push(Section { title, help, methods: Vec::new() });
    }

    /// `signature` is like `distance(a: Entity, b: Entity) -> number`.
    fn method<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        signature: &'static str,
        needs: Needs,
        help: &'static str,
        call: impl Fn(&Lua, &mut Play, A) -> Result<R> + Send + 'static,
    ) {
        let method = describe(signature, needs, help);
        if let Some(section) = self.sections.last_mut() {
            section.methods.push(method);
        }
        if let Some(registry) = &mut self.registry {
            let capability = Capability::for_method(method.name);
            registry.add_method(method.name, move |lua, World(play), arguments| {
                play.serve(lua, |play| {
                    capability.map_or(Ok(()), |capability| packages::check_grant(lua, play, capability))?;
                    needs.check(play).and_then(|()| call(lua, play, arguments))
                })
            });
        }
    }
}

fn describe(signature: &'static str, needs: Needs, help: &'static str) -> Method {
    let (call, returns) = signature.split_once(" -> ").unwrap_or((signature, ""));
    let (name, parameters) = call.strip_suffix(')').and_then(|call| call.split_once('(')).unwrap_or((call, ""));
    Method { name, parameters, returns, needs: needs.text(), help }
}

/// Teaches Lua the game's types, and makes its `world`.
pub(crate) fn install(lua: &Lua, play: &Shared) -> Result<AnyUserData> {
    values::install(lua)?;
    handle::install(lua, play)?;
    components::install(lua, play)?;
    readings::install(lua, play)?;
    lua.register_userdata_type::<World>(|registry| {
        registry.add_meta_method(MetaMethod::ToString, |_, _, ()| Ok("world"));
        Binder::bind_all(Some(registry));
    })?;
    lua.create_any_userdata(World(play.clone()))
}

/// What scripts can call: the source of the reference page, the LuaLS definitions and the editor's help.
pub fn api() -> Api {
    Api { sections: Binder::bind_all(None), classes: classes::all() }
}
