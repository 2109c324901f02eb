//! The metatables that scripts have set, whose fields they can change at any time afterwards.

use mlua::{Function, Lua, Result, Table, Value};

pub(crate) struct Metatables {
    /// Has each as a weak key. The value is `false`, or its `__close` while that is suspended.
    seen: Table,
    do_nothing: Function,
}

impl Metatables {
    pub(super) fn new(lua: &Lua) -> Result<Self> {
        let seen = lua.create_table()?;
        seen.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        Ok(Self { seen, do_nothing: lua.create_function(|_, ()| Ok(()))? })
    }

    /// For `setmetatable` to fill.
    pub(crate) fn seen(&self) -> Table {
        self.seen.clone()
    }

    /// An error from the hook closes the running function's variables while hooks are off, so a `__close` could loop
    /// for ever there.
    pub(super) fn suspend_closing(&self) -> Result<()> {
        self.seen.for_each(|metatable: Table, saved: Value| {
            let close: Value = metatable.raw_get("__close")?;
            if close.is_nil() {
                return Ok(());
            }
            if saved == Value::Boolean(false) {
                self.seen.raw_set(&metatable, close)?;
            }
            metatable.raw_set("__close", &self.do_nothing)
        })
    }

    pub(super) fn resume_closing(&self) -> Result<()> {
        self.seen.for_each(|metatable: Table, saved: Value| {
            if saved == Value::Boolean(false) {
                return Ok(());
            }
            metatable.raw_set("__close", saved)?;
            self.seen.raw_set(metatable, false)
        })
    }

    /// Removes each `__mode` that was added after `setmetatable` had looked.
    pub(crate) fn strengthen(&self) -> Result<()> {
        self.seen.for_each(|metatable: Table, _: Value| metatable.raw_set("__mode", Value::Nil))
    }
}
