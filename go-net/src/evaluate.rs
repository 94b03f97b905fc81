//! From games to predictions: the inputs, the network and its outputs, in one call.

use std::mem;

use go_core::PointSet;

use crate::{Features, Prediction, Query, RawOutput, RunError, Session, inputs};

/// A batch on its way through the network. It only grows, so a warm session allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Staging {
    features: Vec<Features>,
    outputs: Vec<RawOutput>,
    legal_points: Vec<PointSet>,
}

impl Session {
    /// Answers each query in the prediction at the same place, reusing the predictions' memory.
    ///
    /// An answer does not depend on what else is in the batch. Sizes may be mixed, but only
    /// neighbours of one size share a pass through the network.
    pub fn evaluate(
        &mut self,
        queries: &[Query<'_>],
        predictions: &mut [Prediction],
    ) -> Result<(), RunError> {
        if queries.len() != predictions.len() {
            return Err(RunError::Counts { inputs: queries.len(), outputs: predictions.len() });
        }
        let (mut staging, mut done) = (mem::take(&mut self.staging), 0);
        let mut batches = queries.chunk_by(|one, next| one.game().size() == next.game().size());
        let outcome = batches.try_for_each(|batch| {
            let first = done;
            done += batch.len();
            staging.evaluate(self, batch, &mut predictions[first..done]).map_err(|e| match e {
                RunError::OutputNotFinite(index) => RunError::OutputNotFinite(first + index),
                other => other,
            })
        });
        self.staging = staging;
        outcome
    }

    /// Answers one query, in a new prediction.
    pub fn predict(&mut self, query: Query<'_>) -> Result<Prediction, RunError> {
        let mut prediction = Prediction::default();
        self.evaluate(&[query], std::slice::from_mut(&mut prediction))?;
        Ok(prediction)
    }
}

impl Staging {
    /// There is at least one query, and all have one size.
    fn evaluate(
        &mut self,
        session: &mut Session,
        queries: &[Query<'_>],
        predictions: &mut [Prediction],
    ) -> Result<(), RunError> {
        let count = queries.len();
        if self.features.len() < count {
            self.features.resize_with(count, Features::default);
            self.outputs.resize_with(count, RawOutput::default);
        }
        self.legal_points.clear();
        for (query, features) in queries.iter().zip(&mut self.features) {
            self.legal_points.push(inputs::encode(query, features));
        }
        session.run(
            queries[0].game().size(),
            &self.features[..count],
            &mut self.outputs[..count],
        )?;
        for (index, prediction) in predictions.iter_mut().enumerate() {
            let (raw, legal) = (&self.outputs[index], &self.legal_points[index]);
            prediction.read(raw, &queries[index], legal, session);
            if !prediction.is_finite() {
                return Err(RunError::OutputNotFinite(index));
            }
        }
        Ok(())
    }
}
