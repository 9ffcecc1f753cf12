package figure

import (
	"slices"

	"reprise/engine/table"
	"reprise/internal/base/tree"
)

// rows are the numbers that a layer draws: its query's rows, or a summary of them.
type rows struct {
	*table.Table
	roles

	derived  bool     // the table is a summary
	cohorts  []cohort // what was summarized
	title    string   // of the axis of values, if the summary invents them
	reserved []string // the columns of the figure's controls and facets, which the table may lack
}

// roles name the columns that play each part. A name that the table lacks is a constant, and an empty one NULL.
type roles struct {
	at, value          string // x and y, or y and x in a figure that runs sideways
	end                string // of a bin that starts at `at`
	z                  string
	low, high          string
	color, group, text string
	part               string // which number of a box the row holds
	count              string // of the values behind the row
}

const statusColumn = "status"

// reader returns a function that reads the column of a role.
func (r rows) reader(name string) func(row []table.Value) table.Value {
	if i := r.Index(name); name != "" && i >= 0 {
		return func(row []table.Value) table.Value { return row[i] }
	}
	constant := table.ParseField(name)
	return func([]table.Value) table.Value { return constant }
}

// diverged returns a function that tells whether a row is of a run that diverged.
func (r rows) diverged() func(row []table.Value) bool {
	i := r.Index(statusColumn)
	return func(row []table.Value) bool { return i >= 0 && row[i].IsText() && row[i].String() == "diverged" }
}

func (r rows) hasText(name string) bool {
	read := r.reader(name)
	return slices.ContainsFunc(r.Rows, func(row []table.Value) bool { return read(row).IsText() })
}

// summarizer returns nil for a layer that draws its query's rows as they are.
func (l Layer) summarizer() summarizer {
	if own, ok := l.mark.(summarizer); ok {
		return own
	}
	if l.method.Center != "" {
		return average{}
	}
	return nil
}

// oriented returns the nodes that give a layer's positions and its values.
func (l Layer) oriented(sideways bool) (at, value *tree.Node) {
	if sideways {
		return l.y, l.x
	}
	return l.x, l.y
}

// runsSideways reports whether y holds the categories and x the values.
func (s *Spec) runsSideways(tables []*table.Table) bool {
	sideways := false
	for k, l := range s.Layers {
		r := rows{Table: tables[k]}
		if r.hasText(l.x.Or("")) {
			return false
		}
		sideways = sideways || r.hasText(l.y.Or("")) || l.mark.traits().slotted && l.y == nil
	}
	return sideways
}

// summarize is the stage between a layer's query and its marks.
func (s *Spec) summarize(l Layer, t *table.Table, sideways bool) (rows, error) {
	at, value := l.oriented(sideways)
	r := rows{Table: t, roles: roles{
		at:    at.Or(""),
		value: value.Or(""),
		low:   l.node.Get("low").Or(""),
		high:  l.node.Get("high").Or(""),
		group: l.groupBy.Or(""),
		text:  l.node.Get("text").Or(""),
	}}
	if l.mark.traits().tiled {
		r.z = l.colorBy.Text
	} else {
		r.color = l.colorBy.Or("")
	}

	if l.summarizer() == nil {
		return r, nil
	}
	r, err := l.summarizer().summarize(sample{rows: r, spec: s, layer: l, sideways: sideways})
	return r, l.node.Pos.Blame(err)
}

// Summaries returns, for each layer and its table, the summary that it draws, or nil if it draws the rows themselves.
func (s *Spec) Summaries(tables []*table.Table) ([]*table.Table, error) {
	sideways := s.runsSideways(tables)
	summaries := make([]*table.Table, len(tables))
	for k, l := range s.Layers {
		r, err := s.summarize(l, tables[k], sideways)
		if err != nil {
			return nil, err
		}
		if r.derived {
			summaries[k] = r.Table
		}
	}
	return summaries, nil
}
