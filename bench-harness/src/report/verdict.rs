//! What the results come to, in a few sentences and one table.

use bloomlab_input::show;

use super::document::Table;
use super::select::{self, FAMILIES, Rows, figure};
use crate::results::{Experiment, Metric, Mode, Name, Row};
use crate::subjects::Role;

/// A peer has to be this much faster before it is said to win: less is within the noise.
const CLEAR_WIN: f64 = 1.1;

/// Whether `row` is faster than `other` by more than noise: their quartiles must not overlap.
fn clearly_beats(row: &Row, other: &Row) -> bool {
    figure(other) >= CLEAR_WIN * figure(row) && row.high <= other.low
}

/// The timings at the first rate, of all but the floor.
fn timings<'a>(rows: &Rows<'a>) -> Rows<'a> {
    let timed = rows.of(Experiment::Throughput);
    let rate = timed.first().map(|row| row.rate);
    timed.only(|row| Some(row.rate) == rate && row.subject().role != Role::Floor)
}

/// The timings at the largest capacity that the most subjects reached.
fn headline<'a>(rows: &Rows<'a>) -> Option<Rows<'a>> {
    let sizes = timings(rows).by(|row| row.capacity).into_iter();
    sizes
        .max_by_key(|(capacity, rows)| (rows.by_subject().count(), *capacity))
        .map(|(_, rows)| rows)
}

/// Without the subjects that cannot deliver the rate, and so are not doing the same job.
fn on_rate<'a>(rows: &Rows<'a>) -> Rows<'a> {
    rows.only(|row| row.rate >= row.subject().least_rate)
}

pub(super) fn sentences(rows: &Rows<'_>) -> Vec<String> {
    let sentences =
        [fastest(rows), smallest(rows), best_deleter(rows), peer_wins(rows), missed_rates(rows)];
    let mut sentences: Vec<_> = sentences.into_iter().flatten().collect();
    if sentences.is_empty() {
        sentences.push("A verdict needs the throughput, tradeoff or sizing experiment.".into());
    }
    sentences
}

/// `blocked (batch) at 2.1 ns, 1.5 times as fast as sbbf (single)`.
fn winner(rows: &Rows<'_>) -> Option<String> {
    let best = rows.least()?;
    let mut text = format!("{} at {} ns", with_mode(best), show::number(figure(best)));
    if let Some(next) = rows.only(|row| row.subject().ours != best.subject().ours).least() {
        text += &if clearly_beats(best, next) {
            format!(", {:.1} times as fast as {}", figure(next) / figure(best), with_mode(next))
        } else {
            format!(", not clearly ahead of {} at {}", with_mode(next), show::number(figure(next)))
        };
    }
    Some(text)
}

fn with_mode(row: &Row) -> String {
    match row.mode {
        Some(mode) => format!("{} ({})", row.subject, Name(mode)),
        None => row.subject.clone(),
    }
}

fn fastest(rows: &Rows<'_>) -> Option<String> {
    let rows = on_rate(&headline(rows)?);
    let request = select::request(rows.first()?);
    // The counting filter's lookups are the blocked filter's, and would win by noise half the time.
    let has_blocked = rows.iter().any(|row| row.subject == "blocked");
    let rows = rows.only(|row| !(has_blocked && row.subject == "counting"));
    let (lookups, inserts) =
        (winner(&rows.metric(Metric::Mixed))?, winner(&rows.metric(Metric::Insert))?);
    Some(format!("Fastest, on {request}: for lookups, {lookups}; for inserts, {inserts}."))
}

fn smallest(rows: &Rows<'_>) -> Option<String> {
    let sizes = rows.of(Experiment::Tradeoff).metric(Metric::Rate);
    let least = |rows: &Rows<'_>| {
        let row = rows.iter().min_by_key(|row| row.bytes)?;
        Some((
            row.subject().role,
            format!("{} at {} bits a key", row.subject, show::number(row.bits_per_key())),
        ))
    };
    let (role, mut text) = least(&sizes)?;
    if role == Role::Static {
        text += ", which is built once from all its keys";
        if let Some((_, next)) = least(&sizes.only(|row| row.subject().role != Role::Static)) {
            text += &format!("; of those that take keys at any time, {next}");
        }
    }
    if let Some((_, ours)) =
        least(&sizes.only(|row| row.subject().ours)).filter(|(_, ours)| !text.contains(ours))
    {
        text += &format!("; of bloomlab's, {ours}");
    }
    Some(format!("Smallest, at a measured {}: {text}.", show::rate(sizes.first()?.rate)))
}

fn best_deleter(rows: &Rows<'_>) -> Option<String> {
    let losses = rows.of(Experiment::Deletion).metric(Metric::Lost).only(|row| figure(row) > 0.0);
    let losers: Vec<_> = losses.by_subject().map(|(subject, _)| subject.name).collect();
    let sound = on_rate(&headline(rows)?)
        .only(|row| row.subject().role == Role::Filter && !losers.contains(&&*row.subject));
    let removes = sound.metric(Metric::Remove);
    let best = removes.least()?;
    let mut text = format!(
        "Best filter that deletes: {} for a remove, in {} bits a key.",
        winner(&removes)?,
        show::number(best.bits_per_key()),
    );
    if !losers.is_empty() {
        text += &format!(" Under churn with repeated keys, {} lost keys.", losers.join(" and "));
    }
    Some(text)
}

/// In each family, the peer's greatest lead with any calls, or failing that with single calls.
fn peer_wins(rows: &Rows<'_>) -> Option<String> {
    let (mut wins, mut contests) = (Vec::new(), 0);
    for (family, _, _) in FAMILIES {
        let rows =
            on_rate(&timings(rows)).family(family).only(|row| row.subject().role == Role::Filter);
        let (any, single) = (leads(&rows), leads(&rows.mode(Mode::Single)));
        contests += any.len();
        for (leads, calls) in [(any, ""), (single, "single-call ")] {
            let clear = leads.into_iter().filter(|(_, peer, ours)| clearly_beats(peer, ours));
            if let Some((lead, peer, ours)) = clear.max_by(|a, b| a.0.total_cmp(&b.0)) {
                let (metric, keys) = (Name(peer.metric), show::count(peer.capacity));
                wins.push(format!(
                    "{} is {lead:.1} times as fast as {} ({calls}{metric}, {keys} keys)",
                    peer.subject, ours.subject
                ));
                break;
            }
        }
    }
    let rate = show::rate(timings(rows).first()?.rate);
    (contests > 0).then(|| match wins.is_empty() {
        true => "No peer filter is clearly faster than bloomlab's of its kind, at any size.".into(),
        false => format!("Where a peer leads most at {rate}: {}.", wins.join("; ")),
    })
}

/// For each operation and size: how many times as fast the best peer is, the peer, and ours.
fn leads<'a>(rows: &Rows<'a>) -> Vec<(f64, &'a Row, &'a Row)> {
    let lead = |(_, rows): (_, Rows<'a>)| {
        let best = |ours| rows.only(|row| row.subject().ours == ours).least();
        let (peer, ours) = (best(false)?, best(true)?);
        Some((figure(ours) / figure(peer), peer, ours))
    };
    rows.by(|row| (row.metric, row.capacity)).into_iter().filter_map(lead).collect()
}

fn missed_rates(rows: &Rows<'_>) -> Option<String> {
    let sized = rows.of(Experiment::Sizing);
    sized.first()?;
    // Among hundreds of 95% intervals some miss by chance, so it takes half as much again.
    let missed = sized.only(|row| row.low.is_some_and(|low| low > 1.5 * row.rate));
    let worst = |(_, rows): (_, Rows<'_>)| {
        let row =
            rows.iter().max_by(|a, b| (figure(a) / a.rate).total_cmp(&(figure(b) / b.rate)))?;
        let times = show::number(figure(row) / row.rate);
        Some(format!(
            "{} ({times} times as high, in filters of {})",
            row.subject,
            select::request(row)
        ))
    };
    let missed: Vec<_> = missed.by_subject().filter_map(worst).collect();
    Some(match missed.is_empty() {
        true => "No sizing that was measured clearly missed the rate asked for.".into(),
        false => {
            format!("Sizing that missed the rate asked for, at its worst: {}.", missed.join("; "))
        }
    })
}

pub(super) fn summary(rows: &Rows<'_>) -> Option<Table> {
    let rows = headline(rows)?;
    let line = |(subject, rows): (&crate::subjects::Subject, Rows<'_>)| {
        let time = |metric, mode| {
            let row = rows.metric(metric).mode(mode).first();
            row.map_or_else(String::new, |row| show::number(figure(row)))
        };
        let caveat = if on_rate(&rows).first().is_none() { " (misses the rate)" } else { "" };
        let mut line =
            vec![subject.name.to_owned() + caveat, show::number(rows.first()?.bits_per_key())];
        for metric in [Metric::Mixed, Metric::Insert, Metric::Remove] {
            line.extend([time(metric, Mode::Single), time(metric, Mode::Batch)]);
        }
        Some(line)
    };
    let caption =
        format!("Nanoseconds a key for {}, single and in batches:", select::request(rows.first()?));
    let header = ["Subject", "Bits a key", "Lookup", "batch", "Insert", "batch", "Remove", "batch"];
    Some(Table::new(caption, header, rows.by_subject().filter_map(line)))
}
