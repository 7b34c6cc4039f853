use super::{io_error, native_path};
use rustix::fd::OwnedFd;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;
use std::mem::MaybeUninit;
use turnback_engine::world::{Events, Io, Watch, spell_name};

const CHANGES: WatchFlags = WatchFlags::ATTRIB
    .union(WatchFlags::CREATE)
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::DELETE)
    .union(WatchFlags::DELETE_SELF)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::MOVE_SELF);

/// A busy program can raise events as fast as they are read.
const MAX_EVENTS: usize = 1 << 16;

/// The kernel queues an event before the call that raised it returns. So reading the queue until it is empty
/// is the barrier, and no file is needed for one.
pub struct Inotify(OwnedFd);

impl Inotify {
    pub fn start() -> Option<Inotify> {
        inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok().map(Inotify)
    }
}

impl Watch for Inotify {
    fn add(&mut self, folder: &str) -> Io<u32> {
        let flags = CHANGES | WatchFlags::ONLYDIR | WatchFlags::DONT_FOLLOW;
        let watch = inotify::add_watch(&self.0, &*native_path(folder), flags).map_err(io_error)?;
        Ok(watch as u32)
    }

    fn remove(&mut self, watch: u32) {
        // It may have ended with its folder.
        let _ = inotify::remove_watch(&self.0, watch as i32);
    }

    fn take_events(&mut self) -> Events {
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut reader = inotify::Reader::new(&self.0, &mut buffer);
        let (mut events, mut has_overflowed) = (Vec::new(), false);
        while events.len() < MAX_EVENTS {
            match reader.next() {
                Ok(event) if event.events().contains(ReadFlags::QUEUE_OVERFLOW) => has_overflowed = true,
                Ok(event) if event.events().contains(ReadFlags::IGNORED) => {}
                Ok(event) => {
                    let name = event.file_name().map(|name| spell_name(name.to_bytes()));
                    events.push((event.wd() as u32, name.unwrap_or_default()));
                }
                Err(Errno::AGAIN) if !has_overflowed => return Events::All(events),
                Err(_) => break,
            }
        }
        Events::Lost
    }
}
