//! The flags with which `plan` and `report` ask a question, in place of the fields of the scenario's plan.

use headroom::editing::Quantity;
use headroom::scenario::{Grows, Removal, Scenario};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Forecast the nodes for each month, as the work grows by this much a month, such as 4%
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_hyphen_values = true)]
    growth: Option<f64>,
    /// A different monthly growth for some teams, such as ads=10%,search=2%
    #[arg(long, value_name = "TEAM=PERCENT,...", value_delimiter = ',', value_parser = team_percent)]
    team_growth: Vec<(String, f64)>,
    /// The last month of the forecast, by default 12
    #[arg(long)]
    months: Option<u32>,
    /// What grows each month: the data of each job (the default), or the number of jobs
    #[arg(long, value_name = "WHAT")]
    grows: Option<Grows>,
    /// The days from ordering a node to having it
    #[arg(long, value_name = "DAYS")]
    lead_time: Option<u32>,
    /// Search for the settings of the queues that meet the goals
    #[arg(long)]
    tune_queues: bool,
    /// Say whether the goals are still met without this many nodes
    #[arg(long, value_name = "NODES", value_parser = clap::value_parser!(u32).range(1..))]
    pub drop: Option<u32>,
    /// The pool to drop those nodes from, by default the largest
    #[arg(long, value_name = "GROUP", requires = "drop")]
    from: Option<String>,
}

pub fn percent(text: &str) -> Result<f64, String> {
    Quantity::decimal("%").read(text)
}

fn team_percent(text: &str) -> Result<(String, f64), String> {
    let (team, growth) = text.rsplit_once('=').ok_or("expected a team and its growth, such as ads=10%")?;
    Ok((team.to_owned(), percent(growth)?))
}

impl Args {
    /// Writes the questions into the scenario's plan. The error says which flag is lacking.
    pub fn apply(&self, scenario: &mut Scenario) -> Result<(), String> {
        let mut plan = scenario.plan.clone().unwrap_or_default();
        if self.growth.is_some() || !self.team_growth.is_empty() {
            plan.forecast.get_or_insert_default();
        }
        if let Some(forecast) = &mut plan.forecast {
            forecast.growth_percent_per_month = self.growth.unwrap_or(forecast.growth_percent_per_month);
            forecast.teams.extend(self.team_growth.iter().cloned());
            forecast.months = self.months.unwrap_or(forecast.months);
            forecast.grows = self.grows.unwrap_or(forecast.grows);
            forecast.lead_time_days = self.lead_time.unwrap_or(forecast.lead_time_days);
        } else if self.months.or(self.lead_time).is_some() || self.grows.is_some() {
            return Err("a forecast needs the monthly growth; give it as in --growth 4%".to_owned());
        }
        plan.tune_queues |= self.tune_queues;
        if let Some(nodes) = self.drop {
            plan.drop = Some(Removal { nodes, group: self.from.clone().unwrap_or_default() });
        }
        if scenario.plan.is_some() || plan != Default::default() {
            scenario.plan = Some(plan);
        }
        Ok(())
    }
}
