//! The phases of a guarded rollout, and the ways between them.

use super::{
    failure::find_failure,
    nodes::{RolloutNode, RolloutNodes},
    start::LastAttempt,
};
use crate::{
    api::{Problem, Target},
    object::guard::{Command, Evidence, Fault, Phase, Policy, State},
};

/// Rejected revisions are named in an annotation, whose size is limited.
const MAX_REJECTED: usize = 10;

/// A rollout while its next action is worked out. The state starts as the stored one, and ends as the one to store.
pub(super) struct Rollout<'a> {
    pub nodes: &'a RolloutNodes<'a>,
    pub policy: &'a Policy,
    pub state: State,
    /// The name of the ControllerRevision whose template is to come back.
    pub revert_to: Option<String>,
    pub delete: Vec<Target>,
}

impl<'a> Rollout<'a> {
    pub fn new(nodes: &'a RolloutNodes<'a>, policy: &'a Policy, state: State) -> Self {
        Self { nodes, policy, state, revert_to: None, delete: Vec::new() }
    }

    /// A command that does not fit the phase is ignored.
    pub fn run_command(&mut self, command: Command) {
        let phase = self.state.phase;
        match command {
            Command::Promote if phase.is_between_waves() && self.failure().is_none() => {
                self.start_next_wave()
            }
            Command::Abort if phase.is_in_waves() || phase.is_stopped() => {
                let evidence = self.state.evidence.take().unwrap_or(Fault::Aborted.into());
                self.reject_revision(evidence);
                self.roll_back();
            }
            Command::Retry if phase.is_stopped() => {
                self.start_waves(LastAttempt::Unsettled);
                self.mark_unavailable_updated_pods();
            }
            Command::Promote | Command::Abort | Command::Retry => {}
        }
    }

    pub fn advance(&mut self) -> Result<(), Problem> {
        if let Some(evidence) = self.failure() {
            self.reject_revision(evidence);
            // Bringing the template back would not undo a reload, whose cause is the config.
            if self.policy.rolls_back() && !self.nodes.daemon_set.is_reloading() {
                self.roll_back();
            } else {
                self.enter(Phase::Halted);
            }
        }
        // A pod that is deleted before the template is back would be created from the bad one again.
        if self.revert_to.is_some() || self.state.phase.is_stopped() {
            return Ok(());
        }

        self.refresh_down_nodes();
        if !self.nodes.daemon_set.marks.is_paused() {
            self.end_soak_if_due();
            match self.state.phase {
                Phase::Updating => self.update_wave()?,
                Phase::Finishing | Phase::Done => {
                    let is_done = self.replace_all_old_pods();
                    self.enter(if is_done { Phase::Done } else { Phase::Finishing });
                }
                Phase::Restoring | Phase::RolledBack => {
                    let is_done = self.replace_all_old_pods();
                    self.enter(if is_done { Phase::RolledBack } else { Phase::Restoring });
                }
                Phase::Soaking | Phase::Waiting | Phase::Halted | Phase::Held => {}
            }
        }
        self.delete_marked_pods();
        Ok(())
    }

    fn failure(&self) -> Option<Evidence> {
        if !self.state.phase.is_in_waves() {
            return None;
        }
        find_failure(self.nodes, &self.state, self.policy.deadline)
    }

    fn reject_revision(&mut self, evidence: Evidence) {
        let state = &mut self.state;
        state.rejected.retain(|hash| *hash != state.revision);
        state.rejected.insert(0, state.revision.clone());
        state.rejected.truncate(MAX_REJECTED);
        state.evidence = Some(evidence);
    }

    /// The rollout halts instead if there is no revision to go back to.
    fn roll_back(&mut self) {
        let good = self.state.good.as_ref().and_then(|hash| self.nodes.revision(hash));
        self.revert_to = good.map(|revision| revision.meta.name.clone());
        self.enter(if good.is_some() { Phase::Restoring } else { Phase::Halted });
    }

    fn update_wave(&mut self) -> Result<(), Problem> {
        if let Some(canary) = self.policy.canary_of_wave(self.state.wave)
            && !self.nodes.in_waves(&self.state).any(|node| canary.selects(node.node))
        {
            return Err(Problem::NoCanary);
        }
        let remaining = self.remaining_in_wave(self.state.wave);
        if remaining.is_empty() && self.state.down.is_empty() {
            self.enter(Phase::Soaking);
        }
        self.mark_within_limit(remaining);
        Ok(())
    }

    fn end_soak_if_due(&mut self) {
        if !self.state.phase.is_between_waves() || !self.state.down.is_empty() {
            return;
        }
        if !self.remaining_in_wave(self.state.wave).is_empty() {
            // Nodes have joined or come back, so the wave is no longer complete.
            self.enter(Phase::Updating);
            return;
        }
        if self.state.phase == Phase::Soaking && !self.has_soaked() {
            return;
        }
        let has_old_pods =
            || self.nodes.all.iter().any(|node| node.is_old() && !self.state.exempt.contains(node.name()));
        if self.policy.is_manual() && has_old_pods() {
            self.enter(Phase::Waiting);
        } else {
            self.start_next_wave();
        }
    }

    /// At least one updated pod must have been ready for the whole soak, so replacing a lone canary starts it again.
    fn has_soaked(&self) -> bool {
        let updated = self.nodes.in_waves(&self.state).filter(|node| !node.is_old());
        let first_ready = updated.filter_map(RolloutNode::pod).map(|pod| pod.ready_since).min();
        let soaking_since = first_ready.unwrap_or(0).max(self.state.since);
        self.policy.soak == 0 || self.nodes.now > soaking_since + self.policy.soak
    }

    fn start_next_wave(&mut self) {
        let last = self.policy.waves.len() - 1;
        // The last wave runs again if nodes have come back for it, or if the waves were cut short meanwhile.
        let mut later_waves = (self.state.wave + 1).min(last)..=last;
        match later_waves.find(|&wave| !self.remaining_in_wave(wave).is_empty()) {
            Some(wave) => {
                self.state.wave = wave;
                self.enter(Phase::Updating);
            }
            None => self.enter(Phase::Finishing),
        }
    }

    fn remaining_in_wave(&self, wave: usize) -> Vec<RolloutNode<'a>> {
        self.nodes.remaining_in_wave(wave, self.policy, &self.state)
    }

    /// Entering `Updating` begins a wave, so that always restarts the phase's clock.
    pub fn enter(&mut self, phase: Phase) {
        if phase != self.state.phase || phase == Phase::Updating {
            self.state.phase = phase;
            self.state.since = self.nodes.now;
        }
    }
}
