//! The built program, from outside. It is one test binary, since each one links Bevy again.
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests may use files and threads"))]
#![cfg(test)]

mod command_line;
mod desktop;
mod device;
mod formulas;
mod looks;
mod lost_device;
mod manual;
mod pictures;
mod reference_pictures;
mod samples;
mod sharing;
mod tables;
mod window;

use std::{
    io::Write,
    path::Path,
    process::{Command, Output, Stdio},
};

/// The program with `arguments`, which are split at spaces, and with no display.
fn cellarium(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cellarium"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    // These would lead past a test's own home folder, to the developer's settings and unsaved work.
    command.env_remove("XDG_CONFIG_HOME").env_remove("XDG_DATA_HOME");
    command
}

fn output(folder: &Path, arguments: &str, input: &str) -> Output {
    let mut command = cellarium(folder, arguments);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// What a run that must succeed prints.
fn printed(folder: &Path, arguments: &str, input: &str) -> String {
    let output = output(folder, arguments, input);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Pixels in sRGB.
#[derive(PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn decode(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgb);
        Self { width: frame.width as usize, pixels: bytes.as_chunks().0.to_vec() }
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    /// The share of the pixels that `is_wanted` picks.
    fn share(&self, is_wanted: impl Fn([u8; 3]) -> bool) -> f32 {
        self.pixels.iter().filter(|&&pixel| is_wanted(pixel)).count() as f32
            / self.pixels.len() as f32
    }

    /// The mean difference of a channel from `other`.
    fn difference(&self, other: &Self) -> f32 {
        let pairs = self.pixels.as_flattened().iter().zip(other.pixels.as_flattened());
        pairs.map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / (3 * self.pixels.len()) as f32
    }
}
