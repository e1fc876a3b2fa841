package warehouse_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schemaregistry/internal/warehouse"
)

var histories = flag.Int("histories", 24, "how many random histories each database is given")

// TestEveryRouteEndsInTheSameTable loads rows of extreme values at each version
// of a random history, as a loader would that follows the plan's columns.
func TestEveryRouteEndsInTheSameTable(t *testing.T) {
	onEachEngine(t, func(t *testing.T, e *engine) {
		for seed := range *histories {
			t.Run(fmt.Sprintf("seed %d", seed), func(t *testing.T) { checkRoutes(t, e, seed) })
		}
	})
}

const versionsPerHistory = 7

var comments = map[string]string{"row_id": "The row's number."}

func checkRoutes(t *testing.T, e *engine, seed int) {
	source := &evolution{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
	nested, start := []string{"native", "flatten"}[seed%2], 1+source.IntN(versionsPerHistory-1)
	table := func(route string) string { return fmt.Sprintf("%s_%d", route, seed) }
	request := func(route string, from int) warehouse.Request {
		return warehouse.Request{Table: table(route), History: source.history, From: from, To: len(source.history), Nested: nested, Comments: comments}
	}
	defer func() {
		if t.Failed() {
			t.Logf("nested=%s, jumping from version %d", nested, start)
			for _, v := range source.history {
				t.Logf("version %d: %s", v.Number, v.Schema.JSON())
			}
		}
	}()
	jumps := []string{"jump", "rebuild"}
	if e.url != "" {
		jumps = append(jumps, "apply")
	}

	var final *warehouse.Plan
	var written []writtenValue
	for version := 1; version <= versionsPerHistory; version++ {
		source.next()
		final = e.migrate(t, request("steps", version-1))
		l := loader{t: t, engine: e, Rand: source.Rand, paths: paths(source.fields, "", map[*node]string{})}
		inserts := []string{l.insert(10*version, source.fields, final), l.insert(10*version+1, source.fields, final)}
		written = append(written, l.written...)
		routes := []string{"steps"}
		if version == start {
			for _, route := range jumps {
				e.migrate(t, request(route, 0))
			}
			routes = append(routes, jumps...)
		}
		for _, route := range routes {
			for _, insert := range inserts {
				e.exec(t, "INSERT INTO "+table(route)+insert)
			}
		}
	}
	e.migrate(t, request("direct", 0))
	e.migrate(t, request("jump", start))
	rebuild := request("rebuild", start)
	rebuild.Strategy = "rebuild"
	e.migrate(t, rebuild)
	if e.url != "" {
		// Someone has run a part of the plan by hand.
		r := request("apply", start)
		r.Dialect = e.dialect
		statements := newPlan(t, r).Statements
		for _, s := range statements[:source.IntN(len(statements)+1)*source.IntN(2)] {
			e.exec(t, s.SQL)
		}
		e.apply(t, r)
		for _, route := range []string{"apply", "steps", "direct", "jump", "rebuild"} {
			check(t, "what is left to apply after the route "+route, []warehouse.Statement{}, e.apply(t, request(route, 0)).Statements)
		}
	}

	leaves := e.leaves("", final.Columns)
	routes := append([]string{"steps", "direct"}, jumps...)
	var queries []string
	for _, route := range routes {
		queries = append(queries, e.describe(table(route)), e.selectLeaves(table(route), leaves))
	}
	results := e.query(t, queries...)
	rows := results[1]
	for i, route := range routes {
		check(t, "the table by the route "+route, results[0], results[2*i])
		if diff := cmp.Diff(rows[2*start-2:2*start], results[2*i+1], cmp.Comparer(sameValue)); diff != "" && slices.Contains(jumps, route) {
			t.Errorf("the rows by the route %s (-want +got):\n%s", route, diff)
		}
	}
	for _, route := range routes {
		e.exec(t, "DROP TABLE "+table(route))
	}
	check(t, "the number of columns", len(final.Columns), len(results[0]))
	finalPaths := paths(source.fields, "", map[*node]string{})
	for _, w := range written {
		w.checkKept(t, finalPaths[w.field], leaves, rows[(w.row/10-1)*2+w.row%10])
	}
}

// leaf is an expression for a scalar somewhere in a row. Each array that the
// loader writes has one item, and each map the one key k.
type leaf struct {
	path, sql string
}

// elementOf returns how to reach into a container type, and what it holds.
func elementOf(sqlType string) (access, element string) {
	if element, ok := strings.CutSuffix(sqlType, "[]"); ok {
		return "[1]", element
	}
	for prefix, access := range map[string]string{"MAP(VARCHAR, ": "['k']", "Map(String, ": "['k']", "Array(": "[1]"} {
		if element, ok := strings.CutPrefix(sqlType, prefix); ok {
			return access, strings.TrimSuffix(element, ")")
		}
	}
	return "", sqlType
}

func (e *engine) leaves(prefix string, columns []warehouse.Column) (all []leaf) {
	for _, c := range columns {
		access, _ := elementOf(c.Type)
		if sql := prefix + e.name(c.Column) + access; c.Members == nil {
			all = append(all, leaf{c.Path, sql})
		} else {
			all = append(all, e.leaves(sql+".", c.Members)...)
		}
	}
	return all
}

func (e *engine) selectLeaves(table string, leaves []leaf) string {
	var values []string
	for _, l := range leaves {
		values = append(values, e.asText(l.sql))
	}
	return "SELECT " + strings.Join(values, ", ") + " FROM " + table + " ORDER BY " + table + ".row_id"
}

type writtenValue struct {
	row         int
	field       *node
	kind, value string
}

func (w writtenValue) checkKept(t *testing.T, path string, leaves []leaf, row []string) {
	t.Helper()
	var found []string
	for i, l := range leaves {
		if l.path == path {
			found = append(found, row[i])
		}
	}
	if !slices.ContainsFunc(found, w.equals) {
		t.Errorf("row %d lost the %s %q of %s, whose columns hold %q", w.row, w.kind, w.value, path, found)
	}
}

func (w writtenValue) equals(got string) bool {
	switch w.kind {
	case "boolean":
		return got == w.value || got == strconv.FormatBool(w.value == "1")
	case "float", "double":
		want, _ := strconv.ParseFloat(w.value, 64)
		x, err := strconv.ParseFloat(got, 64)
		return err == nil && (x == want || w.kind == "float" && math.Abs(x/want-1) < 1e-6)
	case "instant", "local":
		return strings.TrimRight(strings.TrimSuffix(got, "+00"), "0") == w.value
	}
	return sameValue(w.value, got)
}

// sameValue finds 7 and 7.00 the same.
func sameValue(a, b string) bool {
	x, xIsNumber := new(big.Rat).SetString(a)
	y, yIsNumber := new(big.Rat).SetString(b)
	return a == b || xIsNumber && yIsNumber && x.Cmp(y) == 0
}

// loader writes rows, knowing of the table only what a plan's columns say.
type loader struct {
	*engine
	*rand.Rand
	t       *testing.T
	paths   map[*node]string
	row     int
	written []writtenValue
}

// insert returns the part of an INSERT that follows the table's name.
func (l *loader) insert(row int, fields []*node, plan *warehouse.Plan) string {
	l.row = row
	values := l.values(fields, plan.Columns)
	values["row_id"] = strconv.Itoa(row)
	var names, literals []string
	for _, c := range plan.Columns {
		if value, ok := values[c.Column]; ok {
			names, literals = append(names, l.name(c.Column)), append(literals, value)
		}
	}
	return " (" + strings.Join(names, ", ") + ") VALUES (" + strings.Join(literals, ", ") + ")"
}

// values picks a branch of each field, and returns SQL by column name.
func (l *loader) values(fields []*node, columns []warehouse.Column) map[string]string {
	values := map[string]string{}
	for _, n := range fields {
		choice := l.IntN(len(n.scalars) + 1)
		if n.shape == "" && !n.optional {
			choice = min(choice, len(n.scalars)-1)
		}
		switch {
		case n.removed, choice < 0:
		case choice < len(n.scalars):
			kind := n.scalars[choice]
			c := l.home(n, columns, scalars[kind].avro.String())
			if c == nil {
				l.t.Fatalf("no column takes the %s values of %s", kind, l.paths[n])
			}
			values[c.Column] = l.scalar(n, kind)
		case n.shape != "":
			l.nested(n, columns, values)
		}
	}
	return values
}

func (l *loader) home(n *node, columns []warehouse.Column, avro string) *warehouse.Column {
	for i, c := range columns {
		if c.Path == l.paths[n] && slices.ContainsFunc(c.Values, func(v string) bool {
			return v == avro || strings.HasSuffix(avro, " ") && strings.HasPrefix(v, avro)
		}) {
			return &columns[i]
		}
	}
	return nil
}

func (l *loader) scalar(n *node, kind string) string {
	value := pick(l.Rand, scalars[kind].extremes)
	if l.inRange != nil {
		value = l.inRange.Replace(value)
	}
	l.written = append(l.written, writtenValue{l.row, n, kind, value})
	return l.text(value)
}

func (l *loader) nested(n *node, columns []warehouse.Column, values map[string]string) {
	c := l.home(n, columns, map[string]string{"record": "record ", "records": "array of ", "array": "array of ", "map": "map of "}[n.shape])
	if c == nil { // it is flattened, or none of its fields has a type yet
		if n.shape == "record" {
			maps.Copy(values, l.values(n.record, columns))
		}
		return
	}
	access, element := elementOf(c.Type)
	var value string
	switch {
	case strings.HasPrefix(strings.ToLower(c.Type), "json"), access == "" && strings.Contains(c.Type, "String"):
		document := fmt.Sprintf(`{"row": %d}`, l.row)
		l.written = append(l.written, writtenValue{l.row, n, "JSON", document})
		values[c.Column] = l.text(document)
		return
	case c.Members != nil:
		value = l.structOf(c.Members, l.values(*n.children(), c.Members))
	default:
		value = "CAST(" + l.scalar(n, n.item) + " AS " + element + ")"
	}
	containers := map[string]string{"": "?", "[1]": "ARRAY[?]", "['k']": "MAP {'k': ?}"}
	if l.dialect == "clickhouse" {
		containers["[1]"], containers["['k']"] = "[?]", "map('k', ?)"
	}
	values[c.Column] = strings.Replace(containers[access], "?", value, 1)
}

func (l *loader) structOf(members []warehouse.Column, values map[string]string) string {
	var each []string
	for _, m := range members {
		value, ok := values[m.Column]
		if !ok {
			value = "NULL"
		}
		each = append(each, l.name(m.Column)+" := CAST("+value+" AS "+m.Type+")")
	}
	return "struct_pack(" + strings.Join(each, ", ") + ")"
}

// Plans for the dialects without a server here are at least made, by each route.
func TestRandomHistoriesPlanOnEveryDialect(t *testing.T) {
	t.Parallel()
	for seed := range 10 * *histories {
		source := &evolution{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}
		for range versionsPerHistory {
			source.next()
		}
		r := warehouse.Request{
			Dialect: warehouse.Dialects()[seed%len(warehouse.Dialects())], Table: "t", History: source.history, To: versionsPerHistory,
			Nested: pick(source.Rand, []string{"native", "flatten"}), Strategy: pick(source.Rand, []string{"alter", "rebuild"}),
			Comments: comments,
		}
		again := r
		again.History = append(slices.Clone(r.History), warehouse.Version{Number: r.To + 1, Schema: r.History[r.To-1].Schema})
		again.From, again.To, again.Comments = r.To, r.To+1, nil
		check(t, fmt.Sprint("the plan for the same schema again, with seed ", seed), []warehouse.Statement{}, newPlan(t, again).Statements)
		for r.From = range versionsPerHistory + 1 {
			plan := newPlan(t, r)
			if script := plan.Script(); unfilled.MatchString(script) || r.From == r.To && len(plan.Statements) > 0 {
				t.Fatalf("seed %d, %s from version %d:\n%s", seed, r.Dialect, r.From, script)
			}
		}
	}
}

var unfilled = regexp.MustCompile(`\{[a-z.]+\}|%!|(?m)^;$|DEFAULT[ ,]*[;,\n]|DROP COLUMN|DROP TABLE`)
