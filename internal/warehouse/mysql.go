package warehouse

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// mysqlModify repeats the whole definition: MODIFY drops whatever it leaves out.
const mysqlModify = "MODIFY COLUMN {definition}"

// mysql also serves MariaDB.
var mysql = dialect{
	name: "mysql", title: "MySQL",

	quoteName:        backticked,
	quoteText:        mysqlText,
	maxNameBytes:     64,
	tableParts:       2,
	reservedNames:    []string{"db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id"}, // InnoDB's own
	maxCommentLength: 1024,
	commentRune: func(r rune) rune {
		if beyondCatalog(r) {
			return utf8.RuneError
		}
		return r
	},
	caseBlind: true,

	types: map[kind]string{
		kindBoolean: "BOOLEAN", kindInt: "INT", kindLong: "BIGINT", kindFloat: "FLOAT", kindDouble: "DOUBLE",
		kindText: "LONGTEXT", kindBytes: "LONGBLOB", kindUUID: "CHAR(36)", kindDate: "DATE", kindTime: "TIME(6)",
		kindTimestamp: "DATETIME(6)", kindLocalTimestamp: "DATETIME(6)", // TIMESTAMP ends in 2038
		kindTimestampNanos: "BIGINT", kindLocalTimestampNanos: "BIGINT",
		kindJSON: "JSON",
	},
	decimal:     decimalUpTo("DECIMAL", 65, 30),
	canRequire:  anyType,
	inPlace:     anyChange,
	maxDepth:    100,
	maxColumns:  1017,
	maxRowBytes: 8125,
	rowSize:     mysqlRowSize,

	// Text, bytes and JSON take a default only as an expression.
	literals: literalsWith(map[kind]string{
		kindText: "({text})", kindDecimalText: "({text})", kindJSON: "({text})", kindBytes: "(UNHEX({text}))",
		kindDate: "{text}", kindTime: "{text}", kindTimestamp: "{text}", kindLocalTimestamp: "{text}",
	}),
	cast: mysqlCast,

	inlineComment: "COMMENT {comment}",
	// The default collation finds 'a', 'A' and 'á' equal.
	tableOptions: func([]*column) string { return " DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin" },
	textOptions:  "COLLATE utf8mb4_bin",
	add:          action{statement: alterClauses, clause: "ADD COLUMN {definition}", cost: mysqlAddCost},
	rename:       action{statement: alterClauses, clause: "RENAME COLUMN {name} TO {to}", cost: instant(BlocksNothing)},
	retype:       action{statement: alterClauses, clause: mysqlModify, cost: rewriting(BlocksWrites)},
	lift:         action{statement: alterClauses, clause: mysqlModify, cost: rewriting(BlocksNothing)},
	comment:      action{statement: alterClauses, clause: mysqlModify, cost: instant(BlocksNothing)},
	update:       standardUpdate,
	updateBlocks: BlocksWrites,

	renamesAtOnce: true,
	lock: func(table, built string) (string, Blocks) {
		return "LOCK TABLES " + table + " WRITE, " + built + " WRITE", BlocksReads
	},
	swap: mysqlSwap,

	advice:   mysqlAdvice,
	readType: mysqlLiveType,
}

// mysqlSwap renames both tables at once on MySQL, so that the queries which wait
// for the lock go on in the new one. MariaDB refuses that under a lock. Each
// server runs its own kind of comment: MariaDB skips those for MySQL 5.7 and later.
func mysqlSwap(table string) (steps []step, note string) {
	const away, back = "ALTER TABLE {table} RENAME TO {old}", "ALTER TABLE {new} RENAME TO {table}"
	const gap = "a query that waits for the lock, or comes between the two renames, finds no table and must be run again."
	unlock := step{"UNLOCK TABLES", "Let the others back in.", BlocksNothing}
	if strings.Contains(table, "*") { // it might end a comment, or begin one
		return []step{{away, keepOld, BlocksReads}, {back, placeNew, BlocksReads}, unlock}, "The swap is not atomic: " + gap
	}
	return []step{
		{"/*!50700 RENAME TABLE {table} TO {old}, {new} TO {table} */\n/*M! " + away + " */", keepOld + " MySQL also puts the new one in its place.", BlocksReads},
		{"/*!50700 DO 0 */\n/*M! " + back + " */", "On MariaDB, put the new table in its place.", BlocksReads},
		unlock,
	}, "The swap is atomic on MySQL. On MariaDB, " + gap
}

func mysqlAdvice(p *planner) (notes []string) {
	if len(p.plan.Vacated) > 0 {
		notes = append(notes, "MySQL does not update the views that name a renamed column.")
	}
	size := 288 // of MariaDB's .frm file
	for _, c := range p.target.columns {
		size += 18 + len(c.name) + len(p.commentOf(c))
	}
	if size > math.MaxUint16 {
		notes = append(notes, "MariaDB will refuse this table, since its columns' names and comments pass 64 KiB. MySQL has no such limit.")
	}
	return notes
}

// mysqlText writes in hex what the catalog, being in three-byte UTF-8, would
// hand back as question marks for the next MODIFY to repeat.
func mysqlText(text string) string {
	if strings.ContainsFunc(text, beyondCatalog) {
		return fmt.Sprintf("CONVERT(UNHEX('%x') USING utf8mb4)", text)
	}
	return escapedText(text)
}

func beyondCatalog(r rune) bool { return r > 0xFFFF }

func mysqlAddCost(c change) cost {
	if strings.HasPrefix(c.after.defaultSQL, "(") {
		return cost{BlocksWrites, true}
	}
	return cost{blocks: BlocksNothing}
}

func mysqlCast(value string, _, to dataType, sqlType string) string {
	switch to.kind {
	case kindInt, kindLong:
		return "CAST(" + value + " AS SIGNED)"
	case kindDouble, kindDecimal:
		return "CAST(" + value + " AS " + sqlType + ")"
	}
	return value // CAST has no such target, and assignment converts
}

// mysqlRowSize is what InnoDB reckons when it makes the table.
func mysqlRowSize(columns []*column, _ int) (least, most int) {
	size := 24 + (len(columns)+7)/8
	for _, c := range columns {
		switch c.typ.kind {
		case kindBoolean:
			size++
		case kindDate:
			size += 3
		case kindInt, kindFloat:
			size += 4
		case kindTime:
			size += 6
		case kindDecimal:
			size += packedDigits(c.typ.precision-c.typ.scale) + packedDigits(c.typ.scale)
		case kindText, kindDecimalText, kindBytes, kindJSON:
			size += 41
		case kindUUID:
			size += 36*4 + 1
		default:
			size += 8
		}
	}
	return size, size
}

func packedDigits(digits int) int { return digits/9*4 + (digits%9+1)/2 }

var mysqlKinds = map[string]kind{
	"tinyint": kindInt, "smallint": kindInt, "mediumint": kindInt, "year": kindInt, "int": kindInt, "bigint": kindLong,
	"float": kindFloat, "double": kindDouble, "decimal": kindDecimal, "longtext": kindText, "uuid": kindUUID,
	"binary": kindBytes, "varbinary": kindBytes, "tinyblob": kindBytes, "blob": kindBytes, "mediumblob": kindBytes,
	"longblob": kindBytes, "bit": kindBytes, "geometry": kindBytes, "point": kindBytes, "linestring": kindBytes, "polygon": kindBytes,
	"multipoint": kindBytes, "multilinestring": kindBytes, "multipolygon": kindBytes, "geometrycollection": kindBytes, "geomcollection": kindBytes,
	"date": kindDate, "time": kindTime, "datetime": kindLocalTimestamp, "timestamp": kindTimestamp, "json": kindJSON,
}

// mysqlLiveType reads a COLUMN_TYPE. Any type can be read as text.
func mysqlLiveType(c LiveColumn) (t dataType, narrower bool) {
	declared, size, scale, sized := splitType(c.Type)
	name, _, _ := strings.Cut(declared, " ")
	unsigned := strings.Contains(declared, " unsigned")
	k, known := mysqlKinds[name]
	switch {
	case c.Type == "tinyint(1)", c.Type == "bit(1)":
		return dataType{kind: kindBoolean}, false
	case name == "longtext" && strings.Contains(c.Check, "json_valid("): // MariaDB's JSON
		return dataType{kind: kindJSON}, false
	case !known:
		return dataType{kind: kindText}, true
	case k == kindDecimal:
		return dataType{kind: k, precision: size, scale: scale}, unsigned
	case unsigned && name == "int":
		return dataType{kind: kindLong}, true
	case unsigned && name == "bigint":
		return dataType{kind: kindDecimal, precision: 20}, true
	case k == kindTime, k == kindLocalTimestamp:
		return dataType{kind: k}, size < 6
	}
	whole := slices.Contains([]string{"int", "bigint", "longtext", "longblob", "uuid", "date", "json"}, name) || (name == "float" || name == "double") && !sized
	return dataType{kind: k}, !whole || unsigned
}
