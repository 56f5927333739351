//! The sections on what the machine adds: threads and huge pages.

use crate::report::chart::{self, Axis, Chart, Scale, Series};
use crate::report::document::{Part, Section};
use crate::report::findings::{Findings, featured};
use crate::report::rows::{Rows, figure, speed};
use crate::report::{tables, words};
use crate::results::{Experiment, Metric, Name, Pages, Row};

pub(super) fn threads(findings: &Findings<'_>) -> Option<Section> {
    let rows = findings.rows.of(Experiment::Threads).only(|row| row.mode.is_some());
    let (sizes, mut parts) = (rows.by_size().by(|row| row.capacity), Vec::new());
    for (capacity, rows) in &sizes {
        let first = rows.first()?;
        let column = |row: &Row| {
            let threads = if row.threads == 1 { "thread" } else { "threads" };
            format!("{}, {} {threads}", words::capital(words::operation(row.metric)), row.threads)
        };
        let charts = [Metric::Mixed, Metric::Insert].map(|metric| {
            let series = Series::each(&rows.metric(metric), |row| row.threads as f64, speed);
            let title = format!("{} on several threads", words::capital(words::operation(metric)));
            let (x, y) =
                (Axis::new("threads", Scale::Whole), Axis::new(chart::SPEED.title, Scale::Linear));
            Chart::lines(format!("threads-{}-{capacity}", Name(metric)), title, x, y, series)
                .with_note(format!("{}.", words::request(first)))
        });
        parts.push(Part::table(tables::speeds(findings, &words::request(first), rows, column)));
        parts.push(
            Part::new("", charts, [])
                .folded(format!("How evenly does it rise, at {}?", words::size(first))),
        );
    }
    let ours = featured(&sizes.last()?.1);
    let (subject, own) = ours.by_subject().next()?;
    let most = own.iter().map(|row| row.threads).max()?;
    let gains = gains(&own, |row| row.threads == 1, |row| row.threads == most).filter(|_| most > 1);
    let answer =
        gains.map(|gains| format!("On {most} threads, {} makes {gains} as on one. ", subject.name));
    let forms = "The plain filters split each batch; the shared and atomic ones take calls from any thread.";
    Section::new(
        "Threads",
        "Does it scale with threads?",
        answer.unwrap_or_default() + forms,
        parts,
    )
}

pub(super) fn pages(findings: &Findings<'_>) -> Option<Section> {
    let rows = findings.rows.of(Experiment::Pages).only(|row| row.mode.is_some()).best_mode();
    let first = rows.first()?;
    let is_huge = |row: &Row| row.pages == Some(Pages::Huge);
    let series =
        Series::each(&rows.metric(Metric::Mixed), |row| f64::from(u8::from(is_huge(row))), speed);
    let x = Axis::new("", Scale::Names(vec!["usual pages".into(), "huge pages".into()]));
    let chart =
        Chart::lines("huge-pages", "Lookups, without huge pages and with", x, chart::SPEED, series)
            .with_note(format!("{}, batched if faster.", words::request(first)));
    let column = |row: &Row| {
        let pages = if is_huge(row) { "huge" } else { "usual" };
        format!("{}, {pages} pages", words::capital(words::operation(row.metric)))
    };
    let table = tables::speeds(findings, &words::request(first), &rows, column);

    let (subject, own) = featured(&rows).by_subject().next()?;
    let gains = gains(&own, |row| !is_huge(row), is_huge)
        .map(|it| format!("With them, {} makes {it}. ", subject.name));
    let fairness = "Our filters ask for them and the peers do not, so in your program this gain is ours \
                    alone. Everywhere else in this report, the harness asks on behalf of every subject.";
    Section::new(
        "Huge pages",
        "What do huge pages gain?",
        gains.unwrap_or_default() + fairness,
        [Part::new("", [chart], [table])],
    )
}

/// `1.9× as many lookups and 1.7× as many inserts`, in the rows `after` as in those `before`.
fn gains(
    own: &Rows<'_>,
    before: impl Fn(&Row) -> bool,
    after: impl Fn(&Row) -> bool,
) -> Option<String> {
    let gain = |metric| {
        let time = |rows: Rows<'_>| Some(figure(rows.metric(metric).least()?).at_most());
        let ratio = time(own.only(&before))? / time(own.only(&after))?;
        Some(format!("{} as many {}", words::times(ratio), words::operation(metric)))
    };
    let gains: Vec<_> = [Metric::Mixed, Metric::Insert].into_iter().filter_map(gain).collect();
    (!gains.is_empty()).then(|| words::list(gains))
}
