//! Games and scenarios, on small scenes.
