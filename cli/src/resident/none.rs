//! Where there are no Unix sockets there is no watcher either, so a resident would scan as anyone else does.

use super::Address;
use std::io;
use turnback_engine::agents::{Delivery, Receipt};

pub enum Connection {}

impl Connection {
    pub fn to(_: &Address) -> io::Result<Connection> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn ask(self, _: &Delivery) -> io::Result<Receipt> {
        match self {}
    }
}

pub fn listen(_: Address, _: impl Fn(Delivery) -> Option<Receipt> + Clone + Send + 'static) {}
