//! A model of the strategies on more cores than the machine has.
//!
//! Each search's real nodes are recorded, and then replayed in simulated time. A core knows a value
//! only once some core that shares its cache has finished it, so work is duplicated as the schedule
//! has it. Memory traffic, lost cache entries and sleeping threads are left out.

mod costs;
mod machine;
mod replay;

pub(super) use costs::Costs;

use std::rc::Rc;

use game2048::trace::Trace;
use game2048::{Board, Depth, Strategy};

pub(super) const MAX_CORES: usize = 128;

pub(super) struct Prediction {
    pub(super) speed_up: f64,
    /// `time that all cores spend on nodes / time that one core alone would`.
    pub(super) work: f64,
}

pub(super) fn record(boards: &[Board]) -> Vec<Rc<Trace>> {
    boards.iter().map(|&board| Rc::new(Trace::record(board, Depth::for_board(board)))).collect()
}

/// Predicts the speed-up of the recorded searches, run one after another.
pub(super) fn predict(
    traces: &[Rc<Trace>],
    costs: Costs,
    strategy: Strategy,
    cores: usize,
) -> Prediction {
    let (mut alone, mut time, mut work) = (0, 0, 0);
    for trace in traces {
        alone += trace.vertices.iter().map(|vertex| costs.of(vertex)).sum::<u64>();
        let replayed = replay::run(trace, costs, strategy, cores);
        time += replayed.time;
        work += replayed.work;
    }
    let serial = costs.search * traces.len() as u64;
    Prediction {
        speed_up: (serial + alone) as f64 / (serial + time) as f64,
        work: work as f64 / alone as f64,
    }
}

#[cfg(test)]
mod tests {
    use game2048::{Expectimax, Mode, Slot};

    use super::*;

    const BOARD: Board = Board::from_bits(0x1000_2100_3210_6541);
    const FREE_TASKS: Costs =
        Costs { last_slide: 1, inner_slide: 1, search: 0, task: 0, handover: 0 };

    #[test]
    fn a_trace_has_the_slides_of_the_real_search() {
        let depth = Depth::new(2).unwrap();
        let mut slots: Vec<_> = (0..1 << 16).map(|_| Slot::new()).collect();
        let real = Expectimax::new(Mode::Budget, &mut slots).evaluate(BOARD, depth);
        let trace = Trace::record(BOARD, depth);
        assert_eq!(trace.vertices.iter().map(|vertex| vertex.slides).sum::<u64>(), real.nodes);
    }

    #[test]
    fn one_core_does_each_node_once_and_more_cores_stay_within_bounds() {
        let traces = record(&[BOARD]);
        for &strategy in Strategy::ALL {
            let alone = predict(&traces, FREE_TASKS, strategy, 1);
            assert_eq!((alone.speed_up, alone.work), (1.0, 1.0), "{strategy}");
            for cores in [2, 16, MAX_CORES] {
                let many = predict(&traces, FREE_TASKS, strategy, cores);
                let usable = if strategy == Strategy::Naive { cores.min(4) } else { cores };
                assert!(
                    many.work >= 1.0 && many.speed_up * many.work <= usable as f64,
                    "{strategy}"
                );
            }
        }
    }

    #[test]
    fn own_caches_duplicate_work_and_tasks_cost_time() {
        let traces = record(&[BOARD]);
        let [shared, own] = [Strategy::Auto, Strategy::Static]
            .map(|strategy| predict(&traces, FREE_TASKS, strategy, 32));
        assert!(own.work > 1.2 * shared.work);
        for costs in [Costs { task: 100, ..FREE_TASKS }, Costs { handover: 500, ..FREE_TASKS }] {
            assert!(predict(&traces, costs, Strategy::Auto, 32).speed_up < shared.speed_up);
        }
    }
}
