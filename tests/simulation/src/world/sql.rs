//! Real SQLite, in memory. The engine is synchronous, so simulated processes can share one connection.

use super::Machine;
use super::faults::Write;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use turnback_cli::native::Sqlite;
use turnback_engine::world::{Sql, SqlError, SqlFault, SqlValue};

thread_local! {
    /// By path. A machine must be shareable between threads, and a connection is not.
    static DATABASES: RefCell<HashMap<String, Rc<Sqlite>>> = RefCell::default();
}

pub fn remove_databases() {
    DATABASES.take();
}

/// What SQLite does once a process has died.
pub fn roll_back_all() {
    DATABASES.with_borrow(|all| all.values().for_each(|database| drop(database.run_script("ROLLBACK"))));
}

pub struct Connection {
    machine: Machine,
    database: Rc<Sqlite>,
}

impl Connection {
    pub fn open(machine: &Machine, path: &str) -> Connection {
        let fresh = || Rc::new(Sqlite::open(":memory:").expect("SQLite opens"));
        let database = DATABASES.with_borrow_mut(|all| all.entry(path.into()).or_insert_with(fresh).clone());
        Connection { machine: machine.clone(), database }
    }

    /// A transaction reaches the disk when it commits, so that is where it can fail.
    fn check(&self, sql: &str) -> Result<(), SqlError> {
        let mut faults = self.machine.faults();
        if !faults.is_dead() && (!sql.ends_with("COMMIT") || faults.allows(Write::Sql)) {
            return Ok(());
        }
        let fault = if faults.is_dead() { SqlFault::Other } else { SqlFault::Full };
        roll_back_all();
        Err(SqlError { fault, message: format!("simulated {fault:?}") })
    }
}

impl Sql for Connection {
    fn run_script(&self, sql: &str) -> Result<(), SqlError> {
        self.check(sql).and_then(|()| self.database.run_script(sql))
    }

    fn execute(&self, sql: &str, values: &[SqlValue]) -> Result<usize, SqlError> {
        self.check(sql).and_then(|()| self.database.execute(sql, values))
    }

    fn query(
        &self,
        sql: &str,
        values: &[SqlValue],
        visit: &mut dyn FnMut(&[SqlValue]),
    ) -> Result<(), SqlError> {
        self.check(sql).and_then(|()| self.database.query(sql, values, visit))
    }
}
