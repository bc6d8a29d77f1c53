package study

import (
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rpslab/rpslab/cmd/rpslab/internal/recorder"
	"github.com/rpslab/rpslab/datasets/rps"
)

// IDParams are where a link may carry the participant's id. Prolific and
// Mechanical Turk use the last two.
var IDParams = []string{"id", "participant", "player", "pid", "PROLIFIC_PID", "workerId"}

// maxReaction bounds a reaction time; the page reports a longer break as this.
const maxReaction = 24 * time.Hour

func (s *Study) page(w http.ResponseWriter, r *http.Request) error {
	id, err := s.checkID(s.idIn(r.URL.Query()))
	if err != nil {
		return err
	}
	plan := s.config.Plan
	plan.Opponent = s.arms()[0] // only so that it knows whether it is blind
	return showPage(w, "game.html", struct {
		Study, Ticket, Participant, Task string
		Instructions, Consent            template.HTML
		Rounds                           int
		Blind, Rising, Shared            bool
	}{
		Study: s.roster.sign("name")[:8], Ticket: s.roster.ticket(), Participant: id, Task: plan.Task(),
		Instructions: s.instructions, Consent: s.consent,
		Rounds: plan.Rounds, Blind: plan.Blind(), Rising: plan.Stakes != "",
		Shared: id == "" && s.config.CompletionCode == "", // a classroom computer, passed from hand to hand
	})
}

func (s *Study) idIn(query url.Values) string {
	if s.config.IDParam != "" {
		return query.Get(s.config.IDParam)
	}
	for _, param := range slices.Backward(IDParams) { // the most specific first
		if id := query.Get(param); id != "" {
			return id
		}
	}
	return ""
}

func (s *Study) checkID(id string) (string, error) {
	id = strings.TrimSpace(id)
	switch {
	case id == "" && s.config.IDParam != "":
		return "", refusal{http.StatusBadRequest, "This link lacks your participant id (" + s.config.IDParam + "). Please use the whole link that you were given."}
	case recorder.CheckText(id) != nil:
		return "", refusal{http.StatusBadRequest, "The participant id in this link is too long or holds a control character. Please use the link that you were given."}
	}
	return id, nil
}

// start makes a token's session. Without a token, it issues one as well.
func (s *Study) start(w http.ResponseWriter, r *http.Request) error {
	var request struct {
		Participant string `json:"participant"`
		Consent     bool   `json:"consent"`
	}
	if err := decode(r, &request); err != nil {
		return err
	}
	token := bearer(r)
	if token == "" {
		token = s.roster.ticket()
	}
	session := s.roster.find(token)
	if session == nil {
		var err error
		if session, err = s.enrol(token, request.Participant, request.Consent); err != nil {
			return err
		}
	}
	if !session.requests.Allow() {
		return errTooFast
	}
	return s.answer(w, r, session, func(*recorder.Game) (int, error) { return http.StatusOK, nil }, token)
}

// ConsentColumn says "true" where a participant ticked the consent box.
const ConsentColumn = "consent"

func (s *Study) enrol(token, participant string, consents bool) (_ *session, err error) {
	plan := s.config.Plan
	if plan.Player, err = s.checkID(participant); err != nil {
		return nil, err
	}
	switch {
	case !s.roster.issued(token):
		return nil, errUnknown
	case s.consent != "" && !consents:
		return nil, refusal{http.StatusBadRequest, "You can take part only if you agree to the consent text. Reload the page to read it."}
	case s.open.Load() >= int64(s.config.MaxOpen):
		return nil, errFull
	case !s.starts.Allow():
		return nil, errTooFast
	case s.consent != "":
		plan.Tags = append(slices.Clone(plan.Tags), recorder.Tag{Key: ConsentColumn, Value: "true"})
	}
	session, err := s.roster.enrol(token, plan)
	if err != nil {
		s.config.Note("a participant cannot start: " + err.Error())
	}
	return session, err
}

// participant makes a route that needs a session's token.
func (s *Study) participant(serve func(http.ResponseWriter, *http.Request, *session) error) route {
	return func(w http.ResponseWriter, r *http.Request) error {
		switch session := s.roster.find(bearer(r)); {
		case session == nil:
			return errUnknown
		case !session.requests.Allow():
			return errTooFast
		default:
			return serve(w, r, session)
		}
	}
}

func (s *Study) state(w http.ResponseWriter, r *http.Request, session *session) error {
	return s.answer(w, r, session, func(*recorder.Game) (int, error) { return http.StatusOK, nil }, "")
}

// round plays a round. The request names its round, so that sending it again
// changes nothing; one that disagrees with the log gets the state and a 409.
func (s *Study) round(w http.ResponseWriter, r *http.Request, session *session) error {
	var request struct {
		Round    int      `json:"round"`
		Move     string   `json:"move"`
		Reaction *float64 `json:"rt_ms"`
	}
	if err := decode(r, &request); err != nil {
		return err
	}
	move := map[string]rps.Move{"rock": rps.Rock, "paper": rps.Paper, "scissors": rps.Scissors}[request.Move]
	if ms := request.Reaction; move == rps.None || request.Round < 1 || ms == nil || *ms < 0 || *ms > float64(maxReaction.Milliseconds()) {
		return refusal{http.StatusBadRequest, "A round needs its number, a move (rock, paper or scissors) and rt_ms."}
	}
	return s.answer(w, r, session, func(g *recorder.Game) (int, error) {
		switch n := request.Round; {
		case n <= len(g.Rounds) && g.Rounds[n-1].Player == move:
			return http.StatusOK, nil
		case n != len(g.Rounds)+1 || g.Over():
			return http.StatusConflict, nil
		}
		return http.StatusOK, g.Play(move, time.Duration(*request.Reaction*float64(time.Millisecond)))
	}, "")
}

// answer does something to a game, and replies with how the game then stands.
func (s *Study) answer(w http.ResponseWriter, r *http.Request, session *session, do func(*recorder.Game) (status int, err error), token string) error {
	var (
		status int
		now    state
	)
	err := session.with(r.Context(), s, func(g *recorder.Game) (err error) {
		status, err = do(g)
		now = s.stateOf(g)
		return err
	})
	if err != nil {
		return err
	}
	now.Token = token
	reply(w, status, now)
	return nil
}

// A state is all that a participant's page is ever told: nothing of the
// condition, the seed or the coming move.
type state struct {
	Token    string     `json:"token,omitempty"`
	Played   int        `json:"played"`
	Rounds   int        `json:"rounds"`
	Score    *scoreLine `json:"score,omitempty"`
	Last     *lastRound `json:"last,omitempty"`
	Stake    string     `json:"stake,omitempty"`
	Code     string     `json:"code,omitempty"`
	Debriefs bool       `json:"report,omitempty"`
}

type scoreLine struct {
	You      string `json:"you"`
	Computer string `json:"computer"`
	Ties     int    `json:"ties"`
}

type lastRound struct {
	You      string `json:"you"`
	Computer string `json:"computer"`
	Outcome  string `json:"outcome"`
}

func (s *Study) stateOf(g *recorder.Game) state {
	now := state{Played: len(g.Rounds), Rounds: g.Plan.Rounds}
	if g.Over() {
		now.Code, now.Debriefs = s.config.CompletionCode, !s.config.NoReport
	} else if g.Plan.Stakes != "" {
		now.Stake = g.Points(g.Stake())
	}
	if g.Plan.Blind() {
		return now
	}
	now.Score = &scoreLine{g.Points(g.Score.You), g.Points(g.Score.Computer), g.Score.Ties}
	if now.Played > 0 {
		r := g.Rounds[now.Played-1]
		now.Last = &lastRound{r.Player.String(), r.Opponent.String(), r.Outcome().String()}
	}
	return now
}
