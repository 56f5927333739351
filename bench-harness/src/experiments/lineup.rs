//! Which subjects take part in which experiments.

use crate::results::Experiment::{self, *};
use crate::subjects::{Job, Mode, Role, Subject};

/// Why `subject` cannot take part in `experiment`, even if it is asked for by name.
pub(super) fn obstacle(experiment: Experiment, subject: &Subject) -> Option<&'static str> {
    Some(match (experiment, subject.role) {
        (Throughput | Pages, _) => return None,
        (_, Role::Floor) => "it is not a filter, and takes no keys",
        (Space | Sizing | Overfill, Role::Exact) => "it has no false positives",
        (Overfill, Role::Static) => "it takes no keys once it is built",
        (Sizing, _) if !subject.sizes_by_rate => "its library does not size it by rate",
        (Deletion | Fill, _) if !subject.deletes => "it cannot delete",

        (Files, _) if !subject.saves => "the harness has no way to save and load it",
        _ => return None,
    })
}

/// Whether `subject` takes part in `experiment` when no subjects are named.
pub(super) fn is_regular(experiment: Experiment, subject: &Subject) -> bool {
    let is_major_variant = subject.ours && subject.is_plain();
    let is_major_filter = subject.role == Role::Filter && !subject.minor;
    match experiment {
        Space | Sizing | Tradeoff | Fill => subject.is_plain(),
        // The growing filters have an experiment of their own.
        Throughput => subject.job != Job::Growing,
        Urls => subject.is_plain() && !subject.minor,
        // Our fixed filters are there to show what growing costs.
        Growth => subject.job == Job::Growing || (is_major_variant && subject.job == Job::Speed),
        Overfill => {
            subject.is_plain() || (subject.ours && subject.job == Job::Growing && !subject.deletes)
        }
        Deletion => subject.role == Role::Filter && subject.is_plain(),
        // Those without calls for threads are timed on lookups only.
        Threads => {
            is_major_filter
                && (subject.modes.contains(&Mode::Parallel)
                    || matches!(subject.job, Job::Speed | Job::Expiring))
        }
        Files => !subject.minor,
        Small => subject.is_plain() && (is_major_filter || subject.role == Role::Static),
        Pages => is_major_variant || (is_major_filter && subject.job == Job::Speed),
    }
}
