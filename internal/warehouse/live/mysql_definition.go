package live

import (
	"fmt"
	"strings"

	"schemaregistry/internal/warehouse"
)

// readDefinitions takes each column's Attributes and Check from SHOW CREATE TABLE.
// Nothing else gives them in a form that MySQL and MariaDB both read back.
func readDefinitions(create string, columns []warehouse.LiveColumn) error {
	var definitions []string
	for _, word := range splitOutside(create, " \n") {
		if word[0] == '(' {
			definitions = splitOutside(strings.TrimSuffix(word[1:], ")"), ",")
			break
		}
	}
	for i := range columns {
		c := &columns[i]
		var words []string
		if i < len(definitions) {
			words = splitOutside(definitions[i], " \n")
		}
		typeEnd := 1 + len(splitOutside(c.Type, " "))
		if len(words) < typeEnd || words[0] != backticked(c.Name) {
			return fmt.Errorf("cannot find the definition of column %q", c.Name)
		}
		c.Attributes, c.Check = attributesOf(words[typeEnd:])
	}
	return nil
}

// attributesOf leaves out what a plan writes itself: NOT NULL and the comment.
func attributesOf(words []string) (attributes, check string) {
	var kept []string
	for i := 0; i < len(words); i++ {
		switch {
		case words[i] == "CHECK":
			return strings.Join(kept, " "), strings.Join(words[i:], " ")
		case words[i] == "COMMENT", words[i] == "NOT" && i+1 < len(words) && words[i+1] == "NULL":
			i++
		default:
			kept = append(kept, words[i])
		}
	}
	return strings.Join(kept, " "), ""
}

// splitOutside splits SQL at the separators that are in no quotes or parentheses.
// It returns no empty parts.
func splitOutside(sql, separators string) (parts []string) {
	var quote byte
	depth, start := 0, 0
	for i := 0; i < len(sql); i++ {
		switch b := sql[i]; {
		case b == '\\' && quote != '`':
			i++
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '\'', b == '`', b == '"':
			quote = b
		case b == '(':
			depth++
		case b == ')':
			depth--
		case depth == 0 && strings.IndexByte(separators, b) >= 0:
			if i > start {
				parts = append(parts, sql[start:i])
			}
			start = i + 1
		}
	}
	if start < len(sql) {
		parts = append(parts, sql[start:])
	}
	return parts
}
