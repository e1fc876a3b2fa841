package cell

// A Mark is the character before a number's fraction.
type Mark byte

// The decimal marks. Whichever is not the mark may group thousands.
const (
	Point Mark = '.'
	Comma Mark = ','
)

// An Order says how to read 01/02/2024.
type Order uint8

// The orders of day and month.
const (
	DayFirst Order = iota + 1
	MonthFirst
)

// A Convention settles what a cell's text leaves open. The zero value reads a
// decimal point and the day first.
type Convention struct {
	Mark  Mark
	Order Order
}
