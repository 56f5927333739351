//! The first screen: which variant to take, one table and two charts.

mod charts;
mod picks;
mod scorecard;

use super::chart::Chart;
use super::document::Glance;
use super::findings::Findings;

pub(super) fn of(findings: &Findings<'_>) -> Glance {
    let charts = [charts::rate_against_bits(findings), charts::speed_against_keys(findings)];
    Glance {
        picks: picks::all(findings),
        scorecard: scorecard::table(findings),
        charts: charts.into_iter().flatten().filter(Chart::has_figures).collect(),
    }
}
