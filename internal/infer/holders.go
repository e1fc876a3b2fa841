package infer

import (
	"slices"

	"schemaregistry/internal/sample/cell"
)

// holders returns the types that hold a value of that shape: see Group.
func holders(s cell.Shape, c cell.Convention) Type {
	if !c.Allows(s) {
		return String
	}
	if s.Kind() == cell.Number {
		return String | numberHolders(s, c)
	}
	return String | kindHolders[s.Kind()]
}

var kindHolders = [cell.Array + 1]Type{
	cell.Marker:    anyType,
	cell.Boolean:   Boolean,
	cell.NotFinite: Float | Double,
	cell.UUID:      UUID,
	cell.Date:      Date | LocalTimestamp | Timestamp,
	cell.Time:      Time,
	cell.LocalTime: LocalTimestamp,
	cell.ZonedTime: Timestamp,
	cell.Object:    Record | Map,
	cell.Array:     Array,
}

func numberHolders(s cell.Shape, c cell.Convention) Type {
	if s.Has(cell.LeadingZero) {
		return Unknown
	}
	types := Int | Long | Float | Double | Decimal
	if s.Has(cell.Fraction|cell.BareExp|cell.MaybePoint|cell.MaybeComma) && !c.Groups(s) {
		types &^= Int | Long
	}
	for _, rule := range [...]struct {
		flag    cell.Shape
		toggled Type
	}{
		{cell.PastInt, Int}, {cell.PastLong, Long}, {cell.PastFloat, Float}, {cell.PastDouble, Double},
		{cell.Bit, Boolean}, {cell.Compact, Date},
	} {
		if s.Has(rule.flag) {
			types ^= rule.toggled
		}
	}
	return types
}

// groups joins the tallies that the same types hold.
func groups(c *column, types func(tally) Type) []Group {
	tallies := slices.SortedFunc(slices.Values(c.tallies), func(a, b tally) int { return byOrder(a.first, b.first) })
	var groups []Group
	for _, t := range tallies {
		if t.Shape == cell.Empty {
			continue
		}
		held := types(t)
		if i := slices.IndexFunc(groups, func(g Group) bool { return g.Types == held }); i >= 0 {
			groups[i].Count += t.count
		} else {
			groups = append(groups, Group{held, t.count, t.first.Value})
		}
	}
	return groups
}

// numberSize returns the most digits before and after the mark, and who has them.
func numberSize(c *column, convention cell.Convention) (size tally) {
	for _, t := range c.tallies {
		if t.Shape.Kind() != cell.Number || !convention.Allows(t.Shape) {
			continue
		}
		if convention.Groups(t.Shape) {
			t.Digits, t.Scale, t.finest = t.Digits+3, 0, t.first
		}
		size.merge(&t)
	}
	return size
}

// finestSecond returns the time with the most digits in its second, and their count.
func finestSecond(c *column) (scale int16, finest *example) {
	for _, t := range c.tallies {
		if kind := t.Shape.Kind(); kind == cell.Time || kind == cell.LocalTime || kind == cell.ZonedTime {
			scale, finest = greater(scale, finest, t.Scale, t.finest)
		}
	}
	return scale, finest
}

func timeUnit(c *column) TimeUnit {
	scale, _ := finestSecond(c)
	return TimeUnit(max(scale-1, 0) / 3)
}
