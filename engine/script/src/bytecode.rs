//! Reading what Lua has compiled a script to, which says more exactly than its text what each line does.
//!
//! The layout is that of `ldump.c` in Lua 5.4.

use mlua::{Lua, LuaOptions, StdLib};

use crate::loader;

const HEADER_BYTES: usize = 32;
/// In place of a line's distance from the last, for one that is listed whole.
const ABSOLUTE_LINE: i8 = i8::MIN;

/// One function.
pub(crate) struct Prototype {
    /// Each with its line.
    pub(crate) code: Vec<(Instruction, u32)>,
    /// Empty for those that are no strings.
    pub(crate) constants: Vec<String>,
    pub(crate) upvalues: Vec<Upvalue>,
    pub(crate) inner: Vec<Prototype>,
}

pub(crate) struct Upvalue {
    pub(crate) name: String,
    /// Whether it is a local of the function around, and not one of that one's upvalues.
    pub(crate) is_local: bool,
    pub(crate) index: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    pub(crate) op: u8,
    pub(crate) a: usize,
    pub(crate) b: usize,
    pub(crate) c: usize,
}

impl Prototype {
    /// The top level of a text. `None` if it does not compile.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::default()).ok()?;
        let bytes = loader::chunk(&lua, "", text).ok()?.into_function().ok()?.dump(false);
        Reader(bytes.get(HEADER_BYTES..)?).prototype()
    }

    /// The first line from `line` on that has any code.
    pub(crate) fn line_from(&self, line: u32) -> Option<u32> {
        let own = self.code.iter().map(|&(_, line)| line).filter(|&own| own >= line);
        own.chain(self.inner.iter().filter_map(|inner| inner.line_from(line))).min()
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn prototype(&mut self) -> Option<Prototype> {
        let (_source, first_line, _last_line, _shape) = (self.text()?, self.size()?, self.size()?, self.bytes(3)?);
        let words = self.list(|it| Some(u32::from_ne_bytes(it.bytes(4)?.try_into().ok()?)))?;
        let constants = self.list(Self::constant)?;
        let captures = self.list(|it| it.bytes(3))?;
        let inner = self.list(Self::prototype)?;
        let steps = self.list(|it| Some(it.bytes(1)?[0] as i8))?;
        let mut absolute = self.list(|it| Some((it.size()?, it.size()?)))?.into_iter();
        self.list(|it| Some((it.text()?, it.size()?, it.size()?)))?;
        let names = self.list(Self::text)?;

        let (mut line, mut code) = (first_line, Vec::new());
        for (word, step) in words.into_iter().zip(steps) {
            line = if step == ABSOLUTE_LINE { absolute.next()?.1 } else { line.checked_add_signed(step.into())? };
            let [a, b, c] = [7, 16, 24].map(|shift| (word >> shift) as usize & 0xff);
            code.push((Instruction { op: word as u8 & 0x7f, a, b, c }, line.try_into().ok()?));
        }
        let upvalue =
            |(name, capture): (String, &[u8])| Upvalue { name, is_local: capture[0] != 0, index: capture[1].into() };
        Some(Prototype { code, constants, upvalues: names.into_iter().zip(captures).map(upvalue).collect(), inner })
    }

    fn constant(&mut self) -> Option<String> {
        const NUMBER: u8 = 3;
        const STRING: u8 = 4;
        match self.bytes(1)?[0] & 0xf {
            NUMBER => self.bytes(8).map(|_| String::new()),
            STRING => self.text(),
            _ => Some(String::new()),
        }
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.size()?).map(|_| item(self)).collect()
    }

    fn text(&mut self) -> Option<String> {
        let length = self.size()?.saturating_sub(1);
        Some(String::from_utf8_lossy(self.bytes(length)?).into_owned())
    }

    /// Seven bits to a byte, the highest first. The last byte has its top bit set.
    fn size(&mut self) -> Option<usize> {
        let length = self.0.iter().position(|byte| byte & 0x80 != 0)? + 1;
        Some(self.bytes(length)?.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7f)))
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }
}
