//! Tests of every filter of fixed capacity. `Filter` is each of them in turn.

mod damage;
mod files;
mod keys;
mod parameters;
mod paths;
mod rates;
mod sets;

use super::Filter;
use crate::support::*;
