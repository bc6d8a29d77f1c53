package reports

import (
	"cmp"
	_ "embed" // for the templates
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/reports/internal/page"
)

var (
	//go:embed html.tmpl
	templateText string
	render       = page.Renderer(templateText)
)

// WriteHTML writes the report as one self-contained page, which makes no
// network request.
func (r *Report) WriteHTML(w io.Writer) error {
	for _, t := range r.Tables() {
		if t.Frame.Err != nil {
			return fmt.Errorf("table %s: %w", t.Name, t.Frame.Err)
		}
	}
	return page.Page{Title: cmp.Or(r.Title, "rpslab report"), Body: render("report", r.view(true))}.Write(w)
}

// HTML returns the report's answer and sections as a styled fragment, to show
// inside another page such as a Jupyter notebook.
func (r *Report) HTML() string { return page.Styled(render("fragment", r.view(false))) }

type reportView struct {
	Title, Basis, Warning, Answer string
	Notes                         []string
	Contents, Sections            []sectionView
	Provenance                    Provenance
}

type sectionView struct {
	ID, Title, Verdict string
	Minor              bool
	Intro              string
	Text, Commands     []string
	Terms              []termView
	Figures            []figureView
	Tables             []tableView
}

type termView struct {
	Term, Meaning string
	Parts         []termView
}

// view prepares the report for its template. A fragment may be one of several
// in a page, so only a whole page has anchors and top-level headings.
func (r *Report) view(whole bool) reportView {
	v := reportView{
		Title: r.Title, Basis: r.Basis, Warning: r.warning, Answer: strings.Join(r.Answer, " "),
		Notes: r.Notes, Provenance: r.Provenance,
	}
	ids, verdictIDs := make([]string, len(r.Sections)), []string(nil)
	if whole {
		ids, verdictIDs = r.anchors()
	}
	for i, s := range r.Sections {
		section := sectionView{
			ID: ids[i], Title: s.Title, Verdict: s.verdict, Minor: s.minor || !whole,
			Intro: s.intro, Text: s.Text, Commands: s.commands, Terms: termViews(s.terms),
		}
		for _, f := range s.Figures {
			section.Figures = append(section.Figures, f.view())
		}
		for _, t := range s.Tables {
			if t.presence != dataOnly && len(t.rows()) > 0 {
				section.Tables = append(section.Tables, t.pageView(verdictIDs))
			}
		}
		if len(s.Text)+len(s.commands)+len(s.terms)+len(section.Figures)+len(section.Tables) == 0 && !r.heads(i) {
			continue
		}
		v.Sections = append(v.Sections, section)
		if s.Title != "" && !s.minor && s.verdict == "" { // a scoreboard links to the verdicts
			v.Contents = append(v.Contents, section)
		}
	}
	return v
}

// heads reports whether a section has subsections.
func (r *Report) heads(i int) bool {
	return !r.Sections[i].minor && i+1 < len(r.Sections) && r.Sections[i+1].minor
}

var notInAnchor = regexp.MustCompile(`[^a-z0-9]+`)

// anchors returns an id for each section, and those of the sections with verdicts.
func (r *Report) anchors() (all, verdicts []string) {
	taken := map[string]bool{"": true, "provenance": true}
	for i, s := range r.Sections {
		id := strings.Trim(notInAnchor.ReplaceAllString(strings.ToLower(s.Title), "-"), "-")
		if taken[id] {
			id = fmt.Sprintf("section-%d", i+1)
		}
		taken[id], all = true, append(all, id)
		if s.verdict != "" {
			verdicts = append(verdicts, id)
		}
	}
	return all, verdicts
}

func termViews(terms []definition) (views []termView) {
	for _, d := range terms {
		views = append(views, termView{d.term, d.meaning, termViews(d.parts)})
	}
	return views
}

// A download is a frame as a CSV file inside the page.
type download struct {
	Name string
	URL  template.URL
}

func downloadOf(name string, df dataframe.DataFrame) download {
	var b strings.Builder
	encoder := base64.NewEncoder(base64.StdEncoding, &b)
	if df.Ncol() == 0 || writeCSV(encoder, df) != nil || encoder.Close() != nil {
		return download{Name: name}
	}
	return download{name, template.URL("data:text/csv;charset=utf-8;base64," + b.String())}
}
