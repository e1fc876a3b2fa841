package cell

import "bytes"

const longestWord = len("infinity")

// wordShape knows the booleans, spellings of null and non-numbers that start
// with a letter.
func wordShape(text []byte) Shape {
	switch text[0] | 0x20 {
	case 't', 'f', 'y', 'n', 'i':
	default:
		return Text
	}
	var buf [longestWord]byte
	switch string(lower(buf[:], text)) {
	case "true":
		return Boolean | True
	case "false":
		return Boolean
	case "yes":
		return Boolean | YesNo | True
	case "no":
		return Boolean | YesNo
	case "y":
		return Boolean | YesNo | Letter | True
	case "n":
		return Boolean | YesNo | Letter
	case "t":
		return Boolean | Letter | True
	case "f":
		return Boolean | Letter
	case "null", "na", "n/a", "none":
		return Marker
	case "nan", "inf", "infinity":
		return NotFinite
	}
	return Text
}

// symbolShape knows those that do not.
func symbolShape(text []byte) Shape {
	switch string(text) {
	case "-", `\N`, "0000-00-00", "0000-00-00 00:00:00":
		return Marker
	}
	switch rest := text[1:]; text[0] {
	case '#':
		if bytes.EqualFold(rest, []byte("n/a")) {
			return Marker
		}
	case '+', '-':
		if 0 < len(rest) && len(rest) <= longestWord && wordShape(rest) == NotFinite {
			return NotFinite
		}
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

func isUUID(text []byte) bool {
	return len(text) == 36 && text[8] == '-' && hasUUIDDigits((*[36]byte)(text))
}

func hasUUIDDigits(text *[36]byte) bool {
	var digits byte
	for _, c := range text {
		digits += hexDigits[c]
	}
	return digits == 32 && text[13] == '-' && text[18] == '-' && text[23] == '-'
}

var hexDigits = func() (table [256]byte) {
	for _, c := range "0123456789abcdefABCDEF" {
		table[c] = 1
	}
	return table
}()
