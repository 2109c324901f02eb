//! People, projects and processes, and ways to wait for them and to look at what they draw.

mod browser;
mod model;
pub(crate) mod ops;
mod person;
mod picture;
mod process;
mod project;
mod server;
mod tools;
mod waiting;

pub(crate) use self::{
    browser::Window,
    model::textured_model,
    person::{Person, assert_error, feed, json_of},
    picture::{Screen, TEXTURE_COLORS},
    process::Process,
    project::{Project, numbers, text, wait_until_level},
    server::Api,
    tools::{executable, has_graphics, has_tools, is_there, seeded_random, succeeds},
    waiting::{Check, eventually, same, same_lists},
};
