package noughts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/learner/noughts/internal/board"
)

type mistake struct {
	Board     string  `frame:"board"`
	Variants  int     `frame:"variants"`
	Reachable bool    `frame:"reachable"`
	Moves     string  `frame:"moves"`
	Value     string  `frame:"value"`
	Outcome   string  `frame:"outcome"`
	Chance    float64 `frame:"chance"`
	Wrong     string  `frame:"wrong"`
	Right     string  `frame:"right"`

	outcome, marks int // for sorting
}

// mistakes lists the worst first; among those, the reachable and then the earliest.
func mistakes(solver board.Solver) dataframe.DataFrame {
	var rows []mistake
	own, variants := routes(byTotals), map[board.Board]int{}
	for p := range routes(anyMove) {
		if p.Turn == board.Cross && wrongMoves(solver, p) != nil {
			variants[p.Canonical()]++
		}
	}
	for b, n := range variants {
		p := board.Position{Board: b, Turn: board.Cross}
		wrong, worst := wrongMoves(solver, p), 1
		for _, square := range wrong {
			worst = min(worst, solver.Outcome(p, square))
		}
		wrong = slices.DeleteFunc(wrong, func(square int) bool { return solver.Outcome(p, square) > worst })
		moves, reachable := own[p]
		rows = append(rows, mistake{
			b.String(), n, reachable, moves, outcomes[solver.Value(p)], outcomes[worst],
			float64(len(wrong)) / float64(len(p.ByTotals())), numbered(wrong), numbered(solver.Perfect(p)),
			worst, len(b) - b.Count(board.Empty),
		})
	}
	slices.SortFunc(rows, func(a, b mistake) int {
		return cmp.Or(cmp.Compare(a.outcome, b.outcome), cmp.Compare(b.Moves, a.Moves),
			cmp.Compare(a.marks, b.marks), cmp.Compare(b.Board, a.Board))
	})
	return frame.Of(rows)
}

// wrongMoves lists the totals player's choices that give up the position's value.
func wrongMoves(solver board.Solver, p board.Position) (wrong []int) {
	for _, square := range p.ByTotals() {
		if solver.Outcome(p, square) < solver.Value(p) {
			wrong = append(wrong, square)
		}
	}
	return wrong
}

// routes maps every position that crosses can meet, whoever begins, to one
// sequence of moves that leads there: "O1 X5 O9".
func routes(crosses strategy) map[board.Position]string {
	found := map[board.Position]string{}
	var visit func(p board.Position, route string)
	visit = func(p board.Position, route string) {
		if _, seen := found[p]; seen {
			return
		}
		found[p] = strings.TrimSpace(route)
		moves := p.Moves()
		if p.Turn == board.Cross {
			moves = crosses(p)
		}
		for _, square := range moves {
			visit(p.After(square), route+" "+p.Turn.String()+strconv.Itoa(square+1))
		}
	}
	visit(board.Position{Turn: board.Cross}, "")
	visit(board.Position{Turn: board.Nought}, "")
	return found
}
