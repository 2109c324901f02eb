//! Weft's USD as other tools see it, and other tools' USD as Weft sees it.

mod comparison;
mod exporting;
mod gameplay;
mod importing;
mod nodes;
