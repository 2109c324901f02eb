//! A model's binary data, and the views into it.

use std::borrow::Cow;

use super::json::{BufferView, Document};
use crate::{
    Sources,
    error::{Problem, Result, lookup},
};

pub(super) struct Buffers<'a> {
    contents: Vec<Cow<'a, [u8]>>,
    views: &'a [BufferView],
    total_bytes: usize,
}

pub(super) struct View<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) stride: Option<usize>,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(document: &'a Document, binary: Option<&'a [u8]>, sources: &'a Sources) -> Result<Self> {
        let mut contents = Vec::new();
        for (index, buffer) in document.buffers.iter().enumerate() {
            let bytes = match (&buffer.uri, binary) {
                (Some(uri), _) => sources.resolve(uri)?,
                (None, Some(binary)) if index == 0 => Cow::Borrowed(binary),
                (None, _) => return Err(Problem::Malformed(format!("the data of buffer {index} is missing"))),
            };
            if bytes.len() < buffer.byte_length {
                return Err(Problem::Truncated(describe("buffer", index, buffer.uri.as_deref())));
            }
            contents.push(bytes);
        }
        let total_bytes = contents.iter().map(|bytes| bytes.len()).sum();
        Ok(Self { contents, views: &document.buffer_views, total_bytes })
    }

    pub(super) fn total_bytes(&self) -> usize {
        self.total_bytes
    }

    pub(super) fn view(&self, index: usize) -> Result<View<'_>> {
        let view = lookup(self.views, "buffer view", index)?;
        let buffer = lookup(&self.contents, "buffer", view.buffer)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        let overrun = || Problem::Malformed(format!("buffer view {index} runs past the end of its buffer"));
        Ok(View { bytes: bytes.ok_or_else(overrun)?, stride: view.byte_stride.filter(|&stride| stride != 0) })
    }
}

/// Names a buffer or an image for people: by its file, if it has one.
pub(super) fn describe(kind: &str, index: usize, uri: Option<&str>) -> String {
    match uri.filter(|uri| !uri.contains(':')) {
        Some(file) => format!("{kind} {file:?}"),
        None => format!("{kind} {index}"),
    }
}
