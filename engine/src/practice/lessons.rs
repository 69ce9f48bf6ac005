//! The rules of chess for somebody who has never played: a few sentences and a task for each.

use cinto_movegen::Square;

/// What ends a task. In those that take several moves, Black stands still, unless it says otherwise.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// To point at this square.
    Find(Square),
    AnyMove,
    Reach(Square),
    /// To leave Black only the king.
    TakeAll,
    Promote,
    Check,
    Mate,
    Stalemate,
    Castle,
    EnPassant,
    /// To leave too little material for a mate.
    DeadDraw,
    /// To mate, while Cinto defends.
    Win,
}

pub struct Lesson {
    /// One word, by which progress is stored and the terminal asks for it.
    pub topic: &'static str,
    pub title: &'static str,
    pub text: &'static str,
    pub task: &'static str,
    pub fen: &'static str,
    pub goal: Goal,
}

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

pub const LESSONS: &[Lesson] = &[
    Lesson {
        topic: "board",
        title: "The board",
        text: "The columns are called files, a to h. The rows are called ranks, 1 to 8. A square is \
               named by both, so the corner at White's left hand is a1.",
        task: "Find the square e4.",
        fen: START,
        goal: Goal::Find(Square::E4),
    },
    Lesson {
        topic: "setup",
        title: "The set-up",
        text: "Rooks start in the corners, then come the knights and the bishops. The queen stands \
               on her own colour, with the king beside her and the pawns in front. White moves \
               first, and then the players take turns. The aim is to trap the other king.",
        task: "Make a first move: choose a white pawn, and then one of its dots.",
        fen: START,
        goal: Goal::AnyMove,
    },
    Lesson {
        topic: "rook",
        title: "The rook",
        text: "The rook (R) moves any distance along a rank or a file. It cannot jump over \
               anything, or land on a piece of its own side.",
        task: "Take the rook to f6.",
        fen: "k7/8/8/8/8/8/2R5/7K w",
        goal: Goal::Reach(Square::F6),
    },
    Lesson {
        topic: "bishop",
        title: "The bishop",
        text: "The bishop (B) moves any distance along a diagonal, and cannot jump. So it stays on \
               squares of one colour for the whole game.",
        task: "Take the bishop to e7.",
        fen: "k7/p7/8/8/8/8/8/2B4K w",
        goal: Goal::Reach(Square::E7),
    },
    Lesson {
        topic: "queen",
        title: "The queen",
        text: "The queen (Q) moves like a rook or like a bishop: any distance in a straight line. \
               She is the strongest piece.",
        task: "Take the queen to g6.",
        fen: "kr6/pp6/8/8/8/8/8/3Q3K w",
        goal: Goal::Reach(Square::G6),
    },
    Lesson {
        topic: "king",
        title: "The king",
        text: "The king (K) moves one square in any direction. He may never step to a square where \
               he could be captured.",
        task: "Take the king to f4.",
        fen: "k7/p7/8/8/8/8/8/4K3 w",
        goal: Goal::Reach(Square::F4),
    },
    Lesson {
        topic: "knight",
        title: "The knight",
        text: "The knight (N) moves in an L: two squares along a rank or a file, and then one \
               across. It is the only piece that can jump over others.",
        task: "Take the knight to e5.",
        fen: "k7/8/8/8/8/8/5PPP/6NK w",
        goal: Goal::Reach(Square::E5),
    },
    Lesson {
        topic: "pawn",
        title: "The pawn",
        text: "A pawn (P) moves one square straight forward, or two from its starting square, if \
               nothing is in the way. It never moves back.",
        task: "Take the pawn to e5.",
        fen: "k7/8/8/8/8/8/4P3/7K w",
        goal: Goal::Reach(Square::E5),
    },
    Lesson {
        topic: "capturing",
        title: "Capturing",
        text: "A piece captures an enemy by moving onto its square, and the enemy leaves the board. \
               Only the pawn captures differently from how it moves: one square diagonally forward. \
               A knight or a bishop is worth about three pawns, a rook five and a queen nine.",
        task: "Capture the black knight and the black pawn. Your own pawn can take one.",
        fen: "k7/8/6p1/3n4/4P3/8/6R1/7K w",
        goal: Goal::TakeAll,
    },
    Lesson {
        topic: "check",
        title: "Check",
        text: "A king that is attacked is in check. Kings are never captured: a check must be \
               answered at once.",
        task: "Give check with the rook.",
        fen: "4k3/8/8/8/8/8/1R6/7K w",
        goal: Goal::Check,
    },
    Lesson {
        topic: "escape",
        title: "Getting out of check",
        text: "There are three answers to a check: move the king, capture the attacker, or put a \
               piece in between. No move may leave your own king in check.",
        task: "Get out of check, in any of the three ways.",
        fen: "k3r3/8/8/1B6/8/8/8/4K3 w",
        goal: Goal::AnyMove,
    },
    Lesson {
        topic: "mate",
        title: "Checkmate",
        text: "A check that has no answer is checkmate, or mate. It wins the game. A player who \
               sees no hope may also give up, or resign.",
        task: "Mate in one move. The black king is shut in by his own pawns.",
        fen: "6k1/5ppp/8/8/8/8/8/R5K1 w",
        goal: Goal::Mate,
    },
    Lesson {
        topic: "castling",
        title: "Castling",
        text: "The king moves two squares towards a rook, and the rook jumps to the square that he \
               crossed. Neither may have moved before, and the squares between them must be empty. \
               The king may not be in check, nor cross or land on an attacked square. In Chess960 \
               they start elsewhere, but end on the same squares.",
        task: "Castle: move the king two squares to the right.",
        fen: "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq -",
        goal: Goal::Castle,
    },
    Lesson {
        topic: "passant",
        title: "En passant",
        text: "A pawn that steps two squares and lands beside an enemy pawn may be captured by it, \
               as if it had stepped only one. That is allowed only on the very next move.",
        task: "Black has just moved a pawn from d7 to d5. Capture it, by moving your pawn to d6.",
        fen: "4k3/8/8/3pP3/8/8/8/4K3 w - d6",
        goal: Goal::EnPassant,
    },
    Lesson {
        topic: "promotion",
        title: "Promotion",
        text: "A pawn that reaches the last rank becomes a queen, a rook, a bishop or a knight. \
               Nearly everybody chooses a queen, even with one on the board already.",
        task: "Promote the pawn.",
        fen: "8/8/4P3/k7/8/8/8/7K w",
        goal: Goal::Promote,
    },
    Lesson {
        topic: "stalemate",
        title: "Stalemate",
        text: "A player who is not in check but has no legal move is in stalemate. The game is a \
               draw, however far ahead the other side is. So watch for it when you are winning.",
        task: "See how it happens: move the queen to g6, which leaves Black no move.",
        fen: "7k/8/8/6Q1/8/8/8/K7 w",
        goal: Goal::Stalemate,
    },
    Lesson {
        topic: "draws",
        title: "Other draws",
        text: "A game is also drawn if the players agree, if the same position comes up three \
               times, after fifty moves each with no capture or pawn move, or if there are too few \
               pieces left for any mate. At a club, repetition and the fifty moves have to be \
               claimed. Here they end the game at once.",
        task: "Make a draw: capture Black's last pawn.",
        fen: "8/8/8/8/8/k7/3p4/4K3 w",
        goal: Goal::DeadDraw,
    },
    Lesson {
        topic: "notation",
        title: "Reading moves",
        text: "A move is written as the piece's letter and the square that it goes to. A pawn has no \
               letter. An x is a capture, + is check, # is mate and O-O is castling. In a review, ? \
               marks a mistake and ?? a bad one, and a score of -3.00 means that Black is about \
               three pawns better off.",
        task: "Play Nxe5.",
        fen: "4k3/8/8/4p3/8/5N2/P7/4K3 w",
        goal: Goal::TakeAll,
    },
    Lesson {
        topic: "queen-mate",
        title: "Mating with a queen",
        text: "Keep your queen a knight's move from the king, to drive him to the edge. Leave him \
               two squares there, or it may be stalemate. Then bring your own king close, and mate.",
        task: "Mate the king. He will run.",
        fen: "8/8/5k2/8/8/4K3/8/3Q4 w",
        goal: Goal::Win,
    },
    Lesson {
        topic: "rook-mate",
        title: "Mating with a rook",
        text: "Fence the king in with your rook, and walk your own king up. When the kings face \
               each other, a check drives him back a rank. On the last rank, that check is mate. If \
               he attacks the rook, slide it far away along its rank.",
        task: "Mate the king. He will run.",
        fen: "8/4k3/R7/4K3/8/8/8/8 w",
        goal: Goal::Win,
    },
];
