package historize_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"schemaregistry/internal/historize"
)

// snapshot maps a key of two columns to its value, all as Postgres writes a record's fields.
type snapshot map[string]string

func randomSnapshot(random *rand.Rand) snapshot {
	s := snapshot{}
	for key := range 12 {
		if random.IntN(3) > 0 {
			s[fmt.Sprintf("%d,%d", key/3, key%3)] = []string{"", `""`, "a", "A"}[random.IntN(4)]
		}
	}
	return s
}

func (s snapshot) records() []string {
	var records []string
	for _, key := range slices.Sorted(maps.Keys(s)) {
		records = append(records, "("+key+","+s[key]+")")
	}
	return records
}

func (s snapshot) changesFrom(before snapshot) (c counts) {
	for key, value := range s {
		switch old, known := before[key]; {
		case !known:
			c[0]++
		case old != value:
			c[1]++
		default:
			c[3]++
		}
	}
	c[2] = int64(len(before)) - c[1] - c[3]
	return c
}

func TestHistoryAsOfEachLoadIsItsSnapshot(t *testing.T) {
	f := open(t)
	for seed := range uint64(9) {
		deletes := []historize.Deletes{historize.Ignore, historize.Terminate, historize.Flag}[seed%3]
		f.run(fmt.Sprint(deletes, " ", seed), func(f fixture) {
			f.Exec("CREATE TABLE input (a int, b int, v text)")
			random, today, state, days := rand.New(rand.NewPCG(seed, 1)), 1, snapshot{}, map[int]snapshot{}
			for range 12 {
				today += random.IntN(3) // some days have several loads, and some none
				input := randomSnapshot(random)
				f.Exec("DELETE FROM input; INSERT INTO input SELECT * FROM unnest(ARRAY['" + strings.Join(input.records(), "', '") + "']::input[]); ANALYZE input")
				want := input.changesFrom(state)
				if state = maps.Clone(state); deletes == historize.Ignore {
					maps.Copy(state, input)
					want[2] = 0
				} else {
					state = input
				}
				f.loadCounting(historize.Request{Input: "input", Table: "h", Key: []string{"a", "b"}, Deletes: deletes, At: day(today)}, want)
				days[today] = state
			}

			flag := "'N'"
			if deletes == historize.Flag {
				flag = "is_deleted"
			}
			for n, want := range days {
				f.Expect(fmt.Sprintf("SELECT a, b, v FROM h WHERE %s = 'N' AND daterange(valid_from, invalid_from) @> DATE '1999-12-31' + %d ORDER BY a, b", flag, n), want.records()...)
			}
			periods := `SELECT * FROM (SELECT *, ROW(v, ` + flag + `)::text this, lead(ROW(v, ` + flag + `)::text) OVER key next,
				lead(valid_from, 1, '9999-12-31') OVER key next_from FROM h WINDOW key AS (PARTITION BY a, b ORDER BY valid_from)) p WHERE `
			f.Expect(periods + "valid_from >= invalid_from")               // none is empty
			f.Expect(periods + "next_from < invalid_from")                 // none overlap
			f.Expect(periods + "next_from = invalid_from AND this = next") // none records no change
			if deletes != historize.Terminate {
				f.Expect(periods + "next_from > invalid_from") // there is no gap
			}
		})
	}
}
