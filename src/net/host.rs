//! What a served run does between two steps: it tells its clients of the last, and waits for the time of the next.

use super::accounts::Accounts;
use super::bulletin::Bulletin;
use super::client::{Client, Watch};
use super::door::Door;
use super::protocol::{Frame, Framed, FromClient, FromServer, framed};
use super::welcome::Welcome;
use crate::input::{excerpt, suggestion};
use crate::record::Provenance;
use crate::sim::controllers::remote::Orders;
use crate::sim::geometry::Bounds;
use crate::sim::setup::Setup;
use crate::sim::{Excerpt, Sample, Simulation, Tally};
use glam::Vec2;
use std::sync::Arc;
use std::sync::mpsc::TryRecvError;
use std::time::{Duration, Instant};

/// The most that are taken from one client in a cycle, or in a tick while the server waits.
const MOST_MESSAGES: usize = 16;
/// How often a server that waits looks up, for Ctrl+C and the other ranks.
const TICK: Duration = Duration::from_millis(100);
/// A cycle that begins less late than this counts as on time, so that it does not put off all later ones.
const OVERSLEEPING: Duration = Duration::from_millis(2);
/// After making a frame, the server makes no other for this many times as long, so watchers cost it a fifth at most.
const REST_AFTER_A_FRAME: u32 = 4;
const SHORTEST_FRAME_INTERVAL: Duration = Duration::from_millis(25);
/// The people in a frame, unless a watcher asks otherwise, and at most.
const USUAL_FRAME: u64 = 100_000;
const LARGEST_FRAME: u64 = 2_000_000;

#[derive(Clone, Copy)]
pub(crate) enum Pace {
    /// A cycle lasts this long at least. With no time at all, the run is as fast as it can be.
    Clock(Duration),
    /// A cycle ends when all claimants have acted, or this long after the first of them did.
    LockStep { patience: Duration },
}

pub(crate) struct Host {
    door: Door,
    pace: Pace,
    welcome: Welcome,
    scenario: Framed,
    clients: Vec<Client>,
    /// Of this cycle, once a client needs one.
    bulletin: Option<Bulletin>,
    /// Those that the last step took.
    orders: Arc<Orders>,
    /// When the last step began, or was due to; and how long the server has waited since.
    began: Option<Instant>,
    idle: Duration,
    bytes_in: u64,
    next_frame: Instant,
    /// At the last frame.
    tally: Tally,
    pub accounts: Accounts,
}

impl Host {
    pub fn new(door: Door, pace: Pace, setup: &Setup, provenance: &Provenance) -> Self {
        Self {
            welcome: Welcome::new(&provenance.name, setup, matches!(pace, Pace::LockStep { .. })),
            scenario: framed(&FromServer::Scenario(provenance)),
            clients: Vec::new(),
            bulletin: None,
            orders: Arc::default(),
            began: None,
            idle: Duration::ZERO,
            bytes_in: 0,
            next_frame: Instant::now(),
            tally: Tally::default(),
            accounts: Accounts::default(),
            door,
            pace,
        }
    }

    /// Tells the clients what the last step has done.
    pub fn publish(&mut self, simulation: &Simulation) {
        let before = self.bulletin.take();
        self.renew_bulletin(simulation);
        let both = self.bulletin.as_ref().zip(before).filter(|_| self.clients.iter().any(|it| it.has_replica));
        let update = both.map(|(now, before)| now.update(&before, simulation));
        for client in &mut self.clients {
            let asked = client.asked.take();
            client.begin_cycle(update.as_ref());
            self.bulletin.iter().for_each(|bulletin| client.catch_up(bulletin, simulation, asked));
        }
    }

    /// Serves the clients until the next step is due, and gives that their orders. It gives up if it `is_called_off`.
    pub fn attend(&mut self, simulation: &mut Simulation, is_called_off: impl Fn() -> bool) {
        let (mut ticked, mut first_acted) = (Instant::now(), None);
        let began = loop {
            let has_more = self.serve(simulation);
            let has_begun = self.began.is_some() || self.is_all_claimed();
            let has_any_acted = has_begun && self.clients.iter().any(|client| client.has_acted);
            first_acted = has_any_acted.then(|| first_acted.unwrap_or_else(Instant::now));
            let now = Instant::now();
            let due = self.due(now, first_acted);
            match due {
                Some(due) if due <= now => break if now - due < OVERSLEEPING { due } else { now },
                _ if is_called_off() => return,
                _ if has_more => continue,
                _ => {}
            }
            let is_watched = self.clients.iter().filter_map(|it| it.watch.as_ref()).any(|it| it.wanted.is_some());
            let wake = [due, Some(self.next_frame).filter(|&it| is_watched && it > now)].into_iter().flatten();
            _ = self.door.bell.recv_timeout(wake.fold(ticked + TICK, Instant::min).saturating_duration_since(now));
            self.idle += now.elapsed();
            if ticked.elapsed() >= TICK {
                ticked = Instant::now();
                simulation.mark_time();
                self.clients.iter_mut().for_each(|client| client.messages = 0);
            }
        };
        self.settle_accounts(began, simulation.setup().step);
        self.pass_over_the_late();
        let requests = self.clients.iter_mut().flat_map(|client| std::mem::take(&mut client.requests)).collect();
        let orders = self.bulletin.as_ref().map(|it| it.orders(|crowd| self.welcome.crowds[crowd].claimed, requests));
        self.orders = orders.unwrap_or_default().into();
        simulation.give_orders(self.orders.clone());
    }

    /// Says goodbye, after a last frame for those who watch.
    pub fn close(&mut self, simulation: &Simulation) {
        for number in 0..self.clients.len() {
            let watch = self.clients[number].watch.as_ref().and_then(|it| it.wanted.or(Some(it.last?.0)));
            watch.into_iter().for_each(|excerpt| self.send_frame(number, excerpt, simulation));
        }
        let end = framed(&FromServer::End { cycle: simulation.steps() });
        self.clients.drain(..).for_each(|mut client| client.send(end.clone()));
        self.door.close();
    }

    fn is_all_claimed(&self) -> bool {
        self.welcome.crowds.iter().all(|crowd| crowd.claimed || !crowd.remote)
    }

    /// None while there is no telling.
    fn due(&self, now: Instant, first_acted: Option<Instant>) -> Option<Instant> {
        match self.pace {
            Pace::Clock(period) => Some(self.began.map_or(now, |began| began + period)),
            Pace::LockStep { patience } => {
                first_acted.map(|time| if self.clients.iter().any(Client::is_awaited) { time + patience } else { time })
            }
        }
    }

    fn pass_over_the_late(&mut self) {
        let Pace::LockStep { patience } = self.pace else { return };
        for client in self.clients.iter_mut().filter(|it| it.is_awaited()) {
            let cause =
                format!("has not acted within {} s of the others, who go on without it", patience.as_secs_f64());
            eprintln!("warning: client {} {cause}", client.connection.name);
            client.complain(format!("this client {cause}"));
            client.pass_over(patience);
        }
    }

    fn settle_accounts(&mut self, now: Instant, step: f64) {
        let (idle, bytes_in) = (std::mem::take(&mut self.idle), std::mem::take(&mut self.bytes_in));
        let bytes_out: u64 = self.clients.iter_mut().map(|client| std::mem::take(&mut client.bytes_out)).sum();
        let Some(began) = self.began.replace(now).filter(|_| self.is_all_claimed()) else { return };
        let verdicts = self.bulletin.as_ref().map_or(&[][..], |bulletin| &bulletin.verdicts);
        self.accounts.add_cycle((now - began).saturating_sub(idle), step, verdicts);
        self.accounts.bytes_in += bytes_in;
        self.accounts.bytes_out += bytes_out;
    }

    fn renew_bulletin(&mut self, simulation: &Simulation) {
        if self.bulletin.is_none() && self.clients.iter().any(Client::needs_bulletins) {
            self.bulletin = Some(Bulletin::new(simulation, &self.orders));
        }
    }

    /// Takes what has come, and sends what is owed. Returns whether it has taken anything.
    fn serve(&mut self, simulation: &Simulation) -> bool {
        for connection in self.door.arrivals.try_iter() {
            let mut client = Client::new(connection, self.welcome.crowds.len());
            client.send(framed(&FromServer::Welcome(&self.welcome)));
            self.clients.push(client);
        }
        let mut has_taken = false;
        for number in (0..self.clients.len()).rev() {
            while self.clients[number].messages < MOST_MESSAGES {
                match self.clients[number].connection.inbox.try_recv() {
                    Ok((message, size)) => {
                        (self.bytes_in, has_taken) = (self.bytes_in + size as u64, true);
                        self.clients[number].messages += 1;
                        self.take(number, message, simulation).unwrap_or_else(|it| self.clients[number].complain(it));
                    }
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => {
                        self.part_with(number);
                        break;
                    }
                }
            }
        }
        self.renew_bulletin(simulation);
        if let Some(bulletin) = &self.bulletin {
            self.clients.iter_mut().for_each(|client| client.catch_up(bulletin, simulation, None));
        }
        self.serve_a_watcher(simulation);
        has_taken
    }

    fn take(&mut self, number: usize, message: FromClient, simulation: &Simulation) -> Result<(), String> {
        let client = &mut self.clients[number];
        match message {
            FromClient::Hello { .. } => return Err("the client has said `hello` already".into()),
            FromClient::Download {} => client.needs_database = true,
            FromClient::Claim { crowd } => return self.grant(number, &crowd),
            FromClient::Actions(_) if !client.is_claimant() => {
                return Err("`claim` a crowd before any `actions`".into());
            }
            FromClient::Actions(actions) => {
                let bulletin = self.bulletin.get_or_insert_with(|| Bulletin::new(simulation, &self.orders));
                let (cycle, now) = (actions.cycle, simulation.steps());
                client.act(actions, bulletin, simulation)?;
                if matches!(self.pace, Pace::LockStep { .. }) && client.is_mistaken() {
                    return Err(format!("`actions` answers cycle {cycle}, but the server waits for those of {now}"));
                }
            }
            FromClient::Watch { view, most } => {
                let view =
                    view.map_or(Bounds::EMPTY, |[x0, y0, x1, y1]| Bounds::of([Vec2::new(x0, y0), Vec2::new(x1, y1)]));
                if client.watch.is_none() {
                    client.send(self.scenario.clone());
                }
                let watch = client.watch.get_or_insert(Watch { wanted: None, last: None, served: Instant::now() });
                watch.wanted = Some(Excerpt::Thinned { view, most: most.unwrap_or(USUAL_FRAME).min(LARGEST_FRAME) });
            }
        }
        Ok(())
    }

    fn grant(&mut self, number: usize, name: &str) -> Result<(), String> {
        let (client, crowds) = (&mut self.clients[number], &mut self.welcome.crowds);
        let named = Vec::from_iter((0..crowds.len()).filter(|&it| crowds[it].name.eq_ignore_ascii_case(name)));
        let Some(&crowd) = named.iter().find(|&&it| crowds[it].remote && !crowds[it].claimed) else {
            let (name, remote) = (excerpt(name), crowds.iter().filter(|it| it.remote).map(|it| it.name.as_str()));
            return Err(match named.iter().any(|&it| crowds[it].remote) {
                true => format!("`{name}` has been claimed already"),
                false if remote.clone().next().is_none() => {
                    "the scenario has no crowd with controller = \"remote\"".into()
                }
                false => format!("there is no remote crowd `{name}`; {}", suggestion(&name, remote)),
            });
        };
        (crowds[crowd].claimed, client.crowds[crowd], client.needs_turn) = (true, true, true);
        eprintln!("Client {} has claimed `{}`.", client.connection.name, crowds[crowd].name);
        client.send(framed(&FromServer::Claimed { crowd: &crowds[crowd].name }));
        Ok(())
    }

    fn part_with(&mut self, number: usize) {
        let client = self.clients.remove(number);
        for (crowd, _) in self.welcome.crowds.iter_mut().zip(client.crowds).filter(|(_, was_its)| *was_its) {
            crowd.claimed = false;
            eprintln!("Client {} has gone, so `{}` stands still.", client.connection.name, crowd.name);
        }
    }

    /// The one that has waited longest, if there is anything new for it.
    fn serve_a_watcher(&mut self, simulation: &Simulation) {
        let start = Instant::now();
        let waiting = self.clients.iter().enumerate().filter(|(_, it)| !it.is_behind()).filter_map(|(number, it)| {
            let Watch { wanted, last, served } = it.watch.as_ref()?;
            Some((number, wanted.filter(|&it| *last != Some((it, simulation.steps())))?, *served))
        });
        if let Some((number, excerpt, _)) = waiting.min_by_key(|it| it.2).filter(|_| start >= self.next_frame) {
            self.send_frame(number, excerpt, simulation);
            self.next_frame = start + ((1 + REST_AFTER_A_FRAME) * start.elapsed()).max(SHORTEST_FRAME_INTERVAL);
        }
    }

    fn send_frame(&mut self, number: usize, excerpt: Excerpt, simulation: &Simulation) {
        let figures = Sample::new(simulation, simulation.tally().service_since(&self.tally));
        self.tally.clone_from(simulation.tally());
        let client = &mut self.clients[number];
        client.send(framed(&FromServer::Frame(&Frame { crowd: simulation.excerpt(excerpt).into(), figures })));
        client.watch = Some(Watch { wanted: None, last: Some((excerpt, simulation.steps())), served: Instant::now() });
    }
}
