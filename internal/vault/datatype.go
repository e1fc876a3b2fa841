package vault

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// dataType is a type that a model may use. The zero value stands for an invalid one.
type dataType struct {
	name        string // without its numbers
	size, scale int
	sql         string // as a model spells it
	catalog     string // as format_type does
}

// plainTypes gives the catalog's name for each type that takes no numbers.
var plainTypes = map[string]string{
	"text": "text", "smallint": "smallint", "integer": "integer", "bigint": "bigint", "double precision": "double precision",
	"boolean": "boolean", "date": "date", "time": "time without time zone", "timestamp": "timestamp without time zone",
	"timestamptz": "timestamp with time zone", "uuid": "uuid", "bytea": "bytea", "jsonb": "jsonb",
}

const typeList = "text, varchar(n), smallint, integer, bigint, numeric(p,s), double precision, boolean, date, time, timestamp, timestamptz, uuid, bytea or jsonb"

var (
	sizedType = regexp.MustCompile(`^(varchar|numeric) ?\( ?(\d{1,8}) ?(?:, ?(\d{1,4}) ?)?\)$`)
	modifier  = regexp.MustCompile(`\(.*?\)`)

	hashType = dataType{sql: "char(32)", catalog: "character(32)"}
	// wholeLimits is the size of the most negative value of each whole type.
	wholeLimits = map[string]uint64{"smallint": 1 << 15, "integer": 1 << 31, "bigint": 1 << 63}
)

func parseType(text string) dataType {
	text = strings.Join(strings.Fields(text), " ")
	if catalog, ok := plainTypes[text]; ok {
		return dataType{name: text, sql: text, catalog: catalog}
	}
	match := sizedType.FindStringSubmatch(text)
	if match == nil {
		return dataType{}
	}
	size, _ := strconv.Atoi(match[2])
	scale, _ := strconv.Atoi(match[3])
	switch name := match[1]; {
	case name == "varchar" && match[3] == "" && size >= 1 && size <= 10<<20:
		return dataType{name, size, 0, fmt.Sprintf("varchar(%d)", size), fmt.Sprintf("character varying(%d)", size)}
	case name == "numeric" && match[3] != "" && size >= 1 && size <= 1000 && scale <= size:
		spelled := fmt.Sprintf("numeric(%d,%d)", size, scale)
		return dataType{name, size, scale, spelled, spelled}
	}
	return dataType{}
}

func (t dataType) valid() bool    { return t.sql != "" }
func (t dataType) isText() bool   { return t.name == "text" || t.name == "varchar" }
func (t dataType) isNumber() bool { return isNumber(t.name) }

func isNumber(name string) bool {
	return wholeLimits[name] > 0 || slices.Contains([]string{"numeric", "real", "double precision"}, name)
}

// accepts reports whether a view's column, with a type as the catalog names it, may fill t.
func (t dataType) accepts(source string) bool {
	name := modifier.ReplaceAllString(source, "")
	switch {
	case t.isText():
		isWhole := wholeLimits[name] > 0 || name == "numeric" && strings.HasSuffix(source, ",0)")
		return isWhole || slices.Contains([]string{"text", "character varying", "character", "citext", "name", "uuid"}, name)
	case t.isNumber():
		return isNumber(name)
	}
	return name == t.catalog
}
