//! A model's binary data, and the views into it.

use std::{borrow::Cow, collections::BTreeMap};

use super::{
    json::{BufferView, Document},
    meshopt,
};
use crate::{
    Sources,
    error::{Problem, Result, lookup},
    limits::Budget,
};

pub(super) struct Buffers<'a> {
    /// A buffer has none if it only gives compressed views a place.
    contents: Vec<Option<Cow<'a, [u8]>>>,
    /// By the index of the view.
    decompressed: BTreeMap<usize, Vec<u8>>,
    views: &'a [BufferView],
    total_bytes: usize,
}

pub(super) struct View<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) stride: Option<usize>,
}

impl<'a> Buffers<'a> {
    pub(super) fn load(
        document: &'a Document,
        binary: Option<&'a [u8]>,
        sources: &'a Sources,
        memory: &Budget,
    ) -> Result<Self> {
        let mut contents = Vec::new();
        for (index, buffer) in document.buffers.iter().enumerate() {
            let bytes = match &buffer.uri {
                _ if buffer.extensions.meshopt.fallback => None,
                Some(uri) => Some(sources.resolve(uri)?),
                None => binary.filter(|_| index == 0).map(Cow::Borrowed),
            };
            if bytes.as_ref().is_some_and(|bytes| bytes.len() < buffer.byte_length) {
                return Err(Problem::Truncated(describe("buffer", index, buffer.uri.as_deref())));
            }
            contents.push(bytes);
        }
        let total_bytes = contents.iter().flatten().map(|bytes| bytes.len()).sum();
        let mut buffers = Self { contents, decompressed: BTreeMap::new(), views: &document.buffer_views, total_bytes };
        for (index, view) in document.buffer_views.iter().enumerate() {
            let Some(compression) = &view.extensions.meshopt else { continue };
            let stream = buffers.slice(index, compression.buffer, compression.byte_offset, compression.byte_length)?;
            let bytes = meshopt::decode(index, compression, stream, memory)?;
            buffers.total_bytes += bytes.len();
            buffers.decompressed.insert(index, bytes);
        }
        Ok(buffers)
    }

    pub(super) fn total_bytes(&self) -> usize {
        self.total_bytes
    }

    pub(super) fn view(&self, index: usize) -> Result<View<'_>> {
        let view = lookup(self.views, "buffer view", index)?;
        let bytes = match self.decompressed.get(&index) {
            Some(bytes) => bytes.as_slice(),
            None => self.slice(index, view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok(View { bytes, stride: view.byte_stride.filter(|&stride| stride != 0) })
    }

    fn slice(&self, view: usize, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let Some(bytes) = lookup(&self.contents, "buffer", buffer)? else {
            return Err(Problem::Malformed(format!("the data of buffer {buffer} is missing")));
        };
        let overrun = || Problem::Malformed(format!("buffer view {view} runs past the end of its buffer"));
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(overrun)
    }
}

/// Names a buffer or an image for people: by its file, if it has one.
pub(super) fn describe(kind: &str, index: usize, uri: Option<&str>) -> String {
    match uri.filter(|uri| !uri.contains(':')) {
        Some(file) => format!("{kind} {file:?}"),
        None => format!("{kind} {index}"),
    }
}
