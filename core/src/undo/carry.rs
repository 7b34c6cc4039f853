//! A move needs no contents: what cannot be written from the store is moved back, whatever its size or kind.

use super::plan::Planner;
use super::select::Decision;
use super::{Obstacle, ObstacleReason};
use crate::history::State;
use crate::review::net_change::NetChange;

impl Planner<'_> {
    pub(super) fn carry(
        &mut self,
        net: &NetChange,
        decision: &Decision,
        identity: f64,
    ) -> Result<(), Box<Obstacle>> {
        let (source, destination) = (decision.from.0, decision.to.0);
        if let Some(obstacle) = [source, destination].iter().find_map(|path| self.barred.get(*path)) {
            return Err(obstacle.clone().into());
        }
        match [source, destination].map(|path| self.workspace.identity(path) == Some(identity)) {
            [_, true] => Ok(()),
            [false, _] => Err(Obstacle::new(source, ObstacleReason::Uncaptured).into()),
            _ if self.draft.slot(destination).state != State::Absent => {
                Err(Obstacle::new(destination, ObstacleReason::Obstructed).into())
            }
            _ => {
                let state = if net.after.is_uncaptured() { &net.after } else { &net.before };
                self.draft.carry([source, destination], state, identity, net.last().ignored);
                self.vacated.push(source.to_owned());
                Ok(())
            }
        }
    }
}
