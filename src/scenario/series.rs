//! How many apps each entry of a scenario stands for.

use std::collections::BTreeMap;

use super::{App, Scenario, Timetable};

impl Scenario {
    /// The apps, with each series counted in full.
    pub fn app_count(&self) -> u64 {
        self.series_lengths().into_iter().map(|length| length.map_or(1, u64::from)).sum()
    }

    /// The length of each entry's series, if it is one. A series of launchers makes a series of their children.
    pub fn series_lengths(&self) -> Vec<Option<u32>> {
        let timetable = Timetable::new(self);
        let length = |app: &App| match &app.repeat {
            Some(repeat) => Some(repeat.count),
            None => app.is_scheduled().then(|| timetable.of(app).len() as u32),
        };
        self.inherited_from_launchers(self.apps.iter().map(length).collect())
    }

    /// The schedule on which each entry runs, if any: its own, or its launcher's.
    pub fn schedules(&self) -> Vec<Option<&str>> {
        let own = self.apps.iter().map(|app| app.is_scheduled().then_some(app.schedule.as_str()));
        self.inherited_from_launchers(own.collect())
    }

    /// A value for each entry, where a launcher that has one passes it on to its children.
    fn inherited_from_launchers<T: Copy>(&self, mut values: Vec<Option<T>>) -> Vec<Option<T>> {
        let mut children: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, app) in self.apps.iter().enumerate() {
            if let Some(launcher) = &app.launched_by {
                children.entry(launcher).or_default().push(index);
            }
        }
        let mut known: Vec<usize> = (0..values.len()).filter(|&index| values[index].is_some()).collect();
        while let Some(launcher) = known.pop() {
            for child in
                children.get_mut(self.apps[launcher].name.as_str()).into_iter().flat_map(std::mem::take)
            {
                values[child] = values[launcher];
                known.push(child);
            }
        }
        values
    }
}
