//! Drives what is modelled beyond the scheduler: memory kills, failed attempts and launchers.

use super::Simulation;
use crate::cluster::{AppId, ContainerId, Exit, NodeId};
use crate::nodes::{Fleet, NodeManagers, Role, Settings};
use crate::scenario::Seconds;
use crate::sim::{Event, Outcome};
use crate::workload::{AppMaster, Dependents, Launch};

impl Simulation {
    /// What containers really use on each node.
    pub fn node_managers(&self) -> &NodeManagers {
        &self.nodes.node_managers
    }

    pub fn fleet(&self) -> &Fleet {
        &self.nodes.fleet
    }

    /// How a node runs just now.
    pub fn node_settings(&self, node: NodeId) -> &Settings {
        self.nodes.settings(node)
    }

    /// The launchers, and the apps that wait for others to end.
    pub fn dependents(&self) -> &Dependents {
        &self.apps.dependents
    }

    /// Whether an app's ApplicationMaster has its container, but has yet to register.
    pub fn is_am_starting(&self, app: AppId) -> bool {
        self.apps.ams.get(app).is_some_and(AppMaster::is_starting)
    }

    /// Lets the nodes end the containers that are done or over their memory.
    pub(super) fn run_nodes(&mut self) {
        for (container, kill) in
            self.nodes.node_managers.begin_second(&mut self.scheduler, &mut self.apps.awake)
        {
            self.events.push(Event::MemoryKill { container, kill });
            let killed = self.scheduler.container(container);
            if killed.is_am {
                self.fail_attempt(killed.app, &format!("It was killed for using too much memory. {kill}"));
            }
        }
    }

    /// Follows the real use of an ApplicationMaster that has just started, if the scenario gives it.
    pub(super) fn watch_am(&mut self, app: AppId, container: ContainerId) {
        if let Some(uses) = &self.apps.ams[app].arrival.app(&self.setup.scenario).am_uses {
            self.nodes.node_managers.start_container(
                &self.scheduler,
                container,
                Role::ApplicationMaster,
                Some(**uses),
                None,
            );
        }
    }

    /// Has an ApplicationMaster exit with an error in the next second.
    pub(super) fn crash(&mut self, app: AppId, cause: &str) {
        self.fail_attempt(app, cause);
        if let Some(container) = self.scheduler[app].am() {
            self.scheduler.end_at(container, 0, Exit::ERROR);
        }
    }

    /// Counts the attempt of an app whose ApplicationMaster is about to end, and fails the app if it was the last.
    fn fail_attempt(&mut self, app: AppId, cause: &str) {
        let Some(am) = self.apps.ams.get_mut(app) else { return };
        if let Some(attempts) = am.fail_attempt(self.scheduler.config()) {
            let cause = format!("Its ApplicationMaster failed on attempt {attempts} of {attempts}. {cause}");
            self.end_app(app, Outcome::Failed, None, cause);
            self.scheduler.unregister(app);
        }
    }

    /// Ends an app whose own work is done, unless it is a launcher that has children to wait for.
    pub(super) fn complete(&mut self, app: AppId, now_s: Seconds) {
        match self.apps.dependents.launch(app, self.apps.ams[app].arrival, now_s) {
            Launch::Waiting => {}
            Launch::Done => self.finish(app, Outcome::Completed, None, String::new()),
            Launch::ChildFailed => self.finish(
                app,
                Outcome::Failed,
                None,
                "An app that it launched did not complete.".to_owned(),
            ),
        }
    }

    /// Tells the apps that keep maps' output on nodes that one has left.
    pub(super) fn report_lost(&mut self, node: NodeId, now_s: Seconds) {
        if !self.apps.keeps_output {
            return;
        }
        for (app, _) in self.scheduler.apps() {
            if self.apps.ams.get_mut(app).is_some_and(|am| am.node_lost(node, now_s)) {
                self.apps.awake.push(app);
            }
        }
    }
}
