//! What a session has used: of its context, of money, and of its host's limits.

use super::update::update;
use crate::{
    Percent,
    agents::reports::{Limit, Report, latest_limits},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spending {
    pub(super) context: Option<Percent>,
    pub(super) cost: Option<f64>,
    pub(super) limits: Vec<Limit>,
}

impl Spending {
    pub(super) fn update(&mut self, report: &Report) {
        update(&mut self.context, &report.context);
        update(&mut self.cost, &report.cost);
        if !report.limits.is_empty() {
            self.limits = latest_limits(&report.limits, &self.limits);
        }
    }

    pub(crate) fn context(&self) -> Option<Percent> {
        self.context
    }

    pub(crate) fn cost(&self) -> Option<f64> {
        self.cost
    }

    pub(crate) fn limits(&self) -> &[Limit] {
        &self.limits
    }
}
