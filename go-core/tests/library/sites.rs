//! A playout that asks only the label grid's sites is the oracle's playout.

use std::cell::Cell;

use go_core::labels::{Labels, Site, draw_among, sign};
use go_core::{Color, Generator, LabelGrid, Move, Point, PointSet, Policy, Position, Size, lanes};
use go_oracle::arbitrary::{for_all, position};

/// The move, and the mover's eyes.
fn choose(
    now: &Position,
    policy: Policy,
    enemy_eyes: PointSet,
    generator: &mut Generator,
) -> (Move, PointSet) {
    let (size, mover, grid) = (now.size(), now.to_move(), &LabelGrid::new(now.board()));
    let order = Vec::from_iter(lanes::draw_order(size));
    let bits = |test: &dyn Fn(Point, Site) -> bool| {
        let bit = |(at, &point)| {
            u32::from(now.ko() != Some(point) && test(point, Site::new(size, point))) << at
        };
        Vec::from_iter(
            order.chunks(32).map(|word| Cell::new(word.iter().enumerate().map(bit).sum())),
        )
    };
    let candidates =
        bits(&|point, site| site.is_candidate(grid, mover, policy, enemy_eyes.contains(point)));
    let allowed = bits(&|_, site| site.allows(grid, mover, policy));
    let eyes = size.points().filter(|&point| Site::new(size, point).is_eye(grid, mover));
    let chosen = draw_among(&candidates, &allowed, generator);
    (chosen.map_or(Move::Pass, |at| order[at].into()), PointSet::from_points(size, eyes))
}

#[test]
fn a_playout_on_sites_is_the_oracles() {
    for (side, cases) in [(3, 20), (5, 20), (7, 6)] {
        for_all(1, cases, position(Size::new(side).unwrap()), |start| {
            for policy in [Policy::Uniform, Policy::Liberty] {
                let mut generator = Generator::new(1, 2);
                let expected = go_oracle::play_out(&start, policy, generator.clone());
                let (mut now, mut eyes) = (start, PointSet::empty(start.size()));
                for _ in 0..expected.moves {
                    let play;
                    (play, eyes) = choose(&now, policy, eyes, &mut generator);
                    now.play(play).unwrap();
                }
                assert_eq!(*now.board(), expected.end.board());
            }
        });
    }
}

#[test]
fn sites_see_eyes_and_surroundings_as_the_board_does() {
    for size in crate::boundary_sizes() {
        for_all(2, 4, position(size), |position| {
            let (board, grid) = (position.board(), &LabelGrid::new(position.board()));
            assert_eq!(grid.cells().len(), (size.get() + 4) * size.stride());
            for (point, color) in
                size.points().flat_map(|point| Color::BOTH.map(|color| (point, color)))
            {
                let (site, holds) =
                    (Site::new(size, point), |point| board.stone(point) == Some(color));
                assert_eq!(grid.cells()[site.index()], grid.label(point));
                assert_eq!(site.is_eye(grid, color), board.eyes(color).contains(point));
                assert_eq!(site.is_surrounded_by(grid, color), point.neighbors(size).all(holds));
                assert_eq!(site.is_smothered(&NoLiberties(grid), color), holds(point));
                assert!(!site.is_captured(grid, color));
                assert_eq!(grid.label(point).signum() == sign(color), holds(point));
            }
        });
    }
}

#[test]
fn a_site_allows_just_the_good_moves() {
    for side in [4, 6] {
        for_all(3, 150, position(Size::new(side).unwrap()), |position| {
            let (board, grid) = (position.board(), &LabelGrid::new(position.board()));
            for (point, color) in
                board.size().points().flat_map(|point| Color::BOTH.map(|color| (point, color)))
            {
                let is_open = point.neighbors(board.size()).any(|next| board.stone(next).is_none());
                let mut after = *board;
                let is_good = after.place(color, point).is_ok_and(|captured| {
                    is_open || !captured.is_empty() || after.liberties(point).len() >= 2
                });
                let site = Site::new(board.size(), point);
                assert_eq!(site.allows(grid, color, Policy::Liberty), is_good, "{color} {point}");
            }
        });
    }
}

/// The same stones, as if none had a liberty.
struct NoLiberties<'a>(&'a LabelGrid);

impl Labels for NoLiberties<'_> {
    fn label_at(&self, index: usize) -> i16 {
        self.0.label_at(index)
    }

    fn liberties_of(&self, _: usize) -> u32 {
        0
    }
}
