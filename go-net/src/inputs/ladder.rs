//! Reads whether one group is caught in a ladder, by the rules that KataGo's networks learned from.
//!
//! The attacker fills one of the prey's two liberties. The defender extends, or captures a neighbour
//! that is in atari. Three liberties escape. So does any ladder that the attacker can continue only
//! by taking a ko, unless the prey is dead in a double ko.

use go_core::Bitboard;

/// After this many moves, a reading gives up and the prey counts as free.
const MOVE_BUDGET: u32 = 25_000;

/// A board, seen by the owner of the hunted group.
#[derive(Clone, Copy)]
pub(super) struct Chase<const W: usize> {
    pub(super) prey: Bitboard<W>,
    /// The defender's stones, with the prey among them.
    pub(super) defenders: Bitboard<W>,
    pub(super) attackers: Bitboard<W>,
    pub(super) empty: Bitboard<W>,
}

/// What is left of a reading's limits.
struct Limits {
    moves: u32,
    /// A line of play this long is a cycle, in which the prey stays in atari.
    depth: usize,
}

struct OverBudget;

impl<const W: usize> Chase<W> {
    /// Whether the prey is caught even though the defender moves first, on a board of `area` points.
    pub(super) fn is_caught(&self, area: usize) -> bool {
        let mut limits = Limits { moves: MOVE_BUDGET, depth: area * 3 / 2 };
        matches!(self.defence_fails(0, &mut limits), Ok(true))
    }

    /// Whether an attack on `liberty` starts a ladder that works. This first move may take a ko.
    pub(super) fn is_caught_by(&self, liberty: Bitboard<W>, area: usize) -> bool {
        self.attacked(liberty).is_some_and(|(after, _)| after.is_caught(area))
    }

    fn defence_fails(&self, depth: usize, limits: &mut Limits) -> Result<bool, OverBudget> {
        let beside = self.prey.neighbors();
        let liberty = beside & self.empty;
        if liberty.has_at_least(2) || (liberty.neighbors() & self.empty).has_at_least(3) {
            return Ok(false);
        }
        let captures = self.captures_among(beside) - liberty;
        for stone in captures.singles().chain([liberty]) {
            limits.spend()?;
            let (after, ko) = self.defended(stone);
            if !after.attack_works(ko, depth + 1, limits)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn attack_works(
        &self,
        ko: Bitboard<W>,
        depth: usize,
        limits: &mut Limits,
    ) -> Result<bool, OverBudget> {
        let liberties = self.prey.neighbors() & self.empty;
        let one = liberties.first();
        let other = liberties - one;
        if other.is_empty() || depth >= limits.depth {
            return Ok(true);
        }
        if other.has_at_least(2) {
            return Ok(false);
        }
        let [room, other_room] = [one, other].map(|liberty| liberty.neighbors() & self.empty);
        if (room | other_room).is_empty() && self.is_dead_in_double_ko([one, other]) {
            return Ok(true);
        }
        // Blocking the roomier side first finds a working ladder sooner.
        let is_other_roomier = other_room.has_at_least(2) && !room.has_at_least(3);
        for stone in if is_other_roomier { [other, one] } else { [one, other] } {
            if !(stone & ko).is_empty() {
                continue;
            }
            limits.spend()?;
            if let Some((after, false)) = self.attacked(stone)
                && after.defence_fails(depth + 1, limits)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Both liberties are mouths of kos, connecting gains nothing, and there is nothing to capture.
    #[cold]
    fn is_dead_in_double_ko(&self, liberties: [Bitboard<W>; 2]) -> bool {
        let is_useless_mouth = |mouth| {
            let (connected, _) = self.defended(mouth);
            matches!(self.attacked(mouth), Some((_, true)))
                && !(connected.prey.neighbors() & connected.empty).has_at_least(3)
        };
        liberties.into_iter().all(is_useless_mouth)
            && self.captures_among(self.prey.neighbors()).is_empty()
    }

    /// The last liberties of the attacker's groups in atari that have a stone on `points`.
    #[inline(always)]
    fn captures_among(&self, points: Bitboard<W>) -> Bitboard<W> {
        let [_, beside_two_liberties, ..] = self.empty.neighbor_counts();
        let (mut suspects, mut captures) =
            ((points & self.attackers) - beside_two_liberties, Bitboard::EMPTY);
        while !suspects.is_empty() {
            let (mut group, mut beside) = (suspects.first(), Bitboard::EMPTY);
            while (group & beside_two_liberties).is_empty() {
                beside = group.neighbors();
                let added = (beside & self.attackers) - group;
                if added.is_empty() {
                    break;
                }
                group = group | added;
            }
            let liberties = beside & self.empty;
            if (group & beside_two_liberties).is_empty() && !liberties.has_at_least(2) {
                captures = captures | liberties;
            }
            suspects = suspects - group;
        }
        captures
    }

    /// The board after the defender's `stone`, and the ko that it leaves. Suicide needs no check: it
    /// leaves the prey without liberties, which loses as well.
    #[inline(always)]
    fn defended(&self, stone: Bitboard<W>) -> (Self, Bitboard<W>) {
        let (beside, empty) = (stone.neighbors(), self.empty - stone);
        let captured = smothered(beside & self.attackers, self.attackers, empty);
        let defenders = self.defenders | stone;
        let mut prey = self.prey;
        if !(beside & prey).is_empty() {
            let joined = (beside & defenders) - prey;
            prey = prey | stone;
            if !joined.is_empty() {
                prey = prey | joined.fill(defenders - prey);
            }
        }
        let is_ko = (beside & (defenders | empty)).is_empty() && !captured.has_at_least(2);
        let after =
            Self { prey, defenders, attackers: self.attackers - captured, empty: empty | captured };
        (after, if is_ko { captured } else { Bitboard::EMPTY })
    }

    /// The board after the attacker's `stone`, and whether that took a ko. `None` is for suicide.
    #[inline(always)]
    fn attacked(&self, stone: Bitboard<W>) -> Option<(Self, bool)> {
        let (beside, empty) = (stone.neighbors(), self.empty - stone);
        let captured = smothered((beside & self.defenders) - self.prey, self.defenders, empty);
        let attackers = self.attackers | stone;
        let is_suicide = (captured | beside & empty).is_empty()
            && !smothered(stone, attackers, empty).is_empty();
        let is_ko = (beside & (attackers | empty)).is_empty() && !captured.has_at_least(2);
        let after = Self {
            defenders: self.defenders - captured,
            attackers,
            empty: empty | captured,
            ..*self
        };
        (!is_suicide).then_some((after, is_ko))
    }
}

impl Limits {
    #[inline(always)]
    fn spend(&mut self) -> Result<(), OverBudget> {
        self.moves = self.moves.checked_sub(1).ok_or(OverBudget)?;
        Ok(())
    }
}

/// The groups of `stones` that hold one of `suspects` and have no liberty.
#[inline(always)]
fn smothered<const W: usize>(
    suspects: Bitboard<W>,
    stones: Bitboard<W>,
    empty: Bitboard<W>,
) -> Bitboard<W> {
    if suspects.is_empty() {
        return suspects;
    }
    let breathing = empty.neighbors();
    let (mut suspects, mut smothered) = (suspects - breathing, Bitboard::EMPTY);
    while !suspects.is_empty() {
        let mut group = suspects.first();
        while (group & breathing).is_empty() {
            let added = (group.neighbors() & stones) - group;
            if added.is_empty() {
                smothered = smothered | group;
                break;
            }
            group = group | added;
        }
        suspects = suspects - group;
    }
    smothered
}
