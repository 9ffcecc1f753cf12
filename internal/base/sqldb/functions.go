package sqldb

import (
	"errors"
	"math"

	"reprise/internal/base/sqldb/sqlite"
	"reprise/internal/base/sqldb/stats"
)

// spender counts a function's work as steps of the query, before it is done.
type spender func(steps float64) error

// What a function costs for each row of its group, in steps that take about as long as SQLite's.
const (
	summing    = 0.25
	sorting    = 3
	ranking    = 10
	resampling = 0.1 * stats.Resamples
)

// functions returns the functions that are added to SQLite's. docs/sql.md describes them.
func functions(spend spender) []sqlite.Function {
	ofOne := func(name string, cost float64, f func(x []float64) float64) sqlite.Function {
		value := func(x, _ []float64) float64 { return f(x) }
		return aggregate{name: name, arity: 1, cost: cost, value: value}.function(spend)
	}
	ofTwo := func(name string, cost float64, f func(x, y []float64) float64) sqlite.Function {
		return aggregate{name: name, arity: 2, cost: cost, value: f}.function(spend)
	}
	ofSamples := func(name string, cost float64, f func(first, second []float64) float64) sqlite.Function {
		value := func(x, inFirst []float64) float64 { return f(split(x, inFirst)) }
		check := func(inFirst, _ float64) error {
			return unless(inFirst == 0 || inFirst == 1,
				name+"(x, in_first) takes 1 or 0 for in_first, as from method = 'ours'")
		}
		return aggregate{name: name, arity: 2, cost: cost, value: value, check: check}.function(spend)
	}

	quantile := aggregate{
		name:  "quantile",
		arity: 2,
		cost:  sorting,
		value: func(x, p []float64) float64 { return stats.Quantile(x, p[0]) },
		check: checkLevel,
	}

	return append(scalars(spend),
		ofOne("sd", summing, stats.SD),
		ofOne("se", summing, stats.SE),
		ofOne("median", sorting, func(x []float64) float64 { return stats.Quantile(x, 0.5) }),
		quantile.function(spend),
		ofOne("iqm", sorting, stats.InterquartileMean),
		ofTwo("corr", summing, stats.Pearson),
		ofTwo("spearman", ranking, stats.Spearman),
		ofTwo("slope", summing, stats.Slope),

		ofOne("ci_lo", summing, func(x []float64) float64 { return stats.Student(x).Low }),
		ofOne("ci_hi", summing, func(x []float64) float64 { return stats.Student(x).High }),
		ofOne("bootstrap_lo", resampling, func(x []float64) float64 { return stats.Bootstrap(x).Low }),
		ofOne("bootstrap_hi", resampling, func(x []float64) float64 { return stats.Bootstrap(x).High }),

		ofOne("t_test", summing, stats.TTest),
		ofOne("wilcoxon_test", ranking, stats.Wilcoxon),
		ofSamples("welch_test", summing, stats.Welch),
		ofSamples("mann_whitney_test", ranking, stats.MannWhitney),
	)
}

// checkLevel refuses a quantile's p that varies, as it does where the arguments are swapped.
func checkLevel(p, first float64) error {
	if p != first {
		return errors.New("quantile(x, p) takes the column first, and then one p for all rows of a group")
	}
	return unless(0 <= p && p <= 1, "quantile(x, p) takes a p from 0 to 1")
}

// largestChiSquared bounds df and the noncentrality, so that one call takes at most a few milliseconds.
const largestChiSquared = 1e6

func scalars(spend spender) []sqlite.Function {
	return []sqlite.Function{
		{Name: "normal_cdf", Arity: 1, Scalar: func(a sqlite.Arguments) (float64, error) {
			return stats.NormalCDF(a[0]), nil
		}},
		{Name: "normal_quantile", Arity: 1, Scalar: func(a sqlite.Arguments) (float64, error) {
			return stats.NormalQuantile(a[0]), nil
		}},
		{Name: "t_cdf", Arity: 2, Scalar: func(a sqlite.Arguments) (float64, error) {
			return stats.TCDF(a[0], a[1]), spend(10)
		}},
		{Name: "t_quantile", Arity: 2, Scalar: func(a sqlite.Arguments) (float64, error) {
			return stats.TQuantile(a[0], a[1]), spend(50)
		}},
		{Name: "chi2_tail", Arity: 3, Scalar: func(a sqlite.Arguments) (float64, error) {
			x := a[0]
			df := a[1]
			noncentrality := a[2]
			if !(df > 0 && noncentrality >= 0 && max(df, noncentrality) <= largestChiSquared) {
				return 0, errors.New("chi2_tail(x, df, noncentrality) takes a df above 0 " +
					"and a noncentrality from 0, both up to 1e6")
			}
			return stats.ChiSquaredTail(x, df, noncentrality), spend(10 + 200*math.Sqrt(noncentrality))
		}},
	}
}

func unless(ok bool, message string) error {
	if ok {
		return nil
	}
	return errors.New(message)
}

func split(x, inFirst []float64) (first, second []float64) {
	for i, v := range x {
		if inFirst[i] == 1 {
			first = append(first, v)
		} else {
			second = append(second, v)
		}
	}
	return first, second
}

// aggregate is a function of the rows in which no argument is NULL.
type aggregate struct {
	name  string
	arity int
	cost  float64
	// value is given at least one row, and must not change its arguments.
	value func(x, y []float64) float64
	// check, if set, refuses a row's second argument, given that of the group's first row.
	check func(y, first float64) error
}

func (a aggregate) function(spend spender) sqlite.Function {
	newGroup := func() sqlite.Group { return &group{aggregate: &a, spend: spend} }
	return sqlite.Function{Name: a.name, Arity: a.arity, NewGroup: newGroup}
}

// group implements sqlite.Group by keeping its rows.
type group struct {
	*aggregate
	spend spender
	x, y  []float64
}

// maxGroup bounds a group's memory, since a join or a recursion can give it far more rows than any table has.
const maxGroup = 5e7

func (g *group) Add(a sqlite.Arguments) error {
	if len(g.x) == maxGroup {
		return errors.New(g.name + "() takes at most 50 million rows in a group")
	}

	g.x = append(g.x, a[0])
	if g.arity == 2 {
		g.y = append(g.y, a[1])
	}
	if g.check != nil {
		return g.check(a[1], g.y[0])
	}
	return nil
}

func (g *group) RemoveFirst() {
	g.x = g.x[min(1, len(g.x)):]
	g.y = g.y[min(1, len(g.y)):]
}

func (g *group) Value() (float64, error) {
	if err := g.spend(g.cost * float64(len(g.x))); err != nil || len(g.x) == 0 {
		return math.NaN(), err
	}
	return g.value(g.x, g.y), nil
}
