//! Sound through cpal, on the systems where it needs no headers.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, mpsc};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::{Mixer, Resampler};

/// The stream lives on a thread of its own, which ends when this is dropped.
pub(super) struct Device {
    _keep_open: mpsc::Sender<()>,
}

impl Device {
    pub fn open(mixer: Mixer, failure: Arc<OnceLock<String>>) -> Result<Self, String> {
        let ((keep_open, closed), (report, opened)) = (mpsc::channel::<()>(), mpsc::channel());
        let hold = move || {
            let stream = start(mixer, failure);
            let _ = report.send(stream.as_ref().map(drop).map_err(ToString::to_string));
            let _ = closed.recv();
        };
        crate::threads::spawn("sound", hold).map_err(|error| error.to_string())?;
        opened.recv().map_err(|error| error.to_string())??;
        Ok(Self { _keep_open: keep_open })
    }
}

fn start(
    mixer: Mixer,
    failure: Arc<OnceLock<String>>,
) -> Result<cpal::Stream, Box<dyn std::error::Error>> {
    let device = cpal::default_host().default_output_device().ok_or("none is plugged in")?;
    let config: cpal::StreamConfig = device.default_output_config()?.into();
    let (channels, mixer_hz) = (usize::from(config.channels), f64::from(mixer.sample_rate()));
    let mut sides = [(); 2].map(|()| (Resampler::new(mixer_hz, config.sample_rate), Vec::new()));
    let (mut block, mut ready) = ([[0.0; 2]; 64], VecDeque::new());
    let fill = move |output: &mut [f32], _: &cpal::OutputCallbackInfo| {
        for frame in output.chunks_mut(channels) {
            while ready.is_empty() {
                mixer.render(&mut block);
                for (side, (resampler, samples)) in sides.iter_mut().enumerate() {
                    block.iter().for_each(|frame| resampler.push(frame[side], samples));
                }
                let [(_, left), (_, right)] = &mut sides;
                ready.extend(left.drain(..).zip(right.drain(..)));
            }
            let (left, right) = ready.pop_front().unwrap_or_default();
            frame.fill(0.0);
            match frame {
                [only] => *only = (left + right) / 2.0,
                [first, second, ..] => (*first, *second) = (left, right),
                [] => {}
            }
        }
    };
    let complain = move |error: cpal::Error| {
        use cpal::ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
        if !matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun) {
            let _ = failure.set(error.to_string());
        }
    };
    let stream = device.build_output_stream(config, fill, complain, None)?;
    stream.play()?;
    Ok(stream)
}
