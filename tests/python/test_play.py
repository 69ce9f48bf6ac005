"""Playing and analysing as lichess-bot and scripts do."""

import time

import chess
import chess.engine
from chess.engine import Limit, Mate


def play_out(board, choose):
    # `claim_draw` would also end it where the side to move could repeat, but has no wish to.
    while not (board.is_game_over() or board.is_repetition() or board.is_fifty_moves()):
        board.push(choose(board))
    return board.outcome(claim_draw=True)


def test_a_game_with_lichess_bots_default_options(engine):
    engine.configure(
        {
            "Move Overhead": 100,
            "Threads": 4,
            "Hash": 512,
            "SyzygyPath": "./syzygy/",
            "UCI_ShowWDL": True,
        }
    )
    clock = Limit(white_clock=1, black_clock=1, white_inc=0.01, black_inc=0.01, depth=6, nodes=9999)

    def choose(board):
        result = engine.play(board, clock, info=chess.engine.INFO_ALL)
        assert result.info["pv"][0] == result.move
        assert result.info["wdl"].relative.total() == 1000
        return result.move

    board = chess.Board()
    play_out(board, choose)
    assert board.ply() > 20


def test_pondering_with_hits_and_misses(engine, tmp_path):
    log = tmp_path / "log"
    engine.configure({"Debug Log File": str(log)})
    board = chess.Board()
    for turn in range(16):
        result = engine.play(board, Limit(white_clock=0.6, black_clock=0.6), ponder=True)
        board.push(result.move)
        if board.is_game_over():
            break
        time.sleep(0.002 * (turn % 3))
        unexpected = next((move for move in board.legal_moves if move != result.ponder), None)
        board.push(result.ponder if turn % 4 and result.ponder else unexpected or result.ponder)
    engine.ping()
    assert "> ponderhit" in log.read_text() and "> stop" in log.read_text()


def test_multipv_analysis(engine):
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    lines = engine.analyse(board, Limit(depth=8), multipv=3)
    assert [line["multipv"] for line in lines] == [1, 2, 3]
    assert (
        lines[0]["score"].white()
        == Mate(1)
        > lines[1]["score"].white()
        >= lines[2]["score"].white()
    )

    wanted = [chess.Move.from_uci(text) for text in ("e2e4", "g2g4")]
    with engine.analysis(chess.Board(), multipv=5, root_moves=wanted) as analysis:
        next(info for info in analysis if info.get("depth", 0) >= 8)
    analysis.wait()
    assert [line["pv"][0] for line in analysis.multipv] == wanted


def test_chess960_games_with_castling(engine):
    for number in (518, 0, 959):
        board = chess.Board.from_chess960_pos(number)
        for square in chess.SquareSet(chess.BB_BACKRANKS & ~board.kings & ~board.rooks):
            board.remove_piece_at(square)
        castled = []

        def choose(board, castled=castled):
            castlings = list(board.generate_castling_moves())
            castled += castlings[:1]
            return engine.play(board, Limit(depth=5), root_moves=castlings or None).move

        play_out(board, choose)
        assert castled


def test_a_game_through_the_polyglot_adapter(binary, program, engine, tmp_path, caplog):
    command = [program("polyglot"), "-noini", "-ec", binary]
    board = chess.Board()
    with chess.engine.SimpleEngine.popen_xboard(command, timeout=60, cwd=tmp_path) as adapted:
        caplog.clear()  # Polyglot offers a feature of its own that python-chess rejects.
        players = {
            chess.WHITE: (adapted, Limit(time=1, depth=8)),
            chess.BLACK: (engine, Limit(depth=1)),
        }
        outcome = play_out(
            board, lambda board: players[board.turn][0].play(board, players[board.turn][1]).move
        )
    assert outcome.winner == chess.WHITE
