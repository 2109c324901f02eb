//! `weft-bindgen MODULE FOLDER` writes `engine.js` and `engine_bg.wasm` there.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else { bail!("give a module and a folder") };
    let mut bindgen = Bindgen::new();
    bindgen
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .generate(folder)
}
