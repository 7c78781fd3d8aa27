//! Frames over TCP. A thread reads them, so that the server is never kept waiting while the minds think.

use super::protocol::{FromClient, FromServer, VERSION, Welcome};
use anyhow::{Context, Result, bail, ensure};
use std::io::{BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

/// The most messages that wait here. Past that, it is the server that skips cycles.
const BACKLOG: usize = 8;
const WELCOME_WITHIN: Duration = Duration::from_secs(60);

/// A message, and when it came.
type Delivery = (Instant, FromServer);

pub struct Connection {
    stream: TcpStream,
    inbox: Receiver<Result<Delivery>>,
    /// What ended the reading. It is told after the messages that came before it.
    failure: Option<anyhow::Error>,
    frame: Vec<u8>,
}

impl Connection {
    /// Connects, and says hello.
    pub fn open(address: &str, token: Option<&str>) -> Result<(Self, Welcome)> {
        let stream = TcpStream::connect(address).with_context(|| format!("cannot connect to {address}"))?;
        stream.set_nodelay(true)?;
        let (reader, (sender, inbox)) = (stream.try_clone()?, sync_channel(BACKLOG));
        std::thread::spawn(move || forward(reader, &sender));

        let mut connection = Self { stream, inbox, failure: None, frame: Vec::new() };
        connection.send(&FromClient::Hello { protocol: VERSION, token })?;
        match connection.inbox.recv_timeout(WELCOME_WITHIN).context("the server does not answer")??.1 {
            FromServer::Welcome(welcome) => Ok((connection, welcome)),
            FromServer::Error(error) => bail!("the server says: {}", error.message),
            _ => bail!("the server sent no welcome"),
        }
    }

    pub fn send(&mut self, message: &FromClient<'_>) -> Result<()> {
        self.frame.clear();
        self.frame.extend([0; 4]);
        rmp_serde::encode::write_named(&mut self.frame, message)?;
        let length = u32::try_from(self.frame.len() - 4)?;
        self.frame[..4].copy_from_slice(&length.to_le_bytes());
        // If the server has hung up, `receive` tells why: its `end` or `error` may still be unread.
        self.stream.write_all(&self.frame).ok();
        Ok(())
    }

    /// Waits for a message, and returns it with those that have piled up behind it.
    pub fn receive(&mut self) -> Result<Vec<Delivery>> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let mut deliveries = vec![self.inbox.recv()??];
        for next in self.inbox.try_iter().take(BACKLOG) {
            match next {
                Ok(delivery) => deliveries.push(delivery),
                Err(failure) => self.failure = Some(failure),
            }
        }
        Ok(deliveries)
    }
}

fn forward(stream: TcpStream, sender: &SyncSender<Result<Delivery>>) {
    let (mut stream, mut frame) = (BufReader::new(stream), Vec::new());
    loop {
        let delivery = read_frame(&mut stream, &mut frame).context("the server hung up").and_then(|()| {
            Ok((Instant::now(), FromServer::decode(&frame).context("cannot read the server's message")?))
        });
        let has_failed = delivery.is_err();
        if sender.send(delivery).is_err() || has_failed {
            return;
        }
    }
}

fn read_frame(stream: &mut impl Read, frame: &mut Vec<u8>) -> Result<()> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    frame.clear();
    ensure!(stream.take(length.into()).read_to_end(frame)? == length as usize, "a frame is cut short");
    Ok(())
}
