package engine

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"reprise/engine/internal/experiment"
	"reprise/engine/internal/graph"
	"reprise/engine/result"
	"reprise/engine/table"
	"reprise/internal/base/sqldb"
)

// Replay returns the result that stored tables and outputs make, and runs nothing. It also returns each table that is
// read from a file or derived, made again from the stored tables that it reads. It is an error if the stored
// tables do not have the manifest's cells.
func (p *Project) Replay(ctx context.Context, stored *result.Result) (*result.Result, []*table.Table, error) {
	db := sqldb.New(stored.Tables, p.manifest.Limits)
	defer db.Close()
	if err := p.prepare(ctx, db); err != nil {
		return nil, nil, err
	}

	r := p.described()
	r.Tables = nil
	r.Outputs = stored.Outputs
	r.Withheld = stored.Withheld

	byName := map[string]*table.Table{}
	for _, t := range stored.Tables {
		byName[t.Name] = t
	}

	var remade []*table.Table
	for k, s := range p.graph.Steps {
		tables, err := s.Plan.Adopt(byName)
		if err != nil {
			return nil, nil, err
		}
		r.Tables = append(r.Tables, tables...)
		r.Experiments[k].Environment = environmentOf(stored, s.Name)

		if s.Plan.Make != nil {
			t, err := s.Plan.Make(ctx, db.Query)
			if err != nil {
				return nil, nil, err
			}
			remade = append(remade, t)
			tables[0].Keys = min(t.Keys, len(tables[0].Columns)) // as with any table, not what the bundle says
		}
	}

	if _, err := p.judge(ctx, r, db); err != nil {
		return nil, nil, err
	}
	return r, remade, nil
}

func environmentOf(r *result.Result, name string) string {
	for _, e := range r.Experiments {
		if e.Name == name {
			return e.Environment
		}
	}
	return ""
}

// prepare completes every plan, with the cases that the tables of db give.
func (p *Project) prepare(ctx context.Context, db *sqldb.DB) error {
	for _, s := range p.graph.Order {
		if err := p.graph.Prepare(ctx, s, db.Query); err != nil {
			return err
		}
	}
	return nil
}

// Sample is some cells, computed again. Each run of a script counts as a cell.
type Sample struct {
	// Result has the rows and outputs of those cells alone, and no verdicts. It is nil if they would be all cells.
	Result *result.Result
	// Chosen names the cells that were drawn. Needed counts the further ones whose files those need.
	Chosen        []string
	Needed, Total int
}

// place is a unit of a step.
type place struct {
	step *graph.Step
	unit int
}

// Sample computes count cells of a random choice, with the runs whose files they need. The tables that they read are
// the stored ones. The choice is new each time, so that no author can know it.
func (p *Project) Sample(ctx context.Context, stored []*table.Table, count int) (Sample, error) {
	if err := p.permit(); err != nil {
		return Sample{}, err
	}
	db := sqldb.New(stored, p.manifest.Limits)
	defer db.Close()
	if err := p.prepare(ctx, db); err != nil {
		return Sample{}, err
	}

	sample, wanted := p.choose(count)
	if len(wanted) == sample.Total {
		return sample, nil
	}

	steps := map[*graph.Step]bool{}
	for at := range wanted {
		steps[at.step] = true
	}

	options := p.walkOptions()
	options.Stored = stored
	options.Steps = func(s *graph.Step) bool { return steps[s] }
	options.Wanted = func(s *graph.Step, unit int) bool { return wanted[place{s, unit}] }
	walk, err := p.walk(ctx, options)
	if err != nil {
		return Sample{}, err
	}

	sample.Result = p.described()
	sample.Result.Tables = walk.Tables()
	return sample, nil
}

// choose draws count units, and returns them with all that they need.
func (p *Project) choose(count int) (Sample, map[place]bool) {
	var all []place
	places := map[*experiment.Run]place{}
	for _, s := range p.graph.Order {
		for unit := range s.Plan.Units {
			all = append(all, place{s, unit})
			if s.Plan.Script != nil {
				places[s.Plan.Script.Runs[unit]] = place{s, unit}
			}
		}
	}

	wanted := map[place]bool{}
	var want func(at place)
	want = func(at place) {
		if wanted[at] {
			return
		}
		wanted[at] = true
		for _, twin := range at.step.Plan.Twins(at.unit) {
			want(place{at.step, twin})
		}

		if script := at.step.Plan.Script; script != nil {
			for _, needed := range script.Runs[at.unit].Needs {
				want(places[needed])
			}
		}
	}

	sample := Sample{Total: len(all)}
	drawn := rand.Perm(len(all))[:min(max(count, 0), len(all))]
	slices.Sort(drawn)
	for _, k := range drawn {
		at := all[k]
		want(at)
		sample.Chosen = append(sample.Chosen, strings.TrimSpace(at.step.Name+" "+at.step.Plan.Label(at.unit)))
	}
	sample.Needed = len(wanted) - len(drawn)
	return sample, wanted
}
