//! Sound through PulseAudio's protocol, which PipeWire serves too. cpal would need ALSA's headers.

use std::io::BufReader;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pulseaudio::protocol::{self, Command, ProtocolError};

use super::Mixer;

const FRAME_BYTES: u32 = 4;
const LATENCY_MS: u32 = 80;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Device(UnixStream);

impl Device {
    pub fn open(mixer: Mixer, failure: Arc<OnceLock<String>>) -> Result<Self, String> {
        let path = pulseaudio::socket_path_from_env()
            .ok_or("neither PulseAudio nor PipeWire is running. Start one of them")?;
        let connect = || -> Result<_, ProtocolError> {
            let socket = UnixStream::connect(&path)?;
            Ok((Self(socket.try_clone()?), Connection::start(socket, mixer.sample_rate())?))
        };
        let (device, mut connection) =
            connect().map_err(|error| format!("{}: {error}", path.display()))?;
        let serve = move || {
            let Err(error) = connection.serve(&mixer);
            let _ = failure.set(error.to_string());
        };
        crate::threads::spawn("sound", serve).map_err(|error| error.to_string())?;
        Ok(device)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

/// The crate's own search leaves out `XDG_CONFIG_HOME`, where the server looks.
fn cookie() -> Option<Vec<u8>> {
    let path = |name| std::env::var_os(name).map(std::path::PathBuf::from);
    let configured = path("XDG_CONFIG_HOME").map(|folder| folder.join("pulse/cookie"));
    let places = [path("PULSE_COOKIE"), configured, pulseaudio::cookie_path_from_env()];
    places.into_iter().flatten().find_map(|path| std::fs::read(path).ok())
}

struct Connection {
    socket: BufReader<UnixStream>,
    version: u16,
    channel: u32,
    bytes_wanted: u32,
}

impl Connection {
    fn start(socket: UnixStream, sample_rate: u32) -> Result<Self, ProtocolError> {
        socket.set_read_timeout(Some(HANDSHAKE_TIMEOUT))?;
        let socket = BufReader::new(socket);
        let mut this = Self { socket, version: protocol::MAX_VERSION, channel: 0, bytes_wanted: 0 };
        let greeting: protocol::AuthReply = this.ask(Command::Auth(protocol::AuthParams {
            version: this.version,
            supports_shm: false,
            supports_memfd: false,
            // A server that trusts its own user still wants one of the right length.
            cookie: cookie().unwrap_or_else(|| vec![0; 256]),
        }))?;
        this.version = this.version.min(greeting.version);
        let mut props = protocol::Props::new();
        props.set(protocol::Prop::ApplicationName, c"Wiles");
        props.set(protocol::Prop::MediaName, c"Voices and sounds");
        let _: protocol::SetClientNameReply = this.ask(Command::SetClientName(props.clone()))?;

        let format = protocol::SampleFormat::S16Le;
        let mut params = protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec { format, channels: 2, sample_rate },
            channel_map: protocol::ChannelMap::stereo(),
            cvolume: Some(protocol::ChannelVolume::norm(2)),
            sink_name: Some(protocol::DEFAULT_SINK.to_owned()),
            props,
            ..Default::default()
        };
        params.buffer_attr.target_length = sample_rate * LATENCY_MS / 1000 * FRAME_BYTES;
        params.flags.adjust_latency = true;
        let stream: protocol::CreatePlaybackStreamReply =
            this.ask(Command::CreatePlaybackStream(params))?;
        this.socket.get_ref().set_read_timeout(None)?;
        Ok(Self { channel: stream.channel, bytes_wanted: stream.requested_bytes, ..this })
    }

    fn ask<T: protocol::CommandReply>(&mut self, command: Command) -> Result<T, ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), 0, &command, self.version)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    /// The server sets the pace, by asking for bytes.
    fn serve(&mut self, mixer: &Mixer) -> Result<std::convert::Infallible, ProtocolError> {
        let (mut frames, mut bytes) = ([[0.0; 2]; 1024], Vec::new());
        loop {
            while self.bytes_wanted >= FRAME_BYTES {
                let count = frames.len().min((self.bytes_wanted / FRAME_BYTES) as usize);
                mixer.render(&mut frames[..count]);
                let samples = frames[..count].as_flattened().iter();
                bytes.clear();
                bytes.extend(samples.flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes()));
                protocol::write_memblock(self.socket.get_mut(), self.channel, &bytes, 0)?;
                self.bytes_wanted -= bytes.len() as u32;
            }
            // Read whole, so that a notice which the crate cannot parse leaves the stream in step.
            let header = protocol::read_descriptor(&mut self.socket)?;
            bytes.resize(header.length.min(1 << 20) as usize, 0);
            std::io::Read::read_exact(&mut self.socket, &mut bytes)?;
            match Command::read_tag_prefixed(&mut &bytes[..], self.version) {
                Ok((_, Command::Request(request))) => self.bytes_wanted += request.length,
                Ok((_, Command::PlaybackStreamKilled(_))) => {
                    return Err(std::io::Error::other("the server ended the stream").into());
                }
                _ => {}
            }
        }
    }
}
