//! A deterministic Lua sandbox, and its modules.
//!
//! [`Scripts`] holds one Lua state. It follows a project's texts, turns them into [`Module`]s, and runs calls into them
//! under a budget, so that whatever a script does ends in a result or a [`Fault`]. [`check`] does the same for an
//! editor, with no game. An [`Api`] describes what scripts can call.
//!
//! This crate knows nothing of worlds: its user passes one to the functions of a module.

mod api;
mod bytecode;
mod check;
mod console;
mod debugger;
mod examples;
mod fault;
mod keeping;
mod library;
mod loader;
mod meter;
mod module;
mod property;
mod scripts;
mod shelf;
mod toolbox;
mod vector;

pub use api::{Api, ApiEntry, ApiEntryKind, Class, Field, Method, Section};
pub use check::{Checked, check, syntax_error};
pub use debugger::{Attendant, Breakpoint, Debugger, Halt, Resume, StackFrame, Variable, bind};
pub use examples::{EXAMPLES, Example};
pub use fault::{Fault, Place};
pub use meter::spend;
pub use module::{Module, ModuleKind, Query};
pub use property::{DeclaredProperty, PropertyKind};
pub use scripts::{SavedScripts, Scripts};
pub use toolbox::Toolbox;
pub use vector::Vector;

type Result<T, E = mlua::Error> = std::result::Result<T, E>;
