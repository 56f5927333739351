//! What `recommend` says.

use bloomlab_input::show;

use super::needs::Needs;
use super::timing::Timed;
use crate::choice::{self, Candidate};
use crate::machine;
use crate::subjects::{Job, Library};
use crate::table::{Cell, Table};

/// The table, the pick, and how to use it. `None` if nothing was timed.
pub(super) fn write(
    needs: &Needs,
    keys: u64,
    mut timed: Vec<Timed>,
    left_out: &[String],
) -> Option<String> {
    let cost = |it: &Timed| needs.workload().cost(&it.best);
    timed.sort_by(|a, b| cost(a).at_most().total_cmp(&cost(b).at_most()));
    // The expiring filter is timed for comparison, but nobody who has not asked should get it.
    let eligible = || timed.iter().filter(|it| it.best.subject.job != Job::Expiring);
    let pick = choice::smallest_of_fastest(eligible(), |it| (cost(it), it.best.bytes))?;

    let mut text = table(needs, keys, &timed).to_text();
    for cause in left_out {
        text += &format!("Left out: {cause}\n");
    }
    let subject = pick.best.subject;
    let owner = if subject.ours { "" } else { ", which is not one of bloomlab's" };
    let usage = format!("{}\n\n{}", dependency(subject.library), constructor(needs, pick));
    text += &format!("\nTake {}{owner}:\n\n{}\n", subject.name, textwrap::indent(&usage, "    "));
    for remark in remarks(needs, &Vec::from_iter(eligible()), pick) {
        text += &format!("\n{}\n", textwrap::fill(&remark, 100));
    }
    Some(text)
}

fn table(needs: &Needs, keys: u64, timed: &[Timed]) -> Table {
    let row = |Timed { best, single, .. }: &Timed| {
        let cost = needs.workload().cost(best);
        vec![
            Cell::subject(best.subject),
            Cell::figure(show::rate(best.asked)),
            Cell::rate(best.rate).without_interval(),
            Cell::figure(show::bytes(best.bytes)),
            Cell::number(best.lookup.at_most()),
            Cell::number(single.lookup.at_most()),
            Cell::number(best.insert.at_most()),
            best.remove.map(|time| Cell::number(time.at_most())).unwrap_or_default(),
            Cell::number(cost.at_most()),
            Cell::figure(format!("±{:.0}%", 100.0 * cost.spread())),
        ]
    };
    let headers = [
        "Subject",
        "Rate asked",
        "Rate measured",
        "Memory",
        "Lookup, ns",
        "Single lookup, ns",
        "Insert, ns",
        "Remove, ns",
        "Cost, ns",
        "Spread of cost",
    ];
    Table::new(caption(needs, keys), headers, timed.iter().map(row))
}

fn caption(needs: &Needs, keys: u64) -> String {
    let (capacity, rate) = (show::exact(needs.capacity()), show::rate(needs.rate));
    let size = if needs.unknown_size { "Growing from 1,000 keys to" } else { "Capacity" };
    let mut text = format!("{size} {capacity} at {rate}");
    if keys < needs.capacity() {
        text += &format!(", timed on {} keys", show::count(keys));
    }
    let threads = if needs.threads > 1 {
        format!(" and on up to {} threads", needs.threads)
    } else {
        String::new()
    };
    let share = show::number(100.0 * needs.workload().insert_share);
    let removes = if needs.delete { ", each with its remove" } else { "" };
    let misses =
        if needs.miss_cost.is_some() { ", each with the rate times the miss cost" } else { "" };
    format!(
        "{text}. Times are for one key, in batches where there are any{threads}. Cost is that of an \
         average operation: {share}% are inserts{removes}, and the rest lookups{misses}."
    )
}

/// What could change the user's mind about the pick. `timed` starts with the cheapest.
fn remarks(needs: &Needs, timed: &[&Timed], pick: &Timed) -> Vec<String> {
    let (workload, mut remarks) = (needs.workload(), Vec::new());
    let name = |it: &Candidate| it.subject.name;
    if !std::ptr::eq(pick, timed[0]) {
        remarks.push(format!(
            "It is level with {} within the noise, and smaller.",
            name(&timed[0].best)
        ));
    }
    if pick.best.rate.high > 0.0 && !pick.best.rate.confirms(pick.best.asked) {
        let bound = show::rate(pick.best.rate.high);
        remarks.push(format!("Its rate is too low to verify here: it measured below {bound}."));
    }
    if let Some(other) = workload.choose(timed.iter().map(|it| &it.single))
        && workload.cost(other).clearly_below(workload.cost(&pick.single))
    {
        remarks.push(format!("If you make one call a key, {} is faster.", name(other)));
    }
    let shared = timed.iter().map(|it| &it.best).filter(|it| it.subject.job == Job::Sharing);
    if let Some(shared) = workload.choose(shared).filter(|_| pick.best.subject.job != Job::Sharing)
    {
        remarks.push(format!(
            "That is for threads that split one batch, or only look up. If each inserts on its own, take {}.",
            name(shared)
        ));
    }
    if usize::from(needs.threads) > machine::cores() {
        remarks.push(format!("This machine runs only {} threads at once.", machine::cores()));
    }
    if needs.miss_cost.is_some()
        && workload.insert_share < 1.0
        && !workload.beats_no_filter(&pick.best)
    {
        remarks
            .push("A false positive is so cheap that you would do as well with no filter.".into());
    }
    remarks
}

/// What to add to a project.
fn dependency(library: Library) -> String {
    match library {
        Library::Ours(name) => {
            format!(r#"bloomlab-{name} = {{ path = "../bloomlab/crates/{name}" }}"#)
        }
        Library::Crates(crates) => {
            Vec::from_iter(crates.iter().map(|(name, version)| format!(r#"{name} = "{version}""#)))
                .join("\n")
        }
        Library::Boost => "#include <boost/bloom.hpp>  // C++".into(),
        Library::Harness => String::new(),
    }
}

fn constructor(needs: &Needs, Timed { best, k, .. }: &Timed) -> String {
    let digit_separator = if best.subject.library == Library::Boost { "'" } else { "_" };
    (best.subject.constructor)
        .replace("{n}", &show::exact(needs.capacity()).replace(',', digit_separator))
        .replace("{p}", &format!("{:?}", best.asked))
        .replace("{bits}", &best.bytes.saturating_mul(8).to_string())
        .replace("{k}", &k.to_string())
}
