//! Gathers the records that `check` and `dedup` print.

use bloomlab_input::{Record, Records};

use crate::output::note;

/// Which records to print.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// Those whose key got this answer from the filter.
    pub answer: bool,
    /// Whether those with no key are printed too.
    pub keyless: bool,
}

impl Wanted {
    /// How many of `records` are wanted, given the `answers` for those that have a key.
    pub fn count(self, records: &Records, answers: &[bool]) -> u64 {
        let keyless = if self.keyless { records.iter().len() - answers.len() } else { 0 };
        (keyless + answers.iter().filter(|&&answer| answer == self.answer).count()) as u64
    }
}

pub struct Printer {
    wanted: Wanted,
    /// The CSV header that was printed.
    header: Option<Vec<u8>>,
    /// Whole lines that wait to be written. The caller removes what it has written.
    pub text: Vec<u8>,
    /// How many records were chosen for their key's answer.
    pub chosen: u64,
    /// How many were passed on for having no key.
    pub passed_on: u64,
}

impl Printer {
    pub fn new(wanted: Wanted) -> Self {
        Self { wanted, header: None, text: Vec::new(), chosen: 0, passed_on: 0 }
    }

    /// Adds the CSV header that comes with `records`, unless one was printed already.
    pub fn add_header(&mut self, records: &Records, file: &str) {
        let Some(header) = records.header() else { return };
        match &self.header {
            None => {
                self.header = Some(header.to_vec());
                self.add(header);
            }
            Some(printed) if printed.eq_ignore_ascii_case(header) => {}
            Some(_) => note(format_args!(
                "{file} has another header than the one printed, and its records keep their own layout"
            )),
        }
    }

    /// Takes records until one with a key has been taken for each of `answers`, and adds the
    /// wanted ones.
    pub fn add_answered<'a>(
        &mut self,
        records: &mut impl Iterator<Item = Record<'a>>,
        answers: &[bool],
    ) {
        let mut answers = answers.iter();
        while answers.len() > 0
            && let Some(record) = records.next()
        {
            if record.key.is_none() {
                self.add_keyless([record]);
            } else if answers.next() == Some(&self.wanted.answer) {
                self.chosen += 1;
                self.add(record.text);
            }
        }
    }

    /// Adds `records`, which have no key, if such are wanted.
    pub fn add_keyless<'a>(&mut self, records: impl IntoIterator<Item = Record<'a>>) {
        if self.wanted.keyless {
            for record in records {
                self.passed_on += 1;
                self.add(record.text);
            }
        }
    }

    fn add(&mut self, line: &[u8]) {
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
    }
}
