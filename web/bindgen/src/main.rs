//! `cellarium-bindgen WASM FOLDER` writes the module that a browser can load, and the script that loads it.

use std::{env, error::Error};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, wasm, folder] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: cellarium-bindgen WASM FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(wasm).web(true)?.typescript(false);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
