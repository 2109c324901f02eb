//! An open project, with no window.
//!
//! An [`Editor`] turns transactions into changes and changes into patches; it has no threads and touches no file but
//! its store, so many can run in one simulation. A [`Project`] puts one in a folder and on the network. The
//! [`commands`] are all that the UI and the command line can ask of a project, and a [`view::View`] is one person's
//! camera, selection and tools.
//!
//! Nothing here knows about Tauri or HTTP.

pub mod commands;
mod editor;
mod error;
mod json;
mod people;
mod project;
mod settings;
mod three_way;
pub mod transaction;
pub mod view;

pub use editor::{
    ChangeKind, Choice, Comparison, Conflict, ConflictKind, Difference, DifferenceKind, Editor, Environment, Feed,
    FieldChange, FieldSources, HiddenEntity, InboxItem, InboxKind, InstanceReport, LayerReport, Lens, Location, Log,
    LogEntry, LongEdit, Message, Passage, Provenance, Review, ReviewNote, ReviewState, SceneReport, ScriptReview,
    Settlement, Side, SourceReport, Target, Thing, Thread, Topic, Undone, VariantSetReport, Way, WorkspaceReport,
};
pub use error::{Error, ErrorCode, Result};
pub use json::{decode_text, from_json, parse_json};
pub use people::{Person, Profile, Role};
pub use project::{Checkup, Folder, FolderLock, JoinProgress, Project, Still, Template, User, When};
pub use settings::{RecentProject, Settings};
pub use weft_import::importable_extensions;
pub use weft_link::find_executable;
