//! The phases of a guarded rollout, and the ways between them.

use super::{
    Evidence, Fault, Move, Muster, Order, Phase, Policy, State, muster::Post, policy::MAX_DOWN, state::Down,
};
use crate::problem::Problem;

const MAX_REJECTED: usize = 10;

pub struct Run<'a> {
    pub muster: &'a Muster<'a>,
    pub policy: &'a Policy,
    pub state: State,
    pub next: Move,
}

impl Run<'_> {
    /// For a template that the state is not about. `was_unproven` if the last one had not passed its waves.
    pub fn meet_template(&mut self, was_unproven: bool) {
        let (current, earlier) = (self.muster.current, self.state.clone());
        if was_unproven && earlier.good.as_ref() == Some(&current.hash) {
            self.state.evidence.get_or_insert(Fault::Undone.into());
            return self.enter(Phase::Restoring);
        }
        let good = earlier.good.filter(|good| was_unproven && self.muster.revision(good).is_some());
        let good = good.or_else(|| self.muster.most_proven(&earlier.rejected));
        (self.state.revision, self.state.number, self.state.good) =
            (current.hash.clone(), current.number, good);
        // A guard for one change was asked for just now, whatever failed before.
        if earlier.rejected.contains(&current.hash)
            && (was_unproven || !self.muster.daemon_set.marks.is_once())
        {
            self.state.evidence.take_if(|_| earlier.revision != current.hash);
            self.state.exempt.clear();
            return self.enter(Phase::Held);
        }
        self.start(was_unproven);
    }

    fn start(&mut self, follows_attempt: bool) {
        let mut exempt = self.muster.unhealthy();
        // What the last attempt broke says nothing about its nodes.
        let is_its_doing =
            |node: &String| self.muster.post(node).is_some_and(|post| !post.runs(self.state.good.as_ref()));
        exempt.retain(|node| !follows_attempt || self.state.exempt.contains(node) || !is_its_doing(node));
        self.state.exempt = exempt;
        let revision = self.state.revision.clone();
        self.state.rejected.retain(|hash| *hash != revision);
        (self.state.wave, self.state.started, self.state.evidence) = (0, self.muster.now, None);
        let has_trial = self.muster.on_trial(&self.state).next().is_some();
        self.enter(if has_trial { Phase::Updating } else { Phase::Finishing });
    }

    pub fn obey(&mut self, order: Order) {
        match (order, self.state.phase) {
            (Order::Promote, Phase::Soaking | Phase::Waiting) if self.failure().is_none() => self.next_wave(),
            (Order::Abort, phase) if phase.is_in_waves() || phase.is_stopped() => {
                let evidence = self.state.evidence.take().unwrap_or(Fault::Aborted.into());
                self.fail(evidence, true);
            }
            (Order::Retry, phase) if phase.is_stopped() => {
                self.start(true);
                let broken =
                    self.muster.on_trial(&self.state).filter(|post| !post.is_old && !post.is_available);
                self.take(broken.map(|post| Post { is_sick: true, ..*post }).collect());
            }
            _ => {}
        }
    }

    pub fn advance(&mut self) -> Result<(), Problem> {
        if let Some(evidence) = self.failure() {
            self.fail(evidence, self.policy.rolls_back && !self.muster.daemon_set.is_reloading());
        }
        if self.next.revert_to.is_some() || self.state.phase.is_stopped() {
            return Ok(());
        }
        self.count_down();
        if !self.muster.daemon_set.marks.is_paused() {
            self.soak();
            match self.state.phase {
                Phase::Updating => self.update()?,
                Phase::Soaking | Phase::Waiting => {}
                _ => self.converge(),
            }
        }
        let doomed = self.muster.posts.iter().filter(|post| self.state.is_replacing(post));
        self.next.delete.extend(doomed.filter_map(|post| Some(post.pod?.target())));
        Ok(())
    }

    fn failure(&self) -> Option<Evidence> {
        self.state.phase.is_in_waves().then(|| self.muster.evidence(&self.state, self.policy.deadline))?
    }

    fn fail(&mut self, evidence: Evidence, rolls_back: bool) {
        let State { rejected, revision, good, .. } = &mut self.state;
        rejected.retain(|hash| hash != revision);
        rejected.insert(0, revision.clone());
        rejected.truncate(MAX_REJECTED);
        let good = good.as_ref().filter(|_| rolls_back).and_then(|hash| self.muster.revision(hash));
        self.next.revert_to = good.map(|revision| revision.meta.name.clone());
        self.state.evidence = Some(evidence);
        self.enter(if good.is_some() { Phase::Restoring } else { Phase::Halted });
    }

    /// Lets go of the nodes that are up again, and takes in those where something else replaced the pod.
    fn count_down(&mut self) {
        let (muster, before) = (self.muster, self.state.clone());
        self.state.down.retain(|node, down| {
            let Some(post) = muster.post(node) else { return false };
            let age = muster.now - down.since;
            if before.is_replacing(post) || post.is_leaving {
                // The time that the old pod takes to go, or that no controller ran, is not the new pod's.
                down.since = if age > self.policy.deadline / 2 { muster.now } else { down.since };
                return true;
            }
            let is_written_off =
                (post.is_old || before.exempt.contains(node)) && (post.is_sick || age > self.policy.deadline);
            !post.is_available && !is_written_off
        });
        if before.phase.is_in_waves() || before.phase == Phase::Restoring {
            let is_coming = |post: &&Post<'_>| {
                !post.is_available && (!post.is_old || !post.is_sick && !post.runs(before.good.as_ref()))
            };
            for post in muster.on_trial(&before).filter(is_coming).take(MAX_DOWN) {
                self.state.down.entry(post.name().clone()).or_insert(Down { pod: None, since: muster.now });
            }
        }
    }

    fn soak(&mut self) {
        let (muster, state) = (self.muster, &self.state);
        if !matches!(state.phase, Phase::Soaking | Phase::Waiting) || !state.down.is_empty() {
            return;
        }
        // A canary that has been replaced meanwhile has not been watched for long enough.
        let updated = muster.on_trial(state).filter(|post| !post.is_old).filter_map(|post| post.pod);
        let since = updated.map(|pod| pod.ready_since).min().unwrap_or(0).max(state.since);
        let has_more = || muster.posts.iter().any(|post| post.is_old && !state.exempt.contains(post.name()));
        match state.phase {
            _ if !muster.due(state.wave, self.policy, state).is_empty() => self.enter(Phase::Updating),
            Phase::Soaking if self.policy.soak > 0 && muster.now <= since + self.policy.soak => {}
            _ if self.policy.is_manual && has_more() => self.enter(Phase::Waiting),
            _ => self.next_wave(),
        }
    }

    fn later_wave(&self) -> Option<usize> {
        let last = self.policy.waves.len() - 1;
        // The last wave is run again if nodes have come back for it, or the waves were cut short meanwhile.
        ((self.state.wave + 1).min(last)..=last)
            .find(|&wave| !self.muster.due(wave, self.policy, &self.state).is_empty())
    }

    fn next_wave(&mut self) {
        let wave = self.later_wave();
        self.state.wave = wave.unwrap_or(self.state.wave);
        self.enter(if wave.is_some() { Phase::Updating } else { Phase::Finishing });
    }

    fn update(&mut self) -> Result<(), Problem> {
        if let Some(canary) = self.policy.canary.as_ref().filter(|_| self.state.wave == 0)
            && !self.muster.on_trial(&self.state).any(|post| canary.takes(post.node))
        {
            return Err(Problem::NoCanary);
        }
        let due = self.muster.due(self.state.wave, self.policy, &self.state);
        if due.is_empty() && self.state.down.is_empty() {
            self.enter(Phase::Soaking);
        }
        self.take(due);
        Ok(())
    }

    /// Replaces every old pod, with no waves and no trial.
    fn converge(&mut self) {
        let old = self.muster.posts.iter().filter(|post| post.is_old && !self.state.is_replacing(post));
        let is_back = matches!(self.state.phase, Phase::Restoring | Phase::RolledBack);
        // Those that are down anyway, and were not put down by this rollout, hold up no other.
        let (lost, old): (Vec<Post<'_>>, Vec<_>) =
            old.partition(|post| post.is_sick && (!is_back || self.state.exempt.contains(post.name())));
        self.enter(match (is_back, lost.is_empty() && old.is_empty() && self.state.down.is_empty()) {
            (false, false) => Phase::Finishing,
            (false, true) => Phase::Done,
            (true, false) => Phase::Restoring,
            (true, true) => Phase::RolledBack,
        });
        self.next.delete.extend(lost.iter().filter_map(|post| Some(post.pod?.target())));
        self.take(old);
    }

    /// Marks as many pods for deletion as the limit allows. One that is down already adds nothing to it.
    fn take(&mut self, mut posts: Vec<Post<'_>>) {
        let limit = self.policy.limit(self.muster.posts.len());
        posts.sort_by_key(|post| !post.is_sick);
        for post in posts {
            let room = if post.is_sick { MAX_DOWN } else { limit };
            if self.state.down.len() < room || self.state.down.contains_key(post.name()) {
                let down = Down { pod: post.pod.map(|pod| pod.meta.uid.clone()), since: self.muster.now };
                self.state.down.insert(post.name().clone(), down);
            }
        }
    }

    fn enter(&mut self, phase: Phase) {
        if phase != self.state.phase || phase == Phase::Updating {
            (self.state.phase, self.state.since) = (phase, self.muster.now);
        }
    }
}
