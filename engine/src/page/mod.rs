//! What the browser board and the page of `annotate --html` share: the board and its pieces, the
//! viewer of games, and the data that they draw. The scripts know no rule of chess.

pub mod view;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value, json};

/// An ES module's name and text. Others import it as `cinto/NAME.js`.
pub type Module = (&'static str, &'static str);

const SHARED: &[Module] = &[
    ("board", include_str!("web/board.js")),
    ("dom", include_str!("web/dom.js")),
    ("graph", include_str!("web/graph.js")),
    ("library", include_str!("web/library.js")),
    ("pieces", include_str!("web/pieces.js")),
    ("report", include_str!("web/report.js")),
    ("stage", include_str!("web/stage.js")),
    ("tree", include_str!("web/tree.js")),
    ("viewer", include_str!("web/viewer.js")),
];

/// Everything up to the content of the body.
pub fn beginning(title: &'static str) -> String {
    let head = include_str!("web/head.html").replace("<!-- title -->", title);
    head.replace("/* style */", include_str!("web/style.css"))
}

/// The scripts, and the end of the document. They are inside it, so that a page is one file.
/// It starts with the module named `main`.
pub fn end(own: &[Module]) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?').add(b' ');
    let entry = |(name, text): &Module| {
        let url = format!("data:text/javascript,{}", utf8_percent_encode(text, ESCAPED));
        (format!("cinto/{name}.js"), url.into())
    };
    let imports: Map<_, _> = SHARED.iter().chain(own).map(entry).collect();
    format!(
        "<script type=\"importmap\">{}</script>\n\
         <script type=\"module\">import \"cinto/main.js\";</script>\n</body>\n</html>\n",
        embedded(&json!({ "imports": imports }))
    )
}

/// JSON for a `script` element. Without a `<`, no text can end that.
pub fn embedded(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}
