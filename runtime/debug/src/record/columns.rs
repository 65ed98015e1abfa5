//! Lays frames out so that they compress well.
//!
//! From frame to frame an agent's tape mostly keeps its length, and each word stays or moves on steadily,
//! as the bits of a float do. So tapes of one owner and length are stored column by column, each word as
//! its distance from a line through the two before it. That is mostly zero.

use std::collections::BTreeMap;

use wiles_runtime::tooling::Frame;

/// In one chunk. It may have one scene more.
pub const MOST_FRAMES: usize = 256;

/// Leaves out each frame's `dt_nanos`.
pub fn encode<'a>(frames: impl ExactSizeIterator<Item = &'a Frame>, out: &mut Vec<u8>) {
    put(out, frames.len() as u32);
    let mut groups: BTreeMap<(u32, usize), Vec<_>> = BTreeMap::new();
    for (nth, frame) in (0u32..).zip(frames) {
        for (owner, tape) in frame.tapes() {
            groups.entry((owner, tape.len())).or_default().push((nth, tape));
        }
    }
    put(out, groups.len() as u32);
    for ((owner, length), rows) in groups {
        [owner, length as u32, rows.len() as u32].into_iter().for_each(|it| put(out, it));
        put_column(out, rows.iter().map(|&(nth, _)| nth));
        (0..length).for_each(|at| put_column(out, rows.iter().map(|(_, tape)| tape[at])));
    }
}

/// Each word takes a byte at least, so the frames cannot be far larger than the bytes.
pub fn decode(bytes: &mut &[u8]) -> Option<Vec<Frame>> {
    let count = Some(take(bytes)? as usize).filter(|&it| it <= MOST_FRAMES + 1)?;
    let (mut frames, mut table) = (vec![Frame::default(); count], Vec::new());
    for _ in 0..take(bytes)? {
        let (owner, width, rows) =
            (take(bytes)?, (take(bytes)? as usize).checked_add(1)?, take(bytes)? as usize);
        let cells = width.checked_mul(rows).filter(|cells| (1..=bytes.len()).contains(cells))?;
        table.clear();
        table.resize(cells, 0);
        for at in 0..width {
            let mut line = Line::default();
            for row in 0..rows {
                let folded = take(bytes)?;
                let word = line.next().wrapping_add((folded >> 1) ^ (folded & 1).wrapping_neg());
                table[row * width + at] = word;
                line.pass(word, row);
            }
        }
        for row in table.chunks(width) {
            frames.get_mut(row[0] as usize)?.add(owner, &row[1..]);
        }
    }
    Some(frames)
}

/// Through the last two words of a column.
#[derive(Default)]
struct Line {
    last: u32,
    slope: u32,
}

impl Line {
    #[inline]
    fn next(&self) -> u32 {
        self.last.wrapping_add(self.slope)
    }

    #[inline]
    fn pass(&mut self, word: u32, row: usize) {
        (self.slope, self.last) = (if row == 0 { 0 } else { word.wrapping_sub(self.last) }, word);
    }
}

fn put_column(out: &mut Vec<u8>, words: impl Iterator<Item = u32>) {
    let mut line = Line::default();
    for (row, word) in words.enumerate() {
        let distance = word.wrapping_sub(line.next()) as i32;
        put(out, ((distance << 1) ^ (distance >> 31)) as u32);
        line.pass(word, row);
    }
}

/// Seven bits to a byte, the lowest first.
#[inline]
fn put(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
fn take(bytes: &mut &[u8]) -> Option<u32> {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = *bytes.split_off_first()?;
        number |= u32::from(byte & 0x7f).checked_shl(shift)?;
        if byte < 0x80 {
            return Some(number);
        }
        shift += 7;
    }
}
