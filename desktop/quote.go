package desktop

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote makes screen text safe to print: one line, in double quotes, with
// control and invisible formatting characters escaped.
func Quote(text string) string { return strconv.QuoteToGraphic(text) }

// QuoteWithin is [Quote] of as much of text as prints in about that many bytes,
// with the cut marked.
func QuoteWithin(text string, bytes int) string {
	for at := range text {
		_, size := utf8.DecodeRuneInString(text[at:])
		if bytes -= len(Plain(text[at : at+size])); bytes < 0 {
			return Quote(text[:at] + "…")
		}
	}
	return Quote(text)
}

// AppName spells an app's name for a line of output. An app chooses its own, so
// one that could pass for an element or window ID is quoted.
func AppName(name string) string {
	const longest = 40
	ordinary := len(name) <= longest
	for word := range strings.SplitSeq(name, " ") {
		digits := strings.TrimPrefix(word, "e")
		ordinary = ordinary && word != "" && unicode.IsLetter([]rune(word)[0]) && (digits == "" || !unicode.IsDigit([]rune(digits)[0]))
	}
	if ordinary && Plain(name) == name || name == "" {
		return name
	}
	return QuoteWithin(name, longest)
}

// Plain escapes like [Quote] but leaves off the quotes, for short names in
// places where the line's shape is already fixed.
func Plain(text string) string {
	quoted := Quote(text)
	return quoted[1 : len(quoted)-1]
}

// Shorten cuts text to at most limit characters, and marks the cut.
func Shorten(text string, limit int) string {
	count := 0
	for at := range text {
		if count == limit {
			return text[:at] + "…"
		}
		count++
	}
	return text
}

// QuoteShort is [Quote] of at most limit characters.
func QuoteShort(text string, limit int) string { return Quote(Shorten(text, limit)) }
