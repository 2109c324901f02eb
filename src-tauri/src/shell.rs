//! The system's dialogs, and the window itself, as the page asks for them.

use std::{
    path::PathBuf,
    sync::{Mutex, PoisonError, Weak},
};

use tauri::{Theme, Webview, WebviewWindow, window::Color};
use tauri_plugin_deep_link::DeepLinkExt;
use tauri_plugin_dialog::DialogExt;
use weft_server::{NativeMenu, Pick, Server, Shell};

use crate::{BACKGROUND, menus::MenuBar};

pub(crate) struct Desktop {
    window: WebviewWindow,
    menus: Mutex<MenuBar>,
}

impl Desktop {
    /// It must be called on the main thread.
    pub(crate) fn new(window: WebviewWindow, server: Weak<Server>) -> tauri::Result<Self> {
        window.on_menu_event(move |_, event| {
            server.upgrade().inspect(|server| server.menu_chosen(event.id.0));
        });
        #[cfg(target_os = "linux")]
        crate::menus::leave_keys_to_the_page(&window.gtk_window()?);
        Ok(Self { window, menus: Mutex::default() })
    }
}

impl Shell for Desktop {
    fn pick(&self, what: Pick) -> Vec<PathBuf> {
        let dialog = self.window.dialog().file().set_parent(&self.window);
        let picked = match what {
            Pick::Folder => dialog.blocking_pick_folder().map(|folder| vec![folder]),
            Pick::Backup => dialog.blocking_pick_file().map(|file| vec![file]),
            Pick::Models => {
                // GTK's filters mind the letter case.
                let lower = weft_core::importable_extensions();
                let upper: Vec<String> = lower.iter().map(|extension| extension.to_uppercase()).collect();
                let extensions: Vec<&str> = lower.into_iter().chain(upper.iter().map(String::as_str)).collect();
                dialog.add_filter("Models and images", &extensions).blocking_pick_files()
            }
        };
        picked.into_iter().flatten().filter_map(|path| path.into_path().ok()).collect()
    }

    fn show_menus(&self, menus: Vec<NativeMenu>) {
        if let Err(error) = self.menus.lock().unwrap_or_else(PoisonError::into_inner).show(&self.window, &menus) {
            tracing::warn!("cannot show the menus: {error}");
        }
    }

    fn set_dark(&self, is_dark: bool) {
        let (theme, background) =
            if is_dark { (Theme::Dark, BACKGROUND) } else { (Theme::Light, Color(255, 255, 255, 255)) };
        // GTK's menu bar shows the window's own background. The page's may have to stay see-through.
        let frame = AsRef::<Webview>::as_ref(&self.window).window();
        if let Err(error) = frame.set_theme(Some(theme)).and_then(|()| frame.set_background_color(Some(background))) {
            tracing::warn!("cannot change the window's theme: {error}");
        }
    }

    fn claim_links(&self) -> Result<(), String> {
        self.window
            .deep_link()
            .register("weft")
            .map_err(|error| format!("the system did not give Weft its links: {error}"))
    }

    fn set_full_screen(&self, is_full: bool) {
        let menus = if is_full { self.window.hide_menu() } else { self.window.show_menu() };
        if let Err(error) = menus.and_then(|()| self.window.set_fullscreen(is_full)) {
            tracing::warn!("cannot change to or from full screen: {error}");
        }
    }
}
