package desktop

import "strconv"

// Quote makes screen text safe to print: one line, in double quotes, with
// control and invisible formatting characters escaped.
func Quote(text string) string { return strconv.QuoteToGraphic(text) }

// Plain escapes like [Quote] but leaves off the quotes, for short names in
// places where the line's shape is already fixed.
func Plain(text string) string {
	quoted := Quote(text)
	return quoted[1 : len(quoted)-1]
}
