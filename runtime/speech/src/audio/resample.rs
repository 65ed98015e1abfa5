//! Changes the rate of a stream by cubic interpolation, which is enough for the small ratios of speech.

pub(crate) struct Resampler {
    /// Input samples for each output sample.
    step: f64,
    /// Of the next output, from the second of `recent`.
    position: f64,
    recent: [f32; 4],
    /// The first half of a 16-bit sample that a read split.
    odd_byte: Option<u8>,
}

impl Resampler {
    pub fn new(from_hz: f64, to_hz: u32) -> Self {
        let step = (from_hz / f64::from(to_hz.max(1))).clamp(0.01, 100.0);
        Self { step, position: 3.0, recent: [0.0; 4], odd_byte: None }
    }

    pub fn push(&mut self, sample: f32, output: &mut Vec<f32>) {
        let [_, a, b, c] = self.recent;
        let d = sample;
        self.recent = [a, b, c, d];
        self.position -= 1.0;
        while self.position < 1.0 {
            let t = self.position as f32;
            let bend = 2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a);
            output.push(b + 0.5 * t * (c - a + t * bend));
            self.position += self.step;
        }
    }

    /// Takes little-endian 16-bit samples, split anywhere.
    pub fn convert(&mut self, bytes: &[u8]) -> Vec<f32> {
        let mut output = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match self.odd_byte.take() {
                Some(low) => {
                    self.push(f32::from(i16::from_le_bytes([low, byte])) / 32768.0, &mut output);
                }
                None => self.odd_byte = Some(byte),
            }
        }
        output
    }

    /// The last samples, which were waiting for their neighbours.
    pub fn finish(mut self) -> Vec<f32> {
        let mut output = Vec::new();
        (0..2).for_each(|_| self.push(0.0, &mut output));
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_keeps_its_pitch_and_length_however_the_bytes_are_split() {
        let tone =
            |index: usize, rate: f32| (index as f32 * 440.0 / rate * std::f32::consts::TAU).sin();
        let pcm =
            (0..2205).flat_map(|index| ((tone(index, 22_050.0) * 16384.0) as i16).to_le_bytes());
        let mut resampler = Resampler::new(22_050.0, 24_000);
        let mut output: Vec<f32> =
            pcm.collect::<Vec<_>>().chunks(33).flat_map(|bytes| resampler.convert(bytes)).collect();
        output.extend(resampler.finish());
        assert!(output.len().abs_diff(2400) <= 1, "{}", output.len());
        for (index, sample) in output.iter().enumerate().take(2390).skip(2) {
            assert!((sample - 0.5 * tone(index, 24_000.0)).abs() < 0.001, "sample {index}");
        }
    }
}
