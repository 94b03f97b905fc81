//! Leaves as a team's jobs, and their evaluations as its answers.
//!
//! ```text
//! job:    for each leaf, its symmetry, its count of moves from the root, and their indices, all as u16
//! answer: for each leaf, the win rate, the score and its deviation as f32; each prior's top 16 bits; a
//!         byte that says whether there is ownership; and then each point's, as an i8 in units of 1/127
//! ```
//!
//! Numbers are little-endian.

use ggp_merge::SearchError;
use go_core::{Game, Komi, Move, Size, Symmetry};

use crate::{Evaluation, Evaluator, Leaf};

/// A worker refuses a job with more.
pub(super) const MAX_LEAVES: usize = 4096;

const OWNERSHIP_SCALE: f32 = i8::MAX as f32;
const WRONG_LENGTH: &str = "a message between the engine and its worker has the wrong length";

pub(super) fn write_job<'a>(
    size: Size,
    leaves: impl Iterator<Item = (usize, &'a [Move])>,
) -> Vec<u8> {
    let numbers = leaves.flat_map(|(symmetry, moves)| {
        [symmetry, moves.len()].into_iter().chain(moves.iter().map(move |play| play.index(size)))
    });
    numbers.flat_map(|number| (number as u16).to_le_bytes()).collect()
}

/// Evaluates the leaves of a `job`, whose moves follow `root`.
pub(crate) fn answer(
    evaluator: &dyn Evaluator,
    root: &Game,
    komi: Komi,
    job: &[u8],
) -> Result<Vec<u8>, SearchError> {
    let (pairs, []) = job.as_chunks() else { return Err(WRONG_LENGTH.into()) };
    let mut numbers = pairs.iter().map(|&pair| usize::from(u16::from_le_bytes(pair)));
    let mut games = Vec::new();
    while let Some(symmetry) = numbers.next() {
        if games.len() == MAX_LEAVES {
            return Err(format!("a job has more than {MAX_LEAVES} leaves").into());
        }
        let mut game = root.clone();
        for _ in 0..numbers.next().ok_or(WRONG_LENGTH)? {
            let play = Move::from_index(numbers.next().ok_or(WRONG_LENGTH)?, root.size());
            game.play_allowing_repetition(
                game.position().to_move(),
                play.ok_or("a leaf's move is off the board")?,
            )?;
        }
        games.push((game, Symmetry::ALL[symmetry % Symmetry::ALL.len()]));
    }
    let leaves = Vec::from_iter(
        games.iter().map(|&(ref game, symmetry)| Leaf { symmetry, ..Leaf::new(game, komi) }),
    );
    let mut bytes = Vec::new();
    if !leaves.is_empty() {
        super::evaluate(evaluator, &leaves)?
            .iter()
            .for_each(|evaluation| write(evaluation, &mut bytes));
    }
    Ok(bytes)
}

fn write(
    Evaluation { priors, win_rate, score, score_stdev, ownership }: &Evaluation,
    bytes: &mut Vec<u8>,
) {
    bytes
        .extend([win_rate, score, score_stdev].into_iter().flat_map(|number| number.to_le_bytes()));
    bytes.extend(priors.iter().flat_map(|prior| ((prior.to_bits() >> 16) as u16).to_le_bytes()));
    bytes.push((!ownership.is_empty()).into());
    bytes.extend(ownership.iter().map(|owner| (owner * OWNERSHIP_SCALE).round() as i8 as u8));
}

/// The checked evaluations of so many `leaves`.
pub(super) fn read_answer(
    size: Size,
    leaves: usize,
    mut bytes: &[u8],
) -> Result<Vec<Evaluation>, SearchError> {
    let mut take = |count| bytes.split_off(..count).ok_or(WRONG_LENGTH);
    let read = |_| -> Result<_, SearchError> {
        let numbers = take(12)?.as_chunks().0;
        let [win_rate, score, score_stdev] =
            [0, 1, 2].map(|place| f32::from_le_bytes(numbers[place]));
        let prior = |&pair: &[u8; 2]| f32::from_bits(u32::from(u16::from_le_bytes(pair)) << 16);
        let priors = take(2 * (size.area() + 1))?.as_chunks().0.iter().map(prior).collect();
        let points = if take(1)? == [0] { 0 } else { size.area() };
        let ownership =
            take(points)?.iter().map(|&owner| f32::from(owner as i8) / OWNERSHIP_SCALE).collect();
        let evaluation = Evaluation { priors, win_rate, score, score_stdev, ownership };
        evaluation.check(size).map_err(crate::EngineError::BadEvaluation)?;
        Ok(evaluation)
    };
    let evaluations = (0..leaves).map(read).collect::<Result<_, _>>()?;
    if bytes.is_empty() { Ok(evaluations) } else { Err(WRONG_LENGTH.into()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::EvaluatorError;

    /// It leaves each evaluation as it comes.
    struct Even;

    impl Evaluator for Even {
        fn evaluate(&self, _: &[Leaf<'_>], _: &mut [Evaluation]) -> Result<(), EvaluatorError> {
            Ok(())
        }
    }

    #[test]
    fn a_job_or_an_answer_of_the_wrong_size_is_refused() {
        let size = Size::new(2).unwrap();
        let job = |leaves| write_job(size, std::iter::repeat_n((0, &[Move::Pass][..]), leaves));
        let work = |job: &[u8]| answer(&Even, &Game::new(size), Komi::default(), job);
        let refusal = |job: &[u8]| work(job).unwrap_err().to_string();

        let full = work(&job(MAX_LEAVES)).unwrap();
        assert_eq!(read_answer(size, MAX_LEAVES, &full).unwrap().len(), MAX_LEAVES);
        for leaves in [MAX_LEAVES - 1, MAX_LEAVES + 1] {
            assert_eq!(read_answer(size, leaves, &full).unwrap_err().to_string(), WRONG_LENGTH);
        }
        assert_eq!(refusal(&job(MAX_LEAVES + 1)), "a job has more than 4096 leaves");
        let one = job(1);
        (1..one.len()).for_each(|length| assert_eq!(refusal(&one[..length]), WRONG_LENGTH));
    }
}
