//! Asset paths as layers write them, and the clean names that they stand for.

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The files that are ever read on a layer's word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Layer,
    Package,
    Image,
}

impl Kind {
    pub(super) fn of(path: &str) -> Option<Self> {
        match extension(path).as_str() {
            "usd" | "usda" | "usdc" => Some(Self::Layer),
            "usdz" => Some(Self::Package),
            "jpeg" | "jpg" | "png" | "webp" => Some(Self::Image),
            _ => None,
        }
    }
}

pub(super) struct Joined {
    pub(super) name: String,
    /// How many folders deep the path was at its highest.
    pub(super) shallowest: usize,
}

/// In lower case.
pub(super) fn extension(path: &str) -> String {
    path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

pub(super) fn is_zip(path: &str) -> bool {
    extension(path) == "zip"
}

/// A colon marks a scheme or a drive.
pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with(SEPARATORS) || path.split(SEPARATORS).next().is_some_and(|first| first.contains(':'))
}

/// How many folders a clean name lies in.
pub(super) fn depth(name: &str) -> usize {
    name.matches('/').count()
}

/// Follows a relative path from the folder of the file `anchor`. `None` if it climbs above the top.
pub(super) fn join(anchor: &str, path: &str) -> Option<Joined> {
    let mut segments: Vec<&str> = anchor.split('/').collect();
    segments.pop();
    let mut shallowest = segments.len();
    for segment in path.split(SEPARATORS) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
        shallowest = shallowest.min(segments.len());
    }
    Some(Joined { name: segments.join("/"), shallowest })
}

/// The two parts of `Chair.usdz[wood.png]`.
pub(super) fn split_package(path: &str) -> Option<(&str, &str)> {
    path.strip_suffix(']')?.split_once('[').filter(|(package, _)| Kind::of(package) == Some(Kind::Package))
}
