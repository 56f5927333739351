//! One call on many keys: it reads them in batches, lets other threads run, and heeds Ctrl-C.

use std::time::{Duration, Instant};

use bytemuck::{NoUninit, cast_slice};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyList, PyType};

use crate::errors::{CapacityError, Stopped};
use crate::foreign;
use crate::keys::column::{Batch, Column};
use crate::keys::{arrow, numpy, object};
use crate::lock::Attached;

/// Enough rows to hide the cost of locking, and few enough for their digests to stay in the cache.
const BATCH_ROWS: usize = 2048;

/// How long a call works before it attends to signals and other threads. Getting the interpreter
/// back from a busy thread takes 5 ms, so this should be several times that.
const STINT: Duration = Duration::from_millis(25);

/// What a call answers for each key. A null gets the default.
pub trait Answer: NoUninit + Default + Send {
    const DTYPE: &str;
}

impl Answer for bool {
    const DTYPE: &str = "bool";
}

impl Answer for u64 {
    const DTYPE: &str = "uint64";
}

/// What a call does to a batch of digests. It writes an answer for each.
pub type Step<'a, A> = dyn FnMut(Attached<'_>, &[u64], &mut [A]) -> Result<(), Stopped> + Send + 'a;

pub struct Run<'a, A> {
    step: &'a mut Step<'a, A>,
    batch: Batch,
    keeps_answers: bool,
    answers: Vec<A>,
    /// The rows that are finished, nulls included.
    done: usize,
    /// The keys that were taken from an iterator and are not finished.
    drawn: Vec<Py<PyAny>>,
}

impl<'a, A: Answer> Run<'a, A> {
    /// A run that keeps an answer for each row.
    pub fn answering(step: &'a mut Step<'a, A>) -> Self {
        Self { keeps_answers: true, ..Self::silent(step) }
    }

    /// A run that keeps no answers.
    pub fn silent(step: &'a mut Step<'a, A>) -> Self {
        let batch = Batch::default();
        Self { step, batch, keeps_answers: false, answers: vec![], done: 0, drawn: vec![] }
    }

    /// Takes every key of `keys`, for a step that only reads, and returns the answers.
    pub fn ask<'py>(mut self, keys: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.take(keys)?;
        self.answers(keys.py())
    }

    /// Takes every key of `keys`, for a step that changes the filter. An error gets the attributes
    /// that the caller needs to carry on from where it stopped.
    pub fn apply(&mut self, keys: &Bound<'_, PyAny>) -> PyResult<()> {
        let Err(error) = self.take(keys) else { return Ok(()) };
        let (py, exception) = (keys.py(), error.value(keys.py()));
        if self.done > 0 && !error.is_instance_of::<CapacityError>(py) {
            error.add_note(py, format!("The call had dealt with the first {} keys.", self.done))?;
        }
        exception.setattr("done", self.done)?;
        exception.setattr("drawn", &self.drawn)?;
        if self.keeps_answers {
            exception.setattr("new", self.answers(py)?)?;
        }
        Err(error)
    }

    /// The answers so far, as a NumPy array.
    pub fn answers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        static FROMBUFFER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let answers: &[u8] = cast_slice(&self.answers[..self.done]);
        let bytes = PyByteArray::new_with(py, answers.len(), |bytes| {
            bytes.copy_from_slice(answers);
            Ok(())
        })?;
        FROMBUFFER.import(py, "numpy", "frombuffer")?.call1((bytes, A::DTYPE))
    }

    fn take(&mut self, keys: &Bound<'_, PyAny>) -> PyResult<()> {
        static PIECES: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if keys.is_exact_instance_of::<PyList>() {
            return self.take_piece(keys);
        }
        let pieces = PIECES.import(keys.py(), "bloomlab._keys", "pieces")?.call1((keys,))?;
        pieces.try_iter()?.try_for_each(|piece| self.take_piece(&piece?))
    }

    fn take_piece(&mut self, piece: &Bound<'_, PyAny>) -> PyResult<()> {
        static NDARRAY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let py = piece.py();
        if let Ok(list) = piece.cast_exact::<PyList>() {
            self.take_objects(py, list.iter().map(Ok), false)
        } else if piece.hasattr("__arrow_c_array__")? {
            self.take_column(py, &*arrow::column(&foreign::arrow_array(piece)?)?)
        } else if piece.hasattr("__arrow_c_stream__")? {
            foreign::arrow_chunks(piece)?
                .try_for_each(|chunk| self.take_column(py, &*arrow::column(&chunk?)?))
        } else if piece.is_instance(NDARRAY.import(py, "numpy", "ndarray")?)? {
            self.take_column(py, &*numpy::column(piece)?)
        } else {
            let keys = piece.try_iter()?;
            let is_used_up = keys.is(piece);
            self.take_objects(py, keys, is_used_up)
        }
    }

    /// Reads `column` without holding the interpreter.
    fn take_column(&mut self, py: Python<'_>, column: &dyn Column) -> PyResult<()> {
        let mut next = 0;
        while next < column.rows() {
            py.detach(|| {
                let started = Instant::now();
                while next < column.rows() && started.elapsed() < STINT {
                    let rows = next..column.rows().min(next + BATCH_ROWS);
                    next = rows.end;
                    column.read(rows, &mut self.batch);
                    self.finish_batch(None)?;
                }
                PyResult::Ok(())
            })?;
            py.check_signals()?;
        }
        Ok(())
    }

    /// Reads Python objects. If reading them uses them up, it keeps each until it is finished.
    fn take_objects<'py>(
        &mut self,
        py: Python<'py>,
        mut keys: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
        is_used_up: bool,
    ) -> PyResult<()> {
        let mut started = Instant::now();
        loop {
            let read = keys.by_ref().take(BATCH_ROWS).try_for_each(|key| {
                let key = key?;
                if is_used_up {
                    self.drawn.push(key.clone().unbind());
                }
                self.batch.push(object::digest(&key)?);
                PyResult::Ok(())
            });
            let (is_last, done_before) = (self.batch.rows() < BATCH_ROWS, self.done);
            // The keys before a bad one count, as they would in a loop.
            let finished = self.finish_batch(Some(py));
            if is_used_up {
                self.drawn.drain(..self.done - done_before).for_each(|key| key.drop_ref(py));
            }
            finished.and(read)?;
            if is_last {
                return Ok(());
            }
            if started.elapsed() >= STINT {
                py.detach(|| ());
                started = Instant::now();
            }
            py.check_signals()?;
        }
    }

    /// Gives the batch to the step, and empties it.
    fn finish_batch(&mut self, attached: Attached<'_>) -> PyResult<()> {
        let (start, rows) = (if self.keeps_answers { self.done } else { 0 }, self.batch.rows());
        self.answers.truncate(start);
        if self.answers.try_reserve(rows).is_err() {
            return Err(PyMemoryError::new_err("cannot allocate an answer for each key"));
        }
        self.answers.resize(start + rows, A::default());

        let (digests, answers) = (&self.batch.digests, &mut self.answers[start..]);
        let result = (self.step)(attached, digests, &mut answers[..digests.len()]);
        if self.keeps_answers {
            self.batch.spread(answers);
        }
        if let Err(Stopped { done, cause }) = result {
            self.done += self.batch.row_of(done);
            return Err(cause.raise(format_args!("the first {} keys went in", self.done)));
        }
        self.done += rows;
        self.batch.clear();
        Ok(())
    }
}
