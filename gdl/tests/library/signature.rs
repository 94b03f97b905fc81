//! The playout signature: a seed gives these totals on every CPU.
//!
//! A refactoring or an optimisation must leave them alone. A change to how moves are drawn, or to the
//! order in which lanes take playouts, records the new ones.

use gdl::play_out;

use crate::{GAMES, both};

#[test]
fn seeded_playouts_of_each_game_on_both_reasoners() {
    let signature = GAMES.map(|text| {
        let totals = both(text).map(|mut machine| {
            let (start, count) = (machine.initial_state().unwrap(), 4 * machine.lanes() + 16);
            machine.reset_playouts(1);
            let totals = play_out(&mut *machine, &start, count.into(), None).unwrap();
            format!(
                "{} playouts, {} moves, goals {:?}",
                totals.playouts, totals.moves, totals.goals
            )
        });
        totals.join("; ")
    });
    assert_eq!(
        signature,
        [
            "20 playouts, 155 moves, goals [1500, 500]; 2064 playouts, 15789 moves, goals [135850, 70550]",
            "20 playouts, 421 moves, goals [1300, 700]; 2064 playouts, 43987 moves, goals [114800, 91600]",
            "20 playouts, 410 moves, goals [1200, 800]; 2064 playouts, 43839 moves, goals [121900, 84500]",
            "20 playouts, 100 moves, goals [0]; 2064 playouts, 10318 moves, goals [200]",
            "20 playouts, 40 moves, goals [655, 605, 595]; 2064 playouts, 3925 moves, goals [60185, 61000, 60855]"
        ]
    );
}
