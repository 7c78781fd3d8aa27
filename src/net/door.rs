//! The socket that clients come by. Each gets a thread that reads and one that writes, so the simulation waits for none.

use super::protocol::{Framed, FromClient, PROTOCOL, complaint, read_frame};
use crate::input::{InputError, excerpt};
use anyhow::Context;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::net::{IpAddr, Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::time::{Duration, Instant};

pub(crate) const USUAL_ADDRESS: &str = "127.0.0.1:7411";
const USUAL_PORT: u16 = 7411;
/// Bytes.
const LARGEST_HELLO: u32 = 4 << 10;
const LARGEST_MESSAGE: u32 = 64 << 20;
const TIME_FOR_HELLO: Duration = Duration::from_secs(5);
const TIME_TO_READ: Duration = Duration::from_secs(60);
/// A socket that closes with bytes unread can take its last words with it. So it is read for up to this long.
const LINGERING: Duration = Duration::from_secs(2);

/// Takes `host:port`, a host or a port.
pub(super) fn resolve(address: &str) -> Result<Vec<SocketAddr>, InputError> {
    let text = address.trim();
    let found = match (text.parse::<u16>(), text.trim_matches(['[', ']']).parse::<IpAddr>()) {
        (Ok(port), _) => ("127.0.0.1", port).to_socket_addrs(),
        (_, Ok(host)) => (host.to_string(), USUAL_PORT).to_socket_addrs(),
        _ if text.parse::<u64>().is_ok() => return Err(InputError::new(address, "a port is at most 65535")),
        _ if text.contains(':') => text.to_socket_addrs(),
        _ => (text, USUAL_PORT).to_socket_addrs(),
    };
    let refuse = |error| InputError::new(address, format!("{error}; write an address as {USUAL_ADDRESS}, or a port"));
    found.map(Iterator::collect).map_err(refuse)
}

/// A client that has said hello.
pub(super) struct Connection {
    pub name: String,
    /// Each with its size. It holds one, so whoever sends faster than the server takes is held back by TCP.
    pub inbox: Receiver<(FromClient, usize)>,
    outbox: Sender<Framed>,
    unsent: Arc<AtomicUsize>,
}

impl Connection {
    pub fn send(&self, message: Framed) {
        self.unsent.fetch_add(1, Relaxed);
        // Its inbox tells that it has gone.
        drop(self.outbox.send(message));
    }

    /// How many messages wait for it to read on.
    pub fn backlog(&self) -> usize {
        self.unsent.load(Relaxed)
    }
}

pub(crate) struct Door {
    pub address: SocketAddr,
    pub(super) arrivals: Receiver<Connection>,
    /// Rings when anything has come, or a client has caught up.
    pub(super) bell: Receiver<()>,
    porter: Arc<Porter>,
}

struct Porter {
    token: Option<String>,
    most_clients: usize,
    /// All sockets that are open, and those of them that are clients'.
    sockets: AtomicUsize,
    clients: AtomicUsize,
    arrivals: Sender<Connection>,
    bell: SyncSender<()>,
}

impl Door {
    pub fn open(address: &str, token: Option<String>, most_clients: usize) -> anyhow::Result<Self> {
        let addresses = resolve(address)?;
        if token.is_none() && !addresses.iter().all(|it| it.ip().is_loopback()) {
            let cause = "other machines could reach it, so it needs a token: set THRONG_TOKEN, or use an SSH tunnel";
            return Err(InputError::new(format!("--listen {address}"), cause).into());
        }
        let listener = TcpListener::bind(&*addresses).with_context(|| format!("cannot listen on {address}"))?;
        let ((arrivals, arrived), (bell, rung), (sockets, clients)) = (channel(), sync_channel(1), Default::default());
        let porter = Arc::new(Porter { token, most_clients, sockets, clients, arrivals, bell });
        let door = Self { address: listener.local_addr()?, arrivals: arrived, bell: rung, porter: porter.clone() };
        std::thread::spawn(move || listener.incoming().for_each(|stream| porter.let_in(stream)));
        Ok(door)
    }

    /// Gives clients that have been dropped a moment to read their last messages.
    pub(super) fn close(&self) {
        let start = Instant::now();
        while self.porter.clients.load(Relaxed) > 0 && start.elapsed() < LINGERING {
            self.arrivals.try_iter().for_each(drop);
            _ = self.bell.recv_timeout(LINGERING / 100);
        }
    }
}

impl Porter {
    fn let_in(self: &Arc<Self>, stream: io::Result<TcpStream>) {
        /// Beyond the clients, for those who have yet to say hello or be turned away.
        const SPARE_SOCKETS: usize = 64;
        // With no file descriptors left, it would fail again at once.
        let Ok(stream) = stream else { return std::thread::sleep(Duration::from_millis(50)) };
        if self.sockets.load(Relaxed) < self.most_clients + SPARE_SOCKETS {
            self.sockets.fetch_add(1, Relaxed);
            let porter = self.clone();
            let attend = move || {
                drop(porter.attend(stream));
                porter.sockets.fetch_sub(1, Relaxed);
            };
            _ = std::thread::Builder::new().spawn(attend).inspect_err(|_| _ = self.sockets.fetch_sub(1, Relaxed));
        }
    }

    fn attend(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(TIME_TO_READ))?;
        let take_seat =
            |name| match self.clients.try_update(Relaxed, Relaxed, |it| (it < self.most_clients).then_some(it + 1)) {
                Ok(_) => Ok(name),
                Err(_) => Err(format!("the server is full: --max-clients is {}", self.most_clients)),
            };
        match self.greet(&stream).and_then(take_seat) {
            Ok(name) => {
                let outcome = self.converse(&stream, name);
                self.clients.fetch_sub(1, Relaxed);
                self.ring();
                outcome
            }
            Err(cause) => {
                (&stream).write_all(&complaint(cause, true))?;
                stream.shutdown(Shutdown::Write)?;
                linger(&stream)
            }
        }
    }

    /// Returns what to call the client.
    fn greet(&self, stream: &TcpStream) -> Result<String, String> {
        let hello = read_frame(&mut Hurried { stream, until: Instant::now() + TIME_FOR_HELLO }, LARGEST_HELLO);
        let (protocol, token, name) = match hello {
            Ok((FromClient::Hello { protocol, token, name }, _)) => (protocol, token, name),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return Err(format!("`hello` must come first; {error}"));
            }
            _ => return Err(format!("`hello` must come first, and within {} s", TIME_FOR_HELLO.as_secs())),
        };
        if protocol != PROTOCOL {
            return Err(format!("the client speaks protocol {protocol}, and this server {PROTOCOL}"));
        }
        if self.token.as_ref().is_some_and(|own| !is_same(own, &token.unwrap_or_default())) {
            return Err("the token is missing or wrong; give the server's in THRONG_TOKEN".into());
        }
        let place = stream.peer_addr().map_or("somewhere".into(), |address| address.to_string());
        Ok(name.map_or(place.clone(), |name| format!("{:?} at {place}", excerpt(&name))))
    }

    fn converse(&self, stream: &TcpStream, name: String) -> io::Result<()> {
        stream.set_read_timeout(None)?;
        let ((outbox, to_send), (heard, inbox), unsent) = (channel(), sync_channel(1), Arc::<AtomicUsize>::default());
        let last_words = std::sync::OnceLock::new();
        drop(self.arrivals.send(Connection { name, inbox, outbox, unsent: unsent.clone() }));
        self.ring();
        std::thread::scope(|scope| {
            let last_words = &last_words;
            std::thread::Builder::new()
                .spawn_scoped(scope, move || self.write(stream, &to_send, &unsent, last_words))?;
            let mut reader = BufReader::new(stream);
            loop {
                match read_frame(&mut reader, LARGEST_MESSAGE) {
                    Ok(message) => match heard.send(message) {
                        Ok(()) => self.ring(),
                        Err(_) => break,
                    },
                    Err(error) => {
                        _ = (error.kind() == ErrorKind::InvalidData).then(|| last_words.set(error.to_string()));
                        break;
                    }
                }
            }
            // The host then drops the connection, which ends the writing.
            drop(heard);
            self.ring();
            linger(stream)
        })
    }

    fn write(
        &self,
        mut stream: &TcpStream,
        messages: &Receiver<Framed>,
        unsent: &AtomicUsize,
        last_words: &std::sync::OnceLock<String>,
    ) {
        let last = std::iter::once_with(|| last_words.get().map(|cause| complaint(cause, true))).flatten();
        let written = messages.iter().chain(last).try_for_each(|message| {
            stream.write_all(&message)?;
            if unsent.fetch_sub(1, Relaxed) == 1 {
                self.ring();
            }
            io::Result::Ok(())
        });
        drop(stream.shutdown(if written.is_ok() { Shutdown::Write } else { Shutdown::Both }));
    }

    fn ring(&self) {
        // One ring is as good as many.
        _ = self.bell.try_send(());
    }
}

/// Takes as long wherever they differ.
fn is_same(own: &str, given: &str) -> bool {
    own.bytes().zip(given.bytes()).fold(u8::from(own.len() != given.len()), |sum, (a, b)| sum | (a ^ b)) == 0
}

fn linger(stream: &TcpStream) -> io::Result<()> {
    io::copy(&mut Hurried { stream, until: Instant::now() + LINGERING }, &mut io::sink()).map(drop)
}

/// A socket's own timeout starts again with every byte.
struct Hurried<'a> {
    stream: &'a TcpStream,
    until: Instant,
}

impl Read for Hurried<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.until.checked_duration_since(Instant::now()).ok_or(ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
