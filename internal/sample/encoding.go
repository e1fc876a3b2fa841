package sample

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

func encodingByLabel(label string) (encoding.Encoding, error) { return htmlindex.Get(label) }
