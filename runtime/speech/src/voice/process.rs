//! A local engine's program. Both are under the GPL, so they are run and not linked.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};

use super::POLL;
use crate::text::{one_line, shortened};
use crate::threads::spawn;
use crate::{Error, Sink};

/// A path as it is, or a name on the `PATH`; but not in the current folder, which may be a project.
pub(super) fn find(program: &str) -> Option<PathBuf> {
    let program = Path::new(program.trim());
    let with_suffix = |path: PathBuf| {
        let suffixed = path.with_extension(std::env::consts::EXE_EXTENSION);
        [path, suffixed].into_iter().find(|it| it.is_file())
    };
    if program.components().count() > 1 {
        return with_suffix(program.into());
    }
    let folders = std::env::var_os("PATH")?;
    let mut folders = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    folders.find_map(|folder| with_suffix(folder.join(program)))
}

pub(super) enum Heard {
    Output(Vec<u8>),
    Log(Vec<u8>),
    /// Both pipes have closed.
    End,
}

/// It is killed when dropped. Threads serve its pipes, so that no wait is without a limit.
pub(super) struct Process {
    name: &'static str,
    child: Child,
    input: Option<Sender<String>>,
    heard: Receiver<Heard>,
}

impl Process {
    pub fn start(name: &'static str, command: &mut Command) -> Result<Self, Error> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env_remove("OPENAI_API_KEY").env_remove("DASHSCOPE_API_KEY");
        let mut child = command.spawn().map_err(|error| {
            Error::setup(format!("{} cannot be run: {error}", command.get_program().display()))
        })?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let ((input, texts), (report, heard)) = (mpsc::channel::<String>(), mpsc::sync_channel(64));
        let process = Self { name, child, input: Some(input), heard };
        if let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes {
            spawn(name, move || drop(texts.iter().try_for_each(|text| writeln!(stdin, "{text}"))))?;
            relay(name, stdout, Heard::Output, report.clone())?;
            relay(name, stderr, Heard::Log, report)?;
        }
        Ok(process)
    }

    pub fn send_line(&self, text: &str) {
        self.input.iter().for_each(|input| drop(input.send(text.to_owned())));
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    pub fn hear(&self, timeout: Duration, sink: &dyn Sink) -> Result<Heard, Error> {
        let began = Instant::now();
        while began.elapsed() < timeout {
            if sink.is_cancelled() {
                return Err(Error::cancelled());
            }
            match self.heard.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                heard => return Ok(heard.unwrap_or(Heard::End)),
            }
        }
        let (name, secs) = (self.name, timeout.as_secs_f32());
        Err(Error::unavailable(format!("{name} gave nothing for {secs} s")))
    }

    /// In the words of the last line that it logged.
    pub fn failure(&self, log: &str) -> String {
        let last = log.lines().rfind(|row| !row.trim().is_empty());
        let said = shortened(&one_line(last.unwrap_or("it made no sound")), 200);
        format!("{} failed: {}", self.name, said.trim_end_matches('.'))
    }
}

fn relay(
    name: &str,
    mut pipe: impl Read + Send + 'static,
    label: fn(Vec<u8>) -> Heard,
    report: SyncSender<Heard>,
) -> Result<(), Error> {
    spawn(name, move || {
        let mut buffer = [0; 8192];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && report.send(label(buffer[..count].to_vec())).is_ok()
        {}
    })
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
