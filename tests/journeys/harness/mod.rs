//! People, projects and processes, and ways to wait for them and to look at what they draw.

mod browser;
mod examples;
mod model;
pub(crate) mod ops;
mod person;
mod picture;
mod pixar;
mod process;
mod project;
mod robot;
mod screen;
mod server;
mod tools;
pub(crate) mod usda;
mod waiting;

pub(crate) use self::{
    browser::Window,
    examples::{checkout, example_file},
    model::{mirrored_model, textured_model},
    person::{Person, assert_error, feed, json_of},
    picture::{Picture, TEXTURE_COLORS},
    pixar::{has_usd_core, usd_core},
    process::Process,
    project::{MAIN, Player, Project, assert_close, list, numbers, text, wait_until_level},
    robot::robot_files,
    screen::Screen,
    server::{Api, Server, agent},
    tools::{announce_skip, corpus, executable, has_graphics, has_tools, install, is_there, seeded_random, succeeds},
    waiting::{Check, eventually, same, same_lists},
};
