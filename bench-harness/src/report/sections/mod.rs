//! The report after its first screen: a section for each question that a reader may have.
//!
//! Fifteen charts at most are open, the first screen's included. The rest are folded away.

mod about;
mod deleting;
mod groups;
mod growth;
mod map;
mod memory;
mod peers;
mod rates;
mod speed;
mod storage;
mod system;

use super::document::Section;
use super::findings::Findings;
use crate::machine::Machine;

pub(super) fn all(findings: &Findings<'_>, machine: &Machine) -> Vec<Section> {
    let sections = [
        map::section(findings),
        speed::section(findings),
        peers::section(findings),
        speed::urls(findings),
        memory::section(findings),
        rates::section(findings),
        growth::section(findings),
        deleting::section(findings),
        system::threads(findings),
        storage::small(findings),
        storage::files(findings),
        system::pages(findings),
        about::failures(findings, machine),
        about::method(findings, machine),
    ];
    sections.into_iter().flatten().collect()
}
