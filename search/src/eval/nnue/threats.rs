//! Which men each kind of piece attacks or defends, for all the pieces of a kind at once.

use cinto_movegen::{Bitboard, Color, Square, attacks};

use super::features::{ATTACKERS, Input};

const OFF_A_FILE: u64 = !Bitboard::file(0).0;
const OFF_H_FILE: u64 = !Bitboard::file(7).0;

/// By the piece's index: the squares of the men that such pieces threaten. There is no loop over
/// the pieces and so no branch, and the four lanes become one vector.
///
/// Kings take no part. Other threats say too little to be worth their rows: a queen that defends,
/// a piece that defends a rook or a queen, and two pawns in touch, which are a pawn pair already.
#[inline(always)]
pub fn find(kinds: &[Bitboard; 6], colors: &[Bitboard; 2]) -> [Bitboard; ATTACKERS] {
    let [pawns, knights, bishops, rooks, queens, kings] = kinds.map(|board| board.0);
    let [white, black] = colors.map(|board| board.0);
    let (empty, men) = (!(white | black), (white | black) & !kings);
    let with_queens = |kind: u64| [kind & white, kind & black, queens & white, queens & black];
    let (mut diagonal, mut straight) = (with_queens(bishops), with_queens(rooks));
    for lane in 0..4 {
        diagonal[lane] = slide(diagonal[lane], empty, 9, OFF_A_FILE, OFF_H_FILE)
            | slide(diagonal[lane], empty, 7, OFF_H_FILE, OFF_A_FILE);
        straight[lane] = slide(straight[lane], empty, 1, OFF_A_FILE, OFF_H_FILE)
            | slide(straight[lane], empty, 8, !0, !0);
    }

    let [for_white, for_black] = [white, black].map(|own| men & !(own & (rooks | queens)));
    [
        attacks::pawns(Color::White, Bitboard(pawns & white)).0 & men & !pawns,
        attacks::pawns(Color::Black, Bitboard(pawns & black)).0 & men & !pawns,
        leap(knights & white) & for_white,
        leap(knights & black) & for_black,
        diagonal[0] & for_white,
        diagonal[1] & for_black,
        straight[0] & for_white,
        straight[1] & for_black,
        (diagonal[2] | straight[2]) & men & black,
        (diagonal[3] | straight[3]) & men & white,
    ]
    .map(Bitboard)
}

/// Visits the threat on each square of each attacker's board. `mailbox` has the pieces' indices.
#[inline(always)]
pub fn visit(mut boards: [Bitboard; ATTACKERS], mailbox: &[u8; 64], mut visit: impl FnMut(Input)) {
    // Most of the boards are empty, and a branch on each would be mispredicted.
    let mut attackers = 0_u32;
    for (attacker, board) in boards.iter().enumerate() {
        attackers |= u32::from(board.any()) << attacker;
    }
    while attackers != 0 {
        let attacker = attackers.trailing_zeros() as usize;
        let board = &mut boards[attacker].0;
        let square = Square::from_index(board.trailing_zeros() as usize);
        *board &= board.wrapping_sub(1);
        attackers &= attackers - u32::from(*board == 0);
        visit(Input::threat(attacker, mailbox[square.index()].into(), square));
    }
}

/// Kogge-Stone: the squares attacked both ways along a line, in three doublings. A step up adds
/// `step` to a square's index, and each way can land only within its mask.
#[inline(always)]
fn slide(sliders: u64, empty: u64, step: u32, up_mask: u64, down_mask: u64) -> u64 {
    let (mut up, mut open_up) = (sliders, empty & up_mask);
    let (mut down, mut open_down) = (sliders, empty & down_mask);
    for doubling in 0..3 {
        let stride = step << doubling;
        up |= open_up & up << stride;
        down |= open_down & down >> stride;
        open_up &= open_up << stride;
        open_down &= open_down >> stride;
    }
    up << step & up_mask | down >> step & down_mask
}

#[inline(always)]
fn leap(knights: u64) -> u64 {
    let (east, west) = (knights << 1 & OFF_A_FILE, knights >> 1 & OFF_H_FILE);
    let (near, far) = (east | west, east << 1 & OFF_A_FILE | west >> 1 & OFF_H_FILE);
    near << 16 | near >> 16 | far << 8 | far >> 8
}

#[cfg(test)]
mod tests {
    use cinto_movegen::PieceKind::{self, *};
    use cinto_movegen::Position;
    use rand::prelude::*;

    use super::*;

    #[test]
    fn they_are_those_found_piece_by_piece() {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut step = |at: &Position| at.play(*at.legal_moves().choose(&mut rng)?).ok();
        for _ in 0..30 {
            for position in std::iter::successors(Some(Position::default()), &mut step).take(150) {
                let (occupied, mut expected) = (position.occupied(), [Bitboard::EMPTY; ATTACKERS]);
                for from in occupied & !position.by_kind(King) {
                    let attacker = position.piece_at(from).unwrap();
                    for to in attacks::of(attacker, from, occupied) & occupied {
                        let target = position.piece_at(to).unwrap();
                        let counts = match (attacker.kind(), target.kind()) {
                            (_, King) | (Pawn, Pawn) => false,
                            (Pawn, _) => true,
                            (Queen, _) | (_, Rook | Queen) => attacker.color() != target.color(),
                            _ => true,
                        };
                        if counts {
                            expected[attacker.index()] |= Bitboard::of(to);
                        }
                    }
                }
                let kinds = PieceKind::ALL.map(|kind| position.by_kind(kind));
                let colors = Color::ALL.map(|color| position.by_color(color));
                assert_eq!(find(&kinds, &colors), expected, "{position}");
            }
        }
    }
}
