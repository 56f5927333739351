//! Which of our variants to take for which job.

use bloomlab_input::show;

use crate::choice::{USUAL_INSERT_SHARE, Workload};
use crate::report::document::Pick;
use crate::report::findings::{Contest, Findings, is_clearly_smaller, nearest_size};
use crate::report::rows::{Rows, figure, speed};
use crate::report::words;
use crate::results::{Experiment, Metric, Row};
use crate::subjects::{Job, Role, Subject};
use crate::table::Standing;

const JOBS: [(Job, &str); 6] = [
    (Job::Speed, "For speed"),
    (Job::Memory, "For least memory"),
    (Job::Deleting, "To delete keys"),
    (Job::Growing, "For an unknown size"),
    (Job::Sharing, "For many writers"),
    (Job::Expiring, "To forget by age"),
];

pub(super) fn all(findings: &Findings<'_>) -> Vec<Pick> {
    let headline = findings.headline();
    JOBS.iter().filter_map(|&(job, title)| pick(findings, &headline, job, title)).collect()
}

fn pick<'a>(
    findings: &Findings<'a>,
    all: &Rows<'a>,
    job: Job,
    title: &'static str,
) -> Option<Pick> {
    // Any general filter may turn out to be the fastest or the smallest.
    let can_do = |it: &Subject| {
        it.job == job || (matches!(job, Job::Speed | Job::Memory) && it.is_general())
    };
    let ours = all.subjects(|it| it.ours && can_do(it));
    let candidates = findings.candidates(&ours);
    let workload = Workload {
        insert_share: USUAL_INSERT_SHARE,
        deletes: job == Job::Deleting,
        miss_cost: 0.0,
    };
    let subject = match job {
        Job::Memory => candidates.iter().min_by_key(|it| it.bytes)?.subject,
        _ => workload.choose(&candidates)?.subject,
    };

    let own = ours.subjects(|it| it == subject).best_mode();
    let lookups = own.metric(Metric::Mixed).first()?;
    let telling = match job {
        Job::Deleting => Metric::Remove,
        Job::Growing | Job::Sharing => Metric::Insert,
        Job::Speed | Job::Memory | Job::Expiring => Metric::Mixed,
    };
    let shown = own.metric(telling).first().unwrap_or(lookups);
    let (millions, operation) = (words::millions(speed(shown)), words::operation(shown.metric));
    let reason = format!(
        "{millions} M {operation} a second, in {} bits a key at {}.",
        words::bits(shown),
        show::rate(shown.rate)
    );
    let caveats = match job {
        Job::Memory => [smaller_peer(findings, subject), smaller_at_a_low_rate(findings, lookups)],
        _ => [
            alternative(lookups, &ours.subjects(|it| it.job == job)),
            faster_peer(findings, &own, all),
        ],
    };
    Some(Pick {
        job: title,
        subject,
        reason,
        caveat: Vec::from_iter(caveats.into_iter().flatten()).join(" "),
    })
}

/// The operation at which a peer leads most.
fn faster_peer<'a>(findings: &Findings<'a>, own: &Rows<'a>, all: &Rows<'a>) -> Option<String> {
    let main =
        own.only(|row| matches!(row.metric, Metric::Mixed | Metric::Insert | Metric::Remove));
    let contests = main.iter().filter_map(|row| findings.contest(row, all));
    let lost = contests.filter(|it| it.standing() == Standing::Behind);
    let worst @ Contest { peer, .. } = lost.min_by(|a, b| a.ratio().total_cmp(&b.ratio()))?;
    let (lead, operation) = (words::times(1.0 / worst.ratio()), words::operation(peer.metric));
    Some(format!("{} is {lead} as fast at {operation}.", peer.subject))
}

/// Another of ours for the job that has clearly faster lookups, or else one that can also delete.
fn alternative(lookups: &Row, ours: &Rows<'_>) -> Option<String> {
    let others = ours.metric(Metric::Mixed).only(|row| row.subject != lookups.subject);
    if let Some(other) = others.least().filter(|it| figure(it).clearly_below(figure(lookups))) {
        let lead = words::times(figure(lookups).at_most() / figure(other).at_most());
        return Some(format!(
            "{} looks up {lead} as fast, in {} bits.",
            other.subject,
            words::bits(other)
        ));
    }
    let deleting = others.subjects(|it| it.deletes && !lookups.subject().deletes).first()?;
    Some(format!("{} also deletes, in {} bits.", deleting.subject, words::bits(deleting)))
}

/// Our smallest at the lowest rate that was timed, if that is another variant.
fn smaller_at_a_low_rate(findings: &Findings<'_>, pick: &Row) -> Option<String> {
    let ours = findings.timings().subjects(|it| it.ours && it.is_plain());
    let lowest = ours.iter().map(|row| row.rate).fold(1.0, f64::min);
    let rows = nearest_size(&ours.only(|row| row.rate == lowest), pick.capacity as f64);
    let smallest =
        rows.iter().min_by_key(|row| row.bytes).filter(|row| row.subject != pick.subject)?;
    Some(format!(
        "At {}, take {}: {} bits.",
        show::rate(lowest),
        smallest.subject,
        words::bits(smallest)
    ))
}

/// A peer that is clearly smaller than `subject` when both are sized to the same rate.
fn smaller_peer(findings: &Findings<'_>, subject: &Subject) -> Option<String> {
    let sizes = findings
        .rows
        .of(Experiment::Tradeoff)
        .metric(Metric::Rate)
        .only(|row| !findings.misses_rate(row));
    let own = sizes.subjects(|it| it == subject).first()?;
    let peer = sizes.subjects(|it| !it.ours).iter().min_by_key(|row| row.bytes)?;
    let how =
        if peer.subject().role == Role::Static { ", if all keys are known first" } else { "" };
    is_clearly_smaller(peer, own)
        .then(|| format!("{} takes {} bits{how}.", peer.subject, words::bits(peer)))
}
