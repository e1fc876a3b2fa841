package cell

import "bytes"

const longestWord = len("infinity")

// words are the booleans, spellings of null and non-numbers that start with a letter.
var words = map[string]Shape{
	"true": Boolean | True, "false": Boolean,
	"yes": Boolean | YesNo | True, "no": Boolean | YesNo,
	"y": Boolean | YesNo | Letter | True, "n": Boolean | YesNo | Letter,
	"t": Boolean | Letter | True, "f": Boolean | Letter,
	"null": Marker, "na": Marker, "n/a": Marker, "none": Marker,
	"nan": NotFinite, "inf": NotFinite, "infinity": NotFinite,
}

func wordShape(text []byte) Shape {
	var buf [longestWord]byte
	return words[string(lower(buf[:], text))]
}

// symbolShape knows those that start with something else.
func symbolShape(text []byte) Shape {
	switch string(text) {
	case "-", `\N`, "0000-00-00", "0000-00-00 00:00:00":
		return Marker
	case "$", "€", "£", "¥", "%":
		return NearNumber
	}
	switch first, rest, last := text[0], text[1:], text[len(text)-1]; {
	case first == '#' && bytes.EqualFold(rest, []byte("n/a")):
		return Marker
	case (first == '+' || first == '-') && 0 < len(rest) && len(rest) <= longestWord && wordShape(rest) == NotFinite:
		return NotFinite
	case first == '(' && last == ')', first == '[' && last == ']', isDigit(first) && last == '-',
		first == '#' && (last == '!' || last == '?'), first == "０"[0] && "０" <= string(text) && string(text) < "：":
		return NearNumber
	}
	return Text
}

// lower writes text into buf, which must have room, with ASCII in lower case.
func lower(buf, text []byte) []byte {
	buf = buf[:len(text)]
	for i, c := range text {
		if c-'A' < 26 {
			c |= 0x20
		}
		buf[i] = c
	}
	return buf
}
