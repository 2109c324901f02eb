//! The window's own menus. The page says what is in them, and does what is chosen.

use tauri::{
    Result, WebviewWindow, Wry,
    menu::{CheckMenuItem, Menu, MenuItem, PredefinedMenuItem, Submenu},
};
use weft_server::{NativeEntry, NativeItem, NativeMenu};

#[derive(Default)]
pub(crate) struct MenuBar {
    /// Each item in order, as it was last described.
    items: Vec<(NativeItem, Widget)>,
}

enum Widget {
    Plain(MenuItem<Wry>),
    Marked(CheckMenuItem<Wry>),
}

impl MenuBar {
    /// Most calls only enable or rename a few items. Those are changed in place, so that an open menu stays open.
    pub(crate) fn show(&mut self, window: &WebviewWindow, menus: &[NativeMenu]) -> Result<()> {
        let mut wanted = Vec::new();
        menus.iter().for_each(|menu| flatten(menu, &mut wanted));
        let shape = |item: &NativeItem| (item.id.clone(), item.shortcut.clone(), item.checked.is_some());
        if self.items.iter().map(|(item, _)| shape(item)).eq(wanted.iter().copied().map(shape)) {
            return self
                .items
                .iter_mut()
                .zip(wanted)
                .try_for_each(|((shown, widget), item)| widget.update(shown, item));
        }
        self.items.clear();
        let bar = Menu::new(window)?;
        for menu in menus {
            bar.append(&self.submenu(window, menu)?)?;
        }
        if cfg!(target_os = "macos") { bar.set_as_app_menu() } else { window.set_menu(bar) }.map(drop)
    }

    fn submenu(&mut self, window: &WebviewWindow, menu: &NativeMenu) -> Result<Submenu<Wry>> {
        let submenu = Submenu::new(window, literal(&menu.label), true)?;
        for (index, group) in menu.groups.iter().enumerate() {
            if index > 0 {
                submenu.append(&PredefinedMenuItem::separator(window)?)?;
            }
            for entry in group {
                match entry {
                    NativeEntry::Menu(inner) => submenu.append(&self.submenu(window, inner)?)?,
                    NativeEntry::Item(item) => self.items.push((item.clone(), Widget::append(window, &submenu, item)?)),
                }
            }
        }
        Ok(submenu)
    }
}

impl Widget {
    fn append(window: &WebviewWindow, menu: &Submenu<Wry>, item: &NativeItem) -> Result<Self> {
        let NativeItem { id, label, shortcut, enabled, checked } = item;
        // Only on Linux can a menu show a plain letter without taking it from text fields.
        let keys = shortcut.as_ref().filter(|keys| cfg!(target_os = "linux") || keys.starts_with("Ctrl+"));
        let keys = keys.map(|keys| keys.replace("Ctrl+", "CmdOrCtrl+"));
        if let Some(checked) = checked {
            let widget = CheckMenuItem::with_id(window, id, literal(label), *enabled, *checked, keys)?;
            return menu.append(&widget).map(|()| Self::Marked(widget));
        }
        let widget = MenuItem::with_id(window, id, literal(label), *enabled, keys)?;
        menu.append(&widget).map(|()| Self::Plain(widget))
    }

    fn update(&self, shown: &mut NativeItem, item: &NativeItem) -> Result<()> {
        let is_news = std::mem::replace(shown, item.clone()) != *item;
        match self {
            Self::Plain(widget) if is_news => {
                widget.set_text(literal(&item.label)).and(widget.set_enabled(item.enabled))
            }
            Self::Marked(widget) => {
                // A click turns the mark over by itself, even where the page keeps it as it was.
                widget.set_checked(item.checked == Some(true))?;
                if is_news {
                    widget.set_text(literal(&item.label)).and(widget.set_enabled(item.enabled))
                } else {
                    Ok(())
                }
            }
            Self::Plain(_) => Ok(()),
        }
    }
}

fn flatten<'a>(menu: &'a NativeMenu, items: &mut Vec<&'a NativeItem>) {
    for entry in menu.groups.iter().flatten() {
        match entry {
            NativeEntry::Menu(inner) => flatten(inner, items),
            NativeEntry::Item(item) => items.push(item),
        }
    }
}

/// A label may hold someone's name for an entity, in which `&` marks no access key.
fn literal(label: &str) -> String {
    label.replace('&', "&&")
}

/// GTK would give each key to the menus first, and so an F typed in a name would frame the selection.
#[cfg(target_os = "linux")]
pub(crate) fn leave_keys_to_the_page(window: &gtk::ApplicationWindow) {
    use gtk::{gdk::keys::constants::F10, glib::Propagation, prelude::*};

    window.connect_key_press_event(|window, event| {
        if event.keyval() == F10 {
            return Propagation::Proceed;
        }
        window.propagate_key_event(event);
        Propagation::Stop
    });
}
