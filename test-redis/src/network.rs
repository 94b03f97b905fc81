//! Hosts in network namespaces of their own, behind a switch that delays, loses and cuts off their packets.
//!
//! It needs Linux, `unshare`, `nsenter` and `socat`. Each host's only device is a tunnel, whose packets `socat`
//! hands to the switch in this process. So it needs no `netem`, and leaves the machine's own network alone.

use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixDatagram;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Process, eventually};

/// An IPv4 header has the last byte of the destination here.
const DESTINATION: usize = 19;

/// What the switch does to packets.
#[derive(Debug, Default)]
pub struct Conditions {
    /// How long each takes from one host to another.
    pub delay: Duration,
    /// The share that it drops, at random.
    pub loss: f64,
    /// The hosts that no packet reaches or leaves.
    pub cut_off: Vec<usize>,
    /// How many it has dropped.
    pub dropped: u64,
}

/// Hosts that are numbered from 0.
#[derive(Debug)]
pub struct Network {
    tunnels: Vec<Process>,
    conditions: Arc<Mutex<Conditions>>,
}

impl Network {
    /// Starts so many `hosts`, with a perfect network between them.
    pub fn start(hosts: usize) -> io::Result<Self> {
        let (mut network, mut ports) =
            (Self { tunnels: Vec::new(), conditions: Arc::default() }, Vec::new());
        for host in 0..hosts {
            let (port, hosts_end) = UnixDatagram::pair()?;
            network.tunnels.push(tunnel(host, hosts_end)?);
            ports.push(port);
        }
        let (sender, in_transit) = mpsc::channel();
        for (from, port) in ports.iter().enumerate() {
            let (port, sender, conditions) =
                (port.try_clone()?, sender.clone(), Arc::downgrade(&network.conditions));
            let (mut packet, mut rng) = ([0; 2048], fastrand::Rng::with_seed(from as u64));
            // A datagram socket does not notice that its other end has gone.
            port.set_read_timeout(Some(Duration::from_millis(100)))?;
            thread::spawn(move || {
                while let (length, Some(conditions)) =
                    (port.recv(&mut packet).unwrap_or(0), conditions.upgrade())
                {
                    let to = usize::from(packet[DESTINATION]).wrapping_sub(1);
                    if length <= DESTINATION || packet[0] >> 4 != 4 || to >= hosts {
                        continue;
                    }
                    let Conditions { delay, loss, cut_off, dropped } = &mut *lock(&conditions);
                    if rng.f64() < *loss || cut_off.contains(&from) || cut_off.contains(&to) {
                        *dropped += 1;
                    } else {
                        let _ =
                            sender.send((Instant::now() + *delay, to, packet[..length].to_vec()));
                    }
                }
            });
        }
        thread::spawn(move || {
            for (due, to, packet) in in_transit {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                let _ = ports[to].send(&packet);
            }
        });
        Ok(network)
    }

    /// A host's IPv4 address.
    pub fn address(host: usize) -> String {
        format!("10.0.0.{}", host + 1)
    }

    /// The conditions, to change.
    pub fn conditions(&self) -> MutexGuard<'_, Conditions> {
        lock(&self.conditions)
    }

    /// The words to put before a command, to run it on that `host`.
    pub fn on(&self, host: usize) -> Vec<String> {
        let tunnel = self.tunnels[host].0.id().to_string();
        ["nsenter", "--user", "--net", "--preserve-credentials", "--target", &tunnel]
            .map(Into::into)
            .into()
    }
}

/// Makes a host, which lasts as long as the process.
fn tunnel(host: usize, socket: UnixDatagram) -> io::Result<Process> {
    let (device, socket) =
        (format!("TUN:{}/24,iff-up,iff-no-pi", Network::address(host)), OwnedFd::from(socket));
    let mut command = Command::new("unshare");
    command.args(["--user", "--map-root-user", "--net", "socat", &device, "FD:0"]);
    let mut process = Process(command.stdin(socket).stderr(Stdio::piped()).spawn()?);
    // The host is ready once it has a route, below the table's header.
    let routes = format!("/proc/{}/net/route", process.0.id());
    let own = |path: &str| std::fs::read_link(path).ok();
    let is_apart = |id| own(&format!("/proc/{id}/ns/net")) != own("/proc/self/ns/net");
    eventually(|| {
        if process.0.try_wait().ok()?.is_some() {
            let mut log = String::new();
            let _ = process.0.stderr.take()?.read_to_string(&mut log);
            return Some(Err(io::Error::other(format!("cannot make a host: {log}"))));
        }
        let has_route =
            is_apart(process.0.id()) && std::fs::read_to_string(&routes).ok()?.lines().count() > 1;
        has_route.then_some(Ok(()))
    })?;
    Ok(process)
}

fn lock(conditions: &Mutex<Conditions>) -> MutexGuard<'_, Conditions> {
    conditions.lock().unwrap_or_else(PoisonError::into_inner)
}
