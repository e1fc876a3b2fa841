package warehouse

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var postgres = dialect{
	name: "postgres", title: "Postgres",

	quoteName:     doubleQuoted,
	quoteText:     postgresText,
	maxNameBytes:  63, // the server cuts longer names, so two of them could become one
	tableParts:    2,
	reservedNames: []string{"tableoid", "xmin", "xmax", "cmin", "cmax", "ctid"},

	types: map[kind]string{
		kindBoolean: "boolean", kindInt: "integer", kindLong: "bigint", kindFloat: "real", kindDouble: "double precision",
		kindAnyNumber: "numeric", kindText: "text", kindBytes: "bytea", kindUUID: "uuid", kindDate: "date", kindTime: "time",
		kindTimestamp: "timestamptz", kindLocalTimestamp: "timestamp",
		kindTimestampNanos: "bigint", kindLocalTimestampNanos: "bigint",
		kindJSON: "jsonb", kindArray: "%s[]",
	},
	decimal:      decimalUpTo("numeric", 1000, 1000),
	holdsElement: func(t dataType) bool { return !t.isNested() }, // an array of arrays cannot be ragged
	canRequire:   anyType,
	inPlace:      anyChange,
	maxDepth:     100,
	maxColumns:   1600,
	maxRowBytes:  8160,
	rowSize:      postgresRowSize,

	literals: literalsWith(map[kind]string{
		kindBytes: "decode({text}, 'hex')", kindDate: "DATE {text}", kindTime: "TIME {text}",
		kindTimestamp: "TIMESTAMPTZ '{raw}+00'", kindLocalTimestamp: "TIMESTAMP {text}",
		kindJSON: "jsonb {text}", kindArray: "CAST(ARRAY[{items}] AS {type})",
	}),
	cast: postgresCast,

	add:          action{statement: alterClauses, clause: "ADD COLUMN {definition}", cost: instant(BlocksReads)},
	rename:       action{statement: "ALTER TABLE {table} RENAME COLUMN {name} TO {to}", cost: instant(BlocksReads)},
	retype:       action{statement: alterClauses, clause: "ALTER COLUMN {name} TYPE {type}", cost: postgresRetypeCost},
	lift:         action{statement: alterClauses, clause: "ALTER COLUMN {name} DROP NOT NULL", cost: instant(BlocksReads)},
	comment:      action{statement: "COMMENT ON COLUMN {table}.{name} IS {comment}", cost: instant(BlocksNothing)},
	update:       standardUpdate,
	updateBlocks: BlocksWrites,

	transactional: true,
	lock: func(table, _ string) (string, Blocks) {
		// A bare LOCK is an error for a tool that commits each statement.
		return "DO " + postgresText("BEGIN LOCK TABLE "+table+" IN EXCLUSIVE MODE; END"), BlocksWrites
	},
	swap: renameTwice(BlocksReads),

	readType: postgresLiveType,
}

var (
	plainText   = quoteWith("'", "'", "''")
	escapedText = quoteWith("'", "'", "''", `\`, `\\`, "\n", `\n`, "\r", `\r`)
)

// postgresText means the same whatever standard_conforming_strings is.
func postgresText(text string) string {
	if strings.ContainsAny(text, "\\\n\r") {
		return "E" + escapedText(text)
	}
	return plainText(text)
}

func postgresCast(value string, from, to dataType, sqlType string) string {
	if from.innermost().isFloating() && to.innermost().kind == kindAnyNumber {
		// The direct cast keeps only 15 digits.
		value = "CAST(" + value + " AS text" + strings.TrimPrefix(sqlType, "numeric") + ")"
	}
	return "CAST(" + value + " AS " + sqlType + ")"
}

func postgresRetypeCost(c change) cost {
	from, to := c.before.typ, c.after.typ
	sameBytes := from.kind == kindDecimal && (to.kind == kindAnyNumber || to.kind == kindDecimal && to.scale == from.scale)
	return cost{BlocksReads, !sameBytes}
}

// postgresRowSize counts one bit for a retired column, which is NULL unless it has a default.
func postgresRowSize(columns []*column, version int) (least, most int) {
	const outOfLine = 18
	filled := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.loadedAt != version && c.value == nil })
	header := 23
	if len(filled) < len(columns) {
		header += (len(columns) + 7) / 8
	}
	least = (header + 7) / 8 * 8
	most = least
	for _, c := range filled {
		size, align := 8, 8
		switch c.typ.kind {
		case kindBoolean:
			size, align = 1, 1
		case kindInt, kindFloat, kindDate:
			size, align = 4, 4
		case kindUUID:
			size, align = 16, 1
		case kindText, kindBytes, kindDecimal, kindAnyNumber, kindJSON, kindArray:
			least, most = least+2, most+outOfLine
			continue
		}
		least, most = (least+align-1)/align*align+size, (most+align-1)/align*align+size
	}
	return least, most
}

var (
	typeModifier = regexp.MustCompile(`\((\d+)(?:,(-?\d+))?\)`)

	postgresKinds = map[string]kind{
		"boolean": kindBoolean, "smallint": kindInt, "integer": kindInt, "bigint": kindLong,
		"real": kindFloat, "double precision": kindDouble, "numeric": kindAnyNumber,
		"text": kindText, "character varying": kindText, "bytea": kindBytes, "uuid": kindUUID,
		"date": kindDate, "time without time zone": kindTime,
		"timestamp with time zone": kindTimestamp, "timestamp without time zone": kindLocalTimestamp,
		"json": kindJSON, "jsonb": kindJSON,
	}
)

// splitType parts a declared type such as "numeric(12,2)" from its numbers.
func splitType(declared string) (name string, size, scale int, sized bool) {
	match := typeModifier.FindStringSubmatch(declared)
	if match == nil {
		return declared, 0, 0, false
	}
	size, _ = strconv.Atoi(match[1])
	scale, _ = strconv.Atoi(match[2])
	return strings.Replace(declared, match[0], "", 1), size, scale, true
}

// postgresLiveType reads what format_type writes. Any type can be read as text.
func postgresLiveType(c LiveColumn) (t dataType, narrower bool) {
	if declared, ok := strings.CutSuffix(c.Type, "[]"); ok {
		element, narrower := postgresLiveType(LiveColumn{Type: declared})
		element.nullable = true
		return dataType{kind: kindArray, element: &element}, narrower
	}
	name, size, scale, sized := splitType(c.Type)
	k, known := postgresKinds[name]
	switch {
	case !known:
		return dataType{kind: kindText}, true
	case k == kindAnyNumber && sized && scale >= 0 && scale <= size:
		return dataType{kind: kindDecimal, precision: size, scale: scale}, false
	}
	return dataType{kind: k}, name == "smallint" || sized && (k == kindText || k == kindAnyNumber || size < 6)
}
