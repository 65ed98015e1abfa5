//! Sound that is held whole.

use std::io::{self, Cursor};

use super::USUAL_RATE;
use crate::Sink;

/// Mono samples. As a [`Sink`], it collects what an engine says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// In hertz.
    pub sample_rate: u32,
    /// Each from −1 to 1.
    pub samples: Vec<f32>,
}

/// Empty, at 24,000 Hz.
impl Default for Clip {
    fn default() -> Self {
        Self::new(USUAL_RATE)
    }
}

impl Clip {
    /// Empty, at a rate in hertz.
    pub fn new(sample_rate: u32) -> Self {
        Self { sample_rate, samples: Vec::new() }
    }

    /// Its length.
    pub fn secs(&self) -> f32 {
        self.samples.len() as f32 / self.sample_rate as f32
    }

    /// As a WAV file of 16-bit PCM.
    pub fn to_wav(&self) -> io::Result<Vec<u8>> {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: self.sample_rate,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let mut bytes = Cursor::new(Vec::new());
        let mut encode = || {
            let mut writer = hound::WavWriter::new(&mut bytes, spec)?;
            self.samples.iter().try_for_each(|it| writer.write_sample((it * 32768.0) as i16))?;
            writer.finalize()
        };
        encode().map_err(io::Error::other)?;
        Ok(bytes.into_inner())
    }
}

impl Sink for Clip {
    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn write(&mut self, samples: &[f32]) {
        self.samples.extend_from_slice(samples);
    }
}
