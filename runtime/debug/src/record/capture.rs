//! A recording in memory, still compressed, with an index. It comes from a stranger, so nothing in it is trusted.

#![allow(missing_docs)]

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use wiles_runtime::{Assets, Diagnostic, Diagnostics, Manifest, Program};

use super::chunk::{self, AssetList, Chunk, HEADER_BYTES, Head, Note, PREAMBLE_BYTES, VERSION};
use super::columns::MOST_FRAMES;
use super::damaged;
use super::writer::create;

/// Its chunks, and their heads unpacked.
const MOST_BYTES: usize = 2047 << 20;
const MOST_TICKS: u64 = 20_000_000;
/// Of one version of its files.
const MOST_ASSET_BYTES: usize = 256 << 20;
const PROGRAMS_KEPT: usize = 4;

#[derive(Clone, Default)]
pub struct Capture {
    /// Each with the others that it needs.
    blobs: BTreeMap<u32, Arc<(Chunk, Vec<u32>)>>,
    segments: VecDeque<Arc<Segment>>,
    /// So that a segment keeps its number.
    forgotten: usize,
    is_complete: bool,
    bytes: usize,
    /// How much game time it keeps at least, and how many bytes at most. `None` keeps everything.
    kept: Option<(Duration, usize)>,
    /// What has been fed and is not a whole chunk yet, and how much came before it.
    unread: (Vec<u8>, usize),
    /// The latest that were compiled, by their lists.
    programs: Arc<Mutex<VecDeque<(u32, Program)>>>,
}

/// A snapshot, and the frames up to the next. One version of the assets runs throughout.
#[derive(Clone)]
pub struct Segment {
    /// Its snapshot's tick, to the next one's.
    pub ticks: Range<u64>,
    /// The game's clock at both.
    pub nanos: Range<u64>,
    /// Whether the frames before lead to its snapshot, as they do not after a reload or a loaded save.
    pub continues: bool,
    /// The same for segments of one version of the assets.
    pub assets: u32,
    /// Of Wiles, in the game.
    pub release: String,
    pub(super) snapshot: Chunk,
    pub(super) blocks: Vec<Arc<Block>>,
    bytes: usize,
}

pub(super) struct Block {
    pub first_tick: u64,
    pub dts: Vec<u64>,
    pub chunk: Chunk,
    notes: Vec<(u32, Note)>,
    layers: Vec<u32>,
}

impl Segment {
    /// Each with its tick.
    pub fn notes(&self) -> impl Iterator<Item = (u64, &Note)> {
        self.blocks.iter().flat_map(|block| {
            let tick = |offset: u32| block.first_tick + block.dts.len().min(offset as usize) as u64;
            block.notes.iter().map(move |(offset, note)| (tick(*offset), note))
        })
    }

    /// The game's clock at each tick, from its first to its last.
    pub fn clock_nanos(&self) -> impl Iterator<Item = u64> {
        let dts = [&0].into_iter().chain(self.blocks.iter().flat_map(|block| &block.dts));
        dts.scan(self.nanos.start, |now, &dt| {
            *now = now.saturating_add(dt);
            Some(*now)
        })
    }
}

impl Capture {
    /// One that drops its oldest segments as it is fed.
    pub fn keeping_last(game_time: Duration, most_bytes: usize) -> Self {
        Self { kept: Some((game_time, most_bytes)), ..Self::default() }
    }

    /// Takes the next bytes of a recording, in pieces of any size. After an error, what came before still plays.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Diagnostics> {
        let (mut unread, before) = std::mem::take(&mut self.unread);
        unread.extend_from_slice(bytes);
        let mut rest = &unread[..];
        if before == 0 && !rest.is_empty() {
            check_preamble(rest)?;
            if rest.split_off(..PREAMBLE_BYTES).is_none() {
                self.unread = (unread, 0);
                return Ok(());
            }
        }
        loop {
            let at = before + unread.len() - rest.len();
            // A power cut may leave zeros where the last chunks were to go.
            let is_blank = rest.iter().all(|&byte| byte == 0);
            let chunk = if is_blank { Ok(None) } else { Chunk::take(&mut rest) };
            match chunk.map_err(|why| damaged(format_args!("{why} at byte {at}")))? {
                Some(chunk) => self.add(chunk)?,
                None => {
                    let end = unread.len() - rest.len() + rest.len().min(HEADER_BYTES);
                    unread.truncate(if is_blank { end } else { unread.len() });
                    unread.drain(..at - before);
                    self.unread = (unread, at);
                    return Ok(());
                }
            }
        }
    }

    fn add(&mut self, chunk: Chunk) -> Result<(), Diagnostics> {
        let (head, head_bytes) = chunk.head()?;
        let (bytes, end) = (chunk.0.len() + 8 * head_bytes, self.ticks().end);
        self.bytes += bytes;
        if self.bytes > MOST_BYTES || end - self.ticks().start > MOST_TICKS {
            let message = "the recording is larger than 2 GiB, or longer than 20,000,000 ticks";
            return Err(
                Diagnostic::error("", message, "Cut the file shorter; it still plays.").into()
            );
        }
        match (head, self.segments.back_mut()) {
            _ if self.is_complete => return Err(damaged("it goes on after its end")),
            (Head::End, _) => self.is_complete = true,
            (Head::Blob { id, needs }, _) => {
                self.bytes = self.bytes - 8 * head_bytes + 4 * needs.len();
                self.blobs.insert(id, Arc::new((chunk, needs)));
            }
            (Head::Snapshot { release, tick, now_nanos, continues, assets }, last)
                if tick == end || (last.is_none() && tick < 1 << 48) =>
            {
                self.segments.push_back(Arc::new(Segment {
                    ticks: tick..tick,
                    nanos: now_nanos..now_nanos,
                    continues,
                    assets,
                    release: release.escape_debug().take(40).collect(),
                    snapshot: chunk,
                    blocks: Vec::new(),
                    bytes,
                }));
                self.forget_the_oldest();
            }
            (Head::Frames { dts, notes, layers }, Some(last)) if dts.len() <= MOST_FRAMES => {
                let last = Arc::make_mut(last);
                last.ticks.end += dts.len() as u64;
                last.nanos.end = dts.iter().fold(last.nanos.end, |now, &dt| now.saturating_add(dt));
                last.bytes += bytes;
                last.blocks.push(Arc::new(Block { first_tick: end, dts, chunk, notes, layers }));
            }
            _ => return Err(damaged("its chunks are out of order")),
        }
        Ok(())
    }

    /// Whether the game finished it, instead of being killed.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// The first that can be shown, to the last. A tick is so many commits since the recorder started.
    pub fn ticks(&self) -> Range<u64> {
        let ends = self.segments.front().zip(self.segments.back());
        ends.map_or(0..0, |(first, last)| first.ticks.start..last.ticks.end)
    }

    /// Each with its number. There are none if it was cut before its first snapshot.
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = (usize, &Segment)> {
        self.segments.iter().enumerate().map(|(nth, it)| (self.forgotten + nth, &**it))
    }

    pub fn segment(&self, number: usize) -> Option<&Segment> {
        self.segments.get(number.checked_sub(self.forgotten)?).map(|it| &**it)
    }

    /// The number of the last that starts by this tick, or else of the first.
    pub fn segment_at(&self, tick: u64) -> usize {
        self.forgotten
            + self.segments.partition_point(|it| it.ticks.start <= tick).saturating_sub(1)
    }

    pub(super) fn require(&self, number: usize) -> Result<&Segment, Diagnostics> {
        let message = "the recording was cut off before its first snapshot";
        self.segment(number).ok_or_else(|| Diagnostic::error("", message, "Record again.").into())
    }

    pub(super) fn blob(&self, id: u32) -> Result<Vec<u8>, Diagnostics> {
        self.blobs.get(&id).ok_or_else(|| damaged("a part of it is missing"))?.0.body()
    }

    /// The path and the content of each asset of a segment. The last is the manifest, as `host.ron`.
    pub fn files(&self, segment: usize) -> Result<Vec<(String, Vec<u8>)>, Diagnostics> {
        let list: AssetList = chunk::unpack(&self.blob(self.require(segment)?.assets)?)?;
        let mut total = 0;
        let read = |(path, id): (String, u32)| {
            let content = self.blob(id)?;
            total += content.len() + 1024;
            let within = (total <= MOST_ASSET_BYTES).then_some((path, content));
            within.ok_or_else(|| damaged("its assets come to more than 256 MiB"))
        };
        list.files.into_iter().chain([("host.ron".to_owned(), list.manifest)]).map(read).collect()
    }

    pub fn program(&self, segment: usize) -> Result<Program, Diagnostics> {
        let list = self.require(segment)?.assets;
        let programs = || self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, program)) = programs().iter().find(|(known, _)| *known == list) {
            return Ok(program.clone());
        }
        let (mut files, mut assets) = (self.files(segment)?, Assets::new());
        let manifest = Manifest::from_ron(files.pop().unwrap_or_default().1)?;
        files.iter().for_each(|(path, content)| _ = assets.add(path, content));
        let program = Program::compile(&assets, &manifest)?;
        let mut programs = programs();
        programs.truncate(PROGRAMS_KEPT - 1);
        programs.push_front((list, program.clone()));
        Ok(program)
    }

    /// Only just after a snapshot is every blob that will be needed again in use.
    fn forget_the_oldest(&mut self) {
        let Some((game_time, most_bytes)) = self.kept else { return };
        let length = |it: &Segment| u128::from(it.nanos.end - it.nanos.start);
        let (mut kept, count) =
            (self.segments.iter().map(|it| length(it)).sum::<u128>(), self.segments.len());
        while self.segments.len() > 2 {
            kept -= length(&self.segments[0]);
            let is_too_long = self.ticks().end - self.ticks().start > MOST_TICKS / 2;
            if kept < game_time.as_nanos() && self.bytes <= most_bytes && !is_too_long {
                break;
            }
            self.bytes -= self.segments.pop_front().map_or(0, |it| it.bytes);
            self.forgotten += 1;
        }
        if self.segments.len() < count {
            self.forget_unused_blobs();
        }
    }

    fn forget_unused_blobs(&mut self) {
        let mut used: BTreeSet<u32> = self.segments.iter().map(|it| it.assets).collect();
        let files = used.iter().filter_map(|list| self.blobs.get(list)).flat_map(|it| &it.1);
        let layers = self.segments.iter().flat_map(|it| &it.blocks).flat_map(|it| &it.layers);
        used.extend(files.chain(layers).copied().collect::<Vec<_>>());
        for (_, blob) in self.blobs.extract_if(.., |id, _| !used.contains(id)) {
            self.bytes -= blob.0.0.len() + 4 * blob.1.len();
        }
    }

    /// As a complete recording. It replaces no file but another recording.
    pub fn save(&self, place: &Path) -> io::Result<()> {
        let mut file = BufWriter::new(create(place)?);
        file.write_all(&chunk::preamble())?;
        self.blobs.values().try_for_each(|blob| file.write_all(&blob.0.0))?;
        for segment in &self.segments {
            file.write_all(&segment.snapshot.0)?;
            segment.blocks.iter().try_for_each(|block| file.write_all(&block.chunk.0))?;
        }
        file.write_all(&Chunk::new(&Head::End, &[])?.0)?;
        file.flush()
    }
}

fn check_preamble(start: &[u8]) -> Result<(), Diagnostics> {
    let (message, remedy) = match chunk::field(start, 2) {
        _ if !chunk::begins_capture(start) => {
            ("the file is not a Wiles recording".to_owned(), "Choose another.")
        }
        ..=VERSION => return Ok(()),
        newer => (
            format!("the recording is of version {newer}, and this release reads up to {VERSION}"),
            "Open it in a newer release of Wiles.",
        ),
    };
    Err(Diagnostic::error("", message, remedy).into())
}
