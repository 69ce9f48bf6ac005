//! Inputs for the men around a move, and what it aims at.

use cinto_movegen::PieceKind::{self, King, Pawn, Queen};
use cinto_movegen::{Bitboard, Move, Position, Square, attacks};

use super::{Outlook, Sparse};
use crate::sparring::facts::reach;

impl Outlook<'_> {
    /// A number below 12 for the man on a square.
    fn man(&self, position: &Position, square: Square) -> usize {
        position
            .piece_at(square)
            .map_or(0, |it| 2 * it.kind().index() + usize::from(it.color() == self.us))
    }

    /// The files and ranks from one square to another, with the board seen from our side.
    fn offset(&self, from: Square, to: Square) -> [i32; 2] {
        let [from, to] = [from, to].map(|square| square.relative_to(self.us));
        [
            i32::from(to.file()) - i32::from(from.file()),
            i32::from(to.rank()) - i32::from(from.rank()),
        ]
    }

    pub(super) fn describe_surroundings(&self, mv: Move, after: &Position, inputs: &mut Sparse) {
        let Self { position, us, .. } = *self;
        let (kind, from, to) = (position.moved(mv).kind().index(), mv.from(), mv.landing());
        let neighbours = (attacks::king(to) & after.occupied()).into_iter().map(|square| {
            let [files, ranks] = self.offset(to, square);
            12 * (2 * (ranks + 1) + files.abs()) as usize + self.man(after, square)
        });
        inputs.among(6 * 12, neighbours);
        for (position, square) in [(position, from), (after, to)] {
            let attackers = position.attackers(square, position.occupied());
            inputs.among(12, attackers.into_iter().map(|square| self.man(position, square)));
            let pawns =
                |color| (position.pieces(color, Pawn) & Bitboard::file(square.file())).len();
            inputs.one_of(6, 2 * pawns(us).min(2) + pawns(!us).min(1));
        }
        for king in [us, !us].map(|color| position.king(color)) {
            let [files, ranks] = self.offset(king, to);
            let place = 7 * files.abs().min(4) + ranks.clamp(-3, 3) + 3;
            inputs.one_of(6 * 35, 35 * kind + place as usize);
        }
        let [files, ranks] = self.offset(from, to);
        inputs.one_of(8 * 15, (15 * files.abs() + ranks + 7) as usize);
        inputs.among(6 * 5, position.captured(mv).map(|victim| 5 * kind + victim.index()));
    }

    pub(super) fn describe_pressure(&self, mv: Move, after: &Position, inputs: &mut Sparse) {
        let Self { position, us, .. } = *self;
        let (to, before, now) =
            (mv.landing(), reach(position, mv.from()), reach(after, mv.landing()));
        let is_attacked = |square: &Square| {
            (after.attackers(*square, after.occupied()) & after.by_color(!us)).any()
        };
        for change in [now & !before, before & !now] {
            let wards = change & after.by_color(us) & !Bitboard::of(to) & !after.by_kind(King);
            inputs.among(12, wards.into_iter().filter(is_attacked).map(|it| self.man(after, it)));
        }
        let behind = attacks::of(position.moved(mv), to, after.occupied() & !now) & !now;
        for kind in [PieceKind::Rook, Queen, King] {
            inputs.flag((behind & after.pieces(!us, kind)).any());
        }
        let pushes = attacks::pawn(us, to) & !after.occupied();
        let kicks = |square: Square| {
            (attacks::king(square) & Bitboard::file(square.file()) & after.pieces(!us, Pawn))
                .into_iter()
                .any(|pawn| self.offset(square, pawn)[1] > 0)
        };
        inputs.flag(pushes.into_iter().any(kicks));
        let zone = attacks::king(after.king(!us));
        let threatens_mate = (now & zone).any()
            && after.pass().is_some_and(|passed| {
                let mates =
                    |mv: Move| zone.contains(mv.to()) && passed.play_unchecked(mv).is_checkmate();
                passed.legal_moves().into_iter().any(mates)
            });
        inputs.flag(threatens_mate);
        inputs.flag(!mv.is_castling() && after.castling_rooks() != position.castling_rooks());
    }
}
