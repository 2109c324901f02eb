//! What only the desktop window can do for its page.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub trait Shell: Send + Sync {
    /// Blocks until the person has chosen. Empty if they cancel.
    fn pick(&self, what: Pick) -> Vec<PathBuf>;
    /// Replaces the window's menus. A choice goes to [`Server::menu_chosen`](crate::Server::menu_chosen).
    fn show_menus(&self, menus: Vec<NativeMenu>);
    fn set_full_screen(&self, is_full: bool);
    /// Has the menus and the title bar match the page.
    fn set_dark(&self, is_dark: bool);
    /// Has the system open `weft://` links with this program.
    fn claim_links(&self) -> Result<(), String>;
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Pick {
    Folder,
    Models,
    Backup,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
pub struct NativeMenu {
    pub label: String,
    /// There is a line between two groups.
    pub groups: Vec<Vec<NativeEntry>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NativeEntry {
    Item(NativeItem),
    Menu(NativeMenu),
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
pub struct NativeItem {
    pub id: String,
    pub label: String,
    /// Such as `Ctrl+Shift+D`. It is only shown: the page handles the keys.
    pub shortcut: Option<String>,
    pub enabled: bool,
    /// Null if it has no mark.
    pub checked: Option<bool>,
}
