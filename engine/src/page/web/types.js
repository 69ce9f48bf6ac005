// The shapes of what `view.rs` sends. Only the type checker reads this file.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {Map<string, string>} Men By square: a piece's letter, in capitals for White.
 * @typedef {{from: string, to: string}} Way
 * @typedef {Way & {kind: string}} Arrow
 *
 * @typedef {object} Position
 * @property {string} fen
 * @property {string} men As in "a1R e1K".
 * @property {Side} turn
 * @property {string | null} check The square of a king that is in check.
 *
 * @typedef {object} Move
 * @property {string} uci
 * @property {string} san
 * @property {string} from
 * @property {string} to
 * @property {string} changes As in "e2- e4P".
 * @property {string} [rook] For castling, the other square that the king may be dropped on.
 * @property {string} [promotion]
 * @property {string} [check]
 *
 * @typedef {Move & {objection?: string, reply?: string}} Answer
 *
 * @typedef {object} Notes
 * @property {string} number
 * @property {string} [glyphs]
 * @property {string[]} [preface] The comments before a variation.
 * @property {string[]} [comments]
 * @property {string} [score]
 * @property {string} [mark]
 * @property {string} [note]
 * @property {Way} [better]
 * @property {string} [arrows] As PGN's `[%cal]` has them.
 * @property {Step[][]} [variations]
 * @property {Answer[]} [quiz]
 *
 * @typedef {Move & Notes} Step
 *
 * @typedef {object} Game
 * @property {string[]} players
 * @property {(string | null)[]} summaries
 * @property {string | null} opening
 * @property {Position} start
 * @property {string[]} comments
 * @property {number[] | null} chances White's, in percent, at the start and after each move.
 * @property {Step[]} steps
 *
 * @typedef {{number: number, title: string, isSkipped?: boolean}} Heading
 * @typedef {{game: number, ply: number, label: string}} Place
 * @typedef {{cells: string[], bar: number | null, places: Place[]}} Row
 * @typedef {{title: string, tables: {title: string, columns: string[], rows: Row[]}[]}} Report
 */

/** @typedef {Node | string | false | null | undefined} Child */
export const TYPES_ONLY = true;
