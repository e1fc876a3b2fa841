package impact

import (
	"cmp"
	"fmt"
	"strings"

	"schemaregistry/internal/compat"
)

const nothingToDo = "Nothing needs to change."

// forFollowers lists what the change means to consumers that always read the
// latest version. They know fields by name, so an alias does not help them.
func (d *delta) forFollowers() []*finding {
	var findings []*finding
	addGone := func(path string) {
		f, _ := d.gone(path)
		findings = append(findings, f)
	}
	for _, c := range d.changes {
		switch c.Kind {
		case compat.Removed:
			addGone(c.Path)
			continue
		case compat.Renamed:
			addGone(formerPath(c))
		}
		findings = append(findings, describe(c))
	}
	if d.from != nil && d.from != d.to {
		// A record that becomes a string loses its fields without a removal.
		for _, path := range match(unshare(d.from), d.to).unfed {
			addGone(path)
		}
	}
	return findings
}

// describe says what a change means to a follower that reads its path.
func describe(c compat.Change) *finding {
	f := &finding{path: c.Path, severity: Info, advice: nothingToDo}
	subject := cmp.Or(c.Path, "The schema")
	switch c.Kind {
	case compat.Absent:
		return absent(c)
	case compat.Returned:
		f.reason = subject + " has values again."
		f.advice = "Rerun what was computed during the absence, once the gap is filled."
	case compat.Added:
		f.reason = fmt.Sprintf("%s was added, as %s.", subject, c.To)
	case compat.Renamed:
		f.reason = fmt.Sprintf("%s now stands for %s.", subject, formerPath(c))
	case compat.Retyped:
		from, to := withoutNull(c.From), withoutNull(c.To)
		if (from == c.From) != (to == c.To) { // null is worth naming only where it came or went
			from, to = c.From, c.To
		}
		f.reason = fmt.Sprintf("%s changed from %s to %s.", subject, from, to)
		if c.From == "null" {
			f.reason = fmt.Sprintf("%s has its first values, of type %s.", subject, withoutNull(c.To))
		} else if !onlyTypeNameChanged(c) {
			f.severity, f.advice = WrongResults, "Check the casts, comparisons and arithmetic that rely on the old type."
		}
	case compat.MadeOptional:
		f.reason = subject + " can now be null."
		f.severity, f.advice = WrongResults, "Check that totals, joins and filters allow for null."
	case compat.MadeRequired:
		f.reason = subject + " can no longer be null."
	case compat.DefaultChanged:
		f.reason = fmt.Sprintf("The default of %s changed from %s to %s.", cmp.Or(c.Path, "the schema"), quoteDefault(c.From), quoteDefault(c.To))
		f.advice = "Check what relies on the default: it fills in for data that has no value."
	case compat.DocChanged:
		f.reason = subject + " has a new description."
	case compat.Reordered:
		f.reason = subject + " is in a new order."
		f.advice = "Nothing needs to change, unless it is read by position."
	}
	return f
}

func absent(c compat.Change) *finding {
	f := &finding{
		path: c.Path, severity: WrongResults,
		reason: c.Path + " is absent from new data, so it reads as null.",
		advice: "Ask the source's owner whether it will return; until then, distrust results that use it.",
	}
	if successor := c.LikelyRenamedTo; successor != "" {
		f.namesRename = true
		f.reason = fmt.Sprintf("%s is absent from new data, so it reads as null; %s is likely its new name.", c.Path, successor)
		f.advice = fmt.Sprintf("If %s is the same field, confirm the rename and read it instead.", successor)
	}
	return f
}

// onlyTypeNameChanged reports whether a retyping is that of a record or an enum
// to one of another name. Diff lists changed fields and symbols separately.
func onlyTypeNameChanged(c compat.Change) bool {
	from, to := withoutNull(c.From), withoutNull(c.To)
	both := func(kind string) bool { return strings.HasPrefix(from, kind) && strings.HasPrefix(to, kind) }
	return (both("record ") || both("enum ")) && !strings.ContainsAny(from+to, "|(")
}

func quoteDefault(text string) string {
	const longest = 40
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		return short + "…"
	}
	return cmp.Or(text, "none")
}
