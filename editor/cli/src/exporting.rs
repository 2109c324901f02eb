//! `weft export`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use weft_core::{
    Error, Result,
    commands::{ExportGame, ExportUsdz, ExportedGame, GameTarget, Platform},
};

use crate::context::{Context, absolute};

const MOST_SIZES_SHOWN: usize = 10;

#[derive(Args)]
pub(crate) struct ExportArguments {
    #[arg(long, value_enum)]
    target: ExportTarget,
    /// For a native game: linux, macos or windows, perhaps with -x86_64 or -aarch64 [default: this machine's]
    #[arg(long, value_parser = Platform::find)]
    platform: Option<Platform>,
    /// For a game, a folder or a .zip; for usdz, the file or a folder to put it in
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum ExportTarget {
    /// A folder with one executable and its content
    Native,
    /// A static site
    Web,
    /// An OpenUSD package, with the scene's layers, prefabs, models and textures
    Usdz,
}

impl Context {
    pub(crate) fn export(&mut self, ExportArguments { target, platform, output }: ExportArguments) -> Result<()> {
        let output = absolute(&output)?;
        let target = match target {
            ExportTarget::Native => GameTarget::Native,
            ExportTarget::Web => GameTarget::Web,
            ExportTarget::Usdz if platform.is_some() => return Err(Error::invalid("--platform is for a native game")),
            ExportTarget::Usdz => {
                let exported = self.call(ExportUsdz { output })?;
                self.output.warn(&exported.warnings);
                return self.output.print(&exported, |exported| format!("Wrote {}.", exported.entry.display()));
            }
        };
        let exported = self.call(ExportGame { target, platform, output })?;
        self.output.warn(&exported.warnings);
        self.output.print(&exported, describe)
    }
}

fn describe(ExportedGame { entry, sizes, left_out, .. }: &ExportedGame) -> String {
    let line = |bytes: u64, name: &str| format!("{:>9.2} MB  {name}\n", bytes as f64 / 1e6);
    let (shown, rest) = sizes.split_at(sizes.len().min(MOST_SIZES_SHOWN));
    let mut text = String::from_iter(shown.iter().map(|share| line(share.bytes, &share.name)));
    text.extend(
        (!rest.is_empty()).then(|| line(rest.iter().map(|share| share.bytes).sum(), &format!("{} more", rest.len()))),
    );
    text.extend(
        (!left_out.is_empty()).then(|| format!("Left out as unused: {}. --json lists them.\n", left_out.len())),
    );
    format!("{text}Wrote {}.", entry.display())
}
