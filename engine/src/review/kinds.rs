//! What a mistake can be put down to, in the words that players use.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    HangingPiece,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    DiscoveredCheck,
    TrappedPiece,
    RemovingTheDefender,
    BackRankMate,
    Mate,
    Promotion,
    LosingExchange,
    IgnoredThreat,
    Stalemate,
    PerpetualCheck,
    Material,
    KingsShelter,
    PassedPawn,
    Castling,
    Development,
    BishopPair,
    PawnStructure,
    QueenTrade,
    Trade,
    Outpost,
    PawnWedge,
    Tempo,
    Initiative,
    Activity,
    Ending,
}

/// Each kind's name, and what to do about it. A name comes before any that is part of it.
const KINDS: &[(Kind, &str, &str)] = {
    use Kind::*;
    &[
        (HangingPiece, "hanging piece", "Before each move, see which pieces have no guard"),
        (Fork, "fork", "Look for squares from which one piece would attack two"),
        (Pin, "pin", "Notice which pieces stand in line with a king or queen"),
        (Skewer, "skewer", "Notice which pieces stand behind a king or queen"),
        (DiscoveredAttack, "discovered attack", "Ask what a piece would uncover by moving"),
        (DiscoveredCheck, "discovered check", "Look along the lines to each king, through pieces"),
        (TrappedPiece, "trapped piece", "Count the safe squares of a piece that has gone far"),
        (RemovingTheDefender, "removing the defender", "Ask if a guard can be taken or drawn off"),
        (BackRankMate, "back-rank mate", "See that a king behind its pawns has a way out"),
        (Mate, "mate", "Look at every check, for both sides"),
        (Promotion, "promotion", "Count the moves that each far pawn needs"),
        (LosingExchange, "losing exchange", "Count attackers and defenders before a capture"),
        (IgnoredThreat, "ignored threat", "After each of their moves, ask what it threatens"),
        (Stalemate, "stalemate", "When far ahead, see that the other side has a move"),
        (PerpetualCheck, "perpetual check", "When ahead, keep a place for your king to hide"),
        (Material, "material", "Follow each run of captures to its end"),
        (KingsShelter, "king's shelter", "Keep pawns and defenders near your king"),
        (PassedPawn, "passed pawn", "Before a pawn moves or is traded, see which are left free"),
        (Castling, "castling", "Castle early, before the centre opens"),
        (Development, "development", "Bring out every knight and bishop before you attack"),
        (BishopPair, "bishop pair", "Give a bishop for a knight only with a reason"),
        (PawnStructure, "pawn structure", "Before a trade, see which pawns will be left weak"),
        (QueenTrade, "queen trade", "Before queens come off, ask whose king is safer"),
        (Trade, "trade", "Before pieces come off, ask which of the two does more"),
        (Outpost, "outpost", "See which squares can no longer be guarded by a pawn"),
        (PawnWedge, "pawn wedge", "Look for a pawn's step that would cut a position in two"),
        (Tempo, "tempo", "Put each piece where no lesser man can drive it off"),
        (Initiative, "initiative", "Look at each move that makes a threat, for both sides"),
        (Activity, "activity", "Find your worst piece, and give it a better square"),
        (Ending, "ending", "Study the basic endings, and use your king"),
    ]
};

impl Kind {
    fn row(self) -> &'static (Self, &'static str, &'static str) {
        KINDS.iter().find(|row| row.0 == self).expect("every kind has a row")
    }

    pub fn name(self) -> &'static str {
        self.row().1
    }

    pub fn advice(self) -> &'static str {
        self.row().2
    }

    /// Those that a note names, in its order. A note has no such word but for its reason.
    pub fn named_in(note: &str) -> Vec<Self> {
        let is_gap = |symbol: char| ".,:;".contains(symbol);
        let (mut text, mut found) =
            (format!(" {} ", note.to_lowercase().replace(is_gap, " ")), Vec::new());
        for &(kind, name, _) in KINDS {
            let word = format!(" {name} ");
            found.extend(text.find(&word).map(|place| (place, kind)));
            text = text.replace(&word, &" ".repeat(word.len()));
        }
        found.sort();
        found.into_iter().map(|(_, kind)| kind).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_is_read_back_as_its_own_kind_alone() {
        for &(kind, name, _) in KINDS {
            assert_eq!(Kind::named_in(&format!("Blunder. It allows a {name}: Qa1.")), [kind]);
        }
    }
}
