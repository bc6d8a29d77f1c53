// Package game holds the rules of two-player Leduc and Kuhn poker, and deals
// hands between players who see only what they may.
package game

// An Action is a move in the betting.
type Action int

// A check is a Call of nothing, and an opening bet is a Raise.
const (
	Fold Action = iota
	Call
	Raise
	Actions = 3 // how many there are
)

const ante = 1

// A Game is a deck and a betting tree. It never changes once built.
type Game struct {
	Name  string
	Root  *Node
	Nodes int // IDs lie below this

	suits  int
	bets   []int // the fixed bet of each round
	raises int   // the most bets and raises in a round
}

// Leduc has two suits and two rounds, with a board card before the second.
// Kuhn has one suit and one bet.
var (
	Leduc = build(&Game{Name: "leduc", suits: 2, bets: []int{2, 4}, raises: 2})
	Kuhn  = build(&Game{Name: "kuhn", suits: 1, bets: []int{1}, raises: 1})
)

// A Node is a point in the betting, which is all public.
type Node struct {
	ID     int
	Seat   int    // who acts; after a fold, who folded
	Round  int    // from 0
	Raises int    // bets and raises so far in this round
	Bet    int    // what a raise adds in this round
	Stakes [2]int // chips in the pot, by seat
	Steps  []Step // how the betting got here
	Next   [Actions]*Node
	Folded bool
}

// A Step is an action and where it was taken.
type Step struct {
	At     *Node
	Action Action
}

// Over reports whether the hand has ended.
func (n *Node) Over() bool { return n.Next[Call] == nil }

// Allows reports whether an action is legal. Only a bet can be folded to.
func (n *Node) Allows(a Action) bool { return a >= 0 && a < Actions && n.Next[a] != nil }

// Cost is the chips that an action adds to the pot.
func (n *Node) Cost(a Action) int {
	owed := n.Stakes[1-n.Seat] - n.Stakes[n.Seat]
	return [Actions]int{Call: owed, Raise: owed + n.Bet}[a]
}

func build(g *Game) *Game {
	g.Root = g.grow(Node{Stakes: [2]int{ante, ante}}, false)
	return g
}

// grow numbers a node and, unless the hand is over, adds all that follows it.
func (g *Game) grow(n Node, over bool) *Node {
	n.ID, n.Bet, n.Next = g.Nodes, g.bets[n.Round], [Actions]*Node{}
	g.Nodes++
	for a := range Action(Actions) {
		if over || a == Fold && n.Raises == 0 || a == Raise && n.Raises == g.raises {
			continue
		}
		next := n
		next.Steps = append(append([]Step{}, n.Steps...), Step{&n, a})
		next.Stakes[n.Seat] += n.Cost(a)
		ends := false
		switch {
		case a == Fold:
			next.Folded, ends = true, true
		case a == Raise:
			next.Seat, next.Raises = 1-n.Seat, n.Raises+1
		case n.Seat == 0 && n.Raises == 0: // the opening check
			next.Seat = 1
		case n.Round+1 < len(g.bets):
			next.Seat, next.Raises, next.Round = 0, 0, n.Round+1
		default:
			ends = true
		}
		n.Next[a] = g.grow(next, ends)
	}
	return &n
}
