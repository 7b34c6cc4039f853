//! What goes wrong, and at which of the engine's writes.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// The process dies: nothing that it asks for from then on happens.
    Crash,
    /// A crash that also loses the contents of files that were not synced.
    PowerCut,
    /// The project's disk takes no new bytes.
    FullDisk,
    /// The store's disk takes none.
    FullStore,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Write {
    NewBytes,
    OtherFileChange,
    Sql,
}

#[derive(Default)]
pub struct Faults {
    /// With the number of writes that still succeed.
    armed: Option<(Fault, u32)>,
    struck: Option<Fault>,
}

impl Faults {
    pub fn arm(&mut self, fault: Fault, after_writes: u32) {
        self.armed = Some((fault, after_writes));
    }

    /// Returns the fault if it struck.
    pub fn disarm(&mut self) -> Option<Fault> {
        self.armed = None;
        self.struck.take()
    }

    pub fn is_dead(&self) -> bool {
        matches!(self.struck, Some(Fault::Crash | Fault::PowerCut))
    }

    pub fn allows(&mut self, write: Write) -> bool {
        let Some((fault, left)) = &mut self.armed else { return true };
        let concerns = match fault {
            Fault::Crash | Fault::PowerCut => true,
            Fault::FullDisk => write == Write::NewBytes,
            Fault::FullStore => write == Write::Sql,
        };
        if concerns && *left == 0 {
            self.struck = Some(*fault);
            return false;
        }
        *left -= u32::from(concerns);
        true
    }
}
