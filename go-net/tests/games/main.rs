//! From games to inputs, and from outputs to predictions.

mod fights;
mod history;
mod katago;
mod predictions;
mod tactics;

use go_core::{PointSet, Size};
use go_net::{Features, Query};

fn features(query: Query<'_>) -> Features {
    let mut features = Features::default();
    query.write_features(&mut features);
    features
}

/// The points that have the spatial feature `number`.
fn plane(features: &Features, size: Size, number: usize) -> PointSet {
    let is_set = |index| features.spatial[index * Features::SPATIAL + number] == 1.0;
    PointSet::from_points(size, size.points().filter(|point| is_set(point.index(size))))
}
