//! All that the server waits for, in one queue. Threads do the waiting, and the workspaces stay on the main one.

use super::MAX_MESSAGE_MIB;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;
use turnback_engine::agents::{Delivery, Receipt};

pub enum Work {
    /// A line of stdin. One that is over the limit is cut short.
    Message(Vec<u8>),
    Delivery {
        root: String,
        delivery: Box<Delivery>,
        reply: Sender<Option<Receipt>>,
    },
    Tick,
    Stop,
}

pub struct Inbox {
    sender: Sender<Work>,
    receiver: Receiver<Work>,
    parent: u32,
}

fn parent() -> u32 {
    cfg_select! {
        unix => std::os::unix::process::parent_id(),
        _ => 0,
    }
}

impl Inbox {
    pub fn open() -> Inbox {
        let (sender, receiver) = mpsc::channel();
        let lines = sender.clone();
        thread::spawn(move || {
            while read_line().is_some_and(|line| lines.send(Work::Message(line)).is_ok()) {}
            lines.send(Work::Stop).is_ok()
        });
        #[cfg(unix)]
        stop_on_signals(sender.clone()).expect("these signals can be caught");
        Inbox { sender, receiver, parent: parent() }
    }

    /// A tick, if nothing comes within that many milliseconds.
    pub fn next(&self, patience: Option<f64>) -> Work {
        let patience = patience.map_or(Duration::MAX, |it| Duration::from_secs_f64(it / 1e3));
        match self.receiver.recv_timeout(patience).unwrap_or(Work::Tick) {
            // The launcher that the agent knows as its server has been killed.
            Work::Message(_) if parent() != self.parent => Work::Stop,
            work => work,
        }
    }

    /// For other threads, which wait for the receipt.
    pub fn door(&self, root: String) -> impl Fn(Delivery) -> Option<Receipt> + Clone + Send + use<> {
        let sender = self.sender.clone();
        move |delivery| {
            let (reply, receipt) = mpsc::channel();
            sender.send(Work::Delivery { root: root.clone(), delivery: Box::new(delivery), reply }).ok()?;
            receipt.recv().ok()?
        }
    }
}

fn read_line() -> Option<Vec<u8>> {
    let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
    (&mut stdin).take(MAX_MESSAGE_MIB << 20).read_until(b'\n', &mut line).ok()?;
    if line.len() as u64 == MAX_MESSAGE_MIB << 20 && !line.ends_with(b"\n") {
        stdin.skip_until(b'\n').ok()?;
    }
    (!line.is_empty()).then_some(line)
}

#[cfg(unix)]
fn stop_on_signals(sender: Sender<Work>) -> io::Result<()> {
    let (mut reader, writer) = std::os::unix::net::UnixStream::pair()?;
    for &signal in crate::child::STOP_SIGNALS {
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    thread::spawn(move || reader.read_exact(&mut [0]).is_ok() && sender.send(Work::Stop).is_ok());
    Ok(())
}
