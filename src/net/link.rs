//! The window's end of a connection: it watches a run that is served elsewhere.

use super::door::resolve;
use super::protocol::{Complaint, Frame, FromClient, PROTOCOL, framed, read_frame};
use crate::InputError;
use crate::panics::lock;
use crate::record::Provenance;
use crate::sim::geometry::Bounds;
use crate::sim::story::{Reel, Tempo};
use crate::sim::{Feed, Sample, Snapshot};
use anyhow::{Context, anyhow, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::io::{ErrorKind, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

const TIME_TO_CONNECT: Duration = Duration::from_secs(10);
/// A server answers between two steps, and one of a great crowd takes long.
const TIME_TO_ANSWER: Duration = Duration::from_secs(60);
/// People glide from one frame to the next over no more simulated seconds than this.
const LONGEST_GLIDE: f64 = 1.0;

/// One message. Any that it does not know leaves all of these empty.
#[derive(Deserialize)]
struct Heard {
    scenario: Option<Provenance>,
    frame: Option<Frame>,
    error: Option<Complaint>,
    end: Option<IgnoredAny>,
}

/// As a reel, it has one frame: the latest.
pub(crate) struct Link {
    pub address: String,
    pub provenance: Provenance,
    stream: TcpStream,
    /// How many people it asks for in a frame.
    most: u64,
    latest: Mutex<Snapshot>,
}

impl Link {
    /// Returns once it has the scenario and a frame.
    pub fn connect(address: &str, token: Option<String>, most: u64) -> anyhow::Result<Self> {
        let mut attempts = resolve(address)?.into_iter().map(|it| TcpStream::connect_timeout(&it, TIME_TO_CONNECT));
        let first = attempts.next().unwrap_or(Err(ErrorKind::AddrNotAvailable.into()));
        let stream = first.or_else(|error| attempts.flatten().next().ok_or(error)).map_err(|error| {
            anyhow!("cannot reach {address}: {error}. Is `throng serve` or `throng run --listen` running there?")
        })?;
        Self::introduce(address, stream, token, most).with_context(|| format!("cannot attach to {address}"))
    }

    fn introduce(address: &str, stream: TcpStream, token: Option<String>, most: u64) -> anyhow::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(TIME_TO_ANSWER))?;
        (&stream).write_all(&framed(&FromClient::Hello { protocol: PROTOCOL, token, name: Some("window".into()) }))?;
        (&stream).write_all(&framed(&FromClient::Watch { view: None, most: Some(most) }))?;
        let provenance = loop {
            match hear(&stream)? {
                Heard { scenario: Some(provenance), .. } if !provenance.stages.is_empty() => break provenance,
                Heard { end: Some(_), .. } => bail!("its run is over"),
                _ => {}
            }
        };
        let link = Self { address: address.into(), provenance, stream, most, latest: Mutex::default() };
        link.next_frame().map_err(|cause| anyhow!(cause))?.context("its run is over")?;
        link.stream.set_read_timeout(None)?;
        Ok(link)
    }

    fn latest(&self) -> MutexGuard<'_, Snapshot> {
        lock(&self.latest)
    }
}

fn hear(mut stream: &TcpStream) -> anyhow::Result<Heard> {
    match read_frame(&mut stream, u32::MAX) {
        Ok((Heard { error: Some(Complaint { message, .. }), .. }, _)) => bail!(message.replace(char::is_control, " ")),
        Ok((heard, _)) => Ok(heard),
        Err(error) => match error.kind() {
            ErrorKind::UnexpectedEof => bail!("it has hung up"),
            ErrorKind::WouldBlock | ErrorKind::TimedOut => bail!("it does not answer as Throng would"),
            _ => Err(error.into()),
        },
    }
}

impl Feed for Link {
    fn ask(&self, view: Option<Bounds>) {
        let view = view.map(|Bounds { min, max }| [min.x, min.y, max.x, max.y]);
        // Whoever waits for the frame hears of a failure.
        drop((&self.stream).write_all(&framed(&FromClient::Watch { view, most: Some(self.most) })));
    }

    fn next_frame(&self) -> Result<Option<Sample>, String> {
        loop {
            match hear(&self.stream).map_err(|error| format!("The server at {} is lost: {error}", self.address))? {
                Heard { frame: Some(Frame { crowd, figures }), .. } => {
                    let mut frame =
                        crowd.unpack().ok_or("The server has sent a frame whose columns differ in length")?;
                    let mut latest = self.latest();
                    frame.dt = (frame.time - latest.time).min(LONGEST_GLIDE).max(frame.dt);
                    *latest = frame;
                    return Ok(Some(figures));
                }
                Heard { end: Some(_), .. } => return Ok(None),
                _ => {}
            }
        }
    }

    fn hang_up(&self) {
        drop(self.stream.shutdown(Shutdown::Both));
    }
}

impl Reel for Link {
    fn tempo(&self) -> Tempo {
        let latest = self.latest();
        Tempo { frames: 1, start: latest.time, interval: latest.dt, numbering: latest.dt.recip() }
    }

    fn frame(&self, _: usize) -> Result<Snapshot, InputError> {
        Ok(self.latest().clone())
    }
}
