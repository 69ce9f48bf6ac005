//! Making PGN as people and programs write it fit for `pgn-reader`.
//!
//! That crate ends a game at any blank line or odd tag, ignores move numbers, and silently drops a
//! word that is not strict SAN. So the text is written again in a plain form, in which the only
//! comments are [`Note`]s that hand those numbers and words round it.

use std::sync::LazyLock;

use pgn_reader::SanPlus;
use regex_lite::{Captures, Regex};

/// The alternatives are tried in this order.
const TOKEN: &str = r#"(?mx)
      \[ [\ \t]* (?<name>[\w+\#=:-]+) [\ \t]* " (?<value>(?:\\.|.)*?) " [\ \t]* \]
    | ^\[ [\ \t]* (?<loose_name>[\w+\#=:-]+) (?<loose_value>.*)
    | (?<ignored> ^%.* | ;.* | \{[^}]*\} | \$\d+ | e\.p\. | ep\b )
    | (?<result> 1[-–]0 | 0[-–]1 | 1/2(?:[-–]1/2)? | ½[-–]½ | \* )
    | (?<number> [1-9]\d{0,9} ) [.…]*
    | (?<bracket> [(){] )
    | (?<word> [^\s.…!?(){;$]+ )
"#;

/// No move is this long, and a message need not quote more.
const LONGEST_WORD: usize = 20;

/// The result where neither player came. It looks just like castling.
const DOUBLE_FORFEIT: &str = "0-0";

/// What a comment in the tidy text stands for.
pub enum Note<'a> {
    Number(&'a str),
    Word(&'a str),
    /// A comment or variation.
    Unclosed(&'a str),
}

impl<'a> Note<'a> {
    pub fn read(comment: &'a str) -> Self {
        match comment.split_at_checked(1) {
            Some(("#", number)) => Self::Number(number),
            Some(("?", word)) => Self::Word(word),
            _ => Self::Unclosed(comment),
        }
    }
}

/// A tag's value as it stands between its quotation marks.
pub fn escape(value: &str) -> String {
    value.replace('\\', r"\\").replace('"', "\\\"")
}

/// `RawTag::decode` would lose a backslash that comes before a quotation mark.
pub fn unescape(text: &str) -> String {
    text.split(r"\\").map(|piece| piece.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

pub fn tidy(text: &str) -> String {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(TOKEN).expect("the pattern is well formed"));
    let text = text.replace(['\u{feff}', '\u{a0}', '\u{1a}'], " ");
    let text = text.split(['\n', '\r']).map(str::trim).collect::<Vec<_>>().join("\n");
    let mut writer = Writer::default();
    // Where the line of the last result ends. What else is on it only says how the game ended.
    let mut remark_end = 0;
    for token in PATTERN.captures_iter(&text) {
        let span = token.get(0).map_or(0..0, |whole| whole.range());
        if span.start < remark_end && writer.is_between_games() && token.name("word").is_some() {
            continue;
        }
        if token.name("result").is_some() && span.end > remark_end {
            remark_end = span.end + text[span.end..].find('\n').unwrap_or(text.len());
        }
        if &token[0] == DOUBLE_FORFEIT && ends_game(&text[span.end..]) && writer.is_forfeited() {
            writer.end_game("*");
        } else {
            writer.take(&token);
        }
    }
    writer.close_variations();
    writer.text
}

fn ends_game(rest: &str) -> bool {
    rest.trim_start().chars().next().is_none_or(|symbol| symbol == '[')
}

#[derive(Default)]
struct Writer {
    text: String,
    has_tags: bool,
    has_moves: bool,
    /// How many variations are open.
    depth: usize,
}

impl Writer {
    fn is_between_games(&self) -> bool {
        !self.has_tags && !self.has_moves
    }

    fn is_forfeited(&self) -> bool {
        self.last_game().contains(&format!("[Result \"{DOUBLE_FORFEIT}\"]"))
    }

    fn take(&mut self, token: &Captures) {
        let group = |name| token.name(name).map(|found| found.as_str());
        if let Some(name) = group("name").or(group("loose_name")) {
            let loose =
                group("loose_value").map(|rest| rest.trim_matches([' ', ']', '"', '“', '”']));
            self.tag(name, group("value").or(loose).unwrap_or_default());
        } else if let Some(result) = group("result") {
            if self.depth == 0 && !self.is_between_games() {
                let result = result.replace('–', "-");
                self.end_game(if result.starts_with("1/2") { "1/2-1/2" } else { &result });
            }
        } else if let Some(number) = group("number") {
            self.movetext(&format!("{{#{number}}}"));
        } else if let Some(bracket) = group("bracket") {
            self.depth = (self.depth + usize::from(bracket == "("))
                .saturating_sub(usize::from(bracket == ")"));
            self.movetext(if bracket == "{" { "{comment}" } else { bracket });
        } else if let Some(word) = group("word").filter(|word| !is_annotation(word)) {
            let is_strict = word.parse::<SanPlus>().is_ok_and(|san| san.to_string() == word);
            let short: String = word.replace('}', ")").chars().take(LONGEST_WORD).collect();
            self.movetext(&if is_strict { short } else { format!("{{?{short}}}") });
        }
    }

    fn tag(&mut self, name: &str, value: &str) {
        self.close_variations();
        if self.has_moves
            || self.has_tags && name == "Event" && self.last_game().contains("[Event ")
        {
            self.end_game("*");
        }
        self.text += &format!("[{name} \"{}\"]\n", escape(&unescape(value)));
        self.has_tags = true;
    }

    fn last_game(&self) -> &str {
        self.text.rsplit("\n\n").next().unwrap_or_default()
    }

    fn movetext(&mut self, word: &str) {
        self.text += word;
        self.text.push(' ');
        self.has_moves = true;
    }

    fn close_variations(&mut self) {
        if self.depth > 0 {
            self.text += &")".repeat(std::mem::take(&mut self.depth));
            self.movetext("{variation}");
        }
    }

    fn end_game(&mut self, result: &str) {
        self.text += result;
        self.text += "\n\n";
        (self.has_tags, self.has_moves) = (false, false);
    }
}

/// Such as `+=`, `±`, or `N` for a novelty. `--` is a null move, which is refused.
fn is_annotation(word: &str) -> bool {
    matches!(word, "N" | "D")
        || word != "--" && word.chars().all(|symbol| "+-=/~<>±∓∞⩲⩱−#".contains(symbol))
}
