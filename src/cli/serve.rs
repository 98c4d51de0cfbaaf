//! `gradus serve`
