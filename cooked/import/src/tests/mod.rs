#[cfg(unix)]
mod blender;
mod cache;
mod clips;
mod cooking;
mod corpus;
mod deforming;
mod extensions;
mod fbx;
mod finishing;
mod fixture;
mod gathering;
mod images;
mod posing;
mod progress;
mod refusals;
mod usd;
