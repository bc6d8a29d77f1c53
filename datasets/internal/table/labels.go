package table

import (
	"slices"
	"strings"
	"unicode"
)

// cutLabel parts a cell such as "Player: rock", as programs print them.
func cutLabel(cell string) (label, value string) {
	at := strings.LastIndexAny(cell, ":=")
	if at < 3 {
		return "", cell
	}
	label = strings.TrimSpace(cell[strings.LastIndexAny(cell[:at], ":=")+1 : at])
	if !strings.ContainsFunc(label, unicode.IsLetter) || strings.ContainsAny(label, "{[") {
		return "", cell
	}
	return label, strings.TrimSpace(cell[at+1:])
}

// nameByLabels names each column whose cells all have one label, and keeps only
// what follows the label.
func (t *Table) nameByLabels() {
	for i, c := range t.Columns {
		if c.Blank() {
			continue
		}
		name, _ := cutLabel(c.Values[1])
		if name == "" || slices.ContainsFunc(c.Values[1:], func(v string) bool { label, _ := cutLabel(v); return label != name }) {
			continue
		}
		t.Columns[i] = c.Map(func(v string) string { _, value := cutLabel(v); return value })
		t.Columns[i].Name = name
	}
}
