// Package model reads and writes the description of a Data Vault, as YAML or as
// an Excel workbook. It knows the shape of the two formats, and where each value
// stands in its file; package vault judges whether the values make sense.
package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Model describes one vault. The names of its own objects are in lower case.
type Model struct {
	Schema     Text
	Hubs       []*Hub
	Links      []*Link
	Satellites []*Satellite
	Loads      []*Load
	PITs       []*PIT
	PostChecks []PostCheck

	// Problems and Warnings are what reading found. What they concern is left out.
	Problems, Warnings []Problem
}

// Text is a value and its place. A missing value has the place where it is missed.
type Text struct {
	Value string
	Place Place
}

func (t Text) String() string { return t.Value }

// Hub holds the business keys of one kind of thing.
type Hub struct {
	Name Text
	Keys []Attribute
}

// Attribute is a hub's key or a satellite's column.
type Attribute struct {
	Name, Type Text
	Required   bool
}

// Link relates hubs. With a driving key, a new link replaces the one that has
// the same hub keys in those roles.
type Link struct {
	Name       Text
	Ends       []End
	DrivingKey []Text
}

// End is a hub's part in a link.
type End struct {
	Hub, Role Text
}

// Drives reports whether an end is in the driving key.
func (l *Link) Drives(e End) bool {
	return slices.ContainsFunc(l.DrivingKey, func(role Text) bool { return role.Value == e.Role.Value })
}

// Satellite holds the history of attributes of a hub or a link.
type Satellite struct {
	Name       Text
	Parent     Reference
	Attributes []Attribute
}

// Kind tells hubs, links and satellites apart.
type Kind string

// The kinds.
const (
	HubKind       Kind = "hub"
	LinkKind      Kind = "link"
	SatelliteKind Kind = "satellite"
)

// Reference names a hub, a link or a satellite.
type Reference struct {
	Kind Kind
	Name Text
}

func (r Reference) String() string { return string(r.Kind) + " " + r.Name.Value }

// Load fills the vault from one view.
type Load struct {
	Name, View, RecordSource Text
	Source, Staging          Text // a registered source, and the table that holds its data
	Mappings                 []*Mapping
	Rules                    []Rule
}

// Mapping says which of the view's columns fill an object.
type Mapping struct {
	Object  Reference
	Columns []MappedColumn
}

// MappedColumn fills a key or an attribute. A link's keys are named role.key.
type MappedColumn struct {
	Target, Column Text
}

// Rule is a condition in SQL that each of a view's rows should meet.
type Rule struct {
	Name, Check, Action Text
}

// PIT is a point-in-time table over some of a hub's satellites.
type PIT struct {
	Name, Hub  Text
	Satellites []Text
}

// PostCheck is a query that should find no rows after the loads.
type PostCheck struct {
	Name, Query Text
}

// Place is a line and column of YAML, or a cell of a workbook.
type Place struct {
	Sheet  string `json:"sheet,omitempty"`
	Cell   string `json:"cell,omitempty"`
	Line   int    `json:"line,omitempty"` // or row
	Column int    `json:"column,omitempty"`
}

func (p Place) String() string {
	if p.Sheet != "" {
		return strings.TrimSuffix(p.Sheet+"!"+p.Cell, "!")
	}
	return fmt.Sprintf("line %d", max(p.Line, 1))
}

// Compare orders places as they are in the file.
func (p Place) Compare(q Place) int {
	return cmp.Or(cmp.Compare(tabIndex(p.Sheet), tabIndex(q.Sheet)), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// Problem is a fault in a model, or a warning.
type Problem struct {
	Code   string `json:"code"`
	Object string `json:"object"` // such as "hub order"
	Place
	Message string `json:"message"`
}

// The codes of the problems that reading finds.
const (
	InvalidModel  = "invalid_model"
	UnknownObject = "unknown_object"
)

func (m *Model) report(code, object string, at Place, format string, args ...any) {
	m.Problems = append(m.Problems, Problem{code, object, at, fmt.Sprintf(format, args...)})
}

// newText drops what an editor adds unseen, so that both formats say the same.
func newText(value string, at Place) Text {
	return Text{strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n")), at}
}

func (t Text) lower() Text { return Text{strings.ToLower(t.Value), t.Place} }

var typePunctuation = regexp.MustCompile(`\s*([(),])\s*`)

// asType gives "numeric(12, 2)" and "numeric(12,2)" one spelling.
func (t Text) asType() Text {
	return Text{typePunctuation.ReplaceAllString(strings.Join(strings.Fields(t.Value), " "), "$1"), t.Place}
}

func (t Text) or(fallback Text) Text {
	if t.Value == "" {
		return fallback
	}
	return t
}

// fillDefaults ends the reading of either format.
func (m *Model) fillDefaults() {
	m.Schema.Value = cmp.Or(m.Schema.Value, "dv")
	for _, link := range m.Links {
		for i, end := range link.Ends {
			link.Ends[i].Role = end.Role.or(end.Hub)
		}
	}
	for _, load := range m.Loads {
		load.RecordSource = load.RecordSource.or(load.View)
	}
}

// parent picks the one of a satellite's hub and link that is given.
func (m *Model) parent(satellite, hub, link Text) Reference {
	if hub.Value != "" && link.Value != "" {
		m.report(InvalidModel, "satellite "+satellite.Value, link.Place, "a satellite belongs to a hub or to a link, not to both")
	}
	if hub.Value == "" && link.Value != "" {
		return Reference{LinkKind, link}
	}
	return Reference{HubKind, hub}
}
