//! A client that speaks the protocol as the manual has it, and uses none of Throng's code.

use crate::support::Server;
use rmpv::Value;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

pub struct Client(pub TcpStream);

pub fn map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Map(entries.map(|(key, value)| (key.into(), value)).into())
}

pub fn column<T: bytemuck::Pod>(value: &Value) -> Vec<T> {
    bytemuck::pod_collect_to_vec(value.as_slice().unwrap())
}

pub fn raw<T: bytemuck::Pod>(items: &[T]) -> Value {
    Value::Binary(bytemuck::cast_slice(items).into())
}

pub fn encoded(name: &str, body: Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &map([(name, body)])).unwrap();
    bytes
}

impl Client {
    pub fn connect(server: &Server) -> Self {
        let stream = TcpStream::connect(&server.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(stream)
    }

    pub fn greeted(server: &Server) -> Self {
        let mut client = Self::connect(server);
        client.send("hello", map([("protocol", 1.into())]));
        client.next("welcome");
        client
    }

    pub fn claiming(server: &Server, crowd: &str) -> Self {
        let mut client = Self::greeted(server);
        client.send("claim", map([("crowd", crowd.into())]));
        client.next("claimed");
        client
    }

    pub fn send(&mut self, name: &str, body: Value) {
        self.send_frame(&encoded(name, body));
    }

    pub fn send_frame(&mut self, bytes: &[u8]) {
        self.0.write_all(&[&(bytes.len() as u32).to_le_bytes()[..], bytes].concat()).unwrap();
    }

    pub fn hear(&mut self) -> Option<(String, Value)> {
        let mut length = [0; 4];
        self.0.read_exact(&mut length).ok()?;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        self.0.read_exact(&mut bytes).unwrap();
        let (name, body) = rmpv::decode::read_value(&mut &bytes[..]).unwrap().as_map().unwrap()[0].clone();
        Some((name.as_str().unwrap().into(), body))
    }

    /// Skips all other messages.
    pub fn next(&mut self, wanted: &str) -> Value {
        std::iter::from_fn(|| self.hear()).find(|(name, _)| name == wanted).unwrap_or_else(|| panic!("no {wanted}")).1
    }

    pub fn complaint(&mut self) -> String {
        self.next("error")["message"].as_str().unwrap().into()
    }

    pub fn act(&mut self, cycle: u64, moves: &[(u32, [f32; 2])], requests: Vec<Value>) {
        let (ids, velocities): (Vec<_>, Vec<_>) = moves.iter().copied().unzip();
        let (ids, velocities) = (("ids", raw(&ids)), ("velocities", raw(&velocities)));
        self.send("actions", map([("cycle", cycle.into()), ids, velocities, ("requests", requests.into())]));
    }
}
