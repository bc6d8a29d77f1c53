package game

// A Card is a rank. Suits decide nothing, so they show only in the odds.
type Card int

// None stands for a card that is not on show.
const (
	Jack Card = iota
	Queen
	King
	None
	Ranks = 3 // how many there are
)

// A Deal is every card of a hand. Only the dealer and the solver hold one.
type Deal struct {
	Cards [2]Card // by seat
	Board Card    // None in Kuhn poker
}

// Deals lists every way to draw a hand's cards. All are equally likely, so
// the same ranks may come up several times.
func (g *Game) Deals() []Deal {
	var deals []Deal
	deck := Card(Ranks * g.suits)
	for first := range deck {
		for second := range deck {
			if second == first {
				continue
			}
			cards := [2]Card{first % Ranks, second % Ranks}
			if len(g.bets) == 1 {
				deals = append(deals, Deal{cards, None})
				continue
			}
			for board := range deck {
				if board != first && board != second {
					deals = append(deals, Deal{cards, board % Ranks})
				}
			}
		}
	}
	return deals
}

// Share is the part of the pot that a card takes at a showdown: 1, 1/2 or 0.
// A pair with the board wins, and failing that the higher card.
func Share(mine, theirs, board Card) float64 {
	switch {
	case mine == theirs:
		return 0.5
	case mine == board, theirs != board && mine > theirs:
		return 1
	}
	return 0
}

// Winnings is what each seat gains from a hand that ends at n: its share of
// the pot, less what it put in.
func (d Deal) Winnings(n *Node) (won [2]int) {
	pot := float64(n.Stakes[0] + n.Stakes[1])
	for seat := range won {
		share := Share(d.Cards[seat], d.Cards[1-seat], d.Board)
		if n.Folded {
			share = 1
			if seat == n.Seat {
				share = 0
			}
		}
		won[seat] = int(share*pot) - n.Stakes[seat]
	}
	return won
}
