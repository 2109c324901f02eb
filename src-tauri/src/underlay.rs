//! The viewport's frames, painted by GTK beneath a page that is see-through there.
//!
//! WebKitGTK has no WebGPU, and takes a frame over a socket and into a canvas at a third of the speed or less.

use std::{cell::RefCell, env, os::unix::process::CommandExt, process::Command, rc::Rc};

use gtk::{
    cairo::{self, Context, Extend, Filter, Format, ImageSurface},
    glib::{self, Propagation},
    prelude::*,
};
use tauri::{Url, Webview, WebviewWindow, window::Color};
use tokio::sync::{mpsc, watch};
use weft_core::view::Area;
use weft_server::{Frame, Server, Underlay};

use crate::{BACKGROUND, Failure, WindowBuilder};

/// With either of these set, WebKitGTK's page does not let what is beneath it show.
const WEBKIT_SWITCHES: [&str; 2] = ["WEBKIT_DISABLE_DMABUF_RENDERER", "WEBKIT_DISABLE_COMPOSITING_MODE"];

/// Returns whether the window gets an underlay. It cannot for a project that another process draws.
///
/// WebKitGTK shows a canvas several times faster without its DMA-BUF renderer. That is chosen by a variable, which a
/// process can only safely set by starting again, so this may not return.
pub(crate) fn choose(draws_here: bool) -> Result<bool, Failure> {
    if WEBKIT_SWITCHES.iter().any(|name| env::var_os(name).is_some()) {
        return Ok(false);
    }
    if draws_here && env::var_os("WEFT_VIEWPORT").is_none_or(|choice| choice != "canvas") {
        return Ok(true);
    }
    Err(Command::new(env::current_exe()?).args(env::args_os().skip(1)).env(WEBKIT_SWITCHES[0], "1").exec().into())
}

/// Opens the window with an underlay for the page at `url`. It must be called on the main thread.
pub(crate) fn build(window: WindowBuilder<'_>, url: &Url, server: &Server) -> Result<WebviewWindow, Failure> {
    // The window may go on to the page of another process, whose frames cannot come here.
    let announcement = format!("window.hasUnderlay = location.origin === {:?};", url.origin().ascii_serialization());
    let window = window.initialization_script(announcement).build()?;
    let column = window.default_vbox()?;
    let page = column.children().pop().ok_or("the window has no page")?;
    let (canvas, layers) = (gtk::DrawingArea::new(), gtk::Overlay::new());
    column.remove(&page);
    layers.add(&canvas);
    layers.add_overlay(&page);
    column.pack_start(&layers, true, true, 0);
    layers.show_all();
    page.grab_focus();
    AsRef::<Webview>::as_ref(&window).set_background_color(Some(Color(0, 0, 0, 0)))?;
    server.use_underlay(follow(&canvas));
    Ok(window)
}

/// The server's end.
struct Feed {
    area: watch::Sender<Area>,
    frames: mpsc::Sender<Pixels>,
}

/// A frame as Cairo wants it.
struct Pixels {
    width: i32,
    height: i32,
    xrgb: Vec<u8>,
}

impl Underlay for Feed {
    fn place(&self, area: Area) {
        self.area.send_replace(area);
    }

    fn show(&self, Frame { width, height, mut rgba }: Frame) {
        for pixel in rgba.as_chunks_mut().0 {
            *pixel = u32::from_be_bytes(*pixel).rotate_right(8).to_ne_bytes();
        }
        // Nobody takes it once the window has closed.
        let _ =
            self.frames.blocking_send(Pixels { width: width.cast_signed(), height: height.cast_signed(), xrgb: rgba });
    }
}

#[derive(Default)]
struct Shown {
    area: Area,
    frame: Option<ImageSurface>,
}

/// Has the canvas show whatever is fed to it.
fn follow(canvas: &gtk::DrawingArea) -> Feed {
    let ((area, mut areas), (frames, mut arriving)) = (watch::channel(Area::default()), mpsc::channel(1));
    let shown = Rc::new(RefCell::new(Shown::default()));
    let painted = shown.clone();
    canvas.connect_draw(move |canvas, context| {
        if let Err(error) = painted.borrow().paint(context, canvas.scale_factor().into()) {
            tracing::warn!("cannot paint the viewport: {error}");
        }
        Propagation::Stop
    });

    let canvas = canvas.clone();
    glib::spawn_future_local(async move {
        loop {
            tokio::select! {
                Ok(()) = areas.changed() => shown.borrow_mut().area = *areas.borrow(),
                Some(Pixels { width, height, xrgb }) = arriving.recv() => {
                    shown.borrow_mut().frame = ImageSurface::create_for_data(xrgb, Format::Rgb24, width, height, 4 * width).ok();
                }
                else => break,
            }
            // WebKitGTK repaints its page only where the damage overlaps its own mirror image, top to bottom.
            let (Area { x, width, .. }, scale) = (shown.borrow().area, f64::from(canvas.scale_factor()));
            let [x, width] = [x, width].map(|pixels| (pixels / scale) as i32);
            canvas.queue_draw_area(x, 0, width.saturating_add(2), canvas.allocated_height());
        }
    });
    Feed { area, frames }
}

impl Shown {
    /// The page moves its opening before this hears of it, and well before a frame of the new size comes. So the last
    /// frame is scaled as a camera would see it, by its height, and its edges run on under the whole page.
    fn paint(&self, context: &Context, scale: f64) -> Result<(), cairo::Error> {
        let Area { x, y, width, height } = self.area;
        let Some(frame) = self.frame.as_ref().filter(|_| height >= 1.0) else {
            let [red, green, blue] = [BACKGROUND.0, BACKGROUND.1, BACKGROUND.2].map(|level| f64::from(level) / 255.0);
            context.set_source_rgb(red, green, blue);
            return context.paint();
        };
        let zoom = height / f64::from(frame.height());
        context.scale(scale.recip(), scale.recip());
        context.translate((x + (width - zoom * f64::from(frame.width())) / 2.0).round(), y);
        context.scale(zoom, zoom);
        context.set_source_surface(frame, 0.0, 0.0)?;
        context.source().set_extend(Extend::Pad);
        context.source().set_filter(Filter::Bilinear);
        context.paint()
    }
}
