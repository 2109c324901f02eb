//! A deterministic Lua sandbox, and its modules.
