package warehouse

import "strings"

// Postgres spells names, text and conversions for packages that write their own
// SQL for Postgres. A type is as format_type writes it, such as "character varying(20)".
var Postgres postgresSQL

type postgresSQL struct{}

// Name quotes the parts of a name and joins them with dots.
func (postgresSQL) Name(parts ...string) string { return postgres.quoteTable(parts) }

// Text quotes a string.
func (postgresSQL) Text(text string) string { return postgresText(text) }

// Body quotes the body of a function or a DO block, with a tag that it does not hold.
func (postgresSQL) Body(code string) string {
	tag := "$body"
	for strings.Contains(code, tag) {
		tag += "_"
	}
	return tag + "$" + code + tag + "$"
}

// Comment returns text as a comment of one line, without the line's end.
func (postgresSQL) Comment(text string) string { return strings.TrimSuffix(commentLine(text), "\n") }

// Shorten fits a name in 63 bytes and keeps it distinct from other long names.
func (postgresSQL) Shorten(name string) string { return postgres.shorten(name, postgres.maxNameBytes) }

// Cast converts a value of one type to another.
func (postgresSQL) Cast(value, from, to string) string {
	if from == to {
		return value
	}
	fromType, _ := postgresLiveType(LiveColumn{Type: from})
	toType, _ := postgresLiveType(LiveColumn{Type: to})
	return postgresCast(value, fromType, toType, to)
}

// wholeDigits is how many digits the largest value of each whole type has.
var wholeDigits = map[string]int{"smallint": 5, "integer": 10, "bigint": 19}

// Holds reports whether every value of the narrow type is one of the wide type.
func (p postgresSQL) Holds(wide, narrow string) bool {
	wide, wideArray := strings.CutSuffix(wide, "[]")
	narrow, narrowArray := strings.CutSuffix(narrow, "[]")
	if wideArray != narrowArray {
		return false
	}
	w, wSize, wScale, wSized := splitType(wide)
	n, nSize, nScale, nSized := splitType(narrow)
	longEnough := !wSized || nSized && wSize >= nSize
	switch w {
	case "smallint", "integer", "bigint":
		if n == "numeric" {
			return nSized && nScale == 0 && nSize < wholeDigits[w]
		}
		return wholeDigits[n] > 0 && wholeDigits[n] <= wholeDigits[w]
	case "real":
		return n == w || n == "smallint"
	case "double precision":
		return n == w || n == "real" || n == "smallint" || n == "integer"
	case "numeric":
		if digits := wholeDigits[n]; digits > 0 {
			n, nSize, nSized = w, digits, true
		}
		if !wSized {
			return n == w || n == "real" || n == "double precision"
		}
		return n == w && nSized && wScale >= nScale && wSize-wScale >= nSize-nScale
	case "text", "character varying":
		return (n == "text" || n == "character varying" || n == "character") && longEnough
	case "json", "jsonb":
		return n == "json" || n == "jsonb"
	case "bit":
		return wide == narrow
	}
	return w == n && (longEnough || strings.HasPrefix(w, "time") && wSize >= 6)
}
