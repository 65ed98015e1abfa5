//! The layout of the file, which `docs/recordings.md` gives: a preamble, then chunks that each stand alone.
//!
//! Files hold these types by name: rename nothing, and give a new field a default.

#![allow(missing_docs)]

use std::hash::Hasher;
use std::io;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wiles_runtime::tooling::{Fnv, ReplayStart};
use wiles_runtime::{Diagnostics, Entity};

use super::damaged;
use crate::log::LogEntry;
use crate::protocol::Problem;
use crate::{Name, Names};

pub const MAGIC: &[u8; 8] = b"WILESREC";
/// To be raised with any change that an earlier release could not read. Every earlier one must still open.
pub const VERSION: u32 = 1;
pub const PREAMBLE_BYTES: usize = 12;
pub const HEADER_BYTES: usize = 16;
/// Of a chunk's body or its head, unpacked.
const MOST_BYTES: usize = 64 << 20;
const MOST_NESTING: usize = 32;
const LEVEL: u8 = 6;

/// What a chunk is, with all that a reader needs before it plays anything.
#[derive(Serialize, Deserialize)]
pub enum Head {
    /// Something that later chunks share: a file, a static layer or an [`AssetList`].
    Blob { id: u32, needs: Vec<u32> },
    /// The body is a [`SnapshotBody`].
    Snapshot { release: String, tick: u64, now_nanos: u64, continues: bool, assets: u32 },
    /// Each note comes after so many of its frames. The body is the frames, then the scenes.
    Frames { dts: Vec<u64>, notes: Vec<(u32, Note)>, layers: Vec<u32> },
    /// The game finished the recording.
    End,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    Mark(String),
    Log(LogEntry),
    Name(Named),
    /// It was raised since the snapshot before.
    Warning(Problem),
}

/// An entity with its name, its group and its key.
pub type Named = (Entity, String, String, String);

#[derive(Serialize, Deserialize)]
pub struct AssetList {
    /// As `host.ron` has it.
    pub manifest: u32,
    pub files: Vec<(String, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct SnapshotBody {
    pub start: ReplayStart,
    pub names: Vec<Named>,
}

impl Names {
    pub(super) fn named(&self, entity: Entity) -> Option<Named> {
        let Name { text, group, key } = self.0.get(&entity)?.clone();
        Some((entity, text, group, key))
    }

    pub(super) fn all_named(&self) -> Vec<Named> {
        let mut all: Vec<Named> = self.0.keys().filter_map(|&it| self.named(it)).collect();
        all.sort_unstable();
        all
    }

    pub(super) fn add(&mut self, (entity, text, group, key): Named) {
        self.0.insert(entity, Name { text, group, key });
    }
}

pub fn preamble() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

/// Whether this is how a recording of a real game begins, however early it was cut.
pub fn begins_capture(start: &[u8]) -> bool {
    !start.is_empty() && MAGIC.iter().zip(start).all(|(a, b)| a == b)
}

/// The version, if this is how a later release's recording of a real game begins.
pub fn newer_capture(start: &[u8]) -> Option<u32> {
    Some(field(start, 2)).filter(|&version| version > VERSION && begins_capture(start))
}

pub fn pack(value: &impl Serialize) -> io::Result<Vec<u8>> {
    rmp_serde::to_vec_named(value).map_err(io::Error::other)
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Diagnostics> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(MOST_NESTING);
    T::deserialize(&mut reader).map_err(|error| damaged(error.to_string().escape_debug()))
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut hasher = Fnv::default();
    hasher.write(bytes);
    (hasher.finish() ^ (hasher.finish() >> 32)) as u32
}

/// As it is in the file.
#[derive(Clone)]
pub struct Chunk(pub Vec<u8>);

impl Chunk {
    pub fn new(head: &Head, body: &[u8]) -> io::Result<Self> {
        let parts = [&pack(head)?[..], body];
        // What does not compress grows a little.
        if parts.iter().any(|part| part.len() > MOST_BYTES - MOST_BYTES / 64) {
            return Err(io::Error::other("a frame, a snapshot or a scene is larger than 63 MiB"));
        }
        let [head, body] = parts.map(|part| compress_to_vec(part, LEVEL));
        let content = [&head[..], &body].concat();
        let fields = [head.len() as u32, body.len() as u32, checksum(&content)];
        let fields = fields.map(u32::to_le_bytes).concat();
        Ok(Self([&fields[..], &checksum(&fields).to_le_bytes(), &content].concat()))
    }

    /// Takes the chunk at the start of `bytes`. `None` if not all of it is there, and an error says what is wrong.
    pub fn take(bytes: &mut &[u8]) -> Result<Option<Self>, &'static str> {
        let Some(header) = bytes.get(..HEADER_BYTES) else { return Ok(None) };
        let [head, body, of_content, of_header] = [0, 1, 2, 3].map(|nth| field(header, nth));
        if checksum(&header[..HEADER_BYTES - 4]) != of_header
            || head.max(body) as usize > MOST_BYTES
        {
            return Err("no chunk begins");
        }
        let Some(chunk) = bytes.split_off(..HEADER_BYTES + head as usize + body as usize) else {
            return Ok(None);
        };
        let is_whole = checksum(&chunk[HEADER_BYTES..]) == of_content;
        is_whole.then(|| Some(Self(chunk.to_vec()))).ok_or("a chunk has been changed")
    }

    fn parts(&self) -> (&[u8], &[u8]) {
        self.0[HEADER_BYTES..].split_at(field(&self.0, 0) as usize)
    }

    /// With its size unpacked.
    pub fn head(&self) -> Result<(Head, usize), Diagnostics> {
        let bytes = inflate(self.parts().0)?;
        Ok((unpack(&bytes)?, bytes.len()))
    }

    pub fn body(&self) -> Result<Vec<u8>, Diagnostics> {
        inflate(self.parts().1)
    }
}

/// The nth number of four bytes.
pub fn field(bytes: &[u8], nth: usize) -> u32 {
    bytes.as_chunks().0.get(nth).map_or(0, |&it| u32::from_le_bytes(it))
}

fn inflate(bytes: &[u8]) -> Result<Vec<u8>, Diagnostics> {
    decompress_to_vec_with_limit(bytes, MOST_BYTES)
        .map_err(|_| damaged("a chunk cannot be unpacked within 64 MiB"))
}
