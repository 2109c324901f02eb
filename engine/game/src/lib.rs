//! A running game: the clock, input devices and scenarios.
