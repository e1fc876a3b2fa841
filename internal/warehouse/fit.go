package warehouse

import "fmt"

// checkFit refuses a table past the dialect's limits.
func (p *planner) checkFit() error {
	columns := p.target.columns
	if count := p.countColumns(p.target); p.maxColumns > 0 && count > p.maxColumns {
		return p.unfit("it needs %d columns, counting those kept from earlier versions, and the limit is %d", count, p.maxColumns)
	}
	if p.rowSize == nil {
		return nil
	}
	switch least, most := p.rowSize(columns, p.request.To); {
	case least > p.maxRowBytes:
		return p.unfit("a row is too wide: its %d columns take %d bytes, and the limit is %d", len(columns), least, p.maxRowBytes)
	case most > p.maxRowBytes:
		p.note("A row must fit %d bytes. With %d columns, one that has a long value in most of them will be refused.", p.maxRowBytes, len(columns))
	}
	return nil
}

// countColumns includes the members of structs, as BigQuery's limit does.
func (p *planner) countColumns(r *record) int {
	count := len(r.columns)
	for _, c := range r.columns {
		if members := c.typ.innermost().members; members != nil {
			count += p.countColumns(members)
		}
	}
	return count
}

func (p *planner) unfit(format string, args ...any) error {
	return &UnfitError{Dialect: p.name, Version: p.request.To, Reason: fmt.Sprintf(format, args...)}
}
