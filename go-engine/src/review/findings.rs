//! What a player should take from a review: its mistakes in order, with each repeated miss as one.

use go_core::{Color, Move, Point};

use super::{Mistake, Played, Reviewed};

/// Two points belong to one fight if neither their columns nor their rows are further apart than this.
const REACH: usize = 2;

/// What makes one mistake worse than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ranking {
    /// The points that it loses, which still count once the game is decided.
    #[default]
    Points,
    /// The chance of winning that it loses.
    WinRate,
}

/// A mistake, or the worst of several that missed the same point.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// The number of its move.
    pub number: usize,
    /// That move.
    pub played: &'a Played,
    /// What it cost.
    pub mistake: &'a Mistake,
    /// The numbers of all the moves that missed the point, in order and with this one.
    pub misses: Vec<usize>,
}

/// A point that a finding says to play, and that no one has played since.
struct Missed {
    point: Point,
    /// The finding's, among all.
    place: usize,
    /// Whether someone has played near it.
    has_changed: bool,
}

impl Missed {
    /// Whether a later `better` move is this point again. While the fight there stands still, any move in it is.
    fn is_again(&self, better: Move) -> bool {
        better == Move::Play(self.point) || !self.has_changed && is_near(self.point, better)
    }
}

/// The findings of a reviewed `game`, the worst first. With a `player`, only that side's moves count.
pub fn findings(game: &[Reviewed], ranking: Ranking, player: Option<Color>) -> Vec<Finding<'_>> {
    let cost = |finding: &Finding<'_>| match ranking {
        Ranking::Points => finding.mistake.points,
        Ranking::WinRate => finding.mistake.loss,
    };
    let (mut all, mut open) = (Vec::<Finding<'_>>::new(), Vec::<Missed>::new());
    for &Reviewed { number, ref played, .. } in game {
        let Some(played) = played else { continue };
        if let Some(mistake) =
            played.mistake.as_ref().filter(|_| player.is_none_or(|player| player == played.color))
        {
            let (mut new, better) =
                (Finding { number, played, mistake, misses: vec![number] }, mistake.better.play);
            match open.iter().rfind(|missed| missed.is_again(better)) {
                Some(&Missed { place, .. }) => {
                    let old = &mut all[place];
                    old.misses.push(number);
                    if cost(&new) > cost(old) {
                        new.misses = std::mem::take(&mut old.misses);
                        *old = new;
                    }
                }
                None => {
                    open.extend(better.point().map(|point| Missed {
                        point,
                        place: all.len(),
                        has_changed: false,
                    }));
                    all.push(new);
                }
            }
        }
        open.retain_mut(|missed| {
            missed.has_changed |= is_near(missed.point, played.play);
            played.play != Move::Play(missed.point)
        });
    }
    all.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
    all
}

fn is_near(point: Point, play: Move) -> bool {
    play.point().is_some_and(|other| {
        point.column().abs_diff(other.column()).max(point.row().abs_diff(other.row())) <= REACH
    })
}
