//! The command line. Outside programs rely on it: add to it freely, and take nothing away.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};
use weft_core::Template;
use weft_format::Shading;

use crate::{
    agents::McpArguments,
    assets::{AssetCommand, ImportArguments, MaterialCommand},
    comments::CommentAction,
    exporting::ExportArguments,
    gameplay::{BindingCommand, TunableCommand},
    history::{ConflictAction, HistoryAction},
    hosting::PlayArguments,
    layers::LayerCommand,
    level::TileCommand,
    links::{LinkArguments, OpenArguments},
    members::{InviteArguments, MemberAction},
    packages::PackageAction,
    prefabs::{PrefabCommand, VariantCommand},
    rooms::RoomAction,
    runtime::RuntimeAction,
    scenes::SceneAction,
    scripts::ScriptCommand,
    testing::TestArguments,
    workspaces::WorkspaceAction,
};

/// A local-first, collaborative 3D game editor and engine
#[derive(Parser)]
#[command(name = "weft", version)]
pub(crate) struct Arguments {
    /// The project [default: the one around the working directory]
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub(crate) project: Option<PathBuf>,
    /// The workspace [default: the current one]
    #[arg(short, long, global = true, value_name = "NAME")]
    pub(crate) workspace: Option<String>,
    /// The scene or prefab [default: the main one]
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) scene: Option<String>,
    /// Prints one JSON value instead of text
    #[arg(long, global = true)]
    pub(crate) json: bool,
    #[command(subcommand)]
    pub(crate) action: Action,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Makes a project
    New {
        /// A new or empty folder
        dir: PathBuf,
        #[arg(long, value_enum, default_value = "starter")]
        template: TemplateName,
    },
    /// Opens the editor
    Edit {
        /// In a browser tab instead of a window
        #[arg(long)]
        browser: bool,
    },
    /// Runs the editor without a window, until interrupted
    Serve,
    /// Says what is saved and what is synced
    Status,
    /// Applies one transaction, whole or not at all
    Apply {
        /// A JSON file, or - for standard input
        file: PathBuf,
    },
    /// Shows the composed scene, or one subtree
    Inspect {
        /// An entity's path or id
        path: Option<String>,
    },
    /// Adds a model (glTF, USD, FBX, OBJ, or .blend through Blender), an image (PNG, JPEG, WebP, HDR), a sound
    /// (WAV, Ogg Vorbis, FLAC, MP3) or a font (TTF, OTF)
    Import(ImportArguments),
    /// Lists, shows and manages models, images, materials, sounds and fonts
    #[command(subcommand)]
    Asset(AssetCommand),
    /// Adds materials
    #[command(subcommand)]
    Material(MaterialCommand),
    /// Lists, writes and manages Lua scripts
    #[command(subcommand)]
    Script(ScriptCommand),
    /// Lists and sets the values that every script can read
    #[command(subcommand)]
    Tunable(TunableCommand),
    /// Lists and sets the keys and buttons of the game's actions
    #[command(subcommand)]
    Binding(BindingCommand),
    /// Checks the project's files, references, assets, scripts and physics
    Validate,
    /// Makes a game that stands alone, or writes the scene as one file for other tools
    Export(ExportArguments),
    /// Prints a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
    /// Lists the components and their fields
    Schema,
    /// Takes back your last step, and leaves alone what others have written since
    Undo,
    /// Does again what you last undid
    Redo,
    /// Lists what concurrent work has left to settle
    Conflicts {
        #[command(subcommand)]
        action: Option<ConflictAction>,
    },
    /// Says who changed what and when
    Log {
        /// Only the changes to an entity, by path or id; to a script, by its file; or to game.json
        path: Option<String>,
        #[arg(short = 'n', long, default_value = "50")]
        limit: usize,
        /// Leaves out this many of the newest
        #[arg(long, default_value = "0")]
        skip: usize,
    },
    /// Looks at the past, names it, or goes back to it
    #[command(subcommand)]
    History(HistoryAction),
    /// Works on a branch of the project, and reviews and merges it
    #[command(subcommand)]
    Workspace(WorkspaceAction),
    /// Lists, adds and removes scenes
    #[command(subcommand)]
    Scene(SceneAction),
    /// Lists, changes and explains a scene's layers
    #[command(subcommand)]
    Layer(LayerCommand),
    /// Makes, places and manages prefabs
    #[command(subcommand)]
    Prefab(PrefabCommand),
    /// Adds, removes and chooses a prefab's variants
    #[command(subcommand)]
    Variant(VariantCommand),
    /// Lists, paints and erases the cells of a tile layer
    #[command(subcommand)]
    Tiles(TileCommand),
    /// Copies entities, for any scene of any project on this machine
    Copy {
        #[arg(required = true, value_name = "PATH")]
        entities: Vec<String>,
    },
    /// Adds what was last copied, with the prefabs, assets and scripts that it needs
    Paste,
    /// Reads and writes comments
    #[command(subcommand)]
    Comment(CommentAction),
    /// Lists unread replies and review requests
    Inbox,
    /// Makes an invite, or lists or withdraws them
    Invite(InviteArguments),
    /// Copies a project by its invite
    Join {
        ticket: String,
        /// A new or empty folder
        dir: PathBuf,
    },
    /// Exchanges changes with every peer that can be reached
    Sync {
        /// How long to wait for peers; a transfer that is moving is not cut short
        #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
        timeout: f64,
    },
    /// Lists the project's members, changes their roles or removes them
    Members {
        #[command(subcommand)]
        action: Option<MemberAction>,
    },
    /// Prints a weft:// link to the project, or to a workspace, scene, entity, comment or review
    Link(LinkArguments),
    /// Opens a weft:// link in the editor or a player
    Open(OpenArguments),
    /// Writes the project's whole history and assets to one file
    #[command(group = clap::ArgGroup::new("to").required(true))]
    Backup {
        #[arg(group = "to")]
        file: Option<PathBuf>,
        /// The same as FILE
        #[arg(short, long, value_name = "FILE", group = "to")]
        output: Option<PathBuf>,
    },
    /// Makes a copy of a project from a backup
    Restore {
        file: PathBuf,
        /// A new or empty folder
        dir: PathBuf,
    },
    /// Checks every stored change and asset, and gets the damaged ones again from peers
    Doctor {
        /// Changes nothing
        #[arg(long)]
        check: bool,
    },
    /// Draws the scene to a PNG, without a window
    Render {
        #[arg(short, long, value_name = "FILE.png")]
        output: PathBuf,
        #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
        size: [u32; 2],
        /// Looks through this entity's camera [default: the game's camera]
        #[arg(long, value_name = "PATH")]
        camera: Option<String>,
        /// Fills the picture with this entity
        #[arg(long, value_name = "PATH")]
        frame: Option<String>,
        /// Path traces it, with this many samples to a pixel
        #[arg(long, value_name = "SAMPLES")]
        trace: Option<u32>,
        /// What to show of each surface [default: lit]
        #[arg(long, value_enum)]
        shading: Option<ShadingName>,
        /// [default: the scene's]
        #[arg(long, value_parser = ["low", "medium", "high"])]
        quality: Option<String>,
        /// Runs the game for this long first
        #[arg(long, value_name = "SECONDS")]
        play: Option<f64>,
        /// Plays this scenario first, and shows how it ends
        #[arg(long, value_name = "NAME", conflicts_with = "play")]
        scenario: Option<String>,
        /// Shows a capsule's file, or a link to a moment
        #[arg(long, value_name = "CAPSULE", conflicts_with_all = ["play", "scenario"], value_parser = crate::runtime::capsule_source)]
        from: Option<String>,
    },
    /// Runs the game in its own window, following edits live
    Play(PlayArguments),
    /// Plays together
    #[command(subcommand)]
    Room(RoomAction),
    /// Installs gameplay packages, and runs their commands
    #[command(subcommand)]
    Package(PackageAction),
    /// Runs scenarios without a window, and checks what they assert
    Test(TestArguments),
    /// Serves a coding agent over MCP, on standard input and output
    Mcp(McpArguments),
    /// Debugs the games that are running, here or on a peer
    Runtime {
        /// Which player, when there are several
        #[arg(long, global = true, value_name = "ID")]
        runtime: Option<String>,
        #[command(subcommand)]
        action: RuntimeAction,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum TemplateName {
    /// A small lit courtyard with a camera
    Starter,
    /// Just /World
    Empty,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ShadingName {
    Lit,
    Unlit,
    Wireframe,
    Normals,
}

impl From<ShadingName> for Shading {
    fn from(name: ShadingName) -> Self {
        match name {
            ShadingName::Lit => Self::Lit,
            ShadingName::Unlit => Self::Unlit,
            ShadingName::Wireframe => Self::Wireframe,
            ShadingName::Normals => Self::Normals,
        }
    }
}

impl From<TemplateName> for Template {
    fn from(name: TemplateName) -> Self {
        match name {
            TemplateName::Starter => Self::Starter,
            TemplateName::Empty => Self::Empty,
        }
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("expected a number of seconds")
}

pub(crate) fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=8192).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and height from 1 to 8192, such as 1280x720")
}
