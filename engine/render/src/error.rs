use std::fmt::Display;

/// Why there is no picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenderError {
    #[error("no graphics adapter was found: install a Vulkan driver, such as mesa-vulkan-drivers")]
    NoAdapter,
    #[error("cannot draw {width} by {height} pixels: each side must be from 1 to {limit}")]
    Size { width: u32, height: u32, limit: u32 },
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// A renderer gives this only if the device that it opened in place of a lost one was lost too.
    #[error("the graphics device was lost: {0}")]
    DeviceLost(String),
    #[error("cannot draw in the window: {0}")]
    Window(String),
    #[error("cannot encode the picture as PNG: {0}")]
    Png(String),
}

impl RenderError {
    pub(crate) fn device(cause: impl Display) -> Self {
        Self::Device(cause.to_string())
    }
}
