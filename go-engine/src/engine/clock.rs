//! One side's clock, and the share of it that a move may take.

use std::time::Duration;

use go_core::Board;

/// Time is always kept for this many more moves, since captures reopen the board.
const MOVES_IN_RESERVE: u32 = 12;

/// What follows the main time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overtime {
    /// Nothing: the game is lost.
    None,
    /// Canadian byo-yomi: a new period for every so many moves.
    Canadian {
        /// The time for those moves.
        period: Duration,
        /// How many they are.
        stones: u32,
    },
    /// Japanese byo-yomi: a period for each move, which is used up only by overrunning it.
    Japanese {
        /// The time for a move.
        period: Duration,
        /// How many periods there are.
        periods: u32,
    },
    /// Fischer time: the main time grows after each move, and the game is lost if it runs out.
    Fischer {
        /// What each move adds.
        increment: Duration,
        /// The main time never grows past this.
        max_main: Option<Duration>,
        /// The most time for one move.
        max_per_move: Option<Duration>,
    },
}

/// One side's clock.
///
/// ```
/// use std::time::Duration;
/// use go_core::{Board, Size};
/// use go_engine::{Clock, Overtime};
///
/// let overtime = Overtime::Japanese { period: Duration::from_secs(10), periods: 3 };
/// let clock = Clock::new(Duration::ZERO, overtime);
/// let lag = Duration::from_secs(1);
/// assert_eq!(clock.allowance(&Board::new(Size::NINE), lag), Duration::from_secs(9));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    overtime: Overtime,
    main: Duration,
    /// What is left of the period, and the moves to be made in it. Without overtime there are none.
    period: Duration,
    moves: u32,
}

impl Clock {
    /// A clock at the start of a game.
    pub fn new(main: Duration, overtime: Overtime) -> Self {
        let (period, moves) = match overtime {
            Overtime::Canadian { period, stones: stones @ 1.. } => (period, stones),
            Overtime::Japanese { period, periods: 1.. } => (period, 1),
            _ => (Duration::ZERO, 0),
        };
        Self { overtime, main, period, moves }
    }

    /// Sets it as GTP's `time_left` does. With a `count` of 0, `time` is main time. Otherwise it is what
    /// is left of a period, and `count` is the stones still to play, or in Japanese byo-yomi the periods.
    pub fn set(&mut self, time: Duration, count: u32) {
        let moves = if matches!(self.overtime, Overtime::Japanese { .. }) { 1 } else { count };
        *self = match (count, self.overtime) {
            (0, _) | (_, Overtime::Fischer { .. }) => Self::new(time, self.overtime),
            _ => Self { overtime: self.overtime, main: Duration::ZERO, period: time, moves },
        };
    }

    /// The time to think about a move on `board`, when each move may cost `lag` more:
    ///
    /// ```text
    /// share     = main time / (empty points / 3 + 12)
    /// allowance = max(share - lag, share / 2) + max(period / its moves - lag, 0)
    /// ```
    ///
    /// Fischer's increment takes the place of `period / its moves`. It comes only after the move, so a
    /// move takes at most half of the main time.
    pub fn allowance(&self, board: &Board, lag: Duration) -> Duration {
        let of_main = self.main / (board.empty_points().len() as u32 / 3 + MOVES_IN_RESERVE);
        let (of_period, most) = match self.overtime {
            Overtime::Fischer { increment, max_per_move, .. } => {
                (increment, (self.main / 2).min(max_per_move.unwrap_or(Duration::MAX)))
            }
            _ => (self.period.checked_div(self.moves).unwrap_or_default(), Duration::MAX),
        };
        // The lag takes at most half of the main time's share. That share already leaves a reserve, and
        // moving without thought would lose the game too.
        let of_main = of_main - lag.min(of_main / 2);
        of_main.saturating_add(of_period.saturating_sub(lag)).min(most.saturating_sub(lag))
    }

    /// Charges the clock for a move on `board`: the time `elapsed`, plus the lag that its
    /// [allowance](Self::allowance) set aside. Use it when no controller reports the time left.
    pub fn spend(&mut self, board: &Board, lag: Duration, elapsed: Duration) {
        let margin = self.allowance(board, Duration::ZERO) - self.allowance(board, lag);
        let spent = elapsed.saturating_add(margin.min(lag));
        let over = spent.saturating_sub(self.main);
        self.main = self.main.saturating_sub(spent);
        if let Overtime::Fischer { increment, max_main, .. } = self.overtime {
            self.main = self.main.saturating_add(increment).min(max_main.unwrap_or(Duration::MAX));
        } else if !over.is_zero() {
            self.period = self.period.saturating_sub(over);
            self.moves = self.moves.saturating_sub(1);
            if self.moves == 0 {
                *self = Self::new(Duration::ZERO, self.overtime);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use go_core::Size;

    use super::*;

    const LAG: Duration = Duration::from_millis(250);

    fn millis(clock: &Clock) -> u128 {
        clock.allowance(&Board::new(Size::NINE), LAG).as_millis()
    }

    /// A move that takes `count` seconds with its lag.
    fn spend(clock: &mut Clock, count: u64) {
        clock.spend(&Board::new(Size::NINE), LAG, seconds(count) - LAG);
    }

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    #[test]
    fn sudden_death_lasts_the_longest_game_with_lag_on_every_move() {
        for (size, main) in [(Size::NINE, 60), (Size::NINETEEN, 300)] {
            let mut board = Board::new(size);
            let (mut clock, mut used) = (Clock::new(seconds(main), Overtime::None), Duration::ZERO);
            for pair in size.points().skip(1).collect::<Vec<_>>().chunks(2) {
                let thought = clock.allowance(&board, LAG);
                clock.spend(&board, LAG, thought);
                used += thought + LAG;
                for &point in pair {
                    board.place(go_core::Color::Black, point).unwrap();
                }
            }
            assert!((seconds(main) / 2..seconds(main)).contains(&used), "{used:?}");
        }
    }

    #[test]
    fn a_canadian_period_is_shared_among_its_stones_and_renewed() {
        let mut clock =
            Clock::new(seconds(39), Overtime::Canadian { period: seconds(30), stones: 3 });
        assert_eq!(millis(&clock), 750 + 9750);
        spend(&mut clock, 43);
        assert_eq!(millis(&clock), 12_750);
        spend(&mut clock, 20);
        assert_eq!(millis(&clock), 5750);
        spend(&mut clock, 1);
        assert_eq!(millis(&clock), 9750);
        clock.set(seconds(8), 2);
        assert_eq!(millis(&clock), 3750);
    }

    #[test]
    fn in_japanese_byo_yomi_the_count_is_periods() {
        let mut clock =
            Clock::new(seconds(600), Overtime::Japanese { period: seconds(10), periods: 5 });
        clock.set(seconds(10), 5);
        assert_eq!(millis(&clock), 9750);
        spend(&mut clock, 9);
        assert_eq!(millis(&clock), 9750);
    }

    #[test]
    fn fischer_time_spends_the_increment_within_its_caps() {
        let fischer = |max_main, max_per_move| {
            Clock::new(
                seconds(39),
                Overtime::Fischer { increment: seconds(5), max_main, max_per_move },
            )
        };
        let mut clock = fischer(None, None);
        assert_eq!(millis(&clock), 750 + 4750);
        spend(&mut clock, 40);
        // The increment comes after the move, so it cannot be spent beforehand.
        assert_eq!(millis(&clock), 2500 - 250);
        assert_eq!(millis(&fischer(None, Some(seconds(2)))), 1750);

        let mut capped = fischer(Some(seconds(39)), None);
        spend(&mut capped, 1);
        assert_eq!(capped, fischer(Some(seconds(39)), None));
    }

    #[test]
    fn a_short_period_keeps_the_whole_margin() {
        let clock = Clock::new(seconds(0), Overtime::Japanese { period: seconds(3), periods: 1 });
        assert_eq!(clock.allowance(&Board::new(Size::NINE), seconds(2)), seconds(1));
    }

    #[test]
    fn no_time_and_no_periods_allow_nothing() {
        let none = [
            Overtime::None,
            Overtime::Canadian { period: seconds(9), stones: 0 },
            Overtime::Japanese { period: seconds(9), periods: 0 },
        ];
        for overtime in none {
            let mut clock = Clock::new(seconds(1), overtime);
            spend(&mut clock, 2);
            assert_eq!(millis(&clock), 0);
        }
    }
}
