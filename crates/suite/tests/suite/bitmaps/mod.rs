//! Tests of the two plain bitmaps, with their views and their shared and growing forms.

mod damage;
mod files;
mod growing;
mod rates;
mod sets;
mod threads;

use bloomlab_core::kit::Layout;

use super::{Filter, L};
use crate::support::*;

type Growing = bloomlab::Growing<L>;
type Shared = bloomlab::Shared<L>;
