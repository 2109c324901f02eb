//! The layout of `.usda`: lines, indentation and prim blocks.

use std::fmt::{Display, Write};

use crate::literal::{Quoted, Tokens};

/// Indentation stops here, or a long chain of entities would make the text grow with the square of its length.
const DEEPEST_INDENT: usize = 24;

#[derive(Default)]
pub(crate) struct Text {
    text: String,
    depth: usize,
}

#[derive(Default)]
pub(crate) struct Prim<'a> {
    pub(crate) schema: &'a str,
    pub(crate) name: &'a str,
    pub(crate) api_schemas: &'a [&'a str],
    pub(crate) display_name: Option<&'a str>,
}

impl Text {
    pub(crate) fn line(&mut self, line: impl Display) {
        self.text.extend(std::iter::repeat_n("    ", self.depth.min(DEEPEST_INDENT)));
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    pub(crate) fn set(&mut self, declaration: impl Display, value: impl Display) {
        self.line(format_args!("{declaration} = {value}"));
    }

    pub(crate) fn open(&mut self, line: impl Display) {
        self.line(line);
        self.depth += 1;
    }

    pub(crate) fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.line(line);
    }

    pub(crate) fn open_prim(&mut self, prim: Prim) {
        let Prim { schema, name, api_schemas, display_name } = prim;
        let heading = format!("def {schema} {}", Quoted(name));
        self.text.push('\n');
        if api_schemas.is_empty() && display_name.is_none() {
            self.line(heading);
        } else {
            self.open(heading + " (");
            if !api_schemas.is_empty() {
                self.set("prepend apiSchemas", Tokens(api_schemas));
            }
            if let Some(display_name) = display_name {
                self.set("displayName", Quoted(display_name));
            }
            self.close(")");
        }
        self.open("{");
    }

    pub(crate) fn close_prim(&mut self) {
        self.close("}");
    }

    /// Closes prims until `depth` are left open.
    pub(crate) fn close_prims_to(&mut self, depth: usize) {
        while self.depth > depth {
            self.close_prim();
        }
    }

    pub(crate) fn into_string(self) -> String {
        self.text
    }
}
