//! The experiments: each turns settings into rows.

mod accuracy;
mod deleting;
mod lineup;
mod options;
mod recorder;
mod settings;
mod speed;
mod storage;

use anyhow::Result;
use bloomlab_input::interrupt;

pub use options::Options;
pub use settings::Settings;

use self::recorder::Recorder;
use crate::folder::Folder;
use crate::results::Experiment;

/// Runs the experiments, and writes `results.csv` and `machine.csv` in `folder`. Rows are written
/// as they are measured, so an interrupted run keeps them.
pub fn run(settings: &Settings, folder: &Folder) -> Result<()> {
    let mut recorder = Recorder::new(settings, folder);
    for &experiment in settings.experiments.iter().take_while(|_| !interrupt::requested()) {
        let run = match experiment {
            Experiment::Space => accuracy::space,
            Experiment::Sizing => accuracy::sizing,
            Experiment::Throughput => speed::throughput,
            Experiment::Urls => speed::urls,
            Experiment::Growth => speed::growth,
            Experiment::Tradeoff => speed::tradeoff,
            Experiment::Overfill => accuracy::overfill,
            Experiment::Deletion => deleting::churn,
            Experiment::Fill => deleting::fill,
            Experiment::Threads => speed::threads,
            Experiment::Small => storage::small,
            Experiment::Files => storage::files,
            Experiment::Pages => speed::pages,
        };
        recorder.during(experiment, |recorder| run(settings, recorder))?;
    }
    recorder.finish()
}
