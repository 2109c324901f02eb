//! An X server of the journey's own.

use std::{process::Command, thread};

use super::{Picture, Process, succeeds};

pub(crate) struct Screen {
    server: Process,
    /// The value for `DISPLAY`.
    pub(crate) display: String,
}

impl Screen {
    pub(crate) fn start() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Process::start(Command::new("Xvfb").args(arguments));
        let display = format!(":{}", server.first_line());
        Self { server, display }
    }

    /// Works the keyboard, the mouse and the windows. Returns whether it could.
    pub(crate) fn xdotool(&self, words: &str) -> bool {
        succeeds(Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display))
    }

    pub(crate) fn capture(&self) -> Picture {
        let output = Command::new("xwd").args(["-root", "-silent", "-display", &self.display]).output().unwrap();
        assert!(output.status.success(), "xwd: {}", String::from_utf8_lossy(&output.stderr));
        let dump = output.stdout;

        // The header's fields are listed in X11's XWDFile.h. A table of colours, 12 bytes each, follows it.
        let field = |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap()) as usize;
        let (header_bytes, width, pixel_bytes, row_bytes) = (field(0), field(4), field(11) / 8, field(12));
        assert_eq!((field(7), field(14)), (0, 0x00ff_0000), "expected blue in the first byte of a pixel");
        let rows = dump[header_bytes + 12 * field(19)..].chunks_exact(row_bytes);
        let pixels = rows.flat_map(|row| row.chunks_exact(pixel_bytes).take(width));
        Picture { width, pixels: pixels.map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect() }
    }
}

impl Drop for Screen {
    /// A server that is killed leaves its socket behind.
    fn drop(&mut self) {
        if !thread::panicking() {
            self.server.stop();
        }
    }
}
