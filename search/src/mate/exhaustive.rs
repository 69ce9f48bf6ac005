//! Proving or refuting a mate of some length, by trying everything.

use arrayvec::ArrayVec;
use cinto_movegen::cpu::Cpu;
use cinto_movegen::{MAX_MOVES, Move, MoveList, Position, Stage, enter};

use super::{Answer, Hunter, MATE_IN_ONE_COST, mate_in_one};

const SLOTS: usize = 1 << 20;
/// The longest mate that is looked for, in moves. Its line fits the search's own limit.
pub const MAX_MATE: u32 = 120;

/// What is known of positions with the attacker to move. With whole keys, no proof rests on a
/// collision, as one from the transposition table could.
pub struct Exhaustive {
    /// The key; a length that is too short for a mate and one that is enough, or zero; and the
    /// bits of the move that mates.
    slots: Vec<(u64, u8, u8, u16)>,
    /// Killer moves: by the moves left, the defence that last held.
    killers: [Option<Move>; MAX_MATE as usize + 1],
}

type Line = Answer<Option<Vec<Move>>>;

impl Exhaustive {
    pub fn new() -> Self {
        Self { slots: vec![(0, 0, 0, 0); SLOTS], killers: [None; _] }
    }

    /// The line of a mate in `length` that begins with one of these moves. None may be shorter.
    pub fn win(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        root: &Position,
        moves: &[Move],
        length: u32,
    ) -> Line {
        for &mv in moves {
            if self.is_mated(hunter, &root.play_unchecked(mv), length - 1)? {
                return self.line(hunter, root, mv, 2 * length - 1);
            }
        }
        Ok(None)
    }

    /// The longest defence, if each of these moves is mated within `length`, and not all sooner.
    pub fn loss(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        root: &Position,
        moves: &[Move],
        length: u32,
    ) -> Line {
        let mut longest = None;
        for &mv in moves {
            let after = root.play_unchecked(mv);
            if !self.mates(hunter, &after, length)? {
                return Ok(None);
            } else if longest.is_none() && !self.mates(hunter, &after, length - 1)? {
                longest = Some(mv);
            }
        }
        longest.map_or(Ok(None), |mv| self.line(hunter, root, mv, 2 * length))
    }

    /// The move that has been found to mate from here.
    pub fn attack(&self, position: &Position) -> Option<Move> {
        let (key, .., attack) = self.slots[position.key() as usize % SLOTS];
        Move::from_bits(attack).filter(|_| key == position.key())
    }

    /// Best play by both sides, for a mate that takes exactly this many plies with `first`.
    fn line(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        root: &Position,
        first: Move,
        plies: u32,
    ) -> Line {
        let (mut position, mut line) = (root.play_unchecked(first), vec![first]);
        'plies: for left in (1..plies).rev() {
            for &mv in &position.legal_moves() {
                let after = position.play_unchecked(mv);
                let is_best = match left % 2 {
                    1 => self.is_mated(hunter, &after, left / 2)?,
                    _ => !self.mates(hunter, &after, left / 2 - 1)?,
                };
                if is_best {
                    position = after;
                    line.push(mv);
                    continue 'plies;
                }
            }
            return Ok(None);
        }
        Ok(Some(line))
    }

    /// Whether the side to move mates within `length` moves.
    fn mates(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        position: &Position,
        length: u32,
    ) -> Answer<bool> {
        hunter.count_positions(2)?;
        if length == 0 || hunter.is_drawn(position) {
            return Ok(false);
        } else if length == 1 {
            hunter.count_positions(MATE_IN_ONE_COST)?;
            return Ok(enter!(hunter.cpu, mate_in_one(position).is_some()));
        }
        // The fifty-move count is part of the position only where it could run out.
        let clock = position.halfmove_clock();
        let key = position.key() ^ if clock + 2 * length > 100 { u64::from(clock) + 1 } else { 0 };
        let slot = Some(self.slots[key as usize % SLOTS]).filter(|slot| slot.0 == key);
        let (_, too_short, enough, attack) = slot.unwrap_or_default();
        if length <= too_short.into() || (1..=length).contains(&enough.into()) {
            return Ok(length > too_short.into());
        }
        let found = enter!(hunter.cpu, self.try_attacks(hunter, position, length))?;
        self.slots[key as usize % SLOTS] = match found {
            Some(mv) => (key, too_short, length as u8, mv.to_bits()),
            None => (key, length as u8, enough, attack),
        };
        Ok(found.is_some())
    }

    /// The moves that leave the fewest replies come first.
    #[inline(always)]
    fn try_attacks(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        position: &Position,
        length: u32,
    ) -> Answer<Option<Move>> {
        let mut attacks = ArrayVec::<_, MAX_MOVES>::new();
        for &mv in &position.legal_moves() {
            attacks.push((position.play_unchecked(mv).count_legal_moves() as u16, mv));
        }
        hunter.count_positions(attacks.len() / 2)?;
        attacks.sort_by_key(|&(replies, _)| replies);
        for &(_, mv) in &attacks {
            if self.is_mated(hunter, &position.play_unchecked(mv), length - 1)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Whether the side to move is mated within `length` more of the attacker's moves.
    #[inline(always)]
    fn is_mated(
        &mut self,
        hunter: &mut Hunter<impl Cpu>,
        position: &Position,
        length: u32,
    ) -> Answer<bool> {
        hunter.count_positions(1)?;
        let mut defences = MoveList::new();
        position.generate(Stage::Noisy, &mut defences);
        position.generate(Stage::Quiet, &mut defences);
        if defences.is_empty() || hunter.is_drawn(position) {
            return Ok(defences.is_empty() && position.in_check());
        }
        let killer = defences.iter().position(|&mv| Some(mv) == self.killers[length as usize]);
        defences[..=killer.unwrap_or(0)].rotate_right(1);
        for &mv in &defences {
            if !self.mates(hunter, &position.play_unchecked(mv), length)? {
                self.killers[length as usize] = Some(mv);
                return Ok(false);
            }
        }
        Ok(true)
    }
}
