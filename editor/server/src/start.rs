//! The commands that need no project: the start screen's, and those of the window around the editor.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use weft_core::{Error, Folder, JoinProgress, Profile, Project, RecentProject, Result, Settings, Template};
use weft_link::Locator;

use crate::{
    Access, NativeMenu, Pick,
    app::App,
    dispatch::{AppCommand, AppRegistry},
};

const MOST_FOLDERS: usize = 2000;

macro_rules! app_commands {
    ($($name:literal: $type:ty => $output:ty, |$this:pat_param, $app:pat_param| $body:expr;)*) => {
        $(impl AppCommand for $type {
            const NAME: &str = $name;
            type Output = $output;

            fn run(self, $app: &App) -> Result<$output> {
                let $this = self;
                $body
            }
        })*

        pub(crate) fn register_all(registry: &mut impl AppRegistry) {
            $(registry.add_app::<$type>();)*
        }
    };
}

app_commands! {
    "home": Home => HomeReport, |_, app| home(app);
    "setProfile": Profile => Profile, |profile, app| set_profile(app, &profile);
    "prefer": Prefer => (), |Prefer { name, value }, app| Settings::prefer(&app.user.home, name, value);
    "newProject": NewProject => Opened, |NewProject { folder, template }, app| {
        host(app, Project::create(&absolute(&folder)?, template, app.user.clone(), app.runtime.clone())?)
    };
    "joinProject": JoinProject => Opened, |JoinProject { ticket, folder }, app| {
        let (folder, watch) = (absolute(&folder)?, |progress| *app.joining.lock() = progress);
        let joined = Project::join_watched(&folder, &ticket, app.user.clone(), app.runtime.clone(), watch);
        watch(JoinProgress::default());
        host(app, joined?)
    };
    "joinProgress": ReadJoinProgress => JoinProgress, |_, app| Ok(*app.joining.lock());
    "restoreProject": RestoreProject => Opened, |RestoreProject { backup, folder }, app| {
        host(app, Project::restore(&absolute(&backup)?, &absolute(&folder)?, app.user.clone(), app.runtime.clone())?)
    };
    "openLinked": OpenLinked => Opened, |OpenLinked { link }, app| open_linked(app, &link.parse()?);
    "claimLinks": ClaimLinks => (), |_, app| app.shell()?.claim_links().map_err(Error::refused);
    "openProject": OpenProject => Opened, |OpenProject { folder }, app| open(app, &Folder::find(&absolute(&folder)?)?);
    "closeProject": CloseProject => (), |_, app| app.close_project();
    "listFolder": ListFolder => FolderListing, |ListFolder { folder }, _| list(&folder.unwrap_or_else(projects_folder));
    "pick": PickFiles => Vec<PathBuf>, |PickFiles { what }, app| Ok(app.shell()?.pick(what));
    "showMenus": ShowMenus => (), |ShowMenus { menus }, app| app.shell().map(|shell| shell.show_menus(menus));
    "darken": Darken => (), |Darken { on }, app| app.shell().map(|shell| shell.set_dark(on));
    "fullScreen": FullScreen => (), |FullScreen { on }, app| app.shell().map(|shell| shell.set_full_screen(on));
}

#[derive(Deserialize, TS)]
pub(crate) struct Prefer {
    name: String,
    value: Option<String>,
}

#[derive(Deserialize, TS)]
pub(crate) struct ShowMenus {
    menus: Vec<NativeMenu>,
}

#[derive(Deserialize, TS)]
pub(crate) struct Darken {
    on: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct FullScreen {
    on: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct Home {}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct HomeReport {
    profile: Profile,
    recent: Vec<RecentProject>,
    /// The open project's folder.
    open: Option<PathBuf>,
    /// Where new projects go unless told otherwise.
    projects_folder: PathBuf,
    native_dialogs: bool,
    preferences: BTreeMap<String, String>,
}

#[derive(Deserialize, TS)]
pub(crate) struct NewProject {
    folder: PathBuf,
    template: Template,
}

#[derive(Deserialize, TS)]
pub(crate) struct JoinProject {
    ticket: String,
    folder: PathBuf,
}

#[derive(Deserialize, TS)]
pub(crate) struct ReadJoinProgress {}

#[derive(Deserialize, TS)]
pub(crate) struct RestoreProject {
    backup: PathBuf,
    folder: PathBuf,
}

/// Opens this person's copy of the project that a link names.
#[derive(Deserialize, TS)]
pub(crate) struct OpenLinked {
    link: String,
}

#[derive(Deserialize, TS)]
pub(crate) struct ClaimLinks {}

#[derive(Deserialize, TS)]
pub(crate) struct OpenProject {
    folder: PathBuf,
}

#[derive(Deserialize, TS)]
pub(crate) struct CloseProject {}

#[derive(Serialize, TS)]
pub(crate) struct Opened {
    /// If set, another process has the project open, and the UI should go there.
    url: Option<String>,
}

#[derive(Deserialize, TS)]
pub(crate) struct ListFolder {
    folder: Option<PathBuf>,
}

#[derive(Serialize, TS)]
pub(crate) struct FolderListing {
    folder: PathBuf,
    parent: Option<PathBuf>,
    folders: Vec<FolderEntry>,
}

#[derive(Serialize, TS)]
pub(crate) struct FolderEntry {
    name: String,
    path: PathBuf,
    project: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct PickFiles {
    what: Pick,
}

fn home(app: &App) -> Result<HomeReport> {
    let settings = Settings::load(&app.user.home)?;
    Ok(HomeReport {
        profile: settings.profile(&app.user.home),
        recent: settings.recent.into_iter().filter(|recent| Folder::is_project(&recent.folder)).collect(),
        open: app.project().ok().map(|project| project.folder().root().to_owned()),
        projects_folder: projects_folder(),
        preferences: settings.preferences,
        native_dialogs: app.shell.get().is_some(),
    })
}

fn set_profile(app: &App, profile: &Profile) -> Result<Profile> {
    let profile = Settings::set_profile(&app.user.home, profile)?;
    app.project().ok().map(|project| project.publish_profile()).transpose()?;
    Ok(profile)
}

fn open(app: &App, folder: &Folder) -> Result<Opened> {
    if app.project().is_ok_and(|open| open.folder() == folder) {
        return Ok(Opened { url: None });
    }
    match Access::lasting(folder)? {
        Access::Held(lock) => host(app, Project::open_early(lock, app.user.clone(), app.runtime.clone())?),
        Access::Guest(remote) => Ok(Opened { url: Some(remote.url()) }),
    }
}

fn open_linked(app: &App, link: &Locator) -> Result<Opened> {
    if app.project().is_ok_and(|open| open.folder().history_id() == Ok(link.project)) {
        return Ok(Opened { url: None });
    }
    open(app, &Settings::load(&app.user.home)?.find_copy(link.project)?)
}

fn host(app: &App, project: Arc<Project>) -> Result<Opened> {
    app.host(project).map(|()| Opened { url: None })
}

/// Lists the nearest folder that exists, so that a place which is yet to be made can still be browsed from.
fn list(folder: &Path) -> Result<FolderListing> {
    let wanted = absolute(folder)?;
    let folder = wanted.ancestors().find(|folder| folder.is_dir()).unwrap_or(&wanted);
    let entries = fs::read_dir(folder).map_err(|error| Error::io(folder, error))?.flatten();
    let entry = |entry: fs::DirEntry| {
        let (name, path) = (entry.file_name().into_string().ok()?, entry.path());
        (!name.starts_with('.') && path.is_dir()).then(|| FolderEntry {
            name,
            project: Folder::is_project(&path),
            path,
        })
    };
    let mut folders: Vec<FolderEntry> = entries.filter_map(entry).take(MOST_FOLDERS).collect();
    folders.sort_by_key(|entry| entry.name.to_lowercase());
    Ok(FolderListing { folder: folder.to_owned(), parent: folder.parent().map(Path::to_owned), folders })
}

fn projects_folder() -> PathBuf {
    dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("Weft")
}

/// A path as someone typed it into the UI.
fn absolute(path: &Path) -> Result<PathBuf> {
    let path =
        path.strip_prefix("~").ok().zip(dirs::home_dir()).map_or(path.to_owned(), |(rest, home)| home.join(rest));
    if path.is_absolute() {
        return Ok(path);
    }
    Err(Error::invalid(format!("give the folder's full path, such as {}", projects_folder().join(path).display())))
}
