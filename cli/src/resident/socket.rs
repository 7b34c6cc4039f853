//! One exchange a connection: the resident's greeting, a delivery, and its receipt.

use super::Address;
use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::thread;
use std::time::Duration;
use turnback_engine::agents::{Delivery, Receipt};

/// Shows that the resident is awake, and of this release. One that was stopped with its agent stays silent.
const GREETING: &[u8] = concat!("turnback ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();
const GREETING_WAIT: Duration = Duration::from_millis(100);
/// Past a call's wait for a first capture, and short of a hook's time limit.
const RECEIPT_WAIT: Duration = Duration::from_secs(35);

pub struct Connection(UnixStream);

impl Connection {
    pub fn to(address: &Address) -> io::Result<Connection> {
        let mut stream = UnixStream::connect(&address.0)?;
        let mut greeting = [0; GREETING.len()];
        stream.set_read_timeout(Some(GREETING_WAIT))?;
        stream.read_exact(&mut greeting)?;
        if greeting == GREETING { Ok(Connection(stream)) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    pub fn ask(mut self, delivery: &Delivery) -> io::Result<Receipt> {
        self.0.set_read_timeout(Some(RECEIPT_WAIT))?;
        self.0.set_write_timeout(Some(RECEIPT_WAIT))?;
        self.0.write_all(&serde_json::to_vec(delivery)?)?;
        self.0.shutdown(Shutdown::Write)?;
        Ok(serde_json::from_str(&io::read_to_string(self.0)?)?)
    }
}

/// Of the processes that listen at one address, one answers, and the next takes over when it ends.
/// `take` is called on threads of its own.
pub fn listen(address: Address, take: impl Fn(Delivery) -> Option<Receipt> + Clone + Send + 'static) {
    thread::spawn(move || -> io::Result<()> {
        let turn = address.lock_file("lock")?;
        turn.lock()?;
        // The last resident's.
        let _ = fs::remove_file(&address.0);
        let listener = UnixListener::bind(&address.0)?;
        fs::set_permissions(&address.0, Permissions::from_mode(0o600))?;
        loop {
            let (mut stream, take) = (listener.accept()?.0, take.clone());
            if stream.write_all(GREETING).is_ok() {
                thread::spawn(move || answer(stream, take));
            }
        }
    });
}

fn answer(mut stream: UnixStream, take: impl Fn(Delivery) -> Option<Receipt>) -> io::Result<()> {
    stream.set_read_timeout(Some(RECEIPT_WAIT))?;
    let receipt = take(serde_json::from_str(&io::read_to_string(&mut stream)?)?);
    // With no receipt, the sender tries by itself and learns what is wrong.
    receipt.map_or(Ok(()), |receipt| stream.write_all(&serde_json::to_vec(&receipt)?))
}
